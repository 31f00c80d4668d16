// Between a view's pixels and the space around its origin.
#ifndef VIEW_GLSL
#define VIEW_GLSL

struct ray {
    vec3 origin;
    vec3 direction; // 1 long along the view's axis
};

// `pixel` is continuous: centres are at halves.
ray ray_through(view seen, vec2 pixel)
{
    vec3 lateral = seen.corner + pixel.x * seen.step_x + pixel.y * seen.step_y;
    return has_flag(seen.flags, VIEW_ORTHOGRAPHIC) ? ray(lateral, seen.forward) : ray(vec3(0), seen.forward + lateral);
}

// Along the view's axis.
float distance_at_depth(view seen, float depth)
{
    vec4 terms = seen.distance_from_depth;
    return (depth * terms.x + terms.y) / (depth * terms.z + terms.w);
}

float pixel_size_at(view seen, float distance)
{
    return has_flag(seen.flags, VIEW_ORTHOGRAPHIC) ? seen.pixel_size : seen.pixel_size * distance;
}

// Every kernel must round this in the same way, or triangles that share an edge would not meet.
float apply_row(vec4 row, vec3 position)
{
    precise float result = fma(row.x, position.x, fma(row.y, position.y, fma(row.z, position.z, row.w)));
    return result;
}

vec4 clip_position(view seen, vec3 position)
{
    return vec4(apply_row(seen.rows[0], position), apply_row(seen.rows[1], position), apply_row(seen.rows[2], position),
                apply_row(seen.rows[3], position));
}

// A rasteriser's depth carries its snapping and clipping. The ray's meeting with the triangle does not, but it runs
// away on a triangle that is seen edge on.
const float MAX_REFINEMENT_PIXELS = 4;

float depth_of(view seen, vec3 position)
{
    return apply_row(seen.rows[2], position) / apply_row(seen.rows[3], position);
}

bool refines(view seen, float raster_depth, vec3 position)
{
    float distance = distance_at_depth(seen, raster_depth);
    float error = abs(dot(position, seen.forward) - distance);
    return depth_of(seen, position) > 0 && error < MAX_REFINEMENT_PIXELS * pixel_size_at(seen, distance);
}

float refined_depth(view seen, float raster_depth, vec3 position)
{
    return refines(seen, raster_depth, position) ? depth_of(seen, position) : raster_depth;
}

// Along the view's axis.
float distance_to_plane(ray sight, vec3 point, vec3 normal)
{
    return dot(point - sight.origin, normal) / dot(sight.direction, normal);
}

// The rasterisers multiply a first-person draw's depth by this, which puts it in front of all others and loses no bits.
const float FIRST_PERSON_DEPTH_SCALE = 4294967296.0;

// From the bits in a visibility buffer or a list of fragments.
float true_depth(uint bits)
{
    float depth = uintBitsToFloat(bits);
    return depth > 2 ? depth / FIRST_PERSON_DEPTH_SCALE : depth;
}

// Where a pixel of a camera's view lies in the picture, of which the view may be one tile.
ivec2 in_picture(ivec2 pixel)
{
    return HAS(FEATURE_CASTERS) ? pixel : pixel + ivec2(frame.tile_corner);
}

uint texel_index(view seen, ivec2 pixel)
{
    return seen.first_texel + uint(pixel.y) * seen.size.x + uint(pixel.x);
}

bool is_inside(view seen, ivec2 pixel)
{
    return all(lessThan(uvec2(pixel), seen.size));
}

#endif
