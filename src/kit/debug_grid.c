/* Shows a light grid's cells and walls. */
#include "resources/context.h"
#include "resources/probe.h"
#include "scene/billboard.h"
#include "scene/scene.h"

#include <ochre/debug.h>
#include <ochre/draw.h>
#include <ochre/mesh.h>
#include <ochre/view.h>

/* Of the least spacing. */
#define CUBE_SHARE 0.15f
#define MARK_SHARE 0.08f

typedef struct pen {
    ochre_context *gfx;
    ochre_mesh quad;
    ochre_material material;
    float spacing;
} pen;

static void draw_square(const pen *pen, ochre_vec3 center, ochre_vec3 normal, float share, ochre_vec3 light)
{
    float side = share * pen->spacing;
    ochre_mat4 place =
        ochre_mat4_trs(center, ochre_quat_between(ochre_v3(0, 0, 1), normal), ochre_v3(side, side, side));
    ochre_draw_mesh_with(pen->gfx, pen->quad, pen->material, place,
                         &(ochre_draw_options){.tint = &(ochre_color){light.x, light.y, light.z, 1}});
}

static void draw_cell(const pen *pen, const light_grid *grid, uint32_t index, float exposure)
{
    const ochre_grid_cell *cell = &grid->cells[index];
    ochre_vec3 center = dvec3_move(grid_cell_position(&grid->desc, index), scene_anchor(pen->gfx->scene, grid->origin));
    for (int face = 0; face < 6; face++) {
        float sign = face % 2 ? -1 : 1;
        ochre_vec3 normal = {face / 2 == 0 ? sign : 0, face / 2 == 1 ? sign : 0, face / 2 == 2 ? sign : 0};
        draw_square(pen, ochre_vec3_add(center, ochre_vec3_scale(normal, CUBE_SHARE * pen->spacing / 2)), normal,
                    CUBE_SHARE, grid_cell_light(cell, normal));
        ochre_vec3 to_wall = ochre_vec3_mul(normal, ochre_vec3_mul(cell->walls, grid->desc.spacing));
        if (ochre_vec3_dot(cell->walls, normal) <= 0) continue;
        /* The wall hides its own middle, so a mark on each side points to it. */
        for (int side = 0; side < 2; side++)
            draw_square(pen,
                        ochre_vec3_add(center, ochre_vec3_lerp(to_wall,
                                                               side ? ochre_vec3_mul(normal, grid->desc.spacing)
                                                                    : ochre_v3(0, 0, 0),
                                                               0.5f)),
                        normal, MARK_SHARE, ochre_v3(1 / exposure, 0, 0));
    }
}

void ochre_debug_light_grid(ochre_context *gfx, ochre_light_grid handle)
{
    const light_grid *grid = pool_get(&gfx->resources.light_grids, handle.id);
    if (!grid) {
        frame_check(gfx, fail_stale(gfx, __func__, "light grid"));
        return;
    }
    ochre_vec3 spacing = grid->desc.spacing;
    pen pen = {gfx, ochre_get_shape(gfx, OCHRE_SHAPE_QUAD), .spacing = MIN(spacing.x, MIN(spacing.y, spacing.z))};
    if (!pen.quad.id || !frame_check(gfx, billboard_material(gfx, &(ochre_billboard){0}, &pen.material))) return;
    float exposure = MAX(ochre_get_view(gfx).exposure, 1e-6f);
    for (uint32_t i = 0; i < grid->cell_count; i++)
        draw_cell(&pen, grid, i, exposure);
}
