#include "kit/studio/shot_camera.h"

#include "base/common.h"

/* A pose says nothing of the scene's scale, which the near and far planes follow. So its target is put as far off as
 * the model, unless it is further already, and the near plane follows the lesser distance. */
static ochre_camera posed_camera(const subject *subject, ochre_box bounds, const ochre_shot *shot)
{
    ochre_vec3 position = ochre_vec3_from_dvec3(ochre_dvec3_sub(shot->position, subject->origin));
    float diagonal = ochre_vec3_length(ochre_box_size(bounds));
    float given = ochre_vec3_length(shot->lens.target);
    float reach = diagonal > 0 ? fmaxf(ochre_vec3_distance(position, ochre_box_center(bounds)), diagonal / 4) : given;
    return (ochre_camera){
        .position = position,
        .target = ochre_vec3_add(position, ochre_vec3_scale(shot->lens.target, fmaxf(reach / given, 1))),
        .up = shot->lens.up,
        .fov_y = ochre_radians(DEFAULT_FOV_DEGREES),
        .z_near = ochre_camera_resolve(&(ochre_camera){.target.z = fminf(reach, given)}).z_near,
    };
}

/* A picture that is narrower than the camera sees more above and below, in place of less at the sides. */
static ochre_camera model_camera(const subject *subject, uint32_t index, const ochre_shot *shot)
{
    ochre_camera camera = ochre_player_camera_relative(subject->player, index, subject->origin);
    float widening = subject->contents->cameras[index].aspect / ((float)shot->width / (float)shot->height);
    if (widening <= 1 || shot->lens.aspect > 0) return camera;
    if (camera.ortho_half_height > 0)
        camera.ortho_half_height *= widening;
    else
        camera.fov_y = fminf(2 * atanf(widening * tanf(camera.fov_y / 2)), nextafterf(OCHRE_PI, 0));
    return camera;
}

static ochre_camera orbit_camera(orbit orbit, ochre_box bounds)
{
    if (orbit.distance == 0) {
        /* The same eye, circling a point ahead of it, so that the near plane and a viewer suit the model's size. */
        ochre_vec3 forward = ochre_quat_rotate(ochre_quat_euler(orbit.yaw, -orbit.pitch, 0), ochre_v3(0, 0, -1));
        orbit.distance = ochre_vec3_length(ochre_box_size(bounds)) / 4;
        orbit.target = ochre_vec3_add(orbit.target, ochre_vec3_scale(forward, orbit.distance));
    }
    ochre_camera camera = ochre_camera_orbit(orbit.target, orbit.yaw, orbit.pitch, orbit.distance);
    camera.fov_y = ochre_radians(DEFAULT_FOV_DEGREES);
    return camera;
}

/* Intrinsics and projections, which alone have an aspect, replace the whole lens. */
static ochre_camera with_lens(ochre_camera camera, const ochre_camera *lens)
{
    if (lens->fov_y != 0) camera.fov_y = lens->fov_y;
    if (lens->aspect > 0 || lens->ortho_half_height > 0) {
        if (camera.ortho_half_height > 0 || lens->ortho_half_height > 0) camera.z_near = 0;
        camera.ortho_half_height = lens->ortho_half_height;
        camera.aspect = lens->aspect;
    }
    camera.shift = lens->shift;
    if (lens->z_near != 0) camera.z_near = lens->z_near;
    if (lens->z_far != 0) camera.z_far = lens->z_far;
    return camera;
}

ochre_result shot_camera(framing *framing, const subject *subject, ochre_box bounds, const ochre_shot *shot,
                         ochre_camera *out)
{
    ochre_shot sized = *shot;
    ochre_shot_size(shot, subject->contents, &sized.width, &sized.height);
    if (shot->has_pose) {
        *out = posed_camera(subject, bounds, shot);
    } else if (shot->camera) {
        uint32_t index;
        TRY(subject_find(ochre_get_hooks(subject->gfx), subject->contents, NAMED_ITEMS(subject->contents, camera),
                         shot->camera, &index));
        *out = model_camera(subject, index, &sized);
    } else {
        orbit orbit;
        TRY(framing_orbit(framing, subject, &sized, &orbit));
        *out = orbit_camera(orbit, bounds);
    }
    *out = with_lens(*out, &shot->lens);
    return OCHRE_OK;
}
