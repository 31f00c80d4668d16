#version 460
// Runs a custom shader's function after lighting. Its surface is evaluated again, since the G-buffer keeps too little.
#define SHADES_WHOLE_MATERIALS
#include "lib/prelude.glsl"
#include "shared/shading.h"

layout(local_size_x = TILE_SIDE, local_size_y = SHADING_ROWS) in;
ARGS(surface_args);

#include "lighting/air.glsl"
#include "surface/gbuffer.glsl"
#include "surface/tile_shaders.glsl"

void finish(view seen, ivec3 pixel)
{
#ifdef OCHRE_HAS_FINISH
    uvec2 visible = load_visible(args.visibility, seen, pixel);
    if (!is_own_pixel(visible)) return;
    ochre_point point;
    ochre_surface surface = visible_surface(visible.x, seen, vec2(pixel.xy) + 0.5, point);
    vec3 light = texelFetch(textures[args.lit], pixel, 0).rgb / frame.exposure;
    // The function comes before the air, as it does on a fragment.
    const float LEAST_THROUGH = 1e-3;
    scattering air = air_before(seen, point.relative_position + seen.offset, point.to_eye);
    light = max(light - air.light, 0) / max(air.through, LEAST_THROUGH);
    ochre_finish_color(point, surface, light);
    light = seen_through(air, light);
    imageStore(images[args.gbuffer.emission], pixel, vec4(storable(light * frame.exposure), 1));
#endif
}

void main()
{
    if (!is_own_tile()) return;
    view seen = camera_of(gl_WorkGroupID.z);
    uint turn = 0;
    do
        finish(seen, PIXEL_OF_TURN(turn));
    while (HAS_TURN(++turn, seen.size.y));
}
