#include "geometry/coplanar.h"

#include "base/common.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

/* How far from its plane a flat mesh may stray, as a share of its radius. */
#define FLATNESS 1e-4f

/* Triangles by their corners, whichever comes first. Links are an index + 1. */
typedef struct triangle_table {
    const uint32_t *indices;
    uint32_t *firsts, *nexts;
    size_t mask;
} triangle_table;

typedef struct ranked_triangle {
    uint32_t rank, corners;
} ranked_triangle;

static uint32_t *chain_of(const triangle_table *table, const uint32_t *corners)
{
    uint64_t sum = (uint64_t)corners[0] + corners[1] + corners[2];
    return &table->firsts[hash_mix(sum << 32 ^ corners[0] ^ corners[1] ^ corners[2]) & table->mask];
}

static bool same_triangle(const uint32_t *a, const uint32_t *b)
{
    for (int turn = 0; turn < 3; turn++)
        if (a[0] == b[turn] && a[1] == b[(turn + 1) % 3] && a[2] == b[(turn + 2) % 3]) return true;
    return false;
}

/* It leaves the table, so that a triangle that is there twice gets both ranks. */
static uint32_t take_rank(const triangle_table *table, const uint32_t *corners)
{
    uint32_t *link = chain_of(table, corners);
    while (*link && !same_triangle(corners, table->indices + 3 * (size_t)(*link - 1)))
        link = &table->nexts[*link - 1];
    uint32_t found = *link;
    if (found) *link = table->nexts[found - 1];
    return found;
}

static int by_rank(const void *a, const void *b)
{
    uint32_t first = ((const ranked_triangle *)a)->rank;
    uint32_t second = ((const ranked_triangle *)b)->rank;
    return (first > second) - (first < second);
}

/* Moves the meshlet's words up by `shift`, and puts the ranks after them. */
static void rank_meshlet(const triangle_table *table, bool sorts, uint32_t shift, meshlet *cut, uint32_t *words)
{
    uint32_t vertex_count = cut->counts & 0xff;
    uint32_t count = cut->counts >> 8 & 0xff;
    uint32_t *triangles = words + cut->first_triangle;
    ranked_triangle ranked[MESHLET_MAX_TRIANGLES];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t corners[3];
        for (int corner = 0; corner < 3; corner++)
            corners[corner] = *(triangles - 1 - (triangles[i] >> 8 * corner & 0xff));
        ranked[i] = (ranked_triangle){take_rank(table, corners), triangles[i]};
    }
    if (sorts) qsort(ranked, count, sizeof *ranked, by_rank);

    memmove(triangles - vertex_count + shift, triangles - vertex_count, vertex_count * sizeof *words);
    cut->first_triangle += shift;
    for (uint32_t i = 0; i < count; i++) {
        words[cut->first_triangle + i] = ranked[i].corners | TRIANGLE_RANKED;
        words[cut->first_triangle + count + i] = ranked[i].rank;
    }
}

ochre_result meshlets_rank(const ochre_hooks *hooks, const uint32_t *indices, uint32_t triangle_count, bool is_overlay,
                           meshlet_list *list)
{
    size_t chains = 1;
    while (chains < triangle_count)
        chains *= 2;
    uint32_t shift = 0;
    for (uint32_t i = 0; i < list->meshlets.count; i++)
        shift += list->meshlets.items[i].counts >> 8 & 0xff;
    if (!ARRAY_RESERVE(hooks, &list->words, (size_t)list->words.count + shift)) return OCHRE_ERROR_MEMORY;
    uint32_t *links = NEW(hooks, uint32_t, chains + triangle_count);
    if (!links) return OCHRE_ERROR_MEMORY;

    const triangle_table table = {indices, links, links + chains, chains - 1};
    for (uint32_t i = 0; i < triangle_count; i++) {
        uint32_t *chain = chain_of(&table, indices + 3 * (size_t)i);
        table.nexts[i] = *chain;
        *chain = i + 1;
    }
    list->words.count += shift;
    for (uint32_t i = list->meshlets.count; i-- > 0;) {
        shift -= list->meshlets.items[i].counts >> 8 & 0xff;
        rank_meshlet(&table, is_overlay, shift, &list->meshlets.items[i], list->words.items);
    }
    memory_free(hooks, links);
    return OCHRE_OK;
}

bool could_be_overlay(const mesh_vertex *vertices, const uint32_t *indices, uint32_t triangle_count, float radius)
{
    if (triangle_count <= MESHLET_MAX_TRIANGLES) return true;

    const uint32_t *end = indices + 3 * (size_t)triangle_count;
    ochre_vec3 start = vertices[*indices].position;
    ochre_vec3 area = {0};
    for (const uint32_t *corner = indices; corner < end; corner += 3) {
        ochre_vec3 edges[2];
        for (int i = 0; i < 2; i++)
            edges[i] = ochre_vec3_scale(ochre_vec3_sub(vertices[corner[i + 1]].position, vertices[*corner].position),
                                        1 / radius);
        ochre_vec3 own = ochre_vec3_cross(edges[0], edges[1]);
        area = ochre_vec3_add(area, ochre_vec3_scale(own, ochre_vec3_dot(own, area) < 0 ? -1 : 1));
    }
    ochre_vec3 normal = ochre_vec3_normalize(area);
    for (const uint32_t *corner = indices; corner < end; corner++)
        if (fabsf(ochre_vec3_dot(ochre_vec3_sub(vertices[*corner].position, start), normal)) > FLATNESS * radius)
            return false;
    return true;
}
