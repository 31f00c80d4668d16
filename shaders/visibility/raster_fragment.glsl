// The hardware's fragments go to the same buffers as those found in compute, by the same atomics. Those that go
// to a depth attachment alone need a shader only for their holes.
#include "shared/raster.h"

ARGS(raster_args);

#include "visibility/fragments.glsl"

layout(location = 0) flat in uint triangle_id;
layout(location = 1) flat in float cutout_density;
layout(location = 2) flat in mat3x4 cutout_planes;

void main()
{
    vec2 depth_slope = vec2(dFdxFine(gl_FragCoord.z), dFdyFine(gl_FragCoord.z));
    placed_meshlet placed = load_meshlet(triangle_id >> MESHLET_TRIANGLE_BITS);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (gl_HelperInvocation) return;
    cutout leaf;
    if (HAS(FEATURE_CUTOUT)) {
        // Replacing these two lets the compiler drop the triangle, unless fur or a surface program needs it.
        leaf = load_cutout(placed, triangle_id % MESHLET_MAX_TRIANGLES);
        leaf.density = cutout_density;
        leaf.planes = cutout_planes;
    }
    if (MODE == SINK_ATTACHMENT) {
        if (is_hole(placed, leaf, gl_FragCoord.xy)) discard;
        return;
    }
    emit_fragment(placed, leaf, triangle_id, pixel, texel_index(placed.seen, pixel), gl_SampleMaskIn[0], gl_FragCoord.z,
                  depth_slope);
    store_held_fragment();
}
