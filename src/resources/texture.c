#include "resources/texture.h"

#include "base/half.h"
#include "formats/image/texels.h"
#include "resources/compression.h"
#include "resources/context.h"
#include "resources/hole_map.h"
#include "shaders.h"
#include "shared/resources.h"

#include <math.h>

/* Not every GPU can filter 32-bit floats. */
ochre_pixel_format texture_stored_format(const texture *texture)
{
    return texture->format == OCHRE_RGBA32F && !texture->is_drawn ? OCHRE_RGBA16F : texture->format;
}

uint32_t texture_sampler(const texture *texture, uint32_t sampler)
{
    if (texture->is_nearest) sampler |= SAMPLER_NEAREST;
    if (!texture->is_drawn || texture->tiles) return sampler;
    return sampler % SAMPLER_WRAP_U + OCHRE_WRAP_CLAMP * (SAMPLER_WRAP_U + SAMPLER_WRAP_V);
}

uint32_t texture_level_count(uint32_t width, uint32_t height)
{
    uint32_t count = 1;
    while (MAX(width, height) >> count)
        count++;
    return count;
}

gpu_extent texture_level_extent(const gpu_image *image, uint32_t level)
{
    gpu_extent size = image->desc.size;
    return (gpu_extent){MAX(size.width >> level, 1), MAX(size.height >> level, 1), size.layers};
}

uvec2 texture_level_size(const gpu_image *image, uint32_t level)
{
    gpu_extent size = texture_level_extent(image, level);
    return (uvec2){size.width, size.height};
}

static size_t stored_bytes(const texture *texture, uvec2 size)
{
    return ochre_image_level_size(texture_stored_format(texture), size.x, size.y);
}

/* Shaders take 128 / 255 for a flat normal, which in 16 bits is the very middle. */
static uint16_t stored_word(const texture *texture, const ochre_image *image, size_t index)
{
    if (image->format == OCHRE_RGBA32F) {
        float value = ((const float *)image->pixels)[index];
        return isnan(value) ? 0 : half_from_float(CLAMP(value, -HALF_MAX, HALF_MAX));
    }
    uint32_t value = image_deep(image, index);
    bool is_shifted = texture->holds_normals && image->format == OCHRE_RGBA16;
    return (uint16_t)(is_shifted ? (value * 254 + UINT16_MAX) / UINT8_MAX : value);
}

/* Of the bytes as they are stored, from `first` on. `staged` is null if the command stream has failed. */
static void fill(void *staged, const texture *texture, const ochre_image *image, size_t first, size_t bytes)
{
    if (!staged) return;
    if (texture->format == OCHRE_RGBA16 || image->format == OCHRE_RGBA32F) {
        for (size_t i = 0; i < bytes / sizeof(uint16_t); i++)
            ((uint16_t *)staged)[i] = stored_word(texture, image, first / sizeof(uint16_t) + i);
    } else if (image->format == OCHRE_RGBA16) {
        for (size_t i = 0; i < bytes; i++)
            ((uint8_t *)staged)[i] = image_byte(image, first + i);
    } else {
        memcpy(staged, (const uint8_t *)image->pixels + first, bytes);
    }
}

static size_t level_bytes(const texture *texture, gpu_extent size, uint32_t level)
{
    return stored_bytes(texture, (uvec2){MAX(size.width >> level, 1), MAX(size.height >> level, 1)});
}

/* Lays so many levels out in a buffer, and returns its size. */
static uint64_t lay_out(const texture *texture, gpu_extent size, uint32_t count, gpu_region regions[GPU_MAX_LEVELS])
{
    uint64_t bytes = 0;
    for (uint32_t level = 0; level < count; level++) {
        regions[level] = (gpu_region){.level = level, .offset = bytes};
        bytes += align_up(level_bytes(texture, size, level), GPU_COPY_ALIGNMENT);
    }
    return bytes;
}

/* Where a kernel can make them. */
static gpu_buffer *level_buffer(gpu *gpu, const texture *texture, gpu_region regions[GPU_MAX_LEVELS])
{
    const gpu_image_desc *desc = &texture->image->desc;
    return gpu_scratch_buffer(gpu, "texture levels", lay_out(texture, desc->size, desc->level_count, regions));
}

static void run_mips(gpu *gpu, const texture *texture, gpu_address levels, const gpu_region *from, const gpu_region *to)
{
    mips_args args = {
        .source = levels + from->offset,
        .result = levels + to->offset,
        .source_size = texture_level_size(texture->image, from->level),
        .size = texture_level_size(texture->image, to->level),
        .flags = texture->mip_flags | (from == to ? MIPS_IN_PLACE : 0),
    };
    gpu_dispatch(gpu, (gpu_kernel){&shader_mips_comp}, gpu_tile_groups((gpu_extent){args.size.x, args.size.y, 1}),
                 &args, sizeof args);
}

/* The first level is in the buffer already. */
static void make_levels(gpu *gpu, const texture *texture, gpu_buffer *buffer, const gpu_region *regions)
{
    uint32_t count = texture->image->desc.level_count;
    if (texture->mip_flags & MIPS_NORMALS) run_mips(gpu, texture, gpu_write_buffer(gpu, buffer), regions, regions);
    for (uint32_t level = 1; level < count; level++)
        run_mips(gpu, texture, gpu_write_buffer(gpu, buffer), &regions[level - 1], &regions[level]);
    /* The levels bleed side by side, under one declaration. */
    for (uint32_t level = 0; texture->mip_flags & MIPS_COVERAGE && level < count; level++)
        run_mips(gpu, texture, level ? buffer->address : gpu_write_buffer(gpu, buffer), &regions[level],
                 &regions[level]);
}

static uint32_t given_level_count(const texture_plan *plan)
{
    return plan->texture.makes_levels ? 1 : MAX(plan->stored.level_count, 1);
}

void texture_copy_texels(const texture_plan *plan, uint64_t first, uint64_t size, void *staged)
{
    uint64_t in_buffer = 0;
    uint64_t in_image = 0;
    for (uint32_t level = 0; staged && level < given_level_count(plan); level++) {
        uint64_t bytes = level_bytes(&plan->texture, plan->stored.size, level);
        uint64_t begin = MAX(first, in_buffer);
        uint64_t end = MIN(first + size, in_buffer + bytes);
        if (begin < end)
            fill((uint8_t *)staged + (begin - first), &plan->texture, plan->image, in_image + (begin - in_buffer),
                 end - begin);
        in_buffer += align_up(bytes, GPU_COPY_ALIGNMENT);
        in_image += bytes;
    }
}

static void upload_directly(gpu *gpu, const texture *texture, const ochre_image *image)
{
    size_t first = 0;
    for (uint32_t level = 0; level < texture->image->desc.level_count; level++) {
        size_t bytes = level_bytes(texture, texture->image->desc.size, level);
        fill(gpu_stage_image(gpu, texture->image, (gpu_region){.level = level}, bytes), texture, image, first, bytes);
        first += bytes;
    }
}

/* The levels go by way of a buffer if a kernel is to make or compress them, or if they are in one already. */
static void upload(gpu *gpu, const texture_plan *plan, const gpu_buffer *sent, const texture *texture)
{
    if (!sent && !texture->makes_levels && !plan->compresses) {
        upload_directly(gpu, texture, plan->image);
        return;
    }
    gpu_region regions[GPU_MAX_LEVELS] = {0};
    gpu_buffer *buffer = level_buffer(gpu, texture, regions);
    if (sent) {
        gpu_flush_copies(gpu);
        gpu_copy(gpu, buffer->address, sent->address, plan->bytes);
        gpu_flush_copies(gpu);
    } else {
        texture_copy_texels(plan, 0, plan->bytes, gpu_stage(gpu, buffer->address, plan->bytes));
    }
    if (texture->makes_levels) make_levels(gpu, texture, buffer, regions);
    if (plan->compresses)
        compression_run(gpu, &plan->compression, buffer, texture->image);
    else
        gpu_copy_to_image(gpu, texture->image, buffer, regions, texture->image->desc.level_count);
}

static ochre_result check_image(const ochre_hooks *hooks, const gpu_traits *traits, const ochre_image *image,
                                const char *label)
{
    if (!image) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: the image is null", label);
    if (!image->pixels || image->width == 0 || image->height == 0)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: the image has no pixels", label);
    if ((unsigned)image->format >= OCHRE_PIXEL_FORMAT_COUNT)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: the format is not an ochre_pixel_format", label);
    if (image->format >= OCHRE_R8 && image->format <= OCHRE_R32U)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: formats of one channel are only read back", label);
    uint32_t max_side = MIN(traits->max_image_side, OCHRE_MAX_IMAGE_SIDE);
    if (MAX(image->width, image->height) > max_side)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "%s: %ux%u is past this device's limit of %u texels a side", label,
                    image->width, image->height, max_side);
    if (image->level_count > texture_level_count(image->width, image->height))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: an image of %ux%u cannot have %u levels", label, image->width,
                    image->height, image->level_count);
    if (format_is_compressed(image->format) && !traits->block_compression)
        return FAIL(hooks, OCHRE_ERROR_UNSUPPORTED, "%s: this device has no BC texture formats", label);
    return OCHRE_OK;
}

ochre_result texture_make_plan(const ochre_hooks *hooks, const gpu_traits *traits, const ochre_image *image,
                               const ochre_texture_desc *desc, texture_plan *plan)
{
    TRY(check_image(hooks, traits, image, desc->label ? desc->label : "a texture"));
    *plan = (texture_plan){image};
    texture *out = &plan->texture;
    bool is_color = !desc->linear && !desc->normal_map;
    /* No GPU has sRGB of 16 bits, and colours need no more than 8. */
    bool is_rounded = image->format == OCHRE_RGBA16 && (is_color || desc->compress || !traits->filters_rgba16);
    ochre_pixel_format format = is_rounded ? OCHRE_RGBA8 : image->format;
    bool srgb = is_color && format == OCHRE_RGBA8;
    bool may_filter = image->level_count <= 1 && !format_is_compressed(image->format);
    *out = (texture){
        .format = format,
        .mip_flags = (srgb ? MIPS_SRGB : 0) | (srgb && !desc->alpha_is_data ? MIPS_COVERAGE : 0) |
                     (format == OCHRE_RGBA16 ? MIPS_DEEP : 0) | (format_is_integer_rgba(format) ? 0 : MIPS_HALF),
        .is_read_only = desc->compress,
        .holds_normals = desc->normal_map,
        .lacks_z = image->format == OCHRE_BC5,
    };
    out->makes_levels = may_filter && (!desc->no_mips || out->mip_flags & MIPS_COVERAGE);
    if (desc->normal_map && out->makes_levels) out->mip_flags |= MIPS_NORMALS;
    gpu_image_desc stored = {
        .format = gpu_format_of(texture_stored_format(out), is_color),
        .size = {image->width, image->height, 1},
        .level_count = may_filter ? texture_level_count(image->width, image->height) : image->level_count,
    };
    if (desc->no_mips) stored.level_count = 1;
    plan->compresses = compression_plan(traits, image, desc, out->mip_flags, &plan->compression);
    if (plan->compresses) {
        stored.format = gpu_format_of(plan->compression.format, is_color);
        memcpy(stored.swizzle, plan->compression.swizzle, sizeof stored.swizzle);
    }
    plan->stored = stored;
    plan->bytes = lay_out(out, stored.size, given_level_count(plan), (gpu_region[GPU_MAX_LEVELS]){0});
    return OCHRE_OK;
}

static ochre_result follow_plan(ochre_context *gfx, const texture_plan *plan, const gpu_buffer *sent, texture *out)
{
    *out = plan->texture;
    TRY(gpu_image_create(gfx->gpu, &plan->stored, &out->image));
    upload(gfx->gpu, plan, sent, out);
    if (plan->compresses) out->format = plan->compression.format;
    ochre_result result = gpu_settle_uploads(gfx->gpu);
    if (result != OCHRE_OK) {
        gpu_image_release(gfx->gpu, out->image);
        out->image = NULL;
    }
    return result;
}

ochre_result texture_init(ochre_context *gfx, const ochre_image *image, const ochre_texture_desc *desc, texture *out)
{
    texture_plan plan;
    TRY(texture_make_plan(&gfx->hooks, gpu_get_traits(gfx->gpu), image, desc, &plan));
    return follow_plan(gfx, &plan, NULL, out);
}

ochre_result texture_create_planned(ochre_context *gfx, const texture_plan *plan, const char *label,
                                    const gpu_buffer *sent, ochre_texture *out)
{
    *out = (ochre_texture){0};
    uint64_t id;
    texture *texture = pool_add_labelled(&gfx->resources.textures, sizeof *texture, label, &id);
    if (!texture) return OCHRE_ERROR_MEMORY;
    ochre_result result = follow_plan(gfx, plan, sent, texture);
    if (result == OCHRE_OK)
        out->id = id;
    else
        pool_remove(&gfx->resources.textures, id);
    return result;
}

ochre_result ochre_texture_create(ochre_context *gfx, const ochre_image *image, const ochre_texture_desc *desc,
                                  ochre_texture *out)
{
    *out = (ochre_texture){0};
    const ochre_texture_desc given = desc ? *desc : (ochre_texture_desc){0};
    texture_plan plan;
    TRY(texture_make_plan(&gfx->hooks, gpu_get_traits(gfx->gpu), image, &given, &plan));
    return texture_create_planned(gfx, &plan, given.label, NULL, out);
}

ochre_result texture_create_hidden(ochre_context *gfx, const gpu_image_desc *desc, ochre_texture *out)
{
    gpu_image *image;
    TRY(gpu_image_create(gfx->gpu, desc, &image));
    texture *texture = pool_add(&gfx->resources.textures, sizeof *texture, &out->id);
    if (!texture) {
        gpu_image_release(gfx->gpu, image);
        return OCHRE_ERROR_MEMORY;
    }
    *texture = (struct texture){.image = image, .format = OCHRE_R32F};
    pool_hide(&gfx->resources.textures, out->id);
    return OCHRE_OK;
}

ochre_result ochre_texture_load(ochre_context *gfx, const char *path, const ochre_texture_desc *desc,
                                ochre_texture *out)
{
    *out = (ochre_texture){0};
    ochre_texture_desc labelled = desc ? *desc : (ochre_texture_desc){0};
    if (!labelled.label) labelled.label = path;
    ochre_image image;
    TRY(ochre_image_load_exact(&gfx->hooks, path, &image));
    ochre_result result = ochre_texture_create(gfx, &image, &labelled, out);
    ochre_image_free(&image);
    return result;
}

ochre_result ochre_texture_write(ochre_context *gfx, ochre_texture handle, uint32_t x, uint32_t y,
                                 const ochre_image *image)
{
    texture *texture = pool_get(&gfx->resources.textures, handle.id);
    if (!texture) return fail_stale(gfx, __func__, "texture");
    if (texture->is_drawn)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: an attachment is drawn, and cannot be written", __func__);
    if (texture->is_read_only)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: a texture made with `compress` cannot be written",
                    __func__);
    TRY(check_image(&gfx->hooks, gpu_get_traits(gfx->gpu), image, __func__));
    uvec2 whole = texture_level_size(texture->image, 0);
    bool converts = format_is_integer_rgba(image->format) && format_is_integer_rgba(texture->format);
    if ((image->format != texture->format && !converts) || format_is_compressed(image->format))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the image must have the texture's format, and not a BC one",
                    __func__);
    if ((uint64_t)x + image->width > whole.x || (uint64_t)y + image->height > whole.y)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: %ux%u at (%u, %u) does not fit a texture of %ux%u",
                    __func__, image->width, image->height, x, y, whole.x, whole.y);

    gpu *gpu = gfx->gpu;
    uvec2 size = {image->width, image->height};
    gpu_region region = {.x = x, .y = y, .width = size.x, .height = size.y};
    size_t bytes = stored_bytes(texture, size);
    fill(gpu_stage_image(gpu, texture->image, region, bytes), texture, image, 0, bytes);
    if (texture->makes_levels || texture->image->desc.level_count > 1) {
        gpu_region regions[GPU_MAX_LEVELS] = {0};
        gpu_buffer *buffer = level_buffer(gpu, texture, regions);
        gpu_copy_from_image(gpu, buffer, texture->image, regions[0]);
        make_levels(gpu, texture, buffer, regions);
        gpu_copy_to_image(gpu, texture->image, buffer, regions, texture->image->desc.level_count);
    }
    hole_map_refresh(gpu, texture);
    gfx->resources.texture_version++;
    return gpu_settle_uploads(gpu);
}

void ochre_texture_size(const ochre_context *gfx, ochre_texture handle, uint32_t *width, uint32_t *height)
{
    const texture *texture = pool_get(&gfx->resources.textures, handle.id);
    *width = texture ? texture->image->desc.size.width : 0;
    *height = texture ? texture->image->desc.size.height : 0;
}

void billboard_looks_destroy(ochre_context *gfx, const billboard_looks *looks)
{
    for (int look = 0; look < BILLBOARD_LOOK_COUNT; look++)
        ochre_material_destroy(gfx, looks->materials[look]);
}

void ochre_texture_destroy(ochre_context *gfx, ochre_texture handle)
{
    texture *texture = pool_get(&gfx->resources.textures, handle.id);
    if (!texture) return;
    billboard_looks_destroy(gfx, &texture->billboards);
    gpu_image_release(gfx->gpu, texture->image);
    gpu_image_release(gfx->gpu, texture->hole_map);
    memory_free(&gfx->hooks, texture->tilts);
    pool_remove(&gfx->resources.textures, handle.id);
    gfx->resources.materials_are_stale = true;
}
