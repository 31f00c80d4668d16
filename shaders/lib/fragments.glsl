// What becomes of a covered pixel, whichever rasteriser found it. MODE is the sink.
#ifndef FRAGMENTS_GLSL
#define FRAGMENTS_GLSL

#include "lib/material.glsl"

#ifdef SHADES_LAYERS
#include "lib/layer.glsl"
#endif

const bool MAKES_LAYERS = MODE >= SINK_COUNT_LAYERS;

// Planes hold the rounds of writers in order. A writer that also tests sees only the rounds before its own.
uint stencil_at(uint material, uint texel)
{
    uint own_bin = byte_of(MATERIAL.camera_bins, ROLE_STENCIL);
    for (uint plane = own_bin != NO_BIN ? args.stencil_rounds.at[own_bin] : args.stencil_plane_count; plane-- > 0;) {
        uint word = args.stencil_planes.at[plane * args.stencil_plane_size + texel];
        if (word != 0) return byte_of(word, 0);
    }
    return 0;
}

bool passes_stencil(uint material, uint texel)
{
    uint test = byte_of(MATERIAL.stencil, 0);
    if (test == STENCIL_ALWAYS) return true;
    uint reference = byte_of(MATERIAL.stencil, 1);
    uint stored = stencil_at(material, texel);
    if (test == STENCIL_LESS) return reference < stored;
    if (test == STENCIL_GREATER) return reference > stored;
    return (reference == stored) == (test == STENCIL_EQUAL);
}

// A cheap test against what is already there, before the costly one for holes.
bool is_hidden(uint material, uint texel, uint depth)
{
    if (MODE == SINK_WEIGH_LAYERS && layer_list_pointer(args.target).at[texel].first != NO_LIST) return true;
    if (MAKES_LAYERS) return depth < args.opaque.at[texel].y && !has_flag(MATERIAL.flags, MATERIAL_NO_DEPTH_TEST);
    if (MODE == SINK_ID_HALF) return depth != args.target.at[2 * texel + 1];
    if (!HAS(FEATURE_CUTOUT) || MODE == SINK_STENCIL) return false;
    return depth < args.target.at[MODE == SINK_DEPTH ? texel : 2 * texel + 1];
}

// What takes no depth test sorts in front of everything.
void add_layer(uint material, uint texel, uint depth, uint id)
{
    uint place = atomicAdd(layer_list_pointer(args.target).at[texel].end, LAYER_STRIDE);
    if (has_flag(MATERIAL.flags, MATERIAL_NO_DEPTH_TEST)) depth = ~0u;
    if (MODE == SINK_FILL_LAYERS && place < NO_LIST) args.fragments.at[place] = uvec2(id, depth);
}

// `shape` is read only when there are holes to cut. Positive floats order as their bits do.
void emit_fragment(placed_meshlet placed, triangle shape, uint id, ivec2 pixel, float depth_value)
{
    if (!(depth_value > 0)) return;
    uint depth = floatBitsToUint(depth_value);
    uint texel = texel_index(placed.seen, pixel);
    uint material = placed.draw.material;
    if (is_hidden(material, texel, depth)) return;
    if (HAS(FEATURE_STENCIL_TEST) && !passes_stencil(material, texel)) return;
    if (HAS(FEATURE_CUTOUT) && is_hole(placed, shape, vec2(pixel) + 0.5)) return;

#ifndef NO_ATOMICS_64
    if (MODE == SINK_VISIBILITY) atomicMax(uint64_t_pointer(args.target).at[texel], packUint2x32(uvec2(id, depth)));
#endif
    if (MODE == SINK_DEPTH) atomicMax(args.target.at[texel], depth);
    if (MODE == SINK_DEPTH_HALF) atomicMax(args.target.at[2 * texel + 1], depth);
    if (MODE == SINK_ID_HALF) atomicMax(args.target.at[2 * texel], id);
    if (MODE == SINK_STENCIL)
        atomicMax(args.target.at[texel], max(depth & ~0xffu, 0x100) | byte_of(MATERIAL.stencil, 2));
    if (MODE == SINK_COUNT_LAYERS || MODE == SINK_FILL_LAYERS) add_layer(material, texel, depth, id);
#ifdef SHADES_LAYERS
    uvec4 weighed = weigh_layer(shade_layer(id, placed.seen, ivec3(pixel, placed.draw.view_index)));
    for (uint i = 0; i < 4; i++)
        atomicAdd(uint_pointer(args.fragments).at[4 * texel + i], weighed[i]);
#endif
}

placed_meshlet load_meshlet(uint slot)
{
    meshlet_draw draw = args.draws.at[slot];
    return place_meshlet(draw, HAS(FEATURE_CASTERS) ? args.views.at[draw.view_index] : camera_of(draw.view_index));
}

#endif
