/* Turns the frame's probes and light grids into the GPU's records. */
#include "render/lighting/lighting.h"

#include <math.h>

/* Of a probe's smallest half size: above the rounding of a position, and below the thickness of a wall. */
#define LIFT_SHARE 1e-3f

static probe_record describe_probe(const queued_probe *queued, const gpu_image *cube, ochre_vec3 origin)
{
    const ochre_probe_desc *desc = &queued->desc;
    float lift = LIFT_SHARE * (desc->radius + fminf(desc->extent.x, fminf(desc->extent.y, desc->extent.z)));
    return (probe_record){
        .center = ochre_vec3_add(ochre_vec3_sub(desc->position, origin), desc->offset),
        .radius = desc->radius,
        .extent = desc->extent,
        .inverse_margin = 1 / fmaxf(desc->margin, lift),
        .eye = ochre_vec3_scale(desc->offset, -1),
        .lift = lift,
        .cube = cube->texture_index,
        .last_level = (float)(cube->desc.level_count - 1),
        .intensity = queued->intensity,
        .projects = desc->box_projection,
    };
}

static ochre_box reach_of(const probe_record *probe)
{
    float beyond = probe->radius + probe->lift + 1 / probe->inverse_margin;
    ochre_vec3 half = ochre_vec3_add(probe->extent, ochre_v3(beyond, beyond, beyond));
    return (ochre_box){ochre_vec3_sub(probe->center, half), ochre_vec3_add(probe->center, half)};
}

static void mark_slabs(uint32_t slabs[PROBE_SLABS], float from, float to, uint32_t bit)
{
    uint32_t last = (uint32_t)fminf(to, PROBE_SLABS - 1);
    for (uint32_t slab = (uint32_t)fminf(from, PROBE_SLABS - 1); slab <= last; slab++)
        slabs[slab] |= bit;
}

static void upload_slabs(frame *frame, const probe_record *records, uint32_t count)
{
    local_ambient *local = &frame->constants.local;
    ochre_box all = ochre_box_empty();
    for (uint32_t i = 0; i < count; i++)
        all = ochre_box_union(all, reach_of(&records[i]));
    ochre_vec3 size = ochre_box_size(all);
    local->slab_origin = all.min;
    local->slabs_a_unit = ochre_v3(PROBE_SLABS / size.x, PROBE_SLABS / size.y, PROBE_SLABS / size.z);
    local->probe_words = divide_up(count, 32);

    uint32_t masks[OCHRE_MAX_PROBES / 32][3][PROBE_SLABS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        ochre_box box = reach_of(&records[i]);
        ochre_vec3 from = ochre_vec3_mul(ochre_vec3_sub(box.min, all.min), local->slabs_a_unit);
        ochre_vec3 to = ochre_vec3_mul(ochre_vec3_sub(box.max, all.min), local->slabs_a_unit);
        mark_slabs(masks[i / 32][0], from.x, to.x, 1u << i % 32);
        mark_slabs(masks[i / 32][1], from.y, to.y, 1u << i % 32);
        mark_slabs(masks[i / 32][2], from.z, to.z, 1u << i % 32);
    }
    local->slab_masks =
        gpu_scratch_upload(frame->gpu, "probe slabs", masks, local->probe_words * sizeof masks[0])->address;
}

static void upload_probes(frame *frame)
{
    probe_record records[OCHRE_MAX_PROBES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < frame->scene->queue.local.probes.count; i++) {
        const queued_probe *queued = &frame->scene->queue.local.probes.items[i];
        const probe *probe = pool_get(&frame->resources->probes, queued->handle.id);
        if (probe) records[count++] = describe_probe(queued, probe->cube, frame->views->origin);
    }
    if (count == 0) return;
    frame->constants.local.probes = gpu_scratch_upload(frame->gpu, "probes", records, count * sizeof *records)->address;
    upload_slabs(frame, records, count);
}

static grid_record describe_grid(const queued_grid *queued, const light_grid *grid, ochre_vec3 origin)
{
    const ochre_light_grid_desc *desc = &grid->desc;
    return (grid_record){
        .origin = ochre_vec3_sub(queued->first_cell, origin),
        .texels = grid->texels->texture_index,
        .inverse_spacing = {1 / desc->spacing.x, 1 / desc->spacing.y, 1 / desc->spacing.z},
        .intensity = queued->intensity,
        .last_cell = {(float)desc->counts[0] - 1, (float)desc->counts[1] - 1, (float)desc->counts[2] - 1},
        .reach = desc->reach,
    };
}

void probes_prepare(frame *frame)
{
    const probe_queue *queue = &frame->scene->queue.local;
    local_ambient *local = &frame->constants.local;
    upload_probes(frame);
    for (const queued_grid *queued = queue->grids; queued < queue->grids + queue->grid_count; queued++) {
        const light_grid *grid = pool_get(&frame->resources->light_grids, queued->handle.id);
        if (grid) local->grids[local->grid_count++] = describe_grid(queued, grid, frame->views->origin);
    }
    if (local->probe_words || local->grid_count) frame->features |= FEATURE_PROBES;
}
