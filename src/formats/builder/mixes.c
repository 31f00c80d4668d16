/* Images that are made of others, for files that lay their maps out otherwise than glTF does. */
#include "formats/builder/stages.h"

#include "formats/image/blocks.h"
#include "formats/image/convert.h"
#include "formats/image/texels.h"

/* From black to white in a map of heights, as a share of its width. No file says. */
static const float BUMP_DEPTH = 1.0f / 256;

enum {
    RED,
    GREEN,
    BLUE,
    ALPHA,
    CHANNELS
};

uint32_t builder_mix_images(asset_builder *builder, image_mix mix)
{
    table_key key = {"mix", &mix, sizeof mix};
    uint32_t index;
    if (loader_recall(builder->load, key, &index)) return index;
    const void *owner = builder->images.items[mix.sources[mix.sources[0] == OCHRE_NONE]].owner;
    index = builder_add_image(builder, (builder_image){owner, .mix = mix});
    return loader_remember(builder->load, key, &index, sizeof index) ? index : OCHRE_NONE;
}

static size_t texel_count(const ochre_image *image)
{
    return (size_t)image->width * image->height;
}

/* The texel of `image` that lies where one of `result` does. White if there is no image. */
static const uint8_t *texel_under(const ochre_image *image, const ochre_image *result, uint64_t x, uint64_t y)
{
    static const uint8_t WHITE[CHANNELS] = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
    if (!image) return WHITE;
    if (image->width != result->width) x = x * image->width / result->width;
    if (image->height != result->height) y = y * image->height / result->height;
    return (const uint8_t *)image->pixels + (y * image->width + x) * CHANNELS;
}

static bool has_alpha(const ochre_image *image)
{
    const uint8_t *texels = image->pixels;
    for (size_t i = 0; i < texel_count(image); i++)
        if (texels[i * CHANNELS + ALPHA] != UINT8_MAX) return true;
    return false;
}

/* On the whole, the normals of a map point out of the surface. */
static bool holds_normals(const ochre_image *image)
{
    ochre_vec3 mean = {0};
    size_t step = texel_count(image) / 4096 | 1;
    for (size_t i = 0; i < texel_count(image); i += step) {
        size_t at = i * CHANNELS;
        ochre_vec3 texel =
            ochre_v3(image_byte(image, at + RED), image_byte(image, at + GREEN), image_byte(image, at + BLUE));
        /* Bakers leave black what no face covers. */
        if (texel.z > 0) mean = ochre_vec3_add(mean, texel);
    }
    return mean.z > 1.25f * MAX(mean.x, mean.y);
}

static int height_at(const ochre_image *heights, uint32_t x, uint32_t y)
{
    return image_deep(heights,
                      ((size_t)(y % heights->height) * heights->width + x % heights->width) * CHANNELS + GREEN);
}

static void normal_of_heights(const ochre_image *heights, uint32_t x, uint32_t y, uint8_t *out)
{
    int left = height_at(heights, x + heights->width - 1, y);
    int right = height_at(heights, x + 1, y);
    int above = height_at(heights, x, y + heights->height - 1);
    int below = height_at(heights, x, y + 1);
    float slope = BUMP_DEPTH * (float)heights->width / (2 * UINT16_MAX);
    ochre_vec3 normal =
        ochre_vec3_normalize(ochre_v3((float)(left - right) * slope, (float)(below - above) * slope, 1));
    out[RED] = (uint8_t)(normal.x * 127 + 128.5f);
    out[GREEN] = (uint8_t)(normal.y * 127 + 128.5f);
    out[BLUE] = (uint8_t)(normal.z * 127 + 128.5f);
}

static void mix_texels(image_mix mix, const ochre_image *const sources[2], ochre_image *result)
{
    int opacity = mix.kind == MIX_COLOR_OPACITY && sources[1] && has_alpha(sources[1]) ? ALPHA : GREEN;
    uint8_t *out = memset(result->pixels, UINT8_MAX, texel_count(result) * CHANNELS);
    for (uint32_t y = 0; y < result->height; y++) {
        for (uint32_t x = 0; x < result->width; x++, out += CHANNELS) {
            const uint8_t *first = texel_under(sources[0], result, x, y);
            const uint8_t *second = texel_under(sources[1], result, x, y);
            switch (mix.kind) {
            case MIX_GLOSSINESS_IN_ALPHA:
                out[GREEN] = (uint8_t)(UINT8_MAX + 0.5f - mix.glossiness * (float)first[ALPHA]);
                break;
            case MIX_ROUGHNESS_METALLIC:
            case MIX_GLOSSINESS_METALLIC:
                out[GREEN] = mix.kind == MIX_ROUGHNESS_METALLIC ? first[GREEN] : UINT8_MAX - first[GREEN];
                out[BLUE] = second[BLUE];
                break;
            case MIX_COLOR_OPACITY:
                memcpy(out, first, ALPHA);
                out[ALPHA] = second[opacity];
                break;
            default: normal_of_heights(sources[0], x, y, out);
            }
        }
    }
}

bool builder_mix_unpacks(image_mix mix)
{
    return mix.kind != MIX_BUMP && (mix.kind != MIX_COLOR_OPACITY || mix.sources[0] != mix.sources[1]);
}

/* Null if it is absent, or of no use. Other formats are converted into `copy`, which the caller frees. */
static const ochre_image *source_of(asset_builder *builder, image_mix mix, int which, ochre_image *copy)
{
    const ochre_image *source = mix.sources[which] == OCHRE_NONE ? NULL : &builder->asset->images[mix.sources[which]];
    if (!source || !source->pixels) return NULL;
    bool is_deep = source->format == OCHRE_RGBA16;
    if (source->format == OCHRE_RGBA8 || (is_deep && mix.kind == MIX_BUMP)) return source;
    if (!builder_mix_unpacks(mix) || !(is_deep || blocks_can_decode(source->format))) return NULL;
    if (image_allocate(&builder->load->hooks, OCHRE_RGBA8, source->width, source->height, copy) != OCHRE_OK)
        return NULL;
    uint8_t *texels = copy->pixels;
    for (size_t i = 0; is_deep && i < texel_count(copy) * CHANNELS; i++)
        texels[i] = image_byte(source, i);
    if (!is_deep) blocks_decode(source->pixels, source->format, copy);

    /* Its one channel is grey. */
    for (size_t i = 0; source->format == OCHRE_BC4 && i < texel_count(copy); i++, texels += CHANNELS)
        texels[GREEN] = texels[BLUE] = texels[RED];
    return copy;
}

/* Whether the first source can stand for the result as it is. */
static bool first_will_do(image_mix mix, const ochre_image *const sources[2])
{
    if (mix.kind == MIX_BUMP) return !sources[0] || holds_normals(sources[0]);
    if (mix.kind != MIX_COLOR_OPACITY || mix.sources[0] == OCHRE_NONE) return false;
    return !sources[0] || !sources[1] || sources[0] == sources[1];
}

static void mix_sources(asset_builder *builder, uint32_t index, const ochre_image *const sources[2])
{
    builder_image *image = &builder->images.items[index];
    image_mix mix = image->mix;
    bool is_as_first = first_will_do(mix, sources);
    if (is_as_first) image->original = mix.sources[0];
    if (is_as_first && (mix.kind == MIX_BUMP || mix.sources[0] == mix.sources[1])) return;
    for (int i = 0; i < 2; i++)
        if (!sources[i] && mix.sources[i] != OCHRE_NONE && builder->asset->images[mix.sources[i]].pixels)
            loader_warn(builder->load, image->owner, NULL, "its %s is ignored, since it is not an 8-bit image",
                        mix.kind == MIX_COLOR_OPACITY        ? "opacity"
                        : mix.kind == MIX_ROUGHNESS_METALLIC ? "roughness or metalness"
                                                             : "glossiness");
    if (is_as_first) return;
    image->left_out = !sources[0] && !sources[1];
    if (image->left_out) return;

    const ochre_image *larger =
        sources[!sources[0] || (sources[1] && texel_count(sources[1]) > texel_count(sources[0]))];
    ochre_image *result = &builder->asset->images[index];
    if (image_allocate(&builder->load->hooks, OCHRE_RGBA8, larger->width, larger->height, result) == OCHRE_OK)
        mix_texels(mix, sources, result);
}

void builder_mix_image(asset_builder *builder, uint32_t index)
{
    const builder_image *image = &builder->images.items[index];
    if (!image->used || image->mix.kind == MIX_NONE) return;
    ochre_image copies[2] = {0};
    const ochre_image *sources[2] = {0};
    for (int i = 0; i < 2 && loader_ok(builder->load); i++)
        sources[i] = source_of(builder, image->mix, i, &copies[i]);
    if (loader_ok(builder->load)) mix_sources(builder, index, sources);
    for (int i = 0; i < 2; i++)
        ochre_image_free(&copies[i]);
}
