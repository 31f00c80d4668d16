#include "formats/load/uri.h"

#include "formats/load/source.h"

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

static bool malformed(loader *load, const void *owner, uri_use use, const char *cause)
{
    if (use == URI_IMAGE) return LOAD_DEFECT(load, "the image is left out", owner, "uri", "%s", cause);
    return LOAD_INVALID(load, owner, "uri", "%s", cause);
}

static bool fetch_data(loader *load, const void *owner, const char *uri, uri_use use, byte_span *out)
{
    static const char BASE64[] = ";base64";
    const char *comma = strchr(uri, ',');
    if (!comma) return malformed(load, owner, use, "the data URI has no comma");
    uint8_t *data = SCRATCH(load, owner, uint8_t, strlen(comma));
    if (!data) return false;

    *out = (byte_span){data, percent_decode(comma + 1, (char *)data)};
    size_t marker = sizeof BASE64 - 1;
    if ((size_t)(comma - uri) < marker || strncasecmp(comma - marker, BASE64, marker) != 0) return true;
    return base64_decode(data, out->size, data, &out->size) ||
           malformed(load, owner, use, "the data URI is not valid base64");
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

static bool refuse(loader *load, const void *owner, const char *uri, const char *reason)
{
    return LOAD_FAIL(load, OCHRE_ERROR_FILE, owner, "uri", "\"%s\" is refused: %s", uri, reason);
}

static bool fetch_virtual(loader *load, const void *owner, const char *uri, const char *relative, byte_span *out)
{
    char path[2 * PATH_MAX];
    const char *slash = strrchr(load->source.path, '/');
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - load->source.path) : 0, load->source.path,
             relative);
    if (relative[0] == '/' || !normalize(path)) return refuse(load, owner, uri, "it leaves the top folder");
    return source_read(load, owner, path, out);
}

/* Finds the real paths of the model's folder, and of the one that this URI must stay in. */
static bool find_folders(loader *load, bool is_image, char folder[PATH_MAX], char root[PATH_MAX])
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", load->source.path);
    if (!realpath(dirname(copy), folder))
        return LOAD_FAIL(load, OCHRE_ERROR_FILE, NULL, NULL, "cannot find its folder: %s", strerror(errno));

    memcpy(copy, folder, PATH_MAX);
    const char *wanted = load->options->root;
    if (!wanted) wanted = is_image ? dirname(copy) : copy;
    return realpath(wanted, root) ||
           LOAD_FAIL(load, OCHRE_ERROR_FILE, NULL, NULL, "cannot find the root %s: %s", wanted, strerror(errno));
}

/* A download cache keeps its files in one folder, under hashes, and gives them their names by links from another. */
static bool lies_beside_model(const loader *load, const char *real)
{
    char model[PATH_MAX];
    if (load->options->root || !realpath(load->source.path, model)) return false;
    size_t length = (size_t)(strrchr(model, '/') + 1 - model);
    return strncmp(real, model, length) == 0 && !strchr(real + length, '/');
}

static bool fetch_disk(loader *load, const void *owner, const char *uri, const char *given, bool is_image,
                       byte_span *out)
{
    static const char OUTSIDE[] = "it leaves the folder that may be read; set a wider root (--root) to allow it";
    char folder[PATH_MAX];
    char root[PATH_MAX];
    if (!find_folders(load, is_image, folder, root)) return false;

    bool absolute = given[0] == '/';
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", absolute ? "" : folder, given);
    if ((absolute && !load->options->root) || !normalize(path)) return refuse(load, owner, uri, OUTSIDE);

    /* The real path decides, so that a link cannot lead out; but nothing is told of what exists outside. */
    char real[PATH_MAX];
    bool found = realpath(path, real) != NULL;
    bool is_cached = found && lies_under(path, root) && lies_beside_model(load, real);
    if (!is_cached && !lies_under(found ? real : path, root)) return refuse(load, owner, uri, OUTSIDE);
    if (!found) return LOAD_FAIL(load, OCHRE_ERROR_FILE, owner, "uri", "cannot read \"%s\": %s", uri, strerror(errno));
    return source_read(load, owner, real, out);
}

static bool has_scheme(const char *uri)
{
    size_t length = strspn(uri, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
    return isalpha((unsigned char)uri[0]) && uri[length] == ':';
}

bool uri_is_data(const char *uri)
{
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

bool uri_fetch(loader *load, const void *owner, const char *uri, uri_use use, byte_span *out)
{
    static const char FILE_SCHEME[] = "file://";
    if (!uri || !uri[0]) return malformed(load, owner, use, "is missing or empty");
    if (uri_is_data(uri)) return fetch_data(load, owner, uri, use, out);
    if (!load->source.path) return refuse(load, owner, uri, "a file in memory needs a root, a pack or a read function");

    size_t skipped = strncasecmp(uri, FILE_SCHEME, strlen(FILE_SCHEME)) == 0 ? strlen(FILE_SCHEME) : 0;
    if (has_scheme(uri) && !(skipped && uri[skipped] == '/'))
        return refuse(load, owner, uri, "only data and local files are read, never a scheme or a drive");

    char path[PATH_MAX];
    if (strlen(uri) >= sizeof path) return LOAD_INVALID(load, owner, "uri", "is too long for a path");
    size_t length = percent_decode(uri + skipped, path);
    if (length == 0 || length != strlen(path)) return LOAD_INVALID(load, owner, "uri", "\"%s\" is no file's name", uri);
    for (char *backslash = path; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    return source_is_virtual(load) ? fetch_virtual(load, owner, uri, path, out)
                                   : fetch_disk(load, owner, uri, path, use == URI_IMAGE, out);
}
