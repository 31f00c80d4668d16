#include "base/common.h"
#include "formats/image/codecs.h"

#if OCHRE_WEBP
#include <webp/decode.h>

static ochre_result check_status(const image_file *file, VP8StatusCode status)
{
    switch (status) {
    case VP8_STATUS_OK: return OCHRE_OK;
    case VP8_STATUS_OUT_OF_MEMORY: return FAIL(file->hooks, OCHRE_ERROR_MEMORY, "%s: out of memory", file->name);
    case VP8_STATUS_NOT_ENOUGH_DATA: return FAIL_DAMAGED(file, "WebP", CAUSE_TRUNCATED);
    default: return FAIL_DAMAGED(file, "WebP", "the bitstream is not valid");
    }
}

ochre_result decode_webp(const image_file *file, ochre_image *out)
{
    WebPDecoderConfig config = {0};
    TRY(check_status(file, WebPGetFeatures(file->bytes, file->size, &config.input)));
    if (config.input.has_animation)
        return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: an animated WebP is not supported", file->name);
    out->format = OCHRE_RGBA8;
    out->width = config.input.width;
    out->height = config.input.height;
    TRY(image_allocate_for_file(file, out));

    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){
        .rgba = out->pixels,
        .stride = config.input.width * 4,
        .size = ochre_image_level_size(OCHRE_RGBA8, out->width, out->height),
    };
    return check_status(file, WebPDecode(file->bytes, file->size, &config));
}

#else

ochre_result decode_webp(const image_file *file, ochre_image *out)
{
    (void)out;
    return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: WebP needs a build with OCHRE_WEBP on", file->name);
}

#endif
