/* What made an output. Each has a small file of its own in the folder `.ochre` beside it, so that shards share nothing
 * and a data set can be moved or copied. It is empty while the output is being replaced. */
#pragma once

#include <ochre/base.h>

typedef enum output_state {
    OUTPUT_DONE,
    OUTPUT_DUE,        /* missing, or half written */
    OUTPUT_STALE,      /* drawn from another recipe */
    OUTPUT_KEPT,       /* not drawn by us, but accepted for this recipe */
    OUTPUT_KEPT_STALE, /* accepted for another */
    OUTPUT_UNRECORDED, /* somebody else's, or changed since */
} output_state;

bool output_exists(const char *path);

/* A recipe is a hash of all that decides the output's bytes. */
ochre_result record_check(const ochre_hooks *hooks, const char *path, uint64_t recipe, output_state *out);

/* Lets the file that is there count as done. */
ochre_result record_keep(const ochre_hooks *hooks, const char *path, uint64_t recipe);

/* Write the output between these. Wherever a kill stops that, the output is due or done. The first makes the folders,
 * and the second hands on how the writing went. */
ochre_result record_begin(const ochre_hooks *hooks, const char *path);
ochre_result record_end(const ochre_hooks *hooks, const char *path, uint64_t recipe, ochre_result written);
