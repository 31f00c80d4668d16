#include "stage.h"

#include "composition.h"
#include "studio.h"

static const float DEFAULT_FOV_DEGREES = 35;
static const float MODEL_YAW_DEGREES = 25;
static const float MODEL_PITCH_DEGREES = 18;
static const float SHOWCASE_PITCH_DEGREES = 4;
static const uint32_t STILL_SAMPLES = 4;
static const float OCCLUSION_RADIUS_SHARE = 0.08f; /* of the model's diagonal */
static const float STUDIO_FILL_SHARE = 0.25f;      /* of its usual look, beside bright lights of the file */
static const uint8_t BACKDROP_SRGB[3] = {86, 90, 98};

static float diagonal(const stage *stage)
{
    return ochre_vec3_length(ochre_box_size(stage->bounds));
}

void stage_light(stage *stage)
{
    const options *options = &stage->options;
    bool in_studio = stage->studio_lit && stage->contents;
    bool under_showcase_sky = stage->studio_lit && !stage->contents;
    showcase_set_mood(stage->gfx, !stage->contents, under_showcase_sky);
    ochre_view view = ochre_get_view(stage->gfx);
    view.background = options->background == BACKGROUND_COLOR
                          ? options->background_color
                          : ochre_rgb(BACKDROP_SRGB[0], BACKDROP_SRGB[1], BACKDROP_SRGB[2]);
    view.show_environment =
        options->background == BACKGROUND_ENVIRONMENT || (options->background == BACKGROUND_DEFAULT && !in_studio);
    float suitable = in_studio && options->exposure == 0 ? compose_exposure(stage) : 1;
    view.exposure = options->exposure > 0 ? options->exposure : suitable;
    view.tonemap = options->tonemap;
    view.occlusion.radius = OCCLUSION_RADIUS_SHARE * diagonal(stage);
    ochre_set_view(stage->gfx, &view);
    stage->studio_strength = fmaxf(1, STUDIO_FILL_SHARE / suitable);
    ochre_environment environment = under_showcase_sky ? stage->showcase.sky : stage->environment;
    ochre_set_environment(stage->gfx, environment, stage->studio_strength, 0);
}

void stage_set_still(const stage *stage)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.samples = STILL_SAMPLES;
    view.antialiasing = OCHRE_ANTIALIASING_NONE;
    ochre_set_view(stage->gfx, &view);
}

ochre_result stage_set_panorama(stage *stage, const ochre_image *panorama)
{
    ochre_environment environment;
    OCHRE_TRY(panorama ? ochre_environment_create(stage->gfx, panorama, NULL, &environment)
                       : studio_create(stage->gfx, &environment));
    ochre_environment_destroy(stage->gfx, stage->environment);
    stage->environment = environment;
    stage->studio_lit = !panorama;
    return OCHRE_OK;
}

/* A null name gives OCHRE_NONE. */
static ochre_result choose(const ochre_contents *contents, const char *kind, const char *name,
                           uint32_t (*find)(const ochre_contents *, const char *), uint32_t *out)
{
    *out = name ? find(contents, name) : OCHRE_NONE;
    if (!name || *out != OCHRE_NONE) return OCHRE_OK;
    complain("%s has no %s '%s'; 'ochre info' lists those that it has", contents->file_name, kind, name);
    return OCHRE_ERROR_ARGUMENT;
}

static ochre_result pose_model(stage *stage)
{
    OCHRE_TRY(choose(stage->contents, "clip", stage->options.clip, ochre_find_clip, &stage->clip));
    if (stage->clip == OCHRE_NONE && stage->shot.has_time && stage->contents->clip_count) stage->clip = 0;
    OCHRE_TRY(ochre_player_stop(stage->player, 0, 0));
    if (stage->clip != OCHRE_NONE) {
        OCHRE_TRY(ochre_player_play(stage->player, stage->clip,
                                    &(ochre_play_options){.once = stage->options.command == COMMAND_RENDER}));
        OCHRE_TRY(ochre_player_seek(stage->player, 0, stage->shot.time));
    }
    /* Twice, so that the pose before this one is the same, and nothing seems to move. */
    ochre_player_advance(stage->player, 0);
    ochre_player_advance(stage->player, 0);
    stage->bounds = ochre_model_bounds(stage->gfx, stage->model, stage->player);
    return OCHRE_OK;
}

/* The point of the box that is nearest to zero: it makes no coordinate larger, and owes nothing to any camera. */
static ochre_vec3 origin_of(ochre_box bounds)
{
    const ochre_vec3 zero = {0};
    return ochre_box_is_empty(bounds) ? zero : ochre_vec3_min(ochre_vec3_max(zero, bounds.min), bounds.max);
}

static ochre_result upload_model(stage *stage, const ochre_asset *asset)
{
    const ochre_contents *contents = stage->contents = ochre_asset_contents(asset);
    stage->origin = origin_of(contents->bounds);
    OCHRE_TRY(choose(contents, "variant", stage->options.variant, ochre_find_variant, &stage->variant));
    OCHRE_TRY(choose(contents, "camera", stage->shot.camera, ochre_find_camera, &stage->camera));
    OCHRE_TRY(ochre_player_create(contents, &stage->player));
    OCHRE_TRY(ochre_model_create(stage->gfx, asset, &stage->model));
    return pose_model(stage);
}

void stage_close(stage *stage)
{
    ochre_player_destroy(stage->player);
    if (stage->model.id) ochre_model_destroy(stage->gfx, stage->model);
}

ochre_result stage_set_model(stage *stage, const options *options, const ochre_asset *asset)
{
    struct stage next = {stage->gfx, *options, stage->environment, stage->studio_lit, .shot = options->shot};
    ochre_result result = upload_model(&next, asset);
    stage_close(result == OCHRE_OK ? stage : &next);
    if (result == OCHRE_OK) *stage = next;
    return result;
}

ochre_result stage_open(stage *stage, ochre_context *gfx, const options *options, const inputs *inputs)
{
    *stage = (struct stage){
        gfx, *options, .clip = OCHRE_NONE, .variant = OCHRE_NONE, .camera = OCHRE_NONE, .shot = options->shot};
    OCHRE_TRY(stage_set_panorama(stage, inputs->panorama.pixels ? &inputs->panorama : NULL));
    if (inputs->asset) return stage_set_model(stage, options, inputs->asset);
    OCHRE_TRY(showcase_create(gfx, &stage->showcase));
    stage->bounds = stage->showcase.focus;
    return OCHRE_OK;
}

ochre_result stage_set_shot(stage *stage, const shot *shot)
{
    bool moves = shot->has_time != stage->shot.has_time || shot->time != stage->shot.time;
    stage->shot = *shot;
    if (stage->contents && moves) OCHRE_TRY(pose_model(stage));
    stage->camera = shot->camera ? ochre_find_camera(stage->contents, shot->camera) : OCHRE_NONE;
    if (!shot->camera && !shot->has_pose) stage_aim(stage);
    return OCHRE_OK;
}

void stage_aim(stage *stage)
{
    const shot *shot = &stage->shot;
    ochre_orbit *orbit = &stage->orbit;
    *orbit = shot->orbit;
    ochre_vec3 target = shot->has_target ? shot->orbit.target : ochre_box_center(stage->bounds);
    orbit->target = ochre_vec3_sub(target, stage->origin);
    orbit->fov_y = shot->lens.fov_y != 0 ? shot->lens.fov_y : ochre_radians(DEFAULT_FOV_DEGREES);
    if (!shot->has_orbit) {
        orbit->yaw = stage->contents ? ochre_radians(MODEL_YAW_DEGREES) : 0;
        orbit->pitch = ochre_radians(stage->contents ? MODEL_PITCH_DEGREES : SHOWCASE_PITCH_DEGREES);
        float aspect = shot->lens.aspect > 0 ? shot->lens.aspect : (float)shot->width / (float)shot->height;
        if (stage->contents)
            compose_orbit(stage, aspect);
        else
            ochre_orbit_fit(orbit, stage->bounds, aspect);
    } else if (orbit->distance == 0) {
        /* The same eye, circling a point ahead of it, so that the near plane and the mouse suit the model's size. */
        ochre_vec3 forward = ochre_fly_forward(&(ochre_fly){.yaw = orbit->yaw, .pitch = -orbit->pitch});
        orbit->distance = diagonal(stage) / 4;
        orbit->target = ochre_vec3_add(orbit->target, ochre_vec3_scale(forward, orbit->distance));
    }
}

/* A pose says nothing of the scene's scale, which the near and far planes follow. So its target is put as far off as
 * the model, unless it is further already, and the near plane follows the lesser distance. */
static ochre_camera posed_camera(const stage *stage)
{
    const shot *shot = &stage->shot;
    float given = ochre_vec3_length(shot->lens.target);
    float reach = fmaxf(ochre_vec3_distance(shot->position, ochre_box_center(stage->bounds)), diagonal(stage) / 4);
    if (diagonal(stage) == 0) reach = given;
    ochre_camera camera = {.position = ochre_vec3_sub(shot->position, stage->origin), .up = shot->lens.up};
    camera.target = ochre_vec3_add(camera.position, ochre_vec3_scale(shot->lens.target, fmaxf(reach / given, 1)));
    camera.fov_y = ochre_radians(DEFAULT_FOV_DEGREES);
    camera.z_near = ochre_camera_resolve(&(ochre_camera){.target.z = fminf(reach, given)}).z_near;
    return camera;
}

static ochre_camera model_camera(const stage *stage)
{
    ochre_camera camera = ochre_player_camera(stage->player, stage->camera);
    camera.position = ochre_vec3_sub(camera.position, stage->origin);
    camera.target = ochre_vec3_sub(camera.target, stage->origin);
    return camera;
}

/* Intrinsics and projections, which alone have an aspect, replace the whole lens. */
static ochre_camera with_lens(ochre_camera camera, const ochre_camera *lens)
{
    if (lens->fov_y != 0) camera.fov_y = lens->fov_y;
    if (lens->aspect > 0) {
        if (camera.ortho_half_height > 0 || lens->ortho_half_height > 0) camera.z_near = 0;
        camera.ortho_half_height = lens->ortho_half_height;
        camera.aspect = lens->aspect;
        camera.shift = lens->shift;
    }
    if (lens->z_near != 0) camera.z_near = lens->z_near;
    if (lens->z_far != 0) camera.z_far = lens->z_far;
    return camera;
}

ochre_camera stage_camera(const stage *stage)
{
    if (stage->shot.has_pose) return with_lens(posed_camera(stage), &stage->shot.lens);
    return with_lens(stage->camera == OCHRE_NONE ? ochre_orbit_camera(&stage->orbit) : model_camera(stage),
                     &stage->shot.lens);
}

void stage_draw(const stage *stage, bool lit)
{
    if (!stage->contents) {
        if (lit && stage->studio_lit) showcase_add_lights(stage->gfx, &stage->showcase);
        ochre_draw_batch(stage->gfx, stage->showcase.batch);
        return;
    }
    if (lit && stage->studio_lit) {
        ochre_light sun = studio_sun();
        sun.color = ochre_vec3_scale(sun.color, stage->studio_strength);
        ochre_add_light(stage->gfx, &sun);
    }
    ochre_model_options how = {
        .player = stage->clip == OCHRE_NONE ? NULL : stage->player,
        .variant = stage->variant == OCHRE_NONE ? NULL : stage->contents->variants[stage->variant].name,
        .id = FIRST_NODE_ID,
        .id_per_node = true,
        .lights = lit,
        .light_shadows = true,
    };
    ochre_draw_model_with(stage->gfx, stage->model, ochre_mat4_translate(ochre_vec3_scale(stage->origin, -1)), &how);
}
