/* The rules for where a model's other files may lie. */
#pragma once

#include "base/os/files.h"
#include "formats/load/loader.h"

enum {
    PATH_IMAGE = 1,    /* it may lie one folder further out */
    PATH_ANY_CASE = 2, /* on the disk, a name that is not there stands for one that differs in case alone */
};

typedef struct place {
    char path[2 * OS_PATH_MAX]; /* for source_read */
    const char *refusal;        /* the reason, if it may not be read */
    int error;                  /* errno, if it is not on the disk */
} place;

/* `given` is relative to the model, with either kind of slash. False only if the load has failed. */
bool path_locate(loader *load, const char *given, unsigned flags, place *out);
