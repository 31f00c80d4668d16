/* A file that is written in memory, for assimp to read. Valid when only `load` is set. A failure fails the load. */
#pragma once

#include "formats/assimp/importer.h"
#include "formats/load/loader.h"

typedef struct draft {
    loader *load;
    uint8_t *bytes;
    size_t size, capacity;
} draft;

void draft_add(draft *draft, byte_span text);
void draft_add_line(draft *draft, byte_span text);

/* For short texts of whole numbers. */
__attribute__((format(OCHRE_PRINTF_STYLE, 2, 3))) void draft_print(draft *draft, const char *format, ...);

static inline importer_file draft_file(const draft *draft, const char *name)
{
    return (importer_file){name, draft->bytes, draft->size};
}

void draft_free(draft *draft);

/* For formats of plain text. Fails the load, and says what to do, if the file is in UTF-16. */
bool check_narrow_text(loader *load, byte_span file);
