#include "formats/gltf/draco.h"

#if OCHRE_DRACO

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include <exception>

namespace
{

/* Draco trusts the counts in its data, so this looks at them just before it does. */
template <class Decoder> class careful : public Decoder
{
  public:
    careful(draco_afford *afford, void *user) : afford(afford), user(user)
    {
    }

  private:
    /* Counts became variable in length at different versions. */
    bool read_count(draco::DecoderBuffer *buffer, uint16_t variable_from, uint32_t *count) const
    {
        return this->bitstream_version() < variable_from ? buffer->Decode(count) : draco::DecodeVarint(count, buffer);
    }

    bool read_counts(draco::DecoderBuffer buffer, draco_counts *counts) const
    {
        constexpr uint16_t V2_0 = DRACO_BITSTREAM_VERSION(2, 0);
        constexpr uint16_t V2_2 = DRACO_BITSTREAM_VERSION(2, 2);
        if (std::is_same<Decoder, draco::MeshSequentialDecoder>::value)
            return read_count(&buffer, V2_2, &counts->faces) && read_count(&buffer, V2_2, &counts->vertices);
        uint32_t new_vertices = 0;
        return (this->bitstream_version() >= V2_2 || read_count(&buffer, V2_0, &new_vertices)) &&
               read_count(&buffer, V2_0, &counts->vertices) && read_count(&buffer, V2_0, &counts->faces);
    }

    bool DecodeConnectivity() override
    {
        draco_counts counts{};
        return read_counts(*this->buffer(), &counts) && afford(user, counts) && Decoder::DecodeConnectivity();
    }

    bool DecodeAllAttributes() override
    {
        const draco::Mesh *mesh = this->mesh();
        draco_counts counts = {mesh->num_points(), mesh->num_faces(), 0};
        for (int32_t i = 0; i < mesh->num_attributes(); i++)
            counts.components += mesh->attribute(i)->num_components();
        return afford(user, counts) && Decoder::DecodeAllAttributes();
    }

    draco_afford *afford;
    void *user;
};

bool decode(draco::DecoderBuffer buffer, draco_afford *afford, void *user, draco::Mesh *mesh)
{
    draco::DecoderBuffer start = buffer;
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&start, &header).ok()) return false;
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING)
        return careful<draco::MeshSequentialDecoder>(afford, user).Decode({}, &buffer, mesh).ok();
    return header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING &&
           careful<draco::MeshEdgebreakerDecoder>(afford, user).Decode({}, &buffer, mesh).ok();
}

} // namespace

bool draco_decode(const uint8_t *bytes, size_t size, draco_afford *afford, void *user, draco_mesh *out)
try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    auto decoded = std::make_unique<draco::Mesh>();
    if (!decode(buffer, afford, user, decoded.get())) return false;

    draco::Mesh *mesh = decoded.release();
    const void *faces = mesh->num_faces() > 0 ? &mesh->face(draco::FaceIndex(0)) : nullptr;
    static_assert(sizeof(draco::Mesh::Face) == 3 * sizeof(uint32_t), "faces must be a plain list of indices");
    *out = {mesh, mesh->num_points(), 3 * mesh->num_faces(), static_cast<const uint32_t *>(faces)};
    return true;
} catch (const std::exception &) {
    return false;
}

void draco_free(draco_mesh *mesh)
{
    delete static_cast<draco::Mesh *>(mesh->decoded);
}

static const draco::PointAttribute *find(const draco_mesh *mesh, uint32_t id)
{
    return static_cast<const draco::Mesh *>(mesh->decoded)->GetAttributeByUniqueId(id);
}

bool draco_describe(const draco_mesh *mesh, uint32_t id, draco_attribute *out)
{
    constexpr uint32_t GLTF_BYTE = 5120;
    constexpr uint32_t GLTF_FLOAT = 5126;
    const draco::PointAttribute *attribute = find(mesh, id);
    if (attribute == nullptr) return false;

    /* Both list the whole types from a signed byte to an unsigned 32-bit word in the same order. */
    const draco::DataType type = attribute->data_type();
    out->width = attribute->num_components();
    out->component = type == draco::DT_FLOAT32 ? GLTF_FLOAT : GLTF_BYTE + type - draco::DT_INT8;
    return type == draco::DT_FLOAT32 || (type >= draco::DT_INT8 && type <= draco::DT_UINT32);
}

void draco_copy(const draco_mesh *mesh, uint32_t id, uint8_t *out)
{
    const draco::PointAttribute *attribute = find(mesh, id);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        attribute->GetMappedValue(draco::PointIndex(vertex), out + vertex * attribute->byte_stride());
}

#endif
