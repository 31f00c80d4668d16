#include "measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define WARM_UP_MS 100.0 /* also lets the GPU's clock rise */
#define LATENCY_MS 150.0
#define THROUGHPUT_MS 350.0
#define PROFILE_MS 50.0
#define EFFECT_MS 20.0
#define BYTES_PER_MEGABYTE 0x1p20

enum {
    MIN_FRAMES = 5,     /* in a timed phase */
    MAX_SAMPLES = 4096, /* for a median */
    MAX_GROWING_FRAMES = 16,
    EFFECT_ROUNDS = 5,
    PICTURED_LAYERS = 8,
    FRAMES_WITH_MODEL = 30, /* that count towards worst_ms, once it has been streamed */
};

typedef struct figures {
    double first_frame_ms, load_ms, bake_ms;
    double ms_per_frame, latency_ms, cpu_ms, gpu_ms;
    double worst_ms, worst_cpu_ms;
    uint32_t frames;    /* behind ms_per_frame */
    uint32_t overflows; /* seen after the warm-up */
    ochre_stats stats;  /* of the last frame before profiling */
    uint32_t pass_count;
    ochre_pass_time passes[OCHRE_MAX_PASSES];
    double effects_ms[MAX_SCENE_EFFECTS];
} figures;

typedef struct run {
    const scene_type *type;
    scene scene;
    uint32_t next_frame;
    figures figures;
} run;

static double read_clock_ms(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

double now_ms(void)
{
    return read_clock_ms(CLOCK_MONOTONIC);
}

static int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

static double median(double *samples, uint32_t count)
{
    qsort(samples, count, sizeof *samples, compare_doubles);
    return samples[count / 2];
}

/* Whether a phase that has drawn `frames` frames goes on. */
static bool continues(const run *run, uint32_t frames, double end_ms)
{
    uint32_t wanted = run->scene.options->frames;
    return wanted ? frames < wanted : frames < MIN_FRAMES || now_ms() < end_ms;
}

static ochre_result submit_frame(run *run)
{
    scene *scene = &run->scene;
    uint32_t frame = run->next_frame++;
    if (run->type->step) return run->type->step(scene, frame);
    ochre_camera camera = (run->type->camera ? run->type->camera : scene_camera)(scene, frame);
    if (scene->array.id) ochre_target_begin(scene->gfx, scene->array);
    ochre_set_camera(scene->gfx, &camera);
    if (scene->sun.color.x > 0) ochre_add_light(scene->gfx, &scene->sun);
    if (scene->batch.id) ochre_draw_batch(scene->gfx, scene->batch);
    if (run->type->draw) run->type->draw(scene, frame);
    if (scene->array.id) ochre_target_end(scene->gfx);
    return ochre_frame_end(scene->gfx);
}

static ochre_result finish_frame(run *run)
{
    OCHRE_TRY(submit_frame(run));
    return ochre_wait(run->scene.gfx);
}

static ochre_result draw_first_frame(run *run)
{
    const options *options = run->scene.options;
    double start = now_ms();
    ochre_desc desc = {
        .width = options->width,
        .height = options->height,
        .device = options->device,
        .raster = options->raster,
        .validate = options->validate,
    };
    OCHRE_TRY(ochre_create(&desc, &run->scene.gfx));
    ochre_view view = options->defaults ? ochre_view_default() : ochre_view_plain();
    view.samples = options->samples;
    view.redraw_shadows = true;
    ochre_set_view(run->scene.gfx, &view);

    double created = now_ms();
    OCHRE_TRY(run->type->create(&run->scene));
    if (run->type->bake) OCHRE_TRY(run->type->bake(&run->scene));
    OCHRE_TRY(finish_frame(run));
    run->figures.first_frame_ms = now_ms() - start;
    run->figures.load_ms = now_ms() - created;
    return OCHRE_OK;
}

static ochre_result warm_up(run *run)
{
    double end = now_ms() + WARM_UP_MS;
    for (uint32_t frames = 0; continues(run, frames, end); frames++)
        OCHRE_TRY(submit_frame(run));
    OCHRE_TRY(ochre_wait(run->scene.gfx));
    /* A frame that outgrew a pool has left work out. */
    for (uint32_t frames = 0; frames < MAX_GROWING_FRAMES && ochre_get_stats(run->scene.gfx).overflows; frames++)
        OCHRE_TRY(finish_frame(run));
    return OCHRE_OK;
}

/* Each frame is timed from the end of the one before, so the first includes the call that starts the model. */
static ochre_result time_streaming(run *run)
{
    if (!run->type->stream) return OCHRE_OK;
    figures *figures = &run->figures;
    const double start = now_ms();
    double last = start;
    double last_cpu = read_clock_ms(CLOCK_THREAD_CPUTIME_ID);
    ochre_model model;
    OCHRE_TRY(run->type->stream(&run->scene, &model));
    const uint32_t wanted = run->scene.options->frames ? run->scene.options->frames : FRAMES_WITH_MODEL;
    for (uint32_t frames_with_model = 0; frames_with_model < wanted;) {
        const ochre_model_status status = ochre_model_get_status(run->scene.gfx, model);
        OCHRE_TRY(status.result);
        OCHRE_TRY(submit_frame(run));
        const double now = now_ms();
        const double cpu = read_clock_ms(CLOCK_THREAD_CPUTIME_ID);
        figures->worst_ms = fmax(figures->worst_ms, now - last);
        figures->worst_cpu_ms = fmax(figures->worst_cpu_ms, cpu - last_cpu);
        last = now;
        last_cpu = cpu;
        if (status.state == OCHRE_MODEL_READY && frames_with_model++ == 0) figures->load_ms = now - start;
    }
    return warm_up(run);
}

static ochre_result time_single_frames(run *run)
{
    double latency[MAX_SAMPLES];
    double cpu[MAX_SAMPLES];
    uint32_t frames = 0;
    for (double end = now_ms() + LATENCY_MS; frames < MAX_SAMPLES && continues(run, frames, end); frames++) {
        double start = now_ms();
        OCHRE_TRY(submit_frame(run));
        double submitted = now_ms();
        OCHRE_TRY(ochre_wait(run->scene.gfx));
        latency[frames] = now_ms() - start;
        ochre_stats stats = ochre_get_stats(run->scene.gfx);
        cpu[frames] = submitted - start - stats.paced_ms;
        run->figures.overflows += stats.overflows;
    }
    run->figures.latency_ms = median(latency, frames);
    run->figures.cpu_ms = median(cpu, frames);
    return OCHRE_OK;
}

static ochre_result time_frames_in_flight(run *run)
{
    figures *figures = &run->figures;
    double start = now_ms();
    for (; continues(run, figures->frames, start + THROUGHPUT_MS); figures->frames++) {
        OCHRE_TRY(submit_frame(run));
        figures->overflows += ochre_get_stats(run->scene.gfx).overflows;
    }
    OCHRE_TRY(ochre_wait(run->scene.gfx));
    figures->ms_per_frame = (now_ms() - start) / figures->frames;
    figures->stats = ochre_get_stats(run->scene.gfx);
    figures->overflows += figures->stats.overflows;
    return OCHRE_OK;
}

/* Lowers `best_ms` to the time of a frame in flight under this view. */
static ochre_result time_view(run *run, const ochre_view *view, double *best_ms)
{
    ochre_set_view(run->scene.gfx, view);
    OCHRE_TRY(submit_frame(run));
    OCHRE_TRY(finish_frame(run));
    uint32_t frames = 0;
    double start = now_ms();
    for (; continues(run, frames, start + EFFECT_MS); frames++)
        OCHRE_TRY(submit_frame(run));
    OCHRE_TRY(ochre_wait(run->scene.gfx));
    *best_ms = fmin(*best_ms, (now_ms() - start) / frames);
    return OCHRE_OK;
}

/* The frames with and without an effect take turns, so that a drift of the clock moves both. */
static ochre_result time_effects(run *run)
{
    ochre_view base = ochre_get_view(run->scene.gfx);
    for (size_t i = 0; i < MAX_SCENE_EFFECTS && run->type->effects[i].name; i++) {
        ochre_view view = base;
        run->type->effects[i].turn_on(&view);
        double with_ms = INFINITY;
        double without_ms = INFINITY;
        for (int round = 0; round < EFFECT_ROUNDS; round++) {
            OCHRE_TRY(time_view(run, &view, &with_ms));
            OCHRE_TRY(time_view(run, &base, &without_ms));
        }
        run->figures.effects_ms[i] = with_ms - without_ms;
    }
    return OCHRE_OK;
}

static void add_pass_time(figures *figures, ochre_pass_time pass)
{
    uint32_t i = 0;
    while (i < figures->pass_count && strcmp(figures->passes[i].name, pass.name) != 0)
        i++;
    if (i < figures->pass_count)
        figures->passes[i].gpu_ms += pass.gpu_ms;
    else if (i < OCHRE_MAX_PASSES)
        figures->passes[figures->pass_count++] = pass;
}

static ochre_result time_passes(run *run)
{
    figures *figures = &run->figures;
    ochre_set_profiling(run->scene.gfx, true);
    uint32_t frames = 0;
    for (double end = now_ms() + PROFILE_MS; continues(run, frames, end); frames++) {
        OCHRE_TRY(finish_frame(run));
        ochre_stats stats = ochre_get_stats(run->scene.gfx);
        figures->gpu_ms += stats.gpu_ms;
        for (uint32_t i = 0; i < stats.pass_count; i++)
            add_pass_time(figures, stats.passes[i]);
    }
    figures->gpu_ms /= frames;
    for (uint32_t i = 0; i < figures->pass_count; i++)
        figures->passes[i].gpu_ms /= (float)frames;
    return OCHRE_OK;
}

/* The second bake finds its working memory ready. */
static ochre_result time_bake(run *run)
{
    OCHRE_TRY(run->type->bake(&run->scene));
    double start = now_ms();
    OCHRE_TRY(run->type->bake(&run->scene));
    run->figures.bake_ms = now_ms() - start;
    return OCHRE_OK;
}

static ochre_result save_picture(run *run)
{
    run->next_frame = 0;
    OCHRE_TRY(finish_frame(run));
    if (run->type->save) return run->type->save(&run->scene);
    const scene *scene = &run->scene;
    if (!scene->array.id) return ochre_save_image(scene->gfx, scene->options->picture);
    ochre_image layers;
    ochre_region first = {.layer_count = scene->options->n < PICTURED_LAYERS ? 0 : PICTURED_LAYERS};
    OCHRE_TRY(ochre_texture_read(scene->gfx, ochre_get_attachment(scene->gfx, scene->array, OCHRE_ATTACHMENT_COLOR),
                                 &first, &layers));
    ochre_result result = ochre_image_save(NULL, &layers, scene->options->picture);
    ochre_image_free(&layers);
    return result;
}

static void print_string(const char *text)
{
    putchar('"');
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == '"' || *at == '\\')
            printf("\\u%04x", *at);
        else
            putchar(*at);
    }
    putchar('"');
}

static void print_effects(const run *run)
{
    double total_ms = 0;
    for (size_t i = 0; i < MAX_SCENE_EFFECTS && run->type->effects[i].name; i++) {
        printf(",\"%s_us\":%.1f", run->type->effects[i].name, 1e3 * run->figures.effects_ms[i]);
        total_ms += run->figures.effects_ms[i];
    }
    if (run->type->effects[0].name) printf(",\"effects_us\":%.1f", 1e3 * total_ms);
}

static ochre_result print_figures(run *run)
{
    const options *options = run->scene.options;
    const figures *figures = &run->figures;
    printf("{\"renderer\":\"ochre\",\"scene\":\"%s\",\"n\":%u,\"size\":\"%ux%u\",\"device\":", run->type->name,
           options->n, options->width, options->height);
    print_string(ochre_get_device(run->scene.gfx)->name);
    if (run->type->loads_file) {
        const char *slash = strrchr(options->file, '/');
        printf(",\"file\":");
        print_string(slash ? slash + 1 : options->file);
    }
    printf(",\"raster\":\"%s\",\"shadows\":%s", raster_name(options->raster), options->no_shadows ? "false" : "true");
    printf(",\"frames\":%u,\"ms_per_frame\":%.4f,\"latency_ms\":%.4f,\"cpu_ms\":%.4f,\"gpu_ms\":%.4f", figures->frames,
           figures->ms_per_frame, figures->latency_ms, figures->cpu_ms, figures->gpu_ms);
    printf(",\"gpu_memory_mb\":%.0f,\"first_frame_ms\":%.0f",
           ceil((double)figures->stats.gpu_memory_bytes / BYTES_PER_MEGABYTE), figures->first_frame_ms);
    if (run->type->loads_file) printf(",\"load_ms\":%.1f", figures->load_ms);
    if (run->type->stream) printf(",\"worst_ms\":%.2f,\"worst_cpu_ms\":%.2f", figures->worst_ms, figures->worst_cpu_ms);
    print_effects(run);
    if (run->type->bake) printf(",\"bake_ms\":%.1f", figures->bake_ms);
    printf(",\"instances_drawn\":%u,\"lights\":%u,\"shadow_redraws\":%u,\"overflows\":%u,\"passes\":{",
           figures->stats.instances_drawn, figures->stats.lights, figures->stats.shadow_redraws, figures->overflows);
    for (uint32_t i = 0; i < figures->pass_count; i++) {
        if (i) putchar(',');
        print_string(figures->passes[i].name);
        printf(":%.4f", figures->passes[i].gpu_ms);
    }
    putchar('}');
    ochre_result result = run->type->report ? run->type->report(&run->scene) : OCHRE_OK;
    puts("}");
    return result;
}

static ochre_result run_phases(run *run)
{
    OCHRE_TRY(draw_first_frame(run));
    OCHRE_TRY(warm_up(run));
    OCHRE_TRY(time_streaming(run));
    OCHRE_TRY(time_single_frames(run));
    OCHRE_TRY(time_frames_in_flight(run));
    OCHRE_TRY(time_effects(run));
    OCHRE_TRY(time_passes(run));
    if (run->type->bake) OCHRE_TRY(time_bake(run));
    if (run->figures.stats.lights_refused) {
        complain("%s: %u lights were dropped", run->type->name, run->figures.stats.lights_refused);
        return OCHRE_ERROR_LIMIT;
    }
    if (run->figures.overflows) complain("%s: warning: a pool overflowed in a timed frame", run->type->name);
    if (run->scene.options->picture) OCHRE_TRY(save_picture(run));
    return print_figures(run);
}

static ochre_result warm_caches(run *run)
{
    OCHRE_TRY(draw_first_frame(run));
    return time_streaming(run);
}

static bool with_run(const scene_type *type, const options *given, ochre_result (*body)(run *run))
{
    options options = *given;
    if (!options.width) options.width = type->width ? type->width : DEFAULT_WIDTH;
    if (!options.height) options.height = type->height ? type->height : DEFAULT_HEIGHT;
    run run = {.type = type, .scene.options = &options};
    ochre_result result = body(&run);
    if (type->destroy) type->destroy(&run.scene);
    free(run.scene.state);
    ochre_destroy(run.scene.gfx);
    return result == OCHRE_OK;
}

bool measure(const scene_type *type, const options *options)
{
    return with_run(type, options, run_phases);
}

bool rehearse(const scene_type *type, const options *options)
{
    return with_run(type, options, warm_caches);
}
