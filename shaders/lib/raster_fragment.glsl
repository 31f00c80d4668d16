// The hardware's fragments go to the same buffers as those found in compute, by the same atomics.
#include "shared/raster.h"

ARGS(raster_args);

#include "lib/fragments.glsl"

layout(location = 0) flat in uint triangle_id;

void main()
{
    vec2 depth_slope = vec2(dFdxFine(gl_FragCoord.z), dFdyFine(gl_FragCoord.z));
    placed_meshlet placed = load_meshlet(triangle_id >> MESHLET_TRIANGLE_BITS);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (gl_HelperInvocation || !is_inside(placed.seen, pixel)) return;
    cutout leaf;
    if (HAS(FEATURE_CUTOUT)) leaf = load_cutout(placed, triangle_id % MESHLET_MAX_TRIANGLES);
    emit_fragment(placed, leaf, triangle_id, pixel, gl_SampleMaskIn[0], gl_FragCoord.z, depth_slope);
    store_held_fragment();
}
