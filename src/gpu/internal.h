/* The state behind gpu.h. */
#pragma once

#include "base/background.h"
#include "base/common.h"
#include "base/memory.h"
#include "base/os/files.h"
#include "base/report.h"
#include "gpu/gpu.h"

#include <vk_mem_alloc.h>

#include <limits.h>
#include <stdatomic.h>

enum {
    GPU_MAX_DEVICES = 64,
    GPU_MAX_SWAPCHAIN_IMAGES = 16,
    GPU_MAX_ARGS_SIZE = 128,
    GPU_MAX_USES = 32,
    GPU_MAX_MISSING = 64,
    /* One more than the frames in flight, so that recording never waits before the frame does. */
    GPU_SLOTS = GPU_FRAMES_IN_FLIGHT + 1,
    GPU_TEXTURE_CAPACITY = 65536,
    GPU_IMAGE_CAPACITY = 16384,
};

#define GPU_STAGES (VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

/* An extension's. */
#define DEVICE_FUNCTION(gpu, name) ((PFN_##name)vkGetDeviceProcAddr((gpu)->device, #name))

typedef enum gpu_work {
    WORK_NONE,
    WORK_COMPUTE,
    WORK_GRAPHICS,
    WORK_TRANSFER,
    WORK_TREES,
} gpu_work;

/* What one submission owns. A long one reaches the driver in parts, each a command buffer of its own. */
typedef struct gpu_slot {
    VkCommandPool pool;
    ARRAY(VkCommandBuffer) parts;
    uint32_t part_count;      /* that have been begun */
    VkCommandBuffer commands; /* the last of those */
    uint64_t steps;           /* that it is thought to take */
    VkSemaphore image_acquired;
    uint64_t submission;
    ARRAY(gpu_buffer *) staging;
    uint32_t staging_in_use; /* buffers; the last of them is being filled */
    uint64_t staging_offset;
    uint64_t staged_bytes;
} gpu_slot;

typedef struct gpu_use {
    gpu_usage *usage;
    bool writes;
} gpu_use;

/* Indices into one of the bindless arrays. Zero is never handed out. */
typedef struct gpu_indices {
    uint32_t *free;
    uint32_t free_count, used, capacity;
} gpu_indices;

typedef struct gpu_pipeline_key {
    const gpu_code *first, *fragment; /* compute alone, or vertex and perhaps fragment */
    uint32_t features;
    uint32_t samples; /* zero for compute */
    VkFormat color;
    gpu_depth_mode depth_mode;

} gpu_pipeline_key;

static inline bool gpu_writes_depth(gpu_depth_mode mode)
{
    return mode == GPU_DEPTH_REPLACE || mode == GPU_DEPTH_NEAREST;
}

typedef struct gpu_pipeline {
    gpu_object object;
    gpu_pipeline_key key;
    VkPipeline handle;
} gpu_pipeline;

typedef struct gpu_missing {
    gpu_pipeline_key key;
    VkPipeline handle;
    ochre_result result;
    double compile_ms;
} gpu_missing;

/* Any more are left for another time. */
typedef struct gpu_missing_list {
    uint32_t count;
    gpu_missing items[GPU_MAX_MISSING];
} gpu_missing_list;

typedef struct gpu_attempt {
    bool is_open, is_lost;
    gpu_missing_list missing;
    gpu_counts counts_before;
} gpu_attempt;

/* Pipelines that are compiled while frames go on. */
typedef struct gpu_ahead {
    gpu_missing_list wanted;
    gpu_missing_list compiling; /* the job's own, while that runs */
    background_job job;
} gpu_ahead;

typedef struct gpu_scratch {
    const char *name;
    uint64_t last_frame;
    gpu_buffer *buffer;
    gpu_image *image;
} gpu_scratch;

struct gpu_window {
    gpu_window *next; /* in the order in which they were opened */
    VkSurfaceKHR surface;
    bool owns_surface;
    bool no_vsync;
    bool is_lost;         /* the system has taken its surface away */
    bool is_stuck;        /* it has stopped handing its images back, as a hidden window may */
    double acquired_ms;   /* when it last gave one */
    uint64_t shown_frame; /* in which it was last asked to show a picture */
    uint64_t submission;  /* that last drew into it */

    VkSwapchainKHR swapchain;
    VkSurfaceFormatKHR format;
    bool follows; /* another window sets the pace */
    bool stale;
    gpu_extent wanted;
    VkExtent2D extent;
    uint32_t image_count;
    VkImage images[GPU_MAX_SWAPCHAIN_IMAGES];
    VkSemaphore image_drawn[GPU_MAX_SWAPCHAIN_IMAGES];
    bool acquired;
    uint32_t image_index;
};

/* A binary semaphore ignores the value. */
typedef struct gpu_signal {
    VkSemaphore semaphore;
    uint64_t value;
} gpu_signal;

typedef enum gpu_extension {
    GPU_SWAPCHAIN,
    GPU_PORTABILITY_SUBSET,
    GPU_MEMORY_FD,
    GPU_SEMAPHORE_FD,
    GPU_RECONVERGENCE,
    GPU_STATISTICS,
    GPU_MEMORY_BUDGET,
    GPU_DEFERRED_OPERATIONS, /* these three go together */
    GPU_RAY_TREES,
    GPU_RAY_QUERY,
    GPU_EXTENSION_COUNT,
} gpu_extension;

/* A device, and what the renderer would use of it. */
typedef struct gpu_candidate {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    gpu_traits traits;
    uint32_t queue_family;
    uint32_t timestamp_bits;
    uint64_t largest_allocation; /* bytes */
    uint8_t uuid[VK_UUID_SIZE];

    uint32_t subgroup_size; /* to require of kernels; zero: the driver chooses */
    bool anisotropy;
    ochre_vulkan_portability portability;
    bool extensions[GPU_EXTENSION_COUNT];
} gpu_candidate;

struct gpu {
    const ochre_hooks *hooks;
    ochre_vulkan_device host; /* zeroed unless the device is the host's; its `info` dangles after gpu_create */
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    atomic_uint validation_messages;
    gpu_candidate physical;
    VkDevice device;
    VkQueue queue;
    atomic_bool is_lost;
    VmaAllocator allocator;
    gpu_window window; /* the context's own, which has no surface if there is none; the others follow it */

    VkSampler samplers[SAMPLER_COUNT];
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet set;
    VkPipelineLayout pipeline_layout;
    gpu_indices texture_indices, image_indices;
    gpu_buffer *constants;

    VkPipelineCache pipeline_cache;
    size_t cached_size;
    char cache_folder[OS_PATH_MAX];
    ARRAY(gpu_pipeline *) pipelines;
    gpu_attempt attempt;
    gpu_ahead ahead;

    VkQueryPool timers;
    VkSemaphore timeline;
    uint64_t submitted, finished;
    double waited_ms;
    gpu_counts counts;
    gpu_slot slots[GPU_SLOTS];
    gpu_slot *slot;          /* null unless recording */
    gpu_signal wait, signal; /* for the next submission; null semaphores: none */
    gpu_signal gate;         /* a wait that holds up all of it */
    ochre_result failure;
    ARRAY(copy_piece) pieces;

    uint64_t span; /* counts barriers */
    bool span_is_empty;
    bool barrier_due;
    bool constants_staged, constants_changed; /* waiting to be copied; copied since the last barrier */
    gpu_work work;                            /* the kind of the last command */
    gpu_use uses[GPU_MAX_USES];
    uint32_t use_count;
    uint64_t expected_steps; /* of the next command; zero: as its size suggests */

    uint64_t frame;
    ARRAY(gpu_scratch) scratch;
    gpu_buffer null_buffer;
    gpu_image null_image;
    gpu_object *released; /* in this frame */
    gpu_object *retired;  /* waiting for their last submission */
};

/* instance.c */
ochre_result gpu_check(gpu *gpu, VkResult result, const char *action);
/* Ends the device's life after a failure that leaves it of no use. */
ochre_result gpu_lose(gpu *gpu, const char *action, const char *cause);
ochre_result gpu_instance_create(gpu *gpu, const ochre_desc *desc);
void gpu_instance_destroy(gpu *gpu);

/* requirements.c */
/* With the host's device, only what the host enabled counts. */
ochre_result gpu_examine(gpu *gpu, VkPhysicalDevice handle, gpu_candidate *device);
void gpu_require(gpu_candidate *device, bool present, const char *what);
bool gpu_format_can(const gpu_candidate *device, VkFormat format, VkFormatFeatureFlags features);
void gpu_describe_needs(const gpu *gpu, ochre_vulkan_needs *out);

/* tuning.c */
ochre_raster gpu_best_raster(const VkPhysicalDeviceProperties *properties);
bool gpu_has_few_registers(const VkPhysicalDeviceProperties *properties);
uint64_t gpu_steps_a_part(const VkPhysicalDeviceProperties *properties);
uint32_t gpu_subgroup_size(const VkPhysicalDeviceVulkan11Properties *v11,
                           const VkPhysicalDeviceVulkan13Properties *v13);

/* selection.c */
/* Considers only the device `given`, unless that is null. */
ochre_result gpu_select(gpu *gpu, const ochre_desc *desc, VkPhysicalDevice given);

/* bindless.c */
ochre_result gpu_bindless_create(gpu *gpu);
void gpu_bindless_destroy(gpu *gpu);
ochre_result gpu_bindless_add(gpu *gpu, uint32_t binding, VkImageView view, uint32_t *index);
void gpu_bindless_remove(gpu *gpu, uint32_t binding, uint32_t index);

/* memory.c */
void gpu_release(gpu *gpu, gpu_object *object);
void gpu_collect(gpu *gpu);
VkImageAspectFlags gpu_image_aspect(const gpu_image *image);
/* Before and after each allocation. `what` is for messages, as in "a buffer". */
ochre_result gpu_may_allocate(const gpu *gpu, const char *what, uint64_t size);
ochre_result gpu_check_allocation(gpu *gpu, VkResult result, const char *what, uint64_t size);

/* budget.c */
bool gpu_maps_much_of_its_memory(const gpu *gpu);

/* scratch.c */
void gpu_scratch_trim(gpu *gpu, uint64_t unused_frames);

/* pipelines.c and pipeline_cache.c */
VkPipeline gpu_pipeline_get(gpu *gpu, const gpu_pipeline_key *key);

VkPipeline gpu_pipeline_find(const gpu *gpu, const gpu_pipeline_key *key); /* null unless it has been compiled */
void gpu_missing_add(gpu_missing_list *list, const gpu_pipeline_key *key);
void gpu_missing_compile(gpu *gpu, gpu_missing_list *list); /* on any thread */
void gpu_missing_keep(gpu *gpu, gpu_missing_list *list);    /* and empties it */

/* Whether the next command is to be left out of an attempt. If so, its declarations are dropped. */
bool gpu_attempt_skips(gpu *gpu, const gpu_pipeline_key *key);

gpu_cache_name gpu_pipeline_cache_name(const gpu *gpu);
ochre_result gpu_pipeline_cache_open(gpu *gpu, const char *folder);
void gpu_pipeline_cache_close(gpu *gpu);

/* ahead.c: waits for what is being compiled, and forgets what was still to be. */
void gpu_ahead_finish(gpu *gpu);

/* cache_files.c */
void gpu_cache_choose_folder(gpu *gpu, const char *folder);
/* False if nothing is kept. */
bool gpu_cache_path(const gpu *gpu, gpu_cache_name name, char path[OS_PATH_MAX]);
ochre_hooks gpu_silent_hooks(const gpu *gpu);

/* code.c */
/* Zero unless it is a kernel. */
uint32_t gpu_workgroup_threads(const gpu_code *code);
/* Copies the code without its request for maximal reconvergence, and returns the copy's size in bytes. */
size_t gpu_drop_reconvergence(const gpu_code *code, uint32_t *out);

/* statistics.c */
/* Null unless the user asks for statistics. */
const char *gpu_statistics_path(void);
void gpu_statistics_append(const gpu *gpu, const gpu_pipeline_key *key, VkPipeline pipeline, double compile_ms);

/* submission.c */
ochre_result gpu_slots_create(gpu *gpu);
void gpu_slots_destroy(gpu *gpu);
ochre_result gpu_timeline_create(gpu *gpu, const void *next, VkSemaphore *out);
VkResult gpu_wait_for(gpu *gpu, gpu_signal signal, uint64_t timeout_ns);
void gpu_lock_queue(const gpu *gpu);
void gpu_unlock_queue(const gpu *gpu);
/* Waits for all that was submitted or presented, even on a lost device. */
void gpu_drain(gpu *gpu);
void gpu_fail(gpu *gpu, ochre_result result);
/* Starts recording if need be. Null after a failure. */
gpu_slot *gpu_recording(gpu *gpu);
/* Comes before a command, and begins another part of the submission if it would make this one too long. Returns
 * where to record it, or null after a failure. */
VkCommandBuffer gpu_spend(gpu *gpu, uint64_t steps);

/* commands.c */
/* Records the copies and the barrier that are due before a command of this kind. Null after a failure. */
VkCommandBuffer gpu_begin_command(gpu *gpu, gpu_work work);
void gpu_synchronize(gpu *gpu, gpu_work work);
void gpu_record_barrier(gpu *gpu, gpu_work next);
void gpu_record_dispatch(gpu *gpu, gpu_kernel kernel, gpu_extent groups, uint64_t steps, const void *args, size_t size);
void gpu_record_layout(gpu *gpu, VkImage image, VkImageSubresourceRange range, VkImageLayout from, VkImageLayout to);

/* transfer.c */
void gpu_staging_reset(gpu *gpu, gpu_slot *slot);

/* blit.c */
bool gpu_can_blit(const gpu *gpu, gpu_format source, VkFormat target);
/* Returns the source for the second, which cannot fail, or null. Only a submission may follow them. */
gpu_image *gpu_begin_blit(gpu *gpu, gpu_image *image, gpu_content content, VkFormat target);
void gpu_finish_blit(gpu *gpu, const gpu_image *source, const ochre_vulkan_image *target);

/* swapchain.c */
ochre_result gpu_swapchain_choose_format(gpu *gpu, gpu_window *window);
/* Leaves no swapchain while the window has no area. */
ochre_result gpu_swapchain_recreate(gpu *gpu, gpu_window *window, gpu_extent wanted);
void gpu_swapchain_destroy(gpu *gpu, gpu_window *window);

/* presentation.c */
ochre_result gpu_window_reach(gpu *gpu, const char *function, const ochre_window *source, gpu_window *out);
/* As gpu_check, but a lost surface ends only that window if there are others. */
ochre_result gpu_window_check(gpu *gpu, gpu_window *window, VkResult result, const char *action);
void gpu_windows_present(gpu *gpu);
