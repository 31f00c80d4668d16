// Writes what is known of the surface at a pixel into the attachments that are wanted.
#ifndef ATTACHMENTS_GLSL
#define ATTACHMENTS_GLSL

#include "lib/motion.glsl"
#include "surface/gbuffer.glsl"

struct attachment_texel {
    uint triangle; // its visibility id
    float depth;   // zero: nothing is there
    vec3 normal;
    vec3 albedo;
    vec3 factors; // occlusion, roughness and metallic
    vec3 emissive;
    uint sway_index;
};

bool is_wanted(uint attachment)
{
    return args.images[attachment] != 0 || args.shown == attachment;
}

vec3 false_color(uint attachment, vec4 value)
{
    if (attachment == ATTACHMENT_POSITION) return fract(value.xyz / exp2(round(log2(args.focus)) - 2) + 1e-3);
    if (attachment == ATTACHMENT_NORMAL) return value.xyz * 0.5 + 0.5;
    if (attachment == ATTACHMENT_EMISSIVE) return srgb_from_linear(min(value.rgb, 1.0));
    // The furthest surface stays apart from the background, which is black in one and white in the other.
    float far_share = 0.85 * saturate((value.x - args.least_depth) / args.depth_span);
    if (attachment == ATTACHMENT_DEPTH && args.depth_span > 0) return vec3(1 - far_share);
    if (attachment == ATTACHMENT_UNIT_DEPTH && args.depth_span > 0 && value.x < 1) return vec3(far_share);
    if (attachment == ATTACHMENT_DEPTH) return vec3(1 / (1 + square(value.x / args.focus)));
    if (attachment == ATTACHMENT_UNIT_DEPTH) return value.xxx;
    if (attachment == ATTACHMENT_ID) return 0.2 + 0.8 * unpackUnorm4x8(hash(packUnorm4x8(value))).rgb;
    if (attachment == ATTACHMENT_MOTION) return vec3(0.5 + value.xy / (2 * length(value.xy) + 4), 0.5);
    return value.rgb;
}

void store_attachment(uint attachment, ivec3 pixel, bool is_there, vec4 value)
{
    if (!is_there) value = vec4(attachment == ATTACHMENT_UNIT_DEPTH ? 1 : 0);
    if (args.images[attachment] != 0)
        imageStore(images[args.images[attachment]], ivec3(in_picture(pixel.xy), pixel.z + args.first_layer), value);
    if (args.shown != attachment) return;
    bool is_black = !is_there && attachment != ATTACHMENT_UNIT_DEPTH;
    vec3 color = is_black ? vec3(0) : linear_from_srgb(false_color(attachment, value));
    if (args.channel != 0) color = vec3(color[args.channel - 1]);
    imageStore(images[args.images[ATTACHMENT_COLOR]], pixel, vec4(color, 1));
}

// Some GPUs round loosely on their own.
vec4 whole_bytes(vec3 value)
{
    return vec4(round(clamp(value, 0.0, 1.0) * 255) / 255, 1);
}

void store_attachments(view seen, ivec3 pixel, attachment_texel one)
{
    bool is_there = one.depth > 0;
    if (uint64_t(args.surfaces) != 0)
        args.surfaces.at[texel_index(seen, pixel.xy)] = uvec2(one.triangle, floatBitsToUint(one.depth));
    store_attachment(ATTACHMENT_DEPTH, pixel, is_there, vec4(distance_at_depth(seen, one.depth)));
    store_attachment(ATTACHMENT_UNIT_DEPTH, pixel, is_there, vec4(1 - one.depth));
    if (is_wanted(ATTACHMENT_ID)) {
        uint id = is_there ? frame.visible.at[one.triangle >> MESHLET_TRIANGLE_BITS].placement.at[0].id : 0;
        store_attachment(ATTACHMENT_ID, pixel, is_there, unpackUnorm4x8(id));
    }
    if (is_wanted(ATTACHMENT_POSITION))
        store_attachment(ATTACHMENT_POSITION, pixel, is_there,
                         vec4(seen.origin + position_at(seen, pixel.xy, one.depth), 1));
    if (is_wanted(ATTACHMENT_MOTION)) {
        vec2 back = is_there ? movement_of(one.triangle, one.sway_index, vec2(pixel.xy) + 0.5, pixel.z, one.depth).back
                             : vec2(0);
        store_attachment(ATTACHMENT_MOTION, pixel, is_there, vec4(-back, 0, 1));
    }
    store_attachment(ATTACHMENT_NORMAL, pixel, is_there, vec4(one.normal, 1));
    if (is_wanted(ATTACHMENT_ALBEDO))
        store_attachment(ATTACHMENT_ALBEDO, pixel, is_there, whole_bytes(srgb_from_linear(one.albedo)));
    store_attachment(ATTACHMENT_METALLIC_ROUGHNESS, pixel, is_there, whole_bytes(one.factors));
    store_attachment(ATTACHMENT_EMISSIVE, pixel, is_there, vec4(storable(one.emissive), 1));
}

#endif
