/* Cameras that follow the mouse and the keyboard. */
#include <ochre/app.h>

static const float ORBIT_RADIANS_PER_UNIT = 0.006f;
static const float ZOOM_PER_NOTCH = 0.88f;
static const float LEAST_DISTANCE = 1e-30f;
static const float GREATEST_DISTANCE = 1e30f;
static const float LEAST_DISTANCE_PER_TARGET = 1e-5f; /* nearer, floats cannot tell the eye from the target */
static const float FIT_MARGIN = 1.06f;

static const float FLY_RADIANS_PER_UNIT = 0.003f;
static const float FLY_DEFAULT_SPEED = 10;
static const float FLY_SHIFT_FACTOR = 4;

static float clamp_pitch(float pitch)
{
    return fminf(fmaxf(pitch, -OCHRE_PI / 2), OCHRE_PI / 2);
}

static bool shift_is_held(const ochre_input *input)
{
    ochre_switch left = input->keys[OCHRE_KEY_LEFT_SHIFT];
    ochre_switch right = input->keys[OCHRE_KEY_RIGHT_SHIFT];
    return left.down || left.released || right.down || right.released;
}

ochre_camera ochre_orbit_camera(const ochre_orbit *orbit)
{
    ochre_camera camera = ochre_camera_orbit(orbit->target, orbit->yaw, orbit->pitch, orbit->distance);
    camera.fov_y = orbit->fov_y;
    return camera;
}

static ochre_quat orbit_rotation(const ochre_orbit *orbit)
{
    return ochre_quat_euler(orbit->yaw, -orbit->pitch, 0);
}

/* Half the view's height at a distance of 1. */
static float orbit_half_height(const ochre_orbit *orbit)
{
    return tanf(ochre_camera_resolve(&(ochre_camera){.fov_y = orbit->fov_y}).fov_y / 2);
}

bool ochre_orbit_update(ochre_orbit *orbit, const ochre_app *app)
{
    const ochre_input *input = &app->input;
    ochre_vec2 turn = input->drag[OCHRE_BUTTON_LEFT];
    ochre_vec2 pan = ochre_vec2_add(input->drag[OCHRE_BUTTON_MIDDLE], input->drag[OCHRE_BUTTON_RIGHT]);
    if (shift_is_held(input)) {
        pan = ochre_vec2_add(pan, turn);
        turn = ochre_v2(0, 0);
    }
    if (ochre_vec2_length(turn) == 0 && ochre_vec2_length(pan) == 0 && input->wheel == 0) return false;

    /* What lies at the target's depth stays under the pointer. */
    float world_per_unit = 2 * orbit->distance * orbit_half_height(orbit) / app->size.y;
    ochre_vec3 slide = {-pan.x * world_per_unit, pan.y * world_per_unit, 0};
    orbit->target = ochre_vec3_add(orbit->target, ochre_quat_rotate(orbit_rotation(orbit), slide));

    orbit->yaw = remainderf(orbit->yaw - turn.x * ORBIT_RADIANS_PER_UNIT, 2 * OCHRE_PI);
    orbit->pitch = clamp_pitch(orbit->pitch + turn.y * ORBIT_RADIANS_PER_UNIT);

    float least = fmaxf(LEAST_DISTANCE, LEAST_DISTANCE_PER_TARGET * ochre_vec3_length(orbit->target));
    if (input->wheel != 0)
        orbit->distance = fminf(fmaxf(orbit->distance * powf(ZOOM_PER_NOTCH, input->wheel), least), GREATEST_DISTANCE);
    return true;
}

void ochre_orbit_fit(ochre_orbit *orbit, ochre_box box, float aspect)
{
    ochre_quat view_from_world = ochre_quat_conjugate(orbit_rotation(orbit));
    float half_height = orbit_half_height(orbit);
    float distance = 0;
    for (int i = 0; i < 8 && !ochre_box_is_empty(box); i++) {
        ochre_vec3 corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                             i & 4 ? box.max.z : box.min.z};
        ochre_vec3 seen = ochre_quat_rotate(view_from_world, ochre_vec3_sub(corner, orbit->target));
        float needed = fmaxf(fabsf(seen.x) / aspect, fabsf(seen.y)) / half_height;
        distance = fmaxf(distance, FIT_MARGIN * (seen.z + needed));
    }
    orbit->distance = distance > 0 ? distance : 1;
}

ochre_vec3 ochre_fly_forward(const ochre_fly *fly)
{
    return ochre_quat_rotate(ochre_quat_euler(fly->yaw, fly->pitch, 0), ochre_v3(0, 0, -1));
}

/* A tap between two frames counts for one of them. */
static float key_axis(const ochre_input *input, ochre_key negative, ochre_key positive)
{
    const ochre_switch *keys = input->keys;
    return (float)((keys[positive].down || keys[positive].pressed) - (keys[negative].down || keys[negative].pressed));
}

void ochre_fly_update(ochre_fly *fly, const ochre_app *app)
{
    const ochre_input *input = &app->input;
    ochre_vec2 turn = fly->always_look && app->capture_mouse ? input->motion : input->drag[OCHRE_BUTTON_RIGHT];
    fly->yaw = remainderf(fly->yaw - turn.x * FLY_RADIANS_PER_UNIT, 2 * OCHRE_PI);
    fly->pitch = clamp_pitch(fly->pitch - turn.y * FLY_RADIANS_PER_UNIT);

    ochre_vec3 wish = {key_axis(input, OCHRE_KEY_A, OCHRE_KEY_D), 0, key_axis(input, OCHRE_KEY_W, OCHRE_KEY_S)};
    wish = ochre_quat_rotate(ochre_quat_euler(fly->yaw, fly->pitch, 0), wish);
    wish.y += key_axis(input, OCHRE_KEY_Q, OCHRE_KEY_E);
    float speed = (fly->speed != 0 ? fly->speed : FLY_DEFAULT_SPEED) * (shift_is_held(input) ? FLY_SHIFT_FACTOR : 1);
    fly->position = ochre_vec3_add(fly->position, ochre_vec3_scale(ochre_vec3_normalize(wish), speed * app->delta));
}

void ochre_fly_look_at(ochre_fly *fly, ochre_vec3 point)
{
    ochre_vec3 sight = ochre_vec3_sub(point, fly->position);
    float level = hypotf(sight.x, sight.z);
    if (level > 0) fly->yaw = atan2f(-sight.x, -sight.z);
    fly->pitch = atan2f(sight.y, level);
}

ochre_camera ochre_fly_camera(const ochre_fly *fly)
{
    return ochre_orbit_camera(&(ochre_orbit){fly->position, fly->yaw, -fly->pitch, 0, fly->fov_y});
}
