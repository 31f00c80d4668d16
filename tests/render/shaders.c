/* Custom shaders. */
#include "base/common.h"
#include "base/file.h"
#include "base/memory.h"
#include "support/attachments.h"
#include "support/command.h"
#include "support/scenery.h"

#include <string.h>

/* One program does everything, as its uniforms say, since each costs seconds to compile. It declares names that the
 * engine has too. */
static const char EVERYTHING[] =
    "\xef\xbb\xbf"
    "precision highp float;\r\n"
    "#define MODE 2\r\n"
    "const float PI = 3;\n"
    "float saturate(float value) { return min(value, 1); }\n"
    "OCHRE_UNIFORMS { vec3 color; float shift; float cut; float added; int coats; float shear; };\n"
    "void ochre_move_vertex(inout ochre_vertex vertex) {\n"
    "    float phase = ochre_time() + vertex.world_from_mesh[3].x;\n"
    "    vertex.position.y += ochre_uniforms.shear * phase * vertex.position.x;\n"
    "    vertex.position.x += ochre_uniforms.shift * ochre_time();\n"
    "}\n"
    "void ochre_edit_surface(ochre_point point, inout ochre_surface surface) {\n"
    "    surface.base_color *= ochre_uniforms.color * ochre_sample(7, point).rgb;\n"
    "    if (point.uv.x < ochre_uniforms.cut) surface.alpha = 0;\n"
    "    surface.clearcoat = saturate(ochre_uniforms.coats);\n"
    "}\n"
    "void ochre_finish_color(ochre_point point, ochre_surface surface, inout vec3 c) {\n"
    "    c += ochre_uniforms.added * (PI - MODE) * c.gbr;\n"
    "}\n";

typedef struct uniforms {
    ochre_vec3 color;
    float shift, cut, added;
    int32_t coats;
    float shear;
} uniforms;

#define PAINT(color)                                                                                                   \
    "void ochre_edit_surface(ochre_point point, inout ochre_surface surface) { surface.base_color = " color "; }\n"

static ochre_shader create(stage *stage, const char *text)
{
    ochre_shader shader;
    if (ochre_shader_create(stage->gfx, &(ochre_shader_desc){.source = text}, &shader) != OCHRE_OK)
        fail_msg("%s", stage->host.last_message);
    return shader;
}

static ochre_shader everything;

static int setup(void **state)
{
    stage_setup(state);
    everything = create(*state, EVERYTHING);
    return 0;
}

static ochre_material shaded(stage *stage, ochre_material_desc desc, uniforms values)
{
    desc.shader = desc.shader.id ? desc.shader : everything;
    ochre_material material = stage_material(stage, &desc);
    assert_ok(ochre_material_set_uniforms(stage->gfx, material, &values, sizeof values));
    return material;
}

static ochre_material painted(stage *stage, ochre_shader shader)
{
    ochre_material_desc desc = unlit_desc(WHITE);
    desc.shader = shader;
    return stage_material(stage, &desc);
}

static ochre_color render_alone(stage *stage, ochre_material material)
{
    ochre_draw_mesh(stage->gfx, stage->quad, material, ochre_mat4_identity());
    stage_render(stage);
    return stage_color_at(stage, 0, 0);
}

static void each_material_has_its_own_uniforms_and_textures(void **state)
{
    stage *stage = *state;
    ochre_set_ambient(stage->gfx, ochre_v3(0.5f, 0.5f, 0.5f));
    ochre_material_desc textured = matte_desc();
    textured.maps[OCHRE_MAP_SHADER + 7].texture = stage_texture(stage, 1, 1, (uint8_t[]){51, 102, 255, 255}, true);
    ochre_material plain = shaded(stage, matte_desc(), (uniforms){{1, 0.5f, 0}});
    ochre_draw_mesh(stage->gfx, stage->quad, plain, placed_at(-0.5f, 0.5f, 0, 0.9f));
    assert_ok(ochre_material_set_uniforms(stage->gfx, plain, &(ochre_vec3){0, 1, 0}, sizeof(ochre_vec3)));
    ochre_draw_mesh(stage->gfx, stage->quad, plain, placed_at(0.5f, 0.5f, 0, 0.9f));
    ochre_draw_mesh(stage->gfx, stage->quad, shaded(stage, textured, (uniforms){{1, 1, 1}}),
                    placed_at(-0.5f, -0.5f, 0, 0.9f));
    ochre_draw_mesh(stage->gfx, stage->quad, stage_matte(stage), placed_at(0.5f, -0.5f, 0, 0.9f));
    stage_render(stage);
    assert_color(stage_color_at(stage, -0.5f, 0.5f), 0.5, 0.25, 0, 3e-3);
    assert_color(stage_color_at(stage, 0.5f, 0.5f), 0, 0.5, 0, 3e-3);
    assert_color(stage_color_at(stage, -0.5f, -0.5f), 0.1, 0.2, 0.5, 3e-3);
    assert_color(stage_color_at(stage, 0.5f, -0.5f), 0.5, 0.5, 0.5, 3e-3);
}

static void a_shader_can_add_a_layer_to_a_plain_material(void **state)
{
    stage *stage = *state;
    ochre_set_ambient(stage->gfx, ochre_v3(1, 1, 1));
    ochre_material_desc mirror = ochre_material_default();
    mirror.roughness = 0;
    assert_near(render_alone(stage, shaded(stage, mirror, (uniforms){.coats = 1})).r, 0.04 + 0.96 * 0.04, 1e-3);
}

/* A pixel is 2 / STAGE_SIDE across. On a quad that leans back by 45 degrees, a step down also comes as much nearer. */
static void a_point_knows_how_far_the_next_pixel_lies(void **state)
{
    stage *stage = *state;
    ochre_shader shader =
        create(stage, PAINT("16 * vec3(point.position_dx.x, -point.position_dy.y, point.position_dy.z)"));
    ochre_quat lean = ochre_quat_axis_angle(ochre_v3(1, 0, 0), -OCHRE_PI / 4);
    ochre_draw_mesh(stage->gfx, stage->quad, painted(stage, shader),
                    ochre_mat4_trs(ochre_v3(0, 0, 0), lean, ochre_v3(1, 2, 1)));
    stage_render(stage);
    const double step = 16 * 2.0 / STAGE_SIDE;
    assert_color(stage_color_at(stage, 0, 0), step, step, step, 5e-3);
}

static void the_finish_sees_light_before_exposure(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.exposure = 2;
    ochre_set_view(stage->gfx, &view);
    ochre_set_ambient(stage->gfx, ochre_v3(0.25f, 0.25f, 0.25f));
    ochre_material material = shaded(stage, matte_desc(), (uniforms){{0, 1, 0}, .added = 0.5f});
    assert_color(render_alone(stage, material), 0.25, 0.5, 0, 3e-3);
}

/* The sun puts a shadow 0.5 below its caster, on a wall. The quad starts out of view. */
static void check_moved_and_cut(stage *stage, ochre_shader shader)
{
    ochre_material_desc desc = matte_desc();
    desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    desc.shader = shader;
    ochre_material material = shaded(stage, desc, (uniforms){{1, 0, 0}, .shift = 10, .cut = 0.5f});
    ochre_material wall = stage_matte(stage);
    for (int step = 0; step < 2; step++) {
        float x = 0.5f * (float)step;
        ochre_set_time(stage->gfx, 1 + x / 4);
        ochre_light sun = white_sun(ochre_v3(0, -1, -1));
        sun.shadows = true;
        sun.shadow_size = 512;
        ochre_add_light(stage->gfx, &sun);
        ochre_draw_mesh(stage->gfx, stage->quad, wall, placed_at(0, 0, 0, 2));
        ochre_draw_mesh(stage->gfx, stage->quad, material, placed_at(-4, 0.25f, 0.5f, 0.4f));
        stage_render(stage);
        assert_color(stage_color_at(stage, x + 0.1f, 0.25f), M_SQRT1_2, 0, 0, 3e-3);
        assert_near(stage_color_at(stage, x - 0.1f, 0.25f).g, M_SQRT1_2, 3e-3);
        assert_near(stage_color_at(stage, x + 0.1f, -0.25f).g, 0, 3e-3);
        assert_near(stage_color_at(stage, x - 0.1f, -0.25f).g, M_SQRT1_2, 3e-3);
    }
}

static void vertices_move_and_holes_open_in_shadows_too(void **state)
{
    check_moved_and_cut(*state, everything);
}

static void a_declared_bound_decides_what_is_culled(void **state)
{
    stage *stage = *state;
    ochre_set_time(stage->gfx, 1);
    /* The quad's radius is 0.71, and the view ends 2 from its centre. */
    const float bounds[] = {0, 1.5f, 2.5f};
    for (int i = 0; i < 3; i++) {
        ochre_material_desc desc = matte_desc();
        desc.vertex_bound = bounds[i];
        ochre_draw_mesh(stage->gfx, stage->quad, shaded(stage, desc, (uniforms){.shift = 1.75f}),
                        placed_at(-3, 0, 0, 1));
        stage_render(stage);
        assert_int_equal(ochre_get_stats(stage->gfx).instances_drawn, i != 1);
    }
}

static void transparent_fragments_of_a_shader_sort_among_the_others(void **state)
{
    stage *stage = *state;
    ochre_material_desc pane = unlit_desc((ochre_color){1, 1, 1, 0.5f});
    pane.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_material far = shaded(stage, pane, (uniforms){{1, 0, 0}});
    ochre_material near = shaded(stage, pane, (uniforms){{0, 1, 0}, .added = 1});
    pane.base_color = (ochre_color){0, 0, 1, 0.5f};
    ochre_draw_mesh(stage->gfx, stage->quad, near, placed_at(0, 0, 1, 1));
    ochre_draw_mesh(stage->gfx, stage->quad, far, placed_at(0, 0, -1, 1));
    assert_color(render_alone(stage, stage_material(stage, &pane)), 0.5 + 0.125, 0.5, 0.25, 2e-3);
}

static void glass_with_a_shader_bends_as_other_glass_does(void **state)
{
    stage *stage = *state;
    ochre_material_desc glass = ochre_material_default();
    glass.transmission = 1;
    glass.roughness = 0;
    glass.thickness = 1;
    ochre_material twins[] = {stage_material(stage, &glass), shaded(stage, glass, (uniforms){{1, 1, 1}})};
    ochre_image plain = {0};
    for (int i = 0; i < 2; i++) {
        ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, RED), placed_at(0, 0, -2, 0.5f));
        ochre_draw_mesh(stage->gfx, stage->sphere, twins[i], placed_at(0, 0, 0, 1.5f));
        stage_render(stage);
        if (i == 0) plain = stage_keep_light(stage);
    }
    assert_near(stage_red_at(stage, 0, 0), 0.96, 0.01);
    assert_int_equal(stage_count_differences(stage, &plain, 0.02f), 0);
    ochre_image_free(&plain);
}

/* Eight panes come into view at once, which the pool of a window's frame cannot hold. */
static void a_shader_still_runs_where_the_pool_is_full(void **state)
{
    (void)state;
    stage *stage = stage_open((ochre_desc){.width = 128, .height = 128, .raster = OCHRE_RASTER_HARDWARE});
    ochre_material_desc desc = unlit_desc((ochre_color){1, 1, 1, 0.25f});
    desc.alpha_mode = OCHRE_ALPHA_BLEND;
    desc.shader = create(stage, PAINT("vec3(0, 1, 0)"));
    for (int frame = 0; frame < 2; frame++) {
        for (int i = 0; i < 8; i++)
            stage_pane(stage, &desc, placed_at(0, 0, 0, frame ? 2 : 0.1f));
        stage_render_as_window(stage);
    }
    assert_int_equal(ochre_get_stats(stage->gfx).overflows, 1);
    for (uint32_t i = 0; i < 128 * 128; i++)
        assert_color(stage_light(stage, i % 128, i / 128), 0, 1 - pow(0.75, 8), 0, 2e-3);
    stage_close(stage);
}

static void write_text(const char *path, const char *text)
{
    assert_ok(file_write(NULL, path, text, strlen(text)));
}

static void a_reload_keeps_the_old_program_until_a_good_one_comes(void **state)
{
    stage *stage = *state;
    const char *path = test_scratch_path("paint.glsl");
    write_text(path, PAINT("vec3(1, 0, 0)"));
    ochre_shader shader;
    assert_ok(ochre_shader_load(stage->gfx, path, &shader));
    ochre_material material = painted(stage, shader);

    write_text(path, "// one\n\n" PAINT("rde"));
    assert_int_equal(ochre_shader_reload(stage->gfx, shader), OCHRE_ERROR_SHADER);
    assert_logged(&stage->host, "paint.glsl:3: error: 'rde'");
    assert_ok(ochre_shader_reload(stage->gfx, shader));
    assert_color(render_alone(stage, material), 1, 0, 0, 1e-3);

    /* Two shaders share the middle tiles. */
    write_text(path, PAINT("vec3(0, 1, 0)"));
    ochre_draw_mesh(stage->gfx, stage->quad, shaded(stage, matte_desc(), (uniforms){0}), placed_at(0.6f, 0, 1, 1));
    assert_ok(ochre_shader_reload(stage->gfx, shader));
    assert_color(render_alone(stage, material), 1, 0, 0, 1e-3);
    assert_color(stage_color_at(stage, 0.15f, 0), 0, 0, 0, 1e-3);
    assert_color(render_alone(stage, material), 0, 1, 0, 1e-3);

    /* Text does the same as a file. */
    assert_ok(ochre_shader_update(stage->gfx, shader, &(ochre_shader_desc){.source = PAINT("vec3(1, 0, 0)")}));
    assert_color(render_alone(stage, material), 1, 0, 0, 1e-3);
    assert_ok(ochre_shader_update(stage->gfx, shader, &(ochre_shader_desc){.source = PAINT("vec3(0, 1, 0)")}));

    ochre_draw_mesh(stage->gfx, stage->quad, material, placed_at(0, 0, 1, 1));
    ochre_shader_destroy(stage->gfx, shader);
    ochre_shader_destroy(stage->gfx, shader);
    assert_color(render_alone(stage, material), 0, 1, 0, 1e-3);
    assert_color(render_alone(stage, material), 1, 1, 1, 1e-3);
    assert_int_equal(stage->host.warnings, 1);
    assert_int_equal(ochre_shader_reload(stage->gfx, shader), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "destroyed");
}

static void check_refused(stage *stage, const void *source, size_t size, ochre_result result, const char *words)
{
    ochre_shader shader;
    assert_int_equal(ochre_shader_create(stage->gfx, &(ochre_shader_desc){"a.glsl", source, size}, &shader), result);
    assert_logged(&stage->host, words);
    assert_int_equal(shader.id, 0);
}

static void mistakes_are_named_in_the_users_terms(void **state)
{
    stage *stage = *state;
    const char *const cases[][2] = {
        {"", "a.glsl: defines none of"},
        {"#if 0\n" PAINT("vec3(0)") "#endif\n", "defines none of"},
        {"float wave(float x) { return x; }\n" PAINT("wave(1, 2)"), "a.glsl:2: error: 'wave'"},
        {"#include \"lib/view.glsl\"\n", "a.glsl:1: error: '#include' : a shader must be one file"},
        {"OCHRE_UNIFORMS { float many[65]; };\n" PAINT("vec3(0)"), "must_fit_in_256_bytes"},
        {"\nvoid ochre_move_vertex(inout vec3 position) {}\n", "'ochre_move_vertex'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        check_refused(stage, cases[i][0], 0, OCHRE_ERROR_SHADER, cases[i][1]);
    check_refused(stage, "v\0o\0i\0d\0", 8, OCHRE_ERROR_FORMAT, "UTF-8");
    check_refused(stage, NULL, 0, OCHRE_ERROR_ARGUMENT, "null");

    char too_many[OCHRE_SHADER_UNIFORM_BYTES + 1] = {0};
    assert_int_equal(ochre_material_set_uniforms(stage->gfx, stage_matte(stage), too_many, sizeof too_many),
                     OCHRE_ERROR_LIMIT);
    assert_logged(&stage->host, "257 bytes");
}

static void a_compiled_file_works_in_another_raster_mode_and_version(void **state)
{
    stage *stage = *state;
    write_text(test_scratch_path("all.glsl"), EVERYTHING);
    assert_int_equal(command_run("ochre shader all.glsl -o all.shader").status, 0);
    struct stage *other = stage_open((ochre_desc){.exact = true, .raster = OCHRE_RASTER_COMPUTE});
    ochre_shader shader;
    assert_ok(ochre_shader_load(other->gfx, test_scratch_path("all.shader"), &shader));
    check_moved_and_cut(other, shader);
    stage_close(other);

    const size_t stamp_offset = 16;
    file_bytes file;
    assert_ok(file_read(NULL, test_scratch_path("all.shader"), &file));
    check_refused(stage, file.data, file.size - 4, OCHRE_ERROR_FORMAT, "damaged or cut short");
    check_refused(stage, file.data, 12, OCHRE_ERROR_FORMAT, "damaged or cut short");
    file.data[stamp_offset]++;
    ochre_material_desc desc = matte_desc();
    assert_ok(ochre_shader_create(stage->gfx, &(ochre_shader_desc){NULL, file.data, file.size}, &desc.shader));
    memory_free(NULL, file.data);
    ochre_set_ambient(stage->gfx, ochre_v3(1, 1, 1));
    assert_color(render_alone(stage, shaded(stage, desc, (uniforms){{0, 0, 1}})), 0, 0, 1, 3e-3);

    write_text(test_scratch_path("bad.glsl"), PAINT("rde"));
    command_output output = command_run("ochre shader bad.glsl -o bad.shader || test -e bad.shader");
    assert_int_equal(output.status, 1);
    assert_non_null(strstr(output.text, "bad.glsl:1:"));
}

static const float PIXEL = 2.0f / STAGE_SIDE;

/* All that says where a quad that is sheared by the program lies in one frame. */
typedef struct shearing {
    float time, shear, x, scale;
    float slide; /* the weight of a morph that moves it along X */
} shearing;

static ochre_mesh sliding_quad(stage *stage)
{
    ochre_geometry quad = {0};
    assert_ok(ochre_geometry_quad(&quad));
    ochre_geometry morphed = quad;
    morphed.owned = false;
    morphed.morphs = &(ochre_morph_target){(ochre_vec3[]){{1}, {1}, {1}, {1}}};
    morphed.morph_count = 1;
    ochre_mesh mesh = stage_mesh(stage, &morphed);
    ochre_geometry_free(&quad);
    return mesh;
}

static void draw_sheared(stage *stage, ochre_mesh quad, ochre_material material, shearing then, shearing now)
{
    const uniforms values = {{1, 1, 1}, .shear = now.shear};
    ochre_set_time(stage->gfx, now.time);
    assert_ok(ochre_material_set_uniforms(stage->gfx, material, &values, sizeof values));
    ochre_draw_mesh_with(
        stage->gfx, quad, material, placed_at(now.x, 0, 0, now.scale),
        &(ochre_draw_options){
            .id = 1, .morph_weights = &now.slide, .morph_weight_count = 1, .previous_morph_weights = &then.slide});
}

/* Along the middle row, each pixel's point of the mesh is found from the present frame, and placed as in the last. */
static void assert_sheared_motion(stage *stage, shearing then, shearing now)
{
    ochre_image motion = read_attachment(stage, THE_FRAME, OCHRE_ATTACHMENT_MOTION);
    for (int column = 24; column < 44; column++) {
        ochre_vec2 place = {((float)column + 0.5f) * PIXEL - 1, -0.5f * PIXEL};
        float x = (place.x - now.x) / now.scale;
        float y = place.y / now.scale - now.shear * (now.time + now.x) * x;
        x += then.slide - now.slide;
        ochre_vec2 was = {then.x + then.scale * x, then.scale * (y + then.shear * (then.time + then.x) * x)};
        ochre_vec4 found = ((const ochre_vec4 *)motion.pixels)[STAGE_SIDE / 2 * STAGE_SIDE + column];
        assert_near(found.w, 1, 0);
        assert_near(found.x, (place.x - was.x) / PIXEL, 1e-3);
        assert_near(found.y, (was.y - place.y) / PIXEL, 1e-3);
    }
    ochre_image_free(&motion);
}

static void a_vertex_program_has_the_motion_of_its_time_uniforms_transform_and_pose(void **state)
{
    stage *stage = *state;
    static const shearing frames[] = {
        {1, 0.2f, 0, 1},
        {1.5f, 0.2f, 0, 1},
        {1.5f, 0.4f, 0, 1},
        {1.5f, 0.4f, 0.1f, 1.3f},
        {1.5f, 0.4f, 0.1f, 1.3f},
        {0.7f, -0.3f, 0.05f, 1.1f, 0.1f},
        {0.7f, -0.3f, 0.05f, 1.1f, -0.1f},
    };
    ochre_texture attachment = ochre_get_attachment(stage->gfx, THE_FRAME, OCHRE_ATTACHMENT_MOTION);
    ochre_mesh quad = sliding_quad(stage);
    for (int is_blended = 0; is_blended < 2; is_blended++) {
        ochre_material_desc desc = unlit_desc(WHITE);
        desc.alpha_mode = is_blended ? OCHRE_ALPHA_BLEND : OCHRE_ALPHA_OPAQUE;
        ochre_material material = shaded(stage, desc, (uniforms){0});
        ochre_cut_camera(stage->gfx);
        for (size_t i = 0; i < COUNT_OF(frames); i++) {
            draw_sheared(stage, quad, material, frames[i ? i - 1 : 0], frames[i]);
            assert_ok(ochre_frame_end(stage->gfx));
            assert_sheared_motion(stage, frames[i ? i - 1 : 0], frames[i]);
        }
    }
    ochre_texture_destroy(stage->gfx, attachment);
}

static void uniforms_that_differ_between_draws_are_not_taken_for_motion(void **state)
{
    stage *stage = *state;
    ochre_texture attachment = ochre_get_attachment(stage->gfx, THE_FRAME, OCHRE_ATTACHMENT_MOTION);
    ochre_material material = shaded(stage, unlit_desc(WHITE), (uniforms){0});
    ochre_mesh quad = sliding_quad(stage);
    for (int frame = 0; frame < 4; frame++) {
        float time = 0.25f * (float)frame;
        draw_sheared(stage, quad, material, (shearing){0}, (shearing){time, 0.5f, 0, 1});
        draw_sheared(stage, quad, material, (shearing){0}, (shearing){time, -0.5f, 3, 1});
        assert_ok(ochre_frame_end(stage->gfx));
        if (frame >= 2)
            assert_sheared_motion(stage, (shearing){time - 0.25f, 0.5f, 0, 1}, (shearing){time, 0.5f, 0, 1});
    }
    ochre_texture_destroy(stage->gfx, attachment);
}

static void upscaling_and_blur_follow_a_vertex_program_as_they_do_a_transform(void **state)
{
    stage *stage = *state;
    const float step = 2.5f * PIXEL;
    ochre_view view = ochre_get_view(stage->gfx);
    view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    view.render_scale = 0.5f;
    view.motion_blur.strength = 1;
    ochre_set_view(stage->gfx, &view);
    ochre_image rigid = {0};
    for (int by_program = 0; by_program < 2; by_program++) {
        uniforms values = {{1, 1, 1}, by_program ? step : 0};
        ochre_material material = shaded(stage, unlit_desc(WHITE), values);
        ochre_cut_camera(stage->gfx);
        for (int frame = -7; frame <= 0; frame++) {
            ochre_set_time(stage->gfx, (float)frame);
            ochre_draw_mesh_with(stage->gfx, stage->quad, material,
                                 placed_at(by_program ? 0.01f : 0.01f + step * (float)frame, 0, 0, 1),
                                 &(ochre_draw_options){.id = 1});
            stage_render(stage);
        }
        if (!by_program) rigid = stage_keep_light(stage);
    }
    assert_int_equal(stage_count_differences(stage, &rigid, 2e-3f), 0);
    ochre_image_free(&rigid);
}

/* From the left: the shader's pane is cut away, then it is in front, and then a plain pane is in front of it. */
static void attachments_have_a_shaders_transparent_surfaces(void **state)
{
    stage *stage = *state;
    ochre_texture albedo = ochre_get_attachment(stage->gfx, THE_FRAME, OCHRE_ATTACHMENT_ALBEDO);
    ochre_material_desc pane = unlit_desc((ochre_color){1, 1, 1, 0.75f});
    pane.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_draw_mesh(stage->gfx, stage->quad, shaded(stage, pane, (uniforms){{0, 1, 0}, .cut = 0.25f}),
                    placed_at(0, 0, 0, 2));
    pane.base_color = (ochre_color){1, 0, 0, 0.75f};
    stage_pane(stage, &pane, placed_at(0, 0, -1, 2));
    pane.base_color = (ochre_color){0, 0, 1, 0.75f};
    stage_pane(stage, &pane, placed_at(1, 0, 1, 1));
    stage_render(stage);
    for (uint32_t i = 0; i < 3; i++) {
        uint8_t bytes[4];
        read_texel(stage, THE_FRAME, OCHRE_ATTACHMENT_ALBEDO, 8 + 24 * i, STAGE_SIDE / 2, bytes, sizeof bytes);
        for (uint32_t channel = 0; channel < 3; channel++)
            assert_int_equal(bytes[channel], channel == i ? 255 : 0);
    }
    ochre_texture_destroy(stage->gfx, albedo);
}

int main(void)
{
    if (!OCHRE_SHADERC) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        stage_test(each_material_has_its_own_uniforms_and_textures),
        stage_test(a_shader_can_add_a_layer_to_a_plain_material),
        stage_test(a_point_knows_how_far_the_next_pixel_lies),
        stage_test(the_finish_sees_light_before_exposure),
        stage_test(vertices_move_and_holes_open_in_shadows_too),
        stage_test(a_declared_bound_decides_what_is_culled),
        stage_test(transparent_fragments_of_a_shader_sort_among_the_others),
        stage_test(glass_with_a_shader_bends_as_other_glass_does),
        stage_test(a_shader_still_runs_where_the_pool_is_full),
        stage_test(a_reload_keeps_the_old_program_until_a_good_one_comes),
        stage_test(mistakes_are_named_in_the_users_terms),
        stage_test(a_compiled_file_works_in_another_raster_mode_and_version),
        stage_test(a_vertex_program_has_the_motion_of_its_time_uniforms_transform_and_pose),
        stage_test(uniforms_that_differ_between_draws_are_not_taken_for_motion),
        stage_test(upscaling_and_blur_follow_a_vertex_program_as_they_do_a_transform),
        stage_test(attachments_have_a_shaders_transparent_surfaces),
    };
    return cmocka_run_group_tests(tests, setup, stage_teardown);
}
