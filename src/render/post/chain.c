#include "render/post/chain.h"
#include "scene/effect_list.h"

#include <string.h>

chain chain_start(const frame *frame, scene_light *light)
{
    return (chain){.kernel = frame_kernel(frame, NULL, 0), .light = light, .source = light->image};
}

bool chain_is_empty(const chain *chain)
{
    return !chain->kernel.code && chain->args.chain.word_count == 0;
}

chain chain_repeat(const chain *pending)
{
    chain repeat = *pending;
    repeat.light = NULL;
    if (!pending->history.result) return repeat;
    repeat.kernel = (gpu_kernel){NULL, pending->kernel.features & FEATURE_MANY_CAMERAS};
    repeat.source = pending->history.result;
    repeat.history = (struct chain_history){0};
    return repeat;
}

static void declare_history(gpu *gpu, const struct chain_history *history)
{
    if (history->result) gpu_write(gpu, history->result);
    if (history->notes) gpu_write(gpu, history->notes);
    for (size_t i = 0; i < COUNT_OF(history->reads); i++)
        if (history->reads[i]) gpu_read_buffer(gpu, history->reads[i]);
}

void chain_run(gpu *gpu, const chain *pending, gpu_image *result, uint32_t flags)
{
    chain run = *pending;
    if (!run.kernel.code) run.kernel.code = &shader_output_comp;
    for (uint32_t i = 0; i < run.read_count; i++)
        gpu_read(gpu, run.reads[i]);
    declare_history(gpu, &run.history);
    run.args.chain.source = gpu_read(gpu, run.source);
    run.args.chain.result = gpu_write(gpu, result);
    run.args.chain.flags = flags;
    gpu_extent threads = run.history.result ? run.history.samples : result->desc.size;
    gpu_dispatch(gpu, run.kernel, gpu_tile_groups(threads), &run.args, sizeof run.args);
}

gpu_image *chain_resolve(const frame *frame, chain *pending)
{
    static const char *const names[] = {"effect 1", "effect 2", "effect 3"};
    if (pending->light) light_image(frame, pending->light);
    pending->light = NULL;
    if (chain_is_empty(pending)) return pending->source;
    bool is_stage_only = pending->history.result && pending->args.chain.word_count == 0;
    gpu_image *result = is_stage_only ? pending->history.result : pending->source;
    for (size_t i = 0; i < COUNT_OF(names) && (result == pending->source || result == pending->spared); i++)
        result = frame_image(frame, names[i], GPU_RGBA16F, frame->size);
    chain_run(frame->gpu, pending, result, is_stage_only ? CHAIN_STAGE_ONLY : 0);
    frame_time(frame, pending->name ? pending->name : "effects");
    *pending = (chain){.kernel = frame_kernel(frame, NULL, 0), .source = result, .spared = pending->spared};
    return result;
}

void chain_set_stage(const frame *frame, chain *chain, const char *name, const gpu_code *code, const void *args,
                     size_t size)
{
    chain->name = name;
    chain->kernel = frame_kernel(frame, code, 0);
    memcpy(chain->args.stage, args, size);
}

uint32_t chain_read(chain *chain, gpu_image *image)
{
    chain->reads[chain->read_count++] = image;
    return image->texture_index;
}

bool chain_reads(const chain *chain, const gpu_image *image)
{
    for (uint32_t i = 0; i < chain->read_count; i++)
        if (chain->reads[i] == image) return true;
    return false;
}

void chain_add_step(const frame *frame, chain *chain, uint32_t kind, gpu_image *image, const float *values,
                    uint32_t count)
{
    chain_args *args = &chain->args.chain;
    if (args->word_count + 1 + count > CHAIN_WORDS) chain_resolve(frame, chain);
    args->words[args->word_count++] = kind | (image ? chain_read(chain, image) << STEP_OPERAND_SHIFT : 0);
    if (count) memcpy(&args->words[args->word_count], values, count * sizeof *values);
    args->word_count += count;
}

void chain_add_light(const frame *frame, chain *chain, gpu_image *image, uint32_t cell)
{
    gpu_extent size = image->desc.size;
    float scale[] = {1 / (float)(cell * size.width), 1 / (float)(cell * size.height)};
    chain_add_step(frame, chain, STEP_ADD, image, scale, COUNT_OF(scale));
}

float effect_pixels(const frame *frame, float length)
{
    return length * (float)frame_whole_view(frame)->size.y / EFFECT_ROWS;
}
