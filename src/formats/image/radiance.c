/* Radiance pictures (.hdr): Greg Ward, "Real Pixels", Graphics Gems II. */
#include "base/common.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "formats/image/codecs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LINE_BYTES = 128, /* the lines that we read are shorter; others may be cut */
    MIN_ENCODED_LENGTH = 8,
    MAX_ENCODED_LENGTH = 0x7fff,
    RUN_FLAG = 128,
    EXPONENT_BIAS = 128 + 8, /* the mantissas are fractions of 256 */
};

#define CAUSE_BAD_RUN "a run does not fit its scanline"

typedef struct cursor {
    const uint8_t *at, *end;
} cursor;

typedef struct axis {
    char name;
    bool reversed; /* against our order: left to right, top to bottom */
    uint32_t length;
} axis;

typedef struct picture {
    axis across, along; /* the scanlines */
    uint8_t *planes;    /* for each scanline, all of its red, then its green, blue and exponents */
    float powers[256];
    ochre_image *image;
} picture;

static bool read_line(cursor *input, char line[MAX_LINE_BYTES])
{
    const uint8_t *newline = memchr(input->at, '\n', input->end - input->at);
    if (!newline) return false;
    size_t length = MIN(newline - input->at, MAX_LINE_BYTES - 1);
    if (length && input->at[length - 1] == '\r') length--;
    memcpy(line, input->at, length);
    line[length] = 0;
    input->at = newline + 1;
    return true;
}

/* Reads the like of "-Y 512". */
static bool parse_axis(char **text, axis *out)
{
    char *at = *text + strspn(*text, " \t");
    if ((at[0] != '+' && at[0] != '-') || (at[1] != 'X' && at[1] != 'Y')) return false;
    long length = strtol(at + 2, text, 10);
    *out = (axis){.name = at[1], .reversed = (at[0] == '-') == (at[1] == 'X'), .length = (uint32_t)length};
    return length > 0 && length <= INT32_MAX;
}

static ochre_result read_header(const image_file *file, cursor *input, picture *picture)
{
    char line[MAX_LINE_BYTES];
    do {
        if (!read_line(input, line)) return FAIL_DAMAGED(file, "Radiance header", CAUSE_TRUNCATED);
        if (strncmp(line, "FORMAT=", strlen("FORMAT=")) == 0 && !strstr(line, "32-bit_rle_rgbe"))
            return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: Radiance pictures must be 32-bit_rle_rgbe, not %s",
                        file->name, line + strlen("FORMAT="));
    } while (line[0]);

    if (!read_line(input, line)) return FAIL_DAMAGED(file, "Radiance header", CAUSE_TRUNCATED);
    char *text = line;
    if (!parse_axis(&text, &picture->across) || !parse_axis(&text, &picture->along) ||
        picture->across.name == picture->along.name)
        return FAIL_DAMAGED(file, "Radiance header", "it does not end with a size such as \"-Y 512 +X 1024\"");
    return OCHRE_OK;
}

/* The readers of scanlines return null, or what is wrong. */
static const char *read_encoded_plane(cursor *input, uint8_t *plane, size_t length)
{
    const uint8_t *at = input->at;
    for (size_t x = 0; x < length;) {
        if (at == input->end) return CAUSE_TRUNCATED;
        bool is_run = *at > RUN_FLAG;
        size_t count = *at++ - (is_run ? RUN_FLAG : 0);
        size_t stored = is_run ? 1 : count;
        if (count == 0 || count > length - x) return CAUSE_BAD_RUN;
        if (stored > (size_t)(input->end - at)) return CAUSE_TRUNCATED;
        if (is_run)
            memset(plane + x, *at, count);
        else
            memcpy(plane + x, at, count);
        at += stored;
        x += count;
    }
    input->at = at;
    return NULL;
}

/* Whole texels, in which (1, 1, 1, n) repeats the last one n times, and a second such marker n * 256 times. */
static const char *read_flat_scanline(cursor *input, uint8_t *planes, size_t length)
{
    unsigned shift = 0;
    for (size_t x = 0; x < length; input->at += 4) {
        if (input->end - input->at < 4) return CAUSE_TRUNCATED;
        const uint8_t *texel = input->at;
        if (x == 0 || texel[0] != 1 || texel[1] != 1 || texel[2] != 1) {
            for (size_t channel = 0; channel < 4; channel++)
                planes[channel * length + x] = texel[channel];
            x++;
            shift = 0;
            continue;
        }
        size_t count = (size_t)texel[3] << shift;
        if (shift > 8 || count > length - x) return CAUSE_BAD_RUN;
        for (uint8_t *run = planes + x; run < planes + 4 * length; run += length)
            memset(run, run[-1], count);
        x += count;
        shift += 8;
    }
    return NULL;
}

static const char *read_scanline(cursor *input, uint8_t *planes, size_t length)
{
    const uint8_t *marker = input->at;
    if (input->end - marker < 4) return CAUSE_TRUNCATED;
    bool may_be_encoded = length >= MIN_ENCODED_LENGTH && length <= MAX_ENCODED_LENGTH;
    if (!may_be_encoded || marker[0] != 2 || marker[1] != 2 || marker[2] >= RUN_FLAG)
        return read_flat_scanline(input, planes, length);

    if ((size_t)(marker[2] << 8 | marker[3]) != length) return "its length is not the header's";
    input->at += 4;
    const char *problem = NULL;
    for (size_t channel = 0; channel < 4 && !problem; channel++)
        problem = read_encoded_plane(input, planes + channel * length, length);
    return problem;
}

static void convert_scanline(void *user, uint32_t scanline)
{
    const picture *picture = user;
    ptrdiff_t length = picture->along.length;
    ptrdiff_t width = picture->image->width;
    bool is_row = picture->along.name == 'X';
    ptrdiff_t step = is_row ? 1 : width;
    ptrdiff_t place = picture->across.reversed ? picture->across.length - 1 - scanline : scanline;
    ptrdiff_t first = place * (is_row ? width : 1);
    if (picture->along.reversed) {
        first += (length - 1) * step;
        step = -step;
    }

    const uint8_t *planes = picture->planes + scanline * length * 4;
    float *pixels = picture->image->pixels;
    for (ptrdiff_t i = 0; i < length; i++) {
        float power = picture->powers[planes[3 * length + i]];
        float texel[4] = {(float)planes[i] * power, (float)planes[length + i] * power,
                          (float)planes[2 * length + i] * power, 1};
        memcpy(pixels + (first + i * step) * 4, texel, sizeof texel);
    }
}

static ochre_result read_pixels(const image_file *file, cursor *input, picture *picture)
{
    size_t length = picture->along.length;
    for (uint32_t scanline = 0; scanline < picture->across.length; scanline++) {
        const char *problem = read_scanline(input, picture->planes + scanline * length * 4, length);
        if (problem)
            return FAIL(file->hooks, OCHRE_ERROR_FORMAT, "%s: damaged Radiance scanline %u: %s", file->name, scanline,
                        problem);
    }
    for (int exponent = 1; exponent < (int)COUNT_OF(picture->powers); exponent++)
        picture->powers[exponent] = ldexpf(1, exponent - EXPONENT_BIAS);
    parallel_for(file->hooks, picture->across.length, convert_scanline, picture);
    return OCHRE_OK;
}

ochre_result decode_radiance(const image_file *file, ochre_image *out)
{
    cursor input = {file->bytes, file->bytes + file->size};
    picture picture = {.image = out};
    TRY(read_header(file, &input, &picture));
    bool has_rows = picture.along.name == 'X';
    out->format = OCHRE_RGBA32F;
    out->width = has_rows ? picture.along.length : picture.across.length;
    out->height = has_rows ? picture.across.length : picture.along.length;
    TRY(image_allocate_for_file(file, out));

    picture.planes = memory_resize(file->hooks, NULL, (size_t)out->width * out->height, 4);
    if (!picture.planes) return OCHRE_ERROR_MEMORY;
    ochre_result result = read_pixels(file, &input, &picture);
    memory_free(file->hooks, picture.planes);
    return result;
}
