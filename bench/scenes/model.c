/* One glTF file, framed as the peers frame it. */
#include "scene.h"

static ochre_result create_model(scene *scene)
{
    OCHRE_TRY(scene_allocate_state(scene, sizeof(ochre_model)));
    ochre_model *model = scene->state;
    OCHRE_TRY(ochre_model_load(scene->gfx, scene->options->file, model));

    ochre_box bounds = ochre_model_contents(scene->gfx, *model)->bounds;
    scene->target = ochre_box_center(bounds);
    scene->radius = ochre_vec3_length(ochre_box_size(bounds)) / 2;
    if (scene->radius == 0) {
        complain("%s: there is nothing to draw", scene->options->file);
        return OCHRE_ERROR_ARGUMENT;
    }
    scene->size = 2.2f * scene->radius;
    scene->z_near = 0.02f * scene->size;
    scene->z_far = 4 * scene->size;
    scene_set_day(scene);
    return OCHRE_OK;
}

/* The peers light it with the file's own lights too. */
static void draw_model(scene *scene, uint32_t frame)
{
    (void)frame;
    const ochre_model *model = scene->state;
    ochre_draw_model_with(scene->gfx, *model, ochre_mat4_identity(), &(ochre_model_options){.lights = true});
}

const scene_type model_scene = {
    .name = "model",
    .summary = "the glTF model that --file names, with a sun shadow",
    .loads_file = true,
    .create = create_model,
    .draw = draw_model,
};
