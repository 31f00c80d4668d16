/* Chooses a terrain's nodes. Each is one draw of the same grid, which shaders/kit/terrain.glsl lifts. */
#include "kit/terrain.h"
#include "scene/scene.h"

#include <ochre/draw.h>

#include <float.h>
#include <math.h>

ochre_result terrain_make_grid(ochre_context *gfx, terrain *terrain)
{
    uint32_t side = 1u << terrain->chunk_shift;
    ochre_geometry grid = {.vertex_count = (side + 1) * (side + 1), .index_count = 6 * side * side};
    grid.positions = NEW(&gfx->hooks, ochre_vec3, grid.vertex_count);
    grid.indices = grid.positions ? NEW(&gfx->hooks, uint32_t, grid.index_count) : NULL;
    uint32_t *index = grid.indices;
    for (uint32_t vertex = 0; index && vertex < grid.vertex_count; vertex++) {
        uint32_t column = vertex % (side + 1);
        uint32_t row = vertex / (side + 1);
        /* It slopes only so that its bounds are the unit cube. */
        ochre_vec3 place = {(float)column, (float)(column + row) / 2, (float)row};
        grid.positions[vertex] = ochre_vec3_scale(place, 1 / (float)side);
        const uint32_t corners[] = {0, side + 1, side + 2, 0, side + 2, 1};
        for (size_t i = 0; column < side && row < side && i < COUNT_OF(corners); i++)
            *index++ = vertex + corners[i];
    }
    ochre_result result = grid.indices ? ochre_mesh_create(gfx, &grid, &terrain->grid) : OCHRE_ERROR_MEMORY;
    memory_free(&gfx->hooks, grid.positions);
    memory_free(&gfx->hooks, grid.indices);
    return result;
}

static terrain_node root_of(const terrain *terrain)
{
    return (terrain_node){.tier = terrain->tier_count - 1};
}

/* With the first sample at `corner`, but for its height. */
static ochre_box bounds_of(const terrain *terrain, terrain_node node, ochre_vec3 corner)
{
    sample_area area = terrain_area(terrain, node);
    height_range range = *terrain_range(terrain, node);
    float cell = terrain->uniforms.cell;
    ochre_vec3 low = {(float)area.min_column * cell, range.low, (float)area.min_row * cell};
    ochre_vec3 high = {(float)area.max_column * cell, range.high, (float)area.max_row * cell};
    return (ochre_box){ochre_vec3_add(corner, low), ochre_vec3_add(corner, high)};
}

static float distance_outside(float value, float low, float high)
{
    return value - CLAMP(value, low, high);
}

/* The eye's height counts alike for all nodes. That keeps neighbours within a level of each other, even on a cliff. */
static bool is_split(const terrain *terrain, terrain_node node)
{
    if (node.tier == 0 || node.tier >= terrain->levels) return node.tier != 0;
    sample_area area = terrain_area(terrain, node);
    vec3 gap = terrain->uniforms.eye;
    gap.x = distance_outside(gap.x, (float)area.min_column, (float)area.max_column);
    gap.z = distance_outside(gap.z, (float)area.min_row, (float)area.max_row);
    float reach = terrain->uniforms.reach * (float)(1u << (node.tier - 1));
    return ochre_vec3_dot(gap, gap) < reach * reach;
}

static ochre_result follow_camera(ochre_context *gfx, terrain *terrain, ochre_vec3 corner, ochre_vec3 position)
{
    height_range range = *terrain_range(terrain, root_of(terrain));
    ochre_vec3 eye = ochre_vec3_sub(position, corner);
    eye.y = distance_outside(eye.y, range.low, range.high);
    terrain->uniforms.eye = ochre_vec3_scale(eye, 1 / terrain->uniforms.cell);
    terrain_uniforms in_scene = terrain->uniforms;
    in_scene.origin = corner;
    return ochre_material_set_uniforms(gfx, terrain->material, &in_scene, sizeof in_scene);
}

/* A node keeps its full width where it overhangs the field, since the shader reads its level from that. */
static void draw_node(ochre_context *gfx, terrain *terrain, terrain_node node, ochre_vec3 corner)
{
    ochre_box box = bounds_of(terrain, node, corner);
    float width = terrain->uniforms.cell * (float)(1u << (terrain->chunk_shift + node.tier));
    ochre_mat4 placement = {
        {width, 0, 0, 0, 0, box.max.y - box.min.y, 0, 0, 0, 0, width, 0, box.min.x, box.min.y, box.min.z, 1}};
    queue_draw(gfx, terrain->grid, terrain->material, &placement, &(ochre_draw_options){.id = terrain->id}, NULL);
    terrain->draws++;
}

static void draw_nodes(ochre_context *gfx, terrain *terrain, ochre_vec3 corner)
{
    terrain_node stack[TERRAIN_STACK_SIZE] = {root_of(terrain)};
    for (uint32_t count = 1; count > 0;) {
        terrain_node node = stack[--count];
        if (!is_split(terrain, node)) {
            draw_node(gfx, terrain, node, corner);
            continue;
        }
        const terrain_tier *below = &terrain->tiers[node.tier - 1];
        for (uint32_t i = 0; i < 4; i++) {
            terrain_node child = {2 * node.column + i % 2, 2 * node.row + i / 2, node.tier - 1};
            if (child.column < below->columns && child.row < below->rows) stack[count++] = child;
        }
    }
}

static bool shares_place_with_earlier(const scene_settings *settings, uint32_t camera)
{
    for (uint32_t i = 0; i < camera; i++)
        if (ochre_vec3_equal(settings_camera(settings, i).position, settings_camera(settings, camera).position))
            return true;
    return false;
}

typedef struct terrain_choice {
    ochre_terrain handle;
    ochre_vec3 corner; /* in the scene */
} terrain_choice;

/* Each place that a camera is at gets nodes of its own. The first camera's come last, for ochre_terrain_get_chunk. */
static void draw_choice(ochre_context *gfx, const void *arguments)
{
    const terrain_choice *choice = arguments;
    terrain *terrain = terrain_get(gfx, choice->handle);
    terrain->draws = 0;
    bool has_many = settings_distances(&gfx->scene->settings, settings_camera(&gfx->scene->settings, 0).position).y > 0;
    for (uint32_t i = settings_camera_count(&gfx->scene->settings); i-- > 0;) {
        ochre_vec3 position = settings_camera(&gfx->scene->settings, i).position;
        if (shares_place_with_earlier(&gfx->scene->settings, i)) continue;
        if (!frame_check(gfx, follow_camera(gfx, terrain, choice->corner, position))) break;
        if (has_many) gfx->scene->queue.range = (detail_range){position, .far = FLT_MIN};
        draw_nodes(gfx, terrain, choice->corner);
    }
    gfx->scene->queue.range = (detail_range){0};
}

static bool can_repeat(const ochre_context *gfx, const void *arguments)
{
    return terrain_get(gfx, ((const terrain_choice *)arguments)->handle) != NULL;
}

void ochre_draw_terrain(ochre_context *gfx, ochre_terrain handle)
{
    static const choice_kind kind = {draw_choice, can_repeat, .has_own_segment = true};
    const terrain *terrain = terrain_get(gfx, handle);
    if (!terrain) frame_check(gfx, fail_stale(gfx, __func__, "terrain"));
    terrain_choice *choice = terrain ? choice_start(gfx, &kind, sizeof *choice) : NULL;
    if (!choice) return;
    *choice = (terrain_choice){handle, dvec3_move(terrain->uniforms.origin, scene_anchor(gfx->scene, terrain->origin))};
    choice_make(gfx);
}

ochre_terrain_info ochre_terrain_get_info(const ochre_context *gfx, ochre_terrain handle)
{
    const terrain *terrain = terrain_get(gfx, handle);
    if (!terrain) return (ochre_terrain_info){0};
    return (ochre_terrain_info){
        .columns = terrain->columns,
        .rows = terrain->rows,
        .cell = terrain->uniforms.cell,
        .bounds = bounds_of(terrain, root_of(terrain), terrain->uniforms.origin),
        .chunk_size = 1u << terrain->chunk_shift,
        .chunk_columns = terrain->tiers[0].columns,
        .chunk_rows = terrain->tiers[0].rows,
        .levels = terrain->levels,
        .lod_distance = terrain->uniforms.reach * terrain->uniforms.cell,
        .draws = terrain->draws,
    };
}

ochre_terrain_chunk ochre_terrain_get_chunk(const ochre_context *gfx, ochre_terrain handle, uint32_t chunk_column,
                                            uint32_t chunk_row)
{
    const terrain *terrain = terrain_get(gfx, handle);
    if (!terrain || chunk_column >= terrain->tiers[0].columns || chunk_row >= terrain->tiers[0].rows)
        return (ochre_terrain_chunk){.bounds = ochre_box_empty()};
    uint32_t level = root_of(terrain).tier;
    while (is_split(terrain, (terrain_node){chunk_column >> level, chunk_row >> level, level}))
        level--;
    return (ochre_terrain_chunk){
        bounds_of(terrain, (terrain_node){chunk_column, chunk_row, 0}, terrain->uniforms.origin), level};
}
