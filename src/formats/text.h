/* Reading text that has no terminating zero, in any locale. */
#pragma once

#include "base/common.h"

#include <string.h>

typedef struct byte_span {
    const uint8_t *data;
    size_t size;
} byte_span;

/* The arguments for "%.*s". */
#define SPAN_TEXT(span) (int)MIN((span).size, 4096), (const char *)(span).data

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

static inline byte_span span_of(const char *text)
{
    return (byte_span){(const uint8_t *)text, strlen(text)};
}

static inline byte_span span_after(byte_span text, size_t length)
{
    return (byte_span){text.data + length, text.size - length};
}

/* All of it, if it is no longer than that. */
static inline byte_span span_first(byte_span text, size_t length)
{
    return (byte_span){text.data, MIN(text.size, length)};
}

static inline bool span_starts_with(byte_span text, const char *start)
{
    return text.size >= strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

/* Ignores case. */
bool span_is(byte_span text, const char *word);

/* The index of the first of the words that it is, or else `count`. */
size_t span_which(byte_span text, const char *const *words, size_t count);

/* Where `wanted` first starts, or else the size of the text. */
size_t span_find(byte_span text, const char *wanted);

static inline bool span_holds(byte_span text, const char *wanted)
{
    return span_find(text, wanted) < text.size;
}

byte_span span_without_byte_order_mark(byte_span text);

/* Without the white space at either end. */
byte_span span_trim(byte_span text);

/* Each takes what it returns off the front of `text`. A line ends at LF, CR or both, and is trimmed. */
byte_span span_take_line(byte_span *text);
byte_span span_take_word(byte_span *text);

/* Takes the next word only if all of it is a finite number. */
bool span_take_number(byte_span *text, double *out);

/* Of the character that the text starts with; zero if that is not UTF-8 (RFC 3629). */
size_t span_character_length(byte_span text);
