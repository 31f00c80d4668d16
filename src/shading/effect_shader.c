#include "shading/effect_shader.h"

#include "resources/context.h"
#include "shaders.h"
#include "shading/glsl.h"

static ochre_result add_shader(ochre_context *gfx, const glsl_source *text, const char *label, const gpu_code *entry,
                               ochre_effect_shader *out)
{
    gpu_code *code;
    TRY(glsl_compile(&gfx->hooks, text, &entry, 1, &code));
    effect_shader *shader = pool_add_labelled(&gfx->resources.effect_shaders, sizeof *shader, label, &out->id);
    if (!shader) {
        glsl_free(&gfx->hooks, NULL, code);
        return OCHRE_ERROR_MEMORY;
    }
    *shader = (effect_shader){code, entry == &shader_ray_shader_comp};
    return OCHRE_OK;
}

ochre_result ochre_effect_shader_create(ochre_context *gfx, const char *source, const char *label,
                                        ochre_effect_shader *out)
{
    *out = (ochre_effect_shader){0};
    glsl_source text = {label ? label : "an effect", source, {"OCHRE_CUSTOM_EFFECT"}};
    if (!source) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the source is null", text.label);
    if (!glsl_find_names(source, (const char *const[]){"ochre_effect"}, 1))
        return FAIL(&gfx->hooks, OCHRE_ERROR_SHADER, "%s: it must define vec4 ochre_effect(vec2 pixel)", text.label);
    return add_shader(gfx, &text, label, &shader_custom_effect_comp, out);
}

ochre_result ochre_ray_shader_create(ochre_context *gfx, const char *source, const char *label,
                                     ochre_effect_shader *out)
{
    *out = (ochre_effect_shader){0};
    const gpu_traits *traits = gpu_get_traits(gfx->gpu);
    glsl_source text = {label ? label : "a ray shader",
                        source,
                        {"OCHRE_RAY_SHADER", traits->info.rays == OCHRE_RAYS_HARDWARE ? "RAY_QUERIES" : NULL},
                        gfx->gpu};
    if (!source) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the source is null", text.label);
    if (glsl_find_names(source, (const char *const[]){"ochre_first_ray", "ochre_next_ray"}, 2) != 3)
        return FAIL(&gfx->hooks, OCHRE_ERROR_SHADER, "%s: it must define ochre_first_ray and ochre_next_ray",
                    text.label);
    return add_shader(gfx, &text, label, &shader_ray_shader_comp, out);
}

void ochre_effect_shader_destroy(ochre_context *gfx, ochre_effect_shader handle)
{
    effect_shader *shader = pool_get(&gfx->resources.effect_shaders, handle.id);
    if (!shader) return;
    glsl_free(&gfx->hooks, gfx->gpu, shader->code);
    pool_remove(&gfx->resources.effect_shaders, handle.id);
}
