/* The model parts of a 3MF package, written as one that assimp reads rightly. assimp follows no reference to another
 * part, checks no index, and gives a vertex one colour and a mesh one material. */
#pragma once

#include "formats/assimp/draft.h"
#include "formats/assimp/import.h"
#include "formats/assimp/xml.h"

typedef enum resource_kind {
    RESOURCE_OBJECT,
    RESOURCE_MATERIALS,
    RESOURCE_GROUP, /* of colours or UVs */
    RESOURCE_TEXTURE,
} resource_kind;

typedef struct package_resource {
    resource_kind kind;
    uint32_t number; /* its id in the new part */
    double count;    /* of its entries; or of an object, the nodes that it makes */
    uint32_t depth;  /* of an object's components */
} package_resource;

typedef struct package_model {
    loader *load;
    draft text;
    ARRAY(const char *) names; /* by number */
    ARRAY(map_statement) maps; /* by the number that a texture's path is */
    const uint8_t *part;       /* the bytes of the one that is being read, which tell it from others */
    float metres_per_unit;
} package_model;

/* From the pack that the load is in. */
bool package_write_model(package_model *model, byte_span root_path);

/* OCHRE_NONE if the tag has no such attribute, or if that is no whole number. */
uint32_t package_number(const xml_tag *tag, const char *name);

bool package_find(const package_model *model, const uint8_t *part, uint32_t id, package_resource *out);

/* Takes what follows a <mesh> tag, up to its end. */
void package_write_mesh(package_model *model, const xml_tag *object, byte_span *text);
