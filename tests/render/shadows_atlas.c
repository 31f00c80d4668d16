/* Which shadow maps exist, how large they are, and when they are drawn again. */
#include "frame/renderer.h"
#include "support/scenery.h"

static ochre_light lamp_at(ochre_light_type type, float x, float y, float range)
{
    return (ochre_light){type, {1, 1, 1}, {x, y, range / 2}, {0, 0, -1}, range, .shadows = true};
}

static void set_redraw(stage *stage, bool always)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.redraw_shadows = always;
    ochre_set_view(stage->gfx, &view);
}

static void draw_wall(stage *stage, ochre_material paint)
{
    ochre_draw_mesh(stage->gfx, stage->quad, paint, placed_at(0, 0, 0, 2));
}

static ochre_material casts_nothing(stage *stage)
{
    ochre_material_desc desc = matte_desc();
    desc.no_shadow = true;
    return stage_material(stage, &desc);
}

/* A spot over each half of a wall, and a caster in each. The tests change the right half. */
typedef struct pair {
    ochre_material wall, plain, leaf;
    ochre_mesh mesh;
    float x, weight, lamp_y;
    bool is_absent;
} pair;

static void draw_pair(stage *stage, const pair *pair)
{
    for (int right = 0; right < 2; right++) {
        ochre_light spot = lamp_at(OCHRE_LIGHT_SPOT, right ? 0.5f : -0.5f, right ? pair->lamp_y : 0, 2);
        spot.outer_angle = 0.4f;
        ochre_add_light(stage->gfx, &spot);
    }
    draw_wall(stage, pair->wall);
    ochre_draw_mesh(stage->gfx, stage->quad, pair->plain, placed_at(-0.5f, 0, 0.5f, 0.2f));
    if (pair->is_absent) return;
    ochre_draw_mesh_with(stage->gfx, pair->mesh, pair->leaf, placed_at(pair->x, 0, 0.5f, 0.2f),
                         &(ochre_draw_options){.morph_weights = &pair->weight, .morph_weight_count = 1});
}

/* The change must redraw one map, once, alter the picture, and give what drawing all maps gives. */
static void check_change(stage *stage, const pair *pair)
{
    ochre_image before = stage_keep_light(stage);
    draw_pair(stage, pair);
    stage_render(stage);
    assert_int_equal(ochre_get_stats(stage->gfx).shadow_redraws, 1);
    assert_true(stage_count_differences(stage, &before, 0.01f) > 10);
    ochre_image cached = stage_keep_light(stage);
    const uint32_t redraws[] = {0, 2, 2, 0};
    for (size_t i = 0; i < COUNT_OF(redraws); i++) {
        set_redraw(stage, i == 1);
        draw_pair(stage, pair);
        assert_renders_as(stage, &cached, 0, 0);
        assert_int_equal(ochre_get_stats(stage->gfx).shadow_redraws, redraws[i]);
    }
    ochre_image_free(&before);
    ochre_image_free(&cached);
}

static void only_changed_maps_are_redrawn(void **state)
{
    stage *stage = *state;
    ochre_vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};
    ochre_vec3 offsets[] = {{0, 0, 0}, {0, 0, 0}, {-1, 0, 0}};
    ochre_vec2 uvs[] = {{0, 0}, {1, 0}, {0.5f, 1}};
    ochre_geometry shape = {.vertex_count = 3, .positions = corners, .uvs = {uvs}, .morph_count = 1};
    shape.morphs = &(ochre_morph_target){offsets};
    uint8_t texels[] = {255, 255, 255, 255, 255, 255, 255, 255};
    ochre_material_desc desc = matte_desc();
    desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = stage_texture(stage, 2, 1, texels, false);
    pair pair = {casts_nothing(stage), stage_matte(stage), stage_material(stage, &desc), .x = 0.5f};
    assert_ok(ochre_mesh_create(stage->gfx, &shape, &pair.mesh));
    draw_pair(stage, &pair);
    stage_render(stage);

    pair.x = 0.55f;
    check_change(stage, &pair);
    pair.weight = 1;
    check_change(stage, &pair);
    pair.weight = 0.3f;
    check_change(stage, &pair);
    corners[0].y = 0;
    assert_ok(ochre_mesh_update(stage->gfx, pair.mesh, &shape));
    check_change(stage, &pair);
    texels[3] = 0;
    assert_ok(ochre_texture_write(stage->gfx, desc.maps[OCHRE_MAP_BASE_COLOR].texture, 0, 0,
                                  &(ochre_image){2, 1, .pixels = texels}));
    check_change(stage, &pair);
    desc.alpha_cutoff = 0.95f;
    assert_ok(ochre_material_update(stage->gfx, pair.leaf, &desc));
    check_change(stage, &pair);
    ochre_texture_destroy(stage->gfx, desc.maps[OCHRE_MAP_BASE_COLOR].texture);
    assert_ok(ochre_wait(stage->gfx));
    check_change(stage, &pair);
    pair.lamp_y = 0.1f;
    check_change(stage, &pair);
    pair.is_absent = true;
    check_change(stage, &pair);

    stage_look(stage, ochre_v3(0.1f, 0, 2), ochre_v3(0, 0, 0));
    draw_pair(stage, &pair);
    stage_render(stage);
    stage_look(stage, ochre_v3(0.15f, 0.02f, 2), ochre_v3(0, 0, 0));
    draw_pair(stage, &pair);
    stage_render(stage);
    assert_int_equal(ochre_get_stats(stage->gfx).shadow_redraws, 0);
}

static void maps_outlast_a_long_minimise(void **state)
{
    stage *stage = *state;
    pair pair = {casts_nothing(stage), stage_matte(stage), .is_absent = true};
    draw_pair(stage, &pair);
    stage_render(stage);
    ochre_image before = stage_keep_light(stage);
    ochre_resize(stage->gfx, 0, 0);
    for (int i = 0; i < 70; i++)
        assert_ok(ochre_frame_end(stage->gfx));
    ochre_resize(stage->gfx, STAGE_SIDE, STAGE_SIDE);
    draw_pair(stage, &pair);
    assert_renders_as(stage, &before, 0, 0);
    assert_int_equal(ochre_get_stats(stage->gfx).shadow_redraws, 0);
    ochre_image_free(&before);
}

static void a_caster_goes_only_to_the_maps_that_it_reaches(void **state)
{
    stage *stage = *state;
    ochre_light lamp = lamp_at(OCHRE_LIGHT_POINT, 0, 0, 2);
    lamp.shadow_size = 32; /* small enough to be drawn whole */
    ochre_add_light(stage->gfx, &lamp);
    lamp.position.x = 100;
    ochre_add_light(stage->gfx, &lamp);
    /* In one face; across two; out of range; and beside the lamp that is out of sight. */
    const ochre_vec3 places[] = {{0, 0, 0}, {1, 1, 1}, {0, 5, 1}, {100, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        ochre_draw_mesh(stage->gfx, stage->cube, stage_matte(stage), stretched(places[i], ochre_v3(0.2f, 0.2f, 0.2f)));
    stage_render(stage);
    assert_int_equal(ochre_get_stats(stage->gfx).shadow_views, 6);
    assert_int_equal(ochre_get_stats(stage->gfx).shadow_instances, 3);
}

static uint32_t side_of_map(const stage *stage, uint32_t request)
{
    const shadow_plan *plan = &stage->gfx->renderer->lights.shadows;
    return plan->views.items[plan->requests.items[request].first_view].size.x;
}

/* The camera walks and turns, far from the origin. A fixed point must keep its place within a texel. */
static void cascades_keep_their_size_and_move_by_whole_texels(void **state)
{
    stage *stage = *state;
    const ochre_vec3 fixed = {5000, 0, -3000};
    ochre_material paint = stage_matte(stage);
    ochre_light sun = {.color = {1, 1, 1}, .direction = {1, -2, 0.5f}, .shadows = true, .shadow_size = 64};
    double first[4][3];
    for (int step = 0; step < 8; step++) {
        ochre_vec3 target = ochre_vec3_add(fixed, ochre_v3(0.37f * (float)step, 0, 0.11f * (float)step));
        ochre_camera camera = ochre_camera_orbit(target, 0.3f * (float)step, 0.3f, 4);
        ochre_set_camera(stage->gfx, &camera);
        ochre_add_light(stage->gfx, &sun);
        ochre_draw_mesh(stage->gfx, stage->plane, paint, placed_at(fixed.x, fixed.y, fixed.z, 2000));
        stage_render(stage);
        assert_int_equal(ochre_get_stats(stage->gfx).shadow_views, 4);
        for (int i = 0; i < 4; i++) {
            const view *map = &stage->gfx->renderer->lights.shadows.views.items[i];
            ochre_vec3 offset = ochre_vec3_sub(fixed, map->origin);
            for (int axis = 0; axis < 2; axis++) {
                vec4 row = map->rows[axis];
                double texels = ochre_vec3_dot(ochre_v3(row.x, row.y, row.z), offset) + row.w;
                if (step == 0) first[i][axis] = texels;
                assert_near(remainder(texels - first[i][axis], 1), 0, 1e-3);
            }
            if (step == 0) first[i][2] = map->pixel_size;
            assert_near(map->pixel_size, first[i][2], 0);
        }
    }
}

/* Each lamp has a cell of 8 pixels, and a caster that hides the left half of it. */
static void each_of_256_lights_casts(void **state)
{
    stage *stage = *state;
    ochre_material paint = stage_matte(stage);
    ochre_resize(stage->gfx, 128, 128);
    for (int cell = 0; cell < 256; cell++) {
        int row = cell / 16;
        float x = ((float)(cell % 16) - 7.5f) / 8;
        float y = ((float)row - 7.5f) / 8;
        ochre_light lamp = lamp_at(cell % 4 ? OCHRE_LIGHT_SPOT : OCHRE_LIGHT_POINT, x, y, 0.09f);
        ochre_add_light(stage->gfx, &lamp);
        ochre_draw_mesh(stage->gfx, stage->quad, paint, placed_at(x - 0.005f, y, 0.04f, 0.01f));
    }
    draw_wall(stage, paint);
    stage_render(stage);
    assert_int_equal(ochre_get_stats(stage->gfx).shadow_views, 192 + 64 * 6);
    for (uint32_t cell = 0; cell < 256; cell++) {
        assert_near(stage_light(stage, cell % 16 * 8 + 2, cell / 16 * 8 + 4).r, 0, 0.01);
        assert_true(stage_light(stage, cell % 16 * 8 + 5, cell / 16 * 8 + 4).r > 1);
    }
}

/* The large lamp spans 128 pixels, and the others 2. */
static void size_on_screen_decides_whatever_the_order(void **state)
{
    enum {
        COUNT = OCHRE_MAX_SHADOWED_LIGHTS + 10
    };
    stage *stage = *state;
    for (int last = 0; last < 2; last++) {
        for (int i = 0; i < COUNT; i++) {
            ochre_light lamp = lamp_at(OCHRE_LIGHT_SPOT, 0, 0, i == last * (COUNT - 1) ? 2.8f : 0.04f);
            ochre_add_light(stage->gfx, &lamp);
        }
        ochre_draw_mesh(stage->gfx, stage->quad, stage_matte(stage), placed_at(0, 0, 0, 0.1f));
        stage_render(stage);
        assert_int_equal(ochre_get_stats(stage->gfx).shadows_refused, 10);
        assert_int_equal(side_of_map(stage, last * (OCHRE_MAX_SHADOWED_LIGHTS - 1)), 128);
        assert_int_equal(side_of_map(stage, 1), 32);
    }
}

static void memory_comes_with_the_first_map_and_goes_with_the_last(void **state)
{
    (void)state;
    const uint64_t map_bytes = 2048 * 2048 * 4;
    stage *stage = stage_open((ochre_desc){0});
    ochre_material paint = stage_matte(stage);
    const size_t lit = 4; /* by when each frame in flight has its own buffers */
    uint64_t bytes[74];
    for (size_t i = 0; i < COUNT_OF(bytes); i++) {
        ochre_light spot = lamp_at(OCHRE_LIGHT_SPOT, 0, 0, 2);
        spot.shadows = i == lit;
        spot.shadow_size = 2048;
        ochre_add_light(stage->gfx, &spot);
        ochre_draw_mesh(stage->gfx, stage->quad, paint, placed_at(0, 0, 0, 0.1f));
        assert_ok(ochre_frame_end(stage->gfx));
        assert_ok(ochre_wait(stage->gfx));
        bytes[i] = ochre_get_stats(stage->gfx).gpu_memory_bytes;
    }
    assert_true(bytes[lit] >= bytes[lit - 1] + map_bytes);
    assert_true(bytes[COUNT_OF(bytes) - 1] <= bytes[lit] - map_bytes);
    stage_close(stage);
}

static void a_lamps_map_follows_the_size_that_is_shown(void **state)
{
    (void)state;
    uint64_t bytes[2];
    for (int i = 0; i < 2; i++) {
        stage *stage = stage_open((ochre_desc){.width = 512, .height = 512});
        ochre_view view = ochre_get_view(stage->gfx);
        view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
        view.render_scale = i == 0 ? 1 : 0.25f;
        ochre_set_view(stage->gfx, &view);
        ochre_light lamp = lamp_at(OCHRE_LIGHT_POINT, 0, 0, 2);
        ochre_add_light(stage->gfx, &lamp);
        draw_wall(stage, stage_matte(stage));
        assert_ok(ochre_frame_end(stage->gfx));
        ochre_resource rows[32];
        uint32_t row = ochre_list_resources(stage->gfx, rows, COUNT_OF(rows));
        assert_true(row <= COUNT_OF(rows));
        while (strcmp(rows[--row].label, "shadow maps") != 0)
            assert_true(row > 0);
        bytes[i] = rows[row].gpu_bytes;
        stage_close(stage);
    }
    assert_true(bytes[0] > 0);
    assert_int_equal(bytes[1], bytes[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(only_changed_maps_are_redrawn),
        stage_test(maps_outlast_a_long_minimise),
        stage_test(a_caster_goes_only_to_the_maps_that_it_reaches),
        stage_test(cascades_keep_their_size_and_move_by_whole_texels),
        stage_test(each_of_256_lights_casts),
        stage_test(size_on_screen_decides_whatever_the_order),
        cmocka_unit_test(a_lamps_map_follows_the_size_that_is_shown),
        cmocka_unit_test(memory_comes_with_the_first_map_and_goes_with_the_last),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
