/* Queues billboards. */
#pragma once

#include <ochre/billboard.h>

/* What the glyphs of text in the world have beyond a billboard. */
typedef struct billboard_details {
    ochre_vec3 right, up;                /* unit directions; zero: it turns to the camera */
    float lift;                          /* pixels, off its plane */
    float growth;                        /* texels by which a glyph's edge moves out */
    const ochre_vec3 *previous_position; /* null if that is not known */
} billboard_details;

/* As sightings_recall, for a point. */
const ochre_vec3 *billboard_recall(ochre_context *gfx, uint64_t name, uint32_t id, ochre_vec3 position,
                                   ochre_vec3 *previous);

/* Its own, or else one that the library keeps for its texture and flags. */
ochre_result billboard_material(ochre_context *gfx, const ochre_billboard *billboard, ochre_material *out);

/* Takes no notice of `upright`, and checks nothing but the texture, the tint and the place. */
ochre_result billboard_add(ochre_context *gfx, const ochre_billboard *given, const billboard_details *details);
