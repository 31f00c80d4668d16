#version 460
// Copies each view's surfaces into its place in an impostor's atlases, as a material's maps hold them.
#include "lib/prelude.glsl"

#include "lib/view.glsl"
#include "shared/kit.h"
#include "surface/gbuffer.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(impostor_bake_args);

uint pack_srgb(vec3 color, float alpha)
{
    return pack_bytes(vec4(srgb_from_linear(color), alpha));
}

// Where a lobe is absent its other fields are zero too, so that an atlas that nothing needs is the same all over.
void main()
{
    ivec3 pixel = THREAD_PIXEL;
    view seen = camera_of(pixel.z);
    if (!is_inside(seen, pixel.xy)) return;
    float depth = load_depth(args.gbuffer, pixel);
    bool is_covered = depth > 0;
    ochre_surface surface = plain_surface(-seen.forward);
    if (is_covered) surface = load_surface(args.gbuffer, pixel);

    mat3 axes = mat3(normalize(seen.step_x), -normalize(seen.step_y), -seen.forward);
    uint height =
        is_covered ? uint(clamp(3 - distance_at_depth(seen, depth) / args.radius, 0.0, 2.0) * RELIEF_STEPS) | 1 : 0;
    uint words[IMPOSTOR_ATLASES];
    words[IMPOSTOR_COLOR] = is_covered ? pack_srgb(surface.base_color, 1) : 0;
    words[IMPOSTOR_NORMAL] = pack_bytes(vec4((surface.normal * axes * 127 + 128) / 255, 1));
    words[IMPOSTOR_RELIEF] =
        pack_bytes(vec4((surface.face_normal * axes).xy * 127 + 128, height >> 8, height & 255) / 255);
    words[IMPOSTOR_FACTORS] = pack_bytes(vec4(surface.occlusion, surface.roughness, surface.metallic, 1));
    words[IMPOSTOR_EMISSION] = pack_srgb(surface.emissive / args.brightest, 1);
    words[IMPOSTOR_SPECULAR] = pack_srgb(surface.reflectance, surface.specular);
    words[IMPOSTOR_SHEEN] =
        largest(surface.sheen_color) > 0 ? pack_srgb(surface.sheen_color, surface.sheen_roughness) : 0;
    words[IMPOSTOR_CLEARCOAT] =
        surface.clearcoat > 0 ? pack_bytes(vec4(surface.clearcoat, surface.clearcoat_roughness, 0, 0)) : 0;
    words[IMPOSTOR_TRANSLUCENCY] = surface.diffuse_transmission > 0
                                       ? pack_srgb(surface.diffuse_transmission_color, surface.diffuse_transmission)
                                       : 0;

    uint number = args.first_view + pixel.z;
    uvec2 place = uvec2(number % args.views, number / args.views) * seen.size + pixel.xy;
    uvec2 size = uvec2(args.views, args.rings) * seen.size;
    for_unrolled (uint i = 0; i < (HAS(FEATURE_LOBES) ? IMPOSTOR_ATLASES : IMPOSTOR_PLAIN_ATLASES); i++)
        args.texels.at[(i * size.y + place.y) * size.x + place.x] = words[i];
}
