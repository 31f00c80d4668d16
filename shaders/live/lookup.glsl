// Finds a pixel's live light among the texels round it.
#ifndef LIVE_LOOKUP_GLSL
#define LIVE_LOOKUP_GLSL

#include "lighting/lighting.glsl"
#include "live/guides.glsl"
#include "live/shadow_samples.glsl"
#include "surface/gbuffer.glsl"

// It never falls to zero, so that a surface with no texel of its own takes the most like it.
float likeness(vec3 offset, vec3 face_normal, vec3 other_face_normal, float slack)
{
    float unlike = square(dot(offset, face_normal) / slack) + 8 * (1 - dot(face_normal, other_face_normal));
    return 1 / square(1 + min(unlike, 1e6));
}

// Rays start from a pixel's first sample. The others take from the pixels round them.
ivec2 shadowed_pixel(gbuffer_indices gbuffer, ivec3 pixel, shading_point at, vec3 face_normal)
{
    ivec2 best = pixel.xy;
    float most = 0;
    for_rolled (int i = 0; i < (sample_in(pixel.z) != 0 ? 9 : 0); i++) {
        ivec3 other = clamp_pixel(ivec3(pixel.xy + (ivec2(i % 3, i / 3) + 1) % 3 - 1, 0), frame_size());
        float depth = load_depth(gbuffer, other);
        float weight = likeness(position_at(frame.camera, other.xy, depth) - at.position, face_normal,
                                load_face_normal(gbuffer, other), pixel_size_at(frame.camera, at.distance));
        if (depth == 0 || weight <= 1.5 * most) continue;
        most = weight;
        best = other.xy;
    }
    return best;
}

live_light live_light_at(live_results live, gbuffer_indices gbuffer, ivec3 pixel, shading_point at,
                         ochre_surface surface)
{
    if (!HAS(FEATURE_LIVE)) return NO_LIVE_LIGHT;
    int stride = int(live.images.stride);
    float slack = float(stride) * pixel_size_at(frame.camera, at.distance);
    float roughness = gloss_roughness(surface);
    vec2 place = vec2(pixel.xy) / float(stride);
    vec4 matte = vec4(0);
    vec3 slopes = vec3(0);
    vec4 gloss = vec4(0);
    vec2 totals = vec2(1e-30);
    // The four round it, and if none of those is its like, the twelve round them.
    for_rolled (uint i = 0; i < 16 && (i < 4 || totals.x < 0.02); i++) {
        ivec2 offset = ivec2(i % 2, i / 2 % 2) * (ivec2(i / 4 % 2, i / 8) * 2 + 1) - ivec2(i / 4 % 2, i / 8);
        ivec3 texel = clamp_pixel(ivec3(ivec2(place) + offset, 0), ivec2(live_size(stride)));
        vec2 shares = max(1 - abs(place - floor(place) - vec2(offset)), 0.0);
        guide other = guide_at(live.images.guides, texel.xy);
        vec3 away = position_seen(frame.camera, texel.xy * stride, other.distance) - at.position;
        float weight = other.distance != 0 ? (shares.x * shares.y + 0.005) *
                                                 likeness(away, surface.face_normal, other.face_normal, slack)
                                           : 0;
        float gloss_weight = weight / (1 + square(16 * (roughness - other.roughness)));
        matte += weight * texelFetch(textures[live.images.matte], texel, 0);
        slopes += weight * texelFetch(textures[live.images.slopes], texel, 0).xyz;
        gloss += gloss_weight * texelFetch(textures[live.images.gloss], texel, 0);
        totals += vec2(weight, gloss_weight);
    }
    vec4 unexposed = vec4(vec3(1 / max(frame.exposure, 1e-30)), 1);
    live_light result = live_light(matte / totals.x * unexposed, gloss / totals.y * unexposed, vec3(1), vec3(1));
    vec3 whole = enclosed(result.matte, ambient_irradiance(surface.normal));
    slopes *= unexposed.x / totals.x / max(luminance(whole), 1e-30);
    if (stride > 1) {
        vec4 rough = result.matte;
        rough.rgb += whole * clamp(dot(slopes, lobe_direction(surface.normal, at.to_eye, roughness)), -0.8, 2);
        result.gloss = mix(result.gloss, rough, smoothstep(ROUGH_GLOSS.x, ROUGH_GLOSS.y, roughness));
    }
    result.matte.rgb += whole * clamp(dot(slopes, surface.normal), -0.8, 1);

    uint index = texel_index(frame.camera, shadowed_pixel(gbuffer, pixel, at, surface.face_normal));
    if (!IS_NULL(live.shadows[0])) result.suns = unpack_shares(live.shadows[0].at[index]);
    if (HAS(FEATURE_LOCAL_LIGHTS)) result.lamps = unpack_shares(live.shadows[1].at[index]);
    return result;
}

#endif
