/* A forest is a batch of cards, whose shader hides those near the eye, and a grid that finds those on the CPU. */
#include "kit/impostor.h"

#include "resources/placement.h"
#include "scene/scene.h"

#include <math.h>
#include <string.h>

#define TREES_A_CELL 8

/* The GPU hides a little less than the CPU draws, so that no rounding leaves a tree out. */
#define HIDDEN_SHARE 0.99999f

typedef struct forest {
    ochre_impostor impostor;
    ochre_material material;
    ochre_batch cards;
    ochre_dvec3 origin;

    ochre_box bounds; /* of the trees' origins */
    uint32_t side;    /* cells along X and along Z */
    uint32_t *starts; /* of each cell's trees, row by row, and the end of the last */
    ochre_mat4 *trees;
} forest;

static ochre_vec3 origin_of(const ochre_mat4 *tree)
{
    return ochre_v3(tree->m[12], tree->m[13], tree->m[14]);
}

static uint32_t cell_along(const forest *forest, float place, float low, float high)
{
    float cell = (place - low) / (high - low) * (float)forest->side;
    return cell > 0 ? (uint32_t)MIN(cell, (float)(forest->side - 1)) : 0;
}

static uvec2 cell_at(const forest *forest, float x, float z)
{
    return (uvec2){cell_along(forest, x, forest->bounds.min.x, forest->bounds.max.x),
                   cell_along(forest, z, forest->bounds.min.z, forest->bounds.max.z)};
}

static uint32_t *start_for(const forest *forest, const ochre_mat4 *tree)
{
    uvec2 cell = cell_at(forest, origin_of(tree).x, origin_of(tree).z);
    return &forest->starts[cell.y * forest->side + cell.x];
}

/* A counting sort. */
static ochre_result sort_into_cells(const ochre_hooks *hooks, forest *forest, const ochre_mat4 *trees, uint32_t count)
{
    forest->bounds = ochre_box_empty();
    for (uint32_t i = 0; i < count; i++)
        forest->bounds = ochre_box_add_point(forest->bounds, origin_of(&trees[i]));
    forest->side = 1 + (uint32_t)sqrtf((float)count / TREES_A_CELL);
    uint32_t cell_count = forest->side * forest->side;
    forest->starts = NEW(hooks, uint32_t, cell_count + 1);
    if (forest->starts) forest->trees = NEW(hooks, ochre_mat4, count);
    if (!forest->trees) return OCHRE_ERROR_MEMORY;

    for (uint32_t i = 0; i < count; i++)
        ++*start_for(forest, &trees[i]);
    for (uint32_t i = 1; i <= cell_count; i++)
        forest->starts[i] += forest->starts[i - 1];
    for (uint32_t i = 0; i < count; i++)
        forest->trees[--*start_for(forest, &trees[i])] = trees[i];
    return OCHRE_OK;
}

static ochre_result fill(ochre_context *gfx, forest *forest, const ochre_mat4 *trees, uint32_t count)
{
    const impostor *impostor = impostor_get(gfx, forest->impostor);
    const ochre_material_desc *desc = impostor ? ochre_material_get(gfx, impostor->material) : NULL;
    if (!desc) return fail_stale(gfx, "ochre_forest_create", "impostor");
    for (uint32_t i = 0; i < count; i++)
        if (!transform_is_finite(&trees[i]))
            return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "ochre_forest_create: transform %u is not finite", i);
    TRY(ochre_material_create(gfx, desc, &forest->material));
    TRY(sort_into_cells(&gfx->hooks, forest, trees, count));

    ochre_batch_item *items = NEW(&gfx->hooks, ochre_batch_item, count);
    if (!items) return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        items[i] = (ochre_batch_item){impostor->card, forest->material, forest->trees[i]};
    ochre_result result = ochre_batch_create(gfx, items, count, &forest->cards);
    memory_free(&gfx->hooks, items);
    return result;
}

static void release(ochre_context *gfx, void *object)
{
    forest *forest = object;
    ochre_batch_destroy(gfx, forest->cards);
    ochre_material_destroy(gfx, forest->material);
    memory_free(&gfx->hooks, forest->starts);
    memory_free(&gfx->hooks, forest->trees);
}

static const resource_kind forest_kind = {"forest", release};

ochre_result ochre_forest_create(ochre_context *gfx, ochre_impostor impostor, const ochre_mat4 *world_from_model,
                                 uint32_t count, ochre_forest *out)
{
    *out = (ochre_forest){0};
    if (count && !world_from_model)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the array of transforms is null", __func__);
    if (count > OCHRE_MAX_BATCH_ITEMS)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "%s: %u copies are past the limit of %d", __func__, count,
                    OCHRE_MAX_BATCH_ITEMS);
    ochre_forest handle;
    forest *forest = pool_add(registry_pool(gfx, &forest_kind), sizeof *forest, &handle.id);
    if (!forest) return OCHRE_ERROR_MEMORY;
    forest->impostor = impostor;
    ochre_result result = fill(gfx, forest, world_from_model, count);
    if (result == OCHRE_OK)
        *out = handle;
    else
        ochre_forest_destroy(gfx, handle);
    return result;
}

void ochre_forest_destroy(ochre_context *gfx, ochre_forest handle)
{
    registry_destroy(gfx, &forest_kind, handle.id);
}

ochre_result ochre_forest_set_origin(ochre_context *gfx, ochre_forest handle, const ochre_dvec3 *origin)
{
    forest *forest = registry_find(gfx, &forest_kind, handle.id);
    return take_origin(gfx, __func__, "forest", origin, forest ? &forest->origin : NULL);
}

static void draw_near_trees(ochre_context *gfx, const forest *forest, const impostor *impostor, ochre_dvec3 offset)
{
    const ochre_dvec3 back = ochre_dvec3_sub((ochre_dvec3){0}, offset);
    ochre_box eyes = ochre_box_empty();
    for (uint32_t i = 0; i < settings_camera_count(&gfx->scene->settings); i++)
        eyes = ochre_box_add_point(eyes, dvec3_move(settings_camera(&gfx->scene->settings, i).position, back));
    float reach = impostor->distance;
    uvec2 first = cell_at(forest, eyes.min.x - reach, eyes.min.z - reach);
    uvec2 last = cell_at(forest, eyes.max.x + reach, eyes.max.z + reach);
    for (uint32_t row = first.y; row <= last.y; row++) {
        const uint32_t *starts = forest->starts + row * forest->side;
        for (uint32_t i = starts[first.x]; i < starts[last.x + 1]; i++) {
            const ochre_mat4 tree = transform_moved(forest->trees[i], offset);
            impostor_draw_near(gfx, impostor, &tree);
        }
    }
}

typedef struct forest_choice {
    ochre_forest handle;
    ochre_dvec3 offset;
    uint32_t material_record; /* that its cards were queued with */
} forest_choice;

static void draw_choice(ochre_context *gfx, const void *arguments)
{
    const forest_choice *choice = arguments;
    const forest *forest = registry_find(gfx, &forest_kind, choice->handle.id);
    const impostor *impostor = impostor_get(gfx, forest->impostor);
    impostor_uniforms uniforms = impostor->uniforms;
    uniforms.eye = settings_camera(&gfx->scene->settings, 0).position;
    uniforms.follows_cameras = settings_camera_count(&gfx->scene->settings) > 1;
    uniforms.hidden_distance = HIDDEN_SHARE * impostor->distance;
    material_record *record = records_edit(&gfx->resources.material_records, choice->material_record);
    memcpy(record->uniforms, &uniforms, sizeof uniforms);
    draw_near_trees(gfx, forest, impostor, choice->offset);
}

static bool can_repeat(const ochre_context *gfx, const void *arguments)
{
    const forest *forest = registry_find(gfx, &forest_kind, ((const forest_choice *)arguments)->handle.id);
    return forest && impostor_is_whole(gfx, forest->impostor);
}

void ochre_draw_forest(ochre_context *gfx, ochre_forest handle)
{
    static const choice_kind kind = {draw_choice, can_repeat};
    const forest *forest = registry_find(gfx, &forest_kind, handle.id);
    const impostor *impostor = forest ? impostor_get(gfx, forest->impostor) : NULL;
    if (!impostor) {
        frame_check(gfx, fail_stale(gfx, __func__, forest ? "forest's impostor" : "forest"));
        return;
    }
    /* The update gives this draw a record of its own, which each choice then fills in. */
    if (!frame_check(gfx, ochre_material_set_uniforms(gfx, forest->material, NULL, 0)) ||
        !frame_check(gfx, ochre_batch_set_origin(gfx, forest->cards, &forest->origin)))
        return;
    ochre_draw_batch(gfx, forest->cards);
    forest_choice *choice = choice_start(gfx, &kind, sizeof *choice);
    if (!choice) return;
    *choice = (forest_choice){handle, scene_anchor(gfx->scene, forest->origin), material_latest(gfx, forest->material)};
    choice_make(gfx);
}
