// What the two culling kernels share. Both test each instance, and must agree to the bit.
#ifndef CULLING_GLSL
#define CULLING_GLSL

#include "lib/budget.glsl"
#include "lib/shadow_cache.glsl"
#include "lib/view.glsl"

const uint SCAN_SIZE = CHUNK_SIZE;
#include "lib/scan.glsl"

struct candidate {
    instance_reader placement;
    uint mesh;
    uint material;
    uint meshlet_count; // with those of its fur shells; zero if it is not drawn
};

// A bound on how much the transform stretches any direction (Gershgorin); exact when there is no shear.
float greatest_scale(vec4 rows[3])
{
    precise vec3 squares = rows[0].xyz * rows[0].xyz + rows[1].xyz * rows[1].xyz + rows[2].xyz * rows[2].xyz;
    precise vec3 shear = abs(rows[0].xyz * rows[0].yzx + rows[1].xyz * rows[1].yzx + rows[2].xyz * rows[2].yzx);
    precise vec3 sums = squares + shear + shear.zxy;
    return sqrt(largest(sums));
}

// `reach` is a length in world units to add to the radius.
bool sphere_in_view(uint view_index, vec4 rows[3], vec3 center, float radius, float reach)
{
    vec3 origin = args.views.at[view_index].origin;
    vec3 placed;
    [[unroll]] for (int i = 0; i < 3; i++)
    {
        precise float shift = rows[i].w - origin[i];
        placed[i] = apply_row(vec4(rows[i].xyz, shift), center);
    }
    // The slack covers rounding, in this test and in the vertices.
    precise float limit = -fma(radius * 1.001, greatest_scale(rows), reach + largest(abs(placed)) * 1e-6);
    bool inside = true;
    [[unroll]] for (int i = 0; i < 6; i++) inside =
        inside && apply_row(args.views.at[view_index].planes[i], placed) >= limit;
    return inside;
}

segment segment_of(uint chunk)
{
    uint low = 0;
    for (uint high = frame.segment_count; high - low > 1;) {
        uint middle = (low + high) / 2;
        if (frame.segments.at[middle].first_chunk <= chunk)
            low = middle;
        else
            high = middle;
    }
    return frame.segments.at[low];
}

bool is_drawn_here(uint mesh, uint material)
{
    if (!HAS(FEATURE_CASTERS)) return frame.materials.at[material].camera_bins != 0;
    return frame.materials.at[material].shadow_bin != NO_BIN && !has_flag(frame.meshes.at[mesh].flags, MESH_WIRE);
}

uint shell_count_of(uint material)
{
    return HAS(FEATURE_CASTERS) ? 0 : frame.materials.at[material].shell_count;
}

// How far fur, or the width of a line, takes a mesh past its vertices.
float reach_of(uint view_index, vec4 rows[3], uint mesh, uint material)
{
    if (!HAS(FEATURE_SPREAD)) return 0;
    if (!has_flag(frame.meshes.at[mesh].flags, MESH_WIRE)) return frame.materials.at[material].shell_length;
    view seen = args.views.at[view_index];
    precise vec3 shift = abs(vec3(rows[0].w, rows[1].w, rows[2].w) - seen.origin);
    precise float extent = largest(abs(frame.meshes.at[mesh].center)) + frame.meshes.at[mesh].radius;
    precise float distance = 2 * (largest(shift) + extent * greatest_scale(rows));
    precise float reach = pixel_size_at(seen, distance) * float(2 + seen.size.y / 512);
    return reach;
}

bool whole_mesh_in_view(uint view_index, vec4 rows[3], uint mesh, uint material)
{
    precise float radius = frame.meshes.at[mesh].radius * (1 + frame.materials.at[material].vertex_reach);
    return has_flag(frame.materials.at[material].flags, MATERIAL_UNBOUNDED) ||
           sphere_in_view(view_index, rows, frame.meshes.at[mesh].center, radius,
                          reach_of(view_index, rows, mesh, material));
}

candidate examine(uint view_index, uint chunk, uint lane)
{
    segment run = segment_of(chunk);
    uint index = (chunk - run.first_chunk) * CHUNK_SIZE + lane;
    candidate found = candidate(READ_ELEMENT(instance, run.instances, index), 0, 0, 0);
    if (index >= run.count) return found;

    instance placed = found.placement.at[0];
    found.mesh = placed.mesh;
    found.material = placed.material;
    while (run.batch_number >= frame.meshes.at[found.mesh].header.replaced_at)
        found.mesh = frame.meshes.at[found.mesh].header.successor;
    while (run.batch_number >= frame.materials.at[found.material].header.replaced_at)
        found.material = frame.materials.at[found.material].header.successor;

    if (is_drawn_here(found.mesh, found.material) &&
        whole_mesh_in_view(view_index, placed.rows, found.mesh, found.material))
        found.meshlet_count = frame.meshes.at[found.mesh].meshlet_count * (1 + shell_count_of(found.material));
    return found;
}

#endif
