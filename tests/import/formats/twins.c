#include "import/formats/twins.h"

#include "base/file.h"
#include "geometry/streams.h"

#include <stdio.h>

static ochre_mat4 model_from_vertex(test_gltf *file, const ochre_part *part, const ochre_geometry *geometry,
                                    size_t vertex)
{
    if (part->skin == OCHRE_NONE) return ochre_player_node_matrix(file->player, part->node);
    const ochre_skin *skin = &file->contents->skins[part->skin];
    ochre_mat4 sum = {0};
    for (size_t i = vertex * geometry->influence_count; i < (vertex + 1) * geometry->influence_count; i++) {
        ochre_mat4 joint = ochre_mat4_mul(ochre_player_node_matrix(file->player, skin->joints[geometry->joints[i]]),
                                          skin->inverse_binds[geometry->joints[i]]);
        for (int k = 0; k < 16; k++)
            sum.m[k] += geometry->weights[i] * joint.m[k];
    }
    return sum;
}

/* The first texel, from 0 to 1; white if there is no such map. */
static ochre_vec4 texel_of(const test_gltf *file, const ochre_asset_material *material, ochre_map_slot slot)
{
    const ochre_image *image = ochre_asset_image(file->asset, material->images[slot]);
    const uint8_t *texel = image ? image->pixels : (uint8_t[]){255, 255, 255, 255};
    return ochre_vec4_scale(ochre_v4(texel[0], texel[1], texel[2], texel[3]), 1.0f / 255);
}

static corner corner_of(test_gltf *file, const ochre_part *part, const ochre_geometry *geometry, uint32_t vertex)
{
    ochre_vec3 at = geometry->positions[vertex];
    for (uint32_t i = 0; i < geometry->morph_count; i++)
        at = ochre_vec3_add(at, ochre_vec3_scale(geometry->morphs[i].positions[vertex],
                                                 ochre_player_morph(file->player, part->node, i)));
    ochre_mat4 matrix = model_from_vertex(file, part, geometry, vertex);
    at = ochre_mat4_point(matrix, at);
    ochre_vec3 normal = {0};
    if (geometry->normals) normal = ochre_vec3_normalize(ochre_mat4_direction(matrix, geometry->normals[vertex]));

    const ochre_asset_material *material = &file->contents->materials[part->material];
    const ochre_material_desc *desc = &material->desc;
    ochre_uv_transform transform = desc->maps[OCHRE_MAP_BASE_COLOR].transform;
    ochre_vec2 uv = geometry->uvs[0] ? geometry->uvs[0][vertex] : (ochre_vec2){0};
    ochre_color tint = geometry->colors ? geometry->colors[vertex] : (ochre_color){1, 1, 1, 1};
    ochre_vec4 texel = texel_of(file, material, OCHRE_MAP_BASE_COLOR);
    ochre_vec4 finish = texel_of(file, material, OCHRE_MAP_METALLIC_ROUGHNESS);
    return (corner){
        {at.x, at.y, at.z},
        {normal.x, normal.y, normal.z},
        {uv.x * transform.scale.x + transform.offset.x, uv.y * transform.scale.y + transform.offset.y},
        {desc->base_color.r * tint.r * texel.x, desc->base_color.g * tint.g * texel.y,
         desc->base_color.b * tint.b * texel.z, desc->base_color.a * tint.a * texel.w},
        {desc->roughness * finish.y, desc->metallic * finish.z},
        {desc->emissive.x, desc->emissive.y, desc->emissive.z},
    };
}

/* A point or a line repeats its corners, up to three. */
snapshot take_snapshot(test_gltf *file)
{
    snapshot taken = {0};
    for (const ochre_part *part = file->contents->parts; part < file->contents->parts + file->contents->part_count;
         part++) {
        const ochre_geometry *geometry = ochre_asset_geometry(file->asset, part->geometry);
        uint32_t corners = topology_corners(geometry->topology);
        for (uint32_t face = 0; face < geometry_corner_count(geometry); face += corners) {
            assert_true(taken.count + 3 <= COUNT_OF(taken.corners));
            for (uint32_t i = 0; i < 3; i++)
                taken.corners[taken.count++] =
                    corner_of(file, part, geometry, geometry_corner_vertex(geometry, face + i % corners));
        }
    }
    return taken;
}

enum {
    CORNER_FLOATS = sizeof(corner) / sizeof(float)
};

static bool faces_agree(const corner *a, const corner *b, int turn)
{
    for (int i = 0; i < 3; i++) {
        float ours[CORNER_FLOATS];
        float theirs[CORNER_FLOATS];
        memcpy(ours, &a[i], sizeof ours);
        memcpy(theirs, &b[(i + turn) % 3], sizeof theirs);
        for (int k = 0; k < CORNER_FLOATS; k++)
            if (!(fabsf(ours[k] - theirs[k]) < 1e-4f)) return false;
    }
    return true;
}

static bool holds_faces(const snapshot *whole, const snapshot *wanted)
{
    for (uint32_t face = 0; face < wanted->count; face += 3) {
        bool found = false;
        for (uint32_t i = 0; i < whole->count; i++)
            found = found || faces_agree(&wanted->corners[face], &whole->corners[i - i % 3], (int)(i % 3));
        if (!found) return false;
    }
    return true;
}

static void print_snapshot(const snapshot *shot)
{
    for (uint32_t i = 0; i < shot->count; i++) {
        float values[CORNER_FLOATS];
        memcpy(values, &shot->corners[i], sizeof values);
        for (int k = 0; k < CORNER_FLOATS; k++)
            print_error("%.4g ", values[k]);
        print_error("\n");
    }
    print_error("\n");
}

void check_twins(snapshot a, snapshot b, const char *file, int line)
{
    if (a.count > 0 && a.count == b.count && holds_faces(&a, &b) && holds_faces(&b, &a)) return;
    print_snapshot(&a);
    print_snapshot(&b);
    fail_msg("%s:%d: the twins differ", file, line);
}

void pose_at(test_gltf *file, float seconds)
{
    assert_ok(ochre_player_play(file->player, 0, NULL));
    assert_ok(ochre_player_seek(file->player, 0, seconds));
}

snapshot twin_at(test_gltf *file, const char *members, float seconds)
{
    assert_ok(test_gltf_read(file, members));
    if (file->contents->clip_count > 0) pose_at(file, seconds);
    return take_snapshot(file);
}

void write_bytes(const char *name, const void *bytes, size_t size)
{
    assert_ok(file_make_folders(NULL, test_scratch_path(name)));
    assert_ok(file_write(NULL, test_scratch_path(name), bytes, size));
}

void write_text(const char *name, const char *text)
{
    write_bytes(name, text, strlen(text));
}

void write_texel(const char *name, uint8_t red, uint8_t green, uint8_t blue, uint8_t alpha)
{
    ochre_image image = {.width = 1, .height = 1, .pixels = (uint8_t[]){red, green, blue, alpha}};
    assert_ok(file_make_folders(NULL, test_scratch_path(name)));
    assert_ok(ochre_image_save(NULL, &image, test_scratch_path(name)));
}

ochre_result load_text(test_gltf *file, const char *name, const char *text)
{
    write_text(name, text);
    return test_gltf_load(file, test_scratch_path(name));
}

const char *replaced(const char *text, const char *from, const char *to)
{
    static char results[8][16384];
    static int turn;
    char *result = results[turn++ % 8];
    size_t size = 0;
    assert_non_null(strstr(text, from));
    for (const char *found; (found = strstr(text, from)); text = found + strlen(from)) {
        size += (size_t)snprintf(result + size, sizeof *results - size, "%.*s%s", (int)(found - text), text, to);
        assert_true(size < sizeof *results);
    }
    snprintf(result + size, sizeof *results - size, "%s", text);
    return result;
}
