/* An impostor's life, and its draws. */
#include "kit/impostor.h"

#include "base/sized.h"
#include "kit/fade.h"
#include "kit/model.h"
#include "program_impostor.h"
#include "scene/scene.h"
#include "shading/shader.h"

#include <ochre/model.h>

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(OCHRE_MAX_IMPOSTOR_RINGS == IMPOSTOR_MAX_RINGS, "the shader has as many");

enum {
    MIN_RESOLUTION = 8,
    /* 32 triangles give each thread of the rasteriser one, where two would leave most of them idle. */
    CARD_SEGMENTS = 4,
    CARD_VERTICES = (CARD_SEGMENTS + 1) * (CARD_SEGMENTS + 1),
};

/* The card's mesh spans the cube round the model, which a card that slides may leave a little. */
#define VERTEX_BOUND 0.02f

void ochre_impostor_init(ochre_impostor_desc *desc, size_t size)
{
    const ochre_impostor_desc defaults = {
        .views = 8, .rings = 4, .pitch = ochre_radians(5), .resolution = 128, .distance = 50, .fade = 0.1f};
    SIZED_WRITE(desc, size, defaults);
}

static const char *desc_problem(const ochre_impostor_desc *desc)
{
    if (desc->views == 0 || desc->views > OCHRE_MAX_IMPOSTOR_VIEWS) return "views must be from 1 to 32";
    if (desc->rings == 0 || desc->rings > OCHRE_MAX_IMPOSTOR_RINGS) return "rings must be from 1 to 4";
    if (desc->resolution < MIN_RESOLUTION || desc->resolution > OCHRE_MAX_IMPOSTOR_RESOLUTION)
        return "resolution must be from 8 to 512";
    if (!(fabsf(desc->pitch) < OCHRE_PI / 2)) return "pitch must be less than a right angle";
    if (!(desc->distance >= 0)) return "distance must not be negative";
    if (!fade_is_valid(desc->fade)) return "fade must be from 0 to 1";
    return desc->part_count && !desc->parts ? "parts is null" : NULL;
}

static ochre_result make_card(ochre_context *gfx, impostor *impostor)
{
    ochre_geometry card = {.hooks = gfx->hooks};
    TRY(ochre_geometry_plane(CARD_SEGMENTS, &card));
    for (uint32_t i = 0; i < CARD_VERTICES; i++) {
        ochre_vec2 *uv = &card.uvs[0][i];
        uv->y = 1 - uv->y;
        ochre_vec3 corner = {2 * uv->x - 1, 2 * uv->y - 1, 2 * uv->y - 1};
        card.positions[i] =
            ochre_vec3_add(impostor->uniforms.center, ochre_vec3_scale(corner, impostor->uniforms.radius));
    }
    ochre_result result = ochre_mesh_create(gfx, &card, &impostor->card);
    ochre_geometry_free(&card);
    return result;
}

/* The factors leave what the atlases hold as it is. */
static void set_maps(const ochre_texture atlases[IMPOSTOR_ATLASES], ochre_material_desc *desc)
{
    static const struct {
        ochre_map_slot slot;
        uint32_t atlas;
    } uses[] = {
        {OCHRE_MAP_BASE_COLOR, IMPOSTOR_COLOR},
        {OCHRE_MAP_NORMAL, IMPOSTOR_NORMAL},
        {OCHRE_MAP_METALLIC_ROUGHNESS, IMPOSTOR_FACTORS},
        {OCHRE_MAP_OCCLUSION, IMPOSTOR_FACTORS},
        {OCHRE_MAP_EMISSIVE, IMPOSTOR_EMISSION},
        {OCHRE_MAP_SHADER, IMPOSTOR_RELIEF},
        {OCHRE_MAP_SPECULAR_COLOR, IMPOSTOR_SPECULAR},
        {OCHRE_MAP_SPECULAR, IMPOSTOR_SPECULAR},
        {OCHRE_MAP_SHEEN_COLOR, IMPOSTOR_SHEEN},
        {OCHRE_MAP_SHEEN_ROUGHNESS, IMPOSTOR_SHEEN},
        {OCHRE_MAP_CLEARCOAT, IMPOSTOR_CLEARCOAT},
        {OCHRE_MAP_CLEARCOAT_ROUGHNESS, IMPOSTOR_CLEARCOAT},
        {OCHRE_MAP_DIFFUSE_TRANSMISSION_COLOR, IMPOSTOR_TRANSLUCENCY},
        {OCHRE_MAP_DIFFUSE_TRANSMISSION, IMPOSTOR_TRANSLUCENCY},
    };
    for (size_t i = 0; i < COUNT_OF(uses); i++)
        desc->maps[uses[i].slot].texture = atlases[uses[i].atlas];
    desc->metallic = atlases[IMPOSTOR_FACTORS].id ? 1 : 0;
    desc->roughness = desc->sheen_roughness = desc->clearcoat_roughness = 1;
    if (atlases[IMPOSTOR_EMISSION].id) desc->emissive = ochre_v3(1, 1, 1);
    if (atlases[IMPOSTOR_SPECULAR].id) desc->ior = 0; /* which stands for infinity, and reflects all */
    if (atlases[IMPOSTOR_SHEEN].id) desc->sheen_color = ochre_v3(1, 1, 1);
    if (atlases[IMPOSTOR_TRANSLUCENCY].id) desc->diffuse_transmission = 1;
    if (atlases[IMPOSTOR_CLEARCOAT].id) {
        desc->clearcoat = 1;
        desc->maps[OCHRE_MAP_CLEARCOAT_NORMAL].texture = atlases[IMPOSTOR_NORMAL];
    }
}

static ochre_result make_material(ochre_context *gfx, impostor *impostor)
{
    ochre_material_desc desc = ochre_material_default();
    TRY(shader_built_in(gfx, &program_impostor, &desc.shader));
    desc.vertex_bound = VERTEX_BOUND;
    memcpy(desc.uniforms, &impostor->uniforms, sizeof impostor->uniforms);
    desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    set_maps(impostor->atlases, &desc);
    desc.emissive_strength = impostor->brightest;
    return ochre_material_create(gfx, &desc, &impostor->material);
}

static ochre_result fill(ochre_context *gfx, impostor *impostor, const ochre_impostor_desc *desc)
{
    *impostor = (struct impostor){
        .model = desc->model, .part_count = desc->part_count, .distance = desc->distance, .fade = desc->fade};
    if (desc->part_count) {
        impostor->parts = memory_duplicate(&gfx->hooks, desc->parts, desc->part_count, sizeof *desc->parts);
        if (!impostor->parts) return OCHRE_ERROR_MEMORY;
    }
    TRY(impostor_bake(gfx, impostor, desc));
    TRY(make_card(gfx, impostor));
    return make_material(gfx, impostor);
}

static void release(ochre_context *gfx, void *object)
{
    impostor *impostor = object;
    ochre_material_destroy(gfx, impostor->material);
    ochre_mesh_destroy(gfx, impostor->card);
    for (int i = 0; i < IMPOSTOR_ATLASES; i++)
        ochre_texture_destroy(gfx, impostor->atlases[i]);
    memory_free(&gfx->hooks, impostor->parts);
}

const resource_kind impostor_kind = {"impostor", release};

ochre_result ochre_impostor_bake(ochre_context *gfx, const ochre_impostor_desc *desc, ochre_impostor *out)
{
    *out = (ochre_impostor){0};
    ochre_impostor_desc whole;
    const char *problem = SIZED_COMPLETE(&desc, &whole, ochre_impostor_default());
    if (!problem) problem = desc_problem(desc);
    if (problem) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: %s", __func__, problem);
    ochre_impostor handle;
    impostor *impostor = pool_add(registry_pool(gfx, &impostor_kind), sizeof *impostor, &handle.id);
    if (!impostor) return OCHRE_ERROR_MEMORY;
    ochre_result result = fill(gfx, impostor, desc);
    if (result == OCHRE_OK)
        *out = handle;
    else
        ochre_impostor_destroy(gfx, handle);
    return result;
}

void ochre_impostor_destroy(ochre_context *gfx, ochre_impostor handle)
{
    registry_destroy(gfx, &impostor_kind, handle.id);
}

ochre_result ochre_impostor_set_distance(ochre_context *gfx, ochre_impostor handle, float distance)
{
    impostor *impostor = impostor_get(gfx, handle);
    if (!impostor) return fail_stale(gfx, __func__, "impostor");
    if (!(distance >= 0)) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: it must not be negative", __func__);
    impostor->distance = distance;
    return OCHRE_OK;
}

ochre_material ochre_impostor_material(const ochre_context *gfx, ochre_impostor handle)
{
    const impostor *impostor = impostor_get(gfx, handle);
    return impostor ? impostor->material : (ochre_material){0};
}

bool impostor_draw_near(ochre_context *gfx, const impostor *impostor, const ochre_mat4 *world_from_model)
{
    ochre_vec3 anchor = ochre_mat4_column(*world_from_model, 3);
    ochre_vec2 distances = settings_distances(&gfx->scene->settings, anchor);
    if (!(distances.x < impostor->distance)) return false;
    /* Cameras that disagree get both, and the GPU chooses. */
    bool disagree = distances.y > distances.x && distances.y >= impostor->distance * (1 - impostor->fade);
    float share = disagree ? 0 : fade_share(distances.x, impostor->distance, impostor->fade);
    if (disagree) gfx->scene->queue.range = (detail_range){anchor, 0, impostor->distance, impostor->fade};
    if (impostor->model.id)
        ochre_draw_model_with(gfx, impostor->model, *world_from_model, &(ochre_model_options){.dissolve = share});
    for (uint32_t i = 0; i < impostor->part_count; i++) {
        const ochre_batch_item *part = &impostor->parts[i];
        ochre_draw_mesh_with(gfx, part->mesh, part->material, ochre_mat4_mul(*world_from_model, part->world_from_mesh),
                             &(ochre_draw_options){.id = part->id, .dissolve = share});
    }
    if (disagree) gfx->scene->queue.range = (detail_range){anchor, impostor->distance, FLT_MAX, impostor->fade};
    if (share > 0 || disagree)
        ochre_draw_mesh_with(gfx, impostor->card, impostor->material, *world_from_model,
                             &(ochre_draw_options){.dissolve = disagree ? 0 : share - 1});
    gfx->scene->queue.range = (detail_range){0};
    return true;
}

static const impostor *to_draw(ochre_context *gfx, ochre_impostor handle)
{
    const impostor *impostor = impostor_get(gfx, handle);
    if (!impostor)
        frame_report(gfx, OCHRE_ERROR_ARGUMENT,
                     "a draw is skipped: its impostor is null, destroyed or another context's");
    return impostor;
}

void ochre_draw_impostor(ochre_context *gfx, ochre_impostor handle, ochre_vec3 position, float yaw,
                         const ochre_color *tint)
{
    const impostor *impostor = to_draw(gfx, handle);
    if (!impostor) return;
    ochre_mat4 placement = ochre_mat4_trs(position, ochre_quat_axis_angle(ochre_v3(0, 1, 0), yaw), ochre_v3(1, 1, 1));
    ochre_draw_mesh_with(gfx, impostor->card, impostor->material, placement, &(ochre_draw_options){.tint = tint});
}

bool impostor_is_whole(const ochre_context *gfx, ochre_impostor handle)
{
    const impostor *impostor = impostor_get(gfx, handle);
    if (!impostor || (impostor->model.id && !model_find_any(gfx, impostor->model))) return false;
    for (uint32_t i = 0; i < impostor->part_count; i++)
        if (!pool_get(&gfx->resources.meshes, impostor->parts[i].mesh.id) ||
            !material_or_default(gfx, impostor->parts[i].material))
            return false;
    return true;
}

typedef struct impostor_choice {
    ochre_impostor handle;
    ochre_mat4 world_from_model;
} impostor_choice;

static void draw_choice(ochre_context *gfx, const void *arguments)
{
    const impostor_choice *choice = arguments;
    const impostor *impostor = impostor_get(gfx, choice->handle);
    if (!impostor_draw_near(gfx, impostor, &choice->world_from_model))
        ochre_draw_mesh(gfx, impostor->card, impostor->material, choice->world_from_model);
}

static bool can_repeat(const ochre_context *gfx, const void *arguments)
{
    return impostor_is_whole(gfx, ((const impostor_choice *)arguments)->handle);
}

void ochre_draw_model_or_impostor(ochre_context *gfx, ochre_impostor handle, ochre_mat4 world_from_model)
{
    static const choice_kind kind = {draw_choice, can_repeat};
    impostor_choice *choice = to_draw(gfx, handle) ? choice_start(gfx, &kind, sizeof *choice) : NULL;
    if (!choice) return;
    *choice = (impostor_choice){handle, world_from_model};
    choice_make(gfx);
}
