/* Marks that show that a struct came from its default function, and was not merely zeroed. */
#pragma once

enum {
    STAMP_MATERIAL = 0x4f4d4154,
    STAMP_BILLBOARD = 0x4f42494c,
    STAMP_EMITTER = 0x4f454d49,
    STAMP_SKY = 0x4f534b59,
    STAMP_ATMOSPHERE = 0x4f414952,
    STAMP_TERRAIN = 0x4f544552,
    STAMP_IMPOSTOR = 0x4f494d50,
    STAMP_VIEW = 0x4f564557,
};
