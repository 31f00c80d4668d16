/* Makes and destroys worlds, and lays out their memory. */
#include "worlds/world_set.h"

#include "base/sized.h"
#include "frame/renderer.h"
#include "resources/attachment.h"
#include "resources/checks.h"
#include "transfer/planes.h"

_Static_assert(OCHRE_MAX_WORLD_OBJECTS == 1 << WORLD_OBJECT_BITS, "a key holds an object's slot");

/* These keep the kernels' numbers within a word. */
#define MOST_SLOTS (1ull << 26)
#define MOST_SAMPLES (1ull << 34)
#define MOST_PIXELS_A_WORLD (1ull << 26)

#define USUAL_LOD_PIXELS 0.2f

void ochre_worlds_desc_init(ochre_worlds_desc *desc, size_t size)
{
    const ochre_worlds_desc defaults = {
        .world_count = 1,
        .object_count = 1,
        .camera_count = 1,
        .light_count = 1,
        .width = 64,
        .height = 64,
        .attachments = 1 << OCHRE_ATTACHMENT_COLOR,
        .samples = 1,
        .tonemap = ochre_view_default().tonemap,
        .lod_error = OCHRE_WORLD_LOD_AUTO,
    };
    SIZED_WRITE(desc, size, defaults);
}

static const char *desc_problem(const ochre_worlds_desc *desc)
{
    if (!desc->world_count || !desc->object_count || !desc->camera_count || !desc->width || !desc->height)
        return "world_count, object_count, camera_count, width and height must each be at least 1";
    if ((unsigned)desc->pose_format > OCHRE_POSE_POSITION_WXYZ) return "pose_format is not an ochre_pose_format";
    if (!desc->attachments || desc->attachments >> OCHRE_ATTACHMENT_COUNT)
        return "`attachments` must be a sum of 1 << each ochre_attachment that is wanted";
    if (desc->samples > OCHRE_MAX_WORLD_SAMPLES || desc->samples & (desc->samples - 1))
        return "`samples` must be 1, 2, 4, 8 or 16";
    if ((unsigned)desc->tonemap > OCHRE_TONEMAP_NONE) return "the tone mapper is not an ochre_tonemap";
    if (desc->lod_error == OCHRE_WORLD_LOD_AUTO || is_length(desc->lod_error)) return NULL;
    return "lod_error is negative or not finite";
}

/* A surface may stay within any distance of its place and still face another way, so no error is safe for normals. */
static float choose_lod_error(const ochre_worlds_desc *desc)
{
    if (desc->lod_error != OCHRE_WORLD_LOD_AUTO) return desc->lod_error;
    return desc->attachments >> OCHRE_ATTACHMENT_NORMAL & 1 ? 0 : USUAL_LOD_PIXELS;
}

static ochre_result check_limits(const ochre_hooks *hooks, const char *function, const ochre_worlds_desc *desc)
{
    uint64_t worlds = desc->world_count;
    uint64_t pixels = (uint64_t)desc->width * desc->height;
    const struct {
        const char *what;
        uint64_t count, most;
    } limits[] = {
        {"worlds", worlds, OCHRE_MAX_WORLDS},
        {"objects in a world", desc->object_count, OCHRE_MAX_WORLD_OBJECTS},
        {"poses in a world", desc->pose_count, OCHRE_MAX_WORLD_POSES},
        {"cameras in a world", desc->camera_count, OCHRE_MAX_WORLD_CAMERAS},
        {"lights in a world", desc->light_count, OCHRE_MAX_WORLD_LIGHTS},
        {"objects in all", worlds * desc->object_count, MOST_SLOTS},
        {"poses in all", worlds * desc->pose_count, MOST_SLOTS},
        {"pixels in a picture", pixels, MOST_PIXELS_A_WORLD},
        {"pixels in a world", pixels * desc->camera_count, MOST_PIXELS_A_WORLD},
        {"samples in all", worlds * pixels * desc->camera_count * MAX(desc->samples, 1), MOST_SAMPLES},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (limits[i].count > limits[i].most)
            return FAIL(hooks, OCHRE_ERROR_LIMIT, "%s: %llu %s are past the limit of %llu", function,
                        (unsigned long long)limits[i].count, limits[i].what, (unsigned long long)limits[i].most);
    return OCHRE_OK;
}

/* Each of these returns an offset from `*end`, and moves that on. */
static uint64_t take_bytes(uint64_t *end, uint64_t size)
{
    uint64_t offset = *end;
    *end += align_up(size, PLANE_ALIGNMENT);
    return offset;
}

static world_table take_table(const world_set *set, uint64_t *end, const char *noun, uint32_t slots, uint64_t size)
{
    return (world_table){noun, take_bytes(end, size * slots * set->desc.world_count), slots,
                         (uint32_t)(size / sizeof(uint32_t))};
}

/* Returns the size. Addresses are right once the buffer's is known, and it is called again. */
static uint64_t lay_out_content(world_set *set, gpu_address base)
{
    static const uint32_t POSE_FLOATS[] = {16, 16, 12, 7, 7};
    const ochre_worlds_desc *desc = &set->desc;
    uint64_t end = base;
    uint32_t floats = set->layout.floats_per_pose = POSE_FLOATS[desc->pose_format];
    set->poses = take_table(set, &end, "pose", desc->pose_count, floats * sizeof(float));
    set->layout.poses_size = sizeof(float) * floats * desc->pose_count * desc->world_count;
    for (ochre_attachment which = 0; which < OCHRE_ATTACHMENT_COUNT; which++) {
        if (!world_set_draws(set, which)) continue;
        ochre_export_plane *plane = &set->layout.pictures[which];
        *plane = plane_of(attachment_format(which, OCHRE_TARGET_SRGB),
                          (gpu_extent){desc->width, desc->height, desc->world_count * desc->camera_count});
        plane->offset = end - base;
        set->pictures[which] = take_table(set, &end, "camera", desc->camera_count, plane->size / plane->layers);
    }
    /* A kernel reads a first pose even where there is none. */
    return end - base + sizeof(ochre_mat4);
}

static uint64_t lay_out_own(world_set *set, gpu_address base)
{
    const ochre_worlds_desc *desc = &set->desc;
    uint64_t end = base;
    set->objects = take_table(set, &end, "object", desc->object_count, sizeof(world_object));
    set->cameras = take_table(set, &end, "camera", desc->camera_count, sizeof(world_camera));
    set->lights = take_table(set, &end, "light", desc->light_count, sizeof(world_light));
    set->environments = take_table(set, &end, "environment", 1, sizeof(world_environment));
    set->every_world = take_bytes(&end, desc->world_count * sizeof(uint32_t));
    if (!world_set_draws(set, OCHRE_ATTACHMENT_MOTION)) return end - base;
    set->past_rows = take_bytes(&end, sizeof(vec4[3]) * desc->world_count * desc->object_count);
    set->past_cameras = take_table(set, &end, "camera", desc->camera_count, sizeof(world_camera));
    return end - base;
}

static gpu_buffer *content_of(const world_set *set)
{
    return set->shared ? gpu_shared_buffer(set->shared) : set->content;
}

static ochre_result fill(ochre_context *gfx, world_set *set, ochre_export_info *info)
{
    gpu *gpu = gfx->gpu;
    set->marks = NEW(&gfx->hooks, uint64_t, divide_up(set->desc.world_count, 64));
    if (!set->marks) return OCHRE_ERROR_MEMORY;
    TRY(gpu_buffer_create(gpu, lay_out_own(set, 0), GPU_DEVICE, &set->own));
    uint64_t size = lay_out_content(set, 0);
    if (info) info->buffer_size = size;
    TRY(info ? gpu_shared_create(gpu, true, info, &set->shared)
             : gpu_buffer_create(gpu, size, GPU_DEVICE, &set->content));
    gpu_copy(gpu, set->own->address, 0, lay_out_own(set, set->own->address));
    gpu_copy(gpu, content_of(set)->address, 0, lay_out_content(set, content_of(set)->address));
    gpu_flush_copies(gpu);
    uint32_t *numbers = gpu_stage(gpu, set->every_world, set->desc.world_count * sizeof *numbers);
    for (uint32_t i = 0; numbers && i < set->desc.world_count; i++)
        numbers[i] = i;
    TRY(world_set_start(gfx, set));
    if (!info) return OCHRE_OK;
    /* The other side may write as soon as this returns. */
    gpu_shared_give(gpu, set->shared);
    TRY(gpu_submit(gpu));
    return gpu_wait(gpu, gpu_last_submission(gpu));
}

static void release_set(ochre_context *gfx, void *object)
{
    world_set *set = object;
    gpu_buffer_release(gfx->gpu, set->own);
    gpu_buffer_release(gfx->gpu, set->content);
    gpu_buffer_release(gfx->gpu, set->download);
    gpu_shared_release(gfx->gpu, set->shared);
    memory_free(&gfx->hooks, set->meshes.items);
    memory_free(&gfx->hooks, set->materials.items);
    memory_free(&gfx->hooks, set->panoramas.items);
    memory_free(&gfx->hooks, set->marks);
}

static void measure_set(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    (void)gfx;
    const world_set *set = object;
    out->gpu_bytes += set->own->size + content_of(set)->size;
}

static const resource_kind worlds_kind = {"worlds", release_set, measure_set};

ochre_result world_set_find(const ochre_context *gfx, const char *function, ochre_worlds handle, world_set **out)
{
    *out = registry_find(gfx, &worlds_kind, handle.id);
    if (*out) return OCHRE_OK;
    fail_stale(gfx, function, "handle of the worlds");
    return OCHRE_ERROR_ARGUMENT;
}

static ochre_result create(ochre_context *gfx, const char *function, const ochre_worlds_desc *desc, ochre_worlds *out,
                           ochre_export_info *info)
{
    *out = (ochre_worlds){0};
    ochre_worlds_desc spare;
    const char *problem = SIZED_COMPLETE(&desc, &spare, ochre_worlds_desc_default());
    if (!problem) problem = desc_problem(desc);
    if (problem) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: %s", function, problem);
    TRY(check_limits(&gfx->hooks, function, desc));
    uint64_t id;
    world_set *set = pool_add(registry_pool(gfx, &worlds_kind), sizeof *set, &id);
    if (!set) return OCHRE_ERROR_MEMORY;
    set->desc = *desc;
    set->desc.samples = MAX(desc->samples, 1);
    set->desc.lod_error = choose_lod_error(desc);
    ochre_result result = fill(gfx, set, info);
    if (result == OCHRE_OK)
        out->id = id;
    else
        registry_destroy(gfx, &worlds_kind, id);
    return result;
}

ochre_result ochre_worlds_create(ochre_context *gfx, const ochre_worlds_desc *desc, ochre_worlds *out)
{
    return create(gfx, __func__, desc, out, NULL);
}

ochre_result ochre_worlds_create_shared(ochre_context *gfx, const ochre_worlds_desc *desc, ochre_worlds *out,
                                        ochre_export_info *info)
{
    *info = (ochre_export_info){.memory_fd = -1, .ready_fd = -1, .done_fd = -1};
    ochre_result result = create(gfx, __func__, desc, out, info);
    if (result != OCHRE_OK) gpu_shared_close(info);
    return result;
}

/* A program that draws no frames has no other time at which its memory could go. */
void ochre_worlds_destroy(ochre_context *gfx, ochre_worlds worlds)
{
    registry_destroy(gfx, &worlds_kind, worlds.id);
    frame_settle(gfx);
}

ochre_result ochre_worlds_get_layout(const ochre_context *gfx, ochre_worlds worlds, ochre_worlds_layout *out)
{
    *out = (ochre_worlds_layout){0};
    world_set *set;
    TRY(world_set_find(gfx, __func__, worlds, &set));
    *out = set->layout;
    return OCHRE_OK;
}
