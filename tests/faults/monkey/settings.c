/* What lasts until it is set again, and the light of environments, probes and grids. */
#include "monkey.h"

/* Thousands are allowed, and would take minutes. */
static uint32_t path_count(monkey *m)
{
    return choice(m, 1) == 1 ? 1 : OCHRE_MAX_TRACED_SAMPLES + 1;
}

static void set_camera(monkey *m)
{
    ochre_camera camera = any_camera(m);
    ochre_camera before = ochre_get_camera(m->gfx);
    ochre_set_camera(m->gfx, NEEDED(m, &camera));
    assert_true(ochre_get_camera(m->gfx).position.x == (m->host.errors ? before : camera).position.x);
    if (below(m, 4) == 0) ochre_cut_camera(m->gfx);
    judge_queued(m);
}

static void set_cameras(monkey *m)
{
    const ochre_camera cameras[] = {any_camera(m), any_camera(m)};
    uint32_t count = m->attempt.verdict == MUST_FAIL ? 2 : 1 + below(m, 2);
    if (count > 1) expect(m, m->open_targets ? MAY_FAIL : MUST_FAIL);
    if (spoils(m, MUST_FAIL)) count = below(m, 2) ? 0 : UINT32_MAX;
    ochre_set_cameras(m->gfx, NEEDED(m, cameras), count);
    judge_queued(m);
}

/* It is refused once there are draws. */
static void set_origin(monkey *m)
{
    ochre_dvec3 origin = {between(m, 1, 1e7f), 0, spoils(m, MUST_FAIL) ? NAN : 0};
    expect(m, MAY_FAIL);
    ochre_set_origin(m->gfx, &origin);
    assert_true(ochre_get_origin(m->gfx).x == (m->host.errors ? 0 : origin.x));
    ochre_set_origin(m->gfx, NULL);
    judge_queued(m);
}

static ochre_effect any_effect(monkey *m)
{
    ochre_effect effect = {below(m, OCHRE_EFFECT_SHARPEN + 1), {.grade = {0.5f, 0.5f}}};
    if (effect.type == OCHRE_EFFECT_CUSTOM || effect.type == OCHRE_EFFECT_LUT) {
        /* A view goes on without what has been destroyed. */
        verdict before = m->attempt.verdict;
        ochre_texture texture = HANDLE_OR_NULL(m, texture);
        if (effect.type == OCHRE_EFFECT_LUT)
            effect.as.lut = (ochre_lut){texture, 1};
        else
            effect.as.custom = (ochre_custom_effect){HANDLE(m, effect_shader), texture};
        m->attempt.verdict = before;
    }
    if (effect.type == OCHRE_EFFECT_TONEMAP) effect.as.tonemap = OCHRE_TONEMAP_AGX;
    if (effect.type == OCHRE_EFFECT_MOTION_BLUR) effect.as.motion_blur.samples = 0;
    spoil_floats(m, &effect.as, sizeof effect.as.fog, MAY_FAIL);
    effect.type = choice(m, effect.type);
    expect(m, MAY_FAIL);
    return effect;
}

static void turn_effects_on(monkey *m, ochre_view *view)
{
    view->show_environment = below(m, 2);
    view->samples = below(m, 4) ? 1 : 4;
    view->antialiasing = below(m, OCHRE_ANTIALIASING_TEMPORAL + 1);
    view->render_scale = below(m, 4) ? 1 : 0.25f * (float)(1 + below(m, 3));
    view->occlusion.strength = (float)below(m, 2);
    view->reflections.strength = below(m, 4) ? 0 : 1;
    view->occlusion_culling = below(m, OCHRE_OCCLUSION_CULLING_NEVER + 1);
    view->lighting = below(m, 4) ? OCHRE_LIGHTING_CLUSTERS : OCHRE_LIGHTING_VOLUMES;
    view->light = below(m, 8) ? OCHRE_LIGHT_MODE_DIRECT : OCHRE_LIGHT_MODE_TRACED + below(m, 2);
    view->auto_exposure.enabled = below(m, 4) == 0;
    if (below(m, 2)) view->tracing.bounces = 1;
    view->effects[view->effect_count++] = any_effect(m);
}

static void set_view(monkey *m)
{
    ochre_view view = ochre_view_plain();
    if (m->is_wild) turn_effects_on(m, &view);
    float *const fields[] = {
        &view.background.g,
        &view.exposure,
        &view.temporal_blend,
        &view.occlusion.radius,
        &view.depth_of_field.focus_distance,
        &view.motion_blur.strength,
        &view.bloom.strength,
        &view.god_rays.strength,
        &view.lens.aberration,
        &view.grade.contrast,
        &view.sharpen,
        &view.vignette,
        &view.grain,
        &view.reflections.distance,
        &view.lod_error,
        &view.tracing.aperture,
        &view.auto_exposure.compensation,
        &view.auto_exposure.speed,
        &view.auto_exposure.least,
        &view.render_scale,
        &view.inspect.wireframe,
        &view.inspect.grid_spacing,
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        FLOATS(m, *fields[i]);
    view.tonemap = choice(m, view.tonemap);
    view.samples = choice(m, view.samples);
    view.antialiasing = choice(m, view.antialiasing);
    view.effect_count = choice(m, view.effect_count);
    view.reflections.steps = spoils(m, MUST_FAIL) ? UINT32_MAX : 0;
    view.occlusion_culling = choice(m, view.occlusion_culling);
    view.lighting = choice(m, view.lighting);
    view.light = choice(m, view.light);
    view.live.quality = choice(m, view.live.quality);
    view.tracing.samples = path_count(m);
    view.tracing.bounces = choice(m, view.tracing.bounces);
    view.struct_size = choice(m, view.struct_size);
    ochre_set_view(m->gfx, NEEDED(m, &view));
    assert_true(ochre_get_view(m->gfx).effect_count <= OCHRE_MAX_EFFECTS);
    judge_queued(m);
}

static void set_ambient(monkey *m)
{
    ochre_vec3 radiance = {1, 1, 1};
    FLOATS(m, radiance);
    ochre_set_ambient(m->gfx, radiance);
    judge_queued(m);
}

static void set_time(monkey *m)
{
    ochre_set_time(m->gfx, real(m, 3));
    judge_queued(m);
}

static void check_progress(void *user, float share)
{
    (void)user;
    assert_true(share >= 0 && share <= 1);
}

static void set_progress(monkey *m)
{
    ochre_set_progress(m->gfx, OPTIONAL(m, check_progress), NULL);
    judge_queued(m);
}

static void set_sky(monkey *m)
{
    ochre_sky sky = ochre_sky_default();
    sky.space = HANDLE_OR_NULL(m, environment);
    sky.atmosphere = ochre_atmosphere_default(100);
    FLOAT_FIELDS(m, sky.up, sky.stars);
    FLOAT_FIELDS(m, sky.space_intensity, sky.space_rotation);
    FLOAT_FIELDS(m, sky.atmosphere.height, sky.atmosphere.night);
    sky.clouds.coverage = real(m, below(m, 4) ? 0 : 0.5f);
    sky.night.enabled = !below(m, 4);
    sky.atmosphere.struct_size = choice(m, sky.atmosphere.struct_size);
    sky.struct_size = choice(m, sky.struct_size);
    ochre_set_sky(m->gfx, OPTIONAL(m, &sky));
    judge_queued(m);
}

static void set_fog(monkey *m)
{
    ochre_fog fog = {{1, 1, 1}, 1, 9, 0.1f, 0, 1};
    FLOATS(m, fog);
    ochre_set_fog(m->gfx, OPTIONAL(m, &fog));
    judge_queued(m);
}

static void set_volumetric_fog(monkey *m)
{
    ochre_volumetric_fog fog = ochre_volumetric_fog_default();
    spoil_floats(m, &fog.density, sizeof fog - offsetof(ochre_volumetric_fog, density), MAY_FAIL);
    if (!m->is_wild) fog.density = 0;
    fog.struct_size = choice(m, fog.struct_size);
    ochre_set_volumetric_fog(m->gfx, OPTIONAL(m, &fog));
    judge_queued(m);
}

static void add_fog_volume(monkey *m)
{
    ochre_fog_volume volume = {choice(m, OCHRE_FOG_ELLIPSOID), ochre_mat4_identity(), 1, {1, 1, 1}, 0.5f};
    spoil_floats(m, &volume.world_from_shape, sizeof volume - offsetof(ochre_fog_volume, world_from_shape), MAY_FAIL);
    if (!m->is_wild) volume.density = 0;
    ochre_add_fog_volume(m->gfx, NEEDED(m, &volume));
    judge_queued(m);
}

static void environment_create(monkey *m)
{
    ochre_image panorama = any_image(m, 8, 4);
    ochre_environment_desc desc = {number(m, 0)};
    judge(m, ochre_environment_create(m->gfx, NEEDED(m, &panorama), OPTIONAL(m, &desc), &(ochre_environment){0}));
}

static void environment_load(monkey *m)
{
    judge(m, ochre_environment_load(m->gfx, any_path(m, m->museum.files->image), NULL, &(ochre_environment){0}));
}

static void set_environment(monkey *m)
{
    ochre_set_environment(m->gfx, HANDLE_OR_NULL(m, environment), real(m, 1), real(m, 1));
    judge_queued(m);
}

static ochre_probe_desc any_probe(monkey *m)
{
    ochre_probe_desc desc = {any_point(m), {1, 1, 1}, .box_projection = below(m, 2), .resolution = number(m, 0)};
    FLOAT_FIELDS(m, desc.extent, desc.margin);
    desc.priority = (int32_t)number(m, 0);
    desc.samples = path_count(m);
    return desc;
}

static void probe_create(monkey *m)
{
    ochre_probe_desc desc = any_probe(m);
    judge(m, ochre_probe_create(m->gfx, NEEDED(m, &desc), &(ochre_probe){0}));
}

static void probe_update(monkey *m)
{
    ochre_probe_desc desc = any_probe(m);
    judge(m, ochre_probe_update(m->gfx, HANDLE(m, probe), NEEDED(m, &desc)));
}

static void probe_read(monkey *m)
{
    ochre_image faces;
    expect(m, MAY_FAIL); /* it may not be baked */
    if (!judge(m, ochre_probe_read(m->gfx, below(m, 2) ? m->museum.probe : HANDLE(m, probe), &faces))) return;
    assert_int_equal(faces.height, 6 * faces.width);
    ochre_image_free(&faces);
}

static void probe_write(monkey *m)
{
    static uint8_t texels[6 * 64][64][4];
    ochre_image faces = {choice(m, 64), choice(m, 6 * 64), choice(m, OCHRE_RGBA8), .pixels = NEEDED(m, texels)};
    judge(m, ochre_probe_write(m->gfx, HANDLE(m, probe), NEEDED(m, &faces)));
}

static void cast_rays(monkey *m)
{
    const ochre_ray rays[] = {any_ray(m), any_ray(m)};
    float reaches[] = {1, 100};
    FLOATS(m, reaches);
    ochre_ray_hit hits[COUNT_OF(rays)] = {{-1}, {-1}};
    expect(m, MAY_FAIL);
    if (judge(m, ochre_cast_rays(m->gfx, NEEDED(m, rays), reaches, COUNT_OF(rays), NEEDED(m, hits))))
        assert_true(hits[0].distance >= 0 && hits[1].distance >= 0);
}

/* Any call at all may be made from here, even one that destroys what is being baked. */
static void misbehave_in_a_bake(ochre_context *gfx, void *user)
{
    monkey *m = user;
    attempt outer = m->attempt;
    uint32_t outer_errors = m->frame_errors;
    m->frame_errors = 0;
    m->is_baking = true;
    for (uint32_t moves = below(m, 4); moves > 0; moves--)
        play_any_move(m);
    if (!m->is_wild) museum_light(&m->museum);
    ochre_draw_mesh(gfx, m->museum.cube, (ochre_material){0}, placed_at(0, 0, -4, 4));
    m->is_baking = false;
    m->attempt = outer;
    /* The bake fails with what its scene has logged, and adds no message of its own. */
    if (m->frame_errors) expect(m, MUST_FAIL);
    m->host.errors += m->frame_errors > 0;
    m->frame_errors = outer_errors;
}

static void bake_probes(monkey *m)
{
    if (below(m, 4)) end_frame(m);
    const ochre_probe probes[] = {HANDLE(m, probe)};
    expect(m, m->is_baking ? MUST_FAIL : MAY_FAIL);
    judge(m, ochre_bake_probes(m->gfx, NEEDED(m, probes), 1, NEEDED(m, misbehave_in_a_bake), m));
}

static void light_grid_create(monkey *m)
{
    ochre_light_grid_desc desc = {any_point(m), {1, 1, 1}, {number(m, 2), 1, number(m, 1)}, real(m, 1), number(m, 4)};
    FLOATS(m, desc.spacing);
    if (m->attempt.verdict == MUST_SUCCEED && below(m, 4) == 0) {
        ochre_box box = {{0, 0, 0}, {1, 1, 1}};
        FLOATS(m, box);
        desc = ochre_light_grid_fit(box, real(m, 1));
        /* Thousands of cells would take minutes to bake. */
        for (int axis = 0; axis < 3; axis++)
            desc.counts[axis] = MIN(desc.counts[axis], 2);
        desc.resolution = 4;
    }
    desc.samples = path_count(m);
    judge(m, ochre_light_grid_create(m->gfx, NEEDED(m, &desc), &(ochre_light_grid){0}));
}

static void bake_light_grid(monkey *m)
{
    if (below(m, 4)) end_frame(m);
    expect(m, m->is_baking ? MUST_FAIL : MAY_FAIL);
    judge(m, ochre_bake_light_grid(m->gfx, HANDLE(m, light_grid), NEEDED(m, misbehave_in_a_bake), m));
}

static void light_grid_write(monkey *m)
{
    ochre_grid_cell cells[2] = {{{{1, 1, 1}}}};
    FLOATS(m, cells);
    expect(m, MAY_FAIL); /* it may have another count */
    judge(m, ochre_light_grid_write(m->gfx, HANDLE(m, light_grid), NEEDED(m, cells), choice(m, COUNT_OF(cells))));
}

static void light_grid_read(monkey *m)
{
    ochre_grid_cell cells[2];
    expect(m, MAY_FAIL);
    judge(m, ochre_light_grid_read(m->gfx, HANDLE(m, light_grid), cells, choice(m, COUNT_OF(cells))));
}

const move setting_moves[] = {
    MOVE(set_camera),
    MOVE(set_cameras),
    MOVE(set_origin),
    MOVE(set_view),
    MOVE(set_ambient),
    MOVE(set_time),
    RARE(set_progress, 4),
    MOVE(set_sky),
    MOVE(set_fog),
    MOVE(set_volumetric_fog),
    MOVE(add_fog_volume),
    RARE(environment_create, 4),
    RARE(environment_load, 8),
    MOVE(set_environment),
    MOVE(probe_create),
    MOVE(probe_update),
    RARE(probe_read, 4),
    RARE(probe_write, 4),
    RARE(cast_rays, 4),
    RARE(bake_probes, 4),
    MOVE(light_grid_create),
    RARE(bake_light_grid, 2),
    MOVE(light_grid_write),
    MOVE(light_grid_read),
    {0},
};
