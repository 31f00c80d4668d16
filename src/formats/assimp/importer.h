/* assimp's importer, for C. It allocates from the C++ heap, since it takes no hooks, and it never sees the disk. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct importer_file {
    const char *name; /* null if there is none */
    const void *bytes;
    size_t size;
} importer_file;

typedef struct importer_job {
    importer_file model; /* its extension chooses the parser */
    importer_file library;
    bool smooths; /* gives normals to meshes that have none */
} importer_job;

typedef struct importer_error {
    bool is_out_of_memory;
    char cause[256];
} importer_error;

/* Polygons come out as triangles. Null if it fails. */
struct aiScene *importer_parse(const importer_job *job, importer_error *error);
void importer_free(struct aiScene *scene);

#ifdef __cplusplus
}
#endif
