/* The model that a studio shows: its resources and its pose. */
#pragma once

#include "formats/contents.h"

#include "kit/studio/shot.h"

#include <ochre/model.h>

/* What the studio makes of a part. */
enum {
    PART_CASTS_NO_SHADOW = 1,
    PART_IS_NOT_FRAMED = 2,
};

typedef struct subject {
    ochre_context *gfx;
    ochre_model model;
    const ochre_contents *contents; /* null: there is no model */
    ochre_dvec3 origin;             /* the point of it that is drawn at the world's origin, where floats are finest */
    uint32_t clip;                  /* that was asked for, or OCHRE_NONE */
    bool loop;
    char variant[sizeof "4294967295"]; /* its index, or empty */

    ochre_player *player;
    ochre_player *probe; /* measures other times, and leaves the pose that is shown alone */

    uint8_t *roles; /* for each part; null if it has no sky dome */
    ochre_material dome_material, clear_material;

    bool *outlined; /* for each part, or null */
    ochre_material outline_material;
} subject;

static inline bool box_holds(ochre_box box, ochre_vec3 point)
{
    return ochre_vec3_equal(point, ochre_vec3_min(ochre_vec3_max(point, box.min), box.max));
}

/* The index of what `name` names, or OCHRE_NONE if that is null. */
ochre_result subject_find(const ochre_hooks *hooks, const ochre_contents *contents, named_items list, const char *name,
                          uint32_t *out);

ochre_model_desc subject_model_desc(ochre_studio_compression compression, bool is_software);

/* It takes `model`, or if that is null makes one of the description's asset. Close it even if this fails. */
ochre_result subject_open(subject *subject, ochre_context *gfx, const ochre_studio_desc *desc, ochre_model model);
void subject_close(subject *subject);

ochre_result subject_set_clip(subject *subject, const char *name);
ochre_result subject_set_variant(subject *subject, const char *name);
ochre_result subject_set_outlined(subject *subject, const bool *parts);

/* The clip that plays at a shot's time, or OCHRE_NONE. */
uint32_t subject_clip(const subject *subject, float time);

/* Poses either player for a shot's time. */
ochre_result subject_pose(const subject *subject, ochre_player *player, float time);

/* For measuring in the world: all of it, or what is framed. */
ochre_model_options subject_all_parts(const subject *subject, ochre_player *player);
ochre_model_options subject_framed_parts(const subject *subject, ochre_player *player);

/* False for a light that is hidden or scaled away. */
bool subject_light(const subject *subject, ochre_player *player, uint32_t index, ochre_light *out);

void subject_draw(const subject *subject);
