/* Shared libraries that others have loaded. */
#pragma once

/* If a library of that name is loaded, it stays so until the process ends. */
void os_keep_library(const char *name);
