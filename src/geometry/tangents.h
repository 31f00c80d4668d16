/* Tangents, for a caller that keeps a budget. */
#pragma once

#include <ochre/geometry.h>

/* As ochre_geometry_generate_tangents. Seams may add vertices, so `afford` is asked about their new number first, and
 * false from it gives OCHRE_ERROR_LIMIT with no message. It may be null. */
ochre_result tangents_generate(ochre_geometry *geometry, uint32_t uv_set, bool (*afford)(void *user, uint32_t vertices),
                               void *user);
