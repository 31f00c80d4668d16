/* Buffers and images, cut from a few large blocks, and destroyed once the GPU is done with them. */
#include "gpu/internal.h"

/* What a driver's tree for rays needs; and more than a cache line. */
#define BUFFER_ALIGNMENT 256

/* lavapipe may read one element past the end of a loop. */
#define BUFFER_SLACK 512

/* A buffer this large has memory of its own, which goes back to the system with it. */
#define DEDICATED_BYTES (8u << 20)

void gpu_release(gpu *gpu, gpu_object *object)
{
    object->next = gpu->released;
    gpu->released = object;
}

void gpu_collect(gpu *gpu)
{
    for (gpu_object **link = &gpu->retired; *link;) {
        gpu_object *object = *link;
        if (object->last_submission > gpu->finished) {
            link = &object->next;
            continue;
        }
        *link = object->next;
        object->destroy(gpu, object);
    }
}

void gpu_retire(gpu *gpu)
{
    while (gpu->released) {
        gpu_object *object = gpu->released;
        gpu->released = object->next;
        object->last_submission = gpu->submitted + (gpu->slot != NULL);
        object->next = gpu->retired;
        gpu->retired = object;
    }
    gpu_collect(gpu);
}

static VmaStatistics count_blocks(const gpu *gpu)
{
    VmaBudget budgets[VK_MAX_MEMORY_HEAPS] = {0};
    vmaGetHeapBudgets(gpu->allocator, budgets);
    VmaStatistics total = {0};
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        total.blockCount += budgets[i].statistics.blockCount;
        total.blockBytes += budgets[i].statistics.blockBytes;
    }
    return total;
}

uint64_t gpu_memory_used(const gpu *gpu)
{
    return count_blocks(gpu).blockBytes;
}

uint64_t gpu_image_bytes(const gpu *gpu, const gpu_image *image)
{
    VmaAllocationInfo info;
    vmaGetAllocationInfo(gpu->allocator, image->allocation, &info);
    return info.size;
}

ochre_result gpu_may_allocate(const gpu *gpu, const char *what, uint64_t size)
{
    TRY(gpu_status(gpu));
    if (size <= gpu->physical.largest_allocation) return OCHRE_OK;
    return FAIL(gpu->hooks, OCHRE_ERROR_LIMIT, "%s of %.1f MB is past this device's limit of %.1f MB in one piece",
                what, (double)size / 1e6, (double)gpu->physical.largest_allocation / 1e6);
}

ochre_result gpu_check_allocation(gpu *gpu, VkResult result, const char *what, uint64_t size)
{
    if (result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST) return gpu_check(gpu, result, "allocate memory");
    /* The allocator never asks for one block too many, but calls that a lack of memory. */
    uint32_t most = gpu->physical.properties.limits.maxMemoryAllocationCount;
    if (count_blocks(gpu).blockCount >= most)
        return FAIL(gpu->hooks, OCHRE_ERROR_LIMIT, "%s of %.1f MB is past this device's limit of %u allocations", what,
                    (double)size / 1e6, most);
    return FAIL(gpu->hooks, OCHRE_ERROR_MEMORY, "out of GPU memory for %s of %.1f MB", what, (double)size / 1e6);
}

static void destroy_buffer(gpu *gpu, gpu_object *object)
{
    gpu_buffer *buffer = (gpu_buffer *)object;
    vmaDestroyBuffer(gpu->allocator, buffer->handle, buffer->allocation);
    memory_free(gpu->hooks, buffer);
}

ochre_result gpu_buffer_create(gpu *gpu, uint64_t size, gpu_memory memory, gpu_buffer **out)
{
    TRY(gpu_may_allocate(gpu, "a buffer", size + GPU_COPY_ALIGNMENT + BUFFER_SLACK));
    gpu_buffer *buffer = NEW(gpu->hooks, gpu_buffer, 1);
    if (!buffer) return OCHRE_ERROR_MEMORY;
    buffer->object.destroy = destroy_buffer;
    buffer->size = align_up(MAX(size, 1), GPU_COPY_ALIGNMENT);

    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = buffer->size + BUFFER_SLACK,
        .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    if (gpu->physical.extensions[GPU_RAY_TREES])
        info.usage |= VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                      VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
    VmaAllocationCreateInfo placement = {.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE};
    if (memory != GPU_DEVICE) {
        placement.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT |
                          (memory == GPU_HOST ? VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT
                                              : VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT);
        placement.requiredFlags = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    }
    if (memory == GPU_HOST || (memory == GPU_UPLOAD && !gpu_maps_much_of_its_memory(gpu)))
        placement.usage = VMA_MEMORY_USAGE_AUTO_PREFER_HOST;
    if (size >= DEDICATED_BYTES) placement.flags |= VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT;
    VmaAllocationInfo placed;
    VkResult result = vmaCreateBufferWithAlignment(gpu->allocator, &info, &placement, BUFFER_ALIGNMENT, &buffer->handle,
                                                   &buffer->allocation, &placed);
    if (result == VK_SUCCESS && memory != GPU_DEVICE && !placed.pMappedData) {
        vmaDestroyBuffer(gpu->allocator, buffer->handle, buffer->allocation);
        result = VK_ERROR_MEMORY_MAP_FAILED;
    }
    if (result != VK_SUCCESS) {
        memory_free(gpu->hooks, buffer);
        return gpu_check_allocation(gpu, result, "a buffer", size);
    }
    buffer->mapped = placed.pMappedData;
    buffer->address = vkGetBufferDeviceAddress(
        gpu->device,
        &(VkBufferDeviceAddressInfo){.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer->handle});
    *out = buffer;
    return OCHRE_OK;
}

void gpu_buffer_release(gpu *gpu, gpu_buffer *buffer)
{
    if (buffer) gpu_release(gpu, &buffer->object);
}

gpu_format gpu_format_of(ochre_pixel_format format, bool srgb)
{
    static const VkFormat formats[OCHRE_PIXEL_FORMAT_COUNT][2] = {
        [OCHRE_RGBA8] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB},
        [OCHRE_RGBA16F] = {VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT},
        [OCHRE_RGBA32F] = {VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT},
        [OCHRE_R8] = {VK_FORMAT_R8_UNORM, VK_FORMAT_R8_UNORM},
        [OCHRE_R32F] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32_SFLOAT},
        [OCHRE_R32U] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM}, /* so that any shader can sample it */
        [OCHRE_BC1] = {VK_FORMAT_BC1_RGBA_UNORM_BLOCK, VK_FORMAT_BC1_RGBA_SRGB_BLOCK},
        [OCHRE_BC2] = {VK_FORMAT_BC2_UNORM_BLOCK, VK_FORMAT_BC2_SRGB_BLOCK},
        [OCHRE_BC3] = {VK_FORMAT_BC3_UNORM_BLOCK, VK_FORMAT_BC3_SRGB_BLOCK},
        [OCHRE_BC4] = {VK_FORMAT_BC4_UNORM_BLOCK, VK_FORMAT_BC4_UNORM_BLOCK},
        [OCHRE_BC5] = {VK_FORMAT_BC5_UNORM_BLOCK, VK_FORMAT_BC5_UNORM_BLOCK},
        [OCHRE_BC6H] = {VK_FORMAT_BC6H_UFLOAT_BLOCK, VK_FORMAT_BC6H_UFLOAT_BLOCK},
        [OCHRE_BC7] = {VK_FORMAT_BC7_UNORM_BLOCK, VK_FORMAT_BC7_SRGB_BLOCK},
        [OCHRE_RGBA16] = {VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_R16G16B16A16_UNORM},
    };
    return (gpu_format)formats[format][srgb];
}

VkImageAspectFlags gpu_image_aspect(const gpu_image *image)
{
    return image->desc.format == GPU_DEPTH ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

static void destroy_image(gpu *gpu, gpu_object *object)
{
    gpu_image *image = (gpu_image *)object;
    for (uint32_t level = 0; level < image->desc.level_count; level++) {
        gpu_bindless_remove(gpu, BINDING_IMAGES, image->level_indices[level]);
        vkDestroyImageView(gpu->device, image->level_views[level], NULL);
    }
    gpu_bindless_remove(gpu, BINDING_TEXTURES, image->texture_index);
    vkDestroyImageView(gpu->device, image->view, NULL);
    vmaDestroyImage(gpu->allocator, image->handle, image->allocation);
    memory_free(gpu->hooks, image);
}

/* No GPU need store to sRGB, so shaders encode for themselves, and write through a plain view. */
static bool is_written_encoded(const gpu_image_desc *desc)
{
    return desc->format == GPU_RGBA8_SRGB && desc->flags & GPU_WRITABLE;
}

static ochre_result create_views(gpu *gpu, gpu_image *image)
{
    const gpu_image_desc *desc = &image->desc;
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->handle,
        .viewType = desc->flags & GPU_CUBE ? VK_IMAGE_VIEW_TYPE_CUBE : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
        .format = (VkFormat)desc->format,
        .components = {desc->swizzle[0], desc->swizzle[1], desc->swizzle[2], desc->swizzle[3]},
        .subresourceRange = {gpu_image_aspect(image), 0, desc->level_count, 0, desc->size.layers},
    };
    if (desc->flags & GPU_GREY) info.components.g = info.components.b = VK_COMPONENT_SWIZZLE_R;
    if (desc->flags & GPU_LAST_CHANNEL) info.components.a = VK_COMPONENT_SWIZZLE_R;
    if (desc->flags & GPU_OPAQUE) info.components.a = VK_COMPONENT_SWIZZLE_ONE;
    VkImageViewUsageCreateInfo sampled = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                          .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
    if (is_written_encoded(desc)) info.pNext = &sampled;
    const char *action = "make an image view";
    TRY(gpu_check(gpu, vkCreateImageView(gpu->device, &info, NULL, &image->view), action));
    TRY(gpu_bindless_add(gpu, BINDING_TEXTURES, image->view, &image->texture_index));

    info.pNext = NULL;
    info.components = (VkComponentMapping){0};
    if (is_written_encoded(desc)) info.format = VK_FORMAT_R8G8B8A8_UNORM;
    info.viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY;
    info.subresourceRange.levelCount = 1;
    for (uint32_t level = 0; desc->flags & GPU_WRITABLE && level < desc->level_count; level++) {
        info.subresourceRange.baseMipLevel = level;
        TRY(gpu_check(gpu, vkCreateImageView(gpu->device, &info, NULL, &image->level_views[level]), action));
        TRY(gpu_bindless_add(gpu, BINDING_IMAGES, image->level_views[level], &image->level_indices[level]));
    }
    return OCHRE_OK;
}

static ochre_result allocate_image(gpu *gpu, gpu_image *image)
{
    const gpu_image_desc *desc = &image->desc;
    VkImageUsageFlags attachment =
        desc->format == GPU_DEPTH ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = desc->flags & GPU_CUBE ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = (VkFormat)desc->format,
        .extent = {desc->size.width, desc->size.height, 1},
        .mipLevels = desc->level_count,
        .arrayLayers = desc->size.layers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 (desc->flags & GPU_WRITABLE ? VK_IMAGE_USAGE_STORAGE_BIT : 0) |
                 (desc->flags & GPU_ATTACHMENT ? attachment : 0),
    };
    if (is_written_encoded(desc)) info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    VkDeviceImageMemoryRequirements query = {.sType = VK_STRUCTURE_TYPE_DEVICE_IMAGE_MEMORY_REQUIREMENTS,
                                             .pCreateInfo = &info};
    VkMemoryRequirements2 needs = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    vkGetDeviceImageMemoryRequirements(gpu->device, &query, &needs);
    TRY(gpu_may_allocate(gpu, "an image", needs.memoryRequirements.size));
    VmaAllocationCreateInfo placement = {.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE};
    VkResult result = vmaCreateImage(gpu->allocator, &info, &placement, &image->handle, &image->allocation, NULL);
    return gpu_check_allocation(gpu, result, "an image", needs.memoryRequirements.size);
}

static ochre_result check_size(const gpu *gpu, const gpu_image_desc *desc)
{
    const gpu_traits *traits = &gpu->physical.traits;
    uint32_t max_side =
        desc->flags & GPU_CUBE ? gpu->physical.properties.limits.maxImageDimensionCube : traits->max_image_side;
    if (MAX(desc->size.width, desc->size.height) > max_side)
        return FAIL(gpu->hooks, OCHRE_ERROR_LIMIT, "an image of %ux%u is past this device's limit of %u a side",
                    desc->size.width, desc->size.height, max_side);
    if (desc->size.layers > traits->max_layers)
        return FAIL(gpu->hooks, OCHRE_ERROR_LIMIT, "an image of %u layers is past this device's limit of %u",
                    desc->size.layers, traits->max_layers);
    return OCHRE_OK;
}

ochre_result gpu_image_create(gpu *gpu, const gpu_image_desc *desc, gpu_image **out)
{
    TRY(check_size(gpu, desc));
    /* Its layout could not be set. */
    if (!gpu_recording(gpu)) return gpu->failure;
    gpu_image *image = NEW(gpu->hooks, gpu_image, 1);
    if (!image) return OCHRE_ERROR_MEMORY;
    image->object.destroy = destroy_image;
    image->desc = *desc;
    image->desc.level_count = MAX(desc->level_count, 1);

    ochre_result result = allocate_image(gpu, image);
    if (result == OCHRE_OK) result = create_views(gpu, image);
    if (result != OCHRE_OK) {
        destroy_image(gpu, &image->object);
        return result;
    }
    /* Images stay in the general layout for life, so that barriers need not name them. */
    VkImageSubresourceRange all = {gpu_image_aspect(image), 0, image->desc.level_count, 0, desc->size.layers};
    gpu_record_layout(gpu, image->handle, all, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    *out = image;
    return OCHRE_OK;
}

void gpu_image_release(gpu *gpu, gpu_image *image)
{
    if (image) gpu_release(gpu, &image->object);
}
