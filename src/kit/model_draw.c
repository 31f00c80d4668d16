#include "kit/model.h"

#include "animation/player.h"
#include "base/hash.h"
#include "resources/context.h"
#include "scene/scene.h"

#include <ochre/draw.h>

/* Up to this many instances in a scene, parts cost the CPU little, and the GPU is spared the pass that copies need. */
#define MAX_INSTANCES_BY_PART 1024

typedef struct model_draw {
    ochre_context *gfx;
    ochre_model handle;
    posed_model posed;
    outer_space world, previous_world;
} model_draw;

/* An update leaves queued draws alone, so one twin serves every player. */
static ochre_material posed_material(const model_draw *draw, uint32_t index)
{
    const model *model = draw->posed.model;
    ochre_material_desc desc;
    if (!model_animated_material(&draw->posed, index, &desc)) return model->materials[index];
    ochre_material twin = model->animated_materials[index];
    return ochre_material_update(draw->gfx, twin, &desc) == OCHRE_OK ? twin : model->materials[index];
}

/* A skin's joints follow from the model and the values of the pose. */
static pose_names name_joints(const model_draw *draw, uint32_t skin)
{
    const ochre_player *player = draw->posed.options->player;
    uint64_t owner = hash_mix(hash_mix(hash_mix(draw->handle.id) + skin) + (uintptr_t)player);
    if (!player) return (pose_names){owner, owner, skin};
    return (pose_names){owner ^ player->posture.hash, owner ^ player_previous(player)->hash,
                        player->posture.hash + skin};
}

static void draw_part(const model_draw *draw, uint32_t index)
{
    const ochre_model_options *options = draw->posed.options;
    const model *model = draw->posed.model;
    placement now = model_placement(&draw->posed, index);
    if (!now.visible) return;
    placement before = now;
    if (options->player) player_place(options->player, player_previous(options->player), &before);

    ochre_material material = posed_material(draw, model_part_material(model, index, draw->posed.variant));
    if (options->material) material = options->material(options->user, index, now.part, material);

    bool moves = options->previous_world_from_model || (options->player && (!now.joints || now.precise));
    ochre_mat4 previous_world_from_mesh;
    ochre_draw_options mesh_options = {
        .tint = options->tint,
        .id = model_part_id(&draw->posed, index),
        .previous_world_from_mesh = moves ? &previous_world_from_mesh : NULL,
        .dissolve = options->dissolve,
        .joints = now.joints,
        .joint_count = now.joint_count,
        .morph_weights = now.morph_weights,
        .morph_weight_count = now.morph_weight_count,
        .previous_joints = before.joints == now.joints ? NULL : before.joints,
        .previous_morph_weights = before.morph_weights == now.morph_weights ? NULL : before.morph_weights,
    };
    pose_names names = now.joints ? name_joints(draw, now.part->skin) : (pose_names){0};
    for (uint32_t instance = 0; instance < now.part->instance_count; instance++) {
        if (moves) previous_world_from_mesh = placement_matrix(&before, &draw->previous_world, instance);
        ochre_mat4 world_from_mesh = placement_matrix(&now, &draw->world, instance);
        queue_draw(draw->gfx, model->meshes[now.part->geometry], material, &world_from_mesh, &mesh_options,
                   now.joints ? &names : NULL);
    }
}

/* Returns whether it has dealt with the parts. */
static bool draw_as_copy(ochre_context *gfx, const posed_model *posed, const ochre_mat4 *world_from_model)
{
    const scene_queue *queue = &gfx->scene->queue;
    const model *model = posed->model;
    const ochre_model_options *options = posed->options;
    bool has_origin = !ochre_dvec3_is_zero(options->origin);
    bool is_many = queue_next_place(queue) + model->instance_count > MAX_INSTANCES_BY_PART;
    bool pays =
        scene_expects_rays(gfx->scene) ? !has_origin || !options->previous_world_from_model : is_many && !has_origin;
    if (!pays || options->player || options->material || model->contents->precise_nodes ||
        !(fabsf(options->dissolve) <= 1))
        return false;
    ochre_mat4 shifted;
    if (has_origin) {
        shifted = ochre_mat4_mul(*world_from_model,
                                 ochre_mat4_translate(ochre_vec3_scale(ochre_vec3_from_dvec3(options->origin), -1)));
        world_from_model = &shifted;
    }
    batch *parts = NULL;
    if (!frame_check(gfx, model_find_batch(gfx, posed, queue_dissolves(queue, options->dissolve), &parts))) return true;
    ochre_draw_options whole = {options->tint, options->id, options->previous_world_from_model, options->dissolve};
    if (parts) frame_check(gfx, copies_add(gfx, parts, world_from_model, &whole));
    return parts != NULL;
}

static ochre_light light_relative(const posed_model *posed, uint32_t index, ochre_dvec3 origin)
{
    if (posed->options->player) return ochre_player_light_relative(posed->options->player, index, origin);
    const contents *contents = posed->model->contents;
    uint32_t node = contents->shown.lights[index].node;
    const ochre_mat4 *rounded = &contents->shown.nodes[node].model_from_node;
    return lamp_place(contents->lamps[index], node_matrix_relative(contents->precise_nodes, node, rounded, origin));
}

static void add_light(const model_draw *draw, uint32_t index)
{
    const ochre_contents *shown = &draw->posed.model->contents->shown;
    ochre_player *player = draw->posed.options->player;
    uint32_t node = shown->lights[index].node;
    if (!(player ? ochre_player_node_visible(player, node) : shown->nodes[node].visible)) return;

    ochre_light light = light_relative(&draw->posed, index, draw->world.origin);
    light.position = ochre_mat4_point(draw->world.from_model, light.position);
    light.direction = ochre_vec3_normalize(ochre_mat4_direction(draw->world.from_model, light.direction));
    light.shadows = draw->posed.options->light_shadows;
    bool scaled_away = light.type != OCHRE_LIGHT_POINT && ochre_vec3_length(light.direction) == 0;
    if (!scaled_away) ochre_add_light(draw->gfx, &light);
}

static void draw_model(ochre_context *gfx, ochre_model handle, const ochre_mat4 *world_from_model,
                       const ochre_model_options *options)
{
    model *model = model_get(gfx, handle);
    if (!model) {
        if (!model_find_any(gfx, handle))
            frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_draw_model: the model is null or was destroyed");
        return;
    }
    posed_model posed;
    char problem[REPORT_MAX_LENGTH];
    if (!model_pose(gfx, model, options, &posed, problem)) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s", problem);
        return;
    }
    options = posed.options;
    bool is_drawn = draw_as_copy(gfx, &posed, world_from_model);
    if (is_drawn && !options->lights) return;

    if (options->player) player_prefetch(options->player);
    const ochre_mat4 *previous =
        options->previous_world_from_model ? options->previous_world_from_model : world_from_model;
    const model_draw draw = {gfx, handle, posed, {*world_from_model, options->origin}, {*previous, options->origin}};
    const ochre_contents *shown = &model->contents->shown;
    for (uint32_t i = 0; !is_drawn && i < shown->part_count; i++)
        draw_part(&draw, i);
    for (uint32_t i = 0; options->lights && i < shown->light_count; i++)
        add_light(&draw, i);
}

void ochre_draw_model_with(ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model,
                           const ochre_model_options *options)
{
    ochre_mat4 previous;
    ochre_model_options recalled;
    if (options && options->id) {
        recalled = *options;
        uint64_t handle = hash_bytes(model.id, &options->origin, sizeof options->origin);
        recalled.previous_world_from_model = previous_transform(gfx, handle, options->id, &world_from_model, false,
                                                                options->previous_world_from_model, &previous);
        options = &recalled;
    }
    draw_model(gfx, model, &world_from_model, options);
}

void ochre_draw_model(ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model)
{
    draw_model(gfx, model, &world_from_model, NULL);
}
