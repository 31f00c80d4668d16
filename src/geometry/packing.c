#include "geometry/packing.h"

#include "base/common.h"
#include "base/half.h"
#include "base/hash.h"
#include "base/report.h"
#include "geometry/coplanar.h"
#include "geometry/details.h"
#include "geometry/validate.h"

#include <math.h>

enum {
    STREAM_ALIGNMENT = 16,
    QUAD_VERTICES = 4,
    QUAD_INDICES = 6
};

static uint32_t index_at(const ochre_geometry *geometry, uint32_t position)
{
    return geometry->indices ? geometry->indices[position] : position;
}

/* The geometry's vertex behind a packed one. A line's quad has two corners at each end. */
static uint32_t source_vertex(const ochre_geometry *geometry, uint32_t vertex)
{
    switch (geometry->topology) {
    case OCHRE_LINES: return index_at(geometry, vertex / 2);
    case OCHRE_POINTS: return index_at(geometry, vertex / QUAD_VERTICES);
    default: return vertex;
    }
}

static uint32_t to_16_bits(float value)
{
    return (uint32_t)(value * 32767 + 32768.5f);
}

/* As lib/packing.glsl reads it. */
static uint32_t pack_direction(ochre_vec3 direction)
{
    float sum = fabsf(direction.x) + fabsf(direction.y) + fabsf(direction.z);
    if (!(sum > 0 && isfinite(sum))) return to_16_bits(0) | to_16_bits(0) << 16;
    float x = direction.x / sum;
    float y = direction.y / sum;
    if (direction.z >= 0) return to_16_bits(x) | to_16_bits(y) << 16;
    return to_16_bits(copysignf(1 - fabsf(y), x)) | to_16_bits(copysignf(1 - fabsf(x), y)) << 16;
}

/* The weights come out summing to exactly 1, so that a skin far from the origin does not drift. */
static void pack_influences(const uint16_t *joints, const float *weights, uint32_t count, uint32_t *out)
{
    float total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += MAX(weights[i], 0);
    float running = 0;
    uint32_t given = 0;
    for (uint32_t i = 0; i < count; i++) {
        running += MAX(weights[i], 0);
        uint32_t due = total > 0 && isfinite(total) ? (uint32_t)(running / total * UINT16_MAX + 0.5f) : UINT16_MAX;
        /* A pose need not have a joint that weighs nothing. */
        out[i] = due == given ? 0 : (uint32_t)joints[i] << 16 | (due - given);
        given = due;
    }
}

static morph_offset morph_offset_at(const ochre_morph_target *target, uint32_t vertex)
{
    morph_offset offset = {0};
    if (target->positions) offset.position = target->positions[vertex];
    if (target->normals) offset.normal = target->normals[vertex];
    if (target->tangents) offset.tangent = target->tangents[vertex];
    return offset;
}

static void pack_vertex(const ochre_geometry *geometry, uint32_t index, packed_mesh *out)
{
    uint32_t source = source_vertex(geometry, index);
    const mesh_record *record = &out->record;
    ((mesh_vertex *)(out->bytes + record->vertices))[index] = (mesh_vertex){
        geometry->positions[source], pack_direction(geometry->normals ? geometry->normals[source] : ochre_v3(0, 0, 1))};
    if (record->flags & MESH_TANGENTS) {
        ochre_vec4 tangent = geometry->tangents[source];
        ((uint32_t *)(out->bytes + record->tangents))[index] =
            (pack_direction(ochre_v3(tangent.x, tangent.y, tangent.z)) & ~1u) | (tangent.w < 0);
    }

    size_t influences = geometry->influence_count;
    if (influences)
        pack_influences(geometry->joints + source * influences, geometry->weights + source * influences,
                        geometry->influence_count, (uint32_t *)(out->bytes + out->influences) + index * influences);
    for (size_t target = 0; target < geometry->morph_count; target++)
        ((morph_offset *)(out->bytes + out->morphs))[target * out->vertex_count + index] =
            morph_offset_at(&geometry->morphs[target], source);
}

/* These two take the geometry's own values or a target's, which are zero where it has none, and return their end. */

static uvec2 *pack_colors(const ochre_geometry *geometry, const ochre_color *colors, uint32_t count, uvec2 *out)
{
    for (uint32_t i = 0; geometry->colors && i < count; i++) {
        ochre_color color = colors ? colors[source_vertex(geometry, i)] : (ochre_color){0};
        *out++ = (uvec2){pack_halves(color.r, color.g), pack_halves(color.b, color.a)};
    }
    return out;
}

static vec2 *pack_uvs(const ochre_geometry *geometry, ochre_vec2 *const *uvs, uint32_t count, vec2 *out)
{
    for (int set = 0; set < OCHRE_UV_SETS; set++)
        for (uint32_t i = 0; geometry->uvs[set] && i < count; i++)
            *out++ = uvs[set] ? uvs[set][source_vertex(geometry, i)] : (vec2){0};
    return out;
}

static void pack_looks(const ochre_geometry *geometry, packed_mesh *out)
{
    pack_colors(geometry, geometry->colors, out->vertex_count, (uvec2 *)(out->bytes + out->record.colors));
    pack_uvs(geometry, geometry->uvs, out->vertex_count, (vec2 *)(out->bytes + out->record.uvs));
    uvec2 *colors = (uvec2 *)(out->bytes + out->color_morphs);
    vec2 *uvs = (vec2 *)(out->bytes + out->uv_morphs);
    for (uint32_t i = 0; i < geometry->morph_count; i++) {
        if (out->color_morphs) colors = pack_colors(geometry, geometry->morphs[i].colors, out->vertex_count, colors);
        if (out->uv_morphs) uvs = pack_uvs(geometry, geometry->morphs[i].uvs, out->vertex_count, uvs);
    }
}

static bool morphs_colors(const ochre_geometry *geometry)
{
    for (uint32_t i = 0; geometry->colors && i < geometry->morph_count; i++)
        if (geometry->morphs[i].colors) return true;
    return false;
}

static bool morphs_uvs(const ochre_geometry *geometry)
{
    for (int set = 0; set < OCHRE_UV_SETS; set++)
        for (uint32_t i = 0; geometry->uvs[set] && i < geometry->morph_count; i++)
            if (geometry->morphs[i].uvs[set]) return true;
    return false;
}

/* An absent stream lies over the vertices, where any index is safe to read. */
static uint64_t reserve(packed_mesh *mesh, size_t size)
{
    if (size == 0) return 0;
    size_t offset = mesh->size;
    mesh->size = align_up(offset + size, STREAM_ALIGNMENT);
    return offset;
}

static ochre_result pack_vertices(const ochre_hooks *hooks, const ochre_geometry *geometry, packed_mesh *out)
{
    mesh_record *record = &out->record;
    record->flags = (geometry->normals ? MESH_NORMALS : 0) |
                    (geometry->normals && geometry->tangents ? MESH_TANGENTS : 0) |
                    (geometry->colors ? MESH_COLORS : 0) | (geometry->topology != OCHRE_TRIANGLES ? MESH_WIRE : 0) |
                    (geometry->topology == OCHRE_POINTS ? MESH_POINTS : 0);
    size_t count = out->vertex_count;
    record->vertices = reserve(out, count * sizeof(mesh_vertex));
    record->tangents = reserve(out, record->flags & MESH_TANGENTS ? count * sizeof(uint32_t) : 0);
    record->colors = reserve(out, geometry->colors ? count * sizeof(uvec2) : 0);
    for (int set = 0; set < OCHRE_UV_SETS; set++)
        record->flags |= (uint32_t)(geometry->uvs[set] != NULL) << (MESH_UV_SHIFT + set);
    size_t uv_bytes = count * __builtin_popcount(record->flags >> MESH_UV_SHIFT) * sizeof(vec2);
    record->uvs = reserve(out, uv_bytes);
    record->vertex_count = out->vertex_count;
    record->pose_scale = 1;
    out->influences = reserve(out, count * geometry->influence_count * sizeof(uint32_t));
    out->morphs = reserve(out, count * geometry->morph_count * sizeof(morph_offset));
    out->color_morphs = reserve(out, morphs_colors(geometry) ? count * geometry->morph_count * sizeof(uvec2) : 0);
    out->uv_morphs = reserve(out, morphs_uvs(geometry) ? geometry->morph_count * uv_bytes : 0);

    out->bytes = memory_resize(hooks, NULL, out->size, 1);
    if (!out->bytes) return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        pack_vertex(geometry, i, out);
    pack_looks(geometry, out);
    return OCHRE_OK;
}

/* Indices for geometry that has none of its own, or whose lines or points became quads. */
static uint32_t *make_indices(const ochre_hooks *hooks, ochre_topology topology, uint32_t count)
{
    static const uint32_t quad[QUAD_INDICES] = {0, 1, 2, 2, 1, 3};
    uint32_t *indices = NEW(hooks, uint32_t, count);
    for (uint32_t i = 0; indices && i < count; i++)
        indices[i] = topology == OCHRE_TRIANGLES ? i : i / QUAD_INDICES * QUAD_VERTICES + quad[i % QUAD_INDICES];
    return indices;
}

static ochre_result append_meshlets(const ochre_hooks *hooks, const meshlet_list *list, const detail_chain *details,
                                    packed_mesh *out)
{
    size_t meshlet_bytes = list->meshlets.count * sizeof(meshlet);
    size_t word_bytes = list->words.count * sizeof(uint32_t);
    out->record.detail_count = details->count;
    out->record.details = reserve(out, details->count * sizeof(detail_level));
    out->record.meshlets = reserve(out, meshlet_bytes);
    out->record.words = reserve(out, word_bytes);
    uint8_t *bytes = memory_resize(hooks, out->bytes, out->size, 1);
    if (!bytes) return OCHRE_ERROR_MEMORY;
    out->bytes = bytes;
    if (list->meshlets.count == 0) return OCHRE_OK;
    memcpy(bytes + out->record.meshlets, list->meshlets.items, meshlet_bytes);
    memcpy(bytes + out->record.details, details->levels, details->count * sizeof(detail_level));
    memcpy(bytes + out->record.words, list->words.items, word_bytes);
    return OCHRE_OK;
}

static uint64_t hash_position(ochre_vec3 position)
{
    position = ochre_vec3_add(position, ochre_v3(0, 0, 0)); /* -0 becomes 0 */
    return hash_bytes(0, &position, sizeof position);
}

/* Closed, and facing outwards. In a closed mesh each edge is walked once each way, so a sum of terms that change sign
 * with an edge's direction is zero. */
static bool is_solid(const packed_mesh *mesh, const uint32_t *indices)
{
    const mesh_vertex *vertices = (const mesh_vertex *)(mesh->bytes + mesh->record.vertices);
    uint64_t edge_sum = 0;
    double volume = 0;
    for (const uint32_t *corner = indices; corner < indices + 3 * (size_t)mesh->triangle_count; corner += 3) {
        uint64_t hashes[3];
        ochre_vec3 spokes[3];
        for (int i = 0; i < 3; i++) {
            ochre_vec3 position = vertices[corner[i]].position;
            hashes[i] = hash_position(position);
            spokes[i] = ochre_vec3_scale(ochre_vec3_sub(position, mesh->record.center), 1 / mesh->record.radius);
        }
        for (int i = 0; i < 3; i++)
            edge_sum += hashes[i] * hashes[(i + 1) % 3] * (hashes[i] - hashes[(i + 1) % 3]);
        volume += ochre_vec3_dot(spokes[0], ochre_vec3_cross(spokes[1], spokes[2]));
    }
    return edge_sum == 0 && volume > 0;
}

static ochre_result pack_triangles(const ochre_hooks *hooks, const ochre_geometry *geometry, packed_mesh *out)
{
    uint32_t index_count = out->triangle_count * 3;
    const uint32_t *indices = geometry->indices;
    uint32_t *made = NULL;
    if (!indices || geometry->topology != OCHRE_TRIANGLES) {
        indices = made = make_indices(hooks, geometry->topology, index_count);
        if (!made) return OCHRE_ERROR_MEMORY;
    }
    if (geometry->topology == OCHRE_TRIANGLES && is_solid(out, indices)) out->record.flags |= MESH_SOLID;
    meshlet_list list = {0};
    detail_chain details = {0};
    const mesh_vertex *vertices = (const mesh_vertex *)(out->bytes + out->record.vertices);
    ochre_result result = meshlets_build(hooks, vertices, out->vertex_count, indices, index_count, &list);
    out->record.meshlet_count = list.meshlets.count;
    if (result == OCHRE_OK && geometry->topology == OCHRE_TRIANGLES) {
        bool is_overlay = !(out->record.flags & MESH_SOLID) &&
                          could_be_overlay(vertices, indices, out->triangle_count, out->record.radius);
        out->record.flags |= is_overlay ? MESH_OVERLAY : 0;
        result = meshlets_rank(hooks, indices, out->triangle_count, is_overlay, &list);
    }
    if (result == OCHRE_OK && geometry->automatic_lod && geometry->topology == OCHRE_TRIANGLES)
        result = details_build(hooks, vertices, out->vertex_count, indices, index_count, &list, &details);
    if (result == OCHRE_OK) result = append_meshlets(hooks, &list, &details, out);
    meshlets_free(hooks, &list);
    memory_free(hooks, made);
    return result;
}

static void find_bounds(const ochre_geometry *geometry, packed_mesh *out)
{
    out->bounds = ochre_geometry_bounds(geometry);
    if (geometry->vertex_count == 0) return;
    out->record.center = ochre_box_center(out->bounds);
    out->record.extent = ochre_vec3_scale(ochre_box_size(out->bounds), 0.5f);
    double farthest = 0;
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        ochre_vec3 offset = ochre_vec3_sub(geometry->positions[i], out->record.center);
        double squared = (double)offset.x * offset.x + (double)offset.y * offset.y + (double)offset.z * offset.z;
        farthest = MAX(farthest, squared);
    }
    out->record.radius = (float)sqrt(farthest);
}

ochre_result mesh_pack_vertices(const ochre_hooks *hooks, const ochre_geometry *geometry, packed_mesh *out)
{
    *out = (packed_mesh){0};
    TRY(geometry_validate(hooks, geometry));

    uint32_t corner_count = geometry->indices ? geometry->index_count : geometry->vertex_count;
    if (geometry->topology == OCHRE_TRIANGLES) {
        out->vertex_count = geometry->vertex_count;
        out->triangle_count = corner_count / 3;
    } else {
        uint32_t quads = geometry->topology == OCHRE_LINES ? corner_count / 2 : corner_count;
        if (quads > UINT32_MAX / QUAD_INDICES)
            return FAIL(hooks, OCHRE_ERROR_LIMIT, "a mesh cannot hold %u lines or points", quads);
        out->vertex_count = quads * QUAD_VERTICES;
        out->triangle_count = quads * 2;
    }
    find_bounds(geometry, out);
    return pack_vertices(hooks, geometry, out);
}

ochre_result mesh_pack(const ochre_hooks *hooks, const ochre_geometry *geometry, packed_mesh *out)
{
    TRY(mesh_pack_vertices(hooks, geometry, out));
    ochre_result result = pack_triangles(hooks, geometry, out);
    if (result != OCHRE_OK) packed_mesh_free(hooks, out);
    return result;
}

void packed_mesh_free(const ochre_hooks *hooks, packed_mesh *mesh)
{
    memory_free(hooks, mesh->bytes);
    *mesh = (packed_mesh){0};
}
