#include "kit/studio/recipe.h"

#include "base/common.h"
#include "base/file.h"
#include "base/hash.h"
#include "kit/studio/plan.h"

#include <stdlib.h>

/* Numbers one by one, since a struct's padding holds anything. */
#define HASH_NUMBERS(seed, ...) hash_bytes(seed, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}))
#define XYZ(vector) (vector).x, (vector).y, (vector).z

static uint64_t add_hash(uint64_t seed, uint64_t hash)
{
    return hash_bytes(seed, &hash, sizeof hash);
}

static ochre_result add_file(const ochre_hooks *hooks, const char *path, uint64_t *hash)
{
    uint64_t content;
    TRY(file_hash(hooks, path, &content));
    *hash = add_hash(*hash, content);
    return OCHRE_OK;
}

static ochre_result hash_model(const plan *plan, const ochre_contents *contents, uint64_t *out)
{
    const ochre_asset_options *options = plan->request->desc.asset_options;
    *out = HASH_NUMBERS(hash_bytes(0, OCHRE_VERSION, sizeof OCHRE_VERSION), plan->request->studio.loop,
                        plan->list.is_normalized);
    if (!contents) return OCHRE_OK;
    *out = HASH_NUMBERS(*out, contents->scene, options && options->automatic_lod, options ? options->up : OCHRE_UP_Y);
    if (options && options->pack) {
        *out = hash_bytes(*out, plan->model->path, strlen(plan->model->path));
        TRY(add_file(plan->hooks, options->pack, out));
    }
    for (uint32_t i = 0; i < contents->file_count; i++)
        TRY(add_file(plan->hooks, contents->files[i], out));
    return OCHRE_OK;
}

static int compare_files(const void *first, const void *second)
{
    return strcmp(((const hashed_file *)first)->path, ((const hashed_file *)second)->path);
}

/* Each is read once, however many views it lights. */
static ochre_result hash_panoramas(const plan *plan, recipe_base *base)
{
    const char *last = NULL;
    for (uint32_t i = plan->first; i < plan->end; i++) {
        const char *path = plan->list.views[i].look.panorama;
        if (path && path != last && !ARRAY_PUSH(plan->hooks, &base->panoramas, (hashed_file){path}))
            return OCHRE_ERROR_MEMORY;
        last = path;
    }
    hashed_file *files = base->panoramas.items;
    if (files) qsort(files, base->panoramas.count, sizeof *files, compare_files);
    for (uint32_t i = 0; files && i < base->panoramas.count; i++) {
        if (i > 0 && compare_files(&files[i - 1], &files[i]) == 0)
            files[i].hash = files[i - 1].hash;
        else
            TRY(file_hash(plan->hooks, files[i].path, &files[i].hash));
    }
    return OCHRE_OK;
}

ochre_result recipes_create(const plan *plan, const ochre_contents *contents, recipe_base *out)
{
    const ochre_studio_desc *studio = &plan->request->studio;
    *out = (recipe_base){
        .contents = contents,
        .light = HASH_NUMBERS(0, studio->tonemap, studio->light, studio->samples, studio->bounces, studio->unbiased,
                              studio->ground, studio->no_file_lights),
        .framed_times = hash_bytes(0, plan->framed_times, plan->time_count * sizeof *plan->framed_times),
    };
    if (studio->compress_textures) out->light = HASH_NUMBERS(out->light, studio->compress_textures);
    TRY(hash_panoramas(plan, out));
    return hash_model(plan, contents, &out->model);
}

void recipes_free(const ochre_hooks *hooks, recipe_base *base)
{
    memory_free(hooks, base->panoramas.items);
}

/* What is seen, and from where. */
static uint64_t hash_sight(const recipe_base *base, const dataset_view *view)
{
    const ochre_shot *shot = &view->shot;
    const ochre_camera *lens = &shot->lens;
    uint64_t hash = base->model;
    if (view->distortion) hash = hash_bytes(hash, view->distortion, sizeof *view->distortion);
    if (shot_is_framed(shot)) hash = HASH_NUMBERS(add_hash(hash, base->framed_times), shot->fit, shot->margin);
    return HASH_NUMBERS(hash, view->look.clip ? ochre_find_clip(base->contents, view->look.clip) : OCHRE_NONE,
                        view->look.variant ? ochre_find_variant(base->contents, view->look.variant) : OCHRE_NONE,
                        shot->width, shot->height, shot->has_time, shot->time,
                        shot->camera ? ochre_find_camera(base->contents, shot->camera) : OCHRE_NONE, shot->has_target,
                        XYZ(shot->target), shot->has_orbit, shot->yaw, shot->pitch, shot->distance, shot->has_pose,
                        XYZ(shot->position), XYZ(lens->target), XYZ(lens->up), lens->fov_y, lens->ortho_half_height,
                        lens->z_near, lens->z_far, lens->aspect, lens->shift.x, lens->shift.y);
}

static uint64_t hash_look(const recipe_base *base, const view_look *look)
{
    const hashed_file *panorama = look->panorama ? bsearch(&(hashed_file){look->panorama}, base->panoramas.items,
                                                           base->panoramas.count, sizeof *panorama, compare_files)
                                                 : NULL;
    return HASH_NUMBERS(add_hash(base->light, panorama ? panorama->hash : 0), look->rotation, look->exposure,
                        look->background, look->color.r, look->color.g, look->color.b, look->color.a);
}

uint64_t recipe_of(const plan *plan, const dataset_view *view, file_kind kind)
{
    uint64_t hash = HASH_NUMBERS(hash_sight(&plan->recipes, view), plan_output(plan, view, kind));
    bool is_png = file_has_extension(view->files[kind], ".png");
    if (kind == FILE_DEPTH && is_png) return HASH_NUMBERS(hash, plan->list.depth_scale);
    if (kind != FILE_COLOR) return hash;
    return HASH_NUMBERS(add_hash(hash, hash_look(&plan->recipes, &view->look)),
                        is_png ? 0 : plan->request->desc.quality);
}

uint64_t recipe_of_transforms(const plan *plan)
{
    uint64_t hash = HASH_NUMBERS(plan->recipes.model, plan->list.depth_scale, plan->list.has_camera_normals,
                                 plan_is_transparent(plan));
    for (uint32_t i = 0; i < plan->list.count; i++) {
        const dataset_view *view = &plan->list.views[i];
        hash = add_hash(hash, hash_sight(&plan->recipes, view));
        for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
            const char *name = view->files[kind] ? plan_name_in_folder(plan, view->files[kind]) : "";
            hash = hash_bytes(hash, name, strlen(name));
        }
    }
    return hash;
}
