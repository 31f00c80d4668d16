/* Models, emitters, terrain and impostors. The monkey may have destroyed or changed any of their parts, so a good call
 * that uses those may fail. */
#include "monkey.h"

static void model_load(monkey *m)
{
    judge(m, ochre_model_load(m->gfx, any_path(m, m->museum.files->model), &(ochre_model){0}));
}

ochre_asset *load_asset(monkey *m)
{
    ochre_asset *asset;
    assert_ok(ochre_asset_load(m->museum.files->model, &(ochre_asset_options){.hooks = test_hooks(&m->host)}, &asset));
    return asset;
}

static ochre_model_desc any_model_desc(monkey *m)
{
    return (ochre_model_desc){below(m, 2), below(m, 2), number(m, 0)};
}

static void model_create(monkey *m)
{
    ochre_asset *asset = load_asset(m);
    ochre_model_desc desc = any_model_desc(m);
    ochre_model model;
    judge(m, below(m, 2) ? ochre_model_create(m->gfx, NEEDED(m, asset), &model)
                         : ochre_model_create_with(m->gfx, NEEDED(m, asset), OPTIONAL(m, &desc), &model));
    ochre_asset_free(asset);
}

/* Some are destroyed on their way. None outlasts the move, since when it got ready would vary from run to run. */
static void model_stream_asset(monkey *m)
{
    ochre_asset *asset = load_asset(m);
    ochre_model_desc desc = any_model_desc(m);
    ochre_model model;
    ochre_result started = ochre_model_stream_asset(m->gfx, NEEDED(m, asset), OPTIONAL(m, &desc), &model);
    ochre_asset_free(asset);
    if (!judge(m, started)) return;
    for (uint32_t frames = below(m, 3); frames > 0; frames--) {
        ochre_draw_model(m->gfx, model, ochre_mat4_identity());
        end_frame(m);
    }
    assert_int_not_equal(ochre_model_get_status(m->gfx, model).state, OCHRE_MODEL_FAILED);
    ochre_model_destroy(m->gfx, model);
}

/* A bad file shows only later. */
static void model_stream(monkey *m)
{
    ochre_model_desc desc = any_model_desc(m);
    ochre_model model = {0};
    ochre_result result = ochre_model_stream(m->gfx, any_path(m, m->museum.files->model), NULL, &desc, &model);
    if (result == OCHRE_OK) {
        ochre_draw_model(m->gfx, model, ochre_mat4_identity());
        if (m->attempt.verdict == MUST_FAIL || below(m, 2)) result = ochre_model_wait(m->gfx, model);
        assert_int_equal(ochre_model_get_status(m->gfx, model).result, result);
    }
    ochre_model_destroy(m->gfx, model);
    judge(m, result);
}

static void model_wait(monkey *m)
{
    ochre_model model = HANDLE(m, model);
    assert_int_equal(ochre_model_get_status(m->gfx, model).state,
                     m->attempt.verdict == MUST_FAIL ? OCHRE_MODEL_FAILED : OCHRE_MODEL_READY);
    judge(m, ochre_model_wait(m->gfx, model));
}

static void set_stream_budget(monkey *m)
{
    ochre_stream_budget budget = {number(m, 64), real(m, 1)};
    judge(m, ochre_set_stream_budget(m->gfx, OPTIONAL(m, &budget)));
}

static ochre_material swap_material(void *user, uint32_t index, const ochre_part *part, ochre_material own)
{
    (void)index, (void)part, (void)own;
    return *(const ochre_material *)user;
}

static void draw_model(monkey *m)
{
    expect(m, MAY_FAIL);
    ochre_draw_model(m->gfx, HANDLE(m, model), ochre_mat4_identity());
    judge_queued(m);
}

static void draw_model_with(monkey *m)
{
    ochre_color tint = any_color(m);
    ochre_mat4 previous = any_place(m);
    ochre_model_options options = {
        .player = m->museum.player,
        .variant = spoils(m, MUST_FAIL) ? "absent" : NULL,
        .material = swap_material,
        .user = &(ochre_material[]){HANDLE_OR_NULL(m, material)},
        .tint = &tint,
        .id = number(m, 1),
        .id_per_part = true,
        .previous_world_from_model = &previous,
        .dissolve = real(m, 0),
        .lights = true,
    };
    /* The player is another model's. */
    ochre_model model = spoils(m, MUST_FAIL) ? HANDLE(m, model) : m->museum.model;
    ochre_draw_model_with(m->gfx, model, any_place(m), OPTIONAL(m, &options));
    judge_queued(m);
}

static void model_queries(monkey *m)
{
    ochre_context *gfx = m->gfx;
    ochre_model model = below(m, 2) ? m->museum.model : HANDLE(m, model);
    assert_int_equal(ochre_model_contents(gfx, model) == NULL, m->attempt.verdict == MUST_FAIL);
    ochre_mesh mesh = ochre_model_mesh(gfx, model, choice(m, 0));
    assert_int_equal(mesh.id == 0, m->attempt.verdict == MUST_FAIL);
    ochre_model_material(gfx, model, number(m, 0), OPTIONAL(m, "absent"));
    ochre_player *player = below(m, 2) ? m->museum.player : NULL;
    const ochre_vec3 directions[] = {any_point(m)};
    float reach;
    switch (below(m, 3)) {
    case 0: ochre_model_bounds(gfx, model, player); break;
    case 1: ochre_model_extents(gfx, model, any_place(m), player, NEEDED(m, directions), 1, &reach); break;
    default: ochre_model_intersect(gfx, model, any_place(m), player, any_ray(m), &(ochre_hit){0});
    }
    judge_query(m);
}

static void model_queries_with(monkey *m)
{
    ochre_context *gfx = m->gfx;
    ochre_model model = below(m, 2) ? m->museum.model : HANDLE(m, model);
    uint32_t index = ochre_model_material_index(gfx, model, choice(m, 0), NULL);
    assert_int_equal(index == OCHRE_NONE, m->attempt.verdict == MUST_FAIL);
    ochre_model_options options = {
        .player = below(m, 2) ? m->museum.player : NULL,
        .variant = spoils(m, MUST_FAIL) ? "absent" : NULL,
        .material = swap_material,
        .user = &(ochre_material[]){HANDLE_OR_NULL(m, material)},
        .origin = {real(m, 1)},
    };
    const ochre_model_options *given = OPTIONAL(m, &options);
    const ochre_vec3 directions[] = {any_point(m)};
    float reach;
    switch (below(m, 3)) {
    case 0: ochre_model_bounds_with(gfx, model, given); break;
    case 1: ochre_model_extents_with(gfx, model, any_place(m), given, NEEDED(m, directions), 1, &reach); break;
    default: ochre_model_intersect_with(gfx, model, any_place(m), given, any_ray(m), &(ochre_hit){0});
    }
    judge_query(m);
}

static void model_list_objects(monkey *m)
{
    ochre_model_options options = {.variant = spoils(m, MUST_FAIL) ? "absent" : NULL, .id = number(m, 1)};
    ochre_world_object objects[1];
    uint32_t count;
    expect(m, MAY_FAIL);
    if (judge(m, ochre_model_list_objects(m->gfx, HANDLE(m, model), OPTIONAL(m, &options), number(m, 0), below(m, 2),
                                          NEEDED(m, objects), COUNT_OF(objects), &count)))
        assert_uint_in_range(count, 0, 1);
}

static ochre_emitter_desc any_emitter(monkey *m)
{
    ochre_emitter_desc desc = ochre_emitter_default();
    desc.capacity = number(m, 64);
    FLOAT_FIELDS(m, desc.rate, desc.lifetime_variation);
    desc.position = any_point(m);
    desc.shape = choice(m, below(m, OCHRE_EMITTER_DISC + 1));
    FLOAT_FIELDS(m, desc.extent, desc.damping);
    FLOAT_FIELDS(m, desc.keys[0], desc.keys[1]);
    desc.key_count = number(m, desc.key_count);
    FLOAT_FIELDS(m, desc.size_variation, desc.stretch);
    desc.columns = number(m, 2);
    desc.rows = number(m, 2);
    desc.struct_size = choice(m, desc.struct_size);
    return desc;
}

static void emitter_create(monkey *m)
{
    ochre_emitter_desc desc = any_emitter(m);
    judge(m, ochre_emitter_create(m->gfx, NEEDED(m, &desc), &(ochre_emitter){0}));
}

static void emitter_update(monkey *m)
{
    ochre_emitter emitter = HANDLE(m, emitter);
    assert_int_equal(ochre_emitter_get(m->gfx, emitter) == NULL, m->attempt.verdict == MUST_FAIL);
    ochre_emitter_desc desc = any_emitter(m);
    judge(m, ochre_emitter_update(m->gfx, emitter, NEEDED(m, &desc)));
}

static void emitter_advance(monkey *m)
{
    ochre_emitter_advance(m->gfx, HANDLE(m, emitter), real(m, 0.2f));
    judge_queued(m);
}

static void emitter_burst(monkey *m)
{
    ochre_emitter_burst(m->gfx, HANDLE(m, emitter), number(m, 10));
    judge_queued(m);
}

static ochre_terrain_layer any_layer(monkey *m)
{
    ochre_terrain_layer layer = {HANDLE_OR_NULL(m, texture), {1, 1, 1}, 2, 1};
    FLOAT_FIELDS(m, layer.color, layer.roughness);
    return layer;
}

static void terrain_create(monkey *m)
{
    float heights[5 * 5] = {0, 1};
    FLOATS(m, heights);
    ochre_image splat = any_image(m, 2, 2);
    ochre_terrain_desc desc = ochre_terrain_default();
    desc.heights = OPTIONAL(m, heights);
    desc.columns = number(m, 5);
    desc.rows = number(m, 5);
    FLOAT_FIELDS(m, desc.cell, desc.center);
    desc.chunk_size = number(m, 2);
    desc.levels = number(m, 0);
    desc.lod_distance = real(m, 0);
    desc.splat = OPTIONAL(m, &splat);
    desc.layers[below(m, OCHRE_TERRAIN_LAYERS)] = any_layer(m);
    desc.struct_size = choice(m, desc.struct_size);
    judge(m, ochre_terrain_create(m->gfx, NEEDED(m, &desc), &(ochre_terrain){0}));
}

static void terrain_set_splat(monkey *m)
{
    ochre_image splat = any_image(m, 3, 2);
    expect(m, MAY_FAIL);
    judge(m, ochre_terrain_set_splat(m->gfx, HANDLE(m, terrain), NEEDED(m, &splat)));
}

static void terrain_set_layer(monkey *m)
{
    ochre_terrain_layer layer = any_layer(m);
    expect(m, MAY_FAIL);
    judge(m, ochre_terrain_set_layer(m->gfx, HANDLE(m, terrain), choice(m, 1), NEEDED(m, &layer)));
}

static void terrain_set_detail(monkey *m)
{
    ochre_terrain_detail detail = {HANDLE_OR_NULL(m, texture), real(m, 1), below(m, 2), below(m, 2)};
    expect(m, MAY_FAIL);
    judge(m, ochre_terrain_set_detail(m->gfx, HANDLE(m, terrain), choice(m, 1), NEEDED(m, &detail)));
}

static void terrain_update(monkey *m)
{
    ochre_terrain terrain = HANDLE(m, terrain);
    float *heights = ochre_terrain_heights(m->gfx, terrain);
    if (heights) heights[0] = real(m, 0.5f);
    expect(m, MAY_FAIL);
    judge(m, ochre_terrain_update(m->gfx, terrain, (int32_t)number(m, 0), (int32_t)number(m, 0), (int32_t)number(m, 2),
                                  (int32_t)number(m, 2)));
}

static void draw_terrain(monkey *m)
{
    expect(m, MAY_FAIL);
    ochre_draw_terrain(m->gfx, HANDLE(m, terrain));
    judge_queued(m);
}

static void terrain_queries(monkey *m)
{
    ochre_context *gfx = m->gfx;
    ochre_terrain terrain = HANDLE(m, terrain);
    assert_int_equal(ochre_terrain_material(gfx, terrain).id == 0, m->attempt.verdict == MUST_FAIL);
    assert_int_equal(ochre_terrain_get_info(gfx, terrain).rows == 0, m->attempt.verdict == MUST_FAIL);
    ochre_terrain_get_chunk(gfx, terrain, number(m, 0), number(m, 1));
    ochre_vec3 point = any_point(m);
    ochre_terrain_height(gfx, terrain, point.x, point.z);
    ochre_terrain_normal(gfx, terrain, point.x, point.z);
    ochre_terrain_intersect(gfx, terrain, any_ray(m), real(m, 0), &(ochre_hit){0});
    judge_query(m);
}

static void impostor_bake(monkey *m)
{
    if (below(m, 4)) end_frame(m);
    ochre_batch_item part = {m->museum.cube, HANDLE_OR_NULL(m, material), any_place(m)};
    ochre_impostor_desc desc = ochre_impostor_default();
    if (spoils(m, MAY_FAIL)) desc.model = HANDLE_OR_NULL(m, model);
    if (spoils(m, MUST_FAIL)) desc.model.id = m->museum.cube.id;
    if (!m->is_wild && ochre_material_get(m->gfx, part.material)) part.material.id = 0;
    desc.parts = NEEDED(m, &part);
    desc.part_count = 1;
    desc.views = number(m, 2);
    desc.rings = number(m, 1);
    desc.resolution = number(m, 8);
    desc.pitch = real(m, desc.pitch);
    desc.distance = real(m, 4);
    desc.fade = real(m, desc.fade);
    desc.struct_size = choice(m, desc.struct_size);
    expect(m, MAY_FAIL); /* the frame may have draws */
    judge(m, ochre_impostor_bake(m->gfx, NEEDED(m, &desc), &(ochre_impostor){0}));
}

static void impostor_set_distance(monkey *m)
{
    ochre_impostor impostor = HANDLE(m, impostor);
    assert_int_equal(ochre_impostor_material(m->gfx, impostor).id == 0, m->attempt.verdict == MUST_FAIL);
    judge(m, ochre_impostor_set_distance(m->gfx, impostor, real(m, 4)));
}

static ochre_impostor any_impostor(monkey *m)
{
    if (below(m, 2)) return m->museum.impostor;
    expect(m, MAY_FAIL);
    ochre_impostor impostor = HANDLE(m, impostor);
    /* With its card emptied, it would look at no other argument. */
    if (impostor.id) m->attempt.spoiled_place = UINT32_MAX;
    return impostor;
}

static void draw_impostor(monkey *m)
{
    ochre_impostor impostor = any_impostor(m);
    ochre_color tint = any_color(m);
    ochre_draw_impostor(m->gfx, impostor, any_point(m), real(m, 1), OPTIONAL(m, &tint));
    judge_queued(m);
}

static void draw_model_or_impostor(monkey *m)
{
    ochre_impostor impostor = any_impostor(m);
    ochre_draw_model_or_impostor(m->gfx, impostor, any_place(m));
    judge_queued(m);
}

static void forest_create(monkey *m)
{
    ochre_impostor impostor = any_impostor(m);
    const ochre_mat4 trees[] = {any_place(m), any_place(m)};
    uint32_t count = spoils(m, MAY_FAIL) ? 0 : COUNT_OF(trees);
    if (spoils(m, MUST_FAIL)) count = UINT32_MAX;
    judge(m, ochre_forest_create(m->gfx, impostor, NEEDED(m, trees), count, &(ochre_forest){0}));
}

static void anchor(monkey *m)
{
    const ochre_dvec3 place = {between(m, -2, 2), 0, spoils(m, MUST_FAIL) ? NAN : 0};
    const ochre_dvec3 *origin = OPTIONAL(m, &place);
    switch (below(m, 5)) {
    case 0: judge(m, ochre_terrain_set_origin(m->gfx, HANDLE(m, terrain), origin)); break;
    case 1: judge(m, ochre_forest_set_origin(m->gfx, HANDLE(m, forest), origin)); break;
    case 2: judge(m, ochre_probe_set_origin(m->gfx, HANDLE(m, probe), origin)); break;
    case 3: judge(m, ochre_light_grid_set_origin(m->gfx, HANDLE(m, light_grid), origin)); break;
    default: judge(m, ochre_emitter_set_origin(m->gfx, HANDLE(m, emitter), origin));
    }
}

static void draw_forest(monkey *m)
{
    expect(m, MAY_FAIL);
    ochre_draw_forest(m->gfx, HANDLE(m, forest));
    judge_queued(m);
}

const move kit_moves[] = {
    RARE(model_load, 2),
    RARE(model_create, 2),
    RARE(model_stream, 2),
    RARE(model_stream_asset, 4),
    RARE(model_wait, 4),
    RARE(set_stream_budget, 4),
    MOVE(draw_model),
    MOVE(draw_model_with),
    MOVE(model_queries),
    MOVE(model_queries_with),
    RARE(model_list_objects, 2),
    MOVE(emitter_create),
    MOVE(emitter_update),
    MOVE(emitter_advance),
    MOVE(emitter_burst),
    MOVE(terrain_create),
    MOVE(terrain_set_splat),
    MOVE(terrain_set_layer),
    MOVE(terrain_set_detail),
    MOVE(terrain_update),
    MOVE(draw_terrain),
    MOVE(terrain_queries),
    RARE(impostor_bake, 2),
    MOVE(impostor_set_distance),
    MOVE(draw_impostor),
    MOVE(draw_model_or_impostor),
    MOVE(forest_create),
    MOVE(draw_forest),
    RARE(anchor, 2),
    {0},
};
