find_package(Threads REQUIRED)
find_package(Vulkan 1.3 REQUIRED)
find_package(meshoptimizer REQUIRED)
target_link_libraries(ochre_objects PUBLIC m Threads::Threads Vulkan::Vulkan meshoptimizer::meshoptimizer)
