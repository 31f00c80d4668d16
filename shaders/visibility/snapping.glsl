// The fixed-point screen that both rasterisers share: 1/256 of a pixel, from a view's top left corner.
#ifndef SNAPPING_GLSL
#define SNAPPING_GLSL

#include "lib/samples.glsl"

const int SUBPIXEL_BITS = 8;
const int SUBPIXELS = 1 << SUBPIXEL_BITS;

// Vertices this far from a view's centre still fit the integer edge functions.
const float GUARD_BAND_PIXELS = 16384;

const uint OUTSIDE_ANY_SIDE = 0x3f;
const uint NEEDS_CLIPPING = 0x40;

struct screen_vertex {
    ivec2 position;
    float depth;
    uint outside; // a bit for each side of the view that it lies beyond, and NEEDS_CLIPPING
};

screen_vertex snap(view seen, vec4 clip)
{
    precise float inverse_w = 1 / clip.w;
    precise vec2 subpixels = clip.xy * (inverse_w * SUBPIXELS);
    precise float depth = clip.z * inverse_w;
    return screen_vertex(ivec2(roundEven(subpixels)) + ivec2(seen.size) * (SUBPIXELS / 2), depth, 0);
}

// Also true for NaN.
bool needs_clipping(vec4 clip)
{
    return !(clip.z <= clip.w && max(abs(clip.x), abs(clip.y)) <= GUARD_BAND_PIXELS * clip.w);
}

screen_vertex project(view seen, vec4 clip)
{
    screen_vertex vertex = snap(seen, clip);
    vec2 border = 0.5 * vec2(seen.size) * clip.w;
    vertex.outside = (clip.x < -border.x ? 1 : 0) | (clip.x > border.x ? 2 : 0) | (clip.y < -border.y ? 4 : 0) |
                     (clip.y > border.y ? 8 : 0) | (clip.z < 0 ? 16 : 0) | (clip.z > clip.w ? 32 : 0) |
                     (needs_clipping(clip) ? NEEDS_CLIPPING : 0);
    return vertex;
}

// How far from a pixel's centre its samples may lie.
const int SAMPLE_REACH = HAS(FEATURE_MULTISAMPLED) ? 7 * SUBPIXELS / 16 : 0;

// The pixels whose samples a triangle's box holds, from `low` to `high` inclusive. Returns whether there are any.
bool covered_pixels(view seen, ivec2 least, ivec2 greatest, out ivec2 low, out ivec2 high)
{
    low = max((least - SAMPLE_REACH + SUBPIXELS / 2 - 1) >> SUBPIXEL_BITS, 0);
    high = min((greatest + SAMPLE_REACH - SUBPIXELS / 2) >> SUBPIXEL_BITS, ivec2(seen.size) - 1);
    return low.x <= high.x && low.y <= high.y;
}

// Twice the area; negative when counter-clockwise on the screen.
int64_t wide_cross(ivec2 a, ivec2 b)
{
    return int64_t(a.x) * int64_t(b.y) - int64_t(a.y) * int64_t(b.x);
}

float area_in_pixels(float doubled_area)
{
    return doubled_area / float(2 * SUBPIXELS * SUBPIXELS);
}

// The edge functions of a clockwise triangle, in steps of a pixel, and its depth. A pixel is inside where no function
// is negative. Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988.
struct edge_walk {
    ivec3 step_x;
    ivec3 step_y;
    ivec3 remainders; // the bits below a whole step, the same at every pixel
    vec2 depth_slope; // for each subpixel
    ivec2 depth_origin;
    float depth; // there
};

// The top-left rule: a left edge climbs, and a top edge runs to the right.
ivec3 edge_bias(edge_walk walk)
{
    return (mix(walk.step_x, walk.step_y, equal(walk.step_x, ivec3(0))) - 1) >> 31;
}

// All but the remainders.
edge_walk start_walk(screen_vertex a, screen_vertex b, screen_vertex c, float doubled_area)
{
    ivec3 xs = ivec3(a.position.x, b.position.x, c.position.x);
    ivec3 ys = ivec3(a.position.y, b.position.y, c.position.y);
    edge_walk walk;
    walk.step_x = ys - ys.yzx;
    walk.step_y = xs.yzx - xs;
    precise vec2 slope = (vec2(walk.step_x.z, walk.step_y.z) * (b.depth - a.depth) +
                          vec2(walk.step_x.x, walk.step_y.x) * (c.depth - a.depth)) *
                         (1 / doubled_area);
    walk.depth_slope = slope;
    walk.depth_origin = a.position;
    walk.depth = a.depth;
    return walk;
}

ivec2 pixel_center(ivec2 pixel)
{
    return pixel * SUBPIXELS + SUBPIXELS / 2;
}

bool is_covered(ivec3 edges)
{
    return (edges.x | edges.y | edges.z) >= 0;
}

// A bit for each of a pixel's samples that is inside, given the edge functions at its centre.
uint covered_samples(edge_walk walk, ivec3 edges)
{
    if (!HAS(FEATURE_MULTISAMPLED)) return is_covered(edges) ? 1 : 0;
    uint mask = 0;
    for (uint number = 0; number < sample_count(); number++) {
        ivec2 offset = sample_offset(number) * (SUBPIXELS / 16);
        ivec3 moved = edges + (walk.remainders + walk.step_x * offset.x + walk.step_y * offset.y >> SUBPIXEL_BITS);
        if (is_covered(moved)) mask |= 1u << number;
    }
    return mask;
}

// In subpixels from the depth's origin, which a float holds exactly.
vec2 depth_offset(edge_walk walk, ivec2 pixel)
{
    return vec2(pixel_center(pixel) - walk.depth_origin);
}

float depth_at_offset(edge_walk walk, vec2 offset)
{
    precise float depth = fma(walk.depth_slope.y, offset.y, fma(walk.depth_slope.x, offset.x, walk.depth));
    return depth;
}

float depth_at(edge_walk walk, ivec2 pixel)
{
    return depth_at_offset(walk, depth_offset(walk, pixel));
}

#endif
