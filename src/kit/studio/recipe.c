#include "kit/studio/recipe.h"

#include "base/common.h"
#include "base/file.h"
#include "base/hash.h"
#include "kit/studio/subject.h"

/* Numbers one by one, since a struct's padding holds anything. */
#define HASH_NUMBERS(seed, ...) hash_bytes(seed, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}))
#define XYZ(vector) (vector).x, (vector).y, (vector).z

static ochre_result add_file(const ochre_hooks *hooks, const char *path, uint64_t *hash)
{
    uint64_t content;
    TRY(file_hash(hooks, path, &content));
    *hash = hash_bytes(*hash, &content, sizeof content);
    return OCHRE_OK;
}

static ochre_result hash_model(const ochre_hooks *hooks, const ochre_dataset_desc *desc, const ochre_contents *contents,
                               uint64_t *out)
{
    uint32_t clip;
    uint32_t variant;
    TRY(subject_find(hooks, contents, NAMED_ITEMS(contents, clip), desc->studio->clip, &clip));
    TRY(subject_find(hooks, contents, NAMED_ITEMS(contents, variant), desc->studio->variant, &variant));
    *out = HASH_NUMBERS(hash_bytes(0, OCHRE_VERSION, sizeof OCHRE_VERSION), clip, variant, desc->studio->loop);
    if (!contents) return OCHRE_OK;
    *out = HASH_NUMBERS(*out, contents->scene, desc->asset_options && desc->asset_options->automatic_lod);
    if (desc->asset_options && desc->asset_options->pack) {
        *out = hash_bytes(*out, desc->model, strlen(desc->model));
        TRY(add_file(hooks, desc->asset_options->pack, out));
    }
    for (uint32_t i = 0; i < contents->file_count; i++)
        TRY(add_file(hooks, contents->files[i], out));
    return OCHRE_OK;
}

ochre_result recipe_base_create(const ochre_hooks *hooks, const ochre_dataset_desc *desc,
                                const ochre_contents *contents, const float *framed_times, uint32_t time_count,
                                recipe_base *out)
{
    const ochre_studio_desc *studio = desc->studio;
    ochre_color color = studio->background_color;
    *out = (recipe_base){
        .contents = contents,
        .look =
            HASH_NUMBERS(0, studio->background, color.r, color.g, color.b, color.a, studio->tonemap, studio->exposure),
        .framed_times = hash_bytes(0, framed_times, time_count * sizeof *framed_times),
    };
    if (studio->light != OCHRE_STUDIO_LIGHT_AUTO || studio->samples)
        out->look = HASH_NUMBERS(out->look, studio->light, studio->samples, studio->bounces, studio->unbiased);
    if (desc->panorama) TRY(add_file(hooks, desc->panorama, &out->look));
    return hash_model(hooks, desc, contents, &out->model);
}

uint64_t recipe_of(const recipe_base *base, const ochre_shot *shot, ochre_output output)
{
    bool is_color = output == OCHRE_OUTPUT_COLOR || output == OCHRE_OUTPUT_LINEAR;
    const uint64_t shared[] = {base->model, is_color ? base->look : 0, shot_is_framed(shot) ? base->framed_times : 0};
    const ochre_camera *lens = &shot->lens;
    return HASH_NUMBERS(hash_bytes(0, shared, sizeof shared), output, shot->width, shot->height, shot->has_time,
                        shot->time, shot->camera ? ochre_find_camera(base->contents, shot->camera) : OCHRE_NONE,
                        shot->has_target, XYZ(shot->target), shot->has_orbit, shot->yaw, shot->pitch, shot->distance,
                        shot->has_pose, XYZ(shot->position), XYZ(lens->target), XYZ(lens->up), lens->fov_y,
                        lens->ortho_half_height, lens->z_near, lens->z_far, lens->aspect, lens->shift.x, lens->shift.y);
}
