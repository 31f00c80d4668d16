/* The GPU as the rest of the library sees it. Only this folder calls Vulkan.
 *
 * Commands go into one stream. A command first declares what it reads and writes, and barriers follow from that.
 * Recording never returns an error: after a failure commands do nothing, and gpu_submit reports it. */
#pragma once

#include "base/file.h"
#include "shared/bindings.h"

#include <ochre/export.h>
#include <ochre/vulkan.h>

typedef struct gpu gpu;
typedef uint64_t gpu_address;

enum {
    GPU_FRAMES_IN_FLIGHT = 3,
    GPU_MAX_TIMERS = 64, /* for each frame in flight */
    GPU_MAX_LEVELS = 16,
    GPU_CONSTANTS_SIZE = 16384, /* the most that Vulkan promises for a uniform block */
    GPU_COPY_ALIGNMENT = 16,
};

typedef struct gpu_traits {
    ochre_device_info info;
    bool atomics_64;
    bool block_compression;
    bool filters_rgba16;
    bool wants_optimised_code; /* its driver is slow to compile any other */
    bool few_registers;        /* FEW_REGISTERS in shaders */
    uint64_t steps_a_part;     /* that one submission may take: see gpu_expect */
    uint32_t max_image_side;
    uint32_t max_layers;
    uint32_t sample_counts; /* the sum of the counts that the hardware rasteriser can take */
} gpu_traits;

ochre_result gpu_create(const ochre_hooks *hooks, const ochre_desc *desc, gpu **out);
void gpu_destroy(gpu *gpu);
const gpu_traits *gpu_get_traits(const gpu *gpu);

/* OCHRE_ERROR_DEVICE once the device is lost. That was logged when it was found, and all else then fails in silence. */
ochre_result gpu_status(const gpu *gpu);

/* A file in the cache folder. Its content is given back only for the same key. Any thread may use these. */
typedef struct gpu_cache_name {
    const char *kind;
    uint64_t number, key;
} gpu_cache_name;

file_bytes gpu_cache_read(const gpu *gpu, gpu_cache_name name); /* null data: there is none */
void gpu_cache_write(const gpu *gpu, gpu_cache_name name, const void *content, size_t size);

/* Memory */

/* The last spans between barriers in which a resource was read and written. */
typedef struct gpu_usage {
    uint64_t read, written;
} gpu_usage;

/* What buffers, images and pipelines share, so that one list can destroy them all later. */
typedef struct gpu_object {
    struct gpu_object *next;
    uint64_t last_submission;
    void (*destroy)(gpu *gpu, struct gpu_object *object);
} gpu_object;

typedef enum gpu_memory {
    GPU_DEVICE,
    GPU_HOST,   /* mapped, coherent and cached */
    GPU_UPLOAD, /* mapped and coherent, on the GPU's side if much of that can be: never read it */
} gpu_memory;

typedef struct gpu_buffer {
    gpu_object object;
    gpu_address address;
    uint64_t size;
    void *mapped;
    gpu_usage usage;
    VkBuffer handle;
    struct VmaAllocation_T *allocation;
} gpu_buffer;

typedef enum gpu_format {
    GPU_R8 = VK_FORMAT_R8_UNORM,
    GPU_RGBA8 = VK_FORMAT_R8G8B8A8_UNORM,
    GPU_RGBA8_SRGB = VK_FORMAT_R8G8B8A8_SRGB,
    GPU_R16F = VK_FORMAT_R16_SFLOAT,
    GPU_RGBA16F = VK_FORMAT_R16G16B16A16_SFLOAT,
    GPU_R32F = VK_FORMAT_R32_SFLOAT,
    GPU_R32U = VK_FORMAT_R32_UINT,
    GPU_RGBA32U = VK_FORMAT_R32G32B32A32_UINT,
    GPU_DEPTH = VK_FORMAT_D32_SFLOAT,
} gpu_format;

gpu_format gpu_format_of(ochre_pixel_format format, bool srgb);

typedef struct gpu_extent {
    uint32_t width, height, layers;
} gpu_extent;

/* Every image can be sampled and copied; these add to that. */
enum {
    GPU_WRITABLE = 1 << 0,
    GPU_ATTACHMENT = 1 << 1,
    GPU_CUBE = 1 << 2,         /* six layers, sampled by direction */
    GPU_GREY = 1 << 3,         /* its one channel samples as red, green and blue */
    GPU_OPAQUE = 1 << 4,       /* its alpha samples as 1 */
    GPU_LAST_CHANNEL = 1 << 5, /* its one channel samples as alpha too */
};

/* What a channel samples as. Zero: itself. */
typedef enum gpu_swizzle {
    GPU_SWIZZLE_ZERO = VK_COMPONENT_SWIZZLE_ZERO,
    GPU_SWIZZLE_ONE = VK_COMPONENT_SWIZZLE_ONE,
    GPU_SWIZZLE_RED = VK_COMPONENT_SWIZZLE_R, /* green, blue and alpha follow */
} gpu_swizzle;

typedef struct gpu_image_desc {
    gpu_format format;
    gpu_extent size;
    uint32_t level_count; /* zero: 1 */
    uint32_t flags;
    uint8_t swizzle[4]; /* gpu_swizzle */
} gpu_image_desc;

/* Shaders see every image as an array of layers. */
typedef struct gpu_image {
    gpu_object object;
    gpu_image_desc desc;
    uint32_t texture_index;
    uint32_t level_indices[GPU_MAX_LEVELS]; /* for writing */
    gpu_usage usage;
    VkImage handle;
    VkImageView view;
    VkImageView level_views[GPU_MAX_LEVELS];
    struct VmaAllocation_T *allocation;
} gpu_image;

ochre_result gpu_buffer_create(gpu *gpu, uint64_t size, gpu_memory memory, gpu_buffer **out);
ochre_result gpu_image_create(gpu *gpu, const gpu_image_desc *desc, gpu_image **out);

/* These take effect once the GPU has finished the frame being queued. Null is harmless. */
void gpu_buffer_release(gpu *gpu, gpu_buffer *buffer);
void gpu_image_release(gpu *gpu, gpu_image *image);

uint64_t gpu_memory_used(const gpu *gpu);
uint64_t gpu_image_bytes(const gpu *gpu, const gpu_image *image);

typedef struct gpu_holdings {
    uint64_t scratch_images, scratch_buffers, staging; /* bytes */
} gpu_holdings;

gpu_holdings gpu_get_holdings(const gpu *gpu);

/* The bytes that the driver's budget leaves for scratch memory, with what that holds now. It may be slow. */
uint64_t gpu_working_room(gpu *gpu);

/* Working memory, found again by name, with unknown content, and freed after some frames without use. On failure these
 * fail the command stream and return a stand-in, so passes need no checks. `name` must outlive the context. */
gpu_buffer *gpu_scratch_buffer(gpu *gpu, const char *name, uint64_t size);
gpu_image *gpu_scratch_image(gpu *gpu, const char *name, const gpu_image_desc *desc);

/* One name always takes one kind of memory. The stand-in is not mapped. */
gpu_buffer *gpu_scratch_buffer_in(gpu *gpu, const char *name, uint64_t size, gpu_memory memory);

/* A scratch buffer that is filled by a copy, as below. Null data is zeroes. */
gpu_buffer *gpu_scratch_upload(gpu *gpu, const char *name, const void *data, uint64_t size);

/* Frees the images that the frame before this one did not use, as after a resize. */
void gpu_drop_idle_images(gpu *gpu);

/* Copies. They are gathered into one dispatch, which runs before the next command with a barrier on each side, so they
 * need no declarations; but those of one gathering must not overlap. Addresses and sizes round up to 16 bytes. */

/* Returns memory to fill in, and not to read, before the next submission, or null if the command stream has failed. */
void *gpu_stage(gpu *gpu, gpu_address destination, uint64_t size);
void gpu_upload(gpu *gpu, gpu_address destination, const void *data, uint64_t size);
void gpu_copy(gpu *gpu, gpu_address destination, gpu_address source, uint64_t size);

/* Ends a gathering, so that the next copies may overlap these. */
void gpu_flush_copies(gpu *gpu);

/* Runs at once, and the next command does not wait for it. */
void gpu_copy_to_host(gpu *gpu, gpu_address destination, gpu_address source, uint64_t size);

/* The uniform block that every shader sees: up to GPU_CONSTANTS_SIZE bytes. */
void gpu_set_constants(gpu *gpu, const void *data, uint64_t size);

/* A rectangle of one level, packed tightly in a buffer. A zero size means the whole level, or all layers. */
typedef struct gpu_region {
    uint32_t level;
    uint32_t x, y, width, height;
    uint32_t first_layer, layer_count;
    uint64_t offset;
} gpu_region;

void *gpu_stage_image(gpu *gpu, gpu_image *image, gpu_region region, uint64_t size);
void gpu_copy_to_image(gpu *gpu, gpu_image *image, gpu_buffer *buffer, const gpu_region *regions, uint32_t count);
void gpu_copy_from_image(gpu *gpu, gpu_buffer *buffer, gpu_image *image, gpu_region region);

/* Submits and waits. It takes a few rows at a time, so it needs little of the driver's memory. The region's sizes
 * cannot be zero, its layers follow one another in `out`, and `pitch` is the bytes from one row to the next there. */
ochre_result gpu_download(gpu *gpu, gpu_image *image, gpu_region region, size_t texel_bytes, void *out, size_t pitch);

/* Commands */

/* Declarations for the next command. Each returns what a shader needs to reach the resource. */
uint32_t gpu_read(gpu *gpu, gpu_image *image);
uint32_t gpu_write(gpu *gpu, gpu_image *image);
uint32_t gpu_write_level(gpu *gpu, gpu_image *image, uint32_t level);
gpu_address gpu_read_buffer(gpu *gpu, gpu_buffer *buffer);
gpu_address gpu_write_buffer(gpu *gpu, gpu_buffer *buffer);

/* Makes the next command wait for all before it, for what it reaches without a declaration. */
void gpu_barrier(gpu *gpu);

typedef struct gpu_code {
    const char *name;
    const uint32_t *words;
    size_t size;
} gpu_code;

/* `features` is the shader's specialisation constant 0: each value is a pipeline of its own, compiled on first use. */
typedef struct gpu_kernel {
    const gpu_code *code;
    uint32_t features;
} gpu_kernel;

/* `groups` counts workgroups. `args` become the push constants, 128 bytes at most. */
void gpu_dispatch(gpu *gpu, gpu_kernel kernel, gpu_extent groups, const void *args, size_t size);

/* Drivers reset a GPU that stays too long in one submission, so the stream is cut by an estimate of its work, in steps.
 * A step is about one texture sample or one light on one pixel. Unless told more, a thread is taken to make a few. */
void gpu_expect(gpu *gpu, uint64_t steps); /* of the whole of the next dispatch or draw */

/* For a kernel that may be too long even alone. It must be DIVISIBLE, and of gl_NumWorkGroups may read only y.
 * `steps` are those of the whole grid, beyond the usual few for each thread. */
void gpu_dispatch_long(gpu *gpu, gpu_kernel kernel, gpu_extent groups, uint64_t steps, const void *args, size_t size);

/* For work that can be recorded twice. From the first pipeline that has not been compiled, an attempt leaves out every
 * dispatch and draw. Its end compiles all that were missing side by side, and returns false: record the work again. */
void gpu_begin_attempt(gpu *gpu);
bool gpu_end_attempt(gpu *gpu);

/* Ends an attempt with no wait: what it lacked is left for gpu_compile_ahead. Returns whether it was whole. */
bool gpu_put_off_attempt(gpu *gpu);

/* Begins an attempt that leaves out every dispatch and draw, and only finds the pipelines that are missing. */
void gpu_begin_rehearsal(gpu *gpu);

/* Whether it has been compiled. If not, it is left for gpu_compile_ahead. */
bool gpu_want_kernel(gpu *gpu, gpu_kernel kernel);

/* Has other threads compile what was left for it, and takes what they have done. True when nothing remains. */
bool gpu_compile_ahead(gpu *gpu);

/* Compiles kernels side by side, ahead of their first dispatch. */
void gpu_prepare_kernels(gpu *gpu, const gpu_kernel *kernels, uint32_t count);

/* Workgroups for a kernel that loops over up to `jobs` jobs: launching one for each would cost more than the loop. */
gpu_extent gpu_looping_groups(const gpu *gpu, uint64_t jobs, uint32_t group_size);

/* Workgroups for a kernel with a thread for each texel, in tiles of 16 by 16. */
gpu_extent gpu_tile_groups(gpu_extent size);

typedef enum gpu_depth_mode {
    GPU_DEPTH_NONE,
    GPU_DEPTH_REPLACE,     /* always passes, and writes */
    GPU_DEPTH_BEHIND_ONLY, /* back faces only, and they pass where they lie behind what is stored */
    GPU_DEPTH_NEAREST,     /* passes where it is at least as near, and writes */
    GPU_DEPTH_TEST_ONLY,   /* the same, and does not write */
} gpu_depth_mode;

/* Triangles with no vertex buffers. With no attachments the fragment shader writes memory itself. */
typedef struct gpu_draw_desc {
    const gpu_code *vertex;
    const gpu_code *fragment; /* null: depth alone */
    uint32_t features;
    gpu_extent size;
    uint32_t samples; /* zero: 1 */
    gpu_image *color; /* blended additively */
    gpu_image *depth;
    gpu_depth_mode depth_mode;
    bool clears_depth; /* first, to the farthest */
    uint32_t vertex_count, instance_count;
    gpu_buffer *indirect; /* replaces the two counts */
    uint64_t indirect_offset;
} gpu_draw_desc;

void gpu_draw(gpu *gpu, const gpu_draw_desc *draw, const void *args, size_t size);

typedef struct gpu_counts {
    uint32_t dispatches, draws;
} gpu_counts;

/* What has been recorded since the last call. */
gpu_counts gpu_take_counts(gpu *gpu);

/* Releases every pipeline made from this code, which may then be freed. */
void gpu_forget_code(gpu *gpu, const gpu_code *code);

/* Whether the open attempt is leaving work out. */
bool gpu_attempt_is_lost(const gpu *gpu);

/* Timer `index` marks the end of all commands before it. Read them once their submission has finished. */
void gpu_timer_mark(gpu *gpu, uint32_t index);
void gpu_timer_read(gpu *gpu, uint32_t first, uint32_t count, double *milliseconds);

/* The driver's trees, for a device whose rays are OCHRE_RAYS_HARDWARE */

typedef struct gpu_tree {
    gpu_object object;
    gpu_buffer *buffer;
    gpu_address address;
    VkAccelerationStructureKHR handle;
} gpu_tree;

typedef struct gpu_tree_desc {
    gpu_address items; /* triangles, each corner of which starts a row of 16 bytes; or instances */
    uint32_t count;
    bool has_instances;
    bool is_brief; /* it serves one frame, so it is to be built quickly */
    bool is_later; /* only its address is wanted yet */
} gpu_tree_desc;

/* Builds one after all commands so far, in `*tree` if that has room. It fails the command stream as scratch memory
 * does, and then returns zero for the address. */
gpu_address gpu_tree_build(gpu *gpu, const gpu_tree_desc *desc, gpu_tree **tree);
void gpu_tree_release(gpu *gpu, gpu_tree *tree);

/* Outputs */

/* A window besides the context's own. Closing waits until nothing uses its surface; null is harmless. */
typedef struct gpu_window gpu_window;
ochre_result gpu_window_open(gpu *gpu, const ochre_window *source, gpu_window **out);
void gpu_window_close(gpu *gpu, gpu_window *window);

/* Copies the image to a window, once before each gpu_present. Null is the context's own window, if it has one. */
void gpu_show(gpu *gpu, gpu_window *window, gpu_image *image);

/* gpu_submit, after which all the windows show their new images together. */
ochre_result gpu_present(gpu *gpu);

/* What an image's texels mean, which a format of four bytes does not say. */
typedef enum gpu_content {
    GPU_VALUES,
    GPU_SRGB_COLOR,
    GPU_WORDS,
} gpu_content;

/* The host here is the embedding program, and its image is on the GPU. Checks the target, and submits. */
ochre_result gpu_copy_to_host_image(gpu *gpu, gpu_image *image, gpu_content content, const ochre_vulkan_image *target);

/* A buffer for a reader outside. `info` comes with its buffer_size, and with -1 for each file descriptor. */
typedef struct gpu_shared gpu_shared;
ochre_result gpu_shared_create(gpu *gpu, bool is_for_kernels, ochre_export_info *info, gpu_shared **out);
void gpu_shared_release(gpu *gpu, gpu_shared *shared);
void gpu_shared_close(ochre_export_info *info); /* its file descriptors, if they will not reach the user */
gpu_buffer *gpu_shared_buffer(gpu_shared *shared);

/* The first waits for the reader. The second submits, and tells the reader. */
ochre_result gpu_shared_wait(gpu *gpu, gpu_shared *shared, uint32_t timeout_ms);
ochre_result gpu_shared_send(gpu *gpu, gpu_shared *shared, uint64_t *number);

/* These go round commands that use what the other side has written, or leave some of it alone. Null is harmless. */
void gpu_shared_take(gpu *gpu, gpu_shared *shared);
void gpu_shared_give(gpu *gpu, gpu_shared *shared);

/* Gives it, and submits: the GPU starts when `done` reaches the number, and then sets `ready` to it. */
ochre_result gpu_shared_exchange(gpu *gpu, gpu_shared *shared, uint64_t number);
uint64_t gpu_shared_sent(const gpu_shared *shared); /* the last number */

/* Submission */

/* Sends what has been recorded; returns the stream's failure, if any, and clears it. */
ochre_result gpu_submit(gpu *gpu);

/* Returns the stream's failure as gpu_submit does, but submits only when much is staged. Call it after an upload. */
ochre_result gpu_settle_uploads(gpu *gpu);

/* Submissions are numbered from 1. */
uint64_t gpu_last_submission(const gpu *gpu);
bool gpu_has_finished(gpu *gpu, uint64_t submission);
ochre_result gpu_wait(gpu *gpu, uint64_t submission);

/* Says that nothing released so far will be used after the last submission. */
void gpu_retire(gpu *gpu);

/* Ages the scratch memory. */
void gpu_end_frame(gpu *gpu);

/* The time spent waiting for the GPU or the display since the context was made. */
double gpu_waited_ms(const gpu *gpu);
