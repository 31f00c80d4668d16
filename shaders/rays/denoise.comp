#version 460
// One round of an a-trous filter that is led by variance, after Schied et al., "Spatiotemporal Variance-Guided
// Filtering", 2017. Two pixels' light differs by the errors of both, and what that turns away stays with the pixel
// itself. So a bright path spreads as readily as a dark one, and the picture keeps its energy.
#include "lib/prelude.glsl"

#include "rays/denoise.glsl"

const float LIGHT_DEVIATIONS = 4;
const float NORMAL_STRICTNESS = 10;
const float DEPTH_SLACK = 0.02;

// Where noise is this share of the light, the guides count for half: blur is then the lesser harm.
const float DOUBTFUL_NOISE = 0.1;

float difference_of(guide own, guide other, ivec2 offset)
{
    float expected = dot(own.slopes + other.slopes, abs(vec2(offset)));
    return NORMAL_STRICTNESS * dot(own.normal - other.normal, own.normal - other.normal) +
           abs(own.depth - other.depth) / (expected + DEPTH_SLACK);
}

struct filtering {
    vec4 own;
    float trust; // in the guides
    vec3 change;
    float variance;
    float offered; // by the guides
    float taken;
};

filtering start_filter(vec4 own)
{
    float brightness = brightness_of(own.rgb) + 1e-9;
    return filtering(own, brightness / (brightness + own.a / DOUBTFUL_NOISE), vec3(0), 0, 1, 0);
}

void add_neighbour(vec4 other, float weight, float difference, inout filtering sum)
{
    weight *= exp(-difference * sum.trust);
    sum.offered += weight;
    vec3 gap = other.rgb - sum.own.rgb;
    weight *= exp(-square(brightness_of(gap) / LIGHT_DEVIATIONS) / (square(sum.own.a) + square(other.a) + 1e-12));
    sum.change += weight * gap;
    sum.variance += square(weight * other.a);
    sum.taken += weight;
}

vec4 filtered(filtering sum)
{
    return vec4(sum.own.rgb + sum.change / sum.offered,
                sqrt(sum.variance + square((sum.offered - sum.taken) * sum.own.a)) / sum.offered);
}

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    if (!is_inside(frame.camera, pixel.xy)) return;
    guide own = guide_at(pixel);
    filtering sums[FILTERED_CHANNELS];
    for_unrolled (uint channel = 0; channel < FILTERED_CHANNELS; channel++)
        sums[channel] = start_filter(texelFetch(textures[args.sources[channel]], pixel, 0));
    // Each pixel turns its wide taps another way, or what the weights let through would show as a grid.
    float angle = args.stride > 2 ? PI / 2 * gradient_noise(in_picture(pixel.xy) + int(args.stride) * ivec2(7, 3)) : 0;
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    for_unrolled (int i = 0; i < 9; i++) {
        ivec2 offset = ivec2(i % 3 - 1, i / 3 - 1) * int(args.stride);
        offset = clamp(ivec2(round(turn * vec2(offset))), -int(args.stride), int(args.stride));
        ivec3 neighbour = pixel + ivec3(offset, 0);
        if (i == 4 || !is_inside(frame.camera, neighbour.xy)) continue;
        guide other = guide_at(neighbour);
        if (other.normal == vec3(0)) continue;
        float difference = difference_of(own, other, offset);
        for_unrolled (uint channel = 0; channel < FILTERED_CHANNELS; channel++)
            add_neighbour(texelFetch(textures[args.sources[channel]], neighbour, 0), i % 2 == 0 ? 0.25 : 0.5,
                          difference + (channel == CHANNEL_MATTE ? square(own.albedo - other.albedo) : 0),
                          sums[channel]);
    }
    for_unrolled (uint channel = 0; channel < FILTERED_CHANNELS; channel++)
        imageStore(images[args.results[channel]], pixel,
                   own.normal == vec3(0) ? sums[channel].own : filtered(sums[channel]));
}
