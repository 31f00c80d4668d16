/* Terrain: its queries against formulas and a mesh of the same triangles, and its picture against its queries. */
#include "support/scenery.h"

enum {
    COLUMNS = 75, /* neither is a whole number of chunks */
    ROWS = 58,
};

static const float CELL = 0.5f;
static const ochre_vec3 CENTER = {3, 1, -2};
static float heights[ROWS][COLUMNS];

static ochre_vec3 sample_at(uint32_t column, uint32_t row)
{
    return ochre_vec3_add(CENTER, ochre_v3(CELL * ((float)column - (COLUMNS - 1) / 2.0f), heights[row][column],
                                           CELL * ((float)row - (ROWS - 1) / 2.0f)));
}

/* A plane that rises by `slope` along X, with noise on it. */
static ochre_terrain_desc field(float slope, float noise)
{
    uint32_t seed = 7;
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            heights[row][column] = slope * CELL * (float)column + noise * test_random(&seed);
    ochre_terrain_desc desc = ochre_terrain_default();
    desc.heights = heights[0];
    desc.columns = COLUMNS;
    desc.rows = ROWS;
    desc.cell = CELL;
    desc.center = CENTER;
    desc.chunk_size = 4;
    return desc;
}

static ochre_terrain create(stage *stage, const ochre_terrain_desc *desc, bool unlit)
{
    ochre_terrain terrain;
    assert_ok(ochre_terrain_create(stage->gfx, desc, &terrain));
    ochre_material_desc material = *ochre_material_get(stage->gfx, ochre_terrain_material(stage->gfx, terrain));
    material.unlit = unlit;
    assert_ok(ochre_material_update(stage->gfx, ochre_terrain_material(stage->gfx, terrain), &material));
    return terrain;
}

static ochre_mesh same_triangles(stage *stage)
{
    static ochre_vec3 corners[6 * (ROWS - 1) * (COLUMNS - 1)];
    const uint32_t steps[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    uint32_t count = sizeof corners / sizeof *corners;
    for (uint32_t i = 0; i < count; i++)
        corners[i] = sample_at(i / 6 % (COLUMNS - 1) + steps[i % 6][0], i / 6 / (COLUMNS - 1) + steps[i % 6][1]);
    return stage_mesh(stage, &(ochre_geometry){.vertex_count = count, .positions = corners});
}

static void look_down(stage *stage, float half_height)
{
    ochre_camera camera = {ochre_vec3_add(CENTER, ochre_v3(0, 30, 0)), CENTER, .ortho_half_height = half_height};
    ochre_set_camera(stage->gfx, &camera);
}

static void a_slope_has_its_height_and_normal(void **state)
{
    stage *stage = *state;
    ochre_terrain_desc desc = field(0.75f, 0);
    ochre_terrain terrain = create(stage, &desc, false);
    assert_near(ochre_terrain_height(stage->gfx, terrain, 3.3f, 0.2f), 1 + 0.75 * (0.3 + 18.5), 1e-5);
    assert_near(ochre_terrain_height(stage->gfx, terrain, 900, -900), 1 + 0.75 * 37, 1e-5);
    for (int x = -20; x <= 30; x += 25)
        assert_near(
            ochre_vec3_distance(ochre_terrain_normal(stage->gfx, terrain, (float)x, 1), ochre_v3(-0.6f, 0.8f, 0)), 0,
            1e-5);

    ochre_terrain_info info = ochre_terrain_get_info(stage->gfx, terrain);
    assert_near(ochre_vec3_distance(info.bounds.min, sample_at(0, 0)), 0, 1e-5);
    assert_near(ochre_vec3_distance(info.bounds.max, sample_at(COLUMNS - 1, ROWS - 1)), 0, 1e-5);
    assert_int_equal(info.chunk_columns, 19);
    assert_int_equal(info.chunk_rows, 15);
    assert_int_equal(info.levels, 6);
    assert_near(ochre_terrain_get_chunk(stage->gfx, terrain, 2, 3).bounds.max.y, sample_at(12, 16).y, 1e-5);
    assert_true(ochre_box_is_empty(ochre_terrain_get_chunk(stage->gfx, terrain, 19, 0).bounds));
}

static void rays_meet_what_they_meet_on_a_mesh(void **state)
{
    stage *stage = *state;
    ochre_terrain_desc desc = field(0.1f, 2);
    ochre_terrain terrain = create(stage, &desc, false);
    ochre_mesh mesh = same_triangles(stage);
    uint32_t seed = 1;
    uint32_t hits = 0;
    for (int i = 0; i < 2000; i++) {
        ochre_ray ray = {{30 * test_random(&seed) - 12, 7, 24 * test_random(&seed) - 14},
                         {2 * test_random(&seed) - 1, -test_random(&seed), 2 * test_random(&seed) - 1}};
        if (i % 4 == 0) ray.direction.x = 0;
        if (i % 6 == 0) ray.direction.z = 0;
        ochre_hit hit;
        ochre_hit expected;
        bool found = ochre_terrain_intersect(stage->gfx, terrain, ray, 0, &hit);
        assert_int_equal(found, ochre_mesh_intersect(stage->gfx, mesh, ochre_mat4_identity(), ray, &expected));
        if (!found) continue;
        hits++;
        assert_near(hit.distance, expected.distance, 1e-3);
        assert_int_equal(hit.triangle, expected.triangle);
        assert_near(ochre_vec3_distance(hit.normal, expected.normal), 0, 1e-3);
        assert_near(ochre_terrain_height(stage->gfx, terrain, hit.point.x, hit.point.z), expected.point.y, 1e-3);
        assert_false(ochre_terrain_intersect(stage->gfx, terrain, ray, 0.99f * expected.distance, &hit));
    }
    assert_true(hits > 1000);
    ochre_hit hit;
    assert_true(ochre_terrain_intersect(stage->gfx, terrain, (ochre_ray){{0, -9, 0}, {0, 1, 0}}, 0, &hit));
    assert_near(hit.distance, 0, 0);
}

/* Fog makes the picture one of distances. */
static void the_drawn_ground_is_where_rays_meet_it_even_after_digging(void **state)
{
    stage *stage = *state;
    ochre_terrain_desc desc = field(0.1f, 0.3f);
    desc.lod_distance = 100;
    ochre_terrain terrain = create(stage, &desc, true);
    float *samples = ochre_terrain_heights(stage->gfx, terrain);
    for (int i = 0; i < 81; i++)
        samples[(24 + i / 9) * COLUMNS + 32 + i % 9] += i < 40 ? -2 : 3;
    assert_ok(ochre_terrain_update(stage->gfx, terrain, 32, 24, 40, 32));
    assert_ok(ochre_terrain_update(stage->gfx, terrain, -9, 90, 500, 99));
    assert_near(ochre_terrain_get_chunk(stage->gfx, terrain, 7, 5).bounds.min.y, sample_at(32, 24).y - 2, 1e-5);

    stage_look(stage, ochre_v3(-6, 16, -9), CENTER);
    ochre_set_fog(stage->gfx, &(ochre_fog){.end = 64});
    ochre_draw_terrain(stage->gfx, terrain);
    stage_render(stage);
    ochre_set_fog(stage->gfx, NULL);
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < STAGE_SIDE * STAGE_SIDE; i++) {
        ochre_hit hit = {.distance = 64};
        ochre_terrain_intersect(stage->gfx, terrain, stage_ray(stage, i), 0, &hit);
        wrong += fabsf(64 * (1 - stage_light(stage, i % STAGE_SIDE, i / STAGE_SIDE).r) - hit.distance) > 0.08f;
    }
    assert_true(stage_count_red(stage, 0.1f) > 3000);
    assert_uint_in_range(wrong, 0, 4); /* pixels within a snapping step of a silhouette */
}

static void levels_follow_distance_and_leave_no_cracks(void **state)
{
    stage *stage = *state;
    ochre_terrain_desc desc = field(0, 3);
    desc.chunk_size = 2;
    ochre_terrain terrain = create(stage, &desc, true);
    /* The sky may show only through a crack, since every ray ends on the field. */
    ochre_material_desc material = *ochre_material_get(stage->gfx, ochre_terrain_material(stage->gfx, terrain));
    material.double_sided = true;
    assert_ok(ochre_material_update(stage->gfx, ochre_terrain_material(stage->gfx, terrain), &material));
    assert_ok(ochre_resize(stage->gfx, 256, 256));
    for (int i = 0; i < 6; i++) {
        ochre_vec3 eye = {-14 + 0.37f * (float)i, 4, -15 + 0.61f * (float)i};
        ochre_set_camera(stage->gfx, &(ochre_camera){.position = eye});
        ochre_draw_terrain(stage->gfx, terrain);
        ochre_camera above = {{3, 60, -2}, CENTER, .up = {0.3f, 0, 1}, .fov_y = 0.37f};
        ochre_set_camera(stage->gfx, &above);
        stage_render(stage);
        assert_int_equal(stage_count_red(stage, 0.5f), 256 * 256);
    }
    assert_ok(ochre_resize(stage->gfx, STAGE_SIDE, STAGE_SIDE));

    /* The levels end at 4.5, 9, 18 and 36, and a chunk is 1 across. */
    ochre_vec3 corner = sample_at(0, 0);
    stage_look(stage, ochre_v3(corner.x, 2, corner.z), CENTER);
    ochre_draw_terrain(stage->gfx, terrain);
    stage_render(stage);
    const uint32_t chunks[] = {3, 7, 14, 28};
    for (uint32_t level = 0; level < 4; level++)
        assert_int_equal(ochre_terrain_get_chunk(stage->gfx, terrain, chunks[level], 0).level, level);
    assert_true(ochre_terrain_get_info(stage->gfx, terrain).draws < 37 * 29 / 8);
}

static void the_splat_map_weighs_layers_that_tile(void **state)
{
    stage *stage = *state;
    ochre_terrain_desc desc = field(0, 0);
    desc.layers[1].color = ochre_v3(0, 1, 0);
    desc.layers[2].color = ochre_v3(0, 0, 1);
    desc.layers[3].color = ochre_v3(1, 0, 0);
    ochre_terrain terrain = create(stage, &desc, true);
    uint8_t stripes[16][4] = {0};
    for (int i = 0; i < 8; i++)
        stripes[i][0] = 255;
    ochre_terrain_layer striped = {stage_texture(stage, 16, 1, stripes[0], true), {0.5f, 1, 1}, 16, 1};
    assert_ok(ochre_terrain_set_layer(stage->gfx, terrain, 0, &striped));
    uint8_t weights[4][4] = {{0, 50, 150, 0}, {0, 50, 150, 0}, {0, 0, 0, 9}, {0, 0, 0, 9}};

    look_down(stage, 20);
    ochre_draw_terrain(stage->gfx, terrain);
    stage_render(stage);
    for (uint32_t i = 0; i < 4; i++)
        assert_color(stage_light_at(stage, sample_at(8 + 16 * i, 20)), i % 2 ? 0 : 0.5, 0, 0, 0.01);

    assert_ok(ochre_terrain_set_splat(stage->gfx, terrain, &(ochre_image){1, 4, .pixels = weights}));
    ochre_draw_terrain(stage->gfx, terrain);
    stage_render(stage);
    assert_color(stage_light_at(stage, sample_at(30, 8)), 0, 0.25, 0.75, 0.01);
    assert_color(stage_light_at(stage, sample_at(30, 50)), 1, 0, 0, 0.01);
}

static void a_slope_is_lit_and_shadowed_as_a_mesh_is(void **state)
{
    stage *stage = *state;
    ochre_terrain_desc desc = field(0.75f, 0);
    desc.layers[0].roughness = 0.5f;
    ochre_terrain terrain = create(stage, &desc, false);
    ochre_material_desc plain = ochre_material_default();
    plain.roughness = 0.5f;
    ochre_light sun = white_sun(ochre_v3(1, -1, 0.2f));
    sun.shadows = true;
    sun.shadow_size = 256;
    ochre_color lit[2];
    for (int i = 0; i < 2; i++) {
        look_down(stage, 40);
        ochre_add_light(stage->gfx, &sun);
        ochre_draw_mesh(stage->gfx, stage->cube, (ochre_material){0},
                        stretched(ochre_v3(28, 18, 0), ochre_v3(8, 1, 8)));
        if (i == 0) ochre_draw_terrain(stage->gfx, terrain);
        if (i == 1)
            ochre_draw_mesh(stage->gfx, same_triangles(stage), stage_material(stage, &plain), ochre_mat4_identity());
        stage_render(stage);
        lit[i] = stage_light_at(stage, sample_at(30, 30));
        assert_color(stage_light_at(stage, ochre_v3(28, 18.5f, 0)), 0, 0, 0, 1e-3);
    }
    assert_true(lit[1].r > 0.9f);
    assert_near(lit[0].r, lit[1].r, 0.02);
}

/* The map's one normal is (0.48, 0.6, 0.64): its slopes are 0.75 to the image's right and 0.9375 to its top. */
static void normal_maps_tilt_the_ground_by_their_weights(void **state)
{
    stage *stage = *state;
    ochre_texture leaning = stage_texel(stage, 128 + 61, 128 + 76, 128 + 81, true);
    const struct {
        float slope, scale;
        uint8_t weight;
        ochre_vec3 normal;
    } cases[] = {
        {0, 0, 255, {0.75f, 1, -0.9375f}},
        {0, 0.5f, 255, {0.375f, 1, -0.469f}},
        {0, 0, 51, {0.15f, 1, -0.1875f}},
        /* From the side: the normal is (-0.96, 0.28, 0), the image's right is +Z, and its top (0.28, 0.96, 0) * 0.96.
         */
        {24.0f / 7, 0, 255, {-0.96f + 0.252f, 0.28f + 0.864f, 0.75f}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ochre_terrain_desc desc = field(cases[i].slope, 0);
        uint8_t weights[4] = {255 - cases[i].weight, 0, 0, cases[i].weight};
        desc.splat = &(ochre_image){1, 1, .pixels = weights};
        desc.details[3] = (ochre_terrain_detail){leaning, cases[i].scale, .triplanar = true};
        ochre_terrain terrain = create(stage, &desc, false);
        ochre_material_desc matte = *ochre_material_get(stage->gfx, ochre_terrain_material(stage->gfx, terrain));
        matte.specular = 0;
        assert_ok(ochre_material_update(stage->gfx, ochre_terrain_material(stage->gfx, terrain), &matte));
        ochre_vec3 normal = ochre_vec3_normalize(cases[i].normal);
        ochre_vec3 middle = sample_at(30, 30);
        stage_look(stage, ochre_vec3_add(middle, ochre_v3(-3, 5, 0)), middle);
        /* Each channel has a sun along one axis, and so shows that part of the normal. */
        ochre_add_light(stage->gfx, &(ochre_light){.color = {OCHRE_PI, 0, 0}, .direction = {-normal.x, 0, 0}});
        ochre_add_light(stage->gfx, &(ochre_light){.color = {0, OCHRE_PI, 0}, .direction = {0, -1, 0}});
        ochre_add_light(stage->gfx, &(ochre_light){.color = {0, 0, OCHRE_PI}, .direction = {0, 0, -normal.z}});
        ochre_draw_terrain(stage->gfx, terrain);
        stage_render(stage);
        assert_color(stage_light_at(stage, middle), fabsf(normal.x), normal.y, fabsf(normal.z), 0.015);
    }
}

/* The texture's left half is red and its top half green, and it repeats after 4. The cliff faces -X, and then +Z. */
static void a_triplanar_layer_keeps_its_size_on_a_cliff(void **state)
{
    stage *stage = *state;
    uint8_t quarters[16 * 16][4] = {0};
    for (int i = 0; i < 16 * 16; i++) {
        quarters[i][0] = i % 16 < 8 ? 255 : 0;
        quarters[i][1] = i / 16 < 8 ? 255 : 0;
    }
    const ochre_vec3 facings[] = {{-1, 0, 0}, {0, 0, 1}};
    for (int side = 0; side < 2; side++) {
        ochre_terrain_desc desc = field(4, 0);
        for (int i = 0; side == 1 && i < ROWS * COLUMNS; i++) {
            int row = i / COLUMNS;
            heights[row][i % COLUMNS] = 4 * CELL * (float)(60 - row);
        }
        desc.layers[0].texture = stage_texture(stage, 16, 16, quarters[0], true);
        desc.layers[0].scale = 4;
        ochre_terrain terrain = create(stage, &desc, true);
        assert_ok(ochre_terrain_set_detail(stage->gfx, terrain, 0, &(ochre_terrain_detail){.triplanar = true}));
        /* It is 60 above the field's zero, and 16 from the first sample along the cliff: a corner of a tile. */
        ochre_vec3 corner = side == 0 ? sample_at(30, 32) : sample_at(32, 30);
        ochre_vec3 right = ochre_vec3_cross(ochre_v3(0, 1, 0), facings[side]);
        ochre_set_camera(stage->gfx, &(ochre_camera){ochre_vec3_add(corner, ochre_vec3_scale(facings[side], 9)), corner,
                                                     .ortho_half_height = 4});
        ochre_draw_terrain(stage->gfx, terrain);
        stage_render(stage);
        for (int row = 0; row < 4; row++)
            for (int column = 0; column < 4; column++) {
                ochre_vec3 place = ochre_vec3_add(corner, ochre_vec3_scale(right, (float)(2 * column - 3)));
                place.y += (float)(3 - 2 * row);
                assert_color(stage_light_at(stage, place), column % 2 == 0, row % 2 == 0, 0, 0.01);
            }
    }
}

/* Of the red light and itself, `lag` pixels to the right, about a mean of a half. */
static float covariance(const stage *stage, uint32_t lag)
{
    float sum = 0;
    for (uint32_t y = 0; y < stage->light.height; y++)
        for (uint32_t x = 0; x + lag < stage->light.width; x++)
            sum += (stage_light(stage, x, y).r - 0.5f) * (stage_light(stage, x + lag, y).r - 0.5f);
    return sum / (float)(stage->light.height * (stage->light.width - lag));
}

/* A tile is 16 pixels, and one wave of a sine, whose variance is an eighth. Over 40% of the ground two shifts mix,
 * which leaves two thirds of that. */
static void hidden_tiling_repeats_no_more_and_keeps_the_texture(void **state)
{
    stage *stage = *state;
    uint8_t wave[64][4] = {0};
    for (int i = 0; i < 64; i++)
        wave[i][0] = (uint8_t)lroundf(127.5f + 127.5f * sinf(2 * OCHRE_PI * (float)i / 64));
    ochre_terrain_desc desc = field(0, 0);
    desc.layers[0].texture = stage_texture(stage, 64, 1, wave[0], true);
    desc.layers[0].scale = 1.5f;
    ochre_terrain terrain = create(stage, &desc, true);
    assert_ok(ochre_resize(stage->gfx, 256, 256));
    look_down(stage, 12);
    for (int hides = 0; hides < 2; hides++) {
        assert_ok(ochre_terrain_set_detail(stage->gfx, terrain, 0, &(ochre_terrain_detail){.hide_tiling = hides}));
        ochre_draw_terrain(stage->gfx, terrain);
        stage_render(stage);
        assert_near(stage_count_red(stage, 0.5f) / 65536.0, 0.5, 0.03);
        assert_near(covariance(stage, 0), hides ? (0.6 + 0.4 * 2 / 3) / 8 : 1.0 / 8, 0.012);
        for (uint32_t tiles = 1; tiles <= 4; tiles++)
            assert_near(covariance(stage, 16 * tiles) / covariance(stage, 0), hides ? 0 : 1, hides ? 0.35 : 0.02);
    }
}

static void refuses_bad_input(void **state)
{
    stage *stage = *state;
    ochre_terrain_desc good = field(0, 0);
    ochre_terrain_desc bad[] = {{0}, good, good, good, good, good};
    bad[1].rows = 1;
    bad[2].cell = 0;
    bad[3].chunk_size = 12;
    bad[4].layers[2].scale = 0;
    bad[5].columns = 1 << 20;
    const char *words[] = {"ochre_terrain_default", "2 rows", "cell", "power of two", "layer 2", "limit"};
    ochre_terrain terrain;
    for (int i = 0; i < 6; i++) {
        assert_int_not_equal(ochre_terrain_create(stage->gfx, &bad[i], &terrain), OCHRE_OK);
        assert_logged(&stage->host, words[i]);
    }
    terrain = create(stage, &good, false);
    const ochre_terrain_detail details[] = {{.normal_scale = NAN}, {.normal_map = {99}}, {.triplanar = true}};
    const char *causes[] = {"normal_scale", "texture", "no layer 4"};
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(ochre_terrain_set_detail(stage->gfx, terrain, 2 + i, &details[i]), OCHRE_ERROR_ARGUMENT);
        assert_logged(&stage->host, causes[i]);
    }
    ochre_terrain_heights(stage->gfx, terrain)[COLUMNS + 5] = NAN;
    assert_int_equal(ochre_terrain_update(stage->gfx, terrain, 0, 0, 9, 9), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "column 5 of row 1");
    ochre_terrain_destroy(stage->gfx, terrain);
    ochre_terrain_destroy(stage->gfx, terrain);
    assert_true(isnan(ochre_terrain_height(stage->gfx, terrain, 0, 0)));
    ochre_draw_terrain(stage->gfx, terrain);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "terrain is null, destroyed");
}

static void the_smallest_field_is_drawn_even_once_destroyed(void **state)
{
    stage *stage = *state;
    ochre_terrain_desc desc = ochre_terrain_default();
    desc.columns = desc.rows = 2;
    desc.center = CENTER;
    ochre_terrain terrain = create(stage, &desc, true);
    look_down(stage, 1);
    ochre_draw_terrain(stage->gfx, terrain);
    ochre_terrain_destroy(stage->gfx, terrain);
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0.5f), 32 * 32);
}

/* The build compiles only what opaque ground needs. */
static void blended_ground_compiles_its_own_kernels(void **state)
{
    if (!OCHRE_SHADERC) skip();
    stage *stage = *state;
    ochre_terrain_desc desc = field(0, 0);
    ochre_terrain terrain = create(stage, &desc, true);
    ochre_material_desc material = *ochre_material_get(stage->gfx, ochre_terrain_material(stage->gfx, terrain));
    material.alpha_mode = OCHRE_ALPHA_BLEND;
    material.base_color = (ochre_color){1, 0, 0, 0.25f};
    assert_ok(ochre_material_update(stage->gfx, ochre_terrain_material(stage->gfx, terrain), &material));
    look_down(stage, 5);
    ochre_draw_terrain(stage->gfx, terrain);
    stage_render(stage);
    assert_color(stage_light_at(stage, CENTER), 0.25, 0, 0, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_slope_has_its_height_and_normal),
        stage_test(rays_meet_what_they_meet_on_a_mesh),
        stage_test(the_drawn_ground_is_where_rays_meet_it_even_after_digging),
        stage_test(levels_follow_distance_and_leave_no_cracks),
        stage_test(the_splat_map_weighs_layers_that_tile),
        stage_test(a_slope_is_lit_and_shadowed_as_a_mesh_is),
        stage_test(normal_maps_tilt_the_ground_by_their_weights),
        stage_test(a_triplanar_layer_keeps_its_size_on_a_cliff),
        stage_test(hidden_tiling_repeats_no_more_and_keeps_the_texture),
        stage_test(blended_ground_compiles_its_own_kernels),
        stage_test(refuses_bad_input),
        stage_test(the_smallest_field_is_drawn_even_once_destroyed),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
