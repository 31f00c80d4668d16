/* The header of a PLY file. */
#pragma once

#include "formats/assimp/draft.h"

enum {
    PLY_MAX_ELEMENTS = 16,
    PLY_MAX_PROPERTIES = 256,
};

typedef enum ply_encoding {
    PLY_TEXT,
    PLY_LITTLE_ENDIAN,
    PLY_BIG_ENDIAN,
} ply_encoding;

typedef struct ply_type {
    const char *names[2];
    uint32_t size;
    bool is_float;
} ply_type;

typedef struct ply_property {
    const char *name; /* as assimp knows it */
    const ply_type *type;
    const ply_type *count_type; /* null unless it is a list */
} ply_property;

typedef struct ply_element {
    byte_span name;
    uint32_t count;
    const ply_property *properties;
    uint32_t property_count;
} ply_element;

typedef struct ply_header {
    ply_encoding encoding;
    ply_element elements[PLY_MAX_ELEMENTS];
    ply_property properties[PLY_MAX_PROPERTIES];
    uint32_t element_count, property_count;
    byte_span texture;
    bool has_splats;
} ply_header;

/* Takes it off the front of `file`. */
bool ply_take_header(loader *load, byte_span *file, ply_header *out);

/* Whether it is one of those that assimp gets: the vertices and the faces. */
bool ply_is_read(const ply_element *element);

void ply_write_header(const ply_header *header, draft *out);
