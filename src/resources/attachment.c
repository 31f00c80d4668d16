#include "resources/attachment.h"

#include "resources/context.h"
#include "resources/hole_map.h"
#include "shaders.h"
#include "shared/attachments.h"
#include "shared/resources.h"

typedef struct texel_kind {
    ochre_pixel_format format;
    bool is_srgb;
    uint32_t flags;
} texel_kind;

static texel_kind kind_of(ochre_attachment which, ochre_target_format format)
{
    static const texel_kind colors[] = {
        [OCHRE_TARGET_SRGB] = {OCHRE_RGBA8, true},
        [OCHRE_TARGET_HDR] = {OCHRE_RGBA16F},
        [OCHRE_TARGET_MASK] = {OCHRE_R8, false, GPU_GREY},
    };
    static const texel_kind others[OCHRE_ATTACHMENT_COUNT] = {
        [OCHRE_ATTACHMENT_POSITION] = {OCHRE_RGBA32F},
        [OCHRE_ATTACHMENT_NORMAL] = {OCHRE_RGBA32F},
        [OCHRE_ATTACHMENT_ALBEDO] = {OCHRE_RGBA8, true},
        [OCHRE_ATTACHMENT_METALLIC_ROUGHNESS] = {OCHRE_RGBA8},
        [OCHRE_ATTACHMENT_EMISSIVE] = {OCHRE_RGBA16F},
        [OCHRE_ATTACHMENT_DEPTH] = {OCHRE_R32F, false, GPU_GREY},
        [OCHRE_ATTACHMENT_UNIT_DEPTH] = {OCHRE_R32F, false, GPU_GREY},
        [OCHRE_ATTACHMENT_ID] = {OCHRE_R32U, false, GPU_OPAQUE},
        [OCHRE_ATTACHMENT_MOTION] = {OCHRE_RGBA32F},
    };
    return which == OCHRE_ATTACHMENT_COLOR ? colors[format] : others[which];
}

ochre_pixel_format attachment_format(ochre_attachment which, ochre_target_format format)
{
    return kind_of(which, format).format;
}

static ochre_result make_image(gpu *gpu, gpu_image_desc desc, bool has_mips, gpu_image **out)
{
    desc.level_count = has_mips ? texture_level_count(desc.size.width, desc.size.height) : 1;
    gpu_image *image;
    TRY(gpu_image_create(gpu, &desc, &image));
    for (uint32_t level = 0; level < desc.level_count; level++) {
        gpu_extent size = texture_level_extent(image, level);
        publish_args args = {
            .mode = PUBLISH_CLEAR,
            .result = gpu_write_level(gpu, image, level),
            .size = {size.width, size.height},
        };
        gpu_dispatch(gpu, (gpu_kernel){&shader_publish_comp}, gpu_tile_groups(size), &args, sizeof args);
    }
    ochre_result result = gpu_settle_uploads(gpu);
    if (result == OCHRE_OK)
        *out = image;
    else
        gpu_image_release(gpu, image);
    return result;
}

ochre_result attachment_create(ochre_context *gfx, const ochre_target_desc *desc, ochre_attachment which,
                               uint32_t source, ochre_texture *out)
{
    uint64_t id;
    texture *texture = pool_add_labelled(&gfx->resources.textures, sizeof *texture, desc->label, &id);
    if (!texture) return OCHRE_ERROR_MEMORY;
    texel_kind kind = kind_of(which, desc->format);
    bool is_color = which == OCHRE_ATTACHMENT_COLOR;
    *texture = (struct texture){
        .format = kind.format,
        .mip_flags = MIPS_COVERAGE | (kind.is_srgb ? MIPS_SRGB : 0) | (desc->repeat ? 0 : MIPS_CLAMPED),
        .makes_levels = is_color && !desc->no_mips && desc->camera_count == 1,
        .is_drawn = true,
        .is_nearest = !is_color || desc->nearest,
        .tiles = is_color && desc->repeat,
        .source = source,
    };
    gpu_image_desc image = {
        .format = gpu_format_of(kind.format, kind.is_srgb),
        .size = {desc->width, desc->height, desc->camera_count},
        .flags = GPU_WRITABLE | kind.flags,
    };
    ochre_result result = make_image(gfx->gpu, image, texture->makes_levels, &texture->image);
    if (result == OCHRE_OK)
        out->id = id;
    else
        pool_remove(&gfx->resources.textures, id);
    return result;
}

ochre_result attachment_resize(ochre_context *gfx, ochre_texture handle, uint32_t width, uint32_t height)
{
    texture *texture = pool_get(&gfx->resources.textures, handle.id);
    if (!texture) return OCHRE_OK;
    gpu_image *old = texture->image;
    gpu_image_desc desc = old->desc;
    if (desc.size.width == width && desc.size.height == height) return OCHRE_OK;
    desc.size = (gpu_extent){width, height, desc.size.layers};
    TRY(make_image(gfx->gpu, desc, texture->makes_levels, &texture->image));
    gpu_image_release(gfx->gpu, old);
    gpu_image_release(gfx->gpu, texture->hole_map);
    texture->hole_map = NULL;
    materials_follow_texture(gfx, handle);
    return OCHRE_OK;
}

static void filter_level(gpu *gpu, const texture *color, uint32_t from, uint32_t to, uint32_t first_layer,
                         uint32_t layer_count)
{
    gpu_extent size = texture_level_extent(color->image, to);
    size.layers = layer_count;
    mips_args args = {
        .source_size = texture_level_size(color->image, from),
        .size = texture_level_size(color->image, to),
        .flags = color->mip_flags | (from == to ? MIPS_IN_PLACE : 0),
        .source_image = gpu_read(gpu, color->image),
        .source_level = from,
        .first_layer = first_layer,
        .result_image = gpu_write_level(gpu, color->image, to),
    };
    gpu_dispatch(gpu, (gpu_kernel){&shader_mips_comp, MIPS_OF_IMAGE << FEATURE_MODE_SHIFT}, gpu_tile_groups(size),
                 &args, sizeof args);
}

void attachment_copy(gpu *gpu, const texture *color, gpu_image *picture, uvec2 from, gpu_region to)
{
    gpu_extent size = {to.width, to.height, to.layer_count};
    publish_args args = {
        .mode = color->format == OCHRE_RGBA16F ? PUBLISH_STRAIGHTEN : PUBLISH_COPY,
        .source = gpu_read(gpu, picture),
        .result = gpu_write(gpu, color->image),
        .first_layer = to.first_layer,
        .size = {size.width, size.height},
        .from = from,
        .to = {to.x, to.y},
    };
    gpu_dispatch(gpu, (gpu_kernel){&shader_publish_comp}, gpu_tile_groups(size), &args, sizeof args);
}

void attachment_publish(gpu *gpu, const texture *color, uint32_t first_layer, uint32_t layer_count, bool may_be_clear)
{
    /* Filtering would give what is drawn on a clear background a dark fringe. */
    bool bleeds = may_be_clear && color->format != OCHRE_R8 && !color->is_nearest;
    for (uint32_t level = 0; level < color->image->desc.level_count; level++) {
        if (level > 0) filter_level(gpu, color, level - 1, level, first_layer, layer_count);
        if (bleeds) filter_level(gpu, color, level, level, first_layer, layer_count);
    }
    hole_map_refresh(gpu, color);
}
