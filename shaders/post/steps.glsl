// The effects that need only their own pixel. Colours are linear and premultiplied.
#ifndef STEPS_GLSL
#define STEPS_GLSL

#include "lib/screen.glsl"
#include "post/tonemap.glsl"

const float MIDDLE_GREY = 0.18;

// In 8-bit steps. Short of a whole one by what a half float can be off, so that a colour of 8 bits comes out exact.
const float DITHER_SPAN = 0.78;

// A curve applies to a surface's own colour, not to that colour thinned by its coverage. Light that is brighter than
// its coverage can carry, as additive light is, counts as covering more.
float coverage_of(vec4 color)
{
    return max(max(color.a, min(largest(color.rgb), 1)), 1e-20);
}

vec4 tonemap_over(vec4 color, uint mapper, vec4 background)
{
    float coverage = coverage_of(color);
    vec4 shown = vec4(tonemap(mapper, color.rgb / coverage) * coverage, color.a) + (1 - color.a) * background;
    return vec4(shown.rgb, saturate(max(shown.a, largest(shown.rgb))));
}

// As sRGB with straight alpha.
vec4 encode(vec4 color, ivec2 pixel, bool dithers)
{
    float alpha = coverage_of(color);
    vec3 encoded = srgb_from_linear(min(color.rgb / alpha, 1.0));
    if (dithers && largest(abs(color.rgb - frame.background.rgb)) > 1e-3 * largest(color.rgb))
        encoded += (gradient_noise(in_picture(pixel)) - 0.5) * (DITHER_SPAN / 255);
    // Some GPUs round loosely on their own.
    return vec4(round(encoded * 255) / 255, alpha);
}

vec3 grade(vec4 color, float saturation, float contrast)
{
    vec3 graded = max(mix(vec3(luminance(color.rgb)), color.rgb, saturation), 0.0);
    float grey = MIDDLE_GREY * coverage_of(color);
    return contrast == 1 ? graded : grey * pow(max(graded / grey, 1e-10), vec3(contrast));
}

vec3 look_up(vec4 color, uint table, float strength)
{
    float coverage = coverage_of(color);
    float size = size_of(table).y;
    vec3 cell = srgb_from_linear(min(color.rgb / coverage, 1.0)) * (size - 1);
    float slice = min(floor(cell.b), size - 2);
    vec2 place = cell.rg + vec2(slice * size, 0) + 0.5;
    vec3 graded =
        mix(sample_between(table, place, 0).rgb, sample_between(table, place + vec2(size, 0), 0).rgb, cell.b - slice);
    return mix(color.rgb, linear_from_srgb(clamp(graded, 0.0, 1.0)) * coverage, strength);
}

float vignette(ivec2 pixel, ivec2 size, float strength)
{
    vec2 centered = (vec2(pixel) + 0.5) / vec2(size) - 0.5;
    return 1 - strength * smoothstep(0.2, 1.0, length(centered) * sqrt(2.0));
}

// Added to the square root, where it looks the same at every brightness.
vec3 add_grain(vec4 color, ivec3 pixel, float strength)
{
    vec2 draws = unpackUnorm2x16(hash(hash(frame.number + (pixel.z << 20)) + pixel.x + (pixel.y << 16)));
    vec3 root = max(sqrt(color.rgb) + (draws.x - draws.y) * strength * sqrt(color.a), 0.0);
    return root * root;
}

// The share of the pixel that no stroke covers.
float crosshatch(vec4 color, ivec2 pixel, float spacing)
{
    float tone = sqrt(luminance(color.rgb) / coverage_of(color));
    vec2 diagonals = vec2(pixel.x + pixel.y, pixel.x - pixel.y) * sqrt(0.5) / spacing;
    vec4 gaps = abs(fract(vec4(diagonals, diagonals + 0.5)) - 0.5) * spacing;
    // Each set of strokes swells from nothing as the tone falls below its own.
    vec4 widths = clamp((vec4(0.85, 0.65, 0.45, 0.3) - tone) * 5, 0.0, 1.0) * 0.18 * spacing;
    vec4 clear = 1 - clamp(min(widths / 2 - gaps + 0.5, widths), 0.0, 1.0);
    return clear.x * clear.y * clear.z * clear.w;
}

vec3 add_fog(vec4 color, ivec3 pixel, uint depth_image, vec4 fog, float density, float start)
{
    view seen = camera_of(pixel.z);
    float depth = texelFetch(textures[depth_image], pixel, 0).r;
    // Where the background colour shows, there is only a glow, which stays, or the soft edge of a neighbour.
    if (depth == 0 && color.a < 1) {
        vec4 depths = max(gather_around(depth_image, vec2(pixel.xy), pixel.z),
                          gather_around(depth_image, vec2(pixel.xy) + 1, pixel.z));
        depth = max(largest(depths.xyz), depths.w);
        if (depth == 0 || color.a == 0) return color.rgb;
    }
    float distance = distance_or_far(seen, depth) * length(ray_through(seen, vec2(pixel.xy) + 0.5).direction);
    return mix(color.rgb, fog.rgb * color.a, fog.a * (1 - exp(-density * max(distance - start, 0))));
}

#endif
