/* Custom shaders, as the rest of the library sees them. Draws know a shader by its slot; slot zero is none. */
#pragma once

#include "base/pool.h"
#include "resources/program.h"
#include "shared/material.h"

/* A slot's program changes only while nothing is queued, since the bins of queued draws follow from it. */
typedef struct shader_slot {
    program *current; /* null: the slot is free */
    program *next;
    bool is_stale; /* `next`, which is null after the shader is destroyed, is to take over */
} shader_slot;

typedef struct shader_table {
    pool handles;
    shader_slot slots[MAX_SHADERS];
} shader_table;

/* The context's one shader for the program, which lasts as long as the context. */
ochre_result shader_built_in(ochre_context *gfx, const built_in_program *built_in, ochre_shader *out);

/* Zero for a null or stale handle. */
uint32_t shader_slot_of(const ochre_context *gfx, ochre_shader handle);

/* PROGRAM_ bits; none for a free slot. */
uint32_t shader_traits(const ochre_context *gfx, uint32_t slot);

/* The shader's version of a built-in entry point, or that itself for a free slot. */
const gpu_code *shader_code(ochre_context *gfx, uint32_t slot, const gpu_code *built_in);

/* Puts updates and destructions into effect. Nothing may be queued. */
void shaders_settle(ochre_context *gfx);
