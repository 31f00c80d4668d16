/* Working memory that passes ask for by name in every frame. */
#include "gpu/internal.h"

#include <string.h>

#define SCRATCH_LIFE_FRAMES 60

static bool same_image(const gpu_image_desc *a, const gpu_image_desc *b)
{
    return a->format == b->format && a->size.width == b->size.width && a->size.height == b->size.height &&
           a->size.layers == b->size.layers && MAX(a->level_count, 1) == MAX(b->level_count, 1) && a->flags == b->flags;
}

static void remove_scratch(gpu *gpu, uint32_t index)
{
    gpu_scratch *scratch = &gpu->scratch.items[index];
    gpu_buffer_release(gpu, scratch->buffer);
    gpu_image_release(gpu, scratch->image);
    *scratch = gpu->scratch.items[--gpu->scratch.count];
}

static bool make_room(gpu *gpu)
{
    if (gpu->failure == OCHRE_OK && !ARRAY_RESERVE(gpu->hooks, &gpu->scratch, gpu->scratch.count + 1))
        gpu_fail(gpu, OCHRE_ERROR_MEMORY);
    return gpu->failure == OCHRE_OK;
}

gpu_buffer *gpu_scratch_buffer_in(gpu *gpu, const char *name, uint64_t size, gpu_memory memory)
{
    for (uint32_t i = 0; i < gpu->scratch.count; i++) {
        gpu_scratch *scratch = &gpu->scratch.items[i];
        if (!scratch->buffer || strcmp(scratch->name, name) != 0) continue;
        if (scratch->buffer->size >= size) {
            /* One that is far too large is left to expire, and comes back at the right size. */
            if (scratch->buffer->size / 8 <= MAX(size, 1u << 20)) scratch->last_frame = gpu->frame;
            return scratch->buffer;
        }
        /* With room to spare, so that a scene that grows slowly does not allocate in every frame. */
        size += size / 4;
        remove_scratch(gpu, i);
        break;
    }
    gpu_buffer *buffer = NULL;
    if (make_room(gpu)) gpu_fail(gpu, gpu_buffer_create(gpu, size, memory, &buffer));
    if (!buffer) return &gpu->null_buffer;
    gpu->scratch.items[gpu->scratch.count++] = (gpu_scratch){name, gpu->frame, .buffer = buffer};
    return buffer;
}

gpu_buffer *gpu_scratch_buffer(gpu *gpu, const char *name, uint64_t size)
{
    return gpu_scratch_buffer_in(gpu, name, size, GPU_DEVICE);
}

gpu_buffer *gpu_scratch_upload(gpu *gpu, const char *name, const void *data, uint64_t size)
{
    gpu_buffer *buffer = gpu_scratch_buffer(gpu, name, size);
    if (data)
        gpu_upload(gpu, buffer->address, data, size);
    else
        gpu_copy(gpu, buffer->address, 0, size);
    return buffer;
}

gpu_image *gpu_scratch_image(gpu *gpu, const char *name, const gpu_image_desc *desc)
{
    for (uint32_t i = 0; i < gpu->scratch.count; i++) {
        gpu_scratch *scratch = &gpu->scratch.items[i];
        if (!scratch->image || strcmp(scratch->name, name) != 0 || !same_image(&scratch->image->desc, desc)) continue;
        scratch->last_frame = gpu->frame;
        return scratch->image;
    }
    gpu_image *image = NULL;
    if (make_room(gpu)) gpu_fail(gpu, gpu_image_create(gpu, desc, &image));
    if (!image) {
        /* Passes go on to divide by its size. */
        gpu->null_image.desc = *desc;
        return &gpu->null_image;
    }
    gpu->scratch.items[gpu->scratch.count++] = (gpu_scratch){name, gpu->frame, .image = image};
    return image;
}

void gpu_drop_idle_images(gpu *gpu)
{
    for (uint32_t i = gpu->scratch.count; i-- > 0;)
        if (gpu->scratch.items[i].image && gpu->scratch.items[i].last_frame + 1 < gpu->frame) remove_scratch(gpu, i);
}

void gpu_scratch_trim(gpu *gpu, uint64_t unused_frames)
{
    for (uint32_t i = gpu->scratch.count; i-- > 0;)
        if (gpu->scratch.items[i].last_frame + unused_frames <= gpu->frame) remove_scratch(gpu, i);
}

void gpu_end_frame(gpu *gpu)
{
    gpu->frame++;
    gpu_scratch_trim(gpu, SCRATCH_LIFE_FRAMES);
}
