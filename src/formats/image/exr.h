/* What reading and writing OpenEXR share. */
#pragma once

#include <ochre/image.h>

#include <openexr.h>
#include <stdatomic.h>
#include <stdio.h>

/* The library reports a fault several times over, and from any thread. The first message has the cause.
 * A context's user data must start with this. */
typedef struct exr_problem {
    atomic_int code;
    char cause[256];
} exr_problem;

/* Returns whether `code` is success. */
static inline bool exr_note(exr_problem *problem, exr_result_t code, const char *cause)
{
    int none = EXR_ERR_SUCCESS;
    if (code == EXR_ERR_SUCCESS) return true;
    if (atomic_compare_exchange_strong(&problem->code, &none, code))
        snprintf(problem->cause, sizeof problem->cause, "%s", cause ? cause : exr_get_default_error_message(code));
    return false;
}

static inline void exr_keep_error(exr_const_context_t context, exr_result_t code, const char *cause)
{
    void *problem = NULL;
    if (exr_get_user_data(context, &problem) == EXR_ERR_SUCCESS && problem) exr_note(problem, code, cause);
}

static inline exr_pixel_type_t exr_pixel_type(const ochre_image *image)
{
    return image->format == OCHRE_RGBA16F ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
}

/* Ties a chunk's channel to one component of the image, from texel (x, y) on. */
static inline void exr_bind_channel(exr_coding_channel_info_t *channel, const ochre_image *image, size_t component,
                                    size_t x, size_t y)
{
    size_t texel_size = ochre_image_level_size(image->format, 1, 1);
    size_t element_size = image->format == OCHRE_RGBA16F ? sizeof(uint16_t) : sizeof(float);
    channel->user_data_type = (uint16_t)exr_pixel_type(image);
    channel->user_bytes_per_element = (int16_t)element_size;
    channel->user_pixel_stride = (int32_t)texel_size;
    channel->user_line_stride = (int32_t)(texel_size * image->width);
    channel->decode_to_ptr = (uint8_t *)image->pixels + (y * image->width + x) * texel_size + component * element_size;
}
