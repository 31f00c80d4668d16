#include "shading/effect_shader.h"

#include "resources/context.h"
#include "shaders.h"
#include "shading/glsl.h"

ochre_result ochre_effect_shader_create(ochre_context *gfx, const char *source, const char *label,
                                        ochre_effect_shader *out)
{
    *out = (ochre_effect_shader){0};
    glsl_source text = {label ? label : "an effect", source, {"OCHRE_CUSTOM_EFFECT"}};
    if (!source) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the source is null", text.label);
    if (!glsl_find_names(source, (const char *const[]){"ochre_effect"}, 1))
        return FAIL(&gfx->hooks, OCHRE_ERROR_SHADER, "%s: it must define vec4 ochre_effect(vec2 pixel)", text.label);
    gpu_code *code;
    TRY(glsl_compile(&gfx->hooks, &text, (const gpu_code *const[]){&shader_custom_effect_comp}, 1, &code));
    effect_shader *shader = pool_add_labelled(&gfx->resources.effect_shaders, sizeof *shader, label, &out->id);
    if (!shader) {
        glsl_free(&gfx->hooks, NULL, code);
        return OCHRE_ERROR_MEMORY;
    }
    shader->code = code;
    return OCHRE_OK;
}

void ochre_effect_shader_destroy(ochre_context *gfx, ochre_effect_shader handle)
{
    effect_shader *shader = pool_get(&gfx->resources.effect_shaders, handle.id);
    if (!shader) return;
    glsl_free(&gfx->hooks, gfx->gpu, shader->code);
    pool_remove(&gfx->resources.effect_shaders, handle.id);
}
