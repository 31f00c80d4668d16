#include "formats/text.h"

#include "base/os/strings.h"

#include <math.h>

static bool is_space(uint8_t character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

bool span_is(byte_span text, const char *word)
{
    return text.size == strlen(word) && (text.size == 0 || strncasecmp((const char *)text.data, word, text.size) == 0);
}

size_t span_which(byte_span text, const char *const *words, size_t count)
{
    size_t index = 0;
    while (index < count && !span_is(text, words[index]))
        index++;
    return index;
}

size_t span_find(byte_span text, const char *wanted)
{
    for (size_t at = 0; at < text.size; at++) {
        const uint8_t *first = memchr(text.data + at, wanted[0], text.size - at);
        if (!first) break;
        at = (size_t)(first - text.data);
        if (span_starts_with(span_after(text, at), wanted)) return at;
    }
    return text.size;
}

byte_span span_without_byte_order_mark(byte_span text)
{
    static const char MARK[] = "\xef\xbb\xbf";
    return span_starts_with(text, MARK) ? span_after(text, strlen(MARK)) : text;
}

static byte_span trim_front(byte_span text)
{
    while (text.size > 0 && is_space(text.data[0]))
        text = span_after(text, 1);
    return text;
}

byte_span span_trim(byte_span text)
{
    while (text.size > 0 && is_space(text.data[text.size - 1]))
        text.size--;
    return trim_front(text);
}

byte_span span_take_line(byte_span *text)
{
    byte_span line = {text->data, 0};
    while (line.size < text->size && line.data[line.size] != '\n' && line.data[line.size] != '\r')
        line.size++;
    *text = span_after(*text, line.size);
    *text = span_after(*text, span_starts_with(*text, "\r\n") ? 2 : text->size > 0);
    return span_trim(line);
}

byte_span span_take_word(byte_span *text)
{
    *text = trim_front(*text);
    byte_span word = {text->data, 0};
    while (word.size < text->size && !is_space(word.data[word.size]))
        word.size++;
    *text = span_after(*text, word.size);
    return word;
}

static bool take_one_of(byte_span *text, const char *characters)
{
    bool found = text->size > 0 && text->data[0] && strchr(characters, text->data[0]);
    if (found) *text = span_after(*text, 1);
    return found;
}

static double take_sign(byte_span *text)
{
    return !take_one_of(text, "+") && take_one_of(text, "-") ? -1 : 1;
}

/* Returns how many digits it added to `value`. */
static double take_digits(byte_span *text, double *value)
{
    size_t count = 0;
    for (; count < text->size && text->data[count] >= '0' && text->data[count] <= '9'; count++)
        *value = *value * 10 + (text->data[count] - '0');
    *text = span_after(*text, count);
    return (double)count;
}

/* Not strtod, which follows the host program's locale. */
bool span_take_number(byte_span *text, double *out)
{
    byte_span rest = *text;
    byte_span word = span_take_word(&rest);
    double sign = take_sign(&word);
    double digits = 0;
    double exponent = 0;
    double whole = take_digits(&word, &digits);
    double decimals = take_one_of(&word, ".") ? take_digits(&word, &digits) : 0;
    if (take_one_of(&word, "eE")) {
        double exponent_sign = take_sign(&word);
        if (take_digits(&word, &exponent) == 0) return false;
        exponent *= exponent_sign;
    }
    double value = sign * digits * pow(10, exponent - decimals);
    if (whole + decimals == 0 || word.size > 0 || !isfinite(value)) return false;
    *out = value;
    *text = rest;
    return true;
}

size_t span_character_length(byte_span text)
{
    static const uint32_t LEAST[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    uint8_t lead = text.data[0];
    if (lead < 0x80) return 1;
    size_t length = 2 + (lead >= 0xe0) + (lead >= 0xf0);
    if (lead < 0xc0 || lead >= 0xf8 || length > text.size) return 0;
    uint32_t code = lead & 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text.data[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text.data[i] & 0x3f);
    }
    return code >= LEAST[length] && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? length : 0;
}
