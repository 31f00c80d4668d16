/* Ochre inside a program that owns its window and its Vulkan device, as an editor would. Ochre fills the program's
 * image, and the program draws a bar over it with commands of its own. Takes --frames N and --shot FILE.png; with no
 * display it draws one frame and saves embed.png. */
#include "content/daylight.h"

#include <ochre/vulkan.h>

#include <SDL3/SDL.h>
#include <SDL3/SDL_vulkan.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 960,
    HEIGHT = 540,
    BAR_HEIGHT = 10,
    FRAMES_A_TURN = 360,
    MAX_IMAGES = 16,
};

#define FORMAT VK_FORMAT_R8G8B8A8_SRGB
#define LAYOUT VK_IMAGE_LAYOUT_GENERAL

/* Both APIs return zero for success. */
#define MUST(call) must((int)(call), #call)

static void must(int result, const char *call)
{
    if (result == 0) return;
    fprintf(stderr, "%s: failed with %d\n", call, result);
    exit(1);
}

typedef struct host {
    SDL_Window *window; /* null for a shot, or without a display */
    VkInstance instance;
    VkSurfaceKHR surface;
    ochre_vulkan_needs needs;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;

    VkImage viewport;
    VkImageView viewport_view;
    VkBuffer shot;
    VkDeviceMemory viewport_memory, shot_memory;
    VkSemaphore filled, acquired, drawn;

    VkSwapchainKHR swapchain; /* null while it has to be made */
    VkExtent2D extent;
    VkImage images[MAX_IMAGES];
} host;

static void open_window(host *host)
{
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, getenv("WAYLAND_DISPLAY") ? "wayland,x11" : "x11,windows,cocoa");
    if (SDL_Init(SDL_INIT_VIDEO)) host->window = SDL_CreateWindow("Embed", WIDTH, HEIGHT, SDL_WINDOW_VULKAN);
}

static void open_instance(host *host)
{
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    if (host->window) info.ppEnabledExtensionNames = SDL_Vulkan_GetInstanceExtensions(&info.enabledExtensionCount);
    MUST(vkCreateInstance(&info, NULL, &host->instance));
    if (host->window) MUST(!SDL_Vulkan_CreateSurface(host->window, host->instance, NULL, &host->surface));
}

static void open_device(host *host)
{
    /* A larger program would add its own features, extensions and queues to what Ochre needs. */
    MUST(ochre_vulkan_query(NULL, host->instance, VK_NULL_HANDLE, host->surface, &host->needs));
    MUST(vkCreateDevice(host->needs.physical_device, &host->needs.info, NULL, &host->device));

    uint32_t family = host->needs.queue.queueFamilyIndex;
    vkGetDeviceQueue(host->device, family, 0, &host->queue);
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family};
    MUST(vkCreateCommandPool(host->device, &pool, NULL, &host->pool));
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = host->pool,
                                            .commandBufferCount = 1};
    MUST(vkAllocateCommandBuffers(host->device, &commands, &host->commands));
    VkSemaphoreCreateInfo binary = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    MUST(vkCreateSemaphore(host->device, &binary, NULL, &host->filled));
    MUST(vkCreateSemaphore(host->device, &binary, NULL, &host->acquired));
    MUST(vkCreateSemaphore(host->device, &binary, NULL, &host->drawn));
}

static VkDeviceMemory allocate(const host *host, VkMemoryRequirements needs, VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(host->needs.physical_device, &memory);
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    for (uint32_t type = memory.memoryTypeCount; type-- > 0;)
        if (needs.memoryTypeBits >> type & 1 && (memory.memoryTypes[type].propertyFlags & flags) == flags)
            info.memoryTypeIndex = type;
    VkDeviceMemory result;
    MUST(vkAllocateMemory(host->device, &info, NULL, &result));
    return result;
}

static void create_viewport(host *host)
{
    VkImageCreateInfo image = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = FORMAT,
        .extent = {WIDTH, HEIGHT, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage =
            VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
    };
    VkMemoryRequirements needs;
    MUST(vkCreateImage(host->device, &image, NULL, &host->viewport));
    vkGetImageMemoryRequirements(host->device, host->viewport, &needs);
    host->viewport_memory = allocate(host, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    MUST(vkBindImageMemory(host->device, host->viewport, host->viewport_memory, 0));
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = host->viewport,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = FORMAT,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    MUST(vkCreateImageView(host->device, &view, NULL, &host->viewport_view));

    VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = sizeof(uint32_t[HEIGHT][WIDTH]),
                                 .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    MUST(vkCreateBuffer(host->device, &buffer, NULL, &host->shot));
    vkGetBufferMemoryRequirements(host->device, host->shot, &needs);
    host->shot_memory =
        allocate(host, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    MUST(vkBindBufferMemory(host->device, host->shot, host->shot_memory, 0));
}

static void create_swapchain(host *host)
{
    VkSurfaceCapabilitiesKHR can;
    MUST(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(host->needs.physical_device, host->surface, &can));
    host->extent = can.currentExtent.width == UINT32_MAX ? (VkExtent2D){WIDTH, HEIGHT} : can.currentExtent;
    if (host->extent.width == 0 || host->extent.height == 0) return;
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = host->surface,
        .minImageCount = can.minImageCount,
        .imageFormat = VK_FORMAT_B8G8R8A8_SRGB,
        .imageExtent = host->extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
    };
    MUST(vkCreateSwapchainKHR(host->device, &info, NULL, &host->swapchain));
    MUST(vkGetSwapchainImagesKHR(host->device, host->swapchain, &(uint32_t){MAX_IMAGES}, host->images));
}

static void barrier(const host *host, VkImage image, VkImageLayout from, VkImageLayout to)
{
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkAccessFlags written = VK_ACCESS_MEMORY_WRITE_BIT;
    const VkAccessFlags used = written | VK_ACCESS_MEMORY_READ_BIT;
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, written, used};
    VkImageMemoryBarrier layout = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   NULL,
                                   written,
                                   used,
                                   from,
                                   to,
                                   .image = image,
                                   .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(host->commands, all, all | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, NULL, 1, &layout);
}

static void record_bar(const host *host, long frame)
{
    uint32_t length = 1 + (uint32_t)(frame % FRAMES_A_TURN) * WIDTH / FRAMES_A_TURN;
    VkRenderingAttachmentInfo color = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = host->viewport_view,
                                       .imageLayout = LAYOUT, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .clearValue.color.float32 = {1, 0.3f, 0.02f, 1}};
    VkRenderingInfo bar = {VK_STRUCTURE_TYPE_RENDERING_INFO,
                           .renderArea = {{0, HEIGHT - BAR_HEIGHT}, {length, BAR_HEIGHT}}, .layerCount = 1,
                           .colorAttachmentCount = 1, .pColorAttachments = &color};
    vkCmdBeginRendering(host->commands, &bar);
    vkCmdEndRendering(host->commands);
    barrier(host, host->viewport, LAYOUT, LAYOUT);
}

static void record_outputs(const host *host, VkImage window_image)
{
    const VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkBufferImageCopy copy = {.imageSubresource = color, .imageExtent = {WIDTH, HEIGHT, 1}};
    vkCmdCopyImageToBuffer(host->commands, host->viewport, LAYOUT, host->shot, 1, &copy);
    barrier(host, host->viewport, LAYOUT, LAYOUT);
    if (!window_image) return;
    VkOffset3D corner = {(int32_t)host->extent.width, (int32_t)host->extent.height, 1};
    VkImageBlit blit = {color, {{0}, {WIDTH, HEIGHT, 1}}, color, {{0}, corner}};
    barrier(host, window_image, VK_IMAGE_LAYOUT_UNDEFINED, LAYOUT);
    vkCmdBlitImage(host->commands, host->viewport, LAYOUT, window_image, LAYOUT, 1, &blit, VK_FILTER_LINEAR);
    barrier(host, window_image, LAYOUT, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

/* It waits for each frame, to keep short. */
static void draw_and_present(host *host, long frame)
{
    if (host->window && !host->swapchain) create_swapchain(host);
    uint32_t index = 0;
    VkResult state = VK_ERROR_OUT_OF_DATE_KHR;
    if (host->swapchain)
        state = vkAcquireNextImageKHR(host->device, host->swapchain, UINT64_MAX, host->acquired, NULL, &index);
    bool shows = state >= 0;

    MUST(vkResetCommandPool(host->device, host->pool, 0));
    MUST(
        vkBeginCommandBuffer(host->commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    record_bar(host, frame);
    record_outputs(host, shows ? host->images[index] : VK_NULL_HANDLE);
    MUST(vkEndCommandBuffer(host->commands));
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = 1 + shows,
        .pWaitSemaphores = (VkSemaphore[]){host->filled, host->acquired},
        .pWaitDstStageMask =
            (VkPipelineStageFlags[]){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
        .commandBufferCount = 1,
        .pCommandBuffers = &host->commands,
        .signalSemaphoreCount = shows,
        .pSignalSemaphores = &host->drawn,
    };
    MUST(vkQueueSubmit(host->queue, 1, &submit, VK_NULL_HANDLE));
    VkPresentInfoKHR present = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, NULL, 1, &host->drawn, 1, &host->swapchain, &index};
    if (shows) state = vkQueuePresentKHR(host->queue, &present);
    MUST(vkQueueWaitIdle(host->queue));
    if (state == VK_SUCCESS || !host->swapchain) return;
    vkDestroySwapchainKHR(host->device, host->swapchain, NULL);
    host->swapchain = VK_NULL_HANDLE;
}

static void close_host(const host *host)
{
    if (host->swapchain) vkDestroySwapchainKHR(host->device, host->swapchain, NULL);
    vkDestroySemaphore(host->device, host->filled, NULL);
    vkDestroySemaphore(host->device, host->acquired, NULL);
    vkDestroySemaphore(host->device, host->drawn, NULL);
    vkDestroyImageView(host->device, host->viewport_view, NULL);
    vkDestroyImage(host->device, host->viewport, NULL);
    vkDestroyBuffer(host->device, host->shot, NULL);
    vkFreeMemory(host->device, host->viewport_memory, NULL);
    vkFreeMemory(host->device, host->shot_memory, NULL);
    vkDestroyCommandPool(host->device, host->pool, NULL);
    vkDestroyDevice(host->device, NULL);
    if (host->surface) vkDestroySurfaceKHR(host->instance, host->surface, NULL);
    vkDestroyInstance(host->instance, NULL);
    SDL_Quit();
}

/* The rest is Ochre's part. */

typedef struct scene {
    ochre_context *gfx;
    ochre_mesh ring;
    ochre_material gold, clay;
} scene;

static scene create_scene(const host *host)
{
    scene scene;
    ochre_vulkan_device device = {host->instance, host->needs.physical_device, host->device, &host->needs.info,
                                  host->needs.queue.queueFamilyIndex};
    MUST(ochre_create(&(ochre_desc){.width = WIDTH, .height = HEIGHT, .vulkan = &device}, &scene.gfx));
    MUST(daylight_set_sky(scene.gfx));
    ochre_set_camera(scene.gfx, &(ochre_camera){.position = {0, 1.2f, 2.4f}, .target = {0, 0.65f, 0}});

    ochre_geometry shape = {0};
    MUST(ochre_geometry_torus(0.2f, 32, 64, &shape) || ochre_mesh_create(scene.gfx, &shape, &scene.ring));
    ochre_geometry_free(&shape);

    ochre_material_desc look = ochre_material_default();
    look.base_color = (ochre_color){0.3f, 0.28f, 0.25f, 1};
    MUST(ochre_material_create(scene.gfx, &look, &scene.clay));
    look.base_color = (ochre_color){1, 0.71f, 0.29f, 1};
    look.metallic = 1;
    look.roughness = 0.2f;
    MUST(ochre_material_create(scene.gfx, &look, &scene.gold));
    return scene;
}

static void fill_viewport(const scene *scene, const host *host, long frame)
{
    float angle = 2 * OCHRE_PI * (float)(frame % FRAMES_A_TURN) / FRAMES_A_TURN;
    ochre_quat turn = ochre_quat_mul(ochre_quat_axis_angle(ochre_v3(0, 1, 0), angle),
                                     ochre_quat_axis_angle(ochre_v3(1, 0, 0), OCHRE_PI / 2));
    ochre_draw_mesh(scene->gfx, scene->ring, scene->gold,
                    ochre_mat4_trs(ochre_v3(0, 0.7f, 0), turn, ochre_v3(1, 1, 1)));
    ochre_draw_mesh(scene->gfx, ochre_get_shape(scene->gfx, OCHRE_SHAPE_PLANE), scene->clay,
                    ochre_mat4_scale(ochre_v3(400, 1, 400)));
    daylight_add_sun(scene->gfx);
    MUST(ochre_frame_end(scene->gfx));

    ochre_vulkan_image target = {host->viewport, FORMAT, WIDTH, HEIGHT, .final_layout = LAYOUT, .signal = host->filled};
    MUST(ochre_vulkan_copy(scene->gfx, (ochre_texture){0}, &target));
}

static bool is_asked_to_quit(const host *host)
{
    for (SDL_Event event; host->window && SDL_PollEvent(&event);)
        if (event.type == SDL_EVENT_QUIT) return true;
    return false;
}

int main(int argc, char **argv)
{
    long frames = 0;
    const char *shot = NULL;
    for (int i = 1; i < argc; i += 2) {
        if (i + 1 < argc && strcmp(argv[i], "--shot") == 0)
            shot = argv[i + 1];
        else if (i + 1 == argc || strcmp(argv[i], "--frames") != 0 || (frames = strtol(argv[i + 1], NULL, 10)) <= 0) {
            fprintf(stderr, "usage: %s [--frames N] [--shot FILE.png]\n", argv[0]);
            return 2;
        }
    }
    host host = {0};
    if (!shot) open_window(&host);
    open_instance(&host);
    open_device(&host);
    create_viewport(&host);
    if (!host.window && !frames) frames = 1;
    if (!host.window && !shot) shot = "embed.png";

    scene scene = create_scene(&host);
    long frame = 0;
    do {
        fill_viewport(&scene, &host, frame);
        draw_and_present(&host, frame);
    } while (++frame != frames && !is_asked_to_quit(&host));

    ochre_image picture = {WIDTH, HEIGHT, OCHRE_RGBA8};
    MUST(vkMapMemory(host.device, host.shot_memory, 0, VK_WHOLE_SIZE, 0, &picture.pixels));
    if (shot) MUST(ochre_image_save(NULL, &picture, shot));
    ochre_destroy(scene.gfx);
    close_host(&host);
    return 0;
}
