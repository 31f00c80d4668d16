#version 460
// Marches the clouds once for a small table, and halves that into its levels. The cubes take many samples of the sky,
// and read the clouds from there. A texel has their light over the cubes' scale, and their opacity.
#include "lib/prelude.glsl"

#include "lighting/clouds.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(sky_clouds_args);

shared vec4 texels[TILE_SIDE][TILE_SIDE];

void main()
{
    const float TEXEL_ANGLE = 2.0 / CLOUD_TABLE_SIDE;
    vec3 direction = cloud_table_direction((vec2(gl_GlobalInvocationID.xy) + 0.5) / CLOUD_TABLE_SIDE);
    scattering clouds =
        clouds_towards(vec3(0), direction, TEXEL_ANGLE, sky_towards(vec3(0), direction, TEXEL_ANGLE).light);
    vec4 mean = vec4(storable(clouds.light / frame.ambient.intensity), 1 - clouds.through.x);
    uvec2 lane = gl_LocalInvocationID.xy;
    for_unrolled (uint level = 0; level < CLOUD_TABLE_LEVELS; level++) {
        uint span = 1 << level;
        if (lane % span == uvec2(0))
            imageStore(images[args.results[level]], ivec3(gl_GlobalInvocationID.xy / span, 0), mean);
        barrier();
        texels[lane.y][lane.x] = mean;
        barrier();
        uvec2 other = (lane ^ span) % TILE_SIDE;
        mean = (mean + texels[lane.y][other.x] + texels[other.y][lane.x] + texels[other.y][other.x]) / 4;
    }
}
