#version 460
// Paints decals into the G-buffer. A tile finds those that touch the box round its pixels, a thread a decal.
#define SHADES_WHOLE_MATERIALS
#include "lib/prelude.glsl"
#include "shared/marks.h"

#include "surface/decal.glsl"
#include "surface/gbuffer.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(decals_args);

const uint THREADS = TILE_SIDE * TILE_SIDE;
const uint ROUND_WORDS = 32;
const uint SMALLEST_SUBGROUP = 4;
const float FAR = 1e30;

shared vec3 lows[THREADS / SMALLEST_SUBGROUP];
shared vec3 highs[THREADS / SMALLEST_SUBGROUP];
shared uint touching[ROUND_WORDS];

// Of the whole tile. All threads must call it.
void widen_bounds(inout vec3 low, inout vec3 high)
{
    low = subgroupMin(low);
    high = subgroupMax(high);
    if (subgroupElect()) {
        lows[gl_SubgroupID] = low;
        highs[gl_SubgroupID] = high;
    }
    barrier();
    for (uint i = 0; i < gl_NumSubgroups; i++) {
        low = min(low, lows[i]);
        high = max(high, highs[i]);
    }
}

bool touches(uint index, vec3 origin, vec3 middle, vec3 extent)
{
    vec3 offset = middle - (args.decals.at[index].center - origin);
    if (length(max(abs(offset) - extent, 0.0)) > args.decals.at[index].radius) return false;
    mat3 axes = box_axes(READ_ELEMENT(decal, args.decals, index));
    return largest(abs(offset * axes) - extent * mat3(abs(axes[0]), abs(axes[1]), abs(axes[2]))) <= 0.501;
}

mat2x3 pixel_footprint(view seen, ray sight, float distance, vec3 face_normal)
{
    float slope = min(dot(sight.direction, face_normal), -1e-6);
    float spacing = has_flag(seen.flags, VIEW_ORTHOGRAPHIC) ? 1 : distance;
    mat3 onto_face = (mat3(1) - outerProduct(sight.direction / slope, face_normal)) * spacing;
    return mat2x3(onto_face * seen.step_x, onto_face * seen.step_y);
}

// The rest of the surface is loaded again, so that it holds no registers while decals are painted.
void store_paint(ivec3 pixel, ochre_surface painted)
{
    ochre_surface surface = load_surface(args.source, pixel);
    surface.base_color = painted.base_color;
    surface.emissive = painted.emissive;
    surface.metallic = painted.metallic;
    surface.roughness = painted.roughness;
    surface.normal = painted.normal;
    store_surface(args.result, pixel, surface);
}

void main()
{
    ivec3 pixel = SHADING_PIXEL;
    uint lane = gl_LocalInvocationIndex;
    view seen = camera_of(pixel.z);
    float depth = is_inside(seen, pixel.xy) ? load_depth(args.source, pixel) : 0;
    ray sight = ray_through(seen, vec2(pixel.xy) + 0.5);
    float distance = depth > 0 ? distance_at_depth(seen, depth) : 0;
    vec3 position = sight.origin + distance * sight.direction;
    vec3 low = depth > 0 ? position : vec3(FAR);
    vec3 high = depth > 0 ? position : vec3(-FAR);
    widen_bounds(low, high);
    if (low.x > high.x) return;

    ochre_surface surface;
    vec3 bare_normal = vec3(0); // until the surface is loaded
    bool painted = false;
    for (uint first = 0; first < args.count; first += 32 * ROUND_WORDS) {
        uint count = min(args.count - first, 32 * ROUND_WORDS);
        if (lane < ROUND_WORDS) touching[lane] = 0;
        barrier();
        for (uint i = lane; i < count; i += THREADS)
            if (touches(first + i, seen.origin, (low + high) / 2, (high - low) / 2))
                atomicOr(touching[i / 32], 1u << i % 32);
        barrier();
        for (uint word = 0; depth > 0 && 32 * word < count; word++) {
            for (uint bits = touching[word]; bits != 0; bits &= bits - 1) {
                uint index = min(first + 32 * word + findLSB(bits), args.count - 1);
                vec3 in_box = (position - (args.decals.at[index].center - seen.origin)) *
                              box_axes(READ_ELEMENT(decal, args.decals, index));
                if (largest(abs(in_box)) > 0.5) continue;
                if (bare_normal == vec3(0)) {
                    surface = load_surface(args.source, pixel);
                    bare_normal = surface.normal;
                }
                decal_reader one = READ_ELEMENT(decal, args.decals, index);
                mat2x3 steps = pixel_footprint(seen, sight, distance, surface.face_normal);
                if (paint(one, decal_point(one, steps, bare_normal, in_box), surface)) painted = true;
            }
        }
        barrier();
    }
    if (painted) store_paint(pixel, surface);
}
