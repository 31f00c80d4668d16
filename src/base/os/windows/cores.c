#include "base/cores.h"

#include <windows.h>

/* A process that spans several groups of processors has no one mask. */
uint32_t usable_cores(void)
{
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed != all && allowed)
        return (uint32_t)__builtin_popcountll(allowed);
    DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count ? count : 1;
}
