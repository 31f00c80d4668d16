/* Where bytes come from: the disk, a ZIP pack or the user's function. */
#include "formats/gltf/source.h"

#include "base/file.h"

#include <stdio.h>
#include <string.h>

#if OCHRE_ZIP
#include <zip.h>
#endif

static bool keep_file(gltf_reader *reader, void *data)
{
    if (ARRAY_PUSH(&reader->hooks, &reader->files, data)) return true;
    memory_free(&reader->hooks, data);
    return false;
}

static bool read_disk(gltf_reader *reader, const char *path, gltf_bytes *out)
{
    file_bytes file;
    if (file_read(&reader->hooks, path, &file) != OCHRE_OK || !keep_file(reader, file.data)) return false;
    reader->bytes_read += file.size;
    *out = (gltf_bytes){file.data, file.size};
    return contents_note_file(&reader->hooks, reader->contents, path);
}

#if OCHRE_ZIP

/* From `bytes` if they are given, and otherwise from the disk. */
static bool open_pack(gltf_reader *reader, const char *name, const gltf_bytes *bytes)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = bytes ? zip_source_buffer_create(bytes->data, bytes->size, 0, &error)
                                 : zip_source_file_create(name, 0, 0, &error);
    reader->pack = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!reader->pack) {
        zip_source_free(source);
        ochre_result result = zip_error_code_zip(&error) == ZIP_ER_NOENT ? OCHRE_ERROR_FILE : OCHRE_ERROR_FORMAT;
        (void)GLTF_FAIL(reader, result, NULL, NULL, "cannot open the pack %s: %s", name, zip_error_strerror(&error));
    }
    zip_error_fini(&error);
    zip_stat_t status;
    if (source && reader->pack && !bytes && zip_source_stat(source, &status) == 0)
        reader->pack_bytes_unread = status.size;
    return reader->pack != NULL;
}

static bool read_packed(gltf_reader *reader, const json_t *owner, const char *path, gltf_bytes *out)
{
    const char *key = owner ? "uri" : NULL;
    zip_stat_t status;
    zip_file_t *file =
        zip_stat(reader->pack, path, 0, &status) == 0 ? zip_fopen_index(reader->pack, status.index, 0) : NULL;
    if (!file)
        return GLTF_FAIL(reader, OCHRE_ERROR_FILE, owner, key, "cannot read \"%s\" from the pack: %s", path,
                         zip_strerror(reader->pack));

    /* What an entry says of its own size counts only as far as the pack can hold it. */
    uint64_t stored_size = MIN(status.comp_size, reader->pack_bytes_unread);
    reader->pack_bytes_unread -= stored_size;
    reader->bytes_read += stored_size;

    /* Asking for a byte more makes the library reach the end, where it tests the checksum. */
    uint8_t *data =
        gltf_spend(reader, owner, (double)status.size) ? memory_resize(&reader->hooks, NULL, status.size + 1, 1) : NULL;
    if (data && keep_file(reader, data)) {
        if (zip_fread(file, data, status.size + 1) != (zip_int64_t)status.size || zip_fread(file, data, 1) != 0)
            (void)GLTF_INVALID(reader, owner, key, "\"%s\" is damaged in the pack", path);
        *out = (gltf_bytes){data, status.size};
    }
    zip_fclose(file);
    return gltf_ok(reader);
}

/* Archives made on macOS hold a shadow of each file, under this folder. */
static bool is_model(const char *path)
{
    static const char SHADOWS[] = "__MACOSX/";
    return path && strncmp(path, SHADOWS, sizeof SHADOWS - 1) != 0 &&
           (file_has_extension(path, ".gltf") || file_has_extension(path, ".glb"));
}

static bool read_only_model(gltf_reader *reader, gltf_bytes *out)
{
    const char *found = NULL;
    for (zip_int64_t i = 0; i < zip_get_num_entries(reader->pack, 0); i++) {
        const char *path = zip_get_name(reader->pack, i, 0);
        if (!is_model(path)) continue;
        if (found)
            return GLTF_FAIL(reader, OCHRE_ERROR_ARGUMENT, NULL, NULL,
                             "it holds several models (%s, %s): open it as a pack, and name one", found, path);
        found = path;
    }
    if (!found) return GLTF_INVALID(reader, NULL, NULL, "the ZIP file holds no .gltf or .glb");
    reader->path = found;
    return read_packed(reader, NULL, found, out);
}

void gltf_close_pack(gltf_reader *reader)
{
    if (reader->pack) zip_discard(reader->pack);
    reader->pack = NULL;
}

#else

static bool refuse_pack(gltf_reader *reader)
{
    return GLTF_FAIL(reader, OCHRE_ERROR_UNSUPPORTED, NULL, NULL, "this build reads no ZIP files (see OCHRE_ZIP)");
}

#define open_pack(reader, name, bytes) refuse_pack(reader)
#define read_packed(reader, owner, path, out) refuse_pack(reader)
#define read_only_model(reader, out) refuse_pack(reader)

void gltf_close_pack(gltf_reader *reader)
{
    (void)reader;
}

#endif

static bool read_supplied(gltf_reader *reader, const json_t *owner, const char *path, gltf_bytes *out)
{
    const void *data = NULL;
    size_t size = 0;
    if (!reader->options->read(reader->options->user, path, &data, &size) || (size && !data))
        return GLTF_FAIL(reader, OCHRE_ERROR_FILE, owner, owner ? "uri" : NULL, "the read function lacks \"%s\"", path);
    reader->bytes_read += size;
    *out = (gltf_bytes){data, size};
    return true;
}

static bool read_afresh(gltf_reader *reader, const json_t *owner, const char *path, gltf_bytes *out)
{
    if (reader->pack) return read_packed(reader, owner, path, out);
    return reader->options->read ? read_supplied(reader, owner, path, out) : read_disk(reader, path, out);
}

bool gltf_read_file(gltf_reader *reader, const json_t *owner, const char *path, gltf_bytes *out)
{
    gltf_key key = {"file", path, strlen(path)};
    return gltf_recall(reader, key, out) ||
           (read_afresh(reader, owner, path, out) && gltf_remember(reader, key, out, sizeof *out));
}

/* Replaces a ZIP file with the model in it. */
static bool unpack(gltf_reader *reader, gltf_bytes *file)
{
    if (reader->pack || file->size < 4 || memcmp(file->data, "PK\3\4", 4) != 0) return true;
    return open_pack(reader, reader->name, file) && read_only_model(reader, file);
}

static bool open_named_pack(gltf_reader *reader)
{
    const ochre_asset_options *options = reader->options;
    if (options->pack && options->read)
        return GLTF_FAIL(reader, OCHRE_ERROR_ARGUMENT, NULL, NULL, "the options have both a pack and a read function");
    return !options->pack || open_pack(reader, options->pack, NULL);
}

bool gltf_open_path(gltf_reader *reader, gltf_bytes *file)
{
    reader->path = reader->name;
    return open_named_pack(reader) && read_afresh(reader, NULL, reader->path, file) && unpack(reader, file);
}

bool gltf_open_memory(gltf_reader *reader, gltf_bytes *file)
{
    if (!open_named_pack(reader)) return false;
    if (gltf_is_virtual(reader) || reader->options->root) reader->path = reader->name;
    reader->bytes_read += file->size;
    return unpack(reader, file);
}
