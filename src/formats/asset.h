/* A decoded file. */
#pragma once

#include "formats/contents.h"
#include "geometry/packing.h"

typedef struct asset_mesh {
    ochre_geometry geometry;
    packed_mesh packed;
} asset_mesh;

/* It and its two arrays lie in the arena of the contents; what their items point to is the asset's alone. */
struct ochre_asset {
    contents *contents;
    asset_mesh *meshes;
    ochre_image *images; /* without pixels where the scene does not use them */
};
