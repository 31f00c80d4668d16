/* assimp reads coordinates as floats, which are half a metre apart where a survey lies. So it is given them relative to
 * an origin among the vertices, and the root node puts that back. */
#pragma once

#include "formats/assimp/draft.h"

#include <ochre/math.h>

/* Where points lie. Their mean and variance, unlike their box, are not misled by a stray one. Valid when zeroed. */
typedef struct scatter {
    double count;
    ochre_dvec3 mean;
    double squares; /* the sum of their squared distances from the mean */
} scatter;

void scatter_add(scatter *scatter, ochre_dvec3 point);

/* Takes the first three words of the text. Adds nothing if they are not numbers. */
void scatter_add_text(scatter *scatter, byte_span text);

/* Whether floats are too coarse for their shape. */
bool scatter_is_far(const scatter *scatter);

/* Zero where floats will do. */
ochre_vec3 scatter_origin(const scatter *scatter);

static inline bool is_recentred(ochre_vec3 origin)
{
    return !ochre_vec3_equal(origin, (ochre_vec3){0});
}

/* Adds a space and the number less `origin`. A word that is no number is copied, for assimp to judge. */
void draft_add_coordinate(draft *draft, byte_span word, float origin);

/* The same for three words, which it takes off the front of `text`. */
void draft_add_point(draft *draft, byte_span *text, ochre_vec3 origin);
