/* The checks that make a geometry safe to walk. */
#pragma once

#include <ochre/geometry.h>

/* Indices in range, counts that fit the topology, finite positions and a whole skin. Empty geometry passes. */
ochre_result geometry_validate(const ochre_hooks *hooks, const ochre_geometry *geometry);

/* The same, for an edit that only triangles can take. `edit` is its name, for the message. */
ochre_result geometry_validate_triangles(const ochre_geometry *geometry, const char *edit);
