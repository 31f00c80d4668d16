#version 460
// Adds a wave's paths to their pixels, one at a time, so that the sums do not depend on how samples are cut into waves.
#include "lib/prelude.glsl"

#include "rays/paths.glsl"

void add_path(uint path, inout pixel_sums sums)
{
    // Far above any light that can be shown, yet a million of its squares make a float.
    const float BRIGHTEST = 1e15;
    path_yield yield = args.yields.at[path];
    mat3 pending = pending_light(path, args.states.at[path]);
    for_unrolled (uint channel = 0; channel < CHANNEL_COUNT; channel++) {
        vec3 light = yield.light[channel].rgb + pending[channel];
        light = mix(clamp(light, 0.0, BRIGHTEST), vec3(0), isnan(light));
        sums.light[channel] += vec4(light, square(light.r + light.g + light.b));
    }
    for_unrolled (uint channel = 0; channel < FILTERED_CHANNELS; channel++)
        sums.albedos[channel] += storable(unpack_halves(yield.albedos[channel]).rgb);
    sums.background += storable(unpack_halves(yield.background).rgb);
    uint flags = args.states.at[path].flags;
    uint shared_glass = flags & (sums.count == 0 ? PATH_MET_GLASS : sums.chances & PATH_MET_GLASS);
    sums.chances = shared_glass | ((sums.chances | flags) & PATH_MET_VEIL);
    sums.count++;
    if (!(yield.distance > 0)) return;
    sums.normal += unpack_direction(yield.normal);
    sums.distance += yield.distance;
    sums.guided_count++;
}

void gather_pixels(uint group)
{
    uint index = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= args.pixel_count || !is_inside(frame.camera, pixel_numbered(args.first_pixel + index).xy)) return;
    pixel_sums sums =
        pixel_sums(vec4[](vec4(0), vec4(0), vec4(0)), vec3[](vec3(0), vec3(0)), 0, 0, vec3(0), 0, vec3(0), 0);
    if (args.first_sample != 0) sums = args.sums.at[args.first_pixel + index];
    // A recording that was dropped may have added them already.
    if (sums.count != args.first_sample) return;
    uint number = 0;
    do
        add_path(number * args.pixel_count + index, sums);
    while (++number < args.sample_count);
    args.sums.at[args.first_pixel + index] = sums;
}

void main()
{
    RUN_JOBS((args.pixel_count + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, gather_pixels);
}
