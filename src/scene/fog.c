/* Checks and keeps the settings of the fog. */
#include "resources/checks.h"
#include "resources/context.h"
#include "scene/scene.h"

static const char *fog_problem(const ochre_fog *fog)
{
    if (!is_light(fog->color)) return "the colour is negative or not finite";
    if (!isfinite(fog->start + fog->end + fog->height)) return "start, end or height is not finite";
    if (fog->end <= fog->start && (fog->start != 0 || fog->end != 0)) return "end must lie beyond start";
    if (!is_length(fog->density) || !is_length(fog->height_falloff))
        return "density or height_falloff is negative or not finite";
    return NULL;
}

void ochre_set_fog(ochre_context *gfx, const ochre_fog *fog)
{
    const char *problem = fog ? fog_problem(fog) : NULL;
    if (problem)
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_set_fog: %s", problem);
    else
        gfx->scene->settings.fog = fog ? *fog : (ochre_fog){0};
}
