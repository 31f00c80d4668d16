#version 460
// Sorts each pixel's transparent fragments, and shades and composites them from the front.
#define DIVISIBLE
#include "lib/prelude.glsl"
#include "shared/transparency.h"

layout(local_size_x = TILE_SIDE, local_size_y = SHADING_ROWS) in;
ARGS(transparency_args);

#include "lib/samples.glsl"
#include "transparency/block_pixel.glsl"
#include "transparency/fragment_lists.glsl"
#include "transparency/refraction.glsl"

const bool HAS_PARTICLES = (MODE & KEEPS_TRANSMITTANCE) != 0;

// Less than a half float can add to what is in front.
const float UNSEEN = 1e-4;

void bend_view(shaded_fragment glass, view seen, ivec3 pixel, inout bent_view bent)
{
    if (largest(glass.refracted) == 0) return;
    ray straight = ray_through(seen, vec2(pixel.xy) + 0.5);
    vec3 sight = normalize(straight.direction);
    // What lies behind a lens is taken to be one thickness away: its true distance would tear the picture at each edge.
    vec3 turn = 2 * glass.roundness * (normalize_or(glass.exit, sight) - sight);
    vec3 move = glass.exit + length(glass.exit) * (turn - sight * dot(sight, turn));
    bent.position = straight.origin + glass.distance * straight.direction + bent.shift + move;
    bent.shift += move - sight * dot(sight, move);
    bent.turn += turn;
    bent.distance = min(bent.distance, glass.distance);
    bent.spread_squared += square(glass.spread);
    bent.dispersion = max(bent.dispersion, glass.dispersion);
}

// Fragments that follow one another and share no sample lie side by side, as neighbouring triangles do. They make one
// sheet, and do not dim each other.
struct sheet {
    uint mask;
    float coverage;
    vec3 refracted;
    vec2 side_coverages;
};

// An opaque surface's outline parts a pixel's samples: some show it, and the rest the background. A fragment that lies
// behind the surface takes from the background alone.
struct sides {
    uvec2 masks; // zero where there is no outline
    vec2 through;
};

sides sides_of(view seen, ivec2 pixel, float opaque_alpha)
{
    if (!HAS(FEATURE_MULTISAMPLED) || opaque_alpha <= 0 || opaque_alpha >= 1) return sides(uvec2(0), vec2(1));
    uvec2 masks = uvec2(0);
    for (uint number = 0; number < sample_count(); number++)
        masks |= is_surface(load_sample(args.visibility, texel_index(seen, pixel), number)) ? uvec2(1u << number, 0)
                                                                                            : uvec2(0, 1u << number);
    return sides(masks.x != 0 && masks.y != 0 ? masks : uvec2(0), vec2(1));
}

void pass_through(inout sheet last, inout float straight, inout vec3 bent, inout sides parts)
{
    parts.through *= 1 - last.side_coverages;
    bent = bent * (1 - last.coverage) + (straight + bent) * last.refracted;
    straight *= 1 - last.coverage;
    last = sheet(0, 0, vec3(0), vec2(0));
}

void keep_transmittance(view seen, uint place, uint depth, vec3 light, vec3 through)
{
    float distance = depth >> 8 == ON_TOP_DEPTH >> 8 ? -1e30 : distance_at_depth(seen, true_depth(depth));
    light = storable(light);
    uint colors[3];
    for_unrolled (int i = 0; i < 3; i++)
        colors[i] = packHalf2x16(vec2(light[i], through[i]));
    args.nodes.at[place] = transmittance_node(distance, colors);
}

// Premultiplied: alpha is the share of the straight view that the fragments take, of which glass gives `clear` to the
// background.
vec4 composite(view seen, ivec3 pixel, uint list_number, fragment_list list, inout float clear, inout sides parts)
{
    sort_fragments(seen, pixel.xy, list);
    vec3 light = vec3(0);
    float straight = 1;
    bent_view bent = bent_view(vec3(0), vec3(0), vec3(0), vec3(0), 1e30, 0, 0);
    sheet open = sheet(0, 0, vec3(0), vec2(0));
    uint place = list.first;
    for (; place < list.end && straight + largest(bent.weight) > UNSEEN; place += FRAGMENT_STRIDE) {
        uvec2 fragment = args.fragments.at[place];
        shaded_fragment one = FEW_REGISTERS || (HAS(FEATURE_CUSTOM) && visible_shader(fragment.x) != 0)
                                  ? load_shaded(place)
                                  : shade_fragment(fragment.x, seen, pixel);
        if (HAS(FEATURE_MULTISAMPLED)) {
            uint mask = byte_of(fragment.y, 0);
            if (has_flag(open.mask, mask)) pass_through(open, straight, bent.weight, parts);
            open.mask |= mask;
            open.side_coverages += one.coverage * vec2(bitCount(parts.masks & mask)) / max(bitCount(parts.masks), 1);
            thin_out(one, float(bitCount(mask)) / float(sample_count()));
        }
        light += (straight + bent.weight) * one.light;
        open.coverage += one.coverage;
        if (HAS(FEATURE_TRANSMISSION)) {
            // A sheet bends the view once, however many triangles it has in this pixel.
            if (!HAS(FEATURE_MULTISAMPLED) || largest(open.refracted) == 0) bend_view(one, seen, pixel, bent);
            open.refracted += one.refracted;
        }
        if (HAS_PARTICLES)
            keep_transmittance(seen, place, fragment.y, light,
                               (straight + bent.weight) * (1 - open.coverage + open.refracted));
        if (!HAS(FEATURE_MULTISAMPLED)) pass_through(open, straight, bent.weight, parts);
    }
    // Fragments that cannot be seen have no nodes.
    if (HAS_PARTICLES) args.lists.at[list_number].end = place;
    pass_through(open, straight, bent.weight, parts);
    if (HAS(FEATURE_TRANSMISSION) && largest(bent.weight) > 0) {
        vec4 refracted = refracted_light(seen, pixel, bent);
        light += refracted.rgb;
        clear = refracted.a;
    }
    return vec4(light, 1 - straight);
}

void main()
{
    ivec3 pixel;
    uint list_number;
    if (!find_shaded_pixel(pixel, list_number)) return;
    view seen = camera_of(pixel.z);
    fragment_list list = args.lists.at[list_number];
    vec4 front = vec4(0);
    float clear = 0;
    vec4 opaque = texelFetch(textures[args.opaque], pixel, 0);
    sides parts = sides_of(seen, pixel.xy, has_fragments(list) ? opaque.a : 0);
    if (has_fragments(list))
        front = composite(seen, pixel, list_number, list, clear, parts);
    else if (list.first == NO_LIST && !IS_NULL(args.sums))
        front = mix_weighed_fragments(args.sums.at[list_number]);
    else if (!HAS(FEATURE_TRANSMISSION))
        return;
    vec4 result = parts.masks.x != 0
                      ? vec4(front.rgb + parts.through.x * opaque.rgb, 1 - parts.through.y * (1 - opaque.a))
                      : front + (1 - front.a) * opaque;
    result = vec4(storable(result.rgb), max(result.a - clear, 0));
    if (HAS(FEATURE_TRANSMISSION))
        args.results.at[list_number] = pack_halves(result);
    else
        imageStore(images[args.result], pixel, result);
}
