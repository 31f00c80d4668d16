#version 460
// Where a smooth surface's mirror ray meets something on the screen, swaps that for the reflection that it was lit
// with.
#include "lib/prelude.glsl"
#include "shared/reflections.h"

#include "lib/blurred.glsl"
#include "lib/lighting.glsl"
#include "lib/occlusion.glsl"
#include "lib/samples.glsl"
#include "lib/screen_ray.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = SHADING_ROWS) in;
ARGS(reflections_args);

// Over what share of the roughness limit, of the distance, and of the screen's height a reflection fades away.
const float ROUGHNESS_FADE = 0.25;
const float DISTANCE_FADE = 0.2;
const float BORDER_FADE = 0.08;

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
    if (is_layered(surface) && surface.clearcoat > 0 && surface.clearcoat_roughness < surface.roughness)
        return lobe(surface.clearcoat_normal, surface.clearcoat_roughness, true);
    return lobe(reflecting_normal(surface, to_eye), surface.roughness, false);
}

vec3 lobe_albedo(lobe mirror, ochre_surface surface, response answer)
{
    return (mirror.is_coat ? vec3(answer.coat_albedo) : answer.specular) * surface.occlusion;
}

// Exposed and premultiplied. Half of a GGX lobe lies within 2 alpha / sqrt(3) of the mirror ray in the plane of
// incidence, and within that times the cosine across it.
vec4 light_at_hit(view seen, int layer, screen_hit hit, float gap, lobe mirror, vec3 to_eye)
{
    float angle = 2 * square(mirror.roughness) * sqrt(facing(mirror.normal, to_eye) / 3);
    float spread = angle * gap / pixel_size_at(seen, dot(hit.position, seen.forward));
    vec2 size = vec2(seen.size);
    return sample_blurred(args.lit, args.blurred, vec3(hit.pixel / size, layer), size, spread);
}

vec3 reflect_screen(view seen, ivec3 pixel, float depth, vec3 light)
{
    site at = site_at(seen, pixel, depth);
    ochre_surface surface = load_surface(args.gbuffer, pixel);
    lobe mirror = smoother_lobe(surface, at.to_eye);
    float share = args.strength * saturate((1 - mirror.roughness / args.roughness_limit) / ROUGHNESS_FADE);
    vec3 direction = reflect(-at.to_eye, mirror.normal);
    if (surface.unlit || share == 0 || dot(direction, surface.face_normal) <= 0) return light;

    // Under MSAA every sample's ray looks at the first's layer, which is the one with no gaps.
    int layer = HAS(FEATURE_MANY_CAMERAS) ? pixel.z : 0;
    vec3 position = at.position - seen.offset;
    float reach = 1 / max(args.inverse_distance, 1 / (ENDLESS_PIXELS * pixel_size_at(seen, at.distance)));
    screen_ray path = project_ray(seen, layer, position, direction, reach);
    screen_hit hit = trace_screen(args.gbuffer, seen, path, direction, args.steps);
    float gap = distance(hit.position, position);
    share *= hit.certainty * saturate((1 - gap * args.inverse_distance) / DISTANCE_FADE) *
             saturate((path.border - hit.travelled) / min(BORDER_FADE * float(seen.size.y), 0.5 * path.border));
    if (!(share > 0)) return light;

    vec4 found = light_at_hit(seen, layer, hit, gap, mirror, at.to_eye);
    // Read again, so that the surface takes no registers while the ray is traced.
    surface = load_surface(args.gbuffer, pixel);
    response answer = respond(surface, at.to_eye);
    vec3 arriving = share * air_before(seen, at.position, at.to_eye).through;
    // Ambient occlusion dimmed the old reflection, but the ray has seen for itself what is in the way.
    vec3 added = arriving * lobe_albedo(mirror, surface, answer) * found.rgb;
    if (args.occlusion != 0) occlude(occlusion_at(args.occlusion, seen, pixel, at.distance), surface, answer);
    vec3 taken = arriving * lobe_albedo(mirror, surface, answer) * found.a * frame.exposure *
                 reflection_of(at.position, surface.face_normal, mirror.normal, at.to_eye, mirror.roughness);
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
