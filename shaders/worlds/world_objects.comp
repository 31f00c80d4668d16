#version 460
// Puts each object where its pose says, chooses its level of detail, and gives it a leaf for its world's tree.
#include "worlds/world_jobs.glsl"

ARGS(world_args);

#include "rays/leaves.glsl"
#include "worlds/poses.glsl"

// From an eye to the box, or to any place that its shadow may fall on.
float nearest_sight(uint place, tree_box box, vec3 eye)
{
    float nearest = distance(eye, clamp(eye, box.low, box.high));
    vec3 middle = (box.low + box.high) / 2;
    for (uint i = 0; i < placed_environment_reader(TABLES.placed_environments).at[place].light_count; i++) {
        world_light light = world_light_reader(TABLES.placed_lights).at[place * (TABLES.light_count + 1) + i];
        vec3 away =
            light.is_directional != 0 ? light.local.cone.xyz : normalize_or(middle - light.local.position, vec3(0));
        vec3 moved = eye - away * max(dot(eye - middle, away), 0);
        if (light.shadow_lightness < 1 && light.is_headlight == 0)
            nearest = min(nearest, distance(moved, clamp(moved, box.low, box.high)));
    }
    return nearest;
}

// Of the world's cameras.
float finest_pixel(uint place, tree_box box)
{
    float finest = 1e30;
    for (uint slot = 0; slot < TABLES.camera_count; slot++) {
        world_camera camera = world_camera_reader(TABLES.placed_cameras).at[place * TABLES.camera_count + slot];
        float distance = camera.lens == LENS_ORTHOGRAPHIC ? 1 : nearest_sight(place, box, camera.origin);
        if (camera.lens != LENS_BLIND) finest = min(finest, distance * min(camera.step.x, camera.step.y));
    }
    return finest;
}

// Simplifying keeps the shape, but may drag a map across it.
tree_header_reader tree_for(uint place, world_mesh_reader mesh, uint material, mat3 axes, tree_box box)
{
    float scale = max(length(axes[0]), max(length(axes[1]), length(axes[2])));
    float allowed = TABLES.detail_error * finest_pixel(place, box) / scale;
    if (MATERIAL.map_mask != 0 && mesh.at[0].simplifies_maps == 0) allowed = 0;
    uint level = 0;
    for_unrolled (uint i = 1; i < MAX_RIGID_LEVELS; i++)
        if (i < mesh.at[0].level_count && mesh.at[0].errors[i] < allowed) level = i;
    return tree_header_reader(mesh.at[0].trees[level]);
}

void remember_motion(uint stored, bool has_past, bool is_there, inout placed_object placed)
{
    for_unrolled (uint i = 0; i < 3; i++) {
        if (has_past) placed.previous_rows[i] = TABLES.past_rows.at[3 * stored + i];
        TABLES.past_rows.at[3 * stored + i] = placed.placement.rows[i];
    }
    TABLES.objects.at[stored].has_past = uint(is_there);
}

void main()
{
    const uint TINT_ROW = 4;
    uint number = THREAD_JOB;
    uint place = number / TABLES.object_count;
    if (place >= TABLES.world_count) return;
    uint world = TABLES.selection.at[place];
    uint stored = world * TABLES.object_count + number % TABLES.object_count;
    world_object object = TABLES.objects.at[stored];
    world_mesh_reader mesh = READ_ELEMENT(world_mesh, TABLES.meshes, uint(object.mesh));
    world_material material = TABLES.materials.at[uint(object.material)];

    mat4x3 pose = pose_of(world, object.pose);
    mat4x3 transform = pose * transpose(mat4(object.rows[0], object.rows[1], object.rows[2], vec4(0, 0, 0, 1)));
    bool is_there = object.is_visible != 0 && mesh.at[0].handle == object.mesh && material.handle == object.material &&
                    is_sane(transform) && mat3(pose) != mat3(0);
    vec4 rows[3];
    for_unrolled (uint i = 0; i < 3; i++)
        rows[i] = vec4(transform[0][i], transform[1][i], transform[2][i], transform[3][i]);
    placed_object placed = placed_object(
        instance(rows, mesh.at[0].record, material.record, object.id, EXTRA_IN_BATCH | TINT_ROW), object.tint, rows);
    if (HAS(WORLDS_MOTION)) remember_motion(stored, object.has_past != 0, is_there, placed);
    TABLES.placed_objects.at[number] = placed;

    leaf made = NO_LEAF;
    if (is_there) made = leaf_for(rows, tree_header_reader(mesh.at[0].trees[0]), number);
    TABLES.object_boxes.at[number] = made.box;
    if (is_empty(made.box)) return;
    tree_header_reader tree = tree_for(place, mesh, material.record, mat3(transform), made.box);
    made.way_in.root = unpackUint2x32(root_of(tree));
    frame.rays.portals.at[number] = made.way_in;
    uint flags = flags_for(mesh.at[0].record, material.record, rows);
    if (uint64_t(tree) != mesh.at[0].trees[0]) flags |= WORLD_DRAW_SIMPLIFIED;
    frame.rays.draws.at[number] =
        ray_draw(uint64_t(ELEMENT(placed_object, TABLES.placed_objects, number)), tree.at[0].indices, mesh.at[0].record,
                 material.record, flags, number, uvec4(0), tree, largest(abs(transform[3])), 0);
}
