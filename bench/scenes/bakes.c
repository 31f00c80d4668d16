/* Work that is done once, while loading. Each reports it as bake_ms, and then draws the result. */
#include "scene.h"

#include <math.h>

typedef struct panorama {
    ochre_environment environment;
    ochre_color texels[];
} panorama;

static ochre_result create_environment(scene *scene)
{
    size_t width = scene->options->n;
    OCHRE_TRY(scene_allocate_state(scene, sizeof(panorama) + width * (width / 2) * sizeof(ochre_color)));
    panorama *state = scene->state;
    for (size_t i = 0; i < width * (width / 2); i++) {
        float height = 1 - 2 * (float)i / (float)(width * width);
        float glow = height * height * (1.5f + sinf(8 * OCHRE_PI * (float)(i % width) / (float)width));
        state->texels[i] = (ochre_color){glow, glow, 0.2f + glow, 1};
    }
    return scene_set_cubes(scene);
}

static ochre_result bake_environment(scene *scene)
{
    panorama *state = scene->state;
    ochre_environment_destroy(scene->gfx, state->environment);
    ochre_image image = {scene->options->n, scene->options->n / 2, OCHRE_RGBA32F, .pixels = state->texels};
    OCHRE_TRY(ochre_environment_create(scene->gfx, &image, NULL, &state->environment));
    ochre_set_environment(scene->gfx, state->environment, 1, 0);
    return ochre_wait(scene->gfx);
}

typedef struct ball {
    ochre_geometry shape;
    ochre_mesh mesh;
    ochre_impostor impostor;
} ball;

static ochre_result create_ball(scene *scene)
{
    OCHRE_TRY(scene_allocate_state(scene, sizeof(ball)));
    ball *state = scene->state;
    scene->size = 2;
    scene->radius = 1;
    scene_set_day(scene);
    uint32_t segments = 3 + (uint32_t)sqrtf((float)scene->options->n / 2);
    OCHRE_TRY(ochre_geometry_sphere(segments, segments, &state->shape));
    return ochre_mesh_create(scene->gfx, &state->shape, &state->mesh);
}

static ochre_result bake_mesh(scene *scene)
{
    ball *state = scene->state;
    ochre_mesh_destroy(scene->gfx, state->mesh);
    OCHRE_TRY(ochre_mesh_create(scene->gfx, &state->shape, &state->mesh));
    return ochre_wait(scene->gfx);
}

static ochre_result bake_impostor(scene *scene)
{
    ball *state = scene->state;
    ochre_impostor_destroy(scene->gfx, state->impostor);
    ochre_impostor_desc desc = ochre_impostor_default();
    desc.parts = &(ochre_batch_item){.mesh = state->mesh, .world_from_mesh = ochre_mat4_identity()};
    desc.part_count = 1;
    OCHRE_TRY(ochre_impostor_bake(scene->gfx, &desc, &state->impostor));
    return ochre_wait(scene->gfx);
}

static void draw_ball(scene *scene, uint32_t frame)
{
    (void)frame;
    const ball *state = scene->state;
    if (state->impostor.id)
        ochre_draw_impostor(scene->gfx, state->impostor, ochre_v3(0, 0, 0), 0, NULL);
    else
        ochre_draw_mesh(scene->gfx, state->mesh, (ochre_material){0}, ochre_mat4_identity());
}

static void destroy_ball(scene *scene)
{
    if (scene->state) ochre_geometry_free(&((ball *)scene->state)->shape);
}

const scene_type environment_scene = {
    .name = "environment",
    .summary = "24 cubes under a panorama N texels wide, which bake_ms filters",
    .default_n = 4096,
    .create = create_environment,
    .bake = bake_environment,
};

const scene_type mesh_scene = {
    .name = "mesh",
    .summary = "a sphere of about N triangles, which bake_ms makes into a mesh",
    .default_n = 1000000,
    .create = create_ball,
    .draw = draw_ball,
    .bake = bake_mesh,
    .destroy = destroy_ball,
};

const scene_type impostor_scene = {
    .name = "impostor",
    .summary = "the impostor of a sphere of about N triangles, which bake_ms bakes",
    .default_n = 100000,
    .create = create_ball,
    .draw = draw_ball,
    .bake = bake_impostor,
    .destroy = destroy_ball,
};
