#include "scene/choices.h"

#include "resources/context.h"
#include "scene/scene.h"

#include <string.h>

void *choice_start(ochre_context *gfx, const choice_kind *kind, size_t size)
{
    scene_queue *queue = &gfx->scene->queue;
    choice_list *list = &queue->choices;
    const uint32_t first = list->words.count;
    const size_t end = first + (size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    if (!ARRAY_RESERVE(&gfx->hooks, &list->words, end) ||
        !ARRAY_PUSH(&gfx->hooks, &list->made, (choice){kind, queue->mode, first})) {
        frame_check(gfx, OCHRE_ERROR_MEMORY);
        return NULL;
    }
    list->words.count = (uint32_t)end;
    return &list->words.items[first];
}

/* Queues it last, and notes where. */
static void draw(ochre_context *gfx, choice *one)
{
    scene_queue *queue = &gfx->scene->queue;
    bool is_apart = one->kind->has_own_segment && frame_check(gfx, queue_close_segment(&gfx->hooks, queue));
    const uint32_t instance = queue->instance_count;
    const uint32_t copy = queue->copies.jobs.count;
    const uint32_t merged = queue->batches.merged.count;
    one->kind->draw(gfx, &queue->choices.words.items[one->first_word]);

    const uint32_t count = queue->instance_count - instance;
    for (uint32_t taken = count; count && taken < one->kind->least_room; taken++)
        frame_check(gfx, queue_leave_gap(gfx));
    is_apart = is_apart && count && frame_check(gfx, queue_close_segment(&gfx->hooks, queue));
    one->segment = is_apart ? queue->segments.count : 0;
    one->instances = (queue_span){instance, queue->instance_count - instance};
    one->copies = (queue_span){copy, queue->copies.jobs.count - copy};
    one->merged = (queue_span){merged, queue->batches.merged.count - merged};
}

void choice_make(ochre_context *gfx)
{
    choice_list *list = &gfx->scene->queue.choices;
    const uint32_t errors = gfx->resources.errors.count;
    draw(gfx, &list->made.items[list->made.count - 1]);
    /* One that was refused would be reported again. */
    if (gfx->resources.errors.count != errors) list->made.count--;
}

/* A copy has been counted into boxes and segments, so it stays, with a scale of zero. */
static void withdraw(scene_queue *queue, const choice *one)
{
    for (uint32_t i = 0; i < one->instances.count; i++) {
        instance *placed = &queue->instances[one->instances.first + i];
        queue->load.instances -= placed->mesh != NO_MESH;
        placed->mesh = NO_MESH;
    }
    for (uint32_t i = 0; i < one->copies.count; i++)
        memset(queue->copies.jobs.items[one->copies.first + i].rows, 0, sizeof(vec4[3]));
    for (uint32_t i = 0; i < one->merged.count; i++)
        queue->batches.merged.items[one->merged.first + i].world_from_batch = ochre_mat4_scale(ochre_v3(0, 0, 0));
}

/* The order decides between surfaces in one plane. */
static void take_place_of(scene_queue *queue, const choice *old, choice *one)
{
    if (old->segment && one->segment) {
        queue->segments.items[old->segment - 1] = queue->segments.items[--queue->segments.count];
        one->segment = old->segment;
    } else if (!one->segment && !one->copies.count && one->instances.count <= old->instances.count) {
        for (uint32_t i = 0; i < one->instances.count; i++)
            queue->instances[old->instances.first + i] = queue->instances[one->instances.first + i];
        queue->instance_count -= one->instances.count;
        one->instances = old->instances;
    }
}

void choices_repeat(ochre_context *gfx)
{
    scene_queue *queue = &gfx->scene->queue;
    choice_list *list = &queue->choices;
    const ochre_draw_mode mode = queue->mode;
    list->is_repeating = true;
    for (uint32_t i = 0; i < list->made.count; i++) {
        choice *one = &list->made.items[i];
        if (!one->kind->can_repeat(gfx, &list->words.items[one->first_word])) continue;
        const choice old = *one;
        withdraw(queue, &old);
        ochre_set_draw_mode(gfx, &one->mode);
        draw(gfx, one);
        take_place_of(queue, &old, one);
    }
    list->is_repeating = false;
    ochre_set_draw_mode(gfx, &mode);
}
