#version 460
// Adds one light to the pixels in front of the back of its volume.
#include "lib/prelude.glsl"

#include "lighting/lighting.glsl"
#include "surface/gbuffer.glsl"

ARGS(light_args);

layout(early_fragment_tests) in;
layout(location = 0) flat in uint light_index;
layout(location = 0) out vec4 added;

void main()
{
    ivec3 pixel = ivec3(gl_FragCoord.xy, 0);
    float depth = load_depth(args.gbuffer, pixel);
    if (depth == 0) discard;
    ochre_surface surface = load_surface(args.gbuffer, pixel);
    if (surface.unlit) discard;
    shading_point at = shading_point_at(frame.camera, pixel, depth);
    bsdf_terms bsdf = prepare_bsdf(surface, at.to_eye);
    vec3 light = light_index < frame.sun_count ? reflect_sun(light_index, surface, bsdf, at)
                                               : reflect_local_light(light_index - frame.sun_count, surface, bsdf, at);
    light *= air_before(frame.camera, at.position, at.to_eye).through;
    added = vec4(storable(light * frame.exposure), 0);
}
