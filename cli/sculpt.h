/* The showcase's meshes: outlines that are turned as on a lathe, or swept round an arch. */
#pragma once

#include "command.h"

enum {
    OUTLINE_CORNERS = 12
};

/* Straight runs between corners, each of which is rounded for `ease` either side, or as far as there is room. It ends
 * before the first corner, after the first, that is all zero. The outside is to the right of the way that it goes. */
typedef struct outline {
    struct {
        float out, up, ease;
    } corners[OUTLINE_CORNERS];
} outline;

/* Turns it about +Y through `angle`, centred on -Z. `flutes` grooves run up it, each `depth` of the radius deep. */
typedef struct lathe {
    outline outline;
    uint32_t segments;
    float angle; /* zero: all the way round */
    float flutes, depth;
} lathe;

/* One bay of a wall that follows a circle about +Y, centred on -Z and open at its top and ends. */
typedef struct arch {
    float radius, angle, thickness;
    float opening; /* its width */
    float height;  /* of the wall. The arch springs from half a bay's width below that */
} arch;

/* Each replaces the content of `out`. UVs are lengths, except that U runs from 0 to 1 round a lathe's full turn. */
ochre_result sculpt_lathe(const lathe *lathe, ochre_geometry *out);
ochre_result sculpt_arch(const arch *arch, ochre_geometry *out);
