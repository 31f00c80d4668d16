/* A context for image tests, shared by a program's tests, with validation on. Any message from it fails the test. */
#pragma once

#include "support/test.h"

enum {
    STAGE_SIDE = 64
};

typedef struct stage {
    test_host host;
    ochre_context *gfx;
    ochre_mesh cube, sphere, quad, plane; /* each 1 across; the quad faces +Z and the plane +Y */
    ochre_image light, picture;           /* of the last stage_render */
} stage;

/* Zero fields of `desc` get the stage's own; validation and the hooks always do. */
stage *stage_open(ochre_desc desc);

/* Makes its frames overlap as a window's do, and forgets that any was read. */
void stage_act_as_window(stage *stage);

/* Renders as a window does, and reads the frame even if it lacks something. */
void stage_render_as_window(stage *stage);

/* Fails the test if anything leaked. */
void stage_close(stage *stage);

/* For cmocka: a group's fixtures, and a test whose state is the stage, put back to its defaults. These are a black
 * scene with no ambient light, effects or tone mapping, seen from +Z by an orthographic camera that spans -1 to 1. */
int stage_setup(void **state);
int stage_teardown(void **state);
int stage_reset(void **state);
#define stage_test(function) cmocka_unit_test_setup(function, stage_reset)

/* Ends the frame, which must succeed, and reads both images back. */
void stage_render(stage *stage);

/* Linear and premultiplied. */
ochre_color stage_light(const stage *stage, uint32_t x, uint32_t y);
const uint8_t *stage_pixel(const stage *stage, uint32_t x, uint32_t y);

/* The light at the pixel that shows a point. */
ochre_color stage_light_at(const stage *stage, ochre_vec3 point);

/* Takes the last frame's light away from the stage, to compare a later frame with. */
ochre_image stage_keep_light(stage *stage);

/* The pixels in which some channel differs by more than `tolerance` times the larger of 1 and its value. */
uint32_t stage_count_differences(const stage *stage, const ochre_image *other, float tolerance);

/* Writes the last picture to $OCHRE_TEST_PICTURES/NAME.png, if that is set, for looking at. */
void stage_show(const stage *stage, const char *name);

ochre_mesh stage_mesh(stage *stage, ochre_geometry *geometry); /* frees the geometry */
ochre_material stage_material(stage *stage, const ochre_material_desc *desc);
ochre_material stage_unlit(stage *stage, ochre_color color);
ochre_texture stage_texture(stage *stage, uint32_t width, uint32_t height, const uint8_t *rgba, bool linear);

/* White, rough, and with no specular reflection, so that it shows exactly irradiance over pi. */
ochre_material_desc matte_desc(void);
ochre_material_desc unlit_desc(ochre_color color);

ochre_mat4 placed_at(float x, float y, float z, float scale);

#define assert_color(color, red, green, blue, tolerance)                                                               \
    do {                                                                                                               \
        ochre_color seen = (color);                                                                                    \
        assert_near(seen.r, red, tolerance);                                                                           \
        assert_near(seen.g, green, tolerance);                                                                         \
        assert_near(seen.b, blue, tolerance);                                                                          \
    } while (0)
