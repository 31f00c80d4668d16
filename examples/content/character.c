#include "character.h"

#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

enum {
    TRUNK_JOINTS = 6,
    SIDE_JOINTS = 9,
    JOINT_COUNT = TRUNK_JOINTS + 2 * SIDE_JOINTS,
    LIMB_COUNT = JOINT_COUNT + 1, /* one for each joint, and the hips */
    LIMB_RINGS = 5,
    LIMB_SEGMENTS = 10,
    LIMB_INDICES = 3 * 2 * LIMB_SEGMENTS * (LIMB_RINGS - 1),
    MAX_LIMB_VERTICES = (LIMB_RINGS + 1) * (LIMB_SEGMENTS + 1),
    KEY_COUNT = 31,
    MAX_JSON_BYTES = 32768,
    LEFT_TOES = 9,
    LEFT_ARM = 11,
    LEFT_FOREARM = 12,
};

/* Values from the glTF specification. */
enum {
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_FLOAT = 5126,
    GLB_VERSION = 2,
};

/* The accessors are the mesh's five and the skin's one, then for each clip its times, each joint's rotations and
 * the pelvis's places. */
enum {
    ACCESSOR_CLIPS = 6,
    ACCESSORS_PER_CLIP = 2 + JOINT_COUNT,
    ACCESSOR_COUNT = ACCESSOR_CLIPS + CHARACTER_CLIP_COUNT * ACCESSORS_PER_CLIP,
};

typedef struct accessor {
    const void *first;
    size_t size;
    uint32_t count;
    int component;
    const char *type;
} accessor;

/* In metres, standing and facing +Z. A joint swings about X, by bend + swing * sin(2 pi (time + phase)). */
typedef struct joint {
    const char *name;
    int parent;
    ochre_vec3 place, tip; /* its limb runs between the two */
    float girth;
    float bend, swing, phase;
} joint;

/* The trunk and the left side, which the right side mirrors half a step later. */
static const joint left_joints[TRUNK_JOINTS + SIDE_JOINTS] = {
    {"pelvis", -1, {0, 0.92f, 0}, {0, 1.08f, 0}, 0.27f, 0.02f, 0.02f},
    {"waist", 0, {0, 1.05f, 0}, {0, 1.22f, 0}, 0.25f, 0.02f, 0.02f},
    {"ribs", 1, {0, 1.17f, 0}, {0, 1.38f, 0}, 0.3f, 0.02f, 0.02f},
    {"chest", 2, {0, 1.28f, 0}, {0, 1.48f, 0}, 0.32f, 0.02f, 0.02f},
    {"neck", 3, {0, 1.46f, 0}, {0, 1.58f, 0}, 0.11f, -0.02f, 0.03f},
    {"head", 4, {0, 1.58f, 0}, {0, 1.77f, 0.01f}, 0.21f, -0.04f, 0.03f},
    {"thigh", 0, {0.1f, 0.92f, 0}, {0.1f, 0.5f, 0}, 0.18f, -0.15f, 0.45f},
    {"shin", 6, {0.1f, 0.5f, 0}, {0.1f, 0.08f, 0}, 0.13f, 0.45f, 0.4f, 0.8f},
    {"foot", 7, {0.1f, 0.08f, 0}, {0.1f, 0.04f, 0.13f}, 0.1f, -0.1f, 0.15f},
    {"toes", 8, {0.1f, 0.04f, 0.13f}, {0.1f, 0.03f, 0.2f}, 0.07f, -0.1f, 0.1f},
    {"shoulder", 3, {0.04f, 1.44f, 0}, {0.21f, 1.43f, 0}, 0.12f, 0, 0.05f, 0.5f},
    {"arm", 10, {0.21f, 1.43f, 0}, {0.25f, 1.15f, 0}, 0.11f, 0.05f, 0.4f, 0.5f},
    {"forearm", 11, {0.25f, 1.15f, 0}, {0.26f, 0.9f, 0}, 0.09f, -0.55f, 0.2f, 0.5f},
    {"hand", 12, {0.26f, 0.9f, 0}, {0.26f, 0.82f, 0}, 0.08f, 0, 0.1f, 0.5f},
    {"fingers", 13, {0.26f, 0.82f, 0}, {0.26f, 0.75f, 0}, 0.06f, -0.2f, 0.1f, 0.5f},
};

static const struct {
    const char *name;
    float seconds, vigour, metres;
} clips[CHARACTER_CLIP_COUNT] = {
    [CHARACTER_WALK] = {"walk", 1.1f, 1, 1.5f},
    [CHARACTER_RUN] = {"run", 0.7f, 1.8f, 2.4f},
    [CHARACTER_WAVE] = {"wave", 0.8f, 0, 0},
};

/* The file's one buffer. */
typedef struct character_data {
    ochre_vec3 positions[LIMB_COUNT * MAX_LIMB_VERTICES];
    ochre_vec3 normals[LIMB_COUNT * MAX_LIMB_VERTICES];
    uint8_t joints[LIMB_COUNT * MAX_LIMB_VERTICES][4];
    ochre_vec4 weights[LIMB_COUNT * MAX_LIMB_VERTICES];
    uint16_t indices[LIMB_COUNT * LIMB_INDICES];
    ochre_mat4 inverse_binds[JOINT_COUNT];
    float times[CHARACTER_CLIP_COUNT][KEY_COUNT];
    ochre_quat rotations[CHARACTER_CLIP_COUNT][JOINT_COUNT][KEY_COUNT];
    ochre_vec3 places[CHARACTER_CLIP_COUNT][KEY_COUNT];
    uint32_t vertex_count;
    ochre_box bounds;
} character_data;

static joint joint_at(int index)
{
    if (index < TRUNK_JOINTS + SIDE_JOINTS) return left_joints[index];
    joint right = left_joints[index - SIDE_JOINTS];
    if (right.parent >= TRUNK_JOINTS) right.parent += SIDE_JOINTS;
    right.place.x = -right.place.x;
    right.tip.x = -right.tip.x;
    right.phase += 0.5f;
    return right;
}

/* A sphere stretched along the limb. Towards its base, the parent joint takes up to half of the weight. */
static void add_limb(character_data *data, const ochre_geometry *sphere, int limb)
{
    static const joint hips = {"hips", -1, {-0.15f, 0.93f, 0}, {0.15f, 0.93f, 0}, 0.24f};
    joint joint = limb < JOINT_COUNT ? joint_at(limb) : hips;
    ochre_vec3 axis = ochre_vec3_sub(joint.tip, joint.place);
    ochre_vec3 scale = {joint.girth, ochre_vec3_length(axis) + joint.girth / 2, joint.girth};
    ochre_mat4 placement = ochre_mat4_trs(ochre_vec3_lerp(joint.place, joint.tip, 0.5f),
                                          ochre_quat_between(ochre_v3(0, 1, 0), axis), scale);
    ochre_mat4 for_normals = ochre_mat4_for_normals(placement);

    for (uint32_t i = 0; i < LIMB_INDICES; i++)
        data->indices[limb * LIMB_INDICES + i] = (uint16_t)(data->vertex_count + sphere->indices[i]);
    for (uint32_t i = 0; i < sphere->vertex_count; i++) {
        uint32_t vertex = data->vertex_count++;
        data->positions[vertex] = ochre_mat4_point(placement, sphere->positions[i]);
        data->normals[vertex] = ochre_vec3_normalize(ochre_mat4_direction(for_normals, sphere->normals[i]));
        data->bounds = ochre_box_add_point(data->bounds, data->positions[vertex]);
        float shared = joint.parent < 0 ? 0 : fmaxf(-sphere->positions[i].y, 0);
        data->joints[vertex][0] = (uint8_t)(limb % JOINT_COUNT);
        data->joints[vertex][1] = (uint8_t)(shared > 0 ? joint.parent : 0);
        data->weights[vertex] = ochre_v4(1 - shared, shared, 0, 0);
    }
}

static ochre_quat rotation_at(int clip, int index, float time)
{
    if (clip == CHARACTER_WAVE && (index == LEFT_ARM || index == LEFT_FOREARM)) {
        float sway = sinf(2 * OCHRE_PI * time);
        return ochre_quat_axis_angle(ochre_v3(0, 0, 1), index == LEFT_ARM ? 1.8f + 0.1f * sway : 0.9f + 0.45f * sway);
    }
    joint joint = joint_at(index);
    float angle = joint.bend + joint.swing * sinf(2 * OCHRE_PI * (time + joint.phase));
    return ochre_quat_axis_angle(ochre_v3(1, 0, 0), angle * clips[clip].vigour);
}

/* How far a joint's rotations, and its ancestors', lift it above its place at rest. */
static float lift_of(int clip, int index, float time)
{
    ochre_vec3 point = joint_at(index).place;
    for (int i = joint_at(index).parent; i >= 0; i = joint_at(i).parent) {
        ochre_vec3 pivot = joint_at(i).place;
        point = ochre_vec3_add(pivot, ochre_quat_rotate(rotation_at(clip, i, time), ochre_vec3_sub(point, pivot)));
    }
    return point.y - joint_at(index).place.y;
}

static void add_keys(character_data *data, int clip)
{
    for (int key = 0; key < KEY_COUNT; key++) {
        float time = (float)key / (KEY_COUNT - 1);
        data->times[clip][key] = time * clips[clip].seconds;
        for (int i = 0; i < JOINT_COUNT; i++)
            data->rotations[clip][i][key] = rotation_at(clip, i, time);
        float lift = INFINITY;
        for (int toes = LEFT_TOES; toes < JOINT_COUNT; toes += SIDE_JOINTS)
            lift = fminf(lift, fminf(lift_of(clip, toes, time), lift_of(clip, toes - 1, time)));
        data->places[clip][key] = ochre_v3(0, joint_at(0).place.y - lift, time * clips[clip].metres);
    }
}

static ochre_result fill_data(character_data *data)
{
    ochre_geometry sphere = {0};
    ochre_result result = ochre_geometry_sphere(LIMB_RINGS, LIMB_SEGMENTS, &sphere);
    if (result != OCHRE_OK) return result;
    data->bounds = ochre_box_empty();
    for (int limb = 0; limb < LIMB_COUNT; limb++)
        add_limb(data, &sphere, limb);
    ochre_geometry_free(&sphere);
    for (int i = 0; i < JOINT_COUNT; i++)
        data->inverse_binds[i] = ochre_mat4_translate(ochre_vec3_scale(joint_at(i).place, -1));
    for (int clip = 0; clip < CHARACTER_CLIP_COUNT; clip++)
        add_keys(data, clip);
    return OCHRE_OK;
}

typedef struct text {
    char *end;
    size_t room;
} text;

/* What does not fit is cut off, and the decoder then refuses the file. */
OCHRE_PRINTF(2) static void append(text *json, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(json->end, json->room, format, arguments);
    va_end(arguments);
    if (length > json->room) length = json->room;
    json->end += length;
    json->room -= length;
}

/* What goes before an element of a JSON array. */
static const char *comma(int index)
{
    return index ? "," : "";
}

static void list_accessors(const character_data *data, accessor *out)
{
    uint32_t vertices = data->vertex_count;
    *out++ = (accessor){data->positions, sizeof data->positions, vertices, GLTF_FLOAT, "VEC3"};
    *out++ = (accessor){data->normals, sizeof data->normals, vertices, GLTF_FLOAT, "VEC3"};
    *out++ = (accessor){data->joints, sizeof data->joints, vertices, GLTF_UNSIGNED_BYTE, "VEC4"};
    *out++ = (accessor){data->weights, sizeof data->weights, vertices, GLTF_FLOAT, "VEC4"};
    *out++ = (accessor){data->indices, sizeof data->indices, LIMB_COUNT * LIMB_INDICES, GLTF_UNSIGNED_SHORT, "SCALAR"};
    *out++ = (accessor){data->inverse_binds, sizeof data->inverse_binds, JOINT_COUNT, GLTF_FLOAT, "MAT4"};
    for (int clip = 0; clip < CHARACTER_CLIP_COUNT; clip++) {
        *out++ = (accessor){data->times[clip], sizeof data->times[0], KEY_COUNT, GLTF_FLOAT, "SCALAR"};
        for (int i = 0; i < JOINT_COUNT; i++)
            *out++ = (accessor){data->rotations[clip][i], sizeof data->rotations[0][0], KEY_COUNT, GLTF_FLOAT, "VEC4"};
        *out++ = (accessor){data->places[clip], sizeof data->places[0], KEY_COUNT, GLTF_FLOAT, "VEC3"};
    }
}

static void write_accessors(text *json, const character_data *data)
{
    accessor accessors[ACCESSOR_COUNT];
    list_accessors(data, accessors);
    append(json, "\"bufferViews\":[");
    for (int i = 0; i < ACCESSOR_COUNT; i++)
        append(json, "%s{\"buffer\":0,\"byteOffset\":%td,\"byteLength\":%zu}", comma(i),
               (const char *)accessors[i].first - (const char *)data, accessors[i].size);

    append(json, "],\"accessors\":[");
    for (int i = 0; i < ACCESSOR_COUNT; i++) {
        append(json, "%s{\"bufferView\":%d,\"componentType\":%d,\"type\":\"%s\",\"count\":%u", comma(i), i,
               accessors[i].component, accessors[i].type, accessors[i].count);
        ochre_box box = data->bounds;
        if (i == 0)
            append(json, ",\"min\":[%.9g,%.9g,%.9g],\"max\":[%.9g,%.9g,%.9g]", box.min.x, box.min.y, box.min.z,
                   box.max.x, box.max.y, box.max.z);
        if (i % ACCESSORS_PER_CLIP == ACCESSOR_CLIPS)
            append(json, ",\"min\":[0],\"max\":[%.9g]", clips[i / ACCESSORS_PER_CLIP].seconds);
        append(json, "}");
    }
    append(json, "],");
}

static void write_skeleton(text *json)
{
    append(json, "\"nodes\":[");
    for (int i = 0; i < JOINT_COUNT; i++) {
        joint joint = joint_at(i);
        ochre_vec3 offset = joint.parent < 0 ? joint.place : ochre_vec3_sub(joint.place, joint_at(joint.parent).place);
        const char *side = i < TRUNK_JOINTS + SIDE_JOINTS ? "left " : "right ";
        append(json, "{\"name\":\"%s%s\",\"translation\":[%g,%g,%g]", i < TRUNK_JOINTS ? "" : side, joint.name,
               offset.x, offset.y, offset.z);
        int children = 0;
        for (int child = i + 1; child < JOINT_COUNT; child++) {
            if (joint_at(child).parent == i) append(json, "%s%d", children++ ? "," : ",\"children\":[", child);
        }
        append(json, "%s},", children ? "]" : "");
    }
    append(json, "{\"mesh\":0,\"skin\":0}],\"scenes\":[{\"nodes\":[0,%d]}],", JOINT_COUNT);
    append(json, "\"skins\":[{\"inverseBindMatrices\":5,\"joints\":[");
    for (int i = 0; i < JOINT_COUNT; i++)
        append(json, "%s%d", comma(i), i);
    append(json, "]}],");
}

static void write_clip(text *json, int clip, bool travels)
{
    int times = ACCESSOR_CLIPS + clip * ACCESSORS_PER_CLIP;
    append(json, "%s{\"name\":\"%s\",\"samplers\":[", comma(clip), clips[clip].name);
    for (int i = 0; i < JOINT_COUNT + travels; i++)
        append(json, "%s{\"input\":%d,\"output\":%d}", comma(i), times, times + 1 + i);
    append(json, "],\"channels\":[");
    for (int i = 0; i < JOINT_COUNT; i++)
        append(json, "%s{\"sampler\":%d,\"target\":{\"node\":%d,\"path\":\"rotation\"}}", comma(i), i, i);
    if (travels) append(json, ",{\"sampler\":%d,\"target\":{\"node\":0,\"path\":\"translation\"}}", JOINT_COUNT);
    append(json, "]}");
}

static void write_json(text *json, const character_data *data, bool travels)
{
    append(json,
           "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"byteLength\":%zu}],"
           "\"materials\":[{\"pbrMetallicRoughness\":{\"metallicFactor\":0,\"roughnessFactor\":0.6}}],"
           "\"meshes\":[{\"primitives\":[{\"material\":0,\"indices\":4,"
           "\"attributes\":{\"POSITION\":0,\"NORMAL\":1,\"JOINTS_0\":2,\"WEIGHTS_0\":3}}]}],",
           sizeof *data);
    write_accessors(json, data);
    write_skeleton(json);
    append(json, "\"animations\":[");
    for (int clip = 0; clip < CHARACTER_CLIP_COUNT; clip++)
        write_clip(json, clip, travels);
    append(json, "]}");
}

/* A whole GLB file. Its JSON is padded with spaces. */
typedef struct character_file {
    char magic[4];
    uint32_t version, size;
    uint32_t json_size;
    char json_type[4], json[MAX_JSON_BYTES];
    uint32_t data_size;
    char data_type[4];
    character_data data;
} character_file;

ochre_result character_create(bool travels, ochre_asset **out)
{
    character_file file = {
        .magic = {'g', 'l', 'T', 'F'},
        .version = GLB_VERSION,
        .size = sizeof file,
        .json_size = sizeof file.json,
        .json_type = {'J', 'S', 'O', 'N'},
        .data_size = sizeof file.data,
        .data_type = {'B', 'I', 'N'},
    };
    OCHRE_TRY(fill_data(&file.data));
    text json = {file.json, sizeof file.json};
    write_json(&json, &file.data, travels);
    memset(json.end, ' ', json.room);
    return ochre_asset_decode(&file, sizeof file, "character.glb", NULL, out);
}
