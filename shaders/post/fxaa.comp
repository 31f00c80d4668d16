#version 460
// Finds stairs in edges, after Timothy Lottes's FXAA (2009), and blends each of their pixels with the one across the
// edge. Both go through the chain's steps first, so the blend is of finished colours, yet takes no dispatch of its own.
#include "lib/prelude.glsl"

#include "post/chain.glsl"

const float LEAST_CONTRAST = 0.04;
const float LEAST_RELATIVE_CONTRAST = 0.125;
const float SPECK_BLEND = 0.4;
const uint SEARCH_STEPS = 8;

shared float tones[BORDERED_TEXELS];

// Linear, so that a filtered sample gives the mean. Clear counts as grey, so that black on it has an edge too.
float brightness_of(vec4 color)
{
    return luminance(color.rgb) + (1 - color.a) * (luminance(frame.background.rgb) + 0.25 * (1 - frame.background.a));
}

// How far the edge through `start` runs each way, and by how much its brightness has changed where it ends.
void follow_edge(vec2 start, vec2 along, int layer, vec2 sides, out vec2 lengths, out vec2 changes)
{
    float middle = (sides.x + sides.y) / 2;
    float enough = abs(sides.x - sides.y) / 4;
    lengths = vec2(0);
    changes = vec2(0);
    bvec2 going = bvec2(true);
    for (uint i = 0; i < SEARCH_STEPS && any(going); i++) {
        lengths += vec2(going) * float(1 << max(int(i) - 4, 0));
        changes = vec2(brightness_of(sample_frame(chain.source, start - lengths.x * along, layer)),
                       brightness_of(sample_frame(chain.source, start + lengths.y * along, layer))) -
                  middle;
        going = lessThan(abs(changes), vec2(enough));
    }
    changes *= vec2(not(going));
}

#define TONE(x, y) tones[bordered_index() + (y)*BORDERED_SIDE + (x)]

// The share that the pixel at `other` should have in this one.
float find_blend(ivec3 pixel, vec4 color, out ivec3 other)
{
    other = pixel;
    float own = TONE(0, 0);
    vec4 sides = vec4(TONE(-1, 0), TONE(1, 0), TONE(0, -1), TONE(0, 1));
    float highest = max(largest(sides.xyz), max(sides.w, own));
    float contrast = highest - min(-largest(-sides.xyz), min(sides.w, own));
    if (contrast < max(LEAST_CONTRAST, highest * LEAST_RELATIVE_CONTRAST)) return 0;

    vec4 corners = vec4(TONE(-1, -1), TONE(1, -1), TONE(-1, 1), TONE(1, 1));
    vec2 bends = 2 * abs(sides.xz + sides.yw - 2 * own) + abs(corners.xx + corners.yz - 2 * sides.zx) +
                 abs(corners.zy + corners.ww - 2 * sides.wy);
    bool is_level = bends.y >= bends.x;
    vec2 rises = abs((is_level ? sides.zw : sides.xy) - own);
    ivec2 across = (is_level ? ivec2(0, 1) : ivec2(1, 0)) * (rises.x >= rises.y ? -1 : 1);
    other = clamp_pixel(pixel + ivec3(across, 0), chain_size());

    vec2 pair = vec2(brightness_of(color), brightness_of(source_at(other)));
    vec2 lengths;
    vec2 changes;
    follow_edge(vec2(pixel.xy) + 0.5 + 0.5 * vec2(across), abs(vec2(across.yx)), pixel.z, pair, lengths, changes);
    // The true edge crosses the middle of the pixel at the end where the other side takes over.
    float nearer_change = lengths.x < lengths.y ? changes.x : changes.y;
    float share = 0.5 - (min(lengths.x, lengths.y) - 0.5) / (lengths.x + lengths.y - 1);
    float stair = nearer_change * (pair.y - pair.x) > 0 ? share : 0;

    float surround = dot(2 * sides + corners, vec4(1.0 / 12));
    return max(stair, SPECK_BLEND * smoothstep(0.6, 1.0, abs(surround - own) / contrast));
}

void main()
{
    vec4 fetched[2];
    for_unrolled (int turn = 0; turn < 2; turn++)
        fetched[turn] = source_at(clamp_pixel(bordered_pixel(bordered_share(turn)), chain_size()));
    ivec3 pixel = THREAD_PIXEL;
    vec4 color = source_at(clamp_pixel(pixel, chain_size()));
    for_unrolled (int turn = 0; turn < 2; turn++)
        tones[bordered_share(turn)] = sqrt(saturate(brightness_of(fetched[turn])));
    barrier();
    if (!is_in_chain(pixel)) return;

    ivec3 other;
    float blend = find_blend(pixel, color, other);
    color = run_steps(color, pixel);
    if (blend > 0) color = mix(color, run_steps(source_at(other), other), blend);
    store_result(color, pixel);
}
