/* From a misty lake to orbit, through one atmosphere. Drag to turn, Up and Down climb, Left and Right move the sun, and
 * G changes to a sky of three colours. `--hour H` and `--altitude A` set the start: try 12, 17.8 and 22, and 90000. */
#include <ochre/app.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LAND_SIDE = 768,
    GLOBE_RINGS = 384,
    GLOBE_SEGMENTS = 1024,
    GALAXY_ROWS = 512,
};

#define AIR_HEIGHT 6000.0f
#define PLANET_RADIUS (100 * AIR_HEIGHT)
#define LAND_WIDTH 6000.0f
#define PEAK_HEIGHT 420.0f
#define LOWEST_ALTITUDE 6.0f

typedef struct flight {
    float hour, altitude;
    bool is_gradient;
    ochre_orbit orbit;
    ochre_environment galaxy;
    ochre_mesh land, globe, ball, ring, rod;
    ochre_material rock, water, chrome, paint, gold, lamp;
} flight;

/* From 0 to 1, and smooth between whole coordinates. */
static float noise(float x, float y)
{
    float corners[4];
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t bits =
            ((uint32_t)(int)floorf(x) + i % 2) * 0x9e3779b9u ^ ((uint32_t)(int)floorf(y) + i / 2) * 0x7feb352du;
        bits = (bits ^ bits >> 15) * 0x85ebca6bu;
        corners[i] = (float)(bits >> 16) / 0xffff;
    }
    float across = ochre_smoothstep(0, 1, x - floorf(x));
    return ochre_lerp(ochre_lerp(corners[0], corners[1], across), ochre_lerp(corners[2], corners[3], across),
                      ochre_smoothstep(0, 1, y - floorf(y)));
}

/* Octaves of noise, each turned against the last. Ridged ones fold at their middle. */
static float fractal(float x, float y, bool is_ridged)
{
    float sum = 0;
    for (int octave = 1; octave <= 7; octave++) {
        float value = noise(x, y);
        sum += ldexpf(is_ridged ? 1 - fabsf(2 * value - 1) : value, -octave);
        float turned = 1.6f * x - 1.2f * y + 17;
        y = 1.2f * x + 1.6f * y + 5;
        x = turned;
    }
    return sum;
}

static ochre_color color_of(ochre_vec3 color)
{
    return (ochre_color){color.x, color.y, color.z, 1};
}

/* An island of mountains round a lake, with a valley that runs west to the setting sun. */
static float land_height(float x, float z)
{
    float distance = hypotf(x, z);
    float valley = ochre_smoothstep(0, 900, hypotf(fmaxf(x, 0), z + 160 * sinf(x / 330)));
    float rise = ochre_smoothstep(100, 1300, distance) * ochre_lerp(0.2f, 1, valley) *
                 (1 - ochre_smoothstep(0.4f, 0.5f, distance / LAND_WIDTH));
    return PEAK_HEIGHT * rise * powf(fractal(x / 700, z / 700, true), 2) - 12;
}

static ochre_result shape_land(ochre_geometry *land)
{
    static float heights[LAND_SIDE][LAND_SIDE];
    const float cell = LAND_WIDTH / (LAND_SIDE - 1);
    for (int row = 0; row < LAND_SIDE; row++)
        for (int column = 0; column < LAND_SIDE; column++)
            heights[row][column] =
                land_height((float)column * cell - LAND_WIDTH / 2, (float)row * cell - LAND_WIDTH / 2);
    OCHRE_TRY(ochre_geometry_heightfield(heights[0], LAND_SIDE, LAND_SIDE, cell, land));
    OCHRE_TRY(ochre_geometry_fill_color(land, (ochre_color){0}));
    for (uint32_t i = 0; i < land->vertex_count; i++) {
        float flatness = land->normals[i].y;
        float height = land->positions[i].y / PEAK_HEIGHT;
        float patch = fractal(land->positions[i].x / 90, land->positions[i].z / 90, false);
        ochre_vec3 green = ochre_vec3_lerp(ochre_v3(0.012f, 0.035f, 0.012f), ochre_v3(0.13f, 0.16f, 0.035f),
                                           ochre_smoothstep(0.45f, 0.6f, patch));
        ochre_vec3 rock = ochre_vec3_scale(ochre_v3(0.3f, 0.26f, 0.2f), patch);
        ochre_vec3 color = ochre_vec3_lerp(rock, green, ochre_smoothstep(0.7f, 0.8f, flatness - 0.4f * height));
        land->colors[i] = color_of(ochre_vec3_lerp(color, ochre_v3(0.85f, 0.87f, 0.9f),
                                                   ochre_smoothstep(0.85f, 0.92f, height + 0.5f * flatness)));
    }
    return OCHRE_OK;
}

static ochre_color globe_color(float x, float z)
{
    float height = fractal(x / 90000 + 3, z / 90000, false) * ochre_smoothstep(0, 30000, hypotf(x, z));
    float swirl = 1.2f * noise(x / 70000, z / 70000 + 9);
    float cloud = fractal(x / 26000 + swirl, z / 30000 - swirl, false) * ochre_smoothstep(0, 25000, hypotf(x, z));
    ochre_vec3 sea = ochre_vec3_lerp(ochre_v3(0.004f, 0.016f, 0.05f), ochre_v3(0.01f, 0.08f, 0.1f),
                                     ochre_smoothstep(0.48f, 0.54f, height));
    ochre_vec3 soil = ochre_vec3_lerp(ochre_v3(0.04f, 0.08f, 0.02f), ochre_v3(0.24f, 0.2f, 0.07f),
                                      ochre_smoothstep(0.55f, 0.7f, height));
    ochre_vec3 ground = ochre_vec3_lerp(sea, soil, ochre_smoothstep(0.535f, 0.545f, height));
    return color_of(ochre_vec3_lerp(ground, ochre_v3(0.8f, 0.9f, 1), powf(ochre_smoothstep(0.47f, 0.8f, cloud), 1.5f)));
}

/* The planet's surface, with its rings crowded towards the top, where the flight is. */
static ochre_result shape_globe(ochre_geometry *globe)
{
    OCHRE_TRY(ochre_geometry_sphere(GLOBE_RINGS, GLOBE_SEGMENTS, globe));
    OCHRE_TRY(ochre_geometry_fill_color(globe, (ochre_color){0}));
    for (uint32_t i = 0; i < globe->vertex_count; i++) {
        ochre_vec3 normal = globe->normals[i];
        float share = atan2f(hypotf(normal.x, normal.z), normal.y) / OCHRE_PI;
        float angle = OCHRE_PI * share * (0.1f + 0.9f * share * share * share);
        float turn = atan2f(normal.z, normal.x);
        normal = ochre_v3(sinf(angle) * cosf(turn), cosf(angle), sinf(angle) * sinf(turn));
        globe->normals[i] = normal;
        globe->positions[i] = ochre_vec3_scale(ochre_v3(normal.x, normal.y - 1, normal.z), PLANET_RADIUS);
        globe->colors[i] = globe_color(angle * PLANET_RADIUS * cosf(turn), angle * PLANET_RADIUS * sinf(turn));
    }
    return OCHRE_OK;
}

/* A band of light with lanes of dust, across the western sky. */
static ochre_result paint_galaxy(ochre_context *gfx, ochre_environment *out)
{
    static ochre_color texels[GALAXY_ROWS][2 * GALAXY_ROWS];
    for (int row = 0; row < GALAXY_ROWS; row++) {
        for (int column = 0; column < 2 * GALAXY_ROWS; column++) {
            float polar = OCHRE_PI * ((float)row + 0.5f) / GALAXY_ROWS;
            float turn = OCHRE_PI * ((float)column + 0.5f) / GALAXY_ROWS;
            ochre_vec3 at = {-sinf(polar) * cosf(turn), cosf(polar), -sinf(polar) * sinf(turn)};
            float across = ochre_vec3_dot(at, ochre_v3(0.17f, 0.8f, 0.57f)) / 0.12f;
            float along = 9 * ochre_vec3_dot(at, ochre_v3(0, 0.57f, -0.8f)) + 4 * at.x;
            float clouds = 2 * fractal(along + 30, across, false);
            float dust = ochre_smoothstep(0.4f, 0.65f, fractal(1.5f * along, 2 * across + 20, false)) *
                         expf(-4 * across * across);
            ochre_vec3 color =
                ochre_vec3_lerp(ochre_v3(0.2f, 0.35f, 1), ochre_v3(0.6f, 0.65f, 1), expf(-2 * across * across));
            texels[row][column] =
                color_of(ochre_vec3_scale(color, expf(-across * across) * clouds * clouds * (1 - 0.9f * dust)));
        }
    }
    ochre_image image = {2 * GALAXY_ROWS, GALAXY_ROWS, OCHRE_RGBA32F, .pixels = texels};
    return ochre_environment_create(gfx, &image, &(ochre_environment_desc){.size = 64}, out);
}

/* Does nothing after a failure. */
static void add_mesh(ochre_context *gfx, ochre_result shaped, ochre_geometry *shape, ochre_mesh *out,
                     ochre_result *result)
{
    if (*result == OCHRE_OK) *result = shaped;
    if (*result == OCHRE_OK) *result = ochre_mesh_create(gfx, shape, out);
    ochre_geometry_free(shape);
}

static ochre_result make_materials(ochre_context *gfx, flight *scene)
{
    const struct {
        ochre_material *handle;
        ochre_color color;
        float metallic, roughness;
        ochre_vec3 emissive;
    } kinds[] = {
        {&scene->rock, {1, 1, 1, 1}, 0, 0.95f},
        {&scene->water, {0.004f, 0.016f, 0.03f, 1}, 0, 0.1f},
        {&scene->chrome, {0.9f, 0.9f, 0.9f, 1}, 1, 0.06f},
        {&scene->paint, {0.8f, 0.8f, 0.78f, 1}, 0, 0.4f},
        {&scene->gold, {1, 0.72f, 0.3f, 1}, 1, 0.35f},
        {&scene->lamp, {0, 0, 0, 1}, 0, 1, {3, 1.2f, 0.35f}},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        ochre_material_desc desc = ochre_material_default();
        desc.base_color = kinds[i].color;
        desc.metallic = kinds[i].metallic;
        desc.roughness = kinds[i].roughness;
        desc.emissive = kinds[i].emissive;
        OCHRE_TRY(ochre_material_create(gfx, &desc, kinds[i].handle));
    }
    return OCHRE_OK;
}

static ochre_result init(ochre_app *app)
{
    flight *scene = app->user;
    ochre_geometry shape = {0};
    ochre_result result = make_materials(app->gfx, scene);
    if (result == OCHRE_OK) result = paint_galaxy(app->gfx, &scene->galaxy);
    add_mesh(app->gfx, shape_land(&shape), &shape, &scene->land, &result);
    add_mesh(app->gfx, shape_globe(&shape), &shape, &scene->globe, &result);
    add_mesh(app->gfx, ochre_geometry_cylinder(64, &shape), &shape, &scene->rod, &result);
    add_mesh(app->gfx, ochre_geometry_sphere(48, 96, &shape), &shape, &scene->ball, &result);
    add_mesh(app->gfx, ochre_geometry_torus(0.035f, 24, 128, &shape), &shape, &scene->ring, &result);
    return result;
}

static void update(ochre_app *app)
{
    flight *scene = app->user;
    const ochre_switch *keys = app->input.keys;
    scene->hour += app->delta * (float)(keys[OCHRE_KEY_RIGHT].down - keys[OCHRE_KEY_LEFT].down);
    scene->altitude *= expf(1.5f * app->delta * (float)(keys[OCHRE_KEY_UP].down - keys[OCHRE_KEY_DOWN].down));
    scene->altitude = fminf(fmaxf(scene->altitude, LOWEST_ALTITUDE), 4 * PLANET_RADIUS);
    scene->is_gradient ^= keys[OCHRE_KEY_G].pressed;
    ochre_orbit_update(&scene->orbit, app);
    scene->orbit.target = ochre_v3(0, scene->altitude, 0);
    app->quit = keys[OCHRE_KEY_ESCAPE].pressed;
}

static void set_weather(ochre_context *gfx, const flight *scene)
{
    float angle = (scene->hour - 12) * OCHRE_PI / 12;
    ochre_vec3 to_sun = {-sinf(angle), 0.75f * cosf(angle), 0.66f * cosf(angle)};
    float day = ochre_smoothstep(-0.1f, 0.3f, to_sun.y);
    float night = 1 - ochre_smoothstep(-0.2f, -0.05f, to_sun.y);
    ochre_add_light(gfx, &(ochre_light){.color = {3.2f, 3.1f, 3},
                                        .direction = ochre_vec3_scale(to_sun, -1),
                                        .shadows = true,
                                        .shadow_distance = LAND_WIDTH / 2});
    if (night > 0) {
        ochre_vec3 moonlight = ochre_vec3_scale(ochre_v3(0.1f, 0.15f, 0.26f), night);
        ochre_add_light(gfx, &(ochre_light){.color = moonlight, .direction = {-0.3f, -0.5f, -0.8f}});
    }

    ochre_sky sky = ochre_sky_default();
    sky.stars = 0.8f + night;
    sky.space = scene->galaxy;
    sky.space_intensity = ochre_lerp(0.004f, 0.045f, night);
    sky.ground = ochre_v3(0.04f, 0.06f, 0.1f);
    if (scene->is_gradient)
        sky.vacuum = ochre_smoothstep(0, AIR_HEIGHT, scene->altitude);
    else
        sky.atmosphere = ochre_atmosphere_default(AIR_HEIGHT);
    sky.atmosphere.intensity = ochre_lerp(2.8f, 1.4f, ochre_smoothstep(0, 5 * AIR_HEIGHT, scene->altitude));
    sky.atmosphere.night = ochre_vec3_scale(ochre_v3(0.009f, 0.014f, 0.026f), night);
    ochre_set_sky(gfx, &sky);

    ochre_vec3 mist = ochre_vec3_lerp(ochre_v3(0.014f, 0.02f, 0.035f), ochre_v3(0.45f, 0.53f, 0.62f), day * day);
    float near_ground = 1 - ochre_smoothstep(100, 1000, scene->altitude);
    ochre_fog fog = {mist, .density = 3e-4f * near_ground, .height = 5, .height_falloff = 0.04f};
    ochre_set_fog(gfx, near_ground > 0 ? &fog : NULL);

    ochre_view view = ochre_view_default();
    view.show_environment = true;
    view.samples = 4;
    view.bloom.strength = 0.1f;
    view.reflections.strength = near_ground;
    view.reflections.distance = LAND_WIDTH / 2;
    view.exposure = ochre_lerp(1.7f, 1.3f, day) + night / 2;
    ochre_set_view(gfx, &view);
}

static void draw_craft(ochre_context *gfx, const flight *scene, float time)
{
    ochre_mat4 craft = ochre_mat4_trs(scene->orbit.target, ochre_quat_euler(0.6f, 0.3f, 0.2f), ochre_v3(1, 1, 1));
    ochre_draw_mesh(gfx, scene->ball, scene->chrome, ochre_mat4_mul(craft, ochre_mat4_scale(ochre_v3(2, 2, 2))));
    ochre_draw_mesh(gfx, scene->ring, scene->paint, ochre_mat4_mul(craft, ochre_mat4_scale(ochre_v3(5, 5, 5))));
    for (int i = 0; i < 3; i++) {
        ochre_mat4 spoke =
            ochre_mat4_mul(craft, ochre_mat4_rotate((float)i * 2 * OCHRE_PI / 3 + 0.2f * time, ochre_v3(0, 1, 0)));
        ochre_quat lying = ochre_quat_axis_angle(ochre_v3(1, 0, 0), OCHRE_PI / 2);
        ochre_draw_mesh(
            gfx, scene->rod, scene->gold,
            ochre_mat4_mul(spoke, ochre_mat4_trs(ochre_v3(0, 0, 1.7f), lying, ochre_v3(0.14f, 1.6f, 0.14f))));
        ochre_mat4 lamp =
            ochre_mat4_mul(spoke, ochre_mat4_trs(ochre_v3(0, 0.3f, 2.5f), lying, ochre_v3(0.14f, 0.14f, 0.14f)));
        ochre_draw_mesh(gfx, scene->ball, scene->lamp, lamp);
        ochre_add_light(
            gfx, &(ochre_light){OCHRE_LIGHT_POINT, {0.3f, 0.14f, 0.05f}, ochre_mat4_column(lamp, 3), .range = 5});
    }
}

static void draw(ochre_app *app)
{
    const flight *scene = app->user;
    /* The view dips as the horizon does. */
    ochre_orbit orbit = scene->orbit;
    orbit.pitch += 1.2f * acosf(PLANET_RADIUS / (PLANET_RADIUS + scene->altitude));
    ochre_camera camera = ochre_orbit_camera(&orbit);
    ochre_set_camera(app->gfx, &camera);
    set_weather(app->gfx, scene);

    ochre_draw_mesh(app->gfx, scene->land, scene->rock, ochre_mat4_identity());
    ochre_draw_mesh(app->gfx, scene->globe, scene->rock, ochre_mat4_translate(ochre_v3(0, -2, 0)));
    ochre_draw_mesh(app->gfx, scene->rod, scene->water,
                    ochre_mat4_scale(ochre_v3(0.8f * LAND_WIDTH, 0.1f, 0.8f * LAND_WIDTH)));
    draw_craft(app->gfx, scene, (float)app->time);
}

int main(int argc, char **argv)
{
    static flight scene = {
        .hour = 17.3f, .altitude = 70, .orbit = {.yaw = 1.25f, .pitch = 0, .distance = 17, .fov_y = 0.8f}};
    for (int i = 1; i + 1 < argc; i++) {
        if (strcmp(argv[i], "--hour") == 0) scene.hour = strtof(argv[i + 1], NULL);
        if (strcmp(argv[i], "--altitude") == 0) scene.altitude = strtof(argv[i + 1], NULL);
    }
    return ochre_app_run(&(ochre_app_desc){
        .title = "Space", .init = init, .update = update, .draw = draw, .user = &scene, .argc = argc, .argv = argv});
}
