#pragma once

#include <stdbool.h>

/* Whether there is a Wayland compositor, and it leaves title bars to its clients, as GNOME's does. */
bool wayland_lacks_title_bars(void);
