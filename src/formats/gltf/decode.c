/* The slow part of a load: images and meshes, on every core. */
#include "formats/gltf/reader.h"

#include "base/parallel.h"

#include <pthread.h>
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
    gltf_reader *reader;
    task *tasks;
    uint32_t count;
    pthread_mutex_t progress_lock;
    uint64_t nanoseconds_done, nanoseconds;
} task_list;

static void run_task(void *user, uint32_t index)
{
    task_list *list = user;
    const task *task = &list->tasks[index];
    if (!gltf_ok(list->reader)) return;
    (task->is_image ? gltf_decode_image : gltf_decode_shape)(list->reader, task->index);

    const ochre_asset_options *options = list->reader->options;
    if (!options->progress) return;
    pthread_mutex_lock(&list->progress_lock);
    list->nanoseconds_done += task->nanoseconds;
    if (list->nanoseconds_done < list->nanoseconds)
        options->progress(options->user, (float)((double)list->nanoseconds_done / (double)list->nanoseconds));
    pthread_mutex_unlock(&list->progress_lock);
}

static void make_roughness_image(void *user, uint32_t number)
{
    gltf_reader *reader = user;
    gltf_make_roughness_image(reader, reader->file_image_count + number);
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
    gltf_reader *reader = list->reader;
    list->tasks = SCRATCH(reader, NULL, task, (uint64_t)reader->file_image_count + reader->shapes.count);
    if (!list->tasks) return false;
    for (uint32_t i = 0; i < reader->file_image_count; i++) {
        const gltf_image *image = &reader->images.items[i];
        if (image->used) add_task(list, true, i, (uint64_t)image->bytes.size * NANOSECONDS_PER_IMAGE_BYTE);
    }
    for (uint32_t i = 0; i < reader->shapes.count; i++)
        add_task(list, false, i, (uint64_t)reader->shapes.items[i].vertex_count * NANOSECONDS_PER_VERTEX);
    qsort(list->tasks, list->count, sizeof(task), longest_first);
    return true;
}

bool gltf_decode(gltf_reader *reader)
{
    ochre_asset *asset = reader->asset;
    asset->meshes = KEEP(reader, NULL, asset_mesh, reader->shapes.count);
    asset->images = KEEP(reader, NULL, ochre_image, reader->images.count);
    task_list list = {.reader = reader, .progress_lock = PTHREAD_MUTEX_INITIALIZER};
    if (!gltf_ok(reader) || !list_tasks(&list)) return false;

    ochre_contents *shown = &reader->contents->shown;
    shown->geometry_count = reader->shapes.count;
    shown->image_count = reader->images.count;
    parallel_for(&reader->hooks, list.count, run_task, &list);
    if (gltf_ok(reader))
        parallel_for(&reader->hooks, reader->images.count - reader->file_image_count, make_roughness_image, reader);

    /* The hooks that they were made with end with the load, but their memory came from the user's. */
    for (uint32_t i = 0; i < shown->geometry_count; i++)
        asset->meshes[i].geometry.hooks = reader->options->hooks;
    for (uint32_t i = 0; i < shown->image_count; i++)
        asset->images[i].hooks = reader->options->hooks;
    return gltf_ok(reader);
}
