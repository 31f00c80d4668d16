#include "kit/studio/passes.h"

#include "base/common.h"
#include "base/half.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/report.h"

static const uint32_t MOST_VIEW_SAMPLES = 8;
static const double GOLDEN_SHARE = 0.6180339887498949;

enum {
    TASK_ROWS = 32
};

uint32_t pass_count(const ochre_studio_desc *desc)
{
    return desc->light != OCHRE_STUDIO_LIGHT_TRACED && desc->samples > MOST_VIEW_SAMPLES ? desc->samples : 1;
}

/* The place, among `count` in order, of a pass's multiple of the golden ratio. */
static uint32_t golden_rank(uint32_t pass, uint32_t count)
{
    uint32_t rank = 0;
    for (uint32_t other = 0; other < count; other++)
        rank += fmod(other * GOLDEN_SHARE, 1) < fmod(pass * GOLDEN_SHARE, 1);
    return rank;
}

/* Each pass has a column and a row of the pixel to itself, so that a level or upright edge gets every shade. */
ochre_camera pass_camera(ochre_camera camera, uint32_t pass, uint32_t count, uint32_t width, uint32_t height)
{
    camera.shift.x += (((float)pass + 0.5f) / (float)count - 0.5f) / (float)width;
    camera.shift.y += (((float)golden_rank(pass, count) + 0.5f) / (float)count - 0.5f) / (float)height;
    return camera;
}

typedef struct addition {
    const ochre_image *image;
    ochre_color *sums;
    float linear[UINT8_MAX + 1];
} addition;

static ochre_color pixel_at(const addition *work, size_t index)
{
    if (work->image->format == OCHRE_RGBA8) {
        const uint8_t *bytes = (const uint8_t *)work->image->pixels + 4 * index;
        return (ochre_color){work->linear[bytes[0]], work->linear[bytes[1]], work->linear[bytes[2]],
                             (float)bytes[3] / UINT8_MAX};
    }
    const uint16_t *halves = (const uint16_t *)work->image->pixels + 4 * index;
    return (ochre_color){float_from_half(halves[0]), float_from_half(halves[1]), float_from_half(halves[2]),
                         float_from_half(halves[3])};
}

static void add_rows(void *user, uint32_t task)
{
    const addition *work = user;
    size_t width = work->image->width;
    size_t end = width * MIN((task + 1) * TASK_ROWS, work->image->height);
    for (size_t i = width * task * TASK_ROWS; i < end; i++) {
        ochre_color one = pixel_at(work, i);
        ochre_color *sum = &work->sums[i];
        *sum = (ochre_color){sum->r + one.r * one.a, sum->g + one.g * one.a, sum->b + one.b * one.a, sum->a + one.a};
    }
}

ochre_result pass_sum_add(const ochre_hooks *hooks, pass_sum *sum, const ochre_image *image)
{
    if (!sum->pixels) sum->pixels = NEW(hooks, ochre_color, (size_t)image->width * image->height);
    if (!sum->pixels) return OCHRE_ERROR_MEMORY;
    addition work = {image, sum->pixels};
    for (size_t i = 0; i < COUNT_OF(work.linear); i++)
        work.linear[i] = ochre_srgb_to_linear((float)i / UINT8_MAX);
    parallel_for(hooks, divide_up(image->height, TASK_ROWS), add_rows, &work);
    sum->count++;
    return OCHRE_OK;
}

ochre_result pass_sum_finish(const ochre_hooks *hooks, pass_sum *sum, ochre_image *image)
{
    if (sum->count == 0) return OCHRE_OK;
    TRY(pass_sum_add(hooks, sum, image));
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        ochre_color total = sum->pixels[i];
        float scale = total.a > 0 ? 1 / total.a : 0;
        const float mean[4] = {total.r * scale, total.g * scale, total.b * scale, total.a / (float)sum->count};
        for (size_t channel = 0; channel < 4; channel++) {
            float value = mean[channel];
            if (image->format == OCHRE_RGBA8)
                ((uint8_t *)image->pixels)[4 * i + channel] =
                    (uint8_t)lrintf(UINT8_MAX * fminf(channel < 3 ? ochre_linear_to_srgb(value) : value, 1));
            else
                ((uint16_t *)image->pixels)[4 * i + channel] = half_from_float(fminf(value, HALF_MAX));
        }
    }
    return OCHRE_OK;
}
