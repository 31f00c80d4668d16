#include "kit/studio/record.h"
#include "base/report.h"

#include "base/common.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"
#include "kit/studio/outputs.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#define DRAWN "drawn"
#define KEPT "kept"

enum {
    PATH_BYTES = MAX_NAME_BYTES + 32,
    LINE_BYTES = 64,
};

/* Named by a hash, since the output's own name may be as long as names can be, and would match its patterns. */
static void record_path(const char *path, char out[PATH_BYTES])
{
    const char *name = file_base_name(path);
    snprintf(out, PATH_BYTES, "%.*s.ochre/%016" PRIx64, (int)(name - path), path, hash_bytes(0, name, strlen(name)));
}

/* A record is one line: where the file came from, the hash of its bytes, and the recipe. */
static size_t format_line(const char *source, uint64_t content, uint64_t recipe, char out[LINE_BYTES])
{
    return (size_t)snprintf(out, LINE_BYTES, "%s %016" PRIx64 " %016" PRIx64 "\n", source, content, recipe);
}

/* A machine that lost power may have kept a file's name and not its bytes. */
bool output_exists(const char *path)
{
    os_status status = os_examine(path);
    return status.kind == OS_FILE && status.size > 0;
}

static bool has_same_file(const char *record, const char *line)
{
    return strncmp(record, line, (size_t)(strrchr(line, ' ') - line)) == 0;
}

static output_state judge(const char *record, uint64_t content, uint64_t recipe)
{
    char line[LINE_BYTES];
    format_line(KEPT, content, recipe, line);
    if (has_same_file(record, line)) return strcmp(record, line) == 0 ? OUTPUT_KEPT : OUTPUT_KEPT_STALE;
    format_line(DRAWN, content, recipe, line);
    if (has_same_file(record, line)) return strcmp(record, line) == 0 ? OUTPUT_DONE : OUTPUT_STALE;
    return record[0] ? OUTPUT_UNRECORDED : OUTPUT_DUE;
}

ochre_result record_check(const ochre_hooks *hooks, const char *path, uint64_t recipe, output_state *out)
{
    char name[PATH_BYTES];
    record_path(path, name);
    *out = output_exists(path) ? OUTPUT_UNRECORDED : OUTPUT_DUE;
    if (*out == OUTPUT_DUE || os_examine(name).kind == OS_MISSING) return OCHRE_OK;
    uint64_t content;
    TRY(file_hash(hooks, path, &content));
    file_bytes record;
    TRY(file_read(hooks, name, &record));
    *out = judge((const char *)record.data, content, recipe);
    memory_free(hooks, record.data);
    return OCHRE_OK;
}

ochre_result record_keep(const ochre_hooks *hooks, const char *path, uint64_t recipe)
{
    char name[PATH_BYTES];
    record_path(path, name);
    uint64_t content;
    TRY(file_hash(hooks, path, &content));
    TRY(file_make_folders(hooks, name));
    char line[LINE_BYTES];
    return file_write(hooks, name, line, format_line(KEPT, content, recipe, line));
}

/* An old record is replaced and not emptied, since a copy of the data set may share it through a hard link. */
ochre_result record_begin(const ochre_hooks *hooks, const char *path)
{
    char name[PATH_BYTES];
    record_path(path, name);
    FILE *fresh = os_open(name, "wbx");
    if (fresh && fclose(fresh) == 0) return OCHRE_OK;
    TRY(file_make_folders(hooks, path));
    TRY(file_make_folders(hooks, name));
    return file_write(hooks, name, "", 0);
}

/* In place, which costs far less than a rename. A line this short is written whole or not at all. */
static ochre_result fill_record(const ochre_hooks *hooks, const char *path, const char *name, uint64_t recipe)
{
    uint64_t content;
    TRY(file_hash(hooks, path, &content));
    char line[LINE_BYTES];
    format_line(DRAWN, content, recipe, line);
    FILE *file = os_open(name, "r+b");
    bool is_written = file && fputs(line, file) >= 0;
    if (file && fclose(file) == 0 && is_written) return OCHRE_OK;
    return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot write: %s", name, strerror(errno));
}

ochre_result record_end(const ochre_hooks *hooks, const char *path, uint64_t recipe, ochre_result written)
{
    char name[PATH_BYTES];
    record_path(path, name);
    if (output_exists(path)) return written == OCHRE_OK ? fill_record(hooks, path, name, recipe) : written;
    os_remove(name); /* it failed, or went to a pipe or a device: a file that appears there later is not ours */
    return written;
}
