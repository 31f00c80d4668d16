#version 460
// Puts into the attachments the nearest transparent fragment that is solid enough to count as a surface. Each custom
// shader has a dispatch after the first, which looks for a nearer one among its own.
#include "lib/prelude.glsl"
#include "shared/attachments.h"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(attachments_args);

#include "surface/attachments.glsl"
#include "surface/material.glsl"
#include "transparency/transmittance.glsl"

const float LEAST_ALPHA = 0.5;

bool takes_fragment(view seen, ivec3 pixel, uint place)
{
    uvec2 fragment = args.fragments.at[place];
    if (HAS(FEATURE_MULTISAMPLED) && !has_flag(fragment.y, 1)) return false;
    if (HAS(FEATURE_CUSTOM) && visible_shader(fragment.x) != args.shader_slot) return false;
    ochre_point point;
    ochre_surface surface = visible_surface(fragment.x, seen, vec2(pixel.xy) + 0.5, point);
    uint flags = frame.materials.at[visible_material(fragment.x)].flags;
    if (has_flag(flags, MATERIAL_ADDITIVE) || (has_flag(flags, MATERIAL_BLEND) && surface.alpha < LEAST_ALPHA))
        return false;
    vec4 clip = clip_position(seen, point.relative_position);
    float depth = fragment.y >> 8 == ON_TOP_DEPTH >> 8
                      ? clip.z / clip.w
                      : refined_depth(seen, true_depth(fragment.y), point.relative_position);
    store_attachments(seen, pixel,
                      attachment_texel(fragment.x, depth, surface.normal, surface.base_color,
                                       vec3(surface.occlusion, surface.roughness, surface.metallic),
                                       surface.emissive + (surface.unlit ? surface.base_color : vec3(0)),
                                       sway_of_fragment(place)));
    return true;
}

void main()
{
    ivec3 pixel = SHADING_PIXEL;
    view seen = camera_of(pixel.z);
    if (!is_inside(seen, pixel.xy)) return;
    fragment_list list = list_of(args.lists, pixel);
    if (!has_fragments(list)) return;
    uint texel = texel_index(seen, pixel.xy);
    uint end = list.end;
#ifdef OCHRE_CUSTOM
    end = args.nearest.at[texel];
#endif
    uint place = list.first;
    while (place < end && !takes_fragment(seen, pixel, place))
        place += FRAGMENT_STRIDE;
    if (HAS(FEATURE_CUSTOM)) args.nearest.at[texel] = place;
}
