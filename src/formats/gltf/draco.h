/* Draco's decoder, for C. It allocates from the C++ heap, since it takes no hooks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_mesh {
    void *decoded;
    uint32_t vertex_count, index_count;
    const uint32_t *indices;
} draco_mesh;

typedef struct draco_attribute {
    uint32_t width;
    uint32_t component; /* glTF's number for its type */
} draco_attribute;

/* What the data says that it holds. */
typedef struct draco_counts {
    uint32_t vertices, faces;
    uint64_t components; /* of each vertex */
} draco_counts;

/* Asked before each step that allocates by those counts. False stops the decoder. */
typedef bool draco_afford(void *user, draco_counts counts);

bool draco_decode(const uint8_t *bytes, size_t size, draco_afford *afford, void *user, draco_mesh *out);
void draco_free(draco_mesh *mesh);

/* False if there is none with this id, or if its type is not one of glTF's. */
bool draco_describe(const draco_mesh *mesh, uint32_t id, draco_attribute *out);

/* Writes one tightly packed element for each vertex. */
void draco_copy(const draco_mesh *mesh, uint32_t id, uint8_t *out);

#ifdef __cplusplus
}
#endif
