/* Materials, as the rest of the library sees them. */
#pragma once

#include "resources/bins.h"

#include <ochre/material.h>

typedef struct material {
    uint32_t record;
    uint32_t features;
    uint8_t bins[ROLE_COUNT];
    bool is_special; /* has a custom shader, an attachment, or a role beyond its surface and its shadow */
    bool is_transparent;
    bool moves_vertices;
    uint32_t shader_slot;
    float vertex_reach;
    bool dissolves; /* it is another's twin */
    bool twin_is_current;
    ochre_material twin; /* the same, in bins that can dissolve; null until a draw does */
    uint32_t source_count;
    uint16_t sources[OCHRE_MAP_COUNT]; /* of those of its maps that are attachments */
    ochre_material_desc desc;
} material;

ochre_result material_make_occluder(ochre_context *gfx);

/* Checks a draw's share, and replaces its material by the twin. A stale handle stays, for the draw to report. */
ochre_result material_dissolving(ochre_context *gfx, float share, ochre_material *handle);

/* Rebuilds the materials that name a texture that has gone. Nothing may be queued. */
void materials_refresh(ochre_context *gfx);

/* The same for those whose shader has changed or gone. */
void materials_follow_shader(ochre_context *gfx, uint32_t slot);

/* Rebuilds those that name a texture whose image has changed. */
void materials_follow_texture(ochre_context *gfx, ochre_texture texture);

/* material_build.c */

/* Fills in all but the record's index, and keeps `dissolves` and `twin`. On failure the caller releases the bins. */
ochre_result material_build(ochre_context *gfx, uint64_t id, const ochre_material_desc *desc, material *out,
                            material_record *record);
void material_release_bins(ochre_context *gfx, const material *material);

/* material_record.c */

/* Checks a caller's description, and makes it whole as SIZED_COMPLETE does. */
ochre_result material_take(const ochre_context *gfx, const ochre_material_desc **given, ochre_material_desc *spare,
                           const char *function);

/* All but what depends on bins. */
material_record material_describe(const ochre_context *gfx, const ochre_material_desc *desc);
