/* An image passes to and from Python as a tuple: its pixels, width, height and ochre_pixel_format. */
#pragma once

#include "native.h"

/* A converter for the format "O&", to an ochre_image that borrows the pixels. */
int as_image(PyObject *object, void *out);

PyObject *image_from(const ochre_image *image);

/* Frees the image either way. */
PyObject *image_if(bool succeeded, ochre_image *image);
