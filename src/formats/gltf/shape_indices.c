/* A primitive's indices, with strips, fans and loops turned into lists. */
#include "formats/gltf/json.h"
#include "formats/gltf/shape.h"
#include "geometry/streams.h"

#include <stdlib.h>
#include <string.h>

ochre_topology shape_topology(gltf_mode mode)
{
    if (mode == GLTF_POINTS) return OCHRE_POINTS;
    return mode < GLTF_TRIANGLES ? OCHRE_LINES : OCHRE_TRIANGLES;
}

static bool is_list(gltf_mode mode)
{
    return mode == GLTF_POINTS || mode == GLTF_LINES || mode == GLTF_TRIANGLES;
}

uint64_t shape_list_length(gltf_mode mode, uint64_t count)
{
    uint32_t corners = topology_corners(shape_topology(mode));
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

/* The index that ends one strip and starts the next, as in OpenGL, unless a vertex has it. */
static uint64_t restart_index(const shape_job *job, const gltf_accessor *stored)
{
    uint64_t greatest = (UINT64_C(1) << 8 * gltf_component_size(stored->component)) - 1;
    return greatest >= job->stored_count ? greatest : UINT64_MAX;
}

static bool allows_restart(const gltf_reader *reader)
{
    const ochre_contents *shown = &reader->builder->contents->shown;
    for (uint32_t i = 0; i < shown->extension_count; i++)
        if (strstr(shown->extensions[i], "_mesh_primitive_restart")) return true;
    return false;
}

/* `strip` is null for vertices in their own order. A list may be moved up in place. */
static void append_strip(ochre_geometry *geometry, gltf_mode mode, const uint32_t *strip, uint32_t count)
{
    uint32_t length = (uint32_t)shape_list_length(mode, count);
    uint32_t *list = geometry->indices + geometry->index_count;
    geometry->index_count += length;
    for (uint32_t i = 0; list != strip && i < length; i++) {
        uint32_t source = is_list(mode) ? i : source_of(mode, count, i);
        list[i] = strip ? strip[source] : source;
    }
}

/* By the count that the file declares: an accessor that is cut short has had its warning. */
static void check_whole_faces(shape_job *job, gltf_mode mode, const gltf_accessor *stored)
{
    gltf_reader *reader = job->reader;
    const gltf_accessor *counted =
        stored ? stored : gltf_accessor_of(reader, job->attributes, "POSITION", 2, PRIMITIVE_LEFT_OUT);
    uint64_t count = counted ? gltf_size(reader, counted->json, "count") : 0;
    uint32_t corners = topology_corners(shape_topology(mode));
    if (count % corners != 0 && (is_list(mode) || count < corners))
        loader_defect(reader->load, "those left over are ignored", job->shape->json, NULL,
                      "has %u %s, which do not make whole %s", (uint32_t)count, stored ? "indices" : "vertices",
                      corners == 3 ? "triangles" : "lines");
}

/* `stored` is null for vertices in their own order. */
static bool make_list(shape_job *job, gltf_mode mode, const gltf_accessor *stored)
{
    ochre_geometry *geometry = job->geometry;
    uint32_t count = stored ? stored->count : job->stored_count;
    uint64_t room = MAX(shape_list_length(mode, count), count);
    if (room > UINT32_MAX)
        return LOAD_FAIL(job->reader->load, OCHRE_ERROR_LIMIT, job->shape->json, NULL, "has too many indices");
    geometry->indices = shape_allocate(job, room, sizeof(uint32_t));
    if (!geometry->indices) return false;
    if (!stored) {
        check_whole_faces(job, mode, NULL);
        append_strip(geometry, mode, NULL, count);
        return true;
    }

    uint32_t *strips = is_list(mode) ? geometry->indices : shape_scratch(job, count, sizeof *strips);
    if (!strips) return false;
    gltf_read_uints(stored, 0, count, strips, 1);
    uint64_t restart = restart_index(job, stored);
    uint32_t start = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (strips[i] != restart) continue;
        append_strip(geometry, mode, strips + start, i - start);
        start = i + 1;
    }
    append_strip(geometry, mode, strips + start, count - start);
    if (start == 0) check_whole_faces(job, mode, stored);
    if (start > 0 && !allows_restart(job->reader))
        loader_defect(job->reader->load, "it restarts the primitive", job->shape->json, "indices",
                      "holds the restart index %u", (uint32_t)restart);
    return true;
}

/* Returns false if that leaves none. */
static bool drop_faces_out_of_range(shape_job *job)
{
    ochre_geometry *geometry = job->geometry;
    uint32_t corners = topology_corners(geometry->topology);
    uint32_t count = geometry->index_count;
    uint32_t worst = 0;
    geometry->index_count = 0;
    for (const uint32_t *face = geometry->indices; face < geometry->indices + count; face += corners) {
        uint32_t highest = MAX(face[0], MAX(face[corners / 2], face[corners - 1]));
        worst = MAX(worst, highest);
        for (uint32_t i = 0; highest < job->stored_count && i < corners; i++)
            geometry->indices[geometry->index_count++] = face[i];
    }
    if (geometry->index_count == count) return true;
    loader_defect(job->reader->load, "the faces there are left out", job->shape->json, "indices",
                  "index %u is past the %u vertices", worst, job->stored_count);
    return geometry->index_count > 0;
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
    for (uint32_t i = 0; lowest && i < count; i++)
        indices[i] -= lowest;
    job->first_vertex = lowest;
    job->span = highest + 1;
    geometry->vertex_count = highest - lowest + 1;
    return geometry->vertex_count <= count || pick_used(job);
}

bool shape_read_indices(shape_job *job)
{
    gltf_mode mode = job->draco.decoded ? GLTF_TRIANGLES : job->shape->mode;
    job->geometry->topology = shape_topology(mode);

    const gltf_accessor faces = {
        .data = (const uint8_t *)job->draco.indices,
        .stride = sizeof(uint32_t),
        .count = job->draco.index_count,
        .width = 1,
        .component = GLTF_UNSIGNED_INT,
    };
    const gltf_accessor *stored =
        job->draco.decoded ? &faces : gltf_accessor_of(job->reader, job->shape->json, "indices", 1, PRIMITIVE_LEFT_OUT);
    if (!stored && is_list(mode)) {
        check_whole_faces(job, mode, NULL);
        job->span = job->geometry->vertex_count = (uint32_t)shape_list_length(mode, job->stored_count);
        return true;
    }
    if (stored) gltf_check_whole(job->reader, job->shape->json, "indices", stored);
    return make_list(job, mode, stored) && drop_faces_out_of_range(job) && narrow_to_used(job);
}
