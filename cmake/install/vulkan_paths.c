/* Tells the bundled Vulkan loader, which loads this library, of the software driver and the validation layer beside it.
 * A loader searches only fixed folders and those in the environment, and a package may be unpacked anywhere.
 * It also settles whose copy drivers get of the libraries that a process should have only one of. */
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CXX_RUNTIME "libstdc++.so.6"

static bool join(char path[PATH_MAX], const char *folder, const char *name)
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

/* A value that the user gave stays. */
static void offer(const char *variable, const char *folder, const char *name)
{
    char path[PATH_MAX];
    if (join(path, folder, name)) setenv(variable, path, 0);
}

/* The name of the file behind the link, which ends in its version; empty if there is none. */
static const char *runtime_in(const char *folder, char file[PATH_MAX])
{
    char link[PATH_MAX];
    return join(link, folder, CXX_RUNTIME) && realpath(link, file) ? strrchr(file, '/') + 1 : "";
}

static bool system_has_newer_runtime(const char *folder)
{
    void *program = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size;
    Dl_serinfo *search = dlinfo(program, RTLD_DI_SERINFOSIZE, &size) == 0 ? malloc(size.dls_size) : NULL;
    if (!search) return false;
    *search = size;
    char own_file[PATH_MAX];
    char file[PATH_MAX];
    const char *own = runtime_in(folder, own_file);
    const Dl_serpath *folders = search->dls_serpath;
    bool is_newer = false;
    if (dlinfo(program, RTLD_DI_SERINFO, search) == 0)
        for (unsigned i = 0; i < search->dls_cnt; i++)
            is_newer |= strverscmp(runtime_in(folders[i].dls_name, file), own) > 0;
    free(search);
    return is_newer;
}

/* Ours are loaded already under other names. Opening them by these makes them answer to these too. */
static void share_runtime(const char *folder)
{
    if (system_has_newer_runtime(folder)) return;
    dlopen("libgcc_s.so.1", RTLD_LAZY);
    dlopen(CXX_RUNTIME, RTLD_LAZY);
}

/* The software driver needs it even with no display. */
static void provide_xcb(const char *folder)
{
    char path[PATH_MAX];
    if (!dlopen("libxcb.so.1", RTLD_LAZY) && join(path, folder, "libxcb-ochre.so.1")) dlopen(path, RTLD_LAZY);
}

__attribute__((constructor)) static void prepare_for_drivers(void)
{
    static const char anchor = 0;
    Dl_info library;
    char path[PATH_MAX];
    if (!dladdr(&anchor, &library) || !realpath(library.dli_fname, path)) return;

    const char *folder = dirname(path);
    offer("VK_ADD_DRIVER_FILES", folder, "driver.json");
    offer("VK_ADD_LAYER_PATH", folder, "validation.json");
    share_runtime(folder);
    provide_xcb(folder);
}
