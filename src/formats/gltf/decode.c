/* The slow part of a load: images and meshes, on every core. */
#include "formats/gltf/json.h"
#include "formats/gltf/source.h"

#include "base/parallel.h"
#include "base/report.h"
#include "formats/image/convert.h"
#include "geometry/streams.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Rough times, to start the longest tasks first and to keep progress even. */
enum {
    NANOSECONDS_PER_IMAGE_BYTE = 10,
    NANOSECONDS_PER_VERTEX = 500,
};

enum {
    PACKED_VERTEX_BYTES = 64 /* roughly */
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

/* Only the decoder knows how large an image is, so its allocations are what is counted against the limit. */
typedef struct image_meter {
    gltf_reader *reader;
    const json_t *json;
} image_meter;

static void forward_log(void *user, const ochre_message *message)
{
    const ochre_hooks *hooks = &((image_meter *)user)->reader->hooks;
    hooks->log(hooks->user, message);
}

static void *metered_reallocate(void *user, void *memory, size_t size)
{
    const image_meter *meter = user;
    gltf_reader *reader = meter->reader;
    if (size == 0) {
        memory_free(&reader->hooks, memory);
        return NULL;
    }
    return gltf_spend(reader, meter->json, size, 1) ? memory_resize(&reader->hooks, memory, size, 1) : NULL;
}

static void decode_image(gltf_reader *reader, uint32_t index)
{
    const gltf_image *image = &reader->images.items[index];
    char name[REPORT_MAX_LENGTH / 2];
    if (image->uri)
        snprintf(name, sizeof name, "%s: images[%u] (%s)", reader->name, index, image->uri);
    else
        snprintf(name, sizeof name, "%s: images[%u]", reader->name, index);

    image_meter meter = {reader, image->json};
    ochre_hooks hooks = {.log = forward_log, .reallocate = metered_reallocate, .user = &meter};
    ochre_image_decode(&hooks, image->bytes.data, image->bytes.size, name, &reader->asset->images[index]);
}

static void decode_mesh(gltf_reader *reader, uint32_t index)
{
    asset_mesh *mesh = &reader->asset->meshes[index];
    const ochre_geometry *geometry = &mesh->geometry;
    gltf_shape *shape = &reader->shapes.items[index];
    if (!gltf_decode_shape(reader, shape, &mesh->geometry)) return;
    mesh->geometry.automatic_lod = reader->options->automatic_lod;

    /* Packing gives room to every morph target, even an empty one, and makes a quad of each line or point. */
    uint64_t vertices =
        geometry->topology == OCHRE_TRIANGLES ? geometry->vertex_count : 4 * (uint64_t)geometry_corner_count(geometry);
    if (gltf_spend(reader, shape->json, vertices, PACKED_VERTEX_BYTES + geometry->morph_count * sizeof(morph_offset)))
        mesh_pack(&reader->hooks, geometry, &mesh->packed);
}

static void run_task(void *user, uint32_t index)
{
    task_list *list = user;
    const task *task = &list->tasks[index];
    if (!gltf_ok(list->reader)) return;
    (task->is_image ? decode_image : decode_mesh)(list->reader, task->index);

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
    uint32_t index = reader->file_image_count + number;
    const gltf_image *image = &reader->images.items[index];
    const ochre_image *source = &reader->asset->images[image->glossiness_source];
    ochre_image *result = &reader->asset->images[index];
    if (!image->used || !source->pixels) return;
    if (source->format != OCHRE_RGBA8) {
        (void)GLTF_FAIL(reader, OCHRE_ERROR_UNSUPPORTED, image->json, NULL,
                        "a glossiness map must be a plain 8-bit image");
        return;
    }
    size_t size = ochre_image_level_size(OCHRE_RGBA8, source->width, source->height);
    if (!gltf_spend(reader, image->json, size, 1) ||
        image_allocate(&reader->hooks, OCHRE_RGBA8, source->width, source->height, result) != OCHRE_OK)
        return;

    const uint8_t *from = source->pixels;
    uint8_t *to = result->pixels;
    memset(to, UINT8_MAX, size);
    for (size_t i = 0; i < size; i += 4)
        to[i + 1] = (uint8_t)(UINT8_MAX + 0.5f - image->glossiness * (float)from[i + 3]);
}

static bool find_image_bytes(gltf_reader *reader, gltf_image *image)
{
    uint32_t view = gltf_index(reader, image->json, "bufferView", "buffer view", reader->view_count);
    if (view != OCHRE_NONE) {
        image->bytes = reader->views[view].bytes;
        return true;
    }
    if (!gltf_fetch(reader, image->json, true, &image->bytes)) return false;
    const char *uri = gltf_text(reader, image->json, "uri", "");
    image->uri = gltf_is_data_uri(uri) ? NULL : uri;
    return true;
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
        gltf_image *image = &reader->images.items[i];
        if (!image->used) continue;
        if (!find_image_bytes(reader, image)) return false;
        add_task(list, true, i, (uint64_t)image->bytes.size * NANOSECONDS_PER_IMAGE_BYTE);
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
    parallel_for(list.count, run_task, &list);
    if (gltf_ok(reader)) parallel_for(reader->images.count - reader->file_image_count, make_roughness_image, reader);

    /* The hooks that they were made with end with the load, but their memory came from the user's. */
    for (uint32_t i = 0; i < shown->geometry_count; i++)
        asset->meshes[i].geometry.hooks = reader->options->hooks;
    for (uint32_t i = 0; i < shown->image_count; i++)
        asset->images[i].hooks = reader->options->hooks;
    return gltf_ok(reader);
}
