/* The one place that orders the passes. */
#include "base/half.h"
#include "frame/renderer.h"
#include "passes/effects.h"
#include "passes/passes.h"
#include "resources/effect_list.h"

_Static_assert(sizeof(frame_constants) <= GPU_CONSTANTS_SIZE, "the uniform block is too small");

static void draw_surfaces(frame *frame, gbuffer *gbuffer)
{
    pass_billboards(frame);
    pass_deform(frame);
    pass_sky(frame);
    pass_clusters(frame);
    pass_cull(frame);
    pass_raster(frame);
    if (frame->pyramid) pass_pyramid(frame);
    if (frame->pyramid && frame->constants.early_rule != EARLY_ALL) {
        pass_cull_late(frame);
        pass_raster_late(frame);
    }
    pass_ties(frame);
    *gbuffer = pass_surface(frame);
    pass_decals(frame, gbuffer);
    pass_attachments(frame, gbuffer);
    gbuffer->occlusion = pass_occlusion(frame, gbuffer);
}

static gpu_image *light_scene(frame *frame, gbuffer *gbuffer)
{
    pass_light(frame, gbuffer, NULL);
    pass_light_volumes(frame, gbuffer);
    pass_reflections(frame, gbuffer);
    pass_finish(frame, gbuffer);
    pass_resolve(frame, gbuffer);
    gpu_image *light = pass_layers(frame, gbuffer);
    pass_layer_attachments(frame);
    pass_particles(frame, gbuffer, light);
    return light;
}

/* Whether every pass between the lighting and the tone mapper would do nothing, and none comes after. */
static bool ends_with_lighting(const frame *frame, const gbuffer *gbuffer)
{
    const ochre_view *view = &frame->settings;
    return view->lighting == OCHRE_LIGHTING_CLUSTERS && view->reflections.strength == 0 && !gbuffer->tile_shaders &&
           frame->samples == 1 && !frame_has(frame, BIN_LAYERS) && !frame_has(frame, BIN_MARKS) &&
           frame->context->queue.particles.count == 0 && view->antialiasing == OCHRE_ANTIALIASING_NONE &&
           !frame->canvas.takes_effects && !view->occlusion.show && !view->show && effects_only_map_tones(view) &&
           !frame->is_linear;
}

/* It goes just before the last dispatch over the frame, and shares its barrier. */
static void send_report(frame *frame, gpu_address report)
{
    gpu_copy_to_host(frame->gpu, report, frame->constants.counters, sizeof(frame_counters));
}

static void finish_at_once(frame *frame, const gbuffer *gbuffer, gpu_address report, picture *out)
{
    *out = (picture){frame_picture(frame), {.kernel = frame_kernel(frame, NULL, 0), .source = gbuffer->light}};
    if (!(frame->features & FEATURE_BACKDROP)) chain_add_step(frame, &out->light, STEP_MASK, gbuffer->depth, NULL, 0);
    send_report(frame, report);
    pass_light(frame, gbuffer, out->image);
}

static void finish_in_steps(frame *frame, gbuffer *gbuffer, gpu_address report, picture *out)
{
    gpu_image *light = light_scene(frame, gbuffer);
    pass_marks(frame, light);
    chain pending = {.kernel = frame_kernel(frame, NULL, 0), .source = light};
    pass_temporal(frame, &pending, gbuffer);
    if (frame->canvas.takes_effects) pass_canvas(frame, &frame->canvas, chain_resolve(frame, &pending));
    run_stack(frame, &pending, gbuffer, &out->light);
    send_report(frame, report);
    out->image = pass_output(frame, &pending);
}

static void set_constants(frame *frame)
{
    const ochre_context *gfx = frame->context;
    frame_constants *constants = &frame->constants;
    ochre_color color = frame->settings.background;
    float alpha = CLAMP(color.a, 0, 1);
    float most = frame->is_linear ? HALF_MAX : 1;
    constants->background = (vec4){CLAMP(color.r, 0, most) * alpha, CLAMP(color.g, 0, most) * alpha,
                                   CLAMP(color.b, 0, most) * alpha, alpha};
    constants->counters = frame_upload(frame, "counters", NULL, sizeof(frame_counters))->address;
    constants->detail_error = frame->settings.lod_error;
    constants->exposure = frame->settings.exposure;
    constants->time = gfx->time;
    constants->texture_version =
        gfx->texture_version + (frame->load->holes_are_drawn ? (uint32_t)gfx->renderer->frame_number : 0);
    constants->number = (uint32_t)gfx->renderer->frame_number;
    for (int i = 0; i < BUDGET_COUNT; i++)
        constants->budget_marks[i] = frame->budgets[i].limit / 4 * 3;
}

static ochre_result prepare(frame *frame)
{
    gpu *gpu = frame->gpu;
    set_constants(frame);
    TRY(prepare_scene(frame));
    TRY(prepare_hiding(frame));
    TRY(prepare_lights(frame));
    TRY(prepare_sky(frame));
    prepare_probes(frame);
    gpu_set_constants(gpu, &frame->constants,
                      offsetof(frame_constants, cascades) + frame->cascade_count * sizeof(shadow_lookup));
    frame_time(frame, "upload");
    return OCHRE_OK;
}

ochre_result render_frame(frame *frame, gpu_address report, picture *out)
{
    TRY(prepare(frame));
    TRY(prepare_canvas(frame, &frame->context->queue.canvas, &frame->canvas));
    gbuffer gbuffer;
    draw_surfaces(frame, &gbuffer);
    if (ends_with_lighting(frame, &gbuffer))
        finish_at_once(frame, &gbuffer, report, out);
    else
        finish_in_steps(frame, &gbuffer, report, out);
    if (!frame->canvas.takes_effects) pass_canvas(frame, &frame->canvas, out->image);
    return OCHRE_OK;
}

ochre_result render_light(frame *frame, gpu_image **light)
{
    TRY(prepare(frame));
    gbuffer gbuffer;
    draw_surfaces(frame, &gbuffer);
    *light = light_scene(frame, &gbuffer);
    return OCHRE_OK;
}

ochre_result render_surfaces(frame *frame, gbuffer *gbuffer)
{
    TRY(prepare(frame));
    draw_surfaces(frame, gbuffer);
    return OCHRE_OK;
}

bool render_was_whole(const frame *frame)
{
    if (gpu_end_attempt(frame->gpu)) return true;
    if (frame->shadow_atlas) shadow_atlas_undo(frame->shadow_atlas);
    frame->output->sky.hash = 0;
    return false;
}
