#include "resources/ray_tree_buffers.h"

#include "resources/resources.h"

void ray_tree_release(gpu *gpu, ray_tree_buffers *tree)
{
    gpu_buffer_release(gpu, tree->buffer);
    gpu_tree_release(gpu, tree->hardware);
    *tree = (ray_tree_buffers){0};
}

uint64_t ray_tree_bytes(const ray_tree_buffers *tree)
{
    return (tree->buffer ? tree->buffer->size : 0) + (tree->hardware ? tree->hardware->buffer->size : 0);
}

ochre_result ray_tree_open(gpu *gpu, packed_tree packed, bool serves_queries, ray_tree_buffers *out)
{
    tree_header *header = packed.header;
    *out = (ray_tree_buffers){.node_count = header->node_count, .triangle_count = header->triangle_count};
    TRY(gpu_buffer_create(gpu, packed.size, GPU_DEVICE, &out->buffer));
    header->triangles += out->buffer->address;
    header->indices += out->buffer->address;
    header->parts += out->buffer->address;
    bool has_queries = serves_queries && gpu_get_traits(gpu)->info.rays == OCHRE_RAYS_HARDWARE;
    gpu_tree_desc same = {header->triangles, header->triangle_count, .is_later = true};
    if (has_queries) header->hardware = gpu_tree_build(gpu, &same, &out->hardware);
    return OCHRE_OK;
}

ochre_result ray_tree_close(gpu *gpu, packed_tree packed, ray_tree_buffers *tree)
{
    const gpu_tree_desc same = {packed.header->triangles, packed.header->triangle_count};
    if (tree->hardware) gpu_tree_build(gpu, &same, &tree->hardware);
    return gpu_settle_uploads(gpu);
}

ochre_result ray_tree_upload(resources *resources, packed_tree packed, bool serves_queries, ray_tree_buffers *out)
{
    ochre_result result = ray_tree_open(resources->gpu, packed, serves_queries, out);
    if (result == OCHRE_OK) {
        gpu_upload(resources->gpu, out->buffer->address, packed.header, packed.size);
        result = ray_tree_close(resources->gpu, packed, out);
    }
    memory_free(resources->hooks, packed.header);
    if (result != OCHRE_OK) ray_tree_release(resources->gpu, out);
    return result;
}
