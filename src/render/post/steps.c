/* The effects that need only their own pixel. */
#include "render/post/post.h"
#include "resources/texture.h"

#define DEFAULT_HATCH_SPACING_PIXELS 10.0f
#define LEAST_HATCH_SPACING_PIXELS 4.0f /* of the frame itself */

static void add_amount(const frame *frame, chain *chain, uint32_t kind, gpu_image *image, float amount)
{
    if (amount > 0) chain_add_step(frame, chain, kind, image, &amount, 1);
}

static void add_tonemap(const frame *frame, chain *chain, ochre_tonemap mapper)
{
    uint32_t kind = frame->is_linear ? STEP_BACKGROUND : STEP_TONEMAP | mapper << STEP_OPERAND_SHIFT;
    chain_add_step(frame, chain, kind, NULL, NULL, 0);
}

static void add_grade(const frame *frame, chain *chain, ochre_grade grade)
{
    if (grade.saturation == 1 && grade.contrast == 1) return;
    chain_add_step(frame, chain, STEP_GRADE, NULL, (const float[]){grade.saturation, grade.contrast}, 2);
}

static void add_lut(const frame *frame, chain *chain, ochre_lut lut)
{
    const texture *table = pool_get(&frame->resources->textures, lut.table.id);
    if (table) add_amount(frame, chain, STEP_LUT, table->image, lut.strength);
}

static void add_fog(const frame *frame, chain *chain, gpu_image *depth, ochre_depth_fog fog)
{
    float values[] = {fog.color.r, fog.color.g, fog.color.b, fog.color.a, fog.density, fog.start};
    if (fog.density > 0 && fog.color.a > 0) chain_add_step(frame, chain, STEP_FOG, depth, values, COUNT_OF(values));
}

static void add_crosshatch(const frame *frame, chain *chain, ochre_crosshatch hatch)
{
    float spacing = effect_pixels(frame, hatch.spacing > 0 ? hatch.spacing : DEFAULT_HATCH_SPACING_PIXELS);
    float values[] = {hatch.strength, MAX(spacing, LEAST_HATCH_SPACING_PIXELS)};
    if (hatch.strength > 0) chain_add_step(frame, chain, STEP_CROSSHATCH, NULL, values, COUNT_OF(values));
}

void pass_step(const frame *frame, chain *chain, const gbuffer *gbuffer, const ochre_effect *effect)
{
    switch (effect->type) {
    case OCHRE_EFFECT_TONEMAP: add_tonemap(frame, chain, effect->as.tonemap); break;
    case OCHRE_EFFECT_GRADE: add_grade(frame, chain, effect->as.grade); break;
    case OCHRE_EFFECT_GRAYSCALE: add_grade(frame, chain, (ochre_grade){1 - effect->as.grayscale, 1}); break;
    case OCHRE_EFFECT_LUT: add_lut(frame, chain, effect->as.lut); break;
    case OCHRE_EFFECT_VIGNETTE: add_amount(frame, chain, STEP_VIGNETTE, NULL, effect->as.vignette); break;
    case OCHRE_EFFECT_GRAIN: add_amount(frame, chain, STEP_GRAIN, NULL, effect->as.grain); break;
    case OCHRE_EFFECT_FOG: add_fog(frame, chain, gbuffer->depth, effect->as.fog); break;
    case OCHRE_EFFECT_CROSSHATCH: add_crosshatch(frame, chain, effect->as.crosshatch); break;
    default: break;
    }
}
