// Lifts a flat grid onto the heights, and blends the layers. Each level slides into the next as it nears it, so none
// pops and neighbours meet: Strugar, "Continuous Distance-Dependent Level of Detail for Rendering Heightmaps", 2009.
#include "shared/kit.h"

OCHRE_UNIFORMS
{
    terrain_uniforms terrain;
};

// A draw's own transform only bounds it. All share this one, from samples and heights, so that a vertex that two of
// them have is rounded alike, and not a pixel falls between them.
vec4 terrain_row(meshlet_draw draw, int axis)
{
    custom_material = draw.material;
    vec4 row = vec4(0, 0, 0, ochre_uniforms.terrain.origin[axis]);
    row[axis] = axis == 1 ? 1 : ochre_uniforms.terrain.cell;
    return row;
}

vec3 sample_point(vec2 place)
{
    place = min(place, ochre_uniforms.terrain.last_sample);
    uint map = frame.materials.at[custom_material].maps[MAP_SHADER + TERRAIN_HEIGHTS].texture_index;
    float height = map != 0 ? texelFetch(textures[nonuniformEXT(map)], ivec3(place, 0), 0).r : 0;
    return vec3(place.x, height, place.y);
}

float morph_at(vec2 place, float stride)
{
    vec3 eye = ochre_uniforms.terrain.eye;
    precise vec2 offset = place - eye.xz;
    precise float share =
        sqrt(offset.x * offset.x + offset.y * offset.y + eye.y * eye.y) / (ochre_uniforms.terrain.reach * stride);
    precise float morph = (share - TERRAIN_MORPH_START) / (TERRAIN_MORPH_END - TERRAIN_MORPH_START);
    return stride < ochre_uniforms.terrain.coarsest_stride ? saturate(morph) : 0;
}

void ochre_move_vertex(inout ochre_vertex vertex)
{
    float side = ochre_uniforms.terrain.chunk_size;
    float width = vertex.world_from_mesh[0].x;
    float stride = round(width / (side * ochre_uniforms.terrain.cell));
    vec2 node = round((vertex.world_from_mesh[3].xz - ochre_uniforms.terrain.origin.xz) / width);
    vec2 place = (node + vertex.position.xz) * side;

    vec3 fine = sample_point(place * stride);
    vec3 coarse = sample_point(floor(place * 0.5) * 2 * stride);
    float morph = morph_at(fine.xz, stride);
    precise vec3 between = fine + (coarse - fine) * morph;
    vertex.position = morph < 1 ? between : coarse;
    vertex.uv = vertex.position.xz / ochre_uniforms.terrain.last_sample;
}

#include "kit/terrain_layers.glsl"

void ochre_edit_surface(ochre_point point, inout ochre_surface surface)
{
    uint material = custom_material;
    vec4 weights = vec4(0);
    if (has_flag(MATERIAL.map_mask, 1u << MAP_SHADER + TERRAIN_SPLAT))
        weights = max(ochre_sample(TERRAIN_SPLAT, point.uv, point.uv_dx, point.uv_dy), 0.0);
    float total = dot(weights, vec4(1));
    weights = total > 0 ? weights / total : vec4(1, 0, 0, 0);

    vec3 normal = normalize(ochre_sample(TERRAIN_NORMALS, point.uv, point.uv_dx, point.uv_dy).xyz * 255 - 128);
    float cell = ochre_uniforms.terrain.cell;
    mat3 place = mat3(point.mesh_position * vec3(cell, 1, cell), point.position_dx, point.position_dy);
    ground blend = ground(vec3(0), 0, vec3(0));
    for_rolled (uint i = 0; i < TERRAIN_LAYERS; i++) {
        if (weights.x > 0) add_layer(i, weights.x, place, normal, blend);
        weights = weights.yzwx;
    }
    surface.base_color *= blend.color;
    surface.roughness *= blend.roughness;
    normal += blend.tilt - normal * dot(normal, blend.tilt);
    surface.normal = point.front_facing ? normal : -normal;
}
