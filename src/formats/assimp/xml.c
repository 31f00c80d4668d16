#include "formats/assimp/xml.h"

/* Takes the text up to the end of `mark`, and returns what lay before that. */
static byte_span take_through(byte_span *text, const char *mark)
{
    byte_span before = span_first(*text, span_find(*text, mark));
    *text = span_after(*text, MIN(before.size + strlen(mark), text->size));
    return before;
}

static byte_span without_prefix(byte_span name)
{
    size_t colon = span_find(name, ":");
    return colon < name.size ? span_after(name, colon + 1) : name;
}

/* Up to the first ">" that is not in quotes. */
static byte_span take_inside(byte_span *text)
{
    size_t size = 0;
    for (uint8_t quote = 0; size < text->size && (quote || text->data[size] != '>'); size++) {
        uint8_t character = text->data[size];
        if (character == quote)
            quote = 0;
        else if (!quote && (character == '"' || character == '\''))
            quote = character;
    }
    byte_span inside = span_first(*text, size);
    *text = span_after(*text, size);
    return inside;
}

bool xml_take_tag(byte_span *text, xml_tag *out)
{
    for (;;) {
        take_through(text, "<");
        if (span_starts_with(*text, "!--"))
            take_through(text, "-->");
        else if (span_starts_with(*text, "![CDATA["))
            take_through(text, "]]>");
        else if (span_starts_with(*text, "?") || span_starts_with(*text, "!"))
            take_through(text, ">");
        else
            break;
    }
    byte_span inside = take_inside(text);
    if (text->size == 0) return false;
    *text = span_after(*text, 1);
    out->opens = !span_starts_with(inside, "/");
    bool is_empty = out->opens && inside.size > 0 && inside.data[inside.size - 1] == '/';
    out->closes = !out->opens || is_empty;
    out->attributes = span_after(span_first(inside, inside.size - is_empty), !out->opens);
    out->name = without_prefix(span_take_word(&out->attributes));
    return true;
}

byte_span xml_attribute(const xml_tag *tag, const char *name)
{
    byte_span rest = tag->attributes;
    while (rest.size > 0) {
        byte_span key = span_trim(take_through(&rest, "="));
        rest = span_trim(rest);
        if (rest.size == 0) break;
        const char *quote = rest.data[0] == '"' ? "\"" : "'";
        rest = span_after(rest, 1);
        byte_span value = take_through(&rest, quote);
        if (span_is(without_prefix(key), name)) return value;
    }
    return rest;
}
