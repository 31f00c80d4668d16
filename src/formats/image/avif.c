#include "base/common.h"
#include "formats/image/codecs.h"

#if OCHRE_AVIF
#include "base/cores.h"
#include "base/parallel.h"
#include "base/thread_pool.h"
#include "formats/image/convert.h"
#include "formats/image/texels.h"

#include <avif/avif.h>

static ochre_result check_status(const image_file *file, const avifDecoder *decoder, avifResult status)
{
    const char *cause = decoder->diag.error[0] ? decoder->diag.error : avifResultToString(status);
    switch (status) {
    case AVIF_RESULT_OK: return OCHRE_OK;
    case AVIF_RESULT_OUT_OF_MEMORY: return FAIL(file->hooks, OCHRE_ERROR_MEMORY, "%s: out of memory", file->name);
    case AVIF_RESULT_TRUNCATED_DATA: return FAIL_DAMAGED(file, "AVIF", CAUSE_TRUNCATED);
    case AVIF_RESULT_NOT_IMPLEMENTED:
    case AVIF_RESULT_NO_CODEC_AVAILABLE:
    case AVIF_RESULT_REFORMAT_FAILED:
        return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: libavif cannot decode it: %s", file->name, cause);
    default: break;
    }
    /* libavif has no code of its own for this. */
    if (strstr(cause, "too large"))
        return FAIL(file->hooks, OCHRE_ERROR_LIMIT, "%s: past the limit of libavif: %s", file->name, cause);
    return FAIL_DAMAGED(file, "AVIF", cause);
}

/* The codec starts threads of its own, so it gets them only where ours would be started too. */
static int thread_count(const ochre_hooks *hooks)
{
    if (hooks && hooks->jobs) return jobs_are_thread_pool(hooks->jobs) ? (int)hooks->jobs->thread_count : 1;
    return parallel_is_nested() ? 1 : (int)usable_cores();
}

/* What a viewer shows of the stored picture: a part of it, then turned anticlockwise, and then mirrored. */
typedef struct framing {
    avifCropRect crop;
    bool transposed, across, down; /* the same, as a transposition and then two mirrorings */
} framing;

static framing framing_of(const avifImage *picture)
{
    framing result = {{0, 0, picture->width, picture->height}};
    avifCropRect crop;
    if (picture->transformFlags & AVIF_TRANSFORM_CLAP &&
        avifCropRectFromCleanApertureBox(&crop, &picture->clap, picture->width, picture->height, &(avifDiagnostics){0}))
        result.crop = crop;
    uint32_t quarters = picture->transformFlags & AVIF_TRANSFORM_IROT ? picture->irot.angle : 0;
    bool is_mirrored = picture->transformFlags & AVIF_TRANSFORM_IMIR;
    result.transposed = quarters % 2;
    result.across = (quarters >= 2) != (is_mirrored && picture->imir.axis == 1);
    result.down = (quarters == 1 || quarters == 2) != (is_mirrored && picture->imir.axis == 0);
    return result;
}

static ochre_result apply_framing(const image_file *file, framing framing, ochre_image *image)
{
    avifCropRect crop = framing.crop;
    if (framing.transposed || crop.width < image->width || crop.height < image->height) {
        ochre_image shown;
        TRY(image_allocate(file->hooks, image->format, framing.transposed ? crop.height : crop.width,
                           framing.transposed ? crop.width : crop.height, &shown));
        size_t size = ochre_image_level_size(image->format, 1, 1);
        const uint8_t *from = (const uint8_t *)image->pixels + ((size_t)crop.y * image->width + crop.x) * size;
        uint8_t *to = shown.pixels;
        for (size_t y = 0; y < shown.height; y++)
            for (size_t x = 0; x < shown.width; x++, to += size)
                memcpy(to, from + (framing.transposed ? x * image->width + y : y * image->width + x) * size, size);
        ochre_image_free(image);
        *image = shown;
    }
    texels_flip(image->pixels, image->format, image->width, image->height, framing.across, framing.down);
    return OCHRE_OK;
}

static ochre_result decode_with(const image_file *file, avifDecoder *decoder, ochre_image *out)
{
    decoder->maxThreads = thread_count(file->hooks);
    decoder->ignoreExif = decoder->ignoreXMP = AVIF_TRUE;
    /* Early encoders left out boxes that browsers do without. */
    decoder->strictFlags = AVIF_STRICT_DISABLED;
    TRY(check_status(file, decoder, avifDecoderSetIOMemory(decoder, file->bytes, file->size)));
    TRY(check_status(file, decoder, avifDecoderParse(decoder)));
    *out =
        (ochre_image){decoder->image->width, decoder->image->height, image_integer_format(file, decoder->image->depth)};
    TRY(image_allocate_for_file(file, out));

    /* The frames inside state sizes of their own, which must not get round our limits. Tiles may overhang. */
    enum {
        SLACK_TEXELS = 1 << 20
    };
    decoder->imageSizeLimit = MIN(decoder->imageSizeLimit, 4 * out->width * out->height + SLACK_TEXELS);
    TRY(check_status(file, decoder, avifDecoderNextImage(decoder)));
    if (decoder->image->width != out->width || decoder->image->height != out->height)
        return FAIL_DAMAGED(file, "AVIF", "its picture is not of the size that it states");

    avifRGBImage rgba;
    avifRGBImageSetDefaults(&rgba, decoder->image);
    rgba.depth = out->format == OCHRE_RGBA16 ? 16 : 8;
    rgba.maxThreads = decoder->maxThreads;
    rgba.pixels = out->pixels;
    rgba.rowBytes = (uint32_t)ochre_image_level_size(out->format, out->width, 1);
    TRY(check_status(file, decoder, avifImageYUVToRGB(decoder->image, &rgba)));
    return apply_framing(file, framing_of(decoder->image), out);
}

ochre_result decode_avif(const image_file *file, ochre_image *out)
{
    avifDecoder *decoder = avifDecoderCreate();
    if (!decoder) return FAIL(file->hooks, OCHRE_ERROR_MEMORY, "%s: out of memory", file->name);
    ochre_result result = decode_with(file, decoder, out);
    avifDecoderDestroy(decoder);
    return result;
}

#else

ochre_result decode_avif(const image_file *file, ochre_image *out)
{
    (void)out;
    return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: AVIF needs a build with OCHRE_AVIF on", file->name);
}

#endif

bool looks_like_avif(const image_file *file)
{
    enum {
        FIRST_BRAND = 8
    };
    if (file->size < FIRST_BRAND || memcmp(file->bytes + 4, "ftyp", 4) != 0) return false;
    size_t end = MIN((size_t)file->bytes[2] << 8 | file->bytes[3], file->size);
    for (size_t at = FIRST_BRAND; at + 4 <= end; at += 4)
        if (memcmp(file->bytes + at, "avif", 4) == 0 || memcmp(file->bytes + at, "avis", 4) == 0) return true;
    return false;
}
