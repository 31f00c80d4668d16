/* From text to a JSON tree. */
#include "formats/gltf/json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_JSON_DEPTH = 512,
    ESCAPE_BYTES = 6, /* of \uXXXX */
    MOST_GROWTH = 3,  /* of a repaired text */
};

/* The parser's tree is many times the size of the text, and it takes no hooks, so it is priced beforehand. */
static bool afford_json(gltf_reader *reader, byte_span text)
{
    static const uint8_t TREE_BYTES[256] = {['{'] = JSON_OBJECT_BYTES, ['['] = 176, [':'] = 128, [','] = 48};
    uint64_t bytes = 2 * (uint64_t)text.size;
    int64_t depth = 0;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t character = text.data[at];
        if (character == '"')
            for (at++; at < text.size && text.data[at] != '"'; at++)
                at += text.data[at] == '\\';
        bytes += TREE_BYTES[character];
        depth += (character == '{' || character == '[') - (character == '}' || character == ']');
        if (depth > MAX_JSON_DEPTH)
            return LOAD_FAIL(reader->load, OCHRE_ERROR_LIMIT, NULL, NULL, "its JSON nests past the limit of %d levels",
                             MAX_JSON_DEPTH);
    }
    return loader_spend(reader->load, NULL, (double)bytes);
}

/* Whether it starts with the escape of a surrogate whose second digit is one of these. */
static bool is_surrogate(byte_span text, const char *digits)
{
    return text.size >= ESCAPE_BYTES && span_starts_with(text, "\\u") && tolower(text.data[2]) == 'd' && text.data[3] &&
           strchr(digits, tolower(text.data[3]));
}

/* A run of the text, and what takes its place if anything does. */
typedef struct piece {
    size_t length;
    const char *replacement;
} piece;

static piece piece_of_string(byte_span text)
{
    if (is_surrogate(text, "89ab") && is_surrogate(span_after(text, ESCAPE_BYTES), "cdef"))
        return (piece){2 * ESCAPE_BYTES};
    if (is_surrogate(text, "89abcdef")) return (piece){ESCAPE_BYTES, REPLACEMENT_CHARACTER};
    if (span_starts_with(text, "\\\\") || span_starts_with(text, "\\\"")) return (piece){2};
    size_t length = span_character_length(text);
    return length ? (piece){length} : (piece){1, REPLACEMENT_CHARACTER};
}

/* Whether a number's digits and exponent together pass what a double holds. */
static bool overflows(byte_span number)
{
    enum {
        GREATEST_DIGITS = 308
    };
    long digits = 0;
    while ((size_t)digits < number.size && isdigit(number.data[digits]))
        digits++;
    size_t at = 0;
    while (at < number.size && tolower(number.data[at]) != 'e')
        at++;
    char exponent[8] = {0};
    if (at < number.size) memcpy(exponent, number.data + at + 1, MIN(number.size - at - 1, sizeof exponent - 1));
    return digits + strtol(exponent, NULL, 10) > GREATEST_DIGITS;
}

static piece piece_of_values(byte_span text)
{
    static const char HUGE_NUMBER[] = "1e300";
    if (span_starts_with(text, "NaN")) return (piece){strlen("NaN"), "null"};
    if (span_starts_with(text, "Infinity")) return (piece){strlen("Infinity"), HUGE_NUMBER};
    if (!isdigit(text.data[0])) return (piece){1};
    size_t length = 1;
    while (length < text.size && text.data[length] && strchr("0123456789.eE+-", text.data[length]))
        length++;
    return (piece){length, overflows((byte_span){text.data, length}) ? HUGE_NUMBER : NULL};
}

/* Replaces what browsers or exporters allow and the parser does not: text that is not Unicode, and numbers that are
 * not finite. `out` has room for MOST_GROWTH times the text. Returns the new length. */
static size_t repair(byte_span text, char *out)
{
    size_t size = 0;
    bool in_string = false;
    while (text.size > 0) {
        piece next = in_string ? piece_of_string(text) : piece_of_values(text);
        in_string ^= text.data[0] == '"';
        size_t length = next.replacement ? strlen(next.replacement) : next.length;
        memcpy(out + size, next.replacement ? (const void *)next.replacement : text.data, length);
        size += length;
        text = span_after(text, next.length);
    }
    return size;
}

/* Some exporters leave the zeros of a fixed-size field in a name, which then ends at the first. */
static json_t *parse(const void *text, size_t size, json_error_t *error)
{
    return json_loadb(text, size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, error);
}

static bool parse_repaired(gltf_reader *reader, byte_span text, json_error_t *error)
{
    loader *load = reader->load;
    char *repaired = loader_spend(load, NULL, 2.0 * MOST_GROWTH * (double)text.size)
                         ? memory_resize(&load->hooks, NULL, text.size, MOST_GROWTH)
                         : NULL;
    if (!repaired) return false;
    json_error_t first = *error;
    reader->root = parse(repaired, repair(text, repaired), error);
    memory_free(&load->hooks, repaired);
    if (reader->root)
        loader_defect(load, "text that is not UTF-8 and numbers that are not finite are replaced", NULL, NULL,
                      "line %d, column %d: %s", first.line, first.column, first.text);
    return reader->root != NULL;
}

bool gltf_parse(gltf_reader *reader, byte_span text)
{
    text = span_without_byte_order_mark(text);
    if (text.size == 0) return LOAD_INVALID(reader->load, NULL, NULL, "it is empty");
    if (!afford_json(reader, text)) return false;

    json_error_t error;
    reader->root = parse(text.data, text.size, &error);
    if (!reader->root && !parse_repaired(reader, text, &error))
        return LOAD_INVALID(reader->load, NULL, NULL, "not glTF, which is JSON in UTF-8: line %d, column %d: %s",
                            error.line, error.column, error.text);
    reader->load->describe = gltf_describe;
    reader->load->document = reader->root;
    if (!json_is_object(reader->root))
        return LOAD_INVALID(reader->load, NULL, NULL, "not glTF: the JSON is not an object");
    return loader_ok(reader->load);
}
