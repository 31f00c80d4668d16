// Lights a surface with its world's environment and lights. Shadows are rays.
#ifndef WORLD_LIGHTING_GLSL
#define WORLD_LIGHTING_GLSL

#include "rays/landing.glsl"
#include "rays/stopping.glsl"

bool is_closed(uint draw)
{
    return has_flag(frame.meshes.at[draw_at(draw).mesh].flags, MESH_SOLID);
}

// As in a shadow map, a closed mesh does not hide a lamp within it: only the way out of one stops the ray.
bool enters_bulb()
{
    if (found.draw == NO_DRAW || !has_flag(sought.flags, RAY_SHADOW) || sought.reach >= FARTHEST_RAY) return false;
    tree_box box = tree_box_reader(TABLES.object_boxes).at[found.draw];
    vec3 lamp = sought.origin + sought.reach * sought.direction;
    if (clamp(lamp, box.low, box.high) != lamp || !is_closed(found.draw) || is_back(found, draw_at(found.draw).flags))
        return false;
    pass_found(vec3(1));
    return true;
}

void search_on()
{
    do {
        begin_search();
        while (is_searching)
            advance_search();
    } while (goes_on() || enters_bulb());
}

// What a light adds if its ray gets through. These wait until the surface is done with, so that a search and a
// material do not need registers at once.
struct shadow_test {
    traced_ray along;
    vec3 light;
};

shadow_test shadow_tests[WAITING_SHADOWS];
uint shadow_test_count = 0;

vec3 run_shadow_tests()
{
    vec3 total = vec3(0);
    while (shadow_test_count != 0) {
        traced_ray along = shadow_tests[--shadow_test_count].along;
        along.flags = RAY_SHADOW; // so that the compiler knows
        cast_ray(along);
        search_on();
        if (found.draw == NO_DRAW) total += through * shadow_tests[shadow_test_count].light;
    }
    return total;
}

// Returns the part that no shadow can take away, and leaves a test for the rest.
vec3 reflect_world_light(world_light light, ochre_surface surface, bsdf_terms bsdf, landing at)
{
    mat3 turn = mat3(CAMERA.right, -CAMERA.down, -CAMERA.forward);
    if (light.is_headlight != 0) move_light(light.local, turn, CAMERA.origin + turn * light.local.position);
    vec3 offset = light.local.position - at.position;
    vec3 to_light = light.is_directional != 0 ? -light.local.cone.xyz : normalize_or(offset, surface.normal);
    vec3 reflected;
    if (has_face(light.local)) {
        reflected = reflect_face(light.local, surface, bsdf, at.position);
    } else {
        incident_light incident = incident_light(to_light, light.local.color, 1, vec3(1));
        if (light.is_directional == 0) incident = local_incidence(light.local, surface, at.position);
        if (incident.falloff == 0 || !catches_light(surface, to_light)) return vec3(0);
        reflected = reflect_incident(surface, bsdf, incident, 1);
    }
    if (light.shadow_lightness == 1 || !(largest(reflected) > 0)) return reflected;

    // Light that comes through a translucent surface is looked for where it went in.
    float cosine = dot(surface.normal, to_light);
    bool is_translucent = has_lobes(surface) && surface.diffuse_transmission > 0;
    if (is_translucent && cosine < 0) at.position += to_light * surface.thickness;
    float distance = light.is_directional != 0 ? FARTHEST_RAY : length(offset);
    shadow_tests[shadow_test_count++] = shadow_test(shadow_ray(at, to_light, distance, cosine, is_translucent),
                                                    reflected * (1 - light.shadow_lightness));
    return reflected * light.shadow_lightness;
}

// All that leaves the surface towards the eye, but for what refracts through it. It takes over the search.
vec3 shade_in_world(uint place, ochre_surface surface, bsdf_terms bsdf, landing at)
{
    if (surface.unlit) return surface.base_color + surface.emissive;
    vec3 total = surface.emissive * bsdf.under_coat + reflect_ambient(surface, bsdf, at.position, OPEN_SKY, OPEN_SKY);
    world_light_reader lights = READ_ELEMENT(world_light, TABLES.placed_lights, place * (TABLES.light_count + 1));
    for_rolled (uint i = 0; i < ENVIRONMENT.light_count; i++) {
        if (HAS(WORLDS_MANY_LIGHTS) && shadow_test_count == WAITING_SHADOWS) total += run_shadow_tests();
        total += reflect_world_light(lights.at[i], surface, bsdf, at);
    }
    return total + run_shadow_tests();
}

#endif
