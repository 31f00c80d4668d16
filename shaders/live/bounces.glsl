// What the kernels of a wave of bounces share.
#ifndef BOUNCES_GLSL
#define BOUNCES_GLSL

#include "live/cells.glsl"
#include "live/guides.glsl"
#include "live/starts.glsl"
#include "rays/pixels.glsl"
#include "rays/queue.glsl"
#include "shared/live.h"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(bounce_args);

#define MEMORY args.memory.at[0]

const uint ROLL_DIRECTION = 0; // and the next two, for each kind
const uint ROLL_LOBE = 4;
const uint ROLL_LIGHT = 5;
const uint ROLL_LIGHT_POINT = 6;

// Until it is shaded, a bounce has these.
struct departure {
    vec3 environment; // over its whole lobe
    float blur;       // the roughness at which it reads the environment
    float density;    // zero if no emissive triangle was sampled where it started
    float glow_factor;
};

bounce pack_departure(departure one, vec3 direction, vec3 lean)
{
    return bounce(pack_halves(vec4(storable(one.environment * frame.exposure), one.blur)),
                  floatBitsToUint(vec2(one.density, one.glow_factor)), packSnorm4x8(vec4(lean, 0)) | BOUNCE_IS_CAST,
                  pack_direction(direction));
}

departure departure_of(bounce one)
{
    vec4 first = unpack_halves(one.light);
    return departure(first.rgb, first.a, uintBitsToFloat(one.pending.x), uintBitsToFloat(one.pending.y));
}

// The steepest lean, in units of a bounce's bytes.
const float MOST_LEAN = 4;

uint first_cell_ray()
{
    return MEMORY.kind_count * args.texel_count;
}

uint cell_count()
{
    return args.cell_rays != 0 ? MEMORY.cell_list.at[0] : 0;
}

uint rays_a_cell()
{
    return clamp(args.cell_rays / max(cell_count(), 1), 1, MOST_RAYS_A_CELL);
}

uint kind_of(uint number)
{
    return number < first_cell_ray() ? number / args.texel_count : BOUNCE_CELL;
}

uint slot_of(uint number)
{
    return MEMORY.cell_list.at[1 + (number - first_cell_ray()) / rays_a_cell()];
}

ivec2 texel_of(uint number)
{
    return texel_numbered(args.first_texel + number % args.texel_count, live_size(args.results.stride)).xy;
}

// A cell's rays are one sequence, which goes on from round to round.
dice dice_of(uint number)
{
    uint stride = args.results.stride;
    if (kind_of(number) != BOUNCE_CELL)
        return dice_at(in_picture(texel_of(number) * int(stride)) / int(stride), args.round);
    return dice(frame.cache.tags.at[slot_of(number)],
                args.round * rays_a_cell() + (number - first_cell_ray()) % rays_a_cell());
}

#endif
