// Triangles that one thread has set up, for the others of its workgroup.
#ifndef SHARED_TRIANGLES_GLSL
#define SHARED_TRIANGLES_GLSL

#include "visibility/fragments.glsl"
#include "visibility/outline.glsl"

struct shared_triangle {
    outline shape;
    uint id;
    uint view_index;
    uint first_texel; // of that view
    uint view_width;
    uint part;
    uint part_count;
};

const uint TRIANGLE_WORDS = 6;
const uint SHARED_WORDS = TRIANGLE_WORDS + (HAS(FEATURE_CUTOUT) ? 5 : 1); // odd, which spreads them over the banks
shared uvec4 shared_words[RASTER_GROUP_SIZE * SHARED_WORDS];

uint pack_pixel(ivec2 pixel)
{
    return uint(pixel.x | pixel.y << 16);
}

ivec2 unpack_pixel(uint word)
{
    return ivec2(word & 0xffff, word >> 16);
}

// What drawing needs comes first.
void share_triangle(uint number, shared_triangle one)
{
    uint at = number * SHARED_WORDS;
    outline shape = one.shape;
    edge_walk walk = shape.walk;
    uint remainders = walk.remainders.x | walk.remainders.y << 8 | walk.remainders.z << 16;
    shared_words[at] = uvec4(walk.step_x, one.id);
    shared_words[at + 1] = uvec4(walk.step_y, one.first_texel);
    shared_words[at + 2] = uvec4(floatBitsToUint(vec3(walk.depth_slope, walk.depth)), one.view_width);
    shared_words[at + 3] = uvec4(walk.depth_origin, remainders, one.view_index);
    shared_words[at + 4] = uvec4(ivec3(shape.edges), pack_pixel(shape.low));
    shared_words[at + 5] = uvec4(ivec3(shape.edges >> 32), pack_pixel(shape.high));
    shared_words[at + 6].x = one.part | one.part_count << 16;
}

shared_triangle take_triangle(uint number)
{
    uvec4 words[TRIANGLE_WORDS];
    for_unrolled (uint i = 0; i < TRIANGLE_WORDS; i++)
        words[i] = shared_words[number * SHARED_WORDS + i];
    uint parts = shared_words[number * SHARED_WORDS + 6].x;
    vec3 depths = uintBitsToFloat(words[2].xyz);
    edge_walk walk = edge_walk(ivec3(words[0]), ivec3(words[1]), ivec3(words[3].zzz >> uvec3(0, 8, 16) & 0xff),
                               depths.xy, ivec2(words[3]), depths.z);
    i64vec3 edges = i64vec3(u64vec3(words[4].xyz) | u64vec3(words[5].xyz) << 32);
    return shared_triangle(outline(walk, edges, unpack_pixel(words[4].w), unpack_pixel(words[5].w), true), words[0].w,
                           words[3].w, words[1].w, words[2].w, parts & 0xffff, parts >> 16);
}

// Replacing what is shared lets the compiler drop the loads behind it, unless fur or a surface program needs them.
placed_meshlet take_meshlet(shared_triangle one)
{
    placed_meshlet placed = load_meshlet(one.id >> MESHLET_TRIANGLE_BITS);
    placed.draw.view_index = one.view_index;
    placed.seen.first_texel = one.first_texel;
    placed.seen.size.x = one.view_width;
    return placed;
}

void share_cutout(uint number)
{
    uint at = number * SHARED_WORDS;
    uint id = shared_words[at].w;
    cutout leaf = load_cutout(load_meshlet(id >> MESHLET_TRIANGLE_BITS), id % MESHLET_MAX_TRIANGLES);
    shared_words[at + 6].yzw = uvec3(floatBitsToUint(vec2(leaf.density, leaf.cutoff)), leaf.flags);
    for_unrolled (uint i = 0; i < 3; i++)
        shared_words[at + 7 + i] = floatBitsToUint(leaf.planes[i]);
    shared_words[at + 10].xyz = uvec3(leaf.map.texture_index, leaf.map.options, leaf.hole_map);
}

cutout take_cutout(placed_meshlet placed, uint number, uint id)
{
    cutout leaf;
    if (!HAS(FEATURE_CUTOUT)) return leaf;
    uint at = number * SHARED_WORDS;
    leaf = load_cutout(placed, id % MESHLET_MAX_TRIANGLES);
    leaf.density = uintBitsToFloat(shared_words[at + 6].y);
    leaf.cutoff = uintBitsToFloat(shared_words[at + 6].z);
    leaf.flags = shared_words[at + 6].w;
    for_unrolled (uint i = 0; i < 3; i++)
        leaf.planes[i] = uintBitsToFloat(shared_words[at + 7 + i]);
    leaf.map.texture_index = shared_words[at + 10].x;
    leaf.map.options = shared_words[at + 10].y;
    leaf.hole_map = shared_words[at + 10].z;
    return leaf;
}

#endif
