/* Between Ochre's UTF-8 and errno, and Windows's UTF-16 and error codes. */
#pragma once

#include "base/os/files.h"

#include <windows.h>

typedef struct wide_path {
    wchar_t text[OS_PATH_MAX];
} wide_path;

/* A long path gets the prefix that lifts the limit of 260 characters. */
bool widen_path(const char *path, wide_path *out);

/* Without that prefix, and with "/" between the names. */
bool narrow_path(const wchar_t *path, char out[OS_PATH_MAX]);

/* Sets errno from GetLastError, and returns false. */
bool fail_with_last_error(void);
