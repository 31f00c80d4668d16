#version 460
// Blends a tile's sprites over the scene, from the last to the first, so that a pixel can stop once it is covered.
#include "lib/prelude.glsl"
#include "shared/particles.h"

#include "fog/froxels.glsl"
#include "lib/screen.glsl"
#include "transparency/transmittance.glsl"

const uint SCAN_SIZE = PARTICLE_GROUP_SIZE;
#include "lib/scan.glsl"

layout(local_size_x = SCAN_SIZE) in;
ARGS(particles_args);

#include "transparency/macrotiles.glsl"

const bool IS_AMONG_LAYERS = (MODE & PARTICLES_AMONG_FRAGMENTS) != 0;
const bool LEAVES_TRACES = (MODE & PARTICLES_LEAVE_TRACES) != 0;

const float NEGLIGIBLE = 1e-5; // of what lies behind

shared uint found[SPRITE_BATCH]; // the sprites of a batch that may touch the tile
shared sprite sprites[SCAN_SIZE];
shared uvec2 boxes[SCAN_SIZE];

// The thread's pixel, the subgroup's first and last, and what the sprites so far do to the light behind them.
vec2 center;
uvec2 block_first, block_last;
float scene_distance;
fragment_list layers;
float layer_distance = 0; // of the first
vec3 added = vec3(0);
vec3 through = vec3(1);

vec4 sample_sprite(uvec4 source, vec2 place, float level)
{
    vec2 uv = mix(unpackUnorm2x16(source.x), unpackUnorm2x16(source.y), 0.5 * place + 0.5);
    uint look = source.z;
    return textureLod(nonuniformEXT(sampler2DArray(textures[nonuniformEXT(look >> LOOK_TEXTURE_SHIFT)],
                                                   samplers[nonuniformEXT(look % LOOK_TEXTURED)])),
                      vec3(uv, 0), level);
}

// The image has the fragments in it already. So a sprite that covers them puts back those that are in front of it, and
// is seen through them. Sprites keep their own order, and a fragment that is clear changes nothing.
vec3 behind_layers(vec3 light, float alpha, uint blend, vec4 place)
{
    mat2x3 front = transmittance_at(args.nodes, layers, place.z, place.w);
    if (blend != PARTICLES_MULTIPLY) return front[1] * light + (blend == PARTICLES_ALPHA ? alpha : 0) * front[0];
    added += through * (alpha - light) * front[0];
    return light;
}

vec4 in_volumetric_fog(vec4 color, uint blend, float distance)
{
    vec4 fog = volumetric_fog_before(camera_of(CAMERA), center, distance);
    if (blend == PARTICLES_MULTIPLY) return vec4(color.rgb, color.a * fog.a);
    return vec4(color.rgb * fog.a + (blend == PARTICLES_ALPHA ? fog.rgb : vec3(0)), color.a);
}

void blend_behind(sprite one)
{
    vec2 offset = center - one.place.xy;
    vec2 place = vec2(dot(one.axes.xy, offset), dot(one.axes.zw, offset));
    vec4 color = vec4(unpackHalf2x16(one.colors.x), unpackHalf2x16(one.colors.y));
    vec4 haze = vec4(unpackHalf2x16(one.colors.z), unpackHalf2x16(one.colors.w));
    color.a *= saturate((scene_distance - one.place.z) * one.place.w);
    if (has_flag(one.source.z, LOOK_TEXTURED)) {
        if (color.a == 0 || max(abs(place.x), abs(place.y)) > 1) return;
        color *= sample_sprite(one.source, place, haze.a);
    } else {
        color.a *= square(saturate(1 - dot(place, place)));
    }
    color.rgb += haze.rgb;
    uint blend = bitfieldExtract(one.source.z, int(LOOK_BLEND_SHIFT), 2);
    if (HAS(FEATURE_AIR) && color.a > 0) color = in_volumetric_fog(color, blend, one.place.z);
    vec3 light = color.a * color.rgb;
    if (IS_AMONG_LAYERS && color.a > 0 && has_fragments(layers) && (layer_distance - one.place.z) * one.place.w < 1)
        light = behind_layers(light, color.a, blend, one.place);
    if (blend == PARTICLES_MULTIPLY) {
        through *= 1 - color.a + light;
    } else {
        added += through * light;
        if (blend == PARTICLES_ALPHA) through *= 1 - color.a;
    }
}

// Each subgroup picks out the sprites that touch its own pixels, several at a time.
void blend_loaded(uint count)
{
    uint width = min(gl_SubgroupSize, 32);
    for (uint base = 0; base < count && subgroupMax(largest(through)) > NEGLIGIBLE; base += width) {
        uint index = base + gl_SubgroupInvocationID;
        bool touches = index < count && box_touches(boxes[index % SCAN_SIZE], block_first, block_last);
        for (uint mask = subgroupBallot(touches).x; mask != 0; mask &= mask - 1)
            blend_behind(sprites[base + findLSB(mask)]);
    }
}

// Fills `found` from a batch of the macrotile's list, or of all sprites if it has none. Returns how many there are.
uint find_sprites(uvec2 list, uint batch, uvec2 tile)
{
    uint first = batch * SPRITE_BATCH + 4 * scan_lane();
    uvec4 indices = first + uvec4(0, 1, 2, 3);
    uvec4 hits = uvec4(lessThan(indices, list.yyyy));
    if (first < list.y && list.x == UNLISTED) {
        for_unrolled (uint i = 0; i < 4; i++)
            hits[i] &=
                uint(box_touches(uvec2_reader(args.boxes).at[FIRST_SPRITE + first + i], tile, tile + TILE_SIDE - 1));
    } else if (first < list.y) {
        uvec4 entries = uvec4_reader(args.entries).at[(list.x + first) / 4];
        uvec2 cell = (tile >> args.cell_shift) % MACROTILE_CELLS;
        hits &= entries >> cell.x & entries >> (MACROTILE_CELLS + cell.y);
        indices = entries >> ENTRY_INDEX_SHIFT;
    }
    uint own = hits.x + hits.y + hits.z + hits.w;
    uint total;
    uint next = scan(own, total) - own;
    for_unrolled (uint i = 0; i < 4; i++)
        if (hits[i] != 0) found[total - ++next] = FIRST_SPRITE + indices[i];
    return total;
}

void blend_found(uint count)
{
    uint lane = gl_LocalInvocationIndex;
    for (uint base = 0; base < count; base += SCAN_SIZE) {
        barrier();
        if (base + lane < count) {
            sprites[lane] = sprite_reader(args.sprites).at[found[base + lane]];
            boxes[lane] = uvec2_reader(args.boxes).at[found[base + lane]];
        }
        barrier();
        blend_loaded(min(count - base, SCAN_SIZE));
    }
}

// The background colour comes in later, under one alpha. What a tint lets through beyond that is added here.
vec4 over(vec4 scene)
{
    float least = min(min(through.r, through.g), min(through.b, 1));
    vec3 background = (1 - scene.a) * (through - least) * frame.background.rgb;
    return vec4(storable(added + through * scene.rgb + background), 1 - least * (1 - scene.a));
}

void find_layers(ivec3 pixel)
{
    layers = list_of(args.fragment_lists, pixel);
    if (has_fragments(layers)) layer_distance = args.nodes.at[layers.first].distance;
}

// One number that changes as much as the sprites' look does, whatever lies behind them.
float trace()
{
    return dot(abs(1 - through) + sqrt(storable(added)), vec3(1.0 / 3));
}

void main()
{
    uvec2 tile = gl_WorkGroupID.xy * TILE_SIDE;
    uvec2 list = uvec2_reader(args.macrotiles).at[FIRST_MACROTILE + macrotile_number(macrotile_place(tile))];
    if (args.capacity == 0) list = uvec2(UNLISTED, args.count);
    if (list.y == 0 && !LEAVES_TRACES) return;

    view seen = camera_of(CAMERA);
    uvec2 place = tile + place_in_tile(scan_lane());
    ivec3 pixel = ivec3(min(place, seen.size - 1), CAMERA);
    float depth = texelFetch(textures[args.depth], pixel, 0).x;
    scene_distance = distance_or_far(seen, depth);
    if (IS_AMONG_LAYERS) find_layers(pixel);
    center = vec2(pixel.xy) + 0.5;
    block_first = subgroupMin(place);
    block_last = subgroupMax(place);

    for (uint batch = (list.y + SPRITE_BATCH - 1) / SPRITE_BATCH; batch > 0; batch--)
        blend_found(find_sprites(list, batch - 1, tile));
    if (!is_inside(seen, ivec2(place))) return;
    if (LEAVES_TRACES) imageStore(images[args.traces], pixel, vec4(trace()));
    if (added == vec3(0) && through == vec3(1)) return;
    imageStore(images[args.result], pixel, over(texelFetch(textures[args.light], pixel, 0)));
}
