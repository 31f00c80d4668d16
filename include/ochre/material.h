/* Materials: glTF's metallic-roughness model and its extensions. A layer left at zero costs nothing. */
#ifndef OCHRE_MATERIAL_H
#define OCHRE_MATERIAL_H

#include "math.h"

#define OCHRE_SHADER_TEXTURES 8
#define OCHRE_SHADER_UNIFORM_BYTES 256

/* Each map multiplies its factor, and uses the channels that glTF gives it. */
typedef enum ochre_map_slot {
    OCHRE_MAP_BASE_COLOR,                 /* sRGB, and alpha */
    OCHRE_MAP_METALLIC_ROUGHNESS,         /* roughness in G, metallic in B */
    OCHRE_MAP_NORMAL,                     /* tangent space, +Y up */
    OCHRE_MAP_OCCLUSION,                  /* R */
    OCHRE_MAP_EMISSIVE,                   /* sRGB */
    OCHRE_MAP_SPECULAR,                   /* A */
    OCHRE_MAP_SPECULAR_COLOR,             /* sRGB */
    OCHRE_MAP_CLEARCOAT,                  /* R */
    OCHRE_MAP_CLEARCOAT_ROUGHNESS,        /* G */
    OCHRE_MAP_CLEARCOAT_NORMAL,           /* tangent space */
    OCHRE_MAP_SHEEN_COLOR,                /* sRGB */
    OCHRE_MAP_SHEEN_ROUGHNESS,            /* A */
    OCHRE_MAP_IRIDESCENCE,                /* R */
    OCHRE_MAP_IRIDESCENCE_THICKNESS,      /* G, from the least thickness to the greatest */
    OCHRE_MAP_ANISOTROPY,                 /* direction in RG, strength in B */
    OCHRE_MAP_TRANSMISSION,               /* R */
    OCHRE_MAP_THICKNESS,                  /* G */
    OCHRE_MAP_DIFFUSE_TRANSMISSION,       /* A */
    OCHRE_MAP_DIFFUSE_TRANSMISSION_COLOR, /* sRGB */
    OCHRE_MAP_FUR,                        /* R: how tall the strand is */
    OCHRE_MAP_SHADER,                     /* the first of a custom shader's own textures */
    OCHRE_MAP_COUNT = OCHRE_MAP_SHADER + OCHRE_SHADER_TEXTURES,
} ochre_map_slot;

typedef enum ochre_filter {
    OCHRE_FILTER_LINEAR,  /* trilinear and anisotropic */
    OCHRE_FILTER_NEAREST, /* sharp texels up close */
} ochre_filter;

/* The filter for where a pixel covers more than a texel. */
typedef enum ochre_min_filter {
    OCHRE_MIN_FILTER_SAME, /* as up close */
    OCHRE_MIN_FILTER_LINEAR,
    OCHRE_MIN_FILTER_NEAREST,
} ochre_min_filter;

typedef enum ochre_wrap {
    OCHRE_WRAP_REPEAT,
    OCHRE_WRAP_CLAMP,
    OCHRE_WRAP_MIRROR,
} ochre_wrap;

/* Scales, then rotates, then offsets, as KHR_texture_transform does. */
typedef struct ochre_uv_transform {
    ochre_vec2 offset;
    float rotation;
    ochre_vec2 scale; /* default (1, 1) */
} ochre_uv_transform;

typedef struct ochre_map {
    ochre_texture texture; /* null: the factor alone */
    uint32_t uv_set;       /* below OCHRE_UV_SETS */
    ochre_filter filter;
    bool no_mips; /* read the largest level only */
    ochre_wrap wrap_u, wrap_v;
    ochre_uv_transform transform;
    ochre_min_filter min_filter;
} ochre_map;

typedef enum ochre_alpha_mode {
    OCHRE_ALPHA_OPAQUE,
    OCHRE_ALPHA_CUTOUT,   /* holes where alpha is below the cutoff, in shadows too */
    OCHRE_ALPHA_BLEND,    /* alpha fades the whole shaded surface; sorted for each pixel */
    OCHRE_ALPHA_ADDITIVE, /* the shaded surface, times alpha, is added to what lies behind */
} ochre_alpha_mode;

/* Passes where the material's reference compares so with the mask, which starts each frame at zero. */
typedef enum ochre_stencil_test {
    OCHRE_STENCIL_ALWAYS,
    OCHRE_STENCIL_EQUAL,
    OCHRE_STENCIL_NOT_EQUAL,
    OCHRE_STENCIL_LESS,
    OCHRE_STENCIL_GREATER,
} ochre_stencil_test;

#define OCHRE_MAX_FUR_SHELLS 255
#define OCHRE_MAX_OUTLINE_WIDTH 64

/* Start from ochre_material_default(). Fields with no default stated start at zero, and zero is literal. */
typedef struct ochre_material_desc { /* NOLINT(*.Padding): the size comes first */
    uint32_t struct_size;
    ochre_color base_color;   /* default white */
    float metallic;           /* 0 to 1 */
    float roughness;          /* 0, a mirror, to 1; default 0.6 */
    ochre_vec3 emissive;      /* linear colour */
    float emissive_strength;  /* default 1 */
    float normal_scale;       /* default 1 */
    float occlusion_strength; /* default 1 */

    ochre_alpha_mode alpha_mode;
    float alpha_cutoff;  /* default 0.5 */
    bool double_sided;   /* back faces are drawn, with the normal reversed */
    bool unlit;          /* base colour plus emission, as they are */
    bool no_shadow;      /* casts none */
    bool no_depth_test;  /* drawn over everything else; among such draws, the later is on top */
    bool no_depth_write; /* drawn with the transparent layers: absent from depth, and casting no shadow */

    float ior;                 /* of a dielectric; default 1.5 */
    float specular;            /* scales what a dielectric reflects; default 1 */
    ochre_vec3 specular_color; /* tints it; default white */

    float clearcoat;
    float clearcoat_roughness;
    float clearcoat_normal_scale; /* default 1 */

    ochre_vec3 sheen_color;
    float sheen_roughness;

    float iridescence;
    float iridescence_ior;           /* default 1.3 */
    float iridescence_thickness_min; /* nanometres, where the thickness map is 0; default 100 */
    float iridescence_thickness;     /* nanometres; default 400 */

    float anisotropy;          /* 0 to 1 */
    float anisotropy_rotation; /* from the U direction, counter-clockwise */

    float transmission;           /* the share of light that refracts through, in place of diffuse */
    float thickness;              /* of the volume, in mesh units; zero is a thin wall */
    ochre_vec3 attenuation_color; /* what white becomes over the distance; default white */
    float attenuation_distance;   /* world units; default infinite */
    float dispersion;             /* 20 over the Abbe number */

    float diffuse_transmission;            /* the share of diffuse light that leaves by the other side */
    ochre_vec3 diffuse_transmission_color; /* default white */

    float subsurface; /* light of the base colour comes through, most where the thickness map is thin: wax, skin */

    uint32_t fur_shells; /* copies of the mesh along its normals, cut into strands by the fur map */
    float fur_length;    /* world units; default 0.05 */

    /* The order of draws does not matter: materials that only write come first, then those that test and write, in
     * the order of their first draws, then those that only test. Where writers overlap, the nearest wins. */
    ochre_stencil_test stencil_test;
    uint8_t stencil_reference;
    bool stencil_write;
    uint8_t stencil_value; /* what is written */

    float outline_width;       /* pixels, round the silhouette: of the parts that show, x-ray included */
    ochre_color outline_color; /* default white */
    ochre_color xray_color;    /* tints the parts that other things hide */

    float vertex_bound;  /* how far the shader moves a vertex, over the mesh's radius; zero: unknown, so never culled */
    ochre_shader shader; /* see ochre/shader.h */
    float uniforms[OCHRE_SHADER_UNIFORM_BYTES / sizeof(float)]; /* its block, laid out as a C struct */

    ochre_map maps[OCHRE_MAP_COUNT];
    ochre_uv_transform uv_transform; /* for every map, before the map's own */

    uint32_t reserved[31]; /* for later versions; leave it as it is */
} ochre_material_desc;

OCHRE_API void ochre_material_init(ochre_material_desc *desc, size_t size);

static inline ochre_material_desc ochre_material_default(void)
{
    ochre_material_desc desc;
    ochre_material_init(&desc, sizeof desc);
    return desc;
}

OCHRE_API ochre_result ochre_material_create(ochre_context *gfx, const ochre_material_desc *desc, ochre_material *out);

/* Draws already queued keep the old values. On failure the material is unchanged. */
OCHRE_API ochre_result ochre_material_update(ochre_context *gfx, ochre_material material,
                                             const ochre_material_desc *desc);

/* An update that copies `size` bytes to the start of `uniforms`. */
OCHRE_API ochre_result ochre_material_set_uniforms(ochre_context *gfx, ochre_material material, const void *data,
                                                   size_t size);

/* Valid until the next call that creates, updates or destroys a material. Null for a stale handle. */
OCHRE_API const ochre_material_desc *ochre_material_get(const ochre_context *gfx, ochre_material material);

/* Draws already queued still appear. The textures are left alone. */
OCHRE_API void ochre_material_destroy(ochre_context *gfx, ochre_material material);

#endif
