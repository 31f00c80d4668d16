/* Custom shaders, as materials see them. Draws know a shader by its slot; slot zero is none. src/shading fills them. */
#pragma once

#include "base/pool.h"
#include "shared/material.h"

/* What a program does. */
enum {
    PROGRAM_VERTEX = 1 << 0,
    PROGRAM_SURFACE = 1 << 1,
    PROGRAM_FINISH = 1 << 2,
    PROGRAM_UNIFORMS = 1 << 3,
    PROGRAM_LOBES = 1 << 4,        /* it may set a field that the thin G-buffer does not hold */
    PROGRAM_TRANSMISSION = 1 << 5, /* it may change how much light goes through */
    PROGRAM_AT_REST = 1 << 6,      /* of the library's own: its vertices stay where they are */
};

typedef struct shader {
    uint32_t slot;
    char *path;         /* null unless it was loaded */
    uint64_t file_hash; /* at the last try */
} shader;

/* A slot's program changes only while nothing is queued, since the bins of queued draws follow from it. */
typedef struct shader_slot {
    struct program *current; /* null: the slot is free */
    uint32_t traits;         /* of that one */
    struct program *next;
    bool is_stale; /* `next`, which is null after the shader is destroyed, is to take over */
} shader_slot;

typedef struct shader_table {
    pool handles;
    shader_slot slots[MAX_SHADERS];
} shader_table;
