/* Decals: materials projected onto whatever is opaque inside a box, and lit with it. Each lasts for one frame. */
#ifndef OCHRE_DECAL_H
#define OCHRE_DECAL_H

#include "math.h"

/* The matrix places a cube 1 across, centred on the origin. The material is projected down the cube's Y, with U along
 * +X and V along +Z, and fades on surfaces that do not face +Y. Its base colour times `tint`, and its metallic,
 * roughness, normal and emission, replace the surface's by that colour's alpha. Later decals lie over earlier ones. */
OCHRE_API void ochre_draw_decal(ochre_context *gfx, ochre_material material, ochre_mat4 world_from_box,
                                ochre_color tint);

/* What a decal may add. A null pointer or a zero leaves that part out. */
typedef struct ochre_decal_options {
    const ochre_color *tint;
    uint32_t ignored_layers; /* a bit for each layer whose draws it leaves unpainted */
} ochre_decal_options;

OCHRE_API void ochre_draw_decal_with(ochre_context *gfx, ochre_material material, ochre_mat4 world_from_box,
                                     const ochre_decal_options *options);

#endif
