/* The ring of command buffers, and the timeline that says how far the GPU has come. */
#include "gpu/internal.h"

#include "base/clock.h"

/* Uploads past this are sent without waiting for a frame, so that loading a level does not hold all of it twice. */
#define STAGING_FLUSH_BYTES (64u << 20)

static ochre_result add_part(gpu *gpu, gpu_slot *slot)
{
    if (!ARRAY_RESERVE(gpu->hooks, &slot->parts, slot->parts.count + 1)) return OCHRE_ERROR_MEMORY;
    VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = slot->pool, .commandBufferCount = 1};
    VkResult result = vkAllocateCommandBuffers(gpu->device, &info, &slot->parts.items[slot->parts.count]);
    slot->parts.count += result == VK_SUCCESS;
    return gpu_check(gpu, result, "make a command buffer");
}

static ochre_result create_slot(gpu *gpu, gpu_slot *slot)
{
    const char *action = "make a command buffer";
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                    .queueFamilyIndex = gpu->physical.queue_family};
    TRY(gpu_check(gpu, vkCreateCommandPool(gpu->device, &pool, NULL, &slot->pool), action));
    TRY(add_part(gpu, slot));
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return gpu_check(gpu, vkCreateSemaphore(gpu->device, &semaphore, NULL, &slot->image_acquired), action);
}

ochre_result gpu_timeline_create(gpu *gpu, const void *next, VkSemaphore *out)
{
    VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .pNext = next,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    return gpu_check(gpu, vkCreateSemaphore(gpu->device, &info, NULL, out), "make a timeline");
}

ochre_result gpu_slots_create(gpu *gpu)
{
    for (int i = 0; i < GPU_SLOTS; i++)
        TRY(create_slot(gpu, &gpu->slots[i]));
    TRY(gpu_timeline_create(gpu, NULL, &gpu->timeline));
    VkQueryPoolCreateInfo timers = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                    .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                    .queryCount = GPU_MAX_TIMERS * GPU_FRAMES_IN_FLIGHT};
    return gpu_check(gpu, vkCreateQueryPool(gpu->device, &timers, NULL, &gpu->timers), "make timers");
}

void gpu_slots_destroy(gpu *gpu)
{
    for (gpu_slot *slot = gpu->slots; slot < gpu->slots + GPU_SLOTS; slot++) {
        for (uint32_t i = 0; i < slot->staging.count; i++)
            gpu_buffer_release(gpu, slot->staging.items[i]);
        memory_free(gpu->hooks, slot->staging.items);
        memory_free(gpu->hooks, slot->parts.items);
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

static ochre_result begin_part(gpu *gpu, gpu_slot *slot)
{
    if (slot->part_count == slot->parts.count) TRY(add_part(gpu, slot));
    VkCommandBuffer commands = slot->parts.items[slot->part_count];
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    TRY(gpu_check(gpu, vkBeginCommandBuffer(commands, &begin), "record commands"));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, gpu->pipeline_layout, 0, 1, &gpu->set, 0, NULL);
    slot->part_count++;
    slot->commands = commands;
    slot->steps = 0;
    return OCHRE_OK;
}

static ochre_result begin_recording(gpu *gpu)
{
    gpu_slot *slot = &gpu->slots[gpu->submitted % GPU_SLOTS];
    TRY(gpu_wait(gpu, slot->submission));
    gpu_staging_reset(gpu, slot);
    TRY(gpu_check(gpu, vkResetCommandPool(gpu->device, slot->pool, 0), "record commands"));
    slot->part_count = 0;
    TRY(begin_part(gpu, slot));
    gpu->slot = slot;
    return OCHRE_OK;
}

/* The parts are sent together, so staged memory and the numbers of submissions know nothing of them. */
VkCommandBuffer gpu_spend(gpu *gpu, uint64_t steps)
{
    gpu_slot *slot = gpu_recording(gpu);
    if (!slot) return VK_NULL_HANDLE;
    if (slot->steps && slot->steps + steps > gpu->physical.traits.steps_a_part) gpu_fail(gpu, begin_part(gpu, slot));
    slot->steps += steps;
    return gpu->failure == OCHRE_OK ? slot->commands : VK_NULL_HANDLE;
}

gpu_slot *gpu_recording(gpu *gpu)
{
    if (!gpu->slot && gpu->failure == OCHRE_OK) gpu_fail(gpu, begin_recording(gpu));
    return gpu->failure == OCHRE_OK ? gpu->slot : NULL;
}

void gpu_lock_queue(const gpu *gpu)
{
    if (gpu->host.lock_queue) gpu->host.lock_queue(gpu->host.user);
}

void gpu_unlock_queue(const gpu *gpu)
{
    if (gpu->host.unlock_queue) gpu->host.unlock_queue(gpu->host.user);
}

static VkSemaphoreSubmitInfo describe_signal(gpu_signal signal, VkPipelineStageFlags2 stage)
{
    return (VkSemaphoreSubmitInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                   .semaphore = signal.semaphore,
                                   .value = signal.value,
                                   .stageMask = stage};
}

/* The last part signals for all, since a signal comes after everything that was submitted before it. */
static VkResult enqueue(gpu *gpu, VkCommandBuffer commands, bool is_last)
{
    /* Only the blit into another's image has to wait; the frame before it goes ahead. */
    VkSemaphoreSubmitInfo waits[2];
    uint32_t wait_count = 0;
    if (gpu->gate.semaphore) waits[wait_count++] = describe_signal(gpu->gate, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    if (is_last && gpu->wait.semaphore)
        waits[wait_count++] = describe_signal(gpu->wait, VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT);
    VkSemaphoreSubmitInfo signals[] = {
        describe_signal((gpu_signal){gpu->timeline, gpu->submitted + 1}, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT),
        describe_signal(gpu->signal, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT),
    };
    VkSubmitInfo2 submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .waitSemaphoreInfoCount = wait_count,
        .pWaitSemaphoreInfos = waits,
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos = &(VkCommandBufferSubmitInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                                            .commandBuffer = commands},
        .pSignalSemaphoreInfos = signals,
    };
    if (is_last) {
        submit.signalSemaphoreInfoCount = gpu->signal.semaphore ? 2 : 1;
        gpu->gate = gpu->wait = gpu->signal = (gpu_signal){0};
    }
    gpu_lock_queue(gpu);
    VkResult result = vkQueueSubmit2(gpu->queue, 1, &submit, VK_NULL_HANDLE);
    gpu_unlock_queue(gpu);
    return result;
}

static ochre_result send(gpu *gpu, gpu_slot *slot)
{
    const char *action = "submit commands";
    gpu_record_barrier(gpu, WORK_NONE);
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < slot->part_count && result == VK_SUCCESS; i++) {
        result = vkEndCommandBuffer(slot->parts.items[i]);
        if (result == VK_SUCCESS) result = enqueue(gpu, slot->parts.items[i], i + 1 == slot->part_count);
    }
    if (result == VK_ERROR_DEVICE_LOST) return gpu_check(gpu, result, action);
    /* Uploads that were reported as done went with them, so nothing on the device can be trusted. */
    if (result != VK_SUCCESS) return gpu_lose(gpu, action, "the driver ran out of memory");
    slot->submission = ++gpu->submitted;
    return OCHRE_OK;
}

/* The loss of the device is the one failure that stays. */
static ochre_result take_failure(gpu *gpu)
{
    gpu_fail(gpu, gpu_status(gpu));
    ochre_result failure = gpu->failure;
    gpu->failure = gpu_status(gpu);
    if (atomic_exchange(&gpu->validation_messages, 0) && failure == OCHRE_OK) return OCHRE_ERROR_VALIDATION;
    return failure;
}

static ochre_result submit(gpu *gpu, bool presents)
{
    /* What was recorded before a failure still goes, since uploads that were reported as done are part of it. */
    ochre_result failure = take_failure(gpu);
    gpu_flush_copies(gpu);
    if (gpu->slot && !gpu->is_lost) gpu_fail(gpu, send(gpu, gpu->slot));
    gpu->slot = NULL;
    if (presents && !gpu->is_lost) gpu_windows_present(gpu);
    ochre_result later_failure = take_failure(gpu);
    return failure != OCHRE_OK ? failure : later_failure;
}

ochre_result gpu_submit(gpu *gpu)
{
    return submit(gpu, false);
}

ochre_result gpu_present(gpu *gpu)
{
    return submit(gpu, true);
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
    if (submission <= gpu->finished) return true;
    if (gpu->is_lost) return false;
    uint64_t reached = 0;
    VkResult result = vkGetSemaphoreCounterValue(gpu->device, gpu->timeline, &reached);
    gpu_fail(gpu, gpu_check(gpu, result, "follow the GPU"));
    /* A driver may answer for a lost device with the largest value. */
    if (result == VK_SUCCESS) gpu->finished = MIN(reached, gpu->submitted);
    return submission <= gpu->finished;
}

VkResult gpu_wait_for(gpu *gpu, gpu_signal signal, uint64_t timeout_ns)
{
    VkSemaphoreWaitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                .semaphoreCount = 1,
                                .pSemaphores = &signal.semaphore,
                                .pValues = &signal.value};
    double start = clock_ms();
    VkResult result = vkWaitSemaphores(gpu->device, &wait, timeout_ns);
    gpu->waited_ms += clock_ms() - start;
    return result;
}

ochre_result gpu_wait(gpu *gpu, uint64_t submission)
{
    TRY(gpu_status(gpu));
    if (submission <= gpu->finished) return OCHRE_OK;
    TRY(gpu_check(gpu, gpu_wait_for(gpu, (gpu_signal){gpu->timeline, submission}, UINT64_MAX), "wait for the GPU"));
    gpu->finished = submission;
    gpu_collect(gpu);
    return OCHRE_OK;
}

void gpu_drain(gpu *gpu)
{
    /* First without the lock, which the host may need in order to signal what we wait for. */
    gpu_wait(gpu, gpu->submitted);
    gpu_lock_queue(gpu);
    vkQueueWaitIdle(gpu->queue);
    gpu_unlock_queue(gpu);
}

double gpu_waited_ms(const gpu *gpu)
{
    return gpu->waited_ms;
}
