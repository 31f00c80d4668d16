/* A mannequin of 24 joints and 2,000 triangles, made as a glTF file in memory. */
#pragma once

#include <ochre/ochre.h>

enum {
    CHARACTER_WALK,
    CHARACTER_RUN,
    CHARACTER_WAVE, /* with the left arm */
    CHARACTER_CLIP_COUNT,
};

/* If it `travels`, its clips carry the pelvis along +Z and keep a foot on the ground. If not, they only turn joints. */
ochre_result character_create(bool travels, ochre_asset **out);
