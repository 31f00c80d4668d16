// Samples a material's textures.
#ifndef MAPS_GLSL
#define MAPS_GLSL

#define MATERIAL frame.materials.at[material]

vec4 sample_placed(material_map map, vec2 uv, vec2 uv_dx, vec2 uv_dy)
{
    mat2 linear = mat2(map.u_row.xy, map.v_row.xy);
    uv = uv * linear + vec2(map.u_row.z, map.v_row.z);
    linear *= has_flag(map.options, MAP_NO_MIPS) ? 0 : 1;
    // Without nonuniformEXT this passes validation and works on some GPUs, but corrupts others.
    return textureGrad(nonuniformEXT(sampler2DArray(textures[nonuniformEXT(map.texture_index)],
                                                    samplers[nonuniformEXT(byte_of(map.options, 0))])),
                       vec3(uv, 0), uv_dx * linear, uv_dy * linear);
}

#endif
