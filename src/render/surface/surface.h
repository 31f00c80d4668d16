/* Materials: the G-buffer, and the attachments that are unpacked from it. */
#pragma once

#include "render/motion.h"
#include "render/visibility/visibility.h"

/* Its images have a layer for each camera: those of the first sample, then those of the second, and so on. */
typedef struct gbuffer {
    gpu_image *depth, *thin, *lobes[2];
    gpu_image *emission;      /* exposed and premultiplied. Lighting adds to it in place */
    gpu_buffer *tile_shaders; /* null without custom shaders */
} gbuffer;

gpu_extent gbuffer_size(const frame *frame);

/* Of one sample, in a frame with these features. */
uint32_t gbuffer_texel_bytes(const resources *resources, uint32_t features);

/* Workgroups over it, for a kernel that goes by PIXEL_OF_TURN. */
gpu_extent gbuffer_groups(const frame *frame);

/* Declare a read of all of it but the emission, and a write to all of it but the depth. */
gbuffer_indices gbuffer_read(const frame *frame, const gbuffer *gbuffer);
gbuffer_indices gbuffer_write(const frame *frame, const gbuffer *gbuffer);

/* Evaluates materials once for each visible pixel. */
gbuffer pass_surface(const frame *frame, const visibility *visibility);

/* Paints over the G-buffer. */
void pass_decals(const frame *frame, const gbuffer *gbuffer);

/* The scene's light, which is worked out only when a pass first asks for it. If none has by the end, the light kernel
 * makes the picture itself, and the frame saves a round trip through memory. */
typedef struct scene_light {
    gpu_image *image;
    /* Null once it has run. Given a picture, it also tone-maps and encodes into that. */
    void (*shade)(const frame *frame, const struct scene_light *light, gpu_image *picture);
    const gbuffer *gbuffer;
    const struct lights *lights;
    gpu_image *occlusion; /* null without it */
    bool is_kept;         /* it may be read back, so it is stored even beside a picture */
    live_results live;    /* zeroed without it */
} scene_light;

gpu_image *light_image(const frame *frame, scene_light *light);

/* Ever smaller copies of it, for rough glass and rough mirrors. They last until the next call with that name. */
gpu_image *blur_light(gpu *gpu, const char *name, gpu_image *light, gpu_extent size);

/* A tile's survey, or else the frame's own images as they are now. */
survey survey_of(const frame *frame, scene_light *light, bool blurs);

/* Runs the functions that custom shaders have for after lighting. */
void pass_finish(const frame *frame, const visibility *visibility, scene_light *light);

typedef struct attachment_images {
    gpu_image *images[OCHRE_ATTACHMENT_COUNT]; /* null where not asked for */
    uint32_t first_layer;
} attachment_images;

/* Any but the colour. */
bool attachments_are_wanted(const ochre_view *imaging, const attachment_images *attachments);

/* Where the passes below leave each pixel's triangle and depth. Null unless the view has a wireframe or a grid. */
gpu_buffer *guided_surfaces(const frame *frame);

/* Unpacks the G-buffer into them. Returns the false colours of the one that is to be shown, or null. */
gpu_image *pass_attachments(const frame *frame, const visibility *visibility, const motion *motion,
                            const gbuffer *gbuffer, const attachment_images *attachments);

/* Puts in the sorted transparent fragments that count as surfaces. */
void pass_transparent_attachments(const frame *frame, const visibility *visibility, const motion *motion,
                                  gpu_buffer *lists, gpu_buffer *fragments, const attachment_images *attachments);
