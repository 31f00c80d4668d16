/* Tells the typed layer where each field of a struct lies, so that it can fill whole arrays of them with NumPy. A row
 * gives a keyword its field. Rows with the same keyword are set together. */
#include "layouts.h"

typedef struct field {
    const char *keyword; /* a dot stands for an underscore */
    size_t offset, size;
    const char *type;  /* as ochre/_structs.py knows them */
    const char *words; /* of an enum, in its order */
} field;

/* clang-format off */

#define TYPE_OF(member) _Generic(((STRUCT *)0)->member, \
    bool: "bool", uint32_t: "uint32", uint64_t: "uint64", float: "float", const char *: "text", \
    ochre_vec2: "vec2", ochre_vec3: "vec3", ochre_dvec3: "dvec3", ochre_color: "color", ochre_mat4: "matrix", \
    ochre_texture: "Texture", ochre_material: "Material", ochre_mesh: "Mesh", ochre_environment: "Environment")

#define PLACE(member) offsetof(STRUCT, member), sizeof(__typeof__(((STRUCT *)0)->member))
#define NAMED(keyword, member) {keyword, PLACE(member), TYPE_OF(member)}
#define FIELD(member) NAMED(#member, member)
#define TYPED(keyword, member, type) {keyword, PLACE(member), type}
#define RGB(member) TYPED(#member, member, "rgb")
#define WORDS(keyword, member, words) {keyword, PLACE(member), "word", words}

#define TONEMAPS "neutral aces agx none"
#define RASTERS "auto compute hybrid hardware"
#define RAYS "auto compute hardware"
#define WRAPS "repeat clamp mirror"

#define STRUCT command_options
static const field COMMAND_FIELDS[] = {
    NAMED("device", gfx.device),
    WORDS("raster", gfx.raster, RASTERS),
    WORDS("rays", gfx.rays, RAYS),
    NAMED("validate", gfx.validate),
    NAMED("limit_scale", gfx.hooks.limit_scale),
    NAMED("model", dataset.model),
    NAMED("env", dataset.panorama),
    NAMED("scene", asset.scene),
    NAMED("root", asset.root),
    NAMED("strict", asset.strict),
    WORDS("up", asset.up, "y z"),

    NAMED("clip", studio.clip),
    NAMED("variant", studio.variant),
    WORDS("background", studio.background, "default env color"),
    NAMED("background_color", studio.background_color),
    WORDS("tonemap", studio.tonemap, TONEMAPS),
    NAMED("exposure", studio.exposure),
    WORDS("light", studio.light, "auto direct live traced"),
    NAMED("samples", studio.samples),
    NAMED("bounces", studio.bounces),
    TYPED("denoise", studio.unbiased, "not"),
    WORDS("ground", studio.ground, "none shadow"),
    TYPED("env_rotation", studio.environment_rotation, "degrees"),
    TYPED("file_lights", studio.no_file_lights, "not"),
    WORDS("compress_textures", studio.compress_textures, "off auto on"),

    NAMED("width", shot.width),
    NAMED("height", shot.height),
    NAMED("time", shot.time),
    NAMED("has_time", shot.has_time),
    NAMED("target", shot.target),
    NAMED("has_target", shot.has_target),
    NAMED("camera", shot.camera),
    TYPED("fov", shot.lens.fov_y, "degrees"),
    NAMED("margin", shot.margin),

    NAMED("output", dataset.output),
    NAMED("depth", dataset.depth),
    NAMED("normals", dataset.normals),
    NAMED("ids", dataset.ids),
    NAMED("albedo", dataset.albedo),
    NAMED("positions", dataset.positions),
    NAMED("metallic_roughness", dataset.metallic_roughness),
    NAMED("emissive", dataset.emissive),
    NAMED("quality", dataset.quality),
    NAMED("depth_scale", dataset.depth_scale),
    NAMED("camera_normals", dataset.camera_normals),
    TYPED("models", dataset.models, "texts"),
    NAMED("model_count", dataset.model_count),
    NAMED("turntable", dataset.turntable),
    NAMED("fps", dataset.fps),
    NAMED("sphere", dataset.sphere),
    NAMED("seed", dataset.seed),
    NAMED("radius", dataset.radius),
    NAMED("outputs", dataset.outputs),
    NAMED("normalize", dataset.normalize),
    NAMED("views", dataset.views),
    NAMED("views_text", dataset.views_text),
    NAMED("views_size", dataset.views_size),
    NAMED("shard_index", dataset.shard),
    NAMED("shard_count", dataset.shard_count),
    WORDS("existing", dataset.unrecorded, "fail overwrite keep"),
};
#undef STRUCT

#define STRUCT ochre_desc
static const field CONTEXT_FIELDS[] = {
    FIELD(width), FIELD(height), FIELD(device), FIELD(validate), FIELD(cache_folder), FIELD(working_memory),
    WORDS("raster", raster, RASTERS),
    WORDS("rays", rays, RAYS),
    NAMED("limit_scale", hooks.limit_scale),
};
#undef STRUCT

#define STRUCT ochre_asset_options
static const field ASSET_FIELDS[] = {
    FIELD(scene), FIELD(root), FIELD(automatic_lod), FIELD(strict), WORDS("up", up, "y z"),
};
#undef STRUCT

#define STRUCT ochre_texture_desc
static const field TEXTURE_FIELDS[] = {FIELD(linear), FIELD(no_mips), FIELD(alpha_is_data), FIELD(normal_map),
                                       FIELD(compress)};
#undef STRUCT

#define MAP(name, slot) \
    NAMED(name "_map", maps[slot].texture), \
    WORDS("filter", maps[slot].filter, "linear nearest"), \
    WORDS("wrap", maps[slot].wrap_u, WRAPS), \
    WORDS("wrap", maps[slot].wrap_v, WRAPS)

#define STRUCT ochre_material_desc
static const field MATERIAL_FIELDS[] = {
    TYPED("base_color", base_color, "reflectance"), FIELD(metallic), FIELD(roughness), RGB(emissive), FIELD(emissive_strength),
    FIELD(normal_scale), FIELD(occlusion_strength),
    WORDS("alpha_mode", alpha_mode, "opaque cutout blend additive"),
    FIELD(alpha_cutoff), FIELD(double_sided), FIELD(unlit), FIELD(no_shadow),
    FIELD(ior), FIELD(specular), RGB(specular_color),
    FIELD(clearcoat), FIELD(clearcoat_roughness), RGB(sheen_color), FIELD(sheen_roughness),
    FIELD(iridescence), FIELD(iridescence_ior), FIELD(iridescence_thickness),
    FIELD(anisotropy), FIELD(anisotropy_rotation),
    FIELD(transmission), FIELD(thickness), RGB(attenuation_color), FIELD(attenuation_distance), FIELD(dispersion),
    FIELD(diffuse_transmission), RGB(diffuse_transmission_color), FIELD(subsurface),
    MAP("base_color", OCHRE_MAP_BASE_COLOR),
    MAP("metallic_roughness", OCHRE_MAP_METALLIC_ROUGHNESS),
    MAP("normal", OCHRE_MAP_NORMAL),
    MAP("occlusion", OCHRE_MAP_OCCLUSION),
    MAP("emissive", OCHRE_MAP_EMISSIVE),
    NAMED("uv_offset", uv_transform.offset),
    NAMED("uv_rotation", uv_transform.rotation),
    NAMED("uv_scale", uv_transform.scale),
};
#undef STRUCT

#define STRUCT ochre_light
static const field LIGHT_FIELDS[] = {
    WORDS("type", type, "directional point spot rectangle disc"),
    RGB(color), FIELD(position), FIELD(direction), FIELD(range), FIELD(inner_angle), FIELD(outer_angle),
    FIELD(shadows), FIELD(shadow_lightness), FIELD(shadow_size), FIELD(shadow_distance), FIELD(cascade_count),
    FIELD(radius), FIELD(size), FIELD(up),
};
#undef STRUCT

#define STRUCT ochre_camera
static const field CAMERA_FIELDS[] = {
    FIELD(position), FIELD(target), FIELD(up), FIELD(fov_y), FIELD(ortho_half_height), FIELD(z_near), FIELD(z_far),
    FIELD(aspect), FIELD(shift),
};
#undef STRUCT

#define STRUCT ochre_view
static const field VIEW_FIELDS[] = {
    FIELD(background), FIELD(show_environment), FIELD(exposure), FIELD(samples), FIELD(dither), FIELD(lod_error),
    WORDS("tonemap", tonemap, TONEMAPS),
    WORDS("antialiasing", antialiasing, "none fxaa temporal"),
    FIELD(occlusion.strength), FIELD(occlusion.radius), FIELD(reflections.strength),
    FIELD(bloom.strength), FIELD(bloom.threshold), FIELD(sharpen), FIELD(vignette), FIELD(grain),
    NAMED("focus_distance", depth_of_field.focus_distance),
    WORDS("light", light, "direct traced live"),
    FIELD(tracing.samples), FIELD(tracing.bounces), FIELD(tracing.unbiased), FIELD(tracing.aperture),
    WORDS("live_quality", live.quality, "medium low high"),
    FIELD(live.still),
};
#undef STRUCT

#define STRUCT draw
static const field DRAW_FIELDS[] = {FIELD(transform), FIELD(tint), FIELD(material), TYPED("id", id, "id")};
#undef STRUCT

#define STRUCT ochre_worlds_desc
static const field WORLDS_FIELDS[] = {
    NAMED("count", world_count), NAMED("objects", object_count), NAMED("cameras", camera_count),
    NAMED("lights", light_count), NAMED("poses", pose_count),
    WORDS("pose_format", pose_format, "columns 4x4 3x4 xyzw wxyz"),
    FIELD(width), FIELD(height), FIELD(attachments), FIELD(samples), FIELD(lod_error),
    WORDS("tonemap", tonemap, TONEMAPS),
};
#undef STRUCT

#define STRUCT ochre_world_object
static const field WORLD_OBJECT_FIELDS[] = {
    FIELD(mesh), FIELD(material), NAMED("transform", pose_from_mesh), TYPED("pose", pose, "slot"), TYPED("id", id, "id"),
};
#undef STRUCT

#define STRUCT ochre_world_camera
static const field WORLD_CAMERA_FIELDS[] = {
    TYPED("camera", camera, "nested"), TYPED("pose", pose, "slot"),
    WORDS("distortion", distortion, "none opencv fisheye"),
    TYPED("coefficients", coefficients, "coefficients"),
};
#undef STRUCT

#define STRUCT ochre_world_light
static const field WORLD_LIGHT_FIELDS[] = {TYPED("light", light, "nested"), TYPED("pose", pose, "light_slot")};
#undef STRUCT

#define STRUCT ochre_world_environment
static const field WORLD_ENVIRONMENT_FIELDS[] = {
    FIELD(panorama), FIELD(intensity), FIELD(rotation), RGB(ambient), FIELD(background), FIELD(exposure),
    FIELD(show_environment), FIELD(z_up), FIELD(backdrop),
};
#undef STRUCT

/* clang-format on */

static PyObject *describe(const char *name, const field *fields, size_t count, const void *defaults, size_t size)
{
    PyObject *rows = PyList_New(0);
    for (const field *row = fields; rows && row < fields + count; row++)
        list_append(&rows, Py_BuildValue("snnsz", row->keyword, (Py_ssize_t)row->offset, (Py_ssize_t)row->size,
                                         row->type, row->words));
    return Py_BuildValue("sy#N", name, defaults, (Py_ssize_t)size, rows);
}

#define DESCRIBE(list, name, fields, defaults)                                                                         \
    list_append(list, describe(name, fields, COUNT_OF(fields), &(defaults), sizeof(defaults)))

static PyObject *layouts(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments))
{
    const command_options command = {
        .studio = ochre_studio_desc_default(), .shot = ochre_shot_default(), .dataset = ochre_dataset_desc_default()};
    const ochre_material_desc material = ochre_material_default();
    const ochre_view view = ochre_view_default();
    const draw draw = {.transform = ochre_mat4_identity(), .tint = {1, 1, 1, 1}};
    const ochre_worlds_desc worlds = ochre_worlds_desc_default();
    const ochre_world_environment environment = ochre_world_environment_default();

    PyObject *list = PyList_New(0);
    DESCRIBE(&list, "command", COMMAND_FIELDS, command);
    DESCRIBE(&list, "context", CONTEXT_FIELDS, (ochre_desc){0});
    DESCRIBE(&list, "asset", ASSET_FIELDS, (ochre_asset_options){0});
    DESCRIBE(&list, "texture", TEXTURE_FIELDS, (ochre_texture_desc){0});
    DESCRIBE(&list, "material", MATERIAL_FIELDS, material);
    DESCRIBE(&list, "light", LIGHT_FIELDS, (ochre_light){0});
    DESCRIBE(&list, "camera", CAMERA_FIELDS, (ochre_camera){0});
    DESCRIBE(&list, "view", VIEW_FIELDS, view);
    DESCRIBE(&list, "draw", DRAW_FIELDS, draw);
    DESCRIBE(&list, "worlds", WORLDS_FIELDS, worlds);
    DESCRIBE(&list, "world_object", WORLD_OBJECT_FIELDS, (ochre_world_object){.pose = OCHRE_NONE});
    DESCRIBE(&list, "world_camera", WORLD_CAMERA_FIELDS, (ochre_world_camera){.pose = OCHRE_NONE});
    DESCRIBE(&list, "world_light", WORLD_LIGHT_FIELDS, (ochre_world_light){.pose = OCHRE_NONE});
    DESCRIBE(&list, "world_environment", WORLD_ENVIRONMENT_FIELDS, environment);
    return list;
}

PyMethodDef layout_functions[] = {{"layouts", layouts, METH_NOARGS}, {0}};
