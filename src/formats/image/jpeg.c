#include "base/common.h"
#include "formats/image/codecs.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

enum {
    /* Each scan of a progressive file costs a pass over the image, and real files have about ten. */
    MAX_SCANS = 500
};

typedef struct jpeg_reader {
    const image_file *file;
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf on_error;
    ochre_result error;
    bool ran_out; /* of bytes, after which the library reads an end marker */
} jpeg_reader;

static void fail(j_common_ptr jpeg)
{
    jpeg_reader *reader = jpeg->client_data;
    const image_file *file = reader->file;
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    switch (reader->ran_out ? JWRN_JPEG_EOF : jpeg->err->msg_code) {
    case JERR_OUT_OF_MEMORY: reader->error = FAIL(file->hooks, OCHRE_ERROR_MEMORY, "%s: %s", file->name, cause); break;
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED:
        reader->error = FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: %s", file->name, cause);
        break;
    default: reader->error = FAIL_DAMAGED(file, "JPEG", reader->ran_out ? CAUSE_TRUNCATED : cause);
    }
    longjmp(reader->on_error, 1);
}

/* For these the library would only warn, and invent the missing pixels. Its other warnings are harmless. */
static void fail_if_pixels_are_lost(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF) ((jpeg_reader *)jpeg->client_data)->ran_out = true;
    bool lost = code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC;
    if (level < 0 && lost) fail(jpeg);
}

static void limit_scans(j_common_ptr jpeg)
{
    jpeg_reader *reader = jpeg->client_data;
    if (reader->jpeg.input_scan_number <= MAX_SCANS) return;
    reader->error = FAIL(reader->file->hooks, OCHRE_ERROR_LIMIT, "%s: past the limit of %d scans in a JPEG",
                         reader->file->name, MAX_SCANS);
    longjmp(reader->on_error, 1);
}

/* Files with Adobe's marker hold the share of light that each ink lets through; others hold the amount of ink. */
static void convert_cmyk_row(uint8_t *row, size_t width, bool is_adobe)
{
    unsigned invert = is_adobe ? 0 : 255;
    for (uint8_t *texel = row; texel < row + width * 4; texel += 4) {
        for (int channel = 0; channel < 3; channel++)
            texel[channel] = (uint8_t)(((texel[channel] ^ invert) * (texel[3] ^ invert) + 127) / 255);
        texel[3] = 255;
    }
}

/* A cut between two scans raises no complaint, and nor does any cut in arithmetic coding. */
static bool has_every_scan(const struct jpeg_decompress_struct *jpeg)
{
    for (int i = 0; i < jpeg->num_components; i++) {
        if (!jpeg->comp_info[i].quant_table) return false;
        for (int k = 0; jpeg->progressive_mode && k < DCTSIZE2; k++)
            if (jpeg->coef_bits[i][k] != 0) return false;
    }
    return !jpeg->arith_code;
}

static ochre_result read_image(jpeg_reader *reader, ochre_image *out)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reader->progress;
    jpeg_mem_src(jpeg, reader->file->bytes, clamp_to_long(reader->file->size));
    jpeg_read_header(jpeg, TRUE);
    if (reader->ran_out) return FAIL_DAMAGED(reader->file, "JPEG", CAUSE_TRUNCATED);
    out->format = OCHRE_RGBA8;
    out->width = jpeg->image_width;
    out->height = jpeg->image_height;
    TRY(image_allocate_for_file(reader->file, out));

    bool is_cmyk = jpeg->out_color_space == JCS_CMYK;
    if (!is_cmyk) jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    for (size_t y = 0; y < out->height; y++) {
        uint8_t *row = (uint8_t *)out->pixels + y * out->width * 4;
        jpeg_read_scanlines(jpeg, &row, 1);
        if (is_cmyk) convert_cmyk_row(row, out->width, jpeg->saw_Adobe_marker);
    }
    if (reader->ran_out && !has_every_scan(jpeg)) return FAIL_DAMAGED(reader->file, "JPEG", CAUSE_TRUNCATED);
    jpeg_finish_decompress(jpeg);
    if (reader->ran_out)
        WARN(reader->file->hooks, OCHRE_ERROR_FORMAT, "%s: the JPEG lacks its end marker", reader->file->name);
    return OCHRE_OK;
}

static ochre_result read_catching_errors(jpeg_reader *reader, ochre_image *out)
{
    if (setjmp(reader->on_error)) return reader->error;
    return read_image(reader, out);
}

ochre_result decode_jpeg(const image_file *file, ochre_image *out)
{
    jpeg_reader reader = {.file = file, .progress.progress_monitor = limit_scans};
    reader.jpeg.client_data = &reader;
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = fail;
    reader.errors.emit_message = fail_if_pixels_are_lost;
    ochre_result result = read_catching_errors(&reader, out);
    jpeg_destroy_decompress(&reader.jpeg);
    return result;
}
