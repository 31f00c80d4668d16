#include "kit/studio/naming.h"

#include "base/common.h"
#include "base/file.h"
#include "base/report.h"
#include "kit/studio/record.h"
#include "kit/studio/transforms.h"
#include "kit/studio/view_patterns.h"

#include <stdio.h>
#include <string.h>

enum {
    LEAST_DIGITS = 4
};

typedef struct path {
    char text[MAX_NAME_BYTES + 2]; /* one that fills this is too long */
    size_t length;
} path;

typedef struct namer {
    plan *plan;
    path folder;                      /* empty, or with its slash */
    path split;                       /* likewise: a folder within each output's */
    char number[sizeof "4294967295"]; /* of the view */
} namer;

static void add_part(path *path, const char *text, size_t length)
{
    length = MIN(length, sizeof path->text - 1 - path->length);
    memcpy(path->text + path->length, text, length);
    path->length += length;
    path->text[path->length] = '\0';
}

static void add(path *path, const char *text)
{
    add_part(path, text, strlen(text));
}

static bool skip(const char **text, const char *start)
{
    bool starts = strncmp(*text, start, strlen(start)) == 0;
    if (starts) *text += strlen(start);
    return starts;
}

static void add_filled(const namer *namer, path *path, const char *pattern)
{
    while (*pattern) {
        if (skip(&pattern, NAME_MARK))
            add(path, namer->plan->model->name);
        else if (skip(&pattern, FRAME_MARK))
            add(path, namer->number);
        else
            add_part(path, pattern++, 1);
    }
}

static ochre_result keep(plan *plan, const path *path, const char **out)
{
    if (path->length > MAX_NAME_BYTES)
        return FAIL(plan->hooks, OCHRE_ERROR_ARGUMENT, "%.200s...: the name is past the limit of %d bytes", path->text,
                    MAX_NAME_BYTES);
    char *copy = arena_allocate(plan->hooks, &plan->list.arena, path->length + 1);
    if (!copy) return OCHRE_ERROR_MEMORY;
    *out = memcpy(copy, path->text, path->length + 1);
    return OCHRE_OK;
}

static ochre_result require_name_mark(const plan *plan, const char *pattern)
{
    if (!plan->is_one_of_many || strstr(pattern, NAME_MARK)) return OCHRE_OK;
    return FAIL(plan->hooks, OCHRE_ERROR_ARGUMENT, "'%s' " NEEDS_NAME_MARK, pattern);
}

static bool is_separator(char character)
{
    return character && strchr(OS_SEPARATORS, character);
}

/* Drops what would lead out of the folder, for which the name was not meant. */
static const char *inner_part(const char *name)
{
    for (const char *at = name; *at; at++)
        if (is_separator(at[0]) && at[1] == '.' && at[2] == '.' && is_separator(at[3])) name = at + 1;
    for (size_t skipped = 1; skipped; name += skipped) {
        size_t dots = strspn(name, ".");
        skipped = dots && dots <= 2 && is_separator(name[dots]) ? dots + 1 : os_root_length(name);
    }
    return name;
}

static void start_path(const namer *namer, path *out)
{
    out->length = 0;
    add(out, namer->folder.text);
}

static ochre_result name_given_file(const namer *namer, const char **file)
{
    plan *plan = namer->plan;
    bool is_in_folder = plan->request->folder != NULL;
    if (!is_in_folder) TRY(require_name_mark(plan, *file));
    if (!namer->folder.length && !strchr(*file, '{')) return OCHRE_OK;
    path path;
    start_path(namer, &path);
    if (!is_in_folder && os_root_length(*file)) path.length = 0;
    add_filled(namer, &path, is_in_folder ? inner_part(*file) : *file);
    return keep(plan, &path, file);
}

/* Each output has a folder, where a view has the name that it gave its first file, or else its number. */
static ochre_result lay_out(const namer *namer, const char *given, dataset_view *view)
{
    path stem = {.length = 0};
    add_filled(namer, &stem, given ? file_base_name(given) : FRAME_MARK);
    const char *dot = strrchr(stem.text, '.');
    if (dot) stem.length = (size_t)(dot - stem.text);
    for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
        const char *extension = namer->plan->request->extensions[kind];
        view->files[kind] = NULL;
        if (!extension) continue;
        path path;
        start_path(namer, &path);
        add(&path, file_word(kind));
        add(&path, "/");
        add(&path, namer->split.text);
        add_part(&path, stem.text, stem.length);
        add(&path, extension);
        TRY(keep(namer->plan, &path, &view->files[kind]));
    }
    return OCHRE_OK;
}

static ochre_result name_view(const namer *namer, dataset_view *view)
{
    const request *request = namer->plan->request;
    const char *first = NULL;
    for (file_kind kind = 0; kind < FILE_KIND_COUNT && !first; kind++)
        first = view->files[kind];
    if (request->desc.outputs || (request->folder && !first)) return lay_out(namer, first, view);
    for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++)
        if (view->files[kind]) TRY(name_given_file(namer, &view->files[kind]));
    return OCHRE_OK;
}

/* The name of the transforms.json that is read, or null. */
static const char *source_name(const plan *plan)
{
    const ochre_dataset_desc *desc = &plan->request->desc;
    return plan->list.is_transforms && !desc->views_text ? file_base_name(desc->views) : NULL;
}

static ochre_result name_folder_beside(namer *namer)
{
    plan *plan = namer->plan;
    const ochre_dataset_desc *desc = &plan->request->desc;
    const char *source = source_name(plan);
    plan->is_in_place = source && !plan->is_one_of_many;
    if (desc->outputs && !plan->is_in_place)
        return FAIL(plan->hooks, OCHRE_ERROR_ARGUMENT,
                    "--outputs needs -o FOLDER, except for one model and a transforms.json");
    if (source) add_part(&namer->folder, desc->views, (size_t)(source - desc->views));
    return OCHRE_OK;
}

static ochre_result name_given_folder(namer *namer)
{
    plan *plan = namer->plan;
    const ochre_dataset_desc *desc = &plan->request->desc;
    const char *source = source_name(plan);
    path *folder = &namer->folder;
    TRY(require_name_mark(plan, plan->request->folder));
    add_filled(namer, folder, plan->request->folder);
    if (folder->length && !is_separator(folder->text[folder->length - 1])) add(folder, "/");
    path path = *folder;
    add(&path, file_has_extension(source, ".json") ? source : TRANSFORMS_NAME);
    bool is_the_input = desc->views && !desc->views_text && file_identity(desc->views) == file_identity(path.text);
    plan->is_in_place = is_the_input && source;
    return is_the_input ? OCHRE_OK : keep(plan, &path, &plan->transforms);
}

/* NeRF's transforms_train.json and transforms_test.json give their pictures the same names, in different folders. */
static void name_split(namer *namer)
{
    const char *name = source_name(namer->plan);
    if (!name || !skip(&name, "transforms_") || name[0] == '.') return;
    add_part(&namer->split, name, strcspn(name, "."));
    add(&namer->split, "/");
}

static ochre_result name_numbered(namer *namer, uint32_t number, dataset_view *view)
{
    snprintf(namer->number, sizeof namer->number, "%0*u", LEAST_DIGITS, number);
    return name_view(namer, view);
}

/* `next` is a view that has no names yet. */
static ochre_result warn_of_leftovers(namer *namer, dataset_view next)
{
    plan *plan = namer->plan;
    TRY(name_numbered(namer, plan->list.count, &next));
    for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
        const char *path = next.files[kind];
        if (compare_names(path, plan->list.views->files[kind]) == 0 || !output_exists(path)) continue;
        WARN(plan->hooks, OCHRE_ERROR_FILE,
             "%s and any later frames are left from a longer run, and are no part of this one", path);
        break;
    }
    return OCHRE_OK;
}

ochre_result name_files(plan *plan)
{
    const request *request = plan->request;
    namer namer = {plan, .number = "0"};
    TRY(request->folder ? name_given_folder(&namer) : name_folder_beside(&namer));
    TRY(keep(plan, &namer.folder, &plan->folder));
    name_split(&namer);
    for (uint32_t i = 0; i < plan->list.count; i++)
        TRY(name_numbered(&namer, i, &plan->list.views[i]));
    if ((request->has_frames || request->desc.sphere) && plan->first == 0)
        TRY(warn_of_leftovers(&namer, request_view(request)));
    if (plan->request->destination != TO_ANIMATION) return OCHRE_OK;
    plan->animation = plan->list.views->files[FILE_COLOR];
    for (uint32_t i = 0; i < plan->list.count; i++)
        plan->list.views[i].files[FILE_COLOR] = NULL;
    return OCHRE_OK;
}
