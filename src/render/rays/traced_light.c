/* Makes the frame's light from its paths, or by the user's ray shader. */
#include "render/rays/paths.h"

#include <string.h>

enum {
    SHADER_RAYS_A_PIXEL = 4 /* a guess */
};

/* The first round only prepares. The last smooths what the wide ones leave. */
static const uint32_t STRIDES[] = {0, 1, 2, 4, 8, 16, 32, 1};

static void run_on_pixels(const frame *frame, gpu_kernel kernel, const denoise_args *args)
{
    gpu_barrier(frame->gpu);
    gpu_dispatch(frame->gpu, kernel, gpu_tile_groups(frame->size), args, sizeof *args);
}

/* Leaves the result in the sources. */
static void denoise(const frame *frame, denoise_args *args)
{
    static const char *const names[2][FILTERED_CHANNELS] = {{"matte light", "gloss"},
                                                            {"filtered matte light", "filtered gloss"}};
    gpu_image *guides = frame_image(frame, "guides", GPU_RGBA32U, frame->size);
    for (uint32_t round = 0; round < COUNT_OF(STRIDES); round++) {
        gpu_image *results[FILTERED_CHANNELS];
        for (int channel = 0; channel < FILTERED_CHANNELS; channel++) {
            results[channel] = frame_image(frame, names[round % 2][channel], GPU_RGBA16F, frame->size);
            args->results[channel] = gpu_write(frame->gpu, results[channel]);
        }
        args->guides = round ? gpu_read(frame->gpu, guides) : gpu_write(frame->gpu, guides);
        args->stride = STRIDES[round];
        run_on_pixels(frame, (gpu_kernel){round ? &shader_denoise_comp : &shader_denoise_start_comp}, args);
        for (int channel = 0; channel < FILTERED_CHANNELS; channel++)
            args->sources[channel] = results[channel]->texture_index;
    }
    frame_time(frame, "denoise");
}

static void run_ray_shader(const frame *frame, const gpu_code *code, gpu_image *light)
{
    gpu *gpu = frame->gpu;
    const uint32_t pixels = ray_pixel_count(frame);
    const uint32_t runs = divide_up(pixels, rays_at_once(gpu));
    gpu_buffer *cursors = gpu_scratch_buffer(gpu, "counts of rays", runs * sizeof(uint32_t));
    gpu_barrier(gpu);
    frame_clear(frame, cursors, runs * sizeof(uint32_t));
    /* It cannot stop for a custom shader, and sees such a surface's maps instead. */
    gpu_kernel kernel = search_kernel(frame, code);
    kernel.features =
        (kernel.features & ~(FEATURE_CUSTOM | FEATURE_TRANSMISSION)) | (frame->features & FEATURE_MANY_CAMERAS);
    ray_shader_args args = {cursors->address};
    memcpy(args.parameters, frame->imaging.tracing.parameters, sizeof args.parameters);
    for (; args.first < pixels; args.first += args.count, args.cursor += sizeof(uint32_t)) {
        args.count = MIN(rays_at_once(gpu), pixels - args.first);
        args.result = gpu_write(gpu, light);
        run_search(frame, kernel, (uint64_t)args.count * SHADER_RAYS_A_PIXEL, &args, sizeof args);
    }
    frame_time(frame, "ray shader");
}

void pass_traced_light(const frame *frame, const visibility *visibility, const paths *paths, scene_light *light)
{
    bool has_wires = frame->load->features & FEATURE_SPREAD && !paths->shader;
    if (has_wires) light_image(frame, light);
    light->shade = NULL;
    if (paths->shader) {
        run_ray_shader(frame, paths->shader, light->image);
        return;
    }
    denoise_args args = {paths->sums->address, has_wires ? visibility->cameras.target->address : 0};
    if (!frame->imaging.tracing.unbiased && !frame->is_meter) denoise(frame, &args);
    args.results[0] = gpu_write(frame->gpu, light->image);
    run_on_pixels(frame, frame_kernel(frame, &shader_path_resolve_comp, 0), &args);
    frame_time(frame, "traced light");
}
