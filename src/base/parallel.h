/* Spreads independent tasks over the processor's cores. */
#pragma once

#include <stdint.h>

/* Calls `task` once for each index below `count`, on this thread and others, and returns when all have finished. */
void parallel_for(uint32_t count, void (*task)(void *user, uint32_t index), void *user);
