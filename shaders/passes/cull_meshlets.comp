#version 460
// Tests a task's meshlets, one a thread, and lists those that survive under their bins.
// A camera's draw goes at its rank in order of submission, so ids, and with them depth ties, never vary between runs.
#include "lib/prelude.glsl"
#include "shared/raster.h"

layout(local_size_x = CHUNK_SIZE) in;
ARGS(cull_args);

#include "lib/culling.glsl"

shared uint meshlet_ends[CHUNK_SIZE];
shared uvec4 candidates[CHUNK_SIZE];
shared uint bin_counts[MAX_BINS];
shared uint first_slot;

// The meshlets of all earlier views and chunks.
uint meshlets_before(uint pair, uint lane)
{
    uint block = pair / CHUNK_SIZE;
    uint sum = lane < pair % CHUNK_SIZE ? args.chunk_totals.at[block * CHUNK_SIZE + lane] : 0;
    for (uint i = lane; i < block; i += CHUNK_SIZE)
        sum += args.block_totals.at[i];
    uint total;
    scan(sum, total);
    return total;
}

uint owner_of(uint rank)
{
    uint owner = 0;
    [[unroll]] for (uint stride = CHUNK_SIZE / 2; stride > 0; stride /= 2) if (meshlet_ends[owner + stride - 1] <= rank)
        owner += stride;
    return owner;
}

// Which side of a triangle is seen survives any affine map, so the cone is tested in the mesh's own space.
bool faces_away(uint view_index, vec4 rows[3], float volume, meshlet bounds)
{
    vec4 cone = unpackSnorm4x8(bounds.cone);
    if (cone.w >= 1 || volume == 0) return false;
    view seen = args.views.at[view_index];
    mat3 mesh_from_world =
        mat3(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz)) /
        volume;
    if (has_flag(seen.flags, VIEW_ORTHOGRAPHIC))
        return dot(normalize_or(mesh_from_world * seen.forward, vec3(0)), cone.xyz) > cone.w;
    vec3 sight = bounds.center - mesh_from_world * (seen.origin - vec3(rows[0].w, rows[1].w, rows[2].w));
    return dot(sight, cone.xyz) > cone.w * length(sight) + bounds.radius;
}

// Returns the draw's bins, a byte each; zero if it is culled.
uint test_meshlet(uint view_index, uint rank, out meshlet_draw draw)
{
    uint owner = owner_of(rank);
    uvec4 found = candidates[owner];
    draw.placement = instance_reader(packUint2x32(found.xy));
    draw.mesh = found.z;
    draw.material = found.w;
    draw.view_index = view_index;
    mesh_record mesh = frame.meshes.at[draw.mesh];
    uint number = rank - (owner > 0 ? meshlet_ends[owner - 1] : 0);
    uint shell = HAS(FEATURE_SPREAD) ? number / mesh.meshlet_count : 0;
    meshlet bounds = mesh.meshlets.at[number - shell * mesh.meshlet_count];

    vec4 rows[3] = draw.placement.at[0].rows;
    float volume = dot(rows[0].xyz, cross(rows[1].xyz, rows[2].xyz));
    uint flags = frame.materials.at[draw.material].flags;
    // An open mesh hides light from either side, like the single sheet of a roof.
    bool two_sided = has_flag(flags, MATERIAL_DOUBLE_SIDED) || has_flag(mesh.flags, MESH_WIRE) ||
                     (HAS(FEATURE_CASTERS) &&
                      (!has_flag(mesh.flags, MESH_SOLID) || has_flag(flags, MATERIAL_CUTOUT | MATERIAL_BLEND)));
    draw.triangles = READ_ELEMENT(uint, mesh.words, bounds.first_triangle);
    draw.shape = bounds.vertex_count | bounds.triangle_count << 8 | (two_sided ? DRAW_TWO_SIDED : 0) |
                 (volume < 0 ? DRAW_MIRRORED : 0) | shell << DRAW_SHELL_SHIFT;

    if (!has_flag(mesh.flags, MESH_DEFORMED) && !has_flag(flags, MATERIAL_MOVES_VERTICES)) {
        if (!two_sided && shell == 0 && faces_away(view_index, rows, volume, bounds)) return 0;
        if (mesh.meshlet_count > 1 && !sphere_in_view(view_index, rows, bounds.center, bounds.radius,
                                                      reach_of(view_index, rows, draw.mesh, draw.material)))
            return 0;
    }
    if (HAS(FEATURE_CASTERS)) return frame.materials.at[draw.material].shadow_bin;
    const uint fur_byte = 0xffu << 8 * ROLE_FUR;
    return frame.materials.at[draw.material].camera_bins & (shell != 0 ? fur_byte : ~fur_byte);
}

// One global atomic for each bin that the workgroup uses, not one for each draw.
void list_under_bins(uint bins, uint slot, uint lane)
{
    const uint role_count = HAS(FEATURE_CASTERS) ? 1 : ROLE_SHADOW;
    bin_counts[lane] = 0;
    barrier();
    uvec4 places;
    [[unroll]] for (uint role = 0; role < ROLE_SHADOW; role++) if (role < role_count && byte_of(bins, role) != NO_BIN)
        places[role] = atomicAdd(bin_counts[byte_of(bins, role)], 1);
    barrier();
    uint count = bin_counts[lane];
    if (count != 0) bin_counts[lane] = args.bins.at[lane].first + atomicAdd(args.bins.at[lane].count, count);
    barrier();
    [[unroll]] for (uint role = 0; role < ROLE_SHADOW; role++) if (role < role_count && byte_of(bins, role) != NO_BIN)
        args.binned.at[bin_counts[byte_of(bins, role)] + places[role]] = slot;
}

void run_task(uint index)
{
    uvec2 task = args.tasks.at[index];
    uint lane = scan_lane();
    uint view_index = task.x / frame.chunk_count;
    if (HAS(FEATURE_CASTERS) && map_is_current(view_index)) return;
    uint base = HAS(FEATURE_CASTERS) ? 0 : meshlets_before(task.x, lane);
    candidate found = examine(view_index, task.x % frame.chunk_count, lane);
    uint total;
    uint end = scan(found.meshlet_count, total);
    meshlet_ends[lane] = end;
    candidates[lane] = uvec4(unpackUint2x32(uint64_t(found.placement)), found.mesh, found.material);
    barrier();

    uint rank = task.y + lane;
    meshlet_draw draw;
    uint bins = rank < total ? test_meshlet(view_index, rank, draw) : 0;

    // Survivors in the low half, and instances, counted by a chunk's first task, in the high half.
    uint counts;
    uint survivor =
        scan((bins != 0 ? 1 : 0) | (task.y == 0 && found.meshlet_count != 0 ? 1 << 16 : 0), counts) & 0xffff;
    if (lane == 0 && HAS(FEATURE_CASTERS)) {
        first_slot = atomicAdd(args.counters.at[0].draw_count, counts & 0xffff);
        budget_allows(BUDGET_SHADOW_DRAWS, first_slot + (counts & 0xffff), args.draw_capacity);
        if (task.y == 0) atomicAdd(frame.counters.at[0].shadow_instances, counts >> 16);
    } else if (lane == 0) {
        budget_allows(BUDGET_CAMERA_DRAWS, base + total, args.draw_capacity);
        atomicAdd(frame.counters.at[0].meshlets_drawn, counts & 0xffff);
        if (task.y == 0) atomicAdd(frame.counters.at[0].instances_drawn, counts >> 16);
    }
    barrier();
    uint slot = HAS(FEATURE_CASTERS) ? first_slot + survivor - 1 : base + rank;
    if (slot >= args.draw_capacity) bins = 0;
    if (bins != 0) args.draws.at[slot] = draw;
    list_under_bins(bins, slot, lane);
}

void main()
{
    uint task_count = min(args.counters.at[0].task_count, args.task_capacity);
    RUN_JOBS(task_count, run_task);
}
