/* The images that the scene uses: found, measured and decoded. */
#include "formats/builder/stages.h"

#include "formats/image/codecs.h"
#include "formats/load/uri.h"

#include <stdio.h>
#include <string.h>

uint32_t builder_add_image(asset_builder *builder, builder_image image)
{
    image.original = builder->images.count;
    return ARRAY_PUSH(&builder->load->hooks, &builder->images, image) ? image.original : OCHRE_NONE;
}

/* An image file whose last message is held back, since it need not fail the load. */
typedef struct image_attempt {
    const loader *load;
    ochre_hooks hooks;
    ochre_result kind;
    char cause[REPORT_MAX_LENGTH / 2];
} image_attempt;

static void hold_message(void *user, const ochre_message *message)
{
    image_attempt *attempt = user;
    attempt->kind = message->result;
    /* The file has an empty name, which a message starts with. */
    snprintf(attempt->cause, sizeof attempt->cause, "%s", message->text + strspn(message->text, ": "));
}

static void *reallocate(void *user, void *memory, size_t size)
{
    const ochre_hooks *hooks = &((image_attempt *)user)->load->hooks;
    return hooks->reallocate(hooks->user, memory, size);
}

/* It needs no limit of its own, since the load's plan counts it. */
static image_file begin_attempt(const loader *load, const builder_image *image, image_attempt *attempt)
{
    *attempt = (image_attempt){
        load,
        {hold_message, load->hooks.reallocate ? reallocate : NULL, attempt, load->hooks.limit_scale, load->hooks.jobs}};
    return (image_file){&attempt->hooks,   "",       image->bytes.data,
                        image->bytes.size, INFINITY, .deep = image->is_relief ? DEEP_KEPT : DEEP_ROUNDED};
}

/* A damaged or unknown image is left out. A cut one, a limit and a lack of support are errors. */
static void end_attempt(loader *load, builder_image *image, const image_attempt *attempt, ochre_result result)
{
    if (result == OCHRE_OK && attempt->kind == OCHRE_OK) return;
    image->left_out = result != OCHRE_OK;
    char file[REPORT_MAX_LENGTH / 4] = "";
    if (image->uri && !uri_is_data(image->uri)) snprintf(file, sizeof file, "\"%s\": ", image->uri);
    if (result == OCHRE_OK && attempt->kind == OCHRE_ERROR_FORMAT)
        loader_defect(load, "it is read all the same", image->owner, NULL, "%s%s", file, attempt->cause);
    else if (result == OCHRE_OK)
        loader_warn(load, image->owner, NULL, "%s%s", file, attempt->cause);
    else if (result == OCHRE_ERROR_FORMAT && image->bytes.size > 0 && !image_may_be_cut(attempt->cause))
        loader_defect(load, "its maps are left out", image->owner, NULL, "%s%s", file, attempt->cause);
    else
        loader_fail(load, result, image->owner, NULL, "%s%s", file, attempt->cause);
}

static void find_image(loader *load, builder_image *image)
{
    if (!image->left_out && !image->bytes.data)
        image->left_out = !uri_fetch(load, image->owner, image->uri, URI_IMAGE, &image->bytes);
    if (image->left_out) return;
    table_key key = {"image", &image->bytes, sizeof image->bytes};
    image->used = !loader_recall(load, key, &image->original) &&
                  loader_remember(load, key, &image->original, sizeof image->original);
}

static image_cost measure_image(loader *load, builder_image *image)
{
    image_attempt attempt;
    image_cost cost;
    ochre_result result = image_measure(begin_attempt(load, image, &attempt), &cost);
    end_attempt(load, image, &attempt, result);
    return cost;
}

static void find_sources(const builder_image *images, image_mix *mix)
{
    for (size_t i = 0; i < COUNT_OF(mix->sources); i++)
        if (mix->sources[i] != OCHRE_NONE) mix->sources[i] = images[mix->sources[i]].original;
}

/* The copies of sources in other formats are brief, but many mixes may run at once. */
static image_cost measure_mix(image_mix mix, const image_cost *costs)
{
    double result = 0;
    double copies = 0;
    for (size_t i = 0; i < COUNT_OF(mix.sources); i++) {
        if (mix.sources[i] == OCHRE_NONE) continue;
        image_cost source = costs[mix.sources[i]];
        double copy = builder_mix_unpacks(mix) ? source.unpacked_bytes : 0;
        result = MAX(result, MAX(source.bytes, copy));
        copies += copy;
    }
    return (image_cost){result + copies};
}

bool builder_plan_images(asset_builder *builder)
{
    loader *load = builder->load;
    builder_image *images = builder->images.items;
    for (uint32_t i = 0; i < builder->images.count && loader_ok(load); i++) {
        if (images[i].mix.kind != MIX_NONE)
            find_sources(images, &images[i].mix);
        else if (images[i].used)
            find_image(load, &images[i]);
        images[images[i].original].is_relief |= images[i].is_relief;
    }
    image_cost *costs = SCRATCH(load, NULL, image_cost, builder->images.count);
    for (uint32_t i = 0; i < builder->images.count && loader_ok(load); i++) {
        builder_image *image = &images[i];
        /* Images may share their bytes in part, so reading them counts too. */
        if (!image->used || image->left_out || !loader_spend(load, image->owner, (double)image->bytes.size)) continue;
        costs[i] = image->mix.kind == MIX_NONE ? measure_image(load, image) : measure_mix(image->mix, costs);
        loader_plan(load, image->owner, costs[i].bytes);
    }
    return loader_ok(load);
}

void builder_decode_image(asset_builder *builder, uint32_t index)
{
    builder_image *image = &builder->images.items[index];
    image_attempt attempt;
    image_file file = begin_attempt(builder->load, image, &attempt);
    end_attempt(builder->load, image, &attempt, image_decode(&file, &builder->asset->images[index]));
}
