#include "formats/load/uri.h"

#include "base/os/strings.h"
#include "formats/load/paths.h"
#include "formats/load/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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

static bool refuse(loader *load, const void *owner, const char *uri, const char *reason)
{
    return LOAD_FAIL(load, OCHRE_ERROR_FILE, owner, "uri", "\"%s\" is refused: %s", uri, reason);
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

    size_t skipped = strncasecmp(uri, FILE_SCHEME, strlen(FILE_SCHEME)) == 0 ? strlen(FILE_SCHEME) : 0;
    if (has_scheme(uri) && !(skipped && uri[skipped] == '/'))
        return refuse(load, owner, uri, "only data and local files are read, never a scheme or a drive");

    char path[OS_PATH_MAX];
    if (strlen(uri) >= sizeof path) return LOAD_INVALID(load, owner, "uri", "is too long for a path");
    size_t length = percent_decode(uri + skipped, path);
    if (length == 0 || length != strlen(path)) return LOAD_INVALID(load, owner, "uri", "\"%s\" is no file's name", uri);
    place place;
    if (!path_locate(load, path, use == URI_IMAGE ? PATH_IMAGE : 0, &place)) return false;
    if (place.refusal) return refuse(load, owner, uri, place.refusal);
    if (place.error)
        return LOAD_FAIL(load, OCHRE_ERROR_FILE, owner, "uri", "cannot read \"%s\": %s", uri, strerror(place.error));
    return source_read(load, owner, place.path, out);
}

bool uri_image_is_absent(loader *load, const char *uri)
{
    char path[OS_PATH_MAX];
    if (!uri || has_scheme(uri) || strlen(uri) >= sizeof path || percent_decode(uri, path) == 0) return false;
    place place;
    if (!path_locate(load, path, PATH_IMAGE, &place) || place.refusal || place.error) return true;
    return source_is_virtual(load) && !source_try_virtual(load, place.path, &(byte_span){0});
}
