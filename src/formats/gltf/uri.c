/* URIs: data, or a file that must lie where the load is allowed to read. */
#include "formats/gltf/json.h"
#include "formats/gltf/source.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Undoes %XX, and leaves any other percent sign alone. Returns the length, which is no more than that of `text`. */
static size_t percent_decode(const char *text, char *out)
{
    size_t length = 0;
    for (; *text; text++) {
        char byte = *text;
        if (byte == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            byte = (char)strtol((char[]){text[1], text[2], 0}, NULL, 16);
            text += 2;
        }
        out[length++] = byte;
    }
    out[length] = 0;
    return length;
}

/* RFC 4648, in either alphabet and with or without padding. `out` may be `text`. */
static bool base64_decode(const uint8_t *text, size_t length, uint8_t *out, size_t *size)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int values[256];
    memset(values, -1, sizeof values);
    for (int i = 0; DIGITS[i]; i++)
        values[(uint8_t)DIGITS[i]] = i;
    values['-'] = values['+'];
    values['_'] = values['/'];

    uint32_t bits = 0;
    uint32_t bit_count = 0;
    size_t written = 0;
    for (size_t i = 0; i < length; i++) {
        int value = values[text[i]];
        if (value < 0 && text[i] != '=' && !isspace(text[i])) return false;
        if (value < 0) continue;
        bits = bits << 6 | value;
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        out[written++] = (uint8_t)(bits >> bit_count);
    }
    *size = written;
    return true;
}

static bool fetch_data(gltf_reader *reader, const json_t *owner, const char *uri, gltf_bytes *out)
{
    static const char BASE64[] = ";base64";
    const char *comma = strchr(uri, ',');
    if (!comma) return GLTF_INVALID(reader, owner, "uri", "the data URI has no comma");
    uint8_t *data = SCRATCH(reader, owner, uint8_t, strlen(comma));
    if (!data) return false;

    *out = (gltf_bytes){data, percent_decode(comma + 1, (char *)data)};
    size_t marker = sizeof BASE64 - 1;
    if ((size_t)(comma - uri) < marker || strncasecmp(comma - marker, BASE64, marker) != 0) return true;
    return base64_decode(data, out->size, data, &out->size) ||
           GLTF_INVALID(reader, owner, "uri", "the data URI is not valid base64");
}

/* Removes empty, "." and ".." names in place. Returns false if the path climbs above its start. */
static bool normalize(char *path)
{
    char *start = path + (path[0] == '/');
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
    return strncmp(path, folder, length) == 0 && (length == 1 || path[length] == '/');
}

static bool refuse(gltf_reader *reader, const json_t *owner, const char *uri, const char *reason)
{
    return GLTF_FAIL(reader, OCHRE_ERROR_FILE, owner, "uri", "\"%s\" is refused: %s", uri, reason);
}

static bool fetch_virtual(gltf_reader *reader, const json_t *owner, const char *uri, const char *relative,
                          gltf_bytes *out)
{
    char path[2 * PATH_MAX];
    const char *slash = strrchr(reader->path, '/');
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - reader->path) : 0, reader->path, relative);
    if (relative[0] == '/' || !normalize(path)) return refuse(reader, owner, uri, "it leaves the top folder");
    return gltf_read_file(reader, owner, path, out);
}

/* Finds the real paths of the model's folder, and of the one that this URI must stay in. */
static bool find_folders(gltf_reader *reader, bool is_image, char folder[PATH_MAX], char root[PATH_MAX])
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", reader->path);
    if (!realpath(dirname(copy), folder))
        return GLTF_FAIL(reader, OCHRE_ERROR_FILE, NULL, NULL, "cannot find its folder: %s", strerror(errno));

    memcpy(copy, folder, PATH_MAX);
    const char *wanted = reader->options->root;
    if (!wanted) wanted = is_image ? dirname(copy) : copy;
    return realpath(wanted, root) ||
           GLTF_FAIL(reader, OCHRE_ERROR_FILE, NULL, NULL, "cannot find the root %s: %s", wanted, strerror(errno));
}

static bool fetch_disk(gltf_reader *reader, const json_t *owner, const char *uri, const char *given, bool is_image,
                       gltf_bytes *out)
{
    static const char OUTSIDE[] = "it leaves the folder that may be read; set a wider root (--root) to allow it";
    char folder[PATH_MAX];
    char root[PATH_MAX];
    if (!find_folders(reader, is_image, folder, root)) return false;

    bool absolute = given[0] == '/';
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", absolute ? "" : folder, given);
    if ((absolute && !reader->options->root) || !normalize(path)) return refuse(reader, owner, uri, OUTSIDE);

    /* The real path decides, so that a link cannot lead out; but nothing is told of what exists outside. */
    char real[PATH_MAX];
    bool found = realpath(path, real) != NULL;
    if (!lies_under(found ? real : path, root)) return refuse(reader, owner, uri, OUTSIDE);
    if (!found)
        return GLTF_FAIL(reader, OCHRE_ERROR_FILE, owner, "uri", "cannot read \"%s\": %s", uri, strerror(errno));
    return gltf_read_file(reader, owner, real, out);
}

static bool has_scheme(const char *uri)
{
    size_t length = strspn(uri, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
    return isalpha((unsigned char)uri[0]) && uri[length] == ':';
}

bool gltf_is_data_uri(const char *uri)
{
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

bool gltf_fetch(gltf_reader *reader, const json_t *owner, bool is_image, gltf_bytes *out)
{
    static const char FILE_SCHEME[] = "file://";
    const char *uri = gltf_text(reader, owner, "uri", NULL);
    if (!uri) return GLTF_INVALID(reader, owner, "uri", "is missing");
    if (gltf_is_data_uri(uri)) return fetch_data(reader, owner, uri, out);
    if (!reader->path) return refuse(reader, owner, uri, "a file in memory needs a root, a pack or a read function");

    size_t skipped = strncasecmp(uri, FILE_SCHEME, strlen(FILE_SCHEME)) == 0 ? strlen(FILE_SCHEME) : 0;
    if (has_scheme(uri) && !(skipped && uri[skipped] == '/'))
        return refuse(reader, owner, uri, "only data and local files are read, never a scheme or a drive");

    char path[PATH_MAX];
    if (strlen(uri) >= sizeof path) return GLTF_INVALID(reader, owner, "uri", "is too long for a path");
    size_t length = percent_decode(uri + skipped, path);
    if (length == 0 || length != strlen(path))
        return GLTF_INVALID(reader, owner, "uri", "\"%s\" is no file's name", uri);
    for (char *backslash = path; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    return gltf_is_virtual(reader) ? fetch_virtual(reader, owner, uri, path, out)
                                   : fetch_disk(reader, owner, uri, path, is_image, out);
}
