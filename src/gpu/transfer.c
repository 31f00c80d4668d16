/* Staging memory, and copies into, out of and within the GPU. */
#include "gpu/internal.h"

#include "shaders.h"

#include <string.h>

#define STAGING_BUFFER_BYTES (2u << 20)
#define DOWNLOAD_BYTES (4u << 20)
#define PIECE_BYTES (8u << 10)

typedef struct staged {
    gpu_buffer *buffer; /* null after a failure */
    uint64_t offset;
} staged;

void gpu_staging_reset(gpu *gpu, gpu_slot *slot)
{
    /* A slot keeps only what its last submission needed. */
    while (slot->staging.count > MAX(slot->staging_in_use, 1))
        gpu_buffer_release(gpu, slot->staging.items[--slot->staging.count]);
    slot->staging_in_use = 0;
    slot->staged_bytes = 0;
}

static ochre_result next_staging_buffer(gpu *gpu, gpu_slot *slot, uint64_t size)
{
    size = MAX(size, STAGING_BUFFER_BYTES);
    if (!ARRAY_RESERVE(gpu->hooks, &slot->staging, slot->staging_in_use + 1)) return OCHRE_ERROR_MEMORY;
    gpu_buffer **next = &slot->staging.items[slot->staging_in_use];
    gpu_buffer *kept = slot->staging_in_use < slot->staging.count ? *next : NULL;
    if (!kept || kept->size < size || kept->size / 4 > size) {
        TRY(gpu_buffer_create(gpu, size, GPU_UPLOAD, next));
        gpu_buffer_release(gpu, kept);
    }
    slot->staging_in_use++;
    slot->staging.count = MAX(slot->staging.count, slot->staging_in_use);
    slot->staging_offset = 0;
    return OCHRE_OK;
}

/* There is always room for the list of pieces besides, so that copies which were accepted need no memory to run. */
static gpu_slot *make_room(gpu *gpu, uint64_t size)
{
    gpu_slot *slot = gpu_recording(gpu);
    if (!slot) return NULL;
    uint64_t list_size = align_up(gpu->pieces.count * sizeof(copy_piece), GPU_COPY_ALIGNMENT);
    /* A new buffer has as much again to spare, or each copy after it would need another. */
    if (!slot->staging_in_use ||
        slot->staging_offset + size + list_size > slot->staging.items[slot->staging_in_use - 1]->size)
        gpu_fail(gpu, next_staging_buffer(gpu, slot, size + 2 * list_size));
    return gpu->failure == OCHRE_OK ? slot : NULL;
}

static staged stage(gpu *gpu, uint64_t size)
{
    size = align_up(size, GPU_COPY_ALIGNMENT);
    gpu_slot *slot = make_room(gpu, size);
    if (!slot) return (staged){0};
    staged result = {slot->staging.items[slot->staging_in_use - 1], slot->staging_offset};
    slot->staging_offset += size;
    slot->staged_bytes += size;
    return result;
}

static void *mapped(staged memory)
{
    return memory.buffer ? (char *)memory.buffer->mapped + memory.offset : NULL;
}

void gpu_copy(gpu *gpu, gpu_address destination, gpu_address source, uint64_t size)
{
    make_room(gpu, align_up((size / PIECE_BYTES + 1) * sizeof(copy_piece), GPU_COPY_ALIGNMENT));
    for (uint64_t done = 0; done < size && gpu->failure == OCHRE_OK; done += PIECE_BYTES) {
        uint32_t count = divide_up((uint32_t)MIN(size - done, PIECE_BYTES), sizeof(uvec4));
        copy_piece piece = {.source = source ? source + done : 0, .destination = destination + done, .count = count};
        if (!ARRAY_PUSH(gpu->hooks, &gpu->pieces, piece)) gpu_fail(gpu, OCHRE_ERROR_MEMORY);
    }
}

void *gpu_stage(gpu *gpu, gpu_address destination, uint64_t size)
{
    staged memory = stage(gpu, size);
    if (memory.buffer) gpu_copy(gpu, destination, memory.buffer->address + memory.offset, size);
    return mapped(memory);
}

void gpu_upload(gpu *gpu, gpu_address destination, const void *data, uint64_t size)
{
    void *memory = size ? gpu_stage(gpu, destination, size) : NULL;
    if (memory) memcpy(memory, data, size);
}

void gpu_set_constants(gpu *gpu, const void *data, uint64_t size)
{
    gpu_upload(gpu, gpu->constants->address, data, size);
    gpu->constants_staged = true;
}

/* A byte that crosses the bus counts as a step. */
static void record_pieces(gpu *gpu, copy_args all)
{
    uint64_t most = gpu->physical.traits.steps_a_part / PIECE_BYTES;
    for (uint32_t first = 0; first < all.count;) {
        copy_args args = {.pieces = all.pieces + first * sizeof(copy_piece),
                          .count = (uint32_t)MIN(all.count - first, most)};
        uint64_t bytes = 0;
        for (uint32_t end = first + args.count; first < end; first++)
            bytes += gpu->pieces.items[first].count * sizeof(uvec4);
        gpu_record_dispatch(gpu, (gpu_kernel){&shader_copy_comp}, gpu_looping_groups(gpu, args.count, COPY_GROUP_SIZE),
                            bytes, &args, sizeof args);
    }
}

/* A kernel, not vkCmdCopyBuffer: any number of copies costs one dispatch, and a frame stays on the compute units. */
void gpu_flush_copies(gpu *gpu)
{
    if (gpu->pieces.count == 0 || gpu->failure != OCHRE_OK) return;
    copy_args args = {.count = gpu->pieces.count};
    gpu->pieces.count = 0;
    staged list = stage(gpu, args.count * sizeof(copy_piece));
    if (!list.buffer) return;
    memcpy(mapped(list), gpu->pieces.items, args.count * sizeof(copy_piece));
    args.pieces = list.buffer->address + list.offset;

    gpu_barrier(gpu);
    gpu_synchronize(gpu, WORK_COMPUTE);
    record_pieces(gpu, args);
    gpu->constants_changed = gpu->constants_staged;
    gpu->constants_staged = false;
    gpu_barrier(gpu);
}

void gpu_copy_to_host(gpu *gpu, gpu_address destination, gpu_address source, uint64_t size)
{
    gpu_flush_copies(gpu);
    gpu_copy(gpu, destination, source, size);
    gpu_flush_copies(gpu);
    gpu->barrier_due = false;
}

static VkBufferImageCopy describe_region(const gpu_image *image, gpu_region region)
{
    gpu_extent size = image->desc.size;
    return (VkBufferImageCopy){
        .bufferOffset = region.offset,
        .imageSubresource = {gpu_image_aspect(image), region.level, region.first_layer,
                             region.layer_count ? region.layer_count : size.layers},
        .imageOffset = {(int32_t)region.x, (int32_t)region.y, 0},
        .imageExtent = {region.width ? region.width : MAX(size.width >> region.level, 1),
                        region.height ? region.height : MAX(size.height >> region.level, 1), 1},
    };
}

/* Taken for 8 bytes a texel, which few formats pass. */
static uint64_t steps_of_copy(const VkBufferImageCopy *copy)
{
    return 8ull * copy->imageExtent.width * copy->imageExtent.height * copy->imageSubresource.layerCount;
}

void gpu_copy_to_image(gpu *gpu, gpu_image *image, gpu_buffer *buffer, const gpu_region *regions, uint32_t count)
{
    VkBufferImageCopy copies[GPU_MAX_LEVELS];
    uint64_t steps = 0;
    for (uint32_t i = 0; i < count; i++) {
        copies[i] = describe_region(image, regions[i]);
        steps += steps_of_copy(&copies[i]);
    }
    gpu_read_buffer(gpu, buffer);
    gpu_write(gpu, image);
    gpu_begin_command(gpu, WORK_TRANSFER);
    VkCommandBuffer commands = gpu_spend(gpu, steps);
    if (commands)
        vkCmdCopyBufferToImage(commands, buffer->handle, image->handle, VK_IMAGE_LAYOUT_GENERAL, count, copies);
}

void *gpu_stage_image(gpu *gpu, gpu_image *image, gpu_region region, uint64_t size)
{
    staged memory = stage(gpu, size);
    region.offset = memory.offset;
    if (memory.buffer) gpu_copy_to_image(gpu, image, memory.buffer, &region, 1);
    return mapped(memory);
}

void gpu_copy_from_image(gpu *gpu, gpu_buffer *buffer, gpu_image *image, gpu_region region)
{
    VkBufferImageCopy copy = describe_region(image, region);
    gpu_read(gpu, image);
    gpu_write_buffer(gpu, buffer);
    gpu_begin_command(gpu, WORK_TRANSFER);
    VkCommandBuffer commands = gpu_spend(gpu, steps_of_copy(&copy));
    if (commands) vkCmdCopyImageToBuffer(commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, buffer->handle, 1, &copy);
}

static ochre_result download_layer(gpu *gpu, gpu_image *image, gpu_region region, size_t row_bytes, gpu_buffer *buffer,
                                   char *out, size_t pitch)
{
    uint32_t rows_at_once = (uint32_t)(buffer->size / row_bytes);
    for (uint32_t left = region.height; left > 0; left -= region.height, region.y += region.height) {
        region.height = MIN(rows_at_once, left);
        gpu_copy_from_image(gpu, buffer, image, region);
        TRY(gpu_submit(gpu));
        TRY(gpu_wait(gpu, gpu->submitted));
        for (size_t row = 0; row < region.height; row++, out += pitch)
            memcpy(out, (const char *)buffer->mapped + row * row_bytes, row_bytes);
    }
    return OCHRE_OK;
}

ochre_result gpu_download(gpu *gpu, gpu_image *image, gpu_region region, size_t texel_bytes, void *out, size_t pitch)
{
    size_t row_bytes = region.width * texel_bytes;
    gpu_buffer *buffer;
    TRY(gpu_buffer_create(gpu, MAX(DOWNLOAD_BYTES, row_bytes), GPU_HOST, &buffer));
    ochre_result result = OCHRE_OK;
    for (uint32_t i = 0; result == OCHRE_OK && i < region.layer_count; i++) {
        gpu_region layer = region;
        layer.first_layer += i;
        layer.layer_count = 1;
        result = download_layer(gpu, image, layer, row_bytes, buffer, (char *)out + pitch * region.height * i, pitch);
    }
    /* The GPU has done with it, and a frame of many downloads must not keep them all. */
    if (result == OCHRE_OK)
        buffer->object.destroy(gpu, &buffer->object);
    else
        gpu_buffer_release(gpu, buffer);
    return result;
}
