/* COLLADA. assimp applies its unit and up axis. It copies each node that is instanced, by recursion and with no limit,
 * so the copies are counted first. */
#include "formats/assimp/assimp.h"

#include "formats/assimp/draft.h"
#include "formats/assimp/import.h"
#include "formats/assimp/xml.h"

enum {
    MAX_DEPTH = 256,
};

/* A <node>, or an <instance_node> of one. Those inside it follow it, up to `end`. */
typedef struct outline_node {
    byte_span instanced; /* an id */
    uint32_t parent, end;
    double copies;   /* of nodes, in it and with it; zero until they are counted */
    uint32_t height; /* likewise */
} outline_node;

typedef struct outline {
    loader *load;
    ARRAY(outline_node) nodes;
    bool has_clips;
} outline;

static table_key key_of(const char *kind, byte_span id)
{
    return (table_key){kind, id.data, id.size};
}

/* What a reference such as "#wheel" names. */
static byte_span id_in(const xml_tag *tag, const char *attribute)
{
    byte_span url = xml_attribute(tag, attribute);
    return span_after(url, url.size > 0);
}

static void remember_node(outline *outline, const char *kind, byte_span id)
{
    if (id.size > 0)
        loader_remember(outline->load, key_of(kind, id), &outline->nodes.count, sizeof outline->nodes.count);
}

static void read_outline(outline *outline, byte_span file)
{
    uint32_t open = OCHRE_NONE;
    for (xml_tag tag; loader_ok(outline->load) && xml_take_tag(&file, &tag);) {
        outline->has_clips = outline->has_clips || xml_opens(&tag, "animation_clip");
        bool is_instance = span_is(tag.name, "instance_node");
        if (!is_instance && !span_is(tag.name, "node") && !span_is(tag.name, "visual_scene")) continue;
        if (tag.opens) {
            outline_node node = {id_in(&tag, "url"), open};
            remember_node(outline, "id", xml_attribute(&tag, "id"));
            remember_node(outline, "name", xml_attribute(&tag, "name"));
            open = outline->nodes.count;
            if (!ARRAY_PUSH(&outline->load->hooks, &outline->nodes, node)) return;
        }
        if (tag.closes && open != OCHRE_NONE) {
            outline->nodes.items[open].end = outline->nodes.count;
            open = outline->nodes.items[open].parent;
        }
    }
    if (open != OCHRE_NONE) (void)LOAD_INVALID(outline->load, NULL, NULL, "it is cut short: a <node> has no end");
}

static uint32_t instanced_by(const outline *outline, const outline_node *node)
{
    uint32_t index = OCHRE_NONE;
    if (node->instanced.size > 0 && !loader_recall(outline->load, key_of("id", node->instanced), &index))
        loader_recall(outline->load, key_of("name", node->instanced), &index);
    return index;
}

static bool count_copies(outline *outline, uint32_t index, uint32_t depth) /* NOLINT(misc-no-recursion) */
{
    outline_node *nodes = outline->nodes.items;
    outline_node *node = &nodes[index];
    if (depth + node->height > MAX_DEPTH)
        return LOAD_FAIL(outline->load, OCHRE_ERROR_LIMIT, NULL, NULL, "a node holds itself, or lies more than %d deep",
                         MAX_DEPTH);
    if (node->copies > 0) return true;
    uint32_t instanced = instanced_by(outline, node);
    bool is_instance = instanced != OCHRE_NONE;
    uint32_t end = is_instance ? instanced + 1 : node->end;
    double copies = !is_instance;
    for (uint32_t child = is_instance ? instanced : index + 1; child < end; child = nodes[child].end) {
        if (!count_copies(outline, child, depth + 1)) return false;
        copies += nodes[child].copies;
        node->height = MAX(node->height, nodes[child].height + 1);
    }
    node->copies = copies;
    return true;
}

/* Copies `file` up to `old`, which lies in it, and then `replacement` in place of that. */
static void splice(draft *copy, byte_span *file, byte_span old, byte_span replacement)
{
    size_t before = (size_t)(old.data - file->data);
    draft_add(copy, span_first(*file, before));
    draft_add(copy, replacement);
    *file = span_after(*file, before + old.size);
}

/* assimp takes a skin with no bind shape matrix to have one of zeros, so each gets one that the file's own replaces. It
 * refuses every morph, so each becomes a skin that nothing uses, and what instanced it gets its base mesh. */
static byte_span mend_controllers(draft *copy, byte_span file)
{
    static const char IDENTITY[] = "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>";
    table_key controller = {"morph", "", 0};
    byte_span rest = file;
    for (xml_tag tag; xml_take_tag(&rest, &tag);) {
        if (xml_opens(&tag, "controller")) controller = key_of("morph", xml_attribute(&tag, "id"));
        if (xml_opens(&tag, "skin") && !tag.closes) splice(copy, &file, span_first(rest, 0), span_of(IDENTITY));
        if (span_is(tag.name, "morph")) splice(copy, &file, tag.name, span_of("skin"));
        if (xml_opens(&tag, "morph")) {
            byte_span base = id_in(&tag, "source");
            loader_remember(copy->load, controller, &base, sizeof base);
            loader_warn(copy->load, NULL, NULL, "its morphs are ignored");
        }
        byte_span base;
        if (xml_opens(&tag, "instance_controller") &&
            loader_recall(copy->load, key_of("morph", id_in(&tag, "url")), &base))
            splice(copy, &file, id_in(&tag, "url"), base);
    }
    if (copy->size == 0) return file;
    draft_add(copy, file);
    return (byte_span){copy->bytes, copy->size};
}

bool collada_read(asset_builder *builder, byte_span file)
{
    outline outline = {builder->load};
    read_outline(&outline, file);
    double most = 0;
    for (uint32_t i = 0; loader_ok(outline.load) && i < outline.nodes.count && count_copies(&outline, i, 0); i++)
        most = MAX(most, outline.nodes.items[i].copies);
    memory_free(&outline.load->hooks, outline.nodes.items);
    if (!loader_ok(outline.load) || !loader_plan(outline.load, NULL, most * sizeof(struct aiNode))) return false;

    draft copy = {builder->load};
    file = mend_controllers(&copy, file);
    dialect dialect = {"COLLADA", .full_shininess = 128, .has_unlit = true, .is_one_clip = !outline.has_clips};
    bool read = import_run(builder, &(importer_job){{"model.dae", file.data, file.size}}, dialect);
    draft_free(&copy);
    return read;
}
