/* WebP pictures and animations. */
#include "base/common.h"
#include "base/file.h"
#include "base/hooks.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "formats/image/writers.h"

#if OCHRE_WEBP
#include <math.h>
#include <webp/encode.h>
#include <webp/mux.h>

/* A frame lasts a whole number of milliseconds, in 24 bits. */
static const float LEAST_FRAME_RATE = 0.001f;
static const float MOST_FRAME_RATE = 1000;

/* Frames wait until there are enough to keep the threads busy, or as many as fit in this. */
static const size_t MOST_WAITING_BYTES = 64u << 20;
static const uint32_t FRAMES_A_THREAD = 2;

static const char MOVIE[] = "an animated WebP";

/* A copy of an image, and then its compressed form. It must not move. */
typedef struct encoding {
    WebPConfig config;
    WebPPicture picture;
    WebPMemoryWriter file;
    bool succeeded;
} encoding;

struct ochre_movie {
    ochre_hooks hooks;
    ochre_save_options options;
    WebPMux *frames;
    double frame_milliseconds;
    uint32_t width, height;
    uint32_t count; /* with those that wait */
    encoding *waiting;
    uint32_t waiting_count, most_waiting;
    ochre_result failure; /* which lost frames that had been accepted */
};

/* After a failure there is nothing to free. */
static ochre_result encoding_prepare(const ochre_hooks *hooks, const ochre_image *image,
                                     const ochre_save_options *options, const char *name, encoding *out)
{
    if (MAX(image->width, image->height) > WEBP_MAX_DIMENSION)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "%s: an image of %ux%u is past WebP's limit of %d texels a side", name,
                    image->width, image->height, WEBP_MAX_DIMENSION);
    WebPConfig *config = &out->config;
    WebPPicture *picture = &out->picture;
    if (!WebPConfigInit(config) || !WebPPictureInit(picture))
        return FAIL(hooks, OCHRE_ERROR_UNSUPPORTED, "%s: libwebp is not the version that Ochre was built with", name);
    config->lossless = config->exact = options->is_data || options->quality == BEST_QUALITY;
    if (!config->lossless) config->quality = (float)options->quality;
    config->use_sharp_yuv = true;
    picture->use_argb = true;
    picture->width = (int)image->width;
    picture->height = (int)image->height;
    picture->writer = WebPMemoryWrite;
    picture->custom_ptr = &out->file;
    WebPMemoryWriterInit(&out->file);
    if (WebPPictureImportRGBA(picture, image->pixels, picture->width * 4)) return OCHRE_OK;
    return FAIL(hooks, OCHRE_ERROR_MEMORY, "%s: out of memory", name);
}

static void encode(void *encodings, uint32_t index)
{
    encoding *job = (encoding *)encodings + index;
    job->succeeded = WebPEncode(&job->config, &job->picture);
    WebPPictureFree(&job->picture);
}

static ochre_result encoding_result(const ochre_hooks *hooks, const encoding *job, const char *name)
{
    if (job->succeeded) return OCHRE_OK;
    WebPEncodingError error = job->picture.error_code;
    if (error == VP8_ENC_ERROR_PARTITION0_OVERFLOW || error == VP8_ENC_ERROR_PARTITION_OVERFLOW)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "%s: the image has too much detail for a lossy WebP", name);
    return FAIL(hooks, OCHRE_ERROR_MEMORY, "%s: out of memory", name);
}

static void encoding_free(encoding *job)
{
    WebPPictureFree(&job->picture);
    WebPMemoryWriterClear(&job->file);
}

ochre_result save_webp(const ochre_hooks *hooks, const ochre_image *image, const ochre_save_options *options,
                       const char *path)
{
    encoding job;
    TRY(encoding_prepare(hooks, image, options, path, &job));
    encode(&job, 0);
    ochre_result result = encoding_result(hooks, &job, path);
    if (result == OCHRE_OK) result = file_write(hooks, path, job.file.mem, job.file.size);
    encoding_free(&job);
    return result;
}

static ochre_result check_mux(const ochre_hooks *hooks, WebPMuxError error)
{
    if (error == WEBP_MUX_OK) return OCHRE_OK;
    return error == WEBP_MUX_MEMORY_ERROR ? FAIL(hooks, OCHRE_ERROR_MEMORY, "%s: out of memory", MOVIE)
                                          : FAIL(hooks, OCHRE_ERROR_LIMIT, "%s is past its format's limits", MOVIE);
}

ochre_result ochre_movie_create(const ochre_hooks *hooks, float frames_per_second, const ochre_save_options *options,
                                ochre_movie **out)
{
    if (!out) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s needs a place for the result", __func__);
    *out = NULL;
    if (!(frames_per_second >= LEAST_FRAME_RATE && frames_per_second <= MOST_FRAME_RATE))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s has from %g to %g frames a second, not %g", MOVIE,
                    LEAST_FRAME_RATE, MOST_FRAME_RATE, frames_per_second);
    ochre_movie movie = {.hooks = hooks ? *hooks : (ochre_hooks){0}, .frame_milliseconds = 1000.0 / frames_per_second};
    TRY(save_options_take(hooks, options, MOVIE, &movie.options));
    movie.frames = WebPMuxNew();
    if (!movie.frames) return check_mux(hooks, WEBP_MUX_MEMORY_ERROR);
    movie.most_waiting = FRAMES_A_THREAD * parallel_thread_count(hooks);
    movie.waiting = NEW(hooks, encoding, movie.most_waiting);
    if (movie.waiting) *out = memory_duplicate(hooks, &movie, 1, sizeof movie);
    if (!*out) {
        memory_free(hooks, movie.waiting);
        WebPMuxDelete(movie.frames);
        return OCHRE_ERROR_MEMORY;
    }
    hooks_retain(&movie.hooks);
    return OCHRE_OK;
}

static ochre_result check_frame(const ochre_movie *movie, const ochre_image *frame)
{
    if (!frame || !frame->pixels || frame->format != OCHRE_RGBA8)
        return FAIL(&movie->hooks, OCHRE_ERROR_ARGUMENT, "%s takes frames of OCHRE_RGBA8", MOVIE);
    if (movie->count && (frame->width != movie->width || frame->height != movie->height))
        return FAIL(&movie->hooks, OCHRE_ERROR_ARGUMENT, "%s of %ux%u cannot take a frame of %ux%u", MOVIE,
                    movie->width, movie->height, frame->width, frame->height);
    return image_check_sides(&movie->hooks, MOVIE, frame, OCHRE_ERROR_ARGUMENT);
}

static ochre_result check_whole(const ochre_movie *movie)
{
    if (movie->failure == OCHRE_OK) return OCHRE_OK;
    return FAIL(&movie->hooks, movie->failure, "%s lost frames in an earlier failure", MOVIE);
}

/* Each frame is whole. Storing only what changed would leave trails of the last one's errors. */
static ochre_result append_frame(ochre_movie *movie, const encoding *job, uint32_t index)
{
    TRY(encoding_result(&movie->hooks, job, MOVIE));
    double step = movie->frame_milliseconds;
    const WebPMuxFrameInfo info = {
        .bitstream = {job->file.mem, job->file.size},
        .duration = (int)(round(step * (index + 1)) - round(step * index)), /* so that no drift adds up */
        .id = WEBP_CHUNK_ANMF,
        .blend_method = WEBP_MUX_NO_BLEND,
    };
    return check_mux(&movie->hooks, WebPMuxPushFrame(movie->frames, &info, true));
}

static void drop_waiting(ochre_movie *movie)
{
    while (movie->waiting_count)
        encoding_free(&movie->waiting[--movie->waiting_count]);
}

/* No job outlasts the call, so a movie may pass from one thread to another. */
static ochre_result append_waiting(ochre_movie *movie)
{
    parallel_for(&movie->hooks, movie->waiting_count, encode, movie->waiting);
    uint32_t first = movie->count - movie->waiting_count;
    for (uint32_t i = 0; i < movie->waiting_count && movie->failure == OCHRE_OK; i++)
        movie->failure = append_frame(movie, &movie->waiting[i], first + i);
    drop_waiting(movie);
    return movie->failure;
}

ochre_result ochre_movie_add(ochre_movie *movie, const ochre_image *frame)
{
    TRY(check_whole(movie));
    TRY(check_frame(movie, frame));
    TRY(encoding_prepare(&movie->hooks, frame, &movie->options, MOVIE, &movie->waiting[movie->waiting_count]));
    movie->width = frame->width;
    movie->height = frame->height;
    movie->count++;
    movie->waiting_count++;
    size_t fitting = MOST_WAITING_BYTES / ochre_image_level_size(OCHRE_RGBA8, frame->width, frame->height);
    return movie->waiting_count < MIN(movie->most_waiting, fitting) ? OCHRE_OK : append_waiting(movie);
}

ochre_result ochre_movie_save(ochre_movie *movie, const char *path)
{
    if (!file_has_extension(path, ".webp"))
        return FAIL(&movie->hooks, OCHRE_ERROR_ARGUMENT, "the name of %s must end in .webp", MOVIE);
    if (movie->count == 0) return FAIL(&movie->hooks, OCHRE_ERROR_ARGUMENT, "%s: %s needs a frame", path, MOVIE);
    TRY(check_whole(movie));
    TRY(append_waiting(movie));
    TRY(check_mux(&movie->hooks, WebPMuxSetAnimationParams(movie->frames, &(WebPMuxAnimParams){0})));
    WebPData file;
    TRY(check_mux(&movie->hooks, WebPMuxAssemble(movie->frames, &file)));
    ochre_result result = file_write(&movie->hooks, path, file.bytes, file.size);
    WebPDataClear(&file);
    return result;
}

void ochre_movie_destroy(ochre_movie *movie)
{
    if (!movie) return;
    const ochre_hooks hooks = movie->hooks;
    drop_waiting(movie);
    memory_free(&hooks, movie->waiting);
    WebPMuxDelete(movie->frames);
    memory_free(&hooks, movie);
    hooks_release(&hooks);
}

#else

static ochre_result refuse(const ochre_hooks *hooks, const char *name)
{
    return FAIL(hooks, OCHRE_ERROR_UNSUPPORTED, "%s: WebP needs a build with OCHRE_WEBP on", name);
}

ochre_result save_webp(const ochre_hooks *hooks, const ochre_image *image, const ochre_save_options *options,
                       const char *path)
{
    (void)image;
    (void)options;
    return refuse(hooks, path);
}

ochre_result ochre_movie_create(const ochre_hooks *hooks, float frames_per_second, const ochre_save_options *options,
                                ochre_movie **out)
{
    (void)frames_per_second;
    (void)options;
    if (out) *out = NULL;
    return refuse(hooks, __func__);
}

ochre_result ochre_movie_add(ochre_movie *movie, const ochre_image *frame)
{
    (void)movie;
    (void)frame;
    return refuse(NULL, __func__);
}

ochre_result ochre_movie_save(ochre_movie *movie, const char *path)
{
    (void)movie;
    (void)path;
    return refuse(NULL, __func__);
}

void ochre_movie_destroy(ochre_movie *movie)
{
    (void)movie;
}

#endif
