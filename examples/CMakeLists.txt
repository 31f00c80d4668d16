# What the examples and the benchmarks make in place of loading files.
file(GLOB content CONFIGURE_DEPENDS content/*.c)
add_library(example_content STATIC ${content})
target_include_directories(example_content INTERFACE .)
target_link_libraries(example_content PUBLIC ochre::ochre m)

# Each NAME.c is a program, built as bin/example-NAME.
file(GLOB examples CONFIGURE_DEPENDS *.c)
foreach(source ${examples})
  cmake_path(GET source STEM name)
  add_executable(example-${name} ${source})
  target_link_libraries(example-${name} PRIVATE example_content ochre_app)
  target_compile_definitions(example-${name} PRIVATE EXAMPLES="${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()

find_package(SDL3 REQUIRED)
target_link_libraries(example-embed PRIVATE SDL3::SDL3 Vulkan::Vulkan)

option(OCHRE_CUDA_EXAMPLE "Build the example that reads frames from CUDA" OFF)
if(OCHRE_CUDA_EXAMPLE)
  find_package(CUDAToolkit REQUIRED)
  add_executable(example-cuda cuda/export.c)
  target_link_libraries(example-cuda PRIVATE ochre m CUDA::cuda_driver)
endif()
