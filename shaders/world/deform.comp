#version 460
// Morphs, then skins, the vertices of every posed draw.
#include "lib/prelude.glsl"
#include "shared/deform.h"

#include "lib/packing.glsl"

layout(local_size_x = DEFORM_GROUP_SIZE) in;
ARGS(deform_args);

deform_job job_of(uint group)
{
    uint low = 0;
    for (uint high = args.job_count; high - low > 1;) {
        uint middle = (low + high) / 2;
        if (args.jobs.at[middle].first_group <= group)
            low = middle;
        else
            high = middle;
    }
    return args.jobs.at[low];
}

mat4x3 blend_joints(deform_job job, uint index)
{
    mat3x4 rows = mat3x4(0);
    for (uint i = 0; i < job.influence_count; i++) {
        uint influence = job.influences.at[index * job.influence_count + i];
        float weight = unpackUnorm2x16(influence).x;
        uint first = job.first_joint_row + 3 * (influence >> 16);
        if (weight > 0)
            rows += weight * mat3x4(args.poses.at[first], args.poses.at[first + 1], args.poses.at[first + 2]);
    }
    return mat4x3(rows[0], rows[1], rows[2]);
}

void deform(deform_job job, uint index, uint output_index)
{
    mesh_vertex rest = job.vertices.at[index];
    uint rest_tangent = IS_NULL(job.tangents) ? 0 : job.tangents.at[index];
    vec3 position = rest.position;
    vec3 normal = unpack_direction(rest.normal);
    vec3 tangent = unpack_direction(rest_tangent);
    for (uint i = 0; i < job.morph_count; i++) {
        vec2 morph = args.poses.at[job.first_morph_row + i].xy;
        morph_offset offset = job.morphs.at[uint(morph.x) * job.vertex_count + index];
        position += morph.y * offset.position;
        normal += morph.y * offset.normal;
        tangent += morph.y * offset.tangent;
    }
    if (job.influence_count != 0) {
        mat4x3 skin = blend_joints(job, index);
        mat3 linear = mat3(skin);
        mat3 cofactors = mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
        position = skin * vec4(position, 1);
        normal = cofactors * normal * (dot(linear[0], cofactors[0]) < 0 ? -1 : 1);
        tangent = linear * tangent;
    }
    args.vertices.at[output_index] = mesh_vertex(position, pack_direction(normal));
    if (!IS_NULL(job.tangents)) args.tangents.at[output_index] = (pack_direction(tangent) & ~1u) | (rest_tangent & 1);
}

void deform_group(uint group)
{
    deform_job job = job_of(group);
    uint index = (group - job.first_group) * DEFORM_GROUP_SIZE + gl_LocalInvocationID.x;
    if (index < job.vertex_count) deform(job, index, group * DEFORM_GROUP_SIZE + gl_LocalInvocationID.x);
}

void main()
{
    RUN_JOBS(args.group_count, deform_group);
}
