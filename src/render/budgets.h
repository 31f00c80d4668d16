/* The limits of the GPU's pools whose need the CPU can only bound. They follow the need that shaders report. */
#pragma once

#include "shared/scene.h"

typedef struct budget {
    uint32_t limit;
    uint64_t checked_bound; /* the greatest bound under which a frame has been seen to fit */
} budget;

typedef struct budgets {
    budget of[BUDGET_COUNT];
} budgets;

typedef struct overflow {
    uint32_t count;
    bool can_do_better; /* one of those pools has grown since */
} overflow;

budgets budgets_first(void);
void budget_raise(budgets *budgets, int which, uint64_t wanted);

/* Grows `next` to meet the demands of a frame that had the budgets `used`. */
overflow budgets_follow(budgets *next, const budgets *used, const uint32_t *demands);

/* Of demands that no pool can grow to meet. */
void budgets_warn(const ochre_hooks *hooks, const uint32_t *demands);
