/* Selections, and copies between the user's arrays and the worlds' tables. */
#include "worlds/world_set.h"

#include "shaders.h"

#include <string.h>

/* Pictures come to the host in pieces of about this size. */
#define DOWNLOAD_BYTES (32u << 20)

enum {
    MOST_GRID_SIDE = 65535
};

void run_world_jobs(gpu *gpu, gpu_kernel kernel, uint32_t job_count, uint64_t steps, const void *args, size_t size)
{
    uint32_t rows = divide_up(job_count, WORLD_GRID_WIDTH);
    uint32_t height = rows / MOST_GRID_SIDE + 1;
    gpu_barrier(gpu);
    gpu_dispatch_long(gpu, kernel, (gpu_extent){MIN(job_count, WORLD_GRID_WIDTH), height, divide_up(rows, height)},
                      steps, args, size);
}

static ochre_result check_worlds(const ochre_hooks *hooks, const char *function, world_set *set,
                                 const ochre_world_selection *selection)
{
    uint32_t count = set->desc.world_count;
    if (!selection->worlds && selection->world_count > count)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: %u worlds were selected, and there are %u", function,
                    selection->world_count, count);
    if (selection->worlds) memset(set->marks, 0, divide_up(count, 64) * sizeof *set->marks);
    for (uint32_t i = 0; selection->worlds && i < selection->world_count; i++) {
        uint32_t world = selection->worlds[i];
        if (world >= count)
            return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: there is no world %u: the last is %u", function, world,
                        count - 1);
        if (set->marks[world / 64] >> world % 64 & 1)
            return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: world %u is selected twice", function, world);
        set->marks[world / 64] |= 1ull << world % 64;
    }
    return OCHRE_OK;
}

ochre_result selection_resolve(const ochre_context *gfx, const char *function, world_set *set, const world_table *table,
                               const ochre_world_selection *given, ochre_world_selection *out)
{
    *out = given ? *given : (ochre_world_selection){0};
    if (!out->worlds && !out->world_count) out->world_count = set->desc.world_count;
    TRY(check_worlds(&gfx->hooks, function, set, out));
    if (!table) return OCHRE_OK;
    uint64_t end = (uint64_t)out->first_slot + MAX(out->slot_count, 1);
    if (end > table->slot_count)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: there is no %s slot %llu: each world was made with %u",
                    function, table->noun, (unsigned long long)end - 1, table->slot_count);
    if (!out->slot_count) out->slot_count = table->slot_count - out->first_slot;
    return OCHRE_OK;
}

gpu_address selection_upload(gpu *gpu, const world_set *set, const ochre_world_selection *selection)
{
    if (!selection->worlds) return set->every_world;
    size_t size = selection->world_count * sizeof *selection->worlds;
    return gpu_scratch_upload(gpu, "selected worlds", selection->worlds, size)->address;
}

static world_copy_args describe_copy(table_part part, const ochre_world_selection *selection)
{
    const world_table *table = part.table;
    return (world_copy_args){
        .table = table->address + sizeof(uint32_t) * (selection->first_slot * table->record_words + part.first_word),
        .word_count = selection->world_count * selection->slot_count * part.words,
        .words = part.words,
        .slot_count = selection->slot_count,
        .array_slot_stride = part.words,
        .array_world_stride = selection->slot_count * part.words,
        .table_slot_stride = table->record_words,
        .table_world_stride = table->slot_count * table->record_words,
    };
}

static void run_copy(gpu *gpu, gpu_shared *shared, const world_copy_args *args)
{
    gpu_shared_take(gpu, shared);
    run_world_jobs(gpu, (gpu_kernel){&shader_world_copy_comp}, divide_up(args->word_count, WORLD_GROUP_SIZE), 0, args,
                   sizeof *args);
    gpu_shared_give(gpu, shared);
}

void *table_stage(gpu *gpu, const world_set *set, table_part part, const ochre_world_selection *selection, size_t count)
{
    world_copy_args args = describe_copy(part, selection);
    if (count <= selection->slot_count) args.array_world_stride = 0;
    if (count == 1) args.array_slot_stride = 0;
    size_t size = count * part.words * sizeof(uint32_t);
    args.selection = selection_upload(gpu, set, selection);
    args.array = gpu_scratch_buffer(gpu, "array for worlds", size)->address;
    void *staged = gpu_stage(gpu, args.array, size);
    run_copy(gpu, part.table == &set->poses ? set->shared : NULL, &args);
    return staged;
}

static ochre_result download(gpu *gpu, world_set *set, const world_table *table, ochre_world_selection selection,
                             char *pixels)
{
    size_t world_bytes = sizeof(uint32_t) * table->record_words * selection.slot_count;
    uint32_t total = selection.world_count;
    uint32_t at_once = (uint32_t)CLAMP(DOWNLOAD_BYTES / world_bytes, 1, total);
    if (!set->download || set->download->size < at_once * world_bytes) {
        gpu_buffer_release(gpu, set->download);
        set->download = NULL;
        TRY(gpu_buffer_create(gpu, at_once * world_bytes, GPU_HOST, &set->download));
    }
    gpu_address worlds = selection_upload(gpu, set, &selection);
    for (uint32_t first = 0; first < total; first += at_once) {
        selection.world_count = MIN(at_once, total - first);
        world_copy_args args = describe_copy(whole_records(table), &selection);
        args.array = set->download->address;
        args.selection = worlds + first * sizeof(uint32_t);
        args.reads_table = true;
        run_copy(gpu, set->shared, &args);
        TRY(gpu_submit(gpu));
        TRY(gpu_wait(gpu, gpu_last_submission(gpu)));
        memcpy(pixels + first * world_bytes, set->download->mapped, selection.world_count * world_bytes);
    }
    return OCHRE_OK;
}

ochre_result ochre_worlds_read(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                               ochre_attachment which, void *pixels, size_t size)
{
    world_set *set;
    TRY(world_set_find(gfx, __func__, worlds, &set));
    if ((unsigned)which >= OCHRE_ATTACHMENT_COUNT || !world_set_draws(set, which))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT,
                    "%s: the worlds were made without attachment %d: their desc's `attachments` has a bit for each, "
                    "and this call takes its number",
                    __func__, which);
    const world_table *table = &set->pictures[which];
    ochre_world_selection chosen;
    TRY(selection_resolve(gfx, __func__, set, table, selection, &chosen));
    size_t wanted = sizeof(uint32_t) * table->record_words * chosen.slot_count * chosen.world_count;
    if (size != wanted || (size && !pixels))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the pictures take %zu bytes, and the array has %zu",
                    __func__, wanted, pixels ? size : 0);
    return size ? download(gfx->gpu, set, table, chosen, pixels) : OCHRE_OK;
}
