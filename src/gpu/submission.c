/* The ring of command buffers, and the timeline that says how far the GPU has come. */
#include "gpu/internal.h"

#include "base/clock.h"

/* Uploads past this are sent without waiting for a frame, so that loading a level does not hold all of it twice. */
#define STAGING_FLUSH_BYTES (64u << 20)

static ochre_result create_slot(gpu *gpu, gpu_slot *slot)
{
    const char *action = "make a command buffer";
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                    .queueFamilyIndex = gpu->physical.queue_family};
    TRY(gpu_check(gpu->hooks, vkCreateCommandPool(gpu->device, &pool, NULL, &slot->pool), action));
    VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = slot->pool, .commandBufferCount = 1};
    TRY(gpu_check(gpu->hooks, vkAllocateCommandBuffers(gpu->device, &commands, &slot->commands), action));
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return gpu_check(gpu->hooks, vkCreateSemaphore(gpu->device, &semaphore, NULL, &slot->image_acquired), action);
}

ochre_result gpu_slots_create(gpu *gpu)
{
    for (int i = 0; i < GPU_SLOTS; i++)
        TRY(create_slot(gpu, &gpu->slots[i]));
    VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo timeline = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    TRY(gpu_check(gpu->hooks, vkCreateSemaphore(gpu->device, &timeline, NULL, &gpu->timeline), "make a timeline"));
    VkQueryPoolCreateInfo timers = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                    .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                    .queryCount = GPU_MAX_TIMERS * GPU_FRAMES_IN_FLIGHT};
    return gpu_check(gpu->hooks, vkCreateQueryPool(gpu->device, &timers, NULL, &gpu->timers), "make timers");
}

void gpu_slots_destroy(gpu *gpu)
{
    for (gpu_slot *slot = gpu->slots; slot < gpu->slots + GPU_SLOTS; slot++) {
        for (uint32_t i = 0; i < slot->staging.count; i++)
            gpu_buffer_release(gpu, slot->staging.items[i]);
        memory_free(gpu->hooks, slot->staging.items);
        vkDestroySemaphore(gpu->device, slot->image_acquired, NULL);
        vkDestroyCommandPool(gpu->device, slot->pool, NULL);
    }
    gpu->slot = NULL;
    vkDestroySemaphore(gpu->device, gpu->timeline, NULL);
    vkDestroyQueryPool(gpu->device, gpu->timers, NULL);
}

void gpu_fail(gpu *gpu, ochre_result result)
{
    if (gpu->failure == OCHRE_OK) gpu->failure = result;
}

static ochre_result begin_recording(gpu *gpu)
{
    gpu_slot *slot = &gpu->slots[gpu->submitted % GPU_SLOTS];
    TRY(gpu_wait(gpu, slot->submission));
    gpu_staging_reset(gpu, slot);
    const char *action = "record commands";
    TRY(gpu_check(gpu->hooks, vkResetCommandPool(gpu->device, slot->pool, 0), action));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    TRY(gpu_check(gpu->hooks, vkBeginCommandBuffer(slot->commands, &begin), action));
    vkCmdBindDescriptorSets(slot->commands, VK_PIPELINE_BIND_POINT_COMPUTE, gpu->pipeline_layout, 0, 1, &gpu->set, 0,
                            NULL);
    gpu->slot = slot;
    return OCHRE_OK;
}

gpu_slot *gpu_recording(gpu *gpu)
{
    if (!gpu->slot && gpu->failure == OCHRE_OK) gpu_fail(gpu, begin_recording(gpu));
    return gpu->failure == OCHRE_OK ? gpu->slot : NULL;
}

static ochre_result send(gpu *gpu, gpu_slot *slot)
{
    TRY(gpu_check(gpu->hooks, vkEndCommandBuffer(slot->commands), "record commands"));
    const gpu_swapchain *swapchain = &gpu->swapchain;
    VkSemaphoreSubmitInfo acquired = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                      .semaphore = slot->image_acquired,
                                      .stageMask = VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT};
    VkSemaphoreSubmitInfo signals[] = {
        {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
         .semaphore = gpu->timeline,
         .value = gpu->submitted + 1,
         .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT},
        {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
         .semaphore = swapchain->image_drawn[swapchain->image_index],
         .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT},
    };
    VkSubmitInfo2 submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .waitSemaphoreInfoCount = swapchain->acquired,
        .pWaitSemaphoreInfos = &acquired,
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos = &(VkCommandBufferSubmitInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                                            .commandBuffer = slot->commands},
        .signalSemaphoreInfoCount = 1 + swapchain->acquired,
        .pSignalSemaphoreInfos = signals,
    };
    TRY(gpu_check(gpu->hooks, vkQueueSubmit2(gpu->queue, 1, &submit, VK_NULL_HANDLE), "submit commands"));
    slot->submission = ++gpu->submitted;
    return swapchain->acquired ? gpu_present(gpu) : OCHRE_OK;
}

static ochre_result take_failure(gpu *gpu)
{
    ochre_result failure = gpu->failure;
    gpu->failure = OCHRE_OK;
    if (atomic_exchange(&gpu->validation_messages, 0) && failure == OCHRE_OK) return OCHRE_ERROR_VALIDATION;
    return failure;
}

ochre_result gpu_submit(gpu *gpu)
{
    /* What was recorded before a failure still goes, since uploads that were reported as done are part of it. */
    ochre_result failure = take_failure(gpu);
    gpu_flush_copies(gpu);
    if (gpu->slot) {
        gpu_record_barrier(gpu, WORK_NONE);
        gpu_fail(gpu, send(gpu, gpu->slot));
        gpu->slot = NULL;
    }
    ochre_result later_failure = take_failure(gpu);
    return failure != OCHRE_OK ? failure : later_failure;
}

ochre_result gpu_settle_uploads(gpu *gpu)
{
    return gpu->slot && gpu->slot->staged_bytes > STAGING_FLUSH_BYTES ? gpu_submit(gpu) : take_failure(gpu);
}

uint64_t gpu_last_submission(const gpu *gpu)
{
    return gpu->submitted;
}

bool gpu_has_finished(gpu *gpu, uint64_t submission)
{
    uint64_t reached;
    if (submission > gpu->finished && vkGetSemaphoreCounterValue(gpu->device, gpu->timeline, &reached) == VK_SUCCESS)
        gpu->finished = reached;
    return submission <= gpu->finished;
}

ochre_result gpu_wait(gpu *gpu, uint64_t submission)
{
    if (submission <= gpu->finished) return OCHRE_OK;
    VkSemaphoreWaitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                .semaphoreCount = 1,
                                .pSemaphores = &gpu->timeline,
                                .pValues = &submission};
    double start = clock_ms();
    VkResult result = vkWaitSemaphores(gpu->device, &wait, UINT64_MAX);
    gpu->waited_ms += clock_ms() - start;
    TRY(gpu_check(gpu->hooks, result, "wait for the GPU"));
    gpu->finished = submission;
    gpu_collect(gpu);
    return OCHRE_OK;
}

double gpu_waited_ms(const gpu *gpu)
{
    return gpu->waited_ms;
}
