/* The context, its device, and the end of a frame. */
#ifndef OCHRE_CONTEXT_H
#define OCHRE_CONTEXT_H

#include "image.h"

#define OCHRE_MAX_FRAME_SIDE 16384

/* Which rasteriser draws which triangles. Their speeds differ. Their pictures differ only by rounding: in a few pixels
 * where surfaces meet or a triangle passes the camera. */
typedef enum ochre_raster {
    OCHRE_RASTER_AUTO,
    OCHRE_RASTER_COMPUTE,  /* all in compute: for data-centre GPUs, which have few graphics units */
    OCHRE_RASTER_HYBRID,   /* small ones in compute, large ones in hardware */
    OCHRE_RASTER_HARDWARE, /* all in hardware: needs no 64-bit atomics */
} ochre_raster;

/* What searches for the triangles that rays meet. Their results differ only by rounding. */
typedef enum ochre_rays {
    OCHRE_RAYS_AUTO,
    OCHRE_RAYS_COMPUTE,  /* Ochre's own search, which any device can run */
    OCHRE_RAYS_HARDWARE, /* the GPU's ray queries */
} ochre_rays;

/* See ochre/vulkan.h. */
typedef struct ochre_window ochre_window;
typedef struct ochre_vulkan_device ochre_vulkan_device;

typedef struct ochre_desc {
    uint32_t width, height;            /* pixels; zero: 1280 by 720 */
    const ochre_window *window;        /* null: headless */
    const char *device;                /* part of a name, an index or a UUID; null: the best one */
    const ochre_vulkan_device *vulkan; /* the host's own device, in place of `device`; null: the context opens one */
    ochre_raster raster;
    bool validate; /* load the Vulkan validation layer, and fail the frame on any message from it */
    bool exact; /* with a window or the host's device too, wait for a frame that may outgrow a pool, and draw it again
                   if it has */
    const char *cache_folder; /* for compiled pipelines; null: the user's cache folder; "": keep none */
    ochre_hooks hooks;
    /* The bytes of GPU memory that drawing a picture may take; one that needs more is drawn in tiles. Zero: by the
     * driver's budget. */
    uint64_t working_memory;
    ochre_rays rays;
} ochre_desc;

typedef struct ochre_device_info { /* NOLINT(*.Padding): new fields go at the end */
    char name[256];
    char driver[256];
    char uuid[37];
    bool software;
    uint32_t memory_mb;
    ochre_raster raster; /* the mode in use, or the one that OCHRE_RASTER_AUTO would choose */
    char lacks[512];     /* empty if the device can be used; otherwise what it lacks */
    bool has_ray_queries;
    ochre_rays rays; /* as `raster` */
} ochre_device_info;

/* Fills in at most `capacity` devices, in the order of their indices, and sets `count` to the number found. */
OCHRE_API ochre_result ochre_list_devices(const ochre_hooks *hooks, ochre_device_info *devices, uint32_t capacity,
                                          uint32_t *count);

OCHRE_API ochre_result ochre_create(const ochre_desc *desc, ochre_context **out);

/* Waits for the GPU, and frees every resource that is left. Null is harmless. */
OCHRE_API void ochre_destroy(ochre_context *gfx);

OCHRE_API const ochre_device_info *ochre_get_device(const ochre_context *gfx);

/* With the context's jobs and error slot. Once it is destroyed, set both to null in a copy that you still use. */
OCHRE_API const ochre_hooks *ochre_get_hooks(const ochre_context *gfx);

/* As ochre_error_slot_read, for calls on this context or with its hooks. */
OCHRE_API ochre_result ochre_last_error(const ochre_context *gfx, char *text, size_t capacity);

/* Takes effect with the frame being queued. While a side is zero, as in a minimised window, frames are skipped. */
OCHRE_API ochre_result ochre_resize(ochre_context *gfx, uint32_t width, uint32_t height);

/* Of the target that has been begun, or else of the frame. */
OCHRE_API void ochre_get_size(const ochre_context *gfx, uint32_t *width, uint32_t *height);

/* Draws all that was queued, shows it if there is a window, and starts the next frame, without waiting for the GPU.
 * Returns the first error of the frame's draw calls; the frame was still drawn without what was wrong. */
OCHRE_API ochre_result ochre_frame_end(ochre_context *gfx);

/* Returns when the GPU has finished every frame so far. */
OCHRE_API ochre_result ochre_wait(ochre_context *gfx);

/* Waits for the last frame and copies it. OCHRE_RGBA8 is the sRGB picture as shown, with straight alpha. OCHRE_RGBA32F
 * is linear light after exposure and the effects that precede tone mapping, premultiplied as in OpenEXR. Release it
 * with ochre_image_free. */
OCHRE_API ochre_result ochre_read_image(ochre_context *gfx, ochre_pixel_format format, ochre_image *out);

/* Writes the last frame: the picture to a .png, or linear light to an .exr. */
OCHRE_API ochre_result ochre_save_image(ochre_context *gfx, const char *path);

#endif
