/* The one descriptor set: every texture, every writable image, the samplers and the frame's constants. */
#include "gpu/internal.h"

#define MAX_ANISOTROPY 16.0f

static ochre_result create_sampler(gpu *gpu, uint32_t index)
{
    static const VkSamplerAddressMode wraps[] = {VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                                 VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    VkFilter filter = index & SAMPLER_NEAREST ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filter,
        .minFilter = filter,
        .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
        .addressModeU = wraps[index / SAMPLER_WRAP_U % COUNT_OF(wraps)],
        .addressModeV = wraps[index / SAMPLER_WRAP_V],
        .anisotropyEnable = gpu->physical.anisotropy && !(index & (SAMPLER_NEAREST | SAMPLER_ISOTROPIC)),
        .maxAnisotropy = MIN(MAX_ANISOTROPY, gpu->physical.properties.limits.maxSamplerAnisotropy),
        .maxLod = VK_LOD_CLAMP_NONE,
    };
    return gpu_check(gpu, vkCreateSampler(gpu->device, &info, NULL, &gpu->samplers[index]), "make a sampler");
}

static ochre_result create_set(gpu *gpu)
{
    enum {
        BINDING_COUNT = 4
    };
    const VkDescriptorSetLayoutBinding bindings[BINDING_COUNT] = {
        {BINDING_TEXTURES, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, GPU_TEXTURE_CAPACITY, GPU_STAGES, NULL},
        {BINDING_IMAGES, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, GPU_IMAGE_CAPACITY, GPU_STAGES, NULL},
        {BINDING_SAMPLERS, VK_DESCRIPTOR_TYPE_SAMPLER, SAMPLER_COUNT, GPU_STAGES, gpu->samplers},
        {BINDING_CONSTANTS, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, GPU_STAGES, NULL},
    };
    const VkDescriptorBindingFlags bindless = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                              VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT |
                                              VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
    VkDescriptorSetLayoutBindingFlagsCreateInfo flags = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
        .bindingCount = BINDING_COUNT,
        .pBindingFlags = (VkDescriptorBindingFlags[BINDING_COUNT]){bindless, bindless},
    };
    VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .pNext = &flags,
        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
        .bindingCount = BINDING_COUNT,
        .pBindings = bindings,
    };
    const char *action = "make the descriptor set";
    TRY(gpu_check(gpu, vkCreateDescriptorSetLayout(gpu->device, &layout, NULL, &gpu->set_layout), action));

    VkDescriptorPoolSize sizes[BINDING_COUNT];
    for (int i = 0; i < BINDING_COUNT; i++)
        sizes[i] = (VkDescriptorPoolSize){bindings[i].descriptorType, bindings[i].descriptorCount};
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
        .maxSets = 1,
        .poolSizeCount = BINDING_COUNT,
        .pPoolSizes = sizes,
    };
    TRY(gpu_check(gpu, vkCreateDescriptorPool(gpu->device, &pool, NULL, &gpu->descriptor_pool), action));
    VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = gpu->descriptor_pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &gpu->set_layout,
    };
    return gpu_check(gpu, vkAllocateDescriptorSets(gpu->device, &set, &gpu->set), action);
}

static ochre_result bind_constants(gpu *gpu)
{
    TRY(gpu_buffer_create(gpu, GPU_CONSTANTS_SIZE, GPU_DEVICE, &gpu->constants));
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = gpu->set,
        .dstBinding = BINDING_CONSTANTS,
        .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        .pBufferInfo = &(VkDescriptorBufferInfo){gpu->constants->handle, 0, GPU_CONSTANTS_SIZE},
    };
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    return OCHRE_OK;
}

static ochre_result create_indices(gpu *gpu, uint32_t capacity, gpu_indices *out)
{
    *out = (gpu_indices){.free = NEW(gpu->hooks, uint32_t, capacity), .used = 1, .capacity = capacity};
    return out->free ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}

ochre_result gpu_bindless_create(gpu *gpu)
{
    TRY(create_indices(gpu, GPU_TEXTURE_CAPACITY, &gpu->texture_indices));
    TRY(create_indices(gpu, GPU_IMAGE_CAPACITY, &gpu->image_indices));
    for (uint32_t i = 0; i < SAMPLER_COUNT; i++)
        TRY(create_sampler(gpu, i));
    TRY(create_set(gpu));
    TRY(bind_constants(gpu));
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &gpu->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){GPU_STAGES, 0, GPU_MAX_ARGS_SIZE},
    };
    return gpu_check(gpu, vkCreatePipelineLayout(gpu->device, &layout, NULL, &gpu->pipeline_layout),
                     "make the pipeline layout");
}

void gpu_bindless_destroy(gpu *gpu)
{
    vkDestroyPipelineLayout(gpu->device, gpu->pipeline_layout, NULL);
    vkDestroyDescriptorPool(gpu->device, gpu->descriptor_pool, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, gpu->set_layout, NULL);
    for (uint32_t i = 0; i < SAMPLER_COUNT; i++)
        vkDestroySampler(gpu->device, gpu->samplers[i], NULL);
    memory_free(gpu->hooks, gpu->texture_indices.free);
    memory_free(gpu->hooks, gpu->image_indices.free);
}

static gpu_indices *indices_of(gpu *gpu, uint32_t binding)
{
    return binding == BINDING_TEXTURES ? &gpu->texture_indices : &gpu->image_indices;
}

ochre_result gpu_bindless_add(gpu *gpu, uint32_t binding, VkImageView view, uint32_t *index)
{
    gpu_indices *indices = indices_of(gpu, binding);
    if (indices->free_count == 0 && indices->used == indices->capacity)
        return FAIL(gpu->hooks, OCHRE_ERROR_LIMIT, "a context cannot hold more than %u %s", indices->capacity - 1,
                    binding == BINDING_TEXTURES ? "textures" : "writable images");
    *index = indices->free_count ? indices->free[--indices->free_count] : indices->used++;
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = gpu->set,
        .dstBinding = binding,
        .dstArrayElement = *index,
        .descriptorCount = 1,
        .descriptorType =
            binding == BINDING_TEXTURES ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
        .pImageInfo = &(VkDescriptorImageInfo){.imageView = view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL},
    };
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    return OCHRE_OK;
}

void gpu_bindless_remove(gpu *gpu, uint32_t binding, uint32_t index)
{
    gpu_indices *indices = indices_of(gpu, binding);
    if (index) indices->free[indices->free_count++] = index;
}
