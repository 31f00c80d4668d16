/* Checks and keeps the settings of the fog, and queues its volumes. */
#include "base/sized.h"
#include "resources/checks.h"
#include "resources/context.h"
#include "resources/placement.h"
#include "scene/scene.h"

#define LEAST_SOFTNESS 1e-9f

_Static_assert(OCHRE_MAX_FOG_VOLUMES == MAX_FOG_VOLUMES, "a column has a bit for each");

static const char *fog_problem(const ochre_fog *fog)
{
    if (!is_light(fog->color)) return "the colour is negative or not finite";
    if (!isfinite(fog->start + fog->end + fog->height)) return "start, end or height is not finite";
    bool has_no_ramp = fog->end == 0 && (fog->start == 0 || fog->density != 0);
    if (fog->end <= fog->start && !has_no_ramp) return "end must lie beyond start, or be zero with a density";
    if (!is_length(fog->density) || !is_length(fog->height_falloff))
        return "density or height_falloff is negative or not finite";
    if (!is_within(fog->sky, 0, 1)) return "sky must lie between 0 and 1";
    return NULL;
}

void ochre_set_fog(ochre_context *gfx, const ochre_fog *fog)
{
    const char *problem = fog ? fog_problem(fog) : NULL;
    if (problem)
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_set_fog: %s", problem);
    else
        gfx->scene->settings.fog = fog ? *fog : (ochre_fog){0};
}

void ochre_volumetric_fog_init(ochre_volumetric_fog *fog, size_t size)
{
    const ochre_volumetric_fog defaults = {
        .density = 0.01f,
        .color = {1, 1, 1},
        .height_falloff = 0.05f,
        .forward = 0.5f,
        .sun = 1,
        .lamps = 1,
        .ambient = 1,
    };
    SIZED_WRITE(fog, size, defaults);
}

static const char *medium_problem(float density, ochre_vec3 color)
{
    if (!is_length(density)) return "density is negative or not finite";
    if (!is_within(color.x, 0, 1) || !is_within(color.y, 0, 1) || !is_within(color.z, 0, 1))
        return "the colour must lie between 0 and 1";
    return NULL;
}

static const char *take_volumetric_fog(const ochre_volumetric_fog *fog, ochre_volumetric_fog *out)
{
    ochre_volumetric_fog whole;
    const char *problem = SIZED_COMPLETE(&fog, &whole, ochre_volumetric_fog_default());
    if (problem) return problem;
    *out = *fog;
    if (!isfinite(fog->height)) return "height is not finite";
    if (!is_length(fog->height_falloff) || !is_length(fog->reach))
        return "height_falloff or reach is negative or not finite";
    if (!is_forward(fog->forward)) return "forward must lie between -0.9 and 0.9";
    if (!is_light(ochre_v3(fog->sun, fog->lamps, fog->ambient)))
        return "sun, lamps or ambient is negative or not finite";
    return medium_problem(fog->density, fog->color);
}

void ochre_set_volumetric_fog(ochre_context *gfx, const ochre_volumetric_fog *fog)
{
    ochre_volumetric_fog taken = {0};
    const char *problem = fog ? take_volumetric_fog(fog, &taken) : NULL;
    if (problem)
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_set_volumetric_fog: %s", problem);
    else
        gfx->scene->settings.volumetric_fog = taken;
}

static const char *volume_problem(const ochre_fog_volume *volume)
{
    if (!volume) return "it is null";
    if ((unsigned)volume->shape > OCHRE_FOG_ELLIPSOID) return "shape is not an ochre_fog_shape";
    if (!box_is_finite(unit_box_bounds(volume->world_from_shape))) return "its transform is not finite";
    if (!is_within(volume->softness, 0, 1)) return "softness must lie between 0 and 1";
    return medium_problem(volume->density, volume->color);
}

void ochre_add_fog_volume(ochre_context *gfx, const ochre_fog_volume *volume)
{
    scene_queue *queue = &gfx->scene->queue;
    const char *problem = volume_problem(volume);
    if (problem) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a fog volume is skipped: %s", problem);
        return;
    }
    if (queue->fog_volumes.count == OCHRE_MAX_FOG_VOLUMES) {
        frame_report(gfx, OCHRE_ERROR_LIMIT, "a fog volume is skipped: a frame cannot have more than %d",
                     OCHRE_MAX_FOG_VOLUMES);
        return;
    }
    placed_volume box;
    if (volume->density == 0 || !place_unit_box(volume->world_from_shape, &box)) return;

    fog_volume record = {
        .center = box.center,
        .radius = box.radius,
        .color = volume->color,
        .density = volume->density,
        .hardness = 1 / MAX(volume->softness, LEAST_SOFTNESS),
        .is_round = volume->shape == OCHRE_FOG_ELLIPSOID,
    };
    for (int axis = 0; axis < 3; axis++)
        record.axes[axis] = ochre_vec3_scale(ochre_mat4_column(box.box_from_world, axis), 2);
    if (!ARRAY_PUSH(&gfx->hooks, &queue->fog_volumes, record)) frame_check(gfx, OCHRE_ERROR_MEMORY);
}
