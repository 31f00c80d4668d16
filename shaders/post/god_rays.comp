#version 460
// Walks from each cell of a coarse grid towards the sun, and gathers the bright sky round it wherever nothing was
// drawn. Mitchell, "Volumetric Light Scattering as a Post-Process", GPU Gems 3, 2007.
#include "lib/prelude.glsl"

#include "lib/screen.glsl"
#include "lighting/air.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(god_rays_args);

const float HALO_TANGENT = 0.3; // of the angle from the sun at which the sky's glow has fallen to a quarter

shared float shafts[TILE_THREADS];

// As a share of the sun's light.
float gather_shafts(view seen, ivec3 cell)
{
    vec3 to_sun = frame.suns[0].to_light;
    float facing = dot(seen.forward, to_sun);
    if (facing <= 0 || has_flag(seen.flags, VIEW_ORTHOGRAPHIC)) return 0;
    vec2 sun = vec2(dot(seen.rows[0].xyz, to_sun), dot(seen.rows[1].xyz, to_sun)) / max(facing, 1e-3);
    vec2 place = (vec2(cell.xy) + 0.5) * args.cell;
    vec2 way = sun + vec2(seen.size) / 2 - place;
    float halos = length(way * vec2(length(seen.step_x), seen.pixel_size)) / HALO_TANGENT;
    float phase = (float(pooling_turn() * 4 % 9) + 0.5) / 9;

    float weight = 1;
    vec2 sums = vec2(0);
    for (uint first = 0; first < args.samples; first += GOD_RAYS_BATCH) {
        for_unrolled (uint i = 0; i < GOD_RAYS_BATCH; i++) {
            float share = (float(first + i) + phase) * args.density / float(args.samples);
            float sky = dot(vec4(equal(gather_around(args.depth, place + share * way, cell.z), vec4(0))), vec4(0.25));
            sums += weight * vec2(sky / square(1 + square(halos * (1 - share))), 1);
            weight *= args.decay;
        }
    }
    return smoothstep(0.0, 0.3, facing) * sums.x / sums.y;
}

void main()
{
    ivec3 cell = pooling_texel();
    shafts[gl_LocalInvocationIndex] = gather_shafts(camera_of(cell.z), cell);
    barrier();
    if (is_pooling_border() || any(greaterThanEqual(uvec2(cell.xy), args.size))) return;
    float sum = 0;
    for (int i = 0; i < 9; i++)
        sum += shafts[pooling_neighbour(i)];
    vec3 sunlight = frame.suns[0].color * sun_through_air(0, cell.z, camera_of(cell.z).offset);
    vec3 light = sunlight * (args.strength * frame.exposure / PI * sum / 9);
    imageStore(images[args.result], cell, vec4(storable(light), 0));
}
