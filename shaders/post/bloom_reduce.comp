#version 460
// Halves the glow three times over. The filter is 1 3 3 1 each way, which keeps a small light from jumping between
// texels as it moves.
#include "lib/prelude.glsl"

#include "lib/screen.glsl"

layout(local_size_x = TILE_THREADS) in;
ARGS(bloom_reduce_args);

// What a workgroup needs of each halving: its tile, and a border for the next.
const int THIRD_SIDE = int(MODE == BLOOM_FROM_LIGHT ? BLOOM_TILE_SIDE : BLOOM_LATER_TILE_SIDE);
const int SECOND_SIDE = 2 * THIRD_SIDE + 2;
const int FIRST_SIDE = 2 * SECOND_SIDE + 2;
const int FIRST_TEXELS = FIRST_SIDE * FIRST_SIDE;

// Keeps a glint of the sun, which comes and goes with a pixel's centre, from flashing over the screen.
const float MAX_GLOW = 256;

shared uvec2 texels[FIRST_TEXELS + SECOND_SIDE * SECOND_SIDE];
shared bool has_glow;

vec3 read_source(vec2 place)
{
    return sample_level(args.source, SAMPLER_MIRROR, vec3(place * args.source_texel, gl_WorkGroupID.z),
                        args.source_level)
        .rgb;
}

vec3 halve_source(ivec2 texel)
{
    vec2 place = vec2(2 * texel + 1);
    if (MODE != BLOOM_FROM_LIGHT)
        return (read_source(place - 0.75) + read_source(place + 0.75) + read_source(place + vec2(0.75, -0.75)) +
                read_source(place + vec2(-0.75, 0.75))) /
               4;
    vec3 light = storable(read_source(place));
    float peak = max(largest(light), 1e-10);
    return light * (clamp(peak - args.threshold, 0.0, MAX_GLOW) / peak);
}

vec3 halve_shared(int first, int side, ivec2 texel)
{
    const vec4 weights = vec4(1, 3, 3, 1) / 8;
    vec3 sum = vec3(0);
    if (!has_glow) return sum;
    for_unrolled (int i = 0; i < 16; i++)
        sum += weights[i / 4] * weights[i % 4] *
               unpack_halves(texels[first + (2 * texel.y + i / 4) * side + 2 * texel.x + i % 4]).rgb;
    return sum;
}

// `local` counts from the corner of the tile, within the border.
void keep(int halving, ivec2 local, vec3 glow)
{
    uint side = THIRD_SIDE << (2 - halving);
    uvec2 texel = gl_WorkGroupID.xy * side + local;
    if (has_flag(args.result_mask, 1u << halving) && all(lessThan(uvec2(local), uvec2(side))) &&
        all(lessThan(texel, args.size >> halving)))
        imageStore(images[args.results[halving]], ivec3(texel, gl_WorkGroupID.z), vec4(glow, 0));
}

void main()
{
    int thread = int(gl_LocalInvocationIndex);
    if (thread == 0) has_glow = false;
    barrier();
    // Every sample is asked for before the first is used, so that their waits overlap.
    const int ROUNDS = (FIRST_TEXELS + int(TILE_THREADS) - 1) / int(TILE_THREADS);
    vec3 glows[ROUNDS];
    for_unrolled (int turn = 0; turn < ROUNDS; turn++) {
        int i = min(thread + turn * int(TILE_THREADS), FIRST_TEXELS - 1);
        glows[turn] =
            halve_source(ivec2(gl_WorkGroupID.xy) * 4 * THIRD_SIDE + ivec2(i % FIRST_SIDE, i / FIRST_SIDE) - 3);
    }
    for_unrolled (int turn = 0; turn < ROUNDS; turn++) {
        int i = thread + turn * int(TILE_THREADS);
        if (i >= FIRST_TEXELS) break;
        texels[i] = pack_halves(vec4(glows[turn], 0));
        if (largest(glows[turn]) > 0) has_glow = true;
        keep(0, ivec2(i % FIRST_SIDE, i / FIRST_SIDE) - 3, glows[turn]);
    }
    barrier();
    for (int i = thread; i < SECOND_SIDE * SECOND_SIDE; i += int(TILE_THREADS)) {
        ivec2 local = ivec2(i % SECOND_SIDE, i / SECOND_SIDE);
        vec3 glow = halve_shared(0, FIRST_SIDE, local);
        texels[FIRST_TEXELS + i] = pack_halves(vec4(glow, 0));
        keep(1, local - 1, glow);
    }
    barrier();
    ivec2 local = ivec2(thread % THIRD_SIDE, thread / THIRD_SIDE);
    if (local.y < THIRD_SIDE) keep(2, local, halve_shared(FIRST_TEXELS, SECOND_SIDE, local));
}
