/* The camera: placed by the shot, until the mouse or the keys take over from where it stands. */
#include "viewer/viewer.h"

static const float CROSSING_SECONDS = 8;    /* in which a walk covers the model's diagonal */
static const float FOCUS_SHARE = 0.5f;      /* of the way to a point that is left after a double click on it */
static const float FURTHEST_ZOOM_DEPTH = 2; /* in distances to the target: a sky dome would make each notch a leap */

ochre_result camera_aim(viewer *viewer)
{
    index_text index;
    ochre_get_size(viewer->app->gfx, &viewer->shot.width, &viewer->shot.height);
    ochre_shot shot = viewer->shot;
    shot.camera = index_as_text(viewer->file_camera, &index);
    if (!shot.width || !shot.height) shot.width = shot.height = 0; /* minimised */
    viewer->steering = STEERING_NONE;
    return ochre_studio_aim(viewer->studio, &shot, &viewer->camera);
}

/* A file's camera follows the clip, and any shot follows the window's shape. */
void camera_keep_aim(viewer *viewer)
{
    uint32_t width;
    uint32_t height;
    ochre_get_size(viewer->app->gfx, &width, &height);
    bool is_resized = width != viewer->shot.width || height != viewer->shot.height;
    if (viewer->steering == STEERING_NONE && (is_resized || viewer->file_camera != OCHRE_NONE)) camera_aim(viewer);
}

/* A camera that looks straight down does not show its yaw, so an orbit that was given keeps its own. */
ochre_orbit camera_as_orbit(const viewer *viewer)
{
    if (viewer->steering == STEERING_ORBIT) return viewer->orbit;
    const ochre_camera *camera = &viewer->camera;
    ochre_fly eye = {camera->position, viewer->shot.yaw, -viewer->shot.pitch};
    if (!viewer->shot.has_orbit || viewer->file_camera != OCHRE_NONE || viewer->steering == STEERING_WALK)
        ochre_fly_look_at(&eye, camera->target);
    return (ochre_orbit){camera->target, eye.yaw, -eye.pitch, ochre_vec3_distance(camera->position, camera->target),
                         camera->fov_y};
}

/* The surface there, if it is no deeper than `furthest` times the target; or else a point at the target's depth. */
static ochre_vec3 point_under_pointer(const viewer *viewer, float furthest)
{
    const ochre_camera *camera = &viewer->camera;
    ochre_ray ray = ochre_camera_screen_ray(camera, viewer->app->size, viewer->app->input.mouse);
    ochre_vec3 forward = ochre_vec3_normalize(ochre_vec3_sub(camera->target, camera->position));
    float length =
        ochre_vec3_dot(ochre_vec3_sub(camera->target, ray.origin), forward) / ochre_vec3_dot(ray.direction, forward);
    ochre_hit hit;
    if (surface_under_pointer(viewer, &hit))
        length = fminf(ochre_vec3_distance(ray.origin, hit.point), furthest * length);
    return ochre_vec3_add(ray.origin, ochre_vec3_scale(ray.direction, length));
}

static void follow_mouse(viewer *viewer)
{
    const ochre_app *app = viewer->app;
    ochre_orbit orbit = camera_as_orbit(viewer);
    float before = orbit.distance;
    bool focuses = app->input.double_click && !app->mouse_on_panel;
    if (!ochre_orbit_update(&orbit, app) && !focuses) return;
    /* Scaling the whole orbit about a point leaves that point where it was on the screen. */
    if (orbit.distance != before)
        orbit.target =
            ochre_vec3_lerp(point_under_pointer(viewer, FURTHEST_ZOOM_DEPTH), orbit.target, orbit.distance / before);
    if (focuses) {
        orbit.target = point_under_pointer(viewer, INFINITY);
        orbit.distance = FOCUS_SHARE * ochre_vec3_distance(viewer->camera.position, orbit.target);
    }
    ochre_camera camera = ochre_orbit_camera(&orbit);
    if (ochre_camera_problem(&camera)) return;
    viewer->steering = STEERING_ORBIT;
    viewer->file_camera = OCHRE_NONE;
    viewer->orbit = orbit;
    viewer->camera = camera;
}

static bool is_stepping(const ochre_input *input)
{
    static const ochre_key keys[] = {OCHRE_KEY_W, OCHRE_KEY_A, OCHRE_KEY_S, OCHRE_KEY_D, OCHRE_KEY_Q, OCHRE_KEY_E};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (input->keys[keys[i]].down || input->keys[keys[i]].pressed) return true;
    return false;
}

/* The camera keeps its lens, and how far ahead it looks. */
static void follow_walk(viewer *viewer)
{
    ochre_app either_button = *viewer->app;
    ochre_vec2 *drag = either_button.input.drag;
    ochre_vec2 turn = drag[OCHRE_BUTTON_RIGHT] = ochre_vec2_add(drag[OCHRE_BUTTON_LEFT], drag[OCHRE_BUTTON_RIGHT]);
    if (!is_stepping(&either_button.input) && turn.x == 0 && turn.y == 0) return;

    ochre_camera *camera = &viewer->camera;
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    float ahead = ochre_vec3_distance(camera->position, camera->target);
    float span = contents ? ochre_vec3_length(ochre_box_size(contents->bounds)) : 2 * ahead;
    ochre_fly fly = {camera->position, .speed = span / CROSSING_SECONDS};
    ochre_fly_look_at(&fly, camera->target);
    ochre_fly_update(&fly, &either_button);
    camera->position = fly.position;
    camera->target = ochre_vec3_add(fly.position, ochre_vec3_scale(ochre_fly_forward(&fly), ahead));
    camera->up = ochre_v3(0, 1, 0);
    viewer->steering = STEERING_WALK;
    viewer->file_camera = OCHRE_NONE;
}

bool camera_follow_input(viewer *viewer)
{
    const ochre_input *input = &viewer->app->input;
    bool steps = is_stepping(input);
    if (steps || (viewer->steering == STEERING_WALK && input->wheel == 0 && !input->double_click))
        follow_walk(viewer);
    else
        follow_mouse(viewer);
    return steps;
}
