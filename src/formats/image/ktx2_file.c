#include "formats/image/ktx2_file.h"

#include "base/common.h"
#include "formats/image/texels.h"

#include <zlib.h>
#include <zstd.h>

ktx_level ktx_find_level(const image_file *file, uint32_t index)
{
    ktx_level level;
    memcpy(&level, file->bytes + sizeof(ktx_header) + index * sizeof level, sizeof level);
    return level;
}

ochre_result ktx_read_header(const image_file *file, ktx_header *out)
{
    if (file->size < sizeof *out) return FAIL_DAMAGED(file, "KTX2", CAUSE_TRUNCATED);
    memcpy(out, file->bytes, sizeof *out);
    out->height = MAX(out->height, 1);
    out->level_count = MAX(out->level_count, 1);
    if (out->depth > 1 || out->layer_count > 1 || out->face_count > 1)
        return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: a KTX2 cube map, array or volume is not supported",
                    file->name);
    if (out->scheme > KTX_SCHEME_ZLIB)
        return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: KTX2 supercompression scheme %u is not supported",
                    file->name, out->scheme);
    if (!levels_fit(out->width, out->height, out->level_count))
        return FAIL_DAMAGED(file, "KTX2", CAUSE_TOO_MANY_LEVELS);
    if (file->size < sizeof *out + out->level_count * sizeof(ktx_level))
        return FAIL_DAMAGED(file, "KTX2", CAUSE_TRUNCATED);
    for (uint32_t i = 0; i < out->level_count; i++) {
        ktx_level level = ktx_find_level(file, i);
        if (!range_fits(level.offset, level.size, file->size)) return ktx_fail_level(file, i, CAUSE_TRUNCATED);
    }
    return OCHRE_OK;
}

const char *ktx_unpack_level(const image_file *file, uint32_t scheme, uint32_t index, uint8_t *out, size_t size)
{
    ktx_level level = ktx_find_level(file, index);
    const uint8_t *bytes = file->bytes + level.offset;
    size_t produced = level.size;
    if (scheme == KTX_SCHEME_ZSTANDARD) {
        produced = ZSTD_decompress(out, size, bytes, level.size);
        if (ZSTD_isError(produced)) return ZSTD_getErrorName(produced);
    } else if (scheme == KTX_SCHEME_ZLIB) {
        uLongf inflated = clamp_to_long(size);
        int status = uncompress(out, &inflated, bytes, clamp_to_long(level.size));
        if (status != Z_OK) return zError(status);
        produced = inflated;
    } else if (produced == size) {
        memcpy(out, bytes, size);
    }
    return produced == size ? NULL : "its length does not match its size and format";
}

ochre_result ktx_fail_level(const image_file *file, uint32_t index, const char *problem)
{
    return FAIL(file->hooks, OCHRE_ERROR_FORMAT, "%s: damaged KTX2 level %u: %s", file->name, index, problem);
}
