/* A model that arrives while the frames of `post` go on. */
#include "scene.h"

#include <math.h>

static ochre_result create_stream(scene *scene)
{
    OCHRE_TRY(scene_allocate_state(scene, sizeof(ochre_model)));
    return post_scene.create(scene);
}

static ochre_result start_stream(scene *scene, ochre_model *out)
{
    OCHRE_TRY(ochre_model_stream(scene->gfx, scene->options->file, NULL, NULL, out));
    *(ochre_model *)scene->state = *out;
    return OCHRE_OK;
}

/* Scaled to stand on the floor among the cubes, where the camera and the sun's shadow reach all of it. */
static void draw_streamed(scene *scene, uint32_t frame)
{
    (void)frame;
    const ochre_model *model = scene->state;
    const ochre_contents *contents = ochre_model_contents(scene->gfx, *model);
    if (!contents || ochre_box_is_empty(contents->bounds)) return;
    ochre_vec3 foot = ochre_box_center(contents->bounds);
    foot.y = contents->bounds.min.y;
    float scale = scene->radius / fmaxf(ochre_vec3_length(ochre_box_size(contents->bounds)), 1e-6f);
    ochre_draw_model(scene->gfx, *model,
                     ochre_mat4_mul(ochre_mat4_scale(ochre_v3(scale, scale, scale)),
                                    ochre_mat4_translate(ochre_vec3_scale(foot, -1))));
}

const scene_type stream_scene = {
    .name = "stream",
    .summary = "`post`, while the model that --file names is read, uploaded and first drawn",
    .loads_file = true,
    .create = create_stream,
    .draw = draw_streamed,
    .stream = start_stream,
};
