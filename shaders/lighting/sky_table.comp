#version 460
// Integrates the atmosphere along each direction of its table.
#include "lib/prelude.glsl"

#include "lighting/sky_table.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(sky_table_args);

void main()
{
    uvec2 texel = gl_GlobalInvocationID.xy;
    air_ray line;
    air_path path = CLEAR_PATH;
    // The row decides what is ground, since rounding could put a line that grazes it on either side.
    if (enter_air(eye_altitude(vec3(0)), table_direction(texel), line) < ENDLESS)
        path = texel.y < HORIZON_ROW ? scatter_to_ground(line, SKY_STEPS)
                                     : scatter(line, distance_to_space(line), SKY_STEPS);
    imageStore(images[args.result], ivec3(texel, 0), vec4(storable(path.light), 1));
    imageStore(images[args.result], ivec3(texel, 1), vec4(storable(path.glare), 1));
    imageStore(images[args.result], ivec3(texel, 2), vec4(storable(path.through), 1));
}
