/* One version of a custom shader: its text, and the engine's entry points that it has been compiled into. */
#pragma once

#include "resources/shader_slots.h"
#include "shading/glsl.h"

#include <ochre/shader.h>

enum {
    PROGRAM_ENTRY_COUNT = 17
};

/* A shader in shaders/kit, with the entry points that the build has compiled it into. */
typedef struct built_in_program {
    const char *define; /* selects it in surface/custom_api.glsl */
    uint32_t traits;
    gpu_code codes[PROGRAM_ENTRY_COUNT]; /* those unused have no name */
} built_in_program;

typedef struct program {
    const built_in_program *built_in; /* null for a user's */
    const gpu *optimised_for;         /* as in glsl_source */
    char *label, *text;
    uint32_t traits;
    uint32_t failed; /* a bit for each entry point that would not compile */
    gpu_code *codes[PROGRAM_ENTRY_COUNT];
} program;

/* Takes GLSL or a compiled file, and compiles what a first frame on this GPU is sure to need, with all that
 * `previous` has needed. Either may be null. */
ochre_result program_create(const ochre_hooks *hooks, const ochre_shader_desc *desc, const gpu *gpu,
                            const program *previous, program **out);

ochre_result program_from_built_in(const ochre_hooks *hooks, const built_in_program *built_in, const gpu *gpu,
                                   program **out);

/* `gpu` and `program` may be null. */
void program_destroy(const ochre_hooks *hooks, gpu *gpu, program *program);

/* Replaces a built-in entry point with the program's, which is compiled on first use. A failure is reported once, and
 * leaves `code` alone. */
ochre_result program_select(const ochre_hooks *hooks, program *program, const gpu_code **code);
