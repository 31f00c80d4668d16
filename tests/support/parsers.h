/* Each parser of ours, as libFuzzer and the seeded mutations both drive it. */
#pragma once

#include "image/files.h"

/* Changes bytes at random, and returns their new number. */
typedef size_t (*byte_mutator)(uint8_t *bytes, size_t size, size_t room);

typedef struct parser {
    const char *name;

    /* Generates a good file, or returns false when there are no more. */
    bool (*specimen)(uint32_t index, buffer *out);

    /* Returns whether the file loads, and asserts what must hold either way. */
    bool (*check)(const uint8_t *bytes, size_t size);

    /* Optional: a change that keeps the file's syntax, and so reaches further in. */
    void (*mutate)(buffer *file, uint32_t *seed, byte_mutator mutate_bytes);
} parser;

extern const parser GLTF_PARSER, GLB_PARSER, RADIANCE_PARSER, KTX2_PARSER, CUBE_PARSER, PNG_PARSER, BMP_PARSER,
    TGA_PARSER, BASIS_PARSER, DDS_PARSER, IES_PARSER;
extern const parser AVIF_PARSER, OBJ_PARSER, MTL_PARSER, STL_PARSER, PLY_PARSER, PACKAGE_PARSER, FBX_PARSER,
    COLLADA_PARSER;
extern const parser VIEWS_PARSER; /* only where the command's sources are linked in */

/* One change, of either kind. */
void parser_mutate(const parser *parser, buffer *file, uint32_t *seed, byte_mutator mutate_bytes);

/* Changes a value of a JSON text, or grafts one on from the same place in `donor`. */
void mutate_json(buffer *text, const buffer *donor, uint32_t *seed, byte_mutator mutate_bytes);

/* Changes a number of a text to an awkward one, or repeats or drops a line or a tag. */
void mutate_text(buffer *text, uint32_t *seed, byte_mutator mutate_bytes);

/* As a parser's `check`. The supplier stands for the disk. */
typedef bool file_supplier(void *user, const char *path, const void **bytes, size_t *size);
bool check_model(const uint8_t *bytes, size_t size, const char *name, file_supplier *supplier);

/* Asserts that a failure logged one error and a success none, and that nothing is left on the heap. */
bool assert_clean_outcome(const test_host *host, ochre_result result);

static inline uint32_t random_below(uint32_t *seed, size_t count)
{
    return (uint32_t)((double)test_random(seed) * (double)count);
}
