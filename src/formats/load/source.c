#include "formats/load/source.h"

#include "base/file.h"
#include "formats/signatures.h"

#include <stdio.h>
#include <string.h>

#if OCHRE_ZIP
#include <zip.h>
#endif

static bool keep_file(loader *load, void *data)
{
    if (ARRAY_PUSH(&load->hooks, &load->source.files, data)) return true;
    memory_free(&load->hooks, data);
    return false;
}

static bool read_disk(loader *load, const char *path, byte_span *out)
{
    file_bytes file;
    if (file_read(&load->hooks, path, &file) != OCHRE_OK || !keep_file(load, file.data)) return false;
    load->bytes_read += file.size;
    *out = (byte_span){file.data, file.size};
    return contents_note_file(&load->hooks, load->contents, path);
}

#if OCHRE_ZIP

/* From `bytes` if they are given, and otherwise from the disk. */
static bool open_pack(loader *load, const char *name, const byte_span *bytes)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = bytes ? zip_source_buffer_create(bytes->data, bytes->size, 0, &error)
                                 : zip_source_file_create(name, 0, 0, &error);
    load->source.pack = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!load->source.pack) {
        zip_source_free(source);
        ochre_result result = zip_error_code_zip(&error) == ZIP_ER_NOENT ? OCHRE_ERROR_FILE : OCHRE_ERROR_FORMAT;
        (void)LOAD_FAIL(load, result, NULL, NULL, "cannot open the pack %s: %s", name, zip_error_strerror(&error));
    }
    zip_error_fini(&error);
    zip_stat_t status;
    if (source && load->source.pack && !bytes && zip_source_stat(source, &status) == 0)
        load->source.pack_bytes_unread = status.size;
    return load->source.pack != NULL;
}

static bool read_packed(loader *load, const void *owner, const char *path, byte_span *out)
{
    const char *key = owner ? "uri" : NULL;
    zip_stat_t status;
    zip_file_t *file =
        zip_stat(load->source.pack, path, 0, &status) == 0 ? zip_fopen_index(load->source.pack, status.index, 0) : NULL;
    if (!file)
        return LOAD_FAIL(load, OCHRE_ERROR_FILE, owner, key, "cannot read \"%s\" from the pack: %s", path,
                         zip_error_strerror(zip_get_error(load->source.pack)));

    /* What an entry says of its own size counts only as far as the pack can hold it. */
    uint64_t stored_size = MIN(status.comp_size, load->source.pack_bytes_unread);
    load->source.pack_bytes_unread -= stored_size;
    load->bytes_read += stored_size;

    /* Asking for a byte more makes the library reach the end, where it tests the checksum. */
    uint8_t *data =
        loader_spend(load, owner, (double)status.size) ? memory_resize(&load->hooks, NULL, status.size + 1, 1) : NULL;
    if (data && keep_file(load, data)) {
        if (zip_fread(file, data, status.size + 1) != (zip_int64_t)status.size || zip_fread(file, data, 1) != 0)
            (void)LOAD_INVALID(load, owner, key, "\"%s\" is damaged in the pack", path);
        *out = (byte_span){data, status.size};
    }
    zip_fclose(file);
    return loader_ok(load);
}

/* Archives made on macOS hold a shadow of each file, under this folder. */
static bool is_shadow(const char *path)
{
    static const char SHADOWS[] = "__MACOSX/";
    return strncmp(path, SHADOWS, sizeof SHADOWS - 1) == 0;
}

static void close_pack(loader *load)
{
    if (load->source.pack) zip_discard(load->source.pack);
    load->source.pack = NULL;
}

static bool read_only_model(loader *load, model_test *rank_of, byte_span *out)
{
    const char *found = NULL;
    const char *rival = NULL;
    model_rank best = RANK_NONE;
    for (zip_int64_t i = 0; i < zip_get_num_entries(load->source.pack, 0); i++) {
        const char *path = zip_get_name(load->source.pack, i, 0);
        model_rank rank = path && !is_shadow(path) ? rank_of(path) : RANK_NONE;
        if (rank == best && !rival) rival = path;
        if (rank <= best) continue;
        best = rank;
        found = path;
        rival = NULL;
    }
    if (!found) return LOAD_INVALID(load, NULL, NULL, "the ZIP file holds no model that can be read");
    if (best == RANK_PART) return true;
    if (rival && best != RANK_UNREAD)
        return LOAD_FAIL(load, OCHRE_ERROR_ARGUMENT, NULL, NULL,
                         "it holds several models (%s, %s): open it as a pack, and name one", found, rival);
    load->source.path = found;
    return read_packed(load, NULL, found, out);
}

/* As the pack spells it, or null. */
static const char *find_packed(const loader *load, const char *path)
{
    zip_int64_t index = zip_name_locate(load->source.pack, path, 0);
    if (index < 0) index = zip_name_locate(load->source.pack, path, ZIP_FL_NOCASE);
    return index < 0 ? NULL : zip_get_name(load->source.pack, (zip_uint64_t)index, 0);
}

#else

static bool refuse_pack(loader *load)
{
    return LOAD_FAIL(load, OCHRE_ERROR_UNSUPPORTED, NULL, NULL, "this build reads no ZIP files (see OCHRE_ZIP)");
}

#define open_pack(load, name, bytes) ((void)(bytes), refuse_pack(load))
#define read_packed(load, owner, path, out) refuse_pack(load)
#define read_only_model(load, rank_of, out) ((void)(rank_of), refuse_pack(load))

#define close_pack(load) (void)(load)
#define find_packed(load, path) NULL

#endif

static bool ask_user(loader *load, const char *path, byte_span *out)
{
    const void *data = NULL;
    size_t size = 0;
    if (!load->options->read(load->options->user, path, &data, &size) || (size && !data)) return false;
    load->bytes_read += size;
    *out = (byte_span){data, size};
    return true;
}

static bool read_supplied(loader *load, const void *owner, const char *path, byte_span *out)
{
    return ask_user(load, path, out) ||
           LOAD_FAIL(load, OCHRE_ERROR_FILE, owner, owner ? "uri" : NULL, "the read function lacks \"%s\"", path);
}

static bool read_afresh(loader *load, const void *owner, const char *path, byte_span *out)
{
    if (load->source.pack) return read_packed(load, owner, path, out);
    return load->options->read ? read_supplied(load, owner, path, out) : read_disk(load, path, out);
}

/* A pointer stands for a missing file, and so is an error even for an image. */
static bool check_fetched(loader *load, const void *owner, const char *path, byte_span file)
{
    return !file_is_lfs_pointer(file.data, file.size) ||
           LOAD_INVALID(load, owner, owner ? "uri" : NULL, "\"%s\" is " LFS_POINTER_PROBLEM, file_base_name(path));
}

bool source_read(loader *load, const void *owner, const char *path, byte_span *out)
{
    table_key key = {"file", path, strlen(path)};
    return loader_recall(load, key, out) ||
           (read_afresh(load, owner, path, out) && check_fetched(load, owner, path, *out) &&
            loader_remember(load, key, out, sizeof *out));
}

bool source_try_virtual(loader *load, const char *path, byte_span *out)
{
    if (load->source.pack) {
        const char *found = find_packed(load, path);
        return found && source_read(load, NULL, found, out);
    }
    table_key key = {"file", path, strlen(path)};
    return loader_recall(load, key, out) || (ask_user(load, path, out) && check_fetched(load, NULL, path, *out) &&
                                             loader_remember(load, key, out, sizeof *out));
}

bool source_enter_pack(loader *load, byte_span pack)
{
    close_pack(load);
    load->source.path = "";
    return open_pack(load, load->name, &pack);
}

/* Replaces a ZIP file with the model in it. */
static bool unpack(loader *load, model_test *rank_of, byte_span *file)
{
    if (load->source.pack || !looks_like_zip(*file)) return true;
    return open_pack(load, load->name, file) && read_only_model(load, rank_of, file);
}

static bool open_named_pack(loader *load)
{
    const ochre_asset_options *options = load->options;
    if (options->pack && options->read)
        return LOAD_FAIL(load, OCHRE_ERROR_ARGUMENT, NULL, NULL, "the options have both a pack and a read function");
    return !options->pack || open_pack(load, options->pack, NULL);
}

bool source_open_path(loader *load, model_test *rank_of, byte_span *file)
{
    load->source.path = load->name;
    return open_named_pack(load) && read_afresh(load, NULL, load->source.path, file) && unpack(load, rank_of, file) &&
           check_fetched(load, NULL, load->source.path, *file);
}

bool source_open_memory(loader *load, model_test *rank_of, byte_span *file)
{
    if (!open_named_pack(load)) return false;
    if (source_is_virtual(load) || load->options->root) load->source.path = load->name;
    load->bytes_read += file->size;
    return unpack(load, rank_of, file) && check_fetched(load, NULL, load->name, *file);
}

void source_close(loader *load)
{
    close_pack(load);
    for (uint32_t i = 0; i < load->source.files.count; i++)
        memory_free(&load->hooks, load->source.files.items[i]);
    memory_free(&load->hooks, load->source.files.items);
}
