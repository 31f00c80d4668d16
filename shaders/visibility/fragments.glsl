// What becomes of a covered pixel, whichever rasteriser found it. MODE is the sink.
#ifndef FRAGMENTS_GLSL
#define FRAGMENTS_GLSL

#include "transparency/blocks.glsl"
#include "visibility/cutout.glsl"

#ifdef SHADES_FRAGMENTS
#include "transparency/shaded_fragment.glsl"
#endif

const bool LISTS_FRAGMENTS = MODE >= SINK_COUNT_FRAGMENTS;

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

// Waiting for the depth that is already there costs more than finding a hole in a map, but less than a surface program.
#ifdef OCHRE_HAS_SURFACE
const bool TESTS_DEPTH_FIRST = HAS(FEATURE_CUTOUT);
#else
const bool TESTS_DEPTH_FIRST = false;
#endif

// How far apart snapping and rounding can put the depths of two triangles that lie in one plane.
float tie_margin(view seen, float depth, vec2 slope)
{
    float rounding = depth * (has_flag(seen.flags, VIEW_ORTHOGRAPHIC) ? 0.5e-6 : 8e-6);
    return min((abs(slope.x) + abs(slope.y)) / 64, depth / 256) + rounding;
}

// Whether the opaque surface that is just in front of a sample lies in its plane, and does not merely meet it there,
// as a wall meets the edge of a shelf behind it. Along each axis, one of the neighbours must agree.
bool shares_plane(view seen, ivec2 pixel, uint texel, float depth, vec2 slope)
{
    vec2 gaps = vec2(FIRST_PERSON_DEPTH_SCALE);
    for_unrolled (int i = 0; i < 4; i++) {
        ivec2 way = ivec2(i == 0 ? 1 : i == 1 ? -1 : 0, i == 2 ? 1 : i == 3 ? -1 : 0);
        if (!is_inside(seen, pixel + way)) way = -way;
        if (!is_inside(seen, pixel + way)) way = ivec2(0);
        float opaque = uintBitsToFloat(args.opaque.at[texel + way.x + way.y * seen.size.x].y);
        gaps[i / 2] = min(gaps[i / 2], abs(depth + dot(vec2(way), slope) - opaque));
    }
    return max(gaps.x, gaps.y) <= 3 * tie_margin(seen, depth, slope);
}

bool is_hidden(placed_meshlet placed, ivec2 pixel, uint texel, float depth, vec2 slope)
{
    uint material = placed.draw.material;
    if (LISTS_FRAGMENTS && has_flag(MATERIAL.flags, MATERIAL_NO_DEPTH_TEST)) return false;
    if (LISTS_FRAGMENTS || MODE == SINK_TIES) {
        float opaque = uintBitsToFloat(args.opaque.at[texel].y);
        if (depth >= opaque) return false;
        return depth + tie_margin(placed.seen, depth, slope) < opaque ||
               !shares_plane(placed.seen, pixel, texel, depth, slope);
    }
    if (MODE == SINK_ID_HALF) return floatBitsToUint(depth) != args.target.at[2 * texel + 1];
    if (!TESTS_DEPTH_FIRST || MODE == SINK_STENCIL) return false;
    return floatBitsToUint(depth) < args.target.at[MODE == SINK_DEPTH ? texel : 2 * texel + 1];
}

// The id and depth that a fragment would have to beat. A value that is out of date only lets more pass.
uvec2 load_rival(uint texel)
{
    if (LISTS_FRAGMENTS || MODE == SINK_TIES) return args.opaque.at[texel];

    return uvec2(0, args.target.at[MODE == SINK_DEPTH ? texel : 2 * texel + 1]);
}

// A fragment is stored only when the next one comes, so that a thread does not wait for its place.
uint held_place = NO_LIST;
uvec2 held_fragment;

// Every thread that emits fragments must end with this.
void store_held_fragment()
{
    if (MODE == SINK_FILL_FRAGMENTS && held_place < NO_LIST) args.fragments.at[held_place] = held_fragment;
}

// What takes no depth test sorts in front of everything. Under MSAA the mask takes the depth's lowest byte.
void add_fragment(placed_meshlet placed, uint id, ivec2 pixel, uint mask, uint depth)
{
    uint material = placed.draw.material;
    uint list = find_list(ivec3(pixel, placed.draw.view_index), MODE == SINK_COUNT_FRAGMENTS);
    if (list == NO_LIST) return;
#ifdef SHADES_FRAGMENTS
    if (fragment_list_pointer(args.target).at[list].first != NO_LIST) return;
    shaded_fragment one = shade_fragment(id, placed.seen, ivec3(pixel, placed.draw.view_index));
    thin_out(one, float(bitCount(mask)) / float(sample_count()));
    uvec4 weighed = weigh_fragment(one);
    for (uint i = 0; i < 4; i++)
        atomicAdd(uint_pointer(args.fragments).at[4 * list + i], weighed[i]);
#else
    store_held_fragment();
    held_place = atomicAdd(fragment_list_pointer(args.target).at[list].end, FRAGMENT_STRIDE);
    if (has_flag(MATERIAL.flags, MATERIAL_NO_DEPTH_TEST)) depth = ON_TOP_DEPTH;
    if (HAS(FEATURE_MULTISAMPLED)) depth = depth & ~0xffu | mask;
    held_fragment = uvec2(id, depth);
#endif
}

// For fragments that are known to pass every test, one below another. Their atomics all go before the first is awaited.
void add_four_fragments(placed_meshlet placed, uint id, ivec2 pixel, int stride, ivec2 rows, vec4 depths)
{
    uvec4 places = uvec4(NO_LIST);
    for_unrolled (int i = 0; i < 4; i++) {
        int row = i * stride;
        uint list = row >= rows.x && row <= rows.y
                        ? find_list(ivec3(pixel.x, pixel.y + row, placed.draw.view_index), MODE == SINK_COUNT_FRAGMENTS)
                        : NO_LIST;
        if (list != NO_LIST) places[i] = atomicAdd(fragment_list_pointer(args.target).at[list].end, FRAGMENT_STRIDE);
    }
    for_unrolled (int i = 0; i < 4; i++)
        if (MODE == SINK_FILL_FRAGMENTS && places[i] < NO_LIST)
            args.fragments.at[places[i]] = uvec2(id, floatBitsToUint(depths[i]));
}

float depth_scale(placed_meshlet placed)
{
    return HAS(FEATURE_FIRST_PERSON) && has_flag(placed.draw.shape, DRAW_FIRST_PERSON) ? FIRST_PERSON_DEPTH_SCALE : 1;
}

// Returns whether the sample passes its tests. Positive floats order as their bits do.
bool emit_sample(placed_meshlet placed, cutout leaf, uint id, vec2 place, uint texel, float depth_value, vec2 slope)
{
    if (!(depth_value > 0 && depth_value <= depth_scale(placed))) return false;
    uint depth = floatBitsToUint(depth_value);
    uint material = placed.draw.material;
    // An id that is out of date is only lower.
    if (MODE == SINK_TIES && args.opaque.at[texel].x >= id) return false;
    if (is_hidden(placed, ivec2(place), texel, depth_value, slope)) return false;
    if (HAS(FEATURE_STENCIL_TEST) && !passes_stencil(material, texel)) return false;
    if (HAS(FEATURE_CUTOUT) && is_hole(placed, leaf, place)) return false;

#ifndef NO_ATOMICS_64
    if (MODE == SINK_VISIBILITY) atomicMax(uint64_t_pointer(args.target).at[texel], packUint2x32(uvec2(id, depth)));
#endif
    if (MODE == SINK_DEPTH) atomicMax(args.target.at[texel], depth);
    if (MODE == SINK_DEPTH_HALF) atomicMax(args.target.at[2 * texel + 1], depth);
    if (MODE == SINK_ID_HALF || MODE == SINK_TIES) atomicMax(args.target.at[2 * texel], id);
    if (MODE == SINK_STENCIL)
        atomicMax(args.target.at[texel], max(depth & ~0xffu, 0x100) | byte_of(MATERIAL.stencil, 2));
    return true;
}

// `leaf` is read only when there are holes to cut. The depth is at the pixel's centre, and its slope for each pixel.
void emit_fragment(placed_meshlet placed, cutout leaf, uint id, ivec2 pixel, uint texel, uint mask, float depth,
                   vec2 slope)
{
    depth *= depth_scale(placed);
    slope *= depth_scale(placed);
    uint passed = 0;
    do {
        uint number = HAS(FEATURE_MULTISAMPLED) ? findLSB(mask) : 0;
        vec2 offset = vec2(sample_offset(number)) / 16;
        precise float moved = HAS(FEATURE_MULTISAMPLED) ? fma(slope.x, offset.x, fma(slope.y, offset.y, depth)) : depth;
        if (emit_sample(placed, leaf, id, vec2(pixel) + 0.5 + offset, sample_index(texel, number), moved, slope))
            passed |= 1u << number;
        mask &= mask - 1;
    } while (HAS(FEATURE_MULTISAMPLED) && mask != 0);
    if (LISTS_FRAGMENTS && passed != 0) add_fragment(placed, id, pixel, passed, floatBitsToUint(max(depth, 0)));
}

placed_meshlet load_meshlet(uint slot)
{
    meshlet_draw draw = args.draws.at[slot];
    return place_meshlet(draw, HAS(FEATURE_CASTERS) ? args.views.at[draw.view_index] : camera_of(draw.view_index));
}

#endif
