#version 460
// One round of an a-trous filter: Dammertz et al., "Edge-Avoiding A-Trous Wavelet Transform for Fast Global
// Illumination Filtering", 2010. Only geometry guides it, since the light's own noise would make the picture boil.
#include "lib/prelude.glsl"
#include "shared/live.h"

#include "live/guides.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(live_filter_args);

const float YOUNG_AGE = 16;
const float ENOUGH_WEIGHT = 2.5; // of the 3 that all neighbours have
const float LOOSE_SLACKS = 16;
const float LOOSE_STRICTNESS = 2;

void main()
{
    ivec3 texel = THREAD_PIXEL;
    int stride = int(args.sources.stride);
    if (!is_inside(frame.camera, texel.xy * stride)) return;
    guide own = guide_at(args.sources.guides, texel.xy);
    vec4 matte = texelFetch(textures[args.sources.matte], texel, 0);
    vec4 slopes = texelFetch(textures[args.sources.slopes], texel, 0);
    vec4 gloss = texelFetch(textures[args.sources.gloss], texel, 0);
    float age = max(slopes.a, 1);
    float step = float(args.step);

    // A longer history needs less, and so keeps more of its detail.
    float settled = sqrt(max(age / YOUNG_AGE, 1));
    float matte_share = own.distance != 0 ? saturate(2 * args.reach / settled / step - 1) : 0;
    float gloss_share =
        matte_share * saturate((own.blur / sqrt(settled) + min(2 / age, 4 * own.roughness + 0.5)) / step - 0.25);
    float closeness_strictness = min(age, 4 * YOUNG_AGE) / (YOUNG_AGE * square(0.05));
    float gloss_strictness = min(2 / square(square(own.roughness) + 0.02), 1000) + 8;

    vec3 position = position_seen(frame.camera, texel.xy * stride, own.distance);
    float slack = (0.5 + 0.15 * step) * float(stride) * pixel_size_at(frame.camera, own.distance);
    vec2 strict[9];
    float loose[9];
    vec2 found = vec2(0);
    for_unrolled (int i = 0; i < 9; i++) {
        ivec2 neighbour = texel.xy + ivec2(i % 3 - 1, i / 3 - 1) * int(args.step);
        strict[i] = vec2(0);
        loose[i] = 0;
        if (i == 4 || matte_share == 0 || !is_inside(frame.camera, neighbour * stride)) continue;
        guide other = guide_at(args.sources.guides, neighbour);
        if (other.distance == 0) continue;
        vec3 offset = position_seen(frame.camera, neighbour * stride, other.distance) - position;
        float tent = i % 2 == 0 ? 0.25 : 0.5;
        float weight = tent * plane_weight(offset, own.face_normal + other.face_normal, 2 * slack) *
                       normal_weight(own.face_normal, other.face_normal, 4 + step);
        strict[i] = weight * vec2(exp2(-closeness_strictness * square(own.closeness - other.closeness)),
                                  normal_weight(own.normal, other.normal, gloss_strictness) *
                                      exp2(-square(8 * (own.roughness - other.roughness))));
        loose[i] = tent * exp2(-dot(offset, offset) / square(LOOSE_SLACKS * slack)) *
                   normal_weight(own.normal, other.normal, LOOSE_STRICTNESS);
        found += strict[i];
    }
    // A leaf or a moulding has few neighbours like itself, and would stay noisy. It makes do with any that are near.
    vec2 lack = (1 - smoothstep(0.0, ENOUGH_WEIGHT, found)) * args.looseness * min(4 / step, 1) *
                vec2(1, smoothstep(0.15, 0.4, own.roughness));
    vec2 totals = vec2(1);
    for_unrolled (int i = 0; i < 9; i++) {
        ivec3 neighbour = texel + ivec3(i % 3 - 1, i / 3 - 1, 0) * int(args.step);
        vec2 weights = vec2(matte_share, gloss_share) * max(strict[i], lack * loose[i]);
        if (weights == vec2(0)) continue;
        matte += weights.x * texelFetch(textures[args.sources.matte], neighbour, 0);
        slopes.xyz += weights.x * texelFetch(textures[args.sources.slopes], neighbour, 0).xyz;
        gloss += weights.y * texelFetch(textures[args.sources.gloss], neighbour, 0);
        totals += weights;
    }
    imageStore(images[args.results.matte], texel, matte / totals.x);
    imageStore(images[args.results.slopes], texel, vec4(slopes.xyz / totals.x, slopes.a));
    imageStore(images[args.results.gloss], texel, gloss / totals.y);
}
