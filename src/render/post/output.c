#include "render/post/post.h"

gpu_image *picture_image(const frame *frame, const char *name, gpu_extent size)
{
    return frame_image(frame, name, frame->is_linear ? GPU_RGBA16F : GPU_RGBA8, size);
}

/* Whether no pass has asked for the light, and all that waits is the tone mapper that the light kernel has too. */
static bool light_can_finish(const frame *frame, const chain *pending)
{
    const chain_args *steps = &pending->args.chain;
    return pending->light && pending->light->shade && !pending->kernel.code && steps->word_count == 1 &&
           steps->words[0] == (STEP_TONEMAP | frame->imaging.tonemap << STEP_OPERAND_SHIFT);
}

void pass_output(const frame *frame, chain *pending, picture *out)
{
    bool is_scene = frame->imaging.show == OCHRE_ATTACHMENT_COLOR;
    if (frame->imaging.antialiasing == OCHRE_ANTIALIASING_FXAA && is_scene) {
        /* It can go ahead of the waiting steps, which make no stairs, but not ahead of a stage. */
        if (pending->kernel.code) chain_resolve(frame, pending);
        pending->kernel.code = &shader_fxaa_comp;
    }
    out->image = picture_image(frame, "picture", frame->size);
    if (light_can_finish(frame, pending)) {
        /* That kernel stores no light where the background shows. */
        if (!(frame->features & FEATURE_BACKDROP) && !scene_has_volumetric_fog(frame->scene))
            chain_add_step(frame, &out->light, STEP_MASK, pending->light->gbuffer->depth, NULL, 0);
        pending->light->shade(frame, pending->light, out->image);
        return;
    }
    if (pending->light) light_image(frame, pending->light);
    bool dithers = frame->imaging.dither && is_scene;
    chain_run(frame->gpu, pending, out->image, frame->is_linear ? 0 : CHAIN_ENCODE | (dithers ? CHAIN_DITHER : 0));
    frame_time(frame, "output");
}

gpu_image *picture_light(gpu *gpu, const picture *picture)
{
    if (chain_is_empty(&picture->light)) return picture->light.source;
    gpu_image_desc desc = {GPU_RGBA16F, picture->light.source->desc.size, 1, GPU_WRITABLE};
    gpu_image *image = gpu_scratch_image(gpu, "light to read", &desc);
    chain_run(gpu, &picture->light, image, 0);
    return image;
}

gpu_image *pass_upscale(const frame *frame, gpu_image *picture, gpu_extent shown)
{
    if (shown.width == frame->size.width && shown.height == frame->size.height) return picture;
    gpu_image *result = picture_image(frame, "shown picture", shown);
    upscale_args args = {
        gpu_read(frame->gpu, picture), gpu_write(frame->gpu, result), {shown.width, shown.height}, !frame->is_linear};
    gpu_dispatch(frame->gpu, (gpu_kernel){&shader_upscale_comp}, gpu_tile_groups(shown), &args, sizeof args);
    frame_time(frame, "upscale");
    return result;
}
