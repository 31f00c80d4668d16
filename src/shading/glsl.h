/* Compiles a user's GLSL into the engine's own entry points, at run time. */
#pragma once

#include "gpu/gpu.h"

enum {
    GLSL_MAX_SOURCE_BYTES = 1 << 20,
    GLSL_MAX_DEFINES = 8,
    GLSL_MAX_ENTRIES = 16,
};

/* An entry point takes the text with `#include "user.glsl"`, under an #ifdef since it is also built without it.
 * Names that the text declares are kept apart from the engine's, but for those that start with "ochre_". */
typedef struct glsl_source {
    const char *label; /* the user's name for it, for messages */
    const char *text;
    const char *defines[GLSL_MAX_DEFINES]; /* names; those unused are null */
    const gpu *optimised_for; /* null: it is not optimised. Otherwise the code is kept in its cache folder */
} glsl_source;

/* Compiles the source into each of `count` built-in entry points, such as &shader_surface_comp, side by side. If one
 * fails there is no code, and one message with the user's own lines. */
ochre_result glsl_compile(const ochre_hooks *hooks, const glsl_source *source, const gpu_code *const *entries,
                          uint32_t count, gpu_code **out);

/* Copies SPIR-V into a code for glsl_free. Null when memory ran out. */
gpu_code *glsl_adopt(const ochre_hooks *hooks, const char *name, const void *words, size_t size);

/* Releases its pipelines too, once the GPU has done with them. `gpu` and `code` may be null. */
void glsl_free(const ochre_hooks *hooks, gpu *gpu, gpu_code *code);

/* Bit i is set if the text, as the preprocessor leaves it, declares names[i]. */
uint32_t glsl_find_names(const char *text, const char *const *names, uint32_t count);

/* Generated from shaders/. */

typedef struct glsl_file {
    const char *path, *text;
} glsl_file;

extern const glsl_file glsl_files[]; /* ends with a null path */
extern const uint64_t glsl_stamp;    /* a hash of them all */
