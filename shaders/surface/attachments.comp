#version 460
// Unpacks the G-buffer, before it is lit, into attachments. Under MSAA they are of each pixel's first sample.
#include "lib/prelude.glsl"
#include "shared/attachments.h"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(attachments_args);

#include "surface/attachments.glsl"

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    view seen = camera_of(pixel.z);
    if (!is_inside(seen, pixel.xy)) return;
    attachment_texel one = attachment_texel(0, load_depth(args.gbuffer, pixel), vec3(0), vec3(0), vec3(0), vec3(0),
                                            texel_index(seen, pixel.xy));
    if (is_wanted(ATTACHMENT_ID) || is_wanted(ATTACHMENT_MOTION) || uint64_t(args.surfaces) != 0)
        one.triangle = args.visibility.at[texel_index(seen, pixel.xy)].x;
    if (one.depth > 0 && (is_wanted(ATTACHMENT_NORMAL) || is_wanted(ATTACHMENT_ALBEDO) ||
                          is_wanted(ATTACHMENT_METALLIC_ROUGHNESS) || is_wanted(ATTACHMENT_EMISSIVE))) {
        ochre_surface surface = load_surface(args.gbuffer, pixel);
        one.normal = surface.normal;
        one.albedo = load_base_color(args.gbuffer, pixel);
        one.factors = vec3(surface.occlusion, surface.roughness, surface.metallic);
        one.emissive = surface.emissive;
    }
    store_attachments(seen, pixel, one);
}
