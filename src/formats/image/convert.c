#include "formats/image/convert.h"

#include "base/common.h"
#include "base/half.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/report.h"
#include "formats/image/texels.h"

#include <ochre/math.h>

#include <float.h>

enum {
    BAND_COUNT = 64,
};

typedef struct conversion {
    const ochre_image *source;
    uint16_t *halves;
    uint16_t *half_from_srgb; /* for each value of 16 bits */
    float band_peaks[BAND_COUNT];
    float peak, inverse_scale;
} conversion;

static size_t band_start(const conversion *job, uint32_t band)
{
    return (size_t)job->source->width * job->source->height * band / BAND_COUNT;
}

static void convert_srgb_band(void *user, uint32_t band)
{
    const conversion *job = user;
    size_t end = band_start(job, band + 1) * 4;
    for (size_t i = band_start(job, band) * 4; i < end; i += 4) {
        for (size_t channel = 0; channel < 3; channel++)
            job->halves[i + channel] = job->half_from_srgb[image_deep(job->source, i + channel)];
        job->halves[i + 3] = half_from_float(1);
    }
}

static bool convert_srgb(const ochre_hooks *hooks, conversion *job)
{
    job->half_from_srgb = NEW(hooks, uint16_t, UINT16_MAX + 1);
    if (!job->half_from_srgb) return false;
    size_t step = job->source->format == OCHRE_RGBA16 ? 1 : UINT16_MAX / UINT8_MAX;
    for (size_t code = 0; code <= UINT16_MAX; code += step)
        job->half_from_srgb[code] = half_from_float(ochre_srgb_to_linear((float)code / UINT16_MAX));
    parallel_for(hooks, BAND_COUNT, convert_srgb_band, job);
    memory_free(hooks, job->half_from_srgb);
    return true;
}

static inline float read_value(const ochre_image *image, size_t index)
{
    if (image->format == OCHRE_RGBA32F) return ((const float *)image->pixels)[index];
    return float_from_half(((const uint16_t *)image->pixels)[index]);
}

static void find_band_peak(void *user, uint32_t band)
{
    conversion *job = user;
    float peak = 0;
    size_t end = band_start(job, band + 1) * 4;
    for (size_t i = band_start(job, band) * 4; i < end; i += 4) {
        for (size_t channel = 0; channel < 3; channel++) {
            float value = read_value(job->source, i + channel);
            if (value > peak && value <= FLT_MAX) peak = value;
        }
    }
    job->band_peaks[band] = peak;
}

static void convert_float_band(void *user, uint32_t band)
{
    const conversion *job = user;
    size_t end = band_start(job, band + 1) * 4;
    for (size_t i = band_start(job, band) * 4; i < end; i += 4) {
        for (size_t channel = 0; channel < 3; channel++) {
            float value = read_value(job->source, i + channel);
            job->halves[i + channel] = value > 0 ? half_from_float(MIN(value, job->peak) * job->inverse_scale) : 0;
        }
        job->halves[i + 3] = half_from_float(1);
    }
}

static void convert_floats(const ochre_hooks *hooks, conversion *job)
{
    parallel_for(hooks, BAND_COUNT, find_band_peak, job);
    for (uint32_t band = 0; band < BAND_COUNT; band++)
        job->peak = MAX(job->peak, job->band_peaks[band]);
    while (job->peak * job->inverse_scale > HALF_MAX)
        job->inverse_scale /= 2;
    parallel_for(hooks, BAND_COUNT, convert_float_band, job);
}

ochre_result image_to_linear_half(const ochre_hooks *hooks, const ochre_image *source, ochre_image *out, float *scale)
{
    *out = (ochre_image){0};
    *scale = 1;
    bool is_float = source->format == OCHRE_RGBA16F || source->format == OCHRE_RGBA32F;
    if (!source->pixels || (!is_float && !format_is_integer_rgba(source->format)))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT,
                    "a panorama needs pixels in OCHRE_RGBA8, OCHRE_RGBA16, OCHRE_RGBA16F or OCHRE_RGBA32F");
    TRY(image_allocate(hooks, OCHRE_RGBA16F, source->width, source->height, out));

    conversion job = {.source = source, .halves = out->pixels, .inverse_scale = 1};
    if (is_float) {
        convert_floats(hooks, &job);
    } else if (!convert_srgb(hooks, &job)) {
        ochre_image_free(out);
        return OCHRE_ERROR_MEMORY;
    }
    *scale = 1 / job.inverse_scale;
    return OCHRE_OK;
}

ochre_result ochre_image_premultiply(const ochre_hooks *hooks, ochre_image *image)
{
    if (!image || !image->pixels || (image->format != OCHRE_RGBA16F && image->format != OCHRE_RGBA32F))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT,
                    "ochre_image_premultiply: it needs pixels in OCHRE_RGBA16F or OCHRE_RGBA32F");
    image->has_straight_alpha = false;
    if (image->format == OCHRE_RGBA32F) {
        float *values = image->pixels;
        for (size_t i = 0; i < image_size(image) / sizeof *values; i += 4)
            for (size_t channel = 0; channel < 3; channel++)
                values[i + channel] *= values[i + 3];
        return OCHRE_OK;
    }
    uint16_t(*texels)[4] = image->pixels;
    size_t count = image_size(image) / sizeof *texels;
    for (size_t i = 0; i < count; i++) {
        float alpha = float_from_half(texels[i][3]);
        for (size_t channel = 0; channel < 3 && alpha != 1; channel++)
            texels[i][channel] = half_from_float(float_from_half(texels[i][channel]) * alpha);
    }
    return OCHRE_OK;
}
