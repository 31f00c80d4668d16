#include "shading/shader.h"

#include "base/file.h"
#include "base/hash.h"
#include "resources/context.h"

#include <math.h>
#include <ochre/post.h>
#include <string.h>

_Static_assert(OCHRE_MAX_SHADERS + 1 == MAX_SHADERS, "slot zero stands for none");

const gpu_code *shader_code(resources *resources, uint32_t slot, const gpu_code *built_in)
{
    program *program = resources->shaders.slots[slot].current;
    if (program) resources_check(resources, program_select(resources->hooks, program, &built_in));
    return built_in;
}

uint64_t shader_fingerprint(const resources *resources, uint32_t slot, float time)
{
    const program *program = resources->shaders.slots[slot].current;
    if (!program) return 0;
    uint64_t hash = hash_bytes(slot, program->text, strlen(program->text));
    return strstr(program->text, "ochre_time") ? hash_bytes(hash, &time, sizeof time) : hash;
}

void shaders_settle(ochre_context *gfx)
{
    for (uint32_t i = 1; i < MAX_SHADERS; i++) {
        shader_slot *slot = &gfx->resources.shaders.slots[i];
        if (!slot->is_stale) continue;
        program_destroy(&gfx->hooks, gfx->gpu, slot->current);
        *slot = (shader_slot){slot->next, slot->next ? slot->next->traits : 0};
        materials_follow_shader(gfx, i);
    }
}

static void replace_program(ochre_context *gfx, uint32_t index, program *next)
{
    shader_slot *slot = &gfx->resources.shaders.slots[index];
    program_destroy(&gfx->hooks, gfx->gpu, slot->next);
    slot->next = next;
    slot->is_stale = true;
    if (resources_next_batch(&gfx->resources) == 0) shaders_settle(gfx);
}

/* Takes the program, even on failure. */
static ochre_result add_shader(ochre_context *gfx, program *program, const char *label, ochre_shader *out)
{
    uint32_t slot = 1;
    while (slot < MAX_SHADERS && gfx->resources.shaders.slots[slot].current)
        slot++;
    shader *shader =
        slot < MAX_SHADERS ? pool_add_labelled(&gfx->resources.shaders.handles, sizeof *shader, label, &out->id) : NULL;
    if (shader) {
        shader->slot = slot;
        gfx->resources.shaders.slots[slot] = (shader_slot){program, program->traits};
        return OCHRE_OK;
    }
    program_destroy(&gfx->hooks, NULL, program);
    if (slot < MAX_SHADERS) return OCHRE_ERROR_MEMORY;
    return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "there cannot be more than %d shaders", OCHRE_MAX_SHADERS);
}

ochre_result ochre_shader_create(ochre_context *gfx, const ochre_shader_desc *desc, ochre_shader *out)
{
    *out = (ochre_shader){0};
    program *program;
    TRY(program_create(&gfx->hooks, desc, gfx->gpu, NULL, &program));
    return add_shader(gfx, program, desc->label, out);
}

ochre_result shader_built_in(ochre_context *gfx, const built_in_program *built_in, ochre_shader *out)
{
    for (uint32_t i = 0; i < gfx->resources.shaders.handles.slots.count; i++) {
        out->id = pool_id_at(&gfx->resources.shaders.handles, i);
        const program *held = gfx->resources.shaders.slots[shader_slot_of(&gfx->resources, *out)].current;
        if (held && held->built_in == built_in) return OCHRE_OK;
    }
    program *program;
    TRY(program_from_built_in(&gfx->hooks, built_in, gfx->gpu, &program));
    TRY(add_shader(gfx, program, NULL, out));
    pool_hide(&gfx->resources.shaders.handles, out->id);
    return OCHRE_OK;
}

ochre_result ochre_shader_load(ochre_context *gfx, const char *path, ochre_shader *out)
{
    *out = (ochre_shader){0};
    file_bytes file;
    TRY(file_read(&gfx->hooks, path, &file));
    char *kept_path = memory_duplicate_string(&gfx->hooks, path);
    ochre_result result = OCHRE_ERROR_MEMORY;
    if (kept_path) result = ochre_shader_create(gfx, &(ochre_shader_desc){path, file.data, file.size}, out);
    shader *shader = pool_get(&gfx->resources.shaders.handles, out->id);
    if (shader) {
        shader->path = kept_path;
        shader->file_hash = hash_bytes(0, file.data, file.size);
    } else {
        memory_free(&gfx->hooks, kept_path);
    }
    memory_free(&gfx->hooks, file.data);
    return result;
}

ochre_result ochre_shader_update(ochre_context *gfx, ochre_shader handle, const ochre_shader_desc *desc)
{
    uint32_t slot = shader_slot_of(&gfx->resources, handle);
    if (!slot) return fail_stale(gfx, __func__, "shader");
    program *next;
    TRY(program_create(&gfx->hooks, desc, gfx->gpu, gfx->resources.shaders.slots[slot].current, &next));
    replace_program(gfx, slot, next);
    return OCHRE_OK;
}

ochre_result ochre_shader_reload(ochre_context *gfx, ochre_shader handle)
{
    shader *shader = pool_get(&gfx->resources.shaders.handles, handle.id);
    if (!shader) return fail_stale(gfx, __func__, "shader");
    if (!shader->path) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the shader has no file", __func__);
    file_bytes file;
    TRY(file_read(&gfx->hooks, shader->path, &file));
    uint64_t hash = hash_bytes(0, file.data, file.size);
    ochre_result result = OCHRE_OK;
    if (hash != shader->file_hash)
        result = ochre_shader_update(gfx, handle, &(ochre_shader_desc){shader->path, file.data, file.size});
    if (result != OCHRE_ERROR_MEMORY) shader->file_hash = hash;
    memory_free(&gfx->hooks, file.data);
    return result;
}

void ochre_shader_destroy(ochre_context *gfx, ochre_shader handle)
{
    shader *shader = pool_get(&gfx->resources.shaders.handles, handle.id);
    if (!shader) return;
    uint32_t slot = shader->slot;
    memory_free(&gfx->hooks, shader->path);
    pool_remove(&gfx->resources.shaders.handles, handle.id);
    replace_program(gfx, slot, NULL);
}

void shaders_destroy(ochre_context *gfx)
{
    DESTROY_ALL(gfx, &gfx->resources.shaders.handles, shader);
    DESTROY_ALL(gfx, &gfx->resources.effect_shaders, effect_shader);
    shaders_settle(gfx);
}
