#version 460
// A workgroup makes the histogram of a camera's picture, and moves its exposure towards what that asks for.
#include "lib/prelude.glsl"

#include "lib/screen.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(exposure_args);

// A bin for each thread, over all that a half float holds.
const float LOWEST_STOP = -24;
const float BINS_A_STOP = TILE_THREADS / 40.0;

// Deep shadows and the lamps themselves are left out.
const vec2 METERED_SHARES = vec2(0.5, 0.95);
const uint SAMPLES_A_SIDE = 8; // of each thread

shared uint bins[TILE_THREADS];

void count_samples()
{
    const uint SIDE = TILE_SIDE * SAMPLES_A_SIDE;
    for (uint row = 0; row < SAMPLES_A_SIDE; row++) {
        for_unrolled (uint column = 0; column < SAMPLES_A_SIDE; column++) {
            vec2 place = (vec2(uvec2(column, row) * TILE_SIDE + gl_LocalInvocationID.xy) + 0.5) / SIDE;
            vec4 light = sample_level(args.source, SAMPLER_CLAMP, vec3(place, gl_WorkGroupID.z), 0);
            float bin = (log2(luminance(light.rgb) / light.a) - LOWEST_STOP) * BINS_A_STOP;
            if (light.a >= 0.5 && bin >= 0) atomicAdd(bins[uint(min(bin, TILE_THREADS - 1))], 1);
        }
    }
}

// In stops. Returns false for a picture with no light.
bool find_mean(out float mean)
{
    uint total = 0;
    for (uint bin = 0; bin < TILE_THREADS; bin++)
        total += bins[bin];
    vec2 ranks = METERED_SHARES * float(total);
    float below = 0;
    float sum = 0;
    for (uint bin = 0; bin < TILE_THREADS; bin++) {
        float above = below + float(bins[bin]);
        sum += (float(bin) + 0.5) * max(min(above, ranks.y) - max(below, ranks.x), 0);
        below = above;
    }
    mean = sum / (ranks.y - ranks.x) / BINS_A_STOP + LOWEST_STOP;
    return total != 0;
}

void main()
{
    bins[gl_LocalInvocationIndex] = 0;
    barrier();
    count_samples();
    barrier();
    if (gl_LocalInvocationIndex != 0) return;
    uint camera = gl_WorkGroupID.z;
    float given = log2(max(frame.exposure, 1e-30));
    float before = args.blend < 1 ? args.previous.at[camera] : given;
    float mean;
    float wanted = find_mean(mean) ? given + args.target - mean : before;
    float stops = mix(before, clamp(wanted, args.least, args.most), args.blend);
    args.present.at[camera] = stops;
    imageStore(images[args.gains], ivec3(0, 0, camera), vec4(exp2(stops - given)));
    if (camera == 0) frame.counters.at[0].exposure = exp2(stops);
}
