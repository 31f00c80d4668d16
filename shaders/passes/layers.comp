#version 460
// Sorts each pixel's transparent fragments, and shades and composites them from the front.
#include "lib/prelude.glsl"
#include "shared/layers.h"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(layers_args);

#include "lib/refraction.glsl"

// Less than a half float can add to what is in front.
const float UNSEEN = 1e-4;

// Nearest first, and at one depth the latest first. Shell's sort, since a pixel may hold thousands.
void sort_fragments(uint64_t_pointer keys, uint count)
{
    for (uint places = count; places > 1;) {
        places = places < 8 ? 1 : places * 3 / 8;
        uint gap = places * LAYER_STRIDE;
        for (uint i = gap; i < count * LAYER_STRIDE; i += LAYER_STRIDE) {
            uint64_t key = keys.at[i];
            uint at = i;
            for (; at >= gap && keys.at[at - gap] < key; at -= gap)
                keys.at[at] = keys.at[at - gap];
            if (at != i) keys.at[at] = key;
        }
    }
}

void bend_view(layer glass, view seen, ivec3 pixel, vec3 arriving, inout bent_view bent)
{
    if (largest(glass.refracted) == 0) return;
    vec3 sight = normalize(ray_through(seen, vec2(pixel.xy) + 0.5).direction);
    bent.weight += arriving * glass.refracted;
    bent.position = glass.position + bent.shift + glass.exit;
    bent.shift += glass.exit - sight * dot(sight, glass.exit);
    bent.distance = min(bent.distance, dot(glass.position, seen.forward));
    bent.spread_squared += square(glass.spread);
    bent.dispersion = max(bent.dispersion, glass.dispersion);
}

// Premultiplied: alpha is the share of the straight view that the layers take.
vec4 composite(view seen, ivec3 pixel, layer_list list)
{
    uvec2_pointer fragments = ELEMENT(uvec2, args.fragments, list.first);
    uint count = (list.end - list.first) / LAYER_STRIDE;
    sort_fragments(uint64_t_pointer(fragments), count);
    vec3 light = vec3(0);
    float straight = 1;
    bent_view bent = bent_view(vec3(0), vec3(0), vec3(0), 1e30, 0, 0);
    for (uint i = 0; i < count && straight + largest(bent.weight) > UNSEEN; i++) {
        layer one = shade_layer(fragments.at[i * LAYER_STRIDE].x, seen, pixel);
        vec3 arriving = straight + bent.weight;
        light += arriving * one.light;
        straight *= 1 - one.coverage;
        bent.weight *= 1 - one.coverage;
        if (HAS(FEATURE_TRANSMISSION)) bend_view(one, seen, pixel, arriving, bent);
    }
    if (HAS(FEATURE_TRANSMISSION) && largest(bent.weight) > 0) light += refracted_light(seen, pixel, bent);
    return vec4(light, 1 - straight);
}

void main()
{
    ivec3 pixel = SHADING_PIXEL;
    view seen = camera_of(pixel.z);
    if (!is_inside(seen, pixel.xy)) return;
    uint texel = texel_index(seen, pixel.xy);
    layer_list list = args.lists.at[texel];
    vec4 front = vec4(0);
    if (list.end != 0 && list.first != NO_LIST)
        front = composite(seen, pixel, list);
    else if (list.first == NO_LIST && !IS_NULL(args.sums))
        front = mix_weighed_layers(args.sums.at[texel]);
    else if (!HAS(FEATURE_TRANSMISSION))
        return;
    vec4 result = front + (1 - front.a) * texelFetch(textures[args.opaque], pixel, 0);
    imageStore(images[args.result], pixel, vec4(storable(result.rgb), result.a));
}
