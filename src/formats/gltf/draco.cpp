#include "formats/gltf/draco.h"

#if OCHRE_DRACO

#include <draco/compression/decode.h>

#include <exception>

bool draco_decode(const uint8_t *bytes, size_t size, draco_mesh *out)
try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok()) return false;

    draco::Mesh *mesh = std::move(result).value().release();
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
