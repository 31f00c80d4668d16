/* Effects on the finished scene. ochre_view, in view.h, holds them. Lengths in pixels are those of a frame 1080 high,
 * and scale with the frame's height. */
#ifndef OCHRE_POST_H
#define OCHRE_POST_H

#include "image.h"
#include "math.h"

#define OCHRE_MAX_EFFECTS 16
#define OCHRE_MAX_EFFECT_PIXELS 256 /* for a radius, a width or a spacing */
#define OCHRE_MAX_EFFECT_SAMPLES 256
#define OCHRE_EFFECT_PARAMETERS 8
#define OCHRE_MAX_LUT_SIZE 128

typedef enum ochre_tonemap {
    OCHRE_TONEMAP_NEUTRAL, /* Khronos PBR Neutral */
    OCHRE_TONEMAP_ACES,    /* Stephen Hill's fit, with no exposure built in */
    OCHRE_TONEMAP_AGX,
    OCHRE_TONEMAP_NONE, /* clips at 1 */
} ochre_tonemap;

/* Darkens ambient and environment light in creases and at contacts. Lights and emission keep their strength. */
typedef struct ochre_occlusion {
    float strength; /* 0 to 1 */
    float radius;   /* world units; zero: a tenth of the view's height at each pixel, which suits any scale */
    bool show;      /* in place of the scene, for tuning */
} ochre_occlusion;

/* Chooses the exposure that brings the brighter half of the picture to middle grey. */
typedef struct ochre_auto_exposure {
    bool enabled;
    float compensation; /* stops, from -32 to 32: 1 is twice as bright */
    float speed;        /* it goes about two thirds of the way in 1 / speed seconds of ochre_set_time; zero: 2 */
    float least, most;  /* limits, as values of ochre_view.exposure; zero: none */
} ochre_auto_exposure;

typedef struct ochre_depth_of_field {
    float focus_distance; /* along the camera's axis; zero: off */
    float focus_range;    /* sharp this far either side, fully blurred at twice that; zero: a quarter of the distance */
    float radius;         /* of the full blur, in pixels; zero: 12 */
    uint32_t samples;     /* in the disc: more give it a crisper rim; zero: 50 */
} ochre_depth_of_field;

/* The camera's motion always counts. An object's own counts if its draw gives a previous transform or pose. */
typedef struct ochre_motion_blur {
    float strength;   /* the share of a frame for which the shutter is open, 0 to 1 */
    uint32_t samples; /* zero: 8 */
} ochre_motion_blur;

typedef struct ochre_bloom {
    float strength;  /* the share of the light above the threshold that is added again as a glow */
    float threshold; /* of the brightest channel, after exposure */
    float ghosts;    /* reflections of that glow, mirrored through the centre; they need a strength */
} ochre_bloom;

/* Shafts from the first directional light, through the gaps where nothing was drawn. Perspective cameras only. */
typedef struct ochre_god_rays {
    float strength;
    float decay;      /* what is left of a shaft after each 32nd of its length, up to 1; zero: 0.96 */
    float density;    /* how far towards the sun a pixel looks, up to 1; zero: 0.6 */
    uint32_t samples; /* along each of the nine rays that a pixel pools; zero: 16 */
} ochre_god_rays;

typedef struct ochre_lens {
    float aberration; /* 1 moves red and blue 3 pixels each way at 540 pixels from the centre; up to 32 */
    float distortion; /* -1 (pincushion) to 1 (barrel) */
} ochre_lens;

/* 1 leaves each as it is. */
typedef struct ochre_grade {
    float saturation;
    float contrast; /* about middle grey */
} ochre_grade;

typedef struct ochre_lut {
    ochre_texture table; /* from ochre_lut_create or ochre_lut_load; null: off */
    float strength;      /* 0 to 1 */
} ochre_lut;

/* Fades what was drawn, and the environment, towards a colour. The background colour stays. */
typedef struct ochre_depth_fog {
    ochre_color color; /* alpha is the most that the fog hides */
    float density;     /* for each world unit */
    float start;       /* the distance at which it begins */
} ochre_depth_fog;

/* Draws the silhouettes and creases of everything opaque. */
typedef struct ochre_edge_outline {
    ochre_color color;
    float width; /* pixels, but never less than one of the frame's; zero: 2 */
} ochre_edge_outline;

/* Shades with pen strokes, in more directions where it is darker. */
typedef struct ochre_crosshatch {
    float strength; /* 0 to 1 */
    float spacing;  /* pixels; zero: 10 */
} ochre_crosshatch;

typedef struct ochre_effect_shader {
    uint64_t id;
} ochre_effect_shader;

typedef struct ochre_custom_effect {
    ochre_effect_shader shader;
    ochre_texture texture; /* may be null */
    float parameters[OCHRE_EFFECT_PARAMETERS];
} ochre_custom_effect;

/* Each has the member of ochre_effect.as that bears its name. */
typedef enum ochre_effect_type {
    OCHRE_EFFECT_TONEMAP,
    OCHRE_EFFECT_DEPTH_OF_FIELD,
    OCHRE_EFFECT_MOTION_BLUR,
    OCHRE_EFFECT_BLOOM,
    OCHRE_EFFECT_GOD_RAYS,
    OCHRE_EFFECT_LENS,
    OCHRE_EFFECT_GRADE,
    OCHRE_EFFECT_LUT,
    OCHRE_EFFECT_VIGNETTE,
    OCHRE_EFFECT_GRAIN,
    OCHRE_EFFECT_BLUR,
    OCHRE_EFFECT_FOG,
    OCHRE_EFFECT_OUTLINE,
    OCHRE_EFFECT_CROSSHATCH,
    OCHRE_EFFECT_GRAYSCALE,
    OCHRE_EFFECT_CUSTOM,
    OCHRE_EFFECT_SHARPEN,
} ochre_effect_type;

/* An entry of a view's stack: (ochre_effect){OCHRE_EFFECT_BLUR, {.blur = 8}} */
typedef struct ochre_effect {
    ochre_effect_type type;
    union {
        ochre_tonemap tonemap; /* also lays the scene over the background colour; once in a stack at most */
        ochre_depth_of_field depth_of_field;
        ochre_motion_blur motion_blur;
        ochre_bloom bloom;
        ochre_god_rays god_rays;
        ochre_lens lens;
        ochre_grade grade;
        ochre_lut lut;
        float vignette; /* how dark the corners get, 0 to 1 */
        float grain;    /* noise that changes in each frame, 0 to 1; 0.05 is subtle */
        float blur;     /* a Gaussian's radius, three deviations, in pixels */
        ochre_depth_fog fog;
        ochre_edge_outline outline;
        ochre_crosshatch crosshatch;
        float grayscale; /* 0 to 1 */
        ochre_custom_effect custom;
        float sharpen; /* 0 to 1 */
    } as;
} ochre_effect;

/* Compiles GLSL that defines `vec4 ochre_effect(vec2 pixel)`: see docs/post.md. `label` is for messages, and may be
 * null. A view that names a destroyed shader goes on without that effect. */
OCHRE_API ochre_result ochre_effect_shader_create(ochre_context *gfx, const char *source, const char *label,
                                                  ochre_effect_shader *out);
OCHRE_API void ochre_effect_shader_destroy(ochre_context *gfx, ochre_effect_shader shader);

/* Colour lookup tables, from sRGB to sRGB. A strip is `size` squares side by side: red rises to the right in each,
 * green downwards, and blue from square to square. */

/* The OCHRE_RGBA8 strip that changes nothing, to be graded in an image editor. Release it with ochre_image_free. */
OCHRE_API ochre_result ochre_lut_neutral(const ochre_hooks *hooks, uint32_t size, ochre_image *out);

/* Release the table with ochre_texture_destroy; a view that names it then goes on without it. */
OCHRE_API ochre_result ochre_lut_create(ochre_context *gfx, const ochre_image *strip, ochre_texture *out);

/* Reads a file named .cube, or a strip in any image format. */
OCHRE_API ochre_result ochre_lut_load(ochre_context *gfx, const char *path, ochre_texture *out);

#endif
