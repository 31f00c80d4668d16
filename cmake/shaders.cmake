# Compiles each shaders/FOLDER/NAME.STAGE to SPIR-V and embeds it as `shader_NAME_STAGE`, declared in "shaders.h".
set(OCHRE_SPIRV "" CACHE PATH "The generated/ folder of another build of this source, whose shaders are used as they are")
if(NOT OCHRE_SPIRV)
  find_program(OCHRE_GLSLC glslc REQUIRED)
endif()

# Writes generated/NAME.inc. Further arguments go to the compiler.
function(ochre_compile_shader target entry name)
  set(out ${PROJECT_BINARY_DIR}/generated/${name})
  if(OCHRE_SPIRV)
    configure_file(${OCHRE_SPIRV}/${name}.inc ${out}.inc COPYONLY)
    return()
  endif()
  add_custom_command(OUTPUT ${out}.inc
    COMMAND ${OCHRE_GLSLC} --target-env=vulkan1.3 -O -Werror -I ${PROJECT_SOURCE_DIR}/shaders ${ARGN} -mfmt=c
            -MD -MF ${out}.d -o ${out}.inc ${entry}
    DEPENDS ${entry} DEPFILE ${out}.d COMMENT "Compiling ${name}")
  target_sources(${target} PRIVATE ${out}.inc)
endfunction()

function(ochre_embed_shaders target)
  set(root ${PROJECT_SOURCE_DIR}/shaders)
  set(out ${PROJECT_BINARY_DIR}/generated)
  file(GLOB entries CONFIGURE_DEPENDS ${root}/*/*.comp ${root}/*/*.vert ${root}/*/*.frag)
  set(header "#pragma once\n#include \"gpu/gpu.h\"\n")
  set(source "#include \"shaders.h\"\n")
  foreach(entry ${entries})
    cmake_path(GET entry FILENAME name)
    string(MAKE_C_IDENTIFIER shader_${name} symbol)
    ochre_compile_shader(${target} ${entry} ${name})
    string(APPEND header "extern const gpu_code ${symbol};\n")
    string(APPEND source "static const uint32_t ${symbol}_words[] =\n#include \"${name}.inc\"\n;\n"
      "const gpu_code ${symbol} = {\"${name}\", ${symbol}_words, sizeof ${symbol}_words};\n")
  endforeach()
  file(CONFIGURE OUTPUT ${out}/shaders.h CONTENT "${header}")
  file(CONFIGURE OUTPUT ${out}/shaders.c CONTENT "${source}")
  target_sources(${target} PRIVATE ${out}/shaders.c)
  target_include_directories(${target} PUBLIC ${out})
endfunction()

# Compiles shaders/kit/NAME.glsl into the entry points that follow, so that it needs no compiler at run time, and embeds
# them as `program_NAME`, declared in "program_NAME.h". `traits` lists PROGRAM_ names.
function(ochre_embed_program target name traits)
  string(TOUPPER KIT_${name} define)
  list(TRANSFORM traits PREPEND -DOCHRE_HAS_ OUTPUT_VARIABLE options)
  list(JOIN traits " | PROGRAM_" bits)
  foreach(entry ${ARGN})
    file(GLOB path ${PROJECT_SOURCE_DIR}/shaders/*/${entry})
    ochre_compile_shader(${target} ${path} ${name}_${entry}
                         -DOCHRE_CUSTOM -D${define} ${options})
    string(MAKE_C_IDENTIFIER ${entry} words)
    string(APPEND arrays "static const uint32_t ${words}[] =\n#include \"${name}_${entry}.inc\"\n;\n")
    string(APPEND codes "{\"${entry}\", ${words}, sizeof ${words}}, ")
  endforeach()
  set(out ${PROJECT_BINARY_DIR}/generated/program_${name})
  set(symbol "const built_in_program program_${name}")
  file(CONFIGURE OUTPUT ${out}.h CONTENT "#pragma once\n#include \"shading/program.h\"\nextern ${symbol};\n")
  file(CONFIGURE OUTPUT ${out}.c
    CONTENT "#include \"program_${name}.h\"\n${arrays}${symbol} = {\"${define}\", PROGRAM_${bits}, {${codes}}};\n")
  target_sources(${target} PRIVATE ${out}.c)
endfunction()
