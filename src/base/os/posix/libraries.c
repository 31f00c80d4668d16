#include "base/os/libraries.h"

#include <dlfcn.h>

void os_keep_library(const char *name)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    if (library) dlclose(library);
}
