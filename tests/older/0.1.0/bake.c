/* Writes the two cells of a light grid to standard output. Each lies in the middle of a glowing ball, 1.8 across. The
 * ball at x = -1 is red above and blue below, and the one at x = 1 is green. */
#include <ochre/ochre.h>

#include <stdio.h>

static void draw_ball(ochre_context *gfx, float x, const ochre_image *colors)
{
    ochre_material_desc desc = ochre_material_default();
    desc.unlit = desc.double_sided = true;
    desc.maps[OCHRE_MAP_BASE_COLOR].filter = OCHRE_FILTER_NEAREST;
    ochre_texture_create(gfx, colors, &(ochre_texture_desc){.no_mips = true}, &desc.maps[OCHRE_MAP_BASE_COLOR].texture);
    ochre_material material = {0};
    ochre_material_create(gfx, &desc, &material);
    ochre_mat4 place = ochre_mat4_trs(ochre_v3(x, 0, 0), ochre_quat_identity(), ochre_v3(1.8f, 1.8f, 1.8f));
    ochre_draw_mesh(gfx, ochre_get_shape(gfx, OCHRE_SHAPE_SPHERE), material, place);
}

static void draw_balls(ochre_context *gfx, void *user)
{
    (void)user;
    draw_ball(gfx, -1, &(ochre_image){1, 2, .pixels = (uint8_t[]){255, 0, 0, 255, 0, 0, 255, 255}});
    draw_ball(gfx, 1, &(ochre_image){1, 1, .pixels = (uint8_t[]){0, 255, 0, 255}});
}

int main(void)
{
    ochre_context *gfx;
    ochre_light_grid grid;
    ochre_light_grid_desc desc = {{-1, 0, 0}, {2, 2, 2}, {2, 1, 1}, .reach = 1};
    ochre_grid_cell cells[2];
    if (ochre_create(NULL, &gfx) != OCHRE_OK) return 1;
    bool is_baked = ochre_light_grid_create(gfx, &desc, &grid) == OCHRE_OK &&
                    ochre_bake_light_grid(gfx, grid, draw_balls, NULL) == OCHRE_OK &&
                    ochre_light_grid_read(gfx, grid, cells, 2) == OCHRE_OK;
    ochre_destroy(gfx);
    return !is_baked || fwrite(cells, sizeof cells, 1, stdout) != 1;
}
