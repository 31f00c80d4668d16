#include "formats/assimp/ply_header.h"

#include "formats/assimp/import.h"

static const char *const ENCODINGS[] = {"ascii", "binary_little_endian", "binary_big_endian"};

static const ply_type TYPES[] = {
    {{"char", "int8"}, 1}, {{"uchar", "uint8"}, 1}, {{"short", "int16"}, 2},         {{"ushort", "uint16"}, 2},
    {{"int", "int32"}, 4}, {{"uint", "uint32"}, 4}, {{"float", "float32"}, 4, true}, {{"double", "float64"}, 8, true},
};

/* Each is followed by its other spellings. */
static const char *const NAMES[][4] = {
    {"x"},
    {"y"},
    {"z"},
    {"nx", "normal_x"},
    {"ny", "normal_y"},
    {"nz", "normal_z"},
    {"red", "r", "diffuse_red", "f_dc_0"},
    {"green", "g", "diffuse_green", "f_dc_1"},
    {"blue", "b", "diffuse_blue", "f_dc_2"},
    {"u", "s", "texture_u", "tx"},
    {"v", "t", "texture_v", "ty"},
    {"vertex_indices", "vertex_index"},
    {"texcoord"},
};

static const ply_type *type_of(byte_span word)
{
    for (const ply_type *type = TYPES; type < TYPES + COUNT_OF(TYPES); type++)
        if (span_is(word, type->names[0]) || span_is(word, type->names[1])) return type;
    return NULL;
}

static const char *name_of(byte_span word)
{
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        for (size_t k = 0; k < COUNT_OF(NAMES[i]) && NAMES[i][k]; k++)
            if (span_is(word, NAMES[i][k])) return NAMES[i][0];
    return "other";
}

static bool read_property(ply_header *header, byte_span line)
{
    if (header->element_count == 0 || header->property_count == PLY_MAX_PROPERTIES) return false;
    ply_property *property = &header->properties[header->property_count++];
    header->elements[header->element_count - 1].property_count++;
    byte_span word = span_take_word(&line);
    if (span_is(word, "list")) {
        property->count_type = type_of(span_take_word(&line));
        if (!property->count_type || property->count_type->is_float) return false;
        word = span_take_word(&line);
    }
    property->type = type_of(word);
    word = span_take_word(&line);
    property->name = name_of(word);
    if (strcmp(property->name, "red") == 0) header->has_splats = span_is(word, "f_dc_0");
    return property->type != NULL;
}

static bool read_element(ply_header *header, byte_span line)
{
    byte_span name = span_take_word(&line);
    double count;
    if (header->element_count == PLY_MAX_ELEMENTS || !span_take_number(&line, &count) || count < 0 || count > INT32_MAX)
        return false;
    header->elements[header->element_count++] =
        (ply_element){name, (uint32_t)count, header->properties + header->property_count};
    return true;
}

static bool read_encoding(ply_header *header, byte_span word)
{
    header->encoding = (ply_encoding)span_which(word, ENCODINGS, COUNT_OF(ENCODINGS));
    return header->encoding < COUNT_OF(ENCODINGS);
}

static bool read_line(ply_header *header, byte_span line)
{
    byte_span keyword = span_take_word(&line);
    if (span_is(keyword, "format")) return read_encoding(header, span_take_word(&line));
    if (span_is(keyword, "element")) return read_element(header, line);
    if (span_is(keyword, "property")) return read_property(header, line);
    if (span_is(keyword, "comment") && span_is(span_take_word(&line), "TextureFile") && header->texture.size == 0)
        header->texture = span_trim(line);
    return true;
}

bool ply_take_header(loader *load, byte_span *file, ply_header *out)
{
    while (file->size > 0) {
        byte_span line = span_take_line(file);
        if (span_is(line, "end_header")) return true;
        if (!read_line(out, line))
            return LOAD_INVALID(load, NULL, NULL, "this line of its header cannot be read: %s",
                                import_text(load, span_first(line, 80)));
    }
    return LOAD_INVALID(load, NULL, NULL, "it is cut short, or is not PLY: it has no \"end_header\"");
}

static const char *name_for_assimp(const ply_element *element)
{
    static const char *const READ[] = {"vertex", "face", "tristrips"};
    size_t index = span_which(element->name, READ, COUNT_OF(READ));
    return index < COUNT_OF(READ) ? READ[index] : NULL;
}

bool ply_is_read(const ply_element *element)
{
    return element->count > 0 && element->property_count > 0 && name_for_assimp(element);
}

void ply_write_header(const ply_header *header, draft *out)
{
    draft_print(out, "ply\nformat %s 1.0\n", ENCODINGS[header->encoding]);
    for (const ply_element *element = header->elements; element < header->elements + header->element_count; element++) {
        if (!ply_is_read(element)) continue;
        draft_print(out, "element %s %u\n", name_for_assimp(element), element->count);
        for (uint32_t i = 0; i < element->property_count; i++) {
            const ply_property *property = &element->properties[i];
            draft_print(out, "property ");
            if (property->count_type) draft_print(out, "list %s ", property->count_type->names[0]);
            /* assimp would write these past a face that is not a triangle; they reach the mesh another way. */
            bool is_withheld = strcmp(property->name, "texcoord") == 0;
            draft_print(out, "%s %s\n", property->type->names[0], is_withheld ? "other" : property->name);
        }
    }
    draft_print(out, "end_header\n");
}
