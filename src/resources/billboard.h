/* What billboards are drawn with. All of it is made on first use. */
#pragma once

#include <ochre/billboard.h>

enum {
    BILLBOARD_LIT = 1 << 0,
    BILLBOARD_CUTOUT = 1 << 1,
    BILLBOARD_ON_TOP = 1 << 2,
    BILLBOARD_NEAREST = 1 << 3,
    BILLBOARD_LOOK_COUNT = 1 << 4,
};

/* Of one texture, or of none. */
typedef struct billboard_looks {
    ochre_material materials[BILLBOARD_LOOK_COUNT];
} billboard_looks;

/* What the glyphs of text in the world have beyond a billboard. */
typedef struct billboard_details {
    ochre_vec3 right, up; /* unit directions; zero: it turns to the camera */
    float lift;           /* pixels, off its plane */
    float growth;         /* texels by which a glyph's edge moves out */
} billboard_details;

/* Takes no notice of `upright`, and checks nothing but the texture, the tint and the place. */
ochre_result billboard_add(ochre_context *gfx, const ochre_billboard *given, const billboard_details *details);

void billboard_looks_destroy(ochre_context *gfx, const billboard_looks *looks);
