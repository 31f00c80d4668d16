/* Surroundings whose light is known, for bakes. */
#pragma once

#include "support/scenery.h"

/* A box of unlit walls, in the order +X, -X, +Y, -Y, +Z, -Z. */
typedef struct room {
    stage *stage;
    ochre_vec3 center, extent;
    ochre_color walls[6];
} room;

static const ochre_vec3 AXES[6] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};

static inline room plain_room(stage *stage, ochre_color color)
{
    return (room){stage, {0, 0, 0}, {50, 50, 50}, {color, color, color, color, color, color}};
}

/* A scene function. */
static inline void draw_room(ochre_context *gfx, void *user)
{
    const room *room = user;
    ochre_vec3 size = ochre_vec3_scale(room->extent, 2);
    for (int i = 0; i < 6; i++)
        ochre_draw_mesh(gfx, room->stage->cube, stage_unlit(room->stage, room->walls[i]),
                        stretched(ochre_vec3_add(room->center, ochre_vec3_mul(AXES[i], size)), size));
}

static inline void draw_nothing(ochre_context *gfx, void *user)
{
    (void)gfx;
    (void)user;
}

static inline ochre_material_desc metal_desc(float roughness)
{
    ochre_material_desc desc = ochre_material_default();
    desc.metallic = 1;
    desc.roughness = roughness;
    return desc;
}

/* White, so that it gives back all the light. */
static inline ochre_material stage_metal(stage *stage, float roughness)
{
    ochre_material_desc desc = metal_desc(roughness);
    return stage_material(stage, &desc);
}

/* A panorama whose radiance is a function of direction. */
static inline ochre_environment stage_environment(stage *stage, ochre_color (*radiance)(ochre_vec3 direction))
{
    enum {
        HEIGHT = 32
    };
    ochre_color texels[HEIGHT][2 * HEIGHT];
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < 2 * HEIGHT; x++) {
            float polar = OCHRE_PI * ((float)y + 0.5f) / HEIGHT;
            float longitude = OCHRE_PI * (((float)x + 0.5f) / HEIGHT - 1);
            texels[y][x] =
                radiance(ochre_v3(sinf(polar) * cosf(longitude), cosf(polar), sinf(polar) * sinf(longitude)));
        }
    }
    ochre_image image = {.width = 2 * HEIGHT, .height = HEIGHT, .format = OCHRE_RGBA32F, .pixels = texels};
    ochre_environment environment;
    assert_ok(ochre_environment_create(stage->gfx, &image, NULL, &environment));
    return environment;
}
