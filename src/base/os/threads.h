/* Threads, mutexes and condition variables. None of them may move while it is in use. */
#pragma once

#include <stdbool.h>

#ifdef _WIN32
/* Each is one pointer, so <windows.h> and its macros can stay out of the rest of the library. */
typedef void *os_mutex, *os_condition, *os_thread_handle;
#define OS_MUTEX_INITIALIZER 0
#define OS_CONDITION_INITIALIZER 0
#else
#include <pthread.h>
typedef pthread_mutex_t os_mutex;
typedef pthread_cond_t os_condition;
typedef pthread_t os_thread_handle;
#define OS_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define OS_CONDITION_INITIALIZER PTHREAD_COND_INITIALIZER
#endif

/* Where the system's own default is smaller than Linux's. Parsers and drivers' compilers go deep. */
#define OS_STACK_BYTES (8u << 20)

typedef struct os_thread {
    os_thread_handle handle;
    void (*run)(void *user);
    void *user;
} os_thread;

bool os_thread_start(os_thread *thread, void (*run)(void *user), void *user);
void os_thread_join(os_thread *thread);

void os_mutex_lock(os_mutex *mutex);
void os_mutex_unlock(os_mutex *mutex);
void os_mutex_destroy(os_mutex *mutex);

/* It may return without a signal. */
void os_condition_wait(os_condition *condition, os_mutex *mutex);
void os_condition_signal(os_condition *condition);
void os_condition_broadcast(os_condition *condition);
void os_condition_destroy(os_condition *condition);
