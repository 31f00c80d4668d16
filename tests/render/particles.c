#include "support/stage.h"

#include <math.h>

#define PIXEL (2.0f / STAGE_SIDE)
#define HALF_ERROR 0.003

static const ochre_color RED = {1, 0, 0, 1}, GREEN = {0, 1, 0, 1}, WHITE = {1, 1, 1, 1};

static ochre_particle_style solid(stage *stage, ochre_particle_blend blend)
{
    return (ochre_particle_style){stage_texture(stage, 1, 1, (uint8_t[]){255, 255, 255, 255}, false), blend};
}

static ochre_particle square_at(float x, float y, float z, float side, ochre_color color)
{
    return (ochre_particle){.position = {x, y, z}, .size = {side, side}, .color = color};
}

static void draw_one(stage *stage, ochre_particle one, ochre_particle_style style)
{
    ochre_draw_particles(stage->gfx, &one, 1, &style);
}

static void draw_wall(stage *stage, float z, float grey)
{
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, (ochre_color){grey, grey, grey, 1}),
                    placed_at(0, 0, z, 4));
}

#define assert_seen(stage, x, y, red, green, blue)                                                                     \
    assert_color(stage_light_at(stage, ochre_v3(x, y, 0)), red, green, blue, HALF_ERROR)

/* The sum of the red light, in world units of area, and where its centre and spread are. */
typedef struct blot {
    double area, x, y, mean_square;
} blot;

static blot measure_blot(const stage *stage)
{
    blot sum = {0};
    for (uint32_t y = 0; y < STAGE_SIDE; y++) {
        for (uint32_t x = 0; x < STAGE_SIDE; x++) {
            double area = stage_light(stage, x, y).r * PIXEL * PIXEL;
            double across = (x + 0.5) * PIXEL - 1;
            double up = 1 - (y + 0.5) * PIXEL;
            sum = (blot){sum.area + area, sum.x + area * across, sum.y + area * up,
                         sum.mean_square + area * (across * across + up * up)};
        }
    }
    return sum.area > 0 ? (blot){sum.area, sum.x / sum.area, sum.y / sum.area, sum.mean_square / sum.area} : sum;
}

static void blend_modes_follow_their_formulas_in_the_order_of_calls(void **state)
{
    stage *stage = *state;
    ochre_color color = {1, 0.5f, 0, 0.5f};
    draw_wall(stage, -1, 0.4f);
    for (int blend = 0; blend <= OCHRE_PARTICLES_MULTIPLY; blend++) {
        float x = 0.6f * (float)(blend - 1);
        draw_one(stage, square_at(x, 0.5f, 0, 0.4f, color), solid(stage, blend));
        draw_one(stage, square_at(x, -0.5f, 1, 0.4f, GREEN), solid(stage, OCHRE_PARTICLES_ALPHA));
        draw_one(stage, square_at(x, -0.5f, 0, 0.4f, color), solid(stage, blend));
    }
    stage_render(stage);
    assert_seen(stage, -0.6f, 0.5f, 0.7, 0.45, 0.2);
    assert_seen(stage, 0, 0.5f, 0.9, 0.65, 0.4);
    assert_seen(stage, 0.6f, 0.5f, 0.4, 0.3, 0.2);
    assert_seen(stage, -0.6f, -0.5f, 0.5, 0.75, 0);
    assert_seen(stage, 0, -0.5f, 0.5, 1.25, 0);
    assert_seen(stage, 0.6f, -0.5f, 0, 0.75, 0);
    assert_seen(stage, 0, 0, 0.4, 0.4, 0.4);
    assert_int_equal(ochre_get_stats(stage->gfx).particles, 9);
}

static void the_background_colour_is_covered_and_tinted(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.background = WHITE;
    ochre_set_view(stage->gfx, &view);
    draw_one(stage, square_at(-0.5f, 0, 0, 0.5f, (ochre_color){0, 0, 1, 0.5f}), solid(stage, OCHRE_PARTICLES_ALPHA));
    draw_one(stage, square_at(0.5f, 0, 0, 0.5f, (ochre_color){1, 0.5f, 0.25f, 1}),
             solid(stage, OCHRE_PARTICLES_MULTIPLY));
    stage_render(stage);
    assert_seen(stage, -0.5f, 0, 0.5, 0.5, 1);
    assert_seen(stage, 0.5f, 0, 1, 0.5, 0.25);
}

static void geometry_hides_particles_and_soft_ones_fade_near_it(void **state)
{
    stage *stage = *state;
    for (uint32_t samples = 1; samples <= 4; samples *= 4) {
        ochre_view view = ochre_get_view(stage->gfx);
        view.samples = samples;
        ochre_set_view(stage->gfx, &view);
        ochre_particle_style style = solid(stage, OCHRE_PARTICLES_ALPHA);
        draw_wall(stage, 0, 0);
        draw_one(stage, square_at(-0.5f, 0.5f, -0.1f, 0.5f, RED), style);
        draw_one(stage, square_at(0.5f, 0.5f, 0.1f, 0.5f, RED), style);
        draw_one(stage, square_at(0, 0, 100, 9, GREEN), style);
        style.soft = 0.4f;
        draw_one(stage, square_at(-0.5f, -0.5f, 0.1f, 0.5f, RED), style);
        draw_one(stage, square_at(0.5f, -0.5f, 0.5f, 0.5f, RED), style);
        stage_render(stage);
        assert_seen(stage, -0.5f, 0.5f, 0, 0, 0);
        assert_seen(stage, 0.5f, 0.5f, 1, 0, 0);
        assert_seen(stage, -0.5f, -0.5f, 0.25, 0, 0);
        assert_seen(stage, 0.5f, -0.5f, 1, 0, 0);
    }
}

static void draw_pane(stage *stage, float z, ochre_color color, bool on_top)
{
    ochre_material_desc desc = unlit_desc(color);
    desc.alpha_mode = OCHRE_ALPHA_BLEND;
    desc.no_depth_test = on_top;
    ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &desc), placed_at(0, 0, z, 4));
}

static void particles_lie_among_transparent_surfaces(void **state)
{
    stage *stage = *state;
    draw_wall(stage, -1, 0.8f);
    draw_pane(stage, 0.5f, (ochre_color){0, 0, 1, 0.5f}, false);
    draw_pane(stage, -0.5f, (ochre_color){0, 1, 0, 0.5f}, false);
    for (int blend = 0; blend <= OCHRE_PARTICLES_MULTIPLY; blend++)
        for (int place = -1; place <= 1; place++)
            draw_one(stage,
                     square_at(0.6f * (float)place, 0.6f * (float)(blend - 1), 0.75f * (float)place, 0.4f,
                               (ochre_color){1, 0, 0, 0.5f}),
                     solid(stage, blend));
    stage_render(stage);
    assert_seen(stage, 0.3f, 0.3f, 0.2, 0.45, 0.7);
    /* Behind both, between them and in front: covering, adding and multiplying. */
    assert_seen(stage, -0.6f, -0.6f, 0.225, 0.35, 0.6);
    assert_seen(stage, 0, -0.6f, 0.35, 0.225, 0.6);
    assert_seen(stage, 0.6f, -0.6f, 0.6, 0.225, 0.35);
    assert_seen(stage, -0.6f, 0, 0.325, 0.45, 0.7);
    assert_seen(stage, 0, 0, 0.45, 0.45, 0.7);
    assert_seen(stage, 0.6f, 0, 0.7, 0.45, 0.7);
    assert_seen(stage, -0.6f, 0.6f, 0.2, 0.35, 0.6);
    assert_seen(stage, 0, 0.6f, 0.2, 0.225, 0.6);
    assert_seen(stage, 0.6f, 0.6f, 0.2, 0.225, 0.35);

    /* A soft one that is a quarter of its fade in front is three quarters behind. */
    ochre_particle_style soft = solid(stage, OCHRE_PARTICLES_ALPHA);
    soft.soft = 0.4f;
    draw_pane(stage, 0, GREEN, false);
    draw_one(stage, square_at(0, 0, 0.1f, 0.4f, RED), soft);
    stage_render(stage);
    assert_seen(stage, 0, 0, 0.25, 0.75, 0);

    /* What is on top covers a nearer particle, and a solid layer hides those behind it and the layers there. */
    draw_pane(stage, -0.9f, (ochre_color){0, 0, 1, 0.5f}, true);
    draw_pane(stage, 0, GREEN, false);
    draw_pane(stage, -0.5f, WHITE, false);
    draw_one(stage, square_at(-0.5f, 0, 0.5f, 0.4f, RED), solid(stage, OCHRE_PARTICLES_ALPHA));
    draw_one(stage, square_at(0.5f, 0, -0.75f, 0.4f, RED), solid(stage, OCHRE_PARTICLES_ALPHA));
    stage_render(stage);
    assert_seen(stage, -0.5f, 0, 0.5, 0, 0.5);
    assert_seen(stage, 0.5f, 0, 0, 0.5, 0.5);
}

static void glass_tints_the_particles_behind_it(void **state)
{
    stage *stage = *state;
    ochre_material_desc glass = matte_desc();
    glass.base_color = (ochre_color){1, 0.5f, 0.25f, 1};
    glass.transmission = 1;
    ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &glass), placed_at(0, 0, 0, 4));
    draw_one(stage, square_at(-0.5f, 0, -0.5f, 0.4f, WHITE), solid(stage, OCHRE_PARTICLES_ALPHA));
    draw_one(stage, square_at(0.5f, 0, 0.5f, 0.4f, WHITE), solid(stage, OCHRE_PARTICLES_ALPHA));
    stage_render(stage);
    assert_seen(stage, -0.5f, 0, 1, 0.5, 0.25);
    assert_seen(stage, 0.5f, 0, 1, 1, 1);
}

static void temporal_antialiasing_keeps_sparks_bright_and_edges_smooth(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    ochre_set_view(stage->gfx, &view);
    ochre_particle_style style = solid(stage, OCHRE_PARTICLES_ALPHA);
    ochre_material black = stage_unlit(stage, (ochre_color){0, 0, 0, 1});
    ochre_material green = stage_unlit(stage, GREEN);
    for (int frame = 0; frame <= 20; frame++) {
        /* A black block whose right side halves a column of pixels, before a green particle and a green mesh. */
        ochre_draw_mesh(stage->gfx, stage->quad, black, placed_at(-0.25f + PIXEL / 2, -0.5f, 0.5f, 0.5f));
        draw_one(stage, square_at(0, -0.375f, 0, 0.25f, GREEN), style);
        ochre_draw_mesh(stage->gfx, stage->quad, green, placed_at(0, -0.625f, 0, 0.25f));
        draw_one(stage, square_at((float)(frame - 20) * PIXEL, 0.5f, 0, 2 * PIXEL, RED), style);
        stage_render(stage);
        assert_near(stage_light(stage, 32, 44).g, stage_light(stage, 32, 52).g, 0.02);
    }
    assert_near(stage_light(stage, 32, 44).g, 0.5, 0.25);
    assert_near(stage_light(stage, 30, 16).r, 0, 0.01);
    assert_near(stage_light(stage, 31, 16).r, 1, 0.01);
    assert_near(stage_light(stage, 32, 16).r, 1, 0.01);
}

static ochre_particle_style quadrants(stage *stage)
{
    const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};
    return (ochre_particle_style){.texture = stage_texture(stage, 2, 2, texels, false), .nearest = true};
}

static void textures_turn_counter_clockwise_and_regions_pick_a_part(void **state)
{
    stage *stage = *state;
    ochre_particle three[] = {square_at(-0.5f, 0.5f, 0, 0.8f, WHITE), square_at(0.5f, 0.5f, 0, 0.8f, WHITE),
                              square_at(0, -0.5f, 0, 0.8f, WHITE)};
    three[1].rotation = OCHRE_PI / 2;
    three[2].region = (ochre_vec4){0, 0.5f, 0.5f, 1};
    ochre_particle_style style = quadrants(stage);
    ochre_draw_particles(stage->gfx, three, 3, &style);
    ochre_texture_destroy(stage->gfx, style.texture);
    ochre_wait(stage->gfx);
    stage_render(stage);
    assert_seen(stage, -0.7f, 0.7f, 1, 0, 0);
    assert_seen(stage, -0.3f, 0.7f, 0, 1, 0);
    assert_seen(stage, 0.3f, 0.3f, 1, 0, 0);
    assert_seen(stage, 0.3f, 0.7f, 0, 1, 0);
    assert_seen(stage, -0.3f, -0.2f, 0, 0, 1);
    assert_seen(stage, 0.3f, -0.8f, 0, 0, 1);
}

static void area_follows_size_and_distance_even_below_a_pixel(void **state)
{
    stage *stage = *state;
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 1}, .fov_y = OCHRE_PI / 2});
    draw_one(stage, square_at(1, 0.5f, -3, 2, RED), solid(stage, OCHRE_PARTICLES_ADDITIVE));
    stage_render(stage);
    assert_near(measure_blot(stage).area, 0.25, 1e-4);
    assert_near(measure_blot(stage).x, 0.25, 1e-4);
    assert_near(measure_blot(stage).y, 0.125, 1e-4);

    draw_one(stage, square_at(0.003f, 0.002f, 0, PIXEL / 4, RED), solid(stage, OCHRE_PARTICLES_ADDITIVE));
    stage_render(stage);
    assert_near(measure_blot(stage).area / (PIXEL * PIXEL), 1.0 / 16, 1e-3);

    /* (1 - r * r) squared has a mean of a third over a disc. */
    draw_one(stage, square_at(0, 0, 0, 1, RED), (ochre_particle_style){0});
    stage_render(stage);
    assert_near(measure_blot(stage).area, OCHRE_PI / 4 / 3, 1e-3);
}

static void pixels_need_not_be_square(void **state)
{
    stage *stage = *state;
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5}, .ortho_half_height = 1, .aspect = 0.5f});
    ochre_particle bar = {.rotation = OCHRE_PI / 2, .size = {0.25f, 0.75f}, .color = RED};
    draw_one(stage, bar, solid(stage, OCHRE_PARTICLES_ALPHA));
    stage_render(stage);
    assert_near(measure_blot(stage).area, 48 * 8 * PIXEL * PIXEL, 1e-3);
    assert_near(stage_light(stage, 8, 28).r, 1, 0);
}

static void fog_veils_each_blend_mode(void **state)
{
    stage *stage = *state;
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 2}, .ortho_half_height = 1});
    ochre_set_fog(stage->gfx, &(ochre_fog){.color = {0, 0, 1}, .end = 4});
    draw_wall(stage, -3, 0);
    draw_one(stage, square_at(-0.6f, 0, 0, 0.4f, RED), solid(stage, OCHRE_PARTICLES_ALPHA));
    draw_one(stage, square_at(0, 0, 0, 0.4f, RED), solid(stage, OCHRE_PARTICLES_ADDITIVE));
    draw_one(stage, square_at(0.6f, 0, 1, 0.4f, RED), solid(stage, OCHRE_PARTICLES_MULTIPLY));
    stage_render(stage);
    ochre_set_fog(stage->gfx, NULL);
    assert_seen(stage, -0.6f, 0, 0.5, 0, 0.5);
    assert_seen(stage, 0, 0, 0.5, 0, 1);
    assert_seen(stage, 0.6f, 0, 0, 0, 0.25);
}

/* Rectangles on whole pixels, against the same blended one by one here. */
static void check_crowd(stage *stage, int width, int height, int count, int widest)
{
    ochre_particle *crowd = test_calloc((size_t)count, sizeof *crowd);
    float *expected = test_calloc((size_t)width * (size_t)height, sizeof *expected);
    uint32_t seed = 7;
    for (int i = 0; i < count; i++) {
        int across = 2 + (int)(test_random(&seed) * (float)widest);
        int down = 2 + (int)(test_random(&seed) * 4);
        int left = (int)(test_random(&seed) * (float)width) - across / 2;
        int top = (int)(test_random(&seed) * (float)height) - down / 2;
        float red = test_random(&seed);
        crowd[i] = (ochre_particle){
            .position = {(float)(2 * left + across - width) / 2, (float)(height - 2 * top - down) / 2, 0},
            .size = {(float)across, (float)down},
            .color = {red, 0, 0, 0.5f}};
        for (int y = top < 0 ? 0 : top; y < top + down && y < height; y++)
            for (int x = left < 0 ? 0 : left; x < left + across && x < width; x++)
                expected[y * width + x] = (expected[y * width + x] + red) / 2;
    }
    assert_ok(ochre_resize(stage->gfx, (uint32_t)width, (uint32_t)height));
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5}, .ortho_half_height = (float)height / 2});
    ochre_particle_style style = solid(stage, OCHRE_PARTICLES_ALPHA);
    for (int first = 0; first < count; first += count / 5)
        ochre_draw_particles(stage->gfx, crowd + first, (uint32_t)count / 5, &style);
    stage_render(stage);
    for (int i = 0; i < width * height; i++)
        assert_near(stage_light(stage, (uint32_t)(i % width), (uint32_t)(i / width)).r, expected[i], HALF_ERROR);
    test_free(expected);
    test_free(crowd);
}

static void order_holds_with_lists_without_them_and_when_they_are_full(void **state)
{
    check_crowd(*state, 150, 70, 2000, 8);
    check_crowd(*state, 150, 70, 20000, 8);
    check_crowd(*state, 1000, 6, 3000, 1000);
}

static void order_holds_in_a_frame_with_cells_of_many_tiles_and_in_a_long_list(void **state)
{
    check_crowd(*state, 16384, 129, 5000, 100);
    check_crowd(*state, 300, 200, 270000, 1);
}

/* Its particles are red, two pixels across, and last two seconds. */
static ochre_emitter_desc steady_desc(void)
{
    ochre_emitter_desc desc = ochre_emitter_default();
    desc.rate = 0;
    desc.lifetime = 2;
    desc.velocity = ochre_v3(0, 0, 0);
    desc.keys[0] = (ochre_life_key){0, 2 * PIXEL, RED};
    desc.key_count = 1;
    return desc;
}

static ochre_emitter make_emitter(stage *stage, const ochre_emitter_desc *desc, uint32_t burst)
{
    ochre_emitter emitter;
    assert_ok(ochre_emitter_create(stage->gfx, desc, &emitter));
    ochre_emitter_burst(stage->gfx, emitter, burst);
    return emitter;
}

/* The area comes back as a count of particles. */
static blot look_at(stage *stage, ochre_emitter emitter)
{
    ochre_particle_style style = solid(stage, OCHRE_PARTICLES_ADDITIVE);
    ochre_draw_emitter(stage->gfx, emitter, &style);
    stage_render(stage);
    blot seen = measure_blot(stage);
    seen.area /= 4 * PIXEL * PIXEL;
    return seen;
}

static void motion_is_exact_for_any_step(void **state)
{
    stage *stage = *state;
    for (int damping = 0; damping <= 2; damping += 2) {
        for (int steps = 1; steps <= 50; steps *= 50) {
            ochre_emitter_desc desc = steady_desc();
            desc.position = ochre_v3(-0.8f, 0, 0);
            desc.velocity = ochre_v3(1.5f, 1, 0);
            desc.gravity = ochre_v3(0, -3, 0);
            desc.damping = (float)damping;
            ochre_emitter emitter = make_emitter(stage, &desc, 1);
            for (int i = 0; i < steps; i++)
                ochre_emitter_advance(stage->gfx, emitter, 1 / (float)steps);
            blot seen = look_at(stage, emitter);
            double coast = (1 - exp(-2)) / 2;
            assert_near(seen.x, damping ? -0.8 + 1.5 * coast : 0.7, PIXEL / 2);
            assert_near(seen.y, damping ? (1 + 1.5) * coast - 1.5 : -0.5, PIXEL / 2);
        }
    }
}

static void births_follow_the_rate_and_deaths_the_lifetime(void **state)
{
    stage *stage = *state;
    ochre_emitter_desc desc = steady_desc();
    desc.rate = 10.3f;
    desc.capacity = 32;
    ochre_emitter emitter = make_emitter(stage, &desc, 0);
    assert_near(look_at(stage, emitter).area, 0, 0);
    for (int i = 0; i < 60; i++)
        ochre_emitter_advance(stage->gfx, emitter, 1 / 60.0f);
    assert_near(look_at(stage, emitter).area, 10, 0.01);
    /* By 10 s there have been 103 births, and by 8 s 82. */
    ochre_emitter_advance(stage->gfx, emitter, 9.01f);
    assert_near(look_at(stage, emitter).area, 21, 0.01);
    ochre_emitter_burst(stage->gfx, emitter, 1000);
    assert_near(look_at(stage, emitter).area, 32, 0.01);

    desc.rate = 0;
    assert_ok(ochre_emitter_update(stage->gfx, emitter, &desc));
    ochre_emitter_advance(stage->gfx, emitter, 2.1f);
    assert_near(look_at(stage, emitter).area, 0, 0);
    assert_int_equal(ochre_get_stats(stage->gfx).particles, 0);
}

static void shapes_spread_and_variations_have_the_right_means(void **state)
{
    stage *stage = *state;
    enum {
        COUNT = 4000
    };
    /* The mean of x * x + y * y in a unit ball, cube and level disc. */
    const double mean_squares[] = {2.0 / 5, 2.0 / 3, 1.0 / 4};
    ochre_emitter_desc desc = steady_desc();
    desc.capacity = COUNT;
    desc.extent = ochre_v3(0.9f, 0.9f, 0.9f);
    for (desc.shape = 0; desc.shape <= OCHRE_EMITTER_DISC; desc.shape++)
        assert_near(look_at(stage, make_emitter(stage, &desc, COUNT)).mean_square / 0.81, mean_squares[desc.shape],
                    0.02);

    desc = steady_desc();
    desc.capacity = COUNT;
    desc.velocity = ochre_v3(0.8f, 0, 0);
    desc.spread = OCHRE_PI / 2;
    desc.speed_variation = 0.5f;
    desc.lifetime_variation = 1;
    ochre_emitter emitter = make_emitter(stage, &desc, COUNT);
    ochre_emitter_advance(stage->gfx, emitter, 1);
    blot seen = look_at(stage, emitter);
    assert_near(seen.area / COUNT, 0.5, 0.03);
    assert_near(seen.x, 0.8 * 0.5 * 0.75, 0.02);
    assert_near(seen.y, 0, 0.03);
}

static void a_moving_emitter_leaves_an_even_trail(void **state)
{
    stage *stage = *state;
    ochre_emitter_desc desc = steady_desc();
    desc.position.x = -0.75f;
    ochre_emitter emitter = make_emitter(stage, &desc, 0);
    ochre_emitter_advance(stage->gfx, emitter, 1);
    desc.position.x = 0.75f;
    desc.rate = 3;
    assert_ok(ochre_emitter_update(stage->gfx, emitter, &desc));
    ochre_emitter_advance(stage->gfx, emitter, 1);
    assert_near(look_at(stage, emitter).area, 3, 0.01);
    for (int i = 0; i < 3; i++)
        assert_seen(stage, -0.25f + 0.5f * (float)i, 0, 1, 0, 0);
}

static void size_colour_frame_and_stretch_follow_life(void **state)
{
    stage *stage = *state;
    ochre_emitter_desc desc = steady_desc();
    desc.keys[1] = (ochre_life_key){0.5f, 0.25f, RED};
    desc.keys[2] = (ochre_life_key){1, 0.75f, GREEN};
    desc.key_count = 3;
    desc.columns = desc.rows = 2;
    ochre_emitter emitter = make_emitter(stage, &desc, 1);
    ochre_emitter_advance(stage->gfx, emitter, 1.5f);
    assert_near(look_at(stage, emitter).area * 4 * PIXEL * PIXEL, 0.5 * 0.5 * 0.5, 1e-3);
    assert_seen(stage, 0, 0, 0.5, 0.5, 0);

    desc.keys[0] = (ochre_life_key){0, 0.25f, WHITE};
    desc.key_count = 1;
    desc.velocity = ochre_v3(0, 0.1f, 0);
    desc.stretch = 10;
    emitter = make_emitter(stage, &desc, 1);
    ochre_emitter_advance(stage->gfx, emitter, 1.25f);
    ochre_particle_style style = quadrants(stage);
    ochre_draw_emitter(stage->gfx, emitter, &style);
    ochre_emitter_destroy(stage->gfx, emitter);
    stage_render(stage);
    assert_seen(stage, 0, 0.7f, 0, 0, 1);
    assert_seen(stage, 0, 0.8f, 0, 0, 0);
    assert_seen(stage, 0.2f, 0.1f, 0, 0, 0);
}

static void a_seed_decides_every_pixel(void **state)
{
    stage *stage = *state;
    ochre_emitter_desc desc = ochre_emitter_default();
    desc.rate = 5000;
    desc.spread = OCHRE_PI;
    desc.size_variation = 0.5f;
    ochre_image first = {0};
    for (int i = 0; i < 3; i++) {
        desc.seed = i == 2;
        ochre_emitter emitter = make_emitter(stage, &desc, 0);
        ochre_emitter_advance(stage->gfx, emitter, 1);
        look_at(stage, emitter);
        if (i == 0) first = stage_keep_light(stage);
        if (i == 1) assert_int_equal(stage_count_differences(stage, &first, 0), 0);
    }
    assert_true(stage_count_differences(stage, &first, 0.01f) > 1000);
    ochre_image_free(&first);
}

static void a_frame_that_is_drawn_twice_advances_once(void **state)
{
    (void)state;
    stage *stage = stage_open((ochre_desc){.exact = true});
    void *own = stage;
    stage_reset(&own);
    ochre_emitter_desc desc = steady_desc();
    desc.velocity = ochre_v3(0.5f, 0, 0);
    ochre_emitter emitter = make_emitter(stage, &desc, 1);
    ochre_emitter_advance(stage->gfx, emitter, 1);
    ochre_material_desc pane = unlit_desc((ochre_color){0, 0, 0, 0.1f});
    pane.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_material material = stage_material(stage, &pane);
    for (int i = 0; i < 20; i++)
        ochre_draw_mesh(stage->gfx, stage->quad, material, placed_at(0, 0, -1, 4));
    assert_near(look_at(stage, emitter).x, 0.5, PIXEL / 2);
    assert_int_equal(ochre_get_stats(stage->gfx).waits, 2);
    stage_close(stage);
}

static void assert_frame_fails(stage *stage, ochre_result result, const char *words)
{
    assert_logged(&stage->host, words);
    assert_int_equal(ochre_frame_end(stage->gfx), result);
}

static void bad_input_is_reported(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_particle some[] = {square_at(NAN, 0, 0, 1, RED), square_at(0, 0, 0, 1, RED),
                             square_at(0, 0, 0, INFINITY, RED)};
    ochre_draw_particles(gfx, some, 3, NULL);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "particle 0 is skipped");
    assert_ok(ochre_wait(gfx));
    assert_int_equal(ochre_get_stats(gfx).particles, 1);
    ochre_draw_particles(gfx, NULL, 1, NULL);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "array is null");
    ochre_draw_particles(gfx, some, OCHRE_MAX_PARTICLES + 1, NULL);
    assert_frame_fails(stage, OCHRE_ERROR_LIMIT, "cannot have more");
    draw_one(stage, some[1], (ochre_particle_style){.texture = {stage->cube.id}});
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "texture");
    draw_one(stage, some[1], (ochre_particle_style){.soft = -1});
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "soft");

    ochre_emitter emitter;
    assert_int_equal(ochre_emitter_create(gfx, &(ochre_emitter_desc){0}, &emitter), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "ochre_emitter_default");
    ochre_emitter_desc desc = ochre_emitter_default();
    desc.rate = 1e30f;
    assert_int_equal(ochre_emitter_create(gfx, &desc, &emitter), OCHRE_ERROR_LIMIT);
    assert_logged(&stage->host, "past the limit");
    desc = ochre_emitter_default();
    emitter = make_emitter(stage, &desc, 0);
    desc.keys[0].at = 2;
    assert_int_equal(ochre_emitter_update(gfx, emitter, &desc), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "keys");
    assert_near(ochre_emitter_get(gfx, emitter)->keys[0].at, 0, 0);
    ochre_emitter_advance(gfx, emitter, -1);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "-1 seconds");
    ochre_emitter_destroy(gfx, emitter);
    ochre_draw_emitter(gfx, emitter, NULL);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "destroyed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(blend_modes_follow_their_formulas_in_the_order_of_calls),
        stage_test(the_background_colour_is_covered_and_tinted),
        stage_test(geometry_hides_particles_and_soft_ones_fade_near_it),
        stage_test(particles_lie_among_transparent_surfaces),
        stage_test(glass_tints_the_particles_behind_it),
        stage_test(temporal_antialiasing_keeps_sparks_bright_and_edges_smooth),
        stage_test(textures_turn_counter_clockwise_and_regions_pick_a_part),
        stage_test(area_follows_size_and_distance_even_below_a_pixel),
        stage_test(pixels_need_not_be_square),
        stage_test(fog_veils_each_blend_mode),
        stage_test(order_holds_with_lists_without_them_and_when_they_are_full),
        stage_test(order_holds_in_a_frame_with_cells_of_many_tiles_and_in_a_long_list),
        stage_test(motion_is_exact_for_any_step),
        stage_test(births_follow_the_rate_and_deaths_the_lifetime),
        stage_test(shapes_spread_and_variations_have_the_right_means),
        stage_test(a_moving_emitter_leaves_an_even_trail),
        stage_test(size_colour_frame_and_stretch_follow_life),
        stage_test(a_seed_decides_every_pixel),
        stage_test(a_frame_that_is_drawn_twice_advances_once),
        stage_test(bad_input_is_reported),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
