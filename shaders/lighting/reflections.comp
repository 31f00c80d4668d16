#version 460
// Where a smooth surface's mirror ray meets something on the screen, swaps that for the reflection that it was lit
// with.
#define DIVISIBLE
#include "lib/prelude.glsl"
#include "shared/reflections.h"

#include "lib/blurred.glsl"
#include "lib/samples.glsl"
#include "lib/screen.glsl"
#include "lighting/lighting.glsl"
#include "lighting/occlusion.glsl"
#include "lighting/screen_ray.glsl"
#include "tiles/survey.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = SHADING_ROWS) in;
ARGS(reflections_args);

// Over what share of the roughness limit, of the distance, and of the screen's height a reflection fades away.
const float ROUGHNESS_FADE = 0.25;
const float DISTANCE_FADE = 0.2;
const float BORDER_FADE = 0.08;

// A ray that clears an outline takes some of its colour, and none by this many spreads of the blur.
const float OUTLINE_SPREADS = 2.5;

// Something covers a hit if it is nearer to the eye by this share of the ray's length.
const float COVER_SHARE = 0.25;

// As a share of the screen's height.
const float NARROW_SPREAD = 0.005;

// A ray with no limit goes this many of its pixel's widths, which ends within a pixel of where it vanishes.
const float ENDLESS_PIXELS = 1e7;

// A half float's rounding: what is taken from a pixel must leave nothing of a reflected sun.
const float HALF_EPSILON = 1.0 / 1024;

// A surface has one ray, for its smoother lobe.
struct lobe {
    vec3 normal;
    float roughness;
    bool is_coat;
};

lobe smoother_lobe(ochre_surface surface, vec3 to_eye)
{
    if (has_lobes(surface) && surface.clearcoat > 0 && surface.clearcoat_roughness < surface.roughness)
        return lobe(surface.clearcoat_normal, surface.clearcoat_roughness, true);
    return lobe(reflecting_normal(surface, to_eye), surface.roughness, false);
}

vec3 lobe_albedo(lobe mirror, ochre_surface surface, bsdf_terms bsdf)
{
    return (mirror.is_coat ? vec3(bsdf.coat_albedo) : bsdf.specular) * surface.occlusion;
}

// The radians from the mirror ray within which half of a GGX lobe lies. That is 2 alpha / sqrt(3) in the plane of
// incidence, and that times the cosine across it: this is their geometric mean.
float lobe_angle(lobe mirror, vec3 to_eye)
{
    return 2 * square(mirror.roughness) * sqrt(facing(mirror.normal, to_eye) / 3);
}

// Of the surfaces that a blur of this spread takes in.
float least_distance_near(view seen, vec2 place, int layer, float spread)
{
    vec4 depths = vec4(0);
    for_unrolled (uint i = 0; i < 4; i++) {
        vec2 corner = place + (vec2(i % 2, i / 2) - 0.5) * (2 + 2 * spread);
        depths = max(depths, gather_texels(args.survey.depth, ivec2(seen.size), corner, layer));
    }
    return distance_at_depth(seen, max(largest(depths.xyz), max(depths.w, 1e-30)));
}

// Exposed and premultiplied. What stands before a hit is no part of it: a wide blur only takes a tint from that, but a
// narrow one would show it as specks, and is left out.
vec4 light_at(view seen, vec2 place, int layer, float spread, bool is_beside_cover)
{
    vec2 size = vec2(seen.size);
    if (is_beside_cover) {
        place = floor(place) + 0.5;
        spread *= saturate(spread / (NARROW_SPREAD * size.y) - 1);
    }
    return sample_blurred(args.survey.emission, args.blurred, vec3(place / size, layer), size, spread);
}

vec3 reflect_screen(view seen, ivec3 pixel, float depth, vec3 light)
{
    shading_point at = shading_point_at(seen, pixel, depth);
    ochre_surface surface = load_surface(args.gbuffer, pixel);
    lobe mirror = smoother_lobe(surface, at.to_eye);
    float share = args.strength * saturate((1 - mirror.roughness / args.roughness_limit) / ROUGHNESS_FADE);
    vec3 direction = reflect(-at.to_eye, mirror.normal);
    if (surface.unlit || share == 0 || dot(direction, surface.face_normal) <= 0) return light;

    // Under MSAA every sample's ray looks at the first's layer, which is the one with no gaps.
    int layer = at.pixel.z;
    vec3 position = at.position - seen.offset;
    float reach = 1 / max(args.inverse_distance, 1 / (ENDLESS_PIXELS * pixel_size_at(seen, at.distance)));
    view whole = surveying(seen);
    screen_ray path = project_ray(whole, layer, position, direction, reach);
    screen_hit hit = trace_screen(args.survey, whole, path, direction, args.steps);
    if (hit.certainty == 0) return light;

    vec2 place = place_beside(path, hit.travelled, hit.aside);
    ray sight = ray_through(whole, place);
    float hit_distance = distance_at_depth(whole, hit.depth);
    float gap = distance(sight.origin + hit_distance * sight.direction, position);
    float spread = lobe_angle(mirror, at.to_eye) * gap / pixel_size_at(whole, hit_distance);
    share *= saturate(1 - hit.clearance / max(OUTLINE_SPREADS * spread, 1e-6));
    share *= hit.certainty * saturate((1 - gap * args.inverse_distance) / DISTANCE_FADE) *
             saturate((path.border - hit.travelled) / min(BORDER_FADE * float(whole.size.y), 0.5 * path.border));
    if (!(share > 0)) return light;

    bool is_beside_cover =
        hit.clearance == COVERED || least_distance_near(whole, place, layer, spread) < hit_distance - COVER_SHARE * gap;
    vec4 found = light_at(whole, place, layer, spread, is_beside_cover);
    // Read again, so that the surface takes no registers while the ray is traced.
    surface = load_surface(args.gbuffer, pixel);
    bsdf_terms bsdf = prepare_bsdf(surface, at.to_eye);
    vec3 arriving = share * air_before(seen, at.position, at.to_eye).through;
    // Ambient occlusion dimmed the old reflection, but the ray has seen for itself what is in the way.
    vec3 added = arriving * lobe_albedo(mirror, surface, bsdf) * found.rgb;
    if (args.occlusion != 0) occlude(occlusion_at(args.occlusion, seen, pixel, at.distance), surface, bsdf);
    vec3 taken =
        arriving * lobe_albedo(mirror, surface, bsdf) * found.a * frame.exposure *
        reflection_of(at.position, surface.face_normal, mirror.normal, at.to_eye, mirror.roughness,
                      openness_of(irradiance_at(at.position, surface.normal, OPEN_SKY), surface.normal), OPEN_SKY);
    return max(light - (1 + HALF_EPSILON) * taken, 0.0) + added;
}

void main()
{
    ivec3 pixel = SHADING_PIXEL;
    view seen = camera_of(pixel.z);
    if (!is_inside(seen, pixel.xy)) return;
    float depth = load_depth(args.gbuffer, pixel);
    if (depth == FOLLOWER) return;
    vec4 light = texelFetch(textures[args.lit], pixel, 0);
    if (depth > 0) light.rgb = storable(reflect_screen(seen, pixel, depth, light.rgb));
    imageStore(images[args.result], pixel, light);
}
