/* What is done only for one maker's GPUs must give the same picture. The tests' device is made to take those ways. */
#include "gpu/internal.h"
#include "resources/context.h"
#include "support/stage.h"

#include <glob.h>
#include <string.h>
#include <sys/stat.h>

/* Of the light; the two ways may round differently. */
#define TOLERANCE 2e-3f

enum {
    VALUES = 4 * STAGE_SIDE * STAGE_SIDE
};

static gpu_traits *traits_of(stage *stage)
{
    return &stage->gfx->gpu->physical.traits;
}

static ochre_material patterned(stage *stage, uint8_t red, float clearcoat, float alpha)
{
    const uint8_t texels[] = {red, 40, 90, 255, 20, red, 200, 255, 250, 120, red, 255, red, red, 10, 255};
    ochre_material_desc desc = ochre_material_default();
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = stage_texture(stage, 2, 2, texels, false);
    desc.clearcoat = clearcoat;
    desc.base_color.a = alpha;
    if (alpha < 1) desc.alpha_mode = OCHRE_ALPHA_BLEND;
    return stage_material(stage, &desc);
}

/* Stripes narrower than a subgroup's pixels, each with a texture of its own. They have either a clearcoat or veils
 * before them, since both at once take long to compile. */
static void render_stripes(bool few_registers, bool is_veiled, float light[VALUES])
{
    stage *stage = stage_open((ochre_desc){0});
    traits_of(stage)->few_registers = few_registers;
    ochre_add_light(stage->gfx, &(ochre_light){.color = {3, 3, 3}, .direction = {0.2f, 0, -1}});
    for (int i = 0; i < 16; i++) {
        ochre_mat4 stripe =
            ochre_mat4_mul(placed_at(0.1f * (float)i - 0.75f, 0, 0, 1), ochre_mat4_scale(ochre_v3(0.1f, 1.9f, 1)));
        ochre_draw_mesh(stage->gfx, stage->quad, patterned(stage, (uint8_t)(16 * i), is_veiled ? 0 : 1, 1), stripe);
    }
    for (int i = 0; is_veiled && i < 7; i++)
        ochre_draw_mesh(stage->gfx, stage->quad, patterned(stage, (uint8_t)(30 * i), 0, 0.2f),
                        placed_at(0.07f * (float)i, 0.3f, 0.05f * (float)(i * 3 % 7 + 1), 0.8f));
    stage_render(stage);
    assert_true(stage_light_at(stage, ochre_v3(-0.5f, -0.8f, 0)).g > 0.01f);
    memcpy(light, stage->light.pixels, sizeof(float[VALUES]));
    stage_close(stage);
}

static void kernels_for_few_registers_give_the_same_light(void **state)
{
    (void)state;
    static float usual[VALUES];
    static float frugal[VALUES];
    for (int is_veiled = 0; is_veiled < 2; is_veiled++) {
        render_stripes(false, is_veiled, usual);
        render_stripes(true, is_veiled, frugal);
        for (int i = 0; i < VALUES; i++)
            assert_near(frugal[i], usual[i], TOLERANCE);
    }
}

static void assert_shader_paints_green(stage *stage)
{
    const char *text = "void ochre_edit_surface(ochre_point point, inout ochre_surface surface)\n"
                       "{ surface.base_color = vec3(0, 0.5, 0); }";
    ochre_material_desc desc = unlit_desc((ochre_color){1, 1, 1, 1});
    assert_ok(ochre_shader_create(stage->gfx, &(ochre_shader_desc){.source = text}, &desc.shader));
    ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &desc), ochre_mat4_identity());
    stage_render(stage);
    assert_color(stage_light_at(stage, ochre_v3(0, 0, 0)), 0, 0.5, 0, 1e-3);
}

/* A file is replaced by renaming, so one that was written again has another identity. */
static ino_t only_cached_shader(const char *pattern)
{
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    struct stat status;
    assert_int_equal(stat(found.gl_pathv[0], &status), 0);
    globfree(&found);
    return status.st_ino;
}

static void an_optimised_shader_is_compiled_once(void **state)
{
    (void)state;
    if (!OCHRE_SHADERC) skip();
    stage *stage = stage_open((ochre_desc){.cache_folder = test_scratch_path("cache")});
    traits_of(stage)->wants_optimised_code = true;
    assert_shader_paints_green(stage);
    ino_t first = only_cached_shader(test_scratch_path("cache/shader-*"));
    assert_shader_paints_green(stage);
    assert_int_equal(only_cached_shader(test_scratch_path("cache/shader-*")), first);
    stage_close(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_for_few_registers_give_the_same_light),
        cmocka_unit_test(an_optimised_shader_is_compiled_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
