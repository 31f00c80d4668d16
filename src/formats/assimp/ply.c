/* PLY. assimp believes every count and index, and makes up what a file that is cut short lacks. So the data is walked
 * first, and assimp gets a copy of the part that it needs. */
#include "formats/assimp/assimp.h"

#include "formats/assimp/import.h"
#include "formats/assimp/ply_header.h"
#include "formats/assimp/recentre.h"

#include <ctype.h>

static const char AXES[] = "xyz";

typedef struct ply_walk {
    loader *load;
    const ply_header *header;
    byte_span rest;
    draft copy;
    uint32_t vertex_count;
    ARRAY(float) corner_uvs;
    bool has_polygons;
    scatter vertices;
    ochre_vec3 origin;
} ply_walk;

/* Signed numbers of a binary file are read as unsigned, which puts a negative count or index out of range. */
static bool take_value(ply_encoding encoding, const ply_type *type, byte_span *data, double *out)
{
    if (encoding == PLY_TEXT) return span_take_number(data, out);
    if (data->size < type->size) return false;
    uint64_t bits = 0;
    for (uint32_t i = 0; i < type->size; i++)
        bits = bits << 8 | data->data[encoding == PLY_BIG_ENDIAN ? i : type->size - 1 - i];
    *data = span_after(*data, type->size);
    *out = (double)bits;
    if (type->is_float && type->size == sizeof(double)) memcpy(out, &bits, sizeof(double));
    if (type->is_float && type->size == sizeof(float)) {
        float single;
        memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
        *out = single;
    }
    return true;
}

static bool skip_value(ply_encoding encoding, const ply_type *type, byte_span *data)
{
    if (encoding == PLY_TEXT) return span_take_word(data).size > 0;
    if (data->size < type->size) return false;
    *data = span_after(*data, type->size);
    return true;
}

/* In text, assimp ends a number where it stops understanding it, and takes the rest of the word for the next value.
 * That must not happen before a list's end, or the count and indices that it reads are not those that were checked. */
static bool assimp_reads_whole(const ply_type *type, byte_span word)
{
    enum {
        MOST_WHOLE_DIGITS = 18
    };
    byte_span magnitude = span_after(word, type->names[0][0] != 'u' && span_starts_with(word, "-"));
    size_t digits = 0;
    while (digits < magnitude.size && isdigit(magnitude.data[digits]))
        digits++;
    if (digits > MOST_WHOLE_DIGITS) return false;
    return type->is_float ? span_take_number(&word, &(double){0}) : digits > 0 && digits == magnitude.size;
}

/* How many of an element's first properties need that check. */
static uint32_t count_fragile(const ply_walk *walk, const ply_element *element)
{
    uint32_t count = walk->header->encoding == PLY_TEXT ? element->property_count : 0;
    while (count > 0 && !element->properties[count - 1].count_type)
        count--;
    return count > 0 && ply_is_read(element) ? count : 0;
}

static bool assimp_reads_field(const ply_property *property, byte_span field)
{
    const ply_type *type = property->count_type ? property->count_type : property->type;
    for (byte_span word; (word = span_take_word(&field)).size > 0; type = property->type)
        if (!assimp_reads_whole(type, word)) return false;
    return true;
}

static bool walk_list(ply_walk *walk, const ply_element *element, const ply_property *list, byte_span *data)
{
    ply_encoding encoding = walk->header->encoding;
    bool is_face = span_is(element->name, "face");
    bool has_indices = is_face && strcmp(list->name, "vertex_indices") == 0;
    bool has_uvs = is_face && strcmp(list->name, "texcoord") == 0;
    if (encoding == PLY_TEXT && !is_face && data->size == 0) return true;
    double count;
    if (!take_value(encoding, list->count_type, data, &count) || count < 0 || count > (double)data->size) return false;
    if ((has_indices && count != 3) || (has_uvs && count != 6)) walk->has_polygons = true;
    for (size_t i = 0; i < (size_t)count; i++) {
        double value;
        if (!take_value(encoding, list->type, data, &value)) return false;
        if (has_indices && !(value >= 0 && value < walk->vertex_count))
            return LOAD_INVALID(walk->load, NULL, NULL, "a face names vertex %.0f, but there are %u", value,
                                walk->vertex_count);
        if (has_uvs && !ARRAY_PUSH(&walk->load->hooks, &walk->corner_uvs, (float)value)) return false;
    }
    return true;
}

/* Of a vertex's coordinate that the file holds more finely than a float does; otherwise OCHRE_NONE. */
static uint32_t fine_axis(const ply_walk *walk, const ply_element *element, const ply_property *property)
{
    const char *axis = property->name[1] ? NULL : strchr(AXES, property->name[0]);
    if (!axis || property->count_type || !property->type->is_float || !span_is(element->name, "vertex"))
        return OCHRE_NONE;
    bool is_fine = walk->header->encoding == PLY_TEXT || property->type->size == sizeof(double);
    return is_fine ? (uint32_t)(axis - AXES) : OCHRE_NONE;
}

/* `field` is the file's text or bytes for the value. */
static void copy_coordinate(ply_walk *walk, byte_span field, double value, uint32_t axis)
{
    float origin = (float[]){walk->origin.x, walk->origin.y, walk->origin.z}[axis];
    if (walk->header->encoding == PLY_TEXT) {
        draft_add_coordinate(&walk->copy, span_trim(field), origin);
        return;
    }
    uint64_t bits;
    uint8_t bytes[sizeof bits];
    memcpy(&bits, &(double){value - origin}, sizeof bits);
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[walk->header->encoding == PLY_BIG_ENDIAN ? sizeof bytes - 1 - i : i] = (uint8_t)(bits >> 8 * i);
    draft_add(&walk->copy, (byte_span){bytes, sizeof bytes});
}

static bool is_rewritten(const ply_walk *walk, const ply_element *element)
{
    return is_recentred(walk->origin) && span_is(element->name, "vertex");
}

/* Copies the item too, if it is rewritten. */
static bool walk_item(ply_walk *walk, const ply_element *element, byte_span *data)
{
    ply_encoding encoding = walk->header->encoding;
    bool copies = is_rewritten(walk, element);
    double point[3] = {0};
    bool has_point = false;
    uint32_t fragile = count_fragile(walk, element);
    for (uint32_t i = 0; i < element->property_count; i++) {
        const ply_property *property = &element->properties[i];
        uint32_t axis = fine_axis(walk, element, property);
        byte_span field = *data;
        bool is_coordinate = axis != OCHRE_NONE && take_value(encoding, property->type, data, &point[axis]);
        bool is_whole = is_coordinate || (property->count_type ? walk_list(walk, element, property, data)
                                                               : skip_value(encoding, property->type, data));
        if (!is_whole) return false;
        has_point |= is_coordinate;
        field.size -= data->size;
        if (i < fragile && !assimp_reads_field(property, field)) return false;
        if (copies && is_coordinate) copy_coordinate(walk, field, point[axis], axis);
        if (copies && !is_coordinate) draft_add(&walk->copy, field);
    }
    if (copies && encoding == PLY_TEXT) draft_add(&walk->copy, span_of("\n"));
    if (has_point) scatter_add(&walk->vertices, ochre_dv3(point[0], point[1], point[2]));
    return true;
}

static byte_span take_filled_line(byte_span *text)
{
    byte_span line = span_take_line(text);
    while (line.size == 0 && text->size > 0)
        line = span_take_line(text);
    return line;
}

static bool walk_element(ply_walk *walk, const ply_element *element)
{
    bool is_text = walk->header->encoding == PLY_TEXT;
    bool copies = ply_is_read(element) && !is_rewritten(walk, element);
    byte_span start = walk->rest;
    if (span_is(element->name, "vertex")) walk->vertex_count = element->count;
    for (uint32_t i = 0; element->property_count > 0 && i < element->count; i++) {
        byte_span line = is_text ? take_filled_line(&walk->rest) : walk->rest;
        if (is_text && copies) draft_add_line(&walk->copy, line);
        if (line.size == 0 || !walk_item(walk, element, is_text ? &line : &walk->rest))
            return LOAD_INVALID(walk->load, NULL, NULL, "it is cut short or damaged at %s %u of %u",
                                import_text(walk->load, element->name), i + 1, element->count);
    }
    if (!is_text && copies) draft_add(&walk->copy, span_first(start, start.size - walk->rest.size));
    return true;
}

static bool import_walked(asset_builder *builder, const ply_walk *walk)
{
    const ply_header *header = walk->header;
    if (walk->vertex_count == 0) return LOAD_INVALID(walk->load, NULL, NULL, "the PLY file holds no vertices");
    dialect dialect = {"PLY", .has_no_up = true, .origin = walk->origin, .has_splat_colors = header->has_splats};
    if (header->texture.size > 0) dialect.texture = import_text(walk->load, header->texture);
    if (header->has_splats) loader_warn(walk->load, NULL, NULL, "its Gaussian splats are drawn as points");
    if (walk->corner_uvs.count > 0 && walk->has_polygons)
        loader_warn(walk->load, NULL, NULL, "the UVs of its faces are ignored, since not all are triangles with UVs");
    else {
        dialect.corner_uvs = (const ochre_vec2 *)walk->corner_uvs.items;
        dialect.corner_count = walk->corner_uvs.count / 2;
    }
    return import_run(builder, &(importer_job){draft_file(&walk->copy, "model.ply")}, dialect);
}

static void walk_file(ply_walk *walk, byte_span data)
{
    walk->rest = data;
    walk->copy.size = walk->corner_uvs.count = 0;
    ply_write_header(walk->header, &walk->copy);
    for (uint32_t i = 0; i < walk->header->element_count && loader_ok(walk->load); i++)
        walk_element(walk, &walk->header->elements[i]);
}

bool ply_read(asset_builder *builder, byte_span file)
{
    loader *load = builder->load;
    ply_header *header = SCRATCH(load, NULL, ply_header, 1);
    if (!header || !check_narrow_text(load, file) || !ply_take_header(load, &file, header)) return false;

    ply_walk walk = {load, header, .copy = {load}};
    walk_file(&walk, file);
    walk.origin = scatter_origin(&walk.vertices);
    if (is_recentred(walk.origin)) walk_file(&walk, file);
    bool read = loader_ok(load) && import_walked(builder, &walk);
    memory_free(&load->hooks, walk.corner_uvs.items);
    draft_free(&walk.copy);
    return read;
}
