#include "formats/gltf/json.h"

#include <float.h>
#include <string.h>

static const double MAX_EXACT_WHOLE = 0x1p53;

const json_t *gltf_member(gltf_reader *reader, const json_t *owner, const char *key)
{
    while (owner && !json_is_null(owner)) {
        if (!key) return owner;
        if (!json_is_object(owner)) {
            (void)GLTF_INVALID(reader, owner, NULL, "must be an object, which may hold %s", key);
            break;
        }
        const char *dot = strchr(key, '.');
        owner = json_object_getn(owner, key, dot ? (size_t)(dot - key) : strlen(key));
        key = dot ? dot + 1 : NULL;
    }
    return NULL;
}

bool gltf_require(gltf_reader *reader, const json_t *owner, const char *key)
{
    return gltf_member(reader, owner, key) || GLTF_INVALID(reader, owner, key, "is missing");
}

static const json_t *typed_member(gltf_reader *reader, const json_t *owner, const char *key, json_type type,
                                  const char *description)
{
    const json_t *value = gltf_member(reader, owner, key);
    if (!value || (json_is_false(value) ? JSON_TRUE : json_typeof(value)) == type) return value;
    (void)GLTF_INVALID(reader, owner, key, "must be %s", description);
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
        (void)GLTF_INVALID(reader, owner, key, "item %u must be an object", i);
        *count = 0;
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
    return gltf_keep_text(reader, gltf_text(reader, owner, "name", ""));
}

bool gltf_bool(gltf_reader *reader, const json_t *owner, const char *key, bool fallback)
{
    const json_t *value = typed_member(reader, owner, key, JSON_TRUE, "true or false");
    return value ? json_is_true(value) : fallback;
}

static bool is_whole(gltf_reader *reader, const json_t *owner, const char *key, const json_t *value, double greatest)
{
    double number = json_number_value(value);
    if (json_is_number(value) && number >= 0 && number <= greatest && number == floor(number)) return true;
    return GLTF_INVALID(reader, owner, key, "must be a whole number from 0 to %.0f", greatest);
}

uint64_t gltf_size(gltf_reader *reader, const json_t *owner, const char *key)
{
    const json_t *value = gltf_member(reader, owner, key);
    return value && is_whole(reader, owner, key, value, MAX_EXACT_WHOLE) ? (uint64_t)json_number_value(value) : 0;
}

uint32_t gltf_uint(gltf_reader *reader, const json_t *owner, const char *key, uint32_t fallback)
{
    const json_t *value = gltf_member(reader, owner, key);
    return value && is_whole(reader, owner, key, value, INT32_MAX) ? (uint32_t)json_number_value(value) : fallback;
}

static uint32_t checked_index(gltf_reader *reader, const json_t *owner, const char *key, const json_t *value,
                              const char *noun, uint32_t count)
{
    if (!value || !is_whole(reader, owner, key, value, MAX_EXACT_WHOLE)) return OCHRE_NONE;
    if (json_number_value(value) < count) return (uint32_t)json_number_value(value);
    (void)GLTF_INVALID(reader, owner, key, "%s %.0f does not exist", noun, json_number_value(value));
    return OCHRE_NONE;
}

uint32_t gltf_index(gltf_reader *reader, const json_t *owner, const char *key, const char *noun, uint32_t count)
{
    return checked_index(reader, owner, key, gltf_member(reader, owner, key), noun, count);
}

uint32_t gltf_required_index(gltf_reader *reader, const json_t *owner, const char *key, const char *noun,
                             uint32_t count)
{
    return gltf_require(reader, owner, key) ? gltf_index(reader, owner, key, noun, count) : OCHRE_NONE;
}

uint32_t gltf_index_at(gltf_reader *reader, const json_t *array, uint32_t position, const char *noun, uint32_t count)
{
    const json_t *value = json_array_get(array, position);
    /* Numbers are separate values, so they can be named as the place; true, false and null are not. */
    return checked_index(reader, json_is_number(value) ? value : array, NULL, value, noun, count);
}

uint32_t gltf_choice(gltf_reader *reader, const json_t *owner, const char *key, const char *const *choices,
                     uint32_t fallback)
{
    const char *text = gltf_text(reader, owner, key, NULL);
    if (!text) return fallback;
    for (uint32_t i = 0; choices[i]; i++)
        if (strcmp(choices[i], text) == 0) return i;
    (void)GLTF_INVALID(reader, owner, key, "\"%s\" is not one of its values, such as \"%s\"", text, choices[0]);
    return fallback;
}

static const json_t *find_numbers(gltf_reader *reader, const json_t *owner, const char *key, uint32_t count)
{
    const json_t *value = gltf_member(reader, owner, key);
    if (!value) return NULL;
    bool valid = json_is_array(value) ? json_array_size(value) == count : count == 1 && json_is_number(value);
    for (size_t i = 0; valid && i < json_array_size(value); i++)
        valid = json_is_number(json_array_get(value, i));
    if (valid) return value;
    if (count == 1)
        (void)GLTF_INVALID(reader, owner, key, "must be one number");
    else
        (void)GLTF_INVALID(reader, owner, key, "must be an array of %u numbers", count);
    return NULL;
}

/* Exporters write the greatest double to mean infinity. */
static double number_at(const json_t *numbers, uint32_t position)
{
    double number = json_number_value(json_is_array(numbers) ? json_array_get(numbers, position) : numbers);
    return CLAMP(number, -FLT_MAX, FLT_MAX);
}

bool gltf_floats(gltf_reader *reader, const json_t *owner, const char *key, float *out, uint32_t count)
{
    const json_t *numbers = find_numbers(reader, owner, key, count);
    for (uint32_t i = 0; numbers && i < count; i++)
        out[i] = (float)number_at(numbers, i);
    return numbers != NULL;
}

bool gltf_doubles(gltf_reader *reader, const json_t *owner, const char *key, double *out, uint32_t count)
{
    const json_t *numbers = find_numbers(reader, owner, key, count);
    for (uint32_t i = 0; numbers && i < count; i++)
        out[i] = number_at(numbers, i);
    return numbers != NULL;
}

void gltf_fields(gltf_reader *reader, const json_t *owner, const field *fields, size_t count, void *target)
{
    for (size_t i = 0; i < count; i++) {
        float values[4];
        if (gltf_floats(reader, owner, fields[i].path, values, fields[i].count))
            field_store(&fields[i], values, target);
    }
}

bool gltf_find_field(const field *fields, size_t count, const char *path, field *out)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(fields[i].path, path) != 0) continue;
        *out = fields[i];
        return true;
    }
    return false;
}
