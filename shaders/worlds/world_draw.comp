#version 460
// Draws a tile of one camera's picture, with a thread for each sample. A ray goes from layer to layer, front to back.
#include "worlds/world_jobs.glsl"

ARGS(world_args);

// These are the same for a whole workgroup.
uint place; // of its world, in the selection
uint camera_number;

#define CAMERA world_camera_reader(TABLES.placed_cameras).at[camera_number]
#define ENVIRONMENT placed_environment_reader(TABLES.placed_environments).at[place]
#define AMBIENT ENVIRONMENT.ambient
#define UPRIGHT(direction) (ENVIRONMENT.is_z_up != 0 ? vec3(direction.x, direction.z, -direction.y) : direction)
#define TOP_ROOT ELEMENT(wide_node, TABLES.nodes, (place * TABLES.node_count))

#include "lighting/backdrop.glsl"
#include "post/steps.glsl"
#include "worlds/lenses.glsl"
#include "worlds/world_lighting.glsl"
#include "worlds/world_pictures.glsl"

const uint MOST_LAYERS = 64;
const float LEAST_SHARE = 1.0 / 1024;
const float SOLID_PRESENCE = 0.5;

shared vec4 samples[WORLD_GROUP_SIZE];

// A sample on its way.
struct eye_path {
    traced_ray along;
    ray_hit behind; // it has passed this
    float depth_step;
    float width; // of its cone, where the ray starts
    float spread;
    vec3 light;
    vec3 share; // of what lies further on
    vec3 absorption;
    bool is_inside; // a volume of glass
    bool is_recorded;
};

float unit_depth(float depth)
{
    float span = CAMERA.z_far - CAMERA.z_near;
    return saturate(CAMERA.lens == LENS_ORTHOGRAPHIC ? (depth - CAMERA.z_near) / span
                                                     : (1 - CAMERA.z_near / depth) * (1 + CAMERA.z_near / span));
}

void store_motion(ray_draw draw, ochre_point point)
{
    placed_object placed = placed_object_reader(draw.placement).at[0];
    vec3 before = point.position;
    for_unrolled (uint i = 0; i < 3; i++)
        before[i] += dot(placed.previous_rows[i] - placed.placement.rows[i], vec4(point.mesh_position, 1));
    world_camera previous = world_camera_reader(TABLES.previous_cameras).at[camera_number];
    store_floats(ATTACHMENT_MOTION,
                 vec4(pixel_showing(CAMERA, point.position) - pixel_showing(previous, before), 0, 1));
}

void record(ray_hit met, float depth, ochre_surface surface, ochre_point point)
{
    store_place(point.id, depth, unit_depth(depth), vec4(point.position, 1));
    if (HAS(WORLDS_SURFACES))
        store_look(surface.normal, surface.base_color, vec3(surface.occlusion, surface.roughness, surface.metallic),
                   surface.emissive + (surface.unlit ? surface.base_color : vec3(0)), 1);
    if (HAS(WORLDS_MOTION)) store_motion(draw_at(met.draw), point);
}

// Into a volume of glass, or out of it. Inside, the ray sees the backs of surfaces, and so finds its way out. It leaves
// from just within, or it would miss a table that the glass stands on.
void refract_path(inout eye_path path, uint material, ochre_surface surface, landing at, float distance, bool leaves)
{
    vec3 direction = path.along.direction;
    vec3 normal = facing_eye(surface.normal, -direction);
    vec3 bent = refract(direction, normal, leaves ? MATERIAL.ior : 1 / max(MATERIAL.ior, 1));
    if (bent == vec3(0)) bent = reflect(direction, surface.face_normal);
    bool crosses = dot(bent, surface.face_normal) < 0;
    path.is_inside = crosses != leaves;
    path.along = traced_ray(at.position + (crosses && !leaves ? -at.lift : at.lift), path.along.reach - distance,
                            normalize(bent), path.is_inside ? RAY_OPAQUE : RAY_OPAQUE | RAY_CULLS);
    path.behind = NO_HIT;
    path.width += distance * path.spread;
    path.absorption = path.is_inside ? MATERIAL.absorption : vec3(0);
}

// A simplified mesh keeps the normals of its vertices. One from a small bevel or groove would streak across a large
// triangle, whose own normal is then the better one.
void drop_stray_normal(uint draw, ochre_point point, inout ochre_surface surface, inout landing at)
{
    const float LEAST_COSINE = 0.85;
    if (!has_flag(draw_at(draw).flags, WORLD_DRAW_SIMPLIFIED) || dot(point.normal, point.face_normal) >= LEAST_COSINE)
        return;
    surface.normal = surface.clearcoat_normal = point.face_normal;
    at.bulge = vec3(0);
}

void meet(inout eye_path path, ray_hit met)
{
    ochre_point point;
    landing at;
    ochre_surface surface = land(path.along, met, path.width + met.distance * path.spread, ivec2(0), point, at);
    drop_stray_normal(met.draw, point, surface, at);
    uint material = draw_at(met.draw).material;
    float presence = HAS(RAYS_HOLED) ? presence_of(place_draw(draw_at(met.draw)), surface, point) : 1;
    bool adds = HAS(RAYS_HOLED) && has_flag(MATERIAL.flags, MATERIAL_ADDITIVE);
    if (adds) presence = saturate(surface.alpha);
    if (HAS(FEATURE_TRANSMISSION)) path.share *= exp(-path.absorption * max(met.distance - path.behind.distance, 0));
    // Hits in one plane come in any order of distance, and the search must never step back.
    float passed_distance = max(met.distance, path.behind.distance);
    path.behind = met;
    path.behind.distance = passed_distance;
    if (presence == 0) return;

    bool is_solid = presence >= SOLID_PRESENCE && !adds;
    if (is_solid && !path.is_recorded) record(met, CAMERA.z_near + met.distance * path.depth_step, surface, point);
    path.is_recorded = path.is_recorded || is_solid;
    if (!HAS(WORLDS_COLOR)) return;

    // A ray would never get out of a mesh that is open, so that one just absorbs by its thickness.
    bool is_thick = HAS(FEATURE_TRANSMISSION) && surface.transmission > 0 && MATERIAL.thickness > 0;
    bool is_volume = is_thick && is_solid && is_closed(met.draw);
    bool leaves = is_volume && !point.front_facing;
    if (is_volume && (path.is_inside || !leaves)) refract_path(path, material, surface, at, met.distance, leaves);
    if (leaves) return;
    bsdf_terms bsdf = prepare_bsdf(surface, point.to_eye);
    if (is_thick && !is_volume) bsdf.refracted *= exp(-MATERIAL.absorption * surface.thickness);
    vec3 weight = path.share * presence;
    if (!adds) path.share *= 1 - presence + presence * (HAS(FEATURE_TRANSMISSION) ? bsdf.refracted : vec3(0));
    path.light += weight * shade_in_world(place, surface, bsdf, at);
}

// Linear and premultiplied, after tone mapping.
vec4 shown_by(eye_path path)
{
    if (ENVIRONMENT.is_shown != 0 && largest(path.share) > 0) {
        path.light += path.share * panorama_towards(ENVIRONMENT.shown, path.along.direction, path.spread);
        path.share = vec3(0);
    }
    // One alpha cannot tint what lies behind, so the colours that pass more freely are taken to come from white.
    float clear = -largest(-path.share);
    vec4 background = ENVIRONMENT.background;
    vec4 shown = tonemap_over(vec4(storable(path.light * ENVIRONMENT.exposure), 1 - clear), TABLES.tonemap, background);
    return shown + vec4((path.share - clear) * (background.rgb + 1 - background.a), 0);
}

vec4 draw_sample(vec2 pixel)
{
    sight_line sight = sight_through(CAMERA, pixel);
    if (sight.heading == vec3(0)) {
        if (!HAS(FEATURE_MULTISAMPLED)) store_nothing();
        return ENVIRONMENT.background;
    }
    float length_a_depth = length(sight.heading);
    traced_ray along = traced_ray(CAMERA.origin + axes_of(CAMERA) * (sight.start + CAMERA.z_near * sight.heading),
                                  (CAMERA.z_far - CAMERA.z_near) * length_a_depth,
                                  normalize(axes_of(CAMERA) * sight.heading), RAY_OPAQUE | RAY_CULLS);
    float width = CAMERA.lens == LENS_ORTHOGRAPHIC ? CAMERA.step.y : CAMERA.z_near * length_a_depth * sight.spread;
    float narrowing = exp2(-0.5 * float(args.sample_bits));
    eye_path path = eye_path(along, NO_HIT, 1 / length_a_depth, narrowing * width, narrowing * sight.spread, vec3(0),
                             vec3(1), vec3(0), false, HAS(FEATURE_MULTISAMPLED));
    uint layers_left = HAS(RAYS_HOLED | FEATURE_TRANSMISSION) ? MOST_LAYERS : 1;
    do {
        cast_ray(path.along);
        passed = path.behind;
        search_on();
        if (found.draw == NO_DRAW) break;
        meet(path, found);
    } while (--layers_left != 0 && (!path.is_recorded || (HAS(WORLDS_COLOR) && largest(path.share) > LEAST_SHARE)));
    if (!path.is_recorded) store_nothing();
    return HAS(WORLDS_COLOR) ? shown_by(path) : vec4(0);
}

// Hammersley's points, with one digit flipped: four of them make the usual rotated grid.
vec2 sample_place(uint number)
{
    if (!HAS(FEATURE_MULTISAMPLED)) return vec2(0.5);
    return (vec2(number, bitfieldReverse(number) >> 32 - args.sample_bits ^ 1) + 0.5) / float(1u << args.sample_bits);
}

vec4 resolve(vec4 own, uint number)
{
    if (!HAS(FEATURE_MULTISAMPLED)) return own;
    samples[gl_LocalInvocationIndex] = own;
    barrier();
    vec4 sum = vec4(0);
    for (uint i = 0; i < 1u << args.sample_bits; i++)
        sum += samples[gl_LocalInvocationIndex - number + i];
    return sum / float(1u << args.sample_bits);
}

void main()
{
    if (JOB >= args.job_count) return;
    uint tile = JOB % (args.tile_counts.x * args.tile_counts.y);
    camera_number = JOB / (args.tile_counts.x * args.tile_counts.y);
    place = camera_number / TABLES.camera_count;
    uint in_tile = gl_LocalInvocationIndex >> args.sample_bits;
    uint number = gl_LocalInvocationIndex - (in_tile << args.sample_bits);
    uvec2 pixel = uvec2(tile % args.tile_counts.x, tile / args.tile_counts.x) * args.tile_size +
                  uvec2(in_tile & args.tile_size.x - 1, in_tile >> findMSB(args.tile_size.x));
    uint layer = TABLES.selection.at[place] * TABLES.camera_count + camera_number - place * TABLES.camera_count;
    texel = uint64_t(layer) * (TABLES.size.x * TABLES.size.y) + pixel.y * TABLES.size.x + pixel.x;

    bool is_inside = all(lessThan(pixel, TABLES.size));
    vec4 color = resolve(is_inside ? draw_sample(vec2(pixel) + sample_place(number)) : vec4(0), number);
    if (HAS(WORLDS_COLOR) && is_inside && number == 0)
        store_word(ATTACHMENT_COLOR, pack_bytes(encode(color, ivec2(0), false)));
}
