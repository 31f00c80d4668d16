/* Hands finished images to the program round us: into its Vulkan image, or into a buffer that CUDA reads. */
#include "frame/renderer.h"
#include "resources/texture.h"
#include "transfer/planes.h"

#include <string.h>

enum {
    DEFAULT_TIMEOUT_MS = 10000
};

typedef struct source_image {
    gpu_image *image; /* null for a picture that has not been drawn */
    gpu_extent size;
    ochre_pixel_format format;
    gpu_content content;
    const texture *texture; /* null for the frame's picture */
} source_image;

static ochre_result find_source(ochre_context *gfx, const char *function, ochre_texture handle, source_image *out)
{
    renderer *renderer = gfx->renderer;
    const scene_settings *screen = &renderer->screen.scene.settings;
    *out = (source_image){renderer->picture.image, {screen->width, screen->height, 1}, OCHRE_RGBA8, GPU_SRGB_COLOR};
    if (!handle.id) return OCHRE_OK;
    const texture *texture = pool_get(&gfx->resources.textures, handle.id);
    if (!texture) return fail_stale(gfx, function, "texture");
    *out =
        (source_image){texture->image, texture->image->desc.size, texture_stored_format(texture), GPU_VALUES, texture};
    if (texture->image->desc.format == GPU_RGBA8_SRGB) out->content = GPU_SRGB_COLOR;
    if (texture->format == OCHRE_R32U) out->content = GPU_WORDS;
    return OCHRE_OK;
}

static ochre_result find_drawn(ochre_context *gfx, const char *function, ochre_texture handle, source_image *out)
{
    TRY(find_source(gfx, function, handle, out));
    TRY(gpu_status(gfx->gpu));
    if (!out->image)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: there is no picture: call ochre_frame_end first", function);
    out->size = out->image->desc.size;
    return OCHRE_OK;
}

ochre_result ochre_vulkan_copy(ochre_context *gfx, ochre_texture texture, const ochre_vulkan_image *target)
{
    if (!target) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the image is null", __func__);
    source_image source;
    TRY(find_drawn(gfx, __func__, texture, &source));
    return gpu_copy_to_host_image(gfx->gpu, source.image, source.content, target);
}

typedef struct frame_export {
    ochre_export_desc desc;
    ochre_export_plane planes[OCHRE_MAX_EXPORT_PLANES];
    gpu_shared *shared;
} frame_export;

static ochre_result lay_out(ochre_context *gfx, const ochre_export_desc *desc, ochre_export_info *info)
{
    const char *function = "ochre_export_create";
    if (desc->texture_count > OCHRE_MAX_EXPORT_PLANES)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "%s: %u textures are past the limit of %d", function,
                    desc->texture_count, OCHRE_MAX_EXPORT_PLANES);
    for (uint32_t i = 0; i < desc->texture_count; i++) {
        source_image source;
        TRY(find_source(gfx, function, desc->textures[i], &source));
        ochre_export_plane *plane = &info->planes[i];
        *plane = plane_of(source.format, source.size);
        if (plane->size == 0)
            return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: texture %u is empty, compressed or in OCHRE_RGBA16",
                        function, i);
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

static const resource_kind export_kind = {"export", release_export, measure_export};

ochre_result ochre_export_create(ochre_context *gfx, const ochre_export_desc *desc, ochre_export *out,
                                 ochre_export_info *info)
{
    *out = (ochre_export){0};
    *info = (ochre_export_info){.memory_fd = -1, .ready_fd = -1, .done_fd = -1};
    ochre_export_desc settled = desc ? *desc : (ochre_export_desc){0};
    settled.texture_count = MAX(settled.texture_count, 1);
    if (settled.timeout_ms == 0) settled.timeout_ms = DEFAULT_TIMEOUT_MS;
    TRY(lay_out(gfx, &settled, info));

    uint64_t id;
    frame_export *export = pool_add(registry_pool(gfx, &export_kind), sizeof *export, &id);
    if (!export) return OCHRE_ERROR_MEMORY;
    export->desc = settled;
    memcpy(export->planes, info->planes, sizeof export->planes);
    ochre_result result = gpu_shared_create(gfx->gpu, false, info, &export->shared);
    if (result == OCHRE_OK)
        out->id = id;
    else
        registry_destroy(gfx, &export_kind, id);
    return result;
}

static ochre_result find_planes(ochre_context *gfx, const frame_export *export, source_image *sources)
{
    const char *function = "ochre_export_send";
    for (uint32_t i = 0; i < export->desc.texture_count; i++) {
        TRY(find_drawn(gfx, function, export->desc.textures[i], &sources[i]));
        const texture *texture = sources[i].texture;
        if (!texture || texture->is_drawn) TRY(output_begin_reading(gfx, function, texture ? texture->source : 0));
        ochre_export_plane now = plane_of(sources[i].format, sources[i].size);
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
    frame_export *export = registry_find(gfx, &export_kind, handle.id);
    if (!export) return fail_stale(gfx, __func__, "export");
    source_image sources[OCHRE_MAX_EXPORT_PLANES];
    TRY(find_planes(gfx, export, sources));
    TRY(gpu_shared_wait(gfx->gpu, export->shared, export->desc.timeout_ms));
    /* It is never taken back, since each send replaces all of its content. */
    gpu_buffer *buffer = gpu_shared_buffer(export->shared);
    for (uint32_t i = 0; i < export->desc.texture_count; i++)
        gpu_copy_from_image(gfx->gpu, buffer, sources[i].image, (gpu_region){.offset = export->planes[i].offset});
    return gpu_shared_send(gfx->gpu, export->shared, number);
}

void ochre_export_destroy(ochre_context *gfx, ochre_export handle)
{
    registry_destroy(gfx, &export_kind, handle.id);
}
