#version 460
// Turns the sums into the images that the denoiser filters, and takes out fireflies.
#include "lib/prelude.glsl"

#include "rays/denoise.glsl"

const int BORDER = 2;
const int SIDE = int(TILE_SIDE) + 2 * BORDER;

// For each channel the mean square of its brightness, were its error to count as light; and the depth.
shared float squares[FILTERED_CHANNELS][SIDE][SIDE];
shared float depths[SIDE][SIDE];

vec4 light_and_error(pixel_sums sums, uint channel)
{
    vec4 mean = sums.light[channel] / float(sums.count);
    float brightness = brightness_of(mean.rgb);
    float variance = variance_of(sums, channel);
    vec3 light = mean.rgb / divisor_of(sums, channel) * frame.exposure;
    return min(vec4(light, brightness > 0 ? sqrt(variance) * brightness_of(light) / brightness : 0), HALF_MAX);
}

float depth_of(pixel_sums sums)
{
    const float NOTHING = 100;
    return sums.guided_count != 0 ? log2(sums.distance / float(sums.guided_count)) : NOTHING;
}

void share_neighbours()
{
    for (int index = int(gl_LocalInvocationIndex); index < SIDE * SIDE; index += int(TILE_SIDE * TILE_SIDE)) {
        ivec2 place = ivec2(index % SIDE, index / SIDE);
        ivec2 pixel = ivec2(gl_WorkGroupID.xy * TILE_SIDE) + place - BORDER;
        // Past an edge the picture is mirrored, so that no pixel is its own neighbour.
        ivec2 last = ivec2(frame.camera.size) - 1;
        pixel = clamp(last - abs(last - abs(pixel)), ivec2(0), last);
        pixel_sums sums = args.sums.at[number_of(ivec3(pixel, gl_WorkGroupID.z))];
        for_unrolled (uint channel = 0; channel < FILTERED_CHANNELS; channel++) {
            vec4 light = light_and_error(sums, channel);
            squares[channel][place.y][place.x] = square(brightness_of(light.rgb)) + square(light.a);
        }
        depths[place.y][place.x] = depth_of(sums);
    }
    barrier();
}

// One path far brighter than all round it adds as much to the error as to the light, and that much is taken off both.
// With few samples every path that finds light is like that, so those are left more.
vec4 without_firefly(vec4 light, uint channel, ivec2 place, float count)
{
    const float MOST_DEVIATIONS = 3;
    const float FEW_SAMPLES = 32;
    float sum = 0;
    for_unrolled (int i = 0; i < 25; i++)
        if (i != 12) sum += squares[channel][place.y + i / 5 - BORDER][place.x + i % 5 - BORDER];
    float brightness = brightness_of(light.rgb);
    float excess = clamp(light.a - MOST_DEVIATIONS * sqrt(sum / 24), 0, brightness) * saturate(count / FEW_SAMPLES);
    return excess > 0 ? vec4(light.rgb * (1 - excess / brightness), light.a - excess) : light;
}

void main()
{
    share_neighbours();
    ivec3 pixel = THREAD_PIXEL;
    if (!is_inside(frame.camera, pixel.xy)) return;
    ivec2 place = ivec2(gl_LocalInvocationID.xy) + BORDER;
    pixel_sums sums = args.sums.at[number_of(pixel)];
    float count = float(sums.count);
    for_unrolled (uint channel = 0; channel < FILTERED_CHANNELS; channel++)
        imageStore(images[args.results[channel]], pixel,
                   without_firefly(light_and_error(sums, channel), channel, place, count));

    float depth = depths[place.y][place.x];
    vec2 slopes = min(abs(vec2(depths[place.y][place.x - 1], depths[place.y - 1][place.x]) - depth),
                      abs(vec2(depths[place.y][place.x + 1], depths[place.y + 1][place.x]) - depth));
    guide own = guide(sums.normal / count, log2(brightness_of(divisor_of(sums, CHANNEL_MATTE))), depth, slopes);
    imageStore(word_images[args.guides], pixel, pack_guide(own));
}
