/* Long work reaches the driver in parts, and gives the same bytes. */
#include "support/loader.h"

#include "gpu/internal.h"
#include "resources/context.h"
#include "support/stage.h"

#include <stdlib.h>
#include <string.h>

static int submissions;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
VkResult vkQueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *submits, VkFence fence)
{
    submissions++;
    return LOADER(vkQueueSubmit2)(queue, count, submits, fence);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static void allow_steps(stage *stage, uint64_t steps)
{
    assert_ok(ochre_wait(stage->gfx));
    stage->gfx->gpu->physical.traits.steps_a_part = steps;
    submissions = 0;
}

/* Each light covers the whole picture. */
static void render_under_lights(stage *stage, int count)
{
    for (int i = 0; i < count; i++)
        ochre_add_light(stage->gfx, &(ochre_light){.type = OCHRE_LIGHT_POINT,
                                                   .color = {0.02f, 0.01f, 0.03f},
                                                   .position = {0.01f * (float)i, 0.5f, 2}});
    ochre_draw_mesh(stage->gfx, stage->sphere, (ochre_material){0}, placed_at(0, 0, 0, 2));
    stage_render(stage);
}

static void assert_same_light(stage *stage, ochre_image *whole)
{
    assert_true(stage_light(stage, STAGE_SIDE / 2, STAGE_SIDE / 2).r > 0.01f);
    assert_int_equal(stage_count_differences(stage, whole, 0), 0);
    ochre_image_free(whole);
}

static void a_frame_of_many_lights_is_divided(void **state)
{
    stage *stage = *state;
    enum {
        LIGHTS = 200
    };
    allow_steps(stage, UINT64_MAX);
    render_under_lights(stage, LIGHTS);
    ochre_image whole = stage_keep_light(stage);
    uint32_t dispatches = ochre_get_stats(stage->gfx).dispatches;
    render_under_lights(stage, 1); /* so that no image still holds the answer */

    /* A column of workgroups is a quarter of the picture, and two would be too many. */
    allow_steps(stage, STAGE_SIDE * STAGE_SIDE * LIGHTS / 3);
    render_under_lights(stage, LIGHTS);
    assert_int_equal(ochre_get_stats(stage->gfx).dispatches, dispatches + 3);
    assert_true(submissions >= 4);
    assert_same_light(stage, &whole);
}

static void render_in_panorama(stage *stage)
{
    uint8_t texels[16][32][4];
    for (size_t i = 0; i < sizeof texels; i++)
        ((uint8_t *)texels)[i] = (uint8_t)(i * i / 7);
    ochre_environment environment;
    assert_ok(ochre_environment_create(stage->gfx, &(ochre_image){32, 16, .pixels = texels},
                                       &(ochre_environment_desc){.size = 32}, &environment));
    ochre_set_environment(stage->gfx, environment, 1, 0);
    render_under_lights(stage, 0);
    ochre_environment_destroy(stage->gfx, environment);
}

static void filtering_a_panorama_is_divided(void **state)
{
    stage *stage = *state;
    allow_steps(stage, UINT64_MAX);
    render_in_panorama(stage);
    ochre_image whole = stage_keep_light(stage);

    /* Irradiance alone is 6 faces of 32 by 32, and each texel sums 6 faces of 16 by 16: 9.4 million samples. */
    allow_steps(stage, 1000000);
    render_in_panorama(stage);
    assert_true(submissions >= 10);
    assert_same_light(stage, &whole);
}

static void a_large_upload_is_divided(void **state)
{
    stage *stage = *state;
    gpu *gpu = stage->gfx->gpu;
    enum {
        WORDS = 1 << 18,
        BYTES = 4 * WORDS,
    };
    gpu_buffer *buffer;
    assert_ok(gpu_buffer_create(gpu, BYTES, GPU_HOST, &buffer));
    allow_steps(stage, BYTES / 8);
    uint32_t *staged = gpu_stage(gpu, buffer->address, BYTES);
    for (uint32_t i = 0; i < WORDS; i++)
        staged[i] = i;
    assert_ok(ochre_wait(stage->gfx));
    assert_int_equal(submissions, 8);
    for (uint32_t i = 0; i < WORDS; i++)
        assert_int_equal(((uint32_t *)buffer->mapped)[i], i);
    gpu_buffer_release(gpu, buffer);
}

/* A frame of 480 by 270 has a sixteenth of the pixels of one of 1920 by 1080, and the limit is an integrated GPU's. */
static void an_ordinary_frame_stays_whole(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_view_default();
    ochre_set_view(stage->gfx, &view);
    assert_ok(ochre_resize(stage->gfx, 480, 270));
    render_under_lights(stage, 8);

    const VkPhysicalDeviceProperties integrated = {.deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU};
    allow_steps(stage, UINT64_MAX);
    render_under_lights(stage, 8);
    int unlimited = submissions;
    allow_steps(stage, gpu_steps_a_part(&integrated) / 16);
    render_under_lights(stage, 8);
    assert_int_equal(submissions, unlimited);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_frame_of_many_lights_is_divided),
        stage_test(filtering_a_panorama_is_divided),
        stage_test(a_large_upload_is_divided),
        stage_test(an_ordinary_frame_stays_whole),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
