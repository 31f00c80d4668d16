#include "formats/assimp/companions.h"

#include "base/file.h"
#include "formats/assimp/import.h"
#include "formats/load/paths.h"
#include "formats/load/source.h"

#include <stdio.h>

static bool try_path(loader *load, const char *path, unsigned flags, byte_span *out)
{
    place place;
    if (!loader_ok(load) || !path_locate(load, path, flags | PATH_ANY_CASE, &place) || place.refusal || place.error)
        return false;
    if (source_is_virtual(load)) return source_try_virtual(load, place.path, out);
    return os_examine(place.path).kind == OS_FILE && source_read(load, NULL, place.path, out);
}

/* Where the name that holds or ends at `end` starts. */
static const char *start_of_name(const char *path, const char *end)
{
    while (end > path && end[-1] != '/' && end[-1] != '\\')
        end--;
    return end;
}

void companion_named_as_model(const loader *load, const char *extension, char *out, size_t size)
{
    const char *name = file_base_name(load->source.path ? load->source.path : "");
    const char *dot = strrchr(name, '.');
    snprintf(out, size, "%.*s%s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name, extension);
}

bool companion_find(loader *load, const char *given, unsigned flags, byte_span *out)
{
    const char *name = start_of_name(given, given + strlen(given));
    if (!name[0]) return false;
    if (try_path(load, given, flags, out)) return true;
    if (name > given && try_path(load, start_of_name(given, name - 1), flags, out)) return true;

    char media[OS_NAME_MAX + 2]; /* where FBX programs unpack a file's images */
    companion_named_as_model(load, ".fbm/", media, sizeof media);
    const char *folders[] = {"", "textures/", media, "../textures/"};
    for (size_t i = 0; i < (flags & PATH_IMAGE ? COUNT_OF(folders) : 1); i++) {
        char path[OS_PATH_MAX];
        snprintf(path, sizeof path, "%s%s", folders[i], name);
        if (try_path(load, path, flags, out)) return true;
    }
    return false;
}

void companion_report_missing(loader *load, const char *given, unsigned flags, const char *outcome)
{
    place place;
    if (!loader_ok(load) || !path_locate(load, given, flags, &place)) return;
    const char *owner = import_text(load, span_of(given));
    if (place.refusal)
        loader_defect(load, outcome, owner, NULL, "is refused: %s", place.refusal);
    else
        loader_defect(load, outcome, owner, NULL, "cannot be found");
}
