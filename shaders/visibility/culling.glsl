// What the two culling kernels share. Both test each instance against the frustum and choose its detail, and must agree
// to the bit. MODE is the round.
#ifndef CULLING_GLSL
#define CULLING_GLSL

#include "shadows/shadow_cache.glsl"

#include "visibility/budget.glsl"
#include "visibility/pyramid.glsl"

const uint SCAN_SIZE = CHUNK_SIZE;
#include "lib/extras.glsl"
#include "lib/scan.glsl"
#include "lib/segments.glsl"

// Keeps a caster that is coarser than what the camera sees within the shadow's bias of it.
const float SHADOW_ERROR_SHARE = 0.5;

struct candidate {
    instance_reader placement;
    uint mesh;
    uint material;
    uint first_meshlet;
    uint meshlet_count; // with those of its fur shells; zero if it is not drawn
};

view view_of(uint index)
{
    if (HAS(FEATURE_CASTERS)) return args.views.at[index];
    return camera_of(index);
}

// A bound on how much the transform stretches any direction (Gershgorin); exact when there is no shear.
float greatest_scale(vec4 rows[3])
{
    precise vec3 squares = rows[0].xyz * rows[0].xyz + rows[1].xyz * rows[1].xyz + rows[2].xyz * rows[2].xyz;
    precise vec3 shear = abs(rows[0].xyz * rows[0].yzx + rows[1].xyz * rows[1].yzx + rows[2].xyz * rows[2].yzx);
    precise vec3 sums = squares + shear + shear.zxy;
    return sqrt(largest(sums));
}

vec3 placed_from(vec3 origin, vec4 rows[3], vec3 point)
{
    vec3 placed;
    for_unrolled (int i = 0; i < 3; i++) {
        precise float shift = rows[i].w - origin[i];
        placed[i] = apply_row(vec4(rows[i].xyz, shift), point);
    }
    return placed;
}

// `reach` is a length in world units to add to the radius.
bool sphere_in_view(uint view_index, vec4 rows[3], vec3 center, float radius, float reach)
{
    view seen = view_of(view_index);
    vec3 placed = placed_from(seen.origin, rows, center);
    // The slack covers rounding, in this test and in the vertices.
    precise float limit = -fma(radius * 1.001, greatest_scale(rows), reach + largest(abs(placed)) * 1e-6);
    float least = apply_row(seen.planes[0], placed);
    for_unrolled (int i = 1; i < 6; i++)
        least = min(least, apply_row(seen.planes[i], placed));
    return least >= limit;
}

// By the last frame's pyramid in the early round, and by this one's in the late round.
bool box_is_hidden(vec4 rows[3], vec3 center, vec3 extent)
{
    if (MODE == ROUND_EARLY && frame.early_rule != EARLY_BY_PYRAMID) return frame.early_rule == EARLY_NONE;
    view seen = MODE == ROUND_EARLY ? frame.pyramid_camera : frame.camera;
    mat3 axes = transpose(mat3(rows[0].xyz * extent, rows[1].xyz * extent, rows[2].xyz * extent));
    return is_occluded(seen, placed_from(seen.origin, rows, center), axes);
}

bool is_first_person(instance_reader placement)
{
    return !HAS(FEATURE_CASTERS) && placement.at[0].extra != 0 && EXTRA_OF(placement).presence == PRESENCE_FIRST_PERSON;
}

bool can_be_hidden(instance_reader placement, uint mesh, uint material)
{
    return !is_first_person(placement) && !has_flag(frame.materials.at[material].flags, MATERIAL_NEVER_HIDDEN) &&
           !has_flag(frame.meshes.at[mesh].flags, MESH_WIRE);
}

// A bit for each instance that a round takes.
uint unhidden_word(uint round, uint chunk, uint lane)
{
    return (2 * chunk + round - ROUND_EARLY) * (CHUNK_SIZE / 32) + lane / 32;
}

bool round_takes(uint round, uint chunk, uint lane)
{
    return has_flag(frame.unhidden.at[unhidden_word(round, chunk, lane)], 1u << lane % 32);
}

bool is_drawn_here(uint mesh, uint material)
{
    if (!HAS(FEATURE_CASTERS)) return frame.materials.at[material].camera_bins != 0;
    return frame.materials.at[material].shadow_bin != NO_BIN && !has_flag(frame.meshes.at[mesh].flags, MESH_WIRE);
}

bool is_present(view seen, instance_reader placement)
{
    uint presence = EXTRA_OF(placement).presence;
    if (HAS(FEATURE_CASTERS)) return presence != PRESENCE_FIRST_PERSON;
    return presence != PRESENCE_SHADOW_ONLY && !is_ignored(EXTRA_OF(placement).layer, seen.ignored_layers);
}

uint shell_count_of(uint material)
{
    return HAS(FEATURE_SPREAD) ? frame.materials.at[material].shell_count : 0;
}

// How far fur, or the width of a line, takes a mesh past its vertices.
float reach_of(uint view_index, vec4 rows[3], uint mesh, uint material)
{
    if (!HAS(FEATURE_SPREAD)) return 0;
    if (!has_flag(frame.meshes.at[mesh].flags, MESH_WIRE)) return frame.materials.at[material].shell_length;
    view seen = view_of(view_index);
    precise vec3 shift = abs(vec3(rows[0].w, rows[1].w, rows[2].w) - seen.origin);
    precise float extent = largest(abs(frame.meshes.at[mesh].center)) + frame.meshes.at[mesh].radius;
    precise float distance = 2 * (largest(shift) + extent * greatest_scale(rows));
    precise float reach = pixel_size_at(seen, distance) * float(2 + frame.picture_size.y / 512);
    return reach;
}

bool whole_mesh_in_view(uint view_index, vec4 rows[3], uint mesh, uint material)
{
    precise float radius = frame.meshes.at[mesh].radius * (1 + frame.materials.at[material].vertex_reach);
    return has_flag(frame.materials.at[material].flags, MATERIAL_UNBOUNDED) ||
           sphere_in_view(view_index, rows, frame.meshes.at[mesh].center, radius,
                          reach_of(view_index, rows, mesh, material));
}

// What so many pixels measure in mesh space, at the mesh's nearest point, were the view that much nearer.
float error_in_mesh(view seen, float nearer, vec4 rows[3], mesh_record mesh, float pixels)
{
    float scale = greatest_scale(rows);
    vec3 placed = placed_from(seen.origin, rows, mesh.center);
    precise float distance = sqrt(apply_row(vec4(placed, 0), placed)) - mesh.radius * scale - nearer;
    precise float error = pixel_size_at(seen, distance) * pixels / scale;
    return error;
}

// The coarsest level that is within the allowed error.
detail_level choose_detail(uint view_index, vec4 rows[3], uint mesh_index)
{
    mesh_record mesh = frame.meshes.at[mesh_index];
    detail_level chosen = detail_level(0, mesh.meshlet_count, 0, 0);
    if (mesh.detail_count == 0) return chosen;
    float pixels = frame.detail_error * (HAS(FEATURE_CASTERS) ? SHADOW_ERROR_SHARE : 1);
    float allowed = error_in_mesh(view_of(view_index), 0, rows, mesh, pixels);
    // A caster finer than what a camera sees would stick out of that, and shade it. Cameras share their shadow maps, so
    // they also share a level that divides theirs from the casters'.
    float divide =
        error_in_mesh(frame.camera, frame.camera_spread, rows, mesh, frame.detail_error * frame.finest_pixel);
    if (HAS(FEATURE_CASTERS))
        allowed = max(allowed, divide);
    else if (HAS(FEATURE_MANY_CAMERAS) && !IS_NULL(frame.shadow_atlas))
        allowed = min(allowed, divide);
    uint count = 0;
    for (uint stride = 16; stride > 0; stride /= 2) {
        uint next = min(count + stride, mesh.detail_count);
        if (mesh.details.at[next - 1].error < allowed) count = next;
    }
    return count > 0 ? mesh.details.at[max(count, 1) - 1] : chosen;
}

candidate examine(uint view_index, uint chunk, uint lane)
{
    segment run = segment_of(chunk);
    uint index = (chunk - run.first_chunk) * CHUNK_SIZE + lane;
    candidate found = candidate(READ_ELEMENT(instance, run.instances, index), NO_MESH, 0, 0, 0);
    if (index >= run.count) return found;
    instance placed = found.placement.at[0];
    if (placed.mesh == NO_MESH) return found;
    if (HAS(FEATURE_MANY_CAMERAS) && placed.extra != 0 && EXTRA_OF(found.placement).copies != 0) {
        found.placement = READ_ELEMENT(instance, found.placement, EXTRA_OF(found.placement).copies + view_index);
        placed = found.placement.at[0];
    }

    view seen = view_of(view_index);
    if (placed.extra != 0 ? !is_present(seen, found.placement) : is_ignored(0, seen.ignored_layers)) return found;
    if (placed.extra != 0 && EXTRA_OF(found.placement).range.far != 0 && abs(dissolve_in(seen, found.placement)) == 1)
        return found;
    found.mesh = latest_mesh(run, placed.mesh);
    found.material = latest_material(run, placed.material);
    if (!is_drawn_here(found.mesh, found.material) ||
        !whole_mesh_in_view(view_index, placed.rows, found.mesh, found.material))
        return found;

    detail_level level = choose_detail(view_index, placed.rows, found.mesh);
    found.first_meshlet = level.first_meshlet;
    found.meshlet_count = level.meshlet_count * (1 + shell_count_of(found.material));
    return found;
}

// Statistics gather in the workgroup, and reach memory once, at its end.
shared uint tallies[TALLY_COUNT];

void start_tallies()
{
    if (gl_LocalInvocationIndex < TALLY_COUNT) tallies[gl_LocalInvocationIndex] = 0;
    barrier();
}

void tally(uint which, uint amount)
{
    uint sum = subgroupAdd(amount);
    if (sum != 0 && subgroupElect()) atomicAdd(tallies[which], sum);
}

void finish_tallies()
{
    barrier();
    uint lane = gl_LocalInvocationIndex;
    if (lane < TALLY_COUNT && tallies[lane] != 0) atomicAdd(frame.counters.at[0].tallies[lane], tallies[lane]);
}

#endif
