/* Compiles pipelines on other threads, before a frame needs them. */
#include "gpu/internal.h"

void gpu_begin_rehearsal(gpu *gpu)
{
    gpu_begin_attempt(gpu);
    gpu->attempt.is_lost = true;
}

bool gpu_put_off_attempt(gpu *gpu)
{
    gpu_missing_list *missing = &gpu->attempt.missing;
    bool is_whole = !gpu->attempt.is_lost;
    for (uint32_t i = 0; i < missing->count; i++)
        gpu_missing_add(&gpu->ahead.wanted, &missing->items[i].key);
    missing->count = 0;
    gpu_end_attempt(gpu);
    return is_whole;
}

bool gpu_want_kernel(gpu *gpu, gpu_kernel kernel)
{
    const gpu_pipeline_key key = {.first = kernel.code, .features = kernel.features};
    if (gpu_pipeline_find(gpu, &key)) return true;
    gpu_missing_add(&gpu->ahead.wanted, &key);
    return false;
}

static void compile_all(void *user)
{
    gpu *gpu = user;
    gpu_missing_compile(gpu, &gpu->ahead.compiling);
}

bool gpu_compile_ahead(gpu *gpu)
{
    gpu_ahead *ahead = &gpu->ahead;
    if (!background_poll(&ahead->job)) return false;
    gpu_missing_keep(gpu, &ahead->compiling);
    for (const gpu_missing *wanted = ahead->wanted.items; wanted < ahead->wanted.items + ahead->wanted.count; wanted++)
        if (!gpu_pipeline_find(gpu, &wanted->key)) gpu_missing_add(&ahead->compiling, &wanted->key);
    ahead->wanted.count = 0;
    if (ahead->compiling.count == 0) return true;
    background_start(gpu->hooks, &ahead->job, compile_all, gpu);
    return false;
}

void gpu_ahead_finish(gpu *gpu)
{
    background_finish(&gpu->ahead.job);
    gpu_missing_keep(gpu, &gpu->ahead.compiling);
    gpu->ahead.wanted.count = 0;
}
