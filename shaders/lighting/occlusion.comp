#version 460
// Ambient occlusion from the horizons in the depth image. Jimenez et al., "Practical Real-Time Strategies for Accurate
// Indirect Occlusion", 2016. Each texel of a 3 by 3 block looks in other directions, and then the block is averaged.
#include "lib/prelude.glsl"

#include "lib/screen.glsl"
#include "surface/gbuffer.glsl"
#include "tiles/survey.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(occlusion_args);

const uint SLICES = 2;
const uint STEPS = 3;
const float DEFAULT_RADIUS_SHARE = 1.0 / 10; // of the view's height
const float MAX_RADIUS_SHARE = 1.0 / 6;
const float LEAST_RISE = 0.05; // the sine of an elevation that is more than rounding
const float SAME_PLANE_PIXELS = 1.5;

// An occluder fades over one radius, up to this many. A quicker fade leaves an overhang a band too thin to sample.
const float FADED_RADII = 1.5;

struct spot {
    ivec3 pixel;
    vec3 position;
    vec3 normal;
    vec3 to_eye;
    float radius;
    float radius_pixels;
};

shared vec3 positions[TILE_THREADS];
shared vec2 sums[TILE_THREADS]; // the light that is hidden, and all that the slices could hold
shared float shares[TILE_THREADS];

// The cosine, from the eye, of the highest thing along a direction on the screen. `open` is that of the tangent plane.
float find_horizon(view seen, spot at, vec2 direction, float phase, float open)
{
    float highest = open;
    for_unrolled (uint i = 0; i < STEPS; i++) {
        float share = (float(i) + phase) / STEPS;
        ivec2 pixel = at.pixel.xy + ivec2(round(direction * (1 + share * sqrt(share) * at.radius_pixels)));
        ivec3 inside = ivec3(surveyed_texel(seen, pixel), at.pixel.z);
        float depth = texelFetch(textures[args.surveyed_depth], inside, 0).r;
        vec3 way = (position_at(surveying(seen), inside.xy, depth) - at.position) / at.radius;
        float inverse_length = inversesqrt(dot(way, way));
        float cosine = mix(open, dot(way, at.to_eye) * inverse_length, saturate(FADED_RADII - 1 / inverse_length));
        if (depth > 0 && dot(way, at.normal) * inverse_length > LEAST_RISE) highest = max(highest, cosine);
    }
    return min(highest, 1);
}

vec2 measure_slice(view seen, spot at, vec2 direction, float phase)
{
    vec3 sideways = (direction.x * seen.step_x + direction.y * seen.step_y) / seen.pixel_size;
    sideways = normalize(sideways - at.to_eye * dot(sideways, at.to_eye));
    vec2 projected = vec2(dot(at.normal, sideways), max(dot(at.normal, at.to_eye), 1e-3));
    float weight = length(projected);
    float cosine = projected.y / weight;
    float hidden = 0;
    float lean = asin(clamp(projected.x / weight, -1.0, 1.0));
    for_unrolled (int side = -1; side <= 1; side += 2) {
        float sine = side * projected.x / weight;
        float horizon = find_horizon(seen, at, side * direction, phase, -sine);
        float angle = acos(horizon);
        // The cosine-weighted integral from the horizon down to the tangent plane.
        float arc = cosine + 2 * (PI / 2 + side * lean - angle) * sine + cos(2 * angle - side * lean);
        hidden += horizon > -sine ? max(arc, 0) / 4 : 0;
    }
    return vec2(weight * hidden, projected.y + lean * projected.x);
}

vec2 measure(view seen, spot at)
{
    uint turn = pooling_turn();
    vec2 sum = vec2(0);
    for_unrolled (uint slice = 0; slice < SLICES; slice++) {
        float angle = (float(slice) + (float(turn) + 0.5) / 9) * PI / SLICES;
        float phase = (float(turn * 4 % 9) + (float(slice) + 0.5) / SLICES) / 9;
        sum += measure_slice(seen, at, vec2(cos(angle), sin(angle)), phase);
    }
    return sum;
}

// A neighbour's weight is how well it lies in the spot's plane.
float average_block(spot at, float tolerance, out float weights[9])
{
    vec2 sum = vec2(0, 1e-9);
    for_unrolled (int i = 0; i < 9; i++) {
        int other = pooling_neighbour(i);
        weights[i] = saturate(2 - abs(dot(positions[other] - at.position, at.normal)) / tolerance);
        sum += sums[other] * weights[i];
    }
    return saturate(sum.x / sum.y);
}

// Where one direction alone meets an occluder, it leaves a square the size of a block. The border has no averages, so
// the texels beside it are smoothed along it only, which shifts nothing.
float smooth_blocks(float weights[9])
{
    bvec2 is_beside_border = greaterThanEqual(gl_LocalInvocationID.xy - 2, uvec2(INNER_TILE_SIDE - 2));
    vec2 sum = vec2(0, 1e-9);
    for_unrolled (int i = 0; i < 9; i++) {
        bool is_left_out = (i % 3 != 1 && is_beside_border.x) || (i / 3 != 1 && is_beside_border.y);
        float tent = (i % 3 == 1 ? 2 : 1) * (i / 3 == 1 ? 2 : 1);
        sum += vec2(shares[pooling_neighbour(i)], 1) * (is_left_out ? 0 : tent * weights[i]);
    }
    return sum.x / sum.y;
}

void main()
{
    ivec3 texel = pooling_texel();
    view seen = camera_of(texel.z);
    spot at = spot(clamp_pixel(ivec3(2 * texel.xy, texel.z), ivec2(seen.size)), vec3(0), vec3(0), vec3(0), 0, 0);
    float depth = load_depth(args.gbuffer, at.pixel);
    float distance = distance_or_far(seen, depth);
    float pixel_size = pixel_size_at(seen, distance);
    vec2 sum = vec2(0);
    if (depth > 0) {
        float height = float(frame.picture_size.y);
        at.position = position_at(seen, at.pixel.xy, depth);
        at.normal = load_surface(args.gbuffer, at.pixel).face_normal;
        at.to_eye = -normalize(ray_through(seen, vec2(at.pixel.xy) + 0.5).direction);
        at.radius_pixels =
            args.radius > 0 ? min(args.radius / pixel_size, height * MAX_RADIUS_SHARE) : height * DEFAULT_RADIUS_SHARE;
        at.radius = at.radius_pixels * pixel_size;
        sum = measure(seen, at);
    }
    positions[gl_LocalInvocationIndex] = at.position;
    sums[gl_LocalInvocationIndex] = sum;
    barrier();

    float weights[9];
    bool has_block = !is_pooling_border() && depth > 0;
    shares[gl_LocalInvocationIndex] = has_block ? average_block(at, SAME_PLANE_PIXELS * pixel_size, weights) : 0;
    barrier();

    if (is_pooling_border() || !is_inside(seen, 2 * texel.xy)) return;
    float hidden = has_block ? smooth_blocks(weights) : 0;
    imageStore(images[args.result], texel, vec4(pack_with_distance(1 - args.strength * hidden, distance)));
}
