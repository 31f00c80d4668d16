#version 460
// Lights the G-buffer into the HDR image: exposed, premultiplied, and clear where the background colour will show.
#include "lib/prelude.glsl"

#include "lib/gbuffer.glsl"
#include "lib/lighting.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(light_args);

void main()
{
    ivec3 pixel = SHADING_PIXEL;
    view seen = camera_of(pixel.z);
    if (!is_inside(seen, pixel.xy)) return;
    float depth = load_depth(args.gbuffer, pixel);
    vec4 light = vec4(0);
    if (depth > 0) {
        site at = site_at(seen, pixel, depth);
        ochre_surface surface = load_surface(args.gbuffer, pixel);
        light = vec4(shade(surface, respond(surface, at.to_eye), at, args.sun_count), 1);
    } else if (args.show_environment != 0) {
        float pixel_angle = has_flag(seen.flags, VIEW_ORTHOGRAPHIC) ? 0 : seen.pixel_size;
        light = vec4(environment_backdrop(ray_through(seen, vec2(pixel.xy) + 0.5).direction, pixel_angle), 1);
    }
    imageStore(images[args.result], pixel, vec4(storable(light.rgb * frame.exposure), light.a));
}
