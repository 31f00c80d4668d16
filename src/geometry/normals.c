/* Normals from positions. */
#include "base/memory.h"
#include "geometry/triangle.h"
#include "geometry/validate.h"
#include "geometry/weld.h"

#include <string.h>

/* Faces whose sum is this much shorter than one side's have cancelled: they are the two sides of a sheet. */
static const float CANCELLED_SHARE = 1e-3f;

typedef struct normal_work {
    uint32_t *welded;  /* null: each vertex stands alone */
    ochre_vec3 *sums;  /* for each welded vertex */
    ochre_vec3 *posed; /* positions under one morph target */
} normal_work;

/* Weighted by angle, after Thürmer and Wüthrich (1998), so that the way a face is cut up does not matter. */
static void compute_normals(const ochre_geometry *geometry, const normal_work *work, ochre_vec3 *normals)
{
    memset(normals, 0, geometry->vertex_count * sizeof *normals);
    if (work->welded) memset(work->sums, 0, geometry->vertex_count * sizeof *work->sums);
    for (uint32_t triangle = 0; triangle < geometry_corner_count(geometry) / 3; triangle++) {
        triangle_points points = triangle_of(geometry, triangle);
        ochre_vec3 normal = triangle_normal(&points);
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t vertex = geometry_corner_vertex(geometry, 3 * triangle + corner);
            ochre_vec3 share =
                work->welded ? ochre_vec3_scale(normal, triangle_angle(&points, corner, normal)) : normal;
            normals[vertex] = ochre_vec3_add(normals[vertex], share);
            if (work->welded)
                work->sums[work->welded[vertex]] = ochre_vec3_add(work->sums[work->welded[vertex]], share);
        }
    }
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        ochre_vec3 sum = work->welded ? work->sums[work->welded[i]] : normals[i];
        if (ochre_vec3_length(sum) < CANCELLED_SHARE * ochre_vec3_length(normals[i])) sum = normals[i];
        normals[i] = ochre_vec3_length(sum) > 0 ? ochre_vec3_normalize(sum) : ochre_v3(0, 1, 0);
    }
}

static void compute_morph_normals(const ochre_geometry *geometry, const normal_work *work, ochre_morph_target *morph)
{
    ochre_geometry posed = *geometry;
    posed.positions = work->posed;
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        posed.positions[i] = ochre_vec3_add(geometry->positions[i], morph->positions[i]);
    compute_normals(&posed, work, morph->normals);
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        morph->normals[i] = ochre_vec3_sub(morph->normals[i], geometry->normals[i]);
}

static ochre_result allocate_work(ochre_geometry *geometry, bool smooth, normal_work *work)
{
    const ochre_hooks *hooks = &geometry->hooks;
    if (smooth) {
        work->welded = weld_vertices(hooks, &(weld_keys){geometry->vertex_count, geometry->positions});
        work->sums = work->welded ? NEW(hooks, ochre_vec3, geometry->vertex_count) : NULL;
        if (!work->sums) return OCHRE_ERROR_MEMORY;
    }
    work->posed = NEW(hooks, ochre_vec3, geometry->morph_count ? geometry->vertex_count : 0);
    if (!work->posed) return OCHRE_ERROR_MEMORY;
    for (size_t i = 0; i < geometry->morph_count; i++)
        if (geometry->morphs[i].positions)
            TRY(stream_add(geometry, STREAM_MORPHS + i * STREAMS_PER_MORPH + STREAM_NORMALS));
    return stream_add(geometry, STREAM_NORMALS);
}

static ochre_result replace_normals(ochre_geometry *geometry, bool smooth)
{
    normal_work work = {0};
    ochre_result result = allocate_work(geometry, smooth, &work);
    if (result == OCHRE_OK) {
        geometry_drop_tangents(geometry);
        compute_normals(geometry, &work, geometry->normals);
        for (size_t i = 0; i < geometry->morph_count; i++) {
            if (geometry->morphs[i].positions)
                compute_morph_normals(geometry, &work, &geometry->morphs[i]);
            else
                stream_drop(geometry, STREAM_MORPHS + i * STREAMS_PER_MORPH + STREAM_NORMALS);
        }
    }
    memory_free(&geometry->hooks, work.welded);
    memory_free(&geometry->hooks, work.sums);
    memory_free(&geometry->hooks, work.posed);
    return result;
}

ochre_result ochre_geometry_smooth_normals(ochre_geometry *geometry)
{
    TRY(geometry_validate_triangles(geometry, __func__));
    TRY(geometry_own(geometry));
    return replace_normals(geometry, true);
}

ochre_result ochre_geometry_flat_shade(ochre_geometry *geometry)
{
    TRY(geometry_validate_triangles(geometry, __func__));
    TRY(geometry_gather(geometry, geometry->indices, geometry_corner_count(geometry), geometry));
    return replace_normals(geometry, false);
}
