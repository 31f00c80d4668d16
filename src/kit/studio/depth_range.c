#include "kit/studio/depth_range.h"

#include "base/common.h"
#include "base/file.h"
#include "base/report.h"
#include "kit/studio/studio.h"

static const double MOST_STEPS = UINT16_MAX;

/* No surface is farther from the eye. A clip may carry the model anywhere. */
static double reach_of(const subject *subject, const dataset_view *view, ochre_vec3 eye)
{
    const ochre_contents *contents = subject->contents;
    if (!contents || subject_clip(subject, shot_time(&view->shot)) != OCHRE_NONE) return INFINITY;
    ochre_box box = contents->relative_bounds;
    ochre_dvec3 offset = ochre_dvec3_sub(subject->origin, contents->origin);
    eye = ochre_vec3_add(eye, ochre_v3((float)offset.x, (float)offset.y, (float)offset.z));
    return ochre_vec3_length(ochre_vec3_max(ochre_vec3_sub(box.max, eye), ochre_vec3_sub(eye, box.min)));
}

ochre_result depth_find_risks(easel *easel, const plan *plan, uint16_t *risky, uint32_t *count)
{
    *count = 0;
    for (uint32_t i = plan->first; i < plan->end; i++) {
        const dataset_view *view = &plan->list.views[i];
        if (!(plan->wanted[i] & 1u << OCHRE_OUTPUT_DEPTH) || !file_has_extension(view->files[FILE_DEPTH], ".png"))
            continue;
        ochre_camera camera;
        TRY(easel_pose(easel, &view->look));
        TRY(ochre_studio_aim(easel->studio, &view->shot, &camera));
        double reach = reach_of(&easel->studio->subject, view, camera.position) / plan->space.unit;
        if (reach * plan->list.depth_scale < MOST_STEPS) continue;
        risky[i] = 1u << OCHRE_OUTPUT_DEPTH;
        ++*count;
    }
    return OCHRE_OK;
}

ochre_result depth_check(const plan *plan, const dataset_view *view, const ochre_image *depth)
{
    const float *values = depth->pixels;
    float most = 0;
    for (size_t i = 0; i < (size_t)depth->width * depth->height; i++)
        most = MAX(most, values[i]);
    double farthest = most / plan->space.unit;
    if (round(farthest * plan->list.depth_scale) <= MOST_STEPS) return OCHRE_OK;
    return FAIL(plan->hooks, OCHRE_ERROR_LIMIT,
                "%s: a depth of %g does not fit in a PNG's 16 bits at a scale of %g; give a smaller --depth-scale, %s"
                "or a .exr or .npy file",
                view->files[FILE_DEPTH], farthest, plan->list.depth_scale,
                plan->list.is_normalized ? "" : "--normalize, ");
}
