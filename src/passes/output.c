#include "passes/effects.h"

gpu_image *pass_output(frame *frame, chain *chain)
{
    if (frame->settings.antialiasing == OCHRE_ANTIALIASING_FXAA && !frame->false_colors) {
        /* It can go ahead of the waiting steps, which make no stairs, but not ahead of a stage. */
        if (chain->kernel.code) chain_resolve(frame, chain);
        chain->kernel.code = &shader_fxaa_comp;
    }
    gpu_image *picture = frame_picture(frame);
    bool dithers = frame->settings.dither && !frame->false_colors;
    chain_run(frame->gpu, chain, picture, frame->is_linear ? 0 : CHAIN_ENCODE | (dithers ? CHAIN_DITHER : 0));
    frame_time(frame, "output");
    return picture;
}
