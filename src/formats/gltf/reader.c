#include "formats/gltf/reader.h"

#include "base/limits.h"
#include "base/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_PLACE_DEPTH = 12,
    MAX_WARNINGS = 16, /* a file may repeat one fault thousands of times, and each place takes a search */
};

static void log_first_error(void *user, const ochre_message *message)
{
    gltf_reader *reader = user;
    int none = OCHRE_OK;
    if (message->level != OCHRE_LOG_ERROR || atomic_compare_exchange_strong(&reader->result, &none, message->result))
        report(&reader->options->hooks, message->level, message->result, "%s", message->text);
}

static void *reallocate(void *user, void *memory, size_t size)
{
    const ochre_hooks *hooks = &((gltf_reader *)user)->options->hooks;
    return hooks->reallocate(hooks->user, memory, size);
}

void gltf_reader_init(gltf_reader *reader, const char *name, const ochre_asset_options *options)
{
    *reader = (gltf_reader){
        .options = options,
        .name = name,
        .hooks = {log_first_error, options->hooks.reallocate ? reallocate : NULL, reader, options->hooks.limit_scale,
                  options->hooks.jobs},
    };
}

/* A container, and the child of it that a search has come to. */
typedef struct step {
    json_t *container;
    void *member;
    size_t index;
} step;

static step step_into(json_t *container)
{
    return (step){container, json_object_iter(container), 0};
}

static json_t *step_child(const step *step)
{
    return step->member ? json_object_iter_value(step->member) : json_array_get(step->container, step->index);
}

static void step_on(step *step)
{
    step->member = json_object_iter_next(step->container, step->member);
    step->index++;
}

/* Returns the number of steps from the root to `wanted`. Searching when something is wrong spares every reading
 * function from carrying its place along. */
static uint32_t find_place(json_t *root, const json_t *wanted, step steps[MAX_PLACE_DEPTH])
{
    uint32_t depth = 1;
    steps[0] = step_into(root);
    while (depth > 0) {
        json_t *child = step_child(&steps[depth - 1]);
        if (child == wanted) break;
        if (child && depth < MAX_PLACE_DEPTH && (json_is_object(child) || json_is_array(child))) {
            steps[depth++] = step_into(child);
            continue;
        }
        if (!child) depth--;
        if (depth > 0) step_on(&steps[depth - 1]);
    }
    return depth;
}

static void describe(const gltf_reader *reader, const json_t *owner, const char *key, char *text, size_t size)
{
    step steps[MAX_PLACE_DEPTH];
    uint32_t depth = owner && owner != reader->root ? find_place(reader->root, owner, steps) : 0;
    size_t length = (size_t)snprintf(text, size, "%s", reader->name);
    for (uint32_t i = 0; i < depth && length < size; i++) {
        if (steps[i].member)
            length +=
                snprintf(text + length, size - length, "%s%s", i ? "." : ": ", json_object_iter_key(steps[i].member));
        else
            length += snprintf(text + length, size - length, "[%zu]", steps[i].index);
    }
    if (key && length < size) snprintf(text + length, size - length, "%s%s", depth ? "." : ": ", key);
}

void gltf_report(gltf_reader *reader, ochre_log_level level, ochre_result result, const json_t *owner, const char *key,
                 const char *format, ...)
{
    if (!gltf_ok(reader) || (level == OCHRE_LOG_WARNING && atomic_fetch_add(&reader->warnings, 1) >= MAX_WARNINGS))
        return;
    char place[REPORT_MAX_LENGTH];
    char cause[REPORT_MAX_LENGTH];
    describe(reader, owner, key, place, sizeof place);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    report(&reader->hooks, level, result, "%s: %s", place, cause);
}

static bool fits(gltf_reader *reader, const json_t *owner, double bytes, limit limit)
{
    uint64_t chosen = reader->options->memory_limit;
    double most = chosen ? (double)chosen : limit_for(&reader->hooks, limit, reader->bytes_read);
    most = MIN(most, (double)(PTRDIFF_MAX / 64));
    return bytes <= most || GLTF_FAIL(reader, OCHRE_ERROR_LIMIT, owner, NULL,
                                      "the file decodes to more than its memory limit of %.0f bytes%s", most,
                                      chosen ? "" : LIMIT_ADVICE);
}

bool gltf_plan(gltf_reader *reader, const json_t *owner, double bytes)
{
    reader->bytes_planned += bytes;
    return fits(reader, owner, reader->bytes_planned + (double)reader->bytes_spent, LIMIT_DECODED_BYTES);
}

bool gltf_spend(gltf_reader *reader, const json_t *owner, double bytes)
{
    if (!gltf_ok(reader) || !fits(reader, owner, bytes, LIMIT_OUTLINE_BYTES)) return false;
    double spent = (double)atomic_fetch_add(&reader->bytes_spent, (uint64_t)bytes) + bytes;
    return fits(reader, owner, spent, LIMIT_OUTLINE_BYTES) &&
           fits(reader, owner, reader->bytes_planned + spent, LIMIT_DECODED_BYTES);
}

void *gltf_allocate(gltf_reader *reader, arena *arena, const json_t *owner, uint64_t count, size_t size)
{
    if (!gltf_spend(reader, owner, (double)count * (double)size)) return NULL;
    return arena_allocate(&reader->hooks, arena, count * size);
}

/* Each kind has a JSON object, whose keys and strings here are any bytes. */
bool gltf_recall(const gltf_reader *reader, gltf_key key, void *value)
{
    const json_t *found = json_object_getn(json_object_get(reader->known, key.kind), key.bytes, key.size);
    if (found) memcpy(value, json_string_value(found), json_string_length(found));
    return found != NULL;
}

bool gltf_remember(gltf_reader *reader, gltf_key key, const void *value, size_t size)
{
    if (!reader->known) reader->known = json_object();
    if (!json_object_get(reader->known, key.kind)) json_object_set_new(reader->known, key.kind, json_object());
    json_t *table = json_object_get(reader->known, key.kind);
    return json_object_setn_new_nocheck(table, key.bytes, key.size, json_stringn_nocheck(value, size)) == 0 ||
           GLTF_FAIL(reader, OCHRE_ERROR_MEMORY, NULL, NULL, "out of memory");
}

const char *gltf_keep_text(gltf_reader *reader, const char *text)
{
    size_t size = strlen(text) + 1;
    char *kept = size > 1 ? KEEP(reader, NULL, char, size) : NULL;
    return kept ? memcpy(kept, text, size) : "";
}
