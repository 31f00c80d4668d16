#version 460
// Puts into the attachments the nearest transparent fragment that is solid enough to count as a surface.
#include "lib/prelude.glsl"
#include "shared/attachments.h"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(attachments_args);

#include "surface/attachments.glsl"
#include "surface/material.glsl"
#include "transparency/transmittance.glsl"

const float LEAST_ALPHA = 0.5;

// A custom shader's changes to the surface are left out.
bool takes_fragment(view seen, ivec3 pixel, uint place)
{
    uvec2 fragment = args.fragments.at[place];
    if (HAS(FEATURE_MULTISAMPLED) && !has_flag(fragment.y, 1)) return false;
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
    for (uint place = list.first; place < list.end; place += FRAGMENT_STRIDE)
        if (takes_fragment(seen, pixel, place)) return;
}
