/* The CPU's cost of immediate draws. */
#include "scene.h"

#include <math.h>

enum {
    MESH_COUNT = 8,
    MATERIAL_COUNT = 32,
    SPIN_FRAMES = 256,
};

typedef struct object {
    float x, z, scale;
    uint8_t mesh, material, phase;
} object;

typedef struct submit {
    ochre_mesh meshes[MESH_COUNT];
    ochre_material materials[MATERIAL_COUNT];
    ochre_vec2 spin[SPIN_FRAMES]; /* cosine and sine: a table, so that the time measured is the library's */
    object objects[];
} submit;

static ochre_result make_shape(uint32_t index, ochre_geometry *out)
{
    switch (index) {
    case 0: return ochre_geometry_cube(out);
    case 1: return ochre_geometry_sphere(6, 12, out);
    case 2: return ochre_geometry_sphere(4, 8, out);
    case 3: return ochre_geometry_cylinder(12, out);
    case 4: return ochre_geometry_cylinder(6, out);
    case 5: return ochre_geometry_cone(12, out);
    case 6: return ochre_geometry_capsule(3, 8, 0.2f, out);
    default: return ochre_geometry_torus(0.18f, 6, 10, out);
    }
}

static ochre_result create_resources(scene *scene, submit *state)
{
    for (uint32_t i = 0; i < MESH_COUNT; i++) {
        ochre_geometry shape = {0};
        OCHRE_TRY(scene_upload(scene, make_shape(i, &shape), &shape, &state->meshes[i]));
    }
    for (uint32_t i = 0; i < MATERIAL_COUNT; i++) {
        ochre_material_desc desc = scene_palette(i);
        desc.roughness = ochre_lerp(0.25f, 0.9f, (float)i / MATERIAL_COUNT);
        OCHRE_TRY(ochre_material_create(scene->gfx, &desc, &state->materials[i]));
    }
    return OCHRE_OK;
}

static ochre_result create_submit(scene *scene)
{
    uint32_t count = scene->options->n;
    grid places = grid_square(count);
    OCHRE_TRY(scene_set_floor(scene, places, &(ochre_batch_item){0}, 0));
    scene_set_day(scene);
    OCHRE_TRY(scene_allocate_state(scene, sizeof(submit) + count * sizeof(object)));

    submit *state = scene->state;
    for (uint32_t i = 0; i < SPIN_FRAMES; i++) {
        float angle = 2 * OCHRE_PI * (float)i / SPIN_FRAMES;
        state->spin[i] = ochre_v2(cosf(angle), sinf(angle));
    }
    for (uint32_t i = 0; i < count; i++) {
        ochre_vec3 place = grid_place(places, i);
        state->objects[i] = (object){
            .x = place.x,
            .z = place.z,
            .scale = 0.7f + 0.5f * scene_random(4 * i),
            .mesh = (uint8_t)(MESH_COUNT * scene_random(4 * i + 1)),
            .material = (uint8_t)(MATERIAL_COUNT * scene_random(4 * i + 2)),
            .phase = (uint8_t)(SPIN_FRAMES * scene_random(4 * i + 3)),
        };
    }
    return create_resources(scene, state);
}

static void draw_submit(scene *scene, uint32_t frame)
{
    const submit *state = scene->state;
    const object *end = state->objects + scene->options->n;
    for (const object *item = state->objects; item < end; item++) {
        ochre_vec2 spin = ochre_vec2_scale(state->spin[(item->phase + frame) % SPIN_FRAMES], item->scale);
        float height = item->scale + 0.25f * spin.y;
        ochre_mat4 world_from_mesh =
            ochre_mat4_from_axes(ochre_v3(spin.x, 0, -spin.y), ochre_v3(0, item->scale, 0), ochre_v3(spin.y, 0, spin.x),
                                 ochre_v3(item->x, height, item->z));
        ochre_draw_mesh(scene->gfx, state->meshes[item->mesh], state->materials[item->material], world_from_mesh);
    }
}

const scene_type submit_scene = {
    .name = "submit",
    .summary = "N immediate draws that spin and bob, over 8 meshes and 32 materials, with a sun shadow",
    .default_n = 100000,
    .create = create_submit,
    .draw = draw_submit,
};
