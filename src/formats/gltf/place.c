/* The way from the root of the JSON to one of its values, for messages. */
#include "formats/gltf/reader.h"

#include <stdio.h>

enum {
    MAX_PLACE_DEPTH = 12
};

/* A container, and the child of it that a search has come to. */
typedef struct step {
    json_t *container;
    void *member;
    size_t index;
} step;

static step step_into(json_t *container)
{
    return (step){container, json_object_iter(container), 0};
}

static json_t *step_child(const step *step)
{
    return step->member ? json_object_iter_value(step->member) : json_array_get(step->container, step->index);
}

static void step_on(step *step)
{
    step->member = json_object_iter_next(step->container, step->member);
    step->index++;
}

/* Returns the number of steps from the root to `wanted`. Searching when something is wrong spares every reading
 * function from carrying its place along. */
static uint32_t find_place(json_t *root, const json_t *wanted, step steps[MAX_PLACE_DEPTH])
{
    uint32_t depth = 1;
    steps[0] = step_into(root);
    while (depth > 0) {
        json_t *child = step_child(&steps[depth - 1]);
        if (child == wanted) break;
        if (child && depth < MAX_PLACE_DEPTH && (json_is_object(child) || json_is_array(child))) {
            steps[depth++] = step_into(child);
            continue;
        }
        if (!child) depth--;
        if (depth > 0) step_on(&steps[depth - 1]);
    }
    return depth;
}

void gltf_describe(const void *root, const void *owner, char *text, size_t size)
{
    step steps[MAX_PLACE_DEPTH];
    uint32_t depth = owner == root ? 0 : find_place((json_t *)root, owner, steps);
    size_t length = 0;
    for (uint32_t i = 0; i < depth && length < size; i++) {
        if (steps[i].member)
            length +=
                snprintf(text + length, size - length, "%s%s", i ? "." : "", json_object_iter_key(steps[i].member));
        else
            length += snprintf(text + length, size - length, "[%zu]", steps[i].index);
    }
}
