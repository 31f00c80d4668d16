/* The limits of the GPU's pools, which follow the need that shaders report. */
#include "frame/renderer.h"

/* Only a scene that could need more than the first limit ever allocates that much. */
static const struct {
    uint32_t first, greatest;
    const char *what;
} rules[BUDGET_COUNT] = {
    [BUDGET_TASKS] = {1u << 20, 1u << 27, "culling tasks"},
    [BUDGET_CAMERA_DRAWS] = {1u << 21, MAX_MESHLET_DRAWS, "meshlets in view"},
    [BUDGET_SHADOW_DRAWS] = {1u << 21, MAX_MESHLET_DRAWS, "meshlets in shadow maps"},
    [BUDGET_TRIANGLES] = {1u << 22, 1u << 28, "queued triangles"},
    [BUDGET_FRAGMENTS] = {1u << 16, 1u << 28, "transparent fragments"},
};

void budgets_init(budget *budgets)
{
    for (int i = 0; i < BUDGET_COUNT; i++)
        budgets[i] = (budget){.limit = rules[i].first};
}

void budget_raise(budget *budgets, int which, uint64_t wanted)
{
    budgets[which].limit = (uint32_t)MAX(budgets[which].limit, MIN(wanted, rules[which].greatest));
}

overflow budgets_follow(ochre_context *gfx, budget *budgets, const uint32_t *limits, const uint32_t *demands)
{
    overflow found = {0};
    for (int i = 0; i < BUDGET_COUNT; i++) {
        budget_raise(budgets, i, (uint64_t)demands[i] * 2);
        if (demands[i] <= limits[i]) continue;
        found.count++;
        found.can_do_better |= limits[i] < rules[i].greatest;
        forget_shadow_maps(gfx->renderer);
    }
    return found;
}

void budgets_warn(const ochre_hooks *hooks, const uint32_t *demands)
{
    for (int i = 0; i < BUDGET_COUNT; i++)
        if (demands[i] > rules[i].greatest)
            WARN(hooks, OCHRE_ERROR_LIMIT, "the frame has %u %s, past the limit of %u, and is not exact", demands[i],
                 rules[i].what, rules[i].greatest);
}
