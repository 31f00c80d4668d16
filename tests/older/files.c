/* Files that release 0.1.0 made or read. 0.1.0/README.md says where they come from. */
#include "base/file.h"
#include "base/memory.h"
#include "support/command.h"
#include "support/stage.h"

#include <zstd.h>

#define STORED(name) TEST_SOURCES "/older/0.1.0/" name

static void a_compiled_shader_runs(void **state)
{
    if (!OCHRE_SHADERC) skip();
    stage *stage = *state;
    file_bytes packed;
    assert_ok(file_read(NULL, STORED("glow.shader.zst"), &packed));
    size_t size = ZSTD_getFrameContentSize(packed.data, packed.size);
    void *bytes = test_malloc(size);
    assert_int_equal(ZSTD_decompress(bytes, size, packed.data, packed.size), size);
    assert_ok(file_write(NULL, test_scratch_path("glow.shader"), bytes, size));
    test_free(bytes);
    memory_free(NULL, packed.data);

    ochre_material_desc desc = matte_desc();
    assert_ok(ochre_shader_load(stage->gfx, test_scratch_path("glow.shader"), &desc.shader));
    ochre_material material = stage_material(stage, &desc);
    assert_ok(ochre_material_set_uniforms(stage->gfx, material, &(ochre_vec3){1, 2, 0}, sizeof(ochre_vec3)));
    ochre_draw_mesh(stage->gfx, stage->quad, material, placed_at(0, 0, 0, 2));
    stage_render(stage);
    for (uint32_t x = 0; x < STAGE_SIDE; x += 9) {
        float u = ((float)x + 0.5f) / STAGE_SIDE;
        assert_color(stage_light(stage, x, 20), u, 2 * u, 0, 0.02);
    }
}

/* A matte surface sees a share (1 + y) / 2 of the upper hemisphere, where y is of its normal. No light passes the wall
 * between the two cells. */
static void the_cells_of_a_light_grid_give_their_light(void **state)
{
    stage *stage = *state;
    file_bytes cells;
    assert_ok(file_read(NULL, STORED("balls.cells"), &cells));
    assert_int_equal(cells.size, 2 * sizeof(ochre_grid_cell));
    ochre_light_grid grid;
    ochre_light_grid_desc desc = {{-1, 0, 0}, {2, 2, 2}, {2, 1, 1}, .reach = 1};
    assert_ok(ochre_light_grid_create(stage->gfx, &desc, &grid));
    assert_ok(ochre_light_grid_write(stage->gfx, grid, (const ochre_grid_cell *)cells.data, 2));
    memory_free(NULL, cells.data);

    ochre_material_desc look = matte_desc();
    ochre_material matte = stage_material(stage, &look);
    const float radius = 0.25f;
    const float middle = 0.75f;
    ochre_add_light_grid(stage->gfx, grid, 1);
    ochre_draw_mesh(stage->gfx, stage->sphere, matte, placed_at(-middle, 0, 0, 2 * radius));
    ochre_draw_mesh(stage->gfx, stage->sphere, matte, placed_at(middle, 0, 0, 2 * radius));
    stage_render(stage);
    for (uint32_t row = 26; row < 38; row++) {
        float y = 1 - 2 * ((float)row + 0.5f) / STAGE_SIDE;
        float above = (1 + y / radius) / 2;
        assert_color(stage_light_at(stage, ochre_v3(-middle, y, 0)), above, 0, 1 - above, 0.02);
        assert_color(stage_light_at(stage, ochre_v3(middle, y, 0)), 0, 1, 0, 0.02);
    }
}

/* The square is 2 across. From 4 away, a field of 90 degrees gives a unit of it an eighth of the picture's height. */
static void a_views_file_has_the_same_cameras(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int left, top, width, height;
    } squares[] = {
        {"position.png", 16, 20, 8, 8}, {"orbit.png", 20, 12, 8, 8},      {"camera.png", 12, 8, 8, 8},
        {"pose.png", 4, 16, 8, 8},      {"extrinsics.png", 5, 17, 10, 6},
    };
    command_write_square("square.gltf", 1, 0);
    command_check("ochre render square.gltf --tonemap none --views '" STORED("views.json") "'", "");
    ochre_image image;
    for (size_t i = 0; i < sizeof squares / sizeof *squares; i++) {
        assert_ok(ochre_image_load(NULL, test_scratch_path(squares[i].name), &image));
        color_patch patch = color_patch_find(&image, SQUARE_COLOR);
        assert_int_equal(patch.left, squares[i].left);
        assert_int_equal(patch.top, squares[i].top);
        assert_int_equal(patch.right - patch.left, squares[i].width);
        assert_int_equal(patch.count, squares[i].width * squares[i].height);
        ochre_image_free(&image);
    }
    assert_ok(ochre_image_load(NULL, test_scratch_path("depth.exr"), &image));
    assert_int_equal(image.format, OCHRE_RGBA32F);
    assert_near(((const ochre_color *)image.pixels)[24 * image.width + 20].r, 4, 1e-4);
    ochre_image_free(&image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_compiled_shader_runs),
        stage_test(the_cells_of_a_light_grid_give_their_light),
        cmocka_unit_test(a_views_file_has_the_same_cameras),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
