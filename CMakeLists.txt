cmake_minimum_required(VERSION 3.25)
project(ochre VERSION 0.2.0 DESCRIPTION "A real-time 3D renderer on Vulkan" LANGUAGES C CXX)

option(OCHRE_APP "Build the app library, which needs SDL3" ${PROJECT_IS_TOP_LEVEL})
option(OCHRE_PROGRAMS "Build the command, the benchmarks and the examples, which need OCHRE_APP" ${OCHRE_APP})
option(OCHRE_INSTALL "Make rules for installing" ${PROJECT_IS_TOP_LEVEL})
option(OCHRE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(OCHRE_WERROR "Treat warnings as errors" OFF)
set(OCHRE_PYTHON "" CACHE PATH "The folder of Python.h, 3.11 or later, to build the Python extension")
set(OCHRE_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

if(OCHRE_PROGRAMS AND NOT OCHRE_APP)
  message(FATAL_ERROR "OCHRE_PROGRAMS needs OCHRE_APP: turn both on, or OCHRE_PROGRAMS off")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

include(cmake/system.cmake)
include(cmake/options.cmake)
include(cmake/versions.cmake)
include(cmake/shaders.cmake)

# The objects are a target of their own so that tests reach the names that the library hides.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/${OCHRE_OTHER_SYSTEM}/[^/]*$")
add_library(ochre_objects OBJECT ${sources})
target_include_directories(ochre_objects PUBLIC include src shaders)
target_compile_definitions(ochre_objects PRIVATE OCHRE_BUILDING)
ochre_embed_shaders(ochre_objects)
set(opaque_entries surface.comp raster_meshlets.comp raster_tiles.comp raster_filter.comp raster.vert
  move_triangles.comp path_shade.comp bounce_shade.comp)
ochre_embed_program(ochre_objects terrain "VERTEX;SURFACE;UNIFORMS;AT_REST" ${opaque_entries})
ochre_embed_program(ochre_objects impostor "VERTEX;UNIFORMS;AT_REST" ${opaque_entries} raster.frag raster_narrow.frag ray_holes.comp)
include(cmake/dependencies.cmake)
include(cmake/formats.cmake)
include(cmake/gltf.cmake)
include(cmake/assimp.cmake)
include(cmake/glsl.cmake)
include(cmake/text.cmake)

include(cmake/libraries.cmake)
ochre_add_libraries(ochre ochre static)

if(OCHRE_APP)
  add_subdirectory(app)
endif()

if(OCHRE_PROGRAMS)
  add_subdirectory(cli)
  add_subdirectory(examples)
  if(NOT WIN32)
    add_subdirectory(bench)
  endif()
endif()

if(OCHRE_INSTALL)
  include(cmake/install.cmake)
endif()

if(OCHRE_PYTHON)
  add_subdirectory(python)
endif()

if(OCHRE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
