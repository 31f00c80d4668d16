/* What paths choose their lights by: a tree over the lamps and the glowing triangles, and one over the sky. */
#include "render/rays/paths.h"
#include "resources/environment.h"

/* With more than this, paths find them only by hitting them. */
#define MOST_EMITTERS (1u << 22)

enum {
    PLAIN_SKY_LEVELS = 6
};

static uint32_t sky_level_count(const frame *frame)
{
    const environment *environment = pool_get(&frame->resources->environments, frame->scene->settings.environment.id);
    if (!environment) return frame->constants.ambient.reflections ? PLAIN_SKY_LEVELS : 0;
    return MIN(key_index_bits(environment->panorama.image->desc.size.width), MOST_SKY_LEVELS);
}

void light_trees_prepare(frame *frame, light_trees *out)
{
    gpu *gpu = frame->gpu;
    const scene_queue *queue = &frame->scene->queue;
    uint64_t emitter_count = frame->world->rays.runs[RUN_EMITTERS];
    if (emitter_count > MOST_EMITTERS) emitter_count = 0;
    uint32_t count = queue->lights.count + (uint32_t)emitter_count;
    uint32_t sky_levels = sky_level_count(frame);
    *out = (light_trees){
        .leaves =
            {
                .leaves = gpu_scratch_buffer(gpu, "light leaves", count * sizeof(light_node))->address,
                .emitters = gpu_scratch_buffer(gpu, "emitters", emitter_count * sizeof(emitter))->address,
                .keys = key_buffer(gpu, "keys of lights", count),
                .count = count,
                .index_bits = key_index_bits(count),
            },
        .sources =
            {
                .nodes = gpu_scratch_buffer(gpu, "light tree", levels_node_count(count) * sizeof(light_node))->address,
                .sky_weights =
                    gpu_scratch_buffer(gpu, "sky weights", (sizeof(vec4) << 2 * sky_levels) / 3 + sizeof(vec4))
                        ->address,
                .leaf_count = count,
                .sky_levels = sky_levels,
                .samples_emitters = emitter_count != 0,
            },
    };
    out->sources.emitters = out->leaves.emitters;
}

void pass_light_trees(const frame *frame, const light_trees *trees)
{
    const light_sources *sources = &trees->sources;
    if (sources->leaf_count) {
        gpu_kernel kernel = {&shader_light_leaves_comp,
                             frame->features & (FEATURE_MAPS | FEATURE_RARE_MAPS | FEATURE_REGIONS)};
        run_after_all(frame, kernel, sources->leaf_count, &trees->leaves, sizeof trees->leaves);
        build_levels(frame, &shader_light_level_comp,
                     (level_args){trees->leaves.keys, trees->leaves.leaves, sources->nodes}, sources->leaf_count,
                     sources->leaf_count);
    }
    for (int level = (int)sources->sky_levels - 1; level >= 0; level -= SKY_LEVELS_AT_ONCE) {
        sky_weights_args args = {sources->sky_weights, sources->sky_levels, (uint32_t)level};

        gpu_barrier(frame->gpu);
        gpu_dispatch(frame->gpu, (gpu_kernel){&shader_sky_weights_comp},
                     gpu_tile_groups((gpu_extent){1u << level, 1u << level, 1}), &args, sizeof args);
    }
    frame_time(frame, "light trees");
}
