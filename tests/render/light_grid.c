/* Light grids. */
#include "support/rooms.h"
#include "support/vectors.h"

#include <stdlib.h>

/* The first term of a uniform radiance of 1. */
#define ROOT_4_PI 3.5449077f

static ochre_light_grid make_grid(stage *stage, ochre_light_grid_desc desc)
{
    ochre_light_grid grid;
    assert_ok(ochre_light_grid_create(stage->gfx, &desc, &grid));
    return grid;
}

static ochre_grid_cell uniform_cell(ochre_vec3 radiance)
{
    return (ochre_grid_cell){{ochre_vec3_scale(radiance, ROOT_4_PI)}};
}

static void render_matte(stage *stage, ochre_mesh mesh, float z)
{
    ochre_draw_mesh(stage->gfx, mesh, stage_matte(stage), placed_at(0, 0, z, 2));
    stage_render(stage);
}

static void a_uniform_environment_comes_back(void **state)
{
    stage *stage = *state;
    ochre_set_ambient(stage->gfx, ochre_v3(0.25f, 1, 3));
    ochre_light_grid grid = make_grid(stage, (ochre_light_grid_desc){{-1, -1, -1}, {2, 2, 2}, {2, 2, 2}});
    assert_ok(ochre_bake_light_grid(stage->gfx, grid, draw_nothing, NULL));
    ochre_set_ambient(stage->gfx, ochre_v3(0, 0, 0));
    ochre_add_light_grid(stage->gfx, grid, 2);
    render_matte(stage, stage->sphere, 0);
    for (int i = -3; i <= 3; i++)
        assert_color(stage_light_at(stage, ochre_v3(0.2f * (float)i, 0.1f * (float)i, 0)), 0.5, 2, 6, 0.015);
}

/* One term of each kind, so that a band's share of irradiance is known: 2/3 of the first, and 1/4 of the second. */
static ochre_color bands(ochre_vec3 d, float first, float second)
{
    return (ochre_color){
        2 + first * d.x + second * (d.x * d.y + 0.5f * (3 * d.z * d.z - 1)),
        2 - first * d.y + second * (d.y * d.z + 0.5f * (d.x * d.x - d.y * d.y)),
        2 + first * d.z - second * d.x * d.z,
        1,
    };
}

static ochre_color banded_radiance(ochre_vec3 direction)
{
    return bands(direction, 1, 1);
}

static void the_harmonics_are_the_documented_ones_and_light_as_a_cosine_does(void **state)
{
    stage *stage = *state;
    ochre_environment environment = stage_environment(stage, banded_radiance);
    ochre_set_environment(stage->gfx, environment, 1, 0);
    ochre_light_grid grid =
        make_grid(stage, (ochre_light_grid_desc){{0}, {1, 1, 1}, {1, 1, 1}, .reach = 2, .resolution = 24});
    assert_ok(ochre_bake_light_grid(stage->gfx, grid, draw_nothing, NULL));
    ochre_environment_destroy(stage->gfx, environment);

    ochre_grid_cell cell;
    assert_ok(ochre_light_grid_read(stage->gfx, grid, &cell, 1));
    float linear = sqrtf(4 * OCHRE_PI / 3);
    float mixed = sqrtf(4 * OCHRE_PI / 15);
    const ochre_vec3 expected[] = {
        {2 * ROOT_4_PI, 2 * ROOT_4_PI, 2 * ROOT_4_PI},
        {0, -linear, 0},
        {0, 0, linear},
        {linear, 0, 0},
        {mixed, 0, 0},
        {0, mixed, 0},
        {sqrtf(4 * OCHRE_PI / 5), 0, 0},
        {0, 0, -mixed},
        {0, mixed, 0},
    };
    for (int term = 0; term < 9; term++)
        assert_near(ochre_vec3_distance(cell.terms[term], expected[term]), 0, 0.02);

    ochre_add_light_grid(stage->gfx, grid, 1);
    render_matte(stage, stage->sphere, 0);
    for (uint32_t pixel = 0; pixel < STAGE_SIDE * STAGE_SIDE; pixel++) {
        ochre_vec3 at = stage_ray(stage, pixel).origin;
        if (hypotf(at.x, at.y) > 0.9f) continue;
        ochre_color light = bands(ochre_v3(at.x, at.y, sqrtf(1 - at.x * at.x - at.y * at.y)), 2 / 3.0f, 0.25f);
        assert_color(stage_light(stage, pixel % STAGE_SIDE, pixel / STAGE_SIDE), light.r, light.g, light.b, 0.02);
    }
}

static void cells_are_interpolated_and_fade_over_half_a_cell(void **state)
{
    stage *stage = *state;
    ochre_light_grid_desc desc = {{-0.5f, -1, -2}, {0.25f, 0.5f, 1}, {4, 5, 3}, .reach = 0.125f};
    ochre_light_grid grid = make_grid(stage, desc);
    ochre_grid_cell cells[3][5][4];
    for (int z = 0; z < 3; z++)
        for (int y = 0; y < 5; y++)
            for (int x = 0; x < 4; x++)
                cells[z][y][x] = uniform_cell(ochre_v3((float)x, (float)y, (float)z));
    assert_ok(ochre_light_grid_write(stage->gfx, grid, cells[0][0], 60));
    ochre_set_ambient(stage->gfx, ochre_v3(1, 1, 1));
    ochre_add_light_grid(stage->gfx, grid, 1);
    render_matte(stage, stage->quad, -0.7f);
    for (uint32_t pixel = 0; pixel < STAGE_SIDE * STAGE_SIDE; pixel++) {
        ochre_vec3 at = stage_ray(stage, pixel).origin;
        float x = (at.x + 0.5f) / 0.25f;
        float inside = fminf(fmaxf(x, 0), 3);
        float left = fminf(fmaxf(2 * (fabsf(x - inside) - 0.5f), 0), 1);
        assert_color(stage_light(stage, pixel % STAGE_SIDE, pixel / STAGE_SIDE), ochre_lerp(inside, 1, left),
                     ochre_lerp((at.y + 1) / 0.5f, 1, left), ochre_lerp(1.3f, 1, left), 0.02);
    }
}

static void the_first_grid_covers_the_others(void **state)
{
    stage *stage = *state;
    for (int i = 1; i <= OCHRE_MAX_LIGHT_GRIDS; i++) {
        ochre_light_grid grid =
            make_grid(stage, (ochre_light_grid_desc){{0}, {0.01f, 0.01f, 0.01f}, {1, 1, 1}, .reach = 0.2f * (float)i});
        ochre_grid_cell cell = uniform_cell(ochre_v3((float)i, 0, 0));
        assert_ok(ochre_light_grid_write(stage->gfx, grid, &cell, 1));
        ochre_add_light_grid(stage->gfx, grid, 1);
    }
    render_matte(stage, stage->quad, 0);
    for (int i = 0; i <= OCHRE_MAX_LIGHT_GRIDS; i++)
        assert_near(stage_red_at(stage, 0.1f + 0.2f * (float)i, 0), (i + 1) % (OCHRE_MAX_LIGHT_GRIDS + 1), 0.01);
}

static void draw_lit_floor(ochre_context *gfx, void *user)
{
    stage *stage = user;
    ochre_light sun = white_sun(ochre_v3(0, -1, 0));
    sun.shadows = true;
    sun.shadow_size = 256;
    ochre_add_light(gfx, &sun);
    ochre_draw_mesh(gfx, stage->plane, stage_matte(stage), placed_at(0, 0, 0, 200));
    ochre_draw_mesh(gfx, stage->cube, stage_unlit(stage, (ochre_color){0, 0, 0, 1}), placed_at(50, 60, 0, 100));
}

static void a_bake_sees_lights_and_shadows(void **state)
{
    stage *stage = *state;
    ochre_light_grid grid = make_grid(stage, (ochre_light_grid_desc){{-30, 0.2f, 0}, {30, 1, 1}, {3, 1, 1}});
    assert_ok(ochre_bake_light_grid(stage->gfx, grid, draw_lit_floor, stage));
    ochre_grid_cell cells[3];
    assert_ok(ochre_light_grid_read(stage->gfx, grid, cells, 3));
    assert_near(cells[0].terms[0].x / ROOT_4_PI, 0.5, 0.01);
    assert_near(cells[1].terms[0].x / ROOT_4_PI, 0.25, 0.1);
    assert_near(cells[2].terms[0].x / ROOT_4_PI, 0, 0.01);
}

/* The grid's origin lies 100 to the left of the scene's, so its one cell is at (-30, 0.2, 0), over the lit floor. */
static void a_grid_is_baked_and_seen_where_it_is_in_the_world(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_light_grid grid = make_grid(stage, (ochre_light_grid_desc){{70, 0.2f, 0}, {1, 1, 1}, {1, 1, 1}, .reach = 2});
    assert_ok(ochre_light_grid_set_origin(gfx, grid, &(ochre_dvec3){6.4e6}));
    ochre_set_camera(gfx, &(ochre_camera){{0, 0, 5}, .ortho_half_height = 1, .origin = {6.4e6 + 100}});
    assert_ok(ochre_bake_light_grid(gfx, grid, draw_lit_floor, stage));
    ochre_set_camera(gfx, &(ochre_camera){{0, 0, 5}, .ortho_half_height = 1, .origin = {6.4e6 + 70}});
    ochre_add_light_grid(gfx, grid, 1);
    render_matte(stage, stage->quad, 0);
    assert_near(stage_red_at(stage, 0, 0), 0.5, 0.02);
}

static void draw_sunlit_mirror(ochre_context *gfx, void *user)
{
    stage *stage = user;
    ochre_sky sky = ochre_sky_default();
    sky.vacuum = 1;
    sky.sun_size = 0.2f;
    sky.ground_angle = 0;
    ochre_set_sky(gfx, &sky);
    ochre_light sun = white_sun(ochre_v3(0.13f, -1, 0.07f));
    ochre_add_light(gfx, &sun);
    ochre_draw_mesh(gfx, stage->plane, stage_metal(stage, 0), placed_at(0, 0, 0, 200));
}

/* The sun's light of pi comes back off the mirror, however small its highlight, and the sun itself is left out. */
static void a_sun_counts_once_and_its_highlight_keeps_its_energy(void **state)
{
    stage *stage = *state;
    ochre_light_grid grid = make_grid(stage, (ochre_light_grid_desc){{0, 1, 0}, {1, 1, 1}, {1, 1, 1}, .samples = 256});
    assert_ok(ochre_bake_light_grid(stage->gfx, grid, draw_sunlit_mirror, stage));
    ochre_grid_cell cell;
    assert_ok(ochre_light_grid_read(stage->gfx, grid, &cell, 1));
    /* The term in y is the flux downwards, less that upwards. */
    assert_near(cell.terms[1].x * sqrtf(4 * OCHRE_PI / 3), -OCHRE_PI / hypotf(1, hypotf(0.13f, 0.07f)), 0.15);
}

/* Red, green and blue count the cell's X, Y and Z in the radiance that it sees. */
static ochre_vec3 code_of(uint32_t cell)
{
    uint32_t row = cell / 32;
    uint32_t layer = row / 32;
    return ochre_v3((float)(cell % 32), (float)(row % 32), (float)layer);
}

static const uint32_t MARKED_CELLS[] = {1, 340, 341, 20000, 32767};

static void box_the_marked_cells(ochre_context *gfx, void *user)
{
    stage *stage = user;
    for (size_t i = 0; i < sizeof MARKED_CELLS / sizeof *MARKED_CELLS; i++) {
        ochre_vec3 code = code_of(MARKED_CELLS[i]);
        ochre_material_desc desc = unlit_desc((ochre_color){code.x / 32, code.y / 32, code.z / 32, 1});
        desc.double_sided = true;
        ochre_draw_mesh(gfx, stage->cube, stage_material(stage, &desc), placed_at(code.x, code.y, code.z, 0.1f));
    }
}

static void each_of_32768_cells_is_baked_in_its_place(void **state)
{
    enum {
        COUNT = 32768
    };
    stage *stage = *state;

    ochre_light_grid grid =
        make_grid(stage, (ochre_light_grid_desc){{0}, {1, 1, 1}, {32, 32, 32}, .resolution = 2, .samples = 1});
    assert_ok(ochre_bake_light_grid(stage->gfx, grid, box_the_marked_cells, stage));
    ochre_grid_cell *cells = calloc(COUNT, sizeof *cells);
    assert_ok(ochre_light_grid_read(stage->gfx, grid, cells, COUNT));
    size_t next = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        ochre_vec3 mean = ochre_vec3_scale(cells[i].terms[0], 1 / ROOT_4_PI);
        if (i != MARKED_CELLS[next]) {
            assert_near(mean.x, 0, 0.2);
            continue;
        }
        assert_near(ochre_vec3_distance(ochre_vec3_scale(mean, 32), code_of(i)), 0, 0.3);
        next++;
    }
    free(cells);
    ochre_light_grid_destroy(stage->gfx, grid);
}

static void a_kept_bake_lights_the_same(void **state)
{
    stage *stage = *state;
    ochre_light_grid_desc desc = {{-1, -1, -1}, {2, 2, 2}, {2, 2, 2}};
    room room = {stage, {0}, {2, 2, 2}, {RED, GREEN, BLUE, WHITE, RED, BLUE}};
    ochre_light_grid grid = make_grid(stage, desc);
    assert_ok(ochre_bake_light_grid(stage->gfx, grid, draw_room, &room));
    ochre_add_light_grid(stage->gfx, grid, 1);
    render_matte(stage, stage->sphere, 0);
    assert_true(stage_red_at(stage, 0.8f, 0) > stage_red_at(stage, -0.8f, 0) + 0.2f);
    ochre_image baked = stage_keep_light(stage);

    ochre_grid_cell cells[8];
    assert_ok(ochre_light_grid_read(stage->gfx, grid, cells, 8));
    ochre_light_grid_destroy(stage->gfx, grid);
    grid = make_grid(stage, desc);
    assert_ok(ochre_light_grid_write(stage->gfx, grid, cells, 8));
    ochre_add_light_grid(stage->gfx, grid, 1);
    render_matte(stage, stage->sphere, 0);
    assert_int_equal(stage_count_differences(stage, &baked, 0), 0);
    ochre_image_free(&baked);
}

static void a_bad_grid_is_refused(void **state)
{
    stage *stage = *state;
    const struct {
        ochre_light_grid_desc desc;
        ochre_result result;
        const char *words;
    } cases[] = {
        {{{0}, {1, 0, 1}, {1, 1, 1}}, OCHRE_ERROR_ARGUMENT, "spacing"},
        {{{0}, {1, 1, 1}, {1, 0, 1}}, OCHRE_ERROR_ARGUMENT, "counts"},
        {{{0}, {1, 1, 1}, {1, 1, 1}, .reach = -1}, OCHRE_ERROR_ARGUMENT, "reach"},
        {{{0}, {1, 1, 1}, {65536, 65536, 1}}, OCHRE_ERROR_LIMIT, "256 a side"},
        {{{0}, {1, 1, 1}, {256, 256, 17}}, OCHRE_ERROR_LIMIT, "256x256x17"},
        {{{0}, {1, 1, 1}, {1, 1, 1}, .resolution = 257}, OCHRE_ERROR_LIMIT, "resolution"},
        {{{0}, {1, 1, 1}, {1, 1, 1}, .samples = 65537}, OCHRE_ERROR_LIMIT, "samples"},
    };
    ochre_light_grid grid;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(ochre_light_grid_create(stage->gfx, &cases[i].desc, &grid), cases[i].result);
        assert_logged(&stage->host, cases[i].words);
    }
    grid = make_grid(stage, (ochre_light_grid_desc){{0}, {1, 1, 1}, {2, 1, 1}});
    ochre_grid_cell cells[2] = {[1].terms[8].z = NAN};
    assert_int_equal(ochre_light_grid_write(stage->gfx, grid, cells, 1), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "has 2 cells");
    assert_int_equal(ochre_light_grid_write(stage->gfx, grid, cells, 2), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "cell 1 is not finite");
    assert_int_equal(ochre_light_grid_read(stage->gfx, grid, cells, 2), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "neither baked nor written");
    ochre_add_light_grid(stage->gfx, grid, 1);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "neither baked nor written");
}

/* Thin black walls round a closet from -0.375 to 0.625 in X and Y. */
static void draw_closet(ochre_context *gfx, void *user)
{
    stage *stage = user;
    ochre_material black = stage_unlit(stage, (ochre_color){0, 0, 0, 1});
    for (int i = 0; i < 6; i++) {
        ochre_vec3 center = ochre_vec3_add(ochre_v3(0.125f, 0.125f, 0), ochre_vec3_scale(AXES[i], 0.5f));
        ochre_vec3 size = ochre_vec3_sub(ochre_v3(1.01f, 1.01f, 1.01f), ochre_vec3_mul(AXES[i], AXES[i]));
        ochre_draw_mesh(gfx, stage->cube, black, stretched(center, size));
    }
}

static void light_does_not_cross_walls(void **state)
{
    stage *stage = *state;
    ochre_light_grid grid =
        make_grid(stage, (ochre_light_grid_desc){{-0.75f, -0.75f, 0.2f}, {0.5f, 0.5f, 0.5f}, {4, 4, 2}, .reach = 1});
    ochre_set_ambient(stage->gfx, ochre_v3(1, 1, 1));
    assert_ok(ochre_bake_light_grid(stage->gfx, grid, draw_closet, stage));
    ochre_grid_cell cells[2][4][4];
    assert_ok(ochre_light_grid_read(stage->gfx, grid, cells[0][0], 32));
    assert_near(ochre_vec3_distance(cells[0][1][2].walls, ochre_v3(0.75f, 0, 0.6f)), 0, 0.01);

    ochre_add_light_grid(stage->gfx, grid, 1);
    render_matte(stage, stage->quad, 0.4f);
    for (uint32_t pixel = 0; pixel < STAGE_SIDE * STAGE_SIDE; pixel++) {
        ochre_vec3 at = stage_ray(stage, pixel).origin;
        float light = stage_light(stage, pixel % STAGE_SIDE, pixel / STAGE_SIDE).r;
        if (fmaxf(fabsf(at.x - 0.125f), fabsf(at.y - 0.125f)) < 0.5f)
            assert_near(light, 0, 0.01);
        else
            assert_near(light, 0.75, 0.255); /* a wall hides at most half of the sky */
    }
}

typedef struct house {
    stage *stage;
    ochre_material paint;
    bool has_roof, has_door;
    ochre_box cupboard;
} house;

static void draw_block(const house *house, ochre_vec3 low, ochre_vec3 high)
{
    ochre_box box = {low, high};
    ochre_draw_mesh(house->stage->gfx, house->stage->cube, house->paint,
                    stretched(ochre_box_center(box), ochre_box_size(box)));
}

/* From -2 to 2 inside, with walls of 0.2. The one at -Z has a thin door, which is flush with its outside. */
static void draw_house(ochre_context *gfx, void *user)
{
    (void)gfx;
    const house *house = user;
    draw_block(house, ochre_v3(-2.2f, -2.2f, -2.2f), ochre_v3(2.2f, -2, 2.2f));
    if (house->has_roof) draw_block(house, ochre_v3(-2.2f, 2, -2.2f), ochre_v3(2.2f, 2.2f, 2.2f));
    draw_block(house, ochre_v3(-2.2f, -2, -2.2f), ochre_v3(-2, 2, 2.2f));
    draw_block(house, ochre_v3(2, -2, -2.2f), ochre_v3(2.2f, 2, 2.2f));
    draw_block(house, ochre_v3(-2, -2, 2), ochre_v3(2, 2, 2.2f));
    draw_block(house, ochre_v3(-2, -2, -2.2f), ochre_v3(-0.3f, 2, -2));
    draw_block(house, ochre_v3(0.7f, -2, -2.2f), ochre_v3(2, 2, -2));
    draw_block(house, ochre_v3(-0.3f, 0.2f, -2.2f), ochre_v3(0.7f, 2, -2));
    draw_block(house, ochre_v3(-0.3f, -2, -2.2f), ochre_v3(0.7f, 0.2f, house->has_door ? -2.16f : -2));
    if (house->cupboard.max.x > house->cupboard.min.x) draw_block(house, house->cupboard.min, house->cupboard.max);
}

static ochre_light_grid bake_house(house *house, ochre_light_grid_desc desc)
{
    ochre_set_ambient(house->stage->gfx, ochre_v3(100, 100, 100));
    ochre_light_grid grid = make_grid(house->stage, desc);
    assert_ok(ochre_bake_light_grid(house->stage->gfx, grid, draw_house, house));
    return grid;
}

static void render_house(house *house, ochre_light_grid grid, ochre_vec3 eye, ochre_vec3 target)
{
    stage_look(house->stage, eye, target);
    ochre_add_light_grid(house->stage->gfx, grid, 1);
    draw_house(house->stage->gfx, house);
    stage_render(house->stage);
}

/* The paint is glossy, so the sky's reflection must stay out too. One grid has cells inside the walls. */
static void a_sealed_room_is_dark_at_its_door_and_in_its_reflections(void **state)
{
    house house = {*state, .has_roof = true, .has_door = true};
    const float firsts[] = {-2.5f, -2.9f, -3.1f};
    for (size_t i = 0; i < sizeof firsts / sizeof *firsts; i++) {
        float first = firsts[i];
        ochre_light_grid grid =
            bake_house(&house, (ochre_light_grid_desc){{first, first, first}, {1, 1, 1}, {7, 7, 7}, 1, 4, 1});
        for (int side = -1; side <= 1; side += 2) {
            render_house(&house, grid, ochre_v3((float)side, -1, 0.5f), ochre_v3(-0.5f * (float)side, -1, -2));
            assert_int_equal(stage_count_red(house.stage, 0.1f), 0);
        }
        /* From outside, a cell sees only a quarter of the roof over one that is just inside a corner. */
        render_house(&house, grid, ochre_v3(0, 0, 0), ochre_v3(2, 2, 2));
        assert_int_equal(stage_count_red(house.stage, 0.1f), 0);
        render_house(&house, grid, ochre_v3(0, 0, -5), ochre_v3(0, 0, 0));
        assert_int_equal(stage_count_red(house.stage, 50), STAGE_SIDE * STAGE_SIDE);
    }
}

/* White walls and an open roof make a furnace, in which every surface has the sky's light: after all bounces. */
static void a_cell_in_a_cupboard_leaves_no_mark_on_the_wall(void **state)
{
    house house = {*state, stage_matte(*state), .cupboard = {{-0.9f, -2, -2}, {0.9f, -0.3f, -1.4f}}};
    ochre_light_grid_desc desc = ochre_light_grid_fit((ochre_box){{-2, -2, -2}, {2, 0, 2}}, 1);
    desc.resolution = 8;
    desc.reach = 3;
    render_house(&house, bake_house(&house, desc), ochre_v3(0.5f, 0, 1.5f), ochre_v3(0, -0.5f, -2));
    assert_int_equal(stage_count_red(house.stage, 75), STAGE_SIDE * STAGE_SIDE);
    assert_int_equal(stage_count_red(house.stage, 110), 0);
}

static void a_fitted_grid_fills_its_box_within_the_limits(void **state)
{
    stage *stage = *state;
    ochre_light_grid_desc desc = ochre_light_grid_fit((ochre_box){{-1, 0, 2}, {3, 2.5f, 3}}, 1);
    assert_memory_equal(desc.counts, ((uint32_t[]){4, 3, 1}), sizeof desc.counts);
    assert_vec3(desc.origin, -0.5f, 2.5f / 6, 2.5f);
    assert_vec3(desc.spacing, 1, 2.5f / 3, 1);
    assert_near(desc.reach, 0.5, 1e-6);
    const ochre_box boxes[] = {{{0}, {1e4f, 1e4f, 1e4f}}, {{0}, {1e-3f, 0, 2e-3f}}};
    for (int i = 0; i < 2; i++) {
        desc = ochre_light_grid_fit(boxes[i], 0);
        assert_uint_in_range(desc.counts[0] * desc.counts[1] * desc.counts[2], 1500, 2048);
        ochre_light_grid_destroy(stage->gfx, make_grid(stage, desc));
        desc = ochre_light_grid_fit(boxes[i], 1e-9f);
        assert_uint_in_range(desc.counts[0] * desc.counts[1] * desc.counts[2], 128 * 256, OCHRE_MAX_LIGHT_GRID_CELLS);
    }
    desc = ochre_light_grid_fit(ochre_box_empty(), 1);
    assert_int_equal(ochre_light_grid_create(stage->gfx, &desc, &(ochre_light_grid){0}), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "spacing");
}

static void the_debug_view_shows_each_cell_and_wall(void **state)
{
    stage *stage = *state;
    ochre_light_grid grid = make_grid(stage, (ochre_light_grid_desc){{-0.5f, 0, -2}, {1, 1, 2}, {2, 1, 2}});
    ochre_grid_cell cells[4] = {[2] = uniform_cell(ochre_v3(0, 2, 0)), [3] = uniform_cell(ochre_v3(0, 0, 3))};
    cells[3].terms[2].z = sqrtf(4 * OCHRE_PI / 3);
    cells[2].walls.x = 0.6f;
    assert_ok(ochre_light_grid_write(stage->gfx, grid, cells, 4));
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {4, 0, 4}, .ortho_half_height = 0.5f});
    ochre_debug_light_grid(stage->gfx, grid);
    stage_render(stage);
    assert_color(stage_light_at(stage, ochre_v3(-0.5f, 0, 0.075f)), 0, 2, 0, 0.01);
    assert_color(stage_light_at(stage, ochre_v3(0.5f, 0, 0.075f)), 0, 0, 3 + 2 / 3.0, 0.01);
    assert_color(stage_light_at(stage, ochre_v3(0.575f, 0, 0)), 0, 0, 3, 0.01);
    assert_color(stage_light_at(stage, ochre_v3(-0.2f, 0, 0)), 1, 0, 0, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_uniform_environment_comes_back),
        stage_test(the_harmonics_are_the_documented_ones_and_light_as_a_cosine_does),
        stage_test(light_does_not_cross_walls),
        stage_test(a_sealed_room_is_dark_at_its_door_and_in_its_reflections),
        stage_test(a_cell_in_a_cupboard_leaves_no_mark_on_the_wall),
        stage_test(a_fitted_grid_fills_its_box_within_the_limits),
        stage_test(the_debug_view_shows_each_cell_and_wall),
        stage_test(cells_are_interpolated_and_fade_over_half_a_cell),
        stage_test(the_first_grid_covers_the_others),
        stage_test(a_bake_sees_lights_and_shadows),
        stage_test(a_grid_is_baked_and_seen_where_it_is_in_the_world),
        stage_test(a_sun_counts_once_and_its_highlight_keeps_its_energy),
        stage_test(each_of_32768_cells_is_baked_in_its_place),
        stage_test(a_kept_bake_lights_the_same),
        stage_test(a_bad_grid_is_refused),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
