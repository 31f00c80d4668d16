/* 3MF: a ZIP file of XML parts. We unpack it, under our limits, and assimp gets a new one that is not compressed. */
#include "formats/assimp/assimp.h"

#include "formats/assimp/package_model.h"
#include "formats/load/source.h"

#include <zip.h>

#define RELATIONSHIPS_PATH "_rels/.rels"
#define MODEL_PATH "3D/3dmodel.model"
#define MODEL_TYPE "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"

static const char RELATIONSHIPS[] =
    "<Relationships><Relationship Id=\"model\" Target=\"/" MODEL_PATH "\" Type=\"" MODEL_TYPE "\"/></Relationships>";

static byte_span find_root(loader *load)
{
    byte_span text = span_of("");
    source_try_virtual(load, RELATIONSHIPS_PATH, &text);
    for (xml_tag tag; xml_take_tag(&text, &tag);)
        if (span_is(xml_attribute(&tag, "Type"), MODEL_TYPE)) return xml_attribute(&tag, "Target");
    return span_of(MODEL_PATH);
}

static bool store(zip_t *archive, const char *path, byte_span bytes)
{
    zip_source_t *source = zip_source_buffer(archive, bytes.data, bytes.size, 0);
    zip_int64_t index = source ? zip_file_add(archive, path, source, 0) : -1;
    if (index < 0) zip_source_free(source);
    return index >= 0 && zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0;
}

static bool write_archive(zip_source_t *file, byte_span model)
{
    zip_t *archive = zip_open_from_source(file, ZIP_TRUNCATE, NULL);
    if (!archive) return false;
    zip_source_keep(file);
    bool is_written = store(archive, RELATIONSHIPS_PATH, span_of(RELATIONSHIPS)) && store(archive, MODEL_PATH, model) &&
                      zip_close(archive) == 0;
    if (!is_written) zip_discard(archive);
    return is_written;
}

/* Replaces the text of a model with a package that holds it. */
static bool wrap(draft *model)
{
    zip_source_t *file = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_int64_t size = -1;
    if (file && write_archive(file, (byte_span){model->bytes, model->size}) && zip_source_open(file) == 0) {
        model->size = 0;
        for (uint8_t block[16384]; (size = zip_source_read(file, block, sizeof block)) > 0;)
            draft_add(model, (byte_span){block, (size_t)size});
        zip_source_close(file);
    }
    zip_source_free(file);
    return size == 0 || LOAD_FAIL(model->load, OCHRE_ERROR_MEMORY, NULL, NULL, "out of memory in the 3MF parser");
}

/* Z is up. */
static ochre_mat4 model_from_file(const struct aiScene *scene, const void *user)
{
    (void)scene;
    return import_from_z_up(((const package_model *)user)->metres_per_unit);
}

bool package_read(asset_builder *builder, byte_span file)
{
    loader *load = builder->load;
    package_model model = {load, {load}, .metres_per_unit = 0.001f};
    bool read = source_enter_pack(load, file) && package_write_model(&model, find_root(load)) && wrap(&model.text);
    dialect dialect = {
        "3MF",
        .has_srgb_factors = true,
        .model_from_file = model_from_file,
        .user = &model,
        .maps = model.maps.items,
        .map_count = model.maps.count,
        .names = model.names.items,
        .name_count = model.names.count,
    };
    read = read && import_run(builder, &(importer_job){draft_file(&model.text, "model.3mf")}, dialect);
    memory_free(&load->hooks, model.names.items);
    memory_free(&load->hooks, model.maps.items);
    draft_free(&model.text);
    return read;
}
