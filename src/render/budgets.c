#include "render/budgets.h"

#include "base/common.h"
#include "base/report.h"

/* Only a scene that could need more than the first limit ever allocates that much. */
static const struct {
    uint32_t first, greatest;
    const char *what; /* null: what does not fit is drawn all the same, more slowly */
} rules[BUDGET_COUNT] = {
    [BUDGET_TASKS] = {1u << 20, 1u << 27, "culling tasks"},
    [BUDGET_CAMERA_DRAWS] = {1u << 21, MAX_MESHLET_DRAWS, "meshlets in view"},
    [BUDGET_SHADOW_DRAWS] = {1u << 21, MAX_MESHLET_DRAWS, "meshlets in shadow maps"},
    [BUDGET_TRIANGLES] = {1u << 21, 1u << 28},
    [BUDGET_FRAGMENTS] = {1u << 16, 1u << 28, "transparent fragments"},
    [BUDGET_FRAGMENT_BLOCKS] = {1u << 8, 1u << 22, "tiles with transparent fragments"},
};

budgets budgets_first(void)
{
    budgets first;
    for (int i = 0; i < BUDGET_COUNT; i++)
        first.of[i] = (budget){.limit = rules[i].first};
    return first;
}

void budget_raise(budgets *budgets, int which, uint64_t wanted)
{
    budgets->of[which].limit = (uint32_t)MAX(budgets->of[which].limit, MIN(wanted, rules[which].greatest));
}

overflow budgets_follow(budgets *next, const budgets *used, const uint32_t *demands)
{
    overflow found = {0};
    for (int i = 0; i < BUDGET_COUNT; i++) {
        budget_raise(next, i, (uint64_t)demands[i] * 2);
        if (!rules[i].what || demands[i] <= used->of[i].limit) continue;
        found.count++;
        found.can_do_better |= used->of[i].limit < rules[i].greatest;
    }
    return found;
}

void budgets_warn(const ochre_hooks *hooks, const uint32_t *demands)
{
    for (int i = 0; i < BUDGET_COUNT; i++)
        if (rules[i].what && demands[i] > rules[i].greatest)
            WARN(hooks, OCHRE_ERROR_LIMIT, "the frame has %u %s, past the limit of %u, and is not exact", demands[i],
                 rules[i].what, rules[i].greatest);
}
