/* A day and a night at a temple: the sun's cascades, a shadowed fire and spots, and hundreds of small lights.
 * Drag to turn, Space stops the clock, and V changes between clusters and light volumes. `--hour H` sets the start. */
#include <ochre/app.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    COLUMNS = 12,
    AVENUE_ROWS = 14,
    TREES = 160,
    FIREFLIES = 400,
    MAX_ITEMS = 640,
    SKY_ROWS = 64,
};

#define TEMPLE_RADIUS 4.2f
#define PLATFORM_HEIGHT 0.6f
#define HOURS_A_SECOND 0.4f

typedef struct temple {
    float hour;
    bool is_paused;
    ochre_orbit orbit;
    ochre_environment sky;
    ochre_mesh cube, ball, cylinder, cone, ring;
    ochre_material stone, grass, leaves, bronze, glow;
    ochre_batch_item items[MAX_ITEMS];
    uint32_t item_count;
    ochre_batch buildings;
} temple;

/* The same number from 0 to 1 for the same arguments. */
static float scatter(int index, int stream)
{
    uint32_t bits = (uint32_t)(index * 8 + stream + 1) * 0x9e3779b9u;
    bits = (bits ^ bits >> 15) * 0x85ebca6bu;
    return (float)((bits ^ bits >> 13) & 0xffff) / 0xffff;
}

static ochre_vec3 on_circle(float angle, float radius, float height)
{
    return ochre_v3(radius * sinf(angle), height, radius * cosf(angle));
}

/* Returns the middle of its top, for the next piece to stand on. */
static ochre_vec3 stack(temple *scene, ochre_mesh mesh, ochre_material material, ochre_vec3 foot, float width,
                        float height)
{
    ochre_vec3 center = {foot.x, foot.y + height / 2, foot.z};
    scene->items[scene->item_count++] =
        (ochre_batch_item){mesh, material, ochre_mat4_place(center, ochre_v3(width, height, width))};
    return ochre_v3(foot.x, foot.y + height, foot.z);
}

static ochre_vec3 add_column(temple *scene, ochre_vec3 foot, float height)
{
    foot = stack(scene, scene->cube, scene->stone, foot, 0.7f, 0.2f);
    foot = stack(scene, scene->cylinder, scene->stone, foot, 0.46f, height - 0.35f);
    return stack(scene, scene->cylinder, scene->stone, foot, 0.66f, 0.15f);
}

static ochre_vec3 avenue_place(int index)
{
    int row = index / 2;
    return ochre_v3(index % 2 ? 2.6f : -2.6f, 0, -8 - 4 * (float)row);
}

static void build(temple *scene)
{
    stack(scene, scene->cylinder, scene->grass, ochre_v3(0, -1, 0), 600, 1);
    ochre_vec3 top = {0};
    for (int step = 0; step < 3; step++)
        top = stack(scene, scene->cylinder, scene->stone, top, 12 - (float)step, PLATFORM_HEIGHT / 3);
    stack(scene, scene->cone, scene->bronze, top, 0.9f, 1.3f);
    for (int i = 0; i < COLUMNS; i++)
        add_column(scene, on_circle(2 * OCHRE_PI * ((float)i + 0.5f) / COLUMNS, TEMPLE_RADIUS, top.y), 3.4f);
    stack(scene, scene->ring, scene->stone, ochre_v3(0, top.y + 3.62f - TEMPLE_RADIUS, 0), 2 * TEMPLE_RADIUS,
          2 * TEMPLE_RADIUS);
    for (int i = 0; i < 3; i++)
        stack(scene, scene->ball, i ? scene->stone : scene->bronze, on_circle(0.6f + 2.1f * (float)i, 2.2f, top.y), 1,
              1);
    for (int i = 0; i < 2 * AVENUE_ROWS; i++)
        add_column(scene, avenue_place(i), 1.6f);
    for (int i = 0; i < TREES; i++) {
        float size = 1.6f + 1.4f * scatter(i, 0);
        ochre_vec3 foot = on_circle(2 * OCHRE_PI * scatter(i, 1), 19 + 60 * scatter(i, 2), 0);
        if (fabsf(foot.x) < 6 || foot.z > 4) continue;
        foot = stack(scene, scene->cylinder, scene->leaves, foot, 0.3f, 0.7f);
        stack(scene, scene->cone, scene->leaves, foot, size, 2.6f * size);
    }
}

/* One column of texels is enough for a sky that only changes with height. */
static ochre_result make_sky(ochre_context *gfx, ochre_environment *out)
{
    const ochre_vec3 zenith = {0.2f, 0.34f, 0.66f};
    const ochre_vec3 horizon = {0.56f, 0.7f, 1};
    const ochre_vec3 ground = {0.16f, 0.17f, 0.1f};
    ochre_color rows[SKY_ROWS];
    for (int row = 0; row < SKY_ROWS; row++) {
        float height = 1 - 2 * ((float)row + 0.5f) / SKY_ROWS;
        ochre_vec3 color = ochre_vec3_lerp(height > 0 ? zenith : ground, horizon, powf(1 - fabsf(height), 8));
        rows[row] = (ochre_color){color.x, color.y, color.z, 1};
    }
    return ochre_environment_create(gfx, &(ochre_image){1, SKY_ROWS, OCHRE_RGBA32F, .pixels = rows}, NULL, out);
}

/* A failure has been logged, and leaves a null handle that the batch then refuses. */
static void make_meshes(ochre_context *gfx, temple *scene)
{
    scene->cube = ochre_get_shape(gfx, OCHRE_SHAPE_CUBE);
    scene->ball = ochre_get_shape(gfx, OCHRE_SHAPE_SPHERE);
    scene->cylinder = ochre_get_shape(gfx, OCHRE_SHAPE_CYLINDER);
    scene->cone = ochre_get_shape(gfx, OCHRE_SHAPE_CONE);
    ochre_geometry shape = {0};
    if (!ochre_geometry_torus(0.034f, 16, 96, &shape)) ochre_mesh_create(gfx, &shape, &scene->ring);
    ochre_geometry_free(&shape);
}

static ochre_material paint(ochre_context *gfx, ochre_color color, float roughness, float metallic)
{
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = color;
    desc.roughness = roughness;
    desc.metallic = metallic;
    ochre_material material;
    ochre_material_create(gfx, &desc, &material);
    return material;
}

static ochre_result init(ochre_app *app)
{
    temple *scene = app->user;
    make_meshes(app->gfx, scene);
    scene->stone = paint(app->gfx, ochre_rgb(214, 202, 182), 0.7f, 0);
    scene->grass = paint(app->gfx, ochre_rgb(150, 164, 108), 1, 0);
    scene->leaves = paint(app->gfx, ochre_rgb(86, 124, 88), 1, 0);
    scene->bronze = paint(app->gfx, ochre_rgb(232, 176, 104), 0.3f, 1);
    ochre_material_desc glow = ochre_material_default();
    glow.unlit = true;
    glow.no_shadow = true;
    build(scene);
    OCHRE_TRY(ochre_material_create(app->gfx, &glow, &scene->glow));
    OCHRE_TRY(make_sky(app->gfx, &scene->sky));
    return ochre_batch_create(app->gfx, scene->items, scene->item_count, &scene->buildings);
}

static void update(ochre_app *app)
{
    temple *scene = app->user;
    ochre_orbit_update(&scene->orbit, app);
    scene->is_paused ^= app->input.keys[OCHRE_KEY_SPACE].pressed;
    if (!scene->is_paused) scene->hour += HOURS_A_SECOND * app->delta;
    ochre_view view = ochre_get_view(app->gfx);
    view.show_environment = true;
    if (app->input.keys[OCHRE_KEY_V].pressed)
        view.lighting = view.lighting == OCHRE_LIGHTING_VOLUMES ? OCHRE_LIGHTING_CLUSTERS : OCHRE_LIGHTING_VOLUMES;
    ochre_set_view(app->gfx, &view);
}

static float ramp(float value, float from, float to)
{
    return fminf(fmaxf((value - from) / (to - from), 0), 1);
}

/* Adds the sun, or the moon opposite it. Returns how dark it is, from 0 to 1. */
static float light_sky(ochre_context *gfx, const temple *scene)
{
    float angle = (scene->hour - 6) / 12 * OCHRE_PI;
    float height = sinf(angle);
    ochre_light light = {.direction = {-cosf(angle), -0.8f * fabsf(height), -0.5f}, .shadows = true};
    ochre_vec3 sunlight =
        ochre_vec3_lerp(ochre_v3(6.5f, 3.2f, 1), ochre_v3(4.2f, 3.7f, 2.9f), ramp(height, 0.1f, 0.7f));
    light.color = ochre_vec3_scale(height > 0 ? sunlight : ochre_v3(0.2f, 0.28f, 0.55f), ramp(fabsf(height), 0, 0.12f));
    ochre_add_light(gfx, &light);
    ochre_set_environment(gfx, scene->sky, ochre_lerp(0.1f, 0.8f, ramp(height, -0.2f, 0.5f)), 0);
    return ramp(height, 0.2f, -0.05f);
}

static void add_lamp(ochre_context *gfx, const temple *scene, ochre_light light, float size, float darkness)
{
    float peak = fmaxf(light.color.x, fmaxf(light.color.y, light.color.z)) / 3;
    ochre_color tint = {light.color.x / peak, light.color.y / peak, light.color.z / peak, 1};
    ochre_mat4 bulb = ochre_mat4_place(light.position, ochre_vec3_scale(ochre_v3(size, size, size), darkness));
    ochre_draw_mesh_with(gfx, scene->ball, scene->glow, bulb, &(ochre_draw_options){.tint = &tint});
    light.color = ochre_vec3_scale(light.color, darkness);
    ochre_add_light(gfx, &light);
}

static void light_lamps(ochre_context *gfx, const temple *scene, float time, float darkness)
{
    ochre_light fire = {OCHRE_LIGHT_POINT, .position = {0, PLATFORM_HEIGHT + 1.5f, 0}, .range = 24, .shadows = true};
    fire.color = ochre_vec3_scale(ochre_v3(46, 19, 5), 1 + 0.08f * sinf(9 * time) * sinf(5.3f * time));
    add_lamp(gfx, scene, fire, 0.4f, darkness);

    for (int side = -1; side <= 1; side += 2) {
        ochre_light spot = {OCHRE_LIGHT_SPOT, {90, 150, 300}, {11 * (float)side, 8, 3}, .range = 30, .shadows = true};
        spot.direction = ochre_vec3_sub(ochre_v3(3 * (float)side, 0, 2 * sinf(0.4f * time)), spot.position);
        spot.inner_angle = 0.15f;
        spot.outer_angle = 0.3f;
        add_lamp(gfx, scene, spot, 0.2f, darkness);
    }
    for (int i = 0; i < 2 * AVENUE_ROWS; i++) {
        ochre_vec3 place = ochre_vec3_add(avenue_place(i), ochre_v3(0, 2, 0));
        add_lamp(gfx, scene, (ochre_light){OCHRE_LIGHT_POINT, {7, 4, 1.5f}, place, .range = 6, .shadows = true}, 0.25f,
                 darkness);
    }
    for (int i = 0; i < FIREFLIES; i++) {
        float angle = 2 * OCHRE_PI * scatter(i, 3) + 0.05f * time * (scatter(i, 4) - 0.5f);
        ochre_vec3 place = on_circle(angle, 7 + 24 * scatter(i, 5), 0.45f + 0.2f * sinf(time + (float)i));
        ochre_vec3 color = ochre_vec3_lerp(ochre_v3(0.3f, 0.26f, 0.03f), ochre_v3(0.05f, 0.25f, 0.3f), scatter(i, 6));
        add_lamp(gfx, scene, (ochre_light){OCHRE_LIGHT_POINT, color, place, .range = 1.6f}, 0.05f, darkness);
    }
}

static void draw(ochre_app *app)
{
    const temple *scene = app->user;
    ochre_camera camera = ochre_orbit_camera(&scene->orbit);
    ochre_set_camera(app->gfx, &camera);
    ochre_draw_batch(app->gfx, scene->buildings);
    float darkness = light_sky(app->gfx, scene);
    if (darkness > 0) light_lamps(app->gfx, scene, (float)app->time, darkness);
}

int main(int argc, char **argv)
{
    static temple scene = {.hour = 16.2f, .orbit = {{0, 1.8f, -1}, 0.45f, 0.24f, 16, 0.75f}};
    for (int i = 1; i + 1 < argc; i++)
        if (strcmp(argv[i], "--hour") == 0) scene.hour = strtof(argv[i + 1], NULL);
    return ochre_app_run(&(ochre_app_desc){
        .title = "Lighting", .init = init, .update = update, .draw = draw, .user = &scene, .argc = argc, .argv = argv});
}
