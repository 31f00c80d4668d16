#version 460
// Makes one level of a texture's hole map. A texel is the mean alpha under it, less a threshold that is chosen so that
// as much of the workgroup's block stays solid as in the texture itself. Castano, "Computing Alpha Mipmaps", 2010,
// finds one threshold for a whole level and one cutoff; this finds one for each block and each of four cutoffs.
#include "lib/prelude.glsl"
#include "shared/resources.h"

#include "lib/packing.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(hole_map_args);

const uint SAMPLES_A_SIDE = 4;
const uint SAMPLES = SAMPLES_A_SIDE * SAMPLES_A_SIDE;
const uint BINS = TILE_SIDE * TILE_SIDE;
const vec4 CUTOFFS = mix(vec4(HOLE_LEAST_CUTOFF), vec4(1 - HOLE_LEAST_CUTOFF), vec4(0, 1, 2, 3) / 3);

shared float means[TILE_SIDE][TILE_SIDE];
shared uint histogram[BINS];
shared uint solid_counts[4];
shared float thresholds[4];

// Within the texel. The jitter leaves noise in the mean just where the detail is finer than a texel, and that noise
// decides which part of an even mesh stays solid.
vec2 sample_place(uint number)
{
    uint bits = hash(hash(gl_GlobalInvocationID.y << 16 | gl_GlobalInvocationID.x) + number);
    return (vec2(number % SAMPLES_A_SIDE, number / SAMPLES_A_SIDE) + unpackUnorm2x16(bits)) / float(SAMPLES_A_SIDE);
}

void measure_texture()
{
    float sum = 0;
    uvec4 solid = uvec4(0);
    for (uint i = 0; i < SAMPLES; i++) {
        vec2 uv = (vec2(gl_GlobalInvocationID.xy) + sample_place(i)) / vec2(args.size);
        float alpha = sample_level(args.source, SAMPLER_CLAMP, vec3(uv, 0), 0).a;
        sum += saturate(alpha);
        solid += uvec4(greaterThanEqual(vec4(alpha), CUTOFFS));
    }
    means[gl_LocalInvocationID.y][gl_LocalInvocationID.x] = sum / float(SAMPLES);
    for_unrolled (uint i = 0; i < 4; i++)
        atomicAdd(solid_counts[i], solid[i]);
}

// Counts the values that a sampler will find between the means.
void measure_means()
{
    vec2 last = vec2(min(args.size - gl_WorkGroupID.xy * TILE_SIDE, TILE_SIDE) - 1);
    for (uint i = 0; i < SAMPLES; i++) {
        vec2 place = clamp(vec2(gl_LocalInvocationID.xy) + sample_place(i) - 0.5, vec2(0), last);
        uvec2 low = uvec2(place);
        uvec2 high = uvec2(ceil(place));
        vec2 rows = mix(vec2(means[low.y][low.x], means[high.y][low.x]),
                        vec2(means[low.y][high.x], means[high.y][high.x]), fract(place.x));
        atomicAdd(histogram[min(uint(mix(rows.x, rows.y, fract(place.y)) * float(BINS)), BINS - 1)], 1);
    }
}

// The nearest to the cutoff that leaves `wanted` samples solid, so that a smooth ramp is cut where it would have been.
float find_threshold(float cutoff, uint wanted)
{
    uint bin = uint(round(cutoff * float(BINS)));
    uint solid = 0;
    for (uint i = bin; i < BINS; i++)
        solid += histogram[i];
    while (bin > 1 && solid + histogram[bin - 1] / 2 < wanted)
        solid += histogram[--bin];
    while (bin < BINS - 1 && solid > wanted + histogram[bin] / 2)
        solid -= histogram[bin++];
    return float(bin) / float(BINS);
}

void main()
{
    uint lane = gl_LocalInvocationIndex;
    bool is_in_map = all(lessThan(gl_GlobalInvocationID.xy, args.size));
    histogram[lane] = 0;
    if (lane < 4) solid_counts[lane] = 0;
    barrier();
    if (is_in_map) measure_texture();
    barrier();
    if (is_in_map) measure_means();
    barrier();
    if (lane < 4) thresholds[lane] = find_threshold(CUTOFFS[lane], solid_counts[lane]);
    barrier();
    vec4 margins = means[gl_LocalInvocationID.y][gl_LocalInvocationID.x] -
                   vec4(thresholds[0], thresholds[1], thresholds[2], thresholds[3]);
    if (is_in_map) imageStore(images[args.result], ivec3(gl_GlobalInvocationID.xy, 0), margins);
}
