/* Opens models and panoramas, and opens them again when they change. */
#include "load.h"
#include "viewer/viewer.h"

#include <stdlib.h>
#include <string.h>

static const double LOOK_PERIOD_SECONDS = 0.15;

/* More than a game would spend, since the user is waiting for it. */
static const ochre_stream_budget STREAM_BUDGET = {.bytes = 64 << 20, .milliseconds = 10};

const char *files_model_name(const viewer *viewer)
{
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    return contents ? base_name(contents->file_name) : NULL;
}

static void watch_contents(watch *files, const ochre_contents *contents)
{
    for (uint32_t i = 0; i < contents->file_count; i++)
        watch_add(files, contents->files[i]);
}

static ochre_result load_watched(const options *options, const char *path, watch *files, ochre_asset **out)
{
    watch_add(files, path);
    OCHRE_TRY(load_asset(options, path, out));
    watch_contents(files, ochre_asset_contents(*out));
    return OCHRE_OK;
}

ochre_result files_read_first(viewer *viewer)
{
    const options *options = viewer->options;
    const char *panorama = options->dataset.panorama;
    const char *model = options->dataset.model;
    if (panorama) {
        watch_add(&viewer->panorama_file, panorama);
        OCHRE_TRY(ochre_image_load_exact(&options->gfx.hooks, panorama, &viewer->first_panorama));
    }
    return model ? load_watched(options, model, &viewer->model_files, &viewer->first_asset) : OCHRE_OK;
}

void files_free_first(viewer *viewer)
{
    ochre_asset_free(viewer->first_asset);
    viewer->first_asset = NULL;
    ochre_image_free(&viewer->first_panorama);
}

void files_close(viewer *viewer)
{
    files_free_first(viewer);
    watch_clear(&viewer->model_files);
    watch_clear(&viewer->model_folder);
    watch_clear(&viewer->panorama_file);
    watch_clear(&viewer->arriving_files);
}

/* The context's hooks keep the error, for the screen. --scene speaks only of the file that was named with it. */
static options later_options(const viewer *viewer, bool is_dropped)
{
    options options = *viewer->options;
    if (is_dropped) options.asset.scene = NULL;
    options.asset.hooks = options.gfx.hooks = *ochre_get_hooks(viewer->app->gfx);
    return options;
}

static ochre_result open_panorama(viewer *viewer, const char *path, watch *file)
{
    watch_add(file, path);
    ochre_image panorama;
    OCHRE_TRY(ochre_image_load_exact(ochre_get_hooks(viewer->app->gfx), path, &panorama));
    ochre_result result = ochre_studio_set_panorama(viewer->studio, &panorama);
    ochre_image_free(&panorama);
    return result;
}

static void drop_arrival(viewer *viewer)
{
    ochre_model_destroy(viewer->app->gfx, viewer->arriving_model);
    viewer->arriving_model = (ochre_model){0};
    watch_clear(&viewer->arriving_files);
}

static ochre_result stream_model(viewer *viewer, const char *path)
{
    drop_arrival(viewer);
    OCHRE_TRY(ochre_set_stream_budget(viewer->app->gfx, &STREAM_BUDGET));
    if (!watch_add(&viewer->arriving_files, path)) return OCHRE_ERROR_MEMORY;
    options options = later_options(viewer, true);
    return ochre_studio_stream_model(viewer->studio, path, &options.asset, &viewer->arriving_model);
}

static ochre_result show_arrival(viewer *viewer)
{
    ochre_model model = viewer->arriving_model;
    viewer->arriving_model = (ochre_model){0};
    OCHRE_TRY(ochre_studio_set_model(viewer->studio, model));
    watch_contents(&viewer->arriving_files, ochre_studio_contents(viewer->studio));
    watch_clear(&viewer->model_folder);
    viewer->is_dropped_model = true;
    viewer->shot = ochre_shot_default();
    viewer->shot.margin = viewer->options->shot.margin;
    viewer->shot.lens = viewer->options->shot.lens;
    viewer->variant = viewer->file_camera = OCHRE_NONE;
    viewer->steering = STEERING_NONE;
    viewer->paused = false;
    selection_renew(viewer);
    clips_choose(viewer, OCHRE_NONE, 0);
    showcase_set_mood(viewer->app->gfx, false, false);
    return OCHRE_OK;
}

static bool is_panorama(const char *path)
{
    static const char *const extensions[] = {".hdr", ".exr", ".png", ".jpg", ".jpeg", ".webp", ".avif"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(extensions); i++)
        if (are_equal_in_any_case(dot, extensions[i])) return true;
    return false;
}

/* The files that were read take the place of those watched so far. */
static void end_opening(viewer *viewer, const char *path, ochre_result result, watch *files, watch *replaced)
{
    if (result != OCHRE_OK) {
        notice_show_error(viewer, path);
        watch_clear(files);
        return;
    }
    watch_clear(replaced);
    *replaced = *files;
    *files = (watch){0};
    display_renew(viewer, false);
    notice_show(viewer, "Opened %s", base_name(path));
}

void files_open(viewer *viewer, const char *path)
{
    watch file = {0};
    if (is_panorama(path))
        end_opening(viewer, path, open_panorama(viewer, path, &file), &file, &viewer->panorama_file);
    else if (stream_model(viewer, path) != OCHRE_OK)
        notice_show_error(viewer, path);
}

bool files_follow_arrival(viewer *viewer)
{
    if (!viewer->arriving_model.id) return false;
    const char *path = watch_first_path(&viewer->arriving_files);
    ochre_model_status status = ochre_model_get_status(viewer->app->gfx, viewer->arriving_model);
    if (status.state == OCHRE_MODEL_FAILED) {
        notice_show_failure(viewer, path, status.message);
        drop_arrival(viewer);
    } else if (status.state == OCHRE_MODEL_READY) {
        end_opening(viewer, path, show_arrival(viewer), &viewer->arriving_files, &viewer->model_files);
    } else if (status.state == OCHRE_MODEL_FINISHING) {
        notice_show(viewer, "Preparing %s", base_name(path));
    } else if (status.total_bytes) {
        notice_show(viewer, "Uploading %s: %d%%", base_name(path),
                    (int)(100 * status.uploaded_bytes / status.total_bytes));
    } else {
        notice_show(viewer, "Reading %s", base_name(path));
    }
    return true;
}

/* The items of one kind in a file. Each begins with its name. */
typedef struct items {
    const void *first;
    size_t size;
    uint32_t count;
} items;

#define ITEMS(contents, kind) ((items){(contents)->kind##s, sizeof *(contents)->kind##s, (contents)->kind##_count})

static const char *name_of(items items, uint32_t index)
{
    return *(const char *const *)((const char *)items.first + index * items.size);
}

/* Where an item is after the file was saved again. Of several with its name, the one at its old index wins. */
static uint32_t find_again(items before, uint32_t index, items after)
{
    if (index == OCHRE_NONE) return OCHRE_NONE;
    const char *name = name_of(before, index);
    if (index < after.count && strcmp(name_of(after, index), name) == 0) return index;
    for (uint32_t i = 0; *name && i < after.count; i++)
        if (strcmp(name_of(after, i), name) == 0) return i;
    return OCHRE_NONE;
}

/* The world's origin follows the model's bounds, and the camera must stay where it was in model space. */
static void follow_origin(viewer *viewer, ochre_dvec3 before)
{
    ochre_vec3 step = ochre_vec3_from_dvec3(ochre_dvec3_sub(before, ochre_studio_origin(viewer->studio)));
    viewer->camera.position = ochre_vec3_add(viewer->camera.position, step);
    viewer->camera.target = ochre_vec3_add(viewer->camera.target, step);
    viewer->orbit.target = ochre_vec3_add(viewer->orbit.target, step);
}

static ochre_result replace_model(viewer *viewer, const ochre_asset *asset)
{
    const ochre_contents *before = ochre_studio_contents(viewer->studio);
    const ochre_contents *after = ochre_asset_contents(asset);
    ochre_playback playback = clips_playback(viewer);
    uint32_t clip = find_again(ITEMS(before, clip), playback.clip, ITEMS(after, clip));
    uint32_t variant = find_again(ITEMS(before, variant), viewer->variant, ITEMS(after, variant));
    uint32_t camera = find_again(ITEMS(before, camera), viewer->file_camera, ITEMS(after, camera));
    uint32_t node = find_again(ITEMS(before, node), viewer->node, ITEMS(after, node));
    uint32_t material = find_again(ITEMS(before, material), viewer->material, ITEMS(after, material));
    bool outlines_material = viewer->outlines_material;
    ochre_dvec3 origin = ochre_studio_origin(viewer->studio);

    OCHRE_TRY(ochre_studio_set_asset(viewer->studio, asset));
    follow_origin(viewer, origin);
    viewer->file_camera = camera;
    selection_renew(viewer);
    variant_choose(viewer, variant);
    selection_set(viewer, node, material, outlines_material);
    clips_choose(viewer, clip, playback.time);
    return OCHRE_OK;
}

static ochre_result reload_model(viewer *viewer, const char *path)
{
    char *folder = strdup(path);
    if (folder) {
        folder[base_name(path) - path] = '\0';
        watch_add(&viewer->model_folder, folder[0] ? folder : ".");
    }
    free(folder);
    ochre_asset *asset;
    options options = later_options(viewer, viewer->is_dropped_model);
    OCHRE_TRY(load_watched(&options, path, &viewer->model_files, &asset));
    watch_clear(&viewer->model_folder);
    ochre_result result = replace_model(viewer, asset);
    ochre_asset_free(asset);
    return result;
}

static void end_reload(viewer *viewer, const char *path, ochre_result result)
{
    if (result != OCHRE_OK) {
        notice_show_error(viewer, path);
        return;
    }
    display_renew(viewer, true);
    notice_show(viewer, "Reloaded %s", base_name(path));
}

bool files_have_changed(viewer *viewer)
{
    watch *const watches[] = {&viewer->model_files, &viewer->model_folder, &viewer->panorama_file};
    bool is_due = now_seconds() >= viewer->next_look_seconds;
    if (is_due) viewer->next_look_seconds = now_seconds() + LOOK_PERIOD_SECONDS;
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(watches); i++) {
        if (is_due) watch_look(watches[i]);
        any |= watches[i]->is_settled;
    }
    return any;
}

void files_reload_changed(viewer *viewer)
{
    if (!files_have_changed(viewer)) return;
    const char *model = watch_first_path(&viewer->model_files);
    const char *panorama = watch_first_path(&viewer->panorama_file);
    bool folder_has_changed = watch_take_change(&viewer->model_folder);
    if (watch_take_change(&viewer->model_files) || folder_has_changed)
        end_reload(viewer, model, reload_model(viewer, model));
    if (watch_take_change(&viewer->panorama_file))
        end_reload(viewer, panorama, open_panorama(viewer, panorama, &viewer->panorama_file));
}
