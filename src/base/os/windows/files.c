#include "base/os/files.h"

#include "base/os/windows/wide.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <sys/stat.h>

static bool is_separator(char character)
{
    return character == '/' || character == '\\';
}

/* The length of the first name, and of the separator after it. */
static size_t name_length(const char *path)
{
    size_t length = strcspn(path, OS_SEPARATORS);
    return length + (path[length] != '\0');
}

size_t os_root_length(const char *path)
{
    char letter = (char)(path[0] | 0x20);
    if (letter >= 'a' && letter <= 'z' && path[1] == ':') return 2 + is_separator(path[2]);
    if (!is_separator(path[0]) || !is_separator(path[1])) return is_separator(path[0]);
    size_t share = 2 + name_length(path + 2);
    return share + name_length(path + share);
}

/* Opens a file or a folder, and keeps nobody else from it. Null if it fails. */
static HANDLE open_existing(const char *path, DWORD access)
{
    wide_path wide;
    if (!widen_path(path, &wide)) return NULL;
    HANDLE file = CreateFileW(wide.text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file != INVALID_HANDLE_VALUE) return file;
    fail_with_last_error();
    return NULL;
}

static bool narrow_result(const wide_path *path, DWORD length, char out[OS_PATH_MAX])
{
    if (length >= OS_PATH_MAX) SetLastError(ERROR_FILENAME_EXCED_RANGE);
    return length > 0 && length < OS_PATH_MAX ? narrow_path(path->text, out) : fail_with_last_error();
}

bool os_real_path(const char *path, char out[OS_PATH_MAX])
{
    HANDLE file = open_existing(path, 0);
    if (!file) return false;
    wide_path real;
    bool found = narrow_result(&real, GetFinalPathNameByHandleW(file, real.text, OS_PATH_MAX, 0), out);
    CloseHandle(file);
    return found;
}

/* The real path also settles the case of the letters. A link to nothing stands for itself. */
bool os_follow_links(const char *path, char out[OS_PATH_MAX])
{
    if (os_real_path(path, out) || snprintf(out, OS_PATH_MAX, "%s", path) < OS_PATH_MAX) return true;
    errno = ENAMETOOLONG;
    return false;
}

bool os_cache_folder(char out[OS_PATH_MAX])
{
    wide_path wide;
    char caches[OS_PATH_MAX];
    return narrow_result(&wide, GetEnvironmentVariableW(L"LOCALAPPDATA", wide.text, OS_PATH_MAX), caches) &&
           snprintf(out, OS_PATH_MAX, "%s/ochre", caches) < OS_PATH_MAX;
}

static os_status describe(HANDLE file)
{
    DWORD type = GetFileType(file);
    if (type != FILE_TYPE_DISK) return (os_status){type == FILE_TYPE_PIPE ? OS_PIPE : OS_DEVICE};
    BY_HANDLE_FILE_INFORMATION about;
    if (!GetFileInformationByHandle(file, &about)) return (os_status){OS_MISSING};
    return (os_status){
        .kind = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_FILE,
        .link_count = about.nNumberOfLinks,
        .size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
        .volume = about.dwVolumeSerialNumber,
        .number = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow,
    };
}

/* To open a named pipe is to connect to it, so it is told by its name. */
static bool is_named_pipe(const char *path)
{
    return _strnicmp(path, "\\\\.\\pipe\\", 9) == 0 || _strnicmp(path, "//./pipe/", 9) == 0;
}

os_status os_examine(const char *path)
{
    if (is_named_pipe(path)) return (os_status){OS_PIPE};
    HANDLE file = open_existing(path, 0);
    if (!file) return (os_status){OS_MISSING};
    os_status status = describe(file);
    CloseHandle(file);
    return status;
}

os_status os_examine_stream(FILE *file)
{
    return describe((HANDLE)_get_osfhandle(_fileno(file)));
}

/* Other reparse points, such as the folders of a cloud drive, lead nowhere else. */
bool os_is_link(const char *path)
{
    wide_path wide;
    WIN32_FIND_DATAW entry;
    HANDLE search = widen_path(path, &wide) ? FindFirstFileW(wide.text, &entry) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE) return false;
    FindClose(search);
    return entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT && IsReparseTagNameSurrogate(entry.dwReserved0);
}

static int flags_of(const char *mode)
{
    if (mode[0] == 'w') return _O_WRONLY | _O_CREAT | _O_EXCL;
    if (mode[0] == 'a') return _O_WRONLY | _O_CREAT | _O_APPEND;
    return mode[1] == '+' ? _O_RDWR : _O_RDONLY;
}

/* Not through _wfopen, since the older C runtime has no "x". */
FILE *os_open(const char *path, const char *mode)
{
    wide_path wide;
    if (!widen_path(path, &wide)) return NULL;
    int descriptor = _wopen(wide.text, flags_of(mode) | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
    if (descriptor < 0) {
        if (errno == EACCES) errno = os_examine(path).kind == OS_FOLDER ? EISDIR : EACCES;
        return NULL;
    }
    FILE *file = _fdopen(descriptor, mode[0] == 'w' ? "wb" : mode);
    if (!file) _close(descriptor);
    return file;
}

bool os_remove(const char *path)
{
    wide_path wide;
    return widen_path(path, &wide) && (DeleteFileW(wide.text) || RemoveDirectoryW(wide.text) || fail_with_last_error());
}

static const void *map_open_file(HANDLE file, size_t *size)
{
    os_status status = describe(file);
    *size = (size_t)status.size;
    errno = 0;
    if (status.kind != OS_FILE) return NULL;
    if (*size == 0) return ""; /* an empty map is refused */
    HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    const void *data = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : NULL;
    if (!data) fail_with_last_error();
    if (mapping) CloseHandle(mapping);
    return data;
}

const void *os_map(const char *path, size_t *size)
{
    HANDLE file = open_existing(path, GENERIC_READ);
    if (!file) return NULL;
    const void *data = map_open_file(file, size);
    CloseHandle(file);
    return data;
}

void os_unmap(const void *data, size_t size)
{
    if (size) UnmapViewOfFile(data);
}

/* A folder takes its parent's permissions, and a user's caches are private already. */
bool os_make_folder(const char *path, bool is_private)
{
    (void)is_private;
    wide_path wide;
    if (!widen_path(path, &wide)) return false;
    return CreateDirectoryW(wide.text, NULL) || GetLastError() == ERROR_ALREADY_EXISTS || fail_with_last_error();
}

bool os_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user)
{
    char text[OS_PATH_MAX + sizeof "/*"];
    snprintf(text, sizeof text, "%s/*", path);
    wide_path pattern;
    if (!widen_path(text, &pattern)) return false;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern.text, &entry);
    if (search == INVALID_HANDLE_VALUE) return GetLastError() == ERROR_FILE_NOT_FOUND || fail_with_last_error();
    while (narrow_path(entry.cFileName, text) && visit(user, text) && FindNextFileW(search, &entry)) {
    }
    FindClose(search);
    return true;
}

void os_close_handle(int handle)
{
    CloseHandle(LongToHandle(handle));
}
