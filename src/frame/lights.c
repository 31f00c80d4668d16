/* Turns the frame's lights into the GPU's records. */
#include "frame/renderer.h"
#include "resources/environment.h"

#include <math.h>
#include <string.h>

_Static_assert(OCHRE_MAX_DIRECTIONAL_LIGHTS == MAX_DIRECTIONAL_LIGHTS, "the constants must hold every sun");

/* The radius of a light with no range: beyond any scene, yet its square is still a float. */
#define ENDLESS_RADIUS 1e18f

static ambient_light describe_ambient(const ochre_context *gfx)
{
    const environment *environment = pool_get(&gfx->environments, gfx->environment.id);
    ambient_light ambient = {.intensity = gfx->ambient,
                             .reflectance_table = gfx->renderer->reflectance_table->texture_index};
    if (!environment) return ambient;
    float intensity = gfx->environment_intensity * environment->scale;
    ambient.intensity = ochre_v3(intensity, intensity, intensity);
    ambient.panorama = environment->panorama.image->texture_index;
    ambient.reflections = environment->reflections->texture_index;
    ambient.irradiance = environment->irradiance->texture_index;
    ambient.rotation = (vec2){cosf(gfx->environment_rotation), sinf(gfx->environment_rotation)};
    ambient.last_level = (float)(environment->reflections->desc.level_count - 1);
    return ambient;
}

static void describe_cone(const ochre_light *light, local_light *record)
{
    record->flags = LIGHT_SPOT;
    record->cos_outer = cosf(light->outer_angle);
    record->cone_scale = 1 / MAX(cosf(light->inner_angle) - record->cos_outer, 1e-6f);
    if (light->range == 0) return;
    /* The smallest sphere round the cone: through its tip when it is narrow, and round its rim when it is wide. */
    bool is_narrow = light->outer_angle < OCHRE_PI / 4;
    float along = light->range * (is_narrow ? 0.5f / record->cos_outer : record->cos_outer);
    ochre_vec3 center = ochre_vec3_add(record->position, ochre_vec3_scale(light->direction, along));
    record->bounds = (vec4){center.x, center.y, center.z, is_narrow ? along : light->range * sinf(light->outer_angle)};
}

static local_light describe_local(const ochre_light *light, ochre_vec3 origin)
{
    ochre_vec3 position = ochre_vec3_sub(light->position, origin);
    local_light record = {
        .position = position,
        .inverse_range_squared = light->range > 0 ? 1 / (light->range * light->range) : 0,
        .color = light->color,
        .axis = light->direction,
        .bounds = {position.x, position.y, position.z, light->range > 0 ? light->range : ENDLESS_RADIUS},
        .range = light->range,
    };
    if (light->type == OCHRE_LIGHT_SPOT) describe_cone(light, &record);
    return record;
}

/* The slices end where the farthest light does. */
static uint32_t first_slice(float farthest)
{
    uint32_t bits;
    memcpy(&bits, &farthest, sizeof bits);
    return MAX((bits >> LIGHT_SLICE_SHIFT) + 2, LIGHT_SLICES) - LIGHT_SLICES;
}

/* Returns the staged records, which the caller may still add to; null if the command stream has failed. */
static local_light *stage_local_lights(frame *frame)
{
    const frame_queue *queue = &frame->context->queue;
    frame_constants *constants = &frame->constants;
    uint64_t size = queue->lights.count * sizeof(local_light);
    local_light *records = gpu_stage(frame->gpu, constants->lights, size);
    float farthest = 0;
    for (uint32_t i = 0; records && i < queue->lights.count; i++) {
        local_light record = describe_local(&queue->lights.items[i], frame->camera.origin);
        float distance = ochre_vec3_dot(record.position, frame->camera.forward) + record.range;
        if (record.range > 0) farthest = MAX(farthest, distance);
        records[i] = record;
    }
    constants->light_count = queue->lights.count;
    constants->light_blocks = divide_up(queue->lights.count, LIGHTS_PER_BLOCK);
    constants->first_light_slice = first_slice(farthest);
    constants->light_tiles =
        (uvec2){divide_up(frame->size.width, LIGHT_TILE_SIDE), divide_up(frame->size.height, LIGHT_TILE_SIDE)};
    uint64_t cells =
        (uint64_t)(constants->light_tiles.x * constants->light_tiles.y + LIGHT_SLICES) * frame->size.layers;
    frame->light_masks = gpu_scratch_buffer(frame->gpu, "light masks", cells * constants->light_blocks * sizeof(uvec4));
    constants->light_masks = frame->light_masks->address;
    frame->features |= FEATURE_LOCAL_LIGHTS;
    return records;
}

ochre_result prepare_lights(frame *frame)
{
    const frame_queue *queue = &frame->context->queue;
    frame->constants.ambient = describe_ambient(frame->context);
    frame->constants.lights =
        gpu_scratch_buffer(frame->gpu, "lights", queue->lights.count * sizeof(local_light))->address;
    frame->constants.sun_count = queue->sun_count;
    for (uint32_t i = 0; i < queue->sun_count; i++)
        frame->constants.suns[i] = (directional_light){.to_light = ochre_vec3_scale(queue->suns[i].direction, -1),
                                                       .color = queue->suns[i].color};
    local_light *records = queue->lights.count ? stage_local_lights(frame) : NULL;
    return queue->lights.count && !records ? OCHRE_ERROR_MEMORY : plan_shadows(frame, records);
}
