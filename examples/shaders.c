/* Three custom shaders: water, a ball that burns away, and a flag. Edit their files while this runs. */
#include "content/daylight.h"

#include <ochre/app.h>

typedef enum look {
    WATER,
    DISSOLVE,
    FLAG,
    SHADER_COUNT,
    SAND = SHADER_COUNT,
    STONE,
    LOOK_COUNT
} look;

static const char *const PATHS[SHADER_COUNT] = {EXAMPLES "/shaders/water.glsl", EXAMPLES "/shaders/dissolve.glsl",
                                                EXAMPLES "/shaders/flag.glsl"};

/* As in dissolve.glsl. */
typedef struct dissolve_uniforms {
    ochre_vec3 ember_color;
    float burnt;
} dissolve_uniforms;

typedef struct scene {
    ochre_mesh plane, sphere, post;
    ochre_shader shaders[SHADER_COUNT];
    ochre_material materials[LOOK_COUNT];
    ochre_orbit orbit;
} scene;

static ochre_material_desc describe(look look)
{
    ochre_material_desc desc = ochre_material_default();
    switch (look) {
    case WATER:
        desc.roughness = 0.05f;
        desc.transmission = 1;
        desc.ior = 1.33f;
        desc.thickness = 0.02f; /* of a plane 1 across, which is drawn larger */
        desc.attenuation_color = ochre_v3(0.1f, 0.45f, 0.6f);
        desc.attenuation_distance = 0.5f;
        desc.uniforms[0] = 0.035f;
        break;
    case DISSOLVE:
        desc.base_color = ochre_rgb(225, 220, 210);
        desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
        desc.double_sided = true;
        break;
    case FLAG:
        desc.base_color = ochre_rgb(218, 146, 48);
        desc.roughness = 0.9f;
        desc.double_sided = true;
        desc.vertex_bound = 0.2f;
        break;
    default: desc.base_color = look == SAND ? ochre_rgb(205, 185, 145) : ochre_rgb(150, 140, 130);
    }
    return desc;
}

static ochre_result init(ochre_app *app)
{
    ochre_context *gfx = app->gfx;
    scene *scene = app->user;
    ochre_geometry cloth = {0};
    ochre_result result = ochre_geometry_plane(64, &cloth);
    if (result == OCHRE_OK) result = ochre_mesh_create(gfx, &cloth, &scene->plane);
    ochre_geometry_free(&cloth);
    OCHRE_TRY(result);
    scene->sphere = ochre_get_shape(gfx, OCHRE_SHAPE_SPHERE);
    scene->post = ochre_get_shape(gfx, OCHRE_SHAPE_CYLINDER);
    OCHRE_TRY(daylight_set_sky(gfx));
    for (int i = 0; i < SHADER_COUNT; i++)
        OCHRE_TRY(ochre_shader_load(gfx, PATHS[i], &scene->shaders[i]));
    for (int i = 0; i < LOOK_COUNT; i++) {
        ochre_material_desc desc = describe((look)i);
        if (i < SHADER_COUNT) desc.shader = scene->shaders[i];
        OCHRE_TRY(ochre_material_create(gfx, &desc, &scene->materials[i]));
    }
    return OCHRE_OK;
}

static void update(ochre_app *app)
{
    scene *scene = app->user;
    ochre_orbit_update(&scene->orbit, app);
    for (int i = 0; i < SHADER_COUNT; i++)
        ochre_shader_reload(app->gfx, scene->shaders[i]);
    ochre_set_time(app->gfx, (float)app->time);
    dissolve_uniforms dissolve = {{8, 2, 0.2f}, 0.42f + 0.35f * sinf(0.7f * (float)app->time)};
    ochre_material_set_uniforms(app->gfx, scene->materials[DISSOLVE], &dissolve, sizeof dissolve);
}

static void put(ochre_app *app, ochre_mesh mesh, look look, ochre_vec3 center, ochre_vec3 size)
{
    const scene *scene = app->user;
    ochre_quat turn = ochre_quat_axis_angle(ochre_v3(1, 0, 0), look == FLAG ? OCHRE_PI / 2 : 0);
    ochre_draw_mesh(app->gfx, mesh, scene->materials[look], ochre_mat4_trs(center, turn, size));
}

static void draw(ochre_app *app)
{
    const scene *scene = app->user;
    ochre_camera camera = ochre_orbit_camera(&scene->orbit);
    ochre_set_camera(app->gfx, &camera);
    daylight_add_sun(app->gfx);
    put(app, scene->plane, SAND, ochre_v3(0, -0.5f, 0), ochre_v3(50, 1, 50));
    put(app, scene->plane, WATER, ochre_v3(0, 0, 0), ochre_v3(40, 1, 40));
    put(app, scene->post, STONE, ochre_v3(-1.5f, -0.2f, 0.3f), ochre_v3(2, 0.6f, 2));
    put(app, scene->sphere, DISSOLVE, ochre_v3(-1.7f, 0.8f, 0.3f), ochre_v3(1.4f, 1.4f, 1.4f));
    put(app, scene->post, STONE, ochre_v3(0.3f, 0.75f, 0.5f), ochre_v3(0.06f, 2.5f, 0.06f));
    put(app, scene->plane, FLAG, ochre_v3(1.2f, 1.4f, 0.5f), ochre_v3(1.8f, 1.8f, 1.1f));
}

int main(int argc, char **argv)
{
    scene scene = {.orbit = {.target = {-0.2f, 0.8f, 0}, .pitch = 0.48f, .distance = 6.4f, .fov_y = 0.6f}};
    return ochre_app_run(&(ochre_app_desc){
        .title = "Shaders", .init = init, .update = update, .draw = draw, .user = &scene, .argc = argc, .argv = argv});
}
