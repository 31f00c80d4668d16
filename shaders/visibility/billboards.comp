#version 460
// Turns each billboard's quad to a camera.
#include "lib/prelude.glsl"
#include "shared/billboards.h"

#include "lib/view.glsl"

layout(local_size_x = BILLBOARD_GROUP_SIZE) in;
ARGS(billboards_args);

// The furthest that a lift goes along the line of sight, for each unit that it goes from the plane.
const float LONGEST_LIFT = 64;

// Right and up. With one of them fixed, a camera that looks along it lends the other.
mat2x3 facing(billboard one, view seen)
{
    vec3 right = normalize_or(seen.step_x, vec3(1, 0, 0));
    vec3 up = normalize_or(-seen.step_y, vec3(0, 1, 0));
    vec3 across_up = cross(seen.forward, one.up);
    vec3 across_right = cross(one.right, seen.forward);
    if (length(across_up) > 1e-3) right = normalize(across_up);
    if (length(across_right) > 1e-3) up = normalize(across_right);
    return mat2x3(one.right != vec3(0) ? one.right : right, one.up != vec3(0) ? one.up : up);
}

// Brings the quad nearer without changing its picture. `one.lift` outweighs a rasteriser's snapping, and the second
// term the rounding of a position.
void lift(billboard one, view seen, vec3 normal, inout mat2x3 sides, inout vec3 center)
{
    vec3 from_eye = center - seen.origin;
    float farthest = length(from_eye) + one.size.x + one.size.y;
    float height = one.lift * (pixel_size_at(seen, farthest) + 2e-6 * largest(abs(center)));
    if (has_flag(seen.flags, VIEW_ORTHOGRAPHIC)) {
        center -= seen.forward * height / max(abs(dot(normal, seen.forward)), 1 / LONGEST_LIFT);
        return;
    }
    float share = height / max(abs(dot(normal, from_eye)), LONGEST_LIFT * height);
    center -= share * from_eye;
    sides *= 1 - share;
}

void turn(billboard one, view seen, out vec4 rows[3])
{
    mat2x3 axes = facing(one, seen);
    vec3 normal = normalize_or(cross(axes[0], axes[1]), -seen.forward);
    mat2x3 sides = mat2x3(one.size.x * axes[0], one.size.y * axes[1]);
    vec3 center = one.position + sides * one.offset;
    if (one.lift > 0) lift(one, seen, normal, sides, center);
    for_unrolled (int i = 0; i < 3; i++)
        rows[i] = vec4(sides[0][i], sides[1][i], min(one.size.x, one.size.y) * normal[i], center[i]);
}

// The instance itself faces the first camera, for the shadow maps that all cameras share.
void turn_group(uint group)
{
    uint index = group * BILLBOARD_GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= args.count) return;
    uint camera = gl_WorkGroupID.y;
    billboard one = args.billboards.at[index];
    instance placed = args.instances.at[one.instance];
    turn(one, camera_of(camera), placed.rows);
    if (camera == 0) args.instances.at[one.instance].rows = placed.rows;
    if (!HAS(FEATURE_MANY_CAMERAS)) return;

    uint first_copy = args.first_copy + index * gl_NumWorkGroups.y;
    args.instances.at[first_copy + camera] = placed;
    if (camera == 0) draw_extra_pointer(frame.extras).at[placed.extra].copies = first_copy - one.instance;
}

void main()
{
    RUN_JOBS((args.count + BILLBOARD_GROUP_SIZE - 1) / BILLBOARD_GROUP_SIZE, turn_group);
}
