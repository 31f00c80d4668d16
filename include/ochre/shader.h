/* Custom shaders: GLSL functions that are compiled into the renderer's own kernels. docs/shaders.md has the language.
 * A material names a shader, and holds its uniforms and its textures. */
#ifndef OCHRE_SHADER_H
#define OCHRE_SHADER_H

#include "base.h"

#define OCHRE_MAX_SHADERS 127

typedef struct ochre_shader_desc {
    const char *label;  /* the file's name in messages; null: "shader" */
    const void *source; /* GLSL, or what ochre_shader_compile wrote; copied during the call */
    size_t size;        /* bytes; zero: up to the zero that ends the text */
} ochre_shader_desc;

OCHRE_API ochre_result ochre_shader_create(ochre_context *gfx, const ochre_shader_desc *desc, ochre_shader *out);
OCHRE_API ochre_result ochre_shader_load(ochre_context *gfx, const char *path, ochre_shader *out);

/* Replaces the program in every material that names the shader: at once if no draw is queued, and otherwise from the
 * next frame. On failure the old program stays. */
OCHRE_API ochre_result ochre_shader_update(ochre_context *gfx, ochre_shader shader, const ochre_shader_desc *desc);

/* Updates a loaded shader from its file. It does nothing while the file holds what it did at the last try, so it can
 * be called in every frame, and reports each mistake once. */
OCHRE_API ochre_result ochre_shader_reload(ochre_context *gfx, ochre_shader shader);

/* The frame being queued keeps the shader. From the next on, materials that name it draw without it. */
OCHRE_API void ochre_shader_destroy(ochre_context *gfx, ochre_shader shader);

/* Compiles a file ahead of time, for any device and with none at hand. Another version of the library compiles the
 * result again when it loads it, or refuses it if it was built without a compiler. */
OCHRE_API ochre_result ochre_shader_compile(const ochre_hooks *hooks, const char *path, const char *output_path);

/* What shaders see as ochre_time(), in the whole of the frame being queued and until it is set again. */
OCHRE_API void ochre_set_time(ochre_context *gfx, float seconds);

#endif
