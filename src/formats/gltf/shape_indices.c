/* A primitive's indices, with strips, fans and loops turned into lists. */
#include "formats/gltf/json.h"
#include "formats/gltf/shape.h"

#include <stdlib.h>
#include <string.h>

static uint32_t corners_of(gltf_mode mode)
{
    if (mode == GLTF_POINTS) return 1;
    return mode < GLTF_TRIANGLES ? 2 : 3;
}

static bool is_list(gltf_mode mode)
{
    return mode == GLTF_POINTS || mode == GLTF_LINES || mode == GLTF_TRIANGLES;
}

uint64_t shape_list_length(gltf_mode mode, uint64_t count)
{
    uint32_t corners = corners_of(mode);
    if (is_list(mode) || count < corners) return count - count % corners;
    return corners * (mode == GLTF_LINE_LOOP ? count : count - corners + 1);
}

/* Where an entry of the list comes from, in the order that the specification gives. */
static uint32_t source_of(gltf_mode mode, uint32_t count, uint32_t entry)
{
    if (mode < GLTF_TRIANGLES) return entry + 1 == 2 * count ? 0 : (entry + 1) / 2;
    uint32_t triangle = entry / 3;
    uint32_t corner = entry % 3;
    if (mode == GLTF_TRIANGLE_FAN) return corner == 2 ? 0 : triangle + 1 + corner;
    return triangle + (triangle % 2 && corner ? 3 - corner : corner);
}

/* `stored` is null for vertices in their own order. */
static bool make_list(shape_job *job, gltf_mode mode, const gltf_accessor *stored)
{
    ochre_geometry *geometry = job->geometry;
    uint32_t count = stored ? stored->count : job->stored_count;
    uint64_t length = shape_list_length(mode, count);
    if (length > UINT32_MAX)
        return GLTF_FAIL(job->reader, OCHRE_ERROR_LIMIT, job->shape->json, NULL, "has too many indices");
    geometry->index_count = (uint32_t)length;
    geometry->indices = shape_allocate(job, length, sizeof(uint32_t));
    if (!geometry->indices) return false;
    if (length == 0) return true;
    if (stored && is_list(mode)) {
        gltf_read_uints(stored, 0, geometry->index_count, geometry->indices);
        return true;
    }

    uint32_t *strip = stored ? shape_scratch(job, count, sizeof *strip) : NULL;
    if (strip) gltf_read_uints(stored, 0, count, strip);
    for (uint32_t i = 0; i < length; i++) {
        uint32_t source = source_of(mode, count, i);
        geometry->indices[i] = strip ? strip[source] : source;
    }
    return gltf_ok(job->reader);
}

static int compare_indices(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static bool pick_used(shape_job *job)
{
    ochre_geometry *geometry = job->geometry;
    uint32_t *picks = shape_scratch(job, geometry->index_count, sizeof *picks);
    if (!picks) return false;
    memcpy(picks, geometry->indices, geometry->index_count * sizeof *picks);
    qsort(picks, geometry->index_count, sizeof *picks, compare_indices);
    uint32_t count = 1;
    for (uint32_t i = 1; i < geometry->index_count; i++)
        if (picks[i] != picks[count - 1]) picks[count++] = picks[i];

    for (uint32_t *index = geometry->indices; index < geometry->indices + geometry->index_count; index++)
        *index = (uint32_t)((uint32_t *)bsearch(index, picks, count, sizeof *picks, compare_indices) - picks);
    job->picks = picks;
    geometry->vertex_count = count;
    return true;
}

/* Many primitives may share one long accessor, and each should hold only its own part of it. */
static bool narrow_to_used(shape_job *job)
{
    ochre_geometry *geometry = job->geometry;
    uint32_t *indices = geometry->indices;
    uint32_t count = geometry->index_count;
    if (count == 0) return true;
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        lowest = MIN(lowest, indices[i]);
        highest = MAX(highest, indices[i]);
    }
    if (highest >= job->stored_count)
        return GLTF_INVALID(job->reader, job->shape->json, "indices", "index %u is past the %u vertices", highest,
                            job->stored_count);
    for (uint32_t i = 0; lowest && i < count; i++)
        indices[i] -= lowest;
    job->first_vertex = lowest;
    geometry->vertex_count = highest - lowest + 1;
    return geometry->vertex_count <= count || pick_used(job);
}

bool shape_read_indices(shape_job *job)
{
    static const ochre_topology BY_CORNERS[] = {[1] = OCHRE_POINTS, [2] = OCHRE_LINES, [3] = OCHRE_TRIANGLES};
    gltf_mode mode = job->shape->mode;
    job->geometry->topology = BY_CORNERS[corners_of(mode)];

    const gltf_accessor faces = {
        .data = (const uint8_t *)job->draco.indices,
        .stride = sizeof(uint32_t),
        .count = job->draco.index_count,
        .width = 1,
        .component = GLTF_UNSIGNED_INT,
    };
    const gltf_accessor *stored =
        job->draco.decoded ? &faces : gltf_accessor_of(job->reader, job->shape->json, "indices", 1, 1);
    if (!stored && is_list(mode)) {
        job->geometry->vertex_count = (uint32_t)shape_list_length(mode, job->stored_count);
        return gltf_ok(job->reader);
    }
    if (stored && !gltf_check_whole(job->reader, job->shape->json, "indices", stored)) return false;
    return make_list(job, mode, stored) && narrow_to_used(job);
}
