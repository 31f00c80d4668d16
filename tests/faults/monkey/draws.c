/* What lasts for one frame. */
#include "monkey.h"
#include "resources/context.h"
#include "resources/mesh.h"

/* A mesh with no triangles draws nothing before its other arguments are looked at. Its bounds do not tell, since they
 * may have been set. */
static ochre_mesh any_drawn_mesh(monkey *m)
{
    ochre_mesh mesh = HANDLE(m, mesh);
    const struct mesh *held = pool_get(&m->gfx->resources.meshes, mesh.id);
    return held && held->meshlet_count == 0 ? m->museum.cube : mesh;
}

static void draw_mesh(monkey *m)
{
    ochre_draw_mesh(m->gfx, any_drawn_mesh(m), HANDLE_OR_NULL(m, material), any_place(m));
    expect(m, MAY_FAIL); /* its bounds may be huge */
    judge_queued(m);
}

static void draw_mesh_with(monkey *m)
{
    ochre_color tint = any_color(m);
    ochre_mat4 previous = any_place(m);
    ochre_draw_options options = {&tint, number(m, 9), &previous, real(m, below(m, 2) ? 0 : between(m, -1, 1))};
    ochre_draw_mesh_with(m->gfx, m->museum.cube, HANDLE_OR_NULL(m, material), any_place(m), OPTIONAL(m, &options));
    judge_queued(m);
}

static void draw_meshes(monkey *m)
{
    const ochre_batch_item items[] = {{any_drawn_mesh(m), HANDLE_OR_NULL(m, material), any_place(m), number(m, 5)},
                                      {m->museum.cube, .world_from_mesh = any_place(m)}};
    expect(m, MAY_FAIL);
    ochre_draw_meshes(m->gfx, NEEDED(m, items), COUNT_OF(items));
    judge_queued(m);
}

static void draw_posed(monkey *m)
{
    const ochre_mat4 joints[] = {any_place(m), any_place(m)};
    ochre_mat4 previous_joints[] = {joints[1], joints[0]};
    const float weights[] = {real(m, 0.5f), 1, 1};
    float previous_weights[] = {0, 1, 1};
    LOOSE_FLOATS(m, previous_joints);
    LOOSE_FLOATS(m, previous_weights);
    ochre_draw_options options = {
        .joints = OPTIONAL(m, joints),
        .joint_count = spoils(m, MUST_FAIL) ? below(m, 2) : 2,
        .morph_weights = OPTIONAL(m, weights),
        .morph_weight_count = 1 + below(m, COUNT_OF(weights)),
        .previous_joints = OPTIONAL(m, previous_joints),
        .previous_morph_weights = OPTIONAL(m, previous_weights),
    };
    /* The monkey's own meshes have joints and targets of every count. */
    bool is_known = m->attempt.verdict == MUST_FAIL || below(m, 2);
    if (!is_known) expect(m, MAY_FAIL);
    ochre_draw_mesh_with(m->gfx, is_known ? m->museum.posed : HANDLE(m, mesh), (ochre_material){0},
                         ochre_mat4_identity(), &options);
    judge_queued(m);
}

static void add_occluder(monkey *m)
{
    ochre_add_occluder(m->gfx, any_drawn_mesh(m), any_place(m));
    expect(m, MAY_FAIL);
    judge_queued(m);
}

static void draw_batch(monkey *m)
{
    ochre_draw_batch(m->gfx, HANDLE(m, batch));
    judge_queued(m);
}

static void draw_batch_with(monkey *m)
{
    ochre_color tint = any_color(m);
    ochre_mat4 previous = any_place(m);
    ochre_batch_options options = {OPTIONAL(m, &tint), number(m, 1), OPTIONAL(m, &previous)};
    ochre_mat4 place = any_place(m);
    /* An empty batch is not drawn, so nothing looks at its place or its tint. */
    verdict of_values = m->attempt.verdict;
    m->attempt.verdict = MUST_SUCCEED;
    ochre_batch batch = HANDLE(m, batch);
    expect(m, ochre_batch_count(m->gfx, batch) ? of_values : MIN(of_values, MAY_FAIL));
    /* An item that was spoiled may be so far out that any scale makes it infinite. */
    ochre_box bounds = ochre_batch_bounds(m->gfx, batch);
    if (ochre_batch_count(m->gfx, batch) && !isfinite(ochre_vec3_length(bounds.min) + ochre_vec3_length(bounds.max)))
        expect(m, MAY_FAIL);
    ochre_draw_batch_with(m->gfx, batch, place, OPTIONAL(m, &options));
    judge_queued(m);
}

static void draw_lod(monkey *m)
{
    ochre_mesh mesh = below(m, 2) ? m->museum.cube : m->museum.sphere;
    ochre_lod lod = {{mesh, mesh, mesh}, {3, 5}, 0.5f};
    FLOATS(m, lod.distances);
    FLOATS(m, lod.fade);
    ochre_draw_lod(m->gfx, NEEDED(m, &lod), HANDLE_OR_NULL(m, material), any_place(m), NULL);
    judge_queued(m);
}

static void set_draw_mode(monkey *m)
{
    uint32_t layer = spoils(m, MUST_FAIL) ? OCHRE_LAYER_COUNT : below(m, OCHRE_LAYER_COUNT);
    ochre_draw_mode mode = {layer, choice(m, below(m, OCHRE_PRESENCE_FIRST_PERSON + 1))};
    uint32_t before = ochre_get_draw_mode(m->gfx).layer;
    ochre_set_draw_mode(m->gfx, &mode);
    assert_int_equal(ochre_get_draw_mode(m->gfx).layer, m->host.errors ? before : layer);
    judge_queued(m);
}

static void draw_decal(monkey *m)
{
    ochre_color tint = any_color(m);
    ochre_decal_options options = {&tint, m->is_wild ? number(m, 0) : 0};
    if (below(m, 2))
        ochre_draw_decal(m->gfx, HANDLE_OR_NULL(m, material), any_place(m), tint);
    else
        ochre_draw_decal_with(m->gfx, HANDLE_OR_NULL(m, material), any_place(m), OPTIONAL(m, &options));
    judge_queued(m);
}

static void draw_billboard(monkey *m)
{
    ochre_billboard billboard = ochre_billboard_default();
    if (below(m, 2))
        billboard.texture = HANDLE_OR_NULL(m, texture);
    else
        billboard.material = HANDLE_OR_NULL(m, material);
    billboard.upright = below(m, 2);
    billboard.cutout = below(m, 2);
    billboard.position = any_point(m);
    FLOAT_FIELDS(m, billboard.region, billboard.offset);
    billboard.struct_size = choice(m, billboard.struct_size);
    ochre_draw_billboard(m->gfx, NEEDED(m, &billboard));
    judge_queued(m);
}

ochre_light any_light(monkey *m)
{
    ochre_light light = {
        .type = choice(m, below(m, 8) ? OCHRE_LIGHT_POINT + below(m, m->is_wild ? 4 : 2) : OCHRE_LIGHT_DIRECTIONAL),
        .color = {1, 1, 1},
        .position = any_point(m),
        .direction = {0, -1, -1},
        .range = real(m, below(m, 2) ? 0 : 4),
        .shadow_lightness = real(m, 0),
        .shadow_size = m->is_wild ? number(m, 64) : 64,
        .shadow_distance = real(m, 0),
        .cascade_count = number(m, 1),
        .radius = real(m, 0.1f),
        .size = {1, 1},
    };
    light.shadows = below(m, 2);
    FLOATS(m, light.color);
    FLOAT_FIELDS(m, light.inner_angle, light.outer_angle);
    spoil_floats(m, &light.size, sizeof light.size, light.type == OCHRE_LIGHT_RECTANGLE ? MUST_FAIL : MAY_FAIL);
    if (light.type != OCHRE_LIGHT_POINT) FLOATS(m, light.direction);
    if (light.type == OCHRE_LIGHT_SPOT && !below(m, 4)) {
        light.cookie = HANDLE_OR_NULL(m, texture);
        light.profile = HANDLE_OR_NULL(m, texture);
    }
    if (m->is_wild) light.ignored_layers = number(m, below(m, 4));
    return light;
}

static void add_light(monkey *m)
{
    ochre_light light = any_light(m);
    ochre_add_light(m->gfx, NEEDED(m, &light));
    judge_queued(m);
}

static void add_lights(monkey *m)
{
    const ochre_light lights[] = {any_light(m), any_light(m)};
    ochre_add_lights(m->gfx, NEEDED(m, lights), COUNT_OF(lights));
    judge_queued(m);
}

static ochre_particle_style any_particle_style(monkey *m)
{
    return (ochre_particle_style){HANDLE_OR_NULL(m, texture), choice(m, below(m, OCHRE_PARTICLES_MULTIPLY + 1)),
                                  real(m, 0.1f), below(m, 2), m->is_wild && below(m, 2)};
}

static void draw_particles(monkey *m)
{
    ochre_particle particles[] = {{any_point(m), 0, {1, 1}, any_color(m)}, {any_point(m), 1, {1, 2}, WHITE}};
    FLOATS(m, particles);
    ochre_particle_style style = any_particle_style(m);
    uint32_t count = spoils(m, MUST_FAIL) ? OCHRE_MAX_PARTICLES + 1 : COUNT_OF(particles);
    ochre_draw_particles(m->gfx, NEEDED(m, particles), count, OPTIONAL(m, &style));
    judge_queued(m);
}

static void draw_emitter(monkey *m)
{
    ochre_particle_style style = any_particle_style(m);
    ochre_draw_emitter(m->gfx, HANDLE(m, emitter), OPTIONAL(m, &style));
    judge_queued(m);
}

static void add_probe(monkey *m)
{
    expect(m, MAY_FAIL); /* it may not be baked */
    ochre_add_probe(m->gfx, below(m, 2) ? m->museum.probe : HANDLE(m, probe), real(m, 1));
    judge_queued(m);
}

static void add_light_grid(monkey *m)
{
    expect(m, MAY_FAIL);
    ochre_add_light_grid(m->gfx, HANDLE(m, light_grid), real(m, 1));
    judge_queued(m);
}

const move draw_moves[] = {
    MOVE(draw_mesh),       MOVE(draw_mesh_with),    MOVE(draw_posed),
    RARE(add_occluder, 2), MOVE(draw_batch),        MOVE(draw_batch_with),
    MOVE(draw_lod),        MOVE(draw_decal),        MOVE(draw_billboard),
    MOVE(add_light),       MOVE(draw_particles),    MOVE(draw_emitter),
    MOVE(add_probe),       RARE(add_light_grid, 2), RARE(set_draw_mode, 4),
    MOVE(draw_meshes),     RARE(add_lights, 2),     {0},
};
