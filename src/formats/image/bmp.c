/* Windows and OS/2 bitmaps. */
#include "base/common.h"
#include "formats/image/codecs.h"
#include "formats/image/texels.h"

enum {
    FILE_HEADER_BYTES = 14,
    CORE_HEADER_BYTES = 12,
    INFO_HEADER_BYTES = 40,
    ALPHA_HEADER_BYTES = 56, /* from this size on, the header has a mask for alpha */
};

typedef enum compression {
    COMPRESSION_NONE,
    COMPRESSION_RLE8,
    COMPRESSION_RLE4,
    COMPRESSION_BITFIELDS,
    COMPRESSION_ALPHA_BITFIELDS = 6,
} compression;

/* What follows a zero in run-length data; any higher byte counts literal texels. */
enum {
    END_OF_ROW,
    END_OF_BITMAP,
    MOVE,
};

typedef struct bitmap {
    const image_file *file;
    uint32_t header_bytes, data_offset, bits, compression;
    bool top_first;
    channel_masks masks;
    uint8_t palette[256][4];
} bitmap;

/* Zero past the end, which the texels then fail to fit in. */
static uint32_t field_at(const image_file *file, size_t offset, size_t size)
{
    return offset + size <= file->size ? read_little_endian(file->bytes + offset, size) : 0;
}

static ochre_result read_header(bitmap *bitmap, ochre_image *out)
{
    const image_file *file = bitmap->file;
    bitmap->data_offset = field_at(file, 10, 4);
    bitmap->header_bytes = field_at(file, 14, 4);
    if (file->size < FILE_HEADER_BYTES + (size_t)MAX(bitmap->header_bytes, CORE_HEADER_BYTES) ||
        file->size < bitmap->data_offset)
        return FAIL_DAMAGED(file, "BMP", CAUSE_TRUNCATED);
    bool is_core = bitmap->header_bytes == CORE_HEADER_BYTES;
    if (!is_core && bitmap->header_bytes < INFO_HEADER_BYTES)
        return FAIL_DAMAGED(file, "BMP", "its header has an unknown size");

    uint32_t height = is_core ? field_at(file, 20, 2) : field_at(file, 22, 4);
    bitmap->top_first = height > INT32_MAX;
    bitmap->bits = field_at(file, is_core ? 24 : 28, 2);
    bitmap->compression = is_core ? COMPRESSION_NONE : field_at(file, 30, 4);
    out->width = field_at(file, 18, is_core ? 2 : 4);
    out->height = bitmap->top_first ? -height : height;
    return OCHRE_OK;
}

static ochre_result check_encoding(const bitmap *bitmap)
{
    uint32_t bits = bitmap->bits;
    bool suits;
    switch (bitmap->compression) {
    case COMPRESSION_NONE: suits = bits == 24 || (bits <= 32 && __builtin_popcount(bits) == 1); break;
    case COMPRESSION_RLE8: suits = bits == 8; break;
    case COMPRESSION_RLE4: suits = bits == 4; break;
    case COMPRESSION_BITFIELDS:
    case COMPRESSION_ALPHA_BITFIELDS: suits = bits == 16 || bits == 32; break;
    default:
        return FAIL(bitmap->file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: BMP compression %u is not supported",
                    bitmap->file->name, bitmap->compression);
    }
    return suits ? OCHRE_OK : FAIL_DAMAGED(bitmap->file, "BMP", "its depth does not suit its compression");
}

static void read_colors(bitmap *bitmap)
{
    bitmap->masks = masks_for_depth(bitmap->bits == 16 ? 15 : bitmap->bits);
    if (bitmap->compression >= COMPRESSION_BITFIELDS) {
        bool has_alpha =
            bitmap->compression == COMPRESSION_ALPHA_BITFIELDS || bitmap->header_bytes >= ALPHA_HEADER_BYTES;
        for (size_t i = 0; i < 4; i++)
            bitmap->masks.of[i] =
                i < 3 || has_alpha ? field_at(bitmap->file, FILE_HEADER_BYTES + INFO_HEADER_BYTES + 4 * i, 4) : 0;
    }
    /* The palette fills the room before the texels. Entries past it are black. */
    channel_masks entry_masks = masks_for_depth(24);
    size_t entry_bytes = bitmap->header_bytes == CORE_HEADER_BYTES ? 3 : 4;
    for (size_t i = 0; i < COUNT_OF(bitmap->palette); i++) {
        size_t at = FILE_HEADER_BYTES + (size_t)bitmap->header_bytes + i * entry_bytes;
        texel_unpack(&entry_masks, at + entry_bytes <= bitmap->data_offset ? field_at(bitmap->file, at, 3) : 0,
                     bitmap->palette[i]);
    }
}

static uint8_t *texel_at(const bitmap *bitmap, const ochre_image *image, size_t x, size_t row)
{
    return (uint8_t *)image->pixels + 4 * ((bitmap->top_first ? row : image->height - 1 - row) * image->width + x);
}

/* Indices of up to 8 bits fill each byte from its top. */
static uint32_t index_at(const uint8_t *bytes, uint32_t bits, size_t position)
{
    return bytes[position * bits / 8] >> (8 - bits - position * bits % 8) & ((1u << bits) - 1);
}

static ochre_result read_rows(const bitmap *bitmap, ochre_image *out)
{
    const image_file *file = bitmap->file;
    size_t row_bytes = divide_up(out->width * bitmap->bits, 8);
    size_t stride = align_up(row_bytes, 4);
    if (bitmap->data_offset + (out->height - 1) * stride + row_bytes > file->size)
        return FAIL_DAMAGED(file, "BMP", CAUSE_TRUNCATED);
    size_t texel_bytes = bitmap->bits / 8;
    for (size_t row = 0; row < out->height; row++) {
        const uint8_t *bytes = file->bytes + bitmap->data_offset + row * stride;
        for (size_t x = 0; x < out->width; x++) {
            if (bitmap->bits <= 8)
                memcpy(texel_at(bitmap, out, x, row), bitmap->palette[index_at(bytes, bitmap->bits, x)], 4);
            else
                texel_unpack(&bitmap->masks, read_little_endian(bytes + x * texel_bytes, texel_bytes),
                             texel_at(bitmap, out, x, row));
        }
    }
    image_ignore_empty_alpha(out);
    return OCHRE_OK;
}

typedef struct cursor {
    size_t x, row;
} cursor;

/* The indices repeat with this period. Those past the end of the row are padding. */
static void put_run(const bitmap *bitmap, ochre_image *out, cursor *cursor, const uint8_t *indices, size_t count,
                    size_t period)
{
    for (size_t i = 0; i < count && cursor->x < out->width; i++, cursor->x++)
        memcpy(texel_at(bitmap, out, cursor->x, cursor->row),
               bitmap->palette[index_at(indices, bitmap->bits, i % period)], 4);
}

/* Texels that the runs skip take the palette's first colour. */
static ochre_result read_runs(const bitmap *bitmap, ochre_image *out)
{
    const image_file *file = bitmap->file;
    for (size_t i = 0; i < (size_t)out->width * out->height; i++)
        memcpy((uint8_t *)out->pixels + 4 * i, bitmap->palette[0], 4);
    cursor cursor = {0};
    for (size_t at = bitmap->data_offset; cursor.row + (cursor.x >= out->width) < out->height;) {
        if (at + 2 > file->size) return FAIL_DAMAGED(file, "BMP", CAUSE_TRUNCATED);
        const uint8_t *code = file->bytes + at;
        at += 2;
        if (code[0]) {
            put_run(bitmap, out, &cursor, code + 1, code[0], 8 / bitmap->bits);
            continue;
        }
        if (code[1] == END_OF_BITMAP) break;
        if (code[1] != END_OF_ROW) at += code[1] == MOVE ? 2 : align_up(divide_up(code[1] * bitmap->bits, 8), 2);
        if (at > file->size) return FAIL_DAMAGED(file, "BMP", CAUSE_TRUNCATED);
        if (code[1] == END_OF_ROW)
            cursor = (struct cursor){0, cursor.row + 1};
        else if (code[1] == MOVE)
            cursor = (struct cursor){cursor.x + code[2], cursor.row + code[3]};
        else
            put_run(bitmap, out, &cursor, code + 2, code[1], code[1]);
    }
    return OCHRE_OK;
}

ochre_result decode_bmp(const image_file *file, ochre_image *out)
{
    bitmap bitmap = {file};
    TRY(read_header(&bitmap, out));
    TRY(check_encoding(&bitmap));
    TRY(image_allocate_for_file(file, out));
    read_colors(&bitmap);
    bool has_runs = bitmap.compression == COMPRESSION_RLE8 || bitmap.compression == COMPRESSION_RLE4;
    return has_runs ? read_runs(&bitmap, out) : read_rows(&bitmap, out);
}
