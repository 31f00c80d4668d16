/* Nodes, and the skins that hang on them. */
#include "formats/gltf/accessors.h"
#include "formats/gltf/json.h"

/* Of the last row of a matrix. */
static const double AFFINE_TOLERANCE = 1e-3;
static const char ROW_OUTCOME[] = "that row is ignored";

static bool is_affine_row(double x, double y, double z, double w)
{
    return fabs(x) + fabs(y) + fabs(z) + fabs(w - 1) <= AFFINE_TOLERANCE;
}

static void check_matrix(gltf_reader *reader, const json_t *json, const double m[16])
{
    if (!is_affine_row(m[3], m[7], m[11], m[15]))
        loader_defect(reader->load, ROW_OUTCOME, json, "matrix", "has a last row that is not 0, 0, 0, 1");
    if (gltf_member(reader, json, "translation") || gltf_member(reader, json, "rotation") ||
        gltf_member(reader, json, "scale"))
        loader_defect(reader->load, "the matrix alone is used", json, NULL,
                      "has both a matrix and a translation, rotation or scale");
}

void gltf_check_rotation(gltf_reader *reader, const json_t *owner, const char *key, const float quaternion[4])
{
    const float tolerance = 0.02f; /* enough for components that are stored in bytes */
    float length = hypotf(hypotf(quaternion[0], quaternion[1]), hypotf(quaternion[2], quaternion[3]));
    if (fabsf(length - 1) > tolerance)
        loader_defect(reader->load, length > 0 ? "it is normalised" : "it is read as no rotation", owner, key,
                      "has a quaternion of length %g, where 1 belongs", length);
}

static void read_transform(gltf_reader *reader, const json_t *json, uint32_t node)
{
    double m[16] = {1, [5] = 1, [10] = 1, [15] = 1};
    if (gltf_doubles(reader, json, "matrix", m, 16)) {
        check_matrix(reader, json, m);
        affine local = {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
        builder_set_matrix(reader->builder, node, local);
        return;
    }
    double translation[3] = {0};
    double rotation[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    gltf_doubles(reader, json, "translation", translation, 3);
    gltf_doubles(reader, json, "rotation", rotation, 4);
    gltf_check_rotation(reader, json, "rotation",
                        (float[]){(float)rotation[0], (float)rotation[1], (float)rotation[2], (float)rotation[3]});
    gltf_doubles(reader, json, "scale", scale, 3);
    builder_set_trs(reader->builder, node, ochre_dv3(translation[0], translation[1], translation[2]), rotation, scale);
}

static void read_node(gltf_reader *reader, const json_t *json, uint32_t node)
{
    asset_builder *builder = reader->builder;
    builder->holdings[node].owner = json;
    builder->nodes[node].name = gltf_name(reader, json);
    builder->rigs[node].shown = gltf_bool(reader, json, "extensions.KHR_node_visibility.visible", true);
    read_transform(reader, json, node);
    uint32_t mesh = gltf_index(reader, json, "mesh", "mesh", reader->mesh_count);
    float *weights = mesh == OCHRE_NONE ? NULL : builder_add_morph_weights(builder, node, mesh);
    if (weights) gltf_floats(reader, json, "weights", weights, 1, builder->nodes[node].morph_count);
}

bool gltf_read_nodes(gltf_reader *reader)
{
    uint32_t count;
    const json_t *array = gltf_objects(reader, reader->root, "nodes", &count);
    if (!builder_reserve_nodes(reader->builder, array, count)) return false;
    for (uint32_t i = 0; i < count; i++)
        read_node(reader, json_array_get(array, i), i);
    return gltf_link_nodes(reader, array) && builder_place_nodes(reader->builder);
}

/* A joint whose matrix cannot be had is bound where it stands, which leaves its vertices as they are stored. */
static void read_inverse_binds(gltf_reader *reader, const json_t *json, const ochre_skin *skin, ochre_mat4 *out)
{
    static const char KEY[] = "inverseBindMatrices";
    static const char OUTCOME[] = "those joints are bound where they stand";
    bool are_given = gltf_names_item(reader, json, KEY);
    const gltf_accessor *accessor = gltf_accessor_of(reader, json, KEY, 16, OUTCOME);
    uint32_t count = accessor ? MIN(accessor->count, skin->joint_count) : 0;
    if (accessor && count < skin->joint_count)
        loader_defect(reader->load, OUTCOME, json, KEY, "has %u matrices for %u joints", count, skin->joint_count);
    if (accessor) gltf_read_floats(accessor, 0, count, (float *)out, 16);

    for (uint32_t i = 0; i < skin->joint_count; i++) {
        bool is_finite = make_finite(out[i].m, 16);
        if (!is_finite) loader_defect(reader->load, OUTCOME, json, KEY, "holds a value that is not finite");
        if (!is_finite || i >= count)
            out[i] = are_given ? ochre_mat4_inverse(reader->builder->nodes[skin->joints[i]].model_from_node)
                               : ochre_mat4_identity();
        else if (!is_affine_row(out[i].m[3], out[i].m[7], out[i].m[11], out[i].m[15]))
            loader_defect(reader->load, ROW_OUTCOME, json, KEY, "has a last row that is not 0, 0, 0, 1");
        /* The specification requires this last row, and posing relies on it. */
        out[i].m[3] = out[i].m[7] = out[i].m[11] = 0;
        out[i].m[15] = 1;
    }
}

/* One that is left out has no joints. */
static void read_skin(gltf_reader *reader, const json_t *json, ochre_skin *skin)
{
    static const char OUTCOME[] = "the skin is left out";
    skin->name = gltf_name(reader, json);
    uint32_t count;
    const json_t *array = gltf_array(reader, json, "joints", &count);
    if (count == 0) loader_defect(reader->load, OUTCOME, json, "joints", "is missing or empty");
    uint32_t *joints = KEEP(reader->load, json, uint32_t, count);
    ochre_mat4 *inverse_binds = KEEP(reader->load, json, ochre_mat4, count);
    if (!loader_ok(reader->load)) return;
    for (uint32_t i = 0; i < count; i++) {
        joints[i] = gltf_index_at(reader, array, i, "node", reader->builder->contents->shown.node_count, OUTCOME);
        if (joints[i] == OCHRE_NONE) return;
    }
    *skin = (ochre_skin){skin->name, count, joints, inverse_binds};
    read_inverse_binds(reader, json, skin, inverse_binds);
}

bool gltf_read_skins(gltf_reader *reader)
{
    uint32_t count;
    const json_t *array = gltf_objects(reader, reader->root, "skins", &count);
    ochre_skin *skins = KEEP(reader->load, array, ochre_skin, count);
    for (uint32_t i = 0; loader_ok(reader->load) && i < count; i++)
        read_skin(reader, json_array_get(array, i), &skins[i]);
    return loader_ok(reader->load) && builder_set_skins(reader->builder, skins, count);
}
