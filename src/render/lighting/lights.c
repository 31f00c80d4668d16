/* Turns the frame's lights into the GPU's records. */
#include "render/lighting/lighting.h"
#include "resources/environment.h"

#include <math.h>
#include <string.h>

_Static_assert(OCHRE_MAX_DIRECTIONAL_LIGHTS == MAX_DIRECTIONAL_LIGHTS, "the constants must hold every sun");

/* The radius of a light with no range: beyond any scene, yet its square is still a float. */
#define ENDLESS_RADIUS 1e18f

/* In cosine: a sharper edge would be noise. */
#define MIN_CONE_RAMP 1e-5f

/* For the suns, their shadows and ambient light. */
#define SURFACE_STEPS 8

static ambient_light describe_ambient(const frame *frame)
{
    ambient_light ambient =
        describe_environment(frame->resources, frame->scene->settings.environment,
                             frame->scene->settings.environment_intensity, frame->scene->settings.environment_rotation);
    if (!ambient.panorama) ambient.intensity = frame->scene->settings.ambient;
    ambient.reflectance_table = frame->resources->reflectance_table->texture_index;
    return ambient;
}

/* The smallest sphere round a cone: through its tip when it is narrow, and round its rim when it is wide. */
static vec4 sphere_round(const ochre_light *light, ochre_vec3 position)
{
    float radius = light->range > 0 ? light->range : ENDLESS_RADIUS;
    if (light->type == OCHRE_LIGHT_SPOT && light->range > 0) {
        bool is_narrow = light->outer_angle < OCHRE_PI / 4;
        float cosine = cosf(light->outer_angle);
        float along = light->range * (is_narrow ? 0.5f / cosine : cosine);
        position = ochre_vec3_add(position, ochre_vec3_scale(light->direction, along));
        radius = is_narrow ? along : light->range * sinf(light->outer_angle);
    }
    return (vec4){position.x, position.y, position.z, radius};
}

local_light describe_local_light(const ochre_light *light, ochre_vec3 position)
{
    local_light record = {
        .position = position,
        .inverse_range_squared = light->range > 0 ? 1 / (light->range * light->range) : 0,
        .color = light->color,
        .radius = light->radius,
        .ignored_layers = light->ignored_layers,
    };
    if (light_has_face(light)) {
        record.shape = LIGHT_FACE | (light->type == OCHRE_LIGHT_DISC ? LIGHT_DISC : 0);
        record.cone = (vec4){light->direction.x, light->direction.y, light->direction.z, light->size.x / 2};
        record.up = ochre_vec3_scale(light->up, light->size.y / 2);
    }
    if (light->type != OCHRE_LIGHT_SPOT) return record;
    float edge = cosf(light->outer_angle);
    float scale = 1 / MAX(cosf(light->inner_angle) - edge, MIN_CONE_RAMP);
    record.shape = LIGHT_SPOT;
    record.cone =
        (vec4){light->direction.x * scale, light->direction.y * scale, light->direction.z * scale, -edge * scale};
    return record;
}

static void describe_patterns(const ochre_light *light, const light_patterns *patterns, local_light *record)
{
    record->cookie = patterns->cookie;
    record->profile = patterns->profile;
    record->up = light->up;
    if (patterns->cookie) record->cookie_scale = 0.5f / tanf(light->outer_angle);
    if (light->type == OCHRE_LIGHT_POINT)
        record->cone = (vec4){light->direction.x, light->direction.y, light->direction.z, 0};
}

static uint32_t slice_count(const frame *frame)
{
    return frame->features & FEATURE_MANY_CAMERAS ? ARRAY_LIGHT_SLICES : LIGHT_SLICES;
}

/* The slices end where the farthest light does. */
static uint32_t first_slice(const frame *frame, float farthest)
{
    uint32_t bits;
    memcpy(&bits, &farthest, sizeof bits);
    bits >>= frame->features & FEATURE_MANY_CAMERAS ? ARRAY_LIGHT_SLICE_SHIFT : LIGHT_SLICE_SHIFT;
    return MAX(bits + 2, slice_count(frame)) - slice_count(frame);
}

static ochre_result describe_local_lights(frame *frame, light_plan *plan)
{
    const scene_queue *queue = &frame->scene->queue;
    if (!ARRAY_RESERVE(frame->resources->hooks, &plan->records, queue->lights.count) ||
        !ARRAY_RESERVE(frame->resources->hooks, &plan->spheres, queue->lights.count))
        return OCHRE_ERROR_MEMORY;
    float farthest = 0;
    for (uint32_t i = 0; i < queue->lights.count; i++) {
        const ochre_light *light = &queue->lights.items[i];
        ochre_vec3 position = ochre_vec3_sub(light->position, frame->views->origin);
        plan->records.items[i] = describe_local_light(light, position);
        plan->spheres.items[i] = sphere_round(light, position);
        if (light_has_face(light) || light->ignored_layers) frame->features |= FEATURE_AREA_LIGHTS;
        float distance =
            frame->size.layers > 1 ? ochre_vec3_length(position) : ochre_vec3_dot(position, frame->views->forward);
        if (light->range > 0) farthest = MAX(farthest, distance + light->range);
    }
    for (uint32_t i = 0; i < queue->patterns.count; i++) {
        const light_patterns *patterns = &queue->patterns.items[i];
        describe_patterns(&queue->lights.items[patterns->light], patterns, &plan->records.items[patterns->light]);
        frame->features |= FEATURE_AREA_LIGHTS;
    }
    frame->constants.first_light_slice = first_slice(frame, farthest + frame->constants.camera_spread);
    return OCHRE_OK;
}

/* By the share of the first camera's picture that each light's sphere would cover, were it in the middle. */
static float mean_lights_a_pixel(const view *seen, const vec4 *spheres, uint32_t count)
{
    float picture_area = (float)seen->size.x * (float)seen->size.y * seen->pixel_size * seen->pixel_size;
    float sum = 0;
    for (const vec4 *sphere = spheres; sphere < spheres + count; sphere++) {
        float radius_squared = sphere->w * sphere->w;
        float tangent_squared = sphere->x * sphere->x + sphere->y * sphere->y + sphere->z * sphere->z - radius_squared;
        float area = seen->flags & VIEW_ORTHOGRAPHIC ? picture_area : picture_area * tangent_squared;
        sum += OCHRE_PI * radius_squared < area ? OCHRE_PI * radius_squared / area : 1;
    }
    return sum;
}

uint64_t lights_steps(const lights *lights, uint64_t surfaces)
{
    return (uint64_t)((double)surfaces * (SURFACE_STEPS + lights->lights_a_pixel));
}

static void upload_local_lights(frame *frame, const light_plan *plan, uint32_t count, lights *lights)
{
    frame_constants *constants = &frame->constants;
    constants->lights =
        gpu_scratch_upload(frame->gpu, "lights", plan->records.items, count * sizeof(local_light))->address;
    if (count == 0) return;
    constants->light_spheres =
        gpu_scratch_upload(frame->gpu, "light spheres", plan->spheres.items, count * sizeof(vec4))->address;
    lights->lights_a_pixel = mean_lights_a_pixel(frame->views, plan->spheres.items, count);
    constants->light_count = count;
    constants->light_words = divide_up(count, 32);
    constants->light_tiles =
        (uvec2){divide_up(frame->size.width, LIGHT_TILE_SIDE), divide_up(frame->size.height, LIGHT_TILE_SIDE)};
    lights->cell_count = constants->light_tiles.x * constants->light_tiles.y + 2 * slice_count(frame);
    uint64_t cells = (uint64_t)lights->cell_count * frame->size.layers;
    lights->masks = gpu_scratch_buffer(frame->gpu, "light masks", cells * constants->light_words * sizeof(uint32_t));
    constants->light_masks = lights->masks->address;
    frame->features |= FEATURE_LOCAL_LIGHTS;
}

/* Every tile gets the maps that fit the whole picture, so that shadows have no seams. */
static ochre_result prepare_shadows(frame *frame, light_plan *plan, shadow_atlas *atlas, shadows *out)
{
    const view *drawn = frame->views;
    frame->views = frame_whole_view(frame);
    ochre_result result = shadows_prepare(frame, plan->records.items, plan->spheres.items, &plan->shadows, atlas, out);
    frame->views = drawn;
    return result;
}

ochre_result lights_prepare(frame *frame, light_plan *plan, shadow_atlas *atlas, sky_cache *sky, lights *out)
{
    const scene_queue *queue = &frame->scene->queue;
    *out = (lights){0};
    frame->constants.ambient = describe_ambient(frame);
    frame->constants.sun_count = queue->sun_count;
    for (uint32_t i = 0; i < queue->sun_count; i++)
        frame->constants.suns[i] = (directional_light){.to_light = ochre_vec3_scale(queue->suns[i].direction, -1),
                                                       .color = queue->suns[i].color,
                                                       .radius = queue->suns[i].radius,
                                                       .ignored_layers = queue->suns[i].ignored_layers};
    TRY(describe_local_lights(frame, plan));
    TRY(prepare_shadows(frame, plan, atlas, &out->shadows));
    upload_local_lights(frame, plan, queue->lights.count, out);
    TRY(sky_prepare(frame, sky, out));
    /* A bake has the panorama's sun as a light, and must not find it in the picture too. */
    if (frame->scene->is_bake) frame->constants.ambient.panorama = 0;
    probes_prepare(frame);

    gpu_buffer *maps = out->shadows.casters.target;
    out->reads = out->new_sky ? (indirect_reads){{maps, out->masks}, {sky->table, sky->reflections, sky->irradiance}}
                              : (indirect_reads){{maps, out->masks}};
    return OCHRE_OK;
}

void light_plan_free(const ochre_hooks *hooks, light_plan *plan)
{
    memory_free(hooks, plan->records.items);
    memory_free(hooks, plan->spheres.items);
    memory_free(hooks, plan->shadows.views.items);
    memory_free(hooks, plan->shadows.requests.items);
    memory_free(hooks, plan->shadows.pages.items);
}
