/* Moves a context's streams on at the end of each frame, the oldest first. */
#include "kit/stream/stream.h"

#include "base/clock.h"
#include "base/error_slot.h"
#include "frame/renderer.h"

#define DEFAULT_BYTES (4u << 20)
#define DEFAULT_MILLISECONDS 1.0f

/* So one can be read while another is uploaded, and a long queue does not fill the memory with decoded files. */
#define MOST_AT_ONCE 2

typedef struct streamer {
    model_stream *first;
    ochre_stream_budget budget;
    rehearsal rehearsal; /* for all the streams at STAGE_REHEARSED together */
} streamer;

static void release_streamer(ochre_context *gfx, void *object);
static void advance_streamer(ochre_context *gfx, void *object);

static const resource_kind streamer_kind = {"streamer", release_streamer, .advance = advance_streamer};

static streamer *streamer_of(ochre_context *gfx)
{
    registry_entry *entry = registry_entry_of(gfx, &streamer_kind);
    streamer *found = pool_get(entry->pool, entry->default_id);
    if (found) return found;
    found = pool_add(entry->pool, sizeof *found, &entry->default_id);
    pool_hide(entry->pool, entry->default_id);
    return found;
}

static void start_reading(ochre_context *gfx, model_stream *stream)
{
    stream->stage = STAGE_READ;
    background_start(&gfx->hooks, &stream->job, stream_read, stream);
}

static void start_waiting_streams(ochre_context *gfx, const streamer *streamer)
{
    uint32_t busy = 0;
    for (const model_stream *stream = streamer->first; stream; stream = stream->next)
        busy += stream->stage > STAGE_QUEUED && stream->stage < STAGE_UPLOADED;
    for (model_stream *stream = streamer->first; stream && busy < MOST_AT_ONCE; stream = stream->next) {
        if (stream->stage != STAGE_QUEUED || stream->is_cancelled) continue;
        start_reading(gfx, stream);
        busy++;
    }
}

/* Whatever the model has not taken goes: the GPU's part here, and the rest in a job. */
static void end_stream(ochre_context *gfx, model_stream *stream)
{
    model *model = model_find_any(gfx, stream->handle);
    if (model) model->stream = NULL;
    if (stream->stage == STAGE_MESHES && stream->item < stream->made.contents->shown.geometry_count)
        gpu_buffer_release(gfx->gpu, stream->meshes[stream->item].buffer);
    gpu_buffer_release(gfx->gpu, stream->texels);
    model_release(gfx, &stream->made);
    stream->stage = STAGE_TIDY;
    background_start(&gfx->hooks, &stream->job, stream_tidy, stream);
}

/* The cause has been logged already, and lies in `slot`. */
static void fail(ochre_context *gfx, model_stream *stream, ochre_result result, ochre_error_slot *slot)
{
    char text[REPORT_MAX_LENGTH];
    ochre_error_slot_read(slot, text, sizeof text);
    model *model = model_find_any(gfx, stream->handle);
    model->failure = result;
    model->failure_text = memory_duplicate_string(&gfx->hooks, text);
    error_slot_write(gfx->hooks.error_slot, &(ochre_message){.level = OCHRE_LOG_ERROR, .result = result, .text = text});
    end_stream(gfx, stream);
}

static void hand_over(ochre_context *gfx, model_stream *stream)
{
    gfx->resources.lobe_features |= stream->forecast.lobe_features;
    for (uint32_t i = 0; i < stream->made.contents->shown.geometry_count; i++)
        pool_show(&gfx->resources.meshes, stream->made.meshes[i].id);
    stream->made.streamed_bytes = stream->total_bytes;
    *model_find_any(gfx, stream->handle) = stream->made;
    stream->made = (model){0};
    end_stream(gfx, stream);
}

static void take_job_result(ochre_context *gfx, model_stream *stream)
{
    if (stream->result != OCHRE_OK) {
        fail(gfx, stream, stream->result, stream->hooks.error_slot);
        return;
    }
    /* The errors of its players are the context's. */
    if (stream->stage == STAGE_READ && stream->path)
        contents_set_error_slot(stream->asset->contents, gfx->hooks.error_slot);
    stream->stage++;
}

static bool is_job(stream_stage stage)
{
    return stage == STAGE_READ || stage == STAGE_BUILD_TREES;
}

static bool has_steps(const model_stream *stream)
{
    return stream->stage > STAGE_READ && stream->stage < STAGE_UPLOADED && !is_job(stream->stage);
}

static void take_steps(ochre_context *gfx, model_stream *stream, allowance *allowance)
{
    while (has_steps(stream) && allowance->bytes && !stream->awaits_kernel) {
        ochre_result result = stream_step(gfx, stream, allowance);
        if (result != OCHRE_OK) fail(gfx, stream, result, gfx->hooks.error_slot);
        if (clock_ms() > allowance->until_ms) allowance->bytes = 0;
    }
}

static void advance_stream(ochre_context *gfx, model_stream *stream, allowance *allowance)
{
    if (stream->is_cancelled) {
        end_stream(gfx, stream);
        return;
    }
    if (is_job(stream->stage)) take_job_result(gfx, stream);
    take_steps(gfx, stream, allowance);
}

static bool has_stage(const streamer *streamer, stream_stage stage)
{
    for (const model_stream *stream = streamer->first; stream; stream = stream->next)
        if (stream->stage == stage) return true;
    return false;
}

static void start_rehearsals(ochre_context *gfx, streamer *streamer)
{
    streamer->rehearsal.case_index = 0;
    forecast_clear(&streamer->rehearsal.forecast, &gfx->resources.bins);
    for (model_stream *stream = streamer->first; stream; stream = stream->next) {
        if (stream->stage != STAGE_UPLOADED) continue;
        stream->stage = STAGE_REHEARSED;
        forecast_merge(&streamer->rehearsal.forecast, &gfx->resources.bins, &stream->forecast);
    }
}

/* Once all that the last case found has been compiled. Those that are rehearsed together become ready together, since
 * the pipelines are those of a scene that has them all. */
static void next_rehearsal(ochre_context *gfx, streamer *streamer)
{
    if (++streamer->rehearsal.case_index == rehearsal_case_count(gfx->gpu))
        for (model_stream *stream = streamer->first; stream; stream = stream->next)
            if (stream->stage == STAGE_REHEARSED) hand_over(gfx, stream);
    if (!has_stage(streamer, STAGE_REHEARSED) && has_stage(streamer, STAGE_UPLOADED)) start_rehearsals(gfx, streamer);
    if (has_stage(streamer, STAGE_REHEARSED)) gfx->renderer->rehearsal = &streamer->rehearsal;
}

static void advance_streamer(ochre_context *gfx, void *object)
{
    streamer *streamer = object;
    gfx->renderer->rehearsal = NULL;
    if (!streamer->first) return;
    const ochre_stream_budget *budget = &streamer->budget;
    const uint64_t bytes =
        budget->bytes ? MAX(budget->bytes / GPU_COPY_ALIGNMENT, 1) * GPU_COPY_ALIGNMENT : DEFAULT_BYTES;
    allowance allowance = {bytes,
                           clock_ms() + (budget->milliseconds > 0 ? budget->milliseconds : DEFAULT_MILLISECONDS)};
    const bool is_compiling = !gpu_compile_ahead(gfx->gpu);
    for (model_stream **link = &streamer->first; *link;) {
        model_stream *stream = *link;
        bool is_idle = background_poll(&stream->job);
        if (is_idle && stream->stage == STAGE_TIDY) {
            *link = stream->next;
            stream_free(gfx, stream);
            continue;
        }
        stream->awaits_kernel &= is_compiling;
        if (is_idle) advance_stream(gfx, stream, &allowance);
        link = &stream->next;
    }
    if (gpu_compile_ahead(gfx->gpu)) next_rehearsal(gfx, streamer);
    start_waiting_streams(gfx, streamer);
}

static void release_streamer(ochre_context *gfx, void *object)
{
    streamer *streamer = object;
    gfx->renderer->rehearsal = NULL;
    for (model_stream *stream = streamer->first; stream; stream = stream->next)
        stream->is_cancelled = true;
    while (streamer->first) {
        model_stream *stream = streamer->first;
        streamer->first = stream->next;
        background_finish(&stream->job);
        if (stream->stage != STAGE_TIDY) end_stream(gfx, stream);
        background_finish(&stream->job);
        stream_free(gfx, stream);
    }
}

ochre_result streamer_add(ochre_context *gfx, model_stream *stream, const char *label, ochre_model *out)
{
    streamer *streamer = streamer_of(gfx);
    model *model = streamer ? model_add(gfx, label, &stream->handle) : NULL;
    if (!model) {
        stream_tidy(stream);
        stream_free(gfx, stream);
        return OCHRE_ERROR_MEMORY;
    }
    model->stream = stream;
    *out = stream->handle;
    model_stream **link = &streamer->first;
    while (*link)
        link = &(*link)->next;
    *link = stream;
    start_waiting_streams(gfx, streamer);
    return OCHRE_OK;
}

/* The caller's functions may not outlive the call. Otherwise nothing waits. */
void model_stream_cancel(model_stream *stream)
{
    stream->is_cancelled = true;
    if (stream->stage == STAGE_READ && (stream->options.read || stream->options.progress))
        background_finish(&stream->job);
}

static ochre_model_status status_of(const model_stream *stream)
{
    if (stream->stage <= STAGE_READ) return (ochre_model_status){OCHRE_MODEL_READING, OCHRE_OK, ""};
    return (ochre_model_status){stream->stage <= STAGE_PARTS ? OCHRE_MODEL_UPLOADING : OCHRE_MODEL_FINISHING, OCHRE_OK,
                                "", stream->uploaded_bytes, stream->total_bytes};
}

ochre_model_status ochre_model_get_status(const ochre_context *gfx, ochre_model model)
{
    const struct model *found = model_find_any(gfx, model);
    if (!found)
        return (ochre_model_status){OCHRE_MODEL_FAILED, OCHRE_ERROR_ARGUMENT,
                                    "the model is null, destroyed or another context's"};
    if (found->stream) return status_of(found->stream);
    if (found->failure != OCHRE_OK)
        return (ochre_model_status){OCHRE_MODEL_FAILED, found->failure,
                                    found->failure_text ? found->failure_text : "out of memory"};
    return (ochre_model_status){OCHRE_MODEL_READY, OCHRE_OK, "", found->streamed_bytes, found->streamed_bytes};
}

ochre_result ochre_model_wait(ochre_context *gfx, ochre_model model)
{
    const struct model *found = model_find_any(gfx, model);
    if (!found) return fail_stale(gfx, __func__, "model");
    while (found->stream) {
        model_stream *stream = found->stream;
        if (stream->stage == STAGE_QUEUED) start_reading(gfx, stream);
        background_finish(&stream->job);
        stream->awaits_kernel = false;
        if (stream->stage >= STAGE_UPLOADED)
            hand_over(gfx, stream);
        else
            advance_stream(gfx, stream, &(allowance){1ull << 63, INFINITY, .may_stall = true});
    }
    return found->failure;
}

ochre_result ochre_set_stream_budget(ochre_context *gfx, const ochre_stream_budget *budget)
{
    if (budget && !(budget->milliseconds >= 0))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the milliseconds are negative or not a number", __func__);
    streamer *streamer = streamer_of(gfx);
    if (!streamer) return OCHRE_ERROR_MEMORY;
    streamer->budget = budget ? *budget : (ochre_stream_budget){0};
    return OCHRE_OK;
}
