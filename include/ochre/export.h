/* Hands frames to CUDA, or to another API or process on the same GPU, without passing through the host's memory.
 *
 * An export is a plain buffer on the GPU, and two timeline semaphores that count frames from 1. For frame n:
 *
 *     ochre_frame_end, then ochre_export_send, which returns n
 *     the reader waits until `ready` reaches n, reads the buffer, and sets `done` to n
 */
#ifndef OCHRE_EXPORT_H
#define OCHRE_EXPORT_H

#include "base.h"

#define OCHRE_MAX_EXPORT_PLANES 8

typedef struct ochre_export {
    uint64_t id;
} ochre_export;

typedef struct ochre_export_desc {
    ochre_texture textures[OCHRE_MAX_EXPORT_PLANES]; /* a null one is the frame's picture */
    uint32_t texture_count;                          /* zero: 1 */
    uint32_t timeout_ms;                             /* how long a send may wait for the reader; zero: 10,000 */
} ochre_export_desc;

typedef enum ochre_scalar {
    OCHRE_UINT8,
    OCHRE_UINT32,
    OCHRE_FLOAT16,
    OCHRE_FLOAT32,
} ochre_scalar;

/* One texture in the buffer: a dense array of [layers][height][width][channels] scalars, with rows from the top. */
typedef struct ochre_export_plane {
    uint64_t offset, size; /* bytes; the offset is a multiple of 256 */
    uint32_t layers, height, width, channels;
    ochre_scalar scalar;
} ochre_export_plane;

/* The file descriptors are the caller's. Importing one takes it over; close those that you do not import.
 * On Windows each holds a HANDLE, for LongToHandle, of the type OPAQUE_WIN32. Close it, imported or not. */
typedef struct ochre_export_info {
    uint8_t device_uuid[16]; /* as cuDeviceGetUuid gives it */
    int memory_fd;           /* opaque, of a dedicated allocation */
    uint64_t memory_size;    /* the allocation's, which importing asks for */
    uint64_t buffer_size;
    /* Opaque, of timeline semaphores. A device that cannot share those, such as Mesa's software one, gives -1 for both.
     * Then ochre_export_send returns once the frame is in the buffer, and the reader must finish before the next. */
    int ready_fd, done_fd;
    ochre_export_plane planes[OCHRE_MAX_EXPORT_PLANES];
} ochre_export_info;

/* The planes take the sizes that the textures have now. `desc` may be null: the frame's picture alone. */
OCHRE_API ochre_result ochre_export_create(ochre_context *gfx, const ochre_export_desc *desc, ochre_export *out,
                                           ochre_export_info *info);

/* Waits until the reader is done with the last frame sent, then submits a copy of the textures, as the last
 * ochre_frame_end left them, and sets `number`. If the reader is not done in time it returns OCHRE_ERROR_LIMIT and
 * sends nothing, so a reader that has died never hangs the GPU. Two exports used in turn let the reader fall a frame
 * behind. */
OCHRE_API ochre_result ochre_export_send(ochre_context *gfx, ochre_export handle, uint64_t *number);

/* What the reader has imported stays valid. */
OCHRE_API void ochre_export_destroy(ochre_context *gfx, ochre_export handle);

#endif
