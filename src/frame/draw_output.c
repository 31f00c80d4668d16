/* Draws an output's scene through its cameras, in groups of as many as can be drawn together. */
#include "frame/renderer.h"
#include "render/views.h"
#include "resources/attachment.h"
#include "scene/effect_list.h"
#include "scene/tracing.h"

/* A group's working memory is about 50 bytes for each of these. */
#define GROUP_SAMPLES (1u << 25)

/* Cameras that are drawn together share a sky, so their altitudes may differ by only this share of the air's height. */
#define SHARED_ALTITUDES 0.0025f

/* What an output has learnt of its pools' needs goes stale when it rests for this long. */
#define TRUSTED_FRAMES 60

static float mean_focus(const scene_settings *settings, uint32_t first, uint32_t count)
{
    float sum = 0;
    for (uint32_t i = first; i < first + count; i++)
        sum += ochre_vec3_distance(settings_camera(settings, i).position, settings_camera(settings, i).target);
    return sum / (float)count;
}

static bool all_share_shadows(const output *output, uint32_t size)
{
    for (uint32_t first = 0; first < output->views.count; first += size) {
        uint32_t together = MIN(size, output->views.count - first);
        float focus = mean_focus(&output->scene.settings, first, together);
        if (!shadows_suit_all(&output->scene.queue, output->views.items + first, together, focus)) return false;
    }
    return true;
}

static uint32_t wanted_samples(const output *output)
{
    const ochre_view *imaging = &output->scene.settings.imaging;
    return imaging_is_traced(imaging) ? 1 : MAX(output->desc.samples, imaging->samples);
}

static bool ignore_the_same(const output *output)
{
    for (uint32_t i = 1; i < output->views.count; i++)
        if (output->views.items[i].ignored_layers != output->views.items->ignored_layers) return false;
    return true;
}

static bool share_a_sky(const output *output)
{
    const scene *scene = &output->scene;
    const float most = SHARED_ALTITUDES * scene->settings.sky.atmosphere.height;
    for (uint32_t i = 1; most > 0 && i < output->views.count; i++) {
        ochre_vec3 way = ochre_vec3_sub(output->views.items[i].origin, output->views.items->origin);
        if (fabsf(ochre_vec3_dot(way, scene->queue.daylight.up)) > most) return false;
    }
    return true;
}

/* `fitting` is how many the working memory would hold. */
static uint32_t group_size(const ochre_context *gfx, const output *output, uint64_t fitting)
{
    uint32_t count = output->views.count;
    /* Live light's cache is made round one camera. */
    if (count <= 1 || output->desc.one_by_one || imaging_is_live(&output->scene.settings.imaging)) return 1;
    /* A ray does not say which camera it comes from. */
    if (imaging_is_traced(&output->scene.settings.imaging) && !ignore_the_same(output)) return 1;
    /* The CPU places a canvas for one camera. */
    if (canvas_count(&output->scene.queue.canvas)) return 1;
    if (!share_a_sky(output)) return 1;

    uint32_t pixels = output->views.items->size.x * output->views.items->size.y;
    uint32_t samples = render_samples(gfx->gpu, wanted_samples(output), pixels);
    uint32_t most = (uint32_t)MIN(GROUP_SAMPLES / samples / pixels, fitting);
    uint32_t groups = divide_up(count, render_cameras_at_once(&gfx->resources, &output->scene, samples, most));
    bool has_shadow_maps = !imaging_is_traced(&output->scene.settings.imaging);
    while (has_shadow_maps && groups < count && !all_share_shadows(output, divide_up(count, groups)))
        groups *= 2;
    return divide_up(count, groups);
}

/* It sees just what is shown, even if rounding has given the size another shape. */
static view view_at_size(const scene_settings *settings, uint32_t index, uvec2 size)
{
    ochre_camera camera = settings_camera(settings, index);
    bool is_scaled = size.x != settings->width || size.y != settings->height;
    if (is_scaled && camera.aspect == 0) camera.aspect = (float)settings->width / (float)settings->height;
    return view_from_camera(&camera, size.x, size.y);
}

static void rescale(const ochre_context *gfx, output *output)
{
    gpu_drop_idle_images(gfx->gpu);
    for (uint32_t i = 0; i < output->histories.count; i++)
        temporal_history_rescale(&output->histories.items[i]);
}

/* A cut or a resize leaves no camera a past. Returns through `follows` whether there was neither. */
static ochre_result move_cameras(const ochre_context *gfx, output *output, bool *follows)
{
    const ochre_hooks *hooks = &gfx->hooks;
    scene_settings *settings = &output->scene.settings;
    uint32_t count = settings_camera_count(settings);
    if (!ARRAY_RESERVE(hooks, &output->views, count) || !ARRAY_RESERVE(hooks, &output->previous_views, count))
        return OCHRE_ERROR_MEMORY;

    view *views = output->views.items;
    uvec2 size = settings_rendered_size(settings);
    *follows = output->views.count && !settings->has_cut && output->shown_size.x == settings->width &&
               output->shown_size.y == settings->height;
    output->shown_size = (uvec2){settings->width, settings->height};
    if (*follows && (views->size.x != size.x || views->size.y != size.y)) rescale(gfx, output);
    uint32_t with_past = *follows ? output->views.count : 0;
    if (with_past != count) output_forget_pictures(output);
    ochre_dvec3 origin = settings_origin(settings);
    for (uint32_t i = 0; i < with_past; i++)
        views[i].origin = dvec3_move(views[i].origin, ochre_dvec3_sub(output->origin, origin));
    output->origin = origin;
    if (!*follows) output->first_origin = origin;

    for (uint32_t i = 0; i < count; i++) {
        view now = view_at_size(settings, i, size);
        output->previous_views.items[i] = i < with_past ? views[i] : now;
        views[i] = now;
    }
    output->views.count = output->previous_views.count = count;
    settings->has_cut = false;
    return OCHRE_OK;
}

static bool same_tiles(const tiling *a, const tiling *b)
{
    return a->count == b->count && a->tile_size.x == b->tile_size.x && a->tile_size.y == b->tile_size.y &&
           a->step.x == b->step.x && a->step.y == b->step.y;
}

/* Into groups of cameras, or into tiles of each. */
static void divide_work(const ochre_context *gfx, output *output)
{
    const picture_desc picture = {&gfx->resources, &output->scene, output->views.items->size,
                                  render_samples(gfx->gpu, wanted_samples(output), 1),
                                  .keeps_light = output == &gfx->renderer->screen};
    uint64_t each = picture_working_bytes(&picture);
    memory_allowance allowance = allow_memory(gfx, output, each * output->views.count);
    tiling tiling = tiling_plan(&picture, allowance);
    uint32_t size = tiling.count ? 1 : group_size(gfx, output, allowance.most / each);
    bool is_recut = !same_tiles(&tiling, &output->tiling);
    if (is_recut) gpu_drop_idle_images(gfx->gpu);
    if (is_recut || size != output->group_size) output_forget_pictures(output);
    output->tiling = tiling;
    output->group_size = size;
}

static ochre_result prepare_output(ochre_context *gfx, output *output)
{
    uint64_t frame_number = gfx->renderer->frame_number;
    for (int which = 0; which < OCHRE_ATTACHMENT_COUNT; which++)
        if (pool_get(&gfx->resources.textures, output->attachments[which].id)) TRY(output_attach(gfx, output, which));

    divide_work(gfx, output);
    uint32_t histories = divide_up(output->views.count, output->group_size) * MAX(output->tiling.count, 1);
    while (output->histories.count > histories)
        temporal_history_free(gfx->gpu, &output->histories.items[--output->histories.count]);
    while (output->histories.count < histories)
        if (!ARRAY_PUSH(&gfx->hooks, &output->histories, (temporal_history){0})) return OCHRE_ERROR_MEMORY;

    for (int i = 0; i < BUDGET_COUNT && frame_number - output->last_frame > TRUSTED_FRAMES; i++)
        output->budgets.of[i].checked_bound = 0;
    output->last_frame = frame_number;
    return OCHRE_OK;
}

/* All but which cameras it has. */
static camera_group describe_groups(const ochre_context *gfx, const output *output, bool follows)
{
    camera_group group = {
        .imaging = output->scene.settings.imaging,
        .is_linear = output->desc.format != OCHRE_TARGET_SRGB,

        .keeps_light = output == &gfx->renderer->screen,
        .is_exact = gfx->renderer->is_exact || output->is_read || !follows,
    };
    group.imaging.samples = wanted_samples(output);
    for (int which = 0; which < OCHRE_ATTACHMENT_COUNT; which++) {
        const texture *texture = pool_get(&gfx->resources.textures, output->attachments[which].id);
        group.attachments.images[which] = texture ? texture->image : NULL;
    }
    return group;
}

static void hand_over(ochre_context *gfx, const output *output, const recording *drawn, uint32_t first_camera)
{
    if (output == &gfx->renderer->screen) {
        gfx->renderer->picture = drawn->picture;
        gfx->renderer->constants = recording_last_frame(drawn)->constants;
        if (drawn->picture.light.source) renderer_drop_spilt_light(gfx);
    }
    if (output->window) gpu_show(gfx->gpu, output->window, drawn->picture.image);
    const texture *color = pool_get(&gfx->resources.textures, output->attachments[OCHRE_ATTACHMENT_COLOR].id);
    if (!color) return;
    uint32_t cameras = drawn->frame.size.layers;
    gpu_image *picture = drawn->picture.image;
    if (picture)
        attachment_copy(
            gfx->gpu, color, picture, (uvec2){0},
            (gpu_region){0, 0, 0, picture->desc.size.width, picture->desc.size.height, first_camera, cameras});
    attachment_publish(gfx->gpu, color, first_camera, cameras, drawn->frame.constants.background.w < 1);
    frame_time(&drawn->frame, "publish");
}

static ochre_result draw_cameras(ochre_context *gfx, output *output, const world *world, camera_group *group,
                                 uint32_t first, group_check *check)
{
    renderer *renderer = gfx->renderer;
    pending_frame *pending = &renderer->pending[renderer->slot];
    const scene_settings *settings = &output->scene.settings;
    group->count = MIN(output->group_size, output->views.count - first);
    group->views = output->views.items + first;
    group->previous_views = output->previous_views.items + first;
    group->shown = view_at_size(settings, first, (uvec2){settings->width, settings->height});
    group->focus = mean_focus(settings, first, group->count);
    group->attachments.first_layer = first;
    group->progress = progress_part(renderer->progress, output->views.count - first - group->count, group->count,
                                    output->views.count);
    group->is_one_of_many = output->histories.count > 1;
    group->final_report = pending->reports->address + pending->groups.count * sizeof(frame_counters);

    const render_history history = {
        .budgets = &output->budgets,
        .shadows = output_is_shown(output) ? &output->shadows : &renderer->shared_shadows,
        .sky = &output->sky,
        .trees = &renderer->trees,
        .choices = &output->choices,
        .occlusion = &output->occlusion,
        .temporal = &output->histories.items[(size_t)first / output->group_size * MAX(output->tiling.count, 1)],
    };
    recording drawn;
    TRY(output->tiling.count ? draw_tiles(gfx, output, world, group, &history, check, &drawn)
                             : draw_group(renderer, world, group, &history, check, &drawn));
    if (!drawn.checkpoint) output->unchecked_frame = output->last_frame;
    pending_add(pending, output->handle, group, &drawn);
    hand_over(gfx, output, &drawn, first);
    return OCHRE_OK;
}

ochre_result draw_output(ochre_context *gfx, output *output)
{
    renderer *renderer = gfx->renderer;
    bool follows;
    if (output->handle.id) TRY(origin_watch_settle(&gfx->hooks, &output->scene));
    scene_settle_daylight(&gfx->resources, &output->scene);
    if (!imaging_is_traced(&output->scene.settings.imaging)) scene_add_panoramas_sun(&gfx->resources, &output->scene);
    sightings_turn(&output->scene.sightings);
    output->scene.sightings.has_attachment =
        pool_get(&gfx->resources.textures, output->attachments[OCHRE_ATTACHMENT_MOTION].id);
    TRY(move_cameras(gfx, output, &follows));
    TRY(prepare_output(gfx, output));
    camera_group group = describe_groups(gfx, output, follows);

    const world_desc desc = {
        .resources = &gfx->resources,
        .scene = &output->scene,
        .time = gfx->time,
        .previous_time = follows ? output->time : gfx->time,
        .origin_drift = ochre_dvec3_sub(output->origin, output->first_origin),
        .frame_number = renderer->frame_number,
        .most_cameras = output->group_size,
        .needs_motion = imaging_needs_motion(&group.imaging) || group.attachments.images[OCHRE_ATTACHMENT_MOTION],
        .timer = renderer->is_profiling ? &renderer->timer : NULL,
        .notes = imaging_uses_rays(&group.imaging) ? &renderer->notes : NULL,
    };
    output->time = gfx->time;
    world world;
    TRY(world_make(&desc, &world));

    /* A texture shows its first layer. That is written last, so that every camera sees the same picture in it. */
    group_check check = {0};
    for (uint32_t i = divide_up(output->views.count, output->group_size); i-- > 0;)
        TRY(draw_cameras(gfx, output, &world, &group, i * output->group_size, &check));
    renderer->pending[renderer->slot].stats.waits += check.waits;
    return OCHRE_OK;
}
