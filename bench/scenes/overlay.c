/* What games put on top: a HUD, and a second view. */
#include "scene.h"

enum {
    LINE_COLUMNS = 4,
    MINIMAP_SIDE = 256,
};

static void draw_hud(scene *scene, uint32_t frame)
{
    ochre_vec2 size = ochre_get_view_size(scene->gfx);
    uint32_t rows = (scene->options->n + LINE_COLUMNS - 1) / LINE_COLUMNS;
    for (uint32_t i = 0; i < scene->options->n; i++) {
        uint32_t row = i / LINE_COLUMNS;
        ochre_vec2 place = {size.x * (float)(i % LINE_COLUMNS) / LINE_COLUMNS, size.y * (float)row / (float)rows};
        ochre_draw_rounded_rect(scene->gfx, (ochre_rect){place.x, place.y, 260, 22}, 6, (ochre_color){0, 0, 0, 0.6f});
        ochre_debug_printf(scene->gfx, place.x + 6, place.y + 2, "unit %u: %u points, on its way", i, frame + i);
    }
}

static ochre_result create_minimap(scene *scene)
{
    OCHRE_TRY(scene_allocate_state(scene, sizeof(ochre_target)));
    OCHRE_TRY(scene_set_cubes(scene));
    return ochre_target_create(scene->gfx, &(ochre_target_desc){.width = MINIMAP_SIDE, .height = MINIMAP_SIDE},
                               scene->state);
}

static void draw_minimap(scene *scene, uint32_t frame)
{
    (void)frame;
    ochre_context *gfx = scene->gfx;
    const ochre_target *minimap = scene->state;
    ochre_view view = ochre_get_view(gfx);
    ochre_target_begin(gfx, *minimap);
    ochre_set_view(gfx, &view);
    ochre_set_camera(gfx, &(ochre_camera){.position = {0, scene->radius, 0}, .ortho_half_height = scene->radius});
    ochre_add_light(gfx, &scene->sun);
    ochre_draw_batch(gfx, scene->batch);
    ochre_target_end(gfx);
    ochre_sprite sprite = {.texture = ochre_get_attachment(gfx, *minimap, OCHRE_ATTACHMENT_COLOR),
                           .position = {16, 16}};
    ochre_draw_sprite(gfx, &sprite, (ochre_color){1, 1, 1, 1});
}

const scene_type hud_scene = {
    .name = "hud",
    .summary = "24 cubes under N panels, each with a line of text that changes",
    .default_n = 100,
    .create = scene_set_cubes,
    .draw = draw_hud,
};

const scene_type minimap_scene = {
    .name = "minimap",
    .summary = "24 cubes, and the same from above in a target of 256x256 with a shadow of its own",
    .create = create_minimap,
    .draw = draw_minimap,
};
