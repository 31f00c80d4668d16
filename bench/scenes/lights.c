/* Many lights over a field of objects. */
#include "scene.h"

#include <math.h>

#define LAMP_CANDELA 18.0f
#define FULL_BRIGHTNESS_LAMPS 320.0f /* more than this share their light, so that the picture does not burn out */

enum {
    LIGHTS_OBJECTS = 2000,
    SHADOWS_OBJECTS = 10000,
    SHADOWS_CASCADES = 4,
};

/* Of a random colour, somewhere over the field. */
static ochre_light random_lamp(const scene *scene, uint32_t index, float height, float candela, float range)
{
    uint32_t seed = LAMP_SEED + 8 * index;

    return (ochre_light){
        .type = OCHRE_LIGHT_POINT,
        .position = {(scene_random(seed) - 0.5f) * scene->size, height, (scene_random(seed + 1) - 0.5f) * scene->size},
        .color = ochre_vec3_scale(scene_lamp_color(index), candela),
        .range = range,
    };
}

static ochre_result create_lights(scene *scene)
{
    uint32_t count = scene->options->n;
    OCHRE_TRY(scene_set_field(scene, grid_square(LIGHTS_OBJECTS), FIELD_MIXED, LIGHTS_OBJECTS));
    OCHRE_TRY(scene_allocate_state(scene, count * sizeof(ochre_light)));
    scene_set_sky(scene, (ochre_color){0.01f, 0.01f, 0.02f, 1}, 0.015f);
    float candela = LAMP_CANDELA * FULL_BRIGHTNESS_LAMPS / fmaxf((float)count, FULL_BRIGHTNESS_LAMPS);
    ochre_light *lamps = scene->state;
    for (uint32_t i = 0; i < count; i++)
        lamps[i] = random_lamp(scene, i, 2, candela, 6);
    return OCHRE_OK;
}

static void draw_lights(scene *scene, uint32_t frame)
{
    (void)frame;
    const ochre_light *lamps = scene->state;
    for (uint32_t i = 0; i < scene->options->n; i++)
        ochre_add_light(scene->gfx, &lamps[i]);
}

static ochre_result create_shadows(scene *scene)
{
    OCHRE_TRY(scene_set_field(scene, grid_square(SHADOWS_OBJECTS), FIELD_MIXED, SHADOWS_OBJECTS));
    scene_set_day(scene);
    scene_set_sky(scene, (ochre_color){0.03f, 0.04f, 0.09f, 1}, 0.08f);
    scene->sun.color = ochre_v3(1.1f, 0.85f, 0.65f);
    scene->sun.cascade_count = SHADOWS_CASCADES;
    return OCHRE_OK;
}

static void draw_shadows(scene *scene, uint32_t frame)
{
    const float orbit_metres = 3;
    for (uint32_t i = 0; i < scene->options->n; i++) {
        bool is_spot = i % 2;
        ochre_light lamp = is_spot ? random_lamp(scene, i, 8, 500, 24) : random_lamp(scene, i, 3.5f, 110, 14);
        float angle = (float)frame * FRAME_SECONDS + (float)i;
        ochre_vec3 outward = {cosf(angle), 0, sinf(angle)};
        lamp.position = ochre_vec3_add(lamp.position, ochre_vec3_scale(outward, orbit_metres));
        lamp.shadows = !scene->options->no_shadows;
        if (is_spot) {
            lamp.type = OCHRE_LIGHT_SPOT;
            lamp.direction = ochre_v3(outward.x, -2, outward.z);
            lamp.inner_angle = ochre_radians(30);
            lamp.outer_angle = ochre_radians(40);
        }
        ochre_add_light(scene->gfx, &lamp);
    }
}

const scene_type lights_scene = {
    .name = "lights",
    .summary = "2,000 objects under N point lights, with no sun",
    .default_n = 256,
    .create = create_lights,
    .draw = draw_lights,
};

const scene_type shadows_scene = {
    .name = "shadows",
    .summary = "10,000 objects under four sun cascades and N moving shadowed lights, half spots and half points",
    .default_n = 64,
    .create = create_shadows,
    .draw = draw_shadows,
};
