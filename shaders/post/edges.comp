#version 460
// Outlines the places where the G-buffer's surface ends, steps or folds.
#include "lib/prelude.glsl"

#define STAGE_ARGS outline_args
#include "post/chain.glsl"
#include "surface/gbuffer.glsl"

const float CREASE_COSINE = 0.7;
const float STEP_SLOPE = 3; // how far off the other's plane a neighbour must be, for each unit of the way to it

bool is_edge_between(view seen, ivec3 a, ivec3 b)
{
    gbuffer_indices gbuffer;
    gbuffer.depth = args.depth;
    gbuffer.thin = args.thin;
    gbuffer.emission = 0;
    vec2 depths = vec2(load_depth(gbuffer, a), load_depth(gbuffer, b));
    if (depths.x == 0 || depths.y == 0) return depths.x != depths.y;
    vec3 normal_a = load_surface(gbuffer, a).face_normal;
    vec3 normal_b = load_surface(gbuffer, b).face_normal;
    vec3 way = position_at(seen, b.xy, depths.y) - position_at(seen, a.xy, depths.x);
    float pixel_size = pixel_size_at(seen, distance_at_depth(seen, max(depths.x, depths.y)));
    return dot(normal_a, normal_b) < CREASE_COSINE ||
           max(abs(dot(way, normal_a)), abs(dot(way, normal_b))) > STEP_SLOPE * pixel_size * float(args.width);
}

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    if (!is_in_chain(pixel)) return;
    view seen = camera_of(pixel.z);
    bool is_edge = false;
    for (uint i = 0; i < 8 && !is_edge; i++) {
        // Rounding upwards puts the spare pixel of an odd width on one side.
        vec2 direction = vec2(cos(float(i) * PI / 4), sin(float(i) * PI / 4));
        ivec2 offset = ivec2(floor(direction * float(args.width) / 2 + 0.51));
        is_edge = is_edge_between(seen, pixel, clamp_pixel(pixel + ivec3(offset, 0), chain_size()));
    }
    vec4 ink = unpack_halves(args.color);
    finish_chain(mix(source_at(pixel), vec4(ink.rgb, 1), is_edge ? ink.a : 0), pixel);
}
