/* Wooded mountains, seen from above the valley. */
#include "content/landscape.h"
#include "scene.h"

#define FIELD_METRES 4096.0f
#define IMPOSTOR_METRES 100.0f

enum {
    TREES = 20000
};

typedef struct mountains {
    ochre_terrain ground;
    ochre_forest forest;
} mountains;

static ochre_result create(scene *scene)
{
    OCHRE_TRY(scene_allocate_state(scene, sizeof(mountains)));
    mountains *mountains = scene->state;
    OCHRE_TRY(landscape_create(scene->gfx, scene->options->n, FIELD_METRES, &mountains->ground));
    OCHRE_TRY(landscape_plant(scene->gfx, mountains->ground, ochre_rgb(52, 82, 44), TREES, IMPOSTOR_METRES,
                              &mountains->forest));
    OCHRE_TRY(landscape_flood(scene->gfx, FIELD_METRES, &scene->batch));
    landscape_set_sky(scene->gfx);
    scene->sun = landscape_sun();
    scene->sun.shadows = !scene->options->no_shadows;
    scene->target = ochre_v3(-130, 100, 1700);
    scene->size = 160;
    scene->z_near = 0.5f;
    return OCHRE_OK;
}

/* The common camera looks down too steeply to see the sky. */
static void draw(scene *scene, uint32_t frame)
{
    const mountains *mountains = scene->state;
    ochre_camera camera = scene_camera(scene, frame);
    camera.target.y = camera.position.y - 0.1f * scene->size;
    ochre_set_camera(scene->gfx, &camera);
    ochre_draw_terrain(scene->gfx, mountains->ground);
    ochre_draw_forest(scene->gfx, mountains->forest);
}

const scene_type terrain_scene = {
    .name = "terrain",
    .summary = "N by N heights with four layers, an atmosphere, sun cascades and 20,000 impostors",
    .default_n = 4097,
    .create = create,
    .draw = draw,
};
