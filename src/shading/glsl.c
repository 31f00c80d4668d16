#include "shading/glsl.h"

#include "base/common.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/report.h"
#include "shading/glsl_names.h"

#include <stdio.h>
#include <string.h>

gpu_code *glsl_adopt(const ochre_hooks *hooks, const char *name, const void *words, size_t size)
{
    gpu_code *code = memory_allocate(hooks, 1, sizeof *code + size);
    if (code) *code = (gpu_code){name, memcpy(code + 1, words, size), size};
    return code;
}

void glsl_free(const ochre_hooks *hooks, gpu *gpu, gpu_code *code)
{
    if (gpu && code) gpu_forget_code(gpu, code);
    memory_free(hooks, code);
}

#if OCHRE_SHADERC
#include <shaderc/shaderc.h>

#define USER_PATH "user.glsl"

enum {
    MAX_PATH = 256,
    MAX_INCLUDE_DEPTH = 32,
    MAX_CACHE_FILES = 2048,
};

typedef struct compilation {
    shaderc_compiler_t compiler;
    const glsl_source *source;
    const char *private_text;
    const gpu_code *const *entries;
    shaderc_compilation_result_t results[GLSL_MAX_ENTRIES];
    file_bytes cached[GLSL_MAX_ENTRIES]; /* in place of a result */
} compilation;

/* Includes nest, so one result for each depth is enough. */
typedef struct includer {
    const char *user_text;
    shaderc_include_result results[MAX_INCLUDE_DEPTH];
} includer;

static const char *without_byte_order_mark(const char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

/* Looks in the folder of `neighbour`. */
static const glsl_file *find_file(const char *neighbour, const char *name)
{
    const char *slash = strrchr(neighbour, '/');
    char path[MAX_PATH];
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - neighbour) : 0, neighbour, name);
    for (const glsl_file *file = glsl_files; file->path; file++)
        if (strcmp(file->path, path) == 0) return file;
    return NULL;
}

static shaderc_include_result *include(void *user, const char *name, int type, const char *includer_path, size_t depth)
{
    (void)type;
    includer *files = user;
    const glsl_file users = {USER_PATH, files->user_text};
    const glsl_file refusal = {"", "a shader must be one file"};
    const glsl_file *file = find_file(includer_path, name);
    if (!file) file = strcmp(name, USER_PATH) == 0 ? &users : find_file("", name);
    if (!file || strcmp(includer_path, USER_PATH) == 0) file = &refusal;
    shaderc_include_result *result = &files->results[depth % MAX_INCLUDE_DEPTH];
    *result = (shaderc_include_result){file->path, strlen(file->path), file->text, strlen(file->text)};
    return result;
}

static void release_include(void *user, shaderc_include_result *result)
{
    (void)user;
    (void)result;
}

static shaderc_shader_kind stage_of(const char *name)
{
    if (strstr(name, ".vert")) return shaderc_vertex_shader;
    return strstr(name, ".frag") ? shaderc_fragment_shader : shaderc_compute_shader;
}

/* No two entry points have one name. */
static const glsl_file *find_entry(const char *name)
{
    const glsl_file *file = glsl_files;
    while (strcmp(strrchr(file->path, '/') + 1, name) != 0)
        file++;
    return file;
}

static gpu_cache_name cache_name(const compilation *job, uint32_t index)
{
    const char *entry = job->entries[index]->name;
    uint64_t key =
        hash_bytes(hash_bytes(glsl_stamp, entry, strlen(entry)), job->private_text, strlen(job->private_text));
    for (uint32_t i = 0; i < GLSL_MAX_DEFINES; i++) {
        const char *name = job->source->defines[i];
        if (name) key = hash_bytes(key, name, strlen(name));
    }
    return (gpu_cache_name){"shader", key % MAX_CACHE_FILES, key};
}

static void compile_entry(void *user, uint32_t index)
{
    compilation *job = user;
    const gpu *optimised_for = job->source->optimised_for;
    if (optimised_for) job->cached[index] = gpu_cache_read(optimised_for, cache_name(job, index));
    if (job->cached[index].data) return;
    const glsl_file *entry = find_entry(job->entries[index]->name);
    includer files = {.user_text = job->private_text};
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    if (!options) return;
    shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_3);
    /* The optimiser takes 15 times as long as all the rest, and most drivers do its work faster. */
    shaderc_compile_options_set_optimization_level(options, optimised_for ? shaderc_optimization_level_performance
                                                                          : shaderc_optimization_level_zero);
    shaderc_compile_options_set_suppress_warnings(options);
    shaderc_compile_options_set_include_callbacks(options, include, release_include, &files);
    for (uint32_t i = 0; i < GLSL_MAX_DEFINES; i++) {
        const char *name = job->source->defines[i];
        if (name) shaderc_compile_options_add_macro_definition(options, name, strlen(name), NULL, 0);
    }
    job->results[index] = shaderc_compile_into_spv(job->compiler, entry->text, strlen(entry->text),
                                                   stage_of(entry->path), entry->path, "main", options);
    shaderc_compile_options_release(options);
}

static bool take(const char **text, const char *prefix)
{
    size_t length = strlen(prefix);
    bool found = strncmp(*text, prefix, length) == 0;
    if (found) *text += length;
    return found;
}

/* Gives the user back their own names for the file and for what it declares. */
static ochre_result report_errors(const ochre_hooks *hooks, const char *label, const char *errors)
{
    char text[REPORT_MAX_LENGTH];
    size_t length = 0;
    if (strncmp(errors, USER_PATH, strlen(USER_PATH)) != 0) length = (size_t)snprintf(text, sizeof text, "%s: ", label);
    while (*errors && length + 1 < sizeof text) {
        if (take(&errors, USER_PATH))
            length += (size_t)snprintf(text + length, sizeof text - length, "%s", label);
        else if (!take(&errors, GLSL_PRIVATE_PREFIX))
            text[length++] = *errors++;
    }
    length = MIN(length, sizeof text - 1);
    while (length && text[length - 1] == '\n')
        length--;
    return FAIL(hooks, OCHRE_ERROR_SHADER, "%.*s", (int)length, text);
}

static ochre_result collect(const ochre_hooks *hooks, const compilation *job, uint32_t index, gpu_code **out)
{
    file_bytes cached = job->cached[index];
    if (cached.data) {
        *out = glsl_adopt(hooks, job->entries[index]->name, cached.data, cached.size);
        return *out ? OCHRE_OK : OCHRE_ERROR_MEMORY;
    }
    shaderc_compilation_result_t result = job->results[index];
    if (!result) return FAIL(hooks, OCHRE_ERROR_MEMORY, "%s: the compiler ran out of memory", job->source->label);
    if (shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success)
        return report_errors(hooks, job->source->label, shaderc_result_get_error_message(result));
    *out = glsl_adopt(hooks, job->entries[index]->name, shaderc_result_get_bytes(result),
                      shaderc_result_get_length(result));
    if (!*out) return OCHRE_ERROR_MEMORY;
    if (job->source->optimised_for)
        gpu_cache_write(job->source->optimised_for, cache_name(job, index), (*out)->words, (*out)->size);
    return OCHRE_OK;
}

ochre_result glsl_compile(const ochre_hooks *hooks, const glsl_source *source, const gpu_code *const *entries,
                          uint32_t count, gpu_code **out)
{
    for (uint32_t i = 0; i < count; i++)
        out[i] = NULL;
    if (strlen(source->text) > GLSL_MAX_SOURCE_BYTES)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "%s: a shader cannot be longer than %d bytes", source->label,
                    GLSL_MAX_SOURCE_BYTES);
    char *private_text = glsl_make_private(hooks, without_byte_order_mark(source->text));
    if (!private_text) return OCHRE_ERROR_MEMORY;
    compilation job = {shaderc_compiler_initialize(), source, private_text, entries};
    if (job.compiler) parallel_for(hooks, count, compile_entry, &job);

    ochre_result result = OCHRE_OK;
    for (uint32_t i = 0; i < count; i++) {
        if (result == OCHRE_OK) result = collect(hooks, &job, i, &out[i]);
        shaderc_result_release(job.results[i]);
        memory_free(hooks, job.cached[i].data);
    }
    for (uint32_t i = 0; result != OCHRE_OK && i < count; i++) {
        glsl_free(hooks, NULL, out[i]);
        out[i] = NULL;
    }
    shaderc_compiler_release(job.compiler);
    memory_free(hooks, private_text);
    return result;
}

uint32_t glsl_find_names(const char *text, const char *const *names, uint32_t count)
{
    text = without_byte_order_mark(text);
    shaderc_compiler_t compiler = shaderc_compiler_initialize();
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compilation_result_t result = NULL;
    if (compiler && options) {
        shaderc_compile_options_set_forced_version_profile(options, 460, shaderc_profile_core);
        result = shaderc_compile_into_preprocessed_text(compiler, text, strlen(text), shaderc_compute_shader, USER_PATH,
                                                        "main", options);
    }
    /* Otherwise compiling will say what is wrong. */
    if (result && shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success)
        text = shaderc_result_get_bytes(result);
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found |= (uint32_t)glsl_declares(text, names[i]) << i;
    shaderc_result_release(result);
    shaderc_compile_options_release(options);
    shaderc_compiler_release(compiler);
    return found;
}

#else

ochre_result glsl_compile(const ochre_hooks *hooks, const glsl_source *source, const gpu_code *const *entries,
                          uint32_t count, gpu_code **out)
{
    (void)entries;
    for (uint32_t i = 0; i < count; i++)
        out[i] = NULL;
    return FAIL(hooks, OCHRE_ERROR_UNSUPPORTED, "%s: this build cannot compile GLSL (OCHRE_SHADERC is off)",
                source->label);
}

uint32_t glsl_find_names(const char *text, const char *const *names, uint32_t count)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found |= (uint32_t)glsl_declares(text, names[i]) << i;
    return found;
}

#endif
