/* The arguments of scatter.comp. */
#ifndef TEST_SCATTER_H
#define TEST_SCATTER_H

#include "shared/language.h"

CONSTANT(BINS_A_SIDE, 24);
CONSTANT(BIN_POINTS, 16); /* a side */

STRUCT(scatter_args)
{
    float metallic;
    float roughness;
    float anisotropy;
    float clearcoat;
    float sheen;
    float diffuse_transmission;
    float transmission;
    uint glass_kind;
    POINTER(uint) counts;
    POINTER(float) chances;
    float cosine; /* of the eye */
};

#endif
