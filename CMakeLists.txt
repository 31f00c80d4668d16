cmake_minimum_required(VERSION 3.25)
project(ochre VERSION 0.1.0 LANGUAGES C CXX)

option(OCHRE_PROGRAMS "Build the app library, the command, the benchmarks and the examples" ${PROJECT_IS_TOP_LEVEL})
option(OCHRE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(OCHRE_WERROR "Treat warnings as errors" OFF)
set(OCHRE_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

include(cmake/options.cmake)
include(cmake/shaders.cmake)

# The objects are a target of their own so that tests reach the names that the library hides.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
add_library(ochre_objects OBJECT ${sources})
target_include_directories(ochre_objects PUBLIC include src shaders)
target_compile_definitions(ochre_objects PRIVATE OCHRE_BUILDING)
ochre_embed_shaders(ochre_objects)
set(opaque_entries surface.comp raster_meshlets.comp raster_tiles.comp raster_filter.comp raster.vert)
ochre_embed_program(ochre_objects terrain "VERTEX;SURFACE;UNIFORMS" ${opaque_entries})
ochre_embed_program(ochre_objects impostor "VERTEX;UNIFORMS" ${opaque_entries} raster.frag raster_narrow.frag)
include(cmake/dependencies.cmake)
include(cmake/formats.cmake)
include(cmake/gltf.cmake)
include(cmake/glsl.cmake)

add_library(ochre SHARED)
add_library(ochre::ochre ALIAS ochre)
target_link_libraries(ochre PRIVATE ochre_objects)
target_include_directories(ochre PUBLIC include)

if(OCHRE_PROGRAMS)
  foreach(folder app cli bench examples)
    add_subdirectory(${folder})
  endforeach()
endif()

if(OCHRE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
