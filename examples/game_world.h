/* The game's level: the valley at dusk, its lake, and a row of lamps along the shore. Lengths are metres. */
#pragma once

#include "content/landscape.h"

enum {
    LAMP_COUNT = 12,
    LAMPS_LIT_AT_FIRST = 3,
    WORLD_SAMPLES = 1025,
    WORLD_TREES = 22000,
};

static const float WORLD_METRES = 2048;
static const float IMPOSTOR_METRES = 110;
static const float LAMP_SPACING_METRES = 11;
static const float LAMP_HEIGHT_METRES = 2.7f;
static const ochre_vec3 LAKE_CENTER = {140, LANDSCAPE_SHORE, 600};
static const ochre_vec3 LAMP_CANDELA = {42, 22, 7};
static const ochre_light SUN = {
    .color = {3.4f, 1.5f, 0.7f}, .direction = {0.85f, -0.2f, 0.5f}, .shadows = true, .shadow_distance = 1500};

typedef struct lamp {
    ochre_vec3 foot;
    bool is_lit;
} lamp;

typedef struct world {
    ochre_terrain ground;
    ochre_forest forest;
    ochre_material water, iron, lit_glass, dark_glass;
    ochre_probe lake;
    lamp lamps[LAMP_COUNT];
} world;

static inline ochre_result world_create_materials(ochre_context *gfx, world *world)
{
    ochre_material_desc water = ochre_material_default();
    water.base_color = ochre_rgb(26, 66, 88);
    water.roughness = 0.06f;
    water.no_shadow = true;
    water.uniforms[0] = 0.006f; /* the ripples' steepness */
    OCHRE_TRY(ochre_shader_load(gfx, EXAMPLES "/shaders/water.glsl", &water.shader));
    OCHRE_TRY(ochre_material_create(gfx, &water, &world->water));

    ochre_material_desc desc = ochre_material_default();
    desc.base_color = ochre_rgb(52, 50, 50);
    desc.roughness = 0.45f;
    OCHRE_TRY(ochre_material_create(gfx, &desc, &world->iron));
    desc.base_color = ochre_rgb(190, 196, 200);
    OCHRE_TRY(ochre_material_create(gfx, &desc, &world->dark_glass));
    desc.emissive = ochre_v3(9, 4, 1);
    return ochre_material_create(gfx, &desc, &world->lit_glass);
}

/* Each stands where a walk west from the middle of the lake has been on land for a few steps. */
static inline void world_place_lamps(ochre_context *gfx, world *world)
{
    for (int i = 0; i < LAMP_COUNT; i++) {
        ochre_vec3 foot = {LAKE_CENTER.x, 0, LAKE_CENTER.z - LAMP_SPACING_METRES * (float)i};
        while (foot.y < LANDSCAPE_SHORE)
            foot = landscape_ground(gfx, world->ground, foot.x - 0.25f, foot.z);
        world->lamps[i] = (lamp){landscape_ground(gfx, world->ground, foot.x - 3, foot.z), i < LAMPS_LIT_AT_FIRST};
    }
}

static inline void world_set_dusk(ochre_context *gfx)
{
    ochre_sky sky = ochre_sky_default();
    sky.zenith = ochre_v3(0.07f, 0.13f, 0.32f);
    sky.horizon = ochre_v3(0.95f, 0.5f, 0.32f);
    sky.ground = ochre_v3(0.03f, 0.035f, 0.04f);
    ochre_set_sky(gfx, &sky);
    ochre_set_fog(gfx, &(ochre_fog){.color = {0.2f, 0.19f, 0.3f}, .density = 0.0008f});

    ochre_view view = ochre_get_view(gfx);
    view.show_environment = true;
    view.bloom.strength = 0.3f;
    view.reflections.strength = 1;
    view.vignette = 0.25f;
    ochre_set_view(gfx, &view);
}

static inline void world_draw_lamp(ochre_context *gfx, const world *world, const lamp *lamp, float time)
{
    static const struct {
        ochre_shape shape;
        float height;
        ochre_vec3 size;
    } IRONWORK[] = {
        {OCHRE_SHAPE_CYLINDER, 0.1f, {0.2f, 0.8f, 0.2f}},
        {OCHRE_SHAPE_CONE, 0.7f, {0.2f, 0.4f, 0.2f}},
        {OCHRE_SHAPE_CYLINDER, 1.27f, {0.05f, 2.5f, 0.05f}},
        {OCHRE_SHAPE_CONE, 2.94f, {0.56f, 0.2f, 0.56f}},
    };
    for (size_t i = 0; i < sizeof IRONWORK / sizeof IRONWORK[0]; i++) {
        ochre_vec3 center = ochre_vec3_add(lamp->foot, ochre_v3(0, IRONWORK[i].height, 0));
        ochre_draw_mesh(gfx, ochre_get_shape(gfx, IRONWORK[i].shape), world->iron,
                        ochre_mat4_place(center, IRONWORK[i].size));
    }
    ochre_vec3 flame = ochre_vec3_add(lamp->foot, ochre_v3(0, LAMP_HEIGHT_METRES, 0));
    ochre_draw_mesh(gfx, ochre_get_shape(gfx, OCHRE_SHAPE_SPHERE), lamp->is_lit ? world->lit_glass : world->dark_glass,
                    ochre_mat4_place(flame, ochre_v3(0.34f, 0.38f, 0.34f)));
    if (!lamp->is_lit) return;
    ochre_vec3 color = ochre_vec3_scale(LAMP_CANDELA, 1 + 0.06f * sinf(9 * time + flame.z) * sinf(5.3f * time));
    ochre_add_light(gfx, &(ochre_light){OCHRE_LIGHT_POINT, color, flame, .range = 14, .shadows = true});
}

/* What a map shows. Set the camera first. */
static inline void world_draw_land(ochre_context *gfx, const world *world)
{
    ochre_draw_terrain(gfx, world->ground);
    ochre_draw_forest(gfx, world->forest);
    ochre_draw_mesh(gfx, ochre_get_shape(gfx, OCHRE_SHAPE_PLANE), world->water,
                    ochre_mat4_place(ochre_v3(0, LANDSCAPE_SHORE, 0), ochre_v3(WORLD_METRES, 1, WORLD_METRES)));
}

static inline void world_draw_in_sunlight(ochre_context *gfx, void *world)
{
    ochre_add_light(gfx, &SUN);
    world_draw_land(gfx, world);
}

static inline void world_draw(ochre_context *gfx, world *world, float time)
{
    world_draw_in_sunlight(gfx, world);
    ochre_add_probe(gfx, world->lake, 1);
    for (int i = 0; i < LAMP_COUNT; i++)
        world_draw_lamp(gfx, world, &world->lamps[i], time);
}

static inline ochre_result world_create(ochre_context *gfx, world *world)
{
    OCHRE_TRY(landscape_create(gfx, WORLD_SAMPLES, WORLD_METRES, &world->ground));
    OCHRE_TRY(landscape_plant(gfx, world->ground, ochre_rgb(52, 82, 44), WORLD_TREES, IMPOSTOR_METRES, &world->forest));
    OCHRE_TRY(world_create_materials(gfx, world));
    world_place_lamps(gfx, world);
    world_set_dusk(gfx);

    /* A probe as thin as the water gives it the mountains that are off the screen. */
    ochre_probe_desc probe = {ochre_vec3_add(LAKE_CENTER, ochre_v3(0, 1, 0)),
                              .extent = {WORLD_METRES, 0.01f, WORLD_METRES}, .offset = {0, -1, 0}, .resolution = 128};
    OCHRE_TRY(ochre_probe_create(gfx, &probe, &world->lake));
    return ochre_bake_probes(gfx, &world->lake, 1, world_draw_in_sunlight, world);
}
