#version 460
// Smooths the froxels across the picture, and sums them from the eye: a workgroup a column, a thread a slice. A froxel
// that is hidden takes from its neighbours, since the pixels beside it read it too.
#include "lib/prelude.glsl"

#include "fog/froxels.glsl"
#include "lib/packing.glsl"

layout(local_size_x = FOG_SLICES) in;
ARGS(froxel_args);

shared vec4 sums[FOG_SLICES];

// The light that it would show if it were opaque, and its optical depth.
vec4 smoothed_froxel(ivec3 column, uint slice)
{
    vec4 total = vec4(0);
    float weights = 0;
    for_unrolled (int i = 0; i < 9; i++) {
        ivec2 offset = ivec2(i % 3, i / 3) - 1;
        ivec2 place = clamp(column.xy + offset, ivec2(0), ivec2(FOG.column_counts) - 1);
        froxel other = froxel_reader(args.froxels).at[first_froxel(ivec3(place, column.z)) + slice];
        vec4 means = unpack_halves(other.halves);
        float weight = other.weight * float((2 - abs(offset.x)) * (2 - abs(offset.y)));
        total += weight * means.a * vec4(means.rgb, 1);
        weights += weight;
    }
    return total.a > 0 ? vec4(total.rgb / total.a, total.a / weights) : vec4(0);
}

void main()
{
    uint slice = gl_LocalInvocationIndex;
    vec4 own = smoothed_froxel(ivec3(gl_WorkGroupID), slice);
    vec4 sum = vec4(own.rgb * own.a * mean_decay(vec3(own.a)), own.a);
    for (uint reach = 1; reach < FOG_SLICES; reach *= 2) {
        sums[slice] = sum;
        barrier();
        vec4 front = slice >= reach ? sums[(slice - reach) % FOG_SLICES] : vec4(0);
        sum = front + vec4(vec3(exp(-front.a)), 1) * sum;
        barrier();
    }
    imageStore(images[args.result], ivec3(slice_corner(slice) + gl_WorkGroupID.xy, gl_WorkGroupID.z),
               slice == FOG_FAR_SLICE ? own : sum);
}
