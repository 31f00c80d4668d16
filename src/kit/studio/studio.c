#include "kit/studio/studio.h"

#include "base/common.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/sized.h"
#include "kit/studio/light_rig.h"
#include "kit/studio/metering.h"
#include "kit/studio/passes.h"
#include "kit/studio/shot_camera.h"
#include "resources/checks.h"

#include <ochre/stream.h>
#include <ochre/view.h>

static const uint32_t STILL_SAMPLES = 4;
static const uint32_t STILL_PATHS = 64;
static const uint32_t WINDOW_PATHS = 1024;         /* after which a window can rest */
static const float OCCLUSION_RADIUS_SHARE = 0.08f; /* of the model's diagonal */
static const float LEAST_FILL_SHARE = 0.25f;       /* of the rig's usual light, beside bright lights of the model's */
static const uint8_t BACKDROP_SRGB[3] = {86, 90, 98};

void ochre_studio_scene_init(ochre_studio_scene *scene, size_t size)
{
    const ochre_studio_scene defaults = {.yaw = ochre_radians(DEFAULT_YAW_DEGREES),
                                         .pitch = ochre_radians(DEFAULT_PITCH_DEGREES)};
    SIZED_WRITE(scene, size, defaults);
}

void ochre_studio_desc_init(ochre_studio_desc *desc, size_t size)
{
    const ochre_studio_desc defaults = {0};
    SIZED_WRITE(desc, size, defaults);
}

ochre_result ochre_studio_set_panorama(ochre_studio *studio, const ochre_image *panorama)
{
    ochre_environment environment;
    TRY(panorama ? ochre_environment_create(studio->gfx, panorama, NULL, &environment)
                 : light_rig_create(studio->gfx, &environment));
    ochre_environment_destroy(studio->gfx, studio->environment);
    studio->environment = environment;
    studio->has_panorama = panorama != NULL;
    return OCHRE_OK;
}

static ochre_result pose(ochre_studio *studio, float time, bool meters)
{
    const subject *subject = &studio->subject;
    if (!subject->contents) return OCHRE_OK;
    meters |= subject_clip(subject, time) != subject_clip(subject, studio->time);
    if (meters) TRY(meter_lights(subject, time, &studio->metered_scale));
    TRY(subject_pose(subject, subject->player, time));
    ochre_model_options parts = subject_framed_parts(subject, subject->player);
    studio->bounds = ochre_model_bounds_with(studio->gfx, subject->model, &parts);
    studio->time = time;
    return OCHRE_OK;
}

static ochre_result set_subject(ochre_studio *studio, const ochre_studio_desc *desc, ochre_model model)
{
    subject next;
    ochre_result result = subject_open(&next, studio->gfx, desc, model);
    subject_close(result == OCHRE_OK ? &studio->subject : &next);
    TRY(result);
    studio->subject = next;
    studio->scene = next.contents ? ochre_studio_scene_default() : *desc->scene;
    studio->scene_sky = (ochre_environment){0};
    studio->bounds = studio->framing.bounds = studio->scene.bounds;
    studio->framing.yaw = studio->scene.yaw;
    studio->framing.pitch = studio->scene.pitch;
    studio->framing.is_measured = false;
    studio->ground.is_current = false;
    studio->metered_scale = 1;
    if (studio->scene.create) TRY(studio->scene.create(studio->gfx, studio->scene.user, &studio->scene_sky));
    return pose(studio, NAN, true);
}

ochre_result ochre_studio_set_asset(ochre_studio *studio, const ochre_asset *asset)
{
    if (!asset) return FAIL(ochre_get_hooks(studio->gfx), OCHRE_ERROR_ARGUMENT, "%s: the asset is null", __func__);
    ochre_studio_desc desc = studio->desc;
    desc.asset = asset;
    return set_subject(studio, &desc, (ochre_model){0});
}

ochre_result ochre_studio_stream_model(ochre_studio *studio, const char *path, const ochre_asset_options *options,
                                       ochre_model *out)
{
    ochre_model_desc desc = subject_model_desc(studio->desc.compress_textures, ochre_get_device(studio->gfx)->software);
    return ochre_model_stream(studio->gfx, path, options, &desc, out);
}

ochre_result ochre_studio_set_model(ochre_studio *studio, ochre_model model)
{
    if (!ochre_model_contents(studio->gfx, model))
        return FAIL(ochre_get_hooks(studio->gfx), OCHRE_ERROR_ARGUMENT, "%s: the model is destroyed or not ready",
                    __func__);
    return model.id == studio->subject.model.id ? OCHRE_OK : set_subject(studio, &studio->desc, model);
}

ochre_result ochre_studio_set_variant(ochre_studio *studio, const char *variant)
{
    studio->framing.is_measured = studio->ground.is_current = false;
    return subject_set_variant(&studio->subject, variant);
}

ochre_result ochre_studio_set_clip(ochre_studio *studio, const char *clip)
{
    uint32_t before = studio->subject.clip;
    TRY(subject_set_clip(&studio->subject, clip));
    if (studio->subject.clip == before) return OCHRE_OK;
    studio->framing.is_measured = false;
    return pose(studio, studio->time, true);
}

ochre_result ochre_studio_set_framed_times(ochre_studio *studio, const float *times, uint32_t count)
{
    return framing_set_times(&studio->framing, ochre_get_hooks(studio->gfx), times, count);
}

static ochre_result check_settings(const ochre_hooks *hooks, const ochre_studio_desc *desc)
{
    if (!(desc->exposure >= 0 && isfinite(desc->exposure)))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "a studio's exposure is negative or not finite");
    if ((unsigned)desc->background > OCHRE_BACKGROUND_COLOR || (unsigned)desc->tonemap > OCHRE_TONEMAP_NONE)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "a studio's background or tonemap is not one of its enum");
    if ((unsigned)desc->light > OCHRE_STUDIO_LIGHT_TRACED)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "a studio's light is not an ochre_studio_light");
    if ((unsigned)desc->ground > OCHRE_GROUND_SHADOW)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "a studio's ground is not an ochre_ground");
    if ((unsigned)desc->compress_textures > OCHRE_STUDIO_COMPRESSION_ON)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "a studio's compress_textures is not an ochre_studio_compression");
    if (!isfinite(desc->environment_rotation))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "the rotation of a studio's environment is not finite");
    if (desc->samples >
        (desc->light == OCHRE_STUDIO_LIGHT_TRACED ? OCHRE_MAX_TRACED_SAMPLES : OCHRE_MAX_STUDIO_SAMPLES))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "a studio's samples must be at most %d, or with traced light %d",
                    OCHRE_MAX_STUDIO_SAMPLES, OCHRE_MAX_TRACED_SAMPLES);
    if (desc->bounces > OCHRE_MAX_BOUNCES)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "a studio's bounces are past %d", OCHRE_MAX_BOUNCES);
    return OCHRE_OK;
}

static ochre_result change_settings(ochre_studio *studio, const ochre_studio_desc *desc)
{
    TRY(check_settings(ochre_get_hooks(studio->gfx), desc));
    studio->desc = *desc;
    return OCHRE_OK;
}

ochre_result ochre_studio_set_background(ochre_studio *studio, ochre_background background, ochre_color color)
{
    ochre_studio_desc desc = studio->desc;
    desc.background = background;
    desc.background_color = color;
    return change_settings(studio, &desc);
}

ochre_result ochre_studio_set_exposure(ochre_studio *studio, float exposure)
{
    ochre_studio_desc desc = studio->desc;
    desc.exposure = exposure;
    return change_settings(studio, &desc);
}

ochre_result ochre_studio_set_ground(ochre_studio *studio, ochre_ground ground)
{
    ochre_studio_desc desc = studio->desc;
    desc.ground = ground;
    return change_settings(studio, &desc);
}

ochre_result ochre_studio_set_environment_rotation(ochre_studio *studio, float radians)
{
    ochre_studio_desc desc = studio->desc;
    desc.environment_rotation = radians;
    return change_settings(studio, &desc);
}

void ochre_studio_set_file_lights(ochre_studio *studio, bool on)
{
    studio->desc.no_file_lights = !on;
}

ochre_result studio_take_desc(const ochre_hooks *hooks, const ochre_studio_desc *desc, ochre_studio_desc *out,
                              ochre_studio_scene *spare)
{
    const char *problem = SIZED_COMPLETE(&desc, out, ochre_studio_desc_default());
    if (!problem) *out = *desc;
    if (!problem && !out->asset && out->scene)
        problem = SIZED_COMPLETE(&out->scene, spare, ochre_studio_scene_default());
    return problem ? FAIL(hooks, OCHRE_ERROR_ARGUMENT, "a studio cannot be made: %s", problem) : OCHRE_OK;
}

ochre_result ochre_studio_create(ochre_context *gfx, const ochre_studio_desc *desc, ochre_studio **out)
{
    const ochre_hooks *hooks = ochre_get_hooks(gfx);
    if (!out) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "a studio needs a place for the result");
    *out = NULL;
    ochre_studio_desc whole;
    ochre_studio_scene scene;
    TRY(studio_take_desc(hooks, desc, &whole, &scene));
    desc = &whole;
    if (!desc->asset && !desc->scene) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "a studio needs a model or a scene");
    TRY(check_settings(hooks, desc));
    ochre_studio *studio = NEW(hooks, ochre_studio, 1);
    if (!studio) return OCHRE_ERROR_MEMORY;
    studio->gfx = studio->subject.gfx = gfx;
    studio->desc = *desc;
    studio->desc.asset = NULL;
    studio->desc.scene = NULL;
    studio->desc.panorama = NULL;
    studio->desc.clip = studio->desc.variant = NULL;
    ochre_result result = ochre_studio_set_panorama(studio, desc->panorama);
    if (result == OCHRE_OK) result = set_subject(studio, desc, (ochre_model){0});
    if (result == OCHRE_OK)
        *out = studio;
    else
        ochre_studio_destroy(studio);
    return result;
}

void ochre_studio_destroy(ochre_studio *studio)
{
    if (!studio) return;
    for (film_kind kind = 0; kind < FILM_COUNT; kind++)
        if (studio->films[kind].target.id) ochre_target_destroy(studio->gfx, studio->films[kind].target);
    ground_release(&studio->ground, studio->gfx);
    subject_close(&studio->subject);
    ochre_environment_destroy(studio->gfx, studio->environment);
    memory_free(ochre_get_hooks(studio->gfx), studio->framing.times);
    memory_free(ochre_get_hooks(studio->gfx), studio);
}

ochre_dvec3 ochre_studio_origin(const ochre_studio *studio)
{
    return studio->subject.origin;
}

const ochre_contents *ochre_studio_contents(const ochre_studio *studio)
{
    return studio->subject.contents;
}

ochre_player *ochre_studio_player(const ochre_studio *studio)
{
    return studio->subject.player;
}

ochre_model ochre_studio_model(const ochre_studio *studio, ochre_model_options *options)
{
    const subject *subject = &studio->subject;
    if (options) *options = subject->contents ? subject_all_parts(subject, subject->player) : (ochre_model_options){0};
    return subject->model;
}

ochre_result ochre_studio_set_outlined(ochre_studio *studio, const bool *parts)
{
    return subject_set_outlined(&studio->subject, parts);
}

ochre_result ochre_studio_aim(ochre_studio *studio, const ochre_shot *shot, ochre_camera *out)
{
    ochre_shot whole;
    TRY(shot_take(ochre_get_hooks(studio->gfx), &shot, &whole));
    if (compare_times(shot_time(shot), studio->time) != 0) TRY(pose(studio, shot_time(shot), false));
    studio->framing.has_ground = studio->desc.ground != OCHRE_GROUND_NONE;
    TRY(shot_camera(&studio->framing, &studio->subject, studio->bounds, shot, out));
    bool ignores_fov =
        shot->camera && shot->lens.fov_y != 0 && shot->lens.ortho_half_height == 0 && out->ortho_half_height > 0;
    if (ignores_fov && !studio->has_warned_of_fov)
        WARN(ochre_get_hooks(studio->gfx), OCHRE_ERROR_ARGUMENT,
             "the camera '%s' is orthographic, so the field of view (fov) is ignored", shot->camera);
    studio->has_warned_of_fov |= ignores_fov;
    return OCHRE_OK;
}

static bool is_under_scene_sky(const ochre_studio *studio)
{
    return !studio->has_panorama && studio->scene_sky.id;
}

static float file_light_scale(const ochre_studio *studio)
{
    return studio->desc.exposure == 0 && !studio->desc.no_file_lights ? studio->metered_scale : 1;
}

/* Zero if a panorama or a scene's sky has taken its place. */
static float rig_strength(const ochre_studio *studio)
{
    return studio->has_panorama || studio->scene_sky.id ? 0 : fmaxf(file_light_scale(studio), LEAST_FILL_SHARE);
}

static bool is_inside(ochre_box box, ochre_vec3 point)
{
    return point.x > box.min.x && point.y > box.min.y && point.z > box.min.z && point.x < box.max.x &&
           point.y < box.max.y && point.z < box.max.z;
}

ochre_light_mode studio_light_from(const ochre_studio *studio, ochre_vec3 eye, bool still)
{
    ochre_studio_light light = studio->desc.light;
    if (light == OCHRE_STUDIO_LIGHT_TRACED) return OCHRE_LIGHT_MODE_TRACED;
    bool is_live = light == OCHRE_STUDIO_LIGHT_LIVE;
    if (light == OCHRE_STUDIO_LIGHT_AUTO)
        is_live = still && studio->subject.contents ? is_inside(studio->bounds, eye)
                                                    : !ochre_get_device(studio->gfx)->software;
    return is_live ? OCHRE_LIGHT_MODE_LIVE : OCHRE_LIGHT_MODE_DIRECT;
}

/* The least that a view can take and that is no fewer, or else the most. */
static uint32_t coverage_samples(uint32_t asked)
{
    uint32_t samples = 1;
    while (samples < asked && is_sample_count(2 * samples))
        samples *= 2;
    return samples;
}

static void set_sampling(const ochre_studio_desc *desc, bool still, bool is_in_passes, ochre_view *view)
{
    bool is_traced = view->light == OCHRE_LIGHT_MODE_TRACED;
    uint32_t usual_paths = still ? STILL_PATHS : WINDOW_PATHS;
    uint32_t paths = is_traced && desc->samples ? desc->samples : usual_paths;
    view->live = (ochre_live_light){still ? OCHRE_LIVE_HIGH : OCHRE_LIVE_MEDIUM, still};
    view->tracing = (ochre_tracing){still ? paths : 1, paths, desc->bounces, desc->unbiased};
    if (is_traced) return;
    if (still || desc->samples) view->samples = desc->samples ? coverage_samples(desc->samples) : STILL_SAMPLES;
    if (is_in_passes) view->samples = 1;
    if (still) view->antialiasing = OCHRE_ANTIALIASING_NONE;
}

static void set_view(ochre_studio *studio, bool still, bool is_in_passes)
{
    const ochre_studio_desc *desc = &studio->desc;
    float rig = rig_strength(studio);
    ochre_view view = ochre_get_view(studio->gfx);
    view.background = desc->background == OCHRE_BACKGROUND_COLOR
                          ? desc->background_color
                          : ochre_rgb(BACKDROP_SRGB[0], BACKDROP_SRGB[1], BACKDROP_SRGB[2]);
    view.show_environment =
        desc->background == OCHRE_BACKGROUND_ENVIRONMENT || (desc->background == OCHRE_BACKGROUND_DEFAULT && rig == 0);
    view.exposure = desc->exposure > 0 ? desc->exposure : 1;
    view.tonemap = desc->tonemap;
    view.clear_glass = true;
    view.occlusion.radius = OCCLUSION_RADIUS_SHARE * ochre_vec3_length(ochre_box_size(studio->bounds));
    view.light = studio_light_from(studio, ochre_get_camera(studio->gfx).position, still);
    set_sampling(desc, still, is_in_passes, &view);
    ochre_set_view(studio->gfx, &view);
    ochre_set_environment(studio->gfx, is_under_scene_sky(studio) ? studio->scene_sky : studio->environment,
                          rig > 0 ? rig : 1, is_under_scene_sky(studio) ? 0 : desc->environment_rotation);
    if (studio->scene.adjust) studio->scene.adjust(studio->gfx, studio->scene.user, is_under_scene_sky(studio));
}

void ochre_studio_set_view(ochre_studio *studio, bool still)
{
    set_view(studio, still, false);
}

void studio_set_pass_view(ochre_studio *studio)
{
    set_view(studio, true, pass_count(&studio->desc) > 1);
}

static void draw_subject(const ochre_studio *studio, bool with_scene_lights)
{
    if (studio->subject.contents) subject_draw(&studio->subject);
    if (studio->scene.draw) studio->scene.draw(studio->gfx, studio->scene.user, with_scene_lights);
}

void studio_draw_surfaces(const ochre_studio *studio)
{
    draw_subject(studio, false);
}

static void add_light(ochre_context *gfx, ochre_light light, float scale)
{
    light.color = ochre_vec3_scale(light.color, scale);
    light.shadows = true;
    ochre_add_light(gfx, &light);
}

/* It lies under the model at all the framed times, so that a figure can jump. */
static ochre_result draw_ground(ochre_studio *studio, film_kind kind)
{
    const ochre_studio_desc *desc = &studio->desc;
    TRY(framing_measure(&studio->framing, &studio->subject, studio->time));
    ochre_box bounds = ochre_box_union(studio->framing.bounds, studio->bounds);
    if (ochre_box_is_empty(bounds) || !isnormal(ochre_vec3_length(ochre_box_size(bounds)))) return OCHRE_OK;
    TRY(ground_update(&studio->ground, &studio->subject, &studio->scene, bounds));
    bool is_in_alpha = desc->background == OCHRE_BACKGROUND_COLOR && desc->background_color.a == 0;
    ground_draw(&studio->ground, studio->gfx, is_in_alpha && kind == FILM_SRGB ? GROUND_IN_SRGB : GROUND_IN_LINEAR);
    return OCHRE_OK;
}

/* The model's lights are dimmed, and not the exposure, which would take unlit and emissive colour down with them. */
ochre_result studio_draw(ochre_studio *studio, film_kind kind)
{
    const subject *subject = &studio->subject;
    if (rig_strength(studio) > 0)
        add_light(studio->gfx, light_rig_sun(studio->desc.environment_rotation), rig_strength(studio));
    for (uint32_t i = 0; subject->contents && !studio->desc.no_file_lights && i < subject->contents->light_count; i++) {
        ochre_light light;
        if (subject_light(subject, subject->player, i, &light)) add_light(studio->gfx, light, file_light_scale(studio));
    }
    draw_subject(studio, is_under_scene_sky(studio));
    return studio->desc.ground == OCHRE_GROUND_NONE ? OCHRE_OK : draw_ground(studio, kind);
}

/* A failure has been logged, and costs only the ground. */
void ochre_studio_draw(ochre_studio *studio)
{
    studio_draw(studio, FILM_SRGB);
}
