#include "formats/assimp/draft.h"

#include <stdarg.h>
#include <stdio.h>

static bool make_room(draft *draft, size_t more)
{
    if (more <= draft->capacity - draft->size) return true;
    size_t capacity = MAX(draft->size + more, draft->capacity + draft->capacity / 2 + 4096);
    if (!loader_plan(draft->load, NULL, (double)(capacity - draft->capacity))) return false;
    uint8_t *bytes = memory_resize(&draft->load->hooks, draft->bytes, capacity, 1);
    if (!bytes) return false;
    draft->bytes = bytes;
    draft->capacity = capacity;
    return true;
}

void draft_add(draft *draft, byte_span text)
{
    if (text.size == 0 || !make_room(draft, text.size)) return;
    memcpy(draft->bytes + draft->size, text.data, text.size);
    draft->size += text.size;
}

void draft_add_line(draft *draft, byte_span text)
{
    draft_add(draft, text);
    draft_add(draft, span_of("\n"));
}

void draft_print(draft *draft, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    draft_add(draft, span_of(text));
}

void draft_free(draft *draft)
{
    memory_free(&draft->load->hooks, draft->bytes);
}

bool check_narrow_text(loader *load, byte_span file)
{
    return !(span_starts_with(file, "\xff\xfe") || span_starts_with(file, "\xfe\xff")) ||
           LOAD_FAIL(load, OCHRE_ERROR_UNSUPPORTED, NULL, NULL, "it holds text in UTF-16; save that as UTF-8");
}
