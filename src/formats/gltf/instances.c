/* EXT_mesh_gpu_instancing. */
#include "formats/gltf/accessors.h"
#include "formats/gltf/json.h"

static const field FIELDS[] = {
    FIELD("TRANSLATION", ochre_transform, position, 0, 0),
    FIELD("ROTATION", ochre_transform, rotation, 0, 0),
    FIELD("SCALE", ochre_transform, scale, 0, 0),
};

typedef struct instancing {
    gltf_accessor accessors[COUNT_OF(FIELDS)]; /* with a count of zero where there is none */
    uint32_t count;
} instancing;

static instancing find_instancing(gltf_reader *reader, const json_t *node)
{
    const json_t *json = gltf_object(reader, node, "extensions.EXT_mesh_gpu_instancing.attributes");
    instancing found = {0};
    for (size_t i = 0; json && i < COUNT_OF(FIELDS); i++) {
        const gltf_accessor *accessor = gltf_accessor_of(reader, json, FIELDS[i].path, FIELDS[i].count, IT_IS_LEFT_OUT);
        if (!accessor) continue;
        if (!found.count) found.count = accessor->count;
        if (accessor->count != found.count || accessor->count == 0)
            loader_defect(reader->load, accessor->count ? "the smaller count is used" : IT_IS_LEFT_OUT, json,
                          FIELDS[i].path, "has %u elements for %u instances", accessor->count, found.count);
        if (accessor->count) found.count = MIN(found.count, accessor->count);
        found.accessors[i] = *accessor;
        gltf_narrow(reader, json, FIELDS[i].path, FIELDS[i].count, &found.accessors[i]);
    }
    return found;
}

uint32_t gltf_count_instances(gltf_reader *reader, const json_t *node)
{
    return find_instancing(reader, node).count;
}

void gltf_read_instances(void *reader, uint32_t node, ochre_transform *out)
{
    const json_t *json = ((gltf_reader *)reader)->builder->holdings[node].owner;
    instancing found = find_instancing(reader, json);
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        if (found.accessors[i].count)
            gltf_read_floats(&found.accessors[i], 0, found.count, (float *)((char *)out + FIELDS[i].offset),
                             sizeof *out / sizeof(float));
    for (uint32_t i = 0; i < found.count; i++) {
        ochre_quat turn = out[i].rotation;
        gltf_check_rotation(reader, json, "extensions.EXT_mesh_gpu_instancing",
                            (float[]){turn.x, turn.y, turn.z, turn.w});
    }
}
