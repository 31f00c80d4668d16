/* Cameras, and the mapping between the world and a view. None of this needs a context. */
#ifndef OCHRE_CAMERA_H
#define OCHRE_CAMERA_H

#include "math.h"

/* The defaults follow the distance from position to target, so that a scene of any size works unchanged. */
typedef struct ochre_camera {
    ochre_vec3 position;
    ochre_vec3 target;
    ochre_vec3 up;           /* zero: +Y. Looking straight along it works: the top of the view is then -Z */
    float fov_y;             /* radians; zero: 60 degrees */
    float ortho_half_height; /* above zero, the camera is orthographic and sees this far above its centre */
    float z_near;            /* zero: a thousandth of the distance to the target; at the camera when orthographic */
    float z_far;      /* zero: no limit; when orthographic, 100 times the larger of that distance and the height */
    float aspect;     /* the width of what it sees over the height; zero: the picture's, which makes pixels square */
    ochre_vec2 shift; /* slides what it sees right and up, by these shares of its width and height, without turning */

    /* What `position` and `target` are measured from, in a large world. Zero: the scene's origin. */
    ochre_dvec3 origin;

    uint32_t ignored_layers; /* a bit for each layer whose draws it does not see, though it sees their shadows */
    uint32_t padding;
} ochre_camera;

/* Null if the camera can be used; otherwise a sentence fragment that says what is wrong with it. */
OCHRE_API const char *ochre_camera_problem(const ochre_camera *camera);

/* The same camera with each default filled in. No far limit becomes INFINITY. */
OCHRE_API ochre_camera ochre_camera_resolve(const ochre_camera *camera);

/* A calibrated pinhole, as OpenCV defines it: in pixels, with the first pixel's centre at (0, 0) and +Y down. */
typedef struct ochre_intrinsics {
    float fx, fy, cx, cy;
    uint32_t width, height; /* of the pictures that they were measured on */
} ochre_intrinsics;

/* Sets fov_y, aspect and shift. Bad intrinsics give a camera that ochre_camera_problem refuses. */
OCHRE_API ochre_camera ochre_camera_with_intrinsics(ochre_camera camera, ochre_intrinsics intrinsics);

typedef enum ochre_clip_depth {
    OCHRE_CLIP_DEPTH_FROM_ZERO,      /* to 1, reversed or not, as in Vulkan, Direct3D and Metal */
    OCHRE_CLIP_DEPTH_FROM_MINUS_ONE, /* to 1, as in OpenGL */
} ochre_clip_depth;

/* Takes all but the position, target and up from a perspective or orthographic matrix that looks along -Z. Its +Y may
 * point up or down. Returns null, or a sentence fragment that says why the matrix cannot be used. */
OCHRE_API const char *ochre_camera_set_projection(ochre_camera *camera, ochre_mat4 clip_from_view,
                                                  ochre_clip_depth depth);

/* View space has +X to the right and +Y up, and looks along -Z. */
OCHRE_API ochre_mat4 ochre_camera_view_from_world(const ochre_camera *camera);

/* Vulkan's clip space with reversed depth: +Y is down, and depth is 1 at the near plane and 0 at the far one. */
OCHRE_API ochre_mat4 ochre_camera_clip_from_view(const ochre_camera *camera, float aspect);

/* Looks at `target` from `distance` away, with no roll. `yaw` turns the eye from +Z towards +X, and `pitch` raises it.
 * At a distance of zero the eye is at `target`, and looks the same way as it would from further back. */
OCHRE_API ochre_camera ochre_camera_orbit(ochre_vec3 target, float yaw, float pitch, float distance);

/* The camera whose picture is what `eye` sees in a flat mirror: OCHRE_SHAPE_QUAD under a matrix with no shear. It looks
 * out from behind the glass, so show the picture flipped left to right. Returns false, and leaves `out` alone, when the
 * eye cannot see the mirror's front. */
OCHRE_API bool ochre_camera_mirror(ochre_vec3 eye, ochre_mat4 world_from_quad, ochre_camera *out);

/* Places in a view are in the units of `view_size`, from its top left corner: the first pixel's centre is (0.5, 0.5).
 * The point is measured from the camera's `origin`, as are the results of every function here. Returns false, and
 * leaves `out` alone, for a point behind the camera. */
OCHRE_API bool ochre_camera_project(const ochre_camera *camera, ochre_vec2 view_size, ochre_vec3 point,
                                    ochre_vec2 *out);

/* The ray that a place in the view sees, with a unit direction. It starts at the eye; when orthographic, at the near
 * plane. */
OCHRE_API ochre_ray ochre_camera_screen_ray(const ochre_camera *camera, ochre_vec2 view_size, ochre_vec2 place);

/* What a camera sees: the points with dot(plane.xyz, point) + plane.w >= 0 for all six planes. */
typedef struct ochre_frustum {
    ochre_vec4 planes[6]; /* left, right, bottom, top, near, far; unit normals */
} ochre_frustum;

OCHRE_API ochre_frustum ochre_camera_frustum(const ochre_camera *camera, float aspect);

/* From a matrix to the clip space of ochre_camera_clip_from_view. Any that gives depths from 0 to 1 will do for tests.
 */
OCHRE_API ochre_frustum ochre_frustum_of(ochre_mat4 clip_from_world);

/* Bit 0 of an index means right, bit 1 top and bit 2 far. The far ones lie at most `max_depth` past the near ones. */
OCHRE_API void ochre_frustum_corners(const ochre_frustum *frustum, float max_depth, ochre_vec3 corners[8]);

OCHRE_API bool ochre_frustum_sees_point(const ochre_frustum *frustum, ochre_vec3 point);

/* False only for what is surely out of sight: a shape just past a corner may give true. */
OCHRE_API bool ochre_frustum_sees_sphere(const ochre_frustum *frustum, ochre_vec3 center, float radius);
OCHRE_API bool ochre_frustum_sees_box(const ochre_frustum *frustum, ochre_box box);

#endif
