/* Puts a canvas's shapes in order and in pixels, and uploads those that can be seen. */
#include "render/overlay/overlay.h"
#include "scene/warp.h"

#include <math.h>

enum {
    DIGIT_BITS = 8,
    DIGIT_COUNT = 1 << DIGIT_BITS,
};

typedef struct placer {
    const canvas *canvas;
    const view *camera;
    warp warp;
    vec2 size, scale;
    canvas_area clip; /* whole pixels */
    canvas_shape *shapes;
    canvas_list *list;
} placer;

/* A stable radix sort: qsort is neither stable nor free of the heap. Returns whichever array holds the result. */
static canvas_rank *sort_ranks(canvas_rank *ranks, canvas_rank *spare, uint32_t count)
{
    for (uint32_t shift = 0; shift < 32 && count > 1; shift += DIGIT_BITS) {
        uint32_t starts[DIGIT_COUNT + 1] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[(ranks[i].key >> shift) % DIGIT_COUNT + 1]++;
        for (uint32_t digit = 0; digit < DIGIT_COUNT; digit++)
            starts[digit + 1] += starts[digit];
        for (uint32_t i = 0; i < count; i++)
            spare[starts[(ranks[i].key >> shift) % DIGIT_COUNT]++] = ranks[i];
        canvas_rank *sorted = spare;
        spare = ranks;
        ranks = sorted;
    }
    return ranks;
}

static float apply(vec4 row, vec3 point)
{
    return ochre_vec4_dot(row, (vec4){point.x, point.y, point.z, 1});
}

/* Pixels from the top left, times w, and w, of a point relative to the camera. */
static vec3 project(const placer *placer, vec3 point)
{
    const vec4 *rows = placer->camera->rows;
    float depth = apply(rows[3], point);
    return (vec3){apply(rows[0], point) + depth * placer->size.x / 2,
                  apply(rows[1], point) + depth * placer->size.y / 2, depth};
}

static vec2 pixel_of(vec3 projected)
{
    return (vec2){projected.x / projected.z, projected.y / projected.z};
}

static vec3 from_camera(const placer *placer, vec3 point)
{
    return ochre_vec3_sub(point, placer->camera->origin);
}

static void grow(canvas_area *area, vec2 point)
{
    area->min = (vec2){MIN(area->min.x, point.x), MIN(area->min.y, point.y)};
    area->max = (vec2){MAX(area->max.x, point.x), MAX(area->max.y, point.y)};
}

static canvas_area area_of(const canvas_shape *shape)
{
    const vec2 *points = shape->points;
    if (SHAPE_IS_TRIANGLE(shape->style)) {
        canvas_area area = {points[0], points[0]};
        grow(&area, points[1]);
        grow(&area, points[2]);
        return area;
    }
    vec2 half = {fabsf(points[1].x) + fabsf(points[2].x), fabsf(points[1].y) + fabsf(points[2].y)};
    return (canvas_area){ochre_vec2_sub(points[0], half), ochre_vec2_add(points[0], half)};
}

static uint32_t round_up(float value)
{
    uint32_t whole = (uint32_t)value;
    return whole + ((float)whole < value);
}

static void emit(placer *placer, canvas_shape *shape, canvas_area area)
{
    const canvas_area *clip = &placer->clip;
    vec2 low = {MAX(clip->min.x, area.min.x), MAX(clip->min.y, area.min.y)};
    vec2 high = {MIN(clip->max.x, area.max.x), MIN(clip->max.y, area.max.y)};
    if (!(low.x < high.x && low.y < high.y)) return;
    if (!SHAPE_IS_TRIANGLE(shape->style)) {
        vec2 right = shape->points[1];
        vec2 down = shape->points[2];
        float inverse = 1 / (right.x * down.y - right.y * down.x);
        if (!isnormal(inverse)) return;
        shape->points[1] = (vec2){down.y * inverse, -down.x * inverse};
        shape->points[2] = (vec2){-right.y * inverse, right.x * inverse};
    }
    uvec2 min = {(uint32_t)low.x, (uint32_t)low.y};
    uvec2 max = {round_up(high.x), round_up(high.y)};
    shape->bounds = (uvec2){min.x | min.y << 16, max.x | max.y << 16};
    canvas_list *list = placer->list;
    list->min = (uvec2){MIN(list->min.x, min.x), MIN(list->min.y, min.y)};
    list->max = (uvec2){MAX(list->max.x, max.x), MAX(list->max.y, max.y)};
    placer->shapes[list->count++] = *shape;
}

static vec2 clip_corner(const placer *placer, vec2 corner)
{
    vec2 pixel = {corner.x * placer->scale.x, corner.y * placer->scale.y};
    return (vec2){roundf(CLAMP(pixel.x, 0, placer->size.x)), roundf(CLAMP(pixel.y, 0, placer->size.y))};
}

static void place_run(placer *placer, const canvas_run *run)
{
    vec2 offset = {0};
    if (run->is_anchored) {
        vec3 anchor = from_camera(placer, run->anchor);
        if (apply(placer->camera->planes[4], anchor) < 0) return;
        offset = warp_apply(&placer->warp, pixel_of(project(placer, anchor)));
        offset = (vec2){roundf(offset.x), roundf(offset.y)};
    }
    placer->clip = (canvas_area){clip_corner(placer, run->clip.min), clip_corner(placer, run->clip.max)};
    for (uint32_t i = run->first; i < run->first + run->count; i++) {
        canvas_shape shape = placer->canvas->shapes.items[i];
        for (size_t point = 0; point < COUNT_OF(shape.points); point++)
            shape.points[point] =
                (vec2){shape.points[point].x * placer->scale.x, shape.points[point].y * placer->scale.y};
        shape.points[0] = ochre_vec2_add(shape.points[0], offset);
        if ((shape.style & SHAPE_KIND_MASK) == SHAPE_BOX) shape.texels.x *= placer->scale.y;
        emit(placer, &shape, area_of(&shape));
    }
}

/* Keeps the part of a line on which a linear function, with these values at its ends, is not negative. */
static bool cut_line(vec3 ends[2], float first, float second)
{
    if (first < 0 && second < 0) return false;
    if (first < 0) ends[0] = ochre_vec3_lerp(ends[1], ends[0], second / (second - first));
    if (second < 0) ends[1] = ochre_vec3_lerp(ends[0], ends[1], first / (first - second));
    return true;
}

/* It is cut just outside the picture too, since an end near the eye would project too far out to be precise. */
static void place_line(placer *placer, const canvas_line *line)
{
    float radius = line->width * placer->scale.y / 2;
    vec3 ends[2] = {from_camera(placer, line->from), from_camera(placer, line->to)};
    vec4 near = placer->camera->planes[4];
    if (!cut_line(ends, apply(near, ends[0]), apply(near, ends[1]))) return;
    ends[0] = project(placer, ends[0]);
    ends[1] = project(placer, ends[1]);
    float margin = radius + 1;
    const vec3 sides[] = {
        {1, 0, margin}, {0, 1, margin}, {-1, 0, placer->size.x + margin}, {0, -1, placer->size.y + margin}};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (!cut_line(ends, ochre_vec3_dot(sides[i], ends[0]), ochre_vec3_dot(sides[i], ends[1]))) return;

    vec2 half = ochre_vec2_scale(ochre_vec2_sub(pixel_of(ends[1]), pixel_of(ends[0])), 0.5f);
    vec2 cap = ochre_vec2_length(half) > 0 ? ochre_vec2_scale(ochre_vec2_normalize(half), radius) : (vec2){radius, 0};
    canvas_shape shape = {
        .points = {ochre_vec2_add(pixel_of(ends[0]), half), ochre_vec2_add(half, cap), {-cap.y, cap.x}},
        .style = placer->warp.count ? SHAPE_BENT : 0,
        .texels = {radius},
        .color = line->color,
    };
    canvas_area area = area_of(&shape);
    warp_bounds(&placer->warp, &area.min, &area.max);
    emit(placer, &shape, area);
}

static void place_runs(placer *placer)
{
    const uint32_t sign_bit = 1u << 31;
    const canvas *canvas = placer->canvas;
    canvas_rank *ranks = canvas->ranks.items;
    uint32_t count = canvas->runs.count;
    for (uint32_t i = 0; i < count; i++)
        ranks[i] = (canvas_rank){(uint32_t)canvas->runs.items[i].layer ^ sign_bit, i};
    ranks = sort_ranks(ranks, ranks + count, count);
    for (uint32_t i = 0; i < count; i++)
        place_run(placer, &canvas->runs.items[ranks[i].run]);
}

ochre_result canvas_prepare(const frame *frame, canvas *canvas, const view *camera, canvas_list *list)
{
    *list = (canvas_list){.takes_effects = scene_is_flat(frame->scene), .min = {UINT32_MAX, UINT32_MAX}};
    uint32_t count = canvas_count(canvas);
    if (count == 0) return OCHRE_OK;
    if (!ARRAY_RESERVE(frame->resources->hooks, &canvas->ranks, 2 * canvas->runs.count + 1)) return OCHRE_ERROR_MEMORY;
    gpu *gpu = frame->gpu;
    uint64_t shape_bytes = (uint64_t)count * sizeof(canvas_shape);
    list->shapes = gpu_scratch_buffer(gpu, "canvas shapes", shape_bytes);
    gpu_extent tiles = gpu_tile_groups((gpu_extent){camera->size.x, camera->size.y, 1});
    list->mask_bytes = (uint64_t)(tiles.width + tiles.height) * divide_up(count, 32) * sizeof(uint32_t);
    vec2 size = {(float)camera->size.x, (float)camera->size.y};
    warp warp = list->takes_effects ? (struct warp){0} : warp_of_view(&frame->imaging, size);
    list->bend_count = warp.count;
    /* Never null, since lavapipe loads in branches that it does not take. */
    list->bends = warp.count ? gpu_scratch_upload(frame->gpu, "bends", warp.bends, sizeof warp.bends)->address
                             : list->shapes->address;
    uint64_t paint_bytes = (uint64_t)canvas->paints.count * sizeof(canvas_paint);
    list->paints = paint_bytes ? gpu_scratch_upload(gpu, "canvas paints", canvas->paints.items, paint_bytes)->address
                               : list->shapes->address;
    list->last_paint = MAX(canvas->paints.count, 1) - 1;
    const scene_settings *shown = &frame->scene->settings;
    vec2 scale = canvas_scale(canvas, shown->width, shown->height);
    placer placer = {
        .canvas = canvas,
        .camera = camera,
        .warp = warp,
        .size = size,
        .scale = {scale.x * (size.x / (float)shown->width), scale.y * (size.y / (float)shown->height)},
        .clip = {.max = size},
        .shapes = gpu_stage(gpu, list->shapes->address, shape_bytes),
        .list = list,
    };
    if (!placer.shapes) return OCHRE_OK;
    for (uint32_t i = 0; i < canvas->lines.count; i++)
        place_line(&placer, &canvas->lines.items[i]);
    place_runs(&placer);
    return OCHRE_OK;
}
