#include "support/parsers.h"

#include <jansson.h>

enum {
    MAX_STRING_BYTES = 256
};

void parser_mutate(const parser *parser, buffer *file, uint32_t *seed, byte_mutator mutate_bytes)
{
    if (parser->mutate && random_below(seed, 8) > 0)
        parser->mutate(file, seed, mutate_bytes);
    else
        file->size = mutate_bytes(file->bytes, file->size, sizeof file->bytes);
}

bool assert_clean_outcome(const test_host *host, ochre_result result)
{
    assert_int_equal(host->errors, result != OCHRE_OK);
    assert_int_equal(host->live_allocations, 0);
    return result == OCHRE_OK;
}

static void splice(buffer *text, size_t start, size_t end, const void *bytes, size_t size)
{
    if (text->size - (end - start) + size > sizeof text->bytes) return;
    memmove(text->bytes + start + size, text->bytes + end, text->size - end);
    memmove(text->bytes + start, bytes, size);
    text->size += size - (end - start);
}

/* The first place from `start` whose byte is one of `set` or is not, or the end. */
static size_t find(const buffer *text, size_t start, const char *set, bool is_in)
{
    while (start < text->size && (text->bytes[start] && strchr(set, text->bytes[start])) != is_in)
        start++;
    return start;
}

void mutate_text(buffer *text, uint32_t *seed, byte_mutator mutate_bytes)
{
    static const char *const EDGES[] = {"0",     "1",     "2",          "3",          "4",     "-1",
                                        "255",   "65536", "2147483647", "4294967295", "1e-44", "3e38",
                                        "1e999", "nan",   "inf",        "0.5",        ""};
    size_t from = random_below(seed, text->size);
    uint32_t kind = random_below(seed, 8);
    if (kind < 2) {
        text->size = mutate_bytes(text->bytes, text->size, sizeof text->bytes);
    } else if (kind < 6) {
        size_t start = find(text, from, "0123456789", true);
        const char *edge = EDGES[random_below(seed, COUNT_OF(EDGES))];
        splice(text, start, find(text, start, "0123456789.", false), edge, strlen(edge));
    } else {
        size_t start = find(text, from, "\n<", true);
        size_t end = find(text, MIN(start + 1, text->size), "\n<", true);
        splice(text, start, kind == 6 ? start : end, text->bytes + start, kind == 6 ? end - start : 0);
    }
}

/* A member of an object, or an item of an array. */
typedef struct place {
    json_t *owner;
    const char *key;
    size_t index;
} place;

static json_t *value_of(place place)
{
    return place.key ? json_object_get(place.owner, place.key) : json_array_get(place.owner, place.index);
}

static void replace(place place, json_t *value)
{
    if (place.key)
        json_object_set_new(place.owner, place.key, value);
    else if (place.index < json_array_size(place.owner))
        json_array_set_new(place.owner, place.index, value);
    else
        json_array_append_new(place.owner, value);
}

static size_t child_count(const json_t *value)
{
    return json_object_size(value) + json_array_size(value);
}

static place random_child(json_t *owner, uint32_t *seed)
{
    size_t index = random_below(seed, child_count(owner));
    void *member = json_object_iter(owner);
    for (size_t i = 0; member && i < index; i++)
        member = json_object_iter_next(owner, member);
    return (place){owner, json_object_iter_key(member), index};
}

static place random_place(json_t *root, uint32_t *seed)
{
    place place = random_child(root, seed);
    while (child_count(value_of(place)) && random_below(seed, 8) > 0)
        place = random_child(value_of(place), seed);
    return place;
}

/* Walks down both documents together, for as long as the first has what the donor has. */
static void graft(json_t *owner, json_t *donor, uint32_t *seed)
{
    while (child_count(donor) && json_typeof(owner) == json_typeof(donor)) {
        place from = random_child(donor, seed);
        place to = {owner, from.key, random_below(seed, child_count(owner) + 1)};
        donor = value_of(from);
        owner = value_of(to);
        if (owner && child_count(donor) && random_below(seed, 8) > 0) continue;
        replace(to, json_deep_copy(donor));
        return;
    }
}

static json_t *changed_value(const json_t *value, uint32_t *seed, byte_mutator mutate_bytes)
{
    static const double EDGES[] = {-1,     0.5,    255,   256,  65535, 65536, 0x1p31 - 1,
                                   0x1p32, 0x1p53, 1e-40, 1e19, 3e38,  -1e300};
    if (json_is_boolean(value)) return json_boolean(json_is_false(value));
    if (json_is_string(value)) {
        uint8_t text[MAX_STRING_BYTES];
        size_t size = MIN(json_string_length(value), sizeof text);
        memcpy(text, json_string_value(value), size);
        return json_stringn((const char *)text, mutate_bytes(text, size, sizeof text));
    }
    switch (random_below(seed, 3)) {
    case 0: return json_real(EDGES[random_below(seed, COUNT_OF(EDGES))]);
    case 1: return json_real(json_number_value(value) + random_below(seed, 7) - 3);
    default: return json_integer(random_below(seed, 16));
    }
}

void mutate_json(buffer *text, const buffer *donor, uint32_t *seed, byte_mutator mutate_bytes)
{
    json_t *root = json_loadb((const char *)text->bytes, text->size, 0, NULL);
    if (!root) {
        *text = *donor;
        return;
    }
    place place = random_place(root, seed);
    uint32_t kind = value_of(place) ? random_below(seed, 8) : 0;
    if (kind < 2) {
        json_t *other = json_loadb((const char *)donor->bytes, donor->size, 0, NULL);
        graft(root, other, seed);
        json_decref(other);
    } else if (kind == 2) {
        (void)(place.key ? json_object_del(place.owner, place.key) : json_array_remove(place.owner, place.index));
    } else if (kind == 3) {
        replace(place, json_deep_copy(value_of(random_place(root, seed))));
    } else {
        replace(place, changed_value(value_of(place), seed, mutate_bytes));
    }
    size_t size = json_dumpb(root, (char *)text->bytes, sizeof text->bytes, JSON_COMPACT);
    text->size = MIN(size, sizeof text->bytes);
    json_decref(root);
}
