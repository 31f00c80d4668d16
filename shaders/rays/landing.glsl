// The surface where a ray has landed, and the rays that leave it.
#ifndef LANDING_GLSL
#define LANDING_GLSL

#include "rays/draws.glsl"
#include "rays/light_sampling.glsl"

struct landing {
    vec3 position;
    vec3 lift; // off the side that is seen
    vec3 bulge;
    float solid_angle; // of its triangle, from where the ray came
};

// `width` is that of the ray's cone there.
ochre_surface land(traced_ray along, ray_hit met, float width, ivec2 pixel, out ochre_point point, out landing at)
{
    ray_draw draw = draw_at(met.draw);
    placed_meshlet placed = place_draw(draw);
    triangle shape = load_corners(placed, indices_of(draw, met.triangle));
    hit where = hit_on(shape, met.weights, along.direction, width);
    where.pixel = vec2(pixel) + 0.5;
    ochre_surface surface = surface_of(placed, shape, where, point);
    at = landing(where.position,
                 point.face_normal * margin_at(where.position, met.distance, draw.span, shape.edges[0], shape.edges[1]),
                 point.face_normal * bulge_at(placed, shape, where.weights, point),
                 solid_angle_of(shape.edges, along.direction, met.distance));
    return surface;
}

// The share of a surface's glow that a ray takes, which had that density. Sampling the lights finds the rest.
vec3 glow_met(light_sources lights, uint material, vec3 glow, landing at, float density, float factor)
{
    bool is_sampled = lights.samples_emitters != 0 && largest(MATERIAL.emissive) > 0 &&
                      !has_flag(MATERIAL.flags, MATERIAL_NO_EMITTER);
    return is_sampled ? glow * share_between(density, glow_density(factor, glow, at.solid_angle)) : glow;
}

// `cosine` is that of the light on the surface's own normal.
traced_ray shadow_ray(landing at, vec3 to_light, float distance, float cosine, bool is_two_sided)
{
    vec3 origin = at.position + (cosine < 0 && is_two_sided ? -at.lift : at.lift);
    if (cosine > 0) origin += at.bulge * terminator_share(cosine);
    if (distance >= FARTHEST_RAY) return traced_ray(origin, distance, to_light, RAY_SHADOW);
    vec3 offset = at.position - origin + distance * to_light;
    return traced_ray(origin, max(length(offset) - 2 * length(at.lift), 0), normalize_or(offset, to_light), RAY_SHADOW);
}

#endif
