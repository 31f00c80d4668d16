#include "render/sway.h"

#include "shading/shader.h"
#include "shared/post.h"

static slot_set swaying_shaders(const workload *load, const resources *resources, bin_target target)
{
    slot_set slots = workload_shaders(load, &resources->bins, target);
    for (uint32_t slot = next_slot(slots.bits, 0); slot < MAX_SHADERS; slot = next_slot(slots.bits, slot))
        if ((shader_traits(resources, slot) & (PROGRAM_VERTEX | PROGRAM_AT_REST)) != PROGRAM_VERTEX)
            slots.bits[slot / 64] &= ~(1ull << slot % 64);
    return slots;
}

bool workload_sways(const workload *load, const resources *resources, bin_target target)
{
    slot_set slots = swaying_shaders(load, resources, target);
    return next_slot(slots.bits, 0) < MAX_SHADERS;
}

static bool inputs_have_changed(const world *world)
{
    const resources *resources = world->desc.resources;
    return world->desc.time != world->desc.previous_time || world->objects_have_moved ||
           resources->uniforms_changed_at == (uint32_t)resources->queued.number;
}

void sway_prepare(frame *frame, const fragment_pool *pool, motion *motion)
{
    if (!frame->world->desc.needs_motion || !inputs_have_changed(frame->world)) return;
    bool has_fragments = pool->lists && workload_sways(frame->load, frame->resources, BIN_TRANSPARENT);
    if (!has_fragments && !workload_sways(frame->load, frame->resources, BIN_OPAQUE)) return;
    uint64_t count = frame_pixel_count(frame) + (has_fragments ? pool->capacity : 0);
    frame->constants.sways = gpu_scratch_buffer(frame->gpu, "sways", count * sizeof(vec3))->address;
    motion->objects_have_moved = true;
}

/* The results are reached through the constants, so a barrier stands for their declarations. */
static void run_programs(const frame *frame, const visibility *visibility, const gbuffer *gbuffer,
                         const fragment_pool *pool)
{
    gpu *gpu = frame->gpu;
    slot_set slots = swaying_shaders(frame->load, frame->resources, pool ? BIN_TRANSPARENT : BIN_OPAQUE);
    if (next_slot(slots.bits, 0) == MAX_SHADERS) return;
    sway_args args = {
        .visibility = visibility->cameras.target->address,
        .tile_shaders = pool ? 0 : gbuffer->tile_shaders->address,
        .fragment_lists = pool ? pool->lists->address : 0,
        .previous_time = frame->world->desc.previous_time,
        .queue_number = (uint32_t)frame->resources->queued.number,
    };
    /* Those of the surface pass, whose notes say which hold a shader. Only the first sample of a pixel has motion. */
    gpu_extent groups = gbuffer_groups(frame);
    groups.layers = frame->size.layers;
    gpu_barrier(gpu);
    while ((args.shader_slot = next_slot(slots.bits, args.shader_slot)) < MAX_SHADERS) {
        const gpu_code *code = shader_code(frame->resources, args.shader_slot, &shader_sway_comp);
        gpu_kernel kernel = frame_kernel(frame, code, FEATURE_LOBES | FEATURE_SPREAD | FEATURE_REGIONS);
        if (pool) kernel.features |= SWAYS_FRAGMENTS << FEATURE_MODE_SHIFT;
        gpu_dispatch(gpu, kernel, groups, &args, sizeof args);
    }
    gpu_barrier(gpu);
    frame_time(frame, "sway");
}

void pass_sway(const frame *frame, const visibility *visibility, const gbuffer *gbuffer)
{
    if (frame->constants.sways) run_programs(frame, visibility, gbuffer, NULL);
}

void pass_sway_fragments(const frame *frame, const visibility *visibility, const fragment_pool *pool)
{
    if (frame->constants.sways && pool->lists) run_programs(frame, visibility, NULL, pool);
}
