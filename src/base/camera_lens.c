/* Cameras from other people's descriptions of a lens. */
#include <ochre/camera.h>

#include "base/common.h"

ochre_camera ochre_camera_with_intrinsics(ochre_camera camera, ochre_intrinsics intrinsics)
{
    float width = (float)intrinsics.width;
    float height = (float)intrinsics.height;
    camera.ortho_half_height = 0;
    camera.fov_y = 2 * atanf(height / (2 * intrinsics.fy));
    camera.aspect = (width / intrinsics.fx) / (height / intrinsics.fy);
    camera.shift = ochre_v2(0.5f - (intrinsics.cx + 0.5f) / width, (intrinsics.cy + 0.5f) / height - 0.5f);
    /* Zeroes would select the defaults. */
    if (camera.fov_y == 0 || camera.aspect == 0) camera.fov_y = NAN;
    return camera;
}

/* The distance ahead at which the matrix gives this depth. */
static float distance_at(const float *m, float depth)
{
    float divisor = m[10] - depth * m[11];
    return divisor == 0 ? INFINITY : (m[14] - depth * m[15]) / divisor;
}

const char *ochre_camera_set_projection(ochre_camera *camera, ochre_mat4 clip_from_view, ochre_clip_depth depth)
{
    float *m = clip_from_view.m;
    bool is_orthographic = m[11] == 0;
    float w = is_orthographic ? m[15] : -m[11];
    if (m[3] != 0 || m[7] != 0 || !(w > 0) || (!is_orthographic && m[15] != 0))
        return "it is neither a perspective nor an orthographic matrix that looks along -Z, in column-major order";
    for (size_t i = 0; i < COUNT_OF(clip_from_view.m); i++)
        m[i] /= w;
    const float *unused = &m[is_orthographic ? 8 : 12];
    if (m[1] != 0 || m[4] != 0 || unused[0] != 0 || unused[1] != 0)
        return "it is skewed, or holds a rotation or a move";
    if (m[2] != 0 || m[6] != 0) return "its near plane is oblique";
    if (!(m[0] > 0) || m[5] == 0) return "it mirrors or flattens the picture";

    ochre_camera result = *camera;
    result.ortho_half_height = is_orthographic ? 1 / fabsf(m[5]) : 0;
    result.fov_y = is_orthographic ? 0 : 2 * atanf(1 / fabsf(m[5]));
    result.aspect = fabsf(m[5]) / m[0];
    ochre_vec2 center = is_orthographic ? ochre_v2(-m[12], -m[13]) : ochre_v2(m[8], m[9]);
    result.shift = ochre_v2(center.x / 2, (m[5] > 0 ? center.y : -center.y) / 2);
    float ends[] = {distance_at(m, depth == OCHRE_CLIP_DEPTH_FROM_MINUS_ONE ? -1.0f : 0.0f), distance_at(m, 1)};
    /* A matrix with no far plane may be nudged past infinity, which comes out behind the eye. */
    for (size_t i = 0; !is_orthographic && i < COUNT_OF(ends); i++)
        if (ends[i] < 0) ends[i] = INFINITY;
    result.z_near = MIN(ends[0], ends[1]);
    result.z_far = MAX(ends[0], ends[1]);
    const char *problem = ochre_camera_problem(&result);
    if (!problem) *camera = result;
    return problem;
}
