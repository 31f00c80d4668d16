#include "kit/studio/view_patterns.h"

#include "base/common.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/report.h"
#include "kit/studio/framing.h"

static const uint32_t SPHERE_SIDE = 512;
static const double TURN = 6.283185307179586;
static const double FRAME_SLACK = 1e-3; /* a clip's length is rounded, and must not gain a frame by it */

dataset_view request_view(const request *request)
{
    const ochre_studio_desc *studio = &request->studio;
    dataset_view view = {request->shot,
                         {request->desc.panorama, studio->clip, studio->variant, studio->environment_rotation,
                          studio->exposure, studio->background, studio->background_color}};
    memcpy(view.files, request->files, sizeof view.files);
    return view;
}

/* Uniform over all rotations (Shoemake, "Uniform random rotations", 1992). */
static ochre_quat random_rotation(uint32_t seed)
{
    double draws[3];
    for (uint32_t i = 0; i < 3; i++)
        draws[i] = (double)(hash_mix((uint64_t)seed << 2 | i) >> 11) * 0x1p-53;
    double first = sqrt(1 - draws[0]);
    double second = sqrt(draws[0]);
    return (ochre_quat){(float)(first * sin(TURN * draws[1])), (float)(first * cos(TURN * draws[1])),
                        (float)(second * sin(TURN * draws[2])), (float)(second * cos(TURN * draws[2]))};
}

/* Each camera is upright. */
static void place_on_sphere(const ochre_dataset_desc *desc, uint32_t index, ochre_shot *shot)
{
    ochre_vec3 back = spread_direction(index, desc->sphere);
    if (desc->seed) back = ochre_quat_rotate(random_rotation(desc->seed), back);
    shot->has_orbit = true;
    shot->yaw = atan2f(back.x, back.z);
    shot->pitch = atan2f(back.y, hypotf(back.x, back.z));
    shot->distance = desc->radius;
    shot->fit = desc->radius > 0 ? OCHRE_FIT_NONE : OCHRE_FIT_SPHERE;
    if (desc->normalize && !shot->has_target) shot->target = (ochre_dvec3){0};
    shot->has_target |= desc->normalize;
    if (!shot->width) shot->width = shot->height = SPHERE_SIDE;
}

/* The light goes round with the camera, as if only the model turned. In a data set it stays, since the views must
 * agree with one another. */
static void place_on_turntable(const request *request, uint32_t index, dataset_view *view)
{
    ochre_shot *shot = &view->shot;
    if (!shot->has_orbit) ochre_shot_set_direction(shot, DEFAULT_YAW_DEGREES, 90 - DEFAULT_PITCH_DEGREES);
    if (shot->fit == OCHRE_FIT_VIEW) shot->fit = OCHRE_FIT_TURN;
    float angle = (float)(TURN * index / request->desc.turntable);
    shot->yaw += angle;
    if (!request->folder) view->look.rotation += angle;
}

bool patterns_need_contents(const request *request)
{
    return request->has_frames && (!request->desc.turntable || request->studio.clip);
}

static ochre_result measure_clip(const ochre_hooks *hooks, const request *request, const ochre_contents *contents,
                                 double *seconds, uint32_t *frames)
{
    uint32_t clip;
    const char *name = contents ? contents->file_name : "the scene";
    TRY(subject_find(hooks, contents, NAMED_ITEMS(contents, clip), request->studio.clip, &clip));
    if (!contents || contents->clip_count == 0)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT,
                    "%s has no clip for --fps to play; --turntable makes frames without one", name);
    *seconds = contents->clips[clip == OCHRE_NONE ? 0 : clip].duration;
    if (request->desc.turntable) return OCHRE_OK;
    double count = fmax(ceil((*seconds - request->shot.time) * request->fps - FRAME_SLACK), 1);
    if (count > MAX_VIEWS)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "%s: the clip is past the limit of %d frames", name, MAX_VIEWS);
    *frames = (uint32_t)count;
    return OCHRE_OK;
}

ochre_result patterns_make(const ochre_hooks *hooks, const request *request, const ochre_contents *contents,
                           view_list *out)
{
    const ochre_dataset_desc *desc = &request->desc;
    uint32_t count = MAX(MAX(desc->sphere, desc->turntable), 1);
    bool plays = patterns_need_contents(request);
    double seconds = 0;
    if (plays) TRY(measure_clip(hooks, request, contents, &seconds, &count));
    *out = (view_list){NEW(hooks, dataset_view, count)};
    if (!out->views) return OCHRE_ERROR_MEMORY;
    for (; out->count < count; out->count++) {
        dataset_view *view = &out->views[out->count];
        *view = request_view(request);
        if (desc->sphere) place_on_sphere(desc, out->count, &view->shot);
        if (desc->turntable) place_on_turntable(request, out->count, view);
        if (!plays) continue;
        double time = view->shot.time + out->count / (double)request->fps;
        view->shot.time = (float)(desc->turntable && seconds > 0 ? fmod(time, seconds) : time);
        view->shot.has_time = true;
    }
    return OCHRE_OK;
}
