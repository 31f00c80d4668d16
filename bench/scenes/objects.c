/* Many objects that stand still. */
#include "scene.h"

static ochre_result create_field(scene *scene, field_kind kind)
{
    uint32_t count = scene->options->n;
    OCHRE_TRY(scene_set_field(scene, grid_square(count), kind, count));
    scene_set_day(scene);
    return OCHRE_OK;
}

static ochre_result create_instances(scene *scene)
{
    return create_field(scene, FIELD_MIXED);
}

static ochre_result create_dense(scene *scene)
{
    return create_field(scene, FIELD_DENSE);
}

static ochre_result create_lod(scene *scene)
{
    return create_field(scene, FIELD_ROCKS);
}

const scene_type instances_scene = {
    .name = "instances",
    .summary = "N cubes and small spheres in a batch, with a sun shadow",
    .default_n = 10000,
    .create = create_instances,
};

const scene_type dense_scene = {
    .name = "dense",
    .summary = "N spheres of 20,000 triangles, with a sun shadow",
    .default_n = 1000,
    .create = create_dense,
};

const scene_type lod_scene = {
    .name = "lod",
    .summary = "N rocks of a million triangles, with automatic levels of detail and a sun shadow",
    .default_n = 100000,
    .create = create_lod,
};
