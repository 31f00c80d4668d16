/* Textures that are drawn, and not uploaded. */
#pragma once

#include "resources/texture.h"

#include <ochre/target.h>

ochre_pixel_format attachment_format(ochre_attachment which, ochre_target_format format);

/* `source` is what workload_shows knows the target by; zero for the frame. The texture starts cleared. */
ochre_result attachment_create(ochre_context *gfx, const ochre_target_desc *desc, ochre_attachment which,
                               uint32_t source, ochre_texture *out);

/* Gives it a cleared image of another size. Draws already queued keep the old one. A stale handle is harmless. */
ochre_result attachment_resize(ochre_context *gfx, ochre_texture handle, uint32_t width, uint32_t height);

/* Copies a part of a finished picture, from a corner in it, into a colour attachment. */
void attachment_copy(gpu *gpu, const texture *color, gpu_image *picture, uvec2 from, gpu_region to);

/* Once some layers have been copied whole: makes their smaller levels, and all else that follows from them. */
void attachment_publish(gpu *gpu, const texture *color, uint32_t first_layer, uint32_t layer_count, bool may_be_clear);
