/* Opens models and panoramas, and opens them again when they change. */
#include "load.h"
#include "viewer/viewer.h"

#include <stdlib.h>
#include <string.h>

static const double LOOK_PERIOD_SECONDS = 0.15;

const char *files_model_name(const viewer *viewer)
{
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    return contents ? base_name(contents->file_name) : NULL;
}

static ochre_result load_watched(const options *options, const char *path, watch *files, ochre_asset **out)
{
    watch_add(files, path);
    OCHRE_TRY(load_asset(options, path, out));
    const ochre_contents *contents = ochre_asset_contents(*out);
    for (uint32_t i = 0; i < contents->file_count; i++)
        watch_add(files, contents->files[i]);
    return OCHRE_OK;
}

ochre_result files_read_first(viewer *viewer)
{
    const options *options = viewer->options;
    const char *panorama = options->dataset.panorama;
    const char *model = options->dataset.model;
    if (panorama) {
        watch_add(&viewer->panorama_file, panorama);
        OCHRE_TRY(ochre_image_load(&options->gfx.hooks, panorama, &viewer->first_panorama));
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
}

/* The context's hooks keep the error, for the screen. --scene speaks only of the file that was named with it. */
static ochre_result load_later(const viewer *viewer, const char *path, bool is_dropped, watch *files, ochre_asset **out)
{
    options options = *viewer->options;
    if (is_dropped) options.asset.scene = NULL;
    options.gfx.hooks = *ochre_get_hooks(viewer->app->gfx);
    return load_watched(&options, path, files, out);
}

static ochre_result open_panorama(viewer *viewer, const char *path, watch *file)
{
    watch_add(file, path);
    ochre_image panorama;
    OCHRE_TRY(ochre_image_load(ochre_get_hooks(viewer->app->gfx), path, &panorama));
    ochre_result result = ochre_studio_set_panorama(viewer->studio, &panorama);
    ochre_image_free(&panorama);
    return result;
}

static ochre_result open_model(viewer *viewer, const char *path, watch *files)
{
    ochre_asset *asset;
    OCHRE_TRY(load_later(viewer, path, true, files, &asset));
    ochre_result result = ochre_studio_set_asset(viewer->studio, asset);
    ochre_asset_free(asset);
    OCHRE_TRY(result);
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

void files_open(viewer *viewer, const char *path)
{
    watch files = {0};
    if ((is_panorama(path) ? open_panorama : open_model)(viewer, path, &files) != OCHRE_OK) {
        watch_clear(&files);
        notice_show_error(viewer, path);
        return;
    }
    watch *replaced = is_panorama(path) ? &viewer->panorama_file : &viewer->model_files;
    watch_clear(replaced);
    *replaced = files;
    display_renew(viewer, false);
    notice_show(viewer, "Opened %s", base_name(path));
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
    OCHRE_TRY(load_later(viewer, path, viewer->is_dropped_model, &viewer->model_files, &asset));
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
