/* The light of a tiled frame that the GPU has no room to keep. It waits on the host, in case it is read. */
#include "frame/renderer.h"

#include <string.h>

#define TEXEL_BYTES sizeof(uint16_t[4])

void spilt_light_free(ochre_context *gfx, spilt_light *spilt)
{
    memory_free(&gfx->hooks, spilt->image.pixels);
    gpu_buffer_release(gfx->gpu, spilt->tile);
    *spilt = (spilt_light){0};
}

static ochre_result make_room(ochre_context *gfx, uvec2 size, uint64_t tile_bytes, spilt_light *spilt)
{
    if (spilt->tile && spilt->tile->size >= tile_bytes && spilt->image.width == size.x && spilt->image.height == size.y)
        return OCHRE_OK;
    spilt_light_free(gfx, spilt);
    spilt->image = (ochre_image){size.x, size.y, OCHRE_RGBA16F, 1};
    spilt->image.pixels = memory_resize(&gfx->hooks, NULL, (size_t)size.x * size.y, TEXEL_BYTES);
    return spilt->image.pixels ? gpu_buffer_create(gfx->gpu, tile_bytes, GPU_HOST, &spilt->tile) : OCHRE_ERROR_MEMORY;
}

ochre_result spilt_light_add(ochre_context *gfx, const recording *drawn, spilt_light *spilt)
{
    const frame *frame = &drawn->frame;
    const picture_tile *tile = frame->tile;
    TRY(make_room(gfx, tile->whole->size, frame_pixel_count(frame) * TEXEL_BYTES, spilt));
    gpu_region kept = {0, tile->first.x - tile->corner.x, tile->first.y - tile->corner.y, tile->end.x - tile->first.x,
                       tile->end.y - tile->first.y};
    gpu_copy_from_image(gfx->gpu, spilt->tile, picture_light(gfx->gpu, &drawn->picture), kept);
    TRY(gpu_submit(gfx->gpu));
    TRY(gpu_wait(gfx->gpu, gpu_last_submission(gfx->gpu)));
    for (size_t row = 0; row < kept.height; row++) {
        size_t first = (tile->first.y + row) * spilt->image.width + tile->first.x;
        memcpy((char *)spilt->image.pixels + first * TEXEL_BYTES,
               (const char *)spilt->tile->mapped + row * kept.width * TEXEL_BYTES, kept.width * TEXEL_BYTES);
    }
    return OCHRE_OK;
}
