#include "base/common.h"
#include "base/memory.h"
#include "formats/image/png_quick.h"

#include <png.h>
#include <string.h>

typedef struct png_reader {
    const image_file *file;
    size_t position;
    bool out_of_memory; /* already logged */
} png_reader;

static void *allocate(png_structp png, png_alloc_size_t size)
{
    png_reader *reader = png_get_mem_ptr(png);
    void *memory = reader->out_of_memory ? NULL : memory_resize(reader->file->hooks, NULL, size, 1);
    reader->out_of_memory = !memory;
    return memory;
}

static void release(png_structp png, void *memory)
{
    const png_reader *reader = png_get_mem_ptr(png);
    memory_free(reader->file->hooks, memory);
}

static void fail(png_structp png, const char *cause)
{
    const png_reader *reader = png_get_error_ptr(png);
    if (!reader->out_of_memory) (void)FAIL_DAMAGED(reader->file, "PNG", cause);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *text)
{
    (void)png, (void)text;
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    png_reader *reader = png_get_io_ptr(png);
    if (size > reader->file->size - reader->position) png_error(png, CAUSE_TRUNCATED);
    memcpy(bytes, reader->file->bytes + reader->position, size);
    reader->position += size;
}

static ochre_result read_image(png_reader *reader, png_structp png, png_infop info, ochre_image *out)
{
    png_set_read_fn(png, reader, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours has the clearer message */
    /* Skips every optional chunk but tRNS: glTF has gamma and profiles ignored, and compressed text can be huge. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    out->format = image_integer_format(reader->file, png_get_bit_depth(png, info));
    out->width = png_get_image_width(png, info);
    out->height = png_get_image_height(png, info);
    TRY(image_allocate_for_file(reader->file, out));

    ochre_result quick = png_decode_quickly(reader->file, out);
    if (quick != OCHRE_ERROR_FORMAT) return quick;

    png_set_expand(png);
    if (out->format == OCHRE_RGBA16)
        png_set_swap(png); /* PNG has the high byte first */
    else
        png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    int pass_count = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < pass_count; pass++) {
        for (size_t y = 0; y < out->height; y++)
            png_read_row(png, (uint8_t *)out->pixels + y * ochre_image_level_size(out->format, out->width, 1), NULL);
    }
    png_read_end(png, NULL);
    return OCHRE_OK;
}

static ochre_result read_catching_errors(png_reader *reader, png_structp png, png_infop info, ochre_image *out)
{
    if (setjmp(png_jmpbuf(png))) return reader->out_of_memory ? OCHRE_ERROR_MEMORY : OCHRE_ERROR_FORMAT;
    return read_image(reader, png, info, out);
}

ochre_result decode_png(const image_file *file, ochre_image *out)
{
    png_reader reader = {.file = file};
    png_structp png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &reader, fail, ignore_warning, &reader, allocate, release);
    png_infop info = png_create_info_struct(png);
    ochre_result result = info ? read_catching_errors(&reader, png, info, out) : OCHRE_ERROR_MEMORY;
    png_destroy_read_struct(&png, &info, NULL);
    return result;
}
