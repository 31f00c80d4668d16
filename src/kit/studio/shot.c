#include "kit/studio/shot.h"

#include "base/report.h"
#include "base/sized.h"

static const uint32_t DEFAULT_WIDTH = 1280;
static const uint32_t DEFAULT_HEIGHT = 720;
static const float DEFAULT_MARGIN = 0.05f;

void ochre_shot_init(ochre_shot *shot, size_t size)
{
    const ochre_shot defaults = {.lens.target.z = -1, .margin = DEFAULT_MARGIN};
    SIZED_WRITE(shot, size, defaults);
}

static const char *complete(const ochre_shot **shot, ochre_shot *spare)
{
    return SIZED_COMPLETE(shot, spare, ochre_shot_default());
}

/* For calls that cannot fail: a struct that is no good is reported when it is drawn. */
static ochre_shot whole_shot(const ochre_shot *shot)
{
    ochre_shot whole;
    complete(&shot, &whole);
    return *shot;
}

static void set_orbit(ochre_shot *shot, float theta, float phi, float radius, ochre_fit fit)
{
    ochre_shot whole = whole_shot(shot);
    whole.yaw = ochre_radians(theta);
    whole.pitch = ochre_radians(90 - phi);
    whole.distance = radius;
    whole.fit = fit;
    whole.has_orbit = true;
    if (sized_is_shorter(shot, sizeof whole))
        SIZED_WRITE(shot, shot->struct_size, whole);
    else
        *shot = whole;
}

void ochre_shot_set_orbit(ochre_shot *shot, float theta, float phi, float radius)
{
    set_orbit(shot, theta, phi, radius, OCHRE_FIT_NONE);
}

void ochre_shot_set_direction(ochre_shot *shot, float theta, float phi)
{
    set_orbit(shot, theta, phi, 0, OCHRE_FIT_VIEW);
}

void ochre_shot_size(const ochre_shot *shot, const ochre_contents *contents, uint32_t *width, uint32_t *height)
{
    const ochre_shot whole = whole_shot(shot);
    shot = &whole;
    if (shot->width) {
        *width = shot->width;
        *height = shot->height;
        return;
    }
    uint32_t camera = contents && shot->camera ? ochre_find_camera(contents, shot->camera) : OCHRE_NONE;
    float aspect =
        shot->lens.aspect == 0 && camera != OCHRE_NONE ? contents->cameras[camera].aspect : shot->lens.aspect;
    float shaped = roundf((float)DEFAULT_HEIGHT * aspect);
    *width = aspect > 0 ? (uint32_t)ochre_clamp(shaped, 1, OCHRE_MAX_FRAME_SIDE) : DEFAULT_WIDTH;
    *height = DEFAULT_HEIGHT;
}

static const char *shot_problem(const ochre_shot *shot)
{
    if (!shot->width != !shot->height || shot->width > OCHRE_MAX_FRAME_SIDE || shot->height > OCHRE_MAX_FRAME_SIDE)
        return "its width and height are not both from 1 to " TEXT_OF(OCHRE_MAX_FRAME_SIDE);
    if (!ochre_vec3_is_finite(ochre_vec3_from_dvec3(shot->target)) ||
        !ochre_vec3_is_finite(ochre_vec3_from_dvec3(shot->position)) || !isfinite(shot->time))
        return "its target, position or time is not finite";
    if (!ochre_vec3_is_finite(ochre_v3(shot->yaw, shot->pitch, shot->distance)) || shot->distance < 0)
        return "its orbit is not finite, or has a negative distance";
    if ((unsigned)shot->fit > OCHRE_FIT_SPHERE) return "its fit is not an ochre_fit";
    if (!(shot->margin >= 0 && shot->margin < 0.5f)) return "its margin is not at least 0 and below 0.5";
    return ochre_camera_problem(&shot->lens);
}

ochre_result shot_take(const ochre_hooks *hooks, const ochre_shot **shot, ochre_shot *spare)
{
    const char *problem = complete(shot, spare);
    if (!problem) problem = shot_problem(*shot);
    return problem ? FAIL(hooks, OCHRE_ERROR_ARGUMENT, "the shot cannot be used: %s", problem) : OCHRE_OK;
}
