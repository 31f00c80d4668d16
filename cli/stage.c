#include "stage.h"

#include "composition.h"
#include "studio.h"

static const float DEFAULT_FOV_DEGREES = 35;
static const float MODEL_YAW_DEGREES = 25;
static const float DEFAULT_PITCH_DEGREES = 18;
static const uint32_t STILL_SAMPLES = 4;
static const float OCCLUSION_RADIUS_SHARE = 0.08f; /* of the model's diagonal */
static const float STUDIO_FILL_SHARE = 0.25f;      /* of its usual look, beside bright lights of the file */
static const uint8_t BACKDROP_SRGB[3] = {86, 90, 98};

static void apply_view(stage *stage)
{
    const options *options = &stage->options;
    ochre_view view = ochre_get_view(stage->gfx);
    view.background = options->background == BACKGROUND_COLOR
                          ? options->background_color
                          : ochre_rgb(BACKDROP_SRGB[0], BACKDROP_SRGB[1], BACKDROP_SRGB[2]);
    view.show_environment = options->background == BACKGROUND_ENVIRONMENT ||
                            (options->background == BACKGROUND_DEFAULT && !stage->studio_lit);
    float suitable = stage->contents && stage->studio_lit && options->exposure == 0 ? compose_exposure(stage) : 1;
    view.exposure = options->exposure > 0 ? options->exposure : suitable;
    view.tonemap = options->tonemap;
    ochre_set_view(stage->gfx, &view);
    stage->studio_strength = fmaxf(1, STUDIO_FILL_SHARE / suitable);
    ochre_set_environment(stage->gfx, stage->environment, stage->studio_strength, 0);
}

/* A null path is the studio. */
ochre_result stage_set_panorama(stage *stage, const char *path)
{
    ochre_environment environment;
    TRY(path ? ochre_environment_load(stage->gfx, path, NULL, &environment) : studio_create(stage->gfx, &environment));
    ochre_environment_destroy(stage->gfx, stage->environment);
    stage->environment = environment;
    stage->studio_lit = !path;
    apply_view(stage);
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

static ochre_result start_clip(stage *stage)
{
    if (stage->clip == OCHRE_NONE && stage->options.has_time && stage->contents->clip_count) stage->clip = 0;
    if (stage->clip == OCHRE_NONE) return OCHRE_OK;
    TRY(ochre_player_play(stage->player, stage->clip,
                          &(ochre_play_options){.once = stage->options.command == COMMAND_RENDER}));
    TRY(ochre_player_seek(stage->player, 0, stage->options.time));
    /* Twice, so that the pose before this one is the same, and nothing seems to move. */
    ochre_player_advance(stage->player, 0);
    ochre_player_advance(stage->player, 0);
    return OCHRE_OK;
}

static ochre_result upload_model(stage *stage, const ochre_asset *asset)
{
    const ochre_contents *contents = stage->contents = ochre_asset_contents(asset);
    TRY(choose(contents, "clip", stage->options.clip, ochre_find_clip, &stage->clip));
    TRY(choose(contents, "variant", stage->options.variant, ochre_find_variant, &stage->variant));
    TRY(choose(contents, "camera", stage->options.camera, ochre_find_camera, &stage->camera));
    TRY(ochre_player_create(contents, &stage->player));
    TRY(start_clip(stage));
    return ochre_model_create(stage->gfx, asset, &stage->model);
}

void stage_close(stage *stage)
{
    ochre_player_destroy(stage->player);
    if (stage->model.id) ochre_model_destroy(stage->gfx, stage->model);
}

ochre_result stage_set_model(stage *stage, const options *options, const ochre_asset *asset)
{
    struct stage next = {stage->gfx, *options, stage->environment, stage->studio_lit};
    ochre_result result = upload_model(&next, asset);
    stage_close(result == OCHRE_OK ? stage : &next);
    if (result != OCHRE_OK) return result;
    *stage = next;
    apply_view(stage);
    stage_aim(stage);
    return OCHRE_OK;
}

void stage_set_still(const stage *stage)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.samples = STILL_SAMPLES;
    view.antialiasing = OCHRE_ANTIALIASING_NONE;
    ochre_set_view(stage->gfx, &view);
}

ochre_result stage_open(stage *stage, ochre_context *gfx, const options *options, const ochre_asset *asset)
{
    *stage = (struct stage){gfx, *options, .clip = OCHRE_NONE, .variant = OCHRE_NONE, .camera = OCHRE_NONE};
    TRY(stage_set_panorama(stage, options->environment));
    if (asset) return stage_set_model(stage, options, asset);
    TRY(showcase_create(gfx, &stage->showcase));
    stage_aim(stage);
    return OCHRE_OK;
}

void stage_aim(stage *stage)
{
    const options *options = &stage->options;
    ochre_box bounds =
        stage->contents ? ochre_model_bounds(stage->gfx, stage->model, stage->player) : stage->showcase.focus;
    ochre_view view = ochre_get_view(stage->gfx);
    view.occlusion.radius =
        ochre_box_is_empty(bounds) ? 0 : OCCLUSION_RADIUS_SHARE * ochre_vec3_length(ochre_box_size(bounds));
    ochre_set_view(stage->gfx, &view);

    ochre_vec3 target = options->has_target ? options->orbit.target : ochre_box_center(bounds);
    if (stage->contents)
        stage->origin =
            stage->camera == OCHRE_NONE ? target : ochre_player_camera(stage->player, stage->camera).position;

    ochre_orbit *orbit = &stage->orbit;
    *orbit = options->orbit;
    orbit->target = ochre_vec3_sub(target, stage->origin);
    if (orbit->fov_y == 0) orbit->fov_y = ochre_radians(DEFAULT_FOV_DEGREES);
    if (!options->has_orbit) {
        uint32_t width;
        uint32_t height;
        ochre_get_size(stage->gfx, &width, &height);
        orbit->yaw = stage->contents ? ochre_radians(MODEL_YAW_DEGREES) : 0;
        orbit->pitch = ochre_radians(DEFAULT_PITCH_DEGREES);
        float aspect = (float)width / (float)height;
        if (stage->contents)
            compose_orbit(stage, aspect);
        else
            ochre_orbit_fit(orbit, bounds, aspect);
    } else if (orbit->distance == 0) {
        /* The same eye, circling a point ahead of it, so that the near plane and the mouse suit the model's size. */
        ochre_vec3 forward = ochre_fly_forward(&(ochre_fly){.yaw = orbit->yaw, .pitch = -orbit->pitch});
        orbit->distance = ochre_vec3_length(ochre_box_size(bounds)) / 4;
        orbit->target = ochre_vec3_add(orbit->target, ochre_vec3_scale(forward, orbit->distance));
    }
}

ochre_camera stage_camera(const stage *stage)
{
    if (stage->camera == OCHRE_NONE) return ochre_orbit_camera(&stage->orbit);
    ochre_camera camera = ochre_player_camera(stage->player, stage->camera);
    camera.position = ochre_vec3_sub(camera.position, stage->origin);
    camera.target = ochre_vec3_sub(camera.target, stage->origin);
    if (stage->options.orbit.fov_y != 0) camera.fov_y = stage->options.orbit.fov_y;
    return camera;
}

void stage_draw(const stage *stage)
{
    ochre_camera camera = stage_camera(stage);
    ochre_set_camera(stage->gfx, &camera);
    if (stage->studio_lit) {
        ochre_light sun = studio_sun();
        sun.color = ochre_vec3_scale(sun.color, stage->studio_strength);
        ochre_add_light(stage->gfx, &sun);
    }
    if (!stage->contents) {
        ochre_draw_batch(stage->gfx, stage->showcase.batch);
        return;
    }
    ochre_model_options how = {
        .player = stage->clip == OCHRE_NONE ? NULL : stage->player,
        .variant = stage->variant == OCHRE_NONE ? NULL : stage->contents->variants[stage->variant].name,
        .lights = true,
        .light_shadows = true,
    };
    ochre_draw_model_with(stage->gfx, stage->model, ochre_mat4_translate(ochre_vec3_scale(stage->origin, -1)), &how);
}
