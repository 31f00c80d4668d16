#include "formats/ies.h"

#include "base/file.h"
#include "base/half.h"
#include "base/memory.h"
#include "base/report.h"
#include "formats/image/convert.h"

#include <ochre/math.h>

#include <math.h>

enum {
    MAX_ANGLES = 3601,
    MAX_VALUES = 1 << 22,
    MAX_QUOTED = 30,
    COLUMNS_A_DEGREE = 4,
    COLUMNS = 180 * COLUMNS_A_DEGREE + 1,
    END_OF_DOS_TEXT = 0x1a,
};

#define MAX_MAGNITUDE 1e12

/* The numbers that follow the tilt, in their order. */
enum {
    LAMP_COUNT,
    LUMENS_A_LAMP,
    MULTIPLIER,
    VERTICAL_COUNT,
    HORIZONTAL_COUNT,
    PHOTOMETRIC_TYPE,
    UNITS,
    WIDTH,
    LENGTH,
    HEIGHT,
    BALLAST_FACTOR,
    BALLAST_LAMP_FACTOR,
    WATTS,
    HEADER_SIZE
};

enum {
    TYPE_C = 1,
    TYPE_B,
    TYPE_A
};

/* In degrees, rising. */
typedef struct angles {
    const float *at;
    uint32_t count;
    float first, last;
} angles;

typedef struct reader {
    const ochre_hooks *hooks;
    const char *name;
    byte_span rest;
    angles vertical, horizontal;
    const float *values; /* for each horizontal angle, one for each vertical one */
} reader;

static ochre_result refuse(const reader *reader, ochre_result result, const char *problem)
{
    return FAIL(reader->hooks, result, "%s: %s", reader->name, problem);
}

static bool is_delimiter(uint8_t byte)
{
    return byte == 0 || byte == END_OF_DOS_TEXT || strchr(" \t\r\n\f,", byte);
}

static byte_span take_field(byte_span *text)
{
    while (text->size && is_delimiter(*text->data))
        *text = span_after(*text, 1);
    byte_span field = {text->data, 0};
    while (field.size < text->size && !is_delimiter(text->data[field.size]))
        field.size++;
    *text = span_after(*text, field.size);
    return field;
}

static ochre_result take_numbers(reader *reader, const char *what, uint32_t count, float *out)
{
    for (uint32_t i = 0; i < count; i++) {
        const byte_span field = take_field(&reader->rest);
        if (field.size == 0)
            return FAIL(reader->hooks, OCHRE_ERROR_FORMAT, "%s: it ends after %u of the %u numbers of its %s",
                        reader->name, i, count, what);
        byte_span unread = field;
        double value;
        if (!span_take_number(&unread, &value) || fabs(value) > MAX_MAGNITUDE)
            return FAIL(reader->hooks, OCHRE_ERROR_FORMAT, "%s: \"%.*s\" in its %s is not a number of up to 1e12",
                        reader->name, SPAN_TEXT(span_first(field, MAX_QUOTED)), what);
        out[i] = (float)value;
    }
    return OCHRE_OK;
}

/* Passes over the free text and the keywords, up to and with the line "TILT=...". */
static bool find_tilt(byte_span *text, byte_span *tilt)
{
    while (text->size) {
        byte_span line = span_take_line(text);
        size_t sign = span_find(line, "=");
        if (sign == line.size || !span_is(span_trim(span_first(line, sign)), "TILT")) continue;
        *tilt = span_trim(span_after(line, sign + 1));
        return true;
    }
    return false;
}

static bool is_count(float value)
{
    return value >= 1 && value == floorf(value);
}

static ochre_result read_header(reader *reader, float *header)
{
    TRY(take_numbers(reader, "header", HEADER_SIZE, header));
    float type = header[PHOTOMETRIC_TYPE];
    float vertical = header[VERTICAL_COUNT];
    float horizontal = header[HORIZONTAL_COUNT];
    if (type == TYPE_A || type == TYPE_B)
        return refuse(reader, OCHRE_ERROR_UNSUPPORTED, "its photometry is of type A or B: convert it to type C");
    if (type != TYPE_C) return refuse(reader, OCHRE_ERROR_FORMAT, "its photometric type is not 1, 2 or 3");
    if (!is_count(vertical) || vertical < 2 || !is_count(horizontal))
        return refuse(reader, OCHRE_ERROR_FORMAT, "it must count two vertical angles or more, and a horizontal one");
    if (vertical > MAX_ANGLES || horizontal > MAX_ANGLES || vertical * horizontal > MAX_VALUES)
        return refuse(reader, OCHRE_ERROR_LIMIT, "it is past the limit of 3601 angles each way, and 4194304 values");
    reader->vertical.count = (uint32_t)vertical;
    reader->horizontal.count = (uint32_t)horizontal;
    return OCHRE_OK;
}

static ochre_result read_angles(reader *reader, const char *what, float limit, float *room, angles *out)
{
    TRY(take_numbers(reader, what, out->count, room));
    for (uint32_t i = 0; i < out->count; i++)
        if (room[i] < (i ? room[i - 1] : 0) || room[i] > limit)
            return FAIL(reader->hooks, OCHRE_ERROR_FORMAT, "%s: its %s must rise from 0 to %g at most, but one is %g",
                        reader->name, what, (double)limit, (double)room[i]);
    *out = (angles){room, out->count, room[0], room[out->count - 1]};
    return OCHRE_OK;
}

static bool has_known_symmetry(const angles *planes)
{
    if (planes->count == 1 || (planes->first == 90 && planes->last == 270)) return true;
    return planes->first == 0 && (planes->last == 90 || planes->last >= 180);
}

static ochre_result read_table(reader *reader, float *room)
{
    float *values = room + reader->vertical.count + reader->horizontal.count;
    TRY(read_angles(reader, "vertical angles", 180, room, &reader->vertical));
    TRY(read_angles(reader, "horizontal angles", 360, room + reader->vertical.count, &reader->horizontal));
    if (!has_known_symmetry(&reader->horizontal))
        return refuse(reader, OCHRE_ERROR_FORMAT,
                      "its horizontal angles must run from 0 to 90, 180 or 360, or from 90 to 270");
    TRY(take_numbers(reader, "candela values", reader->vertical.count * reader->horizontal.count, values));
    reader->values = values;
    byte_span next = take_field(&reader->rest);
    if (span_take_number(&next, &(double){0}))
        return refuse(reader, OCHRE_ERROR_FORMAT, "it has more numbers than its counts of angles call for");
    return OCHRE_OK;
}

/* Two entries of a list of angles, and how far an angle is from the one to the other. */
typedef struct bracket {
    uint32_t below, above;
    float share;
} bracket;

static bracket bracket_of(const angles *list, float angle)
{
    bracket found = {0, list->count - 1};
    while (found.above - found.below > 1) {
        uint32_t middle = (found.below + found.above) / 2;
        *(list->at[middle] <= angle ? &found.below : &found.above) = middle;
    }
    float gap = list->at[found.above] - list->at[found.below];
    found.share = gap > 0 ? (angle - list->at[found.below]) / gap : 0;
    return found;
}

/* Past its first and last angles, the table stays level. */
static ochre_result read_tilt_table(reader *reader, uint32_t count, float *room, tilt_factors *out)
{
    angles tilts = {.count = count};
    float *factors = room + count;
    TRY(read_angles(reader, "tilt angles", 180, room, &tilts));
    TRY(take_numbers(reader, "tilt factors", count, factors));
    for (size_t degree = 0; degree < COUNT_OF(out->at_degree); degree++) {
        bracket found = bracket_of(&tilts, ochre_clamp((float)degree, tilts.first, tilts.last));
        out->at_degree[degree] = MAX((1 - found.share) * factors[found.below] + found.share * factors[found.above], 0);
    }
    return OCHRE_OK;
}

static ochre_result read_tilt(reader *reader, photometry *out)
{
    byte_span tilt;
    if (!find_tilt(&reader->rest, &tilt))
        return refuse(reader, OCHRE_ERROR_FORMAT, "it has no line TILT=, so it is not an IES file in ASCII or UTF-8");
    if (span_is(tilt, "NONE")) return OCHRE_OK;
    if (!span_is(tilt, "INCLUDE"))
        return refuse(reader, OCHRE_ERROR_UNSUPPORTED, "its tilt is in another file: change that line to TILT=NONE");
    float geometry_and_count[2];
    TRY(take_numbers(reader, "tilt", 2, geometry_and_count));
    float count = geometry_and_count[1];
    if (!is_count(count) || count > MAX_ANGLES)
        return refuse(reader, OCHRE_ERROR_FORMAT, "its count of tilt angles must be a whole number from 1 to 3601");
    float room[2 * MAX_ANGLES];
    out->has_tilts = true;
    return read_tilt_table(reader, (uint32_t)count, room, &out->tilts);
}

float tilt_factor(const tilt_factors *factors, float radians)
{
    float degrees = ochre_clamp(radians / OCHRE_PI * 180, 0, 180);
    size_t below = MIN((size_t)degrees, COUNT_OF(factors->at_degree) - 2);
    float share = degrees - (float)below;
    return (1 - share) * factors->at_degree[below] + share * factors->at_degree[below + 1];
}

/* A file holds only the planes that its symmetry does not repeat, and may leave out 360, which is 0 again. */
static bracket planes_round(const angles *planes, float angle)
{
    if (planes->count == 1) return (bracket){0};
    if (planes->first == 90) return bracket_of(planes, angle < 90 ? 180 - angle : MIN(angle, 540 - angle));
    if (planes->last <= 180) angle = MIN(angle, 360 - angle);
    if (planes->last == 90) angle = MIN(angle, 180 - angle);
    if (angle <= planes->last) return bracket_of(planes, angle);
    return (bracket){planes->count - 1, 0, (angle - planes->last) / (360 - planes->last)};
}

/* Noise in a measurement can leave a value below zero. */
static float value_in_plane(const reader *reader, uint32_t plane, bracket vertical)
{
    const float *values = reader->values + (size_t)plane * reader->vertical.count;
    return (1 - vertical.share) * MAX(values[vertical.below], 0) + vertical.share * MAX(values[vertical.above], 0);
}

static float value_at(const reader *reader, bracket planes, float angle)
{
    if (angle < reader->vertical.first || angle > reader->vertical.last) return 0;
    bracket vertical = bracket_of(&reader->vertical, angle);
    return (1 - planes.share) * value_in_plane(reader, planes.below, vertical) +
           planes.share * value_in_plane(reader, planes.above, vertical);
}

/* The fewest that have a row for each of the file's planes, down to one a degree. */
static uint32_t row_count(const angles *planes)
{
    if (planes->count == 1) return 1;
    static const float STEPS[] = {15, 5, 2.5f};
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        bool fits = true;
        for (uint32_t plane = 0; plane < planes->count; plane++)
            fits &= fmodf(planes->at[plane], STEPS[i]) == 0;
        if (fits) return (uint32_t)(360 / STEPS[i]) + 1;
    }
    return 361;
}

/* Returns the solid angle that the peak would have to fill to give the same flux. */
static double fill_shares(const reader *reader, float peak, ochre_image *image)
{
    const float column_angle = OCHRE_PI / (COLUMNS - 1);
    const uint32_t sectors = MAX(image->height - 1, 1);
    uint32_t *words = image->pixels;
    double sum = 0;
    for (uint32_t row = 0; row < image->height; row++) {
        bracket planes = planes_round(&reader->horizontal, 360 * (float)row / (float)sectors);
        for (uint32_t column = 0; column < COLUMNS; column++) {
            float share = value_at(reader, planes, (float)column / COLUMNS_A_DEGREE) / peak;
            *words++ = pack_halves(share, share);
            *words++ = pack_halves(share, 1);
            if (row < sectors) sum += (double)(share * sinf((float)column * column_angle));
        }
    }
    return sum * (double)(column_angle * 2 * OCHRE_PI) / sectors;
}

/* Some writers leave a factor that they do not know at zero. */
static float factor_or_one(float factor)
{
    return factor > 0 ? factor : 1;
}

static ochre_result resample(const reader *reader, const float *header, bool names_its_year, photometry *out)
{
    float peak = 0;
    for (uint32_t i = 0; i < reader->vertical.count * reader->horizontal.count; i++)
        peak = MAX(peak, reader->values[i]);
    /* Later versions of the format keep something else in the place of the second factor. */
    float candela = peak * header[MULTIPLIER] * factor_or_one(header[BALLAST_FACTOR]) *
                    (names_its_year ? 1 : factor_or_one(header[BALLAST_LAMP_FACTOR]));
    if (!isnormal(peak) || !(candela > 0 && (double)candela <= MAX_MAGNITUDE))
        return refuse(reader, OCHRE_ERROR_FORMAT, "its brightest direction must have above 0 and up to 1e12 candela");
    TRY(image_allocate(reader->hooks, OCHRE_RGBA16F, COLUMNS, row_count(&reader->horizontal), &out->shares));
    out->candela = candela;
    out->lumens = candela * (float)fill_shares(reader, peak, &out->shares);
    return OCHRE_OK;
}

ochre_result ies_decode(const ochre_hooks *hooks, byte_span file, const char *name, photometry *out)
{
    *out = (photometry){0};
    reader reader = {hooks, name, span_without_byte_order_mark(file)};
    if (file_is_lfs_pointer(file.data, file.size))
        return refuse(&reader, OCHRE_ERROR_FORMAT, "it is " LFS_POINTER_PROBLEM);
    byte_span start = span_trim(reader.rest);
    bool names_its_year = span_holds(span_take_line(&start), "LM-63-");
    float header[HEADER_SIZE];
    TRY(read_tilt(&reader, out));
    TRY(read_header(&reader, header));

    ARRAY(float) room = {0};
    if (!ARRAY_RESERVE(hooks, &room, (reader.vertical.count + 1) * (reader.horizontal.count + 1)))
        return OCHRE_ERROR_MEMORY;
    ochre_result result = read_table(&reader, room.items);
    if (result == OCHRE_OK) result = resample(&reader, header, names_its_year, out);
    memory_free(hooks, room.items);
    return result;
}
