#include "kit/studio/models.h"

#include "base/common.h"
#include "base/file.h"
#include "base/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char SCENE_NAME[] = "scene";

static ochre_result add_model(const ochre_hooks *hooks, model_list *list, const char *path, const char *name)
{
    if (!ARRAY_PUSH(hooks, &list->all, (listed_model){0})) return OCHRE_ERROR_MEMORY;
    listed_model *model = &list->all.items[list->all.count - 1];
    model->name = memory_duplicate_string(hooks, name);
    if (path && model->name) model->path = memory_duplicate_string(hooks, path);
    return model->name && (model->path || !path) ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}

typedef ARRAY(char *) folder_stack;

static ochre_result push_folder(const ochre_hooks *hooks, folder_stack *stack, const char *path)
{
    char *copy = memory_duplicate_string(hooks, path);
    if (copy && ARRAY_PUSH(hooks, stack, copy)) return OCHRE_OK;
    memory_free(hooks, copy);
    return OCHRE_ERROR_MEMORY;
}

typedef struct folder_walk {
    const ochre_hooks *hooks;
    model_list *list;
    folder_stack stack;
    size_t top;       /* where names start in the paths */
    const char *path; /* of the folder that is being read */
    ochre_result result;
} folder_walk;

/* Hidden names are passed over, and so are links to folders, which could lead round in a circle. */
static bool take_entry(void *user, const char *name)
{
    folder_walk *walk = user;
    if (name[0] == '.') return true;
    char inner[2 * OS_PATH_MAX];
    snprintf(inner, sizeof inner, "%s/%s", walk->path, name);
    if (os_examine(inner).kind == OS_FOLDER && !os_is_link(inner))
        walk->result = push_folder(walk->hooks, &walk->stack, inner);
    else if (ochre_asset_reads_extension(inner))
        walk->result = add_model(walk->hooks, walk->list, inner, inner + walk->top);
    return walk->result == OCHRE_OK;
}

/* An inner folder that cannot be read is listed as a model, so that it fails alone. */
static ochre_result read_folder(folder_walk *walk, const char *path)
{
    walk->path = path;
    if (os_list_folder(path, take_entry, walk)) return walk->result;
    if (strlen(path) > walk->top) return add_model(walk->hooks, walk->list, path, path + walk->top);
    return FAIL(walk->hooks, OCHRE_ERROR_FILE, "%s: cannot read: %s", path, strerror(errno));
}

static ochre_result add_folder(const ochre_hooks *hooks, model_list *list, const char *path)
{
    folder_walk walk = {.hooks = hooks, .list = list, .top = strlen(path) + 1};
    ochre_result result = push_folder(hooks, &walk.stack, path);
    while (walk.stack.count) {
        char *next = walk.stack.items[--walk.stack.count];
        if (result == OCHRE_OK) result = read_folder(&walk, next);
        memory_free(hooks, next);
    }
    memory_free(hooks, walk.stack.items);
    return result;
}

static int compare_paths(const void *first, const void *second)
{
    return strcmp(((const listed_model *)first)->path, ((const listed_model *)second)->path);
}

static ochre_result add_argument(const ochre_hooks *hooks, model_list *list, const char *argument)
{
    if (os_examine(argument).kind != OS_FOLDER) return add_model(hooks, list, argument, file_base_name(argument));
    char path[OS_PATH_MAX];
    size_t length = (size_t)snprintf(path, sizeof path, "%s", argument);
    while (length > MAX(os_root_length(path), 1) && strchr(OS_SEPARATORS, path[length - 1]))
        path[--length] = '\0';
    uint32_t first = list->all.count;
    list->is_batch = true;
    TRY(add_folder(hooks, list, path));
    if (list->all.count == first) return FAIL(hooks, OCHRE_ERROR_FILE, "%s: the folder holds no model", argument);
    qsort(list->all.items + first, list->all.count - first, sizeof(listed_model), compare_paths);
    return OCHRE_OK;
}

/* A name that is all dots before its extension keeps that, or it would lead out of its folder. */
static size_t stem_length(const char *name)
{
    const char *base = file_base_name(name);
    const char *dot = strrchr(base + strspn(base, "."), '.');
    return dot ? (size_t)(dot - name) : strlen(name);
}

static int compare_stems(const listed_model *a, const listed_model *b)
{
    size_t lengths[2] = {stem_length(a->name), stem_length(b->name)};
    int order = memcmp(a->name, b->name, MIN(lengths[0], lengths[1]));
    return order ? order : ORDER(lengths[0], lengths[1]);
}

static int compare_by_stem(const void *first, const void *second)
{
    return compare_stems(*(listed_model *const *)first, *(listed_model *const *)second);
}

static int compare_by_name(const void *first, const void *second)
{
    const listed_model *a = *(listed_model *const *)first;
    const listed_model *b = *(listed_model *const *)second;
    int order = strcmp(a->name, b->name);
    return order ? order : ORDER(a, b);
}

/* Names lose their extensions, but for those that only the extension tells apart, such as chair.glb and chair.obj. */
static void shorten_names(listed_model **sorted, uint32_t count)
{
    qsort(sorted, count, sizeof(listed_model *), compare_by_stem);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        bool differ = false;
        for (; end < count && compare_stems(sorted[first], sorted[end]) == 0; end++)
            differ |= strcmp(sorted[first]->name, sorted[end]->name) != 0;
        for (uint32_t i = first; i < end && !differ; i++)
            sorted[i]->name[stem_length(sorted[i]->name)] = '\0';
    }
}

static ochre_result settle_names(const ochre_hooks *hooks, model_list *list)
{
    uint32_t count = list->all.count;
    listed_model **sorted = NEW(hooks, listed_model *, count);
    if (!sorted) return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = &list->all.items[i];
    shorten_names(sorted, count);
    qsort(sorted, count, sizeof(listed_model *), compare_by_name);
    for (uint32_t i = 1; i < count; i++)
        if (strcmp(sorted[i - 1]->name, sorted[i]->name) == 0) sorted[i]->namesake = sorted[i - 1]->path;
    memory_free(hooks, sorted);
    return OCHRE_OK;
}

ochre_result models_list(const ochre_hooks *hooks, const ochre_dataset_desc *desc, model_list *out)
{
    *out = (model_list){.is_batch = desc->model_count > 1};
    const char *const *arguments = desc->model ? &desc->model : desc->models;
    uint32_t count = desc->model ? 1 : desc->model_count;
    if (count == 0) return add_model(hooks, out, NULL, SCENE_NAME);
    bool is_packed = desc->asset_options && desc->asset_options->pack;
    for (uint32_t i = 0; i < count; i++)
        TRY(is_packed ? add_model(hooks, out, arguments[i], file_base_name(arguments[i]))
                      : add_argument(hooks, out, arguments[i]));
    return settle_names(hooks, out);
}

void models_free(const ochre_hooks *hooks, model_list *list)
{
    for (uint32_t i = 0; i < list->all.count; i++) {
        memory_free(hooks, list->all.items[i].path);
        memory_free(hooks, list->all.items[i].name);
    }
    memory_free(hooks, list->all.items);
}
