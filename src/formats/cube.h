/* Colour lookup tables in Adobe's Cube format, with the keywords that DaVinci Resolve adds. */
#pragma once

#include <ochre/image.h>

/* Gives an OCHRE_RGBA32F strip, as ochre/post.h lays it out, for inputs from 0 to 1. */
ochre_result cube_load(const ochre_hooks *hooks, const char *path, ochre_image *out);

/* The same from text in memory. */
ochre_result cube_decode(const ochre_hooks *hooks, const char *text, size_t size, const char *path, ochre_image *out);
