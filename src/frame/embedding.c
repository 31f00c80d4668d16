/* Hands finished images to the program round us: into its Vulkan image, or into a buffer that CUDA reads. */
#include "frame/renderer.h"
#include "resources/texture.h"

#include <string.h>

enum {
    DEFAULT_TIMEOUT_MS = 10000,
    PLANE_ALIGNMENT = 256, /* what CUDA's own allocations have */
};

typedef struct source_image {
    gpu_image *image;
    bool is_srgb;
} source_image;

static ochre_result find_source(ochre_context *gfx, const char *function, ochre_texture handle, source_image *out)
{
    const texture *texture = pool_get(&gfx->textures, handle.id);
    if (handle.id && !texture) return fail_stale(gfx, function, "texture");
    *out = texture ? (source_image){texture->image, texture->image->desc.format == GPU_RGBA8_SRGB}
                   : (source_image){gfx->renderer->picture.image, true};
    if (!out->image)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: there is no picture: call ochre_frame_end first", function);
    return OCHRE_OK;
}

ochre_result ochre_vulkan_copy(ochre_context *gfx, ochre_texture texture, const ochre_vulkan_image *target)
{
    source_image source = {0};
    TRY(gpu_status(gfx->gpu));
    TRY(find_source(gfx, __func__, texture, &source));
    return gpu_copy_to_host_image(gfx->gpu, source.image, source.is_srgb, target);
}

typedef struct frame_export {
    ochre_export_desc desc;
    ochre_export_plane planes[OCHRE_MAX_EXPORT_PLANES];
    gpu_shared *shared;
} frame_export;

/* Its size is zero for a compressed format. */
static ochre_export_plane plane_of(const gpu_image_desc *image)
{
    static const struct {
        gpu_format format;
        uint32_t channels;
        ochre_scalar scalar;
    } texels[] = {
        {GPU_R8, 1, OCHRE_UINT8},     {GPU_RGBA8, 4, OCHRE_UINT8},   {GPU_RGBA8_SRGB, 4, OCHRE_UINT8},
        {GPU_R16F, 1, OCHRE_FLOAT16}, {GPU_RG16F, 2, OCHRE_FLOAT16}, {GPU_RGBA16F, 4, OCHRE_FLOAT16},
        {GPU_R32F, 1, OCHRE_FLOAT32}, {GPU_R32U, 1, OCHRE_UINT32},
    };
    static const uint32_t bytes[] = {[OCHRE_UINT8] = 1, [OCHRE_UINT32] = 4, [OCHRE_FLOAT16] = 2, [OCHRE_FLOAT32] = 4};
    ochre_export_plane plane = {.layers = image->size.layers, .height = image->size.height, .width = image->size.width};
    for (size_t i = 0; i < COUNT_OF(texels); i++) {
        if (texels[i].format != image->format) continue;
        plane.channels = texels[i].channels;
        plane.scalar = texels[i].scalar;
    }
    plane.size = (uint64_t)plane.layers * plane.height * plane.width * plane.channels * bytes[plane.scalar];
    return plane;
}

static ochre_result lay_out(ochre_context *gfx, const ochre_export_desc *desc, ochre_export_info *info)
{
    const char *function = "ochre_export_create";
    if (desc->texture_count > OCHRE_MAX_EXPORT_PLANES)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "%s: %u textures are past the limit of %d", function,
                    desc->texture_count, OCHRE_MAX_EXPORT_PLANES);
    const gpu_image_desc picture = {GPU_RGBA8, {gfx->settings.width, gfx->settings.height, 1}};
    for (uint32_t i = 0; i < desc->texture_count; i++) {
        source_image source = {0};
        if (desc->textures[i].id) TRY(find_source(gfx, function, desc->textures[i], &source));
        ochre_export_plane *plane = &info->planes[i];
        *plane = plane_of(source.image ? &source.image->desc : &picture);
        if (plane->size == 0)
            return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: texture %u is empty or compressed", function, i);
        plane->offset = info->buffer_size;
        info->buffer_size += align_up(plane->size, PLANE_ALIGNMENT);
    }
    return OCHRE_OK;
}

static void release_export(ochre_context *gfx, void *object)
{
    gpu_shared_release(gfx->gpu, ((frame_export *)object)->shared);
}

static void measure_export(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    (void)gfx;
    const frame_export *export = object;
    for (uint32_t i = 0; i < export->desc.texture_count; i++)
        out->gpu_bytes += export->planes[i].size;
}

ochre_result ochre_export_create(ochre_context *gfx, const ochre_export_desc *desc, ochre_export *out,
                                 ochre_export_info *info)
{
    *out = (ochre_export){0};
    *info = (ochre_export_info){.memory_fd = -1, .ready_fd = -1, .done_fd = -1};
    ochre_export_desc settled = desc ? *desc : (ochre_export_desc){0};
    settled.texture_count = MAX(settled.texture_count, 1);
    if (settled.timeout_ms == 0) settled.timeout_ms = DEFAULT_TIMEOUT_MS;
    TRY(lay_out(gfx, &settled, info));

    kit_describe(gfx, KIT_EXPORTS, "export", measure_export);
    uint64_t id;
    frame_export *export = pool_add(kit_pool(gfx, KIT_EXPORTS, release_export), sizeof *export, &id);
    if (!export) return OCHRE_ERROR_MEMORY;
    export->desc = settled;
    memcpy(export->planes, info->planes, sizeof export->planes);
    ochre_result result = gpu_shared_create(gfx->gpu, info, &export->shared);
    if (result == OCHRE_OK)
        out->id = id;
    else
        kit_destroy(gfx, KIT_EXPORTS, id);
    return result;
}

static ochre_result find_planes(ochre_context *gfx, const frame_export *export, source_image *sources)
{
    const char *function = "ochre_export_send";
    for (uint32_t i = 0; i < export->desc.texture_count; i++) {
        TRY(find_source(gfx, function, export->desc.textures[i], &sources[i]));
        ochre_export_plane now = plane_of(&sources[i].image->desc);
        const ochre_export_plane *was = &export->planes[i];
        if (now.width != was->width || now.height != was->height || now.size != was->size)
            return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT,
                        "%s: texture %u was %ux%ux%u and is now %ux%ux%u; make another export", function, i, was->width,
                        was->height, was->layers, now.width, now.height, now.layers);
    }
    return OCHRE_OK;
}

ochre_result ochre_export_send(ochre_context *gfx, ochre_export handle, uint64_t *number)
{
    *number = 0;
    frame_export *export = pool_get(&gfx->kit[KIT_EXPORTS], handle.id);
    if (!export) return fail_stale(gfx, __func__, "export");
    TRY(gpu_status(gfx->gpu));
    source_image sources[OCHRE_MAX_EXPORT_PLANES] = {0};
    TRY(find_planes(gfx, export, sources));
    gpu_buffer *buffer;
    TRY(gpu_shared_begin(gfx->gpu, export->shared, export->desc.timeout_ms, &buffer));
    for (uint32_t i = 0; i < export->desc.texture_count; i++)
        gpu_copy_from_image(gfx->gpu, buffer, sources[i].image, (gpu_region){.offset = export->planes[i].offset});
    return gpu_shared_send(gfx->gpu, export->shared, number);
}

void ochre_export_destroy(ochre_context *gfx, ochre_export handle)
{
    kit_destroy(gfx, KIT_EXPORTS, handle.id);
}
