// The grid of volumetric fog, and what it puts in front of a point. After Wronski, "Volumetric Fog", 2014, and
// Hillaire, "Physically Based and Unified Volumetric Rendering in Frostbite", 2015.
#ifndef FROXELS_GLSL
#define FROXELS_GLSL

#include "lib/view.glsl"
#include "lighting/atmosphere.glsl"

#define FOG frame.volumetric

bool has_volumetric_fog()
{
    return HAS(FEATURE_AIR) && FOG.image != 0;
}

// Along the view's axis.
float slice_start(uint slice)
{
    return FOG.scale * (exp2(float(slice) * FOG.octaves) - 1);
}

// `column` has the camera last.
uint first_froxel(ivec3 column)
{
    return ((column.z * FOG.column_counts.y + column.y) * FOG.column_counts.x + column.x) * FOG_SLICES;
}

uvec2 slice_corner(uint slice)
{
    return uvec2(slice % FOG_SLICES_A_ROW, slice / FOG_SLICES_A_ROW) * FOG.column_counts;
}

// The mean density, without the volumes, on a straight line between two heights.
float mean_density(float from, float to)
{
    float low = (min(from, to) - FOG.height) * FOG.falloff;
    float high = (max(from, to) - FOG.height) * FOG.falloff;
    if (high <= 0) return FOG.density;
    float above = exp(-max(low, 0)) * mean_decay(vec3(high - max(low, 0))).x;
    return FOG.density * (low < 0 ? (above * high - low) / (high - low) : above);
}

// At the slice's far end: the exposed light that the fog has added, and its optical depth.
vec4 sample_slice(vec3 place, uint slice)
{
    place.xy = (place.xy + vec2(slice_corner(slice))) / vec2(FOG_SLICES_A_ROW * FOG.column_counts);
    return sample_level(FOG.image, SAMPLER_CLAMP, place, 0);
}

// The exposed light that the fog adds in front of a point, and the share that it lets through. `pixel` is continuous,
// and `distance` is along the view's axis.
vec4 volumetric_fog_before(view seen, vec2 pixel, float distance)
{
    const float SKY_REACHES = 1e6;
    const float THIN_DEPTH = 0.01;
    vec2 column = (pixel + vec2(frame.tile_corner)) / float(FOG.column_side) - vec2(FOG.first_column);
    uint camera = HAS(FEATURE_MANY_CAMERAS) ? seen.first_texel / (seen.size.x * seen.size.y) : 0;
    vec3 place = vec3(clamp(column, vec2(0.5), vec2(FOG.column_counts) - 0.5), camera);
    distance = clamp(distance, 0, SKY_REACHES * FOG.reach);
    uint slice = min(uint(log2(distance / FOG.scale + 1) / FOG.octaves), FOG_FAR_SLICE);
    vec4 near = sample_slice(place, max(slice, 1) - 1) * float(slice > 0);
    vec4 far = sample_slice(place, slice);
    float start = slice_start(slice);

    if (slice == FOG_FAR_SLICE) {
        ray sight = ray_through(seen, pixel);
        vec2 heights = seen.offset.y + sight.origin.y + vec2(start, distance) * sight.direction.y;
        float through = exp(-mean_density(heights.x, heights.y) * max(distance - start, 0) * length(sight.direction));
        return vec4(near.rgb + exp(-near.a) * (1 - through) * far.rgb, exp(-near.a) * through);
    }
    float share = saturate((distance - start) / (slice_start(slice + 1) - start));
    // A thick slice sends most of its light from its front.
    float depth = far.a - near.a;
    float light_share = depth > THIN_DEPTH ? (1 - exp(-share * depth)) / (1 - exp(-depth)) : share;
    return vec4(mix(near.rgb, far.rgb, light_share), exp(-mix(near.a, far.a, share)));
}

#endif
