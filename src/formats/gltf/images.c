/* The images that the scene uses: found, measured and decoded. */
#include "formats/gltf/json.h"
#include "formats/gltf/source.h"

#include "formats/image/codecs.h"
#include "formats/image/convert.h"

#include <stdio.h>
#include <string.h>

enum {
    NAME_BYTES = REPORT_MAX_LENGTH / 2
};

/* It needs no limit of its own, since the load's plan counts it. */
static image_file file_of(const gltf_reader *reader, uint32_t index, char name[NAME_BYTES])
{
    const gltf_image *image = &reader->images.items[index];
    if (image->uri)
        snprintf(name, NAME_BYTES, "%s: images[%u] (%s)", reader->name, index, image->uri);
    else
        snprintf(name, NAME_BYTES, "%s: images[%u]", reader->name, index);
    return (image_file){&reader->hooks, name, image->bytes.data, image->bytes.size, INFINITY};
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

static bool find_images(gltf_reader *reader)
{
    for (uint32_t i = 0; i < reader->images.count; i++) {
        gltf_image *image = &reader->images.items[i];
        image->original = i;
        if (image->glossiness_source != OCHRE_NONE) {
            image->glossiness_source = reader->images.items[image->glossiness_source].original;
        } else if (image->used) {
            if (!find_image_bytes(reader, image)) return false;
            gltf_key key = {"image", &image->bytes, sizeof image->bytes};
            image->used = !gltf_recall(reader, key, &image->original) && gltf_remember(reader, key, &i, sizeof i);
        }
    }
    for (uint32_t i = 0; i < reader->contents->shown.material_count; i++) {
        uint32_t *images = reader->shown_materials[i].images;
        for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++)
            if (images[slot] != OCHRE_NONE) images[slot] = reader->images.items[images[slot]].original;
    }
    return gltf_ok(reader);
}

bool gltf_plan_images(gltf_reader *reader)
{
    double *sizes = SCRATCH(reader, NULL, double, reader->images.count);
    if (!sizes || !find_images(reader)) return false;
    for (uint32_t i = 0; i < reader->images.count; i++) {
        const gltf_image *image = &reader->images.items[i];
        char name[NAME_BYTES];
        if (!image->used) continue;
        /* Views may overlap, so reading them counts too. */
        if (!gltf_spend(reader, image->json, (double)image->bytes.size)) return false;
        if (image->glossiness_source != OCHRE_NONE)
            sizes[i] = sizes[image->glossiness_source];
        else if (image_measure(file_of(reader, i, name), &sizes[i]) != OCHRE_OK)
            return false;
        if (!gltf_plan(reader, image->json, sizes[i])) return false;
    }
    return true;
}

void gltf_decode_image(gltf_reader *reader, uint32_t index)
{
    char name[NAME_BYTES];
    image_file file = file_of(reader, index, name);
    image_decode(&file, &reader->asset->images[index]);
}

void gltf_make_roughness_image(gltf_reader *reader, uint32_t index)
{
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
    if (image_allocate(&reader->hooks, OCHRE_RGBA8, source->width, source->height, result) != OCHRE_OK) return;

    const uint8_t *from = source->pixels;
    uint8_t *to = result->pixels;
    memset(to, UINT8_MAX, size);
    for (size_t i = 0; i < size; i += 4)
        to[i + 1] = (uint8_t)(UINT8_MAX + 0.5f - image->glossiness * (float)from[i + 3]);
}
