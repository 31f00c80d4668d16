/* Emitters. A step is recorded when it is asked for, outside the frame's passes, which may be recorded twice. */
#include "base/hash.h"
#include "base/sized.h"
#include "resources/checks.h"
#include "resources/context.h"
#include "scene/scene.h"
#include "shaders.h"

#include <string.h>

enum {
    BURST_ROOM = 1024,
    MAX_GRID_SIDE = 256,
};

_Static_assert(sizeof(life_key[MAX_LIFE_KEYS]) == sizeof(ochre_life_key[OCHRE_MAX_LIFE_KEYS]), "keys are copied");

typedef struct emitter {
    ochre_emitter_desc desc; /* with the capacity filled in */
    gpu_buffer *simulated_particles;
    uint64_t births;
    uint32_t count;      /* the newest this many may be alive */
    double owed;         /* the part of a birth that the last step left over */
    double seconds_left; /* until all are dead */
    ochre_dvec3 origin;
    ochre_vec3 last_position;
    bool has_advanced;
} emitter;

static void release(ochre_context *gfx, void *object)
{
    gpu_buffer_release(gfx->gpu, ((emitter *)object)->simulated_particles);
}

static void measure(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    (void)gfx;
    const emitter *emitter = object;
    out->count = emitter->desc.capacity;
    out->gpu_bytes = emitter->simulated_particles->size;
}

static const resource_kind emitter_kind = {"emitter", release, measure};

static pool *emitters_of(ochre_context *gfx)
{
    return registry_pool(gfx, &emitter_kind);
}

void ochre_emitter_init(ochre_emitter_desc *desc, size_t size)
{
    const ochre_emitter_desc defaults = {
        .rate = 100,
        .lifetime = 1,
        .velocity = {0, 1, 0},
        .keys = {{0, 0.1f, {1, 1, 1, 1}}, {1, 0.1f, {1, 1, 1, 0}}},
        .key_count = 2,
    };
    SIZED_WRITE(desc, size, defaults);
}

static const char *keys_problem(const ochre_emitter_desc *desc)
{
    if (desc->key_count < 1 || desc->key_count > OCHRE_MAX_LIFE_KEYS)
        return "key_count must be from 1 to OCHRE_MAX_LIFE_KEYS";
    for (uint32_t i = 0; i < desc->key_count; i++) {
        ochre_life_key key = desc->keys[i];
        if (!is_within(key.at, i ? desc->keys[i - 1].at : 0, 1)) return "the keys must be in order, from 0 to 1";
        if (!is_length(key.size) || !is_light(ochre_v3(key.color.r, key.color.g, key.color.b)) ||
            !is_length(key.color.a))
            return "a key's size or colour is negative or not finite";
    }
    return NULL;
}

static const char *desc_problem(const ochre_emitter_desc *desc)
{
    if (!is_length(desc->lifetime) || desc->lifetime == 0) return "lifetime must be finite and above zero";
    if (!is_length(desc->rate) || !is_length(desc->damping) || !is_length(desc->stretch))
        return "rate, damping or stretch is negative or not finite";
    if (!is_within(desc->lifetime_variation, 0, 1) || !is_within(desc->speed_variation, 0, 1) ||
        !is_within(desc->size_variation, 0, 1))
        return "a variation must be from 0 to 1";
    if (!ochre_vec3_is_finite(desc->position) || !ochre_vec3_is_finite(desc->extent) ||
        !ochre_vec3_is_finite(desc->velocity) || !ochre_vec3_is_finite(desc->gravity))
        return "position, extent, velocity or gravity is not finite";
    if (!is_within(desc->spread, 0, OCHRE_PI)) return "spread must be from 0 to pi";
    if (!isfinite(desc->rotation + desc->spin)) return "rotation or spin is not finite";
    if ((unsigned)desc->shape > OCHRE_EMITTER_DISC) return "shape is not an ochre_emitter_shape";
    if (MAX(desc->columns, desc->rows) > MAX_GRID_SIDE) return "columns and rows cannot be more than 256";
    return keys_problem(desc);
}

static ochre_result take_desc(const ochre_context *gfx, const ochre_emitter_desc **desc, ochre_emitter_desc *spare,
                              const char *function)
{
    const char *problem = SIZED_COMPLETE(desc, spare, ochre_emitter_default());
    if (!problem) problem = RESERVED_PROBLEM(*desc);
    if (!problem) problem = desc_problem(*desc);
    return problem ? FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: %s", function, problem) : OCHRE_OK;
}

ochre_result ochre_emitter_create(ochre_context *gfx, const ochre_emitter_desc *desc, ochre_emitter *out)
{
    *out = (ochre_emitter){0};
    ochre_emitter_desc whole;
    TRY(take_desc(gfx, &desc, &whole, __func__));
    double capacity = desc->capacity ? desc->capacity : ceil((double)desc->rate * desc->lifetime) + BURST_ROOM;
    if (capacity > OCHRE_MAX_PARTICLES)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "%s: %.0f particles are past the limit of %d", __func__, capacity,
                    OCHRE_MAX_PARTICLES);

    ochre_emitter handle;
    emitter *emitter = pool_add(emitters_of(gfx), sizeof *emitter, &handle.id);
    if (!emitter) return OCHRE_ERROR_MEMORY;
    emitter->desc = *desc;
    emitter->desc.capacity = (uint32_t)capacity;
    ochre_result result = gpu_buffer_create(gfx->gpu, (uint64_t)capacity * sizeof(simulated_particle), GPU_DEVICE,
                                            &emitter->simulated_particles);
    if (result == OCHRE_OK)
        *out = handle;
    else
        ochre_emitter_destroy(gfx, handle);
    return result;
}

ochre_result ochre_emitter_update(ochre_context *gfx, ochre_emitter handle, const ochre_emitter_desc *desc)
{
    emitter *emitter = pool_get(emitters_of(gfx), handle.id);
    if (!emitter) return fail_stale(gfx, __func__, "emitter");
    ochre_emitter_desc whole;
    TRY(take_desc(gfx, &desc, &whole, __func__));
    uint32_t capacity = emitter->desc.capacity;
    emitter->desc = *desc;
    emitter->desc.capacity = capacity;
    return OCHRE_OK;
}

const ochre_emitter_desc *ochre_emitter_get(const ochre_context *gfx, ochre_emitter handle)
{
    const emitter *emitter = registry_find(gfx, &emitter_kind, handle.id);
    return emitter ? &emitter->desc : NULL;
}

void ochre_emitter_destroy(ochre_context *gfx, ochre_emitter handle)
{
    registry_destroy(gfx, &emitter_kind, handle.id);
}

static emitter *find(ochre_context *gfx, ochre_emitter handle, const char *function)
{
    emitter *emitter = pool_get(emitters_of(gfx), handle.id);
    if (!emitter)
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: the emitter is null, destroyed or another context's", function);
    return emitter;
}

static ring_span newest(const emitter *emitter, uint32_t count)
{
    uint32_t capacity = emitter->desc.capacity;
    return (ring_span){emitter->simulated_particles->address, capacity,
                       (uint32_t)((emitter->births - count) % capacity)};
}

static uint32_t first_key(const emitter *emitter)
{
    return (uint32_t)hash_mix(emitter->desc.seed);
}

static void dispatch(ochre_context *gfx, emitter *emitter, emitter_args args)
{
    gpu *gpu = gfx->gpu;
    args.ring = newest(emitter, args.count);
    gpu_write_buffer(gpu, emitter->simulated_particles);
    gpu_dispatch(gpu, (gpu_kernel){&shader_emitter_comp},
                 gpu_looping_groups(gpu, divide_up(args.count, PARTICLE_GROUP_SIZE), PARTICLE_GROUP_SIZE), &args,
                 sizeof args);
    /* Those that were never written must not be drawn. */
    if (!frame_check(gfx, gpu_settle_uploads(gpu))) emitter->count = 0;
}

/* `args` has the times of the step. One that takes no time leaves the living alone. */
static void step(ochre_context *gfx, emitter *emitter, uint64_t births, emitter_args args)
{
    const ochre_emitter_desc *desc = &emitter->desc;
    args.birth_count = (uint32_t)MIN(births, desc->capacity);
    emitter->births += births;
    emitter->count = MIN(emitter->count + args.birth_count, desc->capacity);
    if (births) emitter->seconds_left = MAX(emitter->seconds_left, desc->lifetime);
    args.count = args.seconds > 0 ? emitter->count : args.birth_count;
    if (args.count == 0) return;

    args.newest_key = first_key(emitter) + (uint32_t)emitter->births;
    args.position = desc->position;
    args.extent = desc->extent;
    args.shape = desc->shape;
    args.velocity = desc->velocity;
    args.spread = desc->spread;
    args.speed_variation = desc->speed_variation;
    args.lifetime = desc->lifetime;
    args.lifetime_variation = desc->lifetime_variation;
    args.gravity = desc->gravity;
    args.damping = desc->damping;
    dispatch(gfx, emitter, args);
}

ochre_result ochre_emitter_set_origin(ochre_context *gfx, ochre_emitter handle, const ochre_dvec3 *origin)
{
    emitter *emitter = pool_get(emitters_of(gfx), handle.id);
    if (!emitter) return fail_stale(gfx, __func__, "emitter");
    const ochre_dvec3 old = emitter->origin;
    TRY(take_origin(gfx, __func__, "emitter", origin, &emitter->origin));
    const ochre_dvec3 shift = ochre_dvec3_sub(old, emitter->origin);
    emitter->last_position = dvec3_move(emitter->last_position, shift);
    if (emitter->count && !ochre_dvec3_is_zero(shift))
        dispatch(gfx, emitter,
                 (emitter_args){.count = emitter->count, .position = ochre_vec3_from_dvec3(shift), .is_shift = true});
    return OCHRE_OK;
}

void ochre_emitter_advance(ochre_context *gfx, ochre_emitter handle, float seconds)
{
    emitter *emitter = find(gfx, handle, __func__);
    if (!emitter || seconds == 0) return;
    if (!is_length(seconds)) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: a step cannot take %g seconds", __func__, seconds);
        return;
    }
    emitter->seconds_left -= seconds;
    if (emitter->seconds_left < 0) emitter->count = 0;

    const ochre_emitter_desc *desc = &emitter->desc;
    double births;
    emitter->owed = modf(emitter->owed + (double)desc->rate * seconds, &births);
    emitter_args args = {.seconds = seconds};
    if (births > 0) {
        args.newest_age = (float)(emitter->owed / desc->rate);
        args.birth_interval = 1 / desc->rate;
    }
    if (emitter->has_advanced)
        args.emitter_velocity = ochre_vec3_scale(ochre_vec3_sub(desc->position, emitter->last_position), 1 / seconds);
    emitter->last_position = desc->position;
    emitter->has_advanced = true;
    step(gfx, emitter, (uint64_t)MIN(births, UINT32_MAX), args);
}

void ochre_emitter_burst(ochre_context *gfx, ochre_emitter handle, uint32_t count)
{
    emitter *emitter = find(gfx, handle, __func__);
    if (emitter) step(gfx, emitter, count, (emitter_args){0});
}

void ochre_draw_emitter(ochre_context *gfx, ochre_emitter handle, const ochre_particle_style *style)
{
    const emitter *emitter = find(gfx, handle, __func__);
    if (!emitter) return;
    const ochre_emitter_desc *desc = &emitter->desc;
    const ochre_dvec3 offset = scene_anchor(gfx->scene, emitter->origin);
    particle_run run = {
        .ring = newest(emitter, emitter->count),
        .offset = ochre_vec3_from_dvec3(offset),
        .seed = first_key(emitter),
        .key_count = desc->key_count,
        .size_variation = desc->size_variation,
        .rotation = desc->rotation,
        .spin = desc->spin,
        .stretch = desc->stretch,
        .grid = {MAX(desc->columns, 1), MAX(desc->rows, 1)},
    };
    memcpy(run.keys, desc->keys, sizeof run.keys);
    particles_add_emitter(gfx, &run, emitter->count, dvec3_move(desc->position, offset), style);
}
