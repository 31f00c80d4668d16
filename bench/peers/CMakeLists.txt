# filament-bench, which `make peers` builds. docs/benchmarks.md lists what it needs.
cmake_minimum_required(VERSION 3.25)
project(peers C CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(ochre REQUIRED)
find_path(FILAMENT_INCLUDE filament/Engine.h PATH_SUFFIXES filament-1.9 REQUIRED)
find_program(MATC matc REQUIRED)

add_custom_command(OUTPUT lit.inc DEPENDS lit.mat
  COMMAND ${MATC} --api opengl --platform desktop --output-format header -o lit.inc ${PROJECT_SOURCE_DIR}/lit.mat)

add_executable(filament-bench main.c filament.cpp egl.cpp lit.inc ../measure.c ../options.c ../scene.c)
target_include_directories(filament-bench PRIVATE ..)
target_include_directories(filament-bench SYSTEM PRIVATE ${FILAMENT_INCLUDE} ${PROJECT_BINARY_DIR})
# Filament's headers use these without including them.
target_compile_options(filament-bench PRIVATE -Wall -Wextra -Wno-missing-field-initializers
  "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include cstddef -include limits>")
target_link_libraries(filament-bench PRIVATE ochre::ochre filament filament_backend filament_geometry filament_utils epoxy)
