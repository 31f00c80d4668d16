#version 460
// Takes each path that has met one shader's surfaces, or nothing, one step further: it gathers the light that is
// there, asks for a shadow ray to one light, and chooses where to go next.
#include "lib/prelude.glsl"

#include "lighting/backdrop.glsl"
#include "lighting/scatter.glsl"
#include "rays/landing.glsl"
#include "rays/passing.glsl"
#include "rays/paths.glsl"
#include "surface/decal.glsl"

// A path's own samples cover its pixel, so each needs a sharper texture than the pixel would.
const float CONE_PIXELS = 0.35;

// After a rough bounce, nothing is smoother than this. That spreads a caustic's few bright paths into a soft patch.
const float CAUSTIC_ROUGHNESS = 0.35;
const float MIRROR_ROUGHNESS = 0.12;
const uint SURE_BOUNCES = 2;

uint path;
path_name name;
path_state state;
mat3 gathered; // by this step, in each channel

bool is_unbiased()
{
    return SETTINGS.is_unbiased != 0;
}

void gather(vec3 light)
{
    gathered += by_channel(state.weight * light, !has_flag(state.flags, PATH_GUIDED), state.matte_share);
}

void keep_gathered()
{
    for_unrolled (uint channel = 0; channel < CHANNEL_COUNT; channel++)
        if (gathered[channel] != vec3(0)) args.yields.at[path].light[channel].rgb += gathered[channel];
}

float pixel_angle(view seen)
{
    return has_flag(seen.flags, VIEW_ORTHOGRAPHIC) ? 0 : seen.pixel_size;
}

void begin_step(view seen)
{
    if (args.bounce == 0) {
        float width = CONE_PIXELS * pixel_size_at(seen, -seen.planes[4].w);
        state = path_state(vec3(1), 0, vec3(0), 0, 0, 0, width, 0, 0, 0, 0, 0);
        args.yields.at[path] =
            path_yield(vec4[](vec4(0), vec4(0), vec4(0)), uvec2[](uvec2(0), uvec2(0)), uvec2(0), 0, 0);
        gathered = mat3(0);
        return;
    }
    state = args.states.at[path];
    gathered = pending_light(path, state);
    state.flags &= ~(PATH_SHADOWED | PATH_PENDS_SEEN);
}

void escape(view seen, traced_ray along)
{
    vec3 direction = along.direction;
    if (has_volumetric_fog() && args.bounce == 0) {
        scattering fog = fog_towards(seen, along.origin - seen.offset + FOG.reach * direction, ENDLESS);
        gather(fog.light);
        state.weight *= fog.through;
    }
    bool is_behind = !has_flag(state.flags, PATH_TURNED);
    if (is_behind && !HAS(FEATURE_BACKDROP)) {
        args.yields.at[path].background = pack_halves(vec4(state.weight, 0));
        return;
    }
    // Nothing has scattered it, so it sees as sharply as a camera. A mirror shows the sun as a highlight already.
    bool is_sharp = !has_flag(state.flags, frame.sky.is_set != 0 ? PATH_GUIDED : PATH_BENT);
    uint shown = is_behind ? SHOWS_DISCS : SHOWS_STARS;
    vec3 light =
        is_sharp ? backdrop_towards(seen.offset, direction, pixel_angle(seen), shown) : surroundings(direction, 0);
    if (state.density > 0 && state.sky_share > 0)
        light *= share_between(state.density, state.sky_share * sky_density(SETTINGS.lights, direction));
    gather(light);
}

void paint_decals(ochre_point point, inout ochre_surface surface)
{
    vec3 bare_normal = surface.normal;
    for (uint i = 0; i < SETTINGS.decal_count; i++) {
        decal_reader one = READ_ELEMENT(decal, SETTINGS.decals, min(i, SETTINGS.decal_count - 1));
        vec3 in_box = (point.relative_position - (one.at[0].center - frame.camera.origin)) * box_axes(one);
        if (largest(abs(in_box)) > 0.5) continue;
        paint(one, decal_point(one, mat2x3(point.position_dx, point.position_dy), bare_normal, in_box), surface);
    }
}

// The path takes one wavelength, from red to blue, and stands for the colours near it.
float disperse(float ior, float dispersion)
{
    float place = random_pair(name, PAIR_COLOR).x;
    vec3 roots = vec3(square(1 - place), place * (1 - place), square(place));
    if (!has_flag(state.flags, PATH_ONE_COLOR)) state.weight *= vec3(5, 30, 5) * roots * roots;
    state.flags |= PATH_ONE_COLOR;
    // Red and blue have their means a sixth of the way from the ends.
    return ior + 1.5 * (place - 0.5) * (ior - 1) * dispersion / 20;
}

scatterer scatterer_at(uint material, ochre_surface surface, ochre_point point)
{
    const float LEAST_IOR = 1.001;
    const float MOST_IOR = 100; // glTF writes infinity as zero
    uint kind = GLASS_THIN;
    float ior = MATERIAL.ior >= 1 ? clamp(MATERIAL.ior, LEAST_IOR, MOST_IOR) : MOST_IOR;
    bool is_clear = surface.roughness < CLEAR_ROUGHNESS;
    if (HAS(FEATURE_TRANSMISSION) && MATERIAL.transmission > 0 && MATERIAL.thickness > 0) {
        if (point.front_facing || state.flags >> PATH_DEPTH_SHIFT != 0)
            kind = point.front_facing ? GLASS_ENTERED : GLASS_LEFT;
        if (kind != GLASS_THIN && MATERIAL.dispersion > 0) ior = max(disperse(ior, MATERIAL.dispersion), LEAST_IOR);
    }
    float own_roughness = surface.roughness;
    surface.roughness = max(surface.roughness, state.roughness);
    surface.clearcoat_roughness = max(surface.clearcoat_roughness, state.roughness);
    scatterer one = prepare_scatterer(surface, point.to_eye, kind, ior, is_clear, !has_flag(state.flags, PATH_GUIDED));
    if (is_clear && surface.roughness > own_roughness) one.pane.alpha = max(square(own_roughness), 1e-6);
    return one;
}

// The denoiser sees through mirrors and clear glass to what they show. Returns whether this surface guides it.
bool guides_denoiser(scatterer one)
{
    const float MOST_MATTE = 0.1;
    bool is_mirror =
        largest(one.matte_albedo) < MOST_MATTE * largest(one.gloss_albedo) && one.surface.roughness < MIRROR_ROUGHNESS;
    if (is_mirror || has_flag(state.flags, PATH_GUIDED)) return false;
    state.flags |= PATH_GUIDED;
    args.yields.at[path].albedos = uvec2[](pack_halves(vec4(state.weight * one.matte_albedo, 0)),
                                           pack_halves(vec4(state.weight * one.gloss_albedo, 0)));
    args.yields.at[path].normal = pack_direction(one.surface.normal);
    args.yields.at[path].distance = state.travelled;
    return true;
}

// No path can hit a lamp's face, and few of its points lie in a narrow lobe. So half the time the lobe chooses the
// point.
void aim_at_face(scatterer one, vec3 position, inout light_sample chosen)
{
    local_light lamp = frame.lights.at[chosen.face - 1];
    float distance = chosen.distance / (1 - SHORT_BY);
    chosen.light *= face_density(lamp, chosen.to_light, distance);
    float choice = random_pair(name, PAIR_LIGHT).y;
    if (choose(0.5, choice)) {
        scatter_sample lobe = sample_scatter(one, random_pair(name, PAIR_LIGHT_POINT), choice);
        chosen.to_light = lobe.to_light;
        distance = lobe.density > 0 ? distance_to_face(lamp, position, lobe.to_light) : 0;
        chosen.distance = distance * (1 - SHORT_BY);
    }
    float density = (face_density(lamp, chosen.to_light, distance) + scatter_density(one, chosen.to_light)) / 2;
    chosen.light = distance > 0 ? chosen.light / density : vec3(0);
}

// Returns whether there is a shadow ray.
bool sample_one_light(scatterer one, landing at, light_choice kinds, receiver point, bool is_guide)
{
    light_sample chosen = sample_light(SETTINGS.lights, point, kinds, random_pair(name, PAIR_LIGHT).x,
                                       random_pair(name, PAIR_LIGHT_POINT));
    if (HAS(FEATURE_AREA_LIGHTS) && chosen.face != 0) aim_at_face(one, at.position, chosen);
    if (largest(chosen.light) == 0) return false;
    if (chosen.density == 0) {
        one.terms.alpha = max(one.terms.alpha, frame.least_alpha);
        one.surface.clearcoat_roughness = max(one.surface.clearcoat_roughness, sqrt(frame.least_alpha));
    }
    vec3 value = evaluate_scatter(one, chosen.to_light);
    state.pending = state.weight * chosen.light * value;
    if (!(largest(state.pending) > 0)) return false;
    state.pending_share = is_guide ? pack_bytes(vec4(matte_share(one, chosen.to_light, value), 0)) : state.matte_share;
    if (chosen.density > 0) state.pending *= share_between(chosen.density, scatter_density(one, chosen.to_light));

    bool is_exact = is_unbiased() && chosen.density > 0;
    if (is_exact) at.bulge = vec3(0);
    traced_ray shadow =
        shadow_ray(at, chosen.to_light, chosen.distance, dot(one.surface.normal, chosen.to_light), is_two_sided(one));
    shadow.flags |= (is_exact ? RAY_THIN_GLASS : 0) | ray_seed(name, 2 * args.bounce + 1);
    args.rays.at[2 * path + 1] = shadow;
    state.flags |= PATH_SHADOWED | (has_flag(state.flags, PATH_GUIDED) ? 0 : PATH_PENDS_SEEN);
    return true;
}

void cross_boundary(uint material, uint kind)
{
    if (kind == GLASS_THIN) return;
    state.flags += kind == GLASS_ENTERED ? 1u << PATH_DEPTH_SHIFT : -(1u << PATH_DEPTH_SHIFT);
    if (kind == GLASS_ENTERED) state.medium = material;
}

// Returns whether the path goes on.
bool scatter_path(uint material, scatterer one, landing at, light_choice kinds, bool is_guide)
{
    vec2 choices = random_pair(name, PAIR_LOBE_AND_FATE);
    scatter_sample chosen = sample_scatter(one, random_pair(name, PAIR_DIRECTION), choices.x);
    state.weight *= chosen.weight;
    if (is_guide) state.matte_share = pack_bytes(vec4(chosen.matte_share, 0));
    bool is_glass = HAS(FEATURE_TRANSMISSION) && chosen.lobe == LOBE_GLASS;
    if (is_glass && chosen.goes_through) cross_boundary(material, one.pane.kind);
    state.flags |= PATH_BENT | (is_glass && (chosen.goes_through || one.pane.kind == GLASS_LEFT) ? 0 : PATH_TURNED);
    if (chosen.density > 0) state.flags += 1u << PATH_ROUGH_SHIFT;
    // Past clear glass, the light that the surface before it sampled is still the same light.
    if (chosen.density > 0 || (is_unbiased() && one.pane.kind != GLASS_THIN)) {
        state.density = chosen.density;
        state.sky_share = kinds.chances.y;
        state.glow_factor = glow_factor(kinds);
    }
    if (!is_unbiased() && has_flag(state.flags, PATH_GUIDED))
        state.roughness = clamp(2 * chosen.roughness + MIRROR_ROUGHNESS, state.roughness, CAUSTIC_ROUGHNESS);

    // Russian roulette.
    float survival = args.bounce < SURE_BOUNCES ? sign(largest(state.weight)) : sqrt(min(largest(state.weight), 1));
    if (!(choices.y < survival)) return false;
    state.weight /= survival;
    args.rays.at[2 * path] = traced_ray(at.position + (chosen.goes_through ? -at.lift : at.lift), FARTHEST_RAY,
                                        normalize(chosen.to_light), ray_seed(name, 2 * args.bounce + 2));
    return true;
}

void travel(view seen, traced_ray along, float distance)
{
    const float ROUGH_SPREAD = 0.1; // radians, for a roughness of 1
    state.travelled += distance;
    state.width += distance * (CONE_PIXELS * pixel_angle(seen) + ROUGH_SPREAD * state.roughness);
    if (HAS(FEATURE_TRANSMISSION) && state.flags >> PATH_DEPTH_SHIFT != 0)
        state.weight *= exp(-frame.materials.at[state.medium].absorption * distance);
    if (!HAS(FEATURE_AIR) || args.bounce != 0) return;
    scattering air = air_before(seen, along.origin + distance * along.direction, -along.direction);
    gather(air.light);
    state.weight *= air.through;
}

// Glass with the index of air reflects nothing, and so leaves nothing to chance.
uint chance_at(uint material, ochre_surface surface)
{
    const float NEARLY_OPAQUE = 0.98;
    if (has_flag(MATERIAL.flags, MATERIAL_BLEND) && surface.alpha < NEARLY_OPAQUE) return PATH_MET_VEIL;
    return HAS(FEATURE_TRANSMISSION) && surface.transmission > 0 && MATERIAL.ior != 1 ? PATH_MET_GLASS : 0;
}

// Returns whether the path goes on, and whether it has a shadow ray.
bvec2 meet_surface(view seen, traced_ray along, ray_hit met)
{
    travel(seen, along, met.distance);
    uint material = draw_at(met.draw).material;
    ochre_point point;
    landing at;
    ochre_surface surface = land(along, met, state.width, name.pixel.xy, point, at);
    bool takes_paint = !has_flag(MATERIAL.flags, MATERIAL_BLEND | MATERIAL_ADDITIVE) && MATERIAL.transmission == 0;
    if (HAS(PATHS_DECALS) && takes_paint) paint_decals(point, surface);
    if (args.bounce == 0) state.flags |= chance_at(material, surface);

    bool is_additive = HAS(RAYS_HOLED) && has_flag(MATERIAL.flags, MATERIAL_ADDITIVE);
    path_state before = state;
    if (is_additive) state.weight *= saturate(surface.alpha);
    scatterer one = scatterer_at(material, surface, point);
    vec3 glow = glow_met(SETTINGS.lights, material, surface.emissive, at, state.density, state.glow_factor);
    gather(surface.unlit ? glow + surface.base_color : glow * one.terms.under_coat);
    keep_gathered();
    uint rough_bounces = bitfieldExtract(state.flags, int(PATH_ROUGH_SHIFT), int(PATH_DEPTH_SHIFT - PATH_ROUGH_SHIFT));
    bool is_last = args.bounce == SETTINGS.bounces || rough_bounces == SETTINGS.rough_bounces;

    bvec2 rays = bvec2(false);
    if (!surface.unlit && !is_last) {
        bool is_guide = !is_additive && guides_denoiser(one);
        receiver point = receiver(at.position, one.surface.normal, is_two_sided(one), name.pixel.z, one.surface.layer);
        light_choice kinds = weigh_lights(SETTINGS.lights, point);
        rays.y = sample_one_light(one, at, kinds, point, is_guide);
        if (!is_additive) rays.x = scatter_path(material, one, at, kinds, is_guide);
    }
    if (!is_additive || is_last) return rays;
    state.weight = before.weight;
    along.origin = at.position - at.lift;
    along.reach -= met.distance;
    args.rays.at[2 * path] = along;
    return bvec2(along.reach > 0, rays.y);
}

void shade_paths(uint group)
{
    uint job = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    uint count = args.counts.at[0];
    path = args.queue.at[min(job, count - 1)] / 2;
    ray_hit met = args.hits.at[2 * path];
    uint slot = 0;
    if (HAS(FEATURE_CUSTOM) && met.draw != NO_DRAW) slot = frame.materials.at[draw_at(met.draw).material].shader_slot;
    bvec2 rays = bvec2(false);
    if (job < count && slot == args.shader_slot) {
        name = name_of(path);
        view seen = camera_of(name.pixel.z);
        traced_ray along = args.rays.at[2 * path];
        begin_step(seen);
        if (met.draw == NO_DRAW) {
            escape(seen, along);
            keep_gathered();
        } else {
            rays = meet_surface(seen, along, met);
        }
        args.states.at[path] = state;
    }
    enqueue(args.next_queue, args.next_counts, rays.x, 2 * path);
    enqueue(args.shadow_queue, ELEMENT(uint, args.next_counts, 1), rays.y, 2 * path + 1);
}

void main()
{
    RUN_JOBS((args.counts.at[0] + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, shade_paths);
}
