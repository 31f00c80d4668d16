/* The materials that billboards are drawn with. Each is made on first use. */
#pragma once

#include <ochre/base.h>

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

void billboard_looks_destroy(ochre_context *gfx, const billboard_looks *looks);
