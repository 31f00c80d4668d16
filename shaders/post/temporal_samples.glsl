// A workgroup's rendered samples, with one more on each side, and what they say of a pixel.
#ifndef TEMPORAL_SAMPLES_GLSL
#define TEMPORAL_SAMPLES_GLSL

#include "post/temporal.glsl"

const float MISS_WEIGHT = 0.02; // of the guess for a pixel in which no sample fell

shared uvec2 colors[BORDERED_TEXELS];
shared float depths[BORDERED_TEXELS];

struct neighbourhood {
    vec4 lowest;
    vec4 highest;
    vec4 mean;
    vec4 deviation;
    vec4 bend;   // the greatest second difference
    float ridge; // by how much a thin piece of geometry stands out from what is on both of its sides
    bool is_on_edge;
};

struct new_sample {
    vec4 color;
    vec4 guess; // from the four around
    float hit;  // 1 if it lies in the pixel; at 0, the colour is the guess
};

// Alpha counts, since the background is not in the light yet.
const vec4 CHANNEL_WEIGHTS = vec4(1, 1, 1, 0.5);

float contrast_of(vec4 difference)
{
    return max(largest(difference.rgb), difference.a * CHANNEL_WEIGHTS.a);
}

float tone_of(vec4 color)
{
    return dot(color, vec4(0.3, 0.4, 0.3, 0));
}

ivec3 sample_at(int index)
{
    return clamp_sample(bordered_pixel(index));
}

// Of those that are nearest to a sample. The outermost samples take all up to the picture's edge.
ivec2 first_pixel_of(ivec2 texel)
{
    if (!HAS(FEATURE_UPSCALED)) return texel;
    precise vec2 place = (vec2(texel) - frame.temporal.jitter) / samples_a_pixel() - 0.5;
    ivec2 first = mix(clamp(ivec2(ceil(place)), ivec2(0), frame_size()), ivec2(0), equal(texel, ivec2(0)));
    return mix(first, frame_size(), equal(texel, ivec2(frame.temporal.size)));
}

void load_samples()
{
    vec4 fetched_colors[2];
    float fetched_depths[2];
    for_unrolled (int turn = 0; turn < 2; turn++) {
        ivec3 texel = sample_at(bordered_share(turn));
        fetched_colors[turn] = source_at(texel);
        fetched_depths[turn] = texelFetch(textures[args.depth], texel, 0).r;
    }
    for_unrolled (int turn = 0; turn < 2; turn++) {
        colors[bordered_share(turn)] = pack_halves(storable_color(fetched_colors[turn]));
        depths[bordered_share(turn)] = fetched_depths[turn];
    }
    barrier();
}

vec4 color_at(int index)
{
    return unpack_halves(colors[index]);
}

// Along one axis. A plane's depth is linear on the screen, so a moving shadow makes no ridge, however thin it is.
void look_across(int center, int step, inout neighbourhood found)
{
    vec2 rises = vec2(depths[center - step], depths[center + step]) - depths[center];
    if (abs(rises.x + rises.y) <= 0.5 * abs(rises.x - rises.y) + 1e-4 * depths[center]) return;
    found.is_on_edge = true;
    vec4 color = color_at(center);
    vec4 before = color_at(center - step);
    vec4 after = color_at(center + step);
    found.ridge = max(found.ridge, contrast_of(abs(color - clamp(color, min(before, after), max(before, after)))));
}

// Of the nine, with the centre among them.
int neighbour_of(int center, int number)
{
    return center + (number / 3 - 1) * BORDERED_SIDE + number % 3 - 1;
}

int foremost_around(int center)
{
    int foremost = center;
    float depth = depths[center];
    for_unrolled (int i = 0; i < 9; i++) {
        int index = neighbour_of(center, i);
        if (depths[index] > depth) foremost = index;
        depth = max(depth, depths[index]);
    }
    return foremost;
}

neighbourhood look_around(int center)
{
    neighbourhood found = neighbourhood(vec4(HALF_MAX), vec4(0), vec4(0), vec4(0), vec4(0), 0, false);
    for_unrolled (int i = 0; i < 9; i++) {
        vec4 color = color_at(neighbour_of(center, i));
        found.lowest = min(found.lowest, color);
        found.highest = max(found.highest, color);
        found.mean += color;
        found.deviation += color * color;
    }
    for_unrolled (int i = 0; i < 4; i++)
        found.bend = max(found.bend, abs(color_at(neighbour_of(center, i)) + color_at(neighbour_of(center, 8 - i)) -
                                         2 * color_at(center)));
    found.mean /= 9;
    found.deviation = sqrt(max(found.deviation / 9 - found.mean * found.mean, 0.0));
    look_across(center, 1, found);
    look_across(center, BORDERED_SIDE, found);
    return found;
}

// `softness` is the width of the pixel's border, in pixels. A still pixel has none, and so ends as the mean of its
// square.
new_sample sample_for(ivec2 pixel, float softness)
{
    int center = bordered_index();
    if (!HAS(FEATURE_UPSCALED)) return new_sample(color_at(center), color_at(center), 1);
    vec2 offset = place_among_samples(pixel) - (vec2(THREAD_PIXEL.xy) + 0.5);
    ivec2 steps = ivec2(sign(offset)) * ivec2(1, BORDERED_SIDE);
    vec4 own_row = mix(color_at(center), color_at(center + steps.x), abs(offset.x));
    vec4 other_row = mix(color_at(center + steps.y), color_at(center + steps.y + steps.x), abs(offset.x));
    vec4 guess = mix(own_row, other_row, abs(offset.y));
    vec2 inside = clamp((0.5 - abs(offset) / samples_a_pixel()) / max(softness, 1e-3) + 0.5, 0.0, 1.0);
    float hit = inside.x * inside.y;
    return new_sample(hit >= MISS_WEIGHT ? color_at(center) : guess, guess, hit);
}

#endif
