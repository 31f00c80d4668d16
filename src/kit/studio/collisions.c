#include "kit/studio/collisions.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/report.h"

#include <stdlib.h>

typedef struct claim {
    uint64_t identity;
    uint32_t view;
    file_kind kind;
} claim;

typedef struct claims {
    const view_list *list;
    claim *items;
} claims;

static const char *path_of(const view_list *list, const claim *claim)
{
    return list->views[claim->view].files[claim->kind];
}

static void identify(void *user, uint32_t index)
{
    const claims *claims = user;
    claims->items[index].identity = file_identity(path_of(claims->list, &claims->items[index]));
}

static int compare_claims(const void *first, const void *second)
{
    const claim *a = first;
    const claim *b = second;
    if (a->identity != b->identity) return a->identity < b->identity ? -1 : 1;
    if (a->view != b->view) return a->view < b->view ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

static ochre_result refuse(const ochre_hooks *hooks, const view_list *list, const char *name, const claim pair[2])
{
    if (!name || list->is_transforms)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s and %s are one file, and the outputs must be different files",
                    path_of(list, &pair[0]), path_of(list, &pair[1]));
    return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: views[%u].%s is the same file as views[%u].%s: \"%s\"", name,
                pair[1].view, file_key(pair[1].kind), pair[0].view, file_key(pair[0].kind), path_of(list, &pair[1]));
}

ochre_result check_collisions(const ochre_hooks *hooks, const view_list *list, const char *name)
{
    claims claims = {list, memory_resize(hooks, NULL, (size_t)list->count * FILE_KIND_COUNT + 1, sizeof(claim))};
    if (!claims.items) return OCHRE_ERROR_MEMORY;
    uint32_t count = 0;
    for (uint32_t view = 0; view < list->count; view++)
        for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++)
            if (list->views[view].files[kind]) claims.items[count++] = (claim){.view = view, .kind = kind};
    parallel_for(hooks, count, identify, &claims);
    qsort(claims.items, count, sizeof(claim), compare_claims);
    ochre_result result = OCHRE_OK;
    for (uint32_t i = 1; i < count && result == OCHRE_OK; i++)
        if (claims.items[i].identity == claims.items[i - 1].identity)
            result = refuse(hooks, list, name, &claims.items[i - 1]);
    memory_free(hooks, claims.items);
    return result;
}
