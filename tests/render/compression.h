/* The arguments of compression.comp. */
#ifndef TEST_COMPRESSION_H
#define TEST_COMPRESSION_H

#include "shared/language.h"

STRUCT(fetch_args)
{
    POINTER(vec4) texels;
    uint image;
    uint level;
};

#endif
