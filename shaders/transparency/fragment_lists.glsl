// A pixel's run of transparent fragments, for kernels whose arguments are transparency_args.
#ifndef FRAGMENT_LISTS_GLSL
#define FRAGMENT_LISTS_GLSL

#include "surface/triangle.glsl"
#include "transparency/shaded_fragment.glsl"
#include "transparency/transmittance.glsl"

// Depths that are further apart than this share do not belong to one plane.
const float TIE_SEARCH = 1.0 / 256;

// A mask of samples takes no part in it.
uint depth_bits(uvec2 fragment)
{
    return HAS(FEATURE_MULTISAMPLED) ? fragment.y | 0xff : fragment.y;
}

// Among the triangles of its mesh.
uint rank_of(meshlet_draw draw, uint id)
{
    uint number = id % MESHLET_MAX_TRIANGLES;
    return has_flag(draw.triangles.at[number], TRIANGLE_RANKED) ? draw.triangles.at[byte_of(draw.shape, 1) + number]
                                                                : 0;
}

// The nearer, and at one depth the later. Clipping may cut a triangle into fragments that differ only in their samples.
bool comes_first(uvec2 a, uvec2 b)
{
    if (depth_bits(a) != depth_bits(b)) return a.y > b.y;
    if (a.x == b.x) return a.y > b.y;
    meshlet_draw first = frame.visible.at[a.x >> MESHLET_TRIANGLE_BITS];
    meshlet_draw second = frame.visible.at[b.x >> MESHLET_TRIANGLE_BITS];
    bool is_one_draw = uint64_t(first.placement) == uint64_t(second.placement) && shell_of(first) == shell_of(second);
    uvec2 ranks = is_one_draw ? uvec2(rank_of(first, a.x), rank_of(second, b.x)) : uvec2(0);
    return ranks.x != ranks.y ? ranks.x > ranks.y : a.x > b.x;
}

// Shell's sort, since a pixel may hold thousands.
void sort_by_depth(fragment_list list)
{
    uvec2_pointer keys = ELEMENT(uvec2, args.fragments, list.first);
    uint span = list.end - list.first;
    for (uint places = span / FRAGMENT_STRIDE; places > 1;) {
        places = places < 8 ? 1 : places * 3 / 8;
        uint gap = places * FRAGMENT_STRIDE;
        for (uint i = gap; i < span; i += FRAGMENT_STRIDE) {
            uvec2 key = keys.at[i];
            uint at = i;
            for (; at >= gap && comes_first(key, keys.at[at - gap]); at -= gap)
                keys.at[at] = keys.at[at - gap];
            if (at != i) keys.at[at] = key;
        }
    }
}

// Where the pixel's ray meets a triangle's plane, with no snapping, and how far rounding may have moved that.
vec2 exact_distance(view seen, ivec2 pixel, uint id)
{
    triangle shape =
        load_triangle(place_meshlet(frame.visible.at[id >> MESHLET_TRIANGLE_BITS], seen), id % MESHLET_MAX_TRIANGLES);
    ray sight = ray_through(seen, vec2(pixel) + 0.5);
    float size = largest(abs(shape.corner)) + largest(abs(shape.edges[0]) + abs(shape.edges[1]));
    return vec2(distance_to_plane(sight, shape.corner, shape.normal),
                2e-6 * size / abs(dot(sight.direction, shape.normal)));
}

// Gives sorted fragments that lie in one plane the same depth. Returns whether any changed.
bool level_ties(view seen, ivec2 pixel, fragment_list list)
{
    bool changed = false;
    uvec2 last = args.fragments.at[list.first];
    for (uint place = list.first + FRAGMENT_STRIDE; place < list.end; place += FRAGMENT_STRIDE) {
        uvec2 fragment = args.fragments.at[place];
        if (depth_bits(fragment) != depth_bits(last) &&
            uintBitsToFloat(fragment.y) > uintBitsToFloat(last.y) * (1 - TIE_SEARCH)) {
            vec4 distances = vec4(0);
            for_rolled (uint i = 0; i < 2; i++)
                distances = vec4(distances.zw, exact_distance(seen, pixel, i == 0 ? last.x : fragment.x));
            if (abs(distances.x - distances.z) <= min(distances.y, distances.w) * 2) {
                fragment.y = HAS(FEATURE_MULTISAMPLED) ? last.y & ~0xffu | byte_of(fragment.y, 0) : last.y;
                args.fragments.at[place] = fragment;
                changed = true;
            }
        }
        last = fragment;
    }
    return changed;
}

void sort_fragments(view seen, ivec2 pixel, fragment_list list)
{
    if (args.is_sorted != 0 || list.end - list.first == FRAGMENT_STRIDE) return;
    uint round = 0;
    do
        sort_by_depth(list);
    while (round++ == 0 && level_ties(seen, pixel, list));
}

// A fragment that is shaded before compositing waits under its place in the sorted pool.
uvec2_pointer shaded_record(uint place)
{
    return ELEMENT(uvec2, args.shaded, place * (HAS(FEATURE_TRANSMISSION) ? SHADED_GLASS_WORDS : 1));
}

void store_shaded(uint place, shaded_fragment one)
{
    uvec2_pointer record = shaded_record(place);
    record.at[0] = pack_halves(vec4(one.light, one.coverage));
    if (!HAS(FEATURE_TRANSMISSION)) return;
    record.at[1] = pack_halves(vec4(one.refracted, one.spread));
    record.at[2] = uvec2(pack_direction(one.exit), floatBitsToUint(length(one.exit)));
    record.at[3] = uvec2(packHalf2x16(vec2(one.roundness, one.dispersion)), floatBitsToUint(one.distance));
}

shaded_fragment load_shaded(uint place)
{
    uvec2_pointer record = shaded_record(place);
    vec4 color = unpack_halves(record.at[0]);
    if (!HAS(FEATURE_TRANSMISSION)) return shaded_fragment(color.rgb, color.a, vec3(0), vec3(0), 0, 0, 0, 0);
    vec4 glass = unpack_halves(record.at[1]);
    vec3 exit = unpack_direction(record.at[2].x) * uintBitsToFloat(record.at[2].y);
    vec2 rest = unpackHalf2x16(record.at[3].x);
    return shaded_fragment(color.rgb, color.a, glass.rgb, exit, glass.a, rest.x, rest.y,
                           uintBitsToFloat(record.at[3].y));
}

#endif
