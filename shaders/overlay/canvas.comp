#version 460
// Draws a tile's shapes in order. A pixel is read when the first one reaches it, and written only if one did.
#include "lib/prelude.glsl"

#include "shared/canvas.h"

#include "overlay/painted.glsl"
#include "overlay/shapes.glsl"
#include "post/lens.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(canvas_args);

// A stretch of the tile's mask, with a word from each thread, and a bit for each of those words that is not zero.
const uint SUMMARY_WORDS = CANVAS_GROUP_SIZE / 32;
shared uint words[CANVAS_GROUP_SIZE];
shared uint summary[SUMMARY_WORDS];

// No lens brings a larger square than this, for each unit of side, into a tile.
const float LENS_STRETCH = 2;

uvec2 tile;
uvec2 pixel;
vec4 color;
bool is_touched = false;

// The clamp is for lavapipe, which loads in branches that it does not take.
canvas_shape shape_at(uint index)
{
    return args.shapes.at[min(index, args.shape_count - 1)];
}

vec2 place_for(canvas_shape shape, vec2 place)
{
    if (!has_flag(shape.style, SHAPE_BENT)) return place;
    vec2 center = 0.5 * vec2(textureSize(textures[args.source], 0).xy);
    vec2 offset = place - center;
    uint lens = max(args.bend_count, 1);
    do
        offset = unbend(offset, center, args.bends.at[--lens]);
    while (lens > 0);
    return center + offset;
}

// A slanted line misses most of the tiles within its bounds.
bool may_reach_tile(canvas_shape shape)
{
    if (SHAPE_IS_TRIANGLE(shape.style)) return true;
    float reach = (TILE_SIDE / 2 + 1) * (has_flag(shape.style, SHAPE_BENT) ? pow(LENS_STRETCH, args.bend_count) : 1);
    footprint seen = footprint_in(shape, place_for(shape, (vec2(tile) + 0.5) * TILE_SIDE));
    return all(lessThan(abs(seen.place), 1 + reach * (abs(seen.right) + abs(seen.down))));
}

uint tile_word(uint word)
{
    if (word >= args.word_count) return 0;
    uint mask = args.masks.at[gl_WorkGroupID.x * args.word_count + word] &
                args.masks.at[(args.tile_counts.x + gl_WorkGroupID.y) * args.word_count + word];
    for (uint left = mask; left != 0; left &= left - 1)
        if (!may_reach_tile(shape_at(word * 32 + findLSB(left)))) mask ^= left & -left;
    return mask;
}

vec4 load_pixel()
{
    vec4 stored = texelFetch(textures[args.source], ivec3(pixel, 0), 0);
    return args.is_light != 0 ? stored : vec4(linear_from_srgb(stored.rgb) * stored.a, stored.a);
}

// Added light that is brighter than its coverage can carry counts as covering more.
vec4 encoded(vec4 shown)
{
    float alpha = saturate(max(shown.a, largest(shown.rgb)));
    vec3 straight = alpha > 0 ? clamp(shown.rgb / alpha, 0.0, 1.0) : vec3(0);
    return round(vec4(srgb_from_linear(straight), alpha) * 255) / 255;
}

void draw_shape(canvas_shape shape)
{
    uvec4 bounds = shape.bounds.xxyy >> uvec4(0, 16, 0, 16) & 0xffff;
    if (any(lessThan(pixel, bounds.xy)) || any(greaterThanEqual(pixel, bounds.zw))) return;
    vec2 place = place_for(shape, vec2(pixel) + 0.5);
    vec4 source = (shape.style & SHAPE_KIND_MASK) == SHAPE_PAINTED
                      ? painted_color(shape, args.paints.at[min(shape.color.x, args.last_paint)], place)
                      : shape_color(shape, place);
    if (!(source.a > 0)) return;
    if (!is_touched) color = load_pixel();
    is_touched = true;
    uint mode = shape.style >> SHAPE_BLEND_SHIFT & 3;
    source.a = min(source.a, 1);
    source.rgb *= mode == BLEND_MULTIPLY ? 1 : args.gain;
    // Only added light may pass white, or a bright colour's soft edge would come out hard.
    if (args.is_light == 0 && mode != BLEND_ADD) source.rgb = min(source.rgb, 1.0);
    color = has_flag(shape.style, SHAPE_MIXES_SRGB) ? blend_in_srgb(source, color, mode)
                                                    : blend(vec4(source.rgb * source.a, source.a), color, mode);
    if (args.is_light == 0) color = min(color, 1.0);
}

void draw_stretch(uint first_word)
{
    for (uint i = 0; i < SUMMARY_WORDS; i++)
        for (uint filled = summary[i]; filled != 0; filled &= filled - 1) {
            uint word = i * 32 + (findLSB(filled) & 31);
            for (uint left = words[word]; left != 0; left &= left - 1)
                draw_shape(shape_at((first_word + word) * 32 + findLSB(left)));
        }
}

void main()
{
    uint lane = gl_LocalInvocationIndex;
    tile = args.first_tile + gl_WorkGroupID.xy;
    pixel = tile * TILE_SIDE + place_in_tile(lane);
    for (uint first_word = 0; first_word < args.word_count; first_word += CANVAS_GROUP_SIZE) {
        if (lane < SUMMARY_WORDS) summary[lane] = 0;
        uint mask = tile_word(first_word + lane);
        words[lane] = mask;
        barrier();
        if (mask != 0) atomicOr(summary[lane / 32], 1u << lane % 32);
        barrier();
        draw_stretch(first_word);
        barrier();
    }
    if (is_touched)
        imageStore(images[args.result], ivec3(pixel, 0),
                   args.is_light != 0 ? vec4(storable(color.rgb), color.a) : encoded(color));
}
