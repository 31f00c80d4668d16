#version 460
// Gives each pixel a shadow ray to one light of a kind: MODE is which.
#include "lib/prelude.glsl"
#include "shared/live.h"

#include "lib/motion.glsl"
#include "lighting/lighting.glsl"
#include "live/shadow_samples.glsl"
#include "live/starts.glsl"
#include "rays/pixels.glsl"
#include "rays/queue.glsl"
#include "surface/gbuffer.glsl"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(shadow_rays_args);

// A light that is chosen by its square root leaves a dim one a chance beside a bright one, which may be hidden.
struct lottery {
    float random;
    uint winner;
    vec3 winner_light;
    float tickets;
    float most_tickets;
    vec3 light;
};

void enter(uint index, vec3 light, inout lottery draw)
{
    float tickets = sqrt(largest(light));
    if (!(tickets > 0)) return;
    draw.tickets += tickets;
    draw.most_tickets = max(draw.most_tickets, tickets);
    draw.light += light;
    if (!choose(tickets / draw.tickets, draw.random)) return;
    draw.winner = index;
    draw.winner_light = light;
}

void enter_lights(ochre_surface surface, shading_point at, inout lottery draw)
{
    bsdf_terms bsdf = prepare_bsdf(surface, at.to_eye);
    if (MODE == SHADOWS_OF_SUNS) {
        for (uint i = 0; i < frame.sun_count; i++)
            enter(i, reflect_sun(i, surface, bsdf, at), draw);
        return;
    }
    uvec3 masks = masks_at(at, light_slice(at.distance), light_slice(at.distance));
    for (uint word = 0; word < frame.light_words; word++) {
        for (uint bits = lights_in(masks, min(word, frame.light_words - 1)); bits != 0; bits &= bits - 1) {
            uint index = min(32 * word + findLSB(bits), frame.light_count - 1);
            enter(index, reflect_local_light(index, surface, bsdf, at), draw);
        }
    }
}

// Where the last round found no edge, a quarter of the pixels are enough to find one that comes.
bool is_spared(ivec3 pixel, float depth)
{
    if (IS_NULL(args.even_tiles) || (pixel.x & 1 | (pixel.y & 1) << 1) == (args.round & 3)) return false;
    ivec2 before = pixel.xy;
    if (has_flag(args.changes, LIVE_CAMERA_MOVED))
        before =
            ivec2(floor(previous_place(frame.previous_camera, vec4(position_at(frame.camera, pixel.xy, depth), 1))));
    return is_inside(frame.camera, before) && args.even_tiles.at[tile_number(before)] != 0;
}

// Until the ray is cast, a sample's first word has the width of its penumbra for each unit that the ray goes.
bool start_pixel(uint job, out uvec2 one)
{
    one = uvec2(0);
    ivec3 pixel = pixel_numbered(args.first_pixel + job);
    float depth = is_inside(frame.camera, pixel.xy) ? load_depth(args.gbuffer, pixel) : 0;
    if (depth == 0 || is_spared(pixel, depth)) return false;
    ochre_surface surface = load_surface(args.gbuffer, pixel);
    if (surface.unlit) return false;
    shading_point at = shading_point_at(frame.camera, pixel, depth);
    dice thrown = dice_at(in_picture(pixel.xy), ~args.round);
    lottery draw = lottery(roll(thrown, 2 * MODE).x, 0, vec3(0), 0, 0, vec3(0));
    enter_lights(surface, at, draw);
    if (draw.tickets == 0) return false;

    landing from = landing_seen(pixel, depth, surface, at.position, at.to_eye);
    vec3 to_light;
    float distance = FARTHEST_RAY;
    float spread;
    if (MODE == SHADOWS_OF_SUNS) {
        to_light = towards_sun(draw.winner, roll(thrown, 1));
        spread = frame.suns[draw.winner].radius;
    } else {
        local_light lamp = frame.lights.at[draw.winner];
        vec3 offset = point_on_lamp(lamp, from.position, roll(thrown, 3)) - from.position;
        to_light = normalize_or(offset, surface.normal);
        distance = length(offset) * (1 - SHORT_BY);
        spread = lamp.radius / max(distance, 1e-20);
    }
    bool is_two_sided = has_lobes(surface) && surface.diffuse_transmission > 0;
    traced_ray shadow = shadow_ray(from, to_light, distance, dot(surface.normal, to_light), is_two_sided);
    shadow.flags |= ray_seed(thrown, MODE);
    args.rays.at[job] = shadow;

    const float MOST_WEIGHT = 4;
    float chance = sqrt(largest(draw.winner_light)) / draw.tickets;
    one = uvec2(floatBitsToUint(spread / pixel_size_at(frame.camera, at.distance)),
                pack_shares(draw.winner_light / (chance * MOST_WEIGHT * max(draw.light, 1e-30)), 0.999) |
                    (draw.most_tickets < 0.99 * draw.tickets ? SAMPLE_IS_CHOSEN : 0));
    return true;
}

void start_pixels(uint group)
{
    uint job = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    uvec2 one;
    bool has_ray = job < args.pixel_count && start_pixel(job, one);
    if (job < args.pixel_count) args.samples.at[args.first_pixel + job] = one;
    enqueue(args.queue, args.counts, has_ray, job);
}

void main()
{
    RUN_JOBS((args.pixel_count + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, start_pixels);
}
