// A pixel's run of transparent fragments, for kernels whose arguments are layers_args.
#ifndef LAYER_LISTS_GLSL
#define LAYER_LISTS_GLSL

#include "lib/layer.glsl"
#include "lib/panes.glsl"

// A mask of samples takes no part in the order, or it would come before the order of the draws.
uint64_t rank_of(uint64_t key)
{
    return HAS(FEATURE_MULTISAMPLED) ? key | 0xfful << 32 : key;
}

// Nearest first, and at one depth the latest first. Shell's sort, since a pixel may hold thousands.
void sort_fragments(layer_list list)
{
    uint64_t_pointer keys = uint64_t_pointer(ELEMENT(uvec2, args.fragments, list.first));
    uint span = list.end - list.first;
    for (uint places = span / LAYER_STRIDE; places > 1;) {
        places = places < 8 ? 1 : places * 3 / 8;
        uint gap = places * LAYER_STRIDE;
        for (uint i = gap; i < span; i += LAYER_STRIDE) {
            uint64_t key = keys.at[i];
            uint at = i;
            for (; at >= gap && rank_of(keys.at[at - gap]) < rank_of(key); at -= gap)
                keys.at[at] = keys.at[at - gap];
            if (at != i) keys.at[at] = key;
        }
    }
}

// What a custom shader made of a fragment waits under the fragment's place in the sorted pool.
uvec2_pointer shaded_record(uint place)
{
    return ELEMENT(uvec2, args.shaded, place * (HAS(FEATURE_TRANSMISSION) ? SHADED_GLASS_WORDS : 1));
}

void store_layer(uint place, layer one)
{
    uvec2_pointer record = shaded_record(place);
    record.at[0] = pack_halves(vec4(one.light, one.coverage));
    if (!HAS(FEATURE_TRANSMISSION)) return;
    record.at[1] = pack_halves(vec4(one.refracted, one.spread));
    record.at[2] = uvec2(pack_direction(one.exit), floatBitsToUint(length(one.exit)));
    record.at[3] = uvec2(packHalf2x16(vec2(one.roundness, one.dispersion)), floatBitsToUint(one.distance));
}

layer load_layer(uint place)
{
    uvec2_pointer record = shaded_record(place);
    vec4 color = unpack_halves(record.at[0]);
    if (!HAS(FEATURE_TRANSMISSION)) return layer(color.rgb, color.a, vec3(0), vec3(0), 0, 0, 0, 0);
    vec4 glass = unpack_halves(record.at[1]);
    vec3 exit = unpack_direction(record.at[2].x) * uintBitsToFloat(record.at[2].y);
    vec2 rest = unpackHalf2x16(record.at[3].x);
    return layer(color.rgb, color.a, glass.rgb, exit, glass.a, rest.x, rest.y, uintBitsToFloat(record.at[3].y));
}

#endif
