// Lights a surface in a picture, with the lights of its cluster and their shadow maps. Opaque pixels, transparent
// fragments and light volumes all come here.
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL

#include "lighting/clusters.glsl"
#include "lighting/lights.glsl"
#include "shadows/shadows.glsl"

// A team must be together again after each light, though its threads branch apart inside it.
#ifndef SHADES_FRAGMENTS
#extension GL_EXT_maximal_reconvergence : require
void main() [[maximally_reconverges]];
#endif

// Where the surface being lit is.
struct shading_point {
    ivec3 pixel;    // and camera
    vec3 position;  // from the first camera's origin
    float distance; // along the camera's axis
    vec3 to_eye;
};

shading_point shading_point_at(view seen, ivec3 pixel, float depth)
{
    ray sight = ray_through(seen, vec2(pixel.xy) + 0.5);
    float distance = distance_at_depth(seen, depth);
    return shading_point(ivec3(pixel.xy, camera_in(pixel.z)), sight.origin + distance * sight.direction + seen.offset,
                         distance, -normalize(sight.direction));
}

// Where light grazes a coarse mesh, the point rises onto the curved surface, or its facets would shadow one another.
// Light that comes through a translucent surface is looked up where it went in.
void shadow_receiver(ochre_surface surface, vec3 to_light, inout vec3 position, out vec3 normal)
{
    normal = surface.face_normal;
    float cosine = dot(surface.normal, to_light);
    if (!has_lobes(surface) || surface.diffuse_transmission == 0 || cosine > 0) {
        position += normal * surface.bulge * terminator_share(cosine);
        return;
    }
    position += to_light * surface.thickness;
    normal = -normal;
}

vec3 reflect_sun(uint index, ochre_surface surface, bsdf_terms bsdf, shading_point at)
{
    directional_light sun = frame.suns[index];
    if (!catches_light(surface, sun.to_light) || is_ignored(surface.layer, sun.ignored_layers)) return vec3(0);
    float lit = 1;
    if (HAS(FEATURE_SHADOWS) && sun.cascade_count != 0) {
        vec3 normal;
        shadow_receiver(surface, sun.to_light, at.position, normal);
        lit = sun_shadow(sun, at.position, normal, at.distance);
    }
    if (surface.shades_itself && is_leading_sun(index, HAS(FEATURE_LIVE)))
        lit = HAS(FEATURE_LIVE) ? 0 : min(lit, mix(1, sun.shadow_lightness, shadow_strength(sun, at.distance)));
    return reflect_incident(surface, bsdf, sun_incidence(index, at.pixel.z, at.position), lit);
}

vec3 reflect_local_light(uint index, ochre_surface surface, bsdf_terms bsdf, shading_point at)
{
    local_light light = frame.lights.at[index];
    if (HAS(FEATURE_AREA_LIGHTS) && is_ignored(surface.layer, light.ignored_layers)) return vec3(0);
    incident_light incident =
        local_incidence(light, surface, at.position, pixel_size_at(camera_of(at.pixel.z), at.distance));
    if (has_face(light)) incident.to_light = normalize_or(light.position - at.position, surface.normal);
    if (has_face(light) ? face_radiance(light, at.position - light.position) == vec3(0) : incident.falloff == 0)
        return vec3(0);

    float lit = 1;
    if (HAS(FEATURE_SHADOWS) && has_flag(light.shape, LIGHT_SHADOWED)) {
        vec3 normal;
        shadow_receiver(surface, incident.to_light, at.position, normal);
        lit = local_shadow(light.shape, at.position, normal, incident.to_light);
    }
    if (has_face(light)) return lit * reflect_face(light, surface, bsdf, at.position);
    return reflect_incident(surface, bsdf, incident, lit);
}

// The three masks that a point's lights are all in.
uvec3 masks_at(shading_point at, uint nearest_slice, uint farthest_slice)
{
    uvec2 tile = uvec2(at.pixel.xy) / LIGHT_TILE_SIDE;
    return uvec3(light_mask(at.pixel.z, tile.y * frame.light_tiles.x + tile.x),
                 light_mask(at.pixel.z, light_tile_count() + farthest_slice),
                 light_mask(at.pixel.z, light_tile_count() + light_slice_count() + nearest_slice));
}

uint lights_in(uvec3 masks, uint word)
{
    uint_reader words = uint_reader(frame.light_masks);
    return words.at[masks.x + word] & words.at[masks.y + word] & words.at[masks.z + word];
}

// In the order in which they were added, so that the sum is the same in every run. The threads of a subgroup lie in
// one tile: they read its masks between them, and then take each light together.
vec3 reflect_cluster(ochre_surface surface, bsdf_terms bsdf, shading_point at)
{
    uint slice = light_slice(at.distance);
    uvec3 masks = masks_at(at, TEAM_MIN(slice), TEAM_MAX(slice));
    vec3 total = vec3(0);
    uint rank = TEAM_RANK;
    uint team_size = TEAM_SIZE;
    for (uint round = 0; round < frame.light_words; round += team_size) {
        uint word = round + rank;
        uint own = word < frame.light_words ? lights_in(masks, word) : 0;
        for (uvec2 lanes = TEAM_BALLOT(own != 0); lanes != uvec2(0);) {
            uint lane = take_lowest(lanes);
            uint first = 32 * TEAM_READ(word, lane);
            // The bound is for lavapipe, which may load once more after the last thread has left.
            for (uint bits = TEAM_READ(own, lane); bits != 0; bits &= bits - 1)
                total += reflect_local_light(min(first + findLSB(bits), frame.light_count - 1), surface, bsdf, at);
        }
    }
    return total;
}

// What rays have found round a surface.
struct live_light {
    vec4 matte; // enclosures
    vec4 gloss;
    vec3 suns; // the share of each kind of light that arrives
    vec3 lamps;
};

const live_light NO_LIVE_LIGHT = live_light(OPEN_SKY, OPEN_SKY, vec3(1), vec3(1));

// All that leaves the surface towards the eye, but for what refracts through it.
vec3 shade(ochre_surface surface, bsdf_terms bsdf, shading_point at, uint sun_count, live_light live)
{
    if (surface.unlit) return surface.base_color + surface.emissive;
    vec3 total =
        surface.emissive * bsdf.under_coat + reflect_ambient(surface, bsdf, at.position, live.matte, live.gloss);
    if (HAS(FEATURE_MANY_CAMERAS)) {
        bsdf.alpha = max(bsdf.alpha, frame.least_alpha);
        surface.clearcoat_roughness = max(surface.clearcoat_roughness, sqrt(frame.least_alpha));
    }
    for (uint i = 0; i < sun_count; i++)
        total += live.suns * reflect_sun(i, surface, bsdf, at);
    if (HAS(FEATURE_LOCAL_LIGHTS)) total += live.lamps * reflect_cluster(surface, bsdf, at);
    return total;
}

#endif
