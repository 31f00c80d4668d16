/* Tells the bundled Vulkan loader, which loads this library, of the software driver and the validation layer beside it.
 * A loader searches only fixed folders and those in the environment, and a package may be unpacked anywhere. */
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* A value that the user gave stays. */
static void offer(const char *variable, const char *folder, const char *name)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path) setenv(variable, path, 0);
}

__attribute__((constructor)) static void offer_manifests(void)
{
    static const char anchor = 0;
    Dl_info library;
    char path[PATH_MAX];
    if (!dladdr(&anchor, &library) || !realpath(library.dli_fname, path)) return;

    const char *folder = dirname(path);
    offer("VK_ADD_DRIVER_FILES", folder, "driver.json");
    offer("VK_ADD_LAYER_PATH", folder, "validation.json");
}
