#include "formats/cube.h"

#include "base/common.h"
#include "base/file.h"
#include "base/half.h"
#include "base/memory.h"
#include "base/report.h"
#include "formats/image/convert.h"
#include "formats/text.h"

#include <ochre/post.h>

#include <math.h>
#include <string.h>

enum {
    MAX_CURVE_SIZE = 65536,
    CURVE_STRIP_SIZE = 64, /* the least, for a file with curves */
    MAX_QUOTED = 60,
};

/* A file has a curve for each channel, a lattice, or the one and then the other. */
typedef struct table {
    uint32_t size; /* zero: none */
    float low[3], high[3];
} table;

typedef struct reader {
    const ochre_hooks *hooks;
    const char *path;
    byte_span line, rest; /* the second has no comment */
    uint32_t line_number;
    table curves, lattice;
    ARRAY(ochre_vec3) rows;
} reader;

static ochre_result refuse(const reader *reader, ochre_result result, const char *problem)
{
    return FAIL(reader->hooks, result, "%s:%u: \"%.*s\" %s", reader->path, reader->line_number,
                SPAN_TEXT(span_first(reader->line, MAX_QUOTED)), problem);
}

/* They must be all that is left of the line. */
static bool take_numbers(reader *reader, float *values, int count)
{
    for (int i = 0; i < count; i++) {
        double value;
        if (!span_take_number(&reader->rest, &value)) return false;
        values[i] = (float)value;
        if (!isfinite(values[i])) return false;
    }
    return span_trim(reader->rest).size == 0;
}

static bool take_keyword(reader *reader, const char *keyword)
{
    byte_span rest = reader->rest;
    bool matches = span_is(span_take_word(&rest), keyword);
    if (matches) reader->rest = rest;
    return matches;
}

static ochre_result read_size(reader *reader, table *table, uint32_t limit)
{
    float size;
    if (!take_numbers(reader, &size, 1) || size < 2 || size != floorf(size))
        return refuse(reader, OCHRE_ERROR_FORMAT, "needs a whole number from 2 up");
    if (size > (float)limit)
        return refuse(reader, OCHRE_ERROR_LIMIT, "is past the limit, of 128 for a 3D table and 65536 for a 1D one");
    if (table->size || reader->rows.count) return refuse(reader, OCHRE_ERROR_FORMAT, "must come once, before the rows");
    table->size = (uint32_t)size;
    return OCHRE_OK;
}

static ochre_result read_range(reader *reader, table *table)
{
    float range[2];
    if (!take_numbers(reader, range, 2)) return refuse(reader, OCHRE_ERROR_FORMAT, "needs two numbers");
    for (int channel = 0; channel < 3; channel++) {
        table->low[channel] = range[0];
        table->high[channel] = range[1];
    }
    return OCHRE_OK;
}

static ochre_result read_domain(reader *reader, float *of_curves, float *of_lattice)
{
    if (!take_numbers(reader, of_curves, 3)) return refuse(reader, OCHRE_ERROR_FORMAT, "needs three numbers");
    memcpy(of_lattice, of_curves, sizeof(float[3]));
    return OCHRE_OK;
}

static uint32_t row_count(const reader *reader)
{
    return reader->curves.size + reader->lattice.size * reader->lattice.size * reader->lattice.size;
}

static ochre_result read_line(reader *reader)
{
    if (reader->rest.size == 0 || take_keyword(reader, "TITLE")) return OCHRE_OK;
    if (take_keyword(reader, "LUT_1D_SIZE")) return read_size(reader, &reader->curves, MAX_CURVE_SIZE);
    if (take_keyword(reader, "LUT_3D_SIZE")) return read_size(reader, &reader->lattice, OCHRE_MAX_LUT_SIZE);
    if (take_keyword(reader, "LUT_1D_INPUT_RANGE")) return read_range(reader, &reader->curves);
    if (take_keyword(reader, "LUT_3D_INPUT_RANGE")) return read_range(reader, &reader->lattice);
    if (take_keyword(reader, "DOMAIN_MIN")) return read_domain(reader, reader->curves.low, reader->lattice.low);
    if (take_keyword(reader, "DOMAIN_MAX")) return read_domain(reader, reader->curves.high, reader->lattice.high);
    if (take_keyword(reader, "LUT_IN_VIDEO_RANGE") || take_keyword(reader, "LUT_OUT_VIDEO_RANGE"))
        return refuse(reader, OCHRE_ERROR_UNSUPPORTED, "is for video levels: export the table at full range");

    float row[3];
    if (!take_numbers(reader, row, 3))
        return refuse(reader, OCHRE_ERROR_FORMAT, "is neither a keyword nor three numbers, such as 0.5 0.25 1.0");
    if (fmaxf(fabsf(row[0]), fmaxf(fabsf(row[1]), fabsf(row[2]))) > HALF_MAX)
        return refuse(reader, OCHRE_ERROR_LIMIT, "has a value past the limit of 65504");
    if (row_count(reader) == 0) return refuse(reader, OCHRE_ERROR_FORMAT, "comes before LUT_3D_SIZE or LUT_1D_SIZE");
    if (reader->rows.count == row_count(reader))
        return refuse(reader, OCHRE_ERROR_FORMAT, "is a row more than the table's size has");
    return ARRAY_PUSH(reader->hooks, &reader->rows, ochre_v3(row[0], row[1], row[2])) ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}

static ochre_result read_text(reader *reader, byte_span text)
{
    if (text.size > 0 && memchr(text.data, 0, text.size))
        return FAIL(reader->hooks, OCHRE_ERROR_FORMAT, "%s: it is not plain text: save it as UTF-8", reader->path);
    for (text = span_without_byte_order_mark(text); text.size > 0;) {
        reader->line = span_take_line(&text);
        reader->rest = span_first(reader->line, span_find(reader->line, "#"));
        reader->line_number++;
        TRY(read_line(reader));
    }
    if (row_count(reader) == 0)
        return FAIL(reader->hooks, OCHRE_ERROR_FORMAT, "%s: it has no LUT_3D_SIZE or LUT_1D_SIZE", reader->path);
    if (reader->rows.count < row_count(reader))
        return FAIL(reader->hooks, OCHRE_ERROR_FORMAT, "%s: it ends after %u of its %u rows", reader->path,
                    reader->rows.count, row_count(reader));
    for (int i = 0; i < 3; i++)
        if (reader->curves.low[i] >= reader->curves.high[i] || reader->lattice.low[i] >= reader->lattice.high[i])
            return FAIL(reader->hooks, OCHRE_ERROR_FORMAT, "%s: its domain's minimum is not below its maximum",
                        reader->path);
    return OCHRE_OK;
}

/* Returns the entry below a value, and how far the value is towards the next. */
static uint32_t locate(const table *table, int channel, float value, float *beyond)
{
    float share = (value - table->low[channel]) / (table->high[channel] - table->low[channel]);
    float place = fminf(fmaxf(share, 0), 1) * (float)(table->size - 1);
    uint32_t entry = MIN((uint32_t)place, table->size - 2);
    *beyond = place - (float)entry;
    return entry;
}

static ochre_vec3 through_curves(const reader *reader, ochre_vec3 color)
{
    ochre_vec3 ends[3];
    float values[] = {color.x, color.y, color.z};
    for (int channel = 0; channel < 3; channel++) {
        float beyond;
        const ochre_vec3 *row = reader->rows.items + locate(&reader->curves, channel, values[channel], &beyond);
        ends[channel] = ochre_vec3_lerp(row[0], row[1], beyond);
    }
    return ochre_v3(ends[0].x, ends[1].y, ends[2].z);
}

/* Red changes fastest from row to row. */
static ochre_vec3 through_lattice(const reader *reader, ochre_vec3 color)
{
    const table *lattice = &reader->lattice;
    uint32_t size = lattice->size;
    ochre_vec3 beyond;
    const ochre_vec3 *corner = reader->rows.items + reader->curves.size + locate(lattice, 0, color.x, &beyond.x) +
                               size * locate(lattice, 1, color.y, &beyond.y) +
                               size * size * locate(lattice, 2, color.z, &beyond.z);
    ochre_vec3 faces[2];
    for (int i = 0; i < 2; i++) {
        const ochre_vec3 *face = corner + i * size * size;
        faces[i] = ochre_vec3_lerp(ochre_vec3_lerp(face[0], face[1], beyond.x),
                                   ochre_vec3_lerp(face[size], face[size + 1], beyond.x), beyond.y);
    }
    return ochre_vec3_lerp(faces[0], faces[1], beyond.z);
}

static ochre_result make_strip(const reader *reader, ochre_image *out)
{
    uint32_t size = MAX(reader->lattice.size, reader->curves.size ? CURVE_STRIP_SIZE : 0);
    TRY(image_allocate(reader->hooks, OCHRE_RGBA32F, size * size, size, out));
    ochre_vec4 *texel = out->pixels;
    for (uint32_t green = 0; green < size; green++)
        for (uint32_t blue = 0; blue < size; blue++)
            for (uint32_t red = 0; red < size; red++) {
                ochre_vec3 color = ochre_v3((float)red, (float)green, (float)blue);
                color = ochre_vec3_scale(color, 1 / (float)(size - 1));
                if (reader->curves.size) color = through_curves(reader, color);
                if (reader->lattice.size) color = through_lattice(reader, color);
                *texel++ = ochre_v4(color.x, color.y, color.z, 1);
            }
    return OCHRE_OK;
}

ochre_result cube_decode(const ochre_hooks *hooks, const char *text, size_t size, const char *path, ochre_image *out)
{
    *out = (ochre_image){0};
    reader reader = {hooks, path, .curves.high = {1, 1, 1}, .lattice.high = {1, 1, 1}};
    ochre_result result = read_text(&reader, (byte_span){(const uint8_t *)text, size});
    if (result == OCHRE_OK) result = make_strip(&reader, out);
    memory_free(hooks, reader.rows.items);
    return result;
}

ochre_result cube_load(const ochre_hooks *hooks, const char *path, ochre_image *out)
{
    *out = (ochre_image){0};
    file_bytes file;
    TRY(file_read(hooks, path, &file));
    ochre_result result = cube_decode(hooks, (const char *)file.data, file.size, path, out);
    memory_free(hooks, file.data);
    return result;
}
