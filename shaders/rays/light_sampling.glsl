// Chooses one light for a point: a sun, the light from all round, or a leaf of the light tree.
#ifndef LIGHT_SAMPLING_GLSL
#define LIGHT_SAMPLING_GLSL

#include "lighting/lights.glsl"
#include "rays/sky_sampling.glsl"
#include "surface/material.glsl"

struct receiver {
    vec3 position;
    vec3 normal;
    bool is_two_sided;
    uint camera;
    uint layer;
};

// How much of a light's height above the horizon counts, at most.
float most_cosine(receiver at, vec3 to_light, float sine)
{
    float cosine = dot(at.normal, to_light);
    return saturate((at.is_two_sided ? abs(cosine) : cosine) + sine);
}

// About what it sends to the point. Conty Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree
// Splitting", 2018.
float importance_of(light_node node, receiver at)
{
    vec3 offset = node.center - at.position;
    float distance = max(length(offset), 1e-10);
    float fade = saturate(1 - square(square(max(distance - node.radius, 0) / node.range)));
    if (node.is_spot != 0) {
        vec4 cone = frame.lights.at[node.source].cone;
        fade *= saturate(cone.w - dot(cone.xyz, offset) / distance);
    }
    return node.intensity * fade * most_cosine(at, offset / distance, node.radius / distance) /
           max(square(distance), square(node.radius) / 4);
}

// Its chance is zero if no light reaches the point.
light_node choose_leaf(light_sources lights, receiver at, float random, out float chance)
{
    uint last = lights.leaf_count - 1;
    uint first = NODE_WIDTH;
    uint index = 0;
    uint place = 0;
    chance = 1;
    for (int shift = max(findMSB(last), 0) / 3 * 3; shift >= 0; shift -= 3) {
        float importances[NODE_WIDTH];
        float total = 0;
        for_unrolled (uint i = 0; i < NODE_WIDTH; i++) {
            importances[i] = importance_of(lights.nodes.at[first + NODE_WIDTH * index + i], at);
            total += importances[i];
        }
        float left = random * total;
        float share = 0;
        uint child = 0;
        for_unrolled (uint i = 0; i < NODE_WIDTH; i++) {
            if (importances[i] > 0 && left >= 0) {
                child = i;
                share = importances[i] / total;
                random = min(left / importances[i], 1 - exp2(-24.0));
            }
            left -= importances[i];
        }
        chance *= share;
        index = NODE_WIDTH * index + child;
        place = first + index;
        first += (last >> shift) / NODE_WIDTH * NODE_WIDTH + NODE_WIDTH;
    }
    return lights.nodes.at[place];
}

float sun_importance(uint index, receiver at)
{
    if (is_ignored(at.layer, frame.suns[index].ignored_layers)) return 0;
    return largest(frame.suns[index].color) * most_cosine(at, frame.suns[index].to_light, frame.suns[index].radius);
}

// Of the suns, the sky and the tree.
struct light_choice {
    vec3 importances;
    vec3 chances;
};

// The brightest kind is often the one in shadow, so each kind that could reach the point gets a fair part.
light_choice weigh_lights(light_sources lights, receiver at)
{
    const float SKY_SHARE = 0.25; // of the light from all round, that which an upright surface takes
    vec3 importances = vec3(0, SKY_SHARE * sky_total(lights), 0);
    for (uint i = 0; i < frame.sun_count; i++)
        importances.x += sun_importance(i, at);
    if (HAS(FEATURE_LOCAL_LIGHTS)) importances.z = importance_of(lights.nodes.at[0], at);
    vec3 roots = sqrt(sqrt(importances));
    return light_choice(importances, roots / max(roots.x + roots.y + roots.z, 1e-20));
}

// For glow_density.
float glow_factor(light_choice choice)
{
    return choice.importances.z > 0 ? choice.chances.z / choice.importances.z : 0;
}

// About that with which a triangle is sampled: no more than if it were always chosen. Multiple importance sampling
// needs only that both ways of finding the triangle agree on this.
float glow_density(float factor, vec3 radiance, float solid_angle)
{
    const float MOST_CHANCE = 0.25;
    return min(factor * largest(radiance), MOST_CHANCE / max(solid_angle, 1e-30));
}

// Were all of the triangle as far off as one point of it, and at that slant.
float solid_angle_of(vec3 edges[2], vec3 direction, float distance)
{
    return abs(dot(cross(edges[0], edges[1]), direction)) / (2 * square(distance));
}

struct light_sample {
    vec3 to_light;
    float distance;
    vec3 light;    // over the density with which it was chosen
    float density; // for multiple importance sampling; zero for a light that no path can hit
    uint face;     // one more than the number of a lamp that has one
};

const light_sample NO_LIGHT = light_sample(vec3(0, 0, 1), 0, vec3(0), 0, 0);

// Evenly over a disc that faces along `axis`.
vec3 point_on_disc(vec3 axis, float radius, vec2 random)
{
    return basis_around(axis) * vec3(radius * sqrt(random.x) * vec2(cos(2 * PI * random.y), sin(2 * PI * random.y)), 0);
}

vec3 towards_sun(uint index, vec2 random)
{
    vec3 middle = frame.suns[index].to_light;
    return normalize(middle + point_on_disc(middle, tan(frame.suns[index].radius), random));
}

light_sample sample_sun(receiver at, float total, float choice, vec2 random)
{
    uint index = 0;
    float importance = 0;
    float left = choice * total;
    for (uint i = 0; i < frame.sun_count; i++) {
        float own = sun_importance(i, at);
        if (own > 0 && left >= 0) {
            index = i;
            importance = own;
        }
        left -= own;
    }
    incident_light sun = sun_incidence(index, at.camera, at.position);
    return light_sample(towards_sun(index, random), FARTHEST_RAY, sun.color * sun.through_air * (total / importance), 0,
                        0);
}

// Where a shadow ray goes.
vec3 point_on_lamp(local_light lamp, vec3 from, vec2 random)
{
    if (has_face(lamp)) return point_on_face(lamp, random);
    return lamp.position + point_on_disc(normalize_or(lamp.position - from, vec3(0, 0, 1)), lamp.radius, random);
}

float face_density(local_light lamp, vec3 to_light, float distance)
{
    return square(distance) / (face_area(lamp) * max(-dot(to_light, lamp.cone.xyz), 1e-10));
}

// So that a shadow ray ends before the surface that a light lies on, at any slant.
const float SHORT_BY = 1e-3;

light_sample sample_lamp(uint index, receiver at, vec2 random)
{
    local_light lamp = frame.lights.at[index];
    if (is_ignored(at.layer, lamp.ignored_layers)) return NO_LIGHT;
    vec3 offset = point_on_lamp(lamp, at.position, random) - at.position;
    vec3 to_light = normalize_or(offset, at.normal);
    if (has_face(lamp))
        return light_sample(to_light, length(offset) * (1 - SHORT_BY),
                            face_radiance(lamp, at.position - lamp.position) /
                                max(face_density(lamp, to_light, length(offset)), 1e-10),
                            0, index + 1);
    incident_light incident = local_incidence(lamp, plain_surface(lamp.position - at.position), at.position);
    return light_sample(to_light, length(offset), incident.color * incident.falloff, 0, 0);
}

// Heitz, "A Low-Distortion Map Between Triangle and Square", 2019.
vec2 point_in_triangle(vec2 random)
{
    float shift = min(random.x, random.y) / 2;
    return random - shift;
}

light_sample sample_emitter(emitter glowing, receiver at, vec2 random, float factor)
{
    vec2 weights = point_in_triangle(random);
    vec3 offset = glowing.corner + mat2x3(glowing.edges[0], glowing.edges[1]) * weights - at.position;
    float distance = length(offset);
    if (!(distance > 1e-15)) return NO_LIGHT;
    vec3 to_light = offset / distance;
    float solid_angle = solid_angle_of(glowing.edges, to_light, distance);

    uint material = glowing.material;
    vec2 uv = mat3x2(glowing.uvs[0], glowing.uvs[1], glowing.uvs[2]) * vec3(1 - weights.x - weights.y, weights);
    vec3 radiance = MATERIAL.emissive;
    if (has_map(material, MAP_EMISSIVE))
        radiance *= sample_placed(MATERIAL.maps[MAP_EMISSIVE], uv, vec2(0), vec2(0)).rgb;
    return light_sample(to_light, distance * (1 - SHORT_BY), radiance * solid_angle,
                        glow_density(factor, radiance, solid_angle), 0);
}

light_sample sample_light(light_sources lights, receiver at, light_choice kinds, float choice, vec2 random)
{
    light_sample chosen = NO_LIGHT;
    float chance = 0;
    if (choose(kinds.chances.x, choice)) {
        chosen = sample_sun(at, kinds.importances.x, choice, random);
        chance = kinds.chances.x;
    } else if (kinds.chances.y > 0 && choose(kinds.chances.y / (kinds.chances.y + kinds.chances.z), choice)) {
        vec3 to_light = sample_sky(lights, random, chance);
        chance *= kinds.chances.y;
        chosen = light_sample(to_light, FARTHEST_RAY, surroundings(to_light, 0), chance, 0);
    } else if (HAS(FEATURE_LOCAL_LIGHTS) && kinds.chances.z > 0) {
        light_node leaf = choose_leaf(lights, at, choice, chance);
        chance *= kinds.chances.z;
        if (chance > 0 && leaf.source < frame.light_count) chosen = sample_lamp(leaf.source, at, random);
        if (chance > 0 && leaf.source >= frame.light_count)
            chosen =
                sample_emitter(lights.emitters.at[leaf.source - frame.light_count], at, random, glow_factor(kinds));
    }
    chosen.light = chance > 0 ? chosen.light / chance : vec3(0);
    return chosen;
}

// Veach's power heuristic.
float share_between(float own_density, float other_density)
{
    return own_density > 0 ? 1 / (1 + square(min(other_density / own_density, 1e15))) : 1;
}

#endif
