// Samples a material's textures.
#ifndef MAPS_GLSL
#define MAPS_GLSL

#include "surface/material_types.glsl"

#define MATERIAL frame.materials.at[material]

// Without nonuniformEXT this passes validation and works on some GPUs, but corrupts others.
#define MAP_SAMPLER(map)                                                                                               \
    nonuniformEXT(                                                                                                     \
        sampler2DArray(textures[nonuniformEXT(map.texture_index)], samplers[nonuniformEXT(byte_of(map.options, 0))]))

vec2 placed_uv(material_map map, vec2 uv)
{
    return uv * mat2(map.u_row.xy, map.v_row.xy) + vec2(map.u_row.z, map.v_row.z);
}

uint uv_set_of(material_map map)
{
    return HAS(FEATURE_PLAIN_MAPS) ? 0 : byte_of(map.options, 2);
}

// Zero in a set that the mesh lacks.
vec2 stored_uv(uint mesh, uint mesh_flags, uint set, uint index)
{
    uint sets = mesh_flags >> MESH_UV_SHIFT;
    if (!has_flag(sets, 1u << set)) return vec2(0);
    return frame.meshes.at[mesh].uvs.at[bitCount(sets & (1u << set) - 1) * frame.meshes.at[mesh].vertex_count + index];
}

mat3x2 stored_uvs(uint mesh, uint set, uvec3 indices)
{
    mat3x2 uvs;
    for_unrolled (int i = 0; i < 3; i++)
        uvs[i] = stored_uv(mesh, frame.meshes.at[mesh].flags, set, indices[i]);
    return uvs;
}

mat2 uv_edges(mat3x2 uvs)
{
    return mat2(uvs[1] - uvs[0], uvs[2] - uvs[0]);
}

vec4 sample_texture(material_map map, vec3 place, vec2 change_x, vec2 change_y)
{
#ifdef SHADES_WHOLE_MATERIALS
    // Intel's compiler would take the textures in turn too, but keep each result alive all round any outer loop.
    // Other kernels go without, since the optimiser cannot remove this for a map that they never use.
    if (FEW_REGISTERS) {
        uint own = map.texture_index << 8 | byte_of(map.options, 0);
        vec4 texel = vec4(0);
        for (uint left = 1; left != 0;) {
            uint next = subgroupBroadcastFirst(own);
            if (next == own)
                texel = textureGrad(sampler2DArray(textures[next >> 8], samplers[byte_of(next, 0)]), place, change_x,
                                    change_y);
            left = next ^ own;
        }
        return texel;
    }
#endif
    return textureGrad(MAP_SAMPLER(map), place, change_x, change_y);
}

vec4 sample_placed(material_map map, vec2 uv, vec2 uv_dx, vec2 uv_dy)
{
    mat2 linear = mat2(map.u_row.xy, map.v_row.xy);
    // A sampler's own two filters would not do: what anisotropy does to a nearest one is up to the GPU.
    if (HAS(FEATURE_RARE_MAPS) && has_flag(map.options, MAP_MIXED_FILTERS)) {
        vec2 size = textureSize(textures[nonuniformEXT(map.texture_index)], 0).xy;
        if (max(length(uv_dx * linear * size), length(uv_dy * linear * size)) > 1) map.options ^= SAMPLER_NEAREST;
    }
    linear *= has_flag(map.options, MAP_NO_MIPS) ? 0 : 1;
    return sample_texture(map, vec3(placed_uv(map, uv), 0), uv_dx * linear, uv_dy * linear);
}

// The bumps that a mip has averaged away widen the lobe: their slopes' variance adds to that of the facets.
vec3 decode_normal(uint options, vec4 texel, float scale, inout float roughness)
{
    if (has_flag(options, MAP_HAS_SPREAD))
        roughness = sqrt(saturate(length(vec2(square(roughness), scale - scale * texel.a))));
    // 128 is flat, so that an untouched part of a map leaves the normal exactly alone.
    vec3 bend = (texel.xyz * 255 - 128) / 127;
    if (has_flag(options, MAP_TWO_CHANNELS)) bend.z = sqrt(saturate(1 - dot(bend.xy, bend.xy)));
    return vec3(bend.xy * scale, bend.z);
}

vec4 sample_at(material_map map, ochre_point point)
{
    uint set = uv_set_of(map);
    mat3x2 place =
        set == 1 ? mat3x2(point.uv1, point.uv1_dx, point.uv1_dy) : mat3x2(point.uv, point.uv_dx, point.uv_dy);
    if (HAS(FEATURE_RARE_MAPS) && set > 1) {
        mat3x2 uvs = stored_uvs(point.mesh, set, point.corner_indices);
        place = uv_edges(uvs) * point.barycentrics;
        place[0] += uvs[0];
    }
    return sample_placed(map, place[0], place[1], place[2]);
}

#endif
