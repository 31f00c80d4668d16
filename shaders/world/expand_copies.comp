#version 460
// Writes the instances of every copy: those of its batch, under its transform.
#include "lib/prelude.glsl"
#include "shared/copies.h"

#include "lib/extras.glsl"

layout(local_size_x = CHUNK_SIZE) in;
ARGS(copies_args);

// A chunk this large has no bounds, however it is scaled.
const float ENDLESS = 1e17;

copy_job job_of(uint number)
{
    uint low = 0;
    for (uint high = args.job_count; high - low > 1;) {
        uint middle = (low + high) / 2;
        if (args.jobs.at[middle].first <= number)
            low = middle;
        else
            high = middle;
    }
    return args.jobs.at[low];
}

// In the order of ochre_mat4_mul, so that a part lands on the same bits as when it is queued alone.
void place_rows(vec4 outer[3], copy_details details, inout vec4 rows[3])
{
    vec4 inner[3] = rows;
    for_unrolled (int i = 0; i < 3; i++) {
        precise vec4 row = outer[i].x * inner[0] + outer[i].y * inner[1] + outer[i].z * inner[2];
        precise float shift = row.w + outer[i].w + details.high[i] + details.low[i];
        rows[i] = vec4(row.xyz, shift);
    }
}

void place_chunk(copy_job job, copy_details details, uint chunk)
{
    chunk_bounds box = details.source_chunks.at[chunk];
    chunk_bounds placed = box;
    for_unrolled (int i = 0; i < 3; i++) {
        vec4 row = job.rows[i];
        float rounding = 1e-6 * (dot(abs(row), vec4(abs(box.center) + box.extent, 1)) + abs(details.high[i]));
        placed.center[i] = dot(row, vec4(box.center, 1)) + details.high[i];
        placed.extent[i] = dot(abs(row.xyz), box.extent) + details.margin + rounding;
    }
    args.chunks.at[details.first_chunk + chunk] = box.extent.x < 0 || box.extent.x >= ENDLESS ? box : placed;
}

// Returns its index.
uint write_extra(copy_job job, copy_details details, uint index)
{
    instance_reader source = READ_ELEMENT(instance, job.source, index);
    draw_extra extra = args.extras.at[job.extra];
    vec4 whole[3] = job.rows;
    if (details.has_moved != 0) whole = extra.previous_rows;
    extra.previous_rows = source.at[0].rows;
    extra.motion = MOVES_FROM_ROWS;

    // Not a branch: see extra_pointer.
    bool has_own = has_flag(source.at[0].extra, EXTRA_IN_BATCH);
    uint64_t own = mix(uint64_t(args.extras), extra_in_batch(source), has_own);
    extra.tint *= draw_extra_reader(own).at[0].tint;
    if (has_own) extra.previous_rows = draw_extra_reader(own).at[0].previous_rows;
    place_rows(whole, details, extra.previous_rows);

    uint own_index = uint((own - uint64_t(details.source_extras)) / 16) / DRAW_EXTRA_ROWS;
    uint place = details.first_extra + (details.has_moved != 0 ? index : own_index);
    args.extras.at[place] = extra;
    return place;
}

void expand(uint number)
{
    copy_job job = job_of(number);
    copy_details details = args.details.at[job.details];
    uint index = number - job.first;
    if (index % CHUNK_SIZE == 0 && !IS_NULL(details.source_chunks)) place_chunk(job, details, index / CHUNK_SIZE);

    instance placed = job.source.at[index];
    if (placed.mesh != NO_MESH) {
        place_rows(job.rows, details, placed.rows);
        while (job.batch_number >= args.meshes.at[placed.mesh].header.replaced_at)
            placed.mesh = args.meshes.at[placed.mesh].header.successor;
        while (job.batch_number >= args.materials.at[placed.material].header.replaced_at)
            placed.material = args.materials.at[placed.material].header.successor;
        placed.id += job.id;
        bool needs_extra = has_flag(placed.extra, EXTRA_IN_BATCH) || details.has_moved != 0;
        placed.extra = needs_extra ? write_extra(job, details, index) : job.extra;
    }
    args.instances.at[job.place + index] = placed;
}

void expand_group(uint group)
{
    uint number = group * CHUNK_SIZE + gl_LocalInvocationIndex;
    if (number < args.instance_count) expand(number);
}

void main()
{
    RUN_JOBS((args.instance_count + CHUNK_SIZE - 1) / CHUNK_SIZE, expand_group);
}
