/* Lets the kit keep objects in a context, which frees those that are left. */
#pragma once

#include "base/pool.h"

typedef enum kit_kind {
    KIT_EMITTERS,
    KIT_MODELS,
    KIT_TERRAINS,
    KIT_FORESTS,
    KIT_IMPOSTORS,
    KIT_KIND_COUNT,
} kit_kind;

typedef void kit_release(ochre_context *gfx, void *object);

/* `release` is called for each object that is left when the context is destroyed, before the core's resources go. */
pool *kit_pool(ochre_context *gfx, kit_kind kind, kit_release *release);
