/* ochre_cast_rays, by our own search and by ray queries, against brute force. */
#include "base/common.h"
#include "support/attachments.h"
#include "support/scenery.h"
#include "support/vectors.h"

#include <stdlib.h>

enum {
    RAYS = 600,
    MOST_OBJECTS = 700,
};

static const ochre_material PLAIN = {0};

/* What was drawn, as brute force sees it. An object's id is its place plus one. */
typedef struct oracle {
    struct {
        const ochre_geometry *shape;
        ochre_mat4 place;
    } objects[MOST_OBJECTS];
    uint32_t count;
} oracle;

static uint32_t note(oracle *oracle, const ochre_geometry *shape, ochre_mat4 place)
{
    oracle->objects[oracle->count].shape = shape;
    oracle->objects[oracle->count].place = place;
    return ++oracle->count;
}

static void draw_noted(stage *stage, oracle *oracle, ochre_mesh mesh, ochre_mat4 place)
{
    ochre_draw_options options = {.id = note(oracle, ochre_mesh_geometry(stage->gfx, mesh), place)};
    ochre_draw_mesh_with(stage->gfx, mesh, PLAIN, place, &options);
}

static double volume_of(ochre_vec3 a, ochre_vec3 b, ochre_vec3 c)
{
    return a.x * ((double)b.y * c.z - (double)b.z * c.y) + a.y * ((double)b.z * c.x - (double)b.x * c.z) +
           a.z * ((double)b.x * c.y - (double)b.y * c.x);
}

static bool mirrors(ochre_mat4 place)
{
    return volume_of(ochre_mat4_column(place, 0), ochre_mat4_column(place, 1), ochre_mat4_column(place, 2)) < 0;
}

/* By Cramer's rule. Returns false for a ray so near an edge that rounding may decide. */
static bool brute_force(const oracle *oracle, ochre_ray ray, ochre_ray_hit *out)
{
    *out = (ochre_ray_hit){INFINITY};
    double doubtful = INFINITY;
    ochre_vec3 along = ochre_vec3_normalize(ray.direction);
    for (uint32_t object = 0; object < oracle->count; object++) {
        const ochre_geometry *shape = oracle->objects[object].shape;
        ochre_mat4 place = oracle->objects[object].place;
        for (uint32_t triangle = 0; triangle < shape->index_count / 3; triangle++) {
            const uint32_t *corners = &shape->indices[3 * triangle];
            ochre_vec3 first = ochre_mat4_point(place, shape->positions[corners[0]]);
            ochre_vec3 a = ochre_vec3_sub(ochre_mat4_point(place, shape->positions[corners[1]]), first);
            ochre_vec3 b = ochre_vec3_sub(ochre_mat4_point(place, shape->positions[corners[2]]), first);
            ochre_vec3 start = ochre_vec3_sub(ray.origin, first);
            double whole = volume_of(a, b, along);
            double u = volume_of(start, b, along) / whole;
            double v = volume_of(a, start, along) / whole;
            double distance = -volume_of(a, b, start) / whole;
            double inside = fmin(fmin(u, v), 1 - u - v);
            if (!(inside > -1e-3 && distance > 0)) continue;
            if (inside < 1e-3 || fabs(distance / out->distance - 1) < 1e-4) doubtful = fmin(doubtful, distance);
            ochre_vec3 normal = ochre_vec3_scale(ochre_vec3_normalize(ochre_vec3_cross(a, b)), mirrors(place) ? -1 : 1);
            if (distance < out->distance) *out = (ochre_ray_hit){(float)distance, normal, object + 1, triangle};
        }
    }
    return isinf(doubtful) || doubtful > 1.001 * out->distance;
}

/* Rays from anywhere in a cube, and a few along its axes. Ends the frame, and returns how many met something. */
static uint32_t compare_with(stage *stage, const oracle *oracle, float half_side)
{
    ochre_ray rays[RAYS];
    ochre_ray_hit hits[RAYS];
    uint32_t seed = 5;
    for (int i = 0; i < RAYS; i++) {
        ochre_vec3 origin = ochre_vec3_scale(test_random_vec3(&seed), half_side);
        ochre_vec3 aim = ochre_vec3_sub(ochre_vec3_scale(test_random_vec3(&seed), half_side / 2), origin);
        rays[i] = (ochre_ray){origin, i % 10 ? aim : ochre_v3(i % 20 ? 0 : 3, i % 20 ? -3 : 0, 0)};
    }
    assert_ok(ochre_cast_rays(stage->gfx, rays, NULL, RAYS, hits));
    assert_ok(ochre_frame_end(stage->gfx));
    uint32_t met = 0;
    for (int i = 0; i < RAYS; i++) {
        ochre_ray_hit expected;
        if (!brute_force(oracle, rays[i], &expected)) continue;
        assert_int_equal(hits[i].id, expected.id);
        assert_int_equal(hits[i].triangle, expected.triangle);
        assert_vec3_near(hits[i].normal, expected.normal, 1e-3);
        assert_int_equal(isinf(hits[i].distance), isinf(expected.distance));
        if (expected.id) assert_near(hits[i].distance, expected.distance, 1e-4 * half_side);
        met += expected.id != 0;
    }
    return met;
}

static ochre_mat4 random_place(uint32_t *seed, float spread, float size)
{
    ochre_vec3 turn = ochre_vec3_scale(test_random_vec3(seed), 3);
    ochre_vec3 scale = ochre_vec3_add(ochre_v3(1, 1, 1), ochre_vec3_scale(test_random_vec3(seed), 0.6f));
    if (test_random(seed) < 0.3f) scale.y = -scale.y;
    return ochre_mat4_trs(ochre_vec3_scale(test_random_vec3(seed), spread), ochre_quat_euler(turn.x, turn.y, turn.z),
                          ochre_vec3_scale(scale, size));
}

static ochre_mesh make_ring(stage *stage)
{
    ochre_geometry shape = {0};
    assert_ok(ochre_geometry_torus(0.2f, 8, 12, &shape));
    return stage_mesh(stage, &shape);
}

static void draws_of_any_number_and_size_agree_with_brute_force(void **state)
{
    stage *stage = *state;
    ochre_mesh ring = make_ring(stage);
    const struct {
        uint32_t count;
        float scale;
    } cases[] = {{1, 1}, {2, 1e-4f}, {9, 1e5f}, {600, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        oracle oracle = {0};
        uint32_t seed = 1;
        float scale = cases[i].scale;
        ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5 * scale}});
        for (uint32_t n = 0; n < cases[i].count; n++)
            draw_noted(stage, &oracle, n % 20 ? stage->cube : ring,
                       random_place(&seed, n ? 2 * scale : 0, scale * (n < 9 ? 2 : 0.2f)));
        assert_true(compare_with(stage, &oracle, 3 * scale) > RAYS / 8);
    }
}

/* Long slanted triangles among small ones, which the builder splits. */
static void a_tangle_of_triangles_agrees_with_brute_force(void **state)
{
    enum {
        CORNERS = 3 * 1500
    };
    stage *stage = *state;
    static ochre_vec3 positions[CORNERS];
    static uint32_t indices[CORNERS];
    uint32_t seed = 3;
    for (uint32_t i = 0; i < CORNERS; i++) {
        indices[i] = i;
        positions[i] = test_random_vec3(&seed);
        if (i % 3 && i % 90 != 1) positions[i] = ochre_vec3_lerp(positions[i - i % 3], positions[i], 0.1f);
    }
    ochre_geometry shape = {
        .vertex_count = CORNERS, .positions = positions, .indices = indices, .index_count = CORNERS};
    oracle oracle = {0};
    draw_noted(stage, &oracle, stage_mesh(stage, &shape), ochre_mat4_identity());
    assert_true(compare_with(stage, &oracle, 1) > RAYS / 2);
}

static void set_light(stage *stage, ochre_light_mode mode)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.light = mode;
    ochre_set_view(stage->gfx, &view);
}

static void draw_copies(stage *stage, ochre_batch batch, const ochre_batch_item *items, uint32_t count, oracle *oracle)
{
    uint32_t seed = 8;
    *oracle = (struct oracle){0};
    for (int copy = 0; copy < 3; copy++) {
        ochre_mat4 place = copy ? random_place(&seed, 1, copy == 1 ? 1 : -1) : ochre_mat4_identity();
        ochre_draw_batch_with(stage->gfx, batch, place, &(ochre_batch_options){.id = oracle->count});
        for (uint32_t i = 0; i < count; i++)
            note(oracle, ochre_mesh_geometry(stage->gfx, items[i].mesh),
                 ochre_mat4_mul(place, items[i].world_from_mesh));
        draw_noted(stage, oracle, stage->cube, random_place(&seed, 2, 1));
    }
}

/* A view that will cast rays has a batch's items merged into one tree, until the batch is edited. */
static void batches_agree_with_brute_force_merged_or_not(void **state)
{
    stage *stage = *state;
    ochre_mesh ring = make_ring(stage);
    ochre_batch_item items[20];
    uint32_t seed = 2;
    for (uint32_t i = 0; i < COUNT_OF(items); i++)
        items[i] = (ochre_batch_item){i % 4 ? stage->cube : ring, PLAIN, random_place(&seed, 1.5f, 0.6f), i + 1};
    ochre_batch batch;
    assert_ok(ochre_batch_create(stage->gfx, items, COUNT_OF(items), &batch));
    for (int round = 0; round < 3; round++) {
        if (round == 2) {
            items[3].world_from_mesh = placed_at(0, 0, 0, 1);
            assert_ok(ochre_batch_set(stage->gfx, batch, 3, &items[3]));
        }
        oracle oracle;
        set_light(stage, round ? OCHRE_LIGHT_MODE_TRACED : OCHRE_LIGHT_MODE_DIRECT);
        draw_copies(stage, batch, items, COUNT_OF(items), &oracle);
        set_light(stage, OCHRE_LIGHT_MODE_DIRECT);
        assert_true(compare_with(stage, &oracle, 3) > RAYS / 3);
    }
    ochre_batch_destroy(stage->gfx, batch);
}

/* From inside a ball, straight at each vertex and the middle of each edge. */
static void no_ray_slips_between_triangles(void **state)
{
    stage *stage = *state;
    const ochre_geometry *ball = ochre_mesh_geometry(stage->gfx, stage->sphere);
    uint32_t count = 2 * ball->index_count;
    ochre_ray *rays = calloc(count, sizeof *rays);
    ochre_ray_hit *hits = calloc(count, sizeof *hits);
    uint32_t seed = 4;
    for (int turn = 0; turn < 3; turn++) {
        ochre_mat4 place = turn ? random_place(&seed, turn == 1 ? 0 : 100, 3) : ochre_mat4_identity();
        for (uint32_t i = 0; i < count; i++) {
            uint32_t corner = i / 2;
            uint32_t other = i % 2 ? corner - corner % 3 + (corner + 1) % 3 : corner;
            ochre_vec3 aim =
                ochre_vec3_lerp(ball->positions[ball->indices[corner]], ball->positions[ball->indices[other]], 0.5f);
            rays[i].origin = ochre_mat4_point(place, ochre_vec3_scale(test_random_vec3(&seed), 0.1f * (float)turn));
            rays[i].direction = ochre_vec3_sub(ochre_mat4_point(place, aim), rays[i].origin);
        }
        ochre_draw_mesh(stage->gfx, stage->sphere, PLAIN, place);
        assert_ok(ochre_cast_rays(stage->gfx, rays, NULL, count, hits));
        assert_ok(ochre_frame_end(stage->gfx));
        for (uint32_t i = 0; i < count; i++)
            assert_near(hits[i].distance, ochre_vec3_length(rays[i].direction), 1e-3);
    }
    free(rays);
    free(hits);
}

/* Two joints share the ring by height, a morph target puffs it, and a third draw is at rest. */
static void posed_meshes_are_met_where_they_are(void **state)
{
    stage *stage = *state;
    ochre_geometry ring = {0};
    assert_ok(ochre_geometry_torus(0.2f, 8, 12, &ring));
    uint16_t joints[200][2];
    float weights[200][2];
    assert_true(ring.vertex_count <= COUNT_OF(joints));
    for (uint32_t i = 0; i < ring.vertex_count; i++) {
        joints[i][0] = 0;
        joints[i][1] = 1;
        weights[i][1] = ring.positions[i].x > 0 ? 0.8f : 0.2f;
        weights[i][0] = 1 - weights[i][1];
    }
    ochre_geometry rigged = ring;
    rigged.owned = false;
    rigged.influence_count = 2;
    rigged.joints = joints[0];
    rigged.weights = weights[0];
    rigged.morphs = &(ochre_morph_target){ring.normals};
    rigged.morph_count = 1;
    ochre_mesh mesh = stage_mesh(stage, &rigged);

    oracle oracle = {0};
    ochre_geometry posed[2] = {0};
    for (int pose = 0; pose < 2; pose++) {
        const ochre_mat4 matrices[] = {placed_at(0, 0, 0, 1.5f), placed_at(0.3f, pose ? 1 : -2, 0, 1)};
        const float puff = pose ? 0.1f : -0.05f;
        assert_ok(ochre_geometry_copy(&ring, &posed[pose]));
        for (uint32_t i = 0; i < ring.vertex_count; i++) {
            ochre_vec3 point = ochre_vec3_add(ring.positions[i], ochre_vec3_scale(ring.normals[i], puff));
            posed[pose].positions[i] = ochre_vec3_lerp(ochre_mat4_point(matrices[0], point),
                                                       ochre_mat4_point(matrices[1], point), weights[i][1]);
        }
        ochre_mat4 place = stretched(ochre_v3(0, 0, 0.2f), ochre_v3(pose ? -1 : 1, 1, 1));
        ochre_draw_mesh_with(stage->gfx, mesh, PLAIN, place,
                             &(ochre_draw_options){.id = note(&oracle, &posed[pose], place),
                                                   .joints = matrices,
                                                   .joint_count = 2,
                                                   .morph_weights = &puff,
                                                   .morph_weight_count = 1});
    }
    draw_noted(stage, &oracle, mesh, placed_at(0, 0, 0, 1));
    assert_true(compare_with(stage, &oracle, 2) > RAYS / 3);
    ochre_geometry_free(&posed[0]);
    ochre_geometry_free(&posed[1]);
    ochre_geometry_free(&ring);
}

static void a_draw_keeps_the_mesh_that_it_was_queued_with(void **state)
{
    stage *stage = *state;
    ochre_geometry shapes[3] = {0};
    assert_ok(ochre_geometry_torus(0.2f, 8, 12, &shapes[0]));
    assert_ok(ochre_geometry_torus(0.1f, 8, 12, &shapes[1]));
    assert_ok(ochre_geometry_cone(7, &shapes[2]));
    ochre_mesh mesh;
    assert_ok(ochre_mesh_create(stage->gfx, &shapes[0], &mesh));
    for (int round = 0; round < 2; round++) {
        oracle oracle = {0};
        for (int i = 0; i < 3; i++) {
            ochre_mat4 place = placed_at(0, (float)i - 1, 0, 2);
            assert_ok(ochre_mesh_update(stage->gfx, mesh, &shapes[i]));
            ochre_draw_mesh_with(stage->gfx, mesh, PLAIN, place,
                                 &(ochre_draw_options){.id = note(&oracle, &shapes[i], place)});
        }
        if (round) ochre_mesh_destroy(stage->gfx, mesh);
        assert_true(compare_with(stage, &oracle, 2) > RAYS / 3);
    }
    for (int i = 0; i < 3; i++)
        ochre_geometry_free(&shapes[i]);
}

/* Along -Z, from Z = 5. */
static ochre_ray_hit cast_at(stage *stage, float x, float y)
{
    ochre_ray_hit hit;
    assert_ok(ochre_cast_rays(stage->gfx, &(ochre_ray){{x, y, 5}, {0, 0, -2}}, NULL, 1, &hit));
    return hit;
}

static void draw_pane(stage *stage, const ochre_material_desc *desc, float z, uint32_t id)
{
    ochre_draw_mesh_with(stage->gfx, stage->quad, stage_material(stage, desc), placed_at(0, 0, z, 2),
                         &(ochre_draw_options){.id = id});
}

/* As for attachments, what is half there counts. */
static void rays_pass_holes_and_faint_blends(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = ochre_material_default();
    desc.alpha_mode = OCHRE_ALPHA_BLEND;
    desc.base_color.a = 0.4f;
    draw_pane(stage, &desc, 3, 1);
    desc.base_color.a = 1;
    desc.maps[OCHRE_MAP_BASE_COLOR].filter = OCHRE_FILTER_NEAREST;
    desc.maps[OCHRE_MAP_BASE_COLOR].texture =
        stage_texture(stage, 4, 1, (uint8_t[16]){[3] = 255, [7] = 160, [11] = 100, [15] = 0}, false);
    draw_pane(stage, &desc, 1, 3);
    desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    desc.alpha_cutoff = 0.9f;
    draw_pane(stage, &desc, 2, 2);
    desc.alpha_cutoff = 0.1f;
    draw_pane(stage, &desc, 0, 4);
    const uint32_t ids[] = {2, 3, 4, 0};
    for (int i = 0; i < 4; i++)
        assert_int_equal(cast_at(stage, 0.5f * (float)i - 0.75f, 0.1f).id, ids[i]);
    assert_ok(ochre_frame_end(stage->gfx));
}

static void shaders_move_vertices_and_cut_holes(void **state)
{
    stage *stage = *state;
    const char *source =
        "void ochre_move_vertex(inout ochre_vertex v) { v.position.z += ochre_time() * v.position.y; }\n"
        "void ochre_edit_surface(ochre_point p, inout ochre_surface s) {\n"
        "    s.alpha = p.position.x < 0.2 * float(p.id) ? 1 : 0;\n"
        "}\n";
    ochre_material_desc desc = ochre_material_default();
    desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    assert_ok(ochre_shader_create(stage->gfx, &(ochre_shader_desc){.source = source}, &desc.shader));
    ochre_set_time(stage->gfx, 0.5f);
    for (uint32_t id = 1; id <= 3; id++)
        draw_pane(stage, &desc, -(float)id, id);
    for (uint32_t id = 1; id <= 3; id++) {
        ochre_ray_hit hit = cast_at(stage, 0.2f * (float)id - 0.1f, 0.6f);
        assert_int_equal(hit.id, id);
        assert_near(hit.distance, 5 + id - 0.3, 1e-5);
        assert_vec3(hit.normal, 0, -1 / sqrtf(5), 2 / sqrtf(5));
    }
    assert_true(isinf(cast_at(stage, 0.7f, 0).distance));
    ochre_set_time(stage->gfx, 0);
    assert_ok(ochre_frame_end(stage->gfx));
    ochre_shader_destroy(stage->gfx, desc.shader);
}

static void terrain_is_met_at_its_height(void **state)
{
    stage *stage = *state;
    float heights[17 * 17];
    uint32_t seed = 6;
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = test_random(&seed);
    ochre_terrain_desc desc = ochre_terrain_default();
    desc.heights = heights;
    desc.columns = desc.rows = 17;
    desc.chunk_size = 8;
    desc.id = 9;
    ochre_terrain terrain;
    assert_ok(ochre_terrain_create(stage->gfx, &desc, &terrain));
    ochre_draw_terrain(stage->gfx, terrain);
    ochre_ray rays[100];
    ochre_ray_hit hits[COUNT_OF(rays)];
    for (size_t i = 0; i < COUNT_OF(rays); i++)
        rays[i] = (ochre_ray){{15.8f * test_random(&seed) - 7.9f, 4, 15.8f * test_random(&seed) - 7.9f}, {0, -1, 0}};
    assert_ok(ochre_cast_rays(stage->gfx, rays, NULL, COUNT_OF(rays), hits));
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        assert_near(4 - hits[i].distance, ochre_terrain_height(stage->gfx, terrain, rays[i].origin.x, rays[i].origin.z),
                    1e-4);
        assert_int_equal(hits[i].id, 9);
    }
    assert_ok(ochre_frame_end(stage->gfx));
    ochre_terrain_destroy(stage->gfx, terrain);
}

static void the_later_of_two_draws_in_one_plane_is_met(void **state)
{
    stage *stage = *state;
    for (uint32_t id = 1; id <= 12; id++) {
        ochre_draw_mesh_with(stage->gfx, id % 2 ? stage->quad : stage->cube, PLAIN,
                             stretched(ochre_v3(0, 0, id % 2 ? 0.3f : -0.2f), ochre_v3((float)(1 + id % 5), 2, 1)),
                             &(ochre_draw_options){.id = id});
        assert_int_equal(cast_at(stage, 0.1f, 0.2f).id, id);
    }
    assert_ok(ochre_frame_end(stage->gfx));
}

static void a_mesh_that_is_pressed_flat_is_met_and_lines_are_not(void **state)
{
    stage *stage = *state;
    ochre_geometry line = {OCHRE_LINES, 2, (ochre_vec3[]){{-1, 0, 1}, {1, 0, 1}}};
    ochre_draw_mesh(stage->gfx, stage_mesh(stage, &line), PLAIN, ochre_mat4_identity());
    ochre_draw_mesh(stage->gfx, stage->cube, PLAIN, placed_at(0, 0, 2, 0));
    ochre_draw_mesh(stage->gfx, stage->quad, PLAIN, stretched(ochre_v3(0, 0, -1), ochre_v3(1, 1, 0)));
    assert_near(cast_at(stage, 0.1f, 0).distance, 6, 1e-5);
    assert_vec3(cast_at(stage, 0.1f, 0).normal, 0, 0, 1);
    assert_ok(ochre_frame_end(stage->gfx));
}

static void rays_stop_at_their_reach_and_see_only_the_target_that_is_begun(void **state)
{
    stage *stage = *state;
    assert_true(isinf(cast_at(stage, 0, 0).distance));
    ochre_draw_mesh(stage->gfx, stage->cube, stage_unlit(stage, RED), placed_at(0, 0, 0, 2));
    const ochre_ray rays[] = {{{0, 0, 5}, {0, 0, -9}}, {{0, 0, 5}, {0, 0, -9}}, {{0, 0, 0}, {0, 1e-20f, 0}}};
    ochre_ray_hit hits[3];
    assert_ok(ochre_cast_rays(stage->gfx, rays, (float[]){3.99f, 4.01f, INFINITY}, 3, hits));
    assert_true(isinf(hits[0].distance));
    assert_near(hits[1].distance, 4, 1e-5);
    assert_near(hits[2].distance, 1, 1e-5);
    assert_vec3(hits[2].normal, 0, 1, 0);

    ochre_target target = make_target(stage, (ochre_target_desc){0});
    ochre_target_begin(stage->gfx, target);
    ochre_draw_mesh(stage->gfx, stage->quad, PLAIN, placed_at(0, 0, -3, 1));
    assert_near(cast_at(stage, 0.1f, 0).distance, 8, 1e-5);
    ochre_target_end(stage->gfx);
    stage_render(stage);
    assert_color(stage_color_at(stage, 0, 0), 1, 0, 0, 0);
    ochre_target_destroy(stage->gfx, target);
}

/* More than a processor takes in one run, and so many tasks. Every third falls short. */
static void each_of_many_rays_gets_its_own_hit(void **state)
{
    stage *stage = *state;
    const uint32_t count = 90001;
    ochre_ray *rays = calloc(count, sizeof *rays);
    float *reaches = calloc(count, sizeof *reaches);
    ochre_ray_hit *hits = calloc(count, sizeof *hits);
    for (uint32_t i = 0; i < count; i++) {
        rays[i] = (ochre_ray){{0.1f, 0.2f, 1 + 1e-3f * (float)i}, {0, 0, -2}};
        reaches[i] = rays[i].origin.z + (i % 3 ? 0.5f : -0.5f);
    }
    ochre_draw_mesh(stage->gfx, stage->quad, PLAIN, placed_at(0, 0, 0, 2));
    assert_ok(ochre_cast_rays(stage->gfx, rays, reaches, count, hits));
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(isfinite(hits[i].distance), i % 3 != 0);
        if (i % 3) assert_near(hits[i].distance, rays[i].origin.z, 1e-4);
    }
    reaches[40000] = reaches[count - 1] = -1;
    assert_int_equal(ochre_cast_rays(stage->gfx, rays, reaches, count, hits), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "ray 40000: its reach");
    assert_ok(ochre_frame_end(stage->gfx));
    free(rays);
    free(reaches);
    free(hits);
}

static void a_bad_ray_is_named(void **state)
{
    stage *stage = *state;
    const struct {
        ochre_ray ray;
        float reach;
        const char *words;
    } cases[] = {
        {{{NAN, 0, 0}, {1, 0, 0}}, 1, "ray 1: its origin"},
        {{{0, 0, 0}, {0, 0, 0}}, 1, "ray 1: its direction"},
        {{{0, 0, 0}, {1, 0, 0}}, -1, "ray 1: its reach"},
    };
    ochre_ray_hit hits[2];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ochre_ray rays[] = {{.direction = {0, 1, 0}}, cases[i].ray};
        assert_int_equal(ochre_cast_rays(stage->gfx, rays, (float[]){1, cases[i].reach}, 2, hits),
                         OCHRE_ERROR_ARGUMENT);
        assert_logged(&stage->host, cases[i].words);
    }
    assert_int_equal(ochre_cast_rays(stage->gfx, NULL, NULL, 1, hits), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "null");
    assert_ok(ochre_cast_rays(stage->gfx, NULL, NULL, 0, NULL));
}

/* Red: the distance. Green: the id. Blue: whether something lies along +X from just before the hit. */
static const char RAY_SHADER[] = "vec2 seen;\n"
                                 "ochre_ray ochre_first_ray(vec2 pixel) { return ochre_camera_ray(pixel); }\n"
                                 "bool ochre_next_ray(ochre_ray_hit hit, inout ochre_ray ray, out vec4 color) {\n"
                                 "    color = vec4(seen, hit.found ? ochre_parameter(0) : 0, 1);\n"
                                 "    if (ray.any_hit) return false;\n"
                                 "    seen = vec2(hit.distance, hit.id);\n"
                                 "    ray.origin += hit.distance * ray.direction + 0.01 * hit.normal;\n"
                                 "    ray.direction = vec3(1, 0, 0);\n"
                                 "    return ray.any_hit = true;\n"
                                 "}\n";

static void a_ray_shader_makes_the_picture(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.light = OCHRE_LIGHT_MODE_TRACED;
    view.tracing.parameters[0] = 7;
    assert_ok(ochre_ray_shader_create(stage->gfx, RAY_SHADER, NULL, &view.tracing.shader));
    ochre_set_view(stage->gfx, &view);
    ochre_material_desc desc = ochre_material_default();
    draw_pane(stage, &desc, -1, 3);
    ochre_draw_mesh(stage->gfx, stage->cube, PLAIN, placed_at(2, 1, -1, 2));
    stage_render(stage);
    assert_color(stage_color_at(stage, 0, 0.5f), 6, 3, 7, 0.01);
    assert_color(stage_color_at(stage, 0, -0.5f), 6, 3, 0, 0.01);
    ochre_effect_shader_destroy(stage->gfx, view.tracing.shader);

    assert_int_equal(ochre_ray_shader_create(stage->gfx, "void ochre_first_ray();\nfloat ochre_next_ray = y;",
                                             "lidar.glsl", &view.tracing.shader),
                     OCHRE_ERROR_SHADER);
    assert_logged(&stage->host, "lidar.glsl:2");
}

static int open_compute(void **state)
{
    *state = stage_open((ochre_desc){.exact = true, .rays = OCHRE_RAYS_COMPUTE});
    return 0;
}

static int open_best(void **state)
{
    stage *stage = stage_open((ochre_desc){0});
    bool has_queries = ochre_get_device(stage->gfx)->has_ray_queries;
    stage_close(stage);
    *state = stage_open((ochre_desc){.exact = true, .rays = has_queries ? OCHRE_RAYS_HARDWARE : OCHRE_RAYS_COMPUTE});
    return 0;
}

/* Each sheet is a few roundings from the last, so that some count as one plane and others do not. */
static void a_ray_gets_through_a_pile_of_holes_in_nearly_one_plane(void **state)
{
    stage *stage = *state;
    ochre_material_desc hole = matte_desc();
    hole.alpha_mode = OCHRE_ALPHA_CUTOUT;
    hole.alpha_cutoff = 0.5f;
    hole.base_color.a = 0;
    const ochre_material material = stage_material(stage, &hole);
    for (int i = 0; i < 12; i++)
        ochre_draw_mesh(stage->gfx, stage->quad, material, placed_at(0, 0, -5e-6f * (float)i, 4));
    ochre_draw_mesh_with(stage->gfx, stage->quad, PLAIN, placed_at(0, 0, -1, 8), &(ochre_draw_options){.id = 7});
    ochre_ray rays[64];
    ochre_ray_hit hits[COUNT_OF(rays)];
    for (size_t i = 0; i < COUNT_OF(rays); i++)
        rays[i] = (ochre_ray){{0.1f, 0.2f, 1 + 0.05f * (float)i}, {0.1f, 0, -1}};
    assert_ok(ochre_cast_rays(stage->gfx, rays, NULL, COUNT_OF(rays), hits));
    for (size_t i = 0; i < COUNT_OF(rays); i++)
        assert_int_equal(hits[i].id, 7);
    assert_ok(ochre_frame_end(stage->gfx));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_ray_gets_through_a_pile_of_holes_in_nearly_one_plane),
        stage_test(draws_of_any_number_and_size_agree_with_brute_force),
        stage_test(a_tangle_of_triangles_agrees_with_brute_force),
        stage_test(batches_agree_with_brute_force_merged_or_not),
        stage_test(no_ray_slips_between_triangles),
        stage_test(posed_meshes_are_met_where_they_are),
        stage_test(a_draw_keeps_the_mesh_that_it_was_queued_with),
        stage_test(rays_pass_holes_and_faint_blends),
        stage_test(shaders_move_vertices_and_cut_holes),
        stage_test(terrain_is_met_at_its_height),
        stage_test(the_later_of_two_draws_in_one_plane_is_met),
        stage_test(a_mesh_that_is_pressed_flat_is_met_and_lines_are_not),
        stage_test(rays_stop_at_their_reach_and_see_only_the_target_that_is_begun),
        stage_test(each_of_many_rays_gets_its_own_hit),
        stage_test(a_bad_ray_is_named),
        stage_test(a_ray_shader_makes_the_picture),
    };
    return cmocka_run_group_tests_name("compute", tests, open_compute, stage_teardown) +
           cmocka_run_group_tests_name("ray queries", tests, open_best, stage_teardown);
}
