#version 460
// Describes each instance to rays, and gives it a leaf for the top tree.
#include "lib/prelude.glsl"

#include "lib/segments.glsl"
#include "rays/keys.glsl"
#include "rays/leaves.glsl"

const uint SCAN_SIZE = CHUNK_SIZE;
#include "lib/scan.glsl"

layout(local_size_x = CHUNK_SIZE) in;
ARGS(ray_draws_args);

// Its count is zero if the draw is in none.
merged_draws merged_with(uint number)
{
    uint index = 0;
    for (int bit = findMSB(args.merged_count); bit >= 0; bit--) {
        uint later = min(index + (1u << bit), args.merged_count);
        if (args.merged.at[later].first <= number) index = later;
    }
    // The list starts with one that is empty.
    merged_draws merged = args.merged.at[index];
    if (number - merged.first >= merged.count) merged.count = 0;
    return merged;
}

uint mode_flags(instance_reader placement)
{
    uint presence = EXTRA_OF(placement).presence;
    return (presence == PRESENCE_SHADOW_ONLY ? RAY_DRAW_SHADOW_ONLY : 0) |
           (presence == PRESENCE_FIRST_PERSON ? RAY_DRAW_NO_SHADOW : 0) |
           (is_ignored(EXTRA_OF(placement).layer, frame.camera.ignored_layers) ? RAY_DRAW_IGNORED : 0);
}

// `firsts` comes back with the lengths of its runs.
void describe(segment run, merged_draws merged, uint number, inout ray_draw draw, inout leaf made)
{
    instance placed = instance_reader(draw.placement).at[0];
    draw.mesh = latest_mesh(run, placed.mesh);
    draw.material = latest_material(run, placed.material);
    draw.flags = flags_for(draw.mesh, draw.material, placed.rows) | mode_flags(instance_reader(draw.placement));
    if (abs(dissolve_in(frame.camera, instance_reader(draw.placement))) == 1) draw.flags |= RAY_DRAW_HIDDEN;
    if (has_flag(draw.flags, RAY_DRAW_HIDDEN)) return;
    vec4 rows[3] = place_draw(draw).rows;
    draw.span = largest(abs(vec3(rows[0].w, rows[1].w, rows[2].w)));
    uint part = 0;
    uint material = draw.material;
    if (merged.count != 0) {
        part = number - merged.first;
        draw.tree = merged.tree;
        draw.portal = merged.first;
        draw.span += merged.span;
        if (has_flag(draw.flags, DRAW_MIRRORED) != is_mirrored(merged.rows)) draw.flags |= RAY_DRAW_REVERSED;
    } else {
        draw.tree = tree_header_reader(args.trees.at[frame.meshes.at[draw.mesh].ray_mesh]);
        made = leaf_for(rows, draw.tree, number);
    }
    uint first = draw.tree.at[0].parts.at[part];
    draw.indices = READ_ELEMENT(uint, draw.tree.at[0].indices, 3 * first);
    if (largest(MATERIAL.emissive) > 0 && !has_flag(MATERIAL.flags, MATERIAL_NO_EMITTER) &&
        !has_flag(draw.flags, RAY_DRAW_SHADOW_ONLY))
        draw.firsts[RUN_EMITTERS] = draw.tree.at[0].parts.at[part + 1] - first;

    bool is_moved =
        has_flag(frame.meshes.at[draw.mesh].flags, MESH_DEFORMED) || has_flag(MATERIAL.flags, MATERIAL_MOVES_VERTICES);
    if (!is_moved || merged.count != 0) return;
    draw.firsts.xyz = uvec3(1, draw.tree.at[0].node_count, draw.tree.at[0].triangle_count);
    if (has_flag(draw.flags, DRAW_MIRRORED)) draw.flags |= RAY_DRAW_REVERSED;
    // The refit gives it a root and a true box.
    vec3 center = place_point(place_draw(draw), frame.meshes.at[draw.mesh].center);
    vec3 extent = vec3(frame.meshes.at[draw.mesh].radius * mean_scale(place_draw(draw)) / 2);
    made = NO_LEAF;
    made.box = tree_box(center - extent, 0, center + extent, 0);
}

void list_chunk(uint chunk)
{
    uint number = chunk * CHUNK_SIZE + scan_lane();
    segment run = segment_of(chunk);
    uint index = number - run.first_chunk * CHUNK_SIZE;
    instance_reader placement = READ_ELEMENT(instance, run.instances, min(index, run.count - 1));
    merged_draws merged = merged_with(number);
    ray_draw draw = ray_draw(uint64_t(placement), uint_reader(placement), 0, 0, RAY_DRAW_HIDDEN, number, uvec4(0),
                             merged.tree, 0, 0);
    leaf made = NO_LEAF;
    if (index < run.count && placement.at[0].mesh != NO_MESH) describe(run, merged, number, draw, made);
    if (merged.count != 0 && number == merged.first) made = leaf_for(merged.rows, merged.tree, number);

    uvec4 totals;
    for_unrolled (uint kind = 0; kind < RUN_KINDS; kind++)
        draw.firsts[kind] = scan(draw.firsts[kind], totals[kind]) - draw.firsts[kind];
    if (number % CHUNK_SIZE == 0) frame.rays.chunk_firsts.at[chunk] = totals;
    frame.rays.draws.at[number] = draw;
    frame.rays.portals.at[number] = made.way_in;
    args.boxes.at[number] = made.box;
    if (!IS_NULL(args.instances)) args.instances.at[number] = made.hardware;
    vec3 size = made.box.high - made.box.low;
    args.keys.at[number] = is_empty(made.box) || (!IS_NULL(args.instances) && made.hardware.tree == 0)
                               ? empty_key(number)
                               : leaf_key(made.box.low + size / 2, largest(size), number, args.index_bits);
}

void main()
{
    RUN_JOBS(frame.chunk_count, list_chunk);
}
