/* A mannequin of 24 joints and 2,000 triangles, made as a glTF file in memory. */
#pragma once

#include <ochre/ochre.h>

enum {
    CHARACTER_WALK,
    CHARACTER_RUN,
    CHARACTER_CLIP_COUNT,
};

ochre_result character_create(ochre_asset **out);
