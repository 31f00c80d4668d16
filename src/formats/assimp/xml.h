/* The tags of an XML text, one after another. It checks nothing: assimp does the parsing. */
#pragma once

#include "formats/text.h"

/* Names are without their prefixes. */
typedef struct xml_tag {
    byte_span name, attributes;
    bool opens, closes; /* an empty element does both */
} xml_tag;

/* False at the end of the text. */
bool xml_take_tag(byte_span *text, xml_tag *out);

static inline bool xml_opens(const xml_tag *tag, const char *name)
{
    return tag->opens && span_is(tag->name, name);
}

static inline bool xml_closes(const xml_tag *tag, const char *name)
{
    return tag->closes && span_is(tag->name, name);
}

/* As it is written, entities and all. Empty if there is none. */
byte_span xml_attribute(const xml_tag *tag, const char *name);
