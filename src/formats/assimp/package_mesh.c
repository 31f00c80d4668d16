/* A 3MF mesh. Where its triangles have properties, it becomes a mesh for each material or group, with three vertices
 * for each triangle. */
#include "formats/assimp/package_model.h"

#include <stdlib.h>

typedef struct package_triangle {
    uint32_t group;    /* its number; zero for none */
    uint32_t material; /* in a group of materials */
    uint32_t order;
    uint32_t vertices[3], entries[3];
} package_triangle;

typedef struct package_mesh {
    package_model *model;
    ARRAY(byte_span) vertices; /* their attributes */
    ARRAY(package_triangle) triangles;
    bool has_properties;
} package_mesh;

static void read_properties(package_mesh *mesh, const xml_tag *object, const xml_tag *tag, package_triangle *triangle)
{
    static const char *const ENTRIES[] = {"p1", "p2", "p3"};
    bool has_own = package_number(tag, "p1") != OCHRE_NONE;
    uint32_t id = has_own ? package_number(tag, "pid") : OCHRE_NONE;
    if (id == OCHRE_NONE) id = package_number(object, "pid");
    if (id == OCHRE_NONE) return;
    package_resource group;
    if (!package_find(mesh->model, mesh->model->part, id, &group) ||
        (group.kind != RESOURCE_MATERIALS && group.kind != RESOURCE_GROUP)) {
        loader_warn(mesh->model->load, NULL, NULL, "its property group %u is missing, or of a kind that is ignored",
                    id);
        return;
    }
    uint32_t first = has_own ? package_number(tag, "p1") : package_number(object, "pindex");
    if (first == OCHRE_NONE) first = 0;
    for (int i = 0; i < 3; i++) {
        uint32_t own = has_own && group.kind == RESOURCE_GROUP ? package_number(tag, ENTRIES[i]) : OCHRE_NONE;
        triangle->entries[i] = own == OCHRE_NONE ? first : own;
        if (triangle->entries[i] < group.count) continue;
        loader_defect(mesh->model->load, IT_IS_IGNORED, NULL, NULL, "a property lies past the end of group %u", id);
        return;
    }
    triangle->group = group.number;
    triangle->material = group.kind == RESOURCE_MATERIALS ? first : 0;
    mesh->has_properties = true;
}

static void read_triangle(package_mesh *mesh, const xml_tag *object, const xml_tag *tag)
{
    static const char *const CORNERS[] = {"v1", "v2", "v3"};
    loader *load = mesh->model->load;
    package_triangle triangle = {.order = mesh->triangles.count};
    for (int i = 0; i < 3; i++) {
        triangle.vertices[i] = package_number(tag, CORNERS[i]);
        if (triangle.vertices[i] < mesh->vertices.count) continue;
        loader_defect(load, IT_IS_LEFT_OUT, NULL, NULL, "a triangle names a vertex that does not exist");
        return;
    }
    read_properties(mesh, object, tag, &triangle);
    (void)ARRAY_PUSH(&load->hooks, &mesh->triangles, triangle);
}

static bool go_together(const package_triangle *a, const package_triangle *b)
{
    return a->group == b->group && a->material == b->material;
}

static int compare_triangles(const void *left, const void *right)
{
    const package_triangle *a = left;
    const package_triangle *b = right;
    if (a->group != b->group) return a->group < b->group ? -1 : 1;
    if (a->material != b->material) return a->material < b->material ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void write_vertex(const package_mesh *mesh, uint32_t index)
{
    draft_add(&mesh->model->text, span_of("<vertex"));
    draft_add(&mesh->model->text, mesh->vertices.items[index]);
    draft_add(&mesh->model->text, span_of("/>"));
}

static void write_run(const package_mesh *mesh, const package_triangle *triangles, uint32_t count)
{
    draft *text = &mesh->model->text;
    draft_print(text, "<mesh><vertices>");
    for (size_t i = 0; i < (mesh->has_properties ? 3 * (size_t)count : mesh->vertices.count); i++)
        write_vertex(mesh, mesh->has_properties ? triangles[i / 3].vertices[i % 3] : (uint32_t)i);
    draft_print(text, "</vertices><triangles>");
    for (uint32_t i = 0; i < count; i++) {
        const package_triangle *triangle = &triangles[i];
        const uint32_t *corners = mesh->has_properties ? (uint32_t[]){3 * i, 3 * i + 1, 3 * i + 2} : triangle->vertices;
        draft_print(text, "<triangle v1=\"%u\" v2=\"%u\" v3=\"%u\"", corners[0], corners[1], corners[2]);
        if (triangle->group)
            draft_print(text, " pid=\"%u\" p1=\"%u\" p2=\"%u\" p3=\"%u\"", triangle->group, triangle->entries[0],
                        triangle->entries[1], triangle->entries[2]);
        draft_add(text, span_of("/>"));
    }
    draft_print(text, "</triangles></mesh>");
}

void package_write_mesh(package_model *model, const xml_tag *object, byte_span *text)
{
    package_mesh mesh = {model};
    for (xml_tag tag; loader_ok(model->load) && xml_take_tag(text, &tag) && !xml_closes(&tag, "mesh");) {
        if (xml_opens(&tag, "vertex")) (void)ARRAY_PUSH(&model->load->hooks, &mesh.vertices, tag.attributes);
        if (xml_opens(&tag, "beamlattice")) loader_warn(model->load, NULL, NULL, "its beam lattice is left out");
        if (xml_opens(&tag, "triangle")) read_triangle(&mesh, object, &tag);
    }
    package_triangle *triangles = mesh.triangles.items;
    if (mesh.has_properties && triangles) qsort(triangles, mesh.triangles.count, sizeof *triangles, compare_triangles);
    for (uint32_t first = 0, end = 1; triangles && end <= mesh.triangles.count && loader_ok(model->load); end++) {
        if (end < mesh.triangles.count && go_together(&triangles[first], &triangles[end])) continue;
        write_run(&mesh, triangles + first, end - first);
        first = end;
    }
    memory_free(&model->load->hooks, mesh.vertices.items);
    memory_free(&model->load->hooks, triangles);
}
