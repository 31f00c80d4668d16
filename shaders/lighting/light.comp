#version 460
// Lights the G-buffer into the HDR image: exposed, premultiplied, and clear where the background colour will show.
#define DIVISIBLE
#include "lib/prelude.glsl"

#include "lib/samples.glsl"
#include "lighting/backdrop.glsl"
#include "lighting/lighting.glsl"
#include "lighting/occlusion.glsl"
#include "live/lookup.glsl"
#include "post/steps.glsl"
#include "surface/gbuffer.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = SHADING_ROWS) in;
ARGS(light_args);

// The backdrop or the background, exposed, through the volumetric fog that is nearer than `distance`.
vec4 light_behind(view seen, vec2 pixel, float distance)
{
    vec4 light = vec4(0);
    if (HAS(FEATURE_BACKDROP))
        light = vec4(frame.exposure * backdrop(seen, pixel, distance == ENDLESS ? SHOWS_DISCS : SHOWS_SPACE), 1);
    if (!has_volumetric_fog()) return light;
    vec4 fog = volumetric_fog_before(seen, pixel, distance);
    return vec4(fog.rgb, 1 - fog.a) + fog.a * light;
}

void light_pixel(view seen, ivec3 pixel, float depth)
{
    vec4 light = vec4(0);
    float distance = ENDLESS;
    float vanished = 1;
    if (depth > 0) {
        shading_point at = shading_point_at(seen, pixel, depth);
        float open = args.occlusion != 0 ? occlusion_at(args.occlusion, seen, pixel, at.distance) : 1;
        ochre_surface surface = load_surface(args.gbuffer, pixel);
        if (HAS(FEATURE_MULTISAMPLED) && has_flag(floatBitsToUint(depth), LIT_AT_SAMPLE))
            at.position =
                sample_position(seen, pixel, depth, at.position - seen.offset, surface.face_normal) + seen.offset;
        live_light live = live_light_at(args.live, args.gbuffer, pixel, at, surface);
        bsdf_terms bsdf = prepare_bsdf(surface, at.to_eye);
        occlude(open, surface, bsdf);
        light = vec4(shade(surface, bsdf, at, args.sun_count, live), 1);
        light.rgb = frame.exposure * through_air(seen, at.position, at.to_eye, light.rgb);
        distance = at.distance;
        vanished = vanished_share(seen, at.position, at.to_eye);
    }
    if (HAS(FEATURE_WANTS_TILES)) return;
    if (vanished > 0) {
        vec4 behind = light_behind(seen, vec2(pixel.xy) + 0.5, distance);
        light = depth > 0 ? vec4(mix(light.rgb, behind.rgb, vanished), 1) : behind;
    }
    light.rgb = storable(light.rgb);
    // Read-back, which is all that then wants the light, finds the background by its depth.
    if (args.picture == 0 || (args.result != 0 && light.a > 0)) imageStore(images[args.result], pixel, light);
    if (args.picture == 0) return;
    vec4 shown = light.a > 0 ? tonemap_over(light, args.tonemap, frame.background) : frame.background;
    imageStore(images[args.picture], pixel, encode(shown, pixel.xy, args.dithers != 0));
}

void main()
{
    view seen = camera_of(GROUP_ID.z);
    vec4 depths = vec4(FOLLOWER);
    for_unrolled (uint turn = 0; turn < LOBE_TURNS; turn++) {
        ivec3 pixel = PIXEL_OF_TURN(turn);
        if (turn < TURNS && is_inside(seen, pixel.xy)) depths[turn] = load_depth(args.gbuffer, pixel);
    }
    uint turn = 0;
    do {
        if (depths.x != FOLLOWER) light_pixel(seen, PIXEL_OF_TURN(turn), depths.x);
        depths = depths.yzww;
    } while (HAS_TURN(++turn, seen.size.y));
}
