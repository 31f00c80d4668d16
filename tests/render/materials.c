/* Each layer of a material against its Khronos formula, each map against its factor, and the white furnace. */
#include "base/common.h"
#include "support/scenery.h"

static ochre_material_desc black_desc(void)
{
    ochre_material_desc desc = matte_desc();
    desc.base_color = (ochre_color){0, 0, 0, 1};
    return desc;
}

static ochre_color render_pane(stage *stage, const ochre_material_desc *desc)
{
    stage_pane(stage, desc, ochre_mat4_identity());
    stage_render(stage);
    return stage_color_at(stage, 0, 0);
}

/* The BRDF times the cosine, for a pane seen face on with the light `angle` from its normal, towards +X. */
static ochre_color under_sun(stage *stage, const ochre_material_desc *desc, float angle)
{
    ochre_add_light(stage->gfx, &(ochre_light){.color = {1, 1, 1}, .direction = {-sinf(angle), 0, -cosf(angle)}});
    return render_pane(stage, desc);
}

static ochre_color under_sky(stage *stage, const ochre_material_desc *desc)
{
    ochre_set_ambient(stage->gfx, ochre_v3(1, 1, 1));
    return render_pane(stage, desc);
}

/* KHR_materials_anisotropy's lobe in that setting, with `along` the alpha in X. */
static double ggx(double angle, double along, double across)
{
    double stretch = pow(sin(angle / 2) / along, 2) + pow(cos(angle / 2), 2);
    double visibility = 0.5 / (cos(angle) + hypot(along * sin(angle), cos(angle)));
    return visibility * cos(angle) / (M_PI * along * across * stretch * stretch);
}

static void index_and_specular_set_the_reflectance_of_dielectrics_only(void **state)
{
    ochre_material_desc desc = black_desc();
    desc.roughness = 0;
    desc.ior = 3;
    desc.specular = 0.6f;
    desc.specular_color = ochre_v3(1, 0.5f, 8);
    assert_color(under_sky(*state, &desc), 0.25 * 0.6, 0.125 * 0.6, 0.6, 3e-3);
    desc.metallic = 1;
    desc.base_color = (ochre_color){1, 0.5f, 0.25f, 1};
    assert_color(under_sky(*state, &desc), 1, 0.5, 0.25, 5e-3);
}

static void clearcoat_adds_a_lobe_and_dims_what_it_covers(void **state)
{
    ochre_material_desc desc = black_desc();
    desc.clearcoat = 0.6f;
    desc.clearcoat_roughness = 0.4f;
    for (int step = 0; step < 3; step++) {
        double expected = 0.6 * 0.04 * ggx(0.3 * step, 0.16, 0.16);
        assert_near(under_sun(*state, &desc, 0.3f * (float)step).r, expected, 0.01 * expected);
    }
    desc.clearcoat_roughness = 0;
    desc.emissive = ochre_v3(1, 0.5f, 0);
    desc.emissive_strength = 4;
    assert_color(render_pane(*state, &desc), 4 * (1 - 0.024), 2 * (1 - 0.024), 0, 6e-3);
}

static double sheen_curve(double cosine, double alpha)
{
    const double rough[] = {21.5473, 3.82987, 0.19823, -1.97760, -4.32054};
    const double smooth[] = {25.3245, 3.32435, 0.16801, -1.27393, -4.85967};
    double terms[5];
    for (int i = 0; i < 5; i++)
        terms[i] = rough[i] + (smooth[i] - rough[i]) * pow(1 - alpha, 2);
    return terms[0] / (1 + terms[1] * pow(cosine, terms[2])) + terms[3] * cosine + terms[4];
}

static void sheen_follows_the_charlie_distribution(void **state)
{
    ochre_material_desc desc = black_desc();
    desc.sheen_color = ochre_v3(1, 0.64f, 0);
    desc.sheen_roughness = 0.8f;
    const double alpha = 0.64;
    const double angle = 1.2;
    double distribution = (2 + 1 / alpha) * pow(sin(angle / 2), 1 / alpha) / (2 * M_PI);
    double shadowing =
        1 + exp(2 * sheen_curve(0.5, alpha) - sheen_curve(0, alpha)) + exp(sheen_curve(cos(angle), alpha));
    double expected = distribution / (4 * shadowing);
    assert_color(under_sun(*state, &desc, (float)angle), expected, 0.64 * expected, 0, 0.02 * expected);
}

static void anisotropy_stretches_the_lobe_along_its_direction(void **state)
{
    ochre_material_desc desc = ochre_material_default();
    desc.metallic = 1;
    desc.roughness = 0.2f;
    desc.anisotropy = 0.4f;
    const double wide = 0.04 + 0.96 * 0.16;
    assert_near(under_sun(*state, &desc, 0.3f).r / ggx(0.3, wide, 0.04), 1, 0.02);
    desc.anisotropy_rotation = OCHRE_PI / 2;
    assert_near(under_sun(*state, &desc, 0.3f).r / ggx(0.3, 0.04, wide), 1, 0.02);
}

/* A film whose index is the root of the base's cancels green at a quarter wave, and does nothing at a half. */
static void a_thin_film_interferes(void **state)
{
    ochre_material_desc desc = black_desc();
    desc.roughness = 0;
    desc.specular = 1;
    desc.ior = 2.25f;
    desc.iridescence = 1;
    desc.iridescence_ior = 1.5f;
    const double bare = pow(1.25 / 3.25, 2);
    for (int quarters = 0; quarters < 3; quarters++) {
        desc.iridescence_thickness = (float)quarters * 540 / 4 / 1.5f;
        assert_near(under_sky(*state, &desc).g, quarters == 1 ? 0 : bare, 0.008);
    }
}

static void light_from_behind_comes_through_thin_surfaces(void **state)
{
    stage *stage = *state;
    ochre_material_desc leaf = matte_desc();
    leaf.diffuse_transmission = 0.4f;
    leaf.diffuse_transmission_color = ochre_v3(0.25f, 1, 0);
    assert_color(under_sun(stage, &leaf, OCHRE_PI), 0.1 / M_PI, 0.4 / M_PI, 0, 1e-3);
    assert_near(under_sun(stage, &leaf, 0).r, 0.6 / M_PI, 1e-3);

    ochre_material_desc wax = matte_desc();
    wax.base_color = (ochre_color){1, 0.25f, 0, 1};
    wax.subsurface = 1;
    assert_color(under_sun(stage, &wax, OCHRE_PI), 0.5 / M_PI, 0.125 / M_PI, 0, 2e-3);
    wax.maps[OCHRE_MAP_THICKNESS].texture = stage_texture(stage, 1, 1, (uint8_t[]){0, 204, 0, 255}, true);
    assert_near(under_sun(stage, &wax, OCHRE_PI).r, 0.1 / M_PI, 1e-3);
}

static void occlusion_darkens_ambient_light_by_either_uv_set(void **state)
{
    stage *stage = *state;
    ochre_vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};
    ochre_vec2 left[] = {{0.25f, 0}, {0.25f, 0}, {0.25f, 0}};
    ochre_vec2 right[] = {{0.75f, 0}, {0.75f, 0}, {0.75f, 0}};
    ochre_mesh mesh =
        stage_mesh(stage, &(ochre_geometry){.vertex_count = 3, .positions = corners, .uvs = {left, right}});
    ochre_material_desc desc = matte_desc();
    desc.occlusion_strength = 0.5f;
    desc.maps[OCHRE_MAP_OCCLUSION].texture = stage_texture(stage, 2, 1, (uint8_t[]){51, 0, 0, 0, 153, 0, 0, 0}, true);
    ochre_set_ambient(stage->gfx, ochre_v3(1, 1, 1));
    for (uint32_t set = 0; set < 2; set++) {
        desc.maps[OCHRE_MAP_OCCLUSION].uv_set = set;
        ochre_light sun = white_sun(ochre_v3(0, 0, -1));
        ochre_add_light(stage->gfx, &sun);
        ochre_draw_mesh(stage->gfx, mesh, stage_material(stage, &desc), ochre_mat4_identity());
        stage_render(stage);
        assert_near(stage_red_at(stage, 0, 0), 1 + (set ? 0.8 : 0.6), 5e-3);
    }
}

static void render_ball(stage *stage, const ochre_material_desc *desc)
{
    ochre_draw_mesh(stage->gfx, stage->sphere, stage_material(stage, desc), placed_at(0, 0, 0, 2));
    stage_render(stage);
}

static void render_lit_ball(stage *stage, const ochre_material_desc *desc)
{
    ochre_light sun = white_sun(ochre_v3(-2, -1, -1));
    ochre_add_light(stage->gfx, &sun);
    render_ball(stage, desc);
}

static ochre_material_desc layered_desc(void)
{
    ochre_material_desc desc = ochre_material_default();
    desc.metallic = desc.roughness = desc.clearcoat_roughness = 0.4f;
    desc.clearcoat = desc.iridescence = desc.anisotropy = desc.diffuse_transmission = 0.6f;
    desc.sheen_color = ochre_v3(0.8f, 0.8f, 0.8f);
    desc.sheen_roughness = 0.6f;
    desc.iridescence_thickness_min = 0;
    return desc;
}

#define FACTOR(name) offsetof(ochre_material_desc, name)

static void each_map_multiplies_its_factor_by_its_channel(void **state)
{
    stage *stage = *state;
    const uint8_t texel[] = {51, 102, 153, 204};
    const struct {
        size_t factor;
        ochre_map_slot slot;
        int channel, count;
    } cases[] = {
        {FACTOR(base_color), OCHRE_MAP_BASE_COLOR, 0, 3},
        {FACTOR(emissive), OCHRE_MAP_EMISSIVE, 0, 3},
        {FACTOR(specular), OCHRE_MAP_SPECULAR, 3, 1},
        {FACTOR(specular_color), OCHRE_MAP_SPECULAR_COLOR, 0, 3},
        {FACTOR(clearcoat), OCHRE_MAP_CLEARCOAT, 0, 1},
        {FACTOR(clearcoat_roughness), OCHRE_MAP_CLEARCOAT_ROUGHNESS, 1, 1},
        {FACTOR(sheen_color), OCHRE_MAP_SHEEN_COLOR, 0, 3},
        {FACTOR(sheen_roughness), OCHRE_MAP_SHEEN_ROUGHNESS, 3, 1},
        {FACTOR(iridescence), OCHRE_MAP_IRIDESCENCE, 0, 1},
        {FACTOR(iridescence_thickness), OCHRE_MAP_IRIDESCENCE_THICKNESS, 1, 1},
        {FACTOR(diffuse_transmission), OCHRE_MAP_DIFFUSE_TRANSMISSION, 3, 1},
        {FACTOR(diffuse_transmission_color), OCHRE_MAP_DIFFUSE_TRANSMISSION_COLOR, 0, 3},
    };
    ochre_texture texture = stage_texture(stage, 1, 1, texel, true);
    ochre_material_desc whole = layered_desc();
    whole.emissive = ochre_v3(0.1f, 0.1f, 0.1f);
    render_lit_ball(stage, &whole);
    ochre_image unmapped = stage_keep_light(stage);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ochre_material_desc scaled = whole;
        for (int at = 0; at < cases[i].count; at++)
            ((float *)((char *)&scaled + cases[i].factor))[at] *= (float)texel[cases[i].channel + at] / 255;
        render_lit_ball(stage, &scaled);
        assert_int_not_equal(stage_count_differences(stage, &unmapped, 4e-3f), 0);
        ochre_image expected = stage_keep_light(stage);
        ochre_material_desc mapped = whole;
        mapped.maps[cases[i].slot].texture = texture;
        render_lit_ball(stage, &mapped);
        assert_int_equal(stage_count_differences(stage, &expected, 4e-3f), 0);
        ochre_image_free(&expected);
    }
    ochre_image_free(&unmapped);
}

static void maps_turn_the_grain_and_bend_the_coat(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = ochre_material_default();
    desc.metallic = 1;
    desc.roughness = 0.2f;
    desc.anisotropy = 1;
    /* 45 degrees counter-clockwise, which the rotation takes back. */
    desc.anisotropy_rotation = -OCHRE_PI / 4;
    desc.maps[OCHRE_MAP_ANISOTROPY].texture = stage_texture(stage, 1, 1, (uint8_t[]){218, 218, 102, 255}, true);
    assert_near(under_sun(stage, &desc, 0.3f).r / ggx(0.3, 0.04 + 0.96 * 0.16, 0.04), 1, 0.02);

    desc = black_desc();
    desc.clearcoat = 1;
    desc.clearcoat_roughness = 0.4f;
    desc.clearcoat_normal_scale = 0.25f;
    desc.maps[OCHRE_MAP_CLEARCOAT_NORMAL].texture = stage_texture(stage, 1, 1, (uint8_t[]){218, 128, 218, 255}, true);
    assert_near(under_sun(stage, &desc, 2 * atanf(0.25f)).r / (0.04 * ggx(0, 0.16, 0.16)), 1, 0.04);
}

enum {
    FURNACE_CASES = 9
};

/* All white. A thin film leaves some channels darker, so the brightest is what counts. */
static ochre_material_desc furnace_desc(int which, float roughness)
{
    ochre_material_desc desc = which == 8 ? layered_desc() : ochre_material_default();
    desc.roughness = desc.clearcoat_roughness = desc.sheen_roughness = roughness;
    if (which == 0) desc.ior = 2.4f;
    if (which == 1) desc.clearcoat = 1;
    if (which == 2) desc.sheen_color = ochre_v3(1, 1, 1);
    if (which == 3) desc.anisotropy = desc.metallic = 1;
    if (which == 4) desc.subsurface = 1;
    if (which == 5) desc.diffuse_transmission = 0.7f;
    if (which == 6) desc.transmission = desc.thickness = 1;
    if (which == 7) desc.iridescence = 1;
    return desc;
}

/* Over the pixels that lie within `radius` of the middle. */
static void check_range(const ochre_color *pixels, double radius, double low, double high, int which)
{
    for (int i = 0; i < STAGE_SIDE * STAGE_SIDE; i++) {
        int row = i / STAGE_SIDE;
        if (hypot(i % STAGE_SIDE - 31.5, row - 31.5) > 32 * radius) continue;
        double greatest = fmaxf(pixels[i].r, fmaxf(pixels[i].g, pixels[i].b));
        if (!(greatest >= low && greatest <= high)) fail_msg("case %d gives %g at pixel %d", which, greatest, i);
    }
}

static void no_layer_gains_or_loses_energy_in_a_white_furnace(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.background = WHITE;
    ochre_set_view(stage->gfx, &view);
    ochre_set_ambient(stage->gfx, ochre_v3(1, 1, 1));
    for (int i = 0; i < 3 * FURNACE_CASES; i++) {
        ochre_material_desc desc = furnace_desc(i / 3, 0.5f * (float)(i % 3));
        render_ball(stage, &desc);
        check_range(stage->light.pixels, 0.99, 0.98, 1.005, i);
    }
}

/* The same sky made of suns on a Fibonacci spiral, which resolves only rough lobes. */
static void no_layer_gains_energy_from_direct_light(void **state)
{
    stage *stage = *state;
    enum {
        SUNS = 160
    };
    const float share = 4 * OCHRE_PI / SUNS;
    for (int which = 0; which < FURNACE_CASES; which++) {
        ochre_material_desc desc = furnace_desc(which, 0.7f);
        ochre_color total[STAGE_SIDE * STAGE_SIDE] = {0};
        for (int sun = 0; sun < SUNS; sun++) {
            float z = 1 - (2 * (float)sun + 1) / SUNS;
            float turn = 2.39996323f * (float)sun;
            ochre_vec3 direction = {sqrtf(1 - z * z) * cosf(turn), sqrtf(1 - z * z) * sinf(turn), z};
            ochre_add_light(stage->gfx, &(ochre_light){.color = {share, share, share}, .direction = direction});
            if ((sun + 1) % OCHRE_MAX_DIRECTIONAL_LIGHTS) continue;
            render_ball(stage, &desc);
            for (int i = 0; i < 4 * STAGE_SIDE * STAGE_SIDE; i++)
                ((float *)total)[i] += ((const float *)stage->light.pixels)[i];
        }
        /* Glass lets through only what the picture holds, and anisotropy's lobe lacks some of its later bounces. */
        check_range(total, 0.95, which == 6 ? 0 : desc.anisotropy > 0 ? 0.5 : 0.96, 1.04, which);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(index_and_specular_set_the_reflectance_of_dielectrics_only),
        stage_test(clearcoat_adds_a_lobe_and_dims_what_it_covers),
        stage_test(sheen_follows_the_charlie_distribution),
        stage_test(anisotropy_stretches_the_lobe_along_its_direction),
        stage_test(a_thin_film_interferes),
        stage_test(light_from_behind_comes_through_thin_surfaces),
        stage_test(occlusion_darkens_ambient_light_by_either_uv_set),
        stage_test(each_map_multiplies_its_factor_by_its_channel),
        stage_test(maps_turn_the_grain_and_bend_the_coat),
        stage_test(no_layer_gains_or_loses_energy_in_a_white_furnace),
        stage_test(no_layer_gains_energy_from_direct_light),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
