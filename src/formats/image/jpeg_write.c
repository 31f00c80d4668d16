#include "base/file.h"
#include "base/memory.h"
#include "formats/image/writers.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

enum {
    FIRST_CAPACITY = 1 << 16
};

typedef struct jpeg_writer {
    const ochre_hooks *hooks;
    const char *path;
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    uint8_t *file;
    size_t capacity;
    uint8_t *row;
    jmp_buf on_error;
    ochre_result error;
} jpeg_writer;

static void fail(j_common_ptr jpeg)
{
    jpeg_writer *writer = jpeg->client_data;
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    ochre_result result = jpeg->err->msg_code == JERR_OUT_OF_MEMORY ? OCHRE_ERROR_MEMORY : OCHRE_ERROR_UNSUPPORTED;
    writer->error = FAIL(writer->hooks, result, "%s: cannot write: %s", writer->path, cause);
    longjmp(writer->on_error, 1);
}

/* The library's own destination loses the buffer when an error follows its growth. */
static boolean grow_file(j_compress_ptr jpeg)
{
    jpeg_writer *writer = jpeg->client_data;
    size_t capacity = writer->capacity ? 2 * writer->capacity : FIRST_CAPACITY;
    uint8_t *file = memory_resize(writer->hooks, writer->file, capacity, 1);
    if (!file) {
        writer->error = OCHRE_ERROR_MEMORY;
        longjmp(writer->on_error, 1);
    }
    writer->destination.next_output_byte = file + writer->capacity;
    writer->destination.free_in_buffer = capacity - writer->capacity;
    writer->file = file;
    writer->capacity = capacity;
    return TRUE;
}

static void start_file(j_compress_ptr jpeg)
{
    grow_file(jpeg);
}

static void end_file(j_compress_ptr jpeg)
{
    (void)jpeg;
}

/* In sRGB, as a browser would show the picture on a white page. */
static void lay_over_white(const uint8_t *texels, size_t width, uint8_t *out)
{
    for (size_t x = 0; x < width; x++, texels += 4)
        for (int channel = 0; channel < 3; channel++)
            *out++ = (uint8_t)(255 - ((255 - texels[channel]) * texels[3] + 127) / 255);
}

static ochre_result write_image(jpeg_writer *writer, const ochre_image *image, uint32_t quality)
{
    struct jpeg_compress_struct *jpeg = &writer->jpeg;
    jpeg_create_compress(jpeg);
    jpeg->dest = &writer->destination;
    jpeg->image_width = image->width;
    jpeg->image_height = image->height;
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, (int)quality, TRUE);
    jpeg->optimize_coding = TRUE;
    /* Colour at half the resolution would bleed over a render's sharp edges. */
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
    for (size_t y = 0; y < image->height; y++) {
        lay_over_white((const uint8_t *)image->pixels + y * image->width * 4, image->width, writer->row);
        jpeg_write_scanlines(jpeg, &writer->row, 1);
    }
    jpeg_finish_compress(jpeg);
    return file_write(writer->hooks, writer->path, writer->file, writer->capacity - writer->destination.free_in_buffer);
}

static ochre_result write_catching_errors(jpeg_writer *writer, const ochre_image *image, uint32_t quality)
{
    if (setjmp(writer->on_error)) return writer->error;
    return write_image(writer, image, quality);
}

ochre_result save_jpeg(const ochre_hooks *hooks, const ochre_image *image, uint32_t quality, const char *path)
{
    jpeg_writer writer = {
        .hooks = hooks,
        .path = path,
        .destination = {.init_destination = start_file, .empty_output_buffer = grow_file, .term_destination = end_file},
        .row = memory_resize(hooks, NULL, image->width, 3),
    };
    if (!writer.row) return OCHRE_ERROR_MEMORY;
    writer.jpeg.client_data = &writer;
    writer.jpeg.err = jpeg_std_error(&writer.errors);
    writer.errors.error_exit = fail;
    ochre_result result = write_catching_errors(&writer, image, quality);
    jpeg_destroy_compress(&writer.jpeg);
    memory_free(hooks, writer.file);
    memory_free(hooks, writer.row);
    return result;
}
