/* CUDA reads frames straight from the GPU's memory, as a training loop would, and never waits on the host for one. Then
 * the frames are drawn again and read back in the usual way, and the two must agree in every byte. */
#include <ochre/ochre.h>

#include <cuda.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    FRAMES = 100,
};

/* Both APIs return zero for success. */
#define MUST(call) must((int)(call), #call)

static void must(int result, const char *call)
{
    if (result == 0) return;
    fprintf(stderr, "%s: failed with %d\n", call, result);
    exit(1);
}

typedef struct reader {
    CUdevice device;
    CUstream stream;
    CUexternalMemory memory;
    CUdeviceptr buffer;
    CUexternalSemaphore ready, done;
} reader;

static CUdevice find_device(const uint8_t wanted[16])
{
    MUST(cuInit(0));
    for (int index = 0;; index++) {
        CUdevice device;
        CUuuid uuid;
        MUST(cuDeviceGet(&device, index));
        MUST(cuDeviceGetUuid(&uuid, device));
        if (memcmp(uuid.bytes, wanted, sizeof uuid.bytes) == 0) return device;
    }
}

static CUexternalSemaphore import_timeline(int descriptor)
{
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC desc = {CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD,
                                                .handle.fd = descriptor};
    CUexternalSemaphore semaphore;
    MUST(cuImportExternalSemaphore(&semaphore, &desc));
    return semaphore;
}

static reader reader_open(const ochre_export_info *info)
{
    reader reader = {.device = find_device(info->device_uuid)};
    CUcontext context;
    MUST(cuDevicePrimaryCtxRetain(&context, reader.device));
    MUST(cuCtxSetCurrent(context));
    MUST(cuStreamCreate(&reader.stream, CU_STREAM_NON_BLOCKING));

    CUDA_EXTERNAL_MEMORY_HANDLE_DESC memory = {CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD, .handle.fd = info->memory_fd,
                                               .size = info->memory_size, .flags = CUDA_EXTERNAL_MEMORY_DEDICATED};
    MUST(cuImportExternalMemory(&reader.memory, &memory));
    CUDA_EXTERNAL_MEMORY_BUFFER_DESC whole = {.size = info->buffer_size};
    MUST(cuExternalMemoryGetMappedBuffer(&reader.buffer, reader.memory, &whole));
    reader.ready = import_timeline(info->ready_fd);
    reader.done = import_timeline(info->done_fd);
    return reader;
}

/* The copy stands for the kernels of a network, which would read the plane where it lies. */
static void reader_take(const reader *reader, uint64_t number, const ochre_export_plane *plane, CUdeviceptr into)
{
    CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS wait = {.params.fence.value = number};
    CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS signal = {.params.fence.value = number};
    MUST(cuWaitExternalSemaphoresAsync(&reader->ready, &wait, 1, reader->stream));
    MUST(cuMemcpyDtoDAsync(into, reader->buffer + plane->offset, plane->size, reader->stream));
    MUST(cuSignalExternalSemaphoresAsync(&reader->done, &signal, 1, reader->stream));
}

static void reader_close(const reader *reader)
{
    MUST(cuDestroyExternalSemaphore(reader->ready));
    MUST(cuDestroyExternalSemaphore(reader->done));
    MUST(cuMemFree(reader->buffer));
    MUST(cuDestroyExternalMemory(reader->memory));
    MUST(cuStreamDestroy(reader->stream));
    MUST(cuDevicePrimaryCtxRelease(reader->device));
}

static void draw(ochre_context *gfx, ochre_mesh ring, int frame)
{
    ochre_camera camera = ochre_camera_orbit(ochre_v3(0, 0, 0), 0.05f * (float)frame, 0.5f, 1.5f);
    ochre_set_camera(gfx, &camera);
    ochre_add_light(gfx, &(ochre_light){.color = {3, 2.8f, 2.5f}, .direction = {1, -1, -0.6f}});
    ochre_draw_mesh(gfx, ring, (ochre_material){0}, ochre_mat4_identity());
    MUST(ochre_frame_end(gfx));
}

static double clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Returns the milliseconds that a frame took. */
static double run(ochre_context *gfx, ochre_mesh ring, ochre_export export, const reader *reader,
                  const ochre_export_plane *plane, CUdeviceptr taken)
{
    double start = clock_ms();
    for (int frame = 0; frame < FRAMES; frame++) {
        uint64_t number;
        draw(gfx, ring, frame);
        MUST(ochre_export_send(gfx, export, &number));
        reader_take(reader, number, plane, taken + frame * plane->size);
    }
    MUST(cuStreamSynchronize(reader->stream));
    return (clock_ms() - start) / FRAMES;
}

static int count_matches(ochre_context *gfx, ochre_mesh ring, CUdeviceptr taken, size_t size)
{
    void *seen = malloc(size);
    if (!seen) return 0;
    int matches = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        ochre_image picture;
        draw(gfx, ring, frame);
        MUST(ochre_read_image(gfx, OCHRE_RGBA8, &picture));
        MUST(cuMemcpyDtoH(seen, taken + frame * size, size));
        matches += memcmp(seen, picture.pixels, size) == 0;
        ochre_image_free(&picture);
    }
    free(seen);
    return matches;
}

int main(void)
{
    ochre_context *gfx;
    ochre_geometry shape = {0};
    ochre_mesh ring = {0};
    MUST(ochre_create(&(ochre_desc){.width = WIDTH, .height = HEIGHT}, &gfx));
    MUST(ochre_geometry_torus(0.2f, 32, 64, &shape) || ochre_mesh_create(gfx, &shape, &ring));
    ochre_geometry_free(&shape);
    ochre_view view = ochre_view_plain();
    ochre_set_view(gfx, &view);

    ochre_export export;
    ochre_export_info info;
    MUST(ochre_export_create(gfx, NULL, &export, &info));
    const ochre_export_plane *picture = &info.planes[0];
    reader reader = reader_open(&info);
    CUdeviceptr taken;
    MUST(cuMemAlloc(&taken, FRAMES * picture->size));

    run(gfx, ring, export, &reader, picture, taken); /* compiles the kernels */
    printf("%.3f ms a frame, drawn and read\n", run(gfx, ring, export, &reader, picture, taken));
    int matches = count_matches(gfx, ring, taken, picture->size);
    printf("%s: %d of %d frames read by CUDA equal those read back\n", ochre_get_device(gfx)->name, matches, FRAMES);
    MUST(cuMemFree(taken));
    reader_close(&reader);
    ochre_destroy(gfx);
    return matches != FRAMES;
}
