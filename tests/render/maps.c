/* What the core maps of a material do to its light. */
#include "support/scenery.h"

static void render_ball(stage *stage, const ochre_material_desc *desc)
{
    ochre_light sun = white_sun(ochre_v3(-1, -1, -1));
    ochre_add_light(stage->gfx, &sun);
    ochre_draw_mesh(stage->gfx, stage->sphere, stage_material(stage, desc), placed_at(0, 0, 0, 2));
    stage_render(stage);
}

static void maps_multiply_their_factors(void **state)
{
    stage *stage = *state;
    ochre_set_ambient(stage->gfx, ochre_v3(0.2f, 0.2f, 0.2f));
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = (ochre_color){0.5f, 0.2f, 0, 1};
    desc.roughness = 0.4f;
    desc.metallic = 0.2f;
    desc.emissive = ochre_v3(0, 0, 0.4f);
    render_ball(stage, &desc);
    ochre_image by_factors = stage_keep_light(stage);

    desc.base_color = (ochre_color){0.5f, 1, 1, 1};
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = stage_texel(stage, 255, 51, 0, true);
    desc.roughness = desc.metallic = 0.5f;
    desc.maps[OCHRE_MAP_METALLIC_ROUGHNESS].texture = stage_texel(stage, 0, 204, 102, true);
    desc.emissive = ochre_v3(1, 1, 1);
    desc.emissive_strength = 2;
    desc.maps[OCHRE_MAP_EMISSIVE].texture = stage_texel(stage, 0, 0, 51, true);
    render_ball(stage, &desc);
    assert_int_equal(stage_count_differences(stage, &by_factors, 0.005f), 0);
    ochre_image_free(&by_factors);
}

static void occlusion_dims_only_the_ambient_light(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = matte_desc();
    desc.maps[OCHRE_MAP_OCCLUSION].texture = stage_texel(stage, 51, 0, 0, true);
    desc.occlusion_strength = 0.5f;
    ochre_set_ambient(stage->gfx, ochre_v3(1, 0, 0));
    ochre_add_light(stage->gfx, &(ochre_light){.color = {0, OCHRE_PI, 0}, .direction = {0, 0, -1}});
    stage_fill_view(stage, &desc);
    assert_color(stage_light(stage, 32, 32), 0.6, 1, 0, 0.005);
}

/* Three suns along the axes paint the normal as a colour, less any part that is negative. */
static void normal_maps_lean_the_right_way(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = matte_desc();
    desc.maps[OCHRE_MAP_NORMAL].texture = stage_texel(stage, 128 + 36, 128 + 54, 128 + 108, true);
    for (int variant = 0; variant < 16; variant++) {
        bool mirrored_uvs = variant & 1;
        bool mirrored_instance = variant & 2;
        float side = mirrored_uvs == mirrored_instance ? 1 : -1;
        desc.normal_scale = variant & 8 ? 2 : 1;
        ochre_geometry shape = {0};
        assert_ok(ochre_geometry_quad(&shape));
        for (uint32_t i = 0; mirrored_uvs && i < shape.vertex_count; i++)
            shape.uvs[0][i].x = 1 - shape.uvs[0][i].x;
        if (variant & 4) assert_ok(ochre_geometry_generate_tangents(&shape, 0));
        ochre_add_light(stage->gfx, &(ochre_light){.color = {OCHRE_PI, 0, 0}, .direction = {-side, 0, 0}});
        ochre_add_light(stage->gfx, &(ochre_light){.color = {0, OCHRE_PI, 0}, .direction = {0, -1, 0}});
        ochre_add_light(stage->gfx, &(ochre_light){.color = {0, 0, OCHRE_PI}, .direction = {0, 0, -1}});
        ochre_draw_mesh(stage->gfx, stage_mesh(stage, &shape), stage_material(stage, &desc),
                        ochre_mat4_scale(ochre_v3(mirrored_instance ? -2 : 2, 2, 2)));
        stage_render(stage);
        ochre_vec3 normal = ochre_vec3_normalize(ochre_v3(2 * desc.normal_scale, 3 * desc.normal_scale, 6));
        assert_color(stage_light(stage, 20, 30), normal.x, normal.y, normal.z, 0.005);
    }
}

/* It leans by 0.002, a quarter of the least that 8 bits can. */
static void a_normal_map_of_16_bits_leans_finely(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = matte_desc();
    const ochre_image image = {1, 1, OCHRE_RGBA16, .pixels = (uint16_t[]){32833, 32768, 65535, 65535}};
    assert_ok(ochre_texture_create(stage->gfx, &image, &(ochre_texture_desc){.normal_map = true},
                                   &desc.maps[OCHRE_MAP_NORMAL].texture));
    desc.normal_scale = 100;
    ochre_add_light(stage->gfx, &(ochre_light){.color = {OCHRE_PI, 0, 0}, .direction = {-1, 0, 0}});
    stage_fill_view(stage, &desc);
    assert_near(stage_light(stage, 20, 30).r, 0.2 / sqrt(1.04), 0.005);
}

/* Facets that lean by 0.2 to each side in turn spread their slopes as a roughness of the root of 0.2 does. */
static void bumps_too_small_to_see_become_roughness(void **state)
{
    stage *stage = *state;
    uint8_t texels[4][4] = {{153, 128, 252, 7}, {103, 128, 252, 7}, {128, 153, 252, 7}, {128, 103, 252, 7}};
    ochre_texture bumps;
    assert_ok(ochre_texture_create(stage->gfx, &(ochre_image){2, 2, .pixels = texels},
                                   &(ochre_texture_desc){.normal_map = true}, &bumps));
    ochre_material_desc desc = ochre_material_default();
    desc.metallic = 1;
    desc.roughness = powf(powf(0.3f, 4) + 0.2f * 0.2f, 0.25f);
    render_ball(stage, &desc);
    ochre_image rough = stage_keep_light(stage);
    desc.roughness = 0.3f;
    desc.maps[OCHRE_MAP_NORMAL].texture = bumps;
    desc.uv_transform.scale = ochre_v2(2000, 2000);
    render_ball(stage, &desc);
    assert_int_equal(stage_count_differences(stage, &rough, 0.05f), 0);
    ochre_image_free(&rough);

    /* Up close they are bumps, whatever the image's alpha. */
    desc.uv_transform.scale = ochre_v2(1, 1);
    desc.maps[OCHRE_MAP_NORMAL].no_mips = true;
    render_ball(stage, &desc);
    ochre_image near = stage_keep_light(stage);
    desc.maps[OCHRE_MAP_NORMAL].texture = stage_texture(stage, 2, 2, texels[0], true);
    render_ball(stage, &desc);
    assert_int_equal(stage_count_differences(stage, &near, 0.001f), 0);
    ochre_image_free(&near);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(maps_multiply_their_factors),
        stage_test(occlusion_dims_only_the_ambient_light),
        stage_test(normal_maps_lean_the_right_way),
        stage_test(a_normal_map_of_16_bits_leans_finely),
        stage_test(bumps_too_small_to_see_become_roughness),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
