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
    float z_far; /* zero: no limit; when orthographic, 100 times the larger of that distance and the height */
} ochre_camera;

/* Null if the camera can be used; otherwise a sentence fragment that says what is wrong with it. */
OCHRE_API const char *ochre_camera_problem(const ochre_camera *camera);

/* The same camera with each default filled in. No far limit becomes INFINITY. */
OCHRE_API ochre_camera ochre_camera_resolve(const ochre_camera *camera);

/* View space has +X to the right and +Y up, and looks along -Z. */
OCHRE_API ochre_mat4 ochre_camera_view_from_world(const ochre_camera *camera);

/* Vulkan's clip space with reversed depth: +Y is down, and depth is 1 at the near plane and 0 at the far one. */
OCHRE_API ochre_mat4 ochre_camera_clip_from_view(const ochre_camera *camera, float aspect);

#endif
