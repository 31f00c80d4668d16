#version 460
// Makes one mip level from the one before. Uploaded textures have theirs made in a buffer, so that they need not be
// writable.
#include "lib/prelude.glsl"
#include "shared/resources.h"

#include "lib/packing.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(mips_args);

vec4 load_texel(uvec2 place)
{
    if (MODE == MIPS_OF_IMAGE)
        return texelFetch(textures[args.source_image], ivec3(place, args.first_layer + gl_WorkGroupID.z),
                          int(args.source_level));
    uint index = place.y * args.source_size.x + place.x;
    if (has_flag(args.flags, MIPS_HALF)) return unpack_halves(uvec2_pointer(args.source).at[index]);
    if (has_flag(args.flags, MIPS_DEEP)) {
        uvec2 words = uvec2_pointer(args.source).at[index];
        return vec4(unpackUnorm2x16(words.x), unpackUnorm2x16(words.y));
    }
    vec4 texel = unpackUnorm4x8(args.source.at[index]);
    return has_flag(args.flags, MIPS_SRGB) ? vec4(linear_from_srgb(texel.rgb), texel.a) : texel;
}

void store_texel(uvec2 place, vec4 texel)
{
    uint index = place.y * args.size.x + place.x;
    if (has_flag(args.flags, MIPS_SRGB)) texel.rgb = srgb_from_linear(texel.rgb);
    if (MODE == MIPS_OF_IMAGE)
        imageStore(images[args.result_image], ivec3(place, args.first_layer + gl_WorkGroupID.z), texel);
    else if (has_flag(args.flags, MIPS_HALF))
        uvec2_pointer(args.result).at[index] = pack_halves(texel);
    else if (has_flag(args.flags, MIPS_DEEP))
        uvec2_pointer(args.result).at[index] = uvec2(packUnorm2x16(texel.xy), packUnorm2x16(texel.zw));
    else
        args.result.at[index] = packUnorm4x8(texel);
}

// Only wholly transparent texels are written, and they count for nothing, so this is safe in place.
void bleed(uvec2 place)
{
    if (load_texel(place).a > 0) return;
    vec4 sum = vec4(0);
    for (uint i = 0; i < 9; i++) {
        ivec2 beside = ivec2(place + uvec2(i % 3, i / 3)) - 1;
        if (has_flag(args.flags, MIPS_CLAMPED)) beside = clamp(beside, ivec2(0), ivec2(args.size) - 1);
        vec4 texel = load_texel((uvec2(beside) + args.size) % args.size);
        sum += vec4(texel.rgb, 1) * texel.a;
    }
    if (sum.a > 0) store_texel(place, vec4(sum.rgb / sum.a, 0));
}

// By area, so that a level of odd size loses no row or column.
void shrink(uvec2 place)
{
    vec2 ratio = vec2(args.source_size) / vec2(args.size);
    vec2 low = vec2(place) * ratio;
    vec2 high = low + ratio;
    uvec2 end = min(uvec2(ceil(high)), args.source_size);
    vec4 sum = vec4(0);
    vec3 covered = vec3(0);
    vec4 facets = vec4(0); // their unit normals, and the square of the spread that each has already
    float area = 0;
    for (uint y = uint(low.y); y < end.y; y++) {
        for (uint x = uint(low.x); x < end.x; x++) {
            vec2 overlap = min(vec2(x, y) + 1, high) - max(vec2(x, y), low);
            vec4 texel = load_texel(uvec2(x, y));
            float weight = overlap.x * overlap.y;
            sum += weight * texel;
            covered += weight * texel.a * texel.rgb;
            facets += weight * vec4(normalize_or(texel.xyz * 255 - 128, vec3(0, 0, 1)), square(1 - texel.a));
            area += weight;
        }
    }
    bool by_coverage = has_flag(args.flags, MIPS_COVERAGE) && sum.a > 0;
    // Normals that differ have a shorter mean. Toksvig, "Mipmapping Normal Maps", 2005.
    float spread = sqrt(saturate(2 * (1 - length(facets.xyz) / area) + facets.w / area));
    float alpha = has_flag(args.flags, MIPS_NORMALS) ? 1 - spread : sum.a / area;
    store_texel(place, vec4(by_coverage ? covered / sum.a : sum.rgb / area, alpha));
}

void main()
{
    uvec2 place = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(place, args.size))) return;
    if (!has_flag(args.flags, MIPS_IN_PLACE))
        shrink(place);
    else if (has_flag(args.flags, MIPS_NORMALS))
        store_texel(place, vec4(load_texel(place).rgb, 1));
    else
        bleed(place);
}
