#include "kit/studio/subject.h"

#include "base/common.h"
#include "base/memory.h"
#include "base/report.h"
#include "kit/studio/sky_dome.h"

#include <stdio.h>

static const float OUTLINE_PIXELS = 2;
static const ochre_color OUTLINE_COLOR = {1, 0.33f, 0.01f, 1};
static const ochre_color HIDDEN_PART_TINT = {1, 0.33f, 0.01f, 0.15f};

ochre_result subject_find(const ochre_hooks *hooks, const ochre_contents *contents, named_items list, const char *name,
                          uint32_t *out)
{
    *out = find_named(list.items, list.stride, list.count, name);
    if (!name || *out != OCHRE_NONE) return OCHRE_OK;
    return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s has no %s '%s'; %s", contents ? contents->file_name : "the scene",
                list.noun, name, list_choices(list).text);
}

ochre_result subject_set_clip(subject *subject, const char *name)
{
    uint32_t index;
    TRY(subject_find(ochre_get_hooks(subject->gfx), subject->contents, NAMED_ITEMS(subject->contents, clip), name,
                     &index));
    subject->clip = index;
    return OCHRE_OK;
}

ochre_result subject_set_variant(subject *subject, const char *name)
{
    uint32_t index;
    TRY(subject_find(ochre_get_hooks(subject->gfx), subject->contents, NAMED_ITEMS(subject->contents, variant), name,
                     &index));
    subject->variant[0] = '\0';
    if (name) snprintf(subject->variant, sizeof subject->variant, "%u", index);
    return OCHRE_OK;
}

ochre_result subject_set_outlined(subject *subject, const bool *parts)
{
    const ochre_hooks *hooks = ochre_get_hooks(subject->gfx);
    bool *copy = NULL;
    if (parts && subject->contents && subject->contents->part_count) {
        const ochre_material_desc any = ochre_material_default();
        if (!subject->outline_material.id) TRY(ochre_material_create(subject->gfx, &any, &subject->outline_material));
        copy = memory_duplicate(hooks, parts, subject->contents->part_count, sizeof *parts);
        if (!copy) return OCHRE_ERROR_MEMORY;
    }
    memory_free(hooks, subject->outlined);
    subject->outlined = copy;
    return OCHRE_OK;
}

/* The point of the bounds that is nearest to zero: it makes no coordinate larger, and owes nothing to any camera. */
static ochre_dvec3 origin_of(const ochre_contents *contents)
{
    const ochre_vec3 zero = {0};
    ochre_box bounds = contents->relative_bounds;
    ochre_vec3 nearest =
        ochre_box_is_empty(bounds) ? zero : ochre_vec3_min(ochre_vec3_max(zero, bounds.min), bounds.max);
    return ochre_dvec3_add(contents->origin, ochre_dvec3_from_vec3(nearest));
}

static ochre_result create_stand_ins(subject *subject)
{
    ochre_material_desc clear = ochre_material_default();
    clear.alpha_mode = OCHRE_ALPHA_BLEND;
    clear.base_color.a = 0;
    TRY(ochre_material_create(subject->gfx, &clear, &subject->clear_material));
    return ochre_material_create(subject->gfx, &clear, &subject->dome_material);
}

ochre_model_desc subject_model_desc(ochre_studio_compression compression, bool is_software)
{
    const uint32_t large_mb = 256;
    /* A processor is slow both to compress and to sample. */
    if (compression == OCHRE_STUDIO_COMPRESSION_AUTO)
        return (ochre_model_desc){.compress_textures = !is_software, .compress_over_mb = large_mb};
    return (ochre_model_desc){.compress_textures = compression == OCHRE_STUDIO_COMPRESSION_ON};
}

ochre_result subject_open(subject *subject, ochre_context *gfx, const ochre_studio_desc *desc, ochre_model model)
{
    const ochre_contents *contents = model.id ? ochre_model_contents(gfx, model) : ochre_asset_contents(desc->asset);
    *subject = (struct subject){.gfx = gfx, .model = model, .contents = contents, .loop = desc->loop};
    TRY(subject_set_variant(subject, desc->variant));
    TRY(subject_set_clip(subject, desc->clip));
    if (!contents) return OCHRE_OK;
    subject->origin = origin_of(contents);
    TRY(ochre_player_create(contents, &subject->player));
    TRY(ochre_player_create(contents, &subject->probe));
    ochre_model_desc upload = subject_model_desc(desc->compress_textures, ochre_get_device(gfx)->software);
    if (!model.id) TRY(ochre_model_create_with(gfx, desc->asset, &upload, &subject->model));
    TRY(sky_dome_find(subject));
    return subject->roles ? create_stand_ins(subject) : OCHRE_OK;
}

void subject_close(subject *subject)
{
    ochre_player_destroy(subject->player);
    ochre_player_destroy(subject->probe);
    ochre_model_destroy(subject->gfx, subject->model);
    ochre_material_destroy(subject->gfx, subject->dome_material);
    ochre_material_destroy(subject->gfx, subject->clear_material);
    memory_free(ochre_get_hooks(subject->gfx), subject->roles);
    ochre_material_destroy(subject->gfx, subject->outline_material);
    memory_free(ochre_get_hooks(subject->gfx), subject->outlined);
}

uint32_t subject_clip(const subject *subject, float time)
{
    return subject->clip == OCHRE_NONE && !isnan(time) && subject->contents->clip_count ? 0 : subject->clip;
}

ochre_result subject_pose(const subject *subject, ochre_player *player, float time)
{
    uint32_t clip = subject_clip(subject, time);
    TRY(ochre_player_stop(player, 0, 0));
    if (clip != OCHRE_NONE) {
        TRY(ochre_player_play(player, clip, &(ochre_play_options){.once = !subject->loop}));
        TRY(ochre_player_seek(player, 0, isnan(time) ? 0 : time));
    }
    /* Twice, so that the pose before this one is the same, and nothing seems to move. */
    ochre_player_advance(player, 0);
    ochre_player_advance(player, 0);
    return OCHRE_OK;
}

ochre_model_options subject_all_parts(const subject *subject, ochre_player *player)
{
    return (ochre_model_options){
        .player = ochre_player_playback(player, 0).clip == OCHRE_NONE ? NULL : player,
        .variant = subject->variant[0] ? subject->variant : NULL,
        .origin = subject->origin,
        .user = (void *)subject,
    };
}

static ochre_material without_dome(void *user, uint32_t index, const ochre_part *part, ochre_material own)
{
    (void)part;
    const subject *subject = user;
    return subject->roles[index] & PART_IS_NOT_FRAMED ? subject->clear_material : own;
}

ochre_model_options subject_framed_parts(const subject *subject, ochre_player *player)
{
    ochre_model_options options = subject_all_parts(subject, player);
    if (subject->roles) options.material = without_dome;
    return options;
}

bool subject_light(const subject *subject, ochre_player *player, uint32_t index, ochre_light *out)
{
    if (!ochre_player_node_visible(player, subject->contents->lights[index].node)) return false;
    *out = ochre_player_light_relative(player, index, subject->origin);
    return out->type == OCHRE_LIGHT_POINT || ochre_vec3_length(out->direction) > 0;
}

/* An update leaves queued draws alone, so one material serves every part. */
static ochre_material without_dome_shadow(void *user, uint32_t index, const ochre_part *part, ochre_material own)
{
    (void)part;
    const subject *subject = user;
    if (!(subject->roles[index] & PART_CASTS_NO_SHADOW)) return own;
    ochre_material_desc desc = *ochre_material_get(subject->gfx, own);
    desc.no_shadow = true;
    return ochre_material_update(subject->gfx, subject->dome_material, &desc) == OCHRE_OK ? subject->dome_material
                                                                                          : own;
}

static ochre_material with_outline(void *user, uint32_t index, const ochre_part *part, ochre_material own)
{
    const subject *subject = user;
    if (subject->roles) own = without_dome_shadow(user, index, part, own);
    if (!subject->outlined[index]) return own;
    ochre_material_desc desc = *ochre_material_get(subject->gfx, own);
    desc.outline_width = OUTLINE_PIXELS;
    desc.outline_color = OUTLINE_COLOR;
    desc.xray_color = HIDDEN_PART_TINT;
    ochre_material twin = subject->outline_material;
    return ochre_material_update(subject->gfx, twin, &desc) == OCHRE_OK ? twin : own;
}

void subject_draw(const subject *subject)
{
    ochre_model_options options = subject_all_parts(subject, subject->player);
    options.id = OCHRE_FIRST_NODE_ID;
    options.id_per_node = true;
    if (subject->roles) options.material = without_dome_shadow;
    if (subject->outlined) options.material = with_outline;
    ochre_draw_model_with(subject->gfx, subject->model, ochre_mat4_identity(), &options);
}
