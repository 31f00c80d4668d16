/* WebP pictures and animations. */
#include "base/common.h"
#include "base/file.h"
#include "base/hooks.h"
#include "base/memory.h"
#include "formats/image/writers.h"

#if OCHRE_WEBP
#include <math.h>
#include <webp/encode.h>
#include <webp/mux.h>

/* A frame lasts a whole number of milliseconds, in 24 bits. */
static const float LEAST_FRAME_RATE = 0.001f;
static const float MOST_FRAME_RATE = 1000;

static const char MOVIE[] = "an animated WebP";

struct ochre_movie {
    ochre_hooks hooks;
    ochre_save_options options;
    WebPMux *frames;
    double frame_milliseconds;
    uint32_t count, width, height;
};

/* Clear `out` even if this fails. */
static ochre_result encode(const ochre_hooks *hooks, const ochre_image *image, const ochre_save_options *options,
                           const char *name, WebPMemoryWriter *out)
{
    WebPMemoryWriterInit(out);
    if (MAX(image->width, image->height) > WEBP_MAX_DIMENSION)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "%s: an image of %ux%u is past WebP's limit of %d texels a side", name,
                    image->width, image->height, WEBP_MAX_DIMENSION);
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture))
        return FAIL(hooks, OCHRE_ERROR_UNSUPPORTED, "%s: libwebp is not the version that Ochre was built with", name);
    config.lossless = config.exact = options->is_data || options->quality == BEST_QUALITY;
    if (!config.lossless) config.quality = (float)options->quality;
    config.use_sharp_yuv = true;
    picture.use_argb = true;
    picture.width = (int)image->width;
    picture.height = (int)image->height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = out;
    bool encoded = WebPPictureImportRGBA(&picture, image->pixels, picture.width * 4) && WebPEncode(&config, &picture);
    bool overflows = picture.error_code == VP8_ENC_ERROR_PARTITION0_OVERFLOW ||
                     picture.error_code == VP8_ENC_ERROR_PARTITION_OVERFLOW;
    WebPPictureFree(&picture);
    if (overflows) return FAIL(hooks, OCHRE_ERROR_LIMIT, "%s: the image has too much detail for a lossy WebP", name);
    return encoded ? OCHRE_OK : FAIL(hooks, OCHRE_ERROR_MEMORY, "%s: out of memory", name);
}

ochre_result save_webp(const ochre_hooks *hooks, const ochre_image *image, const ochre_save_options *options,
                       const char *path)
{
    WebPMemoryWriter file;
    ochre_result result = encode(hooks, image, options, path, &file);
    if (result == OCHRE_OK) result = file_write(hooks, path, file.mem, file.size);
    WebPMemoryWriterClear(&file);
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
    *out = memory_duplicate(hooks, &movie, 1, sizeof movie);
    if (!*out) {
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

/* Each frame is whole. Storing only what changed would leave trails of the last one's errors. */
ochre_result ochre_movie_add(ochre_movie *movie, const ochre_image *frame)
{
    TRY(check_frame(movie, frame));
    WebPMemoryWriter encoded;
    ochre_result result = encode(&movie->hooks, frame, &movie->options, MOVIE, &encoded);
    double step = movie->frame_milliseconds;
    const WebPMuxFrameInfo info = {
        .bitstream = {encoded.mem, encoded.size},
        .duration = (int)(round(step * (movie->count + 1)) - round(step * movie->count)), /* so that no drift adds up */
        .id = WEBP_CHUNK_ANMF,
        .blend_method = WEBP_MUX_NO_BLEND,
    };
    if (result == OCHRE_OK) result = check_mux(&movie->hooks, WebPMuxPushFrame(movie->frames, &info, true));
    WebPMemoryWriterClear(&encoded);
    TRY(result);
    movie->width = frame->width;
    movie->height = frame->height;
    movie->count++;
    return OCHRE_OK;
}

ochre_result ochre_movie_save(ochre_movie *movie, const char *path)
{
    if (!file_has_extension(path, ".webp"))
        return FAIL(&movie->hooks, OCHRE_ERROR_ARGUMENT, "the name of %s must end in .webp", MOVIE);
    if (movie->count == 0) return FAIL(&movie->hooks, OCHRE_ERROR_ARGUMENT, "%s: %s needs a frame", path, MOVIE);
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
