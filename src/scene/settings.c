/* The camera and the view's settings. */
#include "base/sized.h"
#include "resources/checks.h"
#include "resources/context.h"
#include "scene/effect_checks.h"
#include "scene/scene.h"
#include "scene/tracing.h"

#include <ochre/target.h>

#include <math.h>
#include <ochre/shader.h>

scene_settings settings_default(uint32_t width, uint32_t height, uint32_t layer_count)
{
    return (scene_settings){
        .width = width,
        .height = height,
        .layer_count = layer_count,
        .camera = {.position = {0, 0, 5}},
        .view = ochre_view_default(),
        .imaging = ochre_view_default(),
        .ambient = {0.3f, 0.3f, 0.3f},
    };
}

uvec2 settings_rendered_size(const scene_settings *settings)
{
    float scale = settings->imaging.render_scale > 0 ? settings->imaging.render_scale : 1;
    return (uvec2){(uint32_t)ceilf((float)settings->width * scale), (uint32_t)ceilf((float)settings->height * scale)};
}

ochre_vec2 settings_distances(const scene_settings *settings, ochre_vec3 point)
{
    ochre_vec2 range = {INFINITY, 0};
    for (uint32_t i = 0; i < settings_camera_count(settings); i++) {
        float distance = ochre_vec3_distance(settings_camera(settings, i).position, point);
        range = ochre_v2(MIN(range.x, distance), MAX(range.y, distance));
    }
    return range;
}

void ochre_get_size(const ochre_context *gfx, uint32_t *width, uint32_t *height)
{
    *width = gfx->scene->settings.width;
    *height = gfx->scene->settings.height;
}

/* What is queued has been measured from the present origin, and nothing says whether it was meant for the next. */
static bool may_take(ochre_context *gfx, const char *function, const ochre_camera *camera, origin_choice origin)
{
    const scene_settings *settings = &gfx->scene->settings;
    const scene_settings next = {.camera = *camera, .origin = origin, .frames_origin = settings->frames_origin};
    if (ochre_dvec3_is_zero(ochre_dvec3_sub(settings_origin(&next), settings_origin(settings))) ||
        !queue_has_places(&gfx->scene->queue))
        return true;
    frame_report(gfx, OCHRE_ERROR_ARGUMENT,
                 "%s is ignored: it would move the scene's origin under the draws or lights that are queued; call it "
                 "before them",
                 function);
    return false;
}

static bool stand_as_before(const scene_settings *settings, const ochre_camera *cameras, uint32_t count)
{
    bool is_same = count == settings_camera_count(settings);
    for (uint32_t i = 0; is_same && i < count; i++) {
        const ochre_camera *old = i ? &settings->more_cameras.items[i - 1] : &settings->camera;
        is_same = ochre_vec3_equal(old->position, cameras[i].position) &&
                  ochre_dvec3_is_zero(ochre_dvec3_sub(old->origin, cameras[i].origin));
    }
    return is_same;
}

static void take_cameras(ochre_context *gfx, const char *function, const ochre_camera *cameras, uint32_t count)
{
    scene_settings *settings = &gfx->scene->settings;
    if (!may_take(gfx, function, cameras, settings->origin)) return;
    if (count > 1 && !ARRAY_RESERVE(&gfx->hooks, &settings->more_cameras, count - 1)) {
        frame_check(gfx, OCHRE_ERROR_MEMORY);
        return;
    }
    bool have_moved = !stand_as_before(settings, cameras, count);
    settings->camera = cameras[0];
    settings->more_cameras.count = count - 1;
    for (uint32_t i = 1; i < count; i++)
        settings->more_cameras.items[i - 1] = cameras[i];
    if (have_moved) choices_repeat(gfx);
}

void ochre_set_camera(ochre_context *gfx, const ochre_camera *camera)
{
    const char *problem = ochre_camera_problem(camera);
    if (problem)
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_set_camera: %s", problem);
    else
        take_cameras(gfx, __func__, camera, 1);
}

void ochre_set_cameras(ochre_context *gfx, const ochre_camera *cameras, uint32_t count)
{
    uint32_t layer_count = gfx->scene->is_bake ? 1 : gfx->scene->settings.layer_count;
    if (!cameras || count == 0 || count > layer_count) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: %u cameras were given, and what is being drawn takes from 1 to %u",
                     __func__, cameras ? count : 0, layer_count);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        const char *problem = ochre_camera_problem(&cameras[i]);
        if (!problem) continue;
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: camera %u: %s", __func__, i, problem);
        return;
    }
    take_cameras(gfx, __func__, cameras, count);
}

ochre_camera ochre_get_camera(const ochre_context *gfx)
{
    return gfx->scene->settings.camera;
}

void ochre_set_origin(ochre_context *gfx, const ochre_dvec3 *origin)
{
    if (origin && !dvec3_is_finite(*origin)) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: the origin is not finite", __func__);
        return;
    }
    origin_choice choice = {origin != NULL, origin ? *origin : (ochre_dvec3){0}};
    if (may_take(gfx, __func__, &gfx->scene->settings.camera, choice)) gfx->scene->settings.origin = choice;
}

ochre_dvec3 ochre_get_origin(const ochre_context *gfx)
{
    return settings_origin(&gfx->scene->settings);
}

void ochre_cut_camera(ochre_context *gfx)
{
    gfx->scene->settings.has_cut = true;
}

void ochre_view_init_plain(ochre_view *view, size_t size)
{
    const ochre_view defaults = {
        .background = {0, 0, 0, 1},
        .exposure = 1,
        .lod_error = 1,
        .bloom.threshold = 1,
        .grade = {1, 1},
        .lut.strength = 1,
    };
    SIZED_WRITE(view, size, defaults);
}

void ochre_view_init(ochre_view *view, size_t size)
{
    ochre_view defaults = ochre_view_plain();
    defaults.antialiasing = OCHRE_ANTIALIASING_FXAA;
    defaults.occlusion.strength = 0.6f;
    defaults.dither = true;
    SIZED_WRITE(view, size, defaults);
}

static const char *reflections_problem(const ochre_reflections *reflections)
{
    if (!is_within(reflections->strength, 0, 1)) return "reflections.strength is not from 0 to 1";
    if (!is_within(reflections->roughness_limit, 0, 1)) return "reflections.roughness_limit is not from 0 to 1";
    if (!(reflections->distance >= 0)) return "reflections.distance is negative or not a number";
    if (reflections->steps > OCHRE_MAX_REFLECTION_STEPS) return "reflections.steps is past OCHRE_MAX_REFLECTION_STEPS";
    return NULL;
}

static const char *inspection_problem(const ochre_inspection *inspect)
{
    if (!is_length(inspect->wireframe)) return "inspect.wireframe is negative or not finite";
    if (!is_length(inspect->grid_spacing)) return "inspect.grid_spacing is negative or not finite";
    if (!ochre_vec3_is_finite(inspect->grid_origin)) return "inspect.grid_origin is not finite";
    if (inspect->channel > 3) return "inspect.channel is past 3";
    if (!is_length(inspect->depth_range[1] - inspect->depth_range[0]))
        return "inspect.depth_range is reversed or not finite";
    return NULL;
}

static const char *view_problem(const ochre_view *view)
{
    if (!is_length(view->exposure)) return "the exposure is negative or not finite";
    if (!color_is_finite(view->background)) return "the background colour is not finite";
    if (!is_sample_count(view->samples)) return "samples is not 1, 2, 4 or 8";
    if (view->render_scale != 0 && !is_within(view->render_scale, 0.25f, 1))
        return "the render_scale is not from 0.25 to 1";
    if (!is_length(view->lod_error)) return "the lod_error is negative or not finite";
    if ((unsigned)view->occlusion_culling > OCHRE_OCCLUSION_CULLING_NEVER)
        return "the occlusion_culling is not one of the enumeration";
    if ((unsigned)view->lighting > OCHRE_LIGHTING_VOLUMES) return "the lighting is not an ochre_lighting";
    if ((unsigned)view->show >= OCHRE_ATTACHMENT_COUNT) return "show is not an ochre_attachment";
    return reflections_problem(&view->reflections);
}

void ochre_set_view(ochre_context *gfx, const ochre_view *view)
{
    ochre_view whole;
    const char *problem = SIZED_COMPLETE(&view, &whole, ochre_view_default());
    if (!problem) problem = view_problem(view);
    if (!problem) problem = inspection_problem(&view->inspect);
    if (!problem) problem = effects_problem(gfx, view);
    if (!problem) problem = tracing_problem(&gfx->resources, view);
    if (problem) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_set_view: %s", problem);
        return;
    }
    gfx->scene->settings.view = *view;
    gfx->scene->settings.imaging = imaging_of(view);
}

void ochre_copy_view(const ochre_context *gfx, ochre_view *view, size_t size)
{
    SIZED_WRITE(view, size, gfx->scene->settings.view);
}

void ochre_set_time(ochre_context *gfx, float seconds)
{
    if (isfinite(seconds))
        gfx->time = seconds;
    else
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_set_time: the time is not finite");
}
