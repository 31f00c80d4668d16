/* Choices that differ from one kind of GPU to another. */
#include "gpu/internal.h"

enum {
    VENDOR_NVIDIA = 0x10de,
    VENDOR_INTEL = 0x8086,
    /* NVIDIA gives each chip a block of this many PCI ids, whatever the products made of it are called. */
    IDS_A_CHIP = 0x80,
    KERNEL_SUBGROUP_SIZE = 32,
};

/* The chips that are made for compute. On Hopper, 2 of some 66 processor clusters run vertex and fragment shaders. */
static const uint32_t compute_chips[] = {
    0x2080, /* GA100: A100, A800, A30 */
    0x2300, /* GH100: H100, H200, H800, H20, GH200 */
    0x2900, /* GB100: B100, B200, GB200 */
    0x2980, /* GB102 */
    0x3180, /* GB110: B300, GB300 */
};

ochre_raster gpu_best_raster(const VkPhysicalDeviceProperties *properties)
{
    for (size_t i = 0; properties->vendorID == VENDOR_NVIDIA && i < COUNT_OF(compute_chips); i++)
        if (properties->deviceID - compute_chips[i] < IDS_A_CHIP) return OCHRE_RASTER_COMPUTE;
    return OCHRE_RASTER_HYBRID;
}

bool gpu_has_few_registers(const VkPhysicalDeviceProperties *properties)
{
    return properties->vendorID == VENDOR_INTEL;
}

/* About an eighth of a second, if a step takes 0.5 ns on a small integrated GPU and a small card is 8 times as fast.
 * Intel's kernel driver resets the GPU after 0.64 s, and others after 2 s. Nothing watches a software driver. */
uint64_t gpu_steps_a_part(const VkPhysicalDeviceProperties *properties)
{
    if (properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return UINT64_MAX;
    return properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 1ull << 31 : 1ull << 28;
}

/* Kernels are laid out for 32 threads, and some workgroups have no more. Left to itself, AMD's driver runs 64. */
uint32_t gpu_subgroup_size(const VkPhysicalDeviceVulkan11Properties *v11, const VkPhysicalDeviceVulkan13Properties *v13)
{
    bool can_choose =
        v13->requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT && v13->minSubgroupSize <= KERNEL_SUBGROUP_SIZE;
    return can_choose && v11->subgroupSize > KERNEL_SUBGROUP_SIZE ? KERNEL_SUBGROUP_SIZE : 0;
}
