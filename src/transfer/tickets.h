/* Copies of images on their way back to the host. */
#pragma once

#include "frame/renderer.h"

#include <ochre/readback.h>

ochre_result ticket_for_image(ochre_context *gfx, gpu_image *source, ochre_pixel_format format, ochre_ticket *out);

/* Waits, gives an image as ochre_texture_read does, and destroys the ticket. */
ochre_result ticket_redeem(ochre_context *gfx, ochre_ticket ticket, ochre_image *out);

/* For the caller to keep. Halves become floats. */
ochre_result image_own_copy(const ochre_hooks *hooks, const ochre_image *lent, ochre_image *out);
