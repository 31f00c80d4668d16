// Turns a material and a point into a surface.
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL

#include "surface/maps.glsl"
#include "surface/surface.glsl"
#include "surface/triangle.glsl"

#ifdef KIT_IMPOSTOR
#include "kit/impostor_relief.glsl"
#endif

bool has_map(uint material, uint slot)
{
    if (HAS(FEATURE_PLAIN_MAPS) && slot >= MAP_SPECULAR) return false;
    return HAS(FEATURE_MAPS) && has_flag(MATERIAL.map_mask, 1u << slot);
}

// White where the material has no such map.
vec4 sample_map(uint material, uint slot, ochre_point point)
{
    if (!has_map(material, slot)) return vec4(1);
    return sample_at(MATERIAL.maps[slot], point);
}

vec3 mapped_normal(uint material, uint slot, float scale, ochre_point point, inout float roughness)
{
    if (!has_map(material, slot)) return point.normal;
    vec4 texel = sample_map(material, slot, point);
    vec3 bend = decode_normal(MATERIAL.maps[slot].options, texel, scale, roughness);
    return normalize_or(mat3(point.tangent, point.bitangent, point.normal) * bend, point.normal);
}

vec4 base_factor_at(meshlet_draw draw, ochre_point point)
{
    uint material = draw.material;
    vec4 tint = EXTRA_OF(draw.placement).tint;
    return MATERIAL.base_color * tint * point.color;
}

float transmission_at(uint material, ochre_point point)
{
    return MATERIAL.transmission * sample_map(material, MAP_TRANSMISSION, point).r;
}

// The formulas of the KHR_materials extensions. `scale` is from the mesh's units to the world's.
void add_lobes(uint material, float scale, ochre_point point, inout ochre_surface surface)
{
    surface.layered = true;
    vec3 specular_color = MATERIAL.specular_color * sample_map(material, MAP_SPECULAR_COLOR, point).rgb;
    surface.reflectance = min(square((MATERIAL.ior - 1) / (MATERIAL.ior + 1)) * specular_color, 1.0);
    surface.specular = MATERIAL.specular * sample_map(material, MAP_SPECULAR, point).a;

    surface.clearcoat = MATERIAL.clearcoat * sample_map(material, MAP_CLEARCOAT, point).r;
    surface.clearcoat_roughness = MATERIAL.clearcoat_roughness * sample_map(material, MAP_CLEARCOAT_ROUGHNESS, point).g;
    surface.clearcoat_normal = mapped_normal(material, MAP_CLEARCOAT_NORMAL, MATERIAL.clearcoat_normal_scale, point,
                                             surface.clearcoat_roughness);

    surface.sheen_color = MATERIAL.sheen_color * sample_map(material, MAP_SHEEN_COLOR, point).rgb;
    surface.sheen_roughness = MATERIAL.sheen_roughness * sample_map(material, MAP_SHEEN_ROUGHNESS, point).a;

    surface.iridescence = MATERIAL.iridescence * sample_map(material, MAP_IRIDESCENCE, point).r;
    surface.iridescence_ior = MATERIAL.iridescence_ior;
    surface.iridescence_thickness = mix(MATERIAL.iridescence_thickness.x, MATERIAL.iridescence_thickness.y,
                                        sample_map(material, MAP_IRIDESCENCE_THICKNESS, point).g);

    if (HAS(FEATURE_RARE_LOBES) && MATERIAL.anisotropy > 0) {
        vec3 texel = sample_map(material, MAP_ANISOTROPY, point).rgb;
        vec2 grain = has_map(material, MAP_ANISOTROPY) ? texel.rg * 2 - 1 : vec2(1, 0);
        vec2 turn = MATERIAL.anisotropy_direction;
        grain = mat2(turn, -turn.y, turn.x) * grain;
        surface.anisotropy = MATERIAL.anisotropy * texel.b;
        surface.anisotropy_direction = normalize_or(grain.x * point.tangent + grain.y * point.bitangent, point.tangent);
    }

    float thickness = sample_map(material, MAP_THICKNESS, point).g;
    surface.thickness = MATERIAL.thickness * thickness * scale;
    surface.transmission = transmission_at(material, point);

    // Subsurface light is diffuse transmission of the base colour: at most half, so that the lit side stays lit.
    float through = MATERIAL.diffuse_transmission * sample_map(material, MAP_DIFFUSE_TRANSMISSION, point).a;
    float scattered =
        MATERIAL.subsurface * 0.5 * (1 - through) * (has_map(material, MAP_THICKNESS) ? 1 - thickness : 1);
    if (HAS(FEATURE_RARE_LOBES) && through + scattered > 0) {
        vec3 tint =
            MATERIAL.diffuse_transmission_color * sample_map(material, MAP_DIFFUSE_TRANSMISSION_COLOR, point).rgb;
        surface.diffuse_transmission = through + scattered;
        surface.diffuse_transmission_color = mix(tint, surface.base_color, scattered / (through + scattered)) *
                                             exp(-MATERIAL.absorption * surface.thickness);
    }
}

// As it is before a custom shader sees it. `point` gains tangents if the material needs them.
ochre_surface mapped_surface(placed_meshlet placed, triangle shape, vec3 weights, inout ochre_point point)
{
    uint material = placed.draw.material;
    bool lobed = HAS(FEATURE_LOBES) && has_flag(MATERIAL.flags, MATERIAL_HAS_LOBES);
    bool mapped = has_map(material, MAP_NORMAL);
    bool needs_tangents = mapped || (lobed && (has_map(material, MAP_CLEARCOAT_NORMAL) || MATERIAL.anisotropy > 0));
#ifdef OCHRE_CUSTOM
    needs_tangents = true;
    custom_material = material;
#endif
    // All that needs the triangle or its placement comes before the maps, which frees their registers.
    float scale = lobed ? mean_scale(placed) * frame.meshes.at[placed.draw.mesh].pose_scale : 0;
    float bulge = IS_NULL(frame.shadow_atlas) ? 0 : bulge_at(placed, shape, weights, point);
    if (needs_tangents) add_tangents(placed, shape, weights, mapped ? uv_set_of(MATERIAL.maps[MAP_NORMAL]) : 0, point);

    vec4 base_color = base_factor_at(placed.draw, point) * sample_map(material, MAP_BASE_COLOR, point);
    vec4 metallic_roughness = sample_map(material, MAP_METALLIC_ROUGHNESS, point);
    ochre_surface surface = plain_surface(point.normal);
    surface.base_color = base_color.rgb;
    surface.alpha = base_color.a;
    surface.face_normal = point.face_normal;
    surface.bulge = bulge;
    surface.layer = EXTRA_OF(placed.draw.placement).layer |
                    (EXTRA_OF(placed.draw.placement).presence == PRESENCE_FIRST_PERSON ? LAYER_FIRST_PERSON : 0);
    surface.metallic = MATERIAL.metallic * metallic_roughness.b;
    surface.roughness = MATERIAL.roughness * metallic_roughness.g;
    surface.normal = mapped_normal(material, MAP_NORMAL, MATERIAL.normal_scale, point, surface.roughness);
    surface.occlusion = mix(1, sample_map(material, MAP_OCCLUSION, point).r, MATERIAL.occlusion_strength);
    surface.emissive = MATERIAL.emissive * sample_map(material, MAP_EMISSIVE, point).rgb;
    surface.unlit = has_flag(MATERIAL.flags, MATERIAL_UNLIT) ||
                    (HAS(FEATURE_SPREAD) && (placed.mesh_flags & (MESH_WIRE | MESH_NORMALS)) == MESH_WIRE);
    if (lobed) add_lobes(material, scale, point, surface);

    // Fur shades itself: it is darker towards the skin.
    if (HAS(FEATURE_SPREAD) && MATERIAL.shell_count > 0)
        surface.base_color *= mix(0.4, 1.0, float(shell_of(placed.draw)) / float(MATERIAL.shell_count));
    return surface;
}

ochre_surface edited_surface(uint material, ochre_point point, ochre_surface surface)
{
#ifdef OCHRE_HAS_SURFACE
    ochre_edit_surface(point, surface);
    tidy_surface(surface);
    if (MATERIAL.transmission == 0) surface.transmission = 0;
#endif
    drop_absent_layers(surface);
    return surface;
}

ochre_surface surface_of(placed_meshlet placed, triangle shape, hit found, out ochre_point point)
{
    point = point_of(placed, shape, found);
#ifdef KIT_IMPOSTOR
    point.uv = impostor_uv(point.uv, found.pixel);
#endif
    ochre_surface surface = mapped_surface(placed, shape, found.weights, point);
    return edited_surface(placed.draw.material, point, surface);
}

// The surface of the cameras' triangle `id` at a pixel.
ochre_surface visible_surface(uint id, view seen, vec2 pixel, out ochre_point point)
{
    placed_meshlet placed = place_meshlet(frame.visible.at[id >> MESHLET_TRIANGLE_BITS], seen);
    triangle shape = load_triangle(placed, id % MESHLET_MAX_TRIANGLES);
    hit found = hit_under_pixel(seen, shape, pixel);
    found.weight_changes *= 1 - frame.temporal.mip_shrink;
    ochre_surface surface = surface_of(placed, shape, found, point);
#ifdef KIT_IMPOSTOR
    add_relief(placed, shape, point, surface);
#endif
    return surface;
}

uint visible_material(uint id)
{
    return frame.visible.at[id >> MESHLET_TRIANGLE_BITS].material;
}

uint visible_shader(uint id)
{
    return frame.materials.at[visible_material(id)].shader_slot;
}

#endif
