#version 460
// Paints decals into the G-buffer. A tile finds those that touch the box round its pixels, a thread a decal.
#define SHADES_WHOLE_MATERIALS
#include "lib/prelude.glsl"
#include "shared/marks.h"

#include "surface/gbuffer.glsl"
#include "surface/material.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(decals_args);

const uint THREADS = TILE_SIDE * TILE_SIDE;
const uint ROUND_WORDS = 32;
const uint SMALLEST_SUBGROUP = 4;
const float FAR = 1e30;

// The cosines to the decal's axis between which it fades in.
const float FADE_START = 0.1;
const float FADE_END = 0.4;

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

// Transposed: an offset times this is in the box.
mat3 box_axes(uint index)
{
    return mat3(args.decals.at[index].rows[0].xyz, args.decals.at[index].rows[1].xyz,
                args.decals.at[index].rows[2].xyz);
}

bool touches(uint index, vec3 origin, vec3 middle, vec3 extent)
{
    vec3 offset = middle - (args.decals.at[index].center - origin);
    if (length(max(abs(offset) - extent, 0.0)) > args.decals.at[index].radius) return false;
    mat3 axes = box_axes(index);
    return largest(abs(offset * axes) - extent * mat3(abs(axes[0]), abs(axes[1]), abs(axes[2]))) <= 0.501;
}

ochre_point project_point(uint index, view seen, ray sight, float distance, ochre_surface surface, vec3 normal,
                          vec3 in_box)
{
    mat3 axes = box_axes(index);
    float slope = min(dot(sight.direction, surface.face_normal), -1e-6);
    float spacing = has_flag(seen.flags, VIEW_ORTHOGRAPHIC) ? 1 : distance;
    mat3 onto_face = (mat3(1) - outerProduct(sight.direction / slope, surface.face_normal)) * spacing;
    ochre_point point;
    point.uv = point.uv1 = in_box.xz + 0.5;
    point.uv_dx = point.uv1_dx = (onto_face * seen.step_x * axes).xz;
    point.uv_dy = point.uv1_dy = (onto_face * seen.step_y * axes).xz;
    point.normal = normal;
    point.tangent = normalize_or(axes[0] - normal * dot(normal, axes[0]), vec3(0));
    point.bitangent = normalize_or(normal * dot(normal, axes[2]) - axes[2], vec3(0));
    return point;
}

// Returns whether it left any paint. An unlit surface keeps its colour in its emission.
bool paint(uint index, ochre_point point, inout ochre_surface surface)
{
    uint material = args.decals.at[index].material;
    vec4 color = MATERIAL.base_color * args.decals.at[index].tint * sample_map(material, MAP_BASE_COLOR, point);
    if (has_flag(MATERIAL.flags, MATERIAL_CUTOUT)) color.a = step(MATERIAL.alpha_cutoff, color.a);
    float cover = saturate(color.a) * smoothstep(FADE_START, FADE_END, dot(point.normal, args.decals.at[index].up));
    if (cover == 0) return false;

    bool unlit = surface.unlit || has_flag(MATERIAL.flags, MATERIAL_UNLIT);
    vec3 emissive = MATERIAL.emissive * sample_map(material, MAP_EMISSIVE, point).rgb;
    vec4 metallic_roughness = sample_map(material, MAP_METALLIC_ROUGHNESS, point);
    surface.base_color = mix(surface.base_color, unlit ? vec3(0) : color.rgb, cover);
    surface.emissive = mix(surface.emissive, unlit ? emissive + color.rgb : emissive, cover);
    surface.metallic = mix(surface.metallic, MATERIAL.metallic * metallic_roughness.b, cover);
    float roughness = MATERIAL.roughness * metallic_roughness.g;
    vec3 normal = mapped_normal(material, MAP_NORMAL, MATERIAL.normal_scale, point, roughness);
    surface.roughness = mix(surface.roughness, roughness, cover);
    surface.normal = normalize_or(mix(surface.normal, normal, cover), normal);
    return true;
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
                vec3 in_box = (position - (args.decals.at[index].center - seen.origin)) * box_axes(index);
                if (largest(abs(in_box)) > 0.5) continue;
                if (bare_normal == vec3(0)) {
                    surface = load_surface(args.source, pixel);
                    bare_normal = surface.normal;
                }
                if (paint(index, project_point(index, seen, sight, distance, surface, bare_normal, in_box), surface))
                    painted = true;
            }
        }
        barrier();
    }
    if (painted) store_paint(pixel, surface);
}
