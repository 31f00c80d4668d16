// Follows a ray through a depth buffer. It steps evenly over the screen, where depth is linear too (McGuire and Mara,
// "Efficient GPU Screen-Space Ray Tracing", 2014), and then halves the step that took it behind a surface.
#ifndef SCREEN_RAY_GLSL
#define SCREEN_RAY_GLSL

#include "lib/view.glsl"
#include "surface/gbuffer.glsl"

// Halving stops at this many pixels.
const float CROSSING_PRECISION = 0.5;

// Nearer than this many pixels, the surface that a ray leaves may hide it.
const float FIRST_LOOK = 1.25;

// Something that turns away at its edge is round, and goes on behind it: by this share of the view's height.
const float ROUND_THICKNESS = 0.03;
const float EDGE_COSINE = 0.25;

// A surface is taken to go on behind what hides it for this share of the view's height, of which the last part fades.
const float HIDDEN_REACH = 0.2;
const float HIDDEN_FADE = 0.3;

// The looks to both sides of a covered hit: the first at this share of the view's height, and each pair so many times
// further out and less weighty. The doubt weighs against them all.
const int SIDE_LOOKS = 8;
const float FIRST_SIDE_LOOK = 0.006;
const float SIDE_GROWTH = 2.7;
const float SIDE_DOUBT = 0.001;

// A side look finds the same surface if the ray is as deep as that within this share of the view's height.
const float SAME_SURFACE = 0.01;

// How often a ray looks again within a step that cleared the edge of what it was nearing, each time more boldly.
const uint EDGE_LOOKS = 8;
const float OVERSHOOT_GROWTH = 1.3;

// A ray goes on past a hit that is less certain than this.
const float SURE = 0.99;

const float ANY_DEPTH = 1e30;

// Places on it are given in pixels travelled.
struct screen_ray {
    vec3 start; // pixel and depth
    vec3 slope;
    float end;
    float border; // where it would leave the screen
    int layer;
};

struct screen_hit {
    float travelled;
    float aside; // the pixels from there, across the ray, to what stands in for a hit that is covered
    float depth;
    float certainty; // zero: no hit
    float clearance; // the pixels by which the ray passed an outline, or COVERED
};

// What is met lies behind something nearer, which a blur would mix in.
const float COVERED = -1;

const screen_hit NO_HIT = screen_hit(0, 0, 0, 0, 0);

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

vec2 place_beside(screen_ray path, float travelled, float aside)
{
    return ray_place(path, travelled).xy + aside * vec2(-path.slope.y, path.slope.x);
}

// Where the ray is that deep.
float travelled_to(screen_ray path, float depth)
{
    return (depth - path.start.z) / path.slope.z;
}

ivec3 ray_pixel(screen_ray path, float travelled)
{
    return ivec3(ray_place(path, travelled).xy, path.layer);
}

// Of the surface that the screen shows there. Greater is nearer, and the sky is at zero.
float depth_under(gbuffer_indices gbuffer, screen_ray path, float travelled)
{
    return load_depth(gbuffer, ray_pixel(path, travelled));
}

bool is_hidden(screen_ray path, float travelled, float depth)
{
    return depth > ray_place(path, travelled).z;
}

// `pixels` is how far the ray's meeting with a surface lies from the nearest place that shows the surface.
float hidden_certainty(view seen, float pixels)
{
    return saturate((1 - pixels / (HIDDEN_REACH * float(seen.size.y))) / HIDDEN_FADE);
}

// Whether a ray that left the open between two places met the surface there, or passed behind its edge.
float meeting_certainty(gbuffer_indices gbuffer, view seen, screen_ray path, vec3 direction, vec2 between, float depth)
{
    vec3 normal = load_face_normal(gbuffer, ray_pixel(path, between.y));
    ray sight = ray_through(seen, ray_place(path, between.y).xy);
    float surface = distance_at_depth(seen, depth);
    // Before its first look, the ray was last known to be in the open where it started.
    float gap = distance_at_depth(seen, ray_place(path, between.x > FIRST_LOOK ? between.x : 0).z) - surface;
    // The first term is what the surface's slope adds to its distance within a pixel.
    float cosine = max(-dot(normal, normalize(sight.direction)), EDGE_COSINE);
    float roundness = saturate(2 - cosine / EDGE_COSINE);
    float slack = pixel_size_at(seen, surface) * (2 / cosine + roundness * ROUND_THICKNESS * float(seen.size.y));
    return dot(normal, direction) < 0 ? saturate(2 - gap / slack) : 0;
}

// Finds where the ray went behind a surface that is no nearer than `nearest`: any, if it came from the open.
screen_hit examine_crossing(gbuffer_indices gbuffer, view seen, screen_ray path, vec3 direction, vec2 between,
                            float nearest)
{
    while (between.y - between.x > CROSSING_PRECISION) {
        float middle = 0.5 * (between.x + between.y);
        float depth = depth_under(gbuffer, path, middle);
        between = is_hidden(path, middle, depth) && depth < nearest ? vec2(between.x, middle) : vec2(middle, between.y);
    }
    float depth = depth_under(gbuffer, path, between.y);
    if (nearest == ANY_DEPTH)
        return screen_hit(between.y, 0, depth, meeting_certainty(gbuffer, seen, path, direction, between, depth), 0);
    return screen_hit(between.y, 0, depth, hidden_certainty(seen, between.y - travelled_to(path, depth)), COVERED);
}

// A step may clear the edge of what the ray was nearing. This looks where the ray is as deep as that was, and again
// if it has curved away. Returns where the ray is hidden, or zero.
float look_before_edge(gbuffer_indices gbuffer, screen_ray path, float depth, float next)
{
    float overshoot = CROSSING_PRECISION;
    for (uint i = 0; i < EDGE_LOOKS; i++) {
        float level = travelled_to(path, depth) + overshoot;
        if (level >= next) break;
        depth = depth_under(gbuffer, path, level);
        if (is_hidden(path, level, depth)) return level;
        overshoot *= OVERSHOOT_GROWTH;
    }
    return 0;
}

// The ray is as deep as a surface where something nearer than `nearest` covers it. Whether the surface goes on there is
// judged by what shows to either side, the closer the weightier.
screen_hit look_round_cover(gbuffer_indices gbuffer, view seen, screen_ray path, float depth, float nearest)
{
    float level = travelled_to(path, depth);
    float furthest = max(ray_place(path, level + SAME_SURFACE * float(seen.size.y)).z, 0);
    screen_hit hit = screen_hit(level, 0, depth, 0, COVERED);
    float weights = SIDE_DOUBT;
    for_unrolled (int i = SIDE_LOOKS - 1; i >= 0; i--) {
        float weight = pow(SIDE_GROWTH, -float(i / 2));
        float aside = (i % 2 == 0 ? FIRST_SIDE_LOOK : -FIRST_SIDE_LOOK) * float(seen.size.y) / weight;
        ivec2 pixel = ivec2(floor(place_beside(path, level, aside)));
        float found = is_inside(seen, pixel) ? load_depth(gbuffer, ivec3(pixel, path.layer)) : ANY_DEPTH;
        if (found >= nearest) continue;
        weights += weight;
        if (found <= furthest) continue;
        hit.certainty += weight;
        hit.aside = aside;
    }
    hit.certainty = smoothstep(0, 1, hit.certainty / weights);
    return hit;
}

// A ray that met nothing last passed before a surface at `between.x`. If something nearer covers the rest of that
// surface, the ray may have met it unseen. If not, the ray cleared its outline.
screen_hit examine_miss(gbuffer_indices gbuffer, view seen, screen_ray path, vec3 direction, vec2 between)
{
    float depth = depth_under(gbuffer, path, between.x);
    if (travelled_to(path, depth) > min(between.y + HIDDEN_REACH * float(seen.size.y), path.end)) return NO_HIT;
    while (between.y - between.x > CROSSING_PRECISION) {
        float middle = 0.5 * (between.x + between.y);
        float found = depth_under(gbuffer, path, middle);
        bool goes_on = found > 0 && !is_hidden(path, middle, found);
        between = goes_on ? vec2(middle, between.y) : vec2(between.x, middle);
        depth = goes_on ? found : depth;
    }
    float level = travelled_to(path, depth);
    if (!(level >= between.x && level < path.end)) return NO_HIT;
    float there = depth_under(gbuffer, path, level);
    screen_hit hit = screen_hit(between.x, 0, depth, 1, level - between.x);
    if (there > 0 && is_hidden(path, level + 1, there)) {
        if (dot(load_face_normal(gbuffer, ray_pixel(path, between.x)), direction) >= 0) return NO_HIT;
        float nearest = ray_place(path, between.x - 2).z;
        hit = there >= nearest ? look_round_cover(gbuffer, seen, path, depth, nearest)
                               : screen_hit(level, 0, depth, 1, COVERED);
    }
    hit.certainty *= hidden_certainty(seen, level - between.x);
    return hit;
}

// What an unsure hit lets by goes on to the next. The one with the larger share is shown for both.
screen_hit join_hits(screen_hit first, screen_hit second)
{
    float share = (1 - first.certainty) * second.certainty;
    screen_hit joined = share > first.certainty ? second : first;
    joined.certainty = first.certainty + share;
    return joined;
}

screen_hit trace_screen(gbuffer_indices gbuffer, view seen, screen_ray path, vec3 direction, uint steps)
{
    screen_hit hit = NO_HIT;
    float stride = max(path.end / float(steps), 1);
    float travelled = FIRST_LOOK;
    float depth = 0;
    // While the ray is hidden, its depth when it left the open: it cannot have met anything nearer since.
    float nearest = ANY_DEPTH;
    float glimpsed_at = 0;
    while (travelled < path.end && hit.certainty < SURE) {
        // The inner loop only finds the next two looks with a crossing between them, so that the threads of a subgroup
        // examine theirs together.
        vec2 between = vec2(0);
        do {
            float next = min(travelled + stride, path.end);
            float found = depth_under(gbuffer, path, next);
            between.x = travelled;
            if (is_hidden(path, next, found)) {
                if (found < nearest) between.y = next;
            } else {
                if (is_hidden(path, next, depth) && nearest == ANY_DEPTH)
                    between.y = look_before_edge(gbuffer, path, depth, next);
                nearest = ANY_DEPTH;
                if (found > 0) glimpsed_at = next;
            }
            travelled = next;
            depth = found;
        } while (between.y == 0 && travelled < path.end);
        if (between.y == 0) break;
        screen_hit crossing = examine_crossing(gbuffer, seen, path, direction, between, nearest);
        hit = join_hits(hit, crossing);
        if (!is_hidden(path, travelled, depth)) continue;
        nearest = ray_place(path, crossing.travelled).z;
        // The step ended behind something else than it first went behind.
        if (depth < nearest) travelled = crossing.travelled;
    }
    if (hit.certainty > 0 || glimpsed_at == 0 || path.slope.z >= 0) return hit;
    return examine_miss(gbuffer, seen, path, direction, vec2(glimpsed_at, min(glimpsed_at + stride, path.end)));
}

#endif
