#version 460
// Turns the sums, or what the denoiser has made of them, into the frame's light.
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

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    if (!is_inside(frame.camera, pixel.xy) || shows_wire(pixel)) return;
    pixel_sums sums = args.sums.at[number_of(pixel)];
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
    imageStore(images[args.results[0]], pixel, vec4(storable(light), 1 - clear));
}
