/* Wavefront OBJ. assimp skips lines that are indented, and vertices with an alpha or a number such as ".5", which
 * shifts every later index, so it gets a tidy copy. */
#include "formats/assimp/assimp.h"

#include "formats/assimp/mtl.h"
#include "formats/assimp/recentre.h"

#define LIBRARY_NAME "model.mtl"

typedef struct obj_copy {
    draft text;
    material_library library;
    uint32_t line;
    scatter vertices;
    ochre_vec3 origin;
    bool names_library, names_material, has_normals, has_smoothing;
    bool has_colors, has_black; /* assimp makes a vertex with no colour black, if others have one */
} obj_copy;

static bool ends_in_backslash(byte_span line)
{
    return line.size > 0 && line.data[line.size - 1] == '\\';
}

static void copy_numbers(draft *text, byte_span numbers)
{
    for (byte_span word = span_take_word(&numbers); word.size > 0; word = span_take_word(&numbers)) {
        draft_add(text, span_of(word.data[0] == '.' ? " 0" : " "));
        draft_add(text, word);
    }
}

/* Three coordinates, and then a weight or a colour. */
static void copy_vertex(obj_copy *copy, byte_span numbers)
{
    byte_span rest = numbers;
    int count = 0;
    while (count < 6 && span_take_word(&rest).size > 0)
        count++;
    if (count < 3 || count == 5)
        (void)LOAD_INVALID(copy->text.load, NULL, NULL, "line %u: a vertex has %d numbers", copy->line, count);
    draft_add(&copy->text, span_of("v"));
    numbers = span_first(numbers, numbers.size - rest.size);
    scatter_add_text(&copy->vertices, numbers);
    if (is_recentred(copy->origin)) draft_add_point(&copy->text, &numbers, copy->origin);
    copy_numbers(&copy->text, numbers);
    draft_add_line(&copy->text, span_of(count == 3 && copy->has_colors ? " 1 1 1" : ""));
    copy->has_black = copy->has_black || (count == 3 && !copy->has_colors);
    copy->has_colors = copy->has_colors || count == 6;
}

static void copy_statement(obj_copy *copy, byte_span line)
{
    static const char *const DATA[] = {"f", "vt", "vn", "l", "p"};
    static const char *const NAMES[] = {"usemtl", "o", "g"};
    byte_span rest = line;
    byte_span keyword = span_take_word(&rest);
    byte_span data = span_first(rest, span_find(rest, "#"));
    if (span_is(keyword, "v")) {
        copy_vertex(copy, data);
        return;
    }
    size_t of_data = span_which(keyword, DATA, COUNT_OF(DATA));
    if (of_data < COUNT_OF(DATA)) {
        copy->has_normals = copy->has_normals || span_is(keyword, "vn");
        draft_add(&copy->text, span_of(DATA[of_data]));
        copy_numbers(&copy->text, data);
        draft_add(&copy->text, span_of("\n"));
        return;
    }
    size_t of_names = span_which(keyword, NAMES, COUNT_OF(NAMES));
    if (of_names < COUNT_OF(NAMES)) {
        copy->names_material = copy->names_material || span_is(keyword, "usemtl");
        draft_print(&copy->text, "%s ", NAMES[of_names]);
        draft_add_line(&copy->text, span_trim(rest));
        return;
    }
    double group;
    if (span_is(keyword, "s") && (span_is(span_trim(data), "on") || (span_take_number(&data, &group) && group > 0)))
        copy->has_smoothing = true;
    if (span_is(keyword, "mtllib")) {
        copy->names_library = true;
        mtl_add(&copy->library, span_trim(rest));
    }
}

static void copy_lines(obj_copy *copy, byte_span file)
{
    draft joined = {copy->text.load};
    copy->text.size = 0;
    draft_add_line(&copy->text, span_of("mtllib " LIBRARY_NAME));
    while (file.size > 0 && loader_ok(joined.load)) {
        byte_span line = span_take_line(&file);
        copy->line++;
        if (span_starts_with(line, "#")) continue;
        bool goes_on = ends_in_backslash(line);
        if (goes_on || joined.size > 0) {
            draft_add(&joined, span_first(line, line.size - goes_on));
            draft_add(&joined, span_of(" "));
            line = (byte_span){joined.bytes, joined.size};
        }
        if ((goes_on && file.size > 0) || line.size == 0) continue;
        copy_statement(copy, line);
        joined.size = 0;
    }
    draft_free(&joined);
}

bool obj_read(asset_builder *builder, byte_span file)
{
    loader *load = builder->load;
    if (!check_narrow_text(load, file)) return false;
    obj_copy copy = {.text = {load}, .library.text = {load}};
    file = span_without_byte_order_mark(file);
    copy_lines(&copy, file);
    copy.origin = scatter_origin(&copy.vertices);
    if ((copy.has_colors && copy.has_black) || is_recentred(copy.origin)) copy_lines(&copy, file);
    if (copy.names_material && !copy.names_library) mtl_add_namesake(&copy.library);
    /* Faces that name no material take the last of the library. */
    draft_add_line(&copy.library.text, span_of("newmtl " AI_DEFAULT_MATERIAL_NAME));

    importer_job job = {draft_file(&copy.text, "model.obj"), draft_file(&copy.library.text, LIBRARY_NAME),
                        .smooths = copy.has_smoothing && !copy.has_normals};
    dialect dialect = {"OBJ",
                       .has_no_up = true,
                       .origin = copy.origin,
                       .full_shininess = 1000,
                       .is_from_blender = copy.library.is_from_blender,
                       .maps = copy.library.maps.items,
                       .map_count = copy.library.maps.count};
    bool read = import_run(builder, &job, dialect);
    mtl_free(&copy.library);
    draft_free(&copy.text);
    return read;
}
