/* What a benchmark scene is, and the parts that scenes share. A new scene is a scene_type, and a row in main.c. */
#pragma once

#include "options.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define FRAME_SECONDS (1 / 60.0f) /* scenes move by frame, not by the clock, so that every run draws the same */
#define FOV_Y (OCHRE_PI / 3)
#define GRID_PITCH_METRES 2.0f
#define DAY_SKY ((ochre_color){0.25f, 0.4f, 0.7f, 1})
#define DAY_AMBIENT 0.2f
#define CUBES_GRID ((grid){.columns = 6, .rows = 4})

typedef struct scene {
    ochre_context *gfx;
    const options *options;

    /* Set by `create`. The camera and the sun's shadow are fitted to them. */
    ochre_vec3 target;
    float size;   /* across what there is to see */
    float radius; /* round the target, of everything */
    float z_near, z_far;

    ochre_light sun;    /* none if it is black */
    ochre_batch batch;  /* drawn in every frame, if there is one */
    ochre_target array; /* drawn into in place of the frame, if there is one */
    void *state;        /* the scene's own; released with free() */
} scene;

/* A change to the view, whose cost is reported by itself. */
typedef struct scene_effect {
    const char *name;
    void (*turn_on)(ochre_view *view);
} scene_effect;

enum {
    MAX_SCENE_EFFECTS = 16
};

typedef struct scene_type {
    const char *name, *summary;
    uint32_t default_n;
    uint32_t width, height;                  /* zero: 1920 by 1080 */
    scene_effect effects[MAX_SCENE_EFFECTS]; /* up to the first with no name */
    bool loads_file;                         /* it needs --file, and reports load_ms */
    ochre_result (*create)(scene *scene);
    ochre_camera (*camera)(const scene *scene, uint32_t frame); /* null: scene_camera */
    void (*draw)(scene *scene, uint32_t frame);                 /* what the sun and the batch leave; may be null */
    ochre_result (*bake)(scene *scene);                         /* after `create`, and again for bake_ms; may be null */
    void (*destroy)(scene *scene);                              /* may be null; also called after `create` has failed */
    ochre_result (*report)(scene *scene);                   /* prints more members for the last frame; may be null */
    ochre_result (*stream)(scene *scene, ochre_model *out); /* starts a model on its way, for worst_ms; may be null */

    /* For a scene that draws no frames: each replaces the usual way. */
    ochre_result (*step)(scene *scene, uint32_t frame);
    ochre_result (*save)(scene *scene);
} scene_type;

extern const scene_type instances_scene, dense_scene, lights_scene, shadows_scene, submit_scene, glass_scene,
    model_scene, terrain_scene, crowd_scene, particles_scene, fog_scene, post_scene, effects_scene, probes_scene,
    city_scene, lod_scene, views_scene, empty_scene, distinct_scene, foliage_scene, cloth_scene, video_scene,
    readback_scene, hud_scene, minimap_scene, environment_scene, mesh_scene, impostor_scene, level_scene, game_scene,
    copies_scene, rays_scene, trace_scene, live_scene, swarm_scene, worlds_scene, upscale_scene, stream_scene;

/* Zeroed memory, or null after a complaint. */
void *scene_allocate(size_t count, size_t size);
ochre_result scene_allocate_state(scene *scene, size_t size);

/* Lights the scene by day: a sun with one shadow map, and a blue sky. Call it once the scene has its size. */
void scene_set_day(scene *scene);
ochre_light scene_sun(const scene *scene);
void scene_set_sky(scene *scene, ochre_color background, float ambient);

/* Looks down at the target, and sways so that no frame repeats the last. */
ochre_camera scene_camera(const scene *scene, uint32_t frame);

/* From 0 to 1. The same seed gives the same value as in the peers' benchmarks. */
float scene_random(uint32_t seed);

/* A lamp has the eight seeds from LAMP_SEED + 8 * index, and its colour takes the third to the fifth. */
#define LAMP_SEED 0x1000000u
ochre_vec3 scene_lamp_color(uint32_t index);

/* Uploads a shape's positions and normals, and frees it. `made` is the result of the call that made it. */
ochre_result scene_upload(scene *scene, ochre_result made, ochre_geometry *shape, ochre_mesh *out);

enum {
    PALETTE_SIZE = 8
};

/* The objects' materials: plastics and metals. */
ochre_material_desc scene_palette(uint32_t index);
ochre_result scene_make_palette(scene *scene, ochre_material out[PALETTE_SIZE]);

/* Places in rows on a floor, centred on the origin. */
typedef struct grid {
    uint32_t columns, rows;
    float pitch; /* zero: GRID_PITCH_METRES */
} grid;

grid grid_square(uint32_t count);
ochre_vec3 grid_place(grid grid, uint32_t index);

/* Fits the scene to the grid, and returns the transform of a unit plane that is its floor. */
ochre_mat4 scene_fit_floor(scene *scene, grid grid);
ochre_material_desc scene_floor_material(void);

/* Fits the scene to the grid, and makes its batch from `count` items and the floor. `items` has room for one more. */
ochre_result scene_set_floor(scene *scene, grid grid, ochre_batch_item *items, uint32_t count);

typedef enum field_kind {
    FIELD_MIXED, /* cubes, and spheres of 120 triangles */
    FIELD_CUBES,
    FIELD_DENSE, /* spheres of 20,000 triangles */
    FIELD_ROCKS, /* rough ones of a million, with automatic levels of detail */
} field_kind;

typedef struct field_object {
    bool is_cube;      /* otherwise the field's ball */
    uint32_t material; /* in the palette */
    ochre_mat4 world_from_mesh;
} field_object;

field_object field_object_at(grid grid, field_kind kind, uint32_t index);
ochre_result field_make_ball(field_kind kind, ochre_geometry *out);

/* The floor, with an object on each of the grid's first `count` places. */
ochre_result scene_set_field(scene *scene, grid grid, field_kind kind, uint32_t count);

/* 24 cubes by day: the base of the scenes that measure work on pixels. */
ochre_result scene_set_cubes(scene *scene);
