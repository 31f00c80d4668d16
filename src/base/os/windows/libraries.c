#include "base/os/libraries.h"

#include <windows.h>

void os_keep_library(const char *name)
{
    HMODULE library;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN, name, &library);
}
