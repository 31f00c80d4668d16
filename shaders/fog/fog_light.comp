#version 460
// Finds each froxel's density and light: a workgroup a column, a thread a slice. Each follows a few of the column's
// pixels across its slice, and stops at their surfaces. So only air that the camera sees counts, and what lies behind a
// wall cannot leak through it. Nothing is random, and nothing is kept from the last frame.
#define DIVISIBLE
#define SHADOWS_UNFILTERED
#include "lib/prelude.glsl"

#include "fog/air_lighting.glsl"
#include "fog/spot_cones.glsl"
#include "lib/screen.glsl"

layout(local_size_x = FOG_SLICES) in;
ARGS(froxel_args);

#include "fog/fog_volumes.glsl"

const uint RAY_COUNT = 4;
const float OPAQUE_DEPTH = 64; // of a slice; all of them together then fit in a half

// A ray that is hidden moves to the column's farthest pixel, for what shows through a gap, and counts this much.
const float MOVED_WEIGHT = 0.25;

// In columns. A lamp is blurred by this much, or it would flash as rays passed it. The tip of a cone is thinner still.
const float LAMP_BLUR = 0.4;
const float SPOT_BLUR = 1.5;

// In columns. A beam is widened to this radius, or it would slip between the rays.
const float LEAST_BEAM_RADIUS = 0.6;

// A stretch that spans more than this angle from a lamp, or this share of a spot's outer angle, takes more samples.
const float LAMP_SAMPLE_ANGLE = 0.5;
const float SPOT_SAMPLE_SHARE = 0.7;

// Of a sun's shadow, by each ray in each slice.
const float SHADOW_SAMPLES = 2;

// A depth's upper bits, over the number of a pixel in the column.
const uint PIXEL_BITS = 10;
shared uint farthest_key;

ivec3 pixel_in_column(view seen, uvec2 offset)
{
    ivec2 pixel = ivec2((GROUP_ID.xy + FOG.first_column) * FOG.column_side + offset - frame.tile_corner);
    return clamp_pixel(ivec3(pixel, GROUP_ID.z), ivec2(seen.size));
}

ivec3 numbered_pixel(view seen, uint number)
{
    return pixel_in_column(seen, uvec2(number % FOG.column_side, number / FOG.column_side));
}

float depth_at(ivec3 pixel)
{
    return max(texelFetch(textures[args.depth], pixel, 0).x, 0);
}

ivec3 find_farthest_pixel(view seen)
{
    uint key = ~0u;
    if (gl_LocalInvocationIndex == 0) farthest_key = key;
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < FOG.column_side * FOG.column_side; i += FOG_SLICES)
        key = min(key, bitfieldInsert(floatBitsToUint(depth_at(numbered_pixel(seen, i))) << 1, i, 0, int(PIXEL_BITS)));
    atomicMin(farthest_key, key);
    barrier();
    return numbered_pixel(seen, bitfieldExtract(farthest_key, 0, int(PIXEL_BITS)));
}

// Of the slice, in front of the pixel's surface.
float visible_share(view seen, ivec3 pixel, vec2 slice)
{
    return saturate((distance_or_far(seen, depth_at(pixel)) - slice.x) / (slice.y - slice.x));
}

// How far across its slice a ray takes its sample. Each square of four columns has sixteen even steps, which the next
// kernel's filter then weighs alike.
float sample_share(uint number)
{
    uvec2 parity = (GROUP_ID.xy + FOG.first_column) % 2;
    uint turn = 2 * (parity.x ^ parity.y) + parity.y;
    return (float((number + turn) % RAY_COUNT) + (float(turn) + 0.5) / 4) / RAY_COUNT;
}

shading_point point_on(view seen, ivec3 pixel, float distance)
{
    ray sight = ray_through(seen, vec2(pixel.xy) + 0.5);
    return shading_point(pixel, seen.offset + sight.origin + distance * sight.direction, distance,
                         -normalize(sight.direction));
}

// The mean along a stretch of a line of sight. The inverse square is integrated exactly, and the rest is sampled in
// proportion to it: Kulla and Fajardo, "Importance Sampling Techniques for Path Tracing in Participating Media", 2012.
vec3 lamp_along(local_light light, shading_point start, float whole_span, float along, float column_width)
{
    float span = whole_span;
    float sample_angle = LAMP_SAMPLE_ANGLE;
    if (is_narrow_spot(light)) {
        vec3 from = start.position - light.position;
        float least_distance = length(from - clamp(dot(from, start.to_eye), 0, span) * start.to_eye);
        widen_cone(light, LEAST_BEAM_RADIUS * column_width / max(least_distance, 1e-20));
        vec2 inside = clamp(span_in_cone(light, from, -start.to_eye), 0, span);
        if (!(inside.y > inside.x)) return vec3(0);
        start.position -= inside.x * start.to_eye;
        span = inside.y - inside.x;
        sample_angle = min(sample_angle, SPOT_SAMPLE_SHARE * sqrt(2 * cone_versine(light)));
    }
    vec3 offset = light.position - start.position;
    float nearest = -dot(offset, start.to_eye);
    vec3 across = offset + nearest * start.to_eye;
    float blur = max(column_width * (has_flag(light.shape, LIGHT_SPOT) ? SPOT_BLUR : LAMP_BLUR), light.radius / 2);
    float gap = sqrt(dot(across, across) + square(blur));
    // Angles are from the stretch's start, since far from the lamp those of its two ends are nearly equal.
    float angle = atan(span * gap, square(gap) + nearest * (nearest - span));
    float count = clamp(ceil(angle / sample_angle), 1, ceil(PI / LAMP_SAMPLE_ANGLE));
    vec3 total = vec3(0);
    for_rolled (float i = 0; i < count; i++) {
        float part = angle * (i + along) / count;
        float travel = (square(gap) + square(nearest)) * sin(part) / (gap * cos(part) + nearest * sin(part));
        total += scatter_lamp(light, FOG.forward, start.position - clamp(travel, 0, span) * start.to_eye, start.to_eye,
                              max(column_width / 2, span / (RAY_COUNT * count)));
    }
    return total * (angle / (count * gap * whole_span));
}

// The last slice stands for all the fog from its start to the surface. Returns where that ends, and its optical depth.
vec2 far_fog(view seen, ivec3 pixel, float start)
{
    const float MOST_REACHES = 64;
    float end = min(distance_or_far(seen, depth_at(pixel)), MOST_REACHES * start);
    vec3 from = point_on(seen, pixel, start).position;
    vec3 to = point_on(seen, pixel, end).position;
    return vec2(end, mean_density(from.y, to.y) * distance(from, to));
}

// How far through fog of this optical depth a share of its light has been scattered, from 0 to 1.
float place_of_share(float share, float depth)
{
    const float THIN_DEPTH = 0.01;
    return depth > THIN_DEPTH ? -log(1 - share * (1 - exp(-depth))) / depth : share;
}

vec3 suns_along(view seen, ivec3 pixel, vec2 stretch, float along, bool is_far)
{
    shading_point at = point_on(seen, pixel, mix(stretch.x, stretch.y, along));
    vec2 end_and_depth = is_far ? far_fog(seen, pixel, stretch.x) : vec2(stretch.y, 0);
    vec3 total = vec3(0);
    for (uint sun = 0; sun < frame.sun_count; sun++) {
        float lit = 0;
        for_rolled (float i = 0; i < SHADOW_SAMPLES; i++) {
            float place = place_of_share((i + along) / SHADOW_SAMPLES, end_and_depth.y);
            lit += sun_shadow_in_air(sun, point_on(seen, pixel, mix(stretch.x, end_and_depth.x, place)));
        }
        total += scatter_sun(sun, FOG.forward, at) * (lit / SHADOW_SAMPLES);
    }
    return FOG.strengths.x * total;
}

// Of suns and lamps.
vec3 direct_light(view seen, ivec3 pixel, vec2 stretch, float along, bool is_far)
{
    vec3 suns = suns_along(seen, pixel, stretch, along, is_far);
    if (is_far || FOG.strengths.y == 0) return suns;
    shading_point start = point_on(seen, pixel, stretch.x);
    float span = (stretch.y - stretch.x) / -dot(start.to_eye, seen.forward);
    float column_width = float(FOG.column_side) * pixel_size_at(seen, stretch.y);
    uvec3 masks = masks_at(start, light_slice(stretch.x), light_slice(stretch.y));
    vec3 lamps = vec3(0);
    FOR_EACH_LAMP(index, masks) lamps += lamp_along(frame.lights.at[index], start, span, along, column_width);
    return suns + FOG.strengths.y * lamps;
}

// The optical depth times the colour, and the depth itself.
vec4 depth_along(view seen, ivec3 pixel, vec2 stretch, float along)
{
    ray sight = ray_through(seen, vec2(pixel.xy) + 0.5);
    vec3 from = sight.origin + stretch.x * sight.direction;
    vec3 travel = (stretch.y - stretch.x) * sight.direction;
    float height = seen.offset.y + from.y;
    return vec4(FOG.color, 1) * mean_density(height, height + travel.y) * length(travel) +
           depth_in_volumes(seen, from, travel, along);
}

void main()
{
    const vec2 RAY_PLACES[RAY_COUNT] = {{0.375, 0.125}, {0.875, 0.375}, {0.625, 0.875}, {0.125, 0.625}};
    const float LEAST_SHARE = 1e-3;
    view seen = camera_of(GROUP_ID.z);
    ivec3 farthest = find_farthest_pixel(seen);
    if (args.volume_count > 0)
        find_column_volumes(seen, (vec2(GROUP_ID.xy + FOG.first_column) + 0.5) * float(FOG.column_side) -
                                      vec2(frame.tile_corner));
    uint number = gl_LocalInvocationIndex;
    bool is_far = number == FOG_FAR_SLICE;
    vec2 slice = vec2(slice_start(number), slice_start(number + 1));
    float farthest_share = visible_share(seen, farthest, slice);

    vec4 depths = vec4(0);
    vec3 light = vec3(0);
    float weights = 0;
    for_rolled (uint i = 0; i < RAY_COUNT && farthest_share > LEAST_SHARE; i++) {
        ivec3 pixel = pixel_in_column(seen, uvec2(RAY_PLACES[i] * float(FOG.column_side)));
        float share = visible_share(seen, pixel, slice);
        float weight = max(share, MOVED_WEIGHT * farthest_share);
        if (weight > share) {
            pixel = farthest;
            share = farthest_share;
        }
        vec2 stretch = vec2(slice.x, mix(slice.x, slice.y, share));
        vec4 depth =
            weight * (is_far ? vec4(FOG.color, 1) : depth_along(seen, pixel, stretch, sample_share(i)) / share);
        if (depth.rgb != vec3(0)) light += depth.rgb * direct_light(seen, pixel, stretch, sample_share(i), is_far);
        depths += depth;
        weights += weight;
    }
    if (HAS(FEATURE_WANTS_TILES)) return;

    if (depths.rgb != vec3(0)) {
        // A light grid differs on the two sides of a wall, so this too is a point that the camera sees.
        ivec3 middle = pixel_in_column(seen, uvec2(FOG.column_side / 2));
        if (visible_share(seen, middle, slice) < farthest_share) middle = farthest;
        shading_point at = point_on(seen, middle, mix(slice.x, slice.y, farthest_share / 2));
        light += depths.rgb * FOG.strengths.z * scatter_ambient(FOG.forward, at.position, at.to_eye);
    }
    vec4 means = depths.a > 0 ? vec4(storable(light / depths.a * frame.exposure), min(depths.a / weights, OPAQUE_DEPTH))
                              : vec4(0);
    args.froxels.at[first_froxel(ivec3(GROUP_ID)) + number] = froxel(pack_halves(means), weights);
}
