/* A day passes in a room with live light. The door swings, the lamps come on at dusk, and the exposure follows. W, A, S
 * and D walk, L changes the light, and Space stops the clock; `--hour 19.5` starts in the evening. */
#include <ochre/app.h>

#include <stdlib.h>
#include <string.h>

#define HOURS_A_SECOND 0.25f
#define HALF_WIDTH 3.0f
#define HALF_DEPTH 3.5f
#define HEIGHT 2.8f
#define WALL 0.2f

typedef struct home {
    ochre_material paint, varnish, chrome, glass, shade;
    float hour;
    bool is_paused;
    ochre_fly fly;
} home;

static const ochre_color WHITE = {0.8f, 0.79f, 0.76f, 1};
static const ochre_color OCHRE = {0.62f, 0.32f, 0.08f, 1};
static const ochre_color OAK = {0.36f, 0.2f, 0.1f, 1};
static const ochre_color TEAL = {0.05f, 0.25f, 0.3f, 1};
static const ochre_color GRASS = {0.16f, 0.24f, 0.08f, 1};
static const ochre_color PANES[] = {{1, 1, 1, 1}, {1, 0.55f, 0.2f, 1}, {0.35f, 0.65f, 1, 1}};

static void draw_shape(ochre_context *gfx, ochre_shape shape, ochre_material material, ochre_color tint,
                       ochre_mat4 place)
{
    ochre_draw_mesh_with(gfx, ochre_get_shape(gfx, shape), material, place, &(ochre_draw_options){.tint = &tint});
}

static void draw_box(ochre_context *gfx, ochre_material material, ochre_color tint, ochre_box box)
{
    draw_shape(gfx, OCHRE_SHAPE_CUBE, material, tint, ochre_mat4_place(ochre_box_center(box), ochre_box_size(box)));
}

/* The wall at -X, which faces south. */
static void draw_windows(ochre_context *gfx, const home *scene)
{
    const float x = -HALF_WIDTH;
    draw_box(gfx, scene->paint, WHITE, (ochre_box){{x - WALL, 0, -HALF_DEPTH}, {x, 0.6f, HALF_DEPTH}});
    draw_box(gfx, scene->paint, WHITE, (ochre_box){{x - WALL, 2.4f, -HALF_DEPTH}, {x, HEIGHT, HALF_DEPTH}});
    for (int i = 0; i < 4; i++) {
        float z = -HALF_DEPTH + 2.1f * (float)i;
        draw_box(gfx, scene->paint, WHITE, (ochre_box){{x - WALL, 0.6f, z}, {x, 2.4f, z + 0.7f}});
        if (i == 3) break;
        draw_box(gfx, scene->paint, WHITE, (ochre_box){{x - 0.14f, 0.6f, z + 1.38f}, {x - 0.08f, 2.4f, z + 1.42f}});
        draw_box(gfx, scene->paint, WHITE, (ochre_box){{x - 0.13f, 1.88f, z + 0.7f}, {x - 0.09f, 1.92f, z + 2.1f}});
        draw_box(gfx, scene->glass, PANES[i], (ochre_box){{x - 0.115f, 1.92f, z + 0.7f}, {x - 0.11f, 2.4f, z + 2.1f}});
    }
}

static void draw_shell(ochre_context *gfx, const home *scene, float door_angle)
{
    const float x = HALF_WIDTH + WALL;
    const float z = HALF_DEPTH + WALL;
    draw_box(gfx, scene->paint, GRASS, (ochre_box){{-300, -1, -300}, {300, -0.1f, 300}});
    draw_box(gfx, scene->varnish, OAK, (ochre_box){{-x, -0.1f, -z}, {x, 0, z}});
    draw_box(gfx, scene->paint, WHITE, (ochre_box){{-x, HEIGHT, -z}, {x, HEIGHT + WALL, z}});
    draw_box(gfx, scene->paint, OCHRE, (ochre_box){{HALF_WIDTH, 0, -z}, {x, HEIGHT, z}});
    draw_box(gfx, scene->paint, WHITE, (ochre_box){{-x, 0, HALF_DEPTH}, {HALF_WIDTH, HEIGHT, z}});
    draw_box(gfx, scene->paint, WHITE, (ochre_box){{-x, 0, -z}, {1, HEIGHT, -HALF_DEPTH}});
    draw_box(gfx, scene->paint, WHITE, (ochre_box){{1.9f, 0, -z}, {HALF_WIDTH, HEIGHT, -HALF_DEPTH}});
    draw_box(gfx, scene->paint, WHITE, (ochre_box){{1, 2.1f, -z}, {1.9f, HEIGHT, -HALF_DEPTH}});
    draw_windows(gfx, scene);

    ochre_mat4 hinge =
        ochre_mat4_trs(ochre_v3(1.9f, 0, -HALF_DEPTH), ochre_quat_euler(door_angle, 0, 0), ochre_v3(1, 1, 1));
    draw_shape(gfx, OCHRE_SHAPE_CUBE, scene->varnish, TEAL,
               ochre_mat4_mul(hinge, ochre_mat4_place(ochre_v3(-0.45f, 1.05f, 0), ochre_v3(0.92f, 2.1f, 0.04f))));
}

static void draw_furniture(ochre_context *gfx, const home *scene)
{
    draw_box(gfx, scene->varnish, WHITE, (ochre_box){{-1.2f, 0.7f, -1.6f}, {0.4f, 0.75f, -0.6f}});
    for (int i = 0; i < 4; i++)
        draw_shape(gfx, OCHRE_SHAPE_CUBE, scene->varnish, OAK,
                   ochre_mat4_place(ochre_v3(i % 2 ? -1.1f : 0.3f, 0.35f, i / 2 ? -1.5f : -0.7f),
                                    ochre_v3(0.06f, 0.7f, 0.06f)));
    draw_shape(gfx, OCHRE_SHAPE_SPHERE, scene->chrome, WHITE,
               ochre_mat4_place(ochre_v3(-0.6f, 0.95f, -1.1f), ochre_v3(0.4f, 0.4f, 0.4f)));
    draw_box(gfx, scene->paint, TEAL, (ochre_box){{2.1f, 0.08f, -1.8f}, {2.95f, 0.45f, 0.4f}});
    draw_box(gfx, scene->paint, TEAL, (ochre_box){{2.7f, 0.45f, -1.8f}, {2.95f, 0.9f, 0.4f}});
    draw_box(gfx, scene->chrome, WHITE, (ochre_box){{-2, 0.9f, -HALF_DEPTH}, {-0.2f, 2.1f, 0.02f - HALF_DEPTH}});
}

/* Each light has a glowing shape to show for it, just behind its face. */
static void light_lamps(ochre_context *gfx, const home *scene, float strength)
{
    const ochre_vec3 warm = ochre_vec3_scale(ochre_v3(1, 0.72f, 0.42f), strength);
    const ochre_color glow = {0.02f + warm.x, 0.02f + warm.y, 0.02f + warm.z, 1};
    draw_box(gfx, scene->shade, glow, (ochre_box){{-1, HEIGHT - 0.03f, -1.3f}, {0.2f, HEIGHT, -0.9f}});
    if (strength == 0) return;
    ochre_add_light(gfx, &(ochre_light){OCHRE_LIGHT_RECTANGLE,
                                        warm,
                                        {-0.4f, HEIGHT - 0.04f, -1.1f},
                                        {0, -1, 0},
                                        .shadows = true,
                                        .size = {1.2f, 0.4f}});
    ochre_add_light(
        gfx, &(ochre_light){
                 OCHRE_LIGHT_DISC, ochre_vec3_scale(warm, 0.4f), {2.6f, 1.7f, -2.6f}, {0, 1, 0}, .radius = 0.15f});
    draw_shape(gfx, OCHRE_SHAPE_SPHERE, scene->chrome, OCHRE,
               ochre_mat4_place(ochre_v3(2.6f, 1.65f, -2.6f), ochre_v3(0.34f, 0.08f, 0.34f)));
}

static void light_day(ochre_context *gfx, const home *scene)
{
    float turn = (scene->hour - 12) / 12 * OCHRE_PI;
    ochre_vec3 to_sun = {-0.75f * cosf(turn), 0.55f * cosf(turn) + 0.1f, sinf(turn)};
    ochre_add_light(gfx,
                    &(ochre_light){.color = {9, 9, 9}, .direction = ochre_vec3_scale(to_sun, -1), .shadows = true});
    light_lamps(gfx, scene, ochre_smoothstep(0.12f, 0.08f, to_sun.y));
}

static ochre_result make_material(ochre_context *gfx, float metallic, float roughness, ochre_material *out)
{
    ochre_material_desc desc = ochre_material_default();
    desc.metallic = metallic;
    desc.roughness = roughness;
    return ochre_material_create(gfx, &desc, out);
}

static ochre_result make_materials(ochre_context *gfx, home *scene)
{
    OCHRE_TRY(make_material(gfx, 0, 0.9f, &scene->paint));
    OCHRE_TRY(make_material(gfx, 0, 0.25f, &scene->varnish));
    OCHRE_TRY(make_material(gfx, 1, 0, &scene->chrome));
    ochre_material_desc desc = ochre_material_default();
    desc.unlit = true;
    OCHRE_TRY(ochre_material_create(gfx, &desc, &scene->shade));
    desc = ochre_material_default();
    desc.roughness = 0;
    desc.transmission = 1;
    return ochre_material_create(gfx, &desc, &scene->glass);
}

static ochre_result init(ochre_app *app)
{
    ochre_sky sky = ochre_sky_default();
    sky.atmosphere = ochre_atmosphere_default(60000);
    ochre_set_sky(app->gfx, &sky);
    ochre_view view = ochre_get_view(app->gfx);
    view.light = OCHRE_LIGHT_MODE_LIVE;
    view.auto_exposure = (ochre_auto_exposure){true, .compensation = 0.5f, .most = 30};
    view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    view.show_environment = true;
    view.bloom.strength = 0.05f;
    ochre_set_view(app->gfx, &view);
    return make_materials(app->gfx, app->user);
}

static void update(ochre_app *app)
{
    home *scene = app->user;
    ochre_fly_update(&scene->fly, app);
    scene->is_paused ^= app->input.keys[OCHRE_KEY_SPACE].pressed;
    if (!scene->is_paused) scene->hour = fmodf(scene->hour + HOURS_A_SECOND * app->delta, 24);
    if (!app->input.keys[OCHRE_KEY_L].pressed) return;
    ochre_view view = ochre_get_view(app->gfx);
    view.light = (view.light + 1) % (OCHRE_LIGHT_MODE_LIVE + 1);
    ochre_set_view(app->gfx, &view);
}

static void draw(ochre_app *app)
{
    const home *scene = app->user;
    ochre_camera camera = ochre_fly_camera(&scene->fly);
    ochre_set_camera(app->gfx, &camera);
    light_day(app->gfx, scene);
    draw_shell(app->gfx, scene, 1.2f * ochre_smoothstep(-0.5f, 0.5f, sinf(2 * scene->hour)));
    draw_furniture(app->gfx, scene);
}

int main(int argc, char **argv)
{
    static home scene = {.hour = 13.5f, .fly = {{0.9f, 1.5f, 3}, 0.15f, -0.08f, 2, 0.95f}};
    for (int i = 1; i + 1 < argc; i++)
        if (strcmp(argv[i], "--hour") == 0) scene.hour = strtof(argv[i + 1], NULL);
    return ochre_app_run(&(ochre_app_desc){
        .title = "Interior", .init = init, .update = update, .draw = draw, .user = &scene, .argc = argc, .argv = argv});
}
