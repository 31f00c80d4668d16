/* Marks that show that a struct came from its default function, and was not merely zeroed. */
#pragma once

enum {
    STAMP_MATERIAL = 0x4f4d4154,
    STAMP_VIEW = 0x4f564557,
};
