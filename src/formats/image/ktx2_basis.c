/* A slice can only be unpacked from its start, so first the slices run side by side, and then bands of their blocks. */
#include "formats/image/ktx2_basis.h"

#include "base/common.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "formats/image/basis.h"
#include "formats/image/texels.h"

/* From the Khronos Data Format Specification. */
enum {
    MODEL_ETC1S = 163,
    MODEL_UASTC = 166,
    TRANSFER_SRGB = 2,
    CHANNEL_ETC1S_GGG = 4,
    CHANNEL_UASTC_RRRG = 5,
    CHANNEL_UASTC_RG = 6,
    CHANNEL_MASK = 0xf,
};

enum {
    MAX_LEVELS = 16,
    MAX_SLICES = 2,            /* of a level: colour and alpha */
    TEXELS_PER_BAND = 1 << 17, /* enough to be worth a thread */
};
_Static_assert(OCHRE_MAX_IMAGE_SIDE >> MAX_LEVELS == 0, "the largest image has room for its levels");

/* These three are as in the file. */
typedef struct data_format {
    uint32_t total_size, type;
    uint16_t version, block_size;
    uint8_t model, primaries, transfer, flags;
    uint8_t block_sides[4], plane_sizes[8];
    struct {
        uint8_t bits[3], channel, positions_and_range[12];
    } samples[MAX_SLICES];
} data_format;

typedef struct global_header {
    uint16_t endpoint_count, selector_count;
    uint32_t endpoints_size, selectors_size, codes_size, extended_size;
} global_header;

typedef struct slice_places {
    uint32_t flags;
    struct {
        uint32_t offset, size; /* in the level */
    } slices[MAX_SLICES];
} slice_places;

typedef struct basis_level {
    ochre_image image;
    uint32_t columns, rows; /* of blocks */
    uint32_t first_band, rows_per_band;
    void *blocks[MAX_SLICES];
    const char *problems[MAX_SLICES];
    atomic_bool has_invalid_block;
} basis_level;

typedef struct basis_decoder {
    const image_file *file;
    const ktx_header *header;
    bool is_etc1s;
    bool two_channels, green_in_alpha;
    uint32_t slice_count, band_count;
    etc1s_codebook book;
    basis_level levels[MAX_LEVELS];
} basis_decoder;

static ochre_result read_data_format(basis_decoder *decoder, ktx_layout *layout)
{
    const image_file *file = decoder->file;
    const ktx_header *header = decoder->header;
    if (!range_fits(header->descriptor_offset, header->descriptor_size, file->size))
        return FAIL_DAMAGED(file, "KTX2", CAUSE_TRUNCATED);
    if (header->descriptor_size < offsetof(data_format, samples[1]))
        return FAIL_DAMAGED(file, "KTX2", "it has no data format descriptor");
    data_format format = {0};
    memcpy(&format, file->bytes + header->descriptor_offset, MIN(header->descriptor_size, sizeof format));

    if (format.model != MODEL_ETC1S && format.model != MODEL_UASTC)
        return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED,
                    "%s: KTX2 with colour model %u is not supported: of Basis Universal, use ETC1S or UASTC LDR 4x4",
                    file->name, format.model);
    decoder->is_etc1s = format.model == MODEL_ETC1S;
    if (decoder->is_etc1s != (header->scheme == KTX_SCHEME_BASIS_LZ))
        return FAIL_DAMAGED(file, "KTX2", "ETC1S needs BasisLZ, and nothing else may use it");

    decoder->slice_count = decoder->is_etc1s && header->descriptor_size >= sizeof format ? 2 : 1;
    uint32_t last_channel = format.samples[decoder->slice_count - 1].channel & CHANNEL_MASK;
    decoder->green_in_alpha = decoder->is_etc1s ? decoder->slice_count == 2 && last_channel == CHANNEL_ETC1S_GGG
                                                : last_channel == CHANNEL_UASTC_RRRG;
    decoder->two_channels = decoder->green_in_alpha || (!decoder->is_etc1s && last_channel == CHANNEL_UASTC_RG);
    /* No normal map is sRGB: this is how encoders store a grey picture with alpha. */
    if (decoder->green_in_alpha && format.transfer == TRANSFER_SRGB && memcmp(layout->swizzle, "rgba", 4) == 0)
        memcpy(layout->swizzle, "rrrg", 4);
    return OCHRE_OK;
}

static ochre_result read_codebook(basis_decoder *decoder)
{
    const image_file *file = decoder->file;
    const ktx_header *header = decoder->header;
    if (!range_fits(header->global_offset, header->global_size, file->size))
        return FAIL_DAMAGED(file, "KTX2", CAUSE_TRUNCATED);
    const uint8_t *bytes = file->bytes + header->global_offset;
    global_header global = {0};
    memcpy(&global, bytes, MIN(header->global_size, sizeof global));
    uint64_t endpoints = sizeof global + header->level_count * sizeof(slice_places);
    uint64_t selectors = endpoints + global.endpoints_size;
    uint64_t codes = selectors + global.selectors_size;
    if (!range_fits(codes, global.codes_size, header->global_size))
        return FAIL_DAMAGED(file, "KTX2", "its ETC1S codebook is longer than its global data");

    decoder->book = (etc1s_codebook){global.endpoint_count, global.selector_count};
    etc1s_sections sections = {{bytes + endpoints, global.endpoints_size},
                               {bytes + selectors, global.selectors_size},
                               {bytes + codes, global.codes_size}};
    return etc1s_read_codebook(file, sections, &decoder->book);
}

static size_t slice_size(const basis_decoder *decoder, const basis_level *level)
{
    return (size_t)level->columns * level->rows * (decoder->is_etc1s ? sizeof(etc1s_block) : UASTC_BLOCK_BYTES);
}

static ochre_result prepare_levels(basis_decoder *decoder, const ochre_image *image)
{
    for (uint32_t i = 0; i < image->level_count; i++) {
        basis_level *level = &decoder->levels[i];
        level->image = image_level(image, i);
        level->columns = divide_up(level->image.width, BLOCK_SIDE);
        level->rows = divide_up(level->image.height, BLOCK_SIDE);
        level->rows_per_band = divide_up(TEXELS_PER_BAND / BLOCK_TEXELS, level->columns);
        level->first_band = decoder->band_count;
        decoder->band_count += divide_up(level->rows, level->rows_per_band);
        for (uint32_t slice = 0; slice < decoder->slice_count; slice++) {
            level->blocks[slice] = memory_resize(decoder->file->hooks, NULL, slice_size(decoder, level), 1);
            if (!level->blocks[slice]) return OCHRE_ERROR_MEMORY;
        }
    }
    return OCHRE_OK;
}

/* Returns null, or what is wrong. */
static const char *unpack_etc1s(const basis_decoder *decoder, uint32_t index, uint32_t slice)
{
    enum {
        FOLLOWS_A_FRAME = 2
    };
    const image_file *file = decoder->file;
    const basis_level *level = &decoder->levels[index];
    slice_places places;
    memcpy(&places, file->bytes + decoder->header->global_offset + sizeof(global_header) + index * sizeof places,
           sizeof places);
    if (places.flags & FOLLOWS_A_FRAME) return "it is a later frame of a video";
    ktx_level stored = ktx_find_level(file, index);
    if (!range_fits(places.slices[slice].offset, places.slices[slice].size, stored.size))
        return "an ETC1S slice lies outside it";
    bit_reader bits = {file->bytes + stored.offset + places.slices[slice].offset, places.slices[slice].size};
    bool is_valid = etc1s_read_slice(&decoder->book, bits, level->columns, level->rows, level->blocks[slice]);
    return is_valid ? NULL : "an ETC1S slice is not valid";
}

static void unpack_slice(void *user, uint32_t task)
{
    basis_decoder *decoder = user;
    uint32_t index = task / decoder->slice_count;
    uint32_t slice = task % decoder->slice_count;
    basis_level *level = &decoder->levels[index];
    level->problems[slice] = decoder->is_etc1s ? unpack_etc1s(decoder, index, slice)
                                               : ktx_unpack_level(decoder->file, decoder->header->scheme, index,
                                                                  level->blocks[0], slice_size(decoder, level));
}

static bool decode_block(const basis_decoder *decoder, const basis_level *level, size_t index,
                         uint8_t out[BLOCK_TEXELS][4])
{
    if (!decoder->is_etc1s)
        return uastc_decode_block((const uint8_t *)level->blocks[0] + index * UASTC_BLOCK_BYTES, out);
    const etc1s_block *colors = level->blocks[0];
    const etc1s_block *alphas = level->blocks[1];
    etc1s_decode_block(&decoder->book, colors + index, alphas ? alphas + index : NULL, out);
    return true;
}

static void widen_two_channels(bool green_in_alpha, uint8_t texels[BLOCK_TEXELS][4])
{
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        if (green_in_alpha) texels[i][1] = texels[i][3];
        texels[i][3] = UINT8_MAX;
    }
    texels_complete_normals((uint8_t *)texels, BLOCK_TEXELS);
}

static void decode_band(void *user, uint32_t band)
{
    basis_decoder *decoder = user;
    basis_level *level = &decoder->levels[decoder->header->level_count - 1];
    while (level->first_band > band)
        level--;
    uint32_t first_row = (band - level->first_band) * level->rows_per_band;
    for (uint32_t row = first_row; row < MIN(first_row + level->rows_per_band, level->rows); row++) {
        for (uint32_t column = 0; column < level->columns; column++) {
            uint8_t texels[BLOCK_TEXELS][4];
            if (!decode_block(decoder, level, (size_t)row * level->columns + column, texels)) {
                level->has_invalid_block = true;
                return;
            }
            if (decoder->two_channels) widen_two_channels(decoder->green_in_alpha, texels);
            block_store((uint8_t *)texels, column, row, &level->image);
        }
    }
}

/* A small image is done before a thread has started. */
static void run_tasks(basis_decoder *decoder, uint32_t count, parallel_task task)
{
    if (decoder->levels[0].rows > decoder->levels[0].rows_per_band)
        parallel_for(decoder->file->hooks, count, task, decoder);
    else
        for (uint32_t i = 0; i < count; i++)
            task(decoder, i);
}

static ochre_result check_levels(const basis_decoder *decoder)
{
    for (uint32_t i = 0; i < decoder->header->level_count; i++) {
        const basis_level *level = &decoder->levels[i];
        for (uint32_t slice = 0; slice < MAX_SLICES; slice++)
            if (level->problems[slice]) return ktx_fail_level(decoder->file, i, level->problems[slice]);
        if (level->has_invalid_block) return ktx_fail_level(decoder->file, i, "a UASTC block is not valid");
    }
    return OCHRE_OK;
}

static ochre_result decode_levels(basis_decoder *decoder, const ochre_image *image)
{
    if (decoder->is_etc1s) TRY(read_codebook(decoder));
    TRY(prepare_levels(decoder, image));
    run_tasks(decoder, image->level_count * decoder->slice_count, unpack_slice);
    TRY(check_levels(decoder));
    run_tasks(decoder, decoder->band_count, decode_band);
    return check_levels(decoder);
}

ochre_result ktx_decode_basis(const image_file *file, const ktx_header *header, ktx_layout *layout, ochre_image *out)
{
    basis_decoder decoder = {file, header};
    TRY(read_data_format(&decoder, layout));
    out->format = OCHRE_RGBA8;
    TRY(image_allocate_for_file(file, out));

    ochre_result result = decode_levels(&decoder, out);
    for (uint32_t i = 0; i < out->level_count; i++)
        for (uint32_t slice = 0; slice < MAX_SLICES; slice++)
            memory_free(file->hooks, decoder.levels[i].blocks[slice]);
    etc1s_free_codebook(file->hooks, &decoder.book);
    return result;
}
