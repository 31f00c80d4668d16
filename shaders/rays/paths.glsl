// What the path tracer's kernels share.
#ifndef PATHS_GLSL
#define PATHS_GLSL

#include "rays/pixels.glsl"
#include "rays/queue.glsl"
#include "rays/sampler.glsl"
#include "shared/paths.h"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(path_args);

#define SETTINGS args.settings.at[0]

// The pairs of random numbers that a path takes: these, and then those of each bounce.
const uint PAIR_PIXEL = 0;
const uint PAIR_LENS = 1;
const uint PAIR_COLOR = 2;
const uint PAIR_DIRECTION = 3;
const uint PAIR_LOBE_AND_FATE = 4;
const uint PAIR_LIGHT_POINT = 5;
const uint PAIR_LIGHT = 6;
const uint PAIRS_A_BOUNCE = 4;

// Its numbers follow from its place in the picture, whatever wave, tile or array of cameras it is drawn in.
struct path_name {
    ivec3 pixel;
    uint seed;
    uint sample_number;
};

path_name name_of(uint path)
{
    ivec3 pixel = pixel_numbered(args.first_pixel + path % args.pixel_count);
    ivec2 place = in_picture(pixel.xy);
    return path_name(pixel, hash(place.x | place.y << 16), args.first_sample + path / args.pixel_count);
}

vec2 random_pair(path_name name, uint pair)
{
    return sample_pair(name.seed, name.sample_number,
                       pair < PAIR_DIRECTION ? pair : pair + PAIRS_A_BOUNCE * args.bounce);
}

uint ray_seed(path_name name, uint number)
{
    return hash(name.seed + hash(name.sample_number + (number << 20))) << RAY_SEED_SHIFT;
}

// A column for each channel.
mat3 by_channel(vec3 light, bool is_seen, uint matte_share)
{
    vec3 matte = light * unpack_bytes(matte_share).rgb;
    return is_seen ? mat3(vec3(0), vec3(0), light) : mat3(matte, light - matte, vec3(0));
}

// What the last shadow ray has let through.
mat3 pending_light(uint path, path_state state)
{
    if (!has_flag(state.flags, PATH_SHADOWED) || args.hits.at[2 * path + 1].draw != NO_DRAW) return mat3(0);
    return by_channel(state.pending * unpack_halves(args.hits.at[2 * path + 1].through).rgb,
                      has_flag(state.flags, PATH_PENDS_SEEN), state.pending_share);
}

#endif
