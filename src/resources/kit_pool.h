/* Lets the kit keep objects in a context, which frees those that are left. */
#pragma once

#include "base/pool.h"

#include <ochre/stats.h>

typedef enum kit_kind {
    KIT_EMITTERS,
    KIT_FONTS,
    KIT_MODELS,
    KIT_TERRAINS,
    KIT_FORESTS,
    KIT_IMPOSTORS,
    KIT_EXPORTS,
    KIT_TARGETS,
    KIT_TICKETS,
    KIT_KIND_COUNT,
} kit_kind;

typedef void kit_release(ochre_context *gfx, void *object);

/* `release` is called for each object that is left when the context is destroyed, before the core's resources go. */
pool *kit_pool(ochre_context *gfx, kit_kind kind, kit_release *release);

/* Releases the object and removes it. A stale id is harmless. */
void kit_destroy(ochre_context *gfx, kit_kind kind, uint64_t id);

/* Fills in the sizes. `out` has its id already. */
typedef void resource_measure(const ochre_context *gfx, const void *object, ochre_resource *out);

/* Adds the image's memory, and takes its size. Null is harmless. */
struct gpu_image;
void resource_add_image(const ochre_context *gfx, const struct gpu_image *image, ochre_resource *out);

typedef struct resource_kind {
    const char *name;
    resource_measure *measure; /* may be null */
} resource_kind;

/* Says how ochre_list_resources shows the pool's objects. */
void kit_describe(ochre_context *gfx, kit_kind kind, const char *name, resource_measure *measure);
