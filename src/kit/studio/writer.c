/* While one batch is recorded, the GPU draws the one before, and the jobs save those before that. */
#include "kit/studio/writer.h"

#include "base/common.h"
#include "base/file.h"
#include "base/parallel.h"
#include "kit/studio/batches.h"
#include "kit/studio/depth_range.h"
#include "kit/studio/record.h"
#include "kit/studio/transforms.h"
#include "kit/studio/view_file.h"

#include <stdio.h>

enum {
    BATCHES_IN_FLIGHT = 4
};

typedef struct flight {
    struct writer *writer;
    view_batch batch;
    capture capture;
    parallel_loop saving;
} flight;

typedef struct writer {
    const plan *plan;
    const ochre_dataset_desc *desc;
    easel *easel;
    ochre_dataset_counts *counts;
    ochre_movie *movie;
    atomic_int result; /* after a failure to save, nothing more is saved */
    bool is_stopped, refuses_frames;
    bool is_trial; /* depths are checked, and nothing is saved */
    flight flights[BATCHES_IN_FLIGHT];
    flight *drawing; /* on the GPU, or null */
} writer;

static void note_saving(const writer *writer, const char *path, bool finished)
{
    if (writer->desc->saving) writer->desc->saving(writer->desc->user, path, finished);
}

/* Free it, even after a failure. */
static ochre_result image_of(const flight *flight, uint32_t place, ochre_output output, ochre_image *out)
{
    const ochre_hooks *hooks = flight->writer->plan->hooks;
    const distorted_lens *lens = flight->batch.views[place]->distortion;
    ochre_image drawn;
    *out = (ochre_image){0};
    TRY(capture_image(hooks, &flight->capture, place, output, &drawn));
    if (lens) return distortion_apply(hooks, lens, output, &drawn, out);
    *out = drawn;
    return OCHRE_OK;
}

static void save_if_wanted(void *user, uint32_t index)
{
    const flight *flight = user;
    writer *writer = flight->writer;
    uint32_t place = index / FILE_KIND_COUNT;
    file_kind kind = index % FILE_KIND_COUNT;
    const dataset_view *view = flight->batch.views[place];
    ochre_output output = plan_output(writer->plan, view, kind);
    if (!view->files[kind] || !(flight->batch.shots.wanted[place] & 1u << output) || writer->result != OCHRE_OK) return;
    if (!writer->is_trial) note_saving(writer, view->files[kind], false);
    ochre_image image;
    ochre_result result = image_of(flight, place, output, &image);
    if (result == OCHRE_OK)
        result = writer->is_trial ? depth_check(writer->plan, view, &image)
                                  : view_file_save(writer->plan, view, kind, &image);
    ochre_image_free(&image);
    if (result != OCHRE_OK) writer->result = result;
    if (!writer->is_trial) note_saving(writer, view->files[kind], true);
}

static ochre_result pass_on_frames(writer *writer, const flight *flight)
{
    for (uint32_t i = 0; i < flight->batch.shots.count && !writer->refuses_frames; i++) {
        ochre_image image;
        ochre_result result = image_of(flight, i, OCHRE_OUTPUT_COLOR, &image);
        if (result == OCHRE_OK && writer->movie)
            result = ochre_movie_add(writer->movie, &image);
        else if (result == OCHRE_OK && !writer->desc->frame(writer->desc->user, &image))
            writer->is_stopped = writer->refuses_frames = true;
        ochre_image_free(&image);
        TRY(result);
    }
    return OCHRE_OK;
}

/* Waits for the batch that is on the GPU, and starts to save it. */
static ochre_result land(writer *writer)
{
    flight *flight = writer->drawing;
    if (!flight) return OCHRE_OK;
    writer->drawing = NULL;
    const shot_batch *shots = &flight->batch.shots;
    TRY(capture_wait(writer->easel->studio, shots, &flight->capture));
    flight->capture.origin = ochre_dvec3_sub(flight->capture.origin, writer->plan->space.center);
    parallel_start(writer->plan->hooks, &flight->saving, shots->count * FILE_KIND_COUNT, save_if_wanted, flight);
    return writer->plan->request->destination == TO_FILES || writer->is_trial ? OCHRE_OK
                                                                              : pass_on_frames(writer, flight);
}

static ochre_result retire(flight *flight)
{
    parallel_finish(&flight->saving);
    capture_release(flight->writer->easel->gfx, &flight->capture);
    return (ochre_result)flight->writer->result;
}

static bool goes_on(writer *writer)
{
    const ochre_dataset_desc *desc = writer->desc;
    writer->is_stopped |= desc->progress && !desc->progress(desc->user, writer->counts);
    return !writer->is_stopped;
}

static ochre_result draw_batches(writer *writer, batcher *batcher)
{
    for (uint32_t turn = 0; goes_on(writer) && !batcher_is_done(batcher); turn++) {
        flight *flight = &writer->flights[turn % BATCHES_IN_FLIGHT];
        TRY(retire(flight));
        TRY(batcher_next(batcher, &flight->batch));
        TRY(capture_start(writer->easel->studio, &flight->batch.shots, &flight->capture));
        TRY(land(writer));
        writer->drawing = flight;
        /* The next batch of rays may take minutes to start. */
        if (flight->batch.light != OCHRE_LIGHT_MODE_DIRECT) TRY(land(writer));
        if (writer->is_trial) continue;
        writer->counts->drawn += flight->batch.shots.count;
        writer->counts->left -= flight->batch.shots.count;
    }
    return OCHRE_OK;
}

static ochre_result first_failure(ochre_result earlier, ochre_result later)
{
    return earlier != OCHRE_OK ? earlier : later;
}

static ochre_result draw_views(writer *writer)
{
    batcher batcher;
    TRY(batcher_create(writer->plan, writer->easel, &batcher));
    for (uint32_t i = 0; i < BATCHES_IN_FLIGHT; i++)
        writer->flights[i].writer = writer;
    ochre_result result = draw_batches(writer, &batcher);
    result = first_failure(result, land(writer));
    for (uint32_t i = 0; i < BATCHES_IN_FLIGHT; i++)
        result = first_failure(result, retire(&writer->flights[i]));
    batcher_free(&batcher);
    return result;
}

/* A depth that does not fit must be found before any file is replaced. */
static ochre_result try_depths(writer *writer)
{
    const plan *whole = writer->plan;
    plan trial = *whole;
    trial.wanted = NEW(whole->hooks, uint16_t, whole->list.count);
    if (!trial.wanted) return OCHRE_ERROR_MEMORY;
    ochre_result result = depth_find_risks(writer->easel, whole, trial.wanted, &trial.wanted_count);
    writer->plan = &trial;
    writer->is_trial = true;
    if (result == OCHRE_OK && trial.wanted_count) result = draw_views(writer);
    writer->is_trial = false;
    writer->plan = whole;
    memory_free(whole->hooks, trial.wanted);
    return result;
}

static ochre_result save_movie(const writer *writer)
{
    const char *path = writer->plan->animation;
    TRY(file_make_folders(writer->plan->hooks, path));
    note_saving(writer, path, false);
    ochre_result result = ochre_movie_save(writer->movie, path);
    note_saving(writer, path, true);
    return result;
}

static ochre_result aim_all(const writer *writer, ochre_camera *cameras)
{
    const view_list *list = &writer->plan->list;
    for (uint32_t i = 0; i < list->count; i++) {
        TRY(easel_pose(writer->easel, &list->views[i].look));
        TRY(ochre_studio_aim(writer->easel->studio, &list->views[i].shot, &cameras[i]));
    }
    return OCHRE_OK;
}

static ochre_result record_transforms(const writer *writer, const ochre_camera *cameras)
{
    const plan *plan = writer->plan;
    TRY(record_begin(plan->hooks, plan->transforms));
    note_saving(writer, plan->transforms, false);
    ochre_result result = transforms_save(plan, cameras, ochre_studio_origin(writer->easel->studio));
    result = record_end(plan->hooks, plan->transforms, recipe_of_transforms(plan), result);
    note_saving(writer, plan->transforms, true);
    return result;
}

static ochre_result save_transforms(const writer *writer)
{
    ochre_camera *cameras = NEW(writer->plan->hooks, ochre_camera, writer->plan->list.count);
    if (!cameras) return OCHRE_ERROR_MEMORY;
    ochre_result result = aim_all(writer, cameras);
    if (result == OCHRE_OK) result = record_transforms(writer, cameras);
    memory_free(writer->plan->hooks, cameras);
    return result;
}

static ochre_result write_all(writer *writer)
{
    const plan *plan = writer->plan;
    TRY(try_depths(writer));
    if (plan->animation)
        TRY(ochre_movie_create(plan->hooks, plan->request->fps, &(ochre_save_options){writer->desc->quality},
                               &writer->movie));
    /* A run that is cut short must not leave the old cameras beside new pictures. */
    if (plan->wants_transforms && !plan->is_in_place && output_exists(plan->transforms)) os_remove(plan->transforms);
    TRY(draw_views(writer));
    if (writer->counts->left) return OCHRE_OK;
    if (plan->animation) return save_movie(writer);
    return plan->wants_transforms ? save_transforms(writer) : OCHRE_OK;
}

ochre_result write_views(easel *easel, const plan *plan, ochre_dataset_counts *counts, bool *stopped)
{
    writer *writer = NEW(plan->hooks, struct writer, 1);
    if (!writer) return OCHRE_ERROR_MEMORY;
    writer->plan = plan;
    writer->desc = &plan->request->desc;
    writer->easel = easel;
    writer->counts = counts;
    ochre_result result = write_all(writer);
    *stopped = writer->is_stopped;
    ochre_movie_destroy(writer->movie);
    memory_free(plan->hooks, writer);
    return result;
}
