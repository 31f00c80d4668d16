/* Dispatches, draws and timers, and the barriers that their declarations call for. */
#include "gpu/internal.h"

#include "shared/screen.h"

/* For a thread or a fragment of an ordinary pass. */
#define USUAL_STEPS 4

static void declare(gpu *gpu, gpu_usage *usage, bool writes)
{
    if (gpu->use_count < GPU_MAX_USES)
        gpu->uses[gpu->use_count++] = (gpu_use){usage, writes};
    else
        gpu_fail(gpu, FAIL(gpu->hooks, OCHRE_ERROR_LIMIT, "a command uses more than %d resources", GPU_MAX_USES));
}

uint32_t gpu_read(gpu *gpu, gpu_image *image)
{
    declare(gpu, &image->usage, false);
    return image->texture_index;
}

uint32_t gpu_write_level(gpu *gpu, gpu_image *image, uint32_t level)
{
    declare(gpu, &image->usage, true);
    return image->level_indices[level];
}

uint32_t gpu_write(gpu *gpu, gpu_image *image)
{
    return gpu_write_level(gpu, image, 0);
}

gpu_address gpu_read_buffer(gpu *gpu, gpu_buffer *buffer)
{
    declare(gpu, &buffer->usage, false);
    return buffer->address;
}

gpu_address gpu_write_buffer(gpu *gpu, gpu_buffer *buffer)
{
    declare(gpu, &buffer->usage, true);
    return buffer->address;
}

void gpu_expect(gpu *gpu, uint64_t steps)
{
    gpu->expected_steps = steps;
}

static uint64_t take_steps(gpu *gpu, uint64_t usual)
{
    uint64_t steps = gpu->expected_steps ? gpu->expected_steps : usual;
    gpu->expected_steps = 0;
    return steps;
}

void gpu_barrier(gpu *gpu)
{
    gpu->barrier_due = true;
}

/* Between two dispatches a barrier costs half as much as a full one. Any other kind of work gets a full one on each
 * side, so a narrow barrier never has to cover it. WORK_NONE stands for the host. */
void gpu_record_barrier(gpu *gpu, gpu_work next)
{
    VkPipelineStageFlags2 stage = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    if (gpu->work == WORK_COMPUTE && (next == WORK_COMPUTE || next == WORK_NONE))
        stage = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
    VkMemoryBarrier2 barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
        .srcStageMask = stage,
        .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
        .dstStageMask = next == WORK_NONE ? stage | VK_PIPELINE_STAGE_2_HOST_BIT : stage,
        .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
    };
    /* Naming uniform reads empties the constant caches, which triples the barrier's cost. */
    if (stage == VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT) {
        barrier.srcAccessMask = VK_ACCESS_2_SHADER_WRITE_BIT;
        barrier.dstAccessMask = VK_ACCESS_2_SHADER_SAMPLED_READ_BIT | VK_ACCESS_2_SHADER_STORAGE_READ_BIT |
                                VK_ACCESS_2_SHADER_WRITE_BIT |
                                (gpu->constants_changed ? VK_ACCESS_2_UNIFORM_READ_BIT : 0) |
                                (next == WORK_NONE ? VK_ACCESS_2_HOST_READ_BIT : 0);
    }
    gpu->constants_changed = false;
    VkDependencyInfo dependency = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &barrier};
    vkCmdPipelineBarrier2(gpu->slot->commands, &dependency);
    gpu->span++;
    gpu->barrier_due = false;
    gpu->span_is_empty = true;
    if (next != WORK_NONE) gpu->work = next;
}

void gpu_record_layout(gpu *gpu, VkImage image, VkImageSubresourceRange range, VkImageLayout from, VkImageLayout to)
{
    if (!gpu_recording(gpu)) return;
    VkImageMemoryBarrier2 barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = range,
    };
    VkDependencyInfo dependency = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &barrier};
    vkCmdPipelineBarrier2(gpu->slot->commands, &dependency);
}

void gpu_synchronize(gpu *gpu, gpu_work work)
{
    if (work != gpu->work || (gpu->barrier_due && !gpu->span_is_empty)) gpu_record_barrier(gpu, work);
    gpu->barrier_due = false;
    gpu->span_is_empty = false;
}

VkCommandBuffer gpu_begin_command(gpu *gpu, gpu_work work)
{
    uint32_t use_count = gpu->use_count;
    gpu->use_count = 0;
    gpu_flush_copies(gpu);
    if (!gpu_recording(gpu)) return VK_NULL_HANDLE;

    for (const gpu_use *use = gpu->uses; use < gpu->uses + use_count; use++)
        gpu->barrier_due |= use->usage->written == gpu->span || (use->writes && use->usage->read == gpu->span);
    gpu_synchronize(gpu, work);
    for (const gpu_use *use = gpu->uses; use < gpu->uses + use_count; use++)
        *(use->writes ? &use->usage->written : &use->usage->read) = gpu->span;
    return gpu->slot->commands;
}

static void push_args(gpu *gpu, const void *args, size_t size)
{
    if (size) vkCmdPushConstants(gpu->slot->commands, gpu->pipeline_layout, GPU_STAGES, 0, (uint32_t)size, args);
}

static ochre_result check_groups(const gpu *gpu, gpu_kernel kernel, gpu_extent groups)
{
    const uint32_t *most = gpu->physical.properties.limits.maxComputeWorkGroupCount;
    if (groups.width <= most[0] && groups.height <= most[1] && groups.layers <= most[2]) return OCHRE_OK;
    return FAIL(gpu->hooks, OCHRE_ERROR_LIMIT, "%s needs %ux%ux%u workgroups, past this device's limit of %ux%ux%u",
                kernel.code->name, groups.width, groups.height, groups.layers, most[0], most[1], most[2]);
}

static uint64_t count_of(gpu_extent size)
{
    return (uint64_t)size.width * size.height * size.layers;
}

static uint64_t usual_steps(gpu_extent groups)
{
    return count_of(groups) * TILE_SIDE * TILE_SIDE * USUAL_STEPS;
}

/* Returns false after a failure. */
static bool bind_kernel(gpu *gpu, const gpu_pipeline_key *key, uint64_t steps, const void *args, size_t size)
{
    VkPipeline pipeline = gpu_spend(gpu, steps) ? gpu_pipeline_get(gpu, key) : VK_NULL_HANDLE;
    if (!pipeline) return false;
    vkCmdBindPipeline(gpu->slot->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    push_args(gpu, args, size);
    gpu->counts.dispatches++;
    return true;
}

void gpu_record_dispatch(gpu *gpu, gpu_kernel kernel, gpu_extent groups, uint64_t steps, const void *args, size_t size)
{
    gpu_fail(gpu, check_groups(gpu, kernel, groups));
    if (bind_kernel(gpu, &(gpu_pipeline_key){.first = kernel.code, .features = kernel.features}, steps, args, size))
        vkCmdDispatch(gpu->slot->commands, groups.width, groups.height, groups.layers);
}

void gpu_dispatch(gpu *gpu, gpu_kernel kernel, gpu_extent groups, const void *args, size_t size)
{
    uint64_t steps = take_steps(gpu, usual_steps(groups));
    if (gpu_attempt_skips(gpu, &(gpu_pipeline_key){.first = kernel.code, .features = kernel.features})) return;
    if (gpu_begin_command(gpu, WORK_COMPUTE)) gpu_record_dispatch(gpu, kernel, groups, steps, args, size);
}

/* By whole layers, or else by columns of workgroups. */
static void record_divided(gpu *gpu, const gpu_pipeline_key *key, gpu_extent groups, uint64_t steps, const void *args,
                           size_t size)
{
    uint64_t column_steps = MAX(steps / MAX((uint64_t)groups.layers * groups.width, 1), 1);
    uint64_t columns_a_part = gpu->physical.traits.steps_a_part / column_steps;
    uint32_t width = (uint32_t)CLAMP(columns_a_part, 1, groups.width);
    uint32_t layers = (uint32_t)CLAMP(columns_a_part / MAX(groups.width, 1), 1, groups.layers);

    for (uint32_t layer = 0; layer < groups.layers; layer += layers)
        for (uint32_t x = 0; x < groups.width; x += width) {
            gpu_extent part = {MIN(width, groups.width - x), groups.height, MIN(layers, groups.layers - layer)};
            if (!bind_kernel(gpu, key, column_steps * part.width * part.layers, args, size)) return;
            /* Not vkCmdDispatchBase, which takes a pipeline of its own, and gave wrong pictures on NVIDIA's driver 580.
             */
            const uint32_t first_group[] = {x, layer};
            vkCmdPushConstants(gpu->slot->commands, gpu->pipeline_layout, GPU_STAGES, FIRST_GROUP_OFFSET,
                               sizeof first_group, first_group);
            vkCmdDispatch(gpu->slot->commands, part.width, part.height, part.layers);
        }
}

void gpu_dispatch_long(gpu *gpu, gpu_kernel kernel, gpu_extent groups, uint64_t steps, const void *args, size_t size)
{
    const gpu_pipeline_key key = {.first = kernel.code, .features = kernel.features};
    if (gpu_attempt_skips(gpu, &key) || !gpu_begin_command(gpu, WORK_COMPUTE)) return;
    gpu_fail(gpu, check_groups(gpu, kernel, groups));
    if (count_of(groups)) record_divided(gpu, &key, groups, steps + usual_steps(groups), args, size);
}

gpu_extent gpu_looping_groups(const gpu *gpu, uint64_t jobs, uint32_t group_size)
{
    /* Enough to fill the largest GPUs, or to balance a processor's cores. */
    uint32_t threads = gpu->physical.traits.info.software ? 1u << 13 : 1u << 18;
    return (gpu_extent){(uint32_t)CLAMP(jobs, 1, threads / group_size), 1, 1};
}

gpu_extent gpu_tile_groups(gpu_extent size)
{
    return (gpu_extent){divide_up(size.width, TILE_SIDE), divide_up(size.height, TILE_SIDE), size.layers};
}

static VkRenderingAttachmentInfo attachment(const gpu_image *image, bool stored)
{
    return (VkRenderingAttachmentInfo){
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = image ? image->view : VK_NULL_HANDLE,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = stored ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_NONE,
    };
}

void gpu_draw(gpu *gpu, const gpu_draw_desc *draw, const void *args, size_t size)
{
    bool writes_depth = draw->clears_depth || gpu_writes_depth(draw->depth_mode);
    if (draw->color) declare(gpu, &draw->color->usage, true);
    if (draw->depth) declare(gpu, &draw->depth->usage, writes_depth);
    if (draw->indirect) declare(gpu, &draw->indirect->usage, false);
    gpu_pipeline_key key = {
        .first = draw->vertex,
        .fragment = draw->fragment,
        .features = draw->features,
        .samples = MAX(draw->samples, 1),
        .color = draw->color ? (VkFormat)draw->color->desc.format : VK_FORMAT_UNDEFINED,
        .depth_mode = draw->depth_mode,
    };
    uint64_t steps = take_steps(gpu, (uint64_t)draw->size.width * draw->size.height * USUAL_STEPS);
    if (gpu_attempt_skips(gpu, &key)) return;
    gpu_begin_command(gpu, WORK_GRAPHICS);
    VkCommandBuffer commands = gpu_spend(gpu, steps);
    VkPipeline pipeline = commands ? gpu_pipeline_get(gpu, &key) : VK_NULL_HANDLE;
    if (!pipeline) return;

    VkRenderingAttachmentInfo color = attachment(draw->color, true);
    VkRenderingAttachmentInfo depth = attachment(draw->depth, writes_depth);
    if (draw->clears_depth) depth.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
    VkRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {draw->size.width, draw->size.height},
        .layerCount = draw->depth ? draw->size.layers : 1,
        .colorAttachmentCount = draw->color != NULL,
        .pColorAttachments = &color,
        .pDepthAttachment = draw->depth ? &depth : NULL,
    };
    vkCmdBeginRendering(commands, &rendering);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, gpu->pipeline_layout, 0, 1, &gpu->set, 0, NULL);
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, (float)draw->size.width, (float)draw->size.height, 0, 1});
    vkCmdSetScissor(commands, 0, 1, &rendering.renderArea);
    push_args(gpu, args, size);
    if (draw->indirect)
        vkCmdDrawIndirect(commands, draw->indirect->handle, draw->indirect_offset, 1, 0);
    else
        vkCmdDraw(commands, draw->vertex_count, draw->instance_count, 0, 0);
    vkCmdEndRendering(commands);
    gpu->counts.draws++;
}

gpu_counts gpu_take_counts(gpu *gpu)
{
    gpu_counts counts = gpu->counts;
    gpu->counts = (gpu_counts){0};
    return counts;
}

void gpu_timer_mark(gpu *gpu, uint32_t index)
{
    gpu_flush_copies(gpu);
    if (!gpu_recording(gpu) || !gpu->physical.timestamp_bits) return;
    vkCmdResetQueryPool(gpu->slot->commands, gpu->timers, index, 1);
    vkCmdWriteTimestamp2(gpu->slot->commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, gpu->timers, index);
    gpu_barrier(gpu);
}

void gpu_timer_read(gpu *gpu, uint32_t first, uint32_t count, double *milliseconds)
{
    uint64_t ticks[GPU_MAX_TIMERS] = {0};
    uint32_t bits = gpu->physical.timestamp_bits;
    if (bits && count)
        vkGetQueryPoolResults(gpu->device, gpu->timers, first, count, sizeof ticks, ticks, sizeof ticks[0],
                              VK_QUERY_RESULT_64_BIT);
    uint64_t mask = bits >= 64 ? UINT64_MAX : (1ull << bits) - 1;
    for (uint32_t i = 0; i < count; i++)
        milliseconds[i] =
            (double)((ticks[i] - ticks[0]) & mask) * gpu->physical.properties.limits.timestampPeriod / 1e6;
}
