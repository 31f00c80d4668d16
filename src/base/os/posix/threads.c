#include "base/os/threads.h"

static void *enter(void *user)
{
    const os_thread *thread = user;
    thread->run(thread->user);
    return NULL;
}

bool os_thread_start(os_thread *thread, void (*run)(void *user), void *user)
{
    *thread = (os_thread){.run = run, .user = user};
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
#ifndef __GLIBC__
    pthread_attr_setstacksize(&attributes, OS_STACK_BYTES);
#endif
    bool started = pthread_create(&thread->handle, &attributes, enter, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void os_thread_join(os_thread *thread)
{
    pthread_join(thread->handle, NULL);
}

void os_mutex_lock(os_mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

void os_mutex_unlock(os_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

void os_mutex_destroy(os_mutex *mutex)
{
    pthread_mutex_destroy(mutex);
}

void os_condition_wait(os_condition *condition, os_mutex *mutex)
{
    pthread_cond_wait(condition, mutex);
}

void os_condition_signal(os_condition *condition)
{
    pthread_cond_signal(condition);
}

void os_condition_broadcast(os_condition *condition)
{
    pthread_cond_broadcast(condition);
}

void os_condition_destroy(os_condition *condition)
{
    pthread_cond_destroy(condition);
}
