/* Draws that choose their detail from the cameras. They are queued at once, like any other, and their arguments are
 * kept so that they can be chosen again if the cameras move before the frame ends. */
#pragma once

#include "base/memory.h"

#include <ochre/layers.h>

typedef struct choice_kind {
    void (*draw)(ochre_context *gfx, const void *arguments);
    bool (*can_repeat)(const ochre_context *gfx, const void *arguments); /* if not, its first draws stay */
    uint32_t least_room;  /* instances that it takes if it draws any, so that more can keep their place in the order */
    bool has_own_segment; /* to the same end, for one that has many draws, and all of them immediate */
} choice_kind;

typedef struct queue_span {
    uint32_t first, count;
} queue_span;

typedef struct choice {
    const choice_kind *kind;
    ochre_draw_mode mode;
    uint32_t first_word; /* of its arguments */
    uint32_t segment;    /* a link: an index + 1 */
    queue_span instances, copies, merged;
} choice;

typedef struct choice_list {
    ARRAY(choice) made;
    ARRAY(uint64_t) words;
    bool is_repeating;
} choice_list;

/* Starts a choice, and returns room for its arguments. Null if memory ran out, which is reported. */
void *choice_start(ochre_context *gfx, const choice_kind *kind, size_t size);

/* Draws it, once they are filled in. */
void choice_make(ochre_context *gfx);

/* After the cameras have moved. */
void choices_repeat(ochre_context *gfx);
