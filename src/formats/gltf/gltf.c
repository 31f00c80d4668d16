#include "formats/gltf/gltf.h"

#include "formats/gltf/reader.h"

static bool read_outline(gltf_reader *reader, byte_span file)
{
    return gltf_read_document(reader, file) && gltf_read_buffers(reader) && gltf_read_accessors(reader) &&
           gltf_read_materials(reader) && gltf_read_meshes(reader) && gltf_choose_scene(reader) &&
           gltf_read_nodes(reader) && gltf_read_skins(reader) && gltf_read_lenses_and_lamps(reader) &&
           gltf_read_holdings(reader) && gltf_read_clips(reader);
}

bool gltf_read(asset_builder *builder, byte_span file)
{
    gltf_reader reader = {.builder = builder, .load = builder->load};
    bool read = read_outline(&reader, file) &&
                builder_finish(builder, (builder_callbacks){gltf_decode_shape, gltf_read_instances, &reader});
    builder->load->describe = NULL;
    json_decref(reader.root);
    memory_free(&builder->load->hooks, reader.shapes.items);
    return read;
}
