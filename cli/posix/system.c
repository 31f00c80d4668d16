#include "system.h"

#include <signal.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

void system_start(void)
{
    signal(SIGXFSZ, SIG_IGN); /* a limit on the size of files then fails the write, as a full disk does */
}

double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool stream_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

void stream_lock(FILE *stream)
{
    flockfile(stream);
}

void stream_unlock(FILE *stream)
{
    funlockfile(stream);
}

void catch_ending_signals(void (*handler)(int number))
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, 0};
    for (const int *number = numbers; *number; number++) {
        struct sigaction action;
        if (sigaction(*number, NULL, &action) != 0 || action.sa_handler == SIG_IGN) continue;
        sigaction(*number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    }
}

void sleep_for_ever(void)
{
    for (;;)
        pause();
}

file_stamp file_stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) return (file_stamp){0};
    return (file_stamp){status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size, status.st_ino};
}

bool is_folder(const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool name_is_taken(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool are_equal_in_any_case(const char *first, const char *second)
{
    return strcasecmp(first, second) == 0;
}
