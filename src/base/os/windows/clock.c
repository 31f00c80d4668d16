#include "base/clock.h"

#include <windows.h>

double clock_ms(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER ticks_a_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_a_second);
    return (double)ticks.QuadPart * 1e3 / (double)ticks_a_second.QuadPart;
}
