#version 460
// The wireframe and the grid. Nothing is rasterised: a pixel works out how far it is from the nearest line.
#include "lib/prelude.glsl"
#include "shared/guides.h"

#include "lib/view.glsl"
#include "surface/triangle.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(guides_args);

// Both are of a middling brightness, which shows on black and on white.
const vec3 WIRE_COLOR = vec3(0.02, 0.42, 0.8);
const vec3 GRID_COLOR = vec3(0.42);
const float FINE_GRID_ALPHA = 0.3;
const float COARSE_GRID_ALPHA = 0.7;
const float CELLS_IN_COARSE = 10;
const vec2 FADING_CELL_PIXELS = vec2(2, 12); // closer lines would shimmer
const float FLOOR_BIAS = 1e-3;               // of the distance: the grid shows on a floor in its own plane

// The share of a pixel that a line covers.
float line_coverage(float pixels_away, float width)
{
    return saturate(min(width, (width + 1) / 2 - pixels_away));
}

float wire_coverage(view seen, vec2 center, uint id)
{
    placed_meshlet placed = place_meshlet(frame.visible.at[id >> MESHLET_TRIANGLE_BITS], seen);
    hit found = hit_under_pixel(seen, load_triangle(placed, id % MESHLET_MAX_TRIANGLES), center);
    mat2 gradients = transpose(found.weight_changes);
    vec3 slopes = vec3(length(gradients[0] + gradients[1]), length(gradients[0]), length(gradients[1]));
    vec3 pixels_away = found.weights / max(slopes, 1e-20);
    return line_coverage(min(pixels_away.x, min(pixels_away.y, pixels_away.z)), args.wireframe);
}

// `place` is in cells, and so is `footprint`, the size of a pixel along each axis.
float grid_coverage(vec2 place, vec2 footprint)
{
    vec2 pixels_away = abs(place - round(place)) / footprint;
    float fade = smoothstep(FADING_CELL_PIXELS.x, FADING_CELL_PIXELS.y, 1 / max(footprint.x, footprint.y));
    return fade * line_coverage(min(pixels_away.x, pixels_away.y), 1);
}

float grid_alpha(view seen, vec2 center, float depth)
{
    triangle plane; // whose barycentric coordinates are X and Z
    plane.corner = args.grid_origin - seen.origin;
    plane.normal = vec3(0, 1, 0);
    plane.edges = plane.gradients = vec3[](vec3(1, 0, 0), vec3(0, 0, 1));
    hit found = hit_under_pixel(seen, plane, center);
    float distance = dot(found.position, seen.forward);
    if (!(distance > 0) || (depth > 0 && distance > distance_at_depth(seen, depth) * (1 + FLOOR_BIAS))) return 0;
    vec2 place = (found.position - plane.corner).xz / args.grid_spacing;
    mat2 gradients = transpose(found.weight_changes / args.grid_spacing);
    vec2 footprint = vec2(length(gradients[0]), length(gradients[1]));
    return max(FINE_GRID_ALPHA * grid_coverage(place, footprint),
               COARSE_GRID_ALPHA * grid_coverage(place / CELLS_IN_COARSE, footprint / CELLS_IN_COARSE));
}

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    view seen = camera_of(pixel.z);
    if (!is_inside(seen, pixel.xy)) return;
    vec2 center = vec2(pixel.xy) + 0.5;
    uvec2 surface = args.surfaces.at[texel_index(seen, pixel.xy)];
    float depth = true_depth(surface.y);
    float wire = args.wireframe > 0 && depth > 0 ? wire_coverage(seen, center, surface.x) : 0;
    float grid = args.grid_spacing > 0 ? grid_alpha(seen, center, depth) : 0;
    vec4 color = texelFetch(textures[args.source], pixel, 0);
    if (wire > 0) color = mix(color, vec4(WIRE_COLOR, 1), wire);
    if (grid > 0) color = mix(color, vec4(GRID_COLOR, 1), grid);
    imageStore(images[args.result], pixel, color);
}
