/* Makes a forest of the nodes' lists of children, which may share a child, form a cycle, or hold a scene's root. The
 * chosen scene takes its nodes first, so a link from outside it is the one that gives way. */
#include "formats/gltf/json.h"

static const char LINK_LEFT_OUT[] = "that link is left out";

typedef struct walk {
    gltf_reader *reader;
    const json_t *nodes;
    uint32_t *queue; /* those that were visited, in order */
    uint32_t length;
    bool *visited;
    bool *is_child; /* of one that was visited */
    bool adopts;    /* or else it only looks */
} walk;

static uint32_t node_at(gltf_reader *reader, const json_t *array, uint32_t position)
{
    return gltf_index_at(reader, array, position, "node", reader->builder->contents->shown.node_count, LINK_LEFT_OUT);
}

static void visit(walk *walk, uint32_t node)
{
    walk->visited[node] = true;
    walk->queue[walk->length++] = node;
}

static void refuse_link(const walk *walk, uint32_t parent, uint32_t child)
{
    gltf_reader *reader = walk->reader;
    const json_t *json = json_array_get(walk->nodes, parent);
    uint32_t first = reader->builder->nodes[child].parent;
    if (first != OCHRE_NONE)
        loader_defect(reader->load, LINK_LEFT_OUT, json, "children", "node %u is already a child of node %u", child,
                      first);
    else if (reader->in_scene[child])
        loader_defect(reader->load, LINK_LEFT_OUT, json, "children", "node %u is a root of the scene", child);
    else
        loader_defect(reader->load, LINK_LEFT_OUT, json, "children", "node %u is its own ancestor", child);
}

static void walk_from(walk *walk, uint32_t root)
{
    if (root == OCHRE_NONE || walk->visited[root]) return;
    uint32_t next = walk->length;
    for (visit(walk, root); next < walk->length; next++) {
        uint32_t parent = walk->queue[next];
        uint32_t count;
        const json_t *children = gltf_array(walk->reader, json_array_get(walk->nodes, parent), "children", &count);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t child = node_at(walk->reader, children, i);
            if (child == OCHRE_NONE) continue;
            if (!walk->adopts) walk->is_child[child] = true;
            if (walk->adopts && walk->visited[child]) refuse_link(walk, parent, child);
            if (walk->visited[child]) continue;
            if (walk->adopts) walk->reader->builder->nodes[child].parent = parent;
            visit(walk, child);
        }
    }
}

/* Takes all that can be reached from the nodes that `roots` lists, or with null from any. Those that are no other's
 * child go first, so that only a cycle is ever entered by a link. */
static void adopt_from(walk *walk, const json_t *roots, uint32_t count)
{
    uint32_t start = walk->length;
    walk->adopts = false;
    for (uint32_t i = 0; i < count; i++)
        walk_from(walk, roots ? node_at(walk->reader, roots, i) : i);
    while (walk->length > start)
        walk->visited[walk->queue[--walk->length]] = false;

    walk->adopts = true;
    for (int with_children = 0; with_children < 2; with_children++) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t root = roots ? node_at(walk->reader, roots, i) : i;
            if (root != OCHRE_NONE && (with_children || !walk->is_child[root])) walk_from(walk, root);
        }
    }
}

static void check_roots(gltf_reader *reader, const json_t *json, uint32_t scene, uint32_t *listed_by)
{
    uint32_t count;
    const json_t *roots = gltf_array(reader, json, "nodes", &count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t root = node_at(reader, roots, i);
        if (root == OCHRE_NONE) continue;
        uint32_t parent = reader->builder->nodes[root].parent;
        if (parent != OCHRE_NONE)
            loader_defect(reader->load, "it stays under that parent", json, "nodes",
                          "node %u is not a root: its parent is node %u", root, parent);
        if (listed_by[root] == scene + 1)
            loader_defect(reader->load, "it is shown once", json, "nodes", "node %u is listed twice", root);
        listed_by[root] = scene + 1;
    }
}

bool gltf_link_nodes(gltf_reader *reader, const json_t *nodes)
{
    const ochre_contents *shown = &reader->builder->contents->shown;
    uint32_t count = shown->node_count;
    walk walk = {reader,
                 nodes,
                 SCRATCH(reader->load, nodes, uint32_t, count),
                 0,
                 SCRATCH(reader->load, nodes, bool, count),
                 SCRATCH(reader->load, nodes, bool, count)};
    uint32_t *listed_by = SCRATCH(reader->load, nodes, uint32_t, count);
    reader->in_scene = SCRATCH(reader->load, nodes, bool, count);
    if (!loader_ok(reader->load)) return false;

    const json_t *scenes = gltf_member(reader, reader->root, "scenes");
    uint32_t root_count;
    const json_t *roots = gltf_array(reader, json_array_get(scenes, shown->scene), "nodes", &root_count);
    adopt_from(&walk, roots, root_count);
    if (walk.length == 0 &&
        (root_count > 0 || (!roots && gltf_member(reader, json_array_get(scenes, shown->scene), "nodes"))))
        reader->builder->lost_geometry = true;
    memcpy(reader->in_scene, walk.visited, count * sizeof(bool));
    adopt_from(&walk, NULL, count);

    /* A file without scenes shows all its nodes. */
    if (!shown->scene_count) memcpy(reader->in_scene, walk.visited, count * sizeof(bool));
    for (uint32_t i = 0; i < shown->scene_count; i++)
        check_roots(reader, json_array_get(scenes, i), i, listed_by);
    return loader_ok(reader->load);
}
