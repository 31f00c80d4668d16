/* ochre view: the stage in a window. */
#include "escape.h"
#include "settings.h"
#include "stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const float CLIP_FADE_SECONDS = 0.25f;

typedef struct viewer {
    const options *options;
    inputs first; /* read before the window opens, and freed once they are uploaded */
    stage stage;
    bool paused;
    bool shows_settings;
} viewer;

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void show_title(ochre_app *app, const viewer *viewer)
{
    const stage *stage = &viewer->stage;
    const ochre_contents *contents = stage->contents;
    char clip[256] = "";
    if (contents && stage->clip != OCHRE_NONE)
        snprintf(clip, sizeof clip, " - clip %u: %s%s", stage->clip, contents->clips[stage->clip].name,
                 viewer->paused ? " (paused)" : "");
    else if (contents && contents->clip_count)
        snprintf(clip, sizeof clip, " - Space plays");
    const char *variant = contents && stage->variant != OCHRE_NONE ? contents->variants[stage->variant].name : "";
    ochre_attachment show = ochre_get_view(app->gfx).show;
    char title[1024];
    snprintf(title, sizeof title, "%s%s%s%s%s%s - Ochre", contents ? base_name(contents->file_name) : "Showcase",
             *variant ? " - " : "", variant, clip, show ? " - " : "", show ? ATTACHMENT_NAMES[show] : "");
    char safe[sizeof title];
    escape_controls(title, safe, sizeof safe);
    ochre_app_set_title(app, safe);
}

/* Puts the camera back, for the window as it is now. */
static void aim(stage *stage)
{
    ochre_get_size(stage->gfx, &stage->shot.width, &stage->shot.height);
    stage_aim(stage);
}

static ochre_result init(ochre_app *app)
{
    viewer *viewer = app->user;
    OCHRE_TRY(stage_open(&viewer->stage, app->gfx, viewer->options, &viewer->first));
    aim(&viewer->stage);
    stage_light(&viewer->stage);
    if (app->headless) stage_set_still(&viewer->stage);
    inputs_free(&viewer->first);
    show_title(app, viewer);
    return OCHRE_OK;
}

static bool is_panorama(const char *path)
{
    static const char *const extensions[] = {".hdr", ".exr", ".png", ".jpg", ".jpeg", ".webp"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (name_ends_in(path, extensions[i])) return true;
    return false;
}

/* A file that cannot be opened has been reported, and leaves the scene as it was. */
static void open_dropped(viewer *viewer, const char *path)
{
    if (is_panorama(path)) {
        ochre_image panorama;
        if (ochre_image_load(&viewer->options->gfx.hooks, path, &panorama) != OCHRE_OK) return;
        if (stage_set_panorama(&viewer->stage, &panorama) == OCHRE_OK) stage_light(&viewer->stage);
        ochre_image_free(&panorama);
        return;
    }
    options fresh = *viewer->options;
    fresh.file = path;
    fresh.clip = fresh.variant = NULL;
    fresh.shot = (shot){.lens = fresh.shot.lens};
    ochre_asset *asset;
    if (load_asset(&fresh, &asset) != OCHRE_OK) return;
    if (stage_set_model(&viewer->stage, &fresh, asset) == OCHRE_OK) {
        viewer->paused = false;
        aim(&viewer->stage);
        stage_light(&viewer->stage);
    }
    ochre_asset_free(asset);
}

/* Steps through `count` things and then OCHRE_NONE, which wraps round to zero. */
static uint32_t next_or_none(uint32_t index, uint32_t count)
{
    return index + 1 < count ? index + 1 : OCHRE_NONE;
}

static void switch_clip(viewer *viewer, bool forwards)
{
    stage *stage = &viewer->stage;
    uint32_t count = stage->contents->clip_count;
    if (forwards)
        stage->clip = (stage->clip + 1) % count;
    else
        stage->clip = (stage->clip == OCHRE_NONE || stage->clip == 0 ? count : stage->clip) - 1;
    viewer->paused = false;
    ochre_player_play(stage->player, stage->clip, &(ochre_play_options){.fade = CLIP_FADE_SECONDS});
}

static void follow_model_keys(viewer *viewer, const ochre_switch *keys)
{
    stage *stage = &viewer->stage;
    if (keys[OCHRE_KEY_V].pressed) stage->variant = next_or_none(stage->variant, stage->contents->variant_count);
    if (keys[OCHRE_KEY_C].pressed) {
        stage->camera = next_or_none(stage->camera, stage->contents->camera_count);
        aim(stage);
    }
    if (stage->contents->clip_count == 0) return;
    if (keys[OCHRE_KEY_SPACE].pressed) viewer->paused = !viewer->paused;
    if (keys[OCHRE_KEY_RIGHT].pressed || (keys[OCHRE_KEY_SPACE].pressed && stage->clip == OCHRE_NONE))
        switch_clip(viewer, true);
    if (keys[OCHRE_KEY_LEFT].pressed) switch_clip(viewer, false);
}

/* Moving the mouse takes over from a file's camera, starting where that stands. */
static void follow_mouse(stage *stage, const ochre_app *app)
{
    ochre_orbit orbit = stage->orbit;
    if (stage->camera != OCHRE_NONE) {
        ochre_camera camera = stage_camera(stage);
        ochre_fly eye = {camera.position};
        ochre_fly_look_at(&eye, camera.target);
        orbit = (ochre_orbit){camera.target, eye.yaw, -eye.pitch, ochre_vec3_distance(camera.position, camera.target),
                              camera.fov_y};
    }
    if (!ochre_orbit_update(&orbit, app)) return;
    stage->orbit = orbit;
    stage->camera = OCHRE_NONE;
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
    stage *stage = &viewer->stage;
    const ochre_switch *keys = app->input.keys;
    if (keys[OCHRE_KEY_ESCAPE].pressed) app->quit = true;
    if (app->input.dropped_file) open_dropped(viewer, app->input.dropped_file);
    viewer->shows_settings ^= keys[OCHRE_KEY_TAB].pressed;
    if (keys[OCHRE_KEY_F].pressed) aim(stage);
    if (keys[OCHRE_KEY_A].pressed) show_next_attachment(app->gfx);
    if (stage->contents) follow_model_keys(viewer, keys);
    follow_mouse(stage, app);

    app->still = stage->clip == OCHRE_NONE || viewer->paused;
    if (stage->clip != OCHRE_NONE) ochre_player_advance(stage->player, app->still || app->frame == 0 ? 0 : app->delta);
    show_title(app, viewer);
}

static void draw(ochre_app *app)
{
    const viewer *viewer = app->user;
    if (viewer->shows_settings) settings_draw(app);
    ochre_camera camera = stage_camera(&viewer->stage);
    ochre_set_camera(app->gfx, &camera);
    stage_draw(&viewer->stage, true);
}

static void close_stage(ochre_app *app)
{
    viewer *viewer = app->user;
    stage_close(&viewer->stage);
}

int command_view(const options *options)
{
    viewer viewer = {options};
    if (inputs_load(options, &viewer.first) != OCHRE_OK) return EXIT_FAILURE;
    shot shot = options->shot;
    shot_settle_size(&shot, inputs_contents(&viewer.first));
    ochre_desc desc = options->gfx;
    desc.width = shot.width;
    desc.height = shot.height;
    int status = ochre_app_run(&(ochre_app_desc){
        .gfx = desc,
        .init = init,
        .update = update,
        .draw = draw,
        .shutdown = close_stage,
        .user = &viewer,
        .no_display_shot = options->file ? "view.png" : "showcase.png",
    });
    inputs_free(&viewer.first);
    return status;
}
