/* Arrays of cameras, which bakes are drawn with: together they must see what each sees alone. */
#include "support/scenery.h"

#include "base/half.h"
#include "frame/offscreen.h"
#include "render/views.h"

#include <stdlib.h>

typedef struct shoot {
    const ochre_camera *cameras;
    uint32_t camera_count; /* they repeat */
    uint32_t width, height;
    gpu_buffer *light;
    uint32_t groups;
} shoot;

static view view_at(void *user, uint32_t index)
{
    const shoot *shoot = user;
    return view_from_camera(&shoot->cameras[index % shoot->camera_count], shoot->width, shoot->height);
}

static void take(void *user, const recording *drawn, uint32_t first)
{
    shoot *shoot = user;
    shoot->groups++;
    gpu_copy_from_image(drawn->frame.gpu, shoot->light, drawn->light.image,
                        (gpu_region){.offset = (uint64_t)first * shoot->width * shoot->height * sizeof(uint16_t[4])});
}

/* Draws the queue through `count` cameras, and then as a frame through each of the different ones. */
static void compare(stage *stage, shoot *shoot, uint32_t count, void (*draw)(struct stage *), uint32_t allowed)
{
    ochre_context *gfx = stage->gfx;
    size_t values = (size_t)shoot->width * shoot->height * 4;
    assert_ok(gpu_buffer_create(gfx->gpu, count * values * sizeof(uint16_t), GPU_HOST, &shoot->light));
    draw(stage);
    assert_ok(render_offscreen(
        gfx, gfx->scene,
        &(camera_array){
            shoot->width, shoot->height, count, 1, {RENDER_LIGHT, {.exposure = 1}, .focus = 5}, view_at, take, shoot}));
    assert_ok(ochre_wait(gfx));

    ochre_view view = ochre_get_view(gfx);
    view.background.a = 0;
    ochre_set_view(gfx, &view);
    assert_ok(ochre_resize(gfx, shoot->width, shoot->height));
    float *pixels = calloc(values, sizeof(float));
    ochre_image layer = {.width = shoot->width, .height = shoot->height, .pixels = pixels};
    for (uint32_t camera = 0; camera < shoot->camera_count; camera++) {
        if (camera) draw(stage);
        ochre_set_camera(gfx, &shoot->cameras[camera]);
        stage_render(stage);
        assert_true(stage_count_red(stage, 0.02f) > values / 4 / 8);
        for (uint32_t index = camera; index < count; index += shoot->camera_count) {
            for (size_t i = 0; i < values; i++)
                pixels[i] = float_from_half(((const uint16_t *)shoot->light->mapped)[index * values + i]);
            assert_uint_in_range(stage_count_differences(stage, &layer, 0.01f), 0, allowed);
        }
    }
    free(pixels);
    gpu_buffer_release(gfx->gpu, shoot->light);
}

static const ochre_camera CAMERAS[] = {
    {.position = {0, 2, 5}},
    {.position = {-4, 3, -2}, .target = {1, 0, 0}, .fov_y = 1.5f},
    {.position = {30, 30, 30}, .ortho_half_height = 3},
    {.position = {0.5f, 0.6f, 1.5f}, .target = {2, 0, 0}},
    {.position = {0, 25, 0}, .fov_y = 0.3f},
};

static void draw_yard(stage *stage)
{
    ochre_context *gfx = stage->gfx;
    ochre_material_desc tinted = ochre_material_default();
    tinted.base_color = (ochre_color){0.9f, 0.2f, 0.2f, 0.5f};
    tinted.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_draw_mesh(gfx, stage->plane, (ochre_material){0}, placed_at(0, 0, 0, 8));
    ochre_draw_mesh(gfx, stage->cube, (ochre_material){0}, placed_at(-1, 0.5f, 0, 1));
    ochre_draw_mesh(gfx, stage->sphere, (ochre_material){0}, placed_at(1.5f, 0.7f, 0.2f, 1));
    ochre_draw_mesh(gfx, stage->cube, stage_material(stage, &tinted), placed_at(0.3f, 0.6f, -1.5f, 1));
    ochre_billboard sign = ochre_billboard_default();
    sign.offset.y = 1.5f;
    ochre_draw_billboard(gfx, &sign);
    ochre_draw_text_3d(gfx, "Yard", &(ochre_text_place){{2, 1, 0}, 0.06f, .up = {0, 1, 0}}, RED, NULL);
    ochre_draw_particles(gfx, &(ochre_particle){{0, 1, 0}, 0.5f, {3, 2}, {1, 1, 0, 0.5f}}, 1, NULL);
    ochre_add_light(
        gfx,
        &(ochre_light){
            .color = {1, 1, 1}, .direction = {1, -2, 0.5f}, .shadows = true, .shadow_size = 256, .cascade_count = 1});
    /* The first camera does not see what the second of these lights. */
    const ochre_vec3 lamps[] = {{0.4f, 2, 0.5f}, {3.5f, 0.4f, 3.9f}};
    for (int i = 0; i < 2; i++)
        ochre_add_light(
            gfx,
            &(ochre_light){
                OCHRE_LIGHT_POINT, {2, 1, 1}, lamps[i], .range = i ? 0.9f : 5, .shadows = true, .shadow_size = 64});
    uint32_t seed = 1;
    for (int i = 0; i < 40; i++) {
        float x = 8 * test_random(&seed) - 4;
        float z = 8 * test_random(&seed) - 4;
        ochre_add_light(gfx, &(ochre_light){OCHRE_LIGHT_POINT, {0.1f, 0.2f, 0.1f}, {x, 0.3f, z}, .range = 1});
    }
}

static void cameras_together_see_what_each_sees_alone(void **state)
{
    shoot shoot = {CAMERAS, COUNT_OF(CAMERAS), 50, 38};
    compare(*state, &shoot, shoot.camera_count, draw_yard, 2);
    assert_int_equal(shoot.groups, 1);
}

/* Enough to be listed by district, and for the cameras to take two turns. */
static void draw_swarm(stage *stage)
{
    ochre_emitter_desc desc = ochre_emitter_default();
    desc.capacity = 150000;
    desc.extent = ochre_v3(8, 3, 3);
    desc.keys[0] = (ochre_life_key){0, 0.05f, {1, 0.5f, 0, 0.2f}};
    ochre_emitter swarm;
    assert_ok(ochre_emitter_create(stage->gfx, &desc, &swarm));
    ochre_emitter_burst(stage->gfx, swarm, desc.capacity);
    ochre_draw_emitter(stage->gfx, swarm, NULL);
    ochre_emitter_destroy(stage->gfx, swarm);
}

static void each_camera_has_its_own_lists_of_particles(void **state)
{
    shoot shoot = {CAMERAS, 2, 70, 16};
    compare(*state, &shoot, 7, draw_swarm, 0);
}

static void draw_cube(stage *stage)
{
    ochre_draw_mesh(stage->gfx, stage->cube, stage_unlit(stage, RED), placed_at(0, -2, 0, 4));
}

static void more_cameras_than_an_image_has_layers_take_two_groups(void **state)
{
    stage *stage = *state;
    shoot shoot = {CAMERAS, 3, 4, 4};
    compare(stage, &shoot, gpu_get_traits(stage->gfx->gpu)->max_layers + 3, draw_cube, 0);
    assert_int_equal(shoot.groups, 2);
}

/* Far more fragments than their pool starts with. */
static void draw_panes(stage *stage)
{
    ochre_material_desc desc = unlit_desc((ochre_color){1, 0.5f, 0, 0.05f});
    desc.alpha_mode = OCHRE_ALPHA_BLEND;
    desc.double_sided = true;
    ochre_material pane = stage_material(stage, &desc);
    for (int i = 0; i < 20; i++)
        ochre_draw_mesh(stage->gfx, stage->plane, pane, placed_at(0, -0.1f * (float)i, 0, 100));
}

static void a_batch_that_outgrows_a_pool_is_drawn_again(void **state)
{
    (void)state;
    stage *stage = stage_open((ochre_desc){.exact = true, .raster = OCHRE_RASTER_COMPUTE});
    shoot shoot = {CAMERAS, 3, 48, 48};
    compare(stage, &shoot, shoot.camera_count, draw_panes, 0);
    stage_close(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(cameras_together_see_what_each_sees_alone),
        stage_test(each_camera_has_its_own_lists_of_particles),
        stage_test(more_cameras_than_an_image_has_layers_take_two_groups),
        cmocka_unit_test(a_batch_that_outgrows_a_pool_is_drawn_again),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
