#version 460
// Lights what the rays have met of one shader's surfaces: from the cache, and from one light, to which it asks for a
// shadow ray.
#include "lib/prelude.glsl"

#include "live/bounces.glsl"
#include "live/movers.glsl"

// As in the path tracer, a highlight that only a diffuse ray sees is spread.
const float CAUSTIC_ROUGHNESS = 0.45;
const float LEAST_ROUGHNESS = 0.15;

uint number;
uint kind;
dice thrown;
bounce own;
vec3 through;
bool is_mirrored;

uvec2 exposed(vec3 light)
{
    return pack_halves(vec4(storable(through * light * frame.exposure), 0));
}

// A short ray is in a crevice, where the light differs from that of the surfaces round it.
vec4 enclosure_met(traced_ray along, ray_hit met, landing at, vec3 face_normal, vec3 normal)
{
    int level = level_at(at.position);
    if (kind != BOUNCE_CELL && !is_mirrored) level -= int(clamp(float(level) - log2(met.distance), 0, 2));
    uint rank = kind == BOUNCE_CELL ? rank_of_site(frame.cache.cells.at[slot_of(number)].site) - 1 : FIRST_RANK;
    vec3 site = site_near(at.position + at.lift, face_normal, -met.distance * along.direction, level);
    uint slot = request_cell(site, face_normal, level, rank, ray_seed(thrown, ROLL_LIGHT + kind) >> RAY_SEED_SHIFT);
    vec4 light = cached_light(slot, site, face_normal, level);
    return is_mirrored ? smoothed_light(light, site, normal, level) : light;
}

// Returns whether there is a shadow ray.
bool sample_one_light(ochre_surface surface, bsdf_terms bsdf, landing at)
{
    bool is_two_sided = has_lobes(surface) && largest(bsdf.back_diffuse) > 0;
    receiver point = receiver(at.position, surface.normal, is_two_sided, 0, surface.layer);
    light_sample chosen = sample_light(MEMORY.lights, point, weigh_lights(MEMORY.lights, point),
                                       roll(thrown, ROLL_LIGHT).x, roll(thrown, ROLL_LIGHT_POINT));
    float cosine = dot(surface.normal, chosen.to_light);
    vec3 light = chosen.light * reflect_light(surface, bsdf, chosen.to_light);
    if (chosen.density > 0) light *= share_between(chosen.density, max(cosine, 0) / PI);
    if (!(largest(light) > 0)) return false;
    own.pending = exposed(light);
    own.flags |= BOUNCE_SHADOWED;
    traced_ray shadow = shadow_ray(at, chosen.to_light, chosen.distance, cosine, is_two_sided);
    shadow.flags |= ray_seed(thrown, ROLL_LIGHT_POINT + kind);
    MEMORY.rays.at[number] = shadow;
    return true;
}

// What only a map's mean would show is read from a small level of it.
float cone_width(float distance, float blur)
{
    return float(args.results.stride) * pixel_size_at(frame.camera, 2 * distance) + square(blur) * distance;
}

bool meet_surface(traced_ray along, ray_hit met, departure from)
{
    uint material = draw_at(met.draw).material;
    ochre_point point;
    landing at;
    ochre_surface surface = land(along, met, cone_width(met.distance, from.blur), ivec2(0), point, at);
    if (HAS(RAYS_HOLED) && has_flag(MATERIAL.flags, MATERIAL_ADDITIVE)) through *= saturate(surface.alpha);
    vec3 light = glow_met(MEMORY.lights, material, surface.emissive, at, from.density, from.glow_factor);
    if (surface.unlit) {
        own.light = exposed(light + surface.base_color);
        return false;
    }
    float least_roughness = kind == BOUNCE_GLOSS ? max(2 * from.blur, LEAST_ROUGHNESS) : CAUSTIC_ROUGHNESS;
    surface.roughness = max(surface.roughness, least_roughness);
    surface.clearcoat_roughness = max(surface.clearcoat_roughness, least_roughness);
    bsdf_terms bsdf = prepare_bsdf(surface, point.to_eye);
    // The glass that stops a ray is rough, and passes light on much as a leaf does.
    bsdf.back_diffuse += bsdf.refracted;
    float behind = has_lobes(surface) ? largest(bsdf.back_diffuse) : 0;
    float back_chance = behind > 0 ? 0.5 : 0;
    bool is_back = roll(thrown, ROLL_LIGHT).y < back_chance;
    landing side = at;
    if (is_back) {
        side.lift = -at.lift;
        along.direction = reflect(along.direction, point.face_normal);
        met.distance *= 1e-3;
    }
    vec3 normal = is_back ? -surface.normal : surface.normal;
    vec4 enclosure = enclosure_met(along, met, side, is_back ? -point.face_normal : point.face_normal, normal);
    vec3 back_albedo = bsdf.back_diffuse;
    bsdf.back_diffuse = vec3(0);
    vec3 ambient = is_back ? back_albedo * irradiance_at(at.position, normal, enclosure)
                           : reflect_ambient(surface, bsdf, at.position, enclosure, enclosure);
    bsdf.back_diffuse = back_albedo;
    own.light = exposed(light * bsdf.under_coat + ambient / (1 - back_chance));
    return sample_one_light(surface, bsdf, at);
}

bool shade_ray(ray_hit met)
{
    kind = kind_of(number);
    thrown = dice_of(number);
    own = MEMORY.bounces.at[number];
    through = unpack_halves(met.through).rgb;
    departure from = departure_of(own);
    // A mirror's texel meets the same point in every round and is hardly blurred, so its lights are spread over time.
    is_mirrored = kind == BOUNCE_GLOSS && from.blur < LEAST_ROUGHNESS;
    if (is_mirrored) {
        ivec2 place = in_picture(texel_of(number) * int(args.results.stride));
        thrown = dice(hash(place.x | place.y << 16), args.round);
    }
    traced_ray along = traced_ray(vec3(0), 0, unpack_direction(own.way), 0);
    bool has_shadow_ray = false;
    if (met.draw != NO_DRAW) {
        own.way = floatBitsToUint(met.distance);
        ray_draw draw = draw_at(met.draw);
        if (kind != BOUNCE_CELL && has_moved(instance_reader(draw.placement), draw.mesh)) own.flags |= BOUNCE_MET_MOVER;
        has_shadow_ray = meet_surface(along, met, from);
    } else {
        own = bounce(exposed(ambient_radiance(along.direction, from.blur)), own.light,
                     own.flags | (through == vec3(1) ? BOUNCE_ESCAPED : 0), floatBitsToUint(FARTHEST_RAY));
    }
    MEMORY.bounces.at[number] = own;
    return has_shadow_ray;
}

void shade_rays(uint group)
{
    uint job = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    uint count = args.counts.at[0];
    number = MEMORY.queue.at[min(job, count - 1)];
    ray_hit met = MEMORY.hits.at[number];
    uint slot = 0;
    // Another shader's kernel may have put a shadow ray in the hit's place.
    bool is_waiting =
        job < count && !(HAS(FEATURE_CUSTOM) && has_flag(MEMORY.bounces.at[number].flags, BOUNCE_SHADOWED));
    if (HAS(FEATURE_CUSTOM) && is_waiting && met.draw != NO_DRAW)
        slot = frame.materials.at[draw_at(met.draw).material].shader_slot;
    bool has_shadow_ray = is_waiting && slot == args.shader_slot && shade_ray(met);
    enqueue(uint_pointer(uint64_t(MEMORY.shadow_queue)), ELEMENT(uint, args.counts, QUEUE_COUNTS_WORDS), has_shadow_ray,
            number);
}

void main()
{
    RUN_JOBS((args.counts.at[0] + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, shade_rays);
}
