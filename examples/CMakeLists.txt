# Each NAME.c is a program, built as bin/example-NAME.
file(GLOB examples CONFIGURE_DEPENDS *.c)
foreach(source ${examples})
  cmake_path(GET source STEM name)
  add_executable(example-${name} ${source})
  target_link_libraries(example-${name} PRIVATE ochre_app)
  target_compile_definitions(example-${name} PRIVATE EXAMPLES="${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()

target_sources(example-animation PRIVATE ../bench/scenes/character.c)
target_include_directories(example-animation PRIVATE ../bench/scenes)
