/* The node or the material that is picked, and its outline. */
#include "viewer/viewer.h"

#include <stdlib.h>
#include <string.h>

static const float CLICK_TRAVEL = 4; /* in view units: a press that moves further is a drag */
static const float RAY_SKIP = 1e-4f; /* of the distance to a face that is passed through */

enum {
    MOST_BACK_FACES = 32
};

/* With no recursion, since a file's hierarchy may be very deep. Null when memory runs out. */
static tree_row *list_tree(const ochre_contents *contents)
{
    const uint32_t count = contents->node_count;
    tree_row *rows = calloc(count + 1, sizeof *rows);
    struct {
        uint32_t child, sibling;
    } *links = malloc((count + 1) * sizeof *links); /* the last stands for the parent of the roots */
    if (!rows || !links) {
        free(rows);
        free(links);
        return NULL;
    }
    memset(links, UINT8_MAX, (count + 1) * sizeof *links);
    for (uint32_t node = count; node-- > 0;) {
        uint32_t parent = contents->nodes[node].parent == OCHRE_NONE ? count : contents->nodes[node].parent;
        links[node].sibling = links[parent].child;
        links[parent].child = node;
    }
    tree_row at = {links[count].child, 0};
    for (uint32_t i = 0; i < count && at.node != OCHRE_NONE; i++) {
        rows[i] = at;
        if (links[at.node].child != OCHRE_NONE) {
            at = (tree_row){links[at.node].child, at.depth + 1};
            continue;
        }
        while (links[at.node].sibling == OCHRE_NONE && at.depth > 0)
            at = (tree_row){contents->nodes[at.node].parent, at.depth - 1};
        at.node = links[at.node].sibling;
    }
    free(links);
    return rows;
}

void selection_renew(viewer *viewer)
{
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    free(viewer->tree);
    viewer->tree = contents ? list_tree(contents) : NULL;
    viewer->node = viewer->material = OCHRE_NONE;
}

uint32_t selection_material_of(const viewer *viewer, uint32_t part)
{
    ochre_model_options options;
    ochre_model model = ochre_studio_model(viewer->studio, &options);
    return ochre_model_material_index(viewer->app->gfx, model, part, options.variant);
}

static void mark_subtree(const viewer *viewer, uint32_t count, bool *nodes)
{
    uint32_t top = 0;
    while (top < count && viewer->tree[top].node != viewer->node)
        top++;
    for (uint32_t i = top; i < count && (i == top || viewer->tree[i].depth > viewer->tree[top].depth); i++)
        nodes[viewer->tree[i].node] = true;
}

void selection_set(viewer *viewer, uint32_t node, uint32_t material, bool outlines_material)
{
    viewer->node = node;
    viewer->material = material;
    viewer->outlines_material = outlines_material;
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    bool is_any = viewer->tree && (outlines_material ? material : node) != OCHRE_NONE;
    bool *parts = is_any ? calloc((size_t)contents->part_count + contents->node_count + 1, sizeof *parts) : NULL;
    if (parts) {
        bool *nodes = parts + contents->part_count;
        mark_subtree(viewer, contents->node_count, nodes);
        for (uint32_t i = 0; i < contents->part_count; i++)
            parts[i] =
                outlines_material ? selection_material_of(viewer, i) == material : nodes[contents->parts[i].node];
    }
    ochre_studio_set_outlined(viewer->studio, parts);
    free(parts);
}

/* Rays meet both sides of a face, so this passes through those that are not drawn, such as a room's near wall. */
bool surface_under_pointer(const viewer *viewer, ochre_hit *hit)
{
    const ochre_app *app = viewer->app;
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    ochre_model_options options;
    ochre_model model = ochre_studio_model(viewer->studio, &options);
    ochre_ray ray = ochre_camera_screen_ray(&viewer->camera, app->size, app->input.mouse);
    for (int i = 0; contents && i < MOST_BACK_FACES; i++) {
        if (!ochre_model_intersect_with(app->gfx, model, ochre_mat4_identity(), &options, ray, hit)) return false;
        const ochre_material_desc *material = &contents->materials[selection_material_of(viewer, hit->part)].desc;
        if (material->double_sided || ochre_vec3_dot(hit->normal, ray.direction) < 0) return true;
        float skip = RAY_SKIP * ochre_vec3_distance(viewer->camera.position, hit->point);
        ray.origin = ochre_vec3_add(hit->point, ochre_vec3_scale(ray.direction, skip));
    }
    return false;
}

void selection_follow_mouse(viewer *viewer)
{
    const ochre_app *app = viewer->app;
    const ochre_switch *button = &app->input.buttons[OCHRE_BUTTON_LEFT];
    bool is_click = button->released && !app->mouse_on_panel &&
                    viewer->press_travel + ochre_vec2_length(app->input.drag[OCHRE_BUTTON_LEFT]) <= CLICK_TRAVEL;
    if (button->released) viewer->press_travel = 0;
    if (button->down) viewer->press_travel += ochre_vec2_length(app->input.drag[OCHRE_BUTTON_LEFT]);
    /* The camera moves at the second press of a double click, so its release points at something else. */
    if (app->input.double_click && button->down) viewer->press_travel = INFINITY;
    if (!is_click) return;

    ochre_hit hit;
    bool by_material = viewer->shows_pages && viewer->page == PAGE_MATERIALS;
    if (!surface_under_pointer(viewer, &hit)) {
        selection_set(viewer, OCHRE_NONE, OCHRE_NONE, by_material);
        return;
    }
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    uint32_t node = contents->parts[hit.part].node;
    uint32_t material = selection_material_of(viewer, hit.part);
    selection_set(viewer, node, material, by_material);
    viewer->reveals_choice = true;
    const char *node_name = contents->nodes[node].name;
    const char *material_name = contents->materials[material].name;
    notice_show(viewer, "Node %u%s%s, material %u%s%s", node, *node_name ? ": " : "", node_name, material,
                *material_name ? ": " : "", material_name);
}
