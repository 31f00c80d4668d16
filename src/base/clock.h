#pragma once

/* Monotonic, from an arbitrary start. */
double clock_ms(void);
