// What is seen through glass, for a kernel whose arguments are transparency_args.
#ifndef REFRACTION_GLSL
#define REFRACTION_GLSL

#include "lib/blurred.glsl"
#include "lib/screen.glsl"
#include "tiles/survey.glsl"
#include "transparency/shaded_fragment.glsl"

// The bent view through all of a pixel's glass.
struct bent_view {
    vec3 weight;
    vec3 shift;     // sideways, in world units
    vec3 turn;      // of its direction
    vec3 position;  // where it leaves the last fragment
    float distance; // of the first fragment
    float spread_squared;
    float dispersion;
};

// What a bent view meets in one view's images.
struct backdrop_hit {
    vec3 place;   // as a texture's coordinates
    float spread; // pixels
    float margin; // the pixels between the view's border and where the bent view came down; negative outside
};

// `straight` is where the unbent view meets them.
backdrop_hit find_backdrop(view seen, uint depth_image, vec3 straight, bent_view bent, float bend)
{
    vec2 size = vec2(seen.size);
    vec4 clip = clip_position(seen, bent.position + (bend - 1) * bent.shift);
    vec2 from_center = clip.xy / max(clip.w, 1e-20);
    vec2 margins = 0.5 * size - abs(from_center);
    vec2 place = clamp(from_center + 0.5 * size, vec2(0.5), size - 0.5);
    // What stands in front of the glass must not show in it, not even as one of the four pixels that are blended.
    vec4 depths = gather_texels(depth_image, ivec2(seen.size), place, int(straight.z));
    float distance = distance_or_far(seen, max(largest(depths.xyz), depths.w));
    if (distance < bent.distance) {
        place = straight.xy;
        distance = distance_or_far(seen, texelFetch(textures[depth_image], ivec3(straight), 0).r);
    }
    // The blur grows with the gap between the glass and what is behind it.
    float gap = min(distance, 1e6 * bent.distance) - bent.distance;
    return backdrop_hit(vec3(place / size, straight.z),
                        sqrt(bent.spread_squared) * gap / pixel_size_at(seen, bent.distance + gap),
                        min(margins.x, margins.y));
}

// Over this many pixels at its border, a tile's own light gives way to a coarser survey's.
const float SHARP_FADE_PIXELS = 16;

vec4 opaque_behind(view seen, ivec3 pixel, bent_view bent, float bend)
{
    view whole = surveying(seen);
    backdrop_hit hit = find_backdrop(whole, args.surveyed_depth, vec3(surveyed_place(pixel.xy), pixel.z), bent, bend);
    vec4 opaque = sample_blurred(args.surveyed_light, args.blurred, hit.place, vec2(whole.size), hit.spread);
    if (!HAS(FEATURE_TILED) || frame.survey_stride == 1) return opaque;
    hit = find_backdrop(seen, args.depth, vec3(vec2(pixel.xy) + 0.5, pixel.z), bent, bend);
    float sharpness = saturate(1 - hit.spread / float(frame.survey_stride)) * saturate(hit.margin / SHARP_FADE_PIXELS);
    return mix(opaque, sample_level(args.opaque, SAMPLER_CLAMP, hit.place, 0), sharpness);
}

// Where even the background is clear, glass still has the environment to show.
vec3 light_beyond(view seen, ivec3 pixel, bent_view bent, float bend)
{
    vec3 direction = normalize(ray_through(seen, vec2(pixel.xy) + 0.5).direction) + bend * bent.turn;
    float roughness = sqrt(min(sqrt(3 * bent.spread_squared) / 2, 1));
    return frame.background.rgb + (1 - frame.background.a) * frame.exposure * ambient_radiance(direction, roughness);
}

// Alpha is the share of the pixel that is left for the background to fill.
vec4 refracted_light(view seen, ivec3 pixel, bent_view bent)
{
    vec3 light = vec3(0);
    vec3 through = vec3(0);
    vec3 beyond = vec3(0);
    int side = bent.dispersion > 0 ? 1 : 0;
    for (int band = -side; band <= side; band++) {
        vec3 channels = side == 0 ? vec3(1) : vec3(equal(ivec3(band), ivec3(-1, 0, 1)));
        float bend = 1 + band * bent.dispersion;
        vec4 opaque = opaque_behind(seen, pixel, bent, bend);
        light += channels * bent.weight * opaque.rgb;
        through += channels * bent.weight * (1 - opaque.a);
        beyond += channels * light_beyond(seen, pixel, bent, bend);
    }
    // Alpha cannot let one colour through more than another, so tinted glass adds the rest itself.
    float clear = has_flag(MODE, CLEARS_GLASS) ? saturate(-largest(-through)) : 0;
    return vec4(light + (through - clear) * beyond, clear);
}

#endif
