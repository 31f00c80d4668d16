/* What a KTX2 file's metadata says about how its texels are to be read. */
#pragma once

#include "formats/image/codecs.h"

typedef struct ktx_layout {
    char swizzle[4]; /* for each channel, one of r, g, b, a, 0 and 1 */
    bool leftwards, upwards;
} ktx_layout;

/* From the key/value data at this place in the file. What is malformed is ignored. */
ktx_layout ktx_read_layout(const image_file *file, size_t offset, size_t size);

/* Whether an image of this format has to be decoded from its blocks to take the layout. */
bool ktx_layout_decodes(const ktx_layout *layout, ochre_pixel_format format);

ochre_result ktx_apply_layout(const image_file *file, const ktx_layout *layout, ochre_image *image);
