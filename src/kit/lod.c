#include "kit/fade.h"
#include "resources/context.h"
#include "scene/scene.h"

#include <float.h>
#include <ochre/lod.h>
#include <string.h>

uint32_t ochre_lod_pick(const ochre_lod *lod, float distance)
{
    uint32_t level = 0;
    while (level < COUNT_OF(lod->distances) && lod->distances[level] > 0 && distance >= lod->distances[level])
        level++;
    return level;
}

static bool distances_rise(const ochre_lod *lod)
{
    bool rise = lod->distances[0] >= 0;
    for (size_t i = 1; i < COUNT_OF(lod->distances); i++)
        rise &= lod->distances[i] == 0 || (lod->distances[i - 1] > 0 && lod->distances[i] > lod->distances[i - 1]);
    return rise;
}

/* Every level that some camera may want is queued, and the GPU chooses. */
static void draw_for_many(ochre_context *gfx, const ochre_lod *lod, ochre_material material, ochre_mat4 world_from_mesh,
                          ochre_draw_options options)
{
    ochre_vec3 anchor = ochre_mat4_column(world_from_mesh, 3);
    ochre_vec2 distances = settings_distances(&gfx->scene->settings, anchor);
    float fade = options.dissolve == 0 ? lod->fade : 0;
    uint32_t first = ochre_lod_pick(lod, distances.x);
    uint32_t last = ochre_lod_pick(lod, fade < 1 ? distances.y / (1 - fade) : INFINITY);
    for (uint32_t level = first; level <= last; level++) {
        bool is_last = level == COUNT_OF(lod->distances) || lod->distances[level] == 0;
        if (first < last)
            gfx->scene->queue.range = (detail_range){anchor, level ? lod->distances[level - 1] : 0,
                                                     is_last ? FLT_MAX : lod->distances[level], fade};
        if (lod->meshes[level].id) ochre_draw_mesh_with(gfx, lod->meshes[level], material, world_from_mesh, &options);
    }
    gfx->scene->queue.range = (detail_range){0};
}

static void draw_levels(ochre_context *gfx, const ochre_lod *lod, ochre_material material, ochre_mat4 world_from_mesh,
                        ochre_draw_options own)
{
    if (settings_camera_count(&gfx->scene->settings) > 1) {
        draw_for_many(gfx, lod, material, world_from_mesh, own);
        return;
    }
    float distance =
        ochre_vec3_distance(settings_camera(&gfx->scene->settings, 0).position, ochre_mat4_column(world_from_mesh, 3));
    uint32_t level = ochre_lod_pick(lod, distance);
    bool may_fade = own.dissolve == 0 && level < COUNT_OF(lod->distances) && lod->distances[level] > 0;
    float share = may_fade ? fade_share(distance, lod->distances[level], lod->fade) : 0;
    own.dissolve += share;
    if (lod->meshes[level].id) ochre_draw_mesh_with(gfx, lod->meshes[level], material, world_from_mesh, &own);
    own.dissolve = share - 1;
    if (share > 0 && lod->meshes[level + 1].id)
        ochre_draw_mesh_with(gfx, lod->meshes[level + 1], material, world_from_mesh, &own);
}

/* Its options follow it if it has any, and then what they point to. */
typedef struct lod_choice {
    ochre_lod lod;
    ochre_material material;
    ochre_mat4 world_from_mesh;
    uint32_t material_record;
    bool has_options;
} lod_choice;

/* Lays arrays one after another. With no memory it only measures them. */
typedef struct packer {
    char *memory;
    bool copies;
    size_t size;
} packer;

static const void *pack(packer *packer, const void *array, size_t size)
{
    if (!array) return NULL;
    char *place = packer->memory ? packer->memory + packer->size : NULL;
    if (place && packer->copies) memcpy(place, array, size);
    packer->size += size;
    return place;
}

static ochre_draw_options pack_arrays(packer *packer, ochre_draw_options all)
{
    size_t joints_size = all.joint_count * sizeof *all.joints;
    size_t weights_size = all.morph_weight_count * sizeof *all.morph_weights;
    all.tint = pack(packer, all.tint, sizeof *all.tint);
    all.previous_world_from_mesh = pack(packer, all.previous_world_from_mesh, sizeof(ochre_mat4));
    all.joints = pack(packer, all.joints, joints_size);
    all.previous_joints = pack(packer, all.previous_joints, joints_size);
    all.morph_weights = pack(packer, all.morph_weights, weights_size);
    all.previous_morph_weights = pack(packer, all.previous_morph_weights, weights_size);
    return all;
}

static void draw_choice(ochre_context *gfx, const void *arguments)
{
    const lod_choice *choice = arguments;
    const ochre_draw_options *kept = (const ochre_draw_options *)(choice + 1);
    ochre_draw_options options = {0};
    if (choice->has_options) options = pack_arrays(&(packer){(char *)(kept + 1)}, *kept);
    draw_levels(gfx, &choice->lod, choice->material, choice->world_from_mesh, options);
}

/* A material that has been updated since may be meant for other draws. */
static bool can_repeat(const ochre_context *gfx, const void *arguments)
{
    const lod_choice *choice = arguments;
    for (size_t i = 0; i < COUNT_OF(choice->lod.meshes); i++)
        if (choice->lod.meshes[i].id && !pool_get(&gfx->resources.meshes, choice->lod.meshes[i].id)) return false;
    return choice->material_record != UINT32_MAX && choice->material_record == material_latest(gfx, choice->material);
}

static void choose(ochre_context *gfx, lod_choice made, const ochre_draw_options *options)
{
    static const choice_kind SHARP = {draw_choice, can_repeat};
    static const choice_kind FADING = {draw_choice, can_repeat, .least_room = 2};
    packer measured = {.size = options ? sizeof *options : 0};
    if (options) pack_arrays(&measured, *options);
    lod_choice *choice = choice_start(gfx, made.lod.fade > 0 ? &FADING : &SHARP, sizeof made + measured.size);
    if (!choice) return;
    *choice = made;
    ochre_draw_options *kept = (ochre_draw_options *)(choice + 1);
    if (options) *kept = pack_arrays(&(packer){(char *)(kept + 1), .copies = true}, *options);
    choice_make(gfx);
}

void ochre_draw_lod(ochre_context *gfx, const ochre_lod *lod, ochre_material material, ochre_mat4 world_from_mesh,
                    const ochre_draw_options *options)
{
    if (!lod) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_draw_lod: the levels are null");
        return;
    }
    if (!distances_rise(lod) || !fade_is_valid(lod->fade)) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT,
                     "ochre_draw_lod: the distances must be positive and rise, and the fade be from 0 to 1");
        return;
    }
    choose(gfx, (lod_choice){*lod, material, world_from_mesh, material_latest(gfx, material), options != NULL},
           options);
}
