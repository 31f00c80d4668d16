#include "formats/assimp/assimp.h"

#include "formats/assimp/import.h"

static const float METRES_PER_CENTIMETRE = 0.01f;

static int32_t setting(const struct aiScene *scene, const char *key, int32_t usual)
{
    const int32_t *value = import_metadata(scene, key, AI_INT32);
    return value ? *value : usual;
}

/* The file names its axes that point right, up and to the viewer, and gives its unit in centimetres. */
static ochre_mat4 model_from_file(const struct aiScene *scene, const void *user)
{
    static const char *const KEYS[][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    (void)user;
    const float *unit = import_metadata(scene, "UnitScaleFactor", AI_FLOAT);
    float scale = METRES_PER_CENTIMETRE * (unit && *unit > 0 && isfinite(*unit) ? *unit : 1);
    ochre_mat4 matrix = ochre_mat4_scale(ochre_v3(0, 0, 0));
    uint32_t taken = 0;
    for (int32_t row = 0; row < 3; row++) {
        uint32_t axis = (uint32_t)setting(scene, KEYS[row][0], row);
        if (axis > 2 || taken >> axis & 1) return ochre_mat4_scale(ochre_v3(scale, scale, scale));
        taken |= 1u << axis;
        matrix.m[4 * axis + row] = setting(scene, KEYS[row][1], 1) < 0 ? -scale : scale;
    }
    return matrix;
}

bool fbx_read(asset_builder *builder, byte_span file)
{
    file = span_without_byte_order_mark(file);
    importer_job job = {{"model.fbx", file.data, file.size}};
    return import_run(builder, &job, (dialect){"FBX", .full_shininess = 100, .model_from_file = model_from_file});
}
