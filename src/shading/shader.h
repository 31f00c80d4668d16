/* Custom shaders, as the rest of the library sees them.  */
#pragma once

#include "base/pool.h"
#include "resources/resources.h"
#include "shading/program.h"
#include "shared/material.h"

/* The context's one shader for the program, which lasts as long as the context. */
ochre_result shader_built_in(ochre_context *gfx, const built_in_program *built_in, ochre_shader *out);

/* The shader's version of a built-in entry point, or that itself for a free slot. */
const gpu_code *shader_code(resources *resources, uint32_t slot, const gpu_code *built_in);

/* Changes whenever what the shader draws may, beyond its materials. */
uint64_t shader_fingerprint(const resources *resources, uint32_t slot, float time);

/* Puts updates and destructions into effect. Nothing may be queued. */
void shaders_settle(ochre_context *gfx);

/* Destroys the shaders and the effect shaders that are left, once no material is. */
void shaders_destroy(ochre_context *gfx);
