/* Each lobe's samples fall as its density says, by Pearson's chi-squared test. */
#include "scatter.h"

#include "base/common.h"
#include "resources/context.h"
#include "shared/scene.h"
#include "support/stage.h"

#include <math.h>
#include <string.h>

static const uint32_t WORDS[] =
#include "test_scatter.comp.inc"
    ;

static const gpu_code CODE = {"scatter.comp", WORDS, sizeof WORDS};

enum {
    BINS = BINS_A_SIDE * BINS_A_SIDE,
    POINTS = BIN_POINTS * BIN_POINTS,
    SAMPLES = BINS * POINTS,
};

typedef struct tally {
    uint32_t counts[BINS];
    float chances[BINS][POINTS];
} tally;

static void run_kernel(ochre_context *gfx, scatter_args args, gpu_buffer *buffer)
{
    const frame_constants constants = {.ambient.reflectance_table = gfx->resources.reflectance_table->texture_index};
    memset(buffer->mapped, 0, sizeof(tally));
    gpu_set_constants(gfx->gpu, &constants, sizeof constants);
    args.counts = gpu_write_buffer(gfx->gpu, buffer);
    args.chances = args.counts + offsetof(tally, chances);
    const uint32_t lobes =
        FEATURE_LOBES | FEATURE_CLEARCOAT | FEATURE_SHEEN | FEATURE_RARE_LOBES | FEATURE_TRANSMISSION;
    gpu_dispatch(gfx->gpu, (gpu_kernel){&CODE, lobes}, (gpu_extent){BINS, 1, 1}, &args, sizeof args);
    assert_ok(gpu_submit(gfx->gpu));
    assert_ok(gpu_wait(gfx->gpu, gpu_last_submission(gfx->gpu)));
}

/* In standard deviations above its mean. Bins that expect few samples are pooled. */
static double chi_squared(const tally *tally)
{
    const double few = 10;
    double sum = 0;
    double degrees = 1;
    double pooled_count = 0;
    double pooled_expected = 0;
    for (int bin = 0; bin < BINS; bin++) {
        double expected = 0;
        for (int point = 0; point < POINTS; point++)
            expected += (double)SAMPLES * tally->chances[bin][point];
        if (expected < few) {
            pooled_count += tally->counts[bin];
            pooled_expected += expected;
            continue;
        }
        sum += pow(tally->counts[bin] - expected, 2) / expected;
        degrees++;
    }
    assert_true(degrees > 30);
    sum += pow(pooled_count - pooled_expected, 2) / fmax(pooled_expected, few);
    return (sum - degrees) / sqrt(2 * degrees);
}

static void samples_follow_the_density(void **state)
{
    ochre_context *gfx = ((stage *)*state)->gfx;
    const scatter_args lobes[] = {
        {.roughness = 0.5f},
        {.metallic = 1, .roughness = 0.35f},
        {.metallic = 1, .roughness = 1},
        {.metallic = 1, .roughness = 0.4f, .anisotropy = 0.8f},
        {.metallic = 1, .roughness = 0.8f, .clearcoat = 1},
        {.roughness = 0.6f, .sheen = 0.8f},
        {.roughness = 0.6f, .diffuse_transmission = 0.6f},
        {.roughness = 0.5f, .transmission = 0.8f},
        {.roughness = 0.7f, .transmission = 1, .glass_kind = 1},
        {.roughness = 0.6f, .transmission = 1, .glass_kind = 2},
    };
    gpu_buffer *buffer;
    assert_ok(gpu_buffer_create(gfx->gpu, sizeof(tally), GPU_HOST, &buffer));
    for (size_t i = 0; i < 3 * COUNT_OF(lobes); i++) {
        scatter_args args = lobes[i / 3];
        args.cosine = 0.95f - 0.35f * (float)(i % 3);
        run_kernel(gfx, args, buffer);
        double deviations = chi_squared(buffer->mapped);
        if (!(deviations < 4)) fail_msg("lobe %zu at a cosine of %g is off by %g", i / 3, args.cosine, deviations);
    }
    gpu_buffer_release(gfx->gpu, buffer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {stage_test(samples_follow_the_density)};
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
