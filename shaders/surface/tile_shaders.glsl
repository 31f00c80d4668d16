// Which custom shaders each tile holds, for kernels whose arguments have `tile_shaders` and `shader_slot`.
#ifndef TILE_SHADERS_GLSL
#define TILE_SHADERS_GLSL

#include "lib/samples.glsl"
#include "surface/material.glsl"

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

// Whether this dispatch's shader is anywhere among the workgroup's pixels.
bool is_own_tile()
{
    return has_flag(args.tile_shaders.at[tile_word(args.shader_slot)], 1u << args.shader_slot % 32);
}

bool is_own_pixel(uvec2 visible)
{
    if (!is_surface(visible)) return false;
    return visible_shader(visible.x) == args.shader_slot;
}

#endif
