/* The game's level: the valley from dusk on, its lake, and a row of lamps along the shore. Lengths are metres. */
#pragma once

#include "content/character.h"
#include "content/landscape.h"

enum {
    LAMP_COUNT = 12,
    LAMPS_LIT_AT_FIRST = 3,
    WORLD_SAMPLES = 1025,
    WORLD_TREES = 22000,
};

enum {
    SCENERY,
    ACTORS, /* a layer that footprints and the torch ignore */
};

/* With these, what moves needs no matrix from the last frame. */
enum {
    HERO_ID = 1,
    TORCH_ID,
};

/* A lantern that throws most of its light outwards and down. A real one's file comes from its maker. */
static const char LANTERN_IES[] = "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 7 1 1 2 0 0 0\n1 1 0\n"
                                  "0 30 60 90 120 150 180\n0\n30 40 60 35 12 4 0\n";

static const float WORLD_METRES = 2048;
static const float IMPOSTOR_METRES = 110;
static const float LAMP_SPACING_METRES = 11;
static const float LAMP_HEIGHT_METRES = 2.7f;
static const ochre_vec3 LAKE_CENTER = {140, LANDSCAPE_SHORE, 600};
static const ochre_vec3 LAMP_COLOR = {1, 0.52f, 0.17f};
static const float FIRST_HOUR = 17.4f;
static const float HOURS_BETWEEN_BAKES = 0.25f;

typedef struct lamp {
    ochre_vec3 foot;
    bool is_lit;
} lamp;

typedef struct world {
    ochre_terrain ground;
    ochre_forest forest;
    ochre_material water, iron, lit_glass, dark_glass, pennant;
    ochre_mesh cloth;
    ochre_ies lantern;
    ochre_emitter smoke;
    ochre_model statue;
    ochre_probe lake;
    float hour, baked_hour;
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

    ochre_material_desc cloth = ochre_material_default();
    cloth.base_color = ochre_rgb(170, 50, 30);
    cloth.double_sided = true;
    cloth.vertex_bound = 0.2f;
    OCHRE_TRY(ochre_shader_load(gfx, EXAMPLES "/shaders/flag.glsl", &cloth.shader));
    OCHRE_TRY(ochre_material_create(gfx, &cloth, &world->pennant));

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

static inline ochre_result world_create_smoke(ochre_context *gfx, world *world)
{
    ochre_vec3 near = world->lamps[1].foot;
    ochre_emitter_desc desc = ochre_emitter_default();
    desc.position = landscape_ground(gfx, world->ground, near.x - 2, near.z);
    desc.rate = 10;
    desc.lifetime = 7;
    desc.velocity = ochre_v3(0.15f, 0.7f, 0);
    desc.spread = 0.25f;
    desc.keys[0] = (ochre_life_key){0, 0.3f, {0.8f, 0.8f, 0.8f, 0.35f}};
    desc.keys[1] = (ochre_life_key){1, 2.5f, {0.8f, 0.8f, 0.8f, 0}};
    OCHRE_TRY(ochre_emitter_create(gfx, &desc, &world->smoke));
    ochre_emitter_advance(gfx, world->smoke, desc.lifetime);
    return OCHRE_OK;
}

/* The game does not wait for it. ochre_model_stream does the same for a file. */
static inline ochre_result world_stream_statue(ochre_context *gfx, world *world)
{
    ochre_asset *asset;
    OCHRE_TRY(character_create(false, &asset));
    ochre_result result =
        ochre_model_stream_asset(gfx, asset, &(ochre_model_desc){.compress_textures = true}, &world->statue);
    ochre_asset_free(asset);
    return result;
}

static inline void world_set_air(ochre_context *gfx)
{
    ochre_sky sky = ochre_sky_default();
    sky.zenith = ochre_v3(0.07f, 0.15f, 0.4f);
    sky.horizon = ochre_v3(0.8f, 0.6f, 0.5f);
    sky.ground = ochre_v3(0.03f, 0.035f, 0.04f);
    sky.clouds.coverage = 0.3f;
    sky.clouds.wind = ochre_v3(0.006f, 0, 0.002f);
    sky.night.enabled = true;
    ochre_set_sky(gfx, &sky);
    ochre_set_fog(gfx, &(ochre_fog){.density = 0.0004f, .sky = 1});

    ochre_volumetric_fog mist = ochre_volumetric_fog_default();
    mist.density = 0.004f;
    mist.height = LANDSCAPE_SHORE;
    mist.height_falloff = 0.12f;
    mist.lamps = 6;
    ochre_set_volumetric_fog(gfx, &mist);
}

static inline void world_set_view(ochre_context *gfx)
{
    ochre_view view = ochre_get_view(gfx);
    view.show_environment = true;
    view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    view.render_scale = 0.75f;
    view.sharpen = 0.2f;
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
    ochre_quat upright = ochre_quat_axis_angle(ochre_v3(1, 0, 0), OCHRE_PI / 2);
    ochre_draw_mesh(
        gfx, world->cloth, world->pennant,
        ochre_mat4_trs(ochre_vec3_add(lamp->foot, ochre_v3(0.37f, 2.15f, 0)), upright, ochre_v3(0.7f, 0.7f, 0.4f)));
    if (!lamp->is_lit) return;
    float flicker = 1 + 0.06f * sinf(9 * time + flame.z) * sinf(5.3f * time);
    ochre_add_light(gfx,
                    &(ochre_light){OCHRE_LIGHT_POINT, ochre_vec3_scale(LAMP_COLOR, flicker * world->lantern.candela),
                                   flame, .range = 14, .shadows = true, .profile = world->lantern.profile});
}

/* What a map shows. Set the camera first. */
static inline void world_draw_land(ochre_context *gfx, const world *world)
{
    ochre_draw_terrain(gfx, world->ground);
    ochre_draw_forest(gfx, world->forest);
    ochre_draw_mesh(gfx, ochre_get_shape(gfx, OCHRE_SHAPE_PLANE), world->water,
                    ochre_mat4_place(ochre_v3(0, LANDSCAPE_SHORE, 0), ochre_v3(WORLD_METRES, 1, WORLD_METRES)));
}

static inline void world_draw_in_sunlight(ochre_context *gfx, void *user)
{
    const world *world = user;
    float angle = (world->hour - 6) * OCHRE_PI / 12;
    ochre_vec3 from_sun = {-0.85f * cosf(angle), -sinf(angle), -0.5f * cosf(angle)};
    ochre_add_light(
        gfx,
        &(ochre_light){.color = {3.4f, 3.1f, 2.8f}, .direction = from_sun, .shadows = true, .shadow_distance = 1500});
    world_draw_land(gfx, world);
}

/* A probe as thin as the water gives it the mountains that are off the screen. */
static inline void world_reflect_shore(ochre_context *gfx, world *world)
{
    if (world->hour - world->baked_hour > HOURS_BETWEEN_BAKES &&
        ochre_bake_probes(gfx, &world->lake, 1, world_draw_in_sunlight, world) == OCHRE_OK)
        world->baked_hour = world->hour;
    ochre_add_probe(gfx, world->lake, 1);
}

static inline void world_draw(ochre_context *gfx, world *world, float time)
{
    world_reflect_shore(gfx, world);
    world_draw_in_sunlight(gfx, world);
    ochre_mat4 over_lake = ochre_mat4_place(ochre_vec3_add(LAKE_CENTER, ochre_v3(0, 0, -90)), ochre_v3(120, 8, 160));
    ochre_add_fog_volume(gfx, &(ochre_fog_volume){OCHRE_FOG_ELLIPSOID, over_lake, 0.02f, {1, 1, 1}, 0.8f});
    ochre_draw_emitter(gfx, world->smoke, &(ochre_particle_style){.soft = 0.3f, .lit = true, .forward = 0.3f});
    ochre_vec3 beside = world->lamps[3].foot;
    ochre_draw_model_with(
        gfx, world->statue,
        ochre_mat4_place(landscape_ground(gfx, world->ground, beside.x - 3, beside.z), ochre_v3(2.5f, 2.5f, 2.5f)),
        &(ochre_model_options){.tint = &(ochre_color){0.35f, 0.35f, 0.33f, 1}});
    for (int i = 0; i < LAMP_COUNT; i++)
        world_draw_lamp(gfx, world, &world->lamps[i], time);
}

static inline ochre_result world_create(ochre_context *gfx, world *world)
{
    OCHRE_TRY(landscape_create(gfx, WORLD_SAMPLES, WORLD_METRES, &world->ground));
    OCHRE_TRY(landscape_add_detail(gfx, world->ground));
    OCHRE_TRY(landscape_plant(gfx, world->ground, ochre_rgb(52, 82, 44), WORLD_TREES, IMPOSTOR_METRES, &world->forest));
    OCHRE_TRY(world_create_materials(gfx, world));
    world_place_lamps(gfx, world);
    world_set_air(gfx);
    world_set_view(gfx);
    world->hour = FIRST_HOUR;

    ochre_probe_desc probe = {ochre_vec3_add(LAKE_CENTER, ochre_v3(0, 1, 0)),
                              .extent = {WORLD_METRES, 0.01f, WORLD_METRES}, .offset = {0, -1, 0}, .resolution = 128};
    OCHRE_TRY(ochre_probe_create(gfx, &probe, &world->lake));
    ochre_geometry cloth = {0};
    OCHRE_TRY(ochre_geometry_plane(16, &cloth));
    ochre_result result = ochre_mesh_create(gfx, &cloth, &world->cloth);
    ochre_geometry_free(&cloth);
    OCHRE_TRY(result);
    OCHRE_TRY(ochre_ies_decode(gfx, LANTERN_IES, sizeof LANTERN_IES - 1, "lantern", &world->lantern));
    OCHRE_TRY(world_create_smoke(gfx, world));
    return world_stream_statue(gfx, world);
}
