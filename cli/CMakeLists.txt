file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(ochre_command ${sources})
set_target_properties(ochre_command PROPERTIES OUTPUT_NAME ochre)
target_link_libraries(ochre_command PRIVATE ochre_app)
