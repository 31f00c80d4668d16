#version 460
// Pools each pixel's shadow sample with those round it, as far as its penumbra is wide, and blends that into its
// history. The history is held near the new value, so a shadow that moves leaves no trail.
#include "lib/prelude.glsl"
#include "shared/live.h"

#include "lib/motion.glsl"
#include "live/movers.glsl"
#include "live/shadow_samples.glsl"
#include "rays/pixels.glsl"
#include "surface/gbuffer.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(shadow_filter_args);

const int BORDER = 3;
const int SIDE = int(TILE_SIDE) + 2 * BORDER;

shared uvec2 samples[SIDE][SIDE];
shared float depths[SIDE][SIDE];
shared uint any_bits; // of the colours that got through, in all the workgroup's samples
shared uint all_bits;
shared uint any_flags;

void share_neighbours()
{
    if (gl_LocalInvocationIndex == 0) {
        any_bits = any_flags = 0;
        all_bits = 0xffffff;
    }
    barrier();
    uvec3 bits = uvec3(0, 0xffffff, 0);
    for (int index = int(gl_LocalInvocationIndex); index < SIDE * SIDE; index += int(TILE_THREADS)) {
        ivec2 place = ivec2(index % SIDE, index / SIDE);
        ivec3 pixel = clamp_pixel(ivec3(ivec2(gl_WorkGroupID.xy * TILE_SIDE) + place - BORDER, 0), frame_size());
        uvec2 one = args.samples.at[number_of(pixel)];
        samples[place.y][place.x] = one;
        depths[place.y][place.x] = load_depth(args.gbuffer, pixel);
        if (one.y != 0)
            bits = uvec3(bits.x | one.x & 0xffffff, bits.y & one.x,
                         bits.z | one.y & (SAMPLE_IS_CHOSEN | SAMPLE_MET_MOVER));
    }
    bits = uvec3(subgroupOr(bits.x), subgroupAnd(bits.y), subgroupOr(bits.z));
    if (subgroupElect()) {
        atomicOr(any_bits, bits.x);
        atomicAnd(all_bits, bits.y);
        atomicOr(any_flags, bits.z);
    }
    barrier();
}

// The mean width of the penumbras round a place, in pixels.
float penumbra_round(ivec2 place)
{
    vec2 sum = vec2(0, 1e-3);
    for (int y = -2; y <= 2; y++) {
        for_unrolled (int x = -2; x <= 2; x++) {
            uvec2 one = samples[place.y + y][place.x + x];
            if (one.y != 0 && (one.x & 0xffffff) == 0) sum += vec2(from_whole(one.x >> 24), 1);
        }
    }
    return sum.x / sum.y * (MOST_PENUMBRA_PIXELS / 255);
}

// Returns the share, and in alpha how far off it may be. Depth is linear over a plane's pixels.
vec4 pool_samples(ivec2 place, float depth, bool is_steady)
{
    const float EDGE_PIXELS = 0.4;
    const float CHOICE_PIXELS = 2;
    bool is_noisy = has_flag(samples[place.y][place.x].y, SAMPLE_IS_CHOSEN);
    float width = max(0.4 * penumbra_round(place), is_noisy ? CHOICE_PIXELS : 0);
    if (is_steady) width *= 0.6;
    if (samples[place.y][place.x].y == 0) width = max(width, 2 * EDGE_PIXELS);
    float falloff = -0.72 / square(clamp(width, EDGE_PIXELS, BORDER));

    vec2 before = depth - vec2(depths[place.y][place.x - 1], depths[place.y - 1][place.x]);
    vec2 after = vec2(depths[place.y][place.x + 1], depths[place.y + 1][place.x]) - depth;
    vec2 slopes = mix(after, before, lessThan(abs(before), abs(after)));
    float distance = distance_at_depth(frame.camera, depth);
    float slack =
        abs(depth_of(frame.camera, frame.camera.forward * (distance + 2 * pixel_size_at(frame.camera, distance))) -
            depth) +
        1e-6 * depth;

    vec3 lit = vec3(0);
    vec3 total = vec3(1e-12);
    vec4 moments = vec4(1e-12, 0, 0, 0); // of the weights, their squares, the shares, and theirs
    for (int y = -BORDER; y <= BORDER; y++) {
        for_unrolled (int x = -BORDER; x <= BORDER; x++) {
            uvec2 one = samples[place.y + y][place.x + x];
            float off = (depths[place.y + y][place.x + x] - depth - dot(slopes, vec2(x, y))) / slack;
            float weight = one.y != 0 ? exp2(falloff * float(x * x + y * y) - min(square(off), 16)) : 0;
            vec3 weights = weight * unpack_shares(one.y);
            vec3 share = unpack_bytes(one.x).rgb;
            lit += weights * share;
            total += weights;
            moments += weight * vec4(1, weight, share.g, square(share.g));
        }
    }
    float variance = max(moments.w / moments.x - square(moments.z / moments.x), 0);
    return vec4(lit / total, sqrt(variance * moments.y) / moments.x);
}

vec3 history_at(vec2 place)
{
    vec3 sum = vec3(0);
    for_unrolled (int i = 0; i < 4; i++) {
        vec2 corner = floor(place) + vec2(i % 2, i / 2);
        vec2 shares = 1 - abs(place - corner);
        ivec2 pixel = clamp(ivec2(corner), ivec2(0), frame_size() - 1);
        sum += shares.x * shares.y * unpack_shares(args.previous.at[texel_index(frame.camera, pixel)]);
    }
    return sum;
}

// Above its shares, a pixel's history counts down the frames since something near it moved.
const uint WARY_SHIFT = 30;
const uint WARY_FRAMES = 3;
const float WARY_BLEND = 0.1;

uint wariness_at(ivec3 pixel, float depth, bool is_even)
{
    if (has_flag(args.changes, LIVE_SAME_FRAME) || depth == 0) return 0;
    uint index = texel_index(frame.camera, pixel.xy);
    if (has_flag(args.changes, LIVE_CAMERA_MOVED | LIVE_LIGHTS_CHANGED) || has_flag(any_flags, SAMPLE_MET_MOVER))
        return WARY_FRAMES;
    if (!is_even) {
        meshlet_draw draw = frame.visible.at[args.visibility.at[index].x >> MESHLET_TRIANGLE_BITS];
        if (has_moved(draw.placement, draw.mesh)) return WARY_FRAMES;
    }
    return max(args.previous.at[index] >> WARY_SHIFT, 1) - 1;
}

void main()
{
    share_neighbours();
    ivec3 pixel = THREAD_PIXEL;
    if (!is_inside(frame.camera, pixel.xy)) return;
    ivec2 place = ivec2(gl_LocalInvocationID.xy) + BORDER;
    float depth = depths[place.y][place.x];
    bool is_even = (any_bits & ~all_bits) == 0;
    if (gl_LocalInvocationIndex == 0) args.even_tiles.at[tile_number(pixel.xy)] = uint(is_even);
    uint wariness = wariness_at(pixel, depth, is_even);
    vec4 now = is_even || depth == 0 ? vec4(unpack_bytes(any_bits).rgb, 0) : pool_samples(place, depth, wariness == 0);

    // A light that is seldom chosen may be missed by all the samples here. So may the fringe of a penumbra.
    const float CHOICE_SLACK = 0.03;
    const float STEADY_SLACK = 0.15;
    float slack = 2.5 * now.a + (has_flag(any_flags, SAMPLE_IS_CHOSEN) && !is_even ? CHOICE_SLACK : 0);
    if (wariness == 0)
        slack = has_flag(args.changes, LIVE_SAME_FRAME | LIVE_SAME_SCENE)
                    ? 1
                    : 2 * slack + (is_even ? CHOICE_SLACK : STEADY_SLACK);
    if (args.blend < 1 && depth != 0 && slack > 0) {
        vec2 back = wariness != 0 ? movement_at(args.visibility, pixel, depth).back : vec2(0);
        vec3 past = clamp(history_at(vec2(pixel.xy) + back), now.rgb - slack, now.rgb + slack);
        now.rgb = mix(past, now.rgb, max(args.blend, wariness != 0 ? WARY_BLEND : 0));
    }
    float random = float(hash(texel_index(frame.camera, in_picture(pixel.xy)) + hash(args.round)) >> 8) * exp2(-24.0);
    args.result.at[texel_index(frame.camera, pixel.xy)] =
        pack_shares(now.rgb, 0.02 + 0.96 * random) | wariness << WARY_SHIFT;
}
