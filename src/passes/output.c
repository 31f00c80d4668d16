#include "passes/effects.h"

gpu_image *pass_output(frame *frame, chain *chain)
{
    if (frame->settings.antialiasing == OCHRE_ANTIALIASING_FXAA) {
        /* It can go ahead of the waiting steps, which make no stairs, but not ahead of a stage. */
        if (chain->kernel.code) chain_resolve(frame, chain);
        chain->kernel.code = &shader_fxaa_comp;
    }
    gpu_image *picture = frame_image(frame, "picture", GPU_RGBA8, frame->size);
    chain_run(frame->gpu, chain, picture, CHAIN_ENCODE | (frame->settings.dither ? CHAIN_DITHER : 0));
    frame_time(frame, "output");
    return picture;
}
