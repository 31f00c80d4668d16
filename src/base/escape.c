/* Text from a file must not steer a terminal, nor reorder what it shows. */
#include <ochre/base.h>

#include <stdio.h>

/* Returns the character's length in bytes, or zero if they are not UTF-8. */
static int decode(const unsigned char *text, uint32_t *code)
{
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = text[0];
    if (*code < 0x80) return 1;
    if (*code < 0xc0 || *code >= 0xf8) return 0;
    int length = 2 + (*code >= 0xe0) + (*code >= 0xf0);
    *code &= 0x7fu >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        *code = *code << 6 | (text[i] & 0x3fu);
    }
    return *code >= LEAST[length] && *code <= 0x10ffff && (*code < 0xd800 || *code > 0xdfff) ? length : 0;
}

/* Unicode's general category Cc, its property Bidi_Control, and the separators of lines and paragraphs. */
static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || code == 0x61c || code == 0x200e || code == 0x200f ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

const char *ochre_escape_text(const char *text, char *out, size_t capacity)
{
    if (capacity) *out = '\0';
    for (size_t used = 0; *text && used + sizeof "\\u0000" <= capacity;) {
        uint32_t code;
        int length = decode((const unsigned char *)text, &code);
        if (length && !is_control(code))
            used += (size_t)snprintf(out + used, capacity - used, "%.*s", length, text);
        else if (length > 1)
            used += (size_t)snprintf(out + used, capacity - used, "\\u%04x", code);
        else
            used += (size_t)snprintf(out + used, capacity - used, "\\x%02x", (unsigned char)*text);
        text += length ? length : 1;
    }
    return text;
}
