/* Encodes and saves pictures on every core, while the caller draws the next ones. */
#pragma once

#include "batches.h"

#include <pthread.h>

enum {
    MAX_WRITER_THREADS = 256
};

/* The pictures of one batch. They and the pile stay the caller's, to be left alone until writer_wait returns. */
typedef struct pile {
    struct {
        ochre_image image;
        const char *path;
    } pictures[MAX_BATCH_VIEWS * OUTPUT_COUNT];
    uint32_t count;

    uint32_t taken, unsaved;
    struct pile *next;
} pile;

typedef struct writer {
    pthread_mutex_t lock;
    pthread_cond_t work_arrived, pile_saved;
    pile *queue; /* those that have pictures left to take, oldest first */
    ochre_result result;
    bool stopping;
    pthread_t threads[MAX_WRITER_THREADS];
    uint32_t thread_count;
} writer;

/* From here on, a signal that asks the process to end lets the files in hand be finished first. Stop the writer even if
 * this fails. */
ochre_result writer_start(writer *writer, uint32_t picture_count);

void writer_add(writer *writer, pile *pile);

/* Returns the first failure of any pile, after which nothing more is saved. */
ochre_result writer_wait(writer *writer, pile *pile);

void writer_stop(writer *writer);
