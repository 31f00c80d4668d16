#version 460
// Tone-maps the HDR image, lays it over the background colour, and encodes it as sRGB with straight alpha.
#include "lib/prelude.glsl"

#include "lib/packing.glsl"
#include "lib/tonemap.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(output_args);

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    if (any(greaterThanEqual(pixel.xy, textureSize(textures[args.source], 0).xy))) return;
    vec4 scene = texelFetch(textures[args.source], pixel, 0);
    vec3 light = storable(scene.rgb);

    // The curve applies to a surface's own colour, not to that colour thinned by its coverage. Light that is brighter
    // than its coverage can carry, as additive light is, counts as covering more.
    float coverage = max(scene.a, min(largest(light), 1));
    vec3 mapped = coverage > 0 ? tonemap(args.tonemap, light / coverage) * coverage : vec3(0);
    vec4 shown = vec4(mapped, scene.a) + (1 - scene.a) * frame.background;
    shown.a = saturate(max(shown.a, largest(shown.rgb)));
    vec3 straight = shown.a > 0 ? min(shown.rgb / shown.a, 1.0) : vec3(0);
    imageStore(images[args.result], pixel, vec4(srgb_from_linear(straight), shown.a));
}
