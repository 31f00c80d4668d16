#include "base/os/threads.h"

#include <process.h>
#include <windows.h>

_Static_assert(sizeof(os_mutex) == sizeof(SRWLOCK) && sizeof(os_condition) == sizeof(CONDITION_VARIABLE),
               "each is one pointer");

static unsigned __stdcall enter(void *user)
{
    const os_thread *thread = user;
    thread->run(thread->user);
    return 0;
}

bool os_thread_start(os_thread *thread, void (*run)(void *user), void *user)
{
    *thread = (os_thread){.run = run, .user = user};
    thread->handle =
        (HANDLE)_beginthreadex(NULL, OS_STACK_BYTES, enter, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void os_thread_join(os_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void os_mutex_lock(os_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void os_mutex_unlock(os_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void os_mutex_destroy(os_mutex *mutex)
{
    (void)mutex;
}

void os_condition_wait(os_condition *condition, os_mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void os_condition_signal(os_condition *condition)
{
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
}

void os_condition_broadcast(os_condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void os_condition_destroy(os_condition *condition)
{
    (void)condition;
}
