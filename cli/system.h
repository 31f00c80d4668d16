/* What the command needs that differs between systems. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Comes first in `main`. The standard streams then carry bytes unchanged, and a write that cannot be made fails. */
void system_start(void);

/* Monotonic, from an arbitrary start. */
double now_seconds(void);

bool stream_is_terminal(FILE *stream);
void stream_lock(FILE *stream);
void stream_unlock(FILE *stream);

/* Calls `handler` for each signal that asks the process to end, unless it is ignored, as under nohup. */
void catch_ending_signals(void (*handler)(int number));

_Noreturn void sleep_for_ever(void);

/* It changes when the file does. The number tells of a file that was renamed into place with its old time. */
typedef struct file_stamp {
    int64_t seconds, nanoseconds, size;
    uint64_t number;
} file_stamp;

/* Zero for a file that is missing, and for a pipe, which cannot be read again. */
file_stamp file_stamp_of(const char *path);

/* False for null. */
bool is_folder(const char *path);

/* By a link to nothing too. */
bool name_is_taken(const char *path);

/* What follows the last separator. */
const char *base_name(const char *path);

bool are_equal_in_any_case(const char *first, const char *second);
