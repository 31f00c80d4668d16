/* Brings textures back to the host. */
#include "transfer/tickets.h"
#include "base/half.h"
#include "base/hooks.h"
#include "resources/texture.h"

#include <ochre/readback.h>

#include <string.h>

/* Where the GPU shares the host's memory, a buffer much larger than this would take what a picture is drawn in. */
#define LARGEST_BUFFER_BYTES (512u << 20)

typedef struct ticket {
    gpu_buffer *buffer; /* null: the pixels are on the heap */
    uint64_t submission;
    ochre_image image;
} ticket;

/* Making a large buffer takes longer than a frame, so those of the last tickets are kept. */
static void release_ticket(ochre_context *gfx, void *object)
{
    gpu_buffer **spares = gfx->renderer->spare_copies;
    gpu_buffer *buffer = ((ticket *)object)->buffer;
    if (!buffer) {
        memory_free(&gfx->hooks, ((ticket *)object)->image.pixels);
        return;
    }
    uint32_t place = 0;
    while (place + 1 < SPARE_COPIES && spares[place])
        place++;
    gpu_buffer_release(gfx->gpu, spares[place]);
    memmove(spares + 1, spares, place * sizeof(gpu_buffer *));
    spares[0] = buffer;
    gfx->renderer->last_copy_frame = gfx->renderer->frame_number;
}

static ochre_result take_buffer(ochre_context *gfx, uint64_t size, gpu_buffer **out)
{
    for (int i = 0; i < SPARE_COPIES; i++) {
        gpu_buffer **spare = &gfx->renderer->spare_copies[i];
        if (!*spare || (*spare)->size < size || (*spare)->size / 2 > size + GPU_COPY_ALIGNMENT) continue;
        *out = *spare;
        *spare = NULL;
        return OCHRE_OK;
    }
    return gpu_buffer_create(gfx->gpu, size, GPU_HOST, out);
}

static void measure_ticket(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    (void)gfx;
    const ticket *ticket = object;
    out->width = ticket->image.width;
    out->height = ticket->image.height;
    out->gpu_bytes = ticket->buffer ? ticket->buffer->size : 0;
}

static const resource_kind ticket_kind = {"ticket", release_ticket, measure_ticket};

/* A length of zero becomes all that is left. */
static bool fit_span(uint32_t first, uint32_t *length, uint32_t whole)
{
    if (first >= whole) return false;
    if (*length == 0) *length = whole - first;
    return *length <= whole - first;
}

static ochre_result copy_later(ochre_context *gfx, gpu_image *source, gpu_region region, uint64_t size, ticket *ticket)
{
    TRY(take_buffer(gfx, size, &ticket->buffer));
    ticket->image.pixels = ticket->buffer->mapped;
    gpu_copy_from_image(gfx->gpu, ticket->buffer, source, region);
    /* It goes with the next submission, so that several requests and a frame share one. */
    ticket->submission = gpu_last_submission(gfx->gpu) + 1;
    return gpu_settle_uploads(gfx->gpu);
}

static ochre_result copy_now(ochre_context *gfx, gpu_image *source, gpu_region region, uint64_t size, ticket *ticket)
{
    ticket->image.pixels = memory_resize(&gfx->hooks, NULL, size, 1);
    if (!ticket->image.pixels) return OCHRE_ERROR_MEMORY;
    size_t pitch = size / ticket->image.height;
    return gpu_download(gfx->gpu, source, region, pitch / region.width, ticket->image.pixels, pitch);
}

static ochre_result start_copy(ochre_context *gfx, gpu_image *source, ochre_pixel_format format, ochre_region part,
                               bool has_straight_alpha, ochre_ticket *out)
{
    uint64_t id;
    ticket *ticket = pool_add(registry_pool(gfx, &ticket_kind), sizeof *ticket, &id);
    if (!ticket) return OCHRE_ERROR_MEMORY;
    ticket->image =
        (ochre_image){part.width, part.height * part.layer_count, format, 1, .has_straight_alpha = has_straight_alpha};
    gpu_region region = {0, part.x, part.y, part.width, part.height, part.first_layer, part.layer_count};
    uint64_t size = ochre_image_level_size(format, part.width, ticket->image.height);
    uint64_t largest = gfx->renderer->working_memory ? gfx->renderer->working_memory : LARGEST_BUFFER_BYTES;
    ochre_result result =
        size > largest ? copy_now(gfx, source, region, size, ticket) : copy_later(gfx, source, region, size, ticket);
    if (result == OCHRE_OK)
        out->id = id;
    else
        registry_destroy(gfx, &ticket_kind, id);
    return result;
}

ochre_result ticket_for_image(ochre_context *gfx, gpu_image *source, ochre_pixel_format format, ochre_ticket *out)
{
    gpu_extent size = source->desc.size;
    return start_copy(gfx, source, format, (ochre_region){0, 0, size.width, size.height, 0, size.layers}, false, out);
}

static ochre_result request(ochre_context *gfx, const char *function, ochre_texture handle, const ochre_region *region,
                            ochre_ticket *out)
{
    *out = (ochre_ticket){0};
    const texture *texture = pool_get(&gfx->resources.textures, handle.id);
    if (!texture) return fail_stale(gfx, function, "texture");
    if (format_is_compressed(texture->format))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: a block-compressed texture cannot be read", function);
    gpu_extent size = texture->image->desc.size;
    ochre_region part = region ? *region : (ochre_region){0};
    if (!fit_span(part.x, &part.width, size.width) || !fit_span(part.y, &part.height, size.height) ||
        !fit_span(part.first_layer, &part.layer_count, size.layers))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT,
                    "%s: the region leaves the texture, which is %ux%u with %u layers", function, size.width,
                    size.height, size.layers);
    if (texture->is_drawn) TRY(output_begin_reading(gfx, function, texture->source));
    bool is_hdr_picture = texture->is_drawn && texture->format == OCHRE_RGBA16F;
    return start_copy(gfx, texture->image, texture_stored_format(texture), part, is_hdr_picture, out);
}

ochre_result ochre_texture_request(ochre_context *gfx, ochre_texture texture, const ochre_region *region,
                                   ochre_ticket *out)
{
    return request(gfx, __func__, texture, region, out);
}

static ochre_result send(gpu *gpu, const ticket *ticket)
{
    return ticket->submission > gpu_last_submission(gpu) ? gpu_submit(gpu) : gpu_status(gpu);
}

/* A failure counts as ready, so that a caller who polls comes to hear of it. */
bool ochre_ticket_is_ready(ochre_context *gfx, ochre_ticket handle)
{
    const ticket *ticket = registry_find(gfx, &ticket_kind, handle.id);
    return !ticket || !frame_check(gfx, send(gfx->gpu, ticket)) || gpu_has_finished(gfx->gpu, ticket->submission);
}

ochre_result ochre_ticket_image(ochre_context *gfx, ochre_ticket handle, ochre_image *out)
{
    *out = (ochre_image){0};
    const ticket *ticket = registry_find(gfx, &ticket_kind, handle.id);
    if (!ticket) return fail_stale(gfx, __func__, "ticket");
    TRY(send(gfx->gpu, ticket));
    if (ticket->submission > gpu_last_submission(gfx->gpu))
        return FAIL(&gfx->hooks, OCHRE_ERROR_DEVICE, "%s: the copy could not be sent to the GPU", __func__);
    TRY(gpu_wait(gfx->gpu, ticket->submission));
    *out = ticket->image;
    return OCHRE_OK;
}

void ochre_ticket_destroy(ochre_context *gfx, ochre_ticket handle)
{
    registry_destroy(gfx, &ticket_kind, handle.id);
}

ochre_result image_own_copy(const ochre_hooks *hooks, const ochre_image *lent, ochre_image *out)
{
    bool widens = lent->format == OCHRE_RGBA16F;
    ochre_image image = {lent->width,
                         lent->height,
                         widens ? OCHRE_RGBA32F : lent->format,
                         1,
                         .owned = true,
                         .hooks = hooks_detached(hooks),
                         .has_straight_alpha = lent->has_straight_alpha};
    size_t size = ochre_image_level_size(image.format, image.width, image.height);
    image.pixels = memory_resize(hooks, NULL, size, 1);
    if (!image.pixels) return OCHRE_ERROR_MEMORY;
    if (!widens) memcpy(image.pixels, lent->pixels, size);
    for (size_t i = 0; widens && i < size / sizeof(float); i++)
        ((float *)image.pixels)[i] = float_from_half(((const uint16_t *)lent->pixels)[i]);
    *out = image;
    return OCHRE_OK;
}

ochre_result ticket_redeem(ochre_context *gfx, ochre_ticket ticket, ochre_image *out)
{
    ochre_image lent = {0};
    ochre_result result = ochre_wait(gfx);
    if (result == OCHRE_OK) result = ochre_ticket_image(gfx, ticket, &lent);
    if (lent.pixels) result = image_own_copy(&gfx->hooks, &lent, out);
    ochre_ticket_destroy(gfx, ticket);
    return result;
}

ochre_result ochre_texture_read(ochre_context *gfx, ochre_texture texture, const ochre_region *region, ochre_image *out)
{
    *out = (ochre_image){0};
    ochre_ticket ticket;
    TRY(request(gfx, __func__, texture, region, &ticket));
    return ticket_redeem(gfx, ticket, out);
}
