#include "base/os/windows/wide.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE_PREFIX L"\\\\?\\UNC\\"

enum {
    LONGEST_PLAIN_PATH = MAX_PATH - 13 /* a folder must leave room for a short name */
};

static int errno_of(DWORD error)
{
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return EACCES;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return ENOMEM;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA: return EPIPE;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
    case ERROR_INVALID_NAME: return EINVAL;
    default: return EIO;
    }
}

bool fail_with_last_error(void)
{
    errno = errno_of(GetLastError());
    return false;
}

static bool starts_with(const wchar_t *text, const wchar_t *start)
{
    return wcsncmp(text, start, wcslen(start)) == 0;
}

/* The limit is on the full path, so a short relative one may be past it too. */
bool widen_path(const char *path, wide_path *out)
{
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, out->text, OS_PATH_MAX))
        return fail_with_last_error();
    wide_path full;
    DWORD length = GetFullPathNameW(out->text, OS_PATH_MAX, full.text, NULL);
    if (length <= LONGEST_PLAIN_PATH) return true;
    if (length + wcslen(LONG_SHARE_PREFIX) >= OS_PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    if (starts_with(full.text, LONG_PREFIX)) return true;
    bool is_share = starts_with(full.text, L"\\\\");
    wcscpy(out->text, is_share ? LONG_SHARE_PREFIX : LONG_PREFIX);
    wcscat(out->text, full.text + (is_share ? 2 : 0));
    return true;
}

bool narrow_path(const wchar_t *path, char out[OS_PATH_MAX])
{
    int start = 0;
    if (starts_with(path, LONG_SHARE_PREFIX)) {
        path += wcslen(LONG_SHARE_PREFIX) - 1;
        out[start++] = '/';
    } else if (starts_with(path, LONG_PREFIX)) {
        path += wcslen(LONG_PREFIX);
    }
    if (!WideCharToMultiByte(CP_UTF8, 0, path, -1, out + start, OS_PATH_MAX - start, NULL, NULL))
        return fail_with_last_error();
    for (char *slash = out; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return true;
}
