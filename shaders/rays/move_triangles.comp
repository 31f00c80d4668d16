#version 460
// Writes the triangles of the moved draws that have one shader, as the first camera sees them.
#include "lib/prelude.glsl"

#include "rays/draws.glsl"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(move_args);

void move_triangles(uint group)
{
    uint index = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= args.triangle_capacity) return;
    if (index >= run_total(RUN_MOVED_TRIANGLES)) {
        // A driver's tree leaves out what starts with NaN.
        vec3 nowhere = uintBitsToFloat(uvec3(0x7fc00000));
        frame.rays.moved_triangles.at[index] = tree_triangle(nowhere, 0, nowhere, 0, nowhere, 0);
        return;
    }
    uint number = owner_of(RUN_MOVED_TRIANGLES, index);
    ray_draw draw = draw_at(number);
    uint material = draw.material;
    if ((has_flag(MATERIAL.flags, MATERIAL_MOVES_VERTICES) ? MATERIAL.shader_slot : 0) != args.shader_slot) return;

    uint triangle = draw.tree.at[0].triangles.at[index - firsts_of(number)[RUN_MOVED_TRIANGLES]].number;
    uvec3 indices = indices_of(draw, triangle);
    placed_meshlet placed = place_draw(draw);
    mat3 corners;
    for_unrolled (int i = 0; i < 3; i++) {
        corners[i] = place_point(placed, fetch_vertex(placed, indices[i]).position);
        if (!all(lessThan(abs(corners[i]), vec3(FARTHEST_RAY)))) corners[i] = vec3(0);
    }
    frame.rays.moved_triangles.at[index] = tree_triangle(corners[0], number, corners[1], triangle, corners[2], 0);
}

void main()
{
    RUN_JOBS((args.triangle_capacity + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, move_triangles);
}
