// Which custom shaders each tile holds, for kernels whose arguments are surface_args.
#ifndef TILE_SHADERS_GLSL
#define TILE_SHADERS_GLSL

#include "lib/material.glsl"

uint tile_word(uint slot)
{
    uint tile = (gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y) * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    return tile * (MAX_SHADERS / 32) + slot / 32;
}

// One atomic for each subgroup, unless shaders meet in it.
void note_shader(uint slot)
{
    bool is_first = subgroupElect();
    if (slot != subgroupBroadcastFirst(slot) || is_first)
        atomicOr(args.tile_shaders.at[tile_word(slot)], 1u << slot % 32);
}

// Whether this dispatch's shader is the one at the pixel.
bool find_own_pixel(view seen, ivec2 pixel, out uvec2 visible)
{
    uint slot = args.shader_slot;
    if (!has_flag(args.tile_shaders.at[tile_word(slot)], 1u << slot % 32) || !is_inside(seen, pixel)) return false;
    visible = args.visibility.at[texel_index(seen, pixel)];
    if (visible.y == 0) return false;
    return visible_shader(visible.x) == slot;
}

#endif
