#include "kit/studio/passes.h"

#include "base/common.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/report.h"
#include "kit/studio/pixels.h"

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
    ochre_color *sums;
    pixel_reader pass;
} addition;

static void add_rows(void *user, uint32_t task)
{
    const addition *work = user;
    size_t width = work->pass.image->width;
    size_t end = width * MIN((task + 1) * TASK_ROWS, work->pass.image->height);
    for (size_t i = width * task * TASK_ROWS; i < end; i++)
        pixel_add(&work->sums[i], pixel_at(&work->pass, i), 1);
}

ochre_result pass_sum_add(const ochre_hooks *hooks, pass_sum *sum, const ochre_image *image)
{
    if (!sum->pixels) sum->pixels = NEW(hooks, ochre_color, (size_t)image->width * image->height);
    if (!sum->pixels) return OCHRE_ERROR_MEMORY;
    addition work = {sum->pixels};
    pixel_reader_init(&work.pass, image);
    parallel_for(hooks, divide_up(image->height, TASK_ROWS), add_rows, &work);
    sum->count++;
    return OCHRE_OK;
}

ochre_result pass_sum_finish(const ochre_hooks *hooks, pass_sum *sum, ochre_image *image)
{
    if (sum->count == 0) return OCHRE_OK;
    TRY(pass_sum_add(hooks, sum, image));
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        pixel_store_mean(image, i, sum->pixels[i], (float)sum->count);
    return OCHRE_OK;
}
