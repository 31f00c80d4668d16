#include "kit/studio/writer.h"

#include "base/common.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "kit/studio/batches.h"
#include "kit/studio/record.h"

enum {
    BATCHES_IN_FLIGHT = 3
};

/* A batch that has been drawn, and is being saved. */
typedef struct flight {
    struct writer *writer;
    view_batch batch;
    capture capture;
    parallel_loop saving;
} flight;

typedef struct writer {
    const plan *plan;
    atomic_int result; /* after a failure nothing more is saved */
    flight flights[BATCHES_IN_FLIGHT];
} writer;

static ochre_result save(const flight *flight, uint32_t place, ochre_output output, const char *path)
{
    const plan *plan = flight->writer->plan;
    ochre_image image;
    TRY(capture_image(plan->hooks, &flight->capture, place, output, &image));
    TRY(file_make_folders(plan->hooks, path));
    if (!plan->desc->views) return ochre_image_save(plan->hooks, &image, path);
    return record_save(plan->hooks, path, recipe_of(&plan->recipes, flight->batch.shots.shots[place], output), &image);
}

static void save_if_wanted(void *user, uint32_t index)
{
    const flight *flight = user;
    const ochre_dataset_desc *desc = flight->writer->plan->desc;
    uint32_t place = index / FILE_KIND_COUNT;
    const char *path = flight->batch.views[place]->files[index % FILE_KIND_COUNT];
    ochre_output output = file_output(index % FILE_KIND_COUNT, path);
    if (!(flight->batch.shots.wanted[place] & 1u << output) || flight->writer->result != OCHRE_OK) return;
    if (desc->saving) desc->saving(desc->user, path, false);
    ochre_result result = save(flight, place, output, path);
    if (result != OCHRE_OK) flight->writer->result = result;
    if (desc->saving) desc->saving(desc->user, path, true);
}

static ochre_result retire(ochre_context *gfx, flight *flight)
{
    parallel_finish(&flight->saving);
    capture_release(gfx, &flight->capture);
    return (ochre_result)flight->writer->result;
}

static ochre_result draw_batches(ochre_context *gfx, ochre_studio *studio, writer *writer, ochre_dataset_counts *counts)
{
    const ochre_dataset_desc *desc = writer->plan->desc;
    batcher batcher = {writer->plan, studio};
    for (uint32_t turn = 0; !desc->progress || desc->progress(desc->user, counts); turn++) {
        flight *flight = &writer->flights[turn % BATCHES_IN_FLIGHT];
        TRY(retire(gfx, flight));
        if (!batcher_next(&batcher, &flight->batch)) break;
        TRY(capture_batch(studio, &flight->batch.shots, &flight->capture));
        uint32_t count = flight->batch.shots.count;
        parallel_start(writer->plan->hooks, &flight->saving, count * FILE_KIND_COUNT, save_if_wanted, flight);
        counts->drawn += count;
        counts->left -= count;
    }
    return OCHRE_OK;
}

ochre_result write_views(ochre_context *gfx, ochre_studio *studio, const plan *plan, ochre_dataset_counts *counts)
{
    writer *writer = NEW(plan->hooks, struct writer, 1);
    if (!writer) return OCHRE_ERROR_MEMORY;
    writer->plan = plan;
    for (uint32_t i = 0; i < BATCHES_IN_FLIGHT; i++)
        writer->flights[i].writer = writer;
    ochre_result result = draw_batches(gfx, studio, writer, counts);
    for (uint32_t i = 0; i < BATCHES_IN_FLIGHT; i++) {
        ochre_result saved = retire(gfx, &writer->flights[i]);
        if (result == OCHRE_OK) result = saved;
    }
    memory_free(plan->hooks, writer);
    return result;
}
