/* Draws worlds: cameras and lights, objects, a tree for each world, and then rays from every camera. */
#include "worlds/world_set.h"

#include "frame/renderer.h"
#include "shaders.h"

#include <string.h>

_Static_assert(offsetof(frame_constants, cascades) <= WORLD_TABLES_OFFSET &&
                   WORLD_TABLES_OFFSET + sizeof(world_tables) <= sizeof(frame_constants),
               "the tables must lie over the cascades");

enum {
    SAMPLE_STEPS = 100, /* for each ray */
    OBJECT_STEPS = 200,
};

#define COLOR_BIT (1u << OCHRE_ATTACHMENT_COLOR)
#define SURFACE_BITS                                                                                                   \
    (1u << OCHRE_ATTACHMENT_NORMAL | 1u << OCHRE_ATTACHMENT_ALBEDO | 1u << OCHRE_ATTACHMENT_METALLIC_ROUGHNESS |       \
     1u << OCHRE_ATTACHMENT_EMISSIVE)

static world_tables describe_tables(const world_set *set, uint32_t world_count)
{
    const ochre_worlds_desc *desc = &set->desc;
    world_tables tables = {
        .poses = set->poses.address,
        .objects = set->objects.address,
        .cameras = set->cameras.address,
        .lights = set->lights.address,
        .environments = set->environments.address,
        .past_rows = set->past_rows,
        .past_cameras = set->past_cameras.address,
        .world_count = world_count,
        .object_count = desc->object_count,
        .camera_count = desc->camera_count,
        .light_count = desc->light_count,
        .pose_count = desc->pose_count,
        .node_count = 1 + (uint32_t)levels_node_count(desc->object_count),
        .pose_format = desc->pose_format,
        .floats_a_pose = set->layout.floats_per_pose,
        .size = {desc->width, desc->height},
        .tonemap = desc->tonemap,
        .detail_error = desc->lod_error,
    };
    for (int i = 0; i < OCHRE_ATTACHMENT_COUNT; i++)
        tables.pictures[i] = set->pictures[i].address;
    return tables;
}

static gpu_address scratch(gpu *gpu, const world_tables *tables, const char *name, uint32_t slots, size_t size)
{
    return gpu_scratch_buffer(gpu, name, (uint64_t)tables->world_count * slots * size)->address;
}

static void take_working_memory(gpu *gpu, world_tables *tables, ray_scene *rays)
{
    uint32_t objects = tables->object_count;
    tables->placed_objects = scratch(gpu, tables, "objects of worlds", objects, sizeof(placed_object));
    tables->placed_cameras = scratch(gpu, tables, "cameras of worlds", tables->camera_count, sizeof(world_camera));
    tables->previous_cameras =
        scratch(gpu, tables, "past cameras of worlds", tables->camera_count, sizeof(world_camera));
    tables->placed_lights = scratch(gpu, tables, "lights of worlds", tables->light_count + 1, sizeof(world_light));
    tables->placed_environments = scratch(gpu, tables, "environments of worlds", 1, sizeof(placed_environment));
    tables->object_boxes = scratch(gpu, tables, "boxes of draws", objects, sizeof(tree_box));
    tables->nodes = scratch(gpu, tables, "top tree", tables->node_count, sizeof(wide_node));
    tables->node_boxes = scratch(gpu, tables, "boxes of the top tree", tables->node_count, sizeof(tree_box));
    rays->draws = scratch(gpu, tables, "ray draws", objects, sizeof(ray_draw));
    rays->portals = scratch(gpu, tables, "portals", objects, sizeof(portal));
}

static ochre_result set_constants(resources *resources, ray_scene rays, const world_tables *tables)
{
    frame_constants constants = {
        .camera.forward = {0, 0, -1},
        .ambient.reflectance_table = resources->reflectance_table->texture_index,
        .rays = rays,
    };
    TRY(records_upload(&resources->mesh_records, resources->gpu, &constants.meshes));
    TRY(records_upload(&resources->material_records, resources->gpu, &constants.materials));
    constants.extras = constants.materials; /* never read, but lavapipe may load from it */
    memcpy((char *)&constants + WORLD_TABLES_OFFSET, tables, sizeof *tables);
    gpu_set_constants(resources->gpu, &constants, WORLD_TABLES_OFFSET + sizeof *tables);
    return OCHRE_OK;
}

static uint32_t drawing_features(const resources *resources, uint32_t used)
{
    uint32_t features = used & (FEATURE_LOBES | FEATURE_TRANSMISSION | FEATURE_MAPS | FEATURE_RARE_MAPS | RAYS_HOLED);
    if (features & (FEATURE_LOBES | FEATURE_TRANSMISSION)) features |= FEATURE_LOBES | resources->lobe_features;
    return features | (used & FEATURE_MORE_MAPS ? 0 : FEATURE_PLAIN_MAPS);
}

static void draw_cameras(gpu *gpu, const world_set *set, world_args args, uint32_t view_count, uint32_t features)
{
    if (!args.attachments) return;
    bool has_color = args.attachments & COLOR_BIT;
    if (has_color) features |= WORLDS_COLOR | set->light_features;
    if (has_color && set->desc.light_count + 1 > WAITING_SHADOWS) features |= WORLDS_MANY_LIGHTS;
    if (args.attachments & SURFACE_BITS) features |= WORLDS_SURFACES;
    if (args.attachments >> OCHRE_ATTACHMENT_MOTION & 1) features |= WORLDS_MOTION;
    if (args.sample_bits) features |= FEATURE_MULTISAMPLED;
    uint32_t pixel_bits = (uint32_t)__builtin_ctz(WORLD_GROUP_SIZE) - args.sample_bits;
    args.tile_size = (uvec2){1u << (pixel_bits + 1) / 2, 1u << pixel_bits / 2};
    args.tile_counts =
        (uvec2){divide_up(set->desc.width, args.tile_size.x), divide_up(set->desc.height, args.tile_size.y)};
    args.job_count = view_count * args.tile_counts.x * args.tile_counts.y;
    uint64_t rays = (uint64_t)args.job_count * WORLD_GROUP_SIZE * (1 + (has_color ? set->desc.light_count : 0));
    run_world_jobs(gpu, (gpu_kernel){&shader_world_draw_comp, features}, args.job_count, rays * SAMPLE_STEPS, &args,
                   sizeof args);
}

static void run_kernels(gpu *gpu, const world_set *set, const world_tables *tables, uint32_t features)
{
    world_args args = {tables->world_count};
    uint32_t motion = world_set_draws(set, OCHRE_ATTACHMENT_MOTION) ? WORLDS_MOTION : 0;
    uint32_t views = tables->world_count * tables->camera_count;
    uint32_t objects = tables->world_count * tables->object_count;
    run_world_jobs(gpu, (gpu_kernel){&shader_world_rigs_comp, motion}, divide_up(views, WORLD_GROUP_SIZE), 0, &args,
                   sizeof args);
    run_world_jobs(gpu, (gpu_kernel){&shader_world_objects_comp, motion}, divide_up(objects, WORLD_GROUP_SIZE), 0,
                   &args, sizeof args);
    run_world_jobs(gpu, (gpu_kernel){&shader_world_trees_comp}, args.job_count, (uint64_t)objects * OBJECT_STEPS, &args,
                   sizeof args);

    /* The other attachments are those of each pixel's centre, where none of several samples lies. */
    uint32_t sampled = set->desc.samples > 1 ? set->desc.attachments & COLOR_BIT : 0;
    args.attachments = set->desc.attachments & ~sampled;
    draw_cameras(gpu, set, args, views, features);
    args.attachments = sampled;
    args.sample_bits = (uint32_t)__builtin_ctz(set->desc.samples);
    draw_cameras(gpu, set, args, views, features);
}

static ochre_result record(ochre_context *gfx, const world_set *set, const ochre_world_selection *selection)
{
    if (selection->world_count == 0) return OCHRE_OK;
    gpu *gpu = gfx->gpu;
    world_tables tables = describe_tables(set, selection->world_count);
    uint32_t used = handles_upload(gfx, set, &tables);
    ray_scene rays = {0};
    take_working_memory(gpu, &tables, &rays);
    tables.selection = selection_upload(gpu, set, selection);
    TRY(set_constants(&gfx->resources, rays, &tables));
    run_kernels(gpu, set, &tables, drawing_features(&gfx->resources, used));
    return OCHRE_OK;
}

/* A null `number` takes no turns with another side. */
static ochre_result draw(ochre_context *gfx, const char *function, ochre_worlds worlds,
                         const ochre_world_selection *given, const uint64_t *number)
{
    world_set *set;
    TRY(world_set_find(gfx, function, worlds, &set));
    if (number && !set->shared)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the worlds are not from ochre_worlds_create_shared",
                    function);
    if (number && *number <= gpu_shared_sent(set->shared))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the number must be above %llu", function,
                    (unsigned long long)gpu_shared_sent(set->shared));
    ochre_world_selection selection;
    TRY(selection_resolve(gfx, function, set, NULL, given, &selection));
    frame_settle(gfx);
    handles_check_updates(gfx, set);
    /* First, since that may submit, and the buffer must not be taken before the other side is done with it. */
    ochre_result result = handles_build_trees(gfx, set);
    gpu_shared_take(gfx->gpu, set->shared);
    if (result == OCHRE_OK) result = record(gfx, set, &selection);
    bool exchanges = number && result == OCHRE_OK;
    if (!exchanges) gpu_shared_give(gfx->gpu, set->shared);
    ochre_result sent = exchanges ? gpu_shared_exchange(gfx->gpu, set->shared, *number) : gpu_submit(gfx->gpu);
    if (result == OCHRE_OK) result = sent;
    if (result != OCHRE_OK) frame_recover(gfx);
    gfx->renderer->stats.gpu_memory_bytes = gpu_memory_used(gfx->gpu);
    return result;
}

ochre_result ochre_worlds_draw(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection)
{
    return draw(gfx, __func__, worlds, selection, NULL);
}

ochre_result ochre_worlds_draw_shared(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                      uint64_t number)
{
    return draw(gfx, __func__, worlds, selection, &number);
}
