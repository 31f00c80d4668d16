#version 460
// Blends each texel's samples into its history, which it finds again as the camera and the objects move.
#include "lib/prelude.glsl"
#include "shared/live.h"

#include "lib/motion.glsl"
#include "live/guides.glsl"
#include "surface/gbuffer.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(accumulate_args);

const int BORDER = 2;
const int SIDE = int(TILE_SIDE) + 2 * BORDER;

// What is this near counts as half close, in heights of the view.
const float CLOSE = 0.08;
const float FAR = 100;

// A history is the shorter, the more of it is of things that move.
const float MOVERS_LAG = 0.1;
const float LEAST_AGE = 3;

shared vec4 nearness[SIDE][SIDE]; // the distance, the closeness, how near the reflection is, and any mover
shared vec4 glosses[SIDE][SIDE];

int stride()
{
    return int(args.results.stride);
}

// Zero where there is no lit surface.
float lit_depth(ivec3 pixel)
{
    bool is_unlit = has_flag(texelFetch(word_textures[args.gbuffer.thin], pixel, 0).z, GBUFFER_UNLIT);
    return is_unlit ? 0 : load_depth(args.gbuffer, pixel);
}

void share_neighbours()
{
    for (int index = int(gl_LocalInvocationIndex); index < SIDE * SIDE; index += int(TILE_THREADS)) {
        ivec2 place = ivec2(index % SIDE, index / SIDE);
        ivec3 texel =
            clamp_pixel(ivec3(ivec2(gl_WorkGroupID.xy * TILE_SIDE) + place - BORDER, 0), ivec2(live_size(stride())));
        float depth = lit_depth(texel * stride());
        vec4 gloss = texelFetch(textures[args.samples.gloss], texel, 0);
        float went = texelFetch(textures[args.samples.slopes], texel, 0).a;
        float closeness = CLOSE / (CLOSE + abs(went));
        float image_nearness = 1 / (1 + (gloss.a > 0 ? FAR : -gloss.a));
        nearness[place.y][place.x] =
            depth > 0 ? vec4(distance_at_depth(frame.camera, depth), closeness, image_nearness, went < 0) : vec4(0);
        glosses[place.y][place.x] = depth > 0 ? vec4(gloss.rgb, max(gloss.a, 0)) : vec4(0);
    }
    barrier();
}

struct neighbourhood {
    float closeness;
    float unrest;
    float image_distance; // in heights of the view
    vec4 gloss;
    vec4 gloss_deviation;
};

neighbourhood look_round(ivec2 place, float distance)
{
    float slack = 12 * float(stride()) * pixel_size_at(frame.camera, distance);
    vec4 sums = vec4(0);
    vec4 gloss = vec4(0);
    vec4 squares = vec4(0);
    for (int y = -BORDER; y <= BORDER; y++) {
        for_unrolled (int x = -BORDER; x <= BORDER; x++) {
            vec4 other = nearness[place.y + y][place.x + x];
            float weight = other.x != 0 ? 1 / (1 + square(square((other.x - distance) / slack))) : 0;
            sums += weight * vec4(1, other.yzw);
            vec4 light = glosses[place.y + y][place.x + x];
            gloss += weight * light;
            squares += weight * light * light;
        }
    }
    gloss /= sums.x;
    return neighbourhood(sums.y / sums.x, sums.w / sums.x, max(sums.x / sums.z - 1, 0), gloss,
                         sqrt(max(squares / sums.x - gloss * gloss, 0.0)));
}

struct history {
    vec4 matte;
    vec4 slopes;
    vec4 gloss;
    vec2 closeness_and_unrest;
    float blur;
    float weight;
};

// The texels round a place in the last picture that showed this surface.
history history_at(vec2 place, vec3 position, guide own, float own_speed)
{
    view before = frame.previous_camera;
    if (has_flag(args.changes, LIVE_SAME_FRAME)) {
        before = frame.camera;
        before.offset = vec3(0);
    }
    vec2 texels = (place - 0.5) / float(stride());
    float slack = (float(stride()) + 2 * own_speed) * pixel_size_at(frame.camera, own.distance);
    history sum = history(vec4(0), vec4(0), vec4(0), vec2(0), 0, 0);
    for_unrolled (int i = 0; i < 4; i++) {
        ivec2 texel = ivec2(floor(texels)) + ivec2(i % 2, i / 2);
        if (any(greaterThanEqual(uvec2(texel), live_size(stride())))) continue;
        guide other = guide_at(args.previous.guides, texel);
        vec2 shares = 1 - abs(texels - vec2(texel));
        vec3 offset = position_seen(before, texel * stride(), other.distance) - before.offset - position;
        float likeness =
            plane_weight(offset, own.face_normal, slack) * normal_weight(own.face_normal, other.face_normal, 4);
        float weight = other.distance != 0 && likeness > 0.1 ? (shares.x * shares.y + 1e-4) * likeness : 0;
        sum.matte += weight * texelFetch(textures[args.previous.matte], ivec3(texel, 0), 0);
        sum.slopes += weight * texelFetch(textures[args.previous.slopes], ivec3(texel, 0), 0);
        sum.gloss += weight * texelFetch(textures[args.previous.gloss], ivec3(texel, 0), 0);
        sum.closeness_and_unrest += weight * vec2(other.closeness, other.unrest);
        sum.blur += weight * other.blur;
        sum.weight += weight;
    }
    float scale = 1 / max(sum.weight, 1e-20);
    vec4 light_scale = scale * vec4(vec3(args.exposure_change), 1);
    return history(sum.matte * light_scale, sum.slopes * light_scale, sum.gloss * light_scale,
                   sum.closeness_and_unrest * scale, sum.blur * scale, sum.weight);
}

// A reflection in a flat mirror moves as if it lay behind it, and one in a curved mirror with the surface. The one
// that is more like the new samples is taken.
vec4 follow_reflection(vec4 on_surface, vec3 position, guide own, neighbourhood round, float image_distance)
{
    vec3 away = has_flag(frame.camera.flags, VIEW_ORTHOGRAPHIC) ? frame.camera.forward : normalize(position);
    vec2 place = previous_place(frame.previous_camera, vec4(position + away * image_distance, 1));
    history behind = history_at(place + frame.jitter, position, own, 0);
    bool is_better = behind.weight > 0 && distance(behind.gloss, round.gloss) < 1.5 * distance(on_surface, round.gloss);
    return is_better ? behind.gloss : on_surface;
}

// Some GPUs round a half towards zero, and a long history would then fade. This is one exactly, and right on average.
vec4 dithered_half(vec4 value, uint seed)
{
    const uint DROPPED = (1 << 13) - 1;
    return clamp(uintBitsToFloat(floatBitsToUint(value) + (seed & DROPPED) & ~DROPPED), -HALF_MAX, HALF_MAX);
}

void main()
{
    share_neighbours();
    ivec3 texel = THREAD_PIXEL;
    ivec3 pixel = texel * stride();
    if (!is_inside(frame.camera, pixel.xy)) return;
    ivec2 place = ivec2(gl_LocalInvocationID.xy) + BORDER;
    guide own = guide(nearness[place.y][place.x].x, vec3(1), vec3(1), 1, 0, 0, 0);
    history now = history(vec4(0), vec4(0), vec4(0), vec2(0), 0, 0);
    if (own.distance != 0) {
        ochre_surface surface = load_surface(args.gbuffer, pixel);
        neighbourhood round = look_round(place, own.distance);
        own = guide(own.distance, surface.face_normal, surface.normal, gloss_roughness(surface), 0, 0, 0);
        vec3 position = position_seen(frame.camera, pixel.xy, own.distance);
        float pixel_size = pixel_size_at(frame.camera, own.distance);
        float image_distance = round.image_distance * pixel_size * float(frame.picture_size.y);

        history past = now;
        if (args.previous.guides != 0) {
            movement moved = movement(vec2(0), 0);
            if (!has_flag(args.changes, LIVE_SAME_FRAME))
                moved = movement_at(args.visibility, pixel, load_depth(args.gbuffer, pixel));
            past = history_at(vec2(pixel.xy) + 0.5 + moved.back, position, own, moved.own_speed);
        }

        if (has_flag(args.changes, LIVE_SAME_FRAME)) round.unrest = 0;
        float unrest = max(past.closeness_and_unrest.y, round.unrest / 4);
        float age = min(min(past.slopes.a + 1, args.most_age), max(MOVERS_LAG / (unrest + 1e-6), LEAST_AGE));
        own.closeness = mix(past.closeness_and_unrest.x, round.closeness, 1 / age);
        own.unrest = mix(past.closeness_and_unrest.y, round.unrest, 1 / age);

        float sharpness = 1 - smoothstep(0.1, 0.4, own.roughness);
        float gloss_age = age;
        if (has_flag(args.changes, LIVE_CAMERA_MOVED) && past.weight > 0 && sharpness > 0) {
            past.gloss = follow_reflection(past.gloss, position, own, round, image_distance * sharpness);
            gloss_age = min(age, mix(args.most_age, 8, sharpness));
        }
        if (has_flag(args.changes, LIVE_CAMERA_MOVED) || unrest > 0.002) {
            vec4 bound =
                clamp(past.gloss, round.gloss - 2 * round.gloss_deviation, round.gloss + 2 * round.gloss_deviation);
            past.gloss = mix(past.gloss, bound, square(sharpness));
        }

        // The lobe's width at what it shows, as the camera sees that.
        float spread =
            square(own.roughness) * image_distance / pixel_size_at(frame.camera, own.distance + image_distance);
        own.blur = mix(past.blur, min(spread / float(stride()), 1000), 1 / gloss_age);
        now.matte = mix(past.matte, texelFetch(textures[args.samples.matte], texel, 0), 1 / age);
        now.slopes = vec4(mix(past.slopes.xyz, texelFetch(textures[args.samples.slopes], texel, 0).xyz, 1 / age), age);
        now.gloss = mix(past.gloss, glosses[place.y][place.x], 1 / gloss_age);
    }
    imageStore(word_images[args.results.guides], texel, pack_guide(own));
    uint seed = hash(texel.x + (texel.y << 16) + floatBitsToUint(now.matte.g));
    imageStore(images[args.results.matte], texel, dithered_half(now.matte, seed));
    imageStore(images[args.results.slopes], texel, vec4(dithered_half(now.slopes, seed).xyz, now.slopes.a));
    imageStore(images[args.results.gloss], texel, dithered_half(now.gloss, seed));
}
