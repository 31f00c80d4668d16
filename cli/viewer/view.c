/* ochre view: a studio in a window. */
#include "viewer/viewer.h"

#include <stdio.h>
#include <stdlib.h>

const char *index_as_text(uint32_t index, index_text *room)
{
    snprintf(room->digits, sizeof room->digits, "%u", index);
    return index == OCHRE_NONE ? NULL : room->digits;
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

static void show_title(ochre_app *app, const viewer *viewer)
{
    static const char *const lights[] = {
        [OCHRE_LIGHT_MODE_DIRECT] = "", [OCHRE_LIGHT_MODE_LIVE] = " - live", [OCHRE_LIGHT_MODE_TRACED] = " - traced"};
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    uint32_t playing = clips_playback(viewer).clip;
    char clip[256] = "";
    if (contents && playing != OCHRE_NONE)
        snprintf(clip, sizeof clip, " - clip %u: %s%s", playing, contents->clips[playing].name,
                 viewer->paused ? " (paused)" : "");
    else if (contents && contents->clip_count)
        snprintf(clip, sizeof clip, " - Space plays");
    const char *variant = contents && viewer->variant != OCHRE_NONE ? contents->variants[viewer->variant].name : "";
    char title[1024];
    snprintf(title, sizeof title, "%s%s%s%s%s%s%s - Ochre", contents ? files_model_name(viewer) : "Showcase",
             *variant ? " - " : "", variant, clip, viewer->shown ? " - " : "",
             viewer->shown ? display_name(viewer->shown) : "", lights[ochre_get_view(app->gfx).light]);
    char safe[sizeof title];
    ochre_escape_text(title, safe, sizeof safe);
    ochre_app_set_title(app, safe);
}

static ochre_result init(ochre_app *app)
{
    viewer *viewer = app->user;
    viewer->app = app;
    ochre_studio_scene scene = showcase_scene(&viewer->showcase);
    ochre_studio_desc desc = viewer->options->studio;
    desc.asset = viewer->first_asset;
    desc.scene = &scene;
    desc.panorama = viewer->first_panorama.pixels ? &viewer->first_panorama : NULL;
    desc.loop = true;
    OCHRE_TRY(ochre_studio_create(app->gfx, &desc, &viewer->studio));
    files_free_first(viewer);
    OCHRE_TRY(ochre_studio_aim(viewer->studio, &viewer->shot, &viewer->camera)); /* names a camera that is missing */
    viewer->variant = ochre_find_variant(ochre_studio_contents(viewer->studio), desc.variant);
    viewer->file_camera = ochre_find_camera(ochre_studio_contents(viewer->studio), viewer->shot.camera);
    viewer->environment_rotation = remainderf(desc.environment_rotation, 2 * OCHRE_PI);
    selection_renew(viewer);
    OCHRE_TRY(camera_aim(viewer));
    /* With no window there is one picture, which is framed for its own moment as `render` would frame it. */
    ochre_playback playback = clips_playback(viewer);
    if (!app->headless && playback.clip != OCHRE_NONE) clips_choose(viewer, playback.clip, playback.time);
    ochre_set_camera(app->gfx, &viewer->camera);
    ochre_studio_set_view(viewer->studio, app->headless);
    show_title(app, viewer);
    return OCHRE_OK;
}

/* Steps through `count` things and then OCHRE_NONE, which wraps round to zero. */
static uint32_t next_or_none(uint32_t index, uint32_t count)
{
    return index + 1 < count ? index + 1 : OCHRE_NONE;
}

static void queue_scene(viewer *viewer)
{
    ochre_set_camera(viewer->app->gfx, &viewer->camera);
    ochre_studio_draw(viewer->studio);
}

static void follow_keys(ochre_app *app, viewer *viewer)
{
    const ochre_switch *keys = app->input.keys;
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    if (keys[OCHRE_KEY_ESCAPE].pressed) app->quit = true;
    if (contents && keys[OCHRE_KEY_V].pressed)
        variant_choose(viewer, next_or_none(viewer->variant, contents->variant_count));
    if (contents && keys[OCHRE_KEY_C].pressed)
        viewer->file_camera = next_or_none(viewer->file_camera, contents->camera_count);
    if (keys[OCHRE_KEY_F].pressed || (contents && keys[OCHRE_KEY_C].pressed)) camera_aim(viewer);
    clips_follow_keys(viewer);
    panels_follow_keys(viewer);
}

static void update(ochre_app *app)
{
    viewer *viewer = app->user;
    if (app->frame == 1) notice_show(viewer, "H for help"); /* timed from here, since the first frame may be slow */
    notice_expire(viewer);
    if (!app->headless) files_reload_changed(viewer);
    if (app->input.dropped_file) files_open(viewer, app->input.dropped_file);
    bool is_changing = files_follow_arrival(viewer);
    is_changing |= display_fit_depth(viewer);
    follow_keys(app, viewer);
    selection_follow_mouse(viewer);
    display_follow_input(viewer);
    is_changing |= camera_follow_input(viewer);
    is_changing |= clips_advance(viewer);
    camera_keep_aim(viewer);
    app->still = !is_refining(app, viewer) && !is_changing;
    show_title(app, viewer);

    if (app->input.keys[OCHRE_KEY_P].pressed) export_camera(viewer);
    if (!app->input.keys[OCHRE_KEY_F12].pressed) return;
    queue_scene(viewer);
    export_screenshot(viewer);
}

static void draw(ochre_app *app)
{
    if (!app->headless) panels_draw(app->user);
    queue_scene(app->user);
}

static bool wake(ochre_app *app)
{
    return files_have_changed(app->user) || notice_expire(app->user);
}

static void close_studio(ochre_app *app)
{
    viewer *viewer = app->user;
    ochre_studio_destroy(viewer->studio);
    free(viewer->tree);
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
        .wake = wake,
        .shutdown = close_studio,
        .user = viewer,
        .no_display_shot = viewer->first_asset ? "view.png" : "showcase.png",
    });
}

int command_view(const options *options)
{
    viewer viewer = {options, .shot = options->shot};
    int status = files_read_first(&viewer) == OCHRE_OK ? run_window(&viewer) : EXIT_FAILURE;
    files_close(&viewer);
    return status;
}
