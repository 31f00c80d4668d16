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
    atomic_uint other_owners;
};

/* It then takes one more ochre_asset_free. */
ochre_asset *asset_retain(const ochre_asset *asset);

/* ochre_asset_load, which fails soon after another thread sets the flag, with no message. */
ochre_result asset_load_unless(const char *path, const ochre_asset_options *options, const atomic_bool *is_cancelled,
                               ochre_asset **out);

/* What its images of integers take on the GPU, with mips and uncompressed. */
uint64_t asset_texture_bytes(const ochre_asset *asset);
