find_package(SDL3 3.2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ochre_app_objects OBJECT ${sources})
target_include_directories(ochre_app_objects PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(ochre_app_objects PRIVATE OCHRE_BUILDING)
target_link_libraries(ochre_app_objects PUBLIC SDL3::SDL3 PRIVATE Vulkan::Headers)

ochre_add_libraries(ochre_app app app_static)
target_link_libraries(ochre_app PUBLIC ochre)
if(OCHRE_ELF)
  target_link_libraries(ochre_app_static PUBLIC ochre_static)
endif()
