#version 460
// Hands the queued triangles to the hardware, already snapped, so that they meet those drawn in compute exactly.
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
out float gl_ClipDistance[2];

// Clipping moves an edge by a rounding, so it is kept this far out: past any triangle drawn in compute.
const float CLIP_MARGIN_PIXELS = 40;

void main()
{
    uint id = queued_triangle(gl_VertexIndex / 3);
    gl_Position = vec4(0);
    gl_ClipDistance[0] = gl_ClipDistance[1] = -1;
    triangle_id = 0;
    if (id == NO_TRIANGLE) return;

    triangle_id = id;
    placed_meshlet placed = load_meshlet(triangle_id >> MESHLET_TRIANGLE_BITS);
    if (HAS(FEATURE_CUTOUT)) {
        cutout leaf = load_cutout(placed, triangle_id % MESHLET_MAX_TRIANGLES);
        cutout_density = leaf.density;
        cutout_planes = leaf.planes;
    }
    uint corners = placed.draw.triangles.at[triangle_id % MESHLET_MAX_TRIANGLES];
    vec4 clip = corner_clip_position(placed, byte_of(corners, gl_VertexIndex % 3));
    vec2 size = vec2(placed.seen.size);
    vec4 pixels = vec4(clip.xy + 0.5 * size * clip.w, clip.zw);
    if (!needs_clipping(clip)) {
        screen_vertex vertex = snap(placed.seen, clip);
        pixels = vec4(vec2(vertex.position) / SUBPIXELS, vertex.depth, 1);
    }
    gl_Position = vec4(2 * pixels.xy / args.viewport - pixels.w, pixels.zw);
    vec2 room = (size + CLIP_MARGIN_PIXELS) * pixels.w - pixels.xy;
    gl_ClipDistance[0] = room.x;
    gl_ClipDistance[1] = room.y;
}
