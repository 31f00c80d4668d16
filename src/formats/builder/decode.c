/* The slow part of a load: images and meshes, on every core. */
#include "formats/builder/stages.h"

#include "base/os/threads.h"
#include "base/parallel.h"

#include <stdlib.h>

/* Rough times, to start the longest tasks first and to keep progress even. */
enum {
    NANOSECONDS_PER_IMAGE_BYTE = 10,
    NANOSECONDS_PER_VERTEX = 500,
};

typedef struct task {
    bool is_image;
    uint32_t index;
    uint64_t nanoseconds;
} task;

typedef struct task_list {
    asset_builder *builder;
    task *tasks;
    uint32_t count;
    os_mutex progress_lock;
    uint64_t nanoseconds_done, nanoseconds;
} task_list;

static void run_task(void *user, uint32_t index)
{
    task_list *list = user;
    const task *task = &list->tasks[index];
    loader *load = list->builder->load;
    if (load->is_cancelled && *load->is_cancelled) atomic_store(&load->result, OCHRE_ERROR_ARGUMENT);
    if (!loader_ok(load)) return;
    (task->is_image ? builder_decode_image : builder_decode_shape)(list->builder, task->index);

    const ochre_asset_options *options = load->options;
    if (!options->progress) return;
    os_mutex_lock(&list->progress_lock);
    list->nanoseconds_done += task->nanoseconds;
    if (list->nanoseconds_done < list->nanoseconds)
        options->progress(options->user, (float)((double)list->nanoseconds_done / (double)list->nanoseconds));
    os_mutex_unlock(&list->progress_lock);
}

static void mix_image(void *user, uint32_t index)
{
    asset_builder *builder = user;
    builder_mix_image(builder, index);
}

static bool has_mixes(const asset_builder *builder)
{
    for (uint32_t i = 0; i < builder->images.count; i++)
        if (builder->images.items[i].mix.kind != MIX_NONE) return true;
    return false;
}

static void add_task(task_list *list, bool is_image, uint32_t index, uint64_t nanoseconds)
{
    list->tasks[list->count++] = (task){is_image, index, nanoseconds + 1};
    list->nanoseconds += nanoseconds + 1;
}

static int longest_first(const void *left, const void *right)
{
    const task *a = left;
    const task *b = right;
    return (a->nanoseconds < b->nanoseconds) - (a->nanoseconds > b->nanoseconds);
}

static bool list_tasks(task_list *list)
{
    asset_builder *builder = list->builder;
    list->tasks = SCRATCH(builder->load, NULL, task, (uint64_t)builder->images.count + builder->shapes.count);
    if (!list->tasks) return false;
    for (uint32_t i = 0; i < builder->images.count; i++) {
        const builder_image *image = &builder->images.items[i];
        if (image->used && !image->left_out && image->mix.kind == MIX_NONE)
            add_task(list, true, i, (uint64_t)image->bytes.size * NANOSECONDS_PER_IMAGE_BYTE);
    }
    for (uint32_t i = 0; i < builder->shapes.count; i++)
        add_task(list, false, i, (uint64_t)builder->shapes.items[i].vertex_count * NANOSECONDS_PER_VERTEX);
    qsort(list->tasks, list->count, sizeof(task), longest_first);
    return true;
}

bool builder_decode(asset_builder *builder)
{
    ochre_asset *asset = builder->asset;
    asset->meshes = KEEP(builder->load, NULL, asset_mesh, builder->shapes.count);
    asset->images = KEEP(builder->load, NULL, ochre_image, builder->images.count);
    task_list list = {.builder = builder, .progress_lock = OS_MUTEX_INITIALIZER};
    if (!loader_ok(builder->load) || !list_tasks(&list)) return false;

    ochre_contents *shown = &builder->contents->shown;
    shown->geometry_count = builder->shapes.count;
    shown->image_count = builder->images.count;
    parallel_for(&builder->load->hooks, list.count, run_task, &list);
    if (loader_ok(builder->load) && has_mixes(builder))
        parallel_for(&builder->load->hooks, builder->images.count, mix_image, builder);

    /* The hooks that they were made with end with the load, but their memory came from the user's. */
    for (uint32_t i = 0; i < shown->geometry_count; i++)
        asset->meshes[i].geometry.hooks = builder->load->options->hooks;
    for (uint32_t i = 0; i < shown->image_count; i++)
        asset->images[i].hooks = builder->load->options->hooks;
    return loader_ok(builder->load);
}
