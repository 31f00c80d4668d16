/* Textures, as the rest of the library sees them. */
#pragma once

#include "gpu/gpu.h"
#include "resources/billboard_looks.h"
#include "resources/compression.h"

#include <ochre/texture.h>

typedef struct texture {
    gpu_image *image;
    gpu_image *hole_map;       /* null until a cutout needs it */
    ochre_pixel_format format; /* as the user gave it, or as it was compressed or rounded */
    uint32_t mip_flags;        /* MIPS_ */
    bool makes_levels;         /* its levels are worked out from the first, on the GPU */
    bool is_read_only;         /* it was to be compressed, whether or not that could be done */
    bool lacks_z;              /* as a normal map, it holds only x and y */
    bool holds_normals;
    bool holds_glyphs; /* a page of a font's atlas */
    bool is_drawn;     /* an attachment, whose own filter and wrap count wherever it is shown */
    bool is_nearest, tiles;
    uint32_t source; /* what workload_shows knows its target by; zero: it has none */
    billboard_looks billboards;
    struct tilt_factors *tilts; /* of a light's profile; or null */
} texture;

ochre_pixel_format texture_stored_format(const texture *texture);

static inline bool format_is_compressed(ochre_pixel_format format)
{
    return format >= OCHRE_BC1 && format <= OCHRE_BC7;
}

/* An attachment's own filter and wrap override those of the sampler that it is shown with. */
uint32_t texture_sampler(const texture *texture, uint32_t sampler);

/* Of a full chain of mips. */
uint32_t texture_level_count(uint32_t width, uint32_t height);
gpu_extent texture_level_extent(const gpu_image *image, uint32_t level);
uvec2 texture_level_size(const gpu_image *image, uint32_t level);

/* The library's own, which the list of resources leaves out and nobody can write. Its texels are unknown. */
ochre_result texture_create_hidden(ochre_context *gfx, const gpu_image_desc *desc, ochre_texture *out);

/* For images that need no handle. Release `out->image` when done. */
ochre_result texture_init(ochre_context *gfx, const ochre_image *image, const ochre_texture_desc *desc, texture *out);

/* All that the CPU must work out to make a texture, which any thread may do. */
typedef struct texture_plan {
    const ochre_image *image;
    texture texture; /* with no image yet */
    gpu_image_desc stored;
    bool compresses;
    compression compression;
    uint64_t bytes; /* of the levels that the image gives, as they lie in a buffer */
} texture_plan;

ochre_result texture_make_plan(const ochre_hooks *hooks, const gpu_traits *traits, const ochre_image *image,
                               const ochre_texture_desc *desc, texture_plan *plan);

/* Writes a run of those bytes. Null is harmless. */
void texture_copy_texels(const texture_plan *plan, uint64_t first, uint64_t size, void *staged);

/* `sent` holds those bytes, and is left as it is. If it is null, they are uploaded now. */
ochre_result texture_create_planned(ochre_context *gfx, const texture_plan *plan, const char *label,
                                    const gpu_buffer *sent, ochre_texture *out);
