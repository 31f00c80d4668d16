#include "resources/workload.h"

#include "base/common.h"

#include <string.h>

void workload_clear(workload *load, const bin_table *bins)
{
    memset(load, 0, offsetof(workload, bins) + bins->count * sizeof(bin_load));
    load->overlay_count = 0;
    load->overlay_top = -INFINITY;
    memset(load->overlays, 0, bins->count * sizeof(bin_load));
}

static void add_round(workload *load, uint8_t bin)
{
    if (load->bins[bin].meshlets > 0) return;
    if (load->round_count < MAX_STENCIL_ROUNDS) load->rounds[load->round_count] = bin;
    load->round_count++;
}

static void add_load(bin_load *load, bin_load more, uint64_t times)
{
    load->meshlets += times * more.meshlets;
    load->triangles += times * more.triangles;
}

void workload_list_bins(workload *load, const bin_table *bins)
{
    load->used_bin_count = 0;
    for (uint32_t bin = NO_BIN + 1; bin < bins->count; bin++)
        if (load->bins[bin].meshlets) load->used_bins[load->used_bin_count++] = (uint8_t)bin;
}

/* Only that of a lone overlay matters, and only if it is still level. */
static float overlay_top_under(const workload *load, const ochre_mat4 *transform)
{
    if (!transform || load->overlay_count == 0) return load->overlay_top;
    const float *m = transform->m;
    return m[1] == 0 && m[9] == 0 && m[5] > 0 ? m[5] * load->overlay_top + m[13] : INFINITY;
}

void workload_merge(workload *load, const workload *more, const ochre_mat4 *transform)
{
    load->instances += more->instances;
    load->overlay_count += more->overlay_count;
    if (load->overlay_count == 1) load->overlay_top = MAX(load->overlay_top, overlay_top_under(more, transform));
    load->features |= more->features;
    load->widest_outline = MAX(load->widest_outline, more->widest_outline);
    for (size_t i = 0; i < COUNT_OF(load->shaders); i++)
        load->shaders[i] |= more->shaders[i];
    load->holes_are_drawn |= more->holes_are_drawn;
    load->shows_any |= more->shows_any;
    for (size_t i = 0; more->shows_any && i < COUNT_OF(load->shown); i++)
        load->shown[i] |= more->shown[i];
    for (uint32_t i = 0; i < MIN(more->round_count, MAX_STENCIL_ROUNDS); i++)
        add_round(load, more->rounds[i]);
    load->round_count = MAX(load->round_count, more->round_count);
    for (uint32_t i = 0; i < more->used_bin_count; i++) {
        uint8_t bin = more->used_bins[i];
        add_load(&load->bins[bin], more->bins[bin], 1);
        add_load(&load->overlays[bin], more->overlays[bin], 1);
    }
}

void workload_add_overlays(workload *load, const material *material, uint64_t count, bin_load added, float top)
{
    if (material->is_transparent || material->moves_vertices) return;
    load->overlay_count += count;
    load->overlay_top = MAX(load->overlay_top, top);
    add_load(&load->overlays[material->bins[ROLE_SURFACE]], added, 1);
}

bool workload_has(const workload *load, const bin_table *bins, bin_target target)
{
    for (uint32_t bin = NO_BIN + 1; bin < bins->count; bin++)
        if (load->bins[bin].meshlets && bins->keys[bin].target == target) return true;
    return false;
}

slot_set workload_shaders(const workload *load, const bin_table *bins, bin_target target)
{
    slot_set slots = {0};
    for (uint32_t bin = NO_BIN + 1; bin < bins->count; bin++) {
        const bin_key *key = &bins->keys[bin];
        if (load->bins[bin].meshlets && key->target == target && key->shader_slot)
            slots.bits[key->shader_slot / 64] |= 1ull << key->shader_slot % 64;
    }
    return slots;
}

/* A lone floor under all else is common, and costly to draw again. What lies in its plane faces away from it. */
bool workload_may_tie(const workload *load)
{
    return load->overlay_count > 1 || (load->overlay_count == 1 && load->overlay_top > workload_bounds(load).min.y);
}

void workload_show_maps(workload *load, const material *material)
{
    for (uint32_t i = 0; i < material->source_count; i++)
        workload_show(load, material->sources[i]);
}

void workload_add_special(workload *load, const material *material, bin_load each)
{
    const ochre_material_desc *desc = &material->desc;
    if (desc->stencil_write && desc->stencil_test != OCHRE_STENCIL_ALWAYS)
        add_round(load, material->bins[ROLE_STENCIL]);
    add_load(&load->bins[material->bins[ROLE_STENCIL]], each, 1);
    add_load(&load->bins[material->bins[ROLE_MARK]], each, 1);
    add_load(&load->bins[material->bins[ROLE_FUR]], each, desc->fur_shells);
    workload_show_maps(load, material);
    load->holes_are_drawn |= material->source_count && material->bins[ROLE_SHADOW] != NO_BIN &&
                             (desc->alpha_mode != OCHRE_ALPHA_OPAQUE || desc->transmission > 0);
    load->widest_outline = MAX(load->widest_outline, desc->outline_width);
    if (!material->is_transparent) load->shaders[material->shader_slot / 64] |= 1ull << material->shader_slot % 64;
}
