/* Textures that are drawn, and not uploaded. */
#pragma once

#include "resources/texture.h"

#include <ochre/target.h>

/* `source` is what workload_shows knows the target by; zero for the frame. The texture starts cleared. */
ochre_result attachment_create(ochre_context *gfx, const ochre_target_desc *desc, ochre_attachment which,
                               uint32_t source, ochre_texture *out);

/* Gives it a cleared image of another size. Draws already queued keep the old one. A stale handle is harmless. */
ochre_result attachment_resize(ochre_context *gfx, ochre_texture handle, uint32_t width, uint32_t height);

/* Copies a picture into the layers from `first_layer`, and makes the mips. */
void attachment_publish(gpu *gpu, const texture *color, gpu_image *picture, uint32_t first_layer, bool may_be_clear);
