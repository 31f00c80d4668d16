#include "kit/studio/capture.h"

#include "base/common.h"
#include "base/hooks.h"
#include "base/memory.h"
#include "base/report.h"
#include "kit/studio/finish.h"
#include "kit/studio/studio.h"

#include <ochre/sky.h>
#include <ochre/view.h>

static const struct {
    film_kind film;
    ochre_attachment attachment;
} SOURCES[OCHRE_OUTPUT_COUNT] = {
    [OCHRE_OUTPUT_COLOR] = {FILM_SRGB, OCHRE_ATTACHMENT_COLOR},
    [OCHRE_OUTPUT_LINEAR] = {FILM_LINEAR, OCHRE_ATTACHMENT_COLOR},
    [OCHRE_OUTPUT_DEPTH] = {FILM_SURFACES, OCHRE_ATTACHMENT_DEPTH},
    [OCHRE_OUTPUT_NORMALS] = {FILM_SURFACES, OCHRE_ATTACHMENT_NORMAL},
    [OCHRE_OUTPUT_IDS] = {FILM_SURFACES, OCHRE_ATTACHMENT_ID},
    [OCHRE_OUTPUT_ALBEDO] = {FILM_SURFACES, OCHRE_ATTACHMENT_ALBEDO},
    [OCHRE_OUTPUT_CAMERA_NORMALS] = {FILM_SURFACES, OCHRE_ATTACHMENT_NORMAL},
    [OCHRE_OUTPUT_POSITION] = {FILM_SURFACES, OCHRE_ATTACHMENT_POSITION},
    [OCHRE_OUTPUT_METALLIC_ROUGHNESS] = {FILM_SURFACES, OCHRE_ATTACHMENT_METALLIC_ROUGHNESS},
    [OCHRE_OUTPUT_EMISSIVE] = {FILM_SURFACES, OCHRE_ATTACHMENT_EMISSIVE},
};

/* From the first shot that wants the output to the last. */
static ochre_region wanted_layers(const shot_batch *batch, ochre_output output)
{
    ochre_region region = {0};
    for (uint32_t i = 0; i < batch->count; i++) {
        if (!(batch->wanted[i] & 1u << output)) continue;
        if (region.layer_count == 0) region.first_layer = i;
        region.layer_count = i + 1 - region.first_layer;
    }
    return region;
}

static ochre_result fit_film(ochre_studio *studio, film_kind kind, const shot_batch *batch)
{
    film *film = &studio->films[kind];
    ochre_target_desc desc = {
        .camera_count = batch->count,
        .format = kind == FILM_LINEAR ? OCHRE_TARGET_HDR : OCHRE_TARGET_SRGB,
        .nearest = true, /* a filtered target has colour bled into its clear pixels */
        .no_mips = true,
        .one_by_one = kind != FILM_SURFACES, /* or a view's light would depend on which others its shard has */
    };
    ochre_shot_size(batch->shots[0], studio->subject.contents, &desc.width, &desc.height);
    if (film->target.id && film->desc.width == desc.width && film->desc.height == desc.height &&
        film->desc.camera_count >= batch->count)
        return OCHRE_OK;
    if (film->target.id) ochre_target_destroy(studio->gfx, film->target);
    *film = (struct film){.desc = desc};
    return ochre_target_create(studio->gfx, &desc, &film->target);
}

static ochre_result draw_film(ochre_studio *studio, film_kind kind, const ochre_camera *cameras, uint32_t count,
                              uint32_t pass)
{
    const film *film = &studio->films[kind];
    uint32_t passes = kind == FILM_SURFACES ? 1 : pass_count(&studio->desc);
    ochre_camera shifted[MAX_BATCH_SHOTS];
    for (uint32_t i = 0; i < count; i++)
        shifted[i] = pass_camera(cameras[i], pass % passes, passes, film->desc.width, film->desc.height);
    ochre_result result = OCHRE_OK;
    ochre_target_begin(studio->gfx, film->target);
    ochre_view view = kind == FILM_SURFACES ? ochre_view_plain() : ochre_view_default();
    ochre_set_view(studio->gfx, &view);
    ochre_set_fog(studio->gfx, NULL); /* a scene's, since replaced by a model */
    ochre_set_volumetric_fog(studio->gfx, NULL);
    ochre_set_cameras(studio->gfx, shifted, count);
    ochre_cut_camera(studio->gfx);
    if (kind == FILM_SURFACES) {
        studio_draw_surfaces(studio);
    } else {
        studio_set_pass_view(studio);
        result = studio_draw(studio, kind);
    }
    ochre_target_end(studio->gfx);
    return result;
}

static ochre_result draw_batch(ochre_studio *studio, const shot_batch *batch, uint32_t pass, ochre_camera *cameras,
                               ochre_texture textures[OCHRE_OUTPUT_COUNT])
{
    for (uint32_t i = 0; i < batch->count; i++)
        TRY(ochre_studio_aim(studio, batch->shots[i], &cameras[i]));
    bool needed[FILM_COUNT] = {0};
    for (ochre_output output = 0; output < OCHRE_OUTPUT_COUNT; output++) {
        film_kind kind = SOURCES[output].film;
        if (wanted_layers(batch, output).layer_count == 0) continue;
        TRY(fit_film(studio, kind, batch));
        textures[output] = ochre_get_attachment(studio->gfx, studio->films[kind].target, SOURCES[output].attachment);
        needed[kind] = true;
    }
    ochre_result result = OCHRE_OK;
    for (film_kind kind = 0; kind < FILM_COUNT && result == OCHRE_OK; kind++)
        if (needed[kind]) result = draw_film(studio, kind, cameras, batch->count, pass);
    ochre_result ended = ochre_frame_end(studio->gfx);
    return result == OCHRE_OK ? ended : result;
}

static ochre_result add_pass(ochre_context *gfx, ochre_texture texture, ochre_region region, pass_sum *sum)
{
    ochre_ticket ticket;
    TRY(ochre_texture_request(gfx, texture, &region, &ticket));
    ochre_image image;
    ochre_result result = ochre_ticket_image(gfx, ticket, &image);
    if (result == OCHRE_OK) result = pass_sum_add(ochre_get_hooks(gfx), sum, &image);
    ochre_ticket_destroy(gfx, ticket);
    return result;
}

/* Draws and sums all the passes of the colours but the first. */
static ochre_result sum_further_passes(ochre_studio *studio, const shot_batch *batch, capture *out)
{
    shot_batch colors = *batch;
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < colors.count; i++) {
        colors.wanted[i] &= 1u << OCHRE_OUTPUT_COLOR | 1u << OCHRE_OUTPUT_LINEAR;
        wanted |= colors.wanted[i];
    }
    for (uint32_t pass = 1; wanted && pass < pass_count(&studio->desc); pass++) {
        ochre_texture textures[OCHRE_OUTPUT_COUNT] = {0};
        TRY(draw_batch(studio, &colors, pass, out->cameras, textures));
        for (ochre_output output = 0; output < OCHRE_OUTPUT_COUNT; output++)
            if (textures[output].id)
                TRY(add_pass(studio->gfx, textures[output], wanted_layers(batch, output), &out->sums[output]));
    }
    return OCHRE_OK;
}

ochre_result capture_start(ochre_studio *studio, const shot_batch *batch, capture *out)
{
    *out = (capture){.origin = studio->subject.origin};
    ochre_texture textures[OCHRE_OUTPUT_COUNT] = {0};
    TRY(sum_further_passes(studio, batch, out));
    TRY(draw_batch(studio, batch, 0, out->cameras, textures));
    for (ochre_output output = 0; output < OCHRE_OUTPUT_COUNT; output++) {
        ochre_region region = wanted_layers(batch, output);
        if (textures[output].id)
            TRY(ochre_texture_request(studio->gfx, textures[output], &region, &out->tickets[output]));
    }
    for (ochre_output output = 0; output < OCHRE_OUTPUT_COUNT; output++)
        if (out->tickets[output].id) ochre_ticket_is_ready(studio->gfx, out->tickets[output]); /* sends the copy */
    return OCHRE_OK;
}

ochre_result capture_wait(ochre_studio *studio, const shot_batch *batch, capture *out)
{
    for (ochre_output output = 0; output < OCHRE_OUTPUT_COUNT; output++) {
        ochre_region region = wanted_layers(batch, output);
        if (region.layer_count == 0) continue;
        TRY(ochre_ticket_image(studio->gfx, out->tickets[output], &out->first_images[output]));
        TRY(pass_sum_finish(ochre_get_hooks(studio->gfx), &out->sums[output], &out->first_images[output]));
        out->first_images[output].height /= region.layer_count;
        out->first_shots[output] = region.first_layer;
    }
    return OCHRE_OK;
}

void capture_release(ochre_context *gfx, capture *capture)
{
    for (ochre_output output = 0; output < OCHRE_OUTPUT_COUNT; output++) {
        if (capture->tickets[output].id) ochre_ticket_destroy(gfx, capture->tickets[output]);
        memory_free(ochre_get_hooks(gfx), capture->sums[output].pixels);
    }
    *capture = (struct capture){0};
}

ochre_result capture_image(const ochre_hooks *hooks, const capture *capture, uint32_t shot, ochre_output output,
                           ochre_image *out)
{
    *out = capture->first_images[output];
    size_t size = ochre_image_level_size(out->format, out->width, out->height);
    out->pixels = (char *)out->pixels + (shot - capture->first_shots[output]) * size;
    return finish_output(hooks, output, &capture->cameras[shot], capture->origin, out);
}

static ochre_result copy_image(const ochre_hooks *hooks, const capture *capture, ochre_output output, ochre_image *out)
{
    ochre_image image;
    TRY(capture_image(hooks, capture, 0, output, &image));
    image.pixels =
        memory_duplicate(hooks, image.pixels, ochre_image_level_size(image.format, image.width, image.height), 1);
    if (!image.pixels) return OCHRE_ERROR_MEMORY;
    image.owned = true;
    image.hooks = hooks_detached(hooks);
    *out = image;
    return OCHRE_OK;
}

ochre_result ochre_studio_render(ochre_studio *studio, const ochre_shot *shot, ochre_output output, ochre_image *out)
{
    const ochre_hooks *hooks = ochre_get_hooks(studio->gfx);
    if (out) *out = (ochre_image){0};
    if (!out || (unsigned)output >= OCHRE_OUTPUT_COUNT)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s needs an ochre_output, and a place for the result", __func__);
    ochre_shot whole;
    TRY(shot_take(hooks, &shot, &whole));
    capture capture;
    const shot_batch batch = {{shot}, {(uint16_t)(1u << output)}, 1};
    ochre_result result = capture_start(studio, &batch, &capture);
    if (result == OCHRE_OK) result = capture_wait(studio, &batch, &capture);
    if (result == OCHRE_OK) result = copy_image(hooks, &capture, output, out);
    capture_release(studio->gfx, &capture);
    return result;
}
