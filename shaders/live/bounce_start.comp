#version 460
// Starts a wave's rays, from the surfaces that the camera sees and from the cache's cells.
#include "lib/prelude.glsl"

#include "live/bounces.glsl"
#include "surface/gbuffer.glsl"

// A diffuse ray stands for many, so it need not find each small lamp of a panorama.
const float MATTE_BLUR = 0.25;

uint number;
dice thrown;

void leave(departure from, vec3 origin, vec3 direction, vec3 lean, uint kind)
{
    MEMORY.bounces.at[number] = pack_departure(from, direction, lean);
    MEMORY.rays.at[number] = traced_ray(origin, FARTHEST_RAY, direction, RAY_PAST_GLASS | ray_seed(thrown, kind));
}

// A mapped normal may send a ray into its own triangle.
vec3 above(vec3 direction, vec3 face_normal)
{
    return normalize(direction - 2 * min(dot(direction, face_normal), 0) * face_normal);
}

// The choice of a texel that samples only the light tree.
light_choice tree_alone(receiver point)
{
    return light_choice(vec3(0, 0, importance_of(MEMORY.lights.nodes.at[0], point)), vec3(0, 0, 1));
}

vec3 lean_of(vec3 direction, vec3 normal)
{
    float cosine = dot(direction, normal);
    return (direction - cosine * normal) / max(cosine * MOST_LEAN, 1);
}

void start_matte(vec3 origin, vec3 normal, vec3 face_normal, bool is_cell)
{
    vec2 random = roll(thrown, ROLL_DIRECTION);
    vec3 direction = basis_around(normal) * direction_from(sqrt(1 - random.x), random.y);
    departure from = departure(ambient_irradiance(normal), MATTE_BLUR, sqrt(1 - random.x) / PI, 0);
    if (HAS(FEATURE_LOCAL_LIGHTS) && MEMORY.lights.samples_emitters != 0) {
        receiver point = receiver(origin, normal, false, 0, 0);
        from.glow_factor = glow_factor(is_cell ? weigh_lights(MEMORY.lights, point) : tree_alone(point));
    }
    leave(from, origin, above(direction, face_normal), lean_of(direction, normal), BOUNCE_MATTE);
}

// A lamp that the tree chooses has been counted already. Returns whether there is a shadow ray.
bool start_glow(landing at, vec3 normal)
{
    receiver point = receiver(at.position + at.lift, normal, false, 0, 0);
    light_sample chosen =
        sample_light(MEMORY.lights, point, tree_alone(point), roll(thrown, ROLL_DIRECTION + BOUNCE_GLOW).x,
                     roll(thrown, ROLL_DIRECTION + BOUNCE_GLOW + 1));
    float density = dot(normal, chosen.to_light) / PI;
    if (!(chosen.density > 0 && density > 0)) return false;
    vec3 light = chosen.light * density * share_between(chosen.density, density);
    MEMORY.bounces.at[number] =
        bounce(uvec2(0), pack_halves(vec4(storable(light * frame.exposure), 0)),
               packSnorm4x8(vec4(lean_of(chosen.to_light, normal), 0)) | BOUNCE_SHADOWED | BOUNCE_IS_CAST, 0);
    MEMORY.rays.at[number] =
        traced_ray(point.position, chosen.distance, chosen.to_light, RAY_SHADOW | ray_seed(thrown, BOUNCE_GLOW));
    return true;
}

// The base or the coat, by what each reflects.
void start_gloss(landing at, ochre_surface surface, bsdf_terms bsdf)
{
    bool is_coat = has_lobes(surface) &&
                   roll(thrown, ROLL_LOBE).y * (bsdf.coat_albedo + largest(bsdf.specular)) < bsdf.coat_albedo;
    vec3 normal = facing_eye(is_coat ? surface.clearcoat_normal : reflecting_normal(surface, bsdf.to_eye), bsdf.to_eye);
    float roughness = is_coat ? surface.clearcoat_roughness : surface.roughness;
    mat3 axes = basis_around(normal);
    vec2 random = roll(thrown, ROLL_DIRECTION + BOUNCE_GLOSS);
    // The lobe's faint tail is all noise. A mirror's rays spread over their texel.
    const float CORE = 0.95;
    float alpha = max(square(roughness), 0.1 * float(args.results.stride) * frame.camera.pixel_size *
                                                 float(!has_flag(frame.camera.flags, VIEW_ORTHOGRAPHIC)) +
                                             1e-5);
    vec3 direction =
        reflect(-bsdf.to_eye, axes * visible_facet(vec2(CORE * random.x, random.y), bsdf.to_eye * axes, vec2(alpha)));
    vec3 environment = ambient_radiance(lobe_direction(normal, bsdf.to_eye, roughness), roughness);
    leave(departure(environment, min(roughness * 0.6, MATTE_BLUR), 0, 0), at.position + at.lift,
          above(direction, surface.face_normal), vec3(0), BOUNCE_GLOSS);
}

// Returns whether it has a ray, and whether that is a shadow ray instead.
bvec2 start_texel(uint kind)
{
    ivec3 pixel = ivec3(texel_of(number) * int(args.results.stride), 0);
    float depth = is_inside(frame.camera, pixel.xy) ? load_depth(args.gbuffer, pixel) : 0;
    if (depth == 0) return bvec2(false);
    ochre_surface surface = load_surface(args.gbuffer, pixel);
    if (surface.unlit) return bvec2(false);
    vec3 to_eye = -normalize(ray_through(frame.camera, vec2(pixel.xy) + 0.5).direction);
    landing at = landing_seen(pixel, depth, surface, position_at(frame.camera, pixel.xy, depth), to_eye);
    bsdf_terms bsdf = prepare_bsdf(surface, to_eye);
    if (kind == BOUNCE_GLOSS) {
        if (args.results.stride > 1 && gloss_roughness(surface) >= ROUGH_GLOSS.y) return bvec2(false);
        start_gloss(at, surface, bsdf);
        return bvec2(true, false);
    }
    float behind = has_lobes(surface) ? largest(bsdf.back_diffuse) : 0;
    float side = roll(thrown, ROLL_LOBE).x * (behind + largest(bsdf.diffuse)) < behind ? -1 : 1;
    at.lift *= side;
    if (HAS(FEATURE_LOCAL_LIGHTS) && kind == BOUNCE_GLOW) return bvec2(false, start_glow(at, side * surface.normal));
    start_matte(at.position + at.lift, side * surface.normal, side * surface.face_normal, false);
    return bvec2(true, false);
}

void start_cell()
{
    light_cell cell = frame.cache.cells.at[slot_of(number)];
    vec3 normal = normal_of_site(cell.site);
    start_matte(position_of_site(cell.key, cell.site), normal, normal, true);
}

uint ray_count()
{
    return first_cell_ray() + cell_count() * rays_a_cell();
}

void start_rays(uint group)
{
    number = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    bvec2 rays = bvec2(false);
    if (number < ray_count()) {
        thrown = dice_of(number);
        rays.x = kind_of(number) == BOUNCE_CELL;
        if (rays.x)
            start_cell();
        else
            rays = start_texel(kind_of(number));
        if (!any(rays)) MEMORY.bounces.at[number].flags = 0;
    }
    enqueue(uint_pointer(uint64_t(MEMORY.queue)), args.counts, rays.x, number);
    enqueue(uint_pointer(uint64_t(MEMORY.shadow_queue)), ELEMENT(uint, args.counts, QUEUE_COUNTS_WORDS), rays.y,
            number);
}

void main()
{
    RUN_JOBS((ray_count() + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, start_rays);
}
