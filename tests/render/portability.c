/* The tests' device is made to list VK_KHR_portability_subset, as MoltenVK does. No device is made from the result. */
#include "support/loader.h"

#define VK_ENABLE_BETA_EXTENSIONS
#include "support/host.h"

#include <string.h>
#include <vulkan/vulkan_beta.h>

typedef VkPhysicalDevicePortabilitySubsetFeaturesKHR subset;

static bool is_subset;
static subset offered;

static subset *find_subset(const void *chain)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR)
        link = link->pNext;
    return (subset *)link;
}

/* It takes the place of the first extension, which Ochre does not need. */
VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice physicalDevice, const char *pLayerName,
                                              uint32_t *pPropertyCount, VkExtensionProperties *pProperties)
{
    VkResult result =
        LOADER(vkEnumerateDeviceExtensionProperties)(physicalDevice, pLayerName, pPropertyCount, pProperties);
    if (is_subset && pProperties) *pProperties = (VkExtensionProperties){VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME, 1};
    return result;
}

void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice physicalDevice, VkPhysicalDeviceFeatures2 *pFeatures)
{
    LOADER(vkGetPhysicalDeviceFeatures2)(physicalDevice, pFeatures);
    subset *asked = find_subset(pFeatures->pNext);
    if (!asked) return;
    offered.sType = asked->sType;
    offered.pNext = asked->pNext;
    *asked = offered;
}

static void what_a_subset_offers_is_enabled_and_swizzles_are_required(void **state)
{
    (void)state;
    assert_int_equal(sizeof(ochre_vulkan_portability), sizeof(subset));
    host *host = host_prepare(false);
    ochre_vulkan_needs *needs = &host->needs;
    VkPhysicalDevice device = needs->physical_device;
    assert_null(find_subset(needs->info.pNext));

    is_subset = true;
    offered = (subset){.imageViewFormatSwizzle = VK_TRUE, .vertexAttributeAccessBeyondStride = VK_TRUE};
    assert_ok(ochre_vulkan_query(NULL, host->instance, device, VK_NULL_HANDLE, needs));
    const subset *enabled = find_subset(needs->info.pNext);
    assert_true(enabled && enabled->imageViewFormatSwizzle && enabled->vertexAttributeAccessBeyondStride &&
                !enabled->triangleFans);
    int listed = 0;
    for (uint32_t i = 0; i < needs->info.enabledExtensionCount; i++)
        listed += strcmp(needs->extensions[i], VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME) == 0;
    assert_int_equal(listed, 1);

    offered.imageViewFormatSwizzle = VK_FALSE;
    test_host log = {0};
    ochre_hooks hooks = test_hooks(&log);
    assert_int_not_equal(ochre_vulkan_query(&hooks, host->instance, device, VK_NULL_HANDLE, needs), OCHRE_OK);
    assert_logged(&log, "imageViewFormatSwizzle");
    host_close(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(what_a_subset_offers_is_enabled_and_swizzles_are_required)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
