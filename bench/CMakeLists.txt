file(GLOB sources CONFIGURE_DEPENDS *.c scenes/*.c)
add_executable(ochre-bench ${sources})
target_include_directories(ochre-bench PRIVATE .)
target_link_libraries(ochre-bench PRIVATE example_content ochre::ochre m)
