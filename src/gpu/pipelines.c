/* Pipelines, compiled on first use. */
#include "gpu/internal.h"

#include "base/clock.h"
#include "base/parallel.h"

#include <stdio.h>
#include <stdlib.h>

static VkPipelineCreateFlags flags_of(const gpu *gpu)
{
    return gpu->physical.extensions[GPU_STATISTICS] ? VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR : 0;
}

static VkResult create_compute(gpu *gpu, const VkPipelineShaderStageCreateInfo *stage, VkPipeline *out)
{
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = gpu->physical.subgroup_size};
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .flags = flags_of(gpu),
                                        .stage = *stage,
                                        .layout = gpu->pipeline_layout};
    if (subgroup.requiredSubgroupSize) info.stage.pNext = &subgroup;
    return vkCreateComputePipelines(gpu->device, gpu->pipeline_cache, 1, &info, NULL, out);
}

static VkResult create_graphics(gpu *gpu, const gpu_pipeline_key *key, const VkPipelineShaderStageCreateInfo *stages,
                                VkPipeline *out)
{
    bool behind_only = key->depth_mode == GPU_DEPTH_BEHIND_ONLY;
    VkPipelineRenderingCreateInfo formats = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = key->color != VK_FORMAT_UNDEFINED,
        .pColorAttachmentFormats = &key->color,
        .depthAttachmentFormat = key->depth_mode ? (VkFormat)GPU_DEPTH : VK_FORMAT_UNDEFINED,
    };
    VkPipelineVertexInputStateCreateInfo input = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                       .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .depthClampEnable = behind_only,
        .cullMode = behind_only ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_NONE,
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1,
    };
    VkPipelineMultisampleStateCreateInfo samples = {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = key->samples};
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = key->depth_mode != GPU_DEPTH_NONE,
        .depthWriteEnable = gpu_writes_depth(key->depth_mode),
        .depthCompareOp = key->depth_mode == GPU_DEPTH_REPLACE ? VK_COMPARE_OP_ALWAYS
                          : behind_only                        ? VK_COMPARE_OP_LESS_OR_EQUAL
                                                               : VK_COMPARE_OP_GREATER_OR_EQUAL,
    };
    VkPipelineColorBlendAttachmentState add = {
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT,
    };
    VkPipelineColorBlendStateCreateInfo blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = formats.colorAttachmentCount,
                                                 .pAttachments = &add};
    const VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkPipelineDynamicStateCreateInfo dynamic = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                .dynamicStateCount = COUNT_OF(dynamic_states),
                                                .pDynamicStates = dynamic_states};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &formats,
        .flags = flags_of(gpu),
        .stageCount = key->fragment ? 2 : 1,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = gpu->pipeline_layout,
    };
    return vkCreateGraphicsPipelines(gpu->device, gpu->pipeline_cache, 1, &info, NULL, out);
}

static VkResult create_stage(gpu *gpu, const gpu_code *code, VkShaderStageFlagBits stage,
                             const VkSpecializationInfo *features, VkPipelineShaderStageCreateInfo *out)
{
    *out = (VkPipelineShaderStageCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = stage,
                                             .pName = "main",
                                             .pSpecializationInfo = features};
    VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code->size, .pCode = code->words};
    uint32_t *copy = NULL;
    if (!gpu->physical.extensions[GPU_RECONVERGENCE]) {
        /* The C heap, like the driver that compiles it: this runs on any thread. */
        module.pCode = copy = malloc(code->size);
        if (!copy) return VK_ERROR_OUT_OF_HOST_MEMORY;
        module.codeSize = gpu_drop_reconvergence(code, copy);
    }
    VkResult result = vkCreateShaderModule(gpu->device, &module, NULL, &out->module);
    free(copy);
    return result;
}

static void compile(gpu *gpu, gpu_missing *missing)
{
    const gpu_pipeline_key *key = &missing->key;
    VkPipeline *out = &missing->handle;
    double start = clock_ms();
    const uint32_t constants[] = {key->features, gpu->physical.traits.few_registers};
    const VkSpecializationMapEntry places[] = {{0, 0, sizeof *constants}, {1, sizeof *constants, sizeof *constants}};
    VkSpecializationInfo features = {COUNT_OF(places), places, sizeof constants, constants};
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    VkShaderStageFlagBits first_stage = key->samples ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_COMPUTE_BIT;
    VkResult result = create_stage(gpu, key->first, first_stage, &features, &stages[0]);
    if (result == VK_SUCCESS && key->fragment)
        result = create_stage(gpu, key->fragment, VK_SHADER_STAGE_FRAGMENT_BIT, &features, &stages[1]);
    if (result == VK_SUCCESS)
        result = key->samples ? create_graphics(gpu, key, stages, out) : create_compute(gpu, stages, out);
    vkDestroyShaderModule(gpu->device, stages[0].module, NULL);
    vkDestroyShaderModule(gpu->device, stages[1].module, NULL);

    char action[128];
    snprintf(action, sizeof action, "compile %s", key->first->name);
    missing->result = gpu_check(gpu, result, action);
    missing->compile_ms = clock_ms() - start;
}

static void destroy_pipeline(gpu *gpu, gpu_object *object)
{
    vkDestroyPipeline(gpu->device, ((gpu_pipeline *)object)->handle, NULL);
    memory_free(gpu->hooks, object);
}

static bool same_key(const gpu_pipeline_key *a, const gpu_pipeline_key *b)
{
    return a->first == b->first && a->features == b->features && a->fragment == b->fragment &&
           a->samples == b->samples && a->color == b->color && a->depth_mode == b->depth_mode;
}

/* Takes the result of compiling it. Returns null after a failure. */
static VkPipeline keep(gpu *gpu, const gpu_missing *compiled)
{
    const gpu_pipeline_key *key = &compiled->key;
    VkPipeline handle = compiled->handle;
    ochre_result result = compiled->result;
    bool has_room = result == OCHRE_OK && ARRAY_RESERVE(gpu->hooks, &gpu->pipelines, gpu->pipelines.count + 1);
    gpu_pipeline *pipeline = has_room ? NEW(gpu->hooks, gpu_pipeline, 1) : NULL;
    if (!pipeline) {
        vkDestroyPipeline(gpu->device, handle, NULL);
        gpu_fail(gpu, result == OCHRE_OK ? OCHRE_ERROR_MEMORY : result);
        return VK_NULL_HANDLE;
    }
    *pipeline = (gpu_pipeline){.object.destroy = destroy_pipeline, .key = *key, .handle = handle};
    gpu->pipelines.items[gpu->pipelines.count++] = pipeline;
    if (gpu->physical.extensions[GPU_STATISTICS]) gpu_statistics_append(gpu, key, handle, compiled->compile_ms);
    return handle;
}

VkPipeline gpu_pipeline_find(const gpu *gpu, const gpu_pipeline_key *key)
{
    for (uint32_t i = 0; i < gpu->pipelines.count; i++)
        if (same_key(&gpu->pipelines.items[i]->key, key)) return gpu->pipelines.items[i]->handle;
    return VK_NULL_HANDLE;
}

VkPipeline gpu_pipeline_get(gpu *gpu, const gpu_pipeline_key *key)
{
    VkPipeline handle = gpu_pipeline_find(gpu, key);
    if (handle) return handle;
    gpu_missing missing = {*key};
    compile(gpu, &missing);
    return keep(gpu, &missing);
}

void gpu_missing_add(gpu_missing_list *list, const gpu_pipeline_key *key)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (same_key(&list->items[i].key, key)) return;
    if (list->count < GPU_MAX_MISSING) list->items[list->count++] = (gpu_missing){.key = *key};
}

typedef struct compilation {
    gpu *gpu;
    gpu_missing_list *list;
} compilation;

static void compile_one(void *user, uint32_t index)
{
    const compilation *all = user;
    compile(all->gpu, &all->list->items[index]);
}

void gpu_missing_compile(gpu *gpu, gpu_missing_list *list)
{
    parallel_for(gpu->hooks, list->count, compile_one, &(compilation){gpu, list});
}

/* A frame may not have waited for one that was being compiled ahead. */
void gpu_missing_keep(gpu *gpu, gpu_missing_list *list)
{
    for (const gpu_missing *missing = list->items; missing < list->items + list->count; missing++)
        if (gpu_pipeline_find(gpu, &missing->key))
            vkDestroyPipeline(gpu->device, missing->handle, NULL);
        else
            keep(gpu, missing);
    list->count = 0;
}

void gpu_begin_attempt(gpu *gpu)
{
    gpu->attempt.is_open = true;
    gpu->attempt.counts_before = gpu->counts;
}

bool gpu_attempt_is_lost(const gpu *gpu)
{
    return gpu->attempt.is_lost;
}

bool gpu_attempt_skips(gpu *gpu, const gpu_pipeline_key *key)
{
    gpu_attempt *attempt = &gpu->attempt;
    if (!attempt->is_open) return false;
    if (!gpu_pipeline_find(gpu, key)) {
        gpu_missing_add(&attempt->missing, key);
        attempt->is_lost = true;
    }
    if (attempt->is_lost) gpu->use_count = 0;
    return attempt->is_lost;
}

bool gpu_end_attempt(gpu *gpu)
{
    gpu_attempt *attempt = &gpu->attempt;
    attempt->is_open = attempt->is_lost = false;
    if (gpu->failure != OCHRE_OK) attempt->missing.count = 0;
    if (attempt->missing.count == 0) return true;
    gpu->counts = attempt->counts_before;
    gpu_missing_compile(gpu, &attempt->missing);
    gpu_missing_keep(gpu, &attempt->missing);
    return false;
}

void gpu_prepare_kernels(gpu *gpu, const gpu_kernel *kernels, uint32_t count)
{
    /* lavapipe does the real compiling at a kernel's first dispatch, so there is nothing to gain. */
    if (gpu->physical.traits.info.software) return;
    gpu_begin_attempt(gpu);
    for (uint32_t i = 0; i < count; i++)
        gpu_attempt_skips(gpu, &(gpu_pipeline_key){.first = kernels[i].code, .features = kernels[i].features});
    gpu_end_attempt(gpu);
}

void gpu_forget_code(gpu *gpu, const gpu_code *code)
{
    gpu_ahead_finish(gpu);
    for (uint32_t i = gpu->pipelines.count; i-- > 0;) {
        gpu_pipeline *pipeline = gpu->pipelines.items[i];
        if (pipeline->key.first != code && pipeline->key.fragment != code) continue;
        gpu_release(gpu, &pipeline->object);
        gpu->pipelines.items[i] = gpu->pipelines.items[--gpu->pipelines.count];
    }
}
