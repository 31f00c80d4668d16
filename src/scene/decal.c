#include "resources/checks.h"
#include "resources/context.h"
#include "resources/placement.h"
#include "scene/scene.h"

#include <ochre/decal.h>

void ochre_draw_decal_with(ochre_context *gfx, ochre_material handle, ochre_mat4 world_from_box,
                           const ochre_decal_options *options)
{
    ochre_color tint = options && options->tint ? *options->tint : (ochre_color){1, 1, 1, 1};
    const material *material = material_or_default(gfx, handle);
    if (!material) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a decal is skipped: its material is destroyed or another context's");
        return;
    }
    if (!box_is_finite(unit_box_bounds(world_from_box)) || !color_is_finite(tint)) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a decal is skipped: its transform or tint is not finite");
        return;
    }
    placed_volume box;
    if (!place_unit_box(world_from_box, &box)) return;

    decal decal = {
        .center = box.center,
        .radius = box.radius,
        .tint = {MAX(tint.r, 0), MAX(tint.g, 0), MAX(tint.b, 0), CLAMP(tint.a, 0, 1)},
        .up = ochre_vec3_normalize(ochre_mat4_direction(world_from_box, ochre_v3(0, 1, 0))),
        .ignored_layers = options ? options->ignored_layers : 0,
        .material = records_latest(&gfx->resources.material_records, material->record),
    };
    workload_show_maps(&gfx->scene->queue.load, material);
    gfx->resources.queued.exist = true;
    rows_from_matrix(&box.box_from_world, decal.rows);
    if (!ARRAY_PUSH(&gfx->hooks, &gfx->scene->queue.decals, decal)) frame_check(gfx, OCHRE_ERROR_MEMORY);
}

void ochre_draw_decal(ochre_context *gfx, ochre_material material, ochre_mat4 world_from_box, ochre_color tint)
{
    ochre_draw_decal_with(gfx, material, world_from_box, &(ochre_decal_options){.tint = &tint});
}
