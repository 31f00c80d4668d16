#version 460
// Turns each billboard's quad to the first camera.
#include "lib/prelude.glsl"
#include "shared/billboards.h"

layout(local_size_x = BILLBOARD_GROUP_SIZE) in;
ARGS(billboards_args);

// Parallel to the screen. An upright one keeps the camera's heading, which is that of its top when it looks down.
mat3 facing(bool is_upright)
{
    vec3 right = normalize_or(frame.camera.step_x, vec3(1, 0, 0));
    vec3 up = normalize_or(-frame.camera.step_y, vec3(0, 1, 0));
    vec3 back = -frame.camera.forward;
    if (!is_upright) return mat3(right, up, back);
    vec2 level = normalize(length(back.xz) > 1e-3 ? back.xz : -back.y * up.xz);
    return mat3(level.y, 0, -level.x, 0, 1, 0, level.x, 0, level.y);
}

void turn_group(uint group)
{
    uint index = group * BILLBOARD_GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= args.count) return;
    billboard one = args.billboards.at[index];
    instance placed = args.instances.at[one.instance];
    mat3 axes = facing(one.is_upright != 0);
    vec3 across = one.size.x * axes[0];
    vec3 up = one.size.y * axes[1];
    vec3 normal = min(one.size.x, one.size.y) * axes[2];
    vec3 shift = one.offset.x * across + one.offset.y * up;
    for_unrolled (int i = 0; i < 3; i++) {
        vec4 row = vec4(across[i], up[i], normal[i], placed.rows[i].w + shift[i]);
        args.instances.at[one.instance].rows[i] = row;
        draw_extra_pointer(frame.extras).at[placed.extra].previous_rows[i] = row;
    }
}

void main()
{
    RUN_JOBS((args.count + BILLBOARD_GROUP_SIZE - 1) / BILLBOARD_GROUP_SIZE, turn_group);
}
