#version 460
// Blends the jittered frame into its reprojected history. Karis, "High Quality Temporal Supersampling", 2014.
#include "lib/prelude.glsl"

#define STAGE_ARGS temporal_args
#include "lib/motion.glsl"
#include "post/chain.glsl"
#include "transparency/blocks.glsl"

#define PRESENT(pair) ((pair)&0xffff)
#define PREVIOUS(pair) ((pair) >> 16)

const float STILL_PIXELS = 0.01;
const float MOVING_DEVIATIONS = 1.25;    // how far history may be from the neighbourhood's mean while it moves
const float BLEND_UNDER_FRAGMENTS = 0.4; // the motion is that of what lies behind a transparent fragment
const float TRACE_GAIN = 4;              // the blend for each unit by which the particles' trace has changed

shared uvec2 colors[BORDERED_TEXELS];
shared float depths[BORDERED_TEXELS];
shared bool is_varied;

struct neighbourhood {
    vec4 lowest;
    vec4 highest;
    vec4 mean;
    vec4 deviation;
    int nearest; // index
};

neighbourhood look_around(int center)
{
    neighbourhood found = neighbourhood(vec4(HALF_MAX), vec4(0), vec4(0), vec4(0), center);
    float nearest_depth = depths[center];
    for_unrolled (int i = 0; i < 9; i++) {
        int index = center + (i / 3 - 1) * BORDERED_SIDE + i % 3 - 1;
        vec4 color = unpack_halves(colors[index]);
        found.lowest = min(found.lowest, color);
        found.highest = max(found.highest, color);
        found.mean += color;
        found.deviation += color * color;
        if (depths[index] > nearest_depth) found.nearest = index;
        nearest_depth = max(nearest_depth, depths[index]);
    }
    found.mean /= 9;
    found.deviation = sqrt(max(found.deviation / 9 - found.mean * found.mean, 0.0));
    return found;
}

// Catmull-Rom without its corners, in five filtered samples. Jimenez, "Filmic SMAA", 2016.
vec4 sample_history(vec2 place, int layer)
{
    vec2 base = floor(place - 0.5) + 0.5;
    vec2 t = place - base;
    vec2 before = -0.5 * t * (1 - t) * (1 - t);
    vec2 after = -0.5 * t * t * (1 - t);
    vec2 inner = 1 - before - after;
    vec2 middle = base + t * (0.5 + t * (2 - 1.5 * t)) / inner;
    vec4 arms = vec4(vec2(before.x, after.x) * inner.y, vec2(before.y, after.y) * inner.x);
    vec4 sum = inner.x * inner.y * sample_frame(PREVIOUS(args.colors), middle, layer) +
               arms.x * sample_frame(PREVIOUS(args.colors), vec2(base.x - 1, middle.y), layer) +
               arms.y * sample_frame(PREVIOUS(args.colors), vec2(base.x + 2, middle.y), layer) +
               arms.z * sample_frame(PREVIOUS(args.colors), vec2(middle.x, base.y - 1), layer) +
               arms.w * sample_frame(PREVIOUS(args.colors), vec2(middle.x, base.y + 2), layer);
    return sum / (inner.x * inner.y + dot(arms, vec4(1)));
}

float trace_at(uint image, vec2 place, int layer)
{
    return image != 0 ? sample_frame(image, place, layer).r : 0;
}

// A plane's depth is linear on the screen.
bool is_on_silhouette(int center)
{
    vec2 before = vec2(depths[center - 1], depths[center - BORDERED_SIDE]) - depths[center];
    vec2 after = vec2(depths[center + 1], depths[center + BORDERED_SIDE]) - depths[center];
    return any(greaterThan(abs(before + after), 0.5 * abs(before - after) + 1e-4 * depths[center]));
}

// Particles have no motion of their own, so history is dropped where they have changed.
float change_in_particles(ivec3 pixel, vec2 place_then)
{
    vec2 place = vec2(pixel.xy) + 0.5;
    float now = trace_at(PRESENT(args.traces), place, pixel.z);
    float then = trace_at(PREVIOUS(args.traces), place_then, pixel.z);
    if (now == then || !is_on_silhouette(bordered_index())) return abs(now - then);

    // Here the jitter hides them and shows them by turns, so only what no neighbour had counts.
    float least_change = abs(now - then);
    for_rolled (int i = 0; i < 9; i++) {
        vec2 offset = vec2(i % 3, i / 3) - 1;
        least_change =
            min(least_change, now > then ? now - trace_at(PREVIOUS(args.traces), place_then + offset, pixel.z)
                                         : then - trace_at(PRESENT(args.traces), place + offset, pixel.z));
    }
    return least_change;
}

vec4 resolve(view seen, ivec3 pixel, vec4 color, neighbourhood around, movement moved)
{
    vec2 place = vec2(pixel.xy) + 0.5 + moved.back;
    if (PREVIOUS(args.colors) == 0 || !is_inside(seen, ivec2(floor(place)))) return color;
    float speed = length(moved.back);
    float speed_then =
        PREVIOUS(args.speeds) != 0 ? texelFetch(textures[PREVIOUS(args.speeds)], ivec3(place, pixel.z), 0).r : 0;
    vec4 history =
        speed < STILL_PIXELS ? texelFetch(textures[PREVIOUS(args.colors)], pixel, 0) : sample_history(place, pixel.z);
    history = clamp(history, around.lowest, around.highest);
    vec4 reach = MOVING_DEVIATIONS * around.deviation;
    history = mix(history, clamp(history, around.mean - reach, around.mean + reach), saturate(speed / 4));

    // Something was moving there that is not here now, so it has uncovered this pixel.
    float blend = max(frame.temporal_blend, saturate(2 * (speed_then - 2 * moved.own_speed) - 0.25));
    if (!IS_NULL(args.fragment_lists) && list_of(args.fragment_lists, pixel).end != 0)
        blend = max(blend, BLEND_UNDER_FRAGMENTS);
    if (args.traces != 0) blend = max(blend, saturate(TRACE_GAIN * change_in_particles(pixel, place)));
    // Light past white counts for less, or a bright edge would never settle.
    vec2 weights = vec2(1 - blend, blend) / max(vec2(largest(history.rgb), largest(color.rgb)), 1.0);
    return mix(history, color, weights.y / (weights.x + weights.y));
}

void load_tile()
{
    vec4 fetched_colors[2];
    float fetched_depths[2];
    for_unrolled (int turn = 0; turn < 2; turn++) {
        ivec3 pixel = clamp_pixel(bordered_pixel(bordered_share(turn)), frame_size());
        fetched_colors[turn] = source_at(pixel);
        fetched_depths[turn] = texelFetch(textures[args.depth], pixel, 0).r;
    }
    uvec2 words[2];
    for_unrolled (int turn = 0; turn < 2; turn++) {
        words[turn] = pack_halves(storable_color(fetched_colors[turn]));
        colors[bordered_share(turn)] = words[turn];
        depths[bordered_share(turn)] = fetched_depths[turn];
    }
    if (gl_LocalInvocationIndex == 0) is_varied = false;
    barrier();
    if (words[0] != colors[0] || words[1] != colors[0]) is_varied = true;
    barrier();
}

void store(ivec3 pixel, vec4 color, float own_speed)
{
    if (MODE >= MOTION_OF_OBJECTS) imageStore(images[PRESENT(args.speeds)], pixel, vec4(min(own_speed, HALF_MAX)));
    imageStore(images[PRESENT(args.colors)], pixel, color);
    if (!has_flag(chain.flags, CHAIN_STAGE_ONLY)) finish_chain(color, pixel);
}

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    load_tile();
    if (!is_in_chain(pixel)) return;

    // Where all neighbours have one colour, clamping would leave nothing of the history.
    int center = bordered_index();
    vec4 color = unpack_halves(colors[center]);
    if (!is_varied && (MODE < MOTION_OF_OBJECTS || depths[center] == 0)) {
        store(pixel, color, 0);
        return;
    }
    neighbourhood around = is_varied ? look_around(center) : neighbourhood(color, color, color, vec4(0), center);
    // An edge moves with the nearer of its two sides.
    ivec3 nearest = clamp_pixel(bordered_pixel(around.nearest), frame_size());
    movement moved = movement_at(args.visibility, nearest, depths[around.nearest]);
    if (around.lowest != around.highest) color = resolve(camera_of(pixel.z), pixel, color, around, moved);
    store(pixel, color, moved.own_speed);
}
