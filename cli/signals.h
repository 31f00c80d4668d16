/* On a network file system, a file that is being written has a name of its own, which a kill would leave behind. */
#pragma once

#include <stdbool.h>

/* From here on, a signal that asks the process to end lets the files in hand be finished first. */
void signals_defer(void);

/* For `saving` in ochre_dataset_desc. */
void signals_note_saving(void *user, const char *path, bool finished);
