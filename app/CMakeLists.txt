find_package(SDL3 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ochre_app SHARED ${sources})
add_library(ochre::app ALIAS ochre_app)
target_compile_definitions(ochre_app PRIVATE OCHRE_BUILDING)
target_link_libraries(ochre_app PUBLIC ochre m PRIVATE SDL3::SDL3 Vulkan::Headers)
