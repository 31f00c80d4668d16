/* Whole files. Failures are logged with the path and the system's reason. */
#pragma once

#include <ochre/base.h>

typedef struct file_bytes {
    uint8_t *data; /* followed by a zero byte; release with memory_free */
    size_t size;
} file_bytes;

ochre_result file_read(const ochre_hooks *hooks, const char *path, file_bytes *out);

/* The file appears whole or not at all. */
ochre_result file_write(const ochre_hooks *hooks, const char *path, const void *data, size_t size);

/* Ignores case. `extension` includes the dot. */
bool file_has_extension(const char *path, const char *extension);
