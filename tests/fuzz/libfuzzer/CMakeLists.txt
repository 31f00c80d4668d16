# The libFuzzer program: a project of its own, for clang, made from the sources that need no GPU. See ../run.
cmake_minimum_required(VERSION 3.25)
project(ochre_fuzzers LANGUAGES C CXX)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
set(OCHRE_SANITIZE address,undefined)
include(${root}/cmake/system.cmake)
include(${root}/cmake/options.cmake)
include(${root}/cmake/versions.cmake)
add_compile_options(-O1 -g -fsanitize=fuzzer-no-link)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/base/*.c ${root}/src/geometry/*.c ${root}/src/formats/*.c
  ${root}/src/formats/*.cpp ${root}/src/animation/*.c)
list(FILTER sources EXCLUDE REGEX "/parallel\\.c$|/${OCHRE_OTHER_SYSTEM}/[^/]*$")
add_library(ochre_objects STATIC ${sources})
target_include_directories(ochre_objects PUBLIC ${root}/include ${root}/src ${root}/shaders)
include(${root}/cmake/formats.cmake)
include(${root}/cmake/gltf.cmake)
include(${root}/cmake/assimp.cmake)
find_package(meshoptimizer REQUIRED)
find_package(cmocka REQUIRED)

file(GLOB support CONFIGURE_DEPENDS ${root}/tests/support/parsers*.c)
add_library(support STATIC ${support} ${root}/tests/support/test.c ${root}/tests/support/gltf.c)
target_include_directories(support PUBLIC ${root}/tests)
target_compile_definitions(support PRIVATE TEST_ASSETS="")
target_compile_options(support PRIVATE -fno-sanitize=fuzzer-no-link)
target_link_libraries(support PUBLIC ochre_objects meshoptimizer::meshoptimizer cmocka::cmocka)

# What reads views files.
set(studio background distortion outputs shot transforms_read views views_entry)
list(TRANSFORM studio REPLACE ".+" "${root}/src/kit/studio/\\0.c")
target_sources(ochre_objects PRIVATE ${studio})

add_executable(fuzzer main.c views.c)
target_link_libraries(fuzzer PRIVATE support -fsanitize=fuzzer)
# libFuzzer names the C++ runtime ahead of every library, and assimp needs the one that lies beside it.
target_link_directories(fuzzer PRIVATE $<TARGET_FILE_DIR:assimp::assimp>)
