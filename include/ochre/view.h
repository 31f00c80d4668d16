/* What the frame is seen through. Each setting applies to the whole frame and lasts until it is set again. */
#ifndef OCHRE_VIEW_H
#define OCHRE_VIEW_H

#include "camera.h"
#include "rays.h"
#include "target.h"

/* A camera with a bad value is reported, and the previous one stays. */
OCHRE_API void ochre_set_camera(ochre_context *gfx, const ochre_camera *camera);
OCHRE_API ochre_camera ochre_get_camera(const ochre_context *gfx);

/* The point of the world from which every draw, light and probe is measured, so that floats stay fine in a world of any
 * size. Keep it near the camera. It may move in any frame, but once draws or lights are queued a call that would move
 * it is an error. Null: the `origin` of the camera. A target follows the frame's origin unless it is given its own. */
OCHRE_API void ochre_set_origin(ochre_context *gfx, const ochre_dvec3 *origin);
OCHRE_API ochre_dvec3 ochre_get_origin(const ochre_context *gfx);

/* Says that the next frame does not follow from the last, so that nothing is blended or smeared across the cut. */
OCHRE_API void ochre_cut_camera(ochre_context *gfx);

typedef enum ochre_antialiasing {
    OCHRE_ANTIALIASING_NONE,
    OCHRE_ANTIALIASING_FXAA,     /* smooths the stairs in each picture */
    OCHRE_ANTIALIASING_TEMPORAL, /* samples another point of each pixel in every frame, and blends the frames */
} ochre_antialiasing;

typedef enum ochre_lighting {
    OCHRE_LIGHTING_CLUSTERS,
    OCHRE_LIGHTING_VOLUMES, /* rasterises a shape for each light; the same picture, usually slower */
} ochre_lighting;

#define OCHRE_MAX_REFLECTION_STEPS 1024

/* Smooth opaque surfaces reflect what the screen shows. A ray that hits replaces the probe or the environment. */
typedef struct ochre_reflections {
    float strength;        /* up to 1; zero, the default: off */
    float roughness_limit; /* rougher surfaces are left alone; zero: 0.35 */
    float distance;        /* how far a ray goes; zero: until it leaves the screen */
    uint32_t steps;        /* that it takes over that length; zero: 32 */
} ochre_reflections;

/* Skipping what is hidden never changes the picture. */
typedef enum ochre_occlusion_culling {
    OCHRE_OCCLUSION_CULLING_AUTO, /* where it pays: in a large scene of which much is hidden */
    OCHRE_OCCLUSION_CULLING_ALWAYS,
    OCHRE_OCCLUSION_CULLING_NEVER,
} ochre_occlusion_culling;

/* Aids for checking a model. Zero turns each off. */
typedef struct ochre_inspection {
    float wireframe; /* pixels: the width of lines along the edges of the triangles that the attachments describe */

    /* A level grid through `grid_origin`, which the scene hides. Every tenth line is stronger. */
    float grid_spacing;
    ochre_vec3 grid_origin;

    /* These two adjust the false colours of the view's `show`. */
    uint32_t channel;     /* 1, 2 or 3: the red, green or blue alone, as grey */
    float depth_range[2]; /* the least and the greatest value of a depth attachment, between which its greys run */
} ochre_inspection;

/* Start from ochre_view_default() or ochre_get_view(). */
typedef struct ochre_view {
    uint32_t struct_size;

    /* Behind everything, and exact: exposure and tone mapping leave it alone. Default opaque black. */
    ochre_color background;
    bool show_environment; /* the environment, the sky or the ambient light, in place of the background colour */

    float exposure; /* multiplies the scene's light; default 1 */
    ochre_tonemap tonemap;

    uint32_t samples;                /* of coverage in each pixel (MSAA): 1, 2, 4 or 8; zero: 1 */
    ochre_antialiasing antialiasing; /* default FXAA */
    float temporal_blend;            /* the new frame's share in motion, 0.02 to 1: less is softer; zero: 0.15 */
    ochre_occlusion occlusion;       /* default strength 0.6 */
    bool dither;                     /* keeps gradients from banding; default true */

    /* The effects, in the order in which they run. All are off by default. */
    ochre_depth_of_field depth_of_field;
    ochre_motion_blur motion_blur;
    ochre_bloom bloom; /* default threshold 1 */
    ochre_god_rays god_rays;
    ochre_effect effects[OCHRE_MAX_EFFECTS]; /* a stack of your own; a tone mapper in it replaces `tonemap` */
    uint32_t effect_count;
    ochre_lens lens;
    ochre_grade grade; /* this and the rest follow tone mapping, and so change the background too */
    ochre_lut lut;     /* default strength 1 */
    float vignette;
    float grain;

    ochre_reflections reflections;

    float lod_error; /* the pixels by which automatic levels of detail may be off; default 1, and zero turns them off */
    ochre_occlusion_culling occlusion_culling;
    ochre_lighting lighting;
    bool redraw_shadows; /* draw every shadow map in every frame, changed or not: for measuring */

    ochre_attachment show; /* any but the colour replaces the scene's picture, in false colours: for debugging */

    /* Renders this share of the width and of the height. Temporal anti-aliasing then gathers the full size over some
     * frames; without it the picture is stretched. From 0.25 to 1; zero: 1. It may change in any frame. */
    float render_scale;

    ochre_light_mode light;
    uint32_t padding;
    ochre_tracing tracing;
    ochre_live_light live;

    ochre_auto_exposure auto_exposure;

    /* Glass lets the background through in alpha, as traced glass does. Otherwise it is opaque, and over a transparent
     * background shows the environment. */
    uint32_t clear_glass;

    ochre_inspection inspect;

    float sharpen; /* 0 to 1; the first of the effects */
    uint32_t end_padding;
} ochre_view;

/* The most samples that this device can take. A view that asks for more gets this many. */
OCHRE_API uint32_t ochre_max_samples(const ochre_context *gfx);

OCHRE_API void ochre_view_init(ochre_view *view, size_t size);

static inline ochre_view ochre_view_default(void)
{
    ochre_view view;
    ochre_view_init(&view, sizeof view);
    return view;
}

/* The defaults without FXAA, ambient occlusion and dithering. */
OCHRE_API void ochre_view_init_plain(ochre_view *view, size_t size);

static inline ochre_view ochre_view_plain(void)
{
    ochre_view view;
    ochre_view_init_plain(&view, sizeof view);
    return view;
}

/* Settings with a bad value are reported, and the previous ones stay. */
OCHRE_API void ochre_set_view(ochre_context *gfx, const ochre_view *view);

OCHRE_API void ochre_copy_view(const ochre_context *gfx, ochre_view *view, size_t size);

static inline ochre_view ochre_get_view(const ochre_context *gfx)
{
    ochre_view view;
    ochre_copy_view(gfx, &view, sizeof view);
    return view;
}

#endif
