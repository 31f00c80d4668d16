/* NumPy's array files, in version 1.0 of their format. */
#include "base/file.h"
#include "base/memory.h"
#include "formats/image/writers.h"

#include <stdio.h>

enum {
    HEADER_BYTES = 128, /* a multiple of 64, so that the array can be mapped */
    PREAMBLE_BYTES = 10,
};

static const struct {
    const char *type, *channels;
} ARRAYS[OCHRE_PIXEL_FORMAT_COUNT] = {
    [OCHRE_RGBA8] = {"|u1", ", 4"},  [OCHRE_RGBA16F] = {"<f2", ", 4"}, [OCHRE_RGBA32F] = {"<f4", ", 4"},
    [OCHRE_R8] = {"|u1", ""},        [OCHRE_R32F] = {"<f4", ""},       [OCHRE_R32U] = {"<u4", ""},
    [OCHRE_RGBA16] = {"<u2", ", 4"},
};

static void put_header(const ochre_image *image, char *file)
{
    static const uint8_t preamble[PREAMBLE_BYTES] = {
        0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_BYTES - PREAMBLE_BYTES};
    memcpy(file, preamble, sizeof preamble);
    size_t used = PREAMBLE_BYTES + (size_t)snprintf(file + PREAMBLE_BYTES, HEADER_BYTES - PREAMBLE_BYTES,
                                                    "{'descr': '%s', 'fortran_order': False, 'shape': (%u, %u%s)}",
                                                    ARRAYS[image->format].type, image->height, image->width,
                                                    ARRAYS[image->format].channels);
    memset(file + used, ' ', HEADER_BYTES - used);
    file[HEADER_BYTES - 1] = '\n';
}

ochre_result save_npy(const ochre_hooks *hooks, const ochre_image *image, const char *path)
{
    if ((unsigned)image->format >= OCHRE_PIXEL_FORMAT_COUNT || !ARRAYS[image->format].type)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: a NumPy array is written from an uncompressed format", path);
    size_t size = ochre_image_level_size(image->format, image->width, image->height);
    char *file = memory_resize(hooks, NULL, HEADER_BYTES + size, 1);
    if (!file) return OCHRE_ERROR_MEMORY;
    put_header(image, file);
    memcpy(file + HEADER_BYTES, image->pixels, size);
    ochre_result result = file_write(hooks, path, file, HEADER_BYTES + size);
    memory_free(hooks, file);
    return result;
}
