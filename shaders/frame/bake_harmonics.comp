#version 460
// Sums each cell's six faces under the shapes of the spherical harmonics: a workgroup a cell.
#include "lib/prelude.glsl"

layout(local_size_x = HARMONICS_GROUP_SIZE) in;
ARGS(bake_args);

#include "frame/bake.glsl"
#include "lib/cube.glsl"
#include "lighting/probes.glsl"

// By channel, since a vec3 may be padded, and more shared memory would leave room for fewer workgroups.
shared float partial_sums[HARMONIC_COUNT][3][HARMONICS_GROUP_SIZE];
shared float partial_angles[HARMONICS_GROUP_SIZE]; // the solid angle that each sum covers, up to a factor

void sum_own_texels(uint cell, uint lane)
{
    vec3 sums[HARMONIC_COUNT];
    for_unrolled (uint term = 0; term < HARMONIC_COUNT; term++)
        sums[term] = vec3(0);
    float covered = 0;
    uint face_texels = args.side * args.side;
    for (uint i = lane; i < 6 * face_texels; i += HARMONICS_GROUP_SIZE) {
        uvec3 texel = uvec3(i % args.side, i % face_texels / args.side, i / face_texels);
        vec3 point = cube_point(texel.z, (vec2(texel.xy) + 0.5) / float(args.side));
        vec3 light = baked_light(6 * cell, texel) * texel_weight(point);
        covered += texel_weight(point);
        vec4 low;
        vec4 high;
        float last;
        harmonic_shapes(normalize(point), low, high, last);
        for_unrolled (uint term = 0; term < 4; term++) {
            sums[term] += low[term] * light;
            sums[4 + term] += high[term] * light;
        }
        sums[8] += last * light;
    }
    for_unrolled (uint term = 0; term < HARMONIC_COUNT; term++)
        for_unrolled (uint channel = 0; channel < 3; channel++)
            partial_sums[term][channel][lane] = sums[term][channel];
    partial_angles[lane] = covered;
}

void main()
{
    uint lane = gl_LocalInvocationID.x;
    sum_own_texels(gl_WorkGroupID.x, lane);
    barrier();
    if (lane >= HARMONIC_COUNT) return;

    vec4 sum = vec4(0);
    for (uint i = 0; i < HARMONICS_GROUP_SIZE; i++)
        sum += vec4(partial_sums[lane][0][i], partial_sums[lane][1][i], partial_sums[lane][2][i], partial_angles[i]);
    args.sights.at[gl_WorkGroupID.x].sums[lane] = sum.rgb * (4 * PI / sum.a);
}
