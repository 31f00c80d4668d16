/* A picture that is drawn in tiles is the picture that is drawn at once. */
#include "frame/renderer.h"
#include "support/attachments.h"
#include "support/scenery.h"

#include <stdlib.h>

enum {
    WIDTH = 335,
    HEIGHT = 251,
    PIXELS = WIDTH * HEIGHT,
    /* A tile's projection rounds in its own way, which can move a vertex by a 256th of a pixel. */
    STRAY_PIXELS = PIXELS / 1000,
};

/* As bytes for each pixel of the picture, which would need over 48 to be drawn at once. */
static void allow(stage *stage, uint32_t bytes)
{
    stage->gfx->renderer->working_memory = (uint64_t)bytes * PIXELS;
}

typedef struct set {
    stage *stage;
    ochre_view view;
    ochre_material floor, block, glass; /* the last may be null */
    float turn;
    bool has_extras;
} set;

static set make_set(stage *stage, bool has_glass)
{
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = (ochre_color){0.15f, 0.15f, 0.15f, 1};
    desc.metallic = 0.5f;
    desc.roughness = 0.1f;
    set set = {stage, ochre_view_default(), stage_material(stage, &desc)};
    desc.base_color = (ochre_color){0.8f, 0.3f, 0.1f, 1};
    desc.metallic = 0;
    desc.roughness = 0.6f;
    set.block = stage_material(stage, &desc);
    desc.base_color = WHITE;
    desc.roughness = 0.2f;
    desc.transmission = 1;
    desc.thickness = 2;
    if (has_glass) set.glass = stage_material(stage, &desc);
    set.view.background = (ochre_color){0.1f, 0.2f, 0.4f, 1};
    set.view.occlusion = (ochre_occlusion){1, 3};
    assert_ok(ochre_resize(stage->gfx, WIDTH, HEIGHT));
    return set;
}

static void queue_set(const set *set)
{
    stage *stage = set->stage;
    ochre_context *gfx = stage->gfx;
    ochre_set_view(gfx, &set->view);
    ochre_set_ambient(gfx, ochre_v3(0.5f, 0.5f, 0.5f));
    stage_look(stage, ochre_v3(1 + set->turn, 3, 6), ochre_v3(0, 0.3f, 0));
    ochre_add_light(
        gfx, &(ochre_light){.color = {3, 3, 3}, .direction = {1, -1, -0.4f}, .shadows = true, .shadow_size = 256});
    ochre_draw_mesh(gfx, stage->plane, set->floor, placed_at(0, 0, 0, 9));
    for (int i = 0; i < 7; i++)
        ochre_draw_mesh(gfx, stage->cube, set->block,
                        placed_at(1.1f * (float)i - 3.3f, 0.45f, (float)(i % 3) - 2, 0.9f));
    if (set->glass.id) ochre_draw_mesh(gfx, stage->sphere, set->glass, placed_at(0.2f, 1.1f, 1.5f, 2.2f));
    if (!set->has_extras) return;
    ochre_geometry ball = {0};
    assert_ok(ochre_geometry_sphere(32, 64, &ball));
    ball.automatic_lod = true;
    ochre_draw_mesh(gfx, stage_mesh(stage, &ball), set->block, placed_at(1, 1, 2, 2));
    ochre_draw_particles(gfx, &(ochre_particle){{-1, 2, 0}, 0.5f, {3, 1}, {1, 1, 0, 0.5f}}, 1, NULL);
    ochre_draw_line(gfx, (ochre_vec2){5, 9}, (ochre_vec2){330, 240}, 5, GREEN);
}

static ochre_image finish(const set *set, ochre_target target, ochre_attachment which, bool is_tiled)
{
    ochre_context *gfx = set->stage->gfx;
    assert_ok(ochre_frame_end(gfx));
    ochre_image image;
    if (target.id)
        image = read_attachment(set->stage, target, which);
    else
        assert_ok(ochre_read_image(gfx, OCHRE_RGBA8, &image));
    assert_true(is_tiled ? ochre_get_stats(gfx).tiles > 1 : ochre_get_stats(gfx).tiles == 0);
    return image;
}

/* Zero bytes draw it at once. */
static ochre_image draw_set(const set *set, ochre_target target, uint32_t bytes)
{
    allow(set->stage, bytes);
    if (target.id) ochre_target_begin(set->stage->gfx, target);
    queue_set(set);
    if (target.id) ochre_target_end(set->stage->gfx);
    return finish(set, target, OCHRE_ATTACHMENT_COLOR, bytes != 0);
}

/* The pixels in which a channel differs by more than so many steps. Frees both. */
static uint32_t count_unlike(ochre_image a, ochre_image b, int steps)
{
    assert_true(a.width == b.width && a.height == b.height);
    const uint8_t(*first)[4] = a.pixels;
    const uint8_t(*second)[4] = b.pixels;
    uint32_t count = 0;
    for (uint32_t i = 0; i < a.width * a.height; i++) {
        bool differs = false;
        for (int channel = 0; channel < 4; channel++)
            differs |= abs(first[i][channel] - second[i][channel]) > steps;
        count += differs;
    }
    ochre_image_free(&a);
    ochre_image_free(&b);
    return count;
}

static uint32_t count_changed_by_tiles(const set *set, ochre_target target, uint32_t bytes, int steps)
{
    ochre_image whole = draw_set(set, target, 0);
    return count_unlike(whole, draw_set(set, target, bytes), steps);
}

/* The light alone would take 8 of the 12 bytes, so it is kept on the host. */
static void a_limit_brings_tiles_with_the_same_shadows_occlusion_and_noise(void **state)
{
    (void)state;
    stage *stages[2];
    ochre_image pictures[2];
    for (uint64_t is_tiled = 0; is_tiled < 2; is_tiled++) {
        stage *stage = stages[is_tiled] = stage_open((ochre_desc){.working_memory = is_tiled * 12 * PIXELS});
        set set = make_set(stage, false);
        set.view.vignette = 0.8f;
        set.view.grain = 0.1f;
        set.has_extras = true;
        queue_set(&set);
        pictures[is_tiled] = finish(&set, THE_FRAME, OCHRE_ATTACHMENT_COLOR, is_tiled);
        assert_ok(ochre_read_image(stage->gfx, OCHRE_RGBA32F, &stage->light));
    }
    assert_uint_in_range(count_unlike(pictures[0], pictures[1], 1), 0, STRAY_PIXELS);
    assert_non_null(stages[1]->gfx->renderer->spilt_light.pixels);
    assert_uint_in_range(stage_count_differences(stages[0], &stages[1]->light, 0.002f), 0, STRAY_PIXELS);
    stage_close(stages[0]);
    stage_close(stages[1]);
}

static void paths_and_their_denoiser_ignore_tiles(void **state)
{
    set set = make_set(*state, false);
    set.view.light = OCHRE_LIGHT_MODE_TRACED;
    set.view.tracing = (ochre_tracing){.sample_limit = 1, .bounces = 2};
    assert_uint_in_range(count_changed_by_tiles(&set, THE_FRAME, 150, 2), 0, STRAY_PIXELS);
}

/* Each tile has a cache of its own, so the light differs a little. */
static void live_light_comes_close_in_tiles(void **state)
{
    set set = make_set(*state, false);
    set.view.light = OCHRE_LIGHT_MODE_LIVE;
    set.view.live = (ochre_live_light){OCHRE_LIVE_LOW, true};
    assert_uint_in_range(count_changed_by_tiles(&set, THE_FRAME, 40, 6), 0, WIDTH * HEIGHT / 200);
}

static void each_camera_of_a_target_keeps_its_attachments(void **state)
{
    stage *stage = *state;
    set set = make_set(stage, false);
    ochre_target target = make_target(stage, (ochre_target_desc){.width = WIDTH, .height = HEIGHT, .camera_count = 2});
    ochre_get_attachment(stage->gfx, target, OCHRE_ATTACHMENT_DEPTH);
    ochre_image colors[2];
    ochre_image depths[2];
    /* Tiles first, so that nothing is left over from the whole picture. */
    for (int is_tiled = 1; is_tiled >= 0; is_tiled--) {
        allow(stage, is_tiled ? 20 : 60);
        ochre_target_begin(stage->gfx, target);
        queue_set(&set);
        ochre_set_cameras(
            stage->gfx, (ochre_camera[]){{.position = {4, 2, 5}}, {.position = {-2, 5, 4}, .ortho_half_height = 3}}, 2);
        ochre_target_end(stage->gfx);
        assert_ok(ochre_resize(stage->gfx, 0, 0));
        colors[is_tiled] = finish(&set, target, OCHRE_ATTACHMENT_COLOR, is_tiled);
        depths[is_tiled] = read_attachment(stage, target, OCHRE_ATTACHMENT_DEPTH);
    }
    assert_uint_in_range(count_unlike(colors[0], colors[1], 1), 0, 2 * STRAY_PIXELS);
    uint32_t unlike = 0;
    for (uint32_t i = 0; i < 2 * PIXELS; i++)
        unlike += fabsf(((float *)depths[0].pixels)[i] - ((float *)depths[1].pixels)[i]) > 1e-4f;
    assert_uint_in_range(unlike, 0, STRAY_PIXELS);
    ochre_image_free(&depths[0]);
    ochre_image_free(&depths[1]);
}

static set make_glossy_set(stage *stage)
{
    set set = make_set(stage, true);
    set.view.reflections.strength = 1;
    set.view.bloom = (ochre_bloom){1, 0.3f, 1};
    set.view.samples = 4;
    return set;
}

static void glass_reflections_and_effects_see_past_their_tile(void **state)
{
    stage *stage = *state;
    set set = make_glossy_set(stage);
    set.view.depth_of_field = (ochre_depth_of_field){5, 1, 20};
    set.view.effects[set.view.effect_count++] = (ochre_effect){OCHRE_EFFECT_OUTLINE, {.outline = {BLUE}}};
    set.view.lens.distortion = 0.3f;
    assert_uint_in_range(count_changed_by_tiles(&set, THE_FRAME, 100, 2), 0, STRAY_PIXELS);

    allow(stage, 0);
    queue_set(&set);
    stage_render(stage);
    ochre_image light = stage_keep_light(stage);
    allow(stage, 100);
    queue_set(&set);
    assert_renders_as(stage, &light, 0.01f, STRAY_PIXELS);
    ochre_image_free(&light);
}

/* Any one effect changes over twice as much of the picture as the coarseness does to all of them together. */
static void a_coarse_survey_comes_close(void **state)
{
    stage *stage = *state;
    const set full = make_glossy_set(stage);
    ochre_target target = make_target(stage, (ochre_target_desc){.width = WIDTH, .height = HEIGHT});
    assert_ok(ochre_resize(stage->gfx, 0, 0));
    const int steps = 12;
    uint32_t changed = count_changed_by_tiles(&full, target, 30, steps);
    assert_int_equal(output_find(stage->gfx, target)->tiling.stride, 2);
    set lacking[] = {full, full, full};
    lacking[0].view.reflections.strength = 0;
    lacking[1].view.bloom.strength = 0;
    lacking[2].glass = (ochre_material){0};
    for (size_t i = 0; i < COUNT_OF(lacking); i++) {
        ochre_image whole = draw_set(&full, target, 0);
        assert_uint_in_range(count_unlike(whole, draw_set(&lacking[i], target, 0), steps), 2 * changed + 1, PIXELS);
    }
}

static void bloom_keeps_its_shape_beside_a_coarse_survey(void **state)
{
    stage *stage = *state;
    set set = make_set(stage, false);
    ochre_material_desc lamp = ochre_material_default();
    lamp.emissive = ochre_v3(20, 30, 60);
    set.block = stage_material(stage, &lamp);
    set.view.occlusion.strength = 0;
    set.view.bloom.strength = 0.02f;
    ochre_target target = make_target(stage, (ochre_target_desc){.width = WIDTH, .height = HEIGHT});
    assert_ok(ochre_resize(stage->gfx, 0, 0));
    assert_uint_in_range(count_changed_by_tiles(&set, target, 3, 2), 0, STRAY_PIXELS);
    assert_true(output_find(stage->gfx, target)->tiling.stride >= 4);
}

static void temporal_antialiasing_follows_the_camera_across_tiles(void **state)
{
    stage *stage = *state;
    set set = make_set(stage, false);
    set.view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    ochre_image pictures[2] = {0};
    for (int is_tiled = 0; is_tiled < 2; is_tiled++) {
        ochre_cut_camera(stage->gfx);
        for (int frame = 0; frame < 3; frame++) {
            set.turn = 0.2f * (float)frame;
            ochre_image_free(&pictures[is_tiled]);
            pictures[is_tiled] = draw_set(&set, THE_FRAME, is_tiled ? 30 : 0);
        }
    }
    assert_uint_in_range(count_unlike(pictures[0], pictures[1], 2), 0, STRAY_PIXELS);
}

static void a_stretched_picture_is_tiled_and_an_upscaled_one_is_not(void **state)
{
    stage *stage = *state;
    set set = make_set(stage, false);
    set.view.render_scale = 0.9f;
    ochre_image whole = draw_set(&set, THE_FRAME, 0);
    assert_uint_in_range(count_unlike(whole, draw_set(&set, THE_FRAME, 30), 2), 0, STRAY_PIXELS);

    set.view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    queue_set(&set);
    whole = finish(&set, THE_FRAME, OCHRE_ATTACHMENT_COLOR, false);
    ochre_image_free(&whole);
}

/* It has more rows than one piece holds. */
static void a_read_past_the_limit_comes_in_pieces(void **state)
{
    stage *stage = *state;
    enum {
        SIDE = 1100
    };
    static uint32_t texels[SIDE][SIDE];
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        texels[i / SIDE][i % SIDE] = i | 0xff000000u;
    ochre_texture texture;
    assert_ok(ochre_texture_create(stage->gfx, &(ochre_image){SIDE, SIDE, OCHRE_RGBA8, .pixels = texels},
                                   &(ochre_texture_desc){.no_mips = true}, &texture));
    allow(stage, 1);
    ochre_ticket ticket;
    assert_ok(ochre_texture_request(stage->gfx, texture, &(ochre_region){3, 5}, &ticket));
    assert_true(ochre_ticket_is_ready(stage->gfx, ticket));
    ochre_image image;
    assert_ok(ochre_ticket_image(stage->gfx, ticket, &image));
    assert_true(image.width == SIDE - 3 && image.height == SIDE - 5);
    for (size_t y = 0; y < image.height; y++)
        assert_memory_equal((uint32_t *)image.pixels + y * image.width, &texels[y + 5][3],
                            image.width * sizeof(uint32_t));
    ochre_ticket_destroy(stage->gfx, ticket);
}

/* Along one axis: what is kept follows on from the last tile, and has an apron wherever the picture goes on. */
static void check_span(uint32_t length, uint32_t size, uint32_t corner, uint32_t first, uint32_t end, uint32_t *reached)
{
    assert_int_equal(first, *reached);
    assert_true(first < end && corner + size <= length);
    assert_true(first == 0 ? corner == 0 : first >= corner + 32);
    assert_true(end == length ? corner + size == length : end + 32 <= corner + size);
    *reached = end;
}

static void tiles_cover_any_size_once_within_their_memory(void **state)
{
    stage *stage = *state;
    static const uvec2 sizes[] = {{3840, 2160}, {7680, 4320}, {16384, 16384}, {16384, 333}, {301, 16383}, {4099, 4097}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const picture_desc picture = {&stage->gfx->resources, stage->gfx->scene, sizes[i], 4};
        tiling plan = tiling_plan(&picture, (memory_allowance){8ull << 30, .is_thrifty = true});
        assert_true(plan.count > 1 && (uint64_t)plan.tile_size.x * plan.tile_size.y * 4 * 36 <= 224 << 20);
        uvec2 across = {0};
        uint32_t down = 0;
        for (uint32_t index = 0; index < plan.count; index++) {
            picture_tile tile;
            tiling_place(&plan, index, &tile);
            if (across.x == sizes[i].x) across = (uvec2){0, down};
            down = across.y;
            check_span(sizes[i].x, plan.tile_size.x, tile.corner.x, tile.first.x, tile.end.x, &across.x);
            check_span(sizes[i].y, plan.tile_size.y, tile.corner.y, tile.first.y, tile.end.y, &down);
        }
        assert_true(across.x == sizes[i].x && down == sizes[i].y);
        assert_int_equal(tiling_plan(&picture, (memory_allowance){64ull << 30}).count, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(tiles_cover_any_size_once_within_their_memory),
        cmocka_unit_test(a_limit_brings_tiles_with_the_same_shadows_occlusion_and_noise),
        stage_test(each_camera_of_a_target_keeps_its_attachments),
        stage_test(paths_and_their_denoiser_ignore_tiles),
        stage_test(live_light_comes_close_in_tiles),
        stage_test(glass_reflections_and_effects_see_past_their_tile),
        stage_test(a_read_past_the_limit_comes_in_pieces),
        stage_test(a_coarse_survey_comes_close),
        stage_test(bloom_keeps_its_shape_beside_a_coarse_survey),
        stage_test(temporal_antialiasing_follows_the_camera_across_tiles),
        stage_test(a_stretched_picture_is_tiled_and_an_upscaled_one_is_not),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
