/* One load of a model file, whatever its format: its messages, its limits and its memory.
 *
 * Functions that can fail return false or null after logging. Only a load's first error reaches the user, so a stage
 * may read a whole object and ask loader_ok once.
 *
 * A place in the file is an `owner`, which only the format's reader understands, and the `key` of one of its members.
 * Either may be null. */
#pragma once

#include "base/common.h"
#include "base/memory.h"
#include "base/os/threads.h"
#include "formats/contents.h"
#include "formats/load/table.h"
#include "formats/text.h"

#include <stdatomic.h>

enum {
    MAX_WARNINGS = 16,
    OUTCOME_BYTES = 96,
};

typedef struct held_warning {
    const void *owner;
    char key[128], cause[256], outcome[OUTCOME_BYTES];
    ochre_result result;
    uint64_t kind;
    uint32_t others; /* of its kind, which go unnamed */
} held_warning;

/* Warnings wait for the end of the load, so that like ones can be counted and a failure has one message. */
typedef struct warning_list {
    os_mutex lock;
    key_table seen;
    held_warning held[MAX_WARNINGS];
    uint32_t count, overflow;
} warning_list;

/* Where the files come from; see source.h. */
typedef struct file_source {
    const char *path; /* what URIs are relative to; null if they are not to be read */
    struct zip *pack;
    uint64_t pack_bytes_unread;
    ARRAY(void *) files;
} file_source;

typedef struct loader {
    const ochre_asset_options *options;
    const char *name;
    ochre_hooks hooks; /* the user's, behind a filter that passes the first error only and keeps its result */
    atomic_int result;
    const atomic_bool *is_cancelled; /* may be null */
    warning_list warnings;

    /* Set by the reader: writes the place that `owner` stands for, such as "meshes[2]". */
    void (*describe)(const void *document, const void *owner, char *text, size_t size);
    const void *document;

    atomic_uint_fast64_t bytes_spent;
    double bytes_planned;
    uint64_t bytes_read;

    contents *contents; /* that are being made */
    arena scratch;      /* freed when the load ends */
    key_table known;
    file_source source;
} loader;

/* It must not move afterwards. */
void loader_begin(loader *load, const char *name, const ochre_asset_options *options);
ochre_result loader_end(loader *load);

static inline bool loader_ok(const loader *load)
{
    return atomic_load(&load->result) == OCHRE_OK;
}

/* Messages read "file: place.key: cause". They may come from any thread. */

__attribute__((format(OCHRE_PRINTF_STYLE, 5, 6))) void loader_fail(loader *load, ochre_result result, const void *owner,
                                                                   const char *key, const char *format, ...);
#define LOAD_FAIL(...) (loader_fail(__VA_ARGS__), false)
#define LOAD_INVALID(load, ...) LOAD_FAIL(load, OCHRE_ERROR_FORMAT, __VA_ARGS__)

/* Something wrong with one part of the file. A strict load fails; any other warns, adding the `outcome`. The
 * same defect may be reported again, and counts once. */
__attribute__((format(OCHRE_PRINTF_STYLE, 5, 6))) void
loader_defect(loader *load, const char *outcome, const void *owner, const char *key, const char *format, ...);
#define LOAD_DEFECT(...) (loader_defect(__VA_ARGS__), false)
#define IT_IS_IGNORED "it is ignored"
#define IT_IS_LEFT_OUT "it is left out"

/* Something valid that we do not show. */
__attribute__((format(OCHRE_PRINTF_STYLE, 4, 5))) void loader_warn(loader *load, const void *owner, const char *key,
                                                                   const char *format, ...);

/* Logs the warnings, while the reader can still describe their places. If they have left nothing to draw, it fails. */
bool loader_report_warnings(loader *load, bool nothing_is_left);

/* Memory, and work that is priced as memory, is counted before it is taken. The bulk is planned, all of it before any
 * is taken, so that a refusal is cheap. The rest is spent as it comes, from any thread, under a lower limit. */
bool loader_plan(loader *load, const void *owner, double bytes);
bool loader_spend(loader *load, const void *owner, double bytes);

/* Zeroed, and counted against the limit. KEEP lasts as long as the contents, SCRATCH until the load ends. */
void *loader_allocate(loader *load, arena *arena, const void *owner, uint64_t count, size_t size);
#define KEEP(load, owner, type, count)                                                                                 \
    ((type *)loader_allocate(load, &(load)->contents->arena, owner, count, sizeof(type)))
#define SCRATCH(load, owner, type, count) ((type *)loader_allocate(load, &(load)->scratch, owner, count, sizeof(type)))

/* Gives "" if it fails. */
const char *loader_keep_text(loader *load, const char *text);

/* What has been seen, so that what a file names many times is made once. For the loading thread. */
static inline bool loader_recall(const loader *load, table_key key, void *value)
{
    return table_find(&load->known, key, value);
}

static inline bool loader_remember(loader *load, table_key key, const void *value, size_t size)
{
    return table_add(&load->hooks, &load->known, key, value, size);
}
