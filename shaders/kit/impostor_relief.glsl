// Gives a card's pixel the place, the slope and the shadow that its model had there, so that it is lit as the model is.
#include "shadows/shadows.glsl"

// How far a texel's own normal is from the filtered one where it starts to take over, and where it has.
const vec2 UNEVEN_NORMALS = vec2(0.1, 0.25);

// The cosine to the light past which a face is in its own shadow, whatever its smoothed normal says.
const float TURNED_AWAY = -0.1;

// In texels of the atlas or of the sun's shadow map, whichever are larger.
const float SELF_NORMAL_OFFSET = 0.75;
const float SELF_DEPTH_BIAS = 1;

// The face normal, and the height above the middle of the model in radii. Both are in the frame of the texel's view.
vec4 relief_at(ivec2 texel, out bool is_covered)
{
    uint material = custom_material;
    uint atlas = MATERIAL.maps[MAP_SHADER].texture_index;
    vec4 stored = round(texelFetch(textures[nonuniformEXT(atlas)], ivec3(texel, 0), 0) * 255);
    is_covered = has_flag(uint(stored.w), RELIEF_COVERED >> 24);
    vec2 slope = (stored.xy - 128) / 127;
    return vec4(slope, sqrt(saturate(1 - dot(slope, slope))), dot(stored.zw, vec2(256, 1)) / RELIEF_STEPS - 1);
}

mat3 baked_frame(vec2 cell)
{
    float yaw = 2 * PI * cell.x / float(ochre_uniforms.impostor.views);
    return card_frame(vec2(sin(yaw), cos(yaw)), pitch_of_ring(cell.y));
}

// The baked views serve as shadow maps. Of the four round the light, `chance` picks one, in proportion to how near it
// is and to how well it sees the face. `place` is in radii from the centre, and `texel` in radii too.
bool is_hidden_from(vec3 to_light, vec3 place, vec3 normal, float texel, float side, float chance)
{
    if (dot(normal, to_light) < TURNED_AWAY) return true;
    vec2 between = cell_towards(to_light);
    vec2 chosen = vec2(0);
    float total = 0;
    for_unrolled (uint i = 0; i < 4; i++) {
        vec2 cell = floor(between) + vec2(i % 2, i / 2);
        vec2 nearness = 1 - abs(cell - between);
        float weight = nearness.x * nearness.y * max(dot(normal, baked_frame(cell)[2]), 0);
        if (weight == 0) continue;
        total += weight;
        float share = weight / total;
        if (chance < share) chosen = cell;
        chance = chance < share ? chance / share : (chance - share) / max(1 - share, 1e-6);
    }
    if (total == 0) return false;
    vec3 seen = (place + normal * SELF_NORMAL_OFFSET * texel) * baked_frame(chosen);
    if (max(abs(seen.x), abs(seen.y)) >= 1) return false;
    chosen.x = uint(chosen.x) % ochre_uniforms.impostor.views;
    bool is_covered;
    float height = relief_at(ivec2((chosen + 0.5 + vec2(0.5, -0.5) * seen.xy) * side), is_covered).w;
    return is_covered && height > seen.z + SELF_DEPTH_BIAS * texel;
}

// In world units. A model loses the shadows that are finer than this, and so must its card.
float shadow_texel_at(directional_light sun, vec3 position)
{
    for (uint i = 0; i < sun.cascade_count; i++) {
        shadow_lookup map = frame.cascades[sun.first_cascade + i];
        if (cascade_weight(map, has_flag(sun.whole_cascades, 1u << i), position) > 0) return map.texel_size;
    }
    return 0;
}

// The mean of many normals points at the eye, and would catch more light than they do. So one texel stands for all
// under a pixel: the same one for a whole square of them, which keeps it from sparkling.
ivec2 texel_standing_for(ochre_point point, vec2 size)
{
    float footprint = max(length(point.uv_dx * size), length(point.uv_dy * size));
    float stride = exp2(max(round(log2(footprint)), 0));
    vec2 side = size / atlas_cells();
    vec2 corner = floor(point.uv * atlas_cells()) * side;
    vec2 square_at = floor((point.uv * size - corner) / stride);
    // Any fixed place in the squares would favour one side of an outline.
    vec2 within = (square_at + 0.999 * unpackUnorm2x16(hash(uint(square_at.x) | uint(square_at.y) << 16))) * stride;
    return ivec2(clamp(corner + min(within, side - 1), vec2(0), size - 1));
}

void add_relief(placed_meshlet placed, triangle shape, inout ochre_point point, inout ochre_surface surface)
{
    uint material = custom_material;
    if (!has_flag(MATERIAL.map_mask, 1u << MAP_SHADER)) return;
    vec2 size = textureSize(textures[nonuniformEXT(MATERIAL.maps[MAP_SHADER].texture_index)], 0).xy;
    ivec2 texel = texel_standing_for(point, size);
    bool is_covered;
    vec4 relief = relief_at(texel, is_covered);
    mat3 card = mat3(point.tangent, point.bitangent, point.normal);
    if (has_flag(MATERIAL.map_mask, 1u << MAP_NORMAL)) {
        float unused = 0;
        material_map map = MATERIAL.maps[MAP_NORMAL];
        vec4 stored = textureLod(MAP_SAMPLER(map), vec3((vec2(texel) + 0.5) / size, 0), 0);
        vec3 own = card * decode_normal(map.options, stored, MATERIAL.normal_scale, unused);
        float share = smoothstep(UNEVEN_NORMALS.x, UNEVEN_NORMALS.y, distance(own, surface.normal));
        surface.normal = normalize_or(mix(surface.normal, own, share), surface.normal);
    }

    // Live light's rays meet the card itself, so they must start on it.
    bool is_live = frame.cache.capacity != 0;
    float scale = mean_scale(placed);
    float radius = ochre_uniforms.impostor.radius;
    if (!is_live) {
        float on_card = dot(point.mesh_position - ochre_uniforms.impostor.center, shape.mesh_normals[0]);
        float rise = scale * (relief.w * radius - on_card);
        if (!has_flag(placed.seen.flags, VIEW_ORTHOGRAPHIC)) rise = min(rise, length(point.relative_position) / 2);
        point.relative_position += point.to_eye * rise;
        point.inner_position += point.to_eye * rise;
        surface.face_normal = point.face_normal = normalize(card * relief.xyz);
        surface.bulge = 0;
    }

    float side = size.x / atlas_cells().x;
    vec2 place = (vec2(texel) + 0.5) / side;
    mat3 baked = baked_frame(floor(place));
    for (uint i = 0; i < frame.sun_count; i++) {
        if (!is_leading_sun(i, is_live)) continue;
        directional_light sun = frame.suns[i];
        float shadow_texel = shadow_texel_at(sun, point.relative_position + placed.seen.offset) / (scale * radius);
        surface.shades_itself =
            is_hidden_from(baked * (sun.to_light * card), baked * vec3((fract(place) - 0.5) * vec2(2, -2), relief.w),
                           baked * relief.xyz, max(2 / side, shadow_texel), side, gradient_noise(texel));
    }
}
