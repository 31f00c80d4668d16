#include "resources/hole_map.h"

#include "base/common.h"
#include "shaders.h"
#include "shared/resources.h"

/* Fewer texels could not hold a share of coverage. */
#define LEAST_SIDE 8

void hole_map_refresh(gpu *gpu, const texture *texture)
{
    gpu_image *map = texture->hole_map;
    if (!map) return;
    for (uint32_t level = 0; level < map->desc.level_count; level++) {
        gpu_extent size = texture_level_extent(map, level);
        hole_map_args args = {
            .source = gpu_read(gpu, texture->image),
            .result = gpu_write_level(gpu, map, level),
            .size = {size.width, size.height},
        };
        gpu_dispatch(gpu, (gpu_kernel){&shader_hole_map_comp}, gpu_tile_groups(size), &args, sizeof args);
    }
    /* The rasterisers reach it with no declaration. */
    gpu_barrier(gpu);
}

ochre_result hole_map_require(gpu *gpu, texture *texture)
{
    if (texture->hole_map || texture->image->desc.level_count <= 1) return OCHRE_OK;
    /* An even mesh has margins too small for 8 bits. */
    gpu_image_desc desc = {GPU_RGBA16F, texture_level_extent(texture->image, HOLE_FIRST_LEVEL), 0, GPU_WRITABLE};
    while (MAX(desc.size.width, desc.size.height) >> desc.level_count >= LEAST_SIDE)
        desc.level_count++;
    if (desc.level_count == 0) return OCHRE_OK;
    TRY(gpu_image_create(gpu, &desc, &texture->hole_map));
    hole_map_refresh(gpu, texture);
    ochre_result result = gpu_settle_uploads(gpu);
    if (result != OCHRE_OK) {
        gpu_image_release(gpu, texture->hole_map);
        texture->hole_map = NULL;
    }
    return result;
}
