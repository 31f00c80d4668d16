// Finds the point of a triangle under a pixel, with its attributes and their derivatives.
#ifndef TRIANGLE_GLSL
#define TRIANGLE_GLSL

#include "lib/vertex.glsl"

// A shader pays only for the members that it goes on to use.
struct triangle {
    uvec3 indices;
    vec3 corner;
    vec3 edges[2];
    vec3 normal;       // on the front
    vec3 gradients[2]; // of the second and third barycentric coordinates
    mat3 mesh_positions;
    mat3 mesh_normals;
    mat3x2 uvs[2];
    mat3x4 colors;
};

triangle load_corners(placed_meshlet placed, uvec3 indices)
{
    triangle loaded;
    vec3 spreads[3];
    for_unrolled (uint i = 0; i < 3; i++) {
        uint index = indices[i];
        ochre_vertex vertex = fetch_vertex(placed, index);
        loaded.indices[i] = index;
        loaded.mesh_positions[i] = vertex.position;
        loaded.mesh_normals[i] = vertex.normal;
        loaded.uvs[0][i] = vertex.uv;
        loaded.uvs[1][i] = vertex_uv(placed, 1, index);
        loaded.colors[i] = vertex_color(placed, index);
        spreads[i] = vertex_spread(placed, index, vertex);
    }
    // Edges come from mesh space: the differences of placed corners would be noisy for a small, distant triangle.
    loaded.corner = place_point(placed, loaded.mesh_positions[0]) + spreads[0];
    for_unrolled (uint i = 0; i < 2; i++) {
        vec3 mesh_edge = loaded.mesh_positions[i + 1] - loaded.mesh_positions[0];
        loaded.edges[i] = linear_part(placed.rows) * mesh_edge + (spreads[i + 1] - spreads[0]);
    }
    vec3 doubled_area = cross(loaded.edges[0], loaded.edges[1]);
    vec3 wound = normalize_or(doubled_area, -placed.seen.forward);
    float inverse_area = 1 / max(dot(doubled_area, wound), 1e-36);
    loaded.gradients[0] = cross(loaded.edges[1], wound) * inverse_area;
    loaded.gradients[1] = cross(wound, loaded.edges[0]) * inverse_area;
    loaded.normal = has_flag(placed.draw.shape, DRAW_MIRRORED) ? -wound : wound;
    return loaded;
}

triangle load_triangle(placed_meshlet placed, uint number)
{
    uint corners = placed.draw.triangles.at[number];
    uvec3 indices;
    for_unrolled (uint i = 0; i < 3; i++)
        indices[i] = vertex_index(placed.draw, byte_of(corners, i));
    return load_corners(placed, indices);
}

float mean_scale(placed_meshlet placed)
{
    mat3 scaling = linear_part(placed.rows);
    return (length(scaling[0]) + length(scaling[1]) + length(scaling[2])) / 3;
}

vec2 barycentric_change(triangle shape, vec3 move)
{
    return vec2(dot(shape.gradients[0], move), dot(shape.gradients[1], move));
}

// With few registers, loading them again is cheaper than keeping them, unless something has changed them.
#ifdef OCHRE_HAS_VERTEX
#define RELOADS_UVS false
#else
#define RELOADS_UVS (FEW_REGISTERS && !HAS(FEATURE_REGIONS))
#endif

mat3x2 corner_uvs(placed_meshlet placed, triangle shape, uint set)
{
    if (RELOADS_UVS || (HAS(FEATURE_RARE_MAPS) && set > 1)) return stored_uvs(placed.draw.mesh, set, shape.indices);
    return set == 1 ? shape.uvs[1] : shape.uvs[0];
}

// That of the mesh's bounding sphere, unless the triangle is far flatter: its own would show as facets.
float curvature_of(placed_meshlet placed, triangle shape)
{
    mat3 normals = shape.mesh_normals;
    float turn = distance(normals[0], normals[1]) + distance(normals[0], normals[2]);
    float own = turn / max(length(shape.edges[0]) + length(shape.edges[1]), 1e-30);
    return min(8 * own, 1 / (frame.meshes.at[placed.draw.mesh].radius * mean_scale(placed)));
}

// A triangle may cover a sample and miss the pixel's centre, and snapping lets a sliver cover what its true shape
// misses. The point steps in by the shortest way on the screen, since clamping alone would slide it far along a sliver.
vec3 weights_inside(vec2 place, vec2 change_x, vec2 change_y)
{
    vec3 weights = vec3(1 - place.x - place.y, place);
    vec3 across = vec3(-change_x.x - change_x.y, change_x);
    vec3 down = vec3(-change_y.x - change_y.y, change_y);
    for_unrolled (int i = 0; i < (HAS(FEATURE_MULTISAMPLED) ? 3 : 0); i++) {
        vec3 inward = across * across[i] + down * down[i];
        if (weights[i] < 0 && inward[i] > 0) weights -= inward * (weights[i] / inward[i]);
    }
    weights = clamp(weights, 0.0, 1.0);
    return weights / max(weights.x + weights.y + weights.z, 1e-9);
}

// Where a ray meets a triangle. With the triangle and its instance, it is all that a material needs.
struct hit {
    vec3 weights;        // barycentric
    vec3 position;       // from the view's origin
    vec3 inner_position; // the same, or under multisampling the nearest that is in the triangle
    vec3 direction;      // of the ray
    mat2x3 footprint;    // in the triangle's plane, to the neighbouring rays in X and in Y
    mat2 weight_changes; // of the second and third weights, over those two steps
    vec2 pixel;
};

// Rays are met with the triangle's plane, so the footprint needs no neighbouring pixels.
hit hit_under_pixel(view seen, triangle shape, vec2 pixel)
{
    bool orthographic = has_flag(seen.flags, VIEW_ORTHOGRAPHIC);
    ray sight = ray_through(seen, pixel);
    float slope = dot(sight.direction, shape.normal);
    float inverse_slope = 1 / (slope > 0 ? max(slope, 1e-9) : min(slope, -1e-9));
    float distance = dot(shape.corner - sight.origin, shape.normal) * inverse_slope;
    vec2 place = barycentric_change(shape, sight.origin + distance * sight.direction - shape.corner);

    float spacing = orthographic ? 1 : distance;
    vec3 slide = sight.direction * inverse_slope;
    vec3 move_x = seen.step_x - slide * dot(seen.step_x, shape.normal);
    vec3 move_y = seen.step_y - slide * dot(seen.step_y, shape.normal);

    hit found;
    found.footprint = mat2x3(spacing * move_x, spacing * move_y);
    found.weight_changes =
        mat2(spacing * barycentric_change(shape, move_x), spacing * barycentric_change(shape, move_y));
    found.weights = weights_inside(place, found.weight_changes[0], found.weight_changes[1]);
    found.position = sight.origin + distance * sight.direction;
    bool is_beside = HAS(FEATURE_MULTISAMPLED) &&
                     !((distance > 0 || orthographic) && min(place.x, place.y) >= 0 && place.x + place.y <= 1);
    found.inner_position =
        is_beside ? shape.corner + mat2x3(shape.edges[0], shape.edges[1]) * found.weights.yz : found.position;
    found.direction = sight.direction;
    found.pixel = pixel;
    return found;
}

// Fills in all but the tangents.
ochre_point point_of(placed_meshlet placed, triangle shape, hit found)
{
    vec3 weights = found.weights;
    vec2 change_x = found.weight_changes[0];
    vec2 change_y = found.weight_changes[1];

    ochre_point point;
    point.relative_position = found.position;
    point.inner_position = found.inner_position;
    point.position = found.position + placed.seen.origin;
    point.position_dx = found.footprint[0];
    point.position_dy = found.footprint[1];
    point.mesh_position = shape.mesh_positions * weights;
    point.to_eye = -normalize(found.direction);
    point.pixel = found.pixel + vec2(in_picture(ivec2(0)));
    point.id = placed.draw.placement.at[0].id;
    point.color = has_colors(placed) ? shape.colors * weights : vec4(1);
    point.mesh = placed.draw.mesh;
    point.corner_indices = shape.indices;
    point.barycentrics = mat3x2(weights.yz, change_x, change_y);

    // A one-sided triangle that was drawn is seen from the front, whatever rounding says of one that is edge on.
    bool is_wire = HAS(FEATURE_SPREAD) && has_flag(placed.mesh_flags, MESH_WIRE);
    point.front_facing = dot(found.direction, shape.normal) < 0 || !has_flag(placed.draw.shape, DRAW_TWO_SIDED);
    point.face_normal = point.front_facing ? shape.normal : -shape.normal;
    point.front_facing = point.front_facing || is_wire;
    point.normal = point.face_normal;
    point.curvature = 0;
    if (has_flag(placed.mesh_flags, MESH_NORMALS)) {
        vec3 normal = world_normal(placed, shape.mesh_normals * weights, shape.normal);
        point.normal = point.front_facing ? normal : -normal;
        point.curvature = curvature_of(placed, shape);
    }
    mat3x2 uvs = corner_uvs(placed, shape, 0);
    point.uv = uvs[0] + uv_edges(uvs) * weights.yz;
    point.uv_dx = uv_edges(uvs) * change_x;
    point.uv_dy = uv_edges(uvs) * change_y;
    uvs = corner_uvs(placed, shape, 1);
    point.uv1 = uvs[0] + uv_edges(uvs) * weights.yz;
    point.uv1_dx = uv_edges(uvs) * change_x;
    point.uv1_dy = uv_edges(uvs) * change_y;
    point.tangent = vec3(0);
    point.bitangent = vec3(0);
    return point;
}

// The mean height of the corners' tangent planes above a point. Hanika, "Hacking the Shadow Terminator", 2021.
float bulge_at(placed_meshlet placed, triangle shape, vec3 weights, ochre_point point)
{
    if (!has_flag(placed.mesh_flags, MESH_NORMALS)) return 0;
    vec3 heights;
    for_unrolled (int i = 0; i < 3; i++)
        heights[i] = dot(shape.mesh_positions[i] - point.mesh_position, shape.mesh_normals[i]);
    float scale = abs(dot(linear_part(placed.rows) * (shape.mesh_normals * weights), shape.normal));
    return scale * dot(weights, max(point.front_facing ? heights : -heights, 0.0));
}

// From the mesh's tangents, or else from the directions in which a UV set runs. V runs down an image.
void add_tangents(placed_meshlet placed, triangle shape, vec3 weights, uint uv_set, inout ochre_point point)
{
    vec3 normal = point.front_facing ? point.normal : -point.normal;
    vec3 along_u;
    bool reversed;
    if (has_flag(placed.mesh_flags, MESH_TANGENTS)) {
        uint_reader tangents = frame.meshes.at[placed.draw.mesh].tangents;
        uvec3 words = uvec3(tangents.at[shape.indices.x], tangents.at[shape.indices.y], tangents.at[shape.indices.z]);
        mat3 directions = mat3(unpack_direction(words.x), unpack_direction(words.y), unpack_direction(words.z));
        along_u = linear_part(placed.rows) * (directions * weights);
        reversed = has_flag(words.x, 1) != has_flag(placed.draw.shape, DRAW_MIRRORED);
    } else {
        mat2 steps = uv_edges(corner_uvs(placed, shape, uv_set));
        float turn = determinant(steps) < 0 ? -1 : 1;
        along_u = turn * (shape.edges[0] * steps[1].y - shape.edges[1] * steps[0].y);
        vec3 along_v = turn * (shape.edges[1] * steps[0].x - shape.edges[0] * steps[1].x);
        reversed = dot(cross(normal, along_u), along_v) > 0;
    }
    vec3 tangent = normalize_or(along_u - normal * dot(normal, along_u), basis_around(normal)[0]);
    vec3 bitangent = reversed ? cross(tangent, normal) : cross(normal, tangent);
    point.tangent = point.front_facing ? tangent : -tangent;
    point.bitangent = point.front_facing ? bitangent : -bitangent;
}

#endif
