#include "formats/assimp/package_model.h"

#include "formats/load/source.h"

enum {
    MAX_DEPTH = 256,
    TRANSFORM_NUMBERS = 12,
};

typedef struct group_tags {
    const char *group, *entry, *prefix;
    const char *attributes[2];
} group_tags;

static const group_tags GROUPS[] = {
    {"basematerials", "base", "", {"displaycolor"}},
    {"colorgroup", "color", "m:", {"color"}},
    {"texture2dgroup", "tex2coord", "m:", {"u", "v"}},
};

uint32_t package_number(const xml_tag *tag, const char *name)
{
    byte_span text = xml_attribute(tag, name);
    double value;
    return span_take_number(&text, &value) && value >= 0 && value < OCHRE_NONE ? (uint32_t)value : OCHRE_NONE;
}

bool package_find(const package_model *model, const uint8_t *part, uint32_t id, package_resource *out)
{
    uintptr_t identity[] = {(uintptr_t)part, id};
    return loader_recall(model->load, (table_key){"resource", identity, sizeof identity}, out);
}

static void define(package_model *model, const xml_tag *tag, package_resource resource)
{
    uintptr_t identity[] = {(uintptr_t)model->part, package_number(tag, "id")};
    if (identity[1] != OCHRE_NONE)
        loader_remember(model->load, (table_key){"resource", identity, sizeof identity}, &resource, sizeof resource);
}

static uint32_t number_for(package_model *model, const xml_tag *tag)
{
    const char *name = import_text(model->load, xml_attribute(tag, "name"));
    return ARRAY_PUSH(&model->load->hooks, &model->names, name) ? model->names.count - 1 : 0;
}

static void copy_attribute(package_model *model, const xml_tag *tag, const char *name)
{
    byte_span value = span_trim(xml_attribute(tag, name));
    byte_span pieces[] = {span_of(" "), span_of(name), span_of("=\""), span_first(value, span_find(value, "\"")),
                          span_of("\"")};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        draft_add(&model->text, pieces[i]);
}

static const char *path_of(loader *load, byte_span path)
{
    return import_text(load, span_after(path, span_starts_with(path, "/")));
}

static bool read_part(loader *load, byte_span path, byte_span *out)
{
    const char *name = path_of(load, path);
    return (source_try_virtual(load, name, out) && check_narrow_text(load, *out)) ||
           LOAD_INVALID(load, NULL, NULL, "the 3MF package lacks its part \"%s\"", name);
}

static void write_texture(package_model *model, const xml_tag *tag)
{
    package_resource texture = {RESOURCE_TEXTURE, number_for(model, tag)};
    draft_print(&model->text, "<m:texture2d id=\"%u\" path=\"%u\"/>", texture.number, model->maps.count);
    map_statement map = {path_of(model->load, xml_attribute(tag, "path")), {1, 1}};
    if (ARRAY_PUSH(&model->load->hooks, &model->maps, map)) define(model, tag, texture);
}

/* assimp drops a colour that it cannot read, which would leave the last indices out of range. */
static bool is_color(byte_span text)
{
    text = span_trim(text);
    return span_starts_with(text, "#") && (text.size == strlen("#rrggbb") || text.size == strlen("#rrggbbaa")) &&
           !span_holds(text, "&") && !span_holds(text, "\"");
}

static void write_group(package_model *model, const xml_tag *opening, const group_tags *tags, byte_span *text)
{
    package_resource group = {tags == GROUPS ? RESOURCE_MATERIALS : RESOURCE_GROUP, number_for(model, opening)};
    package_resource texture = {0};
    package_find(model, model->part, package_number(opening, "texid"), &texture);
    draft_print(&model->text, "<%s%s id=\"%u\" texid=\"%u\">", tags->prefix, tags->group, group.number, texture.number);
    for (xml_tag tag = *opening; !xml_closes(&tag, tags->group) && xml_take_tag(text, &tag);) {
        if (!xml_opens(&tag, tags->entry)) continue;
        if (!tags->attributes[1] && !is_color(xml_attribute(&tag, tags->attributes[0])))
            (void)LOAD_INVALID(model->load, NULL, NULL, "a <%s> has no colour of the form #rrggbb", tags->entry);
        draft_print(&model->text, "<%s%s", tags->prefix, tags->entry);
        if (group.kind == RESOURCE_MATERIALS) draft_print(&model->text, " name=\"%u\"", number_for(model, &tag));
        for (size_t i = 0; i < COUNT_OF(tags->attributes) && tags->attributes[i]; i++)
            copy_attribute(model, &tag, tags->attributes[i]);
        draft_print(&model->text, "/>");
        group.count++;
    }
    draft_print(&model->text, "</%s%s>", tags->prefix, tags->group);
    define(model, opening, group);
}

static void write_transform(package_model *model, byte_span numbers)
{
    if (span_trim(numbers).size == 0) return;
    draft_print(&model->text, " transform=\"");
    for (int i = 0; i < TRANSFORM_NUMBERS; i++) {
        double value = 0;
        if (!span_take_number(&numbers, &value))
            (void)LOAD_INVALID(model->load, NULL, NULL, "a transform has fewer than %d numbers", TRANSFORM_NUMBERS);
        /* With no decimal point, since assimp reads these in the host's locale. */
        draft_print(&model->text, "%.0fe-12 ", value * 1e12);
    }
    draft_print(&model->text, "\"");
}

/* A <component> or an <item>. An object comes before those that hold it, so none can hold itself. */
static void write_reference(package_model *model, const xml_tag *tag, const char *name, package_resource *holder)
{
    byte_span part = {model->part};
    byte_span path = xml_attribute(tag, "path");
    if (path.size > 0 && !read_part(model->load, path, &part)) return;
    package_resource object;
    uint32_t id = package_number(tag, "objectid");
    if (!package_find(model, part.data, id, &object) || object.kind != RESOURCE_OBJECT) {
        loader_defect(model->load, IT_IS_LEFT_OUT, NULL, NULL, "a <%s> names object %u, which does not come before it",
                      name, id);
        return;
    }
    holder->count += object.count;
    holder->depth = MAX(holder->depth, object.depth + 1);
    if (holder->depth > MAX_DEPTH)
        loader_fail(model->load, OCHRE_ERROR_LIMIT, NULL, NULL, "its components lie more than %d deep", MAX_DEPTH);
    draft_print(&model->text, "<%s objectid=\"%u\"", name, object.number);
    write_transform(model, xml_attribute(tag, "transform"));
    draft_print(&model->text, "/>");
}

static void write_object(package_model *model, const xml_tag *opening, byte_span *text)
{
    package_resource object = {RESOURCE_OBJECT, number_for(model, opening), 1};
    draft_print(&model->text, "<object id=\"%u\">", object.number);
    for (xml_tag tag = *opening; loader_ok(model->load) && !xml_closes(&tag, "object") && xml_take_tag(text, &tag);) {
        if (xml_opens(&tag, "mesh") && !tag.closes) package_write_mesh(model, opening, text);
        if (!xml_opens(&tag, "component")) continue;
        draft_print(&model->text, "<components>");
        write_reference(model, &tag, "component", &object);
        draft_print(&model->text, "</components>");
    }
    draft_print(&model->text, "</object>");
    define(model, opening, object);
}

/* Once for each part. Returns what follows them. */
static byte_span write_resources(package_model *model, byte_span text)
{
    table_key key = {"part", &text, sizeof text};
    if (loader_recall(model->load, key, NULL) || !loader_remember(model->load, key, NULL, 0)) return text;
    model->part = text.data;
    for (xml_tag tag; loader_ok(model->load) && xml_take_tag(&text, &tag);) {
        if (xml_closes(&tag, "resources")) return text;
        if (xml_opens(&tag, "object")) write_object(model, &tag, &text);
        if (xml_opens(&tag, "texture2d")) write_texture(model, &tag);
        for (size_t i = 0; i < COUNT_OF(GROUPS); i++)
            if (xml_opens(&tag, GROUPS[i].group)) write_group(model, &tag, &GROUPS[i], &text);
    }
    (void)LOAD_INVALID(model->load, NULL, NULL, "a model part is cut short: its <resources> have no end");
    return text;
}

static float metres_per(byte_span unit)
{
    static const struct {
        const char *name;
        float metres;
    } UNITS[] = {{"micron", 1e-6f}, {"centimeter", 0.01f}, {"inch", 0.0254f}, {"foot", 0.3048f}, {"meter", 1}};
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (span_is(unit, UNITS[i].name)) return UNITS[i].metres;
    return 0.001f;
}

/* Only the root may refer to other parts, as slicers make it do. */
static void write_other_parts(package_model *model, byte_span root)
{
    for (xml_tag tag; loader_ok(model->load) && xml_take_tag(&root, &tag);) {
        if (xml_opens(&tag, "model")) model->metres_per_unit = metres_per(xml_attribute(&tag, "unit"));
        if (!xml_opens(&tag, "component") && !xml_opens(&tag, "item")) continue;
        byte_span part;
        byte_span path = xml_attribute(&tag, "path");
        if (path.size > 0 && read_part(model->load, path, &part) && part.data + part.size != root.data + root.size)
            write_resources(model, part);
    }
}

bool package_write_model(package_model *model, byte_span root_path)
{
    byte_span root;
    if (!read_part(model->load, root_path, &root)) return false;
    /* assimp gives the first material to a mesh that names none. */
    draft_print(&model->text, "<model><resources><basematerials id=\"%u\"><base name=\"%s\"/></basematerials>",
                number_for(model, &(xml_tag){.attributes = span_of("")}), AI_DEFAULT_MATERIAL_NAME);
    write_other_parts(model, root);
    byte_span rest = write_resources(model, root);

    package_resource build = {0};
    draft_print(&model->text, "</resources><build>");
    for (xml_tag tag; loader_ok(model->load) && xml_take_tag(&rest, &tag);)
        if (xml_opens(&tag, "item")) write_reference(model, &tag, "item", &build);
    draft_print(&model->text, "</build></model>");
    if (build.count == 0) return LOAD_INVALID(model->load, NULL, NULL, "its <build> places no object");
    return loader_ok(model->load) && loader_plan(model->load, NULL, build.count * sizeof(struct aiNode));
}
