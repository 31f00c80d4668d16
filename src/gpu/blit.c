/* Scales and converts an image into one that is not ours: the window's or the host's. */
#include "gpu/internal.h"

/* What a blit does with the values that it stores. */
typedef enum storing {
    STORES_UNKNOWN,
    STORES_ENCODED,  /* as they come, so colour must come as sRGB */
    STORES_LINEAR,   /* floats, or encoded on the way in */
    STORES_INTEGERS, /* only from integers */
} storing;

static storing storing_of(VkFormat format)
{
    switch (format) {
    case VK_FORMAT_R8_UNORM:
    case VK_FORMAT_R16_UNORM:
    case VK_FORMAT_R5G6B5_UNORM_PACK16:
    case VK_FORMAT_R8G8B8A8_UNORM:
    case VK_FORMAT_B8G8R8A8_UNORM:
    case VK_FORMAT_A8B8G8R8_UNORM_PACK32:
    case VK_FORMAT_A2R10G10B10_UNORM_PACK32:
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
    case VK_FORMAT_R16G16B16A16_UNORM: return STORES_ENCODED;
    case VK_FORMAT_R8G8B8A8_SRGB:
    case VK_FORMAT_B8G8R8A8_SRGB:
    case VK_FORMAT_A8B8G8R8_SRGB_PACK32:
    case VK_FORMAT_B10G11R11_UFLOAT_PACK32:
    case VK_FORMAT_R16_SFLOAT:
    case VK_FORMAT_R16G16_SFLOAT:
    case VK_FORMAT_R16G16B16A16_SFLOAT:
    case VK_FORMAT_R32_SFLOAT:
    case VK_FORMAT_R32G32_SFLOAT:
    case VK_FORMAT_R32G32B32A32_SFLOAT: return STORES_LINEAR;
    case VK_FORMAT_R32_UINT:
    case VK_FORMAT_R32G32B32A32_UINT: return STORES_INTEGERS;
    default: return STORES_UNKNOWN;
    }
}

bool gpu_can_blit(const gpu *gpu, gpu_format source, VkFormat target)
{
    storing from = storing_of((VkFormat)source);
    storing to = storing_of(target);
    return from != STORES_UNKNOWN && to != STORES_UNKNOWN && (from == STORES_INTEGERS) == (to == STORES_INTEGERS) &&
           gpu_format_can(&gpu->physical, target, VK_FORMAT_FEATURE_BLIT_DST_BIT);
}

/* A blit converts by its source's format, so the same bytes may be needed under another name. */
static gpu_format format_to_read(const gpu_image *image, gpu_content content, VkFormat target)
{
    if (content == GPU_SRGB_COLOR) return storing_of(target) == STORES_LINEAR ? GPU_RGBA8_SRGB : GPU_RGBA8;
    return content == GPU_WORDS ? GPU_R32U : image->desc.format;
}

static gpu_image *relabel(gpu *gpu, gpu_image *image, gpu_format format)
{
    gpu_extent size = image->desc.size;
    gpu_image *twin = gpu_scratch_image(gpu, "blit source", &(gpu_image_desc){format, size});
    gpu_read(gpu, image);
    gpu_write(gpu, twin);
    VkCommandBuffer commands = gpu_begin_command(gpu, WORK_TRANSFER);
    const VkImageSubresourceLayers layers = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, size.layers};
    VkImageCopy copy = {.srcSubresource = layers, .dstSubresource = layers, .extent = {size.width, size.height, 1}};
    if (commands)
        vkCmdCopyImage(commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, twin->handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                       &copy);
    return twin;
}

gpu_image *gpu_begin_blit(gpu *gpu, gpu_image *image, gpu_content content, VkFormat target)
{
    gpu_format wanted = format_to_read(image, content, target);
    if (image->desc.format != wanted) image = relabel(gpu, image, wanted);
    gpu_read(gpu, image);
    return gpu_begin_command(gpu, WORK_TRANSFER) ? image : NULL;
}

void gpu_finish_blit(gpu *gpu, const gpu_image *source, const ochre_vulkan_image *target)
{
    const VkImageAspectFlags color = VK_IMAGE_ASPECT_COLOR_BIT;
    gpu_extent size = source->desc.size;
    uint32_t layers = MAX(target->layer_count, 1);
    VkImageBlit blit = {
        .srcSubresource = {color, 0, 0, layers},
        .srcOffsets[1] = {(int32_t)size.width, (int32_t)size.height, 1},
        .dstSubresource = {color, 0, target->first_layer, layers},
        .dstOffsets[1] = {(int32_t)target->width, (int32_t)target->height, 1},
    };
    bool filters = (size.width != target->width || size.height != target->height) &&
                   gpu_format_can(&gpu->physical, (VkFormat)source->desc.format,
                                  VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
    const VkImageSubresourceRange range = {color, 0, 1, target->first_layer, layers};
    const VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    gpu_record_layout(gpu, target->image, range, VK_IMAGE_LAYOUT_UNDEFINED, written);
    vkCmdBlitImage(gpu->slot->commands, source->handle, VK_IMAGE_LAYOUT_GENERAL, target->image, written, 1, &blit,
                   filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
    gpu_record_layout(gpu, target->image, range, written, target->final_layout);
    gpu->wait = (gpu_signal){target->wait, target->wait_value};
    gpu->signal = (gpu_signal){target->signal, target->signal_value};
}

static ochre_result check_target(const gpu *gpu, const gpu_image *image, gpu_content content,
                                 const ochre_vulkan_image *target)
{
    const char *function = "ochre_vulkan_copy";
    if (!gpu->host.device)
        return FAIL(gpu->hooks, OCHRE_ERROR_ARGUMENT, "%s: the context was made without ochre_desc.vulkan", function);
    if (!target || !target->image || target->width == 0 || target->height == 0 ||
        MAX(target->width, target->height) > gpu->physical.properties.limits.maxImageDimension2D)
        return FAIL(gpu->hooks, OCHRE_ERROR_ARGUMENT, "%s: the target needs an image and its size", function);
    if (target->final_layout == VK_IMAGE_LAYOUT_UNDEFINED || target->final_layout == VK_IMAGE_LAYOUT_PREINITIALIZED)
        return FAIL(gpu->hooks, OCHRE_ERROR_ARGUMENT, "%s: the target needs a final_layout", function);
    if (target->layer_count > image->desc.size.layers)
        return FAIL(gpu->hooks, OCHRE_ERROR_ARGUMENT, "%s: layer_count is %u, but the texture has %u", function,
                    target->layer_count, image->desc.size.layers);
    gpu_format format = format_to_read(image, content, target->format);
    if (!gpu_can_blit(gpu, format, target->format))
        return FAIL(gpu->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: a texture of VkFormat %d cannot become VkFormat %d",
                    function, format, target->format);
    return OCHRE_OK;
}

ochre_result gpu_copy_to_host_image(gpu *gpu, gpu_image *image, gpu_content content, const ochre_vulkan_image *target)
{
    TRY(check_target(gpu, image, content, target));
    const gpu_image *source = gpu_begin_blit(gpu, image, content, target->format);
    if (source) gpu_finish_blit(gpu, source, target);
    return gpu_submit(gpu);
}
