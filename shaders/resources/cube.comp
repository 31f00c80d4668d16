#version 460
// Makes one level of an environment's cubes. Karis, "Real Shading in Unreal Engine 4", 2013.
#define DIVISIBLE
#include "lib/prelude.glsl"
#include "shared/resources.h"

#include "lib/cube.glsl"
#include "lighting/ambient.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(cube_args);

// Several samples to a texel of the panorama, so that a small sun keeps its energy.
vec3 from_panorama(uvec3 texel)
{
    vec3 sum = vec3(0);
    for (uint i = 0; i < args.count * args.count; i++) {
        vec2 place = vec2(texel.xy) + (vec2(i % args.count, i / args.count) + 0.5) / float(args.count);
        vec3 direction = normalize(cube_point(texel.z, place / float(args.side)));
        vec3 light = sample_level(args.source, SAMPLER_PANORAMA, vec3(panorama_uv(direction), 0), 0).rgb;
        sum += distance(direction, args.spot.direction) < args.spot.radius ? min(light, args.spot.ceiling) : light;
    }
    return sum / float(args.count * args.count);
}

// By solid angle: a plain mean would change a sun's energy with its place in the larger texel.
vec3 halve(uvec3 texel)
{
    vec4 sum = vec4(0);
    for (uint i = 0; i < 4; i++) {
        vec3 point = cube_point(texel.z, (vec2(texel.xy) + 0.25 + 0.5 * vec2(i % 2, i / 2)) / float(args.side));
        sum += vec4(sample_cube(args.source, point, args.source_level), 1) * texel_weight(point);
    }
    return sum.rgb / sum.a;
}

// Each sample reads the level whose texels are as large as its share of the lobe (Krivanek and Colbert, 2008).
vec3 sample_lobe(vec3 normal)
{
    float alpha = square(args.roughness);
    float texel_angle = 4 * PI / (6 * square(args.source_side));
    mat3 around = basis_around(normal);
    vec4 sum = vec4(0);
    for (uint i = 0; i < args.count; i++) {
        vec3 halfway = ggx_sample(hammersley(i, args.count), alpha);
        vec3 to_light = reflect(vec3(0, 0, -1), halfway);
        float sample_angle = 4 / (float(args.count) * ggx_distribution(halfway.z, alpha));
        float level = max(0.5 * log2(sample_angle / texel_angle) + 0.5, 0);
        sum += vec4(sample_cube(args.source, around * to_light, level), 1) * max(to_light.z, 0);
    }
    return sum.rgb / sum.a;
}

// A wide lobe is summed over every texel of a small level, which leaves no noise round a bright sun.
vec3 sum_lobe(vec3 normal)
{
    vec4 sum = vec4(0);
    for (uint face = 0; face < 6; face++) {
        for (uint i = 0; i < args.count * args.count; i++) {
            vec3 point = cube_point(face, (vec2(i % args.count, i / args.count) + 0.5) / float(args.count));
            float cosine = dot(normal, normalize(point));
            if (cosine <= 0) continue;
            float weight = ggx_distribution(sqrt(0.5 + 0.5 * cosine), square(args.roughness)) * cosine;
            sum += vec4(sample_cube(args.source, point, args.source_level), 1) * weight * texel_weight(point);
        }
    }
    return sum.rgb / sum.a;
}

void main()
{
    uvec3 texel = uvec3(GROUP_ID.xy * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy, GROUP_ID.z);
    if (max(texel.x, texel.y) >= args.side) return;
    vec3 normal = normalize(cube_point(texel.z, (vec2(texel.xy) + 0.5) / float(args.side)));
    vec3 light;
    if (args.mode == CUBE_FROM_PANORAMA)
        light = from_panorama(texel);
    else if (args.mode == CUBE_HALVE)
        light = halve(texel);
    else if (args.mode == CUBE_COPY)
        light = sample_cube(args.source, normal, 0);
    else if (args.mode == CUBE_SAMPLE_LOBE)
        light = sample_lobe(normal);
    else
        light = sum_lobe(normal);
    imageStore(images[args.result], ivec3(texel), vec4(storable(light), 1));
}
