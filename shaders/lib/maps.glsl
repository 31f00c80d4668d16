// Samples a material's textures.
#ifndef MAPS_GLSL
#define MAPS_GLSL

#define MATERIAL frame.materials.at[material]

// Without nonuniformEXT this passes validation and works on some GPUs, but corrupts others.
#define MAP_SAMPLER(map)                                                                                               \
    nonuniformEXT(                                                                                                     \
        sampler2DArray(textures[nonuniformEXT(map.texture_index)], samplers[nonuniformEXT(byte_of(map.options, 0))]))

vec2 placed_uv(material_map map, vec2 uv)
{
    return uv * mat2(map.u_row.xy, map.v_row.xy) + vec2(map.u_row.z, map.v_row.z);
}

vec4 sample_placed(material_map map, vec2 uv, vec2 uv_dx, vec2 uv_dy)
{
    mat2 linear = mat2(map.u_row.xy, map.v_row.xy) * (has_flag(map.options, MAP_NO_MIPS) ? 0 : 1);
    return textureGrad(MAP_SAMPLER(map), vec3(placed_uv(map, uv), 0), uv_dx * linear, uv_dy * linear);
}

#endif
