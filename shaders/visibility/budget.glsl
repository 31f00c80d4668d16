// Tells the CPU when a pool is filling up.
#ifndef BUDGET_GLSL
#define BUDGET_GLSL

// Whether `demand` entries fit.
bool budget_allows(uint budget, uint demand, uint capacity)
{
    if (demand > frame.budget_marks[budget]) atomicMax(frame.counters.at[0].demands[budget], demand);
    return demand <= capacity;
}

#endif
