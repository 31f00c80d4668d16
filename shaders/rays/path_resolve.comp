#version 460
// Turns the sums, or what the denoiser has made of them, into the frame's light. Glass and blended surfaces stop
// paths by chance, which speckles alpha and the light that no guide describes, so their pixels are smoothed here.
#include "lib/prelude.glsl"

#include "lib/samples.glsl"
#include "lighting/ambient.glsl"
#include "rays/denoise.glsl"

bool shows_wire(ivec3 pixel)
{
    if (IS_NULL(args.visibility)) return false;
    uvec2 visible = args.visibility.at[texel_index(camera_of(pixel.z), pixel.xy)];
    return is_surface(visible) &&
           has_flag(frame.meshes.at[frame.visible.at[visible.x >> MESHLET_TRIANGLE_BITS].mesh].flags, MESH_WIRE);
}

vec4 resolve(ivec3 pixel, pixel_sums sums)
{
    float scale = frame.exposure / float(sums.count);
    vec3 light = sums.light[CHANNEL_SEEN].rgb * scale;
    for_unrolled (uint channel = 0; channel < FILTERED_CHANNELS; channel++)
        light += args.sources[channel] != 0
                     ? texelFetch(textures[args.sources[channel]], pixel, 0).rgb * divisor_of(sums, channel)
                     : sums.light[channel].rgb * scale;

    // Alpha cannot let one colour through more than another. Tinted glass adds the rest itself: of the background, or
    // where that is clear of the environment.
    vec3 through = sums.background / float(sums.count);
    float clear = saturate(-largest(-through));
    vec3 direction = ray_through(camera_of(pixel.z), vec2(pixel.xy) + 0.5).direction;
    light += (through - clear) *
             (frame.background.rgb + (1 - frame.background.a) * frame.exposure * ambient_radiance(direction, 1));
    return vec4(storable(light), 1 - clear);
}

const int REACH = 3;
const int BORDER = REACH + 1;
const int SIDE = int(TILE_SIDE) + 2 * BORDER;

shared uvec2 colors[SIDE * SIDE]; // halves
shared float variances[SIDE * SIDE];
shared uint chances[SIDE * SIDE];

// Of alpha and of the mean of the colours together.
float chance_variance(pixel_sums sums)
{
    float light = variance_of(sums, CHANNEL_SEEN);
    if (has_flag(sums.chances, PATH_MET_VEIL))
        light += variance_of(sums, CHANNEL_MATTE) + variance_of(sums, CHANNEL_GLOSS);
    // Though all its paths went through, the next might not.
    float through = saturate(largest(sums.background) / float(sums.count + 1));
    return light * square(frame.exposure / 3) + through * (1 - through) / float(sums.count);
}

void share_neighbours()
{
    for (int index = int(gl_LocalInvocationIndex); index < SIDE * SIDE; index += int(TILE_SIDE * TILE_SIDE)) {
        ivec3 pixel =
            ivec3(ivec2(gl_WorkGroupID.xy * TILE_SIDE) + ivec2(index % SIDE, index / SIDE) - BORDER, gl_WorkGroupID.z);
        chances[index] = 0;
        variances[index] = -1;
        if (!is_inside(frame.camera, pixel.xy)) continue;
        pixel_sums sums = args.sums.at[number_of(pixel)];
        colors[index] = pack_halves(resolve(pixel, sums));
        variances[index] = chance_variance(sums);
        chances[index] = sums.chances;
    }
    barrier();
}

// All the paths of a pixel may have passed a veil. It then lies between two whose paths have not.
bool is_speckled(int place)
{
    uint between = (chances[place - 1] & chances[place + 1]) | (chances[place - SIDE] & chances[place + SIDE]) |
                   (chances[place - SIDE - 1] & chances[place + SIDE + 1]) |
                   (chances[place - SIDE + 1] & chances[place + SIDE - 1]);
    return variances[place] >= 0 && (chances[place] != 0 || has_flag(between, PATH_MET_VEIL));
}

// As in the filter of light, what a neighbour's difference turns away stays with the pixel itself.
vec4 without_speckles(int place)
{
    const float DEVIATIONS = 3;
    const float SPREAD = 1.5; // pixels
    vec4 own = unpack_halves(colors[place]);
    vec4 change = vec4(0);
    float offered = 0;
    for (int i = 0; i < (2 * REACH + 1) * (2 * REACH + 1); i++) {
        ivec2 offset = ivec2(i % (2 * REACH + 1), i / (2 * REACH + 1)) - REACH;
        int other = place + offset.y * SIDE + offset.x;
        if (!is_speckled(other)) continue;
        float weight = exp(-dot(vec2(offset), vec2(offset)) / (2 * square(SPREAD)));
        vec4 gap = unpack_halves(colors[other]) - own;
        float noise = square(DEVIATIONS) * (variances[place] + variances[other]) + 1e-12;
        change += weight * exp(-(dot(gap.rgb, gap.rgb) / 3 + square(gap.a)) / noise) * gap;
        offered += weight;
    }
    return own + change / offered;
}

void main()
{
    bool denoises = args.sources[0] != 0;
    if (denoises) share_neighbours();
    ivec3 pixel = THREAD_PIXEL;
    if (!is_inside(frame.camera, pixel.xy) || shows_wire(pixel)) return;
    int place = (int(gl_LocalInvocationID.y) + BORDER) * SIDE + int(gl_LocalInvocationID.x) + BORDER;
    imageStore(images[args.results[0]], pixel,
               denoises && is_speckled(place) ? without_speckles(place)
                                              : resolve(pixel, args.sums.at[number_of(pixel)]));
}
