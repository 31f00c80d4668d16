#include "scene/effect_checks.h"

#include "base/half.h"
#include "resources/context.h"
#include "resources/lut.h"
#include "scene/effect_list.h"
#include "shading/effect_shader.h"

#include <float.h>
#include <math.h>

#define MAX_ABERRATION 32

/* These return from the function that they are in. A NaN is in no range. */
#define REQUIRE(condition, problem)                                                                                    \
    if (!(condition)) return problem
#define REQUIRE_SIZE(value, name) REQUIRE((value) >= 0 && (value) <= FLT_MAX, name " is negative or not finite")
#define REQUIRE_SHARE(value, name) REQUIRE((value) >= 0 && (value) <= 1, name " is not from 0 to 1")
#define REQUIRE_PIXELS(value, name)                                                                                    \
    REQUIRE((value) >= 0 && (value) <= OCHRE_MAX_EFFECT_PIXELS, name " is not from 0 to OCHRE_MAX_EFFECT_PIXELS")
#define REQUIRE_SAMPLES(value, name)                                                                                   \
    REQUIRE((value) <= OCHRE_MAX_EFFECT_SAMPLES, name " is past OCHRE_MAX_EFFECT_SAMPLES")

static bool is_color(ochre_color color)
{
    return color.r >= 0 && color.g >= 0 && color.b >= 0 && color.r + color.g + color.b <= HALF_MAX && color.a >= 0 &&
           color.a <= 1;
}

static const char *effect_problem(const ochre_context *gfx, const ochre_effect *effect)
{
    switch (effect->type) {
    case OCHRE_EFFECT_TONEMAP:
        REQUIRE((unsigned)effect->as.tonemap <= OCHRE_TONEMAP_NONE, "the tone mapper is not an ochre_tonemap");
        return NULL;
    case OCHRE_EFFECT_DEPTH_OF_FIELD:
        REQUIRE_SIZE(effect->as.depth_of_field.focus_distance, "depth_of_field.focus_distance");
        REQUIRE_SIZE(effect->as.depth_of_field.focus_range, "depth_of_field.focus_range");
        REQUIRE_PIXELS(effect->as.depth_of_field.radius, "depth_of_field.radius");
        REQUIRE_SAMPLES(effect->as.depth_of_field.samples, "depth_of_field.samples");
        return NULL;
    case OCHRE_EFFECT_MOTION_BLUR:
        REQUIRE_SHARE(effect->as.motion_blur.strength, "motion_blur.strength");
        REQUIRE_SAMPLES(effect->as.motion_blur.samples, "motion_blur.samples");
        return NULL;
    case OCHRE_EFFECT_BLOOM:
        REQUIRE_SIZE(effect->as.bloom.strength, "bloom.strength");
        REQUIRE_SIZE(effect->as.bloom.threshold, "bloom.threshold");
        REQUIRE_SIZE(effect->as.bloom.ghosts, "bloom.ghosts");
        return NULL;
    case OCHRE_EFFECT_GOD_RAYS:
        REQUIRE_SIZE(effect->as.god_rays.strength, "god_rays.strength");
        REQUIRE_SHARE(effect->as.god_rays.decay, "god_rays.decay");
        REQUIRE_SHARE(effect->as.god_rays.density, "god_rays.density");
        REQUIRE_SAMPLES(effect->as.god_rays.samples, "god_rays.samples");
        return NULL;
    case OCHRE_EFFECT_LENS:
        REQUIRE(effect->as.lens.aberration >= 0 && effect->as.lens.aberration <= MAX_ABERRATION,
                "lens.aberration is not from 0 to 32");
        REQUIRE(fabsf(effect->as.lens.distortion) <= 1, "lens.distortion is not from -1 to 1");
        return NULL;
    case OCHRE_EFFECT_GRADE:
        REQUIRE_SIZE(effect->as.grade.saturation, "grade.saturation");
        REQUIRE_SIZE(effect->as.grade.contrast, "grade.contrast");
        return NULL;
    case OCHRE_EFFECT_LUT:
        REQUIRE_SHARE(effect->as.lut.strength, "lut.strength");
        REQUIRE(lut_can_be(gfx, effect->as.lut.table), "lut.table is not from ochre_lut_create or ochre_lut_load");
        return NULL;
    case OCHRE_EFFECT_VIGNETTE: REQUIRE_SHARE(effect->as.vignette, "vignette"); return NULL;
    case OCHRE_EFFECT_SHARPEN: REQUIRE_SHARE(effect->as.sharpen, "sharpen"); return NULL;
    case OCHRE_EFFECT_GRAIN: REQUIRE_SHARE(effect->as.grain, "grain"); return NULL;
    case OCHRE_EFFECT_GRAYSCALE: REQUIRE_SHARE(effect->as.grayscale, "grayscale"); return NULL;
    case OCHRE_EFFECT_BLUR: REQUIRE_PIXELS(effect->as.blur, "blur"); return NULL;
    case OCHRE_EFFECT_FOG:
        REQUIRE(is_color(effect->as.fog.color), "fog.color is out of range");
        REQUIRE_SIZE(effect->as.fog.density, "fog.density");
        REQUIRE_SIZE(effect->as.fog.start, "fog.start");
        return NULL;
    case OCHRE_EFFECT_OUTLINE:
        REQUIRE(is_color(effect->as.outline.color), "outline.color is out of range");
        REQUIRE_PIXELS(effect->as.outline.width, "outline.width");
        return NULL;
    case OCHRE_EFFECT_CROSSHATCH:
        REQUIRE_SHARE(effect->as.crosshatch.strength, "crosshatch.strength");
        REQUIRE_PIXELS(effect->as.crosshatch.spacing, "crosshatch.spacing");
        return NULL;
    case OCHRE_EFFECT_CUSTOM: {
        const effect_shader *shader = pool_get(&gfx->resources.effect_shaders, effect->as.custom.shader.id);
        REQUIRE(effect->as.custom.shader.id, "custom.shader is null");
        REQUIRE(!shader || !shader->casts_rays, "custom.shader is a ray shader");
        return NULL;
    }
    default: return "an effect's type is not an ochre_effect_type";
    }
}

const char *effects_problem(const ochre_context *gfx, const ochre_view *view)
{
    REQUIRE((unsigned)view->antialiasing <= OCHRE_ANTIALIASING_TEMPORAL, "antialiasing is not an ochre_antialiasing");
    REQUIRE_SHARE(view->temporal_blend, "temporal_blend");
    REQUIRE_SHARE(view->occlusion.strength, "occlusion.strength");
    REQUIRE_SIZE(view->occlusion.radius, "occlusion.radius");
    const ochre_auto_exposure *exposure = &view->auto_exposure;
    REQUIRE(fabsf(exposure->compensation) <= 32, "auto_exposure.compensation is not from -32 to 32");
    REQUIRE_SIZE(exposure->speed, "auto_exposure.speed");
    REQUIRE_SIZE(exposure->least, "auto_exposure.least");
    REQUIRE_SIZE(exposure->most, "auto_exposure.most");
    REQUIRE(exposure->most == 0 || exposure->most >= exposure->least, "auto_exposure.most is under its least");
    REQUIRE(view->effect_count <= OCHRE_MAX_EFFECTS, "effect_count is past OCHRE_MAX_EFFECTS");

    effect_list list;
    list_effects(view, &list);
    for (uint32_t i = 0; i < list.count; i++) {
        REQUIRE(list.effects[i].type != OCHRE_EFFECT_TONEMAP || i == list.tonemap, "the stack has two tone mappers");
        const char *problem = effect_problem(gfx, &list.effects[i]);
        if (problem) return problem;
    }
    return NULL;
}
