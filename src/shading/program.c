#include "shading/program.h"

#include "base/common.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/material_table.h"
#include "base/memory.h"
#include "base/report.h"
#include "shaders.h"
#include "shading/glsl_names.h"
#include "shading/spirv.h"

#include <string.h>

enum {
    IN_COMPUTE = 1 << OCHRE_RASTER_COMPUTE,
    IN_HYBRID = 1 << OCHRE_RASTER_HYBRID,
    IN_HARDWARE = 1 << OCHRE_RASTER_HARDWARE,
    IN_ALL = IN_COMPUTE | IN_HYBRID | IN_HARDWARE,
    ANY_FUNCTION = PROGRAM_VERTEX | PROGRAM_SURFACE | PROGRAM_FINISH,
    ALL_ENTRIES = (1 << PROGRAM_ENTRY_COUNT) - 1,
};

/* An entry point is compiled at once in these raster modes, for a program with one of these functions. */
static const struct {
    const gpu_code *built_in;
    uint32_t modes, functions;
} entries[PROGRAM_ENTRY_COUNT] = {
    {&shader_surface_comp, IN_ALL, ANY_FUNCTION},
    {&shader_finish_comp, IN_ALL, PROGRAM_FINISH},
    {&shader_raster_meshlets_comp, IN_COMPUTE | IN_HYBRID, PROGRAM_VERTEX},
    {&shader_raster_tiles_comp, IN_COMPUTE | IN_HYBRID, PROGRAM_VERTEX},
    {&shader_raster_filter_comp, IN_HARDWARE, PROGRAM_VERTEX},
    {&shader_raster_vert, IN_HYBRID | IN_HARDWARE, PROGRAM_VERTEX},
    {&shader_raster_frag},
    {&shader_raster_narrow_frag},
    {&shader_raster_weigh_comp},
    {&shader_raster_weigh_frag},
    {&shader_fragments_custom_comp},
    {&shader_move_triangles_comp},
    {&shader_ray_holes_comp},
    {&shader_path_shade_comp},
    {&shader_bounce_shade_comp},
    {&shader_sway_comp},
    {&shader_attachments_transparent_comp},
};

/* In the order of the PROGRAM_ bits. */
static const char *const trait_names[] = {"ochre_move_vertex", "ochre_edit_surface", "ochre_finish_color",
                                          "OCHRE_UNIFORMS"};
static const char *const trait_defines[] = {"OCHRE_HAS_VERTEX", "OCHRE_HAS_SURFACE", "OCHRE_HAS_FINISH",
                                            "OCHRE_HAS_UNIFORMS"};

/* A compiled file is this, the label, the text, and then each entry point's SPIR-V. A version with another stamp
 * relies on nothing after the text. */
typedef struct file_header {
    char magic[8];
    uint64_t checksum; /* of all after the header */
    uint64_t stamp;
    uint32_t label_size, text_size;
} file_header;

typedef struct file_table {
    uint32_t traits;
    uint32_t sizes[PROGRAM_ENTRY_COUNT];
} file_table;

static const char magic[8] = "\x89OCHRESH";

static const gpu *if_it_wants_optimising(const gpu *gpu)
{
    return OCHRE_SHADERC && gpu && gpu_get_traits(gpu)->wants_optimised_code ? gpu : NULL;
}

static ochre_result compile(const ochre_hooks *hooks, program *program, uint32_t wanted)
{
    glsl_source source = {program->label, program->text, {"OCHRE_CUSTOM"}, program->optimised_for};
    for (uint32_t i = 0; i < COUNT_OF(trait_defines); i++)
        if (program->traits >> i & 1) source.defines[1 + i] = trait_defines[i];
    if (program->built_in) source.defines[1 + COUNT_OF(trait_defines)] = program->built_in->define;
    const gpu_code *built_in[PROGRAM_ENTRY_COUNT];
    uint32_t places[PROGRAM_ENTRY_COUNT];
    uint32_t count = 0;
    for (uint32_t i = 0; i < PROGRAM_ENTRY_COUNT; i++) {
        if (!(wanted >> i & 1) || program->codes[i]) continue;
        built_in[count] = entries[i].built_in;
        places[count++] = i;
    }
    if (count == 0) return OCHRE_OK;
    gpu_code *codes[PROGRAM_ENTRY_COUNT];
    TRY(glsl_compile(hooks, &source, built_in, count, codes));
    for (uint32_t i = 0; i < count; i++)
        program->codes[places[i]] = codes[i];
    return OCHRE_OK;
}

static ochre_result find_written_fields(const ochre_hooks *hooks, program *program)
{
    static const char *const functions[] = {GLSL_PRIVATE_PREFIX, "ochre_edit_surface(", NULL};
#define SURFACE_FIELD(name, feature, field) [LOBE_##name] = (field),
    /* Metal is no lobe, but like transmission it decides what light gets through. */
    static const char *const fields[] = {[LOBE_NONE] = "metallic", MATERIAL_LOBES(SURFACE_FIELD) "layered", NULL};
    const uint32_t clearness_fields = 1u << LOBE_NONE | 1u << LOBE_TRANSMISSION;
    uint32_t written;
    /* The optimiser leaves neither functions nor names. */
    struct program plain = *program;
    plain.optimised_for = NULL;
    if (program->optimised_for) plain.codes[0] = NULL;
    TRY(compile(hooks, &plain, 1));
    ochre_result result = spirv_find_writes(hooks, plain.codes[0], functions, "ochre_surface", fields, &written);
    if (program->optimised_for) glsl_free(hooks, NULL, plain.codes[0]);
    TRY(result);
    program->traits |=
        (written & clearness_fields ? PROGRAM_TRANSMISSION : 0) | (written & ~clearness_fields ? PROGRAM_LOBES : 0);
    return OCHRE_OK;
}

static ochre_result read_text(const ochre_hooks *hooks, const char *label, size_t label_size, const char *text,
                              size_t size, program *out)
{
    if (size > GLSL_MAX_SOURCE_BYTES)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "%.*s: a shader cannot be longer than %d bytes", (int)label_size, label,
                    GLSL_MAX_SOURCE_BYTES);
    out->label = NEW(hooks, char, label_size + 1);
    if (out->label) out->text = NEW(hooks, char, size + 1);
    if (!out->text) return OCHRE_ERROR_MEMORY;
    memcpy(out->label, label, label_size);
    memcpy(out->text, text, size);
    /* sizeof a string counts its final zero. */
    if (strlen(out->text) + 1 < size)
        return FAIL(hooks, OCHRE_ERROR_FORMAT, "%s: is neither GLSL in UTF-8 nor a compiled shader", out->label);
    return OCHRE_OK;
}

static ochre_result read_codes(const ochre_hooks *hooks, const char *label, const char *bytes, size_t size,
                               program *out)
{
    file_table table = {0};
    memcpy(&table, bytes, MIN(size, sizeof table));
    out->traits = table.traits;
    size_t at = sizeof table;
    for (uint32_t i = 0; i < PROGRAM_ENTRY_COUNT; at += table.sizes[i++]) {
        if (table.sizes[i] == 0 || at + table.sizes[i] > size)
            return FAIL(hooks, OCHRE_ERROR_FORMAT, "%s: the compiled shader lacks part of its code", label);
        out->codes[i] = glsl_adopt(hooks, entries[i].built_in->name, bytes + at, table.sizes[i]);
        if (!out->codes[i]) return OCHRE_ERROR_MEMORY;
    }
    return OCHRE_OK;
}

static ochre_result read_compiled(const ochre_hooks *hooks, const char *label, const char *bytes, size_t size,
                                  program *out)
{
    file_header header = {0};
    memcpy(&header, bytes, MIN(size, sizeof header));
    size_t text_end = sizeof header + (size_t)header.label_size + header.text_size;
    if (text_end > size || header.checksum != hash_bytes(0, bytes + sizeof header, size - sizeof header))
        return FAIL(hooks, OCHRE_ERROR_FORMAT, "%s: the compiled shader is damaged or cut short", label);
    TRY(read_text(hooks, bytes + sizeof header, header.label_size, bytes + text_end - header.text_size,
                  header.text_size, out));
    if (header.stamp == glsl_stamp && !out->optimised_for)
        return read_codes(hooks, label, bytes + text_end, size - text_end, out);
    if (OCHRE_SHADERC) return OCHRE_OK;
    return FAIL(hooks, OCHRE_ERROR_UNSUPPORTED,
                "%s: was compiled for another version of Ochre; run this version's 'ochre shader' on its source",
                label);
}

static ochre_result read_program(const ochre_hooks *hooks, const ochre_shader_desc *desc, program *out)
{
    const char *label = desc->label ? desc->label : "shader";
    if (!desc->source) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: the source is null", label);
    size_t size = desc->size ? desc->size : strlen(desc->source);
    if (size >= sizeof magic && memcmp(desc->source, magic, sizeof magic) == 0)
        TRY(read_compiled(hooks, label, desc->source, size, out));
    else
        TRY(read_text(hooks, label, strlen(label), desc->source, size, out));
    if (out->traits) return OCHRE_OK;

    out->traits = glsl_find_names(out->text, trait_names, COUNT_OF(trait_names));

    return OCHRE_OK;
}

/* A syntax error can hide the functions, so it is looked for first. */
static ochre_result build(const ochre_hooks *hooks, const ochre_shader_desc *desc, program *program, uint32_t wanted,
                          const gpu *gpu)
{
    ochre_raster raster = gpu ? gpu_get_traits(gpu)->info.raster : OCHRE_RASTER_COMPUTE;
    program->optimised_for = if_it_wants_optimising(gpu);
    if (!desc) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "a shader's description is null");
    TRY(read_program(hooks, desc, program));
    bool was_compiled = program->codes[0] != NULL;
    for (uint32_t i = 0; i < PROGRAM_ENTRY_COUNT; i++)
        if (i == 0 || (entries[i].modes >> raster & 1 && entries[i].functions & program->traits)) wanted |= 1u << i;
    TRY(compile(hooks, program, wanted));
    if (!was_compiled && program->traits & PROGRAM_SURFACE) TRY(find_written_fields(hooks, program));
    if (program->traits & ANY_FUNCTION) return OCHRE_OK;
    return FAIL(hooks, OCHRE_ERROR_SHADER, "%s: defines none of %s, %s and %s", program->label, trait_names[0],
                trait_names[1], trait_names[2]);
}

static ochre_result keep_if_made(const ochre_hooks *hooks, ochre_result result, program **out)
{
    if (result == OCHRE_OK) return OCHRE_OK;
    program_destroy(hooks, NULL, *out);
    *out = NULL;
    return result;
}

ochre_result program_create(const ochre_hooks *hooks, const ochre_shader_desc *desc, const gpu *gpu,
                            const program *previous, program **out)
{
    uint32_t wanted = 0;
    for (uint32_t i = 0; previous && i < PROGRAM_ENTRY_COUNT; i++)
        wanted |= (uint32_t)(previous->codes[i] != NULL) << i;
    *out = NEW(hooks, program, 1);
    return keep_if_made(hooks, *out ? build(hooks, desc, *out, wanted, gpu) : OCHRE_ERROR_MEMORY, out);
}

static ochre_result read_built_in(const ochre_hooks *hooks, const built_in_program *built_in, const gpu *gpu,
                                  program *out)
{
    *out = (program){.built_in = built_in, .optimised_for = if_it_wants_optimising(gpu), .traits = built_in->traits};
    TRY(read_text(hooks, built_in->define, strlen(built_in->define), "", 0, out));
    for (const gpu_code *code = built_in->codes; code < built_in->codes + PROGRAM_ENTRY_COUNT && code->name; code++)
        for (uint32_t i = 0; i < PROGRAM_ENTRY_COUNT; i++) {
            if (strcmp(code->name, entries[i].built_in->name) != 0) continue;
            out->codes[i] = glsl_adopt(hooks, code->name, code->words, code->size);
            if (!out->codes[i]) return OCHRE_ERROR_MEMORY;
        }
    return OCHRE_OK;
}

ochre_result program_from_built_in(const ochre_hooks *hooks, const built_in_program *built_in, const gpu *gpu,
                                   program **out)
{
    *out = NEW(hooks, program, 1);
    return keep_if_made(hooks, *out ? read_built_in(hooks, built_in, gpu, *out) : OCHRE_ERROR_MEMORY, out);
}

void program_destroy(const ochre_hooks *hooks, gpu *gpu, program *program)
{
    if (!program) return;
    for (uint32_t i = 0; i < PROGRAM_ENTRY_COUNT; i++)
        glsl_free(hooks, gpu, program->codes[i]);
    memory_free(hooks, program->label);
    memory_free(hooks, program->text);
    memory_free(hooks, program);
}

ochre_result program_select(const ochre_hooks *hooks, program *program, const gpu_code **code)
{
    for (uint32_t i = 0; i < PROGRAM_ENTRY_COUNT; i++) {
        if (entries[i].built_in != *code || program->failed >> i & 1) continue;
        ochre_result result = compile(hooks, program, 1u << i);
        if (result == OCHRE_OK) *code = program->codes[i];
        if (result == OCHRE_ERROR_SHADER) program->failed |= 1u << i;
        return result;
    }
    return OCHRE_OK;
}

static char *append(char *at, const void *bytes, size_t size)
{
    return (char *)memcpy(at, bytes, size) + size;
}

static ochre_result write_compiled(const ochre_hooks *hooks, const program *program, const char *path)
{
    file_header header = {.stamp = glsl_stamp,
                          .label_size = (uint32_t)strlen(program->label),
                          .text_size = (uint32_t)strlen(program->text)};
    memcpy(header.magic, magic, sizeof magic);
    file_table table = {program->traits};
    size_t size = sizeof header + header.label_size + header.text_size + sizeof table;
    for (uint32_t i = 0; i < PROGRAM_ENTRY_COUNT; i++) {
        table.sizes[i] = (uint32_t)program->codes[i]->size;
        size += table.sizes[i];
    }
    char *bytes = NEW(hooks, char, size);
    if (!bytes) return OCHRE_ERROR_MEMORY;
    char *at = append(bytes + sizeof header, program->label, header.label_size);
    at = append(at, program->text, header.text_size);
    at = append(at, &table, sizeof table);
    for (uint32_t i = 0; i < PROGRAM_ENTRY_COUNT; i++)
        at = append(at, program->codes[i]->words, table.sizes[i]);
    header.checksum = hash_bytes(0, bytes + sizeof header, size - sizeof header);
    append(bytes, &header, sizeof header);
    ochre_result result = file_write(hooks, path, bytes, size);
    memory_free(hooks, bytes);
    return result;
}

ochre_result ochre_shader_compile(const ochre_hooks *hooks, const char *path, const char *output_path)
{
    file_bytes file;
    TRY(file_read(hooks, path, &file));
    program *program;
    ochre_result result = program_create(hooks, &(ochre_shader_desc){path, file.data, file.size}, NULL, NULL, &program);
    if (result == OCHRE_OK) result = compile(hooks, program, ALL_ENTRIES);
    if (result == OCHRE_OK) result = write_compiled(hooks, program, output_path);
    program_destroy(hooks, NULL, program);
    memory_free(hooks, file.data);
    return result;
}
