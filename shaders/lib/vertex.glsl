// Fetches a meshlet's vertices and puts them round a view's origin. Every stage that needs a position comes here.
#ifndef VERTEX_GLSL
#define VERTEX_GLSL

#include "lib/extras.glsl"
#include "lib/packing.glsl"
#include "lib/view.glsl"
#include "surface/maps.glsl"

#ifdef OCHRE_CUSTOM
#include "surface/custom_api.glsl"
#endif

// A meshlet draw with what it points to.
struct placed_meshlet {
    meshlet_draw draw;
    view seen;
    vec4 rows[3]; // from the mesh to the space round the view's origin
    mesh_vertex_reader vertices;
    uint mesh_flags;
};

placed_meshlet place_meshlet(meshlet_draw draw, view seen)
{
    placed_meshlet placed;
    placed.draw = draw;
    placed.seen = seen;
    for_unrolled (int i = 0; i < 3; i++) {
#ifdef KIT_TERRAIN
        vec4 row = terrain_row(draw, i);
#else
        vec4 row = draw.placement.at[0].rows[i];
#endif
        precise float shift = row.w - seen.origin[i];
        placed.rows[i] = vec4(row.xyz, shift);
    }
    placed.vertices = frame.meshes.at[draw.mesh].vertices;
    placed.mesh_flags = frame.meshes.at[draw.mesh].flags;
    return placed;
}

uint vertex_index(meshlet_draw draw, uint corner)
{
    return READ_ELEMENT(uint, draw.triangles, -1 - int(corner)).at[0];
}

uint shell_of(meshlet_draw draw)
{
    return HAS(FEATURE_SPREAD) ? draw.shape >> DRAW_SHELL_SHIFT : 0;
}

mat3 linear_part(vec4 rows[3])
{
    return transpose(mat3(rows[0].xyz, rows[1].xyz, rows[2].xyz));
}

// The cofactors turn normals as the inverse transpose does, up to a length, and to a sign that mirroring flips.
vec3 world_normal(placed_meshlet placed, vec3 normal, vec3 fallback)
{
    vec3 x = placed.rows[0].xyz;
    vec3 y = placed.rows[1].xyz;
    vec3 z = placed.rows[2].xyz;
    vec3 turned = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    bool is_mirrored = has_flag(placed.draw.shape, DRAW_MIRRORED) != has_flag(placed.mesh_flags, MESH_MIRRORED);
    return normalize_or(is_mirrored ? -turned : turned, fallback);
}

vec2 vertex_uv(placed_meshlet placed, uint set, uint index)
{
    vec2 uv = stored_uv(placed.draw.mesh, placed.mesh_flags, set, index);
    if (!HAS(FEATURE_REGIONS)) return uv;
    vec4 region = EXTRA_OF(placed.draw.placement).region;
    return region == vec4(0) ? uv : mix(region.xy, region.zw, uv);
}

bool has_colors(placed_meshlet placed)
{
#ifndef OCHRE_CUSTOM
    if (!HAS(FEATURE_MAPS)) return false;
#endif
    return has_flag(placed.mesh_flags, MESH_COLORS);
}

vec4 vertex_color(placed_meshlet placed, uint index)
{
    if (!has_colors(placed)) return vec4(1);
    return unpack_halves(frame.meshes.at[placed.draw.mesh].colors.at[index]);
}

// In mesh space, after the material's vertex program, which is told that `rows` lead from there to the world.
ochre_vertex fetch_vertex(placed_meshlet placed, uint index, vec4 rows[3])
{
    mesh_vertex stored = placed.vertices.at[index];
    ochre_vertex vertex;
    vertex.position = stored.position;
    vertex.normal = unpack_direction(stored.normal);
    vertex.uv = vertex_uv(placed, 0, index);
#ifdef OCHRE_HAS_VERTEX
    vertex.color = vertex_color(placed, index);
    vertex.world_from_mesh = mat4(transpose(mat3x4(rows[0], rows[1], rows[2])));
    vertex.id = placed.draw.placement.at[0].id;
    custom_material = placed.draw.material;
    custom_view = placed.seen;
    precise ochre_vertex moved = vertex;
    ochre_move_vertex(moved);
    vertex = moved;
#endif
    return vertex;
}

ochre_vertex fetch_vertex(placed_meshlet placed, uint index)
{
    return fetch_vertex(placed, index, placed.draw.placement.at[0].rows);
}

vec3 place_point(placed_meshlet placed, vec3 position)
{
    return vec3(apply_row(placed.rows[0], position), apply_row(placed.rows[1], position),
                apply_row(placed.rows[2], position));
}

// Lines are a pixel wide and points two, and more in frames over 1080 high.
vec3 wire_spread(placed_meshlet placed, uint index, vec3 position)
{
    view seen = placed.seen;
    vec2 side = vec2(index & 1, index >> 1 & 1) - 0.5;
    float distance = dot(position, seen.forward);
    float pixels = max(1, float(frame.picture_size.y) / 1080);
    if (has_flag(placed.mesh_flags, MESH_POINTS))
        return 2 * pixels * pixel_size_at(seen, distance) *
               (side.x * normalize(seen.step_x) + side.y * normalize(seen.step_y));

    vec3 start = placed.vertices.at[index & ~3u].position;
    vec3 along = linear_part(placed.rows) * (placed.vertices.at[index | 3].position - start);
    vec3 sight = has_flag(seen.flags, VIEW_ORTHOGRAPHIC) ? seen.forward : place_point(placed, start);
    vec3 across = cross(along, sight);

    // An end behind the eye has no width on the screen, so it slides along the line to the near plane.
    vec3 to_other_end = side.y < 0 ? along : -along;
    float gap = -seen.planes[4].w - distance;
    float rise = dot(to_other_end, seen.forward);
    float share = gap > 0 && rise > gap ? gap / rise : 0;
    float width = pixels * pixel_size_at(seen, distance + max(gap, 0));
    return share * to_other_end +
           width * side.x * normalize_or(across - seen.forward * dot(across, seen.forward), vec3(0));
}

// What fur and the width of lines add to a position, in world units.
vec3 vertex_spread(placed_meshlet placed, uint index, ochre_vertex vertex)
{
    if (!HAS(FEATURE_SPREAD)) return vec3(0);
    if (has_flag(placed.mesh_flags, MESH_WIRE)) return wire_spread(placed, index, place_point(placed, vertex.position));
    uint shell = shell_of(placed.draw);
    if (shell == 0 || !has_flag(placed.mesh_flags, MESH_NORMALS)) return vec3(0);
    float height = float(shell) / float(frame.materials.at[placed.draw.material].shell_count);
    precise vec3 spread =
        world_normal(placed, vertex.normal, vec3(0)) * height * frame.materials.at[placed.draw.material].shell_length;
    return spread;
}

vec4 corner_clip_position(placed_meshlet placed, uint corner)
{
    uint index = vertex_index(placed.draw, corner);
    ochre_vertex vertex = fetch_vertex(placed, index);
    precise vec3 position = place_point(placed, vertex.position);
    if (HAS(FEATURE_SPREAD)) position += vertex_spread(placed, index, vertex);
    return clip_position(placed.seen, position);
}

// `corners` is a triangle's word.
mat3x4 clip_corners(placed_meshlet placed, uint corners)
{
    mat3x4 positions;
    for_unrolled (uint i = 0; i < 3; i++)
        positions[i] = corner_clip_position(placed, byte_of(corners, i));
    return positions;
}

#endif
