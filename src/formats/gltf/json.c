#include "formats/gltf/json.h"

#include "base/os/strings.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

static const double MAX_EXACT_WHOLE = 0x1p53;

/* Files write their limits, such as pi / 2, to a few digits. */
static const float RANGE_TOLERANCE = 1e-3f;

enum {
    MOST_SHOWN_NUMBERS = 4
};

const json_t *gltf_member(gltf_reader *reader, const json_t *owner, const char *key)
{
    const json_t *value = owner;
    for (const char *rest = key; value && !json_is_null(value);) {
        if (!rest) return value;
        if (!json_is_object(value)) {
            char passed[128];
            snprintf(passed, sizeof passed, "%.*s", rest == key ? 0 : (int)(rest - key - 1), key);
            loader_defect(reader->load, IT_IS_IGNORED, owner, passed, "must be an object");
            break;
        }
        const char *dot = strchr(rest, '.');
        value = json_object_getn(value, rest, dot ? (size_t)(dot - rest) : strlen(rest));
        rest = dot ? dot + 1 : NULL;
    }
    return NULL;
}

bool gltf_require(gltf_reader *reader, const json_t *owner, const char *key, const char *outcome)
{
    return gltf_member(reader, owner, key) || LOAD_DEFECT(reader->load, outcome, owner, key, "is missing");
}

static const json_t *typed_member(gltf_reader *reader, const json_t *owner, const char *key, json_type type,
                                  const char *description)
{
    const json_t *value = gltf_member(reader, owner, key);
    if (!value || json_typeof(value) == type) return value;
    loader_defect(reader->load, IT_IS_IGNORED, owner, key, "must be %s", description);
    return NULL;
}

const json_t *gltf_object(gltf_reader *reader, const json_t *owner, const char *key)
{
    return typed_member(reader, owner, key, JSON_OBJECT, "an object");
}

const json_t *gltf_array(gltf_reader *reader, const json_t *owner, const char *key, uint32_t *count)
{
    const json_t *array = typed_member(reader, owner, key, JSON_ARRAY, "an array");
    *count = (uint32_t)json_array_size(array);
    return array;
}

const json_t *gltf_objects(gltf_reader *reader, const json_t *owner, const char *key, uint32_t *count)
{
    const json_t *array = gltf_array(reader, owner, key, count);
    for (uint32_t i = 0; i < *count; i++) {
        if (json_is_object(json_array_get(array, i))) continue;
        loader_defect(reader->load, "it is read as an empty one", owner, key, "item %u must be an object", i);
        if (!loader_spend(reader->load, array, JSON_OBJECT_BYTES) ||
            json_array_set_new((json_t *)array, i, json_object()) != 0) {
            loader_fail(reader->load, OCHRE_ERROR_MEMORY, NULL, NULL, "out of memory");
            *count = 0;
        }
    }
    return array;
}

const char *gltf_text(gltf_reader *reader, const json_t *owner, const char *key, const char *fallback)
{
    const json_t *value = typed_member(reader, owner, key, JSON_STRING, "a string");
    return value ? json_string_value(value) : fallback;
}

const char *gltf_name(gltf_reader *reader, const json_t *owner)
{
    const json_t *value = gltf_member(reader, owner, "name");
    if (!json_is_number(value)) return loader_keep_text(reader->load, gltf_text(reader, owner, "name", ""));
    loader_defect(reader->load, "the number is read as text", owner, "name", "must be a string");
    char text[32];
    snprintf(text, sizeof text, "%.15g", json_number_value(value));
    return loader_keep_text(reader->load, text);
}

typedef struct repair {
    char text[OUTCOME_BYTES];
} repair;

static repair read_as(const double *numbers, uint32_t count)
{
    repair outcome;
    const size_t size = sizeof outcome.text;
    size_t length = (size_t)snprintf(outcome.text, size, "it is read as %s", count > 1 ? "[" : "");
    for (uint32_t i = 0; i < MIN(count, MOST_SHOWN_NUMBERS); i++)
        length += (size_t)snprintf(outcome.text + length, size - length, "%s%g", i ? ", " : "", numbers[i]);
    if (count > 1) snprintf(outcome.text + length, size - length, "%s]", count > MOST_SHOWN_NUMBERS ? ", ..." : "");
    return outcome;
}

/* Of a number or a boolean, or of either in quotes; otherwise NaN. */
static double number_meant(const json_t *value)
{
    enum {
        LONGEST_NUMBER = 64
    };
    json_t *unquoted = NULL;
    if (json_is_string(value) && json_string_length(value) < LONGEST_NUMBER)
        value = unquoted = json_loads(json_string_value(value), JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    double number = json_is_boolean(value) ? (double)json_is_true(value) : NAN;
    if (json_is_number(value)) number = json_number_value(value);
    json_decref(unquoted);
    return number;
}

bool gltf_bool(gltf_reader *reader, const json_t *owner, const char *key, bool fallback)
{
    const json_t *value = gltf_member(reader, owner, key);
    if (!value) return fallback;
    double number = number_meant(value);
    const char *meant = number != 0 ? "it is read as true" : "it is read as false";
    if (!json_is_boolean(value))
        loader_defect(reader->load, isnan(number) ? IT_IS_IGNORED : meant, owner, key, "must be true or false");
    return isnan(number) ? fallback : number != 0;
}

/* Negative if it is absent or wrong. */
static double whole_number(gltf_reader *reader, const json_t *owner, const char *key, const json_t *value,
                           double greatest, const char *outcome)
{
    if (!value) return -1;
    double number = json_is_boolean(value) ? NAN : number_meant(value);
    bool is_whole = number >= 0 && number <= greatest && number == floor(number);
    if (number > greatest)
        loader_defect(reader->load, outcome, owner, key, "%g is too large", number);
    else if (!is_whole || !json_is_number(value))
        loader_defect(reader->load, is_whole ? read_as(&number, 1).text : outcome, owner, key,
                      "must be a whole number, 0 or more");
    return is_whole ? number : -1;
}

uint64_t gltf_size(gltf_reader *reader, const json_t *owner, const char *key)
{
    double number = whole_number(reader, owner, key, gltf_member(reader, owner, key), MAX_EXACT_WHOLE, IT_IS_IGNORED);
    return number < 0 ? 0 : (uint64_t)number;
}

uint32_t gltf_uint(gltf_reader *reader, const json_t *owner, const char *key, uint32_t fallback)
{
    double number = whole_number(reader, owner, key, gltf_member(reader, owner, key), INT32_MAX, IT_IS_IGNORED);
    return number < 0 ? fallback : (uint32_t)number;
}

static uint32_t checked_index(gltf_reader *reader, const json_t *owner, const char *key, const json_t *value,
                              const char *noun, uint32_t count, const char *outcome)
{
    double number = whole_number(reader, owner, key, value, MAX_EXACT_WHOLE, outcome);
    if (number >= count) loader_defect(reader->load, outcome, owner, key, "%s %.0f does not exist", noun, number);
    return number >= 0 && number < count ? (uint32_t)number : OCHRE_NONE;
}

uint32_t gltf_index(gltf_reader *reader, const json_t *owner, const char *key, const char *noun, uint32_t count)
{
    return checked_index(reader, owner, key, gltf_member(reader, owner, key), noun, count, IT_IS_IGNORED);
}

uint32_t gltf_required_index(gltf_reader *reader, const json_t *owner, const char *key, const char *noun,
                             uint32_t count, const char *outcome)
{
    gltf_require(reader, owner, key, outcome);
    return checked_index(reader, owner, key, gltf_member(reader, owner, key), noun, count, outcome);
}

bool gltf_names_item(gltf_reader *reader, const json_t *owner, const char *key)
{
    const json_t *value = gltf_member(reader, owner, key);
    if (json_number_value(value) < 0) whole_number(reader, owner, key, value, MAX_EXACT_WHOLE, IT_IS_IGNORED);
    return value && json_number_value(value) >= 0;
}

uint32_t gltf_index_at(gltf_reader *reader, const json_t *array, uint32_t position, const char *noun, uint32_t count,
                       const char *outcome)
{
    const json_t *value = json_array_get(array, position);
    /* Numbers are separate values, so they can be named as the place; true, false and null are not. */
    return checked_index(reader, json_is_number(value) ? value : array, NULL, value, noun, count, outcome);
}

uint32_t gltf_choice(gltf_reader *reader, const json_t *owner, const char *key, const char *const *choices,
                     uint32_t fallback)
{
    const char *text = gltf_text(reader, owner, key, NULL);
    if (!text) return fallback;
    uint32_t i = 0;
    while (choices[i] && strcasecmp(choices[i], text) != 0)
        i++;
    if (!choices[i] || strcmp(choices[i], text) != 0)
        loader_defect(reader->load, choices[i] ? "it is read as that" : IT_IS_IGNORED, owner, key,
                      "\"%s\" is not one of its values, such as \"%s\"", text, choices[choices[i] ? i : 0]);
    return choices[i] ? i : fallback;
}

/* NaN if there is none. Exporters write the greatest double to mean infinity. */
static double number_at(const json_t *numbers, uint32_t position)
{
    const json_t *bare = position == 0 ? numbers : NULL;
    double number = number_meant(json_is_array(numbers) ? json_array_get(numbers, position) : bare);
    return isnan(number) ? number : CLAMP(number, -FLT_MAX, FLT_MAX);
}

/* Null if it is of no use. */
static const json_t *find_numbers(const json_t *value, uint32_t least, uint32_t count, bool *valid)
{
    size_t length = json_is_array(value) ? json_array_size(value) : 1;
    bool usable = false;
    *valid = length == count;
    for (uint32_t i = 0; i < MIN(length, count); i++) {
        *valid &= json_is_number(json_is_array(value) ? json_array_get(value, i) : value);
        usable |= length >= least && !isnan(number_at(value, i));
    }
    return usable ? value : NULL;
}

static void report_numbers(gltf_reader *reader, const json_t *owner, const char *key, uint32_t count,
                           const char *outcome)
{
    if (count == 1)
        loader_defect(reader->load, outcome, owner, key, "must be one number");
    else
        loader_defect(reader->load, outcome, owner, key, "must be an array of %u numbers", count);
}

static repair floats_read_as(const float *values, uint32_t count)
{
    double shown[MOST_SHOWN_NUMBERS] = {0};
    for (uint32_t i = 0; i < MIN(count, MOST_SHOWN_NUMBERS); i++)
        shown[i] = values[i];
    return read_as(shown, count);
}

bool gltf_floats(gltf_reader *reader, const json_t *owner, const char *key, float *out, uint32_t least, uint32_t count)
{
    const json_t *value = gltf_member(reader, owner, key);
    bool valid = true;
    const json_t *numbers = value ? find_numbers(value, least, count, &valid) : NULL;
    for (uint32_t i = 0; numbers && i < count; i++)
        if (!isnan(number_at(numbers, i))) out[i] = (float)number_at(numbers, i);
    if (!valid) report_numbers(reader, owner, key, count, numbers ? floats_read_as(out, count).text : IT_IS_IGNORED);
    return numbers != NULL;
}

bool gltf_doubles(gltf_reader *reader, const json_t *owner, const char *key, double *out, uint32_t count)
{
    const json_t *value = gltf_member(reader, owner, key);
    bool valid = true;
    const json_t *numbers = value ? find_numbers(value, count, count, &valid) : NULL;
    for (uint32_t i = 0; numbers && i < count; i++)
        if (!isnan(number_at(numbers, i))) out[i] = number_at(numbers, i);
    if (!valid) report_numbers(reader, owner, key, count, numbers ? read_as(out, count).text : IT_IS_IGNORED);
    return numbers != NULL;
}

static void check_range(gltf_reader *reader, const json_t *owner, const field *field, const float *values,
                        const float *stored)
{
    for (uint32_t i = 0; i < field->count; i++) {
        if (fabsf(values[i] - stored[i]) <= RANGE_TOLERANCE * fabsf(stored[i])) continue;
        loader_defect(reader->load, floats_read_as(stored, field->count).text, owner, field->path, "%g is too %s",
                      values[i], values[i] > stored[i] ? "large" : "small");
        return;
    }
}

void gltf_fields(gltf_reader *reader, const json_t *owner, const field *fields, size_t count, void *target)
{
    for (const field *field = fields; field < fields + count; field++) {
        if (!field->path) continue;
        const float *stored = (const float *)((const char *)target + field->offset);
        float values[4];
        memcpy(values, stored, field->count * sizeof(float));
        /* A field of four is a colour, which may lack its alpha. */
        if (!gltf_floats(reader, owner, field->path, values, MIN(field->count, 3), field->count)) continue;
        field_store(field, values, target);
        check_range(reader, owner, field, values, stored);
    }
}

bool gltf_find_field(const field *fields, size_t count, const char *path, field *out)
{
    for (size_t i = 0; i < count; i++) {
        if (!fields[i].path || strcmp(fields[i].path, path) != 0) continue;
        *out = fields[i];
        return true;
    }
    return false;
}
