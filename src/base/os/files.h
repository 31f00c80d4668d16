/* The file system. Paths are UTF-8 everywhere, and a call that fails sets errno. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define OS_PATH_MAX 4096
#define OS_NAME_MAX 255

#ifdef _WIN32
#define OS_SEPARATORS "/\\"
#else
#define OS_SEPARATORS "/"
#endif

/* The length of the start that makes a path absolute, such as "/", "C:/" or "//server/share/". Zero if it has none. */
size_t os_root_length(const char *path);

/* Absolute, with no link in it, and with "/" between its names. The file must exist. */
bool os_real_path(const char *path, char out[OS_PATH_MAX]);

/* Follows the links of the path's last name, to a file that need not exist. */
bool os_follow_links(const char *path, char out[OS_PATH_MAX]);

/* Ochre's folder among the user's caches. False if there is none. */
bool os_cache_folder(char out[OS_PATH_MAX]);

typedef enum os_kind {
    OS_MISSING, /* or out of reach */
    OS_FILE,
    OS_FOLDER,
    OS_PIPE,
    OS_DEVICE,
} os_kind;

typedef struct os_status {
    os_kind kind;
    uint32_t link_count;
    uint64_t size;
    uint64_t volume, number; /* together, they tell one file from every other */
} os_status;

/* Follows links. */
os_status os_examine(const char *path);
os_status os_examine_stream(FILE *file);

bool os_is_link(const char *path);

/* As fopen, with the modes "rb", "r+b", "wbx" and "ab". */
FILE *os_open(const char *path, const char *mode);

bool os_remove(const char *path);

/* The file appears whole or not at all. A pipe or a device is written in place. */
bool os_write_whole(const char *path, const void *data, size_t size);

/* Maps an ordinary file for reading. Null if it fails, with errno zero for a file of another kind. */
const void *os_map(const char *path, size_t *size);
void os_unmap(const void *data, size_t size);

/* True also if the name is taken. A private one is for this user alone. */
bool os_make_folder(const char *path, bool is_private);

/* Visits each name, "." and ".." perhaps among them, until `visit` returns false. False if the folder cannot be read.
 */
bool os_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user);

/* Of memory or a semaphore that is shared: a file descriptor, or on Windows a HANDLE, all of which fit 32 bits. */
void os_close_handle(int handle);
