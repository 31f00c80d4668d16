#include "capture.h"

typedef struct source {
    output_kind output;
    film_kind film;
    ochre_attachment attachment;
} source;

static const source SOURCES[SOURCE_COUNT] = {
    {OUTPUT_COLOR, FILM_SRGB, OCHRE_ATTACHMENT_COLOR},     {OUTPUT_COLOR, FILM_LINEAR, OCHRE_ATTACHMENT_COLOR},
    {OUTPUT_DEPTH, FILM_SURFACES, OCHRE_ATTACHMENT_DEPTH}, {OUTPUT_NORMALS, FILM_SURFACES, OCHRE_ATTACHMENT_NORMAL},
    {OUTPUT_IDS, FILM_SURFACES, OCHRE_ATTACHMENT_ID},
};

/* Null if that view wants nothing of the source. */
static const char *wanted_path(const batch *batch, uint32_t view, const source *source)
{
    if (!(batch->wanted[view] & 1u << source->output)) return NULL;
    const char *path = batch->shots[view]->outputs[source->output];
    bool suits = source->output != OUTPUT_COLOR || name_ends_in(path, ".exr") == (source->film == FILM_LINEAR);
    return suits ? path : NULL;
}

/* From the first view that wants the source to the last. */
static ochre_region wanted_layers(const batch *batch, const source *source)
{
    ochre_region region = {0};
    for (uint32_t view = 0; view < batch->count; view++) {
        if (!wanted_path(batch, view, source)) continue;
        if (region.layer_count == 0) region.first_layer = view;
        region.layer_count = view + 1 - region.first_layer;
    }
    return region;
}

static ochre_result fit_film(ochre_context *gfx, film *film, film_kind kind, const batch *batch)
{
    const shot *shot = batch->shots[0];
    if (film->desc.width == shot->width && film->desc.height == shot->height && film->desc.camera_count >= batch->count)
        return OCHRE_OK;
    if (film->target.id) ochre_target_destroy(gfx, film->target);
    film->desc = (ochre_target_desc){
        .width = shot->width,
        .height = shot->height,
        .camera_count = batch->count,
        .format = kind == FILM_LINEAR ? OCHRE_TARGET_HDR : OCHRE_TARGET_SRGB,
        .nearest = true, /* a filtered target has colour bled into its clear pixels */
        .no_mips = true,
    };
    return ochre_target_create(gfx, &film->desc, &film->target);
}

static void draw_film(stage *stage, const film *film, film_kind kind, const ochre_camera *cameras, uint32_t count)
{
    ochre_target_begin(stage->gfx, film->target);
    if (kind == FILM_SURFACES) {
        ochre_view plain = ochre_view_plain();
        ochre_set_view(stage->gfx, &plain);
    } else {
        stage_light(stage);
        stage_set_still(stage);
    }
    ochre_set_cameras(stage->gfx, cameras, count);
    ochre_cut_camera(stage->gfx);
    stage_draw(stage, kind != FILM_SURFACES);
    ochre_target_end(stage->gfx);
}

static ochre_result draw_batch(stage *stage, film films[FILM_COUNT], const batch *batch,
                               ochre_texture textures[SOURCE_COUNT])
{
    ochre_camera cameras[MAX_BATCH_VIEWS];
    for (uint32_t view = 0; view < batch->count; view++) {
        OCHRE_TRY(stage_set_shot(stage, batch->shots[view]));
        cameras[view] = stage_camera(stage);
    }
    bool needed[FILM_COUNT] = {0};
    for (uint32_t i = 0; i < SOURCE_COUNT; i++) {
        film_kind kind = SOURCES[i].film;
        if (wanted_layers(batch, &SOURCES[i]).layer_count == 0) continue;
        OCHRE_TRY(fit_film(stage->gfx, &films[kind], kind, batch));
        textures[i] = ochre_get_attachment(stage->gfx, films[kind].target, SOURCES[i].attachment);
        needed[kind] = true;
    }
    for (film_kind kind = 0; kind < FILM_COUNT; kind++)
        if (needed[kind]) draw_film(stage, &films[kind], kind, cameras, batch->count);
    return ochre_frame_end(stage->gfx);
}

static void add_pictures(pile *pile, const batch *batch, const source *source, const ochre_image *layers)
{
    ochre_region region = wanted_layers(batch, source);
    ochre_image image = {layers->width, layers->height / region.layer_count, layers->format};
    size_t size = ochre_image_level_size(image.format, image.width, image.height);
    for (uint32_t layer = 0; layer < region.layer_count; layer++) {
        const char *path = wanted_path(batch, region.first_layer + layer, source);
        if (!path) continue;
        image.pixels = (char *)layers->pixels + layer * size;
        pile->pictures[pile->count].image = image;
        pile->pictures[pile->count++].path = path;
    }
}

ochre_result capture_batch(stage *stage, film films[FILM_COUNT], const batch *batch, capture *out)
{
    ochre_texture textures[SOURCE_COUNT] = {0};
    OCHRE_TRY(draw_batch(stage, films, batch, textures));
    for (uint32_t i = 0; i < SOURCE_COUNT; i++) {
        ochre_region region = wanted_layers(batch, &SOURCES[i]);
        if (textures[i].id) OCHRE_TRY(ochre_texture_request(stage->gfx, textures[i], &region, &out->tickets[i]));
    }
    for (uint32_t i = 0; i < SOURCE_COUNT; i++) {
        if (!textures[i].id) continue;
        ochre_image layers;
        OCHRE_TRY(ochre_ticket_image(stage->gfx, out->tickets[i], &layers));
        add_pictures(&out->pile, batch, &SOURCES[i], &layers);
    }
    return OCHRE_OK;
}

void capture_release(ochre_context *gfx, capture *capture)
{
    for (uint32_t i = 0; i < SOURCE_COUNT; i++) {
        if (capture->tickets[i].id) ochre_ticket_destroy(gfx, capture->tickets[i]);
        capture->tickets[i] = (ochre_ticket){0};
    }
    capture->pile.count = 0;
}
