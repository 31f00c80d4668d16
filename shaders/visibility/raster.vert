#version 460
// Hands the queued triangles to the hardware, already snapped, so that they meet those drawn in compute exactly.
#extension GL_ARB_shader_viewport_layer_array : require
#define NO_ATOMICS_64
#include "lib/prelude.glsl"
#include "shared/raster.h"

ARGS(raster_args);

#include "visibility/fragments.glsl"
#include "visibility/queue.glsl"
#include "visibility/snapping.glsl"

layout(location = 0) flat out uint triangle_id;
layout(location = 1) flat out float cutout_density;
layout(location = 2) flat out mat3x4 cutout_planes;

void main()
{
    uint id = queued_triangle(gl_VertexIndex / 3);
    gl_Position = vec4(2, 2, 0, 1);
    triangle_id = 0;
    gl_Layer = 0;
    if (id == NO_TRIANGLE) return;

    triangle_id = id;
    placed_meshlet placed = load_meshlet(triangle_id >> MESHLET_TRIANGLE_BITS);
    if (HAS(FEATURE_CASTERS) && placed.seen.page != args.page) return;
    if (MODE == SINK_ATTACHMENT) gl_Layer = int(placed.seen.layer);
    uint corners = placed.draw.triangles.at[triangle_id % MESHLET_MAX_TRIANGLES];
    vec4 clip = corner_clip_position(placed, byte_of(corners, gl_VertexIndex % 3));
    vec2 size = vec2(placed.seen.size);
    vec4 pixels = vec4(clip.xy + 0.5 * size * clip.w, clip.zw);
    if (!needs_clipping(clip)) {
        screen_vertex vertex = snap(placed.seen, clip);
        pixels = vec4(vec2(vertex.position) / SUBPIXELS, vertex.depth, 1);
    }
    gl_Position = vec4(2 * pixels.xy / size - pixels.w, pixels.zw);
    if (HAS(FEATURE_CUTOUT)) {
        cutout leaf = load_cutout(placed, triangle_id % MESHLET_MAX_TRIANGLES);
        cutout_density = leaf.density;
        cutout_planes = leaf.planes;
    }
}
