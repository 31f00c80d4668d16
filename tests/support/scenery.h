/* Small things that scenes on the stage are built from. */
#pragma once

#include "support/stage.h"

#include <math.h>

static const ochre_color RED = {1, 0, 0, 1};
static const ochre_color GREEN = {0, 1, 0, 1};
static const ochre_color BLUE = {0, 0, 1, 1};
static const ochre_color WHITE = {1, 1, 1, 1};

static inline ochre_mat4 stretched(ochre_vec3 center, ochre_vec3 size)
{
    return ochre_mat4_trs(center, ochre_quat_identity(), size);
}

static inline ochre_material stage_matte(stage *stage)
{
    ochre_material_desc desc = matte_desc();
    return stage_material(stage, &desc);
}

/* A texture of one opaque texel. */
static inline ochre_texture stage_texel(stage *stage, uint8_t red, uint8_t green, uint8_t blue, bool linear)
{
    return stage_texture(stage, 1, 1, (uint8_t[]){red, green, blue, 255}, linear);
}

static inline void stage_look(stage *stage, ochre_vec3 position, ochre_vec3 target)
{
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = position, .target = target});
}

/* Strong enough that a matte surface which faces it shows 1. */
static inline ochre_light white_sun(ochre_vec3 direction)
{
    return (ochre_light){.color = {OCHRE_PI, OCHRE_PI, OCHRE_PI}, .direction = direction};
}

/* The light at a place on the plane z = 0. */
static inline ochre_color stage_color_at(const stage *stage, float x, float y)
{
    return stage_light_at(stage, ochre_v3(x, y, 0));
}

static inline float stage_red_at(const stage *stage, float x, float y)
{
    return stage_color_at(stage, x, y).r;
}

/* A quad that faces the stage's camera. */
static inline void stage_pane(stage *stage, const ochre_material_desc *desc, ochre_mat4 place)
{
    ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, desc), place);
}

/* Renders a pane that is all that the camera sees. */
static inline void stage_fill_view(stage *stage, const ochre_material_desc *desc)
{
    stage_pane(stage, desc, placed_at(0, 0, 0, 2));
    stage_render(stage);
}

/* The pixels that have more red light than this. */
static inline uint32_t stage_count_red(const stage *stage, float threshold)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < stage->light.width * stage->light.height; i++)
        count += ((const ochre_color *)stage->light.pixels)[i].r > threshold;
    return count;
}

/* The ray through the centre of a pixel, counted along the rows. */
static inline ochre_ray stage_ray(const stage *stage, uint32_t pixel)
{
    ochre_camera camera = ochre_get_camera(stage->gfx);
    uint32_t row = pixel / stage->light.width;
    return ochre_camera_screen_ray(&camera, ochre_v2((float)stage->light.width, (float)stage->light.height),
                                   ochre_v2((float)(pixel % stage->light.width) + 0.5f, (float)row + 0.5f));
}

/* Ends a frame in which one call was wrong. */
#define assert_frame_fails(stage, result, words)                                                                       \
    do {                                                                                                               \
        assert_int_equal(ochre_frame_end((stage)->gfx), result);                                                       \
        assert_logged(&(stage)->host, words);                                                                          \
    } while (0)

/* Renders, and compares with an image from stage_keep_light. At most `allowed` pixels may differ. */
#define assert_renders_as(stage, image, tolerance, allowed)                                                            \
    do {                                                                                                               \
        stage_render(stage);                                                                                           \
        assert_uint_in_range(stage_count_differences(stage, image, tolerance), 0, allowed);                            \
    } while (0)
