# Embeds the engine's GLSL as text, into which users' code is compiled at run time.
option(OCHRE_SHADERC "Compile custom shaders at run time" ON)

file(GLOB_RECURSE glsl_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/shaders shaders/*)
list(TRANSFORM glsl_files PREPEND ${PROJECT_SOURCE_DIR}/shaders/ OUTPUT_VARIABLE glsl_paths)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/generated/glsl_files.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${glsl_files}" -DOUTPUT=${PROJECT_BINARY_DIR}/generated/glsl_files.c
          -P ${CMAKE_CURRENT_LIST_DIR}/embed_glsl.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/shaders
  DEPENDS ${glsl_paths} ${CMAKE_CURRENT_LIST_DIR}/embed_glsl.cmake
  COMMENT "Embedding GLSL" VERBATIM)
target_sources(ochre_objects PRIVATE ${PROJECT_BINARY_DIR}/generated/glsl_files.c)
target_compile_definitions(ochre_objects PUBLIC OCHRE_SHADERC=$<BOOL:${OCHRE_SHADERC}>)

if(OCHRE_SHADERC)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(shaderc REQUIRED IMPORTED_TARGET shaderc)
  target_link_libraries(ochre_objects PUBLIC PkgConfig::shaderc)
endif()
