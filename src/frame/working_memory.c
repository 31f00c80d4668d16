/* How much memory a picture may take, and what the renderer holds for itself. */
#include "frame/renderer.h"

/* So much is taken without asking the driver, which is slow to answer. Nor would smaller tiles save a full GPU. */
#define UNASKED_BYTES (256ull << 20)

/* Of the room that the driver reports, the rest is for shadow maps, lists and the program's own needs. */
#define ROOM_SHARE 0.75

memory_allowance allow_memory(const ochre_context *gfx, output *output, uint64_t wanted)
{
    const renderer *renderer = gfx->renderer;
    if (renderer->working_memory) return (memory_allowance){renderer->working_memory};
    /* The answer holds until the need changes, so that steady frames are cut in the same way. */
    if (wanted != output->room_asked_for) {
        uvec2 size = output->views.items->size;
        uint64_t picture = output_is_shown(output) ? sizeof(uint32_t) * size.x * size.y : 0;
        uint64_t room = wanted > UNASKED_BYTES ? gpu_working_room(gfx->gpu) : 0;
        output->room = MAX((uint64_t)(ROOM_SHARE * (double)(room - MIN(picture, room))), UNASKED_BYTES);
        output->room_asked_for = wanted;
    }
    return (memory_allowance){output->room, .is_thrifty = renderer->is_exact};
}

static uint64_t size_of_buffer(const gpu_buffer *buffer)
{
    return buffer ? buffer->size : 0;
}

static uint64_t size_of_images(const gpu *gpu, const gpu_image *a, const gpu_image *b, const gpu_image *c)
{
    return (a ? gpu_image_bytes(gpu, a) : 0) + (b ? gpu_image_bytes(gpu, b) : 0) + (c ? gpu_image_bytes(gpu, c) : 0);
}

static uint64_t history_bytes(const gpu *gpu, const output *output)
{
    const sky_cache *sky = &output->sky;
    uint64_t bytes = size_of_buffer(output->occlusion.pyramid) +
                     size_of_images(gpu, sky->table, sky->reflections, sky->irradiance) +
                     size_of_images(gpu, sky->noise, sky->clouds, NULL);
    for (uint32_t i = 0; i < 2 * output->histories.count; i++) {
        const temporal_images *images = &output->histories.items[i / 2].images[i % 2];
        bytes += size_of_images(gpu, images->resolved, images->notes, images->traces);
    }
    return bytes;
}

uint32_t ochre_list_resources(const ochre_context *gfx, ochre_resource *resources, uint32_t capacity)
{
    const renderer *renderer = gfx->renderer;
    uint64_t listed_bytes;
    uint32_t count = registry_list(gfx, resources, capacity, &listed_bytes);
    gpu_holdings held = gpu_get_holdings(gfx->gpu);
    for (int i = 0; i < SPARE_COPIES; i++)
        held.staging += size_of_buffer(renderer->spare_copies[i]);
    uint64_t shadows = size_of_buffer(renderer->shared_shadows.buffer);
    uint64_t history = 0;
    uint32_t index = 0;
    for (const output *output; (output = output_next(gfx, &index));) {
        shadows += size_of_buffer(output->shadows.buffer);
        history += history_bytes(gfx->gpu, output);
    }
    struct {
        const char *label;
        uint64_t bytes;
    } rows[] = {
        {"images", held.scratch_images}, {"lists", held.scratch_buffers},
        {"shadow maps", shadows},        {"history", history},
        {"staging", held.staging},       {"other"},
    };
    _Static_assert(COUNT_OF(rows) == OCHRE_WORKING_ROWS, "the header counts them");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        listed_bytes += rows[i].bytes;
    rows[COUNT_OF(rows) - 1].bytes = MAX(gpu_memory_used(gfx->gpu), listed_bytes) - listed_bytes;
    for (size_t i = 0; i < COUNT_OF(rows); i++, count++)
        if (count < capacity)
            resources[count] = (ochre_resource){"working", 0, rows[i].label, .gpu_bytes = rows[i].bytes};
    return count;
}
