# Compiles each shaders/passes/NAME.STAGE to SPIR-V and embeds it as `shader_NAME_STAGE`, declared in "shaders.h".
find_program(OCHRE_GLSLC glslc REQUIRED)

function(ochre_embed_shaders target)
  set(root ${PROJECT_SOURCE_DIR}/shaders)
  set(out ${PROJECT_BINARY_DIR}/generated)
  file(GLOB entries CONFIGURE_DEPENDS ${root}/passes/*.comp ${root}/passes/*.vert ${root}/passes/*.frag)
  set(header "#pragma once\n#include \"gpu/gpu.h\"\n")
  set(source "#include \"shaders.h\"\n")
  foreach(entry ${entries})
    cmake_path(GET entry FILENAME name)
    string(MAKE_C_IDENTIFIER shader_${name} symbol)
    add_custom_command(OUTPUT ${out}/${name}.inc
      COMMAND ${OCHRE_GLSLC} --target-env=vulkan1.3 -O -Werror -I ${root} -mfmt=c -MD -MF ${out}/${name}.d
              -o ${out}/${name}.inc ${entry}
      DEPENDS ${entry} DEPFILE ${out}/${name}.d COMMENT "Compiling ${name}")
    target_sources(${target} PRIVATE ${out}/${name}.inc)
    string(APPEND header "extern const gpu_code ${symbol};\n")
    string(APPEND source "static const uint32_t ${symbol}_words[] =\n#include \"${name}.inc\"\n;\n"
      "const gpu_code ${symbol} = {\"${name}\", ${symbol}_words, sizeof ${symbol}_words};\n")
  endforeach()
  file(CONFIGURE OUTPUT ${out}/shaders.h CONTENT "${header}")
  file(CONFIGURE OUTPUT ${out}/shaders.c CONTENT "${source}")
  target_sources(${target} PRIVATE ${out}/shaders.c)
  target_include_directories(${target} PUBLIC ${out})
endfunction()
