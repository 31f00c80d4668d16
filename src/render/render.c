/* The one place that orders the passes. */
#include "render/render.h"

#include "base/half.h"
#include "render/sway.h"
#include "render/tiles/tiles.h"
#include "render/views.h"
#include "scene/tracing.h"

_Static_assert(sizeof(frame_constants) <= GPU_CONSTANTS_SIZE, "the uniform block is too small");

static void start_constants(frame *frame, const camera_group *group)
{
    const world *world = frame->world;
    const scene_queue *queue = &frame->scene->queue;
    ochre_color color = frame->imaging.background;
    float alpha = CLAMP(color.a, 0, 1);
    float most = frame->is_linear ? HALF_MAX : 1;
    uint32_t number = (uint32_t)world->desc.frame_number;
    frame->constants = (frame_constants){
        .background = {CLAMP(color.r, 0, most) * alpha, CLAMP(color.g, 0, most) * alpha,
                       CLAMP(color.b, 0, most) * alpha, alpha},
        .meshes = world->meshes,
        .materials = world->materials,
        .extras = world->extras,
        .segments = world->segments,
        .segment_count = world->segment_count,
        .chunk_count = world->chunk_count,
        .counters = gpu_scratch_upload(frame->gpu, "counters", NULL, sizeof(frame_counters))->address,
        .picture_size = frame_whole_view(frame)->size,
        .camera_count = group->count,
        .sample_count = frame->samples,
        .pixel_count = (uint32_t)frame_pixel_count(frame),
        .detail_error = frame->imaging.lod_error,
        .exposure = frame->imaging.exposure,
        .time = world->desc.time,
        .texture_version = frame->resources->texture_version + (frame->load->holes_are_drawn ? number : 0),
        .layer_bits = queue->has_layers || queue->has_first_person ? LAYER_FIRST_PERSON | (LAYER_COUNT - 1) : 0,
        .number = number,
        .least_alpha = group->least_alpha,
    };
    for (int i = 0; i < BUDGET_COUNT; i++)
        frame->constants.budget_marks[i] = frame->pools.budgets.of[i].limit / 4 * 3;
}

static void start_frame(const world *world, const camera_group *group, const budgets *budgets, frame *out)
{
    view *views = group->views;
    for (uint32_t i = 0; i < group->count; i++) {
        views[i].offset = ochre_vec3_sub(views[i].origin, views[0].origin);
        views[i].first_texel = i * views->size.x * views->size.y;
    }
    *out = (frame){
        .gpu = world->desc.resources->gpu,
        .resources = world->desc.resources,
        .world = world,
        .scene = world->desc.scene,
        .load = &world->desc.scene->queue.load,
        .imaging = group->imaging,
        .size = {views->size.x, views->size.y, group->count},
        .views = views,
        .tile = group->tile,
        .focus = group->focus,
        .is_linear = group->is_linear,
        .is_meter = group->is_meter,
        .pools = {*budgets, group->is_exact},
    };
    out->samples = render_samples(out->gpu, group->imaging.samples, frame_pixel_count(out));
    out->features = out->load->features | (group->count > 1 ? FEATURE_MANY_CAMERAS : 0) |
                    (out->samples > 1 ? FEATURE_MULTISAMPLED : 0) | (group->tile ? FEATURE_TILED : 0);
    /* Volumes reach one layer only, and clusters give the same picture. */
    if (group->count * out->samples > 1) out->imaging.lighting = OCHRE_LIGHTING_CLUSTERS;
    static const workload NOTHING;
    if (imaging_is_traced(&out->imaging) && !paths_need_raster(out, &group->attachments)) out->load = &NOTHING;
    fragments_raise_budgets(out);
    start_constants(out, group);
}

static ochre_result prepare_canvas(const camera_group *group, recording *out)
{
    const frame *frame = &out->frame;
    return canvas_prepare(frame, &frame->world->desc.scene->queue.canvas,
                          scene_is_flat(frame->scene) ? frame->views : &group->shown, &out->canvas);
}

/* Many pictures that are each finished at once would keep much memory for nothing. */
static path_history *history_of_paths(const camera_group *group, const render_history *history)
{
    if (!history->temporal) return NULL;
    const ochre_tracing *tracing = &group->imaging.tracing;
    bool is_kept =
        imaging_is_traced(&group->imaging) && !(group->is_one_of_many && tracing->samples >= tracing->sample_limit);
    return is_kept ? &history->temporal->paths : NULL;
}

static live_history *history_of_live_light(const camera_group *group, const render_history *history)
{
    bool is_kept = history->temporal && imaging_is_live(&group->imaging) && !group->imaging.live.still && !group->tile;
    return is_kept ? &history->temporal->live : NULL;
}

static gpu_extent shown_size(const camera_group *group)
{
    return (gpu_extent){group->shown.size.x, group->shown.size.y, group->count};
}

const frame *recording_last_frame(const recording *recording)
{
    return recording->enlarged.frame.gpu ? &recording->enlarged.frame : &recording->frame;
}

static ochre_result prepare(const camera_group *group, const render_history *history, light_plan *plan, recording *out)
{
    frame *frame = &out->frame;
    if (history->choices) frame->choices = *history->choices;
    gpu_extent resolved = scene_is_upscaled(frame->scene) ? shown_size(group) : frame->size;
    if (history->temporal) TRY(motion_prepare(frame, group->previous_views, resolved, history->temporal, &out->motion));
    TRY(visibility_prepare(frame, history->occlusion, &out->visibility));
    TRY(lights_prepare(frame, plan, history->shadows, history->sky, &out->lights));
    distance_fog_prepare(frame);
    if (group->goal != RENDER_SURFACES) out->fog = froxels_prepare(frame, &out->lights);
    if (group->goal <= RENDER_LIGHT) out->fragments = fragments_prepare(frame);
    if (group->goal != RENDER_SURFACES) out->particle_order = particles_prepare(frame);
    if (out->fragments.fragments) frame->constants.temporal.fragments = out->fragments.fragments->address;
    if (group->goal <= RENDER_LIGHT) sway_prepare(frame, &out->fragments, &out->motion);
    if (imaging_is_traced(&frame->imaging) && group->goal <= RENDER_LIGHT)
        TRY(paths_prepare(frame, plan, history->trees, history_of_paths(group, history), &out->paths));
    if (imaging_is_live(&frame->imaging) && group->goal != RENDER_SURFACES)
        TRY(live_prepare(frame, &out->motion, &out->lights, history->trees, history_of_live_light(group, history),
                         &out->live));
    TRY(exposure_prepare(frame, history->temporal ? &history->temporal->exposure : NULL, &out->metering));
    if (group->tile)
        tile_prepare(frame);
    else if (group->goal == RENDER_PICTURE)
        TRY(prepare_canvas(group, out));
    gpu_set_constants(frame->gpu, &frame->constants,
                      offsetof(frame_constants, cascades) + out->lights.shadows.cascade_count * sizeof(shadow_lookup));
    frame_time(frame, "upload");
    return OCHRE_OK;
}

static void rasterise_opaque(frame *frame, const visibility *visibility, const draw_list *casters)
{
    pass_raster(frame, visibility, casters);
    if (visibility->pyramid) pass_pyramid(frame, visibility);
    if (!has_late_round(frame, visibility)) return;
    pass_cull_late(frame, visibility);
    pass_raster_late(frame, visibility);
}

static void send_report(const frame *frame, gpu_address report)
{
    gpu_copy_to_host(frame->gpu, report, frame->constants.counters, sizeof(frame_counters));
}

/* Comes after the last pass that could outgrow a pool: the CPU waits only this far, and the GPU stays busy with the
 * rest. */
static ochre_result send_checkpoint(const camera_group *group, recording *out)
{
    if (out->checkpoint || !group->report || !(out->frame.pools.to_check || group->must_check)) return OCHRE_OK;
    send_report(&out->frame, group->report->address);
    TRY(gpu_submit(out->frame.gpu));
    out->checkpoint = gpu_last_submission(out->frame.gpu);
    return OCHRE_OK;
}

/* The first sight of much glass is likely to outgrow its pools, so the rest of that frame waits to hear. */
static ochre_result try_first_pools(const camera_group *group, recording *out)
{
    const budgets *used = &out->frame.pools.budgets;
    if (!(out->frame.pools.untried & 1u << BUDGET_FRAGMENT_BLOCKS)) return OCHRE_OK;
    TRY(send_checkpoint(group, out));
    TRY(gpu_wait(out->frame.gpu, out->checkpoint));
    const frame_counters *report = group->report->mapped;
    budgets next = *used;
    out->is_cut_short = budgets_follow(&next, used, report->demands).can_do_better;
    return OCHRE_OK;
}

/* Then the first checkpoint would come too soon. */
static bool checks_after_shadows(const camera_group *group, const recording *out)
{
    return out->lights.shadows.casters.wanted_tiles &&
           (group->must_check || out->frame.pools.to_check & 1u << BUDGET_SHADOW_DRAWS);
}

static ochre_result draw_wanted_shadows(const camera_group *group, recording *out)
{
    frame *frame = &out->frame;
    const draw_list *casters = &out->lights.shadows.casters;
    if (!casters->wanted_tiles) return OCHRE_OK;
    /* These only set bits, so they run side by side, and one barrier stands for their declarations. */
    pass_particles_want_shadows(frame, out->particle_order, &out->lights);
    pass_fragments_want_shadows(frame, &out->visibility, &out->fragments);
    pass_want_shadows(frame, &out->gbuffer, &out->lights);
    pass_fog_wants_shadows(frame, &out->gbuffer, &out->lights, &out->fog);
    gpu_barrier(frame->gpu);
    frame_time(frame, "shadow tiles");
    pass_cull_casters(frame, casters);
    if (checks_after_shadows(group, out)) {
        out->checkpoint = 0;
        TRY(send_checkpoint(group, out));
    }
    pass_raster_casters(frame, &out->visibility, casters);
    return OCHRE_OK;
}

static void run_effects(const post_inputs *inputs, chain *pending, recording *out)
{
    const frame *frame = recording_last_frame(out);
    pass_exposure(frame, pending, &out->metering);
    if (out->canvas.takes_effects && !imaging_shows_data(&frame->imaging))
        pass_canvas(frame, &out->canvas, chain_resolve(frame, pending));
    pass_stack(frame, pending, inputs, &out->picture.light);
}

static void show_picture(const camera_group *group, recording *out)
{
    const frame *frame = recording_last_frame(out);
    out->picture.image = pass_upscale(frame, out->picture.image, shown_size(group));
    if (!out->canvas.takes_effects) pass_canvas(frame, &out->canvas, out->picture.image);
}

static void finish_picture(const camera_group *group, const post_inputs *inputs, recording *out)
{
    const frame *frame = &out->frame;
    chain pending = chain_start(frame, &out->light);
    const post_inputs *rendered = inputs;
    if (out->motion.resolved && scene_is_upscaled(frame->scene)) {
        chain_resolve(frame, &pending);
        pass_enlarge(frame, rendered, &out->enlarged);
        frame = &out->enlarged.frame;
        inputs = &out->enlarged.inputs;
    }
    pass_temporal(frame, &pending, rendered);
    pass_show_data(frame, &pending, inputs);
    if (group->goal == RENDER_PICTURE)
        run_effects(inputs, &pending, out);
    else
        out->light.image = chain_resolve(frame, &pending);
    /* Just before the last dispatch over the frame, it shares that one's barrier. */
    send_report(frame, group->final_report);
    if (group->goal != RENDER_PICTURE) return;
    pass_output(frame, &pending, &out->picture);
    if (!group->tile) show_picture(group, out);
}

static ochre_result trace_light(const camera_group *group, recording *out)
{
    const frame *frame = &out->frame;
    const paths *paths = &out->paths;
    bool has_new_paths = paths->next.samples > paths->first_sample;
    if (has_new_paths || paths->shader) pass_ray_trees(frame, &paths->trees);
    if (has_new_paths) pass_light_trees(frame, &paths->lights);
    if (has_new_paths) TRY(pass_paths(frame, paths, group->progress));
    pass_traced_light(frame, &out->visibility, paths, &out->light);
    return OCHRE_OK;
}

static live_results find_live_light(const recording *out)
{
    const frame *frame = &out->frame;
    const live *live = &out->live;
    pass_ray_trees(frame, &live->trees);
    pass_light_trees(frame, &live->lights);
    for (uint32_t i = 0; i < live->round_count; i++) {
        live_round round = live_round_of(live, i);
        pass_fragments_want_cells(frame, &out->visibility, &out->fragments, round.number);
        pass_bounces(frame, live, &out->gbuffer, round);
        if (round.is_warm_up) continue;
        pass_accumulate(frame, live, &out->visibility, &out->motion, &out->gbuffer, round);
        pass_live_shadows(frame, live, &out->visibility, &out->motion, &out->gbuffer, round);
    }
    pass_note_poses(frame, live);
    return pass_live_filter(frame, live);
}

static ochre_result end_with_light(recording *out)
{
    light_image(&out->frame, &out->light);
    return OCHRE_OK;
}

ochre_result render_record(const world *world, const camera_group *group, const render_history *history,
                           light_plan *plan, recording *out)
{
    *out = (recording){0};
    frame *frame = &out->frame;
    const visibility *visibility = &out->visibility;
    const lights *lights = &out->lights;
    const motion *motion = &out->motion;
    fragment_pool *fragments = &out->fragments;
    start_frame(world, group, history->budgets, frame);
    TRY(prepare(group, history, plan, out));

    pass_billboards(frame);
    pass_sky(frame, lights);
    pass_clusters(frame, lights);
    pass_clear_fragments(frame, fragments);
    pass_cull(frame, visibility, &lights->shadows.casters);
    bool checks_later = checks_after_shadows(group, out);
    if (!checks_later && !frame_has(frame, BIN_TRANSPARENT) && !(frame->pools.to_check & 1 << BUDGET_TASKS))
        TRY(send_checkpoint(group, out));
    rasterise_opaque(frame, visibility, &lights->shadows.casters);
    pass_count_fragments(frame, visibility, fragments);
    if (!checks_later) TRY(send_checkpoint(group, out));
    TRY(try_first_pools(group, out));
    if (out->is_cut_short) return OCHRE_OK;

    out->gbuffer = pass_surface(frame, visibility);
    /* Nothing needs them yet, so here they share the barriers of the passes on either side. */
    pass_list_fragments(frame, visibility, fragments);
    pass_decals(frame, &out->gbuffer);
    TRY(draw_wanted_shadows(group, out));
    if (group->goal == RENDER_SURFACES) return OCHRE_OK;
    pass_sway(frame, visibility, &out->gbuffer);
    gpu_image *false_colors = pass_attachments(frame, visibility, motion, &out->gbuffer, &group->attachments);

    pass_fog(frame, &out->gbuffer, lights, &out->fog);
    gpu_image *occlusion = pass_occlusion(frame, &out->gbuffer);
    const live_results live = imaging_is_live(&frame->imaging) ? find_live_light(out) : (live_results){0};
    pass_weigh_fragments(frame, visibility, lights, fragments);
    scene_light *light = &out->light;
    *light = pass_light(&out->gbuffer, lights, occlusion);
    light->is_kept = group->keeps_light;
    light->live = live;
    pass_light_volumes(frame, light);
    if (group->goal == RENDER_UNREFLECTED_LIGHT) return end_with_light(out);
    pass_reflections(frame, light);
    pass_finish(frame, visibility, light);
    pass_resolve(frame, visibility, light);
    if (group->goal == RENDER_OPAQUE_LIGHT) return end_with_light(out);

    pass_composite(frame, visibility, fragments, light);
    pass_sway_fragments(frame, visibility, fragments);
    pass_transparent_attachments(frame, visibility, motion, fragments->lists, fragments->fragments,
                                 &group->attachments);
    if (imaging_is_traced(&frame->imaging)) TRY(trace_light(group, out));
    pass_particles(frame, out->particle_order, motion, fragments, light);
    if (group->goal == RENDER_LIGHT) return end_with_light(out);

    pass_guides(frame, visibility, false_colors, light);
    pass_marks(frame, visibility, light);
    const post_inputs inputs = {visibility,           motion,    &out->gbuffer, fragments->lists,
                                fragments->fragments, occlusion, false_colors};
    finish_picture(group, &inputs, out);
    return OCHRE_OK;
}

void render_ray_trees(const world *world, view *camera, hardware_trees *hardware, frame *out)
{
    const budgets unused = budgets_first();
    start_frame(world, &(camera_group){.imaging.exposure = 1, .count = 1, .views = camera}, &unused, out);
    out->constants.camera = *camera;
    ray_trees trees;
    rays_prepare(out, hardware, &trees);
    gpu_set_constants(out->gpu, &out->constants, offsetof(frame_constants, cascades));
    pass_billboards(out);
    pass_ray_trees(out, &trees);
}

ochre_result render_join_tiles(const camera_group *group, gpu_image *image, recording *last)
{
    frame *frame = &last->frame;
    last->gbuffer = (gbuffer){frame->tile->survey->depth, frame->tile->survey->thin};
    tile_widen(frame);
    TRY(prepare_canvas(group, last));
    gpu_set_constants(frame->gpu, &frame->constants, offsetof(frame_constants, cascades));
    last->picture = (picture){image};
    if (group->goal == RENDER_BEFORE_EFFECTS) {
        last->light = (scene_light){image};
        chain pending = chain_start(frame, &last->light);
        run_effects(&(post_inputs){.gbuffer = &last->gbuffer}, &pending, last);
        pass_output(frame, &pending, &last->picture);
    }
    if (image) show_picture(group, last);
    return OCHRE_OK;
}

void render_commit(const recording *recording, const render_history *history)
{
    const frame *frame = &recording->frame;
    for (int i = 0; i < BUDGET_COUNT; i++) {
        budget_raise(history->budgets, i, frame->pools.budgets.of[i].limit);
        history->budgets->of[i].checked_bound = frame->pools.budgets.of[i].checked_bound;
    }
    shadow_atlas_commit(history->shadows, !frame->imaging.redraw_shadows);
    if (recording->lights.new_sky) sky_commit(&recording->lights, history->sky);
    if (recording->visibility.pyramid) occlusion_culling_commit(frame, history->occlusion);
    temporal_history *temporal = history->temporal;
    if (!temporal || (frame->tile && !frame->tile->is_final)) return;
    temporal->committed = recording->motion.next;
    temporal->exposure.committed = recording->metering.next;
    if (temporal->paths.sums == recording->paths.sums)
        temporal->paths.committed = recording->paths.next;
    else
        path_history_free(frame->gpu, &temporal->paths);
    if (temporal->live.memory.cells == recording->live.memory.cells)
        temporal->live.committed = recording->live.next;
    else
        live_history_free(frame->gpu, &temporal->live);
}
