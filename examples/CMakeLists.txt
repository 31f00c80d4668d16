# What the examples and the benchmarks make in place of loading files.
file(GLOB content CONFIGURE_DEPENDS content/*.c)
add_library(example_content STATIC ${content})
target_include_directories(example_content INTERFACE .)
target_link_libraries(example_content PUBLIC ochre::ochre)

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

find_package(imgui CONFIG QUIET)
if(imgui_FOUND)
  # The package has no version file.
  get_target_property(imgui_headers imgui::imgui INTERFACE_INCLUDE_DIRECTORIES)
  find_file(imgui_header imgui.h PATHS ${imgui_headers} NO_DEFAULT_PATH NO_CACHE REQUIRED)
  file(STRINGS ${imgui_header} imgui_version REGEX "^#define IMGUI_VERSION +")
  string(REGEX MATCH "[0-9.]+" imgui_version "${imgui_version}")
endif()
if(imgui_version VERSION_GREATER_EQUAL 1.92.8)
  add_executable(example-imgui imgui/main.cpp imgui/backend.cpp)
  target_link_libraries(example-imgui PRIVATE example_content ochre_app imgui::imgui)
  # The dependencies may need a newer C++ runtime than the compiler's, and bring their own.
  if(OCHRE_ELF)
    target_link_options(example-imgui PRIVATE LINKER:--allow-shlib-undefined)
  endif()
endif()

option(OCHRE_CUDA_EXAMPLE "Build the example that reads frames from CUDA" OFF)
if(OCHRE_CUDA_EXAMPLE)
  find_package(CUDAToolkit REQUIRED)
  add_executable(example-cuda cuda/export.c)
  target_link_libraries(example-cuda PRIVATE ochre CUDA::cuda_driver)
endif()
