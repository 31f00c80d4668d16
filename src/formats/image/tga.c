/* Truevision TGA. */
#include "base/common.h"
#include "formats/image/codecs.h"
#include "formats/image/texels.h"

enum {
    HEADER_BYTES = 18,
    TYPE_RUNS = 8,
    ALPHA_BITS = 0x0f,
    RIGHT_FIRST = 0x10,
    TOP_FIRST = 0x20,
    INTERLEAVING = 0xc0,
    PACKET_REPEATS = 0x80,
};

typedef enum tga_kind {
    KIND_MAPPED = 1,
    KIND_COLOR,
    KIND_GREY,
} tga_kind;

typedef struct tga {
    uint32_t has_map, kind, bits, descriptor;
    uint32_t map_first, map_count, map_bits;
    uint32_t width, height;
    bool has_runs;
    size_t map_offset, data_offset;
    channel_masks masks; /* of a texel, or of an entry of the map */
} tga;

static tga read_header(const uint8_t *bytes)
{
    tga tga = {
        .has_map = bytes[1],
        .kind = bytes[2] & ~TYPE_RUNS,
        .has_runs = bytes[2] & TYPE_RUNS,
        .map_first = read_little_endian(bytes + 3, 2),
        .map_count = bytes[1] ? read_little_endian(bytes + 5, 2) : 0,
        .map_bits = bytes[7],
        .width = read_little_endian(bytes + 12, 2),
        .height = read_little_endian(bytes + 14, 2),
        .bits = bytes[16],
        .descriptor = bytes[17],
        .map_offset = HEADER_BYTES + bytes[0],
    };
    tga.data_offset = tga.map_offset + (size_t)tga.map_count * divide_up(tga.map_bits, 8);
    uint32_t color_bits = tga.kind == KIND_MAPPED ? tga.map_bits : tga.bits;
    tga.masks = masks_for_depth(color_bits == 16 && !(tga.descriptor & ALPHA_BITS) ? 15 : color_bits);
    if (tga.kind == KIND_GREY) tga.masks = (channel_masks){{0xff, 0xff, 0xff, tga.bits == 16 ? 0xff00 : 0}};
    return tga;
}

static bool is_color_depth(uint32_t bits)
{
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

bool looks_like_tga(const image_file *file)
{
    if (file->size < HEADER_BYTES) return false;
    tga tga = read_header(file->bytes);
    if (tga.has_map > 1 || tga.width == 0 || tga.height == 0 || tga.descriptor & INTERLEAVING) return false;
    if (tga.kind == KIND_COLOR) return is_color_depth(tga.bits);
    if (tga.bits != 8 && tga.bits != 16) return false;
    return tga.kind == KIND_GREY || (tga.kind == KIND_MAPPED && tga.has_map && is_color_depth(tga.map_bits));
}

/* An index that the map lacks is black. */
static void unpack(const image_file *file, const tga *tga, const uint8_t *bytes, uint8_t out[4])
{
    uint32_t packed = read_little_endian(bytes, divide_up(tga->bits, 8));
    if (tga->kind == KIND_MAPPED) {
        size_t entry = packed - tga->map_first;
        size_t size = divide_up(tga->map_bits, 8);
        packed = entry < tga->map_count ? read_little_endian(file->bytes + tga->map_offset + entry * size, size)
                                        : tga->masks.of[3];
    }
    texel_unpack(&tga->masks, packed, out);
}

/* A file without runs is one packet. Packets may cross from one row to the next. */
static ochre_result read_texels(const image_file *file, const tga *tga, uint8_t *texels)
{
    size_t texel_bytes = divide_up(tga->bits, 8);
    size_t at = tga->data_offset;
    for (size_t left = (size_t)tga->width * tga->height; left > 0;) {
        if (at >= file->size) return FAIL_DAMAGED(file, "TGA", CAUSE_TRUNCATED);
        uint32_t packet = tga->has_runs ? file->bytes[at++] : 0;
        size_t count = tga->has_runs ? MIN((packet & ~PACKET_REPEATS) + 1, left) : left;
        size_t step = packet & PACKET_REPEATS ? 0 : texel_bytes;
        size_t size = (count - 1) * step + texel_bytes;
        if (size > file->size - at) return FAIL_DAMAGED(file, "TGA", CAUSE_TRUNCATED);
        for (size_t i = 0; i < count; i++, texels += 4)
            unpack(file, tga, file->bytes + at + i * step, texels);
        at += size;
        left -= count;
    }
    return OCHRE_OK;
}

ochre_result decode_tga(const image_file *file, ochre_image *out)
{
    tga tga = read_header(file->bytes);
    out->width = tga.width;
    out->height = tga.height;
    TRY(image_allocate_for_file(file, out));
    TRY(read_texels(file, &tga, out->pixels));
    texels_flip(out->pixels, OCHRE_RGBA8, out->width, out->height, tga.descriptor & RIGHT_FIRST,
                !(tga.descriptor & TOP_FIRST));
    if (tga.kind == KIND_MAPPED || tga.bits == 16 || !(tga.descriptor & ALPHA_BITS)) image_ignore_empty_alpha(out);
    return OCHRE_OK;
}
