/* A colonnade at sunset, under each effect in turn. Left and Right change the effect, and dragging turns the camera.
 * `--effect NAME` chooses the first; `--lut FILE` grades with a .cube file or a strip. */
#include <ochre/app.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    COLUMNS = 12,
    LAMPS = 24,
    SKY_ROWS = 64,
    LUT_SIZE = 16,
    LOOK_COUNT = 19,
};

static const char *const LOOK_NAMES[LOOK_COUNT] = {
    "cinema", "plain", "fxaa", "taa",  "occlusion", "bloom",   "ghosts",     "focus",     "motion", "rays",
    "lens",   "grade", "lut",  "blur", "fog",       "outline", "crosshatch", "grayscale", "ripple",
};

static const char RIPPLE[] = "vec4 ochre_effect(vec2 pixel)\n"
                             "{\n"
                             "    float wave = sin(60 * pixel.y / ochre_size().y + 3 * ochre_time());\n"
                             "    return ochre_source(pixel + vec2(ochre_parameter(0) * ochre_size().y * wave, 0));\n"
                             "}\n";

typedef struct colonnade {
    int look;
    const char *lut_path;
    ochre_orbit orbit;
    ochre_environment sky;
    ochre_mesh cube, ball, cylinder;
    ochre_material paint, glow;
    ochre_texture lut;
    ochre_effect_shader ripple;
} colonnade;

static void push(ochre_view *view, ochre_effect effect)
{
    view->effects[view->effect_count++] = effect;
}

static bool shows(const colonnade *scene, const char *name)
{
    return strcmp(LOOK_NAMES[scene->look], name) == 0;
}

/* The view has a field for each of the usual effects. */
static void choose_settings(const colonnade *scene, ochre_view *view)
{
    bool cinema = shows(scene, "cinema");
    if (cinema || shows(scene, "taa")) view->antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    if (cinema || shows(scene, "bloom")) view->bloom.strength = 0.4f;
    if (cinema || shows(scene, "focus")) view->depth_of_field = (ochre_depth_of_field){scene->orbit.distance, 2.2f, 14};
    if (cinema || shows(scene, "motion")) view->motion_blur.strength = 0.8f;
    if (cinema || shows(scene, "rays")) view->god_rays.strength = 0.5f;
    if (cinema) view->vignette = 0.35f;
    if (shows(scene, "occlusion")) view->occlusion = (ochre_occlusion){.strength = 1, .show = true};
    if (shows(scene, "ghosts")) view->bloom = (ochre_bloom){.strength = 0.3f, .threshold = 1, .ghosts = 1};
    if (shows(scene, "lens")) {
        view->lens = (ochre_lens){.aberration = 1.5f, .distortion = 0.6f};
        view->vignette = 0.6f;
        view->grain = 0.05f;
    }
    if (shows(scene, "grade")) view->grade = (ochre_grade){.saturation = 1.3f, .contrast = 1.25f};
    if (shows(scene, "lut")) view->lut.table = scene->lut;
}

/* A stack of its own runs any effects in any order. */
static void choose_stack(const colonnade *scene, ochre_view *view)
{
    const ochre_effect tonemap = {OCHRE_EFFECT_TONEMAP, {.tonemap = OCHRE_TONEMAP_NEUTRAL}};
    if (shows(scene, "blur")) push(view, (ochre_effect){OCHRE_EFFECT_BLUR, {.blur = 24}});
    if (shows(scene, "fog")) push(view, (ochre_effect){OCHRE_EFFECT_FOG, {.fog = {{0.7f, 0.6f, 0.55f, 1}, 0.1f, 4}}});
    if (shows(scene, "grayscale")) push(view, (ochre_effect){OCHRE_EFFECT_GRAYSCALE, {.grayscale = 1}});
    if (shows(scene, "ripple"))
        push(view, (ochre_effect){OCHRE_EFFECT_CUSTOM, {.custom = {scene->ripple, .parameters = {0.006f}}}});
    if (shows(scene, "crosshatch")) {
        view->exposure = 2.5f;
        push(view, tonemap);
        push(view, (ochre_effect){OCHRE_EFFECT_CROSSHATCH, {.crosshatch = {1, 14}}});
    }
    if (shows(scene, "outline") || shows(scene, "crosshatch"))
        push(view, (ochre_effect){OCHRE_EFFECT_OUTLINE, {.outline = {{0, 0, 0, 1}, 3}}});
}

static ochre_result make_sky(ochre_context *gfx, ochre_environment *out)
{
    ochre_color rows[SKY_ROWS];
    for (int row = 0; row < SKY_ROWS; row++) {
        float haze = powf(1 - fabsf(1 - 2 * ((float)row + 0.5f) / SKY_ROWS), 7);
        rows[row] = (ochre_color){0.16f + 0.6f * haze, 0.22f + 0.22f * haze, 0.42f - 0.14f * haze, 1};
    }
    return ochre_environment_create(gfx, &(ochre_image){1, SKY_ROWS, OCHRE_RGBA32F, .pixels = rows}, NULL, out);
}

/* Does to the neutral strip what an image editor would: turns day into night. */
static ochre_result make_lut(ochre_context *gfx, ochre_texture *out)
{
    ochre_image strip;
    ochre_result result = ochre_lut_neutral(NULL, LUT_SIZE, &strip);
    if (result != OCHRE_OK) return result;
    uint8_t *texel = strip.pixels;
    for (uint32_t i = 0; i < strip.width * strip.height; i++, texel += 4) {
        int grey = (texel[0] + 2 * texel[1] + texel[2]) / 4;
        texel[0] = (uint8_t)(grey * texel[0] / 255);
        texel[1] = (uint8_t)(grey * 3 / 4);
        texel[2] = (uint8_t)grey;
    }
    result = ochre_lut_create(gfx, &strip, out);
    ochre_image_free(&strip);
    return result;
}

static ochre_result init(ochre_app *app)
{
    colonnade *scene = app->user;
    ochre_context *gfx = app->gfx;
    scene->cube = ochre_get_shape(gfx, OCHRE_SHAPE_CUBE);
    scene->ball = ochre_get_shape(gfx, OCHRE_SHAPE_SPHERE);
    scene->cylinder = ochre_get_shape(gfx, OCHRE_SHAPE_CYLINDER);
    ochre_material_desc desc = ochre_material_default();
    desc.roughness = 0.7f;
    OCHRE_TRY(ochre_material_create(gfx, &desc, &scene->paint));
    desc.unlit = desc.no_shadow = true;
    OCHRE_TRY(ochre_material_create(gfx, &desc, &scene->glow));
    OCHRE_TRY(make_sky(gfx, &scene->sky));
    OCHRE_TRY(scene->lut_path ? ochre_lut_load(gfx, scene->lut_path, &scene->lut) : make_lut(gfx, &scene->lut));
    ochre_set_environment(gfx, scene->sky, 1, 0);
    return OCHRE_OK;
}

static void update(ochre_app *app)
{
    colonnade *scene = app->user;
    const ochre_switch *keys = app->input.keys;
    ochre_orbit_update(&scene->orbit, app);
    ochre_set_time(app->gfx, (float)app->time);
    scene->look =
        (scene->look + LOOK_COUNT + keys[OCHRE_KEY_RIGHT].pressed - keys[OCHRE_KEY_LEFT].pressed) % LOOK_COUNT;
    ochre_app_set_title(app, LOOK_NAMES[scene->look]);
    if (shows(scene, "ripple") && !scene->ripple.id &&
        ochre_effect_shader_create(app->gfx, RIPPLE, "ripple", &scene->ripple) != OCHRE_OK)
        scene->look = 0;

    ochre_view view = shows(scene, "plain") ? ochre_view_plain() : ochre_view_default();
    view.show_environment = true;
    choose_settings(scene, &view);
    choose_stack(scene, &view);
    ochre_set_view(app->gfx, &view);
}

static void place(const ochre_app *app, ochre_mesh mesh, ochre_color color, ochre_vec3 center, ochre_vec3 size)
{
    const colonnade *scene = app->user;
    ochre_draw_mesh_with(app->gfx, mesh, color.r + color.g + color.b > 3 ? scene->glow : scene->paint,
                         ochre_mat4_place(center, size), &(ochre_draw_options){.tint = &color});
}

static ochre_mat4 blade_at(float time, int index)
{
    ochre_quat turn = ochre_quat_axis_angle(ochre_v3(0, 0, 1), 7 * time + (float)index * OCHRE_PI / 3);
    return ochre_mat4_trs(ochre_v3(1.7f, 1.3f, 0.3f), turn, ochre_v3(1.9f, 0.16f, 0.004f));
}

static void draw_colonnade(const ochre_app *app)
{
    const colonnade *scene = app->user;
    const ochre_color stone = ochre_rgb(222, 208, 188);
    place(app, scene->cube, ochre_rgb(176, 166, 156), ochre_v3(0, -0.5f, 0), ochre_v3(200, 1, 200));
    for (int step = 0; step < 3; step++)
        place(app, scene->cube, stone, ochre_v3(0, 0, -7), ochre_v3(18, 0.4f * (float)(step + 1), 4 - (float)step));
    for (int i = 0; i < COLUMNS; i++)
        place(app, scene->cylinder, stone, ochre_v3(1.5f * (float)i - 8.25f, 2.5f, -7), ochre_v3(0.7f, 4, 0.7f));
    place(app, scene->cube, stone, ochre_v3(0, 4.8f, -7), ochre_v3(18, 0.6f, 1.2f));
    for (int i = 0; i < LAMPS; i++) {
        float along = 2 * (float)i / (LAMPS - 1) - 1;
        ochre_color color = i % 3 ? (ochre_color){24, 12, 3, 1} : (ochre_color){4, 12, 24, 1};
        place(app, scene->ball, color, ochre_v3(8 * along, 2.4f + 1.4f * along * along, -6.4f),
              ochre_v3(0.09f, 0.09f, 0.09f));
    }
}

static void draw(ochre_app *app)
{
    const colonnade *scene = app->user;
    ochre_camera camera = ochre_orbit_camera(&scene->orbit);
    ochre_set_camera(app->gfx, &camera);
    ochre_add_light(app->gfx,
                    &(ochre_light){.color = {7, 4.4f, 2.2f}, .direction = {0.16f, -0.17f, 1}, .shadows = true});
    draw_colonnade(app);
    place(app, scene->ball, ochre_rgb(214, 84, 56), ochre_v3(-0.5f, 0.6f, 0), ochre_v3(1.2f, 1.2f, 1.2f));
    place(app, scene->cube, ochre_rgb(90, 170, 170), ochre_v3(-1.6f, 0.4f, -0.3f), ochre_v3(0.8f, 0.8f, 0.8f));
    place(app, scene->ball, ochre_rgb(236, 196, 96), ochre_v3(-1.1f, 0.35f, 3.6f), ochre_v3(0.7f, 0.7f, 0.7f));
    place(app, scene->cylinder, ochre_rgb(90, 80, 76), ochre_v3(1.7f, 0.65f, 0.2f), ochre_v3(0.08f, 1.3f, 0.08f));

    /* What moves says where it was, for temporal anti-aliasing and motion blur. */
    for (int i = 0; i < 3; i++) {
        ochre_mat4 previous = blade_at((float)app->time - app->delta, i);
        ochre_draw_mesh_with(app->gfx, scene->cube, scene->paint, blade_at((float)app->time, i),
                             &(ochre_draw_options){.previous_world_from_mesh = &previous});
    }
}

int main(int argc, char **argv)
{
    static colonnade scene = {.orbit = {{0, 1.3f, 0}, 0.1f, 0.03f, 7.5f, 0.8f}};
    for (int i = 1; i + 1 < argc; i++) {
        if (strcmp(argv[i], "--lut") == 0) scene.lut_path = argv[i + 1];
        if (strcmp(argv[i], "--effect") != 0) continue;
        for (scene.look = 0; scene.look < LOOK_COUNT && !shows(&scene, argv[i + 1]);)
            scene.look++;
        if (scene.look == LOOK_COUNT) {
            fprintf(stderr, "there is no effect \"%s\": docs/post.md lists them\n", argv[i + 1]);
            return 2;
        }
    }
    return ochre_app_run(
        &(ochre_app_desc){.init = init, .update = update, .draw = draw, .user = &scene, .argc = argc, .argv = argv});
}
