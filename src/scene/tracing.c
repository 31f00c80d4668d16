#include "scene/tracing.h"

#include "resources/checks.h"
#include "shading/effect_shader.h"

const char *tracing_problem(const resources *resources, const ochre_view *view)
{
    const ochre_tracing *tracing = &view->tracing;
    if ((unsigned)view->light > OCHRE_LIGHT_MODE_LIVE) return "the light is not an ochre_light_mode";
    if ((unsigned)view->live.quality > OCHRE_LIVE_HIGH) return "live.quality is not an ochre_live_quality";
    if (tracing->samples > OCHRE_MAX_TRACED_SAMPLES) return "tracing.samples is past OCHRE_MAX_TRACED_SAMPLES";
    if (tracing->sample_limit > OCHRE_MAX_TRACED_SAMPLES)
        return "tracing.sample_limit is past OCHRE_MAX_TRACED_SAMPLES";
    if (tracing->bounces > OCHRE_MAX_BOUNCES) return "tracing.bounces is past OCHRE_MAX_BOUNCES";
    if (!is_length(tracing->aperture)) return "tracing.aperture is negative or not finite";
    const effect_shader *shader = pool_get(&resources->effect_shaders, tracing->shader.id);
    return shader && !shader->casts_rays ? "tracing.shader is not from ochre_ray_shader_create" : NULL;
}

ochre_view imaging_of(const ochre_view *view)
{
    ochre_view imaging = *view;
    if (!imaging_uses_rays(view)) return imaging;
    imaging.occlusion = (ochre_occlusion){0};
    imaging.reflections.strength = 0;
    imaging.lighting = OCHRE_LIGHTING_CLUSTERS;
    if (imaging_is_live(view)) return imaging;
    ochre_tracing *tracing = &imaging.tracing;
    tracing->samples = MAX(tracing->samples, 1);
    if (!tracing->sample_limit) tracing->sample_limit = OCHRE_MAX_TRACED_SAMPLES;
    imaging.samples = 1;
    imaging.antialiasing = OCHRE_ANTIALIASING_NONE;
    imaging.lod_error = 0;
    return imaging;
}
