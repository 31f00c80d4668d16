// How a surface waits between the surface pass and the light pass.
#ifndef GBUFFER_GLSL
#define GBUFFER_GLSL

#include "lib/packing.glsl"
#include "shared/shading.h"
#include "surface/surface.glsl"

const uint TURNS = HAS(FEATURE_LOBES) && !FEW_REGISTERS ? LOBE_TURNS : 1;

#define PIXEL_OF_TURN(turn) (SHADING_PIXEL + ivec3(0, (turn)*gl_NumWorkGroups.y * SHADING_ROWS, 0))

// The end of a loop over turns. With one turn there is then no loop, and with more the compiler cannot unroll it.
#define HAS_TURN(turn, height) (TURNS > 1 && (gl_WorkGroupID.y + (turn)*gl_NumWorkGroups.y) * SHADING_ROWS < (height))

// The thin record is 16 bytes: base colour and occlusion; normal; metallic, roughness and these flags; face normal,
// whose last bits give way to the draw's layer in a frame that has several.
// Emission goes straight into the HDR image, and the lobes into two more records, only for pixels that have them.
const uint GBUFFER_EMITS = 1 << 16;
const uint GBUFFER_UNLIT = 1 << 17;
const uint GBUFFER_LOBES = 1 << 18;
const uint GBUFFER_SHADES_ITSELF = 1 << 19;
const uint GBUFFER_BULGE_SHIFT = 20; // above the flags: a float's exponent, and four bits of its mantissa

uvec4 pack_coating(ochre_surface surface)
{
    return uvec4(
        pack_tint(surface.reflectance, surface.specular), pack_tint(surface.sheen_color, surface.sheen_roughness),
        pack_bytes(vec4(surface.clearcoat, surface.clearcoat_roughness, surface.iridescence, surface.anisotropy)),
        HAS(FEATURE_CLEARCOAT) ? pack_direction(surface.clearcoat_normal) : 0);
}

uvec4 pack_body(ochre_surface surface)
{
    return uvec4(packHalf2x16(vec2(surface.iridescence_ior, surface.iridescence_thickness)),
                 pack_direction(surface.anisotropy_direction),
                 pack_tint(surface.diffuse_transmission_color, surface.diffuse_transmission),
                 floatBitsToUint(surface.thickness));
}

void store_surface(gbuffer_indices gbuffer, ivec3 pixel, ochre_surface surface)
{
    vec3 emission = surface.emissive + (surface.unlit ? surface.base_color : vec3(0));
    uint flags = (largest(emission) > 0 ? GBUFFER_EMITS : 0) | (surface.unlit ? GBUFFER_UNLIT : 0) |
                 (has_lobes(surface) ? GBUFFER_LOBES : 0) | (surface.shades_itself ? GBUFFER_SHADES_ITSELF : 0) |
                 floatBitsToUint(surface.bulge) >> GBUFFER_BULGE_SHIFT - 1 << GBUFFER_BULGE_SHIFT;
    imageStore(word_images[gbuffer.thin], pixel,
               uvec4(pack_tint(surface.base_color, surface.occlusion), pack_direction(surface.normal),
                     pack_bytes(vec4(surface.metallic, surface.roughness, 0, 0)) | flags,
                     pack_direction(surface.face_normal) & ~frame.layer_bits | surface.layer & frame.layer_bits));
    if (has_flag(flags, GBUFFER_EMITS))
        imageStore(images[gbuffer.emission], pixel, vec4(storable(emission * frame.exposure), 1));
    if (!has_lobes(surface)) return;
    imageStore(word_images[gbuffer.lobes[0]], pixel, pack_coating(surface));
    if (HAS(FEATURE_RARE_LOBES)) imageStore(word_images[gbuffer.lobes[1]], pixel, pack_body(surface));
}

void unpack_lobes(uvec4 coating, uvec4 body, inout ochre_surface surface)
{
    vec4 specular = unpack_tint(coating.x);
    vec4 sheen = unpack_tint(coating.y);
    vec4 factors = unpack_bytes(coating.z);
    vec2 film = unpackHalf2x16(body.x);
    vec4 through = unpack_tint(body.z);
    surface.layered = true;
    surface.reflectance = specular.rgb;
    surface.specular = specular.a;
    surface.sheen_color = sheen.rgb;
    surface.sheen_roughness = sheen.a;
    surface.clearcoat = factors.x;
    surface.clearcoat_roughness = factors.y;
    surface.iridescence = factors.z;
    surface.anisotropy = factors.w;
    surface.clearcoat_normal = unpack_direction(coating.w);
    surface.iridescence_ior = film.x;
    surface.iridescence_thickness = film.y;
    surface.anisotropy_direction = unpack_direction(body.y);
    surface.diffuse_transmission_color = through.rgb;
    surface.diffuse_transmission = through.a;
    surface.thickness = uintBitsToFloat(body.w);
}

// An unlit surface comes back black, with its colour in its emission. An emission index of zero leaves that out.
ochre_surface load_surface(gbuffer_indices gbuffer, ivec3 pixel)
{
    uvec4 thin = texelFetch(word_textures[gbuffer.thin], pixel, 0);
    vec4 color = unpack_tint(thin.x);
    vec4 factors = unpack_bytes(thin.z);
    ochre_surface surface = plain_surface(unpack_direction(thin.y));
    surface.unlit = has_flag(thin.z, GBUFFER_UNLIT);
    surface.base_color = surface.unlit ? vec3(0) : color.rgb;
    surface.occlusion = color.a;
    surface.metallic = factors.x;
    surface.roughness = factors.y;
    surface.face_normal = unpack_direction(thin.w);
    surface.layer = thin.w & frame.layer_bits;
    surface.bulge = uintBitsToFloat(thin.z >> GBUFFER_BULGE_SHIFT << GBUFFER_BULGE_SHIFT - 1);
    surface.shades_itself = has_flag(thin.z, GBUFFER_SHADES_ITSELF);
    if (has_flag(thin.z, GBUFFER_EMITS) && gbuffer.emission != 0)
        surface.emissive = texelFetch(textures[gbuffer.emission], pixel, 0).rgb / frame.exposure;
    if (HAS(FEATURE_LOBES) && has_flag(thin.z, GBUFFER_LOBES))
        unpack_lobes(texelFetch(word_textures[gbuffer.lobes[0]], pixel, 0),
                     HAS(FEATURE_RARE_LOBES) ? texelFetch(word_textures[gbuffer.lobes[1]], pixel, 0) : uvec4(0),
                     surface);
    drop_absent_layers(surface);
    return surface;
}

vec3 load_base_color(gbuffer_indices gbuffer, ivec3 pixel)
{
    return unpack_tint(texelFetch(word_textures[gbuffer.thin], pixel, 0).x).rgb;
}

vec3 load_face_normal(gbuffer_indices gbuffer, ivec3 pixel)
{
    return unpack_direction(texelFetch(word_textures[gbuffer.thin], pixel, 0).w);
}

// Zero where nothing was drawn, and negative where another sample leads.
float load_depth(gbuffer_indices gbuffer, ivec3 pixel)
{
    return texelFetch(textures[gbuffer.depth], pixel, 0).r;
}

#endif
