/* Brings textures back from the GPU, as the last frame left them. */
#ifndef OCHRE_READBACK_H
#define OCHRE_READBACK_H

#include "image.h"
#include "target.h"

/* A zero width, height or count reaches to the end. The image that is read has the layers one below another. */
typedef struct ochre_region {
    uint32_t x, y, width, height;
    uint32_t first_layer, layer_count;
} ochre_region;

/* Waits for the GPU. A null region is everything. The format is the texture's own, except that half floats are widened
 * to OCHRE_RGBA32F. Release the image with ochre_image_free. */
OCHRE_API ochre_result ochre_texture_read(ochre_context *gfx, ochre_texture texture, const ochre_region *region,
                                          ochre_image *out);

/* A copy that is on its way. */
typedef struct ochre_ticket {
    uint64_t id;
} ochre_ticket;

/* Starts a copy and returns at once. Later frames do not change what it brings. */
OCHRE_API ochre_result ochre_texture_request(ochre_context *gfx, ochre_texture texture, const ochre_region *region,
                                             ochre_ticket *out);

/* Whether ochre_ticket_image would return without waiting. */
OCHRE_API bool ochre_ticket_is_ready(ochre_context *gfx, ochre_ticket ticket);

/* Waits for this copy alone. The pixels are in the texture's own format, and are lent with no further copy: any thread
 * may use them until the ticket is destroyed. */
OCHRE_API ochre_result ochre_ticket_image(ochre_context *gfx, ochre_ticket ticket, ochre_image *out);
OCHRE_API void ochre_ticket_destroy(ochre_context *gfx, ochre_ticket ticket);

/* The id at a place in the last picture of a target or the frame, in its view units; zero outside it. It waits for the
 * GPU. OCHRE_ATTACHMENT_ID must have been asked for before that picture was drawn. */
OCHRE_API ochre_result ochre_pick(ochre_context *gfx, ochre_target target, ochre_vec2 place, uint32_t *id);

#endif
