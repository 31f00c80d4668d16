#include "formats/load/paths.h"

#include "base/file.h"
#include "base/os/strings.h"
#include "formats/load/source.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* Removes empty, "." and ".." names in place. Returns false if the path climbs above its start. */
static bool normalize(char *path)
{
    char *start = path + os_root_length(path);
    char *end = start;
    for (const char *name = start; *name;) {
        size_t length = strcspn(name, "/");
        const char *next = name + length + (name[length] == '/');
        if (length == 2 && strncmp(name, "..", 2) == 0) {
            if (end == start) return false;
            do
                end--;
            while (end > start && *end != '/');
        } else if (length > 1 || (length == 1 && name[0] != '.')) {
            if (end > start) *end++ = '/';
            memmove(end, name, length);
            end += length;
        }
        name = next;
    }
    *end = 0;
    return true;
}

/* Both paths are absolute and normal. */
static bool lies_under(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (folder[length - 1] == '/' || path[length] == '/');
}

static void join(const char *folder, size_t length, const char *separator, const char *given, place *out)
{
    snprintf(out->path, sizeof out->path, "%.*s%s", (int)length, folder, separator);
    char *added = out->path + strlen(out->path);
    snprintf(added, sizeof out->path - (size_t)(added - out->path), "%s", given);
    while ((added = strchr(added, '\\')))
        *added = '/';
}

static bool is_absolute(const char *given)
{
    return os_root_length(given) > 0 || given[0] == '\\';
}

/* One slash or a drive starts the result, so that no file can name another machine's share. */
static void start_at_root(const char *given, place *out)
{
    given += strspn(given, "/\\");
    join("", 0, os_root_length(given) ? "" : "/", given, out);
}

static void locate_virtual(const loader *load, const char *given, place *out)
{
    join(load->source.path, (size_t)(file_base_name(load->source.path) - load->source.path), "", given, out);
    if (is_absolute(given) || !normalize(out->path)) out->refusal = "it leaves the top folder";
}

/* Finds the real paths of the model's folder, and of the one that this URI must stay in. */
static bool find_folders(loader *load, bool is_image, char folder[OS_PATH_MAX], char root[OS_PATH_MAX])
{
    char parent[OS_PATH_MAX];
    file_folder(load->source.path, parent);
    if (!os_real_path(parent, folder))
        return LOAD_FAIL(load, OCHRE_ERROR_FILE, NULL, NULL, "cannot find its folder: %s", strerror(errno));

    file_folder(folder, parent);
    const char *wanted = load->options->root;
    if (!wanted) wanted = is_image ? parent : folder;
    return os_real_path(wanted, root) ||
           LOAD_FAIL(load, OCHRE_ERROR_FILE, NULL, NULL, "cannot find the root %s: %s", wanted, strerror(errno));
}

/* A download cache keeps its files in one folder, under hashes, and gives them their names by links from another. */
static bool lies_beside_model(const loader *load, const char *real)
{
    char model[OS_PATH_MAX];
    if (load->options->root || !os_real_path(load->source.path, model)) return false;
    size_t length = (size_t)(strrchr(model, '/') + 1 - model);
    return strncmp(real, model, length) == 0 && !strchr(real + length, '/');
}

typedef struct respelling {
    char *name;
    bool found;
} respelling;

/* Of several spellings, it takes the first in order. */
static bool try_spelling(void *user, const char *spelling)
{
    respelling *search = user;
    if (strcasecmp(spelling, search->name) != 0 || (search->found && strcmp(spelling, search->name) > 0)) return true;
    memcpy(search->name, spelling, strlen(search->name));
    search->found = true;
    return true;
}

/* Respells the last name of a path as its folder has it. */
static void match_name(char *path, char *name)
{
    if (os_examine(path).kind != OS_MISSING) return;
    name[-1] = 0;
    os_list_folder(path, try_spelling, &(respelling){name});
    name[-1] = '/';
}

static void match_case(char *path, const char *root)
{
    for (char *slash = strchr(path + strlen(root), '/'); slash;) {
        char *name = slash + 1;
        slash = strchr(name, '/');
        if (slash) *slash = 0;
        match_name(path, name);
        if (slash) *slash = '/';
    }
}

static bool locate_on_disk(loader *load, const char *given, unsigned flags, place *out)
{
    char folder[OS_PATH_MAX];
    char root[OS_PATH_MAX];
    if (!find_folders(load, flags & PATH_IMAGE, folder, root)) return false;
    out->refusal = "it leaves the folder that may be read; set a wider root (--root) to allow it";
    if (is_absolute(given))
        start_at_root(given, out);
    else
        join(folder, strlen(folder), "/", given, out);
    if ((is_absolute(given) && !load->options->root) || !normalize(out->path)) return true;
    bool is_inside = lies_under(out->path, root);
    if (is_inside && flags & PATH_ANY_CASE) match_case(out->path, root);

    /* The real path decides, so that a link cannot lead out; but nothing is told of what exists outside. */
    char real[OS_PATH_MAX];
    if (!os_real_path(out->path, real)) {
        out->error = errno;
        if (is_inside) out->refusal = NULL;
        return true;
    }
    if (lies_under(real, root) || (is_inside && lies_beside_model(load, real))) out->refusal = NULL;
    snprintf(out->path, sizeof out->path, "%s", real);
    return true;
}

bool path_locate(loader *load, const char *given, unsigned flags, place *out)
{
    out->refusal = load->source.path ? NULL : "a file in memory needs a root, a pack or a read function";
    out->error = 0;
    if (out->refusal) return true;
    if (!source_is_virtual(load)) return locate_on_disk(load, given, flags, out);
    locate_virtual(load, given, out);
    return true;
}
