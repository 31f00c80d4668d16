/* Colour lookup tables, which are textures. */
#pragma once

#include <ochre/post.h>

/* False for a live texture that does not have a table's shape and format. */
bool lut_can_be(const ochre_context *gfx, ochre_texture handle);
