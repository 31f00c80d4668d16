#include "writer.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* On a network file system, a file that is being written has a name of its own, which a kill would leave behind. */
static atomic_int ending_signal, saving_count;

static void end_if_asked(void)
{
    if (!ending_signal || saving_count > 0) return;
    signal(ending_signal, SIG_DFL);
    raise(ending_signal);
}

static void ask_to_end(int number)
{
    ending_signal = number;
    end_if_asked();
}

static void defer_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN) continue; /* as under nohup */
        sigaction(numbers[i], &(struct sigaction){.sa_handler = ask_to_end, .sa_flags = SA_RESTART}, NULL);
    }
}

static ochre_result save(ochre_image *image, const char *path)
{
    if (image->format == OCHRE_RGBA16F) OCHRE_TRY(ochre_image_premultiply(&FIRST_ERROR_HOOKS, image));
    saving_count++;
    ochre_result result = ending_signal ? OCHRE_ERROR_FILE : ochre_image_save(&FIRST_ERROR_HOOKS, image, path);
    saving_count--;
    end_if_asked();
    return result;
}

/* With the lock held, which it gives up meanwhile. */
static void save_next(writer *writer)
{
    pile *pile = writer->queue;
    uint32_t index = pile->taken++;
    if (pile->taken == pile->count) writer->queue = pile->next;
    if (writer->result == OCHRE_OK) {
        pthread_mutex_unlock(&writer->lock);
        ochre_result result = save(&pile->pictures[index].image, pile->pictures[index].path);
        pthread_mutex_lock(&writer->lock);
        if (result != OCHRE_OK) writer->result = result;
    }
    if (--pile->unsaved == 0) pthread_cond_signal(&writer->pile_saved);
}

static void *work(void *user)
{
    writer *writer = user;
    pthread_mutex_lock(&writer->lock);
    while (!writer->stopping) {
        if (writer->queue)
            save_next(writer);
        else
            pthread_cond_wait(&writer->work_arrived, &writer->lock);
    }
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

ochre_result writer_start(writer *writer, uint32_t picture_count)
{
    *writer = (struct writer){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};
    defer_signals();
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    int error = 0;
    do {
        error = pthread_create(&writer->threads[writer->thread_count], NULL, work, writer);
        writer->thread_count += !error;
    } while (!error && writer->thread_count < cores && writer->thread_count < picture_count &&
             writer->thread_count < MAX_WRITER_THREADS);
    if (writer->thread_count) return OCHRE_OK;
    complain("cannot start a thread: %s", strerror(error));
    return OCHRE_ERROR_MEMORY;
}

void writer_add(writer *writer, pile *pile)
{
    pile->taken = 0;
    pile->unsaved = pile->count;
    pile->next = NULL;
    pthread_mutex_lock(&writer->lock);
    struct pile **last = &writer->queue;
    while (*last)
        last = &(*last)->next;
    *last = pile;
    pthread_cond_broadcast(&writer->work_arrived);
    pthread_mutex_unlock(&writer->lock);
}

ochre_result writer_wait(writer *writer, pile *pile)
{
    pthread_mutex_lock(&writer->lock);
    while (pile->unsaved)
        pthread_cond_wait(&writer->pile_saved, &writer->lock);
    ochre_result result = writer->result;
    pthread_mutex_unlock(&writer->lock);
    return result;
}

void writer_stop(writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    writer->stopping = true;
    pthread_cond_broadcast(&writer->work_arrived);
    pthread_mutex_unlock(&writer->lock);
    for (uint32_t i = 0; i < writer->thread_count; i++)
        pthread_join(writer->threads[i], NULL);
}
