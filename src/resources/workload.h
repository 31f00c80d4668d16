/* What the CPU knows of a set of draws without looking at each again. */
#pragma once

#include "resources/islands.h"
#include "resources/material.h"
#include "resources/mesh.h"
#include "resources/placement.h"

#include <ochre/target.h>

enum {
    MAX_STENCIL_ROUNDS = 16
};

typedef struct workload {
    uint64_t instances;
    islands islands;
    uint64_t overlay_count;
    float overlay_top; /* its greatest Y, if there is just one */
    uint32_t features;
    float widest_outline;
    uint64_t shaders[MAX_SHADERS / 64]; /* a bit for each slot with opaque draws */
    uint32_t round_count;               /* may exceed what `rounds` holds */
    uint8_t rounds[MAX_STENCIL_ROUNDS]; /* the bins that test and write stencil, in order of first use */
    bool holes_are_drawn;               /* a caster takes its alpha from an attachment */
    bool shows_any;
    bool moves_unseen;                          /* a billboard has no past, and so may move without saying so */
    uint64_t shown[OCHRE_MAX_TARGETS / 64 + 1]; /* a bit for each target whose attachments are in use */
    uint32_t used_bin_count;                    /* zero until workload_list_bins */
    uint8_t used_bins[MAX_BINS];
    bin_load bins[MAX_BINS];
    bin_load overlays[MAX_BINS]; /* those of the bins' opaque draws that may lie in the plane of another */
} workload;

void workload_clear(workload *load, const bin_table *bins);

/* Finishes one that is to be merged into others. */
void workload_list_bins(workload *load, const bin_table *bins);

/* All but the islands. A null transform leaves `more` where it is. */
void workload_merge(workload *load, const workload *more, const ochre_mat4 *transform);
void workload_show_maps(workload *load, const material *material);
void workload_add_special(workload *load, const material *material, bin_load each);
void workload_add_overlays(workload *load, const material *material, uint64_t count, bin_load added, float top);

/* Whether any draw goes into this kind of bin. */
bool workload_has(const workload *load, const bin_table *bins, bin_target target);

/* Whether two of its opaque surfaces could show in one plane. */
bool workload_may_tie(const workload *load);

static inline ochre_box workload_bounds(const workload *load)
{
    return narrow_box(islands_whole(&load->islands).bounds);
}

static inline void workload_add_to_bins(workload *load, const mesh *mesh, const material *material, bin_load added)
{
    bin_load *surface = &load->bins[material->bins[ROLE_SURFACE]];
    bin_load *shadow = &load->bins[material->bins[ROLE_SHADOW]];
    surface->meshlets += added.meshlets;
    surface->triangles += added.triangles;
    shadow->meshlets += added.meshlets;
    shadow->triangles += added.triangles;
    load->features |= mesh->features | material->features;
}

/* Whether a draw that lies within the islands needs only workload_add_to_bins. */
static inline bool workload_is_plain(const mesh *mesh, const material *material)
{
    return !mesh->is_overlay && !material->is_special && !material->moves_vertices && mesh->meshlet_count != 0;
}

/* Adds `count` draws that lie within `bounds`. */
__attribute__((always_inline)) static inline void
workload_add(workload *load, const mesh *mesh, const material *material, uint64_t count, wide_box bounds)
{
    bin_load added = {count * mesh->meshlet_count, count * mesh->triangle_count};
    if (added.meshlets == 0) return;
    if (material->vertex_reach > 0)
        bounds = wide_box_grown(bounds,
                                material->vertex_reach * 0.5f * ochre_vec3_length(ochre_box_size(narrow_box(bounds))));
    islands_add(&load->islands, bounds, material->bins[ROLE_SHADOW] != NO_BIN);
    if (mesh->is_overlay) workload_add_overlays(load, material, count, added, bounds.max[1]);
    if (material->is_special) workload_add_special(load, material, added);
    workload_add_to_bins(load, mesh, material, added);
}

static inline void workload_show(workload *load, uint32_t source)
{
    load->shows_any = true;
    load->shown[source / 64] |= 1ull << source % 64;
}

static inline bool workload_shows(const workload *load, uint32_t source)
{
    return load->shown[source / 64] >> source % 64 & 1;
}

typedef struct slot_set {
    uint64_t bits[MAX_SHADERS / 64];
} slot_set;

/* The custom shaders of the draws in this kind of bin. */
slot_set workload_shaders(const workload *load, const bin_table *bins, bin_target target);
