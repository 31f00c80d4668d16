/* ochre.manifest makes UTF-8 the code page of the arguments, and of the calls here that take paths. */
#include "system.h"

#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum {
    TICK_NANOSECONDS = 100,
    TICKS_A_SECOND = 10000000,
};

static UINT console_code_page;

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

static void restore_console(void)
{
    SetConsoleOutputCP(console_code_page);
}

void system_start(void)
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    console_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8)) atexit(restore_console);
    DWORD mode;
    if (GetConsoleMode(handle_of(stderr), &mode))
        SetConsoleMode(handle_of(stderr), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

double now_seconds(void)
{
    return (double)GetTickCount64() * 1e-3;
}

/* _isatty would count NUL too. */
bool stream_is_terminal(FILE *stream)
{
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode);
}

void stream_lock(FILE *stream)
{
    _lock_file(stream);
}

void stream_unlock(FILE *stream)
{
    _unlock_file(stream);
}

void catch_ending_signals(void (*handler)(int number))
{
    signal(SIGINT, handler);
    signal(SIGBREAK, handler);
}

void sleep_for_ever(void)
{
    for (;;)
        Sleep(INFINITE);
}

static int64_t join_halves(DWORD high, DWORD low)
{
    return (int64_t)((uint64_t)high << 32 | low);
}

file_stamp file_stamp_of(const char *path)
{
    HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) return (file_stamp){0};
    BY_HANDLE_FILE_INFORMATION about;
    bool is_known = GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &about);
    CloseHandle(file);
    if (!is_known) return (file_stamp){0};
    int64_t ticks = join_halves(about.ftLastWriteTime.dwHighDateTime, about.ftLastWriteTime.dwLowDateTime);
    return (file_stamp){ticks / TICKS_A_SECOND, ticks % TICKS_A_SECOND * TICK_NANOSECONDS,
                        join_halves(about.nFileSizeHigh, about.nFileSizeLow),
                        (uint64_t)join_halves(about.nFileIndexHigh, about.nFileIndexLow)};
}

bool is_folder(const char *path)
{
    DWORD attributes = path ? GetFileAttributesA(path) : INVALID_FILE_ATTRIBUTES;
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
}

bool name_is_taken(const char *path)
{
    return GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES;
}

const char *base_name(const char *path)
{
    for (const char *separator; (separator = strpbrk(path, "/\\:"));)
        path = separator + 1;
    return path;
}

bool are_equal_in_any_case(const char *first, const char *second)
{
    return _stricmp(first, second) == 0;
}
