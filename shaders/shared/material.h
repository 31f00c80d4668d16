/* Materials as the GPU holds them. ochre/material.h explains the fields. */
#ifndef SHARED_MATERIAL_H
#define SHARED_MATERIAL_H

#include "mesh.h"

/* In the order of ochre_map_slot. */
CONSTANT(MAP_BASE_COLOR, 0);
CONSTANT(MAP_METALLIC_ROUGHNESS, 1);
CONSTANT(MAP_NORMAL, 2);
CONSTANT(MAP_OCCLUSION, 3);
CONSTANT(MAP_EMISSIVE, 4);
CONSTANT(MAP_SPECULAR, 5);
CONSTANT(MAP_SPECULAR_COLOR, 6);
CONSTANT(MAP_CLEARCOAT, 7);
CONSTANT(MAP_CLEARCOAT_ROUGHNESS, 8);
CONSTANT(MAP_CLEARCOAT_NORMAL, 9);
CONSTANT(MAP_SHEEN_COLOR, 10);
CONSTANT(MAP_SHEEN_ROUGHNESS, 11);
CONSTANT(MAP_IRIDESCENCE, 12);
CONSTANT(MAP_IRIDESCENCE_THICKNESS, 13);
CONSTANT(MAP_ANISOTROPY, 14);
CONSTANT(MAP_TRANSMISSION, 15);
CONSTANT(MAP_THICKNESS, 16);
CONSTANT(MAP_DIFFUSE_TRANSMISSION, 17);
CONSTANT(MAP_DIFFUSE_TRANSMISSION_COLOR, 18);
CONSTANT(MAP_FUR, 19);
CONSTANT(MAP_SHADER, 20);
CONSTANT(SHADER_TEXTURES, 8);
CONSTANT(MAP_COUNT, MAP_SHADER + SHADER_TEXTURES);

CONSTANT(MAP_MIXED_FILTERS, 1 << 8); /* it is minified by the other filter than its sampler's */
CONSTANT(MAP_NO_MIPS, 1 << 9);
CONSTANT(MAP_TWO_CHANNELS, 1 << 10); /* a normal map whose Z is to be worked out */
CONSTANT(MAP_HAS_SPREAD, 1 << 11);   /* a normal map whose alpha is 1 less the spread of the slopes under a texel */

/* A hole map starts at this level of its texture. Its channels serve four cutoffs, evenly spread from this to 1 less
 * this; each is positive where the surface is solid. */
CONSTANT(HOLE_FIRST_LEVEL, 2);
#define HOLE_LEAST_CUTOFF (1.0f / 64)

STRUCT(material_map)
{
    vec3 u_row; /* u = dot(u_row, (uv, 1)) */
    uint texture_index;
    vec3 v_row;
    uint options; /* bytes: the sampler, MAP_ flags, the UV set */
};

CONSTANT(MATERIAL_DOUBLE_SIDED, 1 << 0);
CONSTANT(MATERIAL_UNLIT, 1 << 1);
CONSTANT(MATERIAL_HAS_LOBES, 1 << 2); /* needs more than the thin G-buffer holds */
CONSTANT(MATERIAL_CUTOUT, 1 << 3);
CONSTANT(MATERIAL_BLEND, 1 << 4);
CONSTANT(MATERIAL_ADDITIVE, 1 << 5);
CONSTANT(MATERIAL_NO_DEPTH_TEST, 1 << 6);
CONSTANT(MATERIAL_MOVES_VERTICES, 1 << 7);
CONSTANT(MATERIAL_UNBOUNDED, 1 << 8);
CONSTANT(MATERIAL_CUSTOM, 1 << 9);
CONSTANT(MATERIAL_NEVER_HIDDEN, 1 << 10); /* it has an effect even behind other things, or no known bounds */
CONSTANT(MATERIAL_GLYPHS, 1 << 11);       /* its base colour's map is a distance field, and not in its mask */
CONSTANT(MATERIAL_DISSOLVES, 1 << 12);
CONSTANT(MATERIAL_CLEAR, 1 << 13);
CONSTANT(MATERIAL_CLEAR_IN_PARTS, 1 << 14);
CONSTANT(MATERIAL_NO_SHADOW, 1 << 15);
CONSTANT(MATERIAL_OCCLUDER, 1 << 16);
CONSTANT(MATERIAL_SWAYS, 1 << 17); /* its vertex program may move it from frame to frame */
CONSTANT(MATERIAL_HOLES_IN_SHADOW, MATERIAL_CUTOUT | MATERIAL_BLEND | MATERIAL_CLEAR_IN_PARTS);
CONSTANT(MATERIAL_HOLES_FOR_RAYS, MATERIAL_CUTOUT | MATERIAL_BLEND | MATERIAL_ADDITIVE | MATERIAL_DISSOLVES);

/* Paths find the glow of these only by hitting them, since it does not follow from their emissive map alone. */
CONSTANT(MATERIAL_NO_EMITTER, MATERIAL_HOLES_FOR_RAYS | MATERIAL_CUSTOM);

/* Glass casts no shadow where it lets this much through. */
#define CLEAR_TRANSMISSION 0.5f

/* A bin is the meshlets that one raster pipeline draws into one target. A material has a bin in each of its roles. */
CONSTANT(MAX_BINS, 256);
CONSTANT(NO_BIN, 0);
CONSTANT(ROLE_SURFACE, 0);
CONSTANT(ROLE_STENCIL, 1);
CONSTANT(ROLE_MARK, 2);
CONSTANT(ROLE_FUR, 3);
CONSTANT(ROLE_SHADOW, 4);
CONSTANT(ROLE_COUNT, 5);

/* In the order of ochre_stencil_test. */
CONSTANT(STENCIL_ALWAYS, 0);
CONSTANT(STENCIL_EQUAL, 1);
CONSTANT(STENCIL_NOT_EQUAL, 2);
CONSTANT(STENCIL_LESS, 3);
CONSTANT(STENCIL_GREATER, 4);

CONSTANT(MAX_SHADERS, 128);
CONSTANT(SHADER_UNIFORM_WORDS, 64);

/* What a vertex program's uniforms were before they last changed. The times are numbers of queued draws. */
STRUCT(past_uniforms)
{
    uint words[SHADER_UNIFORM_WORDS];
    uint made_at;
    uint changed_at;
    uint shared_until; /* they have changed twice in a frame, and so serve draws that cannot be told apart */
    uint padding;
};

CONSTANT(PAST_UNIFORM_WORDS, SHADER_UNIFORM_WORDS + 4); /* its size */

STRUCT(material_record)
{
    record_header header;
    uint flags;
    uint camera_bins; /* a byte for each role before ROLE_SHADOW */
    uint shadow_bin;
    uint shell_count;
    float shell_length;

    vec4 base_color;
    vec3 emissive;
    uint map_mask;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;

    float alpha_cutoff;
    float vertex_reach; /* how far a vertex program moves a vertex, over the mesh's radius */
    uint shader_slot;
    uint stencil; /* bytes: the test, the reference, the value written */

    vec2 hole_map_size; /* zero: the base colour's texture has none */
    uint hole_map;
    uint hole_padding;

    vec3 specular_color;
    float specular;
    float ior;
    float clearcoat;
    float clearcoat_roughness;
    float clearcoat_normal_scale;
    vec3 sheen_color;
    float sheen_roughness;
    float iridescence;
    float iridescence_ior;
    vec2 iridescence_thickness;
    vec2 anisotropy_direction;
    float anisotropy;
    float subsurface;
    vec3 diffuse_transmission_color;
    float diffuse_transmission;
    vec3 absorption; /* for each world unit */
    float transmission;
    float thickness;
    float dispersion;
    float outline_width;
    uint padding;
    vec4 outline_color;
    vec4 xray_color;

    material_map maps[MAP_COUNT];
    past_uniforms past;
    uint uniforms[SHADER_UNIFORM_WORDS]; /* last */
};
DECLARE_POINTER(material_record, 16);

#endif
