/* Decodes the PNGs that models really hold, 8-bit RGB and RGBA with no interlacing, in half of libpng's time. */
#pragma once

#include "formats/image/codecs.h"

/* `image` has its size and its pixels already. Returns OCHRE_ERROR_FORMAT, with nothing logged, for any other file or
 * a damaged one: libpng then reads it, or says what is wrong. */
ochre_result png_decode_quickly(const image_file *file, ochre_image *image);
