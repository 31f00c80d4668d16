/* Typed members of JSON objects. A key may be a dotted path, and a null owner has no members. A member that is absent
 * or null gives the fallback. A wrong one is a defect: it is converted where its meaning is plain, as for a number in
 * quotes, and otherwise gives the fallback too. */
#pragma once

#include "formats/gltf/reader.h"

enum {
    JSON_OBJECT_BYTES = 224 /* of an empty one, in the parser's tree */
};

const json_t *gltf_member(gltf_reader *reader, const json_t *owner, const char *key);

/* An absent member is a defect, with this outcome. */
bool gltf_require(gltf_reader *reader, const json_t *owner, const char *key, const char *outcome);

const json_t *gltf_object(gltf_reader *reader, const json_t *owner, const char *key);
const json_t *gltf_array(gltf_reader *reader, const json_t *owner, const char *key, uint32_t *count);

/* An array of objects. Any other item is replaced with an empty one, so this is for the loading thread. */
const json_t *gltf_objects(gltf_reader *reader, const json_t *owner, const char *key, uint32_t *count);

const char *gltf_text(gltf_reader *reader, const json_t *owner, const char *key, const char *fallback);

/* The owner's name, kept for the contents. */
const char *gltf_name(gltf_reader *reader, const json_t *owner);

bool gltf_bool(gltf_reader *reader, const json_t *owner, const char *key, bool fallback);

/* Whole numbers from zero up. */
uint64_t gltf_size(gltf_reader *reader, const json_t *owner, const char *key);
uint32_t gltf_uint(gltf_reader *reader, const json_t *owner, const char *key, uint32_t fallback);

/* An index below `count` into the things called `noun`, or OCHRE_NONE. */
uint32_t gltf_index(gltf_reader *reader, const json_t *owner, const char *key, const char *noun, uint32_t count);
uint32_t gltf_required_index(gltf_reader *reader, const json_t *owner, const char *key, const char *noun,
                             uint32_t count, const char *outcome);

/* Whether the member is there and is not negative, which is how some exporters write "none". */
bool gltf_names_item(gltf_reader *reader, const json_t *owner, const char *key);

uint32_t gltf_index_at(gltf_reader *reader, const json_t *array, uint32_t position, const char *noun, uint32_t count,
                       const char *outcome);

/* The position of a string in `choices`, which ends with null. */
uint32_t gltf_choice(gltf_reader *reader, const json_t *owner, const char *key, const char *const *choices,
                     uint32_t fallback);

/* An array of `count` numbers, or a bare number if the count is 1. One that is too long is cut, one of `least` numbers
 * or more fills the start of `out`, and an item that is no number leaves its place alone. False if none was written. */
bool gltf_floats(gltf_reader *reader, const json_t *owner, const char *key, float *out, uint32_t least, uint32_t count);
bool gltf_doubles(gltf_reader *reader, const json_t *owner, const char *key, double *out, uint32_t count);

/* Reads those of the fields that are present into `target`. One outside its range is a defect, and is clamped. */
void gltf_fields(gltf_reader *reader, const json_t *owner, const field *fields, size_t count, void *target);
bool gltf_find_field(const field *fields, size_t count, const char *path, field *out);

/* An entry of a table of fields. */
#define FIELD(path, type, member, low, high)                                                                           \
    {                                                                                                                  \
        path, offsetof(type, member), FLOATS_IN(sizeof(((type *)0)->member)), low, high                                \
    }
#define FLOATS_IN(bytes) ((uint32_t)(bytes) / 4)
