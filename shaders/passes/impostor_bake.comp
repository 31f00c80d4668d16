#version 460
// Copies each view's surfaces into its place in an impostor's atlases, as a material's maps hold them.
#include "lib/prelude.glsl"

#include "lib/gbuffer.glsl"
#include "lib/view.glsl"
#include "shared/kit.h"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(impostor_bake_args);

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    view seen = camera_of(pixel.z);
    if (!is_inside(seen, pixel.xy)) return;
    bool is_covered = load_depth(args.gbuffer, pixel) > 0;
    ochre_surface surface = plain_surface(-seen.forward);
    if (is_covered) surface = load_surface(args.gbuffer, pixel);

    vec3 normal = surface.normal * mat3(normalize(seen.step_x), -normalize(seen.step_y), -seen.forward);
    uvec4 words;
    words[IMPOSTOR_COLOR] = is_covered ? pack_bytes(vec4(srgb_from_linear(surface.base_color), 1)) : 0;
    words[IMPOSTOR_NORMAL] = pack_bytes(vec4((normal * 127 + 128) / 255, 1));
    words[IMPOSTOR_FACTORS] = pack_bytes(vec4(surface.occlusion, surface.roughness, surface.metallic, 1));
    words[IMPOSTOR_EMISSION] = is_covered ? pack_bytes(vec4(srgb_from_linear(surface.emissive), 1)) : 0;

    uint number = args.first_view + pixel.z;
    uvec2 place = uvec2(number % args.views, number / args.views) * seen.size + pixel.xy;
    uvec2 size = uvec2(args.views, args.rings) * seen.size;
    for_unrolled (uint i = 0; i < IMPOSTOR_ATLASES; i++)
        args.texels.at[(i * size.y + place.y) * size.x + place.x] = words[i];
}
