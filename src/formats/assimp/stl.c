/* STL. A facet's normal is often zero or stale, and its corners say the same. */
#include "formats/assimp/assimp.h"

#include "formats/assimp/import.h"
#include "formats/assimp/recentre.h"
#include "formats/signatures.h"

#include <ctype.h>
#include <inttypes.h>

enum {
    MAX_WORD_BYTES = 255
};

static bool import_stl(asset_builder *builder, byte_span file, ochre_vec3 origin)
{
    importer_job job = {{"model.stl", file.data, file.size}};
    return import_run(builder, &job, (dialect){"STL", .has_no_up = true, .is_flat = true, .origin = origin});
}

static ochre_vec3 origin_of_text(byte_span file)
{
    scatter corners = {0};
    while (file.size > 0) {
        byte_span line = span_take_line(&file);
        if (span_is(span_take_word(&line), "vertex")) scatter_add_text(&corners, line);
    }
    return scatter_origin(&corners);
}

/* As assimp reads one: also with a decimal comma, or not finite. */
static bool is_coordinate(byte_span word)
{
    uint8_t dotted[MAX_WORD_BYTES];
    if (word.size > sizeof dotted) return false;
    for (size_t i = 0; i < word.size; i++)
        dotted[i] = word.data[i] == ',' && i + 1 < word.size && isdigit(word.data[i + 1]) ? '.' : word.data[i];
    byte_span magnitude = span_after(word, span_starts_with(word, "-") || span_starts_with(word, "+"));
    return span_take_number(&(byte_span){dotted, word.size}, &(double){0}) || span_is(magnitude, "nan") ||
           span_is(magnitude, "inf");
}

static void copy_vertex(draft *copy, byte_span line, uint64_t index, ochre_vec3 origin)
{
    byte_span rest = line;
    for (int axis = 0; axis < 3; axis++)
        if (!is_coordinate(span_take_word(&rest)))
            (void)LOAD_INVALID(copy->load, NULL, NULL, "vertex %" PRIu64 " does not have three numbers", index + 1);
    byte_span numbers = span_first(line, line.size - rest.size);
    draft_add(copy, span_of(index % 3 ? "vertex" : "facet normal 0 0 0\nvertex"));
    if (is_recentred(origin)) draft_add_point(copy, &numbers, origin);
    draft_add_line(copy, numbers);
}

static void copy_solid(draft *copy, byte_span name)
{
    size_t length = 0;
    while (length < MIN(name.size, MAX_WORD_BYTES) && name.data[length] >= ' ')
        length++;
    draft_add(copy, span_of("solid "));
    draft_add_line(copy, span_first(name, length));
}

/* assimp wants keywords in lower case, takes a file that is cut short for a whole one, and leaks its meshes when it
 * refuses one. So it gets a copy that it will not refuse. */
static bool read_text(asset_builder *builder, byte_span file)
{
    draft copy = {builder->load};
    ochre_vec3 origin = origin_of_text(file);
    uint64_t corner_count = 0;
    bool is_open = false;
    for (file = span_without_byte_order_mark(file); file.size > 0 && loader_ok(copy.load);) {
        byte_span line = span_take_line(&file);
        byte_span keyword = span_take_word(&line);
        if (span_is(keyword, "solid") || span_is(keyword, "endsolid")) {
            if (corner_count % 3) break;
            if (is_open) draft_add_line(&copy, span_of("endsolid"));
            is_open = span_is(keyword, "solid");
            if (is_open) copy_solid(&copy, span_take_word(&line));
        } else if (span_is(keyword, "vertex")) {
            copy_vertex(&copy, line, corner_count++, origin);
        }
    }
    bool read = is_open || corner_count % 3 ? LOAD_INVALID(builder->load, NULL, NULL,
                                                           "it is cut short: it has no \"endsolid\" or lacks a vertex")
                                            : import_stl(builder, (byte_span){copy.bytes, copy.size}, origin);
    draft_free(&copy);
    return read;
}

bool stl_read(asset_builder *builder, byte_span file)
{
    if (looks_like_text_stl(file)) return read_text(builder, file);
    uint64_t size = binary_stl_size(file);
    if (size > 0 && size <= file.size) return import_stl(builder, span_first(file, size), (ochre_vec3){0});
    if (size == 0) return LOAD_INVALID(builder->load, NULL, NULL, "it is too short for an STL file");
    return check_narrow_text(builder->load, file) &&
           LOAD_INVALID(builder->load, NULL, NULL,
                        "it is cut short, or is not STL: its facets take %" PRIu64 " bytes, but it has %zu", size,
                        file.size);
}
