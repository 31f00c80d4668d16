#include "transfer/planes.h"

ochre_export_plane plane_of(ochre_pixel_format format, gpu_extent size)
{
    static const ochre_export_plane texels[OCHRE_PIXEL_FORMAT_COUNT] = {
        [OCHRE_RGBA8] = {.channels = 4, .scalar = OCHRE_UINT8},
        [OCHRE_RGBA16F] = {.channels = 4, .scalar = OCHRE_FLOAT16},
        [OCHRE_RGBA32F] = {.channels = 4, .scalar = OCHRE_FLOAT32},
        [OCHRE_R8] = {.channels = 1, .scalar = OCHRE_UINT8},
        [OCHRE_R32F] = {.channels = 1, .scalar = OCHRE_FLOAT32},
        [OCHRE_R32U] = {.channels = 1, .scalar = OCHRE_UINT32},
    };
    ochre_export_plane plane = texels[format];
    plane.layers = size.layers;
    plane.height = size.height;
    plane.width = size.width;
    if (plane.channels) plane.size = plane.layers * ochre_image_level_size(format, plane.width, plane.height);
    return plane;
}
