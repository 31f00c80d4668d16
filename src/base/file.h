/* Whole files. Failures are logged with the path and the system's reason. */
#pragma once

#include "base/os/files.h"

#include <ochre/base.h>

typedef struct file_bytes {
    uint8_t *data; /* followed by a zero byte; release with memory_free */
    size_t size;
} file_bytes;

ochre_result file_read(const ochre_hooks *hooks, const char *path, file_bytes *out);

/* For reading a large file, whose pages processes then share. No limit applies. */
typedef struct file_mapping {
    const char *data;
    size_t size;
} file_mapping;

ochre_result file_map(const ochre_hooks *hooks, const char *path, file_mapping *out);
void file_unmap(file_mapping mapping);

/* The file appears whole or not at all. A symbolic link is followed, and a file that is replaced hands on its mode. */
ochre_result file_write(const ochre_hooks *hooks, const char *path, const void *data, size_t size);

/* Makes those that lead to the file. Other processes may be making the same ones. */
ochre_result file_make_folders(const ochre_hooks *hooks, const char *path);

/* The same, for this user alone. */
ochre_result file_make_private_folders(const ochre_hooks *hooks, const char *path);

ochre_result file_hash(const ochre_hooks *hooks, const char *path, uint64_t *out);

/* A hash that all the paths to one file share, through any links. Neither the file nor its folders need exist. */
uint64_t file_identity(const char *path);

/* What follows the last separator. */
const char *file_base_name(const char *path);

/* What comes before that, or "." if nothing does. */
void file_folder(const char *path, char out[OS_PATH_MAX]);

/* Ignores case. `extension` includes the dot. */
bool file_has_extension(const char *path, const char *extension);

/* Whether it is the few lines that Git leaves in place of a large file which has not been fetched. */
bool file_is_lfs_pointer(const void *bytes, size_t size);
#define LFS_POINTER_PROBLEM "a Git LFS pointer, not the file itself; 'git lfs pull' fetches that"
