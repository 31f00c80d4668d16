/* The pages that list a model's clips, nodes and materials. */
#include "viewer/viewer.h"

#include <stdarg.h>
#include <stdio.h>

static const float ROW_REACH = 40; /* more than any row's height */

enum {
    MOST_INDENTS = 12,
    MOST_PARTS_DESCRIBED = 8,
    LABEL_BYTES = 160,
};

/* A file may have a million nodes, so a row that is scrolled away gets no text. */
static bool list_item(ochre_panel *panel, const char *name, uint32_t index, uint32_t depth, bool chosen)
{
    float y = panel->rect.y + panel->rect.height - panel->room.y;
    if (y < -ROW_REACH || y > panel->room.height) return ochre_panel_item(panel, NULL, NULL, false);
    char label[LABEL_BYTES];
    int indent = snprintf(label, sizeof label, "%*s", 2 * (int)(depth < MOST_INDENTS ? depth : MOST_INDENTS), "");
    ochre_escape_text(*name ? name : "(no name)", label + indent, sizeof label - (size_t)indent);
    index_text number;
    return ochre_panel_item(panel, label, index_as_text(index, &number), chosen);
}

/* Before the chosen row. */
static void reveal(viewer *viewer, const ochre_panel *panel)
{
    float y = panel->rect.height - panel->scroll->offset;
    if (viewer->reveals_choice && (y < 0 || y > panel->room.height - ROW_REACH))
        panel->scroll->offset = panel->rect.height - ROW_REACH;
    viewer->reveals_choice = false;
}

__attribute__((format(OCHRE_PRINTF_STYLE, 3, 4))) static void detail(ochre_panel *panel, const char *label,
                                                                     const char *format, ...)
{
    char text[LABEL_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char line[LABEL_BYTES];
    int start = snprintf(line, sizeof line, "      %s: ", label);
    ochre_escape_text(text, line + start, sizeof line - (size_t)start);
    ochre_panel_text(panel, line, NULL);
}

void list_clips(viewer *viewer, ochre_panel *panel, const ochre_contents *contents)
{
    uint32_t playing = clips_playback(viewer).clip;
    if (ochre_panel_item(panel, "Rest pose", NULL, playing == OCHRE_NONE)) clips_choose(viewer, OCHRE_NONE, 0);
    for (uint32_t i = 0; i < contents->clip_count; i++) {
        if (i == playing) reveal(viewer, panel);
        if (list_item(panel, contents->clips[i].name, i, 0, i == playing)) {
            viewer->paused = i == playing && !viewer->paused;
            if (i != playing) clips_choose(viewer, i, 0);
        }
    }
}

static void describe_node(const viewer *viewer, ochre_panel *panel, const ochre_contents *contents, uint32_t index)
{
    const ochre_transform *local = &contents->nodes[index].local;
    detail(panel, "At", "%.4g, %.4g, %.4g", local->position.x, local->position.y, local->position.z);
    detail(panel, "Scale", "%.4g, %.4g, %.4g", local->scale.x, local->scale.y, local->scale.z);
    uint32_t count = 0;
    for (uint32_t i = 0; i < contents->part_count; i++) {
        const ochre_part *part = &contents->parts[i];
        if (part->node != index || ++count > MOST_PARTS_DESCRIBED) continue;
        if (count == 1 && *part->mesh_name) detail(panel, "Mesh", "%s", part->mesh_name);
        uint32_t material = selection_material_of(viewer, i);
        detail(panel, "Material", "%u %s", material, contents->materials[material].name);
    }
    if (count > MOST_PARTS_DESCRIBED) detail(panel, "More parts", "%u", count - MOST_PARTS_DESCRIBED);
}

/* In both lists, a click on the chosen row lets it go. */
void list_nodes(viewer *viewer, ochre_panel *panel, const ochre_contents *contents)
{
    const uint32_t chosen = viewer->node;
    for (uint32_t i = 0; viewer->tree && i < contents->node_count; i++) {
        tree_row row = viewer->tree[i];
        if (row.node == chosen) reveal(viewer, panel);
        if (list_item(panel, contents->nodes[row.node].name, row.node, row.depth, row.node == chosen))
            selection_set(viewer, row.node == chosen ? OCHRE_NONE : row.node, OCHRE_NONE, false);
        if (row.node == chosen) describe_node(viewer, panel, contents, chosen);
    }
}

static void describe_material(ochre_panel *panel, const ochre_asset_material *material)
{
    static const char *const alpha_modes[] = {"opaque", "cutout", "blend", "additive"};
    static const char *const maps[] = {"colour", "metal/rough", "normal", "AO", "emissive"};
    const ochre_material_desc *desc = &material->desc;
    ochre_color color = desc->base_color;
    detail(panel, "Base colour", "%.2f, %.2f, %.2f", color.r, color.g, color.b);
    detail(panel, "Alpha", "%.2f, %s", color.a, alpha_modes[desc->alpha_mode]);
    detail(panel, "Metallic", "%.2f", desc->metallic);
    detail(panel, "Roughness", "%.2f", desc->roughness);
    detail(panel, "Faces", "%s%s", desc->double_sided ? "both sides" : "front only", desc->unlit ? ", unlit" : "");
    uint32_t others = 0;
    for (uint32_t slot = 0; slot < OCHRE_MAP_COUNT; slot++) {
        if (material->images[slot] == OCHRE_NONE) continue;
        if (slot < COUNT_OF(maps))
            detail(panel, "Map", "%s, image %u", maps[slot], material->images[slot]);
        else
            others++;
    }
    if (others) detail(panel, "Other maps", "%u", others);
}

void list_materials(viewer *viewer, ochre_panel *panel, const ochre_contents *contents)
{
    const uint32_t chosen = viewer->material;
    for (uint32_t i = 0; i < contents->material_count; i++) {
        if (i == chosen) reveal(viewer, panel);
        if (list_item(panel, contents->materials[i].name, i, 0, i == chosen))
            selection_set(viewer, OCHRE_NONE, i == chosen ? OCHRE_NONE : i, true);
        if (i == chosen) describe_material(panel, &contents->materials[i]);
    }
}
