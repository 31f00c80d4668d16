/* Queues morphing and skinning. A posed draw gets a mesh record of its own, which points at the deformed vertices, so
 * that no later pass knows of poses. */
#pragma once

#include "resources/mesh.h"
#include "shared/deform.h"

#include <ochre/draw.h>

/* Where a record's vertices will lie in the frame's output, in groups. */
typedef struct posed_record {
    uint32_t record;
    uint32_t group, previous_group;
} posed_record;

typedef struct deformation_queue {
    ARRAY(deform_job) jobs;
    ARRAY(vec4) poses;
    ARRAY(posed_record) records;
    uint32_t group_count;
} deformation_queue;

/* Replaces `record` and `bounds` if the options pose the mesh. */
ochre_result deformation_add(ochre_context *gfx, const mesh *mesh, const ochre_draw_options *options, uint32_t *record,
                             ochre_box *bounds);
void deformation_clear(deformation_queue *queue);
void deformation_free(const ochre_hooks *hooks, deformation_queue *queue);
