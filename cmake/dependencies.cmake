find_package(Threads REQUIRED)
find_package(Vulkan 1.3 REQUIRED)

# Its package accepts only its own exact version, so the header is asked.
find_package(meshoptimizer REQUIRED)
get_target_property(meshoptimizer_folders meshoptimizer::meshoptimizer INTERFACE_INCLUDE_DIRECTORIES)
find_file(meshoptimizer_header meshoptimizer.h PATHS ${meshoptimizer_folders} REQUIRED
  NO_CACHE NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
ochre_require_macro(${meshoptimizer_header} MESHOPTIMIZER_VERSION 220 "meshoptimizer 0.22")

# It is one header, which conda-forge and the Vulkan SDK keep in vma/, and Debian and vcpkg at the top.
find_path(OCHRE_VMA vk_mem_alloc.h HINTS ${Vulkan_INCLUDE_DIRS} PATH_SUFFIXES vma REQUIRED
  DOC "The folder of the Vulkan Memory Allocator's header")
file(STRINGS ${OCHRE_VMA}/vk_mem_alloc.h vma_3 REGEX "VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE" LIMIT_COUNT 1)
if(NOT vma_3)
  message(FATAL_ERROR "Ochre needs the Vulkan Memory Allocator 3.0 or later, and the one in ${OCHRE_VMA} is older")
endif()

target_include_directories(ochre_objects SYSTEM PUBLIC ${OCHRE_VMA})
target_link_libraries(ochre_objects PUBLIC ${OCHRE_MATH_LIBRARY} ${CMAKE_DL_LIBS} Threads::Threads Vulkan::Vulkan
  meshoptimizer::meshoptimizer)
