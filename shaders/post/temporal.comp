#version 460
// Adds the jittered frame to its reprojected history, which has more pixels under upscaling. A pixel is the mean of the
// samples that have fallen in it. The clamp is that of Karis, "High Quality Temporal Supersampling", 2014.
#include "lib/prelude.glsl"

#define STAGE_ARGS temporal_args
#include "post/chain.glsl"
#include "post/temporal_motion.glsl"
#include "post/temporal_samples.glsl"

#define PRESENT(pair) ((pair)&0xffff)
#define PREVIOUS(pair) ((pair) >> 16)

const float STILL_PIXELS = 0.01;
const float STILL_GAIN = 6;           // a still pixel holds this many times the samples of a moving one
const float SETTLED_SPEED = 0.1;      // pixels a frame, from which it counts as moving
const float GUESS_WEIGHT = 0.5;       // in samples, of a picture that is only stretched
const float TRACE_GAIN = 4;           // the blend for each unit by which the particles' trace has changed
const float RIDGE_DECAY = 0.9;        // in a frame
const float MOVING_RIDGE_DECAY = 0.5; // on an object that moves
const float CLAMP_DOUBT = 4;          // history that is clamped by a quarter of the contrast keeps half of its weight
const float CLIP_TOLERANCE = 0.02;    // of the contrast, so that a flat channel does not hold back the others
const float LEAST_CONTRAST = 0.01;    // of the brightness

// The drift's rate, and how much of it the jitter explains, for each unit of the neighbours' deviation and of a ridge.
const float DRIFT_RATE = 0.25;
const float DRIFT_DEVIATIONS = 0.45;
const float DRIFT_RIDGES = 0.5;

// What a pixel keeps beside its colour.
struct notes {
    float weight;    // how many samples the colour is the mean of
    float drift;     // by how much the last few were brighter than it; jitter alone leaves this near zero
    float ridge;     // the contrast of something thin that was there of late, which most frames' samples miss
    float own_speed; // pixels
    float depth;     // shares a channel with that, and is zero for what moves
};

notes notes_at(vec2 place, int layer)
{
    vec4 texel = texelFetch(textures[PREVIOUS(args.notes)], ivec3(place, layer), 0);
    return notes(texel.x, texel.y, texel.z, max(texel.w, 0), square(min(texel.w, 0)));
}

void store_notes(ivec3 pixel, notes kept)
{
    float last = kept.own_speed > STILL_PIXELS ? min(kept.own_speed, HALF_MAX) : -sqrt(kept.depth);
    imageStore(images[PRESENT(args.notes)], pixel, vec4(kept.weight, kept.drift, kept.ridge, last));
}

// Each resampling blurs the history again, so it takes Lagrange's curve through six texels on each axis. The middle two
// are one filtered sample, and the corners are left out, as in Jimenez, "Filmic SMAA", 2016.
vec4 sample_history(vec2 place, int layer)
{
    const float OFFSETS[4] = {-2, -1, 2, 3};
    vec2 base = floor(place - 0.5) + 0.5;
    vec2 t = place - base;
    vec2 near = t * (t - 1);
    vec2 weights[4] = {near * (t + 1) * (t - 2) * (t - 3) / -120, near * (t + 2) * (t - 2) * (t - 3) / 24,
                       near * (t + 2) * (t + 1) * (t - 3) / -24, near * (t + 2) * (t + 1) * (t - 2) / 120};
    vec2 inner = 1 - weights[0] - weights[1] - weights[2] - weights[3];
    vec2 middle = base + t * (t + 2) * (t + 1) * (t - 2) * (t - 3) / 12 / inner;
    vec4 sum = inner.x * inner.y * sample_frame(PREVIOUS(args.colors), middle, layer);
    for_unrolled (int i = 0; i < 4; i++)
        sum +=
            weights[i].x * inner.y * sample_frame(PREVIOUS(args.colors), vec2(base.x + OFFSETS[i], middle.y), layer) +
            weights[i].y * inner.x * sample_frame(PREVIOUS(args.colors), vec2(middle.x, base.y + OFFSETS[i]), layer);
    return sum / (1 - (1 - inner.x) * (1 - inner.y));
}

float trace_at(uint image, vec2 place, int layer)
{
    return image != 0 ? sample_frame(image, place, layer).r : 0;
}

// Particles have no motion of their own, so history is dropped where they have changed.
float change_in_particles(ivec3 pixel, vec2 place_then, bool is_on_edge)
{
    vec2 place = vec2(pixel.xy) + 0.5;
    float now = trace_at(PRESENT(args.traces), place, pixel.z);
    float then = trace_at(PREVIOUS(args.traces), place_then, pixel.z);
    if (now == then || !is_on_edge) return abs(now - then);

    // Here the jitter hides them and shows them by turns, so only what no neighbour had counts.
    float least_change = abs(now - then);
    for_rolled (int i = 0; i < 9; i++) {
        vec2 offset = (vec2(i % 3, i / 3) - 1) / samples_a_pixel();
        least_change =
            min(least_change, now > then ? now - trace_at(PREVIOUS(args.traces), place_then + offset, pixel.z)
                                         : then - trace_at(PRESENT(args.traces), place + offset, pixel.z));
    }
    return least_change;
}

// Returns the factor on its weight: history that had to move far was of something else.
float clamp_history(inout vec4 history, neighbourhood around, vec4 guess, float ridge)
{
    vec4 slack = ridge / CHANNEL_WEIGHTS;
    // On an even slope the samples say what lies between them, far more closely than their range does.
    vec4 held = clamp(history, max(around.lowest, guess - around.bend) - slack,
                      min(around.highest, guess + around.bend) + slack);
    float extent = contrast_of(around.highest - around.lowest) + ridge + LEAST_CONTRAST * contrast_of(around.mean);
    float excess = contrast_of(abs(held - history)) / max(extent, 1e-6);
    // All channels go the same share of the way, or the pixel would take a hue that no sample has.
    vec3 way = history.rgb - guess.rgb;
    float tolerance = CLIP_TOLERANCE * extent + 1e-9;
    vec3 shares = (abs(held.rgb - guess.rgb) + tolerance) / (abs(way) + tolerance);
    history = max(vec4(guess.rgb - way * largest(-shares), held.a), 0.0);
    return 1 / (1 + square(min(CLAMP_DOUBT * excess, 1e3)));
}

// Light that changes by less than its neighbours' contrast gets past the clamp, as a shadow on gravel does.
float follow_drift(inout notes kept, float change, neighbourhood around, float hit)
{
    kept.drift = mix(kept.drift, change, DRIFT_RATE * hit);
    float noise = DRIFT_DEVIATIONS * contrast_of(around.deviation) + DRIFT_RIDGES * kept.ridge +
                  LEAST_CONTRAST * contrast_of(around.mean);
    return saturate(2 - abs(kept.drift) / max(noise, 1e-6));
}

// What travels with the camera is still on the screen, but what shows round its edges is not.
float stillness_of(pixel_motion moved)
{
    return moved.is_unsure ? 0 : saturate(1 - max(length(moved.back), moved.own_speed) / SETTLED_SPEED);
}

// The least share that the new frame must have.
float doubt_at(ivec3 pixel, vec2 place_then, notes then, neighbourhood around, pixel_motion moved)
{
    // Something was moving there that is not here now, so it has uncovered this pixel.
    float doubt = max(saturate(2 * (then.own_speed - 2 * moved.own_speed) - 0.25), moved.doubt);
    if (args.traces == 0) return doubt;
    return max(doubt, saturate(TRACE_GAIN * change_in_particles(pixel, place_then, around.is_on_edge)));
}

// The share of a ridge that lasts. It is lost where something nearer has slid away, or that would leave a trail.
float ridge_kept(ivec3 pixel, notes then, pixel_motion moved, float doubt)
{
    // The depth of what was moving is not known, so if it has gone it counts as near.
    if (then.own_speed > 0 && moved.own_speed <= STILL_PIXELS) then.depth = 1;
    float uncovered = saturate(2 * (parallax_at(pixel, then.depth) - parallax_at(pixel, moved.depth)) - 0.25);
    float decay = mix(RIDGE_DECAY, MOVING_RIDGE_DECAY, saturate(moved.own_speed));
    return (1 - max(doubt, uncovered)) * mix(1, decay, samples_a_pixel().y);
}

// `kept` starts as the notes of a pixel with no past.
vec4 resolve(ivec3 pixel, new_sample fresh, neighbourhood around, pixel_motion moved, inout notes kept)
{
    float scale = samples_a_pixel().y;
    vec2 place = vec2(pixel.xy) + 0.5 + moved.back;
    if (PREVIOUS(args.colors) == 0 || !is_inside(frame.camera, ivec2(floor(place))))
        return scale == 1 ? fresh.color : fresh.guess;
    notes then = notes_at(place, pixel.z);
    vec4 history = length(moved.back) < STILL_PIXELS ? texelFetch(textures[PREVIOUS(args.colors)], pixel, 0)
                                                     : sample_history(place, pixel.z);
    float doubt = doubt_at(pixel, place, then, around, moved);
    if (then.ridge > kept.ridge) kept.ridge = max(kept.ridge, ridge_kept(pixel, then, moved, doubt) * then.ridge);
    if (moved.is_unsure) kept.ridge = 0;
    kept.drift = then.drift;

    float most = (1 / frame.temporal.blend - 1) * scale * mix(1, STILL_GAIN, stillness_of(moved));
    float weight = min(min(then.weight, most), (1 - doubt) / max(doubt, 1e-3));
    weight *= clamp_history(history, around, fresh.guess, kept.ridge);
    weight *= follow_drift(kept, tone_of(fresh.color - history), around, fresh.hit);

    // A pixel that no sample fell in must keep up with those that one did.
    history = mix(history, fresh.guess, doubt * (1 - fresh.hit));

    // With fewer samples than pixels, a first hit alone would stand out as a dot.
    float least = GUESS_WEIGHT * (1 - square(scale));
    if (weight < least) history = mix(fresh.guess, history, weight / least);
    weight = max(weight, least);

    // Light past white counts for less, or a bright edge would never settle.
    vec2 weights = vec2(weight, kept.weight) / max(vec2(largest(history.rgb), largest(fresh.color.rgb)), 1.0);
    float share = weights.y / (weights.x + weights.y);
    kept.weight += weight;
    kept.drift *= 1 - share;
    return mix(history, fresh.color, share);
}

// A GPU may store halves by cutting them off, which over the frames would darken the history.
vec4 nearest_halves(vec4 color)
{
    return uintBitsToFloat(floatBitsToUint(color) + 0x1000u & ~0x1fffu);
}

void resolve_pixel(ivec3 pixel, neighbourhood around, pixel_motion moved)
{
    // Sparse samples are shared among moving pixels, which have no time to wait for their own.
    float softness = saturate(2 - 2 * samples_a_pixel().y) * (1 - stillness_of(moved));
    new_sample fresh = sample_for(pixel.xy, softness);
    notes kept = notes(max(fresh.hit, MISS_WEIGHT), 0, around.ridge, moved.own_speed, moved.depth);
    vec4 color = storable_color(nearest_halves(resolve(pixel, fresh, around, moved, kept)));

    store_notes(pixel, kept);
    imageStore(images[PRESENT(args.colors)], pixel, color);
    if (!has_flag(chain.flags, CHAIN_STAGE_ONLY)) finish_chain(color, pixel);
}

// A thread takes a sample, and the pixels that are nearest to it.
void main()
{
    ivec3 own = THREAD_PIXEL;
    load_samples();
    if (any(greaterThanEqual(own.xy, frame.temporal.size))) return;

    // An edge moves with the nearer of its two sides.
    int foremost = foremost_around(bordered_index());
    pixel_motion moved = motion_of(sample_at(foremost), depths[foremost], own);
    neighbourhood around = look_around(bordered_index());
    // Samples at the border lack the neighbours that would always show both sides of an edge.
    if (any(equal(own.xy, ivec2(0))) || any(equal(own.xy + 1, ivec2(frame.temporal.size))))
        around.ridge = max(around.ridge, stillness_of(moved) * contrast_of(around.highest - around.lowest));
    ivec2 first = first_pixel_of(own.xy);
    ivec2 end = first_pixel_of(own.xy + 1);
    if (any(greaterThanEqual(first, end))) return;
    ivec2 pixel = first;
    do {
        resolve_pixel(ivec3(pixel, own.z), around, moved);
        pixel = pixel.x + 1 < end.x ? ivec2(pixel.x + 1, pixel.y) : ivec2(first.x, pixel.y + 1);
    } while (HAS(FEATURE_UPSCALED) && pixel.y < end.y);
}
