/* Acceleration structures, for ray queries. */
#include "gpu/internal.h"

/* The most that Vulkan lets a driver ask of a build's working memory. */
#define BUILD_ALIGNMENT 256

#define BUILD_STEPS 100 /* for each item */

static void destroy_tree(gpu *gpu, gpu_object *object)
{
    gpu_tree *tree = (gpu_tree *)object;
    DEVICE_FUNCTION(gpu, vkDestroyAccelerationStructureKHR)(gpu->device, tree->handle, NULL);
    tree->buffer->object.destroy(gpu, &tree->buffer->object);
    memory_free(gpu->hooks, tree);
}

void gpu_tree_release(gpu *gpu, gpu_tree *tree)
{
    if (tree) gpu_release(gpu, &tree->object);
}

static ochre_result create_tree(gpu *gpu, VkAccelerationStructureTypeKHR type, uint64_t size, gpu_tree **out)
{
    gpu_buffer *buffer;
    TRY(gpu_buffer_create(gpu, size, GPU_DEVICE, &buffer));
    gpu_tree *tree = NEW(gpu->hooks, gpu_tree, 1);
    if (!tree) {
        gpu_buffer_release(gpu, buffer);
        return OCHRE_ERROR_MEMORY;
    }
    *tree = (gpu_tree){.object.destroy = destroy_tree, .buffer = buffer};
    VkAccelerationStructureCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                 .buffer = buffer->handle,
                                                 .size = buffer->size,
                                                 .type = type};
    VkResult result = DEVICE_FUNCTION(gpu, vkCreateAccelerationStructureKHR)(gpu->device, &info, NULL, &tree->handle);
    if (result != VK_SUCCESS) {
        tree->handle = VK_NULL_HANDLE;
        gpu_tree_release(gpu, tree);
        return gpu_check(gpu, result, "make a tree for rays");
    }
    VkAccelerationStructureDeviceAddressInfoKHR which = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
        .accelerationStructure = tree->handle};
    tree->address = DEVICE_FUNCTION(gpu, vkGetAccelerationStructureDeviceAddressKHR)(gpu->device, &which);
    gpu_tree_release(gpu, *out);
    *out = tree;
    return OCHRE_OK;
}

static VkAccelerationStructureGeometryKHR describe_items(const gpu_tree_desc *desc)
{
    VkAccelerationStructureGeometryKHR items = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR};
    if (desc->has_instances) {
        items.geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR;
        items.geometry.instances = (VkAccelerationStructureGeometryInstancesDataKHR){
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
            .data.deviceAddress = desc->items};
        return items;
    }
    items.geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR;
    items.geometry.triangles = (VkAccelerationStructureGeometryTrianglesDataKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexData.deviceAddress = desc->items,
        .vertexStride = sizeof(vec4),
        .maxVertex = 3 * desc->count - 1,
        .indexType = VK_INDEX_TYPE_NONE_KHR,
    };
    return items;
}

gpu_address gpu_tree_build(gpu *gpu, const gpu_tree_desc *desc, gpu_tree **tree)
{
    const VkAccelerationStructureGeometryKHR items = describe_items(desc);
    VkAccelerationStructureBuildGeometryInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = desc->has_instances ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                                    : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .flags = desc->is_brief ? VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_BUILD_BIT_KHR
                                : VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
        .geometryCount = 1,
        .pGeometries = &items,
    };
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    DEVICE_FUNCTION(gpu, vkGetAccelerationStructureBuildSizesKHR)
    (gpu->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, &desc->count, &sizes);
    uint64_t size = sizes.accelerationStructureSize;
    if (gpu->failure == OCHRE_OK && (!*tree || (*tree)->buffer->size < size))
        gpu_fail(gpu, create_tree(gpu, info.type, *tree ? size + size / 4 : size, tree));
    gpu_buffer *work = gpu_scratch_buffer(gpu, "tree building", sizes.buildScratchSize + BUILD_ALIGNMENT);
    if (gpu->failure != OCHRE_OK || !*tree) return 0;
    if (desc->is_later || gpu_attempt_is_lost(gpu)) return (*tree)->address;

    gpu_barrier(gpu);
    gpu_begin_command(gpu, WORK_TREES);
    VkCommandBuffer commands = gpu_spend(gpu, (uint64_t)desc->count * BUILD_STEPS);
    if (!commands) return 0;
    info.dstAccelerationStructure = (*tree)->handle;
    info.scratchData.deviceAddress = align_up(work->address, BUILD_ALIGNMENT);
    const VkAccelerationStructureBuildRangeInfoKHR range = {.primitiveCount = desc->count};
    DEVICE_FUNCTION(gpu, vkCmdBuildAccelerationStructuresKHR)
    (commands, 1, &info, &(const VkAccelerationStructureBuildRangeInfoKHR *){&range});
    /* A driver may build with kernels of its own, and leave their set bound. */
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, gpu->pipeline_layout, 0, 1, &gpu->set, 0, NULL);
    return (*tree)->address;
}
