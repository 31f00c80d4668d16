/* The tangent space of Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008). Round each welded vertex, the
 * triangles that share edges and agree in handedness form a fan, and a fan has one tangent: the mean, by angle, of
 * its triangles' U directions in the plane of the vertex's normal. */
#include "geometry/tangents.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/report.h"
#include "geometry/triangle.h"
#include "geometry/validate.h"
#include "geometry/weld.h"

#include <stdlib.h>
#include <string.h>

enum {
    TRIANGLES_PER_TASK = 1 << 15,
    FEW_WEDGES = 16, /* up to this many are searched one by one; more are sorted first */
};

/* One triangle's corner at the vertex in hand. An edge is its far welded vertex and the handedness, in one number. */
typedef struct wedge {
    uint64_t leaving_edge, arriving_edge;
    uint32_t corner;
    uint32_t parent; /* towards the wedge that stands for the fan, which holds the rest */
    ochre_vec3 sum;
    uint32_t split_from, split_to; /* the fan's latest copy of a vertex; zero `split_to`: none */
} wedge;

typedef struct vertex_split {
    uint32_t vertex;
    ochre_vec4 tangent;
} vertex_split;

typedef struct tangent_work {
    const ochre_geometry *geometry;
    const ochre_hooks *hooks;
    const ochre_vec2 *uvs;
    uint32_t corner_count;
    uint32_t *welded;
    ochre_vec4 *shares; /* for each corner: tangent times angle, and handedness; zero where the UVs have no area */
    uint32_t *first_corners, *next_corners; /* a list of corners for each welded vertex, as corner + 1 */
    ARRAY(wedge) wedges;

    ochre_vec4 *tangents; /* w is zero until one is chosen */
    uint32_t *indices;
    ARRAY(vertex_split) splits;
} tangent_work;

static void share_triangle(const tangent_work *work, uint32_t triangle)
{
    const ochre_geometry *geometry = work->geometry;
    uint32_t vertices[3];
    for (uint32_t i = 0; i < 3; i++)
        vertices[i] = geometry_corner_vertex(geometry, 3 * triangle + i);
    ochre_vec2 first = ochre_vec2_sub(work->uvs[vertices[1]], work->uvs[vertices[0]]);
    ochre_vec2 second = ochre_vec2_sub(work->uvs[vertices[2]], work->uvs[vertices[0]]);
    double area = (double)first.x * second.y - (double)first.y * second.x;
    if (area == 0 || !isfinite(area)) return;

    /* V runs down, so an unmirrored triangle has a negative area. */
    float handedness = area < 0 ? 1 : -1;
    triangle_points points = triangle_of(geometry, triangle);
    ochre_vec3 along_u =
        ochre_vec3_sub(ochre_vec3_scale(ochre_vec3_sub(points.at[2], points.at[0]), first.y * handedness),
                       ochre_vec3_scale(ochre_vec3_sub(points.at[1], points.at[0]), second.y * handedness));
    for (uint32_t i = 0; i < 3; i++) {
        ochre_vec3 normal = ochre_vec3_normalize(geometry->normals[vertices[i]]);
        ochre_vec3 share = ochre_vec3_scale(direction_in_plane(along_u, normal), triangle_angle(&points, i, normal));
        if (ochre_vec3_dot(share, share) > 0)
            work->shares[3 * triangle + i] = ochre_v4(share.x, share.y, share.z, handedness);
    }
}

static void share_task(void *user, uint32_t task)
{
    const tangent_work *work = user;
    uint32_t end = MIN((task + 1) * TRIANGLES_PER_TASK, work->corner_count / 3);
    for (uint32_t triangle = task * TRIANGLES_PER_TASK; triangle < end; triangle++)
        share_triangle(work, triangle);
}

static uint32_t welded_at(const tangent_work *work, uint32_t corner)
{
    return work->welded[geometry_corner_vertex(work->geometry, corner)];
}

static int compare_leaving_edges(const void *left, const void *right)
{
    uint64_t a = ((const wedge *)left)->leaving_edge;
    uint64_t b = ((const wedge *)right)->leaving_edge;
    return (a > b) - (a < b);
}

static ochre_result collect_wedges(tangent_work *work, uint32_t vertex)
{
    work->wedges.count = 0;
    for (uint32_t link = work->first_corners[vertex]; link; link = work->next_corners[link - 1]) {
        uint32_t corner = link - 1;
        if (work->shares[corner].w == 0) continue;
        uint32_t base = corner - corner % 3;
        uint64_t mirrored = work->shares[corner].w < 0;
        wedge found = {
            .leaving_edge = (uint64_t)welded_at(work, base + (corner + 1) % 3) << 1 | mirrored,
            .arriving_edge = (uint64_t)welded_at(work, base + (corner + 2) % 3) << 1 | mirrored,
            .corner = corner,
        };
        if (!ARRAY_PUSH(work->hooks, &work->wedges, found)) return OCHRE_ERROR_MEMORY;
    }
    if (work->wedges.count > FEW_WEDGES)
        qsort(work->wedges.items, work->wedges.count, sizeof(wedge), compare_leaving_edges);
    return OCHRE_OK;
}

static const wedge *find_leaving(const wedge *wedges, uint32_t count, uint64_t edge)
{
    if (count > FEW_WEDGES)
        return bsearch(&(wedge){.leaving_edge = edge}, wedges, count, sizeof(wedge), compare_leaving_edges);
    for (uint32_t i = 0; i < count; i++)
        if (wedges[i].leaving_edge == edge) return &wedges[i];
    return NULL;
}

static uint32_t fan_of(wedge *wedges, uint32_t index)
{
    while (wedges[index].parent != index) {
        wedges[index].parent = wedges[wedges[index].parent].parent;
        index = wedges[index].parent;
    }
    return index;
}

static void sum_fans(const tangent_work *work)
{
    wedge *wedges = work->wedges.items;
    uint32_t count = work->wedges.count;
    for (uint32_t i = 0; i < count; i++)
        wedges[i].parent = i;
    for (uint32_t i = 0; i < count; i++) {
        const wedge *neighbour = find_leaving(wedges, count, wedges[i].arriving_edge);
        if (!neighbour) continue;
        uint32_t joined = fan_of(wedges, (uint32_t)(neighbour - wedges));
        wedges[fan_of(wedges, i)].parent = joined;
    }
    for (uint32_t i = 0; i < count; i++) {
        wedge *fan = &wedges[fan_of(wedges, i)];
        ochre_vec4 share = work->shares[wedges[i].corner];
        fan->sum = ochre_vec3_add(fan->sum, ochre_v3(share.x, share.y, share.z));
    }
    for (uint32_t i = 0; i < count; i++)
        if (wedges[i].parent == i) wedges[i].sum = ochre_vec3_normalize(wedges[i].sum);
}

/* The first fan to reach a vertex keeps it, and the others get copies. */
static ochre_result assign_tangent(tangent_work *work, uint32_t corner, wedge *fan)
{
    uint32_t vertex = geometry_corner_vertex(work->geometry, corner);
    ochre_vec4 tangent = {fan->sum.x, fan->sum.y, fan->sum.z, work->shares[corner].w};
    ochre_vec4 *kept = &work->tangents[vertex];
    if (kept->w == 0) *kept = tangent;
    if (kept->x == tangent.x && kept->y == tangent.y && kept->z == tangent.z && kept->w == tangent.w) return OCHRE_OK;

    if (!fan->split_to || fan->split_from != vertex) {
        fan->split_from = vertex;
        fan->split_to = work->geometry->vertex_count + work->splits.count;
        if (!ARRAY_PUSH(work->hooks, &work->splits, (vertex_split){vertex, tangent})) return OCHRE_ERROR_MEMORY;
    }
    work->indices[corner] = fan->split_to;
    return OCHRE_OK;
}

static ochre_result solve_vertex(tangent_work *work, uint32_t vertex)
{
    TRY(collect_wedges(work, vertex));
    sum_fans(work);
    wedge *wedges = work->wedges.items;
    for (uint32_t i = 0; i < work->wedges.count; i++)
        TRY(assign_tangent(work, wedges[i].corner, &wedges[fan_of(wedges, i)]));

    /* Corners whose own triangle has no say borrow from a neighbour. */
    for (uint32_t link = work->first_corners[vertex]; link && work->wedges.count; link = work->next_corners[link - 1]) {
        ochre_vec4 *tangent = &work->tangents[geometry_corner_vertex(work->geometry, link - 1)];
        if (tangent->w == 0) *tangent = work->tangents[geometry_corner_vertex(work->geometry, wedges[0].corner)];
    }
    return OCHRE_OK;
}

static ochre_result solve(tangent_work *work)
{
    const ochre_geometry *geometry = work->geometry;
    const ochre_hooks *hooks = work->hooks;
    work->welded =
        weld_vertices(hooks, &(weld_keys){geometry->vertex_count, geometry->positions, geometry->normals, work->uvs});
    work->shares = work->welded ? NEW(hooks, ochre_vec4, work->corner_count) : NULL;
    work->first_corners = work->shares ? NEW(hooks, uint32_t, geometry->vertex_count) : NULL;
    work->next_corners = work->first_corners ? NEW(hooks, uint32_t, work->corner_count) : NULL;
    work->tangents = work->next_corners ? NEW(hooks, ochre_vec4, geometry->vertex_count) : NULL;
    work->indices = work->tangents ? NEW(hooks, uint32_t, work->corner_count) : NULL;
    if (!work->indices) return OCHRE_ERROR_MEMORY;

    parallel_for(hooks, divide_up(work->corner_count / 3, TRIANGLES_PER_TASK), share_task, work);
    for (uint32_t corner = work->corner_count; corner-- > 0;) {
        work->indices[corner] = geometry_corner_vertex(geometry, corner);
        work->next_corners[corner] = work->first_corners[welded_at(work, corner)];
        work->first_corners[welded_at(work, corner)] = corner + 1;
    }
    for (uint32_t vertex = 0; vertex < geometry->vertex_count; vertex++)
        TRY(solve_vertex(work, vertex));
    return OCHRE_OK;
}

static ochre_result store(const tangent_work *work, ochre_geometry *geometry)
{
    uint32_t old_count = geometry->vertex_count;
    if (work->splits.count > UINT32_MAX - old_count)
        return FAIL(work->hooks, OCHRE_ERROR_LIMIT, "geometry: tangents need more than %u vertices", UINT32_MAX);
    TRY(geometry_reserve_vertices(geometry, old_count + work->splits.count));
    TRY(stream_add(geometry, STREAM_TANGENTS));

    for (size_t i = 0; i < stream_count(geometry); i++) {
        vertex_stream stream = stream_at(geometry, i);
        for (uint32_t split = 0; stream.bytes && split < work->splits.count; split++)
            memcpy(stream.bytes + (old_count + split) * stream.stride,
                   stream.bytes + work->splits.items[split].vertex * stream.stride, stream.stride);
    }
    if (geometry->indices) memcpy(geometry->indices, work->indices, work->corner_count * sizeof(uint32_t));
    geometry->vertex_count += work->splits.count;

    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        ochre_vec4 tangent = i < old_count ? work->tangents[i] : work->splits.items[i - old_count].tangent;
        if (tangent.x == 0 && tangent.y == 0 && tangent.z == 0) {
            ochre_vec3 any = ochre_vec3_perpendicular(geometry->normals[i]);
            tangent = ochre_v4(any.x, any.y, any.z, 1);
        }
        geometry->tangents[i] = tangent;
    }
    return OCHRE_OK;
}

ochre_result tangents_generate(ochre_geometry *geometry, uint32_t uv_set, bool (*afford)(void *user, uint32_t vertices),
                               void *user)
{
    static const char NAME[] = "ochre_geometry_generate_tangents";
    TRY(geometry_validate_triangles(geometry, NAME));
    if (uv_set >= OCHRE_UV_SETS || !geometry->uvs[uv_set])
        return FAIL(&geometry->hooks, OCHRE_ERROR_ARGUMENT, "%s: the geometry has no UV set %u", NAME, uv_set);
    TRY(geometry->normals ? geometry_own(geometry) : ochre_geometry_flat_shade(geometry));

    tangent_work work = {
        .geometry = geometry,
        .hooks = &geometry->hooks,
        .uvs = geometry->uvs[uv_set],
        .corner_count = geometry_corner_count(geometry),
    };
    ochre_result result = solve(&work);
    if (result == OCHRE_OK && afford && !afford(user, geometry->vertex_count + work.splits.count))
        result = OCHRE_ERROR_LIMIT;
    if (result == OCHRE_OK) result = store(&work, geometry);
    void *arrays[] = {work.welded,       work.shares,   work.first_corners, work.next_corners,
                      work.wedges.items, work.tangents, work.indices,       work.splits.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        memory_free(work.hooks, arrays[i]);
    return result;
}

ochre_result ochre_geometry_generate_tangents(ochre_geometry *geometry, uint32_t uv_set)
{
    return tangents_generate(geometry, uv_set, NULL, NULL);
}
