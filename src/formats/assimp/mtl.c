#include "formats/assimp/mtl.h"

#include "base/os/files.h"
#include "formats/assimp/companions.h"

#include <stdio.h>

/* What is read, and how assimp spells it. It goes by first letters, and so would misread other statements. */
static const struct {
    const char *given, *passed;
    bool is_map;
} STATEMENTS[] = {
    {"newmtl", "newmtl"},
    {"Ka", "Ka"},
    {"Kd", "Kd"},
    {"Ke", "Ke"},
    {"Ns", "Ns"},
    {"d", "d"},
    {"Tr", "Tr"},
    {"illum", "illum"},
    {"Pr", "Pr"},
    {"Pm", "Pm"},
    {"Pc", "Pct"},
    {"Pcr", "Pcr"},
    {"map_Kd", "map_Kd", true},
    {"map_Ke", "map_Ke", true},
    {"map_d", "map_d", true},
    {"map_Ns", "map_ns", true},
    {"map_Pr", "map_Pr", true},
    {"map_Pm", "map_Pm", true},
    {"map_bump", "bump", true},
    {"bump", "bump", true},
    {"norm", "norm", true},
    {"map_Kn", "norm", true},
    {"map_refl", "refl", true},
    {"refl", "refl", true},
};

static byte_span unquoted(byte_span text)
{
    text = span_trim(text);
    bool is_quoted = text.size >= 2 && text.data[0] == '"' && span_find(span_after(text, 1), "\"") == text.size - 2;
    return is_quoted ? (byte_span){text.data + 1, text.size - 2} : text;
}

/* With a zero at its end, until the load ends. Empty if it fails. */
static const char *path_of(loader *load, byte_span folder, byte_span name)
{
    char *path = SCRATCH(load, NULL, char, folder.size + name.size + 1);
    if (!path) return "";
    memcpy(path, folder.data, folder.size);
    memcpy(path + folder.size, name.data, name.size);
    return path;
}

/* Up to three numbers, of which the last is of no use. */
static void take_pair(byte_span *line, ochre_vec2 *pair)
{
    double values[] = {pair->x, pair->y, 0};
    for (size_t i = 0; i < COUNT_OF(values) && span_take_number(line, &values[i]); i++)
        continue;
    if (isfinite((float)values[0]) && isfinite((float)values[1])) *pair = ochre_v2((float)values[0], (float)values[1]);
}

static void add_map(material_library *library, byte_span folder, byte_span line)
{
    draft *text = &library->text;
    map_statement map = {.scale = {1, 1}};
    while (span_starts_with(span_trim(line), "-")) {
        byte_span option = span_take_word(&line);
        if (span_is(option, "-s") || span_is(option, "-o") || span_is(option, "-t") || span_is(option, "-mm")) {
            ochre_vec2 *pair = span_is(option, "-s") ? &map.scale : &(ochre_vec2){0};
            take_pair(&line, span_is(option, "-o") ? &map.offset : pair);
            continue;
        }
        byte_span value = span_take_word(&line);
        if (value.size == 0 || (!span_is(option, "-bm") && !span_is(option, "-clamp"))) continue;
        draft_add(text, (byte_span){option.data, (size_t)(line.data - option.data)});
        draft_add(text, span_of(" "));
    }
    byte_span name = unquoted(line);
    map.path = name.size ? path_of(text->load, span_starts_with(name, "/") ? span_of("") : folder, name) : NULL;
    draft_print(text, "%u\n", library->maps.count);
    (void)ARRAY_PUSH(&text->load->hooks, &library->maps, map);
}

static void add_statements(material_library *library, byte_span folder, byte_span file)
{
    bool has_material = false;
    bool has_opacity = false;
    if (span_holds(span_first(file, 64), "Blender")) library->is_from_blender = true;
    while (file.size > 0 && loader_ok(library->text.load)) {
        byte_span line = span_take_line(&file);
        byte_span keyword = span_take_word(&line);
        has_material = has_material || span_is(keyword, "newmtl");
        has_opacity = !span_is(keyword, "newmtl") && (has_opacity || span_is(keyword, "d"));
        if (!has_material || line.size == 0 || (has_opacity && span_is(keyword, "Tr"))) continue;
        for (size_t i = 0; i < COUNT_OF(STATEMENTS); i++) {
            if (!span_is(keyword, STATEMENTS[i].given)) continue;
            draft_print(&library->text, "%s ", STATEMENTS[i].passed);
            if (STATEMENTS[i].is_map)
                add_map(library, folder, line);
            else
                draft_add_line(&library->text, span_trim(line));
        }
    }
}

static bool add_file(material_library *library, const char *path)
{
    loader *load = library->text.load;
    byte_span file;
    if (!companion_find(load, path, 0, &file)) return false;
    table_key key = {"library", &file, sizeof file};
    if (loader_recall(load, key, NULL) || !loader_remember(load, key, NULL, 0) || !check_narrow_text(load, file))
        return true;
    byte_span folder = span_of(path);
    while (folder.size > 0 && !strchr("/\\", folder.data[folder.size - 1]))
        folder.size--;
    add_statements(library, folder, span_without_byte_order_mark(file));
    return true;
}

bool mtl_add_namesake(material_library *library)
{
    char name[OS_NAME_MAX + 1];
    companion_named_as_model(library->text.load, ".mtl", name, sizeof name);
    return add_file(library, name);
}

/* Spaces part several names in the specification, and are part of one name in most files. */
void mtl_add(material_library *library, byte_span names)
{
    static const char OUTCOME[] = "its materials are grey";
    loader *load = library->text.load;
    table_key key = {"mtllib", names.data, names.size};
    if (loader_recall(load, key, NULL) || !loader_remember(load, key, NULL, 0)) return;
    const char *whole = path_of(load, span_of(""), unquoted(names));
    if (!whole[0] || add_file(library, whole)) return;
    if (!span_holds(names, ".mtl ")) {
        if (!mtl_add_namesake(library)) companion_report_missing(load, whole, 0, OUTCOME);
        return;
    }
    for (byte_span word; (word = span_take_word(&names)).size > 0 && loader_ok(load);) {
        const char *path = path_of(load, span_of(""), unquoted(word));
        if (!add_file(library, path)) companion_report_missing(load, path, 0, OUTCOME);
    }
}

void mtl_free(material_library *library)
{
    memory_free(&library->text.load->hooks, library->maps.items);
    draft_free(&library->text);
}
