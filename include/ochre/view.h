/* What the frame is seen through. Each setting applies to the whole frame and lasts until it is set again. */
#ifndef OCHRE_VIEW_H
#define OCHRE_VIEW_H

#include "camera.h"

/* A camera with a bad value is reported, and the previous one stays. */
OCHRE_API void ochre_set_camera(ochre_context *gfx, const ochre_camera *camera);
OCHRE_API ochre_camera ochre_get_camera(const ochre_context *gfx);

typedef enum ochre_tonemap {
    OCHRE_TONEMAP_NEUTRAL, /* Khronos PBR Neutral */
    OCHRE_TONEMAP_ACES,    /* Stephen Hill's fit, with no exposure built in */
    OCHRE_TONEMAP_AGX,
    OCHRE_TONEMAP_NONE, /* clips at 1 */
} ochre_tonemap;

typedef enum ochre_lighting {
    OCHRE_LIGHTING_CLUSTERS,
    OCHRE_LIGHTING_VOLUMES, /* rasterises a shape for each light; the same picture, usually slower */
} ochre_lighting;

/* Start from ochre_view_default() or ochre_get_view(). */
typedef struct ochre_view {
    /* Behind everything, and exact: exposure and tone mapping leave it alone. Default opaque black. */
    ochre_color background;
    bool show_environment; /* the environment, the sky or the ambient light, in place of the background colour */

    float exposure; /* multiplies the scene's light; default 1 */
    ochre_tonemap tonemap;

    uint32_t samples; /* of coverage in each pixel (MSAA): 1, 2, 4 or 8; zero: 1 */

    ochre_lighting lighting;
    bool redraw_shadows; /* draw every shadow map in every frame, changed or not: for measuring */

    uint32_t stamp; /* set by ochre_view_default */
} ochre_view;

/* The most samples that this device can take. A view that asks for more gets this many. */
OCHRE_API uint32_t ochre_max_samples(const ochre_context *gfx);

OCHRE_API ochre_view ochre_view_default(void);
OCHRE_API void ochre_set_view(ochre_context *gfx, const ochre_view *view);
OCHRE_API ochre_view ochre_get_view(const ochre_context *gfx);

#endif
