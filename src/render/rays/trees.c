/* Brings the trees up to date for one group of cameras. */
#include "render/rays/rays.h"
#include "shading/shader.h"

#include <float.h>

enum {
    REFIT_GROUP_SIZE = 128
};

void run_after_all(const frame *frame, gpu_kernel kernel, uint64_t threads, const void *args, size_t size)
{
    gpu_barrier(frame->gpu);
    gpu_dispatch(frame->gpu, kernel,
                 gpu_looping_groups(frame->gpu, (threads + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, RAY_GROUP_SIZE), args,
                 size);
}

static gpu_address scratch(const frame *frame, const char *name, uint64_t count, size_t size)
{
    return gpu_scratch_buffer(frame->gpu, name, count * size)->address;
}

static merged_draws describe_merged(const merged_draw *draw, uint32_t first_chunk, ochre_vec3 eye)
{
    merged_draws record = {.tree = draw->tree, .first = first_chunk * CHUNK_SIZE + draw->place, .count = draw->count};
    ochre_vec3 shift = dvec3_move(ochre_vec3_scale(eye, -1), draw->shift);
    rows_from_matrix(&draw->world_from_batch, record.rows);
    /* A copy's instances are rounded where they stand, and the tree's triangles are not. */
    record.span = ochre_vec3_length(shift) + ochre_vec3_length(ochre_mat4_column(draw->world_from_batch, 3)) / 4;
    record.rows[0].w = shift.x;
    record.rows[1].w = shift.y;
    record.rows[2].w = shift.z;
    return record;
}

/* Also counts the leaves. */
static void upload_merged(const frame *frame, ray_trees *trees)
{
    const scene_queue *queue = &frame->scene->queue;
    const merged_draw *next = queue->batches.merged.items;
    uint32_t count = trees->draws.merged_count = queue->batches.merged.count;
    trees->draws.merged = scratch(frame, "merged draws", count + 1, sizeof(merged_draws));
    merged_draws *staged = gpu_stage(frame->gpu, trees->draws.merged, (count + 1) * sizeof *staged);
    if (!staged) return;
    *staged++ = (merged_draws){.tree = trees->draws.merged};
    for (uint32_t i = 0, first_chunk = 0; i < queue->segments.count; i++) {
        trees->leaf_count += queue->segments.items[i].run.count;
        for (; count && next->segment == i; count--, next++) {
            *staged++ = describe_merged(next, first_chunk, frame->views->origin);
            trees->leaf_count -= next->count - 1;
        }
        first_chunk += divide_up(queue->segments.items[i].run.count, CHUNK_SIZE);
    }
}

/* The triangles follow the nodes, which reach them by offsets. */
static void prepare_moved(const frame *frame, ray_scene *scene, ray_trees *trees)
{
    const uint64_t *runs = frame->world->rays.runs;
    uint64_t node_bytes = runs[RUN_MOVED_NODES] * sizeof(wide_node);
    scene->moved_nodes =
        scratch(frame, "moved trees", 1, node_bytes + runs[RUN_MOVED_TRIANGLES] * sizeof(tree_triangle));
    scene->moved_triangles = scene->moved_nodes + node_bytes;
    trees->moves =
        (move_args){trees->draws.boxes, scratch(frame, "boxes of moved nodes", runs[RUN_MOVED_NODES], sizeof(tree_box)),
                    (uint32_t)runs[RUN_MOVED_TRIANGLES]};
}

static gpu_tree_desc moved_desc(const frame *frame, const ray_trees *trees, bool is_later)
{
    return (gpu_tree_desc){frame->constants.rays.moved_triangles, trees->moves.triangle_capacity, false, true,
                           is_later};
}

static uint32_t moved_instance_count(const ray_trees *trees)
{
    return trees->moves.triangle_capacity != 0;
}

static gpu_tree_desc top_desc(const ray_trees *trees, bool is_later)
{
    return (gpu_tree_desc){trees->instances, moved_instance_count(trees) + trees->leaf_count, true, false, is_later};
}

static void prepare_hardware(frame *frame, ray_trees *trees)
{
    trees->draws.instances = scratch(frame, "instances of draws", trees->draw_count, sizeof(hardware_instance));
    trees->instances = scratch(frame, "instances for rays", trees->leaf_count + 1, sizeof(hardware_instance));
    gpu_tree_desc desc = moved_desc(frame, trees, true);
    if (desc.count) {
        hardware_instance moved = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, EVERY_RAY | MOVED_DRAWS};
        moved.tree = gpu_tree_build(frame->gpu, &desc, &trees->hardware->moved);
        gpu_upload(frame->gpu, trees->instances, &moved, sizeof moved);
    }
    desc = top_desc(trees, true);
    frame->constants.rays.hardware = gpu_tree_build(frame->gpu, &desc, &trees->hardware->top);
}

static void build_hardware_top(const frame *frame, const ray_trees *trees)
{
    top_instances_args args = {sort_keys(frame, trees->draws.keys, trees->draw_count), trees->draws.instances,
                               trees->instances + moved_instance_count(trees) * sizeof(hardware_instance),
                               trees->draws.index_bits, trees->leaf_count};
    if (args.count) run_after_all(frame, (gpu_kernel){&shader_top_instances_comp}, args.count, &args, sizeof args);
    gpu_tree_desc desc = top_desc(trees, false);
    gpu_tree_build(frame->gpu, &desc, &trees->hardware->top);
}

static void place_cube(const frame *frame, ray_scene *scene)
{
    ochre_box bounds = workload_bounds(&frame->scene->queue.load);
    if (ochre_box_is_empty(bounds)) bounds = (ochre_box){0};
    ochre_vec3 size = ochre_box_size(bounds);
    scene->low = ochre_vec3_sub(bounds.min, frame->views->origin);
    scene->inverse_side = 1 / MAX(MAX(size.x, size.y), MAX(size.z, FLT_MIN));
}

void rays_prepare(frame *frame, hardware_trees *hardware, ray_trees *out)
{
    const world *world = frame->world;
    uint32_t count = world->chunk_count * CHUNK_SIZE;
    *out = (ray_trees){count, .draws = {.trees = world->rays.trees, .index_bits = key_index_bits(count)}};
    upload_merged(frame, out);
    out->draws.boxes = scratch(frame, "boxes of draws", count, sizeof(tree_box));
    out->draws.keys = key_buffer(frame->gpu, "keys of draws", count);

    ray_scene *scene = &frame->constants.rays;
    place_cube(frame, scene);
    scene->draws = scratch(frame, "ray draws", count, sizeof(ray_draw));
    scene->portals = scene->root = scratch(frame, "portals", MAX(count, 1), sizeof(portal));
    scene->chunk_firsts =
        gpu_scratch_upload(frame->gpu, "runs of chunks", NULL, (world->chunk_count + 1) * sizeof(uvec4))->address;
    if (count == 0) gpu_upload(frame->gpu, scene->root, &(wide_node){.steps = 1}, sizeof(wide_node));
    prepare_moved(frame, scene, out);
    if (gpu_get_traits(frame->gpu)->info.rays == OCHRE_RAYS_HARDWARE) {
        out->hardware = hardware;
        prepare_hardware(frame, out);
    } else if (out->leaf_count > 1) {
        /* A single leaf is the first draw's, and serves as the root. */
        uint64_t node_count = levels_node_count(out->leaf_count);
        scene->root = out->nodes = scratch(frame, "top tree", node_count, sizeof(wide_node));
        out->node_boxes = scratch(frame, "boxes of the top tree", node_count - out->leaf_count, sizeof(tree_box));
    }
}

static void refit_moved(const frame *frame, const ray_trees *trees)
{
    const ray_census *census = &frame->world->rays;
    move_args args = trees->moves;
    for (; args.shader_slot < MAX_SHADERS; args.shader_slot = next_slot(census->movers, args.shader_slot)) {
        const gpu_code *code = shader_code(frame->resources, args.shader_slot, &shader_move_triangles_comp);
        run_after_all(frame, (gpu_kernel){code, frame->features & (FEATURE_MAPS | FEATURE_REGIONS)},
                      args.triangle_capacity, &args, sizeof args);
    }
    gpu_barrier(frame->gpu);
    gpu_dispatch(frame->gpu, (gpu_kernel){&shader_refit_comp},
                 gpu_looping_groups(frame->gpu, census->runs[RUN_MOVED_DRAWS], REFIT_GROUP_SIZE), &args, sizeof args);
    gpu_tree_desc desc = moved_desc(frame, trees, false);
    if (trees->hardware) gpu_tree_build(frame->gpu, &desc, &trees->hardware->moved);
}

void pass_ray_trees(const frame *frame, const ray_trees *trees)
{
    gpu *gpu = frame->gpu;
    const uint64_t *runs = frame->world->rays.runs;
    if (trees->draw_count) {
        gpu_barrier(gpu);
        gpu_dispatch(gpu, (gpu_kernel){&shader_ray_draws_comp},
                     gpu_looping_groups(gpu, frame->world->chunk_count, CHUNK_SIZE), &trees->draws,
                     sizeof trees->draws);
    }
    if (runs[RUN_MOVED_DRAWS] || runs[RUN_EMITTERS])
        run_after_all(frame, (gpu_kernel){&shader_ray_runs_comp}, 1, NULL, 0);
    if (runs[RUN_MOVED_DRAWS]) refit_moved(frame, trees);
    if (trees->hardware) build_hardware_top(frame, trees);
    level_args args = {trees->draws.keys, frame->constants.rays.portals, trees->nodes, trees->draws.boxes,
                       trees->node_boxes};
    if (trees->nodes) build_levels(frame, &shader_top_level_comp, args, trees->draw_count, trees->leaf_count);
    frame_time(frame, "ray trees");
}

void hardware_trees_free(gpu *gpu, hardware_trees *trees)
{
    gpu_tree_release(gpu, trees->top);
    gpu_tree_release(gpu, trees->moved);
}
