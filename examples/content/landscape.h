/* Mountains round a valley, their ground and their spruces, made from noise. Lengths are metres. */
#pragma once

#include <ochre/ochre.h>

#define LANDSCAPE_SHORE 12.0f

float landscape_patches(float x, float z, float size);

/* Blotches of two colours, at every scale. */
ochre_result landscape_texture(ochre_context *gfx, ochre_color dark, ochre_color light, ochre_texture *out);

ochre_vec3 landscape_ground(ochre_context *gfx, ochre_terrain terrain, float x, float z);
ochre_result landscape_paint(ochre_context *gfx, ochre_terrain terrain);

/* A square of `samples` a side, `size` across. */
ochre_result landscape_create(ochre_context *gfx, uint32_t samples, float size, ochre_terrain *out);

/* Bumps, rock that does not stretch on cliffs, and no tiles to be seen. */
ochre_result landscape_add_detail(ochre_context *gfx, ochre_terrain terrain);

/* Finds places for up to `count` things, likelier where `density` is higher. Returns how many it found. */
uint32_t landscape_scatter(ochre_context *gfx, ochre_terrain terrain, uint32_t seed,
                           float (*density)(ochre_vec3 place, ochre_vec3 normal), ochre_mat4 *places, uint32_t count);

/* `count` spruces, which are impostors from `distance` on. */
ochre_result landscape_plant(ochre_context *gfx, ochre_terrain terrain, ochre_color needles, uint32_t count,
                             float distance, ochre_forest *out);

/* Still water up to the shore. */
ochre_result landscape_flood(ochre_context *gfx, float size, ochre_batch *out);

void landscape_set_sky(ochre_context *gfx);
ochre_light landscape_sun(void);
