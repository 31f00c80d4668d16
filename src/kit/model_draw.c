#include "kit/model.h"

#include "animation/player.h"
#include "resources/context.h"

#include <ochre/draw.h>

typedef struct model_draw {
    ochre_context *gfx;
    const model *model;
    const ochre_model_options *options;
    const ochre_mat4 *world_from_model;
    uint32_t variant;
} model_draw;

/* An update leaves queued draws alone, so one twin serves every player. */
static ochre_material posed_material(const model_draw *draw, uint32_t index)
{
    const model *model = draw->model;
    const animated_field *animated = model->contents->animated_materials[index];
    const ochre_material_desc *own =
        animated && draw->options->player ? ochre_material_get(draw->gfx, model->materials[index]) : NULL;
    if (!own) return model->materials[index];

    ochre_material_desc desc = *own;
    animated_fields_store(animated, draw->options->player->slots, &desc);
    ochre_material twin = model->animated_materials[index];
    return ochre_material_update(draw->gfx, twin, &desc) == OCHRE_OK ? twin : model->materials[index];
}

static void draw_part(const model_draw *draw, uint32_t index)
{
    const ochre_model_options *options = draw->options;
    placement now = model_placement(draw->model, options->player, index);
    if (!now.visible) return;
    placement before = now;
    if (options->player) player_place(options->player, player_previous(options->player), &before);

    ochre_material material = posed_material(draw, model_part_material(draw->model, index, draw->variant));
    if (options->material) material = options->material(options->user, index, now.part, material);

    const ochre_mat4 *previous_world_from_model =
        options->previous_world_from_model ? options->previous_world_from_model : draw->world_from_model;
    bool moves = options->previous_world_from_model || (options->player && !now.joints);
    ochre_mat4 previous_world_from_mesh;
    ochre_draw_options mesh_options = {
        .tint = options->tint,
        .id = options->id + (options->id_per_part ? index : 0) + (options->id_per_node ? now.part->node : 0),
        .previous_world_from_mesh = moves ? &previous_world_from_mesh : NULL,
        .dissolve = options->dissolve,
        .joints = now.joints,
        .joint_count = now.joint_count,
        .morph_weights = now.morph_weights,
        .morph_weight_count = now.morph_weight_count,
        .previous_joints = before.joints == now.joints ? NULL : before.joints,
        .previous_morph_weights = before.morph_weights == now.morph_weights ? NULL : before.morph_weights,
    };
    for (uint32_t instance = 0; instance < now.part->instance_count; instance++) {
        if (moves) previous_world_from_mesh = placement_matrix(&before, *previous_world_from_model, instance);
        ochre_draw_mesh_with(draw->gfx, draw->model->meshes[now.part->geometry], material,
                             placement_matrix(&now, *draw->world_from_model, instance), &mesh_options);
    }
}

static void add_light(const model_draw *draw, uint32_t index)
{
    const ochre_contents *shown = &draw->model->contents->shown;
    ochre_player *player = draw->options->player;
    uint32_t node = shown->lights[index].node;
    if (!(player ? ochre_player_node_visible(player, node) : shown->nodes[node].visible)) return;

    ochre_light light = player ? ochre_player_light(player, index) : shown->lights[index].light;
    light.position = ochre_mat4_point(*draw->world_from_model, light.position);
    light.direction = ochre_vec3_normalize(ochre_mat4_direction(*draw->world_from_model, light.direction));
    light.shadows = draw->options->light_shadows;
    bool scaled_away = light.type != OCHRE_LIGHT_POINT && ochre_vec3_length(light.direction) == 0;
    if (!scaled_away) ochre_add_light(draw->gfx, &light);
}

void ochre_draw_model_with(ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model,
                           const ochre_model_options *options)
{
    static const ochre_model_options DEFAULTS = {0};
    model_draw draw = {gfx, model_get(gfx, model), options ? options : &DEFAULTS, &world_from_model, OCHRE_NONE};
    if (!draw.model) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_draw_model: the model is null or was destroyed");
        return;
    }
    const ochre_contents *shown = &draw.model->contents->shown;
    if (!model_accepts(draw.model, draw.options->player)) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, FOREIGN_PLAYER, shown->file_name);
        return;
    }
    if (draw.options->variant) draw.variant = ochre_find_variant(shown, draw.options->variant);
    if (draw.options->variant && draw.variant == OCHRE_NONE) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: there is no variant \"%s\"", shown->file_name,
                     draw.options->variant);
        return;
    }

    for (uint32_t i = 0; i < shown->part_count; i++)
        draw_part(&draw, i);
    for (uint32_t i = 0; draw.options->lights && i < shown->light_count; i++)
        add_light(&draw, i);
}

void ochre_draw_model(ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model)
{
    ochre_draw_model_with(gfx, model, world_from_model, NULL);
}
