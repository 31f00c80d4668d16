/* Volumetric fog: fits a grid of froxels to the cameras, lights it, and sums it. */
#include "base/hash.h"
#include "render/fog/fog.h"

#include <math.h>

/* By default the grid reaches this many times the distance to the cameras' subject, or to where little shows. */
#define REACH_OVER_FOCUS 64.0f
#define HIDING_DEPTH 4.0f

/* Slices are of one thickness up to about this share of the reach, and from there grow with their distance. */
#define EVEN_SHARE (1.0f / 128)

enum {
    WANTED_COLUMNS = 160 * 90,
    LEAST_SIDE = 4,
    MOST_SIDE = 32,  /* the kernel numbers a column's pixels in 10 bits */
    LONG_SIDE = 512, /* pixels: a longer picture gets wider columns, so that its sums are no larger than it is */
    RAYS_A_FROXEL = 4,
};

uint32_t froxel_side(uvec2 picture_size)
{
    uint32_t side = (uint32_t)lroundf(sqrtf((float)picture_size.x * (float)picture_size.y / WANTED_COLUMNS));
    uint32_t least =
        MAX(picture_size.x, picture_size.y) > FOG_SLICES_A_ROW * LONG_SIDE ? 2 * FOG_SLICES_A_ROW : LEAST_SIDE;
    return CLAMP(side, least, MOST_SIDE);
}

/* No volume goes farther than this from any camera. */
static float farthest_volume(const frame *frame)
{
    const scene_queue *queue = &frame->scene->queue;
    float farthest = 0;
    for (const fog_volume *volume = queue->fog_volumes.items;
         volume < queue->fog_volumes.items + queue->fog_volumes.count; volume++)
        farthest = MAX(farthest, ochre_vec3_distance(volume->center, frame->views->origin) + volume->radius);
    return farthest > 0 ? farthest + frame->constants.camera_spread : 0;
}

static void place_slices(const frame *frame, const ochre_volumetric_fog *fog, volumetric_record *record)
{
    const view *camera = frame_whole_view(frame);
    bool is_orthographic = camera->flags & VIEW_ORTHOGRAPHIC;
    float focus = frame->focus > 0 ? frame->focus : 1;
    float reach = is_orthographic ? 2 * (focus + camera->half_diagonal) : REACH_OVER_FOCUS * focus;
    if (fog->density > 0 && !is_orthographic) reach = MIN(reach, 2 * focus + HIDING_DEPTH / fog->density);
    if (fog->reach > 0) reach = fog->reach;
    /* An orthographic camera's pixels do not grow, so its slices hardly do. A far volume leaves the near ones thin. */
    record->scale = reach * (is_orthographic ? 4 : EVEN_SHARE);
    record->reach = fog->reach > 0 ? reach : MAX(reach, farthest_volume(frame));
    record->octaves = log2f(1 + record->reach / record->scale) / FOG_FAR_SLICE;
}

/* The tiles of a picture share its columns. */
static void place_columns(const frame *frame, volumetric_record *record)
{
    uint32_t side = froxel_side(frame_whole_view(frame)->size);
    uvec2 corner = frame->tile ? frame->tile->corner : (uvec2){0};
    uint32_t slack = frame->tile ? 1 : 0; /* so that all of them need one size */
    record->column_side = side;
    record->first_column = (uvec2){corner.x / side, corner.y / side};
    record->column_counts =
        (uvec2){divide_up(frame->size.width, side) + slack, divide_up(frame->size.height, side) + slack};
}

static gpu_extent columns_of(const frame *frame)
{
    uvec2 counts = frame->constants.volumetric.column_counts;
    return (gpu_extent){counts.x, counts.y, frame->size.layers};
}

static uint64_t froxel_count(const frame *frame)
{
    gpu_extent columns = columns_of(frame);
    return (uint64_t)columns.width * columns.height * columns.layers * FOG_SLICES;
}

froxel_grid froxels_prepare(frame *frame, lights *lights)
{
    if (!scene_has_volumetric_fog(frame->scene)) return (froxel_grid){0};
    const scene_queue *queue = &frame->scene->queue;
    ochre_volumetric_fog fog = frame->scene->settings.volumetric_fog;
    if (!fog.struct_size) {
        fog = ochre_volumetric_fog_default();
        fog.density = 0;
    }
    uint64_t volume_bytes = queue->fog_volumes.count * sizeof(fog_volume);
    volumetric_record *record = &frame->constants.volumetric;
    *record = (volumetric_record){
        .color = fog.color,
        .density = fog.density,
        .height = (float)(fog.height - frame_eye(frame).y),
        .falloff = fog.height_falloff,
        .forward = fog.forward,
        .strengths = {fog.sun, fog.lamps, fog.ambient},
        .volumes_hash = volume_bytes ? (uint32_t)hash_bytes(0, queue->fog_volumes.items, volume_bytes) : 0,
    };
    place_slices(frame, &fog, record);
    place_columns(frame, record);

    gpu_extent size = columns_of(frame);
    size.width *= FOG_SLICES_A_ROW;
    size.height *= FOG_SLICES_A_ROW;
    froxel_grid grid = {
        gpu_scratch_buffer(frame->gpu, "froxels", froxel_count(frame) * sizeof(froxel)),
        frame_image(frame, "sums of fog", GPU_RGBA16F, size),
        gpu_scratch_upload(frame->gpu, "fog volumes", queue->fog_volumes.items, volume_bytes)->address,
    };
    record->image = grid.sums->texture_index;
    lights->reads.fog = grid.sums;
    frame->features |= FEATURE_AIR;
    return grid;
}

static void light_froxels(const frame *frame, const gbuffer *gbuffer, const lights *lights, const froxel_grid *grid,
                          gpu_kernel kernel, gpu_address froxels)
{
    froxel_args args = {
        .froxels = froxels,
        .volumes = grid->volumes,
        .volume_count = frame->scene->queue.fog_volumes.count,
        .depth = gpu_read(frame->gpu, gbuffer->depth),
    };
    uint64_t rays = RAYS_A_FROXEL * froxel_count(frame);
    gpu_dispatch_long(frame->gpu, kernel, columns_of(frame), lights_steps(lights, rays) + rays * args.volume_count / 8,
                      &args, sizeof args);
}

void pass_fog_wants_shadows(const frame *frame, const gbuffer *gbuffer, const lights *lights, const froxel_grid *grid)
{
    if (!grid->sums) return;
    if (lights->masks) gpu_read_buffer(frame->gpu, lights->masks);
    gpu_kernel kernel = frame_kernel(frame, &shader_fog_light_comp, lights_wanting_features(lights));
    kernel.features |= FEATURE_WANTS_TILES;
    light_froxels(frame, gbuffer, lights, grid, kernel, 0);
}

void pass_fog(const frame *frame, const gbuffer *gbuffer, const lights *lights, const froxel_grid *grid)
{
    if (!grid->sums) return;
    gpu *gpu = frame->gpu;
    frame_declare(frame, &lights->reads);
    light_froxels(frame, gbuffer, lights, grid, frame_kernel(frame, &shader_fog_light_comp, AIR_LIGHTING_FEATURES),
                  gpu_write_buffer(gpu, grid->froxels));
    froxel_args args = {.froxels = gpu_read_buffer(gpu, grid->froxels), .result = gpu_write(gpu, grid->sums)};
    gpu_dispatch(gpu, (gpu_kernel){&shader_fog_sum_comp}, columns_of(frame), &args, sizeof args);
    frame_time(frame, "fog");
}
