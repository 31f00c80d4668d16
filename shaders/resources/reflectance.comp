#version 460
// The albedo of the specular and sheen lobes, by the root of the view's cosine and by roughness.
#include "lib/prelude.glsl"
#include "shared/resources.h"

#include "lighting/microfacet.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(reflectance_args);

const uint SAMPLES = 512;

void main()
{
    vec2 place = vec2(gl_GlobalInvocationID.xy) / (REFLECTANCE_TABLE_SIDE - 1);
    float n_dot_v = max(square(place.x), 1e-3);
    float alpha = max(square(place.y), 1e-4);
    vec3 to_eye = vec3(sqrt(1 - n_dot_v * n_dot_v), 0, n_dot_v);
    float inverse_masking = 0.5 + 0.5 * sqrt(square(n_dot_v) * (1 - square(alpha)) + square(alpha)) / n_dot_v;
    vec3 sum = vec3(0);
    for (uint i = 0; i < SAMPLES; i++) {
        vec2 random = hammersley(i, SAMPLES);
        vec3 halfway = visible_facet(random, to_eye, vec2(alpha));
        float n_dot_l = reflect(-to_eye, halfway).z;
        float fresnel = fresnel_weight(dot(halfway, to_eye));
        if (n_dot_l > 0)
            sum.xy += vec2(1 - fresnel, fresnel) * 4 * n_dot_v * n_dot_l * ggx_visibility(n_dot_v, n_dot_l, alpha) *
                      inverse_masking;

        vec3 to_light = direction_from(random.x, random.y);
        sum.z += 2 * PI * to_light.z * sheen_lobe(normalize(to_light + to_eye).z, n_dot_v, to_light.z, place.y);
    }
    imageStore(images[args.result], ivec3(gl_GlobalInvocationID), vec4(sum / SAMPLES, 0));
}
