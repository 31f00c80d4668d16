#include "support/stage.h"
#include "frame/renderer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

ochre_mesh stage_mesh(stage *stage, ochre_geometry *geometry)
{
    ochre_mesh mesh;
    assert_ok(ochre_mesh_create(stage->gfx, geometry, &mesh));
    ochre_geometry_free(geometry);
    return mesh;
}

stage *stage_open(ochre_desc desc)
{
    stage *stage = calloc(1, sizeof *stage);
    if (!stage) abort();
    desc.width = desc.width ? desc.width : STAGE_SIDE;
    desc.height = desc.height ? desc.height : STAGE_SIDE;
    desc.validate = true;
    desc.hooks = test_hooks(&stage->host);
    if (ochre_create(&desc, &stage->gfx) != OCHRE_OK) fail_msg("%s", stage->host.last_message);

    ochre_geometry shape = {0};
    assert_ok(ochre_geometry_cube(&shape));
    stage->cube = stage_mesh(stage, &shape);
    assert_ok(ochre_geometry_sphere(32, 64, &shape));
    stage->sphere = stage_mesh(stage, &shape);
    assert_ok(ochre_geometry_quad(&shape));
    stage->quad = stage_mesh(stage, &shape);
    assert_ok(ochre_geometry_plane(1, &shape));
    stage->plane = stage_mesh(stage, &shape);

    void *state = stage;
    stage_reset(&state);
    ochre_resize(stage->gfx, desc.width, desc.height);
    return stage;
}

void stage_close(stage *stage)
{
    ochre_image_free(&stage->light);
    ochre_image_free(&stage->picture);
    ochre_destroy(stage->gfx);
    assert_int_equal(stage->host.errors, 0);
    assert_int_equal(stage->host.live_allocations, 0);
    free(stage);
}

int stage_setup(void **state)
{
    *state = stage_open((ochre_desc){.exact = true});
    return 0;
}

int stage_teardown(void **state)
{
    stage_close(*state);
    return 0;
}

int stage_reset(void **state)
{
    stage *stage = *state;
    stage->host.errors = 0;
    stage->host.warnings = 0;
    ochre_view view = ochre_view_plain();
    view.tonemap = OCHRE_TONEMAP_NONE;
    ochre_set_view(stage->gfx, &view);
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5}, .ortho_half_height = 1});
    ochre_set_ambient(stage->gfx, ochre_v3(0, 0, 0));
    ochre_set_environment(stage->gfx, (ochre_environment){0}, 1, 0);
    ochre_set_sky(stage->gfx, NULL);
    ochre_set_fog(stage->gfx, NULL);
    ochre_set_volumetric_fog(stage->gfx, NULL);
    return ochre_resize(stage->gfx, STAGE_SIDE, STAGE_SIDE) != OCHRE_OK;
}

static void read_frame(stage *stage)
{
    ochre_image_free(&stage->light);
    ochre_image_free(&stage->picture);
    assert_ok(ochre_read_image(stage->gfx, OCHRE_RGBA32F, &stage->light));
    assert_ok(ochre_read_image(stage->gfx, OCHRE_RGBA8, &stage->picture));
}

void stage_render(stage *stage)
{
    if (ochre_frame_end(stage->gfx) != OCHRE_OK) fail_msg("%s", stage->host.last_message);
    read_frame(stage);
}

void stage_act_as_window(stage *stage)
{
    stage->gfx->renderer->is_exact = false;
    stage->gfx->renderer->screen.is_read = false;
}

void stage_render_as_window(stage *stage)
{
    stage_act_as_window(stage);
    assert_ok(ochre_frame_end(stage->gfx));
    assert_ok(ochre_wait(stage->gfx));
    stage->gfx->renderer->screen.spoilt_frame = 0;
    read_frame(stage);
}

ochre_color stage_light(const stage *stage, uint32_t x, uint32_t y)
{
    assert_true(x < stage->light.width && y < stage->light.height);
    return ((const ochre_color *)stage->light.pixels)[y * stage->light.width + x];
}

const uint8_t *stage_pixel(const stage *stage, uint32_t x, uint32_t y)
{
    assert_true(x < stage->picture.width && y < stage->picture.height);
    return (const uint8_t *)stage->picture.pixels + 4 * (y * stage->picture.width + x);
}

ochre_color stage_light_at(const stage *stage, ochre_vec3 point)
{
    ochre_camera camera = ochre_get_camera(stage->gfx);
    ochre_vec2 place;
    assert_true(
        ochre_camera_project(&camera, ochre_v2((float)stage->light.width, (float)stage->light.height), point, &place));
    assert_true(place.x >= 0 && place.y >= 0);
    return stage_light(stage, (uint32_t)place.x, (uint32_t)place.y);
}

ochre_image stage_keep_light(stage *stage)
{
    ochre_image kept = stage->light;
    stage->light = (ochre_image){0};
    return kept;
}

uint32_t stage_count_differences(const stage *stage, const ochre_image *other, float tolerance)
{
    assert_true(stage->light.width == other->width && stage->light.height == other->height);
    const float *a = stage->light.pixels;
    const float *b = other->pixels;
    uint32_t count = 0;
    for (uint32_t pixel = 0; pixel < other->width * other->height; pixel++) {
        bool differs = false;
        for (uint32_t i = 4 * pixel; i < 4 * pixel + 4; i++)
            differs |= !(fabsf(a[i] - b[i]) <= tolerance * fmaxf(1, a[i]));
        count += differs;
    }
    return count;
}

void stage_show(const stage *stage, const char *name)
{
    const char *folder = getenv("OCHRE_TEST_PICTURES");
    if (!folder) return;
    char path[1024];
    snprintf(path, sizeof path, "%s/%s.png", folder, name);
    assert_ok(ochre_image_save(NULL, &stage->picture, path));
}

ochre_material stage_material(stage *stage, const ochre_material_desc *desc)
{
    ochre_material material;
    if (ochre_material_create(stage->gfx, desc, &material) != OCHRE_OK) fail_msg("%s", stage->host.last_message);
    return material;
}

ochre_material_desc matte_desc(void)
{
    ochre_material_desc desc = ochre_material_default();
    desc.roughness = 1;
    desc.specular = 0;
    return desc;
}

ochre_material_desc unlit_desc(ochre_color color)
{
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = color;
    desc.unlit = true;
    return desc;
}

ochre_material stage_unlit(stage *stage, ochre_color color)
{
    ochre_material_desc desc = unlit_desc(color);
    return stage_material(stage, &desc);
}

ochre_texture stage_texture(stage *stage, uint32_t width, uint32_t height, const uint8_t *rgba, bool linear)
{
    ochre_texture texture;
    ochre_image image = {.width = width, .height = height, .pixels = (void *)rgba};
    assert_ok(ochre_texture_create(stage->gfx, &image, &(ochre_texture_desc){.linear = linear}, &texture));
    return texture;
}

ochre_mat4 placed_at(float x, float y, float z, float scale)
{
    return ochre_mat4_trs(ochre_v3(x, y, z), ochre_quat_identity(), ochre_v3(scale, scale, scale));
}
