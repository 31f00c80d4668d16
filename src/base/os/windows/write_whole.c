/* Writes under another name, and then renames. */
#include "base/common.h"
#include "base/file.h"
#include "base/os/windows/wide.h"

#include <errno.h>

enum {
    STEP_BYTES = 1 << 24,
    RENAME_TRIES = 50,
    RENAME_PAUSE_MS = 20,
};

static bool write_all(HANDLE file, const uint8_t *data, size_t size)
{
    DWORD step = 0;
    for (size_t done = 0; done < size; done += step)
        if (!WriteFile(file, data + done, (DWORD)MIN(size - done, STEP_BYTES), &step, NULL))
            return fail_with_last_error();
    return true;
}

static bool write_to(const wide_path *path, DWORD disposition, const void *data, size_t size)
{
    HANDLE file = CreateFileW(path->text, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, disposition,
                              FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE) return fail_with_last_error();
    bool written = write_all(file, data, size);
    return (CloseHandle(file) || fail_with_last_error()) && written;
}

/* A file that is open cannot be renamed or replaced, and virus scanners and indexers open each for a moment. */
static bool rename_patiently(const wide_path *from, const wide_path *to)
{
    for (int tries = 1; !MoveFileExW(from->text, to->text, MOVEFILE_REPLACE_EXISTING); tries++) {
        fail_with_last_error();
        if (errno != EACCES || tries == RENAME_TRIES) return false;
        Sleep(RENAME_PAUSE_MS);
    }
    return true;
}

static bool replace(const char *given, const void *data, size_t size)
{
    char path[OS_PATH_MAX];
    if (!os_follow_links(given, path)) return false;
    char name[OS_PATH_MAX + 64];
    snprintf(name, sizeof name, "%.*s.%lu-%lu-%p.part", (int)(file_base_name(path) - path), path, GetCurrentProcessId(),
             GetCurrentThreadId(), (void *)name);
    wide_path final;
    wide_path partial;
    if (!widen_path(path, &final) || !widen_path(name, &partial)) return false;
    if (write_to(&partial, CREATE_ALWAYS, data, size) && rename_patiently(&partial, &final)) return true;
    DeleteFileW(partial.text);
    return false;
}

bool os_write_whole(const char *path, const void *data, size_t size)
{
    os_kind kind = os_examine(path).kind;
    if (kind == OS_MISSING || kind == OS_FILE) return replace(path, data, size);
    errno = EISDIR;
    wide_path wide;
    return kind != OS_FOLDER && widen_path(path, &wide) && write_to(&wide, OPEN_EXISTING, data, size);
}
