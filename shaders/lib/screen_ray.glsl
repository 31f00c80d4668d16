// Follows a ray through a depth buffer. It steps evenly over the screen, where depth is linear too (McGuire and Mara,
// "Efficient GPU Screen-Space Ray Tracing", 2014), and then halves the step that took it behind a surface.
#ifndef SCREEN_RAY_GLSL
#define SCREEN_RAY_GLSL

#include "lib/gbuffer.glsl"
#include "lib/view.glsl"

// Halving stops at this many pixels.
const float CROSSING_PRECISION = 0.5;

// Nearer than this many pixels, the surface that a ray leaves may hide it.
const float FIRST_LOOK = 1.25;

// Something that turns away at its edge is round, and goes on behind it: by this share of the view's height.
const float ROUND_THICKNESS = 0.03;
const float EDGE_COSINE = 0.25;

// A ray that passes close behind something, and is then hidden by what lies further on, has entered a thicket and will
// not reach the sky. These are shares of the distance to it, and of the view's height.
const float THICKET_DEPTH = 0.05;
const float THICKET_HEIGHT = 0.05;

// Places on it are given in pixels travelled.
struct screen_ray {
    vec3 start; // pixel and depth
    vec3 slope;
    float end;
    float border; // where it would leave the screen
    int layer;
};

struct screen_hit {
    vec2 pixel;
    vec3 position; // from the view's origin
    float travelled;
    float certainty; // zero: no hit
};

// `position` is from the view's origin, and `direction` a unit long.
screen_ray project_ray(view seen, int layer, vec3 position, vec3 direction, float reach)
{
    for_unrolled (uint i = 4; i < 6; i++) {
        float approach = -dot(seen.planes[i].xyz, direction);
        if (approach > 0) reach = min(reach, 0.999 * apply_row(seen.planes[i], position) / approach);
    }
    vec4 from = clip_position(seen, position);
    vec4 to = clip_position(seen, position + reach * direction);
    vec2 half_size = 0.5 * vec2(seen.size);
    vec3 start = from.xyz / from.w;
    vec3 span = to.xyz / to.w - start;
    float pixels = max(length(span.xy), 1e-6);
    vec3 slope = span / pixels;
    vec2 borders = (half_size - 0.01 - start.xy * sign(slope.xy)) / max(abs(slope.xy), 1e-12);
    float border = min(borders.x, borders.y);
    return screen_ray(start + vec3(half_size, 0), slope, min(pixels, border), border, layer);
}

vec3 ray_place(screen_ray path, float travelled)
{
    return path.start + travelled * path.slope;
}

// In depth: positive where the ray is hidden.
float depth_behind(gbuffer_indices gbuffer, screen_ray path, float travelled)
{
    vec3 place = ray_place(path, travelled);
    return load_depth(gbuffer, ivec3(place.xy, path.layer)) - place.z;
}

// Whether the ray went behind a surface by meeting it, or by passing its edge.
screen_hit examine_crossing(gbuffer_indices gbuffer, view seen, screen_ray path, vec3 direction, float seen_at,
                            float hidden_at)
{
    while (hidden_at - seen_at > CROSSING_PRECISION) {
        float middle = 0.5 * (seen_at + hidden_at);
        if (depth_behind(gbuffer, path, middle) > 0)
            hidden_at = middle;
        else
            seen_at = middle;
    }
    vec3 place = ray_place(path, hidden_at);
    ivec3 pixel = ivec3(place.xy, path.layer);
    vec3 normal = load_face_normal(gbuffer, pixel);
    ray sight = ray_through(seen, place.xy);
    float surface = distance_at_depth(seen, load_depth(gbuffer, pixel));
    // Before its first look, the ray was last known to be in the open where it started.
    float gap = distance_at_depth(seen, ray_place(path, seen_at > FIRST_LOOK ? seen_at : 0).z) - surface;
    // The first term is what the surface's slope adds to its distance within a pixel.
    float cosine = max(-dot(normal, normalize(sight.direction)), EDGE_COSINE);
    float roundness = saturate(2 - cosine / EDGE_COSINE);
    float slack = pixel_size_at(seen, surface) * (2 / cosine + roundness * ROUND_THICKNESS * float(seen.size.y));
    float certainty = dot(normal, direction) < 0 ? saturate(2 - gap / slack) : 0;
    float further = hidden_at + THICKET_HEIGHT * float(seen.size.y);
    if (certainty < 1 && gap < THICKET_DEPTH * surface && further < path.end) {
        float behind = depth_behind(gbuffer, path, min(further, path.end));
        if (behind > 0 && behind + ray_place(path, further).z < place.z) certainty = 1;
    }
    return screen_hit(place.xy, sight.origin + surface * sight.direction, hidden_at, certainty);
}

screen_hit trace_screen(gbuffer_indices gbuffer, view seen, screen_ray path, vec3 direction, uint steps)
{
    float stride = max(path.end / float(steps), 1);
    float travelled = FIRST_LOOK;
    float behind = -1;
    while (travelled < path.end) {
        // Both lie between two looks at the ray, in the open and then hidden. The inner loop only finds the next such
        // pair, so that the threads of a subgroup examine theirs together.
        float seen_at = 0;
        float hidden_at = 0;
        do {
            float next = min(travelled + stride, path.end);
            float behind_next = depth_behind(gbuffer, path, next);
            if (behind <= 0) {
                seen_at = travelled;
                // A step may clear the edge of what the ray was nearing: look where it is as deep as that was.
                float level = travelled + behind / path.slope.z + CROSSING_PRECISION;
                if (behind_next > 0)
                    hidden_at = next;
                else if (level > travelled + CROSSING_PRECISION && level < next &&
                         depth_behind(gbuffer, path, level) > 0)
                    hidden_at = level;
            }
            travelled = next;
            behind = behind_next;
        } while (hidden_at == 0 && travelled < path.end);
        if (hidden_at == 0) break;
        screen_hit hit = examine_crossing(gbuffer, seen, path, direction, seen_at, hidden_at);
        if (hit.certainty > 0) return hit;
    }
    return screen_hit(vec2(0), vec3(0), 0, 0);
}

#endif
