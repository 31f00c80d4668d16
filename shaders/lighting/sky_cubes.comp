#version 460
// Filters the sky into every level of its reflections and into its irradiance at once. The sky is smooth, so lobes
// sample it directly. Each level has as many threads as the first, and a square of them shares a larger texel's
// samples. The sun's disc is left out, since its light is the directional light's.
#include "lib/prelude.glsl"

#include "lib/cube.glsl"
#include "lighting/backdrop.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(sky_cubes_args);

const uint SAMPLES_A_THREAD = 16;
const float SAMPLE_ANGLE = 0.5 / SKY_CUBE_SIDE;

shared vec4 sums[TILE_SIDE][TILE_SIDE];

// Space and clouds may hold small bright things, so they are read blurred over the gaps between a lobe's samples.
// Space's own cubes would lack its sun.
vec3 sky_sample(vec3 direction, float roughness)
{
    float gap = max(square(roughness) / 4, 2 * SAMPLE_ANGLE);
    vec3 light =
        seen_through(sky_towards(vec3(0), direction, SAMPLE_ANGLE), panorama_towards(frame.sky.space, direction, gap));
    return has_clouds() ? seen_through(look_up_clouds(direction, gap), light) : light;
}

// On a turned grid, since the bright band along the horizon may be thinner than a texel.
vec4 sample_texel(uint face, uvec2 texel)
{
    vec4 sum = vec4(0);
    vec2 offset = vec2(0.125, 0.375);
    for (uint i = 0; i < 4; i++) {
        sum += vec4(sky_sample(normalize(cube_point(face, (vec2(texel) + 0.5 + offset) / SKY_CUBE_SIDE)), 0), 1);
        offset = vec2(-offset.y, offset.x);
    }
    return sum;
}

// The samples keep their bearing to `up`, so that their error does not vary along the horizon.
vec4 sample_lobe(vec3 normal, float roughness, uint thread, uint threads)
{
    vec3 level = normalize_or(cross(frame.sky.up, normal), basis_around(normal)[0]);
    mat3 around = mat3(level, cross(normal, level), normal);
    vec4 sum = vec4(0);
    for (uint i = 0; i < SAMPLES_A_THREAD; i++) {
        vec2 random = hammersley(i * threads + thread, SAMPLES_A_THREAD * threads);
        // At a roughness of 1 the lobe is the cosine, which is how its facets are drawn.
        vec3 facet = ggx_sample(random, square(roughness));
        vec3 to_light = roughness == 1 ? facet : reflect(vec3(0, 0, -1), facet);
        float weight = roughness == 1 ? 1 : max(to_light.z, 0);
        sum += vec4(sky_sample(around * to_light, roughness), 1) * weight;
    }
    return sum;
}

void main()
{
    uint face = gl_WorkGroupID.z % 6;
    uint result = gl_WorkGroupID.z / 6;
    uint span = 1 << (result < SKY_CUBE_LEVELS ? result : SKY_IRRADIANCE_LEVEL);
    float roughness = result >= SKY_CUBE_LEVELS - 1 ? 1 : pow(float(result) / (SKY_CUBE_LEVELS - 1), 1.5);
    uvec2 texel = gl_GlobalInvocationID.xy / span;
    uvec2 thread = gl_GlobalInvocationID.xy % span;
    uvec2 lane = gl_LocalInvocationID.xy;
    vec3 normal = normalize(cube_point(face, (vec2(texel) + 0.5) * float(span) / SKY_CUBE_SIDE));
    sums[lane.y][lane.x] = result == 0 ? sample_texel(face, texel)
                                       : sample_lobe(normal, roughness, thread.y * span + thread.x, span * span);
    barrier();
    if (thread != uvec2(0)) return;
    vec4 sum = vec4(0);
    for (uint y = 0; y < span; y++)
        for (uint x = 0; x < span; x++)
            sum += sums[lane.y + y][lane.x + x];
    imageStore(images[args.results[result]], ivec3(texel, face), vec4(storable(sum.rgb / sum.a / args.scale), 1));
}
