/* ochre view: a studio in a window. */
#include "load.h"
#include "settings.h"
#include "showcase.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const float CLIP_FADE_SECONDS = 0.25f;
static const float CROSSING_SECONDS = 8; /* in which a walk covers the model's diagonal */

static const struct {
    const char *title;
    ochre_light_mode next;
} LIGHTS[] = {
    [OCHRE_LIGHT_MODE_DIRECT] = {"", OCHRE_LIGHT_MODE_LIVE},
    [OCHRE_LIGHT_MODE_LIVE] = {" - live", OCHRE_LIGHT_MODE_TRACED},
    [OCHRE_LIGHT_MODE_TRACED] = {" - traced", OCHRE_LIGHT_MODE_DIRECT},
};

typedef struct viewer {
    const options *options;
    ochre_asset *first_asset; /* read before the window opens, and freed once they are uploaded */
    ochre_image first_panorama;
    showcase showcase;
    ochre_studio *studio;

    ochre_shot shot;
    ochre_camera camera;
    bool is_steered; /* the mouse has taken over from the shot */
    ochre_orbit orbit;
    bool is_walking;               /* the keys have, and a drag then turns the head */
    uint32_t variant, file_camera; /* each may be OCHRE_NONE */
    bool paused;
    bool shows_settings;
    uint32_t finished_frames;
} viewer;

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static uint32_t playing_clip(const viewer *viewer)
{
    ochre_player *player = ochre_studio_player(viewer->studio);
    return player ? ochre_player_playback(player, 0).clip : OCHRE_NONE;
}

static ochre_light_mode light_of(const ochre_context *gfx)
{
    return ochre_get_view(gfx).light;
}

static void set_light(ochre_context *gfx, ochre_light_mode light)
{
    ochre_view view = ochre_get_view(gfx);
    view.light = light;
    ochre_set_view(gfx, &view);
}

/* The statistics are a few frames old, so a finished picture that has just changed looks finished still. */
static bool is_refining(const ochre_app *app, viewer *viewer)
{
    static const uint32_t frames_needed[] = {[OCHRE_LIGHT_MODE_LIVE] = 120, [OCHRE_LIGHT_MODE_TRACED] = 4};
    const ochre_view view = ochre_get_view(app->gfx);
    bool is_finished =
        view.light != OCHRE_LIGHT_MODE_TRACED || ochre_get_stats(app->gfx).traced_samples >= view.tracing.sample_limit;
    viewer->finished_frames = is_finished && !app->still ? viewer->finished_frames + 1 : 0;
    return viewer->finished_frames < frames_needed[view.light];
}

/* For another model or panorama. */
static void renew_view(ochre_app *app, const viewer *viewer)
{
    ochre_light_mode light = light_of(app->gfx);
    ochre_studio_set_view(viewer->studio, false);
    set_light(app->gfx, light);
}

static void show_title(ochre_app *app, const viewer *viewer)
{
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    uint32_t playing = playing_clip(viewer);
    char clip[256] = "";
    if (contents && playing != OCHRE_NONE)
        snprintf(clip, sizeof clip, " - clip %u: %s%s", playing, contents->clips[playing].name,
                 viewer->paused ? " (paused)" : "");
    else if (contents && contents->clip_count)
        snprintf(clip, sizeof clip, " - Space plays");
    const char *variant = contents && viewer->variant != OCHRE_NONE ? contents->variants[viewer->variant].name : "";
    ochre_attachment show = ochre_get_view(app->gfx).show;
    char title[1024];
    snprintf(title, sizeof title, "%s%s%s%s%s%s%s - Ochre", contents ? base_name(contents->file_name) : "Showcase",
             *variant ? " - " : "", variant, clip, show ? " - " : "", show ? ATTACHMENT_NAMES[show] : "",
             LIGHTS[light_of(app->gfx)].title);
    char safe[sizeof title];
    ochre_escape_text(title, safe, sizeof safe);
    ochre_app_set_title(app, safe);
}

/* Puts the camera back, for the window as it is now. */
static ochre_result aim(const ochre_app *app, viewer *viewer)
{
    char index[16];
    snprintf(index, sizeof index, "%u", viewer->file_camera);
    ochre_shot shot = viewer->shot;
    shot.camera = viewer->file_camera == OCHRE_NONE ? NULL : index;
    ochre_get_size(app->gfx, &shot.width, &shot.height);
    if (!shot.width || !shot.height) shot.width = shot.height = 0; /* minimised */
    viewer->is_steered = false;
    viewer->is_walking = false;
    return ochre_studio_aim(viewer->studio, &shot, &viewer->camera);
}

static void free_first(viewer *viewer)
{
    ochre_asset_free(viewer->first_asset);
    viewer->first_asset = NULL;
    ochre_image_free(&viewer->first_panorama);
}

static ochre_result init(ochre_app *app)
{
    viewer *viewer = app->user;
    ochre_studio_scene scene = showcase_scene(&viewer->showcase);
    ochre_studio_desc desc = viewer->options->studio;
    desc.asset = viewer->first_asset;
    desc.scene = &scene;
    desc.panorama = viewer->first_panorama.pixels ? &viewer->first_panorama : NULL;
    desc.loop = true;
    OCHRE_TRY(ochre_studio_create(app->gfx, &desc, &viewer->studio));
    free_first(viewer);
    OCHRE_TRY(ochre_studio_aim(viewer->studio, &viewer->shot, &viewer->camera)); /* names a camera that is missing */
    viewer->variant = ochre_find_variant(ochre_studio_contents(viewer->studio), desc.variant);
    viewer->file_camera = ochre_find_camera(ochre_studio_contents(viewer->studio), viewer->shot.camera);
    OCHRE_TRY(aim(app, viewer));
    ochre_set_camera(app->gfx, &viewer->camera);
    ochre_studio_set_view(viewer->studio, app->headless);
    show_title(app, viewer);
    return OCHRE_OK;
}

static bool is_panorama(const char *path)
{
    static const char *const extensions[] = {".hdr", ".exr", ".png", ".jpg", ".jpeg", ".webp"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(extensions); i++)
        if (strcasecmp(dot, extensions[i]) == 0) return true;
    return false;
}

/* A file that cannot be opened has been reported, and leaves the scene as it was. */
static void open_dropped(ochre_app *app, viewer *viewer, const char *path)
{
    if (is_panorama(path)) {
        ochre_image panorama;
        if (ochre_image_load(ochre_get_hooks(app->gfx), path, &panorama) != OCHRE_OK) return;
        if (ochre_studio_set_panorama(viewer->studio, &panorama) == OCHRE_OK) renew_view(app, viewer);
        ochre_image_free(&panorama);
        return;
    }
    ochre_asset *asset;
    if (load_asset(viewer->options, path, &asset) != OCHRE_OK) return;
    if (ochre_studio_set_asset(viewer->studio, asset) == OCHRE_OK) {
        viewer->shot = ochre_shot_default();
        viewer->shot.lens = viewer->options->shot.lens;
        viewer->variant = viewer->file_camera = OCHRE_NONE;
        viewer->paused = false;
        aim(app, viewer);
        showcase_set_mood(app->gfx, false, false);
        renew_view(app, viewer);
    }
    ochre_asset_free(asset);
}

/* Steps through `count` things and then OCHRE_NONE, which wraps round to zero. */
static uint32_t next_or_none(uint32_t index, uint32_t count)
{
    return index + 1 < count ? index + 1 : OCHRE_NONE;
}

static void switch_clip(viewer *viewer, uint32_t count, bool forwards)
{
    uint32_t clip = playing_clip(viewer);
    clip = forwards ? (clip + 1) % count : (clip == OCHRE_NONE || clip == 0 ? count : clip) - 1;
    viewer->paused = false;
    ochre_player_play(ochre_studio_player(viewer->studio), clip, &(ochre_play_options){.fade = CLIP_FADE_SECONDS});
}

static void switch_variant(viewer *viewer, uint32_t count)
{
    viewer->variant = next_or_none(viewer->variant, count);
    char index[16];
    snprintf(index, sizeof index, "%u", viewer->variant);
    ochre_studio_set_variant(viewer->studio, viewer->variant == OCHRE_NONE ? NULL : index);
}

static void follow_model_keys(const ochre_app *app, viewer *viewer, const ochre_contents *contents)
{
    const ochre_switch *keys = app->input.keys;
    if (keys[OCHRE_KEY_V].pressed) switch_variant(viewer, contents->variant_count);
    if (keys[OCHRE_KEY_C].pressed) {
        viewer->file_camera = next_or_none(viewer->file_camera, contents->camera_count);
        aim(app, viewer);
    }
    if (contents->clip_count == 0) return;
    if (keys[OCHRE_KEY_SPACE].pressed) viewer->paused = !viewer->paused;
    if (keys[OCHRE_KEY_RIGHT].pressed || (keys[OCHRE_KEY_SPACE].pressed && playing_clip(viewer) == OCHRE_NONE))
        switch_clip(viewer, contents->clip_count, true);
    if (keys[OCHRE_KEY_LEFT].pressed) switch_clip(viewer, contents->clip_count, false);
}

/* A camera that looks straight down does not show its yaw, so an orbit that was given keeps its own. */
static ochre_orbit orbit_of_camera(const viewer *viewer)
{
    const ochre_camera *camera = &viewer->camera;
    ochre_fly eye = {camera->position, viewer->shot.yaw, -viewer->shot.pitch};
    if (!viewer->shot.has_orbit || viewer->file_camera != OCHRE_NONE) ochre_fly_look_at(&eye, camera->target);
    return (ochre_orbit){camera->target, eye.yaw, -eye.pitch, ochre_vec3_distance(camera->position, camera->target),
                         camera->fov_y};
}

/* Moving the mouse takes over from the shot, starting where its camera stands. */
static void follow_mouse(const ochre_app *app, viewer *viewer)
{
    if (!viewer->is_steered) viewer->orbit = orbit_of_camera(viewer);
    if (!ochre_orbit_update(&viewer->orbit, app)) return;
    viewer->is_steered = true;
    viewer->file_camera = OCHRE_NONE;
    viewer->camera = ochre_orbit_camera(&viewer->orbit);
}

/* Returns whether it is moving. The camera keeps its lens, and how far ahead it looks. */
static bool follow_walk(const ochre_app *app, viewer *viewer)
{
    static const ochre_key keys[] = {OCHRE_KEY_W, OCHRE_KEY_A, OCHRE_KEY_S, OCHRE_KEY_D, OCHRE_KEY_Q, OCHRE_KEY_E};
    bool is_moving = false;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        is_moving |= app->input.keys[keys[i]].down;
    viewer->is_walking |= is_moving;
    if (!viewer->is_walking) return false;

    ochre_camera *camera = &viewer->camera;
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    float ahead = ochre_vec3_distance(camera->position, camera->target);
    float span = contents ? ochre_vec3_length(ochre_box_size(contents->bounds)) : 2 * ahead;
    ochre_fly fly = {camera->position, .speed = span / CROSSING_SECONDS};
    ochre_fly_look_at(&fly, camera->target);
    ochre_app either_button = *app;
    either_button.input.drag[OCHRE_BUTTON_RIGHT] =
        ochre_vec2_add(app->input.drag[OCHRE_BUTTON_LEFT], app->input.drag[OCHRE_BUTTON_RIGHT]);
    ochre_vec2 turn = either_button.input.drag[OCHRE_BUTTON_RIGHT];
    if (!is_moving && turn.x == 0 && turn.y == 0) return false;
    ochre_fly_update(&fly, &either_button);
    camera->position = fly.position;
    camera->target = ochre_vec3_add(fly.position, ochre_vec3_scale(ochre_fly_forward(&fly), ahead));
    camera->up = ochre_v3(0, 1, 0);
    viewer->file_camera = OCHRE_NONE;
    return is_moving;
}

static void show_next_attachment(ochre_context *gfx)
{
    ochre_view view = ochre_get_view(gfx);
    view.show = (view.show + 1) % OCHRE_ATTACHMENT_COUNT;
    ochre_set_view(gfx, &view);
}

static void update(ochre_app *app)
{
    viewer *viewer = app->user;
    const ochre_switch *keys = app->input.keys;
    if (keys[OCHRE_KEY_ESCAPE].pressed) app->quit = true;
    if (app->input.dropped_file) open_dropped(app, viewer, app->input.dropped_file);
    viewer->shows_settings ^= keys[OCHRE_KEY_TAB].pressed;
    if (keys[OCHRE_KEY_F].pressed) aim(app, viewer);
    if (keys[OCHRE_KEY_G].pressed) show_next_attachment(app->gfx);
    if (keys[OCHRE_KEY_L].pressed) set_light(app->gfx, LIGHTS[light_of(app->gfx)].next);
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    if (contents) follow_model_keys(app, viewer, contents);
    bool is_moving = follow_walk(app, viewer);
    if (!viewer->is_walking) follow_mouse(app, viewer);

    bool is_playing = playing_clip(viewer) != OCHRE_NONE && !viewer->paused;
    app->still = !is_refining(app, viewer) && !is_playing && !is_moving;
    if (playing_clip(viewer) != OCHRE_NONE)
        ochre_player_advance(ochre_studio_player(viewer->studio), is_playing && app->frame > 0 ? app->delta : 0);
    show_title(app, viewer);
}

static void draw(ochre_app *app)
{
    viewer *viewer = app->user;
    if (viewer->shows_settings) settings_draw(app);
    if (viewer->file_camera != OCHRE_NONE) aim(app, viewer); /* it follows the clip and the window's shape */
    ochre_set_camera(app->gfx, &viewer->camera);
    ochre_studio_draw(viewer->studio);
}

static void close_studio(ochre_app *app)
{
    viewer *viewer = app->user;
    ochre_studio_destroy(viewer->studio);
}

static ochre_result read_first(viewer *viewer)
{
    const options *options = viewer->options;
    if (options->dataset.panorama)
        OCHRE_TRY(ochre_image_load(&options->gfx.hooks, options->dataset.panorama, &viewer->first_panorama));
    return load_asset(options, options->dataset.model, &viewer->first_asset);
}

static int run_window(viewer *viewer)
{
    ochre_desc desc = viewer->options->gfx;
    ochre_shot_size(&viewer->shot, ochre_asset_contents(viewer->first_asset), &desc.width, &desc.height);
    return ochre_app_run(&(ochre_app_desc){
        .gfx = desc,
        .init = init,
        .update = update,
        .draw = draw,
        .shutdown = close_studio,
        .user = viewer,
        .no_display_shot = viewer->first_asset ? "view.png" : "showcase.png",
    });
}

int command_view(const options *options)
{
    viewer viewer = {options, .shot = options->shot};
    int status = read_first(&viewer) == OCHRE_OK ? run_window(&viewer) : EXIT_FAILURE;
    free_first(&viewer);
    return status;
}
