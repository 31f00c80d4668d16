#include "scene/billboard.h"
#include "base/sized.h"
#include "resources/checks.h"
#include "resources/context.h"
#include "resources/placement.h"
#include "resources/texture.h"
#include "scene/scene.h"

#include <ochre/draw.h>

void ochre_billboard_init(ochre_billboard *billboard, size_t size)
{
    const ochre_billboard defaults = {.tint = {1, 1, 1, 1}, .size = {1, 1}};
    SIZED_WRITE(billboard, size, defaults);
}

static ochre_result make_quad(ochre_context *gfx)
{
    ochre_geometry quad = {.hooks = gfx->hooks};
    TRY(ochre_geometry_quad(&quad));
    ochre_result result = ochre_mesh_create(gfx, &quad, &gfx->resources.billboard_quad);
    ochre_geometry_free(&quad);
    pool_hide(&gfx->resources.meshes, gfx->resources.billboard_quad.id);
    /* Billboards are many, and those that lie on a surface are lifted off it. */
    mesh *made = pool_get(&gfx->resources.meshes, gfx->resources.billboard_quad.id);
    if (made) {
        made->is_overlay = false;
        ((mesh_record *)records_edit(&gfx->resources.mesh_records, made->record))->flags &= ~MESH_OVERLAY;
    }
    return result;
}

static ochre_result make_material(ochre_context *gfx, const ochre_billboard *billboard, ochre_material *out)
{
    ochre_material_desc desc = ochre_material_default();
    desc.roughness = 1;
    desc.double_sided = true;
    desc.unlit = !billboard->lit;
    desc.alpha_mode = billboard->cutout ? OCHRE_ALPHA_CUTOUT : OCHRE_ALPHA_BLEND;
    desc.no_shadow = !billboard->cutout;
    desc.no_depth_test = billboard->on_top;
    ochre_map *map = &desc.maps[OCHRE_MAP_BASE_COLOR];
    map->texture = billboard->texture;
    map->filter = billboard->nearest ? OCHRE_FILTER_NEAREST : OCHRE_FILTER_LINEAR;
    map->wrap_u = map->wrap_v = OCHRE_WRAP_CLAMP;
    TRY(ochre_material_create(gfx, &desc, out));
    pool_hide(&gfx->resources.materials, out->id);
    return OCHRE_OK;
}

ochre_result billboard_material(ochre_context *gfx, const ochre_billboard *billboard, ochre_material *out)
{
    *out = billboard->material;
    if (out->id) return OCHRE_OK;
    texture *texture = pool_get(&gfx->resources.textures, billboard->texture.id);
    if (billboard->texture.id && !texture) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT,
                     "a billboard is skipped: its texture is destroyed or another context's");
        return OCHRE_ERROR_ARGUMENT;
    }
    uint32_t look = billboard->lit * BILLBOARD_LIT + billboard->cutout * BILLBOARD_CUTOUT +
                    billboard->on_top * BILLBOARD_ON_TOP + billboard->nearest * BILLBOARD_NEAREST;
    ochre_material *kept = &(texture ? &texture->billboards : &gfx->resources.plain_billboards)->materials[look];
    if (!kept->id) TRY(make_material(gfx, billboard, kept));
    *out = *kept;
    return OCHRE_OK;
}

static const char *billboard_problem(const ochre_billboard *billboard)
{
    ochre_vec4 region = billboard->region;
    if (!is_length(billboard->size.x) || !is_length(billboard->size.y)) return "its size is negative or not finite";
    if (!isfinite(billboard->offset.x + billboard->offset.y + region.x + region.y + region.z + region.w))
        return "its offset or region is not finite";
    return NULL;
}

/* Until the GPU turns it, the quad spans the diagonal of a box that holds it whichever way it faces. */
static ochre_mat4 stand_in(const ochre_billboard *billboard)
{
    float across = billboard->size.x * (1 + 2 * fabsf(billboard->offset.x));
    float up = billboard->size.y * (1 + 2 * fabsf(billboard->offset.y));
    float side = sqrtf(across * across + up * up);
    ochre_vec3 at = billboard->position;
    return (ochre_mat4){{side, side, side, 0, 0, 0, 0, 0, 0, 0, 0, 0, at.x, at.y, at.z, 1}};
}

const ochre_vec3 *billboard_recall(ochre_context *gfx, uint64_t name, uint32_t id, ochre_vec3 position,
                                   ochre_vec3 *previous)
{
    const ochre_mat4 now = ochre_mat4_translate(position);
    ochre_mat4 then;
    if (!sightings_recall(gfx, name, id, &now, false, &then)) return NULL;
    *previous = ochre_v3(then.m[12], then.m[13], then.m[14]);
    return previous;
}

static void note_motion(scene_queue *queue, ochre_vec3 position, const ochre_vec3 *previous, draw_extra *extra)
{
    extra->motion = previous ? MOVES_BY_SHIFT : MOVES_UNSEEN;
    queue->load.moves_unseen |= !previous;
    if (!previous) return;
    const ochre_mat4 shift = ochre_mat4_translate(ochre_vec3_sub(*previous, position));
    rows_from_matrix(&shift, extra->previous_rows);
    queue->has_moved |= !ochre_vec3_equal(*previous, position);
}

ochre_result billboard_add(ochre_context *gfx, const ochre_billboard *given, const billboard_details *details)
{
    scene_queue *queue = &gfx->scene->queue;
    ochre_material material;
    TRY(billboard_material(gfx, given, &material));
    if (!gfx->resources.billboard_quad.id) TRY(make_quad(gfx));
    if (!ARRAY_RESERVE(&gfx->hooks, &queue->billboards, queue->billboards.count + 1)) return OCHRE_ERROR_MEMORY;

    uint32_t instance = queue_next_place(queue);
    const ochre_mat4 place = stand_in(given);
    queue_draw(gfx, gfx->resources.billboard_quad, material, &place,
               &(ochre_draw_options){.tint = &given->tint, .id = given->id}, NULL);
    if (queue_next_place(queue) == instance) return OCHRE_OK;
    queue->billboards.items[queue->billboards.count++] =
        (billboard){given->position, instance, given->size, given->offset, details->right, details->up, details->lift};
    draw_extra *extra = &queue->extras.items[queue->extras.count - 1];
    note_motion(queue, given->position, details->previous_position, extra);
    extra->growth = details->growth;

    ochre_vec4 region = given->region;
    if (region.x == 0 && region.y == 0 && region.z == 0 && region.w == 0) return OCHRE_OK;
    extra->region = region;
    queue->load.features |= FEATURE_REGIONS;
    return OCHRE_OK;
}

void ochre_draw_billboard(ochre_context *gfx, const ochre_billboard *billboard)
{
    ochre_billboard whole;
    const char *problem = SIZED_COMPLETE(&billboard, &whole, ochre_billboard_default());
    if (!problem) problem = billboard_problem(billboard);
    if (problem) frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a billboard is skipped: %s", problem);
    if (problem || billboard->size.x == 0 || billboard->size.y == 0) return;
    ochre_vec3 previous;
    const billboard_details details = {
        .up = {0, billboard->upright ? 1 : 0, 0},
        .previous_position =
            billboard->id ? billboard_recall(gfx, 0, billboard->id, billboard->position, &previous) : NULL,
    };
    frame_check(gfx, billboard_add(gfx, billboard, &details));
}
