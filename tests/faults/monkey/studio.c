/* The studio. Each lasts for one move, since it is no handle and must end before its parts do. */
#include "monkey.h"

enum {
    CALLS_ON_A_STUDIO = 24, /* making one is slow */
};

static const char *any_name(monkey *m)
{
    return spoils(m, MUST_FAIL) ? "absent" : NULL;
}

static ochre_shot any_shot(monkey *m)
{
    ochre_shot shot = ochre_shot_default();
    shot.width = shot.height = 8;
    shot.has_time = below(m, 2);
    if (shot.has_time) shot.time = real(m, 0.5f);
    if (below(m, 2)) ochre_shot_set_orbit(&shot, real(m, 30), real(m, 60), real(m, 4));
    shot.camera = any_name(m);
    shot.lens.fov_y = real(m, 0);
    shot.fit = choice(m, below(m, OCHRE_FIT_SPHERE + 1));
    shot.margin = real(m, shot.margin);
    shot.struct_size = choice(m, shot.struct_size);
    return shot;
}

static ochre_result replace_model(monkey *m, ochre_studio *studio)
{
    ochre_model model;
    TRY(ochre_studio_stream_model(studio, any_path(m, m->museum.files->model), NULL, &model));
    ochre_result result = ochre_model_wait(m->gfx, model);
    if (result == OCHRE_OK) return ochre_studio_set_model(studio, model);
    ochre_model_destroy(m->gfx, model);
    return result;
}

static ochre_result change(monkey *m, ochre_studio *studio, const ochre_asset *asset)
{
    switch (below(m, 12)) {
    case 0: return ochre_studio_set_asset(studio, NEEDED(m, asset));
    case 1: return ochre_studio_set_variant(studio, any_name(m));
    case 2: return ochre_studio_set_clip(studio, below(m, 2) ? "0" : any_name(m));
    case 3: return ochre_studio_set_background(studio, choice(m, OCHRE_BACKGROUND_COLOR), any_color(m));
    case 4: return ochre_studio_set_exposure(studio, real(m, 1));
    case 5: return ochre_studio_set_ground(studio, choice(m, below(m, OCHRE_GROUND_SHADOW + 1)));
    case 6: return ochre_studio_set_environment_rotation(studio, real(m, 1));
    case 7: return ochre_studio_set_outlined(studio, OPTIONAL(m, &(bool){true}));
    case 8: return replace_model(m, studio);
    case 9: expect(m, MUST_FAIL); return ochre_studio_set_model(studio, (ochre_model){m->museum.cube.id});
    case 10: {
        float times[] = {0, 1};
        LOOSE_FLOATS(m, times);
        return ochre_studio_set_framed_times(studio, NEEDED(m, times), COUNT_OF(times));
    }
    default: {
        ochre_shot shot = any_shot(m);
        return ochre_studio_aim(studio, NEEDED(m, &shot), &(ochre_camera){0});
    }
    }
}

/* A studio's pictures need kernels of their own. */
static void render(monkey *m, ochre_studio *studio)
{
    end_frame(m);
    ochre_shot shot = any_shot(m);
    ochre_image image = {0};
    expect(m, MAY_FAIL); /* its settings may be absurd */
    judge(m, ochre_studio_render(studio, NEEDED(m, &shot), choice(m, below(m, OCHRE_OUTPUT_COUNT)), &image));
    ochre_image_free(&image);
}

static void start_attempt(monkey *m, uint32_t places)
{
    m->attempt = (attempt){m->attempt.move, .spoiled_place = below(m, places)};
}

static void use(monkey *m, ochre_studio *studio, const ochre_asset *asset)
{
    for (int i = 0; i < CALLS_ON_A_STUDIO; i++) {
        start_attempt(m, 1 + below(m, 12));
        ochre_studio_set_file_lights(studio, below(m, 2));
        judge(m, change(m, studio, asset));
        ochre_model model = ochre_studio_model(studio, &(ochre_model_options){0});
        assert_ptr_equal(ochre_studio_contents(studio), ochre_model_contents(m->gfx, model));
        assert_true(ochre_studio_player(studio) && isfinite(ochre_studio_origin(studio).x));
    }
    start_attempt(m, 20);
    if (m->is_wild && !m->is_baking) render(m, studio);
}

static void studio(monkey *m)
{
    ochre_asset *asset = load_asset(m);
    ochre_image panorama = any_image(m, 8, 4);
    ochre_studio_desc desc = ochre_studio_desc_default();
    desc.asset = asset;
    desc.panorama = &panorama;
    desc.clip = any_name(m);
    desc.variant = any_name(m);
    desc.background = choice(m, OCHRE_BACKGROUND_COLOR);
    desc.background_color = any_color(m);
    desc.tonemap = choice(m, desc.tonemap);
    desc.exposure = real(m, 1);
    desc.light = choice(m, OCHRE_STUDIO_LIGHT_DIRECT);
    desc.samples = choice(m, 1);
    desc.ground = choice(m, OCHRE_GROUND_NONE);
    desc.environment_rotation = real(m, 0);
    desc.compress_textures = choice(m, below(m, OCHRE_STUDIO_COMPRESSION_ON + 1));
    desc.struct_size = choice(m, desc.struct_size);
    ochre_studio *made = NULL;
    if (judge(m, ochre_studio_create(m->gfx, NEEDED(m, &desc), &made))) {
        attempt making = m->attempt;
        use(m, made, asset);
        m->attempt = making;
    }
    ochre_studio_destroy(made);
    ochre_asset_free(asset);
}

const move studio_moves[] = {RARE(studio, 4), {0}};
