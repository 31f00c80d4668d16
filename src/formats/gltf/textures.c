/* Which image each texture uses, and how it is sampled. */
#include "formats/gltf/json.h"
#include "formats/load/uri.h"

enum {
    FILTER_NEAREST = 9728,
    FILTER_LINEAR = 9729,
    FILTER_NEAREST_MIPMAP_NEAREST = 9984,
    FILTER_NEAREST_MIPMAP_LINEAR = 9986,
    FILTER_LINEAR_MIPMAP_LINEAR = 9987,
    WRAP_REPEAT = 10497,
    WRAP_CLAMP = 33071,
    WRAP_MIRROR = 33648,
};

bool gltf_list_images(gltf_reader *reader)
{
    const json_t *array = gltf_objects(reader, reader->root, "images", &reader->image_count);
    for (uint32_t i = 0; i < reader->image_count && loader_ok(reader->load); i++) {
        const json_t *json = json_array_get(array, i);
        builder_image image = {json, gltf_text(reader, json, "uri", NULL)};
        uint32_t view = gltf_index(reader, json, "bufferView", "buffer view", reader->view_count);
        if (view != OCHRE_NONE)
            image = (builder_image){json, NULL, reader->views[view].bytes, reader->views[view].broken};
        else
            image.left_out = !image.uri && gltf_member(reader, json, "bufferView");
        builder_add_image(reader->builder, image);
    }
    uint32_t count;
    gltf_objects(reader, reader->root, "textures", &count);
    gltf_objects(reader, reader->root, "samplers", &count);
    return loader_ok(reader->load);
}

/* The item of one of the file's top arrays that a member names. */
static const json_t *named_item(gltf_reader *reader, const json_t *owner, const char *key, const char *noun,
                                const char *plural)
{
    uint32_t count;
    const json_t *array = gltf_array(reader, reader->root, plural, &count);
    return json_array_get(array, gltf_index(reader, owner, key, noun, count));
}

/* An extension's image comes before the fallback, except Basis Universal: it is lossy, and no smaller once decoded. One
 * that is absent, or that this build cannot decode, gives way to the next. Reading the last says what is wrong. */
static uint32_t choose_image(gltf_reader *reader, const json_t *texture)
{
    static const struct {
        const char *key;
        bool can_decode;
    } SOURCES[] = {
        {"extensions.MSFT_texture_dds.source", true},       {"extensions.EXT_texture_webp.source", OCHRE_WEBP},
        {"extensions.EXT_texture_avif.source", OCHRE_AVIF}, {"source", true},
        {"extensions.KHR_texture_basisu.source", true},
    };
    uint32_t chosen = OCHRE_NONE;
    bool can_decode = false;
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++) {
        uint32_t image = gltf_index(reader, texture, SOURCES[i].key, "image", reader->image_count);
        if (image == OCHRE_NONE) continue;
        if (!loader_ok(reader->load)) return OCHRE_NONE;
        if (can_decode && !uri_image_is_absent(reader->load, reader->builder->images.items[chosen].uri)) break;
        chosen = image;
        can_decode = SOURCES[i].can_decode;
    }
    return chosen;
}

static ochre_wrap read_wrap(gltf_reader *reader, const json_t *sampler, const char *key)
{
    uint32_t wrap = gltf_uint(reader, sampler, key, WRAP_REPEAT);
    if (wrap == WRAP_CLAMP) return OCHRE_WRAP_CLAMP;
    if (wrap == WRAP_MIRROR) return OCHRE_WRAP_MIRROR;
    if (wrap != WRAP_REPEAT) loader_defect(reader->load, "it repeats", sampler, key, "%u is not a way to wrap", wrap);
    return OCHRE_WRAP_REPEAT;
}

/* Zero if it is absent or wrong. */
static uint32_t read_filter(gltf_reader *reader, const json_t *sampler, const char *key, bool has_mips)
{
    uint32_t code = gltf_uint(reader, sampler, key, OCHRE_NONE);
    if (code == FILTER_NEAREST || code == FILTER_LINEAR ||
        (has_mips && code >= FILTER_NEAREST_MIPMAP_NEAREST && code <= FILTER_LINEAR_MIPMAP_LINEAR))
        return code;
    if (code != OCHRE_NONE) loader_defect(reader->load, "it is linear", sampler, key, "%u is not such a filter", code);
    return 0;
}

static ochre_min_filter min_filter_of(uint32_t code)
{
    bool is_nearest =
        code == FILTER_NEAREST || code == FILTER_NEAREST_MIPMAP_NEAREST || code == FILTER_NEAREST_MIPMAP_LINEAR;
    return is_nearest ? OCHRE_MIN_FILTER_NEAREST : OCHRE_MIN_FILTER_LINEAR;
}

void gltf_read_texture(gltf_reader *reader, const json_t *info, ochre_map *map, uint32_t *image)
{
    if (!info || !gltf_require(reader, info, "index", "the map is left out")) return;
    const json_t *texture = named_item(reader, info, "index", "texture", "textures");
    const json_t *sampler = named_item(reader, texture, "sampler", "sampler", "samplers");
    *image = choose_image(reader, texture);

    uint32_t uv_set = gltf_uint(reader, info, "texCoord", 0);
    uint32_t minifying = read_filter(reader, sampler, "minFilter", true);
    map->uv_set = gltf_uint(reader, info, "extensions.KHR_texture_transform.texCoord", uv_set);
    map->filter =
        read_filter(reader, sampler, "magFilter", false) == FILTER_NEAREST ? OCHRE_FILTER_NEAREST : OCHRE_FILTER_LINEAR;
    map->min_filter = min_filter_of(minifying);
    map->no_mips = minifying == FILTER_NEAREST || minifying == FILTER_LINEAR;
    map->wrap_u = read_wrap(reader, sampler, "wrapS");
    map->wrap_v = read_wrap(reader, sampler, "wrapT");
}
