// What a lamp's cookie and profile let out in each direction.
#ifndef LIGHT_PATTERNS_GLSL
#define LIGHT_PATTERNS_GLSL

vec4 sample_pattern(uint index, vec2 place, float level)
{
    return textureLod(nonuniformEXT(sampler2DArray(textures[nonuniformEXT(index)], samplers[SAMPLER_CLAMP])),
                      vec3(place, 0), level);
}

vec2 pattern_size(uint index)
{
    return vec2(textureSize(textures[nonuniformEXT(index)], 0).xy);
}

// `own` is the way from the lamp to the point: to the lamp's right, up, and along its axis.
vec3 cookie_share(local_light light, vec3 own, float footprint)
{
    float scale = light.cookie_scale / max(own.z, 1e-20);
    vec2 size = pattern_size(light.cookie);
    float level = log2(max(footprint * scale * max(size.x, size.y), 1));
    vec4 texel = sample_pattern(light.cookie, 0.5 + scale * vec2(own.x, -own.y), level);
    return storable(texel.rgb * texel.a);
}

// The first and last texels lie on the ends of each range of angles.
vec3 profile_share(local_light light, vec3 own)
{
    float aside = length(own.xy);
    vec2 angles = aside > 0 ? vec2(atan(aside, own.z) / PI, fract(atan(-own.x, own.y) / (2 * PI))) : vec2(own.z < 0, 0);
    vec2 size = pattern_size(light.profile);
    return storable(sample_pattern(light.profile, (angles * (size - 1) + 0.5) / size, 0).rgb);
}

// `offset` leads from the lamp to the point, and `footprint` is the width there over which the cookie is averaged.
vec3 patterned_color(local_light light, vec3 offset, float footprint)
{
    if (!HAS(FEATURE_AREA_LIGHTS) || (light.cookie | light.profile) == 0) return light.color;
    vec3 axis = normalize(light.cone.xyz);
    vec3 own = offset * mat3(cross(axis, light.up), light.up, axis);
    if (light.cookie != 0) light.color *= cookie_share(light, own, footprint);
    if (light.profile != 0) light.color *= profile_share(light, own);
    return light.color;
}

#endif
