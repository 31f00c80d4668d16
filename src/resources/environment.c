#include "resources/environment.h"

#include "formats/image/convert.h"
#include "resources/context.h"
#include "resources/panorama_sun.h"
#include "resources/prefilter.h"
#include "shaders.h"
#include "shared/resources.h"

enum {
    MAX_DEFAULT_SIDE = 256,
    MAX_SIDE = 2048,
};

static void prefilter(gpu *gpu, const environment *environment, panorama_spot dimmed)
{
    gpu_image_desc desc = sharp_cube_desc(environment->reflections->desc.size.width);
    gpu_image *sharp = gpu_scratch_image(gpu, "sharp cube", &desc);
    cube_from_panorama(gpu, environment->panorama.image, dimmed, sharp);
    prefilter_cube(gpu, sharp, environment->reflections, environment->irradiance);
}

static ochre_result build(ochre_context *gfx, const ochre_image *panorama, ochre_environment_desc desc,
                          environment *out)
{
    ochre_image linear;
    TRY(image_to_linear_half(&gfx->hooks, panorama, &linear, &out->scale));
    ochre_result result = texture_init(gfx, &linear, &(ochre_texture_desc){.label = "the panorama"}, &out->panorama);
    panorama_sun sun = desc.keep_sun ? (panorama_sun){0} : panorama_find_sun(&linear);
    out->sun = sun.light;
    ochre_image_free(&linear);
    TRY(result);

    uint32_t side = desc.size;
    if (side == 0)
        for (side = PREFILTER_MIN_SIDE; side < MAX_DEFAULT_SIDE && side * 4 < panorama->width;)
            side *= 2;
    gpu_image_desc reflections = reflections_cube_desc(MAX(side, PREFILTER_MIN_SIDE));
    gpu_image_desc irradiance = irradiance_cube_desc();
    TRY(gpu_image_create(gfx->gpu, &reflections, &out->reflections));
    TRY(gpu_image_create(gfx->gpu, &irradiance, &out->irradiance));
    prefilter(gfx->gpu, out, sun.spot);
    return gpu_settle_uploads(gfx->gpu);
}

ochre_result ochre_environment_create(ochre_context *gfx, const ochre_image *panorama,
                                      const ochre_environment_desc *desc, ochre_environment *out)
{
    *out = (ochre_environment){0};
    if (!panorama) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the panorama is null", __func__);
    uint32_t side = desc ? desc->size : 0;
    if (side > MAX_SIDE || (side & (side - 1)))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: a size of %u is not a power of two up to %d", __func__,
                    side, MAX_SIDE);
    if (!panorama->pixels || !panorama->width || !panorama->height ||
        ((unsigned)panorama->format > OCHRE_RGBA32F && panorama->format != OCHRE_RGBA16))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the panorama is empty or block-compressed", __func__);
    ochre_environment handle;
    environment *environment = pool_add(&gfx->resources.environments, sizeof *environment, &handle.id);
    if (!environment) return OCHRE_ERROR_MEMORY;
    ochre_result result = build(gfx, panorama, desc ? *desc : (ochre_environment_desc){0}, environment);
    if (result == OCHRE_OK)
        *out = handle;
    else
        ochre_environment_destroy(gfx, handle);
    return result;
}

ochre_result ochre_environment_load(ochre_context *gfx, const char *path, const ochre_environment_desc *desc,
                                    ochre_environment *out)
{
    *out = (ochre_environment){0};
    ochre_image panorama;
    TRY(ochre_image_load_exact(&gfx->hooks, path, &panorama));
    ochre_result result = ochre_environment_create(gfx, &panorama, desc, out);
    ochre_image_free(&panorama);
    if (result == OCHRE_OK) result = ochre_set_label(gfx, out->id, path);
    if (result == OCHRE_OK) return OCHRE_OK;
    ochre_environment_destroy(gfx, *out);
    *out = (ochre_environment){0};
    return result;
}

void ochre_environment_destroy(ochre_context *gfx, ochre_environment handle)
{
    environment *environment = pool_get(&gfx->resources.environments, handle.id);
    if (!environment) return;
    gpu_image_release(gfx->gpu, environment->panorama.image);
    gpu_image_release(gfx->gpu, environment->reflections);
    gpu_image_release(gfx->gpu, environment->irradiance);
    pool_remove(&gfx->resources.environments, handle.id);
}

ambient_light describe_environment(const resources *resources, ochre_environment handle, float intensity,
                                   float rotation)
{
    const environment *environment = pool_get(&resources->environments, handle.id);
    if (!environment) return (ambient_light){0};
    intensity *= environment->scale;
    return (ambient_light){
        .intensity = {intensity, intensity, intensity},
        .panorama = environment->panorama.image->texture_index,
        .reflections = environment->reflections->texture_index,
        .irradiance = environment->irradiance->texture_index,
        .rotation = {cosf(rotation), sinf(rotation)},
        .last_level = (float)(environment->reflections->desc.level_count - 1),
    };
}

ochre_light environment_sun(const resources *resources, ochre_environment handle, float intensity, float rotation)
{
    const environment *environment = pool_get(&resources->environments, handle.id);
    if (!environment || intensity == 0) return (ochre_light){0};
    ochre_light sun = environment->sun;
    sun.color = ochre_vec3_scale(sun.color, intensity * environment->scale);
    sun.direction = ochre_quat_rotate(ochre_quat_euler(rotation, 0, 0), sun.direction);
    return sun;
}

ochre_result reflectance_table_create(gpu *gpu, gpu_image **out)
{
    gpu_image_desc desc = {GPU_RGBA16F, {REFLECTANCE_TABLE_SIDE, REFLECTANCE_TABLE_SIDE, 1}, 1, GPU_WRITABLE};
    TRY(gpu_image_create(gpu, &desc, out));
    reflectance_args args = {.result = gpu_write(gpu, *out)};
    gpu_dispatch(gpu, (gpu_kernel){&shader_reflectance_comp}, gpu_tile_groups(desc.size), &args, sizeof args);
    return gpu_submit(gpu);
}
