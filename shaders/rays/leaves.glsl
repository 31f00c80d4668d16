// What a top tree holds of an instance.
#ifndef LEAVES_GLSL
#define LEAVES_GLSL

#include "rays/draws.glsl"

#include "rays/boxes.glsl"

struct leaf {
    portal way_in;
    tree_box box;
    hardware_instance hardware;
};

const vec4 IDENTITY[3] = vec4[](vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0));
const leaf NO_LEAF = leaf(portal(vec3(0), 1, uvec2(0), 0, 0, IDENTITY), NO_BOX, hardware_instance(IDENTITY, 0, 0, 0));

bool is_mirrored(vec4 rows[3])
{
    return dot(rows[0].xyz, cross(rows[1].xyz, rows[2].xyz)) < 0;
}

mat3 cofactors_of(mat3 axes)
{
    return mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
}

float greatest_of(mat3 matrix)
{
    return largest(max(abs(matrix[0]), max(abs(matrix[1]), abs(matrix[2]))));
}

// A transform that squashes a mesh flat has no inverse, so that mesh gets a hair's breadth.
leaf leaf_for(vec4 rows[3], tree_header_reader tree, uint first_draw)
{
    const float BREADTH = 1e-6;
    mat3 axes = linear_part(rows);
    float scale = greatest_of(axes);
    if (!(scale > 1e-30)) return NO_LEAF;
    axes /= scale;
    mat3 cofactors = cofactors_of(axes);
    float area = greatest_of(cofactors);
    if (!(area > 1e-15)) return NO_LEAF;
    if (abs(dot(axes[0], cofactors[0])) < BREADTH * area / 2) {
        axes += cofactors * ((is_mirrored(rows) ? -BREADTH : BREADTH) / area);
        cofactors = cofactors_of(axes);
    }
    cofactors /= dot(axes[0], cofactors[0]) * scale;
    axes *= scale;

    vec3 shift = vec3(rows[0].w, rows[1].w, rows[2].w);
    vec3 middle = (tree.at[0].low + tree.at[0].high) / 2;
    vec3 extent = tree.at[0].high - middle + SPARE_SHARE * abs(middle);
    vec3 center = axes * middle + shift;
    extent = mat3(abs(axes[0]), abs(axes[1]), abs(axes[2])) * extent;
    extent += SPARE_SHARE * (largest(extent) + largest(abs(shift)));
    leaf made = NO_LEAF;
    made.way_in = portal(shift, 0, unpackUint2x32(root_of(tree)), 0, first_draw, IDENTITY);
    made.box = tree_box(center - extent, 0, center + extent, 0);
    made.hardware = hardware_instance(IDENTITY, EVERY_RAY | first_draw, 0, tree.at[0].hardware);
    for_unrolled (int i = 0; i < 3; i++) {
        made.way_in.rows[i].xyz = cofactors[i];
        made.hardware.rows[i] = vec4(axes[0][i], axes[1][i], axes[2][i], shift[i]);
    }
    return made;
}

uint flags_for(uint mesh, uint material, vec4 rows[3])
{
    uint flags = MATERIAL.flags;
    uint mesh_flags = frame.meshes.at[mesh].flags;
    bool is_hidden = has_flag(flags, MATERIAL_OCCLUDER) || has_flag(mesh_flags, MESH_WIRE) ||
                     frame.meshes.at[mesh].meshlet_count == 0;
    return (is_hidden ? RAY_DRAW_HIDDEN : 0) | (has_flag(flags, MATERIAL_HOLES_FOR_RAYS) ? RAY_DRAW_HOLED : 0) |
           (MATERIAL.transmission > 0 ? RAY_DRAW_GLASS : 0) |
           (has_flag(flags, MATERIAL_NO_SHADOW | MATERIAL_ADDITIVE) ? RAY_DRAW_NO_SHADOW : 0) |
           (has_flag(flags, MATERIAL_CUSTOM) ? RAY_DRAW_CUSTOM : 0) |
           (has_flag(flags, MATERIAL_DOUBLE_SIDED) ? DRAW_TWO_SIDED : 0) |
           (is_mirrored(rows) != has_flag(mesh_flags, MESH_MIRRORED) ? DRAW_MIRRORED : 0);
}

#endif
