/* Basis Universal in a KTX2 file. */
#pragma once

#include "formats/image/ktx2_file.h"
#include "formats/image/ktx2_layout.h"

/* `out` has the file's size and levels, and gets OCHRE_RGBA8 pixels. This may give the layout a swizzle. */
ochre_result ktx_decode_basis(const image_file *file, const ktx_header *header, ktx_layout *layout, ochre_image *out);
