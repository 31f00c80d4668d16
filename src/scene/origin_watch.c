#include "scene/origin_watch.h"

#include "resources/placement.h"
#include "scene/scene.h"

#define MOST_WATCHED_DRAWS 1024

/* Of the origin's move. */
#define TOLERANCE 0.25f

/* An immediate draw or a copy. */
typedef struct placed_draw {
    const vec4 *rows;
    draw_extra *past; /* null unless it has previous rows */
    uint32_t id;
    bool is_gap;
} placed_draw;

static uint32_t draw_count(const scene_queue *queue)
{
    return queue->instance_count + queue->copies.jobs.count;
}

static placed_draw draw_at(const scene_queue *queue, uint32_t index)
{
    if (index < queue->instance_count) {
        const instance *placed = &queue->instances[index];
        draw_extra *extra = queue_own_extra(queue, placed->extra);
        return (placed_draw){placed->rows, extra && extra->motion == MOVES_FROM_ROWS ? extra : NULL, placed->id,
                             placed->mesh == NO_MESH};
    }
    const copy_job *job = &queue->copies.jobs.items[index - queue->instance_count];
    return (placed_draw){job->rows, queue_own_extra(queue, job->extra), job->id};
}

static ochre_vec3 place_of(const vec4 rows[3])
{
    return ochre_v3(rows[0].w, rows[1].w, rows[2].w);
}

/* Its last transform was recalled from its id, on the assumption that it is in the world. */
static bool is_recalled(placed_draw draw)
{
    return draw.id && draw.past;
}

static bool follows_frame(const scene *scene)
{
    const scene_settings *settings = &scene->settings;
    bool follows =
        !settings->origin.is_set && !scene->queue.is_anchored && ochre_dvec3_is_zero(settings->camera.origin);
    for (uint32_t i = 0; i < settings->more_cameras.count; i++)
        follows &= ochre_dvec3_is_zero(settings->more_cameras.items[i].origin);
    return follows;
}

/* One draw that has stayed in the world decides, since others may travel with the origin, as a player's body does. */
static bool is_apart(const origin_watch *watch, const scene_queue *queue, uint32_t stride, ochre_vec3 move)
{
    const float tolerance = TOLERANCE * ochre_vec3_length(move);
    bool has_stayed = false;
    for (uint32_t i = 0; i < watch->places.count; i++) {
        const placed_draw draw = draw_at(queue, i * stride);
        if (draw.is_gap || is_recalled(draw)) continue;
        ochre_vec3 before = place_of(draw.past ? draw.past->previous_rows : draw.rows);
        ochre_vec3 change = ochre_vec3_sub(before, watch->places.items[i]);
        if (ochre_vec3_length(ochre_vec3_add(change, move)) < tolerance) return false;
        has_stayed |= ochre_vec3_length(change) < tolerance;
    }
    /* A batch that has no origin cannot be in the world. */
    for (uint32_t i = 0; i < queue->segments.count; i++)
        has_stayed |= queue->segments.items[i].boxes == BOXES_OF_BATCH;
    return has_stayed || watch->is_apart;
}

static void take_back_move(const scene_queue *queue, ochre_dvec3 move)
{
    for (uint32_t i = 0; i < draw_count(queue); i++) {
        const placed_draw draw = draw_at(queue, i);
        if (!is_recalled(draw)) continue;
        const ochre_mat4 previous = transform_moved(matrix_from_rows(draw.past->previous_rows), move);
        rows_from_matrix(&previous, draw.past->previous_rows);
    }
}

ochre_result origin_watch_settle(const ochre_hooks *hooks, scene *scene)
{
    origin_watch *watch = &scene->origin_watch;
    const scene_queue *queue = &scene->queue;
    ochre_dvec3 *origin = &scene->settings.frames_origin.point;
    const ochre_dvec3 move = ochre_dvec3_sub(*origin, watch->inherited);
    if (!follows_frame(scene)) {
        scene->settings.has_cut |= !ochre_dvec3_is_zero(ochre_dvec3_sub(watch->taken, watch->inherited));
        watch->inherited = watch->taken = *origin;
        watch->is_apart = false;
        watch->places.count = 0;
        return OCHRE_OK;
    }

    const uint32_t stride = 1 + draw_count(queue) / MOST_WATCHED_DRAWS;
    const uint32_t count = divide_up(draw_count(queue), stride);
    if (count && !ARRAY_RESERVE(hooks, &watch->places, count)) return OCHRE_ERROR_MEMORY;
    watch->places.count = MIN(watch->places.count, count);
    if (!ochre_dvec3_is_zero(move)) {
        watch->is_apart = is_apart(watch, queue, stride, ochre_vec3_from_dvec3(move));
        if (watch->is_apart)
            take_back_move(queue, move);
        else
            watch->taken = ochre_dvec3_sub(*origin, ochre_dvec3_sub(watch->inherited, watch->taken));
    }
    for (watch->places.count = 0; watch->places.count < count; watch->places.count++)
        watch->places.items[watch->places.count] = place_of(draw_at(queue, watch->places.count * stride).rows);
    watch->inherited = *origin;
    *origin = watch->taken;
    return OCHRE_OK;
}
