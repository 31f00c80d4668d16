/* A tree of a million views would take gigabytes, so the JSON parser is given one view at a time. A first pass finds
 * where each ends, counts them, and finds the defaults, which may come last. */
#include "kit/studio/views.h"

#include "base/common.h"
#include "base/memory.h"
#include "base/report.h"
#include "formats/text.h"
#include "kit/studio/transforms.h"
#include "kit/studio/views_entry.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct span {
    const char *start, *end;
} span;

typedef struct parser {
    const ochre_hooks *hooks;
    ochre_result result;
    const char *name;
    span text;
    const char *at;
    span value; /* the last one that was stepped over */
    span defaults;
    const char *views;
    json_t *header;    /* the keys beside "frames" that mean something in a transforms.json */
    const char *stray; /* where the first key is that a views file does not have */
    char stray_key[101];
    entry_reader entries;
    view_list *list;
} parser;

__attribute__((format(OCHRE_PRINTF_STYLE, 3, 4))) static bool fail(parser *parser, const char *place,
                                                                   const char *format, ...)
{
    size_t line = 1;
    for (const char *at = parser->text.start; at < place; at++)
        line += *at == '\n';
    char problem[REPORT_MAX_LENGTH / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    for (char *at = problem; *at; at++)
        if (iscntrl((unsigned char)*at)) *at = '?'; /* so that it stays one line */
    parser->result = FAIL(parser->hooks, OCHRE_ERROR_FORMAT, "%.200s:%zu: %s", parser->name, line, problem);
    return false;
}

/* Stepping through the text */

static void skip_space(parser *parser)
{
    while (parser->at < parser->text.end && isspace((unsigned char)*parser->at))
        parser->at++;
}

static bool take(parser *parser, char mark)
{
    skip_space(parser);
    if (parser->at == parser->text.end || *parser->at != mark) return false;
    parser->at++;
    return true;
}

/* Follows only the quotes and brackets, and stops one byte past the limit. */
static span skip_within(parser *parser, ptrdiff_t limit)
{
    skip_space(parser);
    const char *at = parser->at;
    const char *end = parser->text.end - at > limit ? at + limit + 1 : parser->text.end;
    bool quoted = false;
    for (int depth = 0; at < end;) {
        char mark = *at;
        bool closes = !quoted && (mark == '}' || mark == ']');
        if (depth == 0 && !quoted && (closes || mark == ',')) break;
        at += quoted && mark == '\\' && at + 1 < end ? 2 : 1;
        quoted ^= mark == '"';
        depth += (!quoted && (mark == '{' || mark == '[')) - closes;
        if (depth == 0 && !quoted && (closes || mark == '"')) break;
    }
    parser->value = (span){parser->at, at};
    parser->at = at;
    return parser->value;
}

static span skip_value(parser *parser)
{
    return skip_within(parser, MAX_VIEW_BYTES);
}

static bool is_too_long(span value)
{
    return value.end - value.start > MAX_VIEW_BYTES;
}

/* UTF-16 shows in its first two bytes. */
static const char *complaint(const parser *parser, bool has_bad_bytes)
{
    for (const char *at = parser->text.start; at < parser->text.end && at < parser->text.start + 2; at++)
        has_bad_bytes |= *at == '\0' || *at == '\xff';
    return has_bad_bytes ? "not JSON in UTF-8" : "not JSON";
}

static json_t *parse(parser *parser, span value)
{
    size_t size = (size_t)(value.end - value.start);
    json_error_t error;
    json_t *json =
        json_loadb(value.start, size, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &error);
    size_t place = json || error.position < 0 ? size : (size_t)error.position;
    if (is_too_long(value) && place >= MAX_VIEW_BYTES - sizeof "\\u0000\\u0000") {
        json_decref(json);
        fail(parser, value.start, "this view or value is past the limit of %d bytes", MAX_VIEW_BYTES);
        return NULL;
    }
    if (size == 0)
        fail(parser, value.start, "not JSON: a value is missing");
    else if (!json)
        fail(parser, value.start + (place < size ? place : size), "%s: %s",
             complaint(parser, json_error_code(&error) == json_error_invalid_utf8), error.text);
    return json;
}

/* A quote or a bracket that is missing from the last value would explain it better. */
static bool expected(parser *parser, const char *what)
{
    json_t *last = parser->value.start ? parse(parser, parser->value) : json_null();
    if (!last) return false;
    json_decref(last);
    return fail(parser, parser->at, "%s: %s expected", complaint(parser, false), what);
}

/* The first pass */

static const char *list_key(const parser *parser)
{
    return parser->list->is_transforms ? "frames" : "views";
}

static bool count_views(parser *parser)
{
    if (!take(parser, '[')) return fail(parser, parser->at, "\"%s\" must be a list", list_key(parser));
    parser->views = parser->at;
    if (take(parser, ']')) return true;
    do {
        if (++parser->list->count > MAX_VIEWS) return fail(parser, parser->at, "past the limit of %d views", MAX_VIEWS);
        span view = skip_value(parser);
        if (is_too_long(view) || view.start == view.end) return expected(parser, "a view");
    } while (take(parser, ','));
    return take(parser, ']') || expected(parser, "',' or ']'");
}

/* Whether it is a mistake is known only at the end: a transforms.json has keys of many programs. */
static bool survey_stray(parser *parser, const char *key)
{
    if (!parser->stray) {
        parser->stray = parser->at;
        snprintf(parser->stray_key, sizeof parser->stray_key, "%s", key);
    }
    if (!transforms_reads_key(key)) {
        skip_within(parser, PTRDIFF_MAX);
        if (is_too_long(parser->value)) parser->value = (span){0};
        return true;
    }
    json_t *value = parse(parser, skip_value(parser));
    if (value && json_object_set_new(parser->header, key, value) != 0) return fail(parser, parser->at, "out of memory");
    return value != NULL;
}

static bool survey_member(parser *parser, const char *key)
{
    if (!take(parser, ':')) return expected(parser, "':'");
    bool frames = strcmp(key, "frames") == 0;
    bool views = frames || strcmp(key, "views") == 0;
    bool defaults = strcmp(key, "defaults") == 0;
    if (views && parser->views && frames != parser->list->is_transforms)
        return fail(parser, parser->at, "\"views\" cannot go with \"frames\"");
    parser->list->is_transforms |= frames;
    if ((views && parser->views) || (defaults && parser->defaults.start))
        return fail(parser, parser->at, "\"%s\" is given twice", key);
    if (views) return count_views(parser);
    if (!defaults && strcmp(key, "extras") != 0) return survey_stray(parser, key);
    json_t *value = parse(parser, skip_value(parser));
    if (defaults) parser->defaults = parser->value;
    json_decref(value);
    return value != NULL;
}

static bool survey_object(parser *parser)
{
    if (take(parser, '}')) return true;
    do {
        json_t *key = parse(parser, skip_value(parser));
        if (!key) return false;
        bool ok = json_is_string(key) ? survey_member(parser, json_string_value(key)) : expected(parser, "a key");
        json_decref(key);
        if (!ok) return false;
    } while (take(parser, ','));
    return take(parser, '}') || expected(parser, "',' or '}'");
}

static bool survey(parser *parser)
{
    size_t size = (size_t)(parser->text.end - parser->text.start);
    if (size > (uint64_t)MAX_VIEWS_FILE_GIB << 30)
        return fail(parser, parser->at, "past the limit of %d GiB", MAX_VIEWS_FILE_GIB);
    parser->at = (const char *)span_without_byte_order_mark((byte_span){(const uint8_t *)parser->at, size}).data;
    skip_space(parser);
    if (parser->at == parser->text.end) return fail(parser, parser->text.start, "it is empty");

    bool ok = false;
    if (*parser->at == '[')
        ok = count_views(parser);
    else
        ok = take(parser, '{') ? survey_object(parser) : expected(parser, "'{' or '['");
    if (!ok) return false;
    skip_space(parser);
    if (parser->at != parser->text.end) return expected(parser, "the end of the file");
    if (parser->stray && !parser->list->is_transforms)
        return fail(parser, parser->stray, "the file has the unknown key \"%s\"; the keys are views, defaults, extras",
                    parser->stray_key);
    return parser->views || fail(parser, parser->text.start, "the file has no \"views\"");
}

/* The second pass */

static bool read_defaults(parser *parser)
{
    if (parser->list->is_transforms)
        return transforms_read_header(&parser->entries, parser->header, parser->list) ||
               fail(parser, parser->text.start, "the file%s", parser->entries.problem);
    if (!parser->defaults.start) return true;
    json_t *object = parse(parser, parser->defaults);
    if (!object) return false;
    bool ok = entry_read_defaults(&parser->entries, object);
    json_decref(object);
    return ok || fail(parser, parser->defaults.start, "defaults%s", parser->entries.problem);
}

/* Most files have one lens for all their frames. */
static bool keep_distortion(parser *parser, dataset_view *view)
{
    const distorted_lens *last = view > parser->list->views ? view[-1].distortion : NULL;
    if (!last || !distortions_match(last, view->distortion)) {
        distorted_lens *kept = arena_allocate(parser->hooks, &parser->list->arena, sizeof *kept);
        if (!kept) {
            parser->result = OCHRE_ERROR_MEMORY;
            return false;
        }
        *kept = *view->distortion;
        last = kept;
    }
    view->distortion = last;
    return true;
}

static bool read_view(parser *parser, uint32_t index)
{
    json_t *object = parse(parser, skip_value(parser));
    if (!object) return false;
    dataset_view *view = &parser->list->views[index];
    bool ok = parser->list->is_transforms ? transforms_read_frame(&parser->entries, parser->header, object, view)
                                          : entry_read_view(&parser->entries, object, view);
    json_decref(object);
    if (!ok) return fail(parser, parser->value.start, "%s[%u]%s", list_key(parser), index, parser->entries.problem);
    take(parser, ',');
    return !view->distortion || keep_distortion(parser, view);
}

static ochre_result read_views(parser *parser)
{
    view_list *list = parser->list;
    list->views = memory_resize(parser->hooks, NULL, (size_t)list->count + 1, sizeof *list->views);
    if (!list->views) return OCHRE_ERROR_MEMORY;
    /* A name is never longer than the key and value that gave it, and pages that stay untouched cost nothing. */
    list->names = memory_resize(parser->hooks, NULL, (size_t)(parser->text.end - parser->text.start) + 1, 1);
    if (!list->names) return OCHRE_ERROR_MEMORY;
    parser->entries.names = list->names;

    bool ok = read_defaults(parser);
    parser->at = parser->views;
    for (uint32_t i = 0; ok && i < list->count; i++)
        ok = read_view(parser, i);
    list->is_overridden = parser->entries.is_resized;
    return parser->result;
}

ochre_result views_parse(const ochre_hooks *hooks, views_text text, const dataset_view *base, view_list *out)
{
    *out = (view_list){0};
    parser parser = {hooks,
                     .name = text.name,
                     .text = {text.start, text.start + text.size},
                     .at = text.start,
                     .header = json_object(),
                     .list = out};
    parser.entries.has_no_files = text.has_no_files;
    parser.entries.defaults.look = base->look;
    ochre_shot *shared = &parser.entries.base;
    *shared = ochre_shot_default();
    shared->width = base->shot.width;
    shared->height = base->shot.height;
    shared->lens.fov_y = base->shot.lens.fov_y;
    shared->margin = base->shot.margin;
    shared->time = base->shot.time;
    shared->has_time = base->shot.has_time;
    ochre_result result = survey(&parser) ? read_views(&parser) : parser.result;
    json_decref(parser.header);
    if (result != OCHRE_OK) views_free(hooks, out);
    return result;
}

void views_free(const ochre_hooks *hooks, view_list *list)
{
    memory_free(hooks, list->views);
    memory_free(hooks, list->names);
    arena_free(hooks, &list->arena);
    *list = (view_list){0};
}

int compare_names(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : ORDER(a != NULL, b != NULL);
}

/* What costs most to change comes first. */
int compare_looks(const view_look *a, const view_look *b)
{
    const int orders[] = {
        compare_names(a->panorama, b->panorama), compare_names(a->clip, b->clip), compare_names(a->variant, b->variant),
        ORDER(a->rotation, b->rotation),         ORDER(a->exposure, b->exposure), ORDER(a->background, b->background),
        ORDER(a->color.r, b->color.r),           ORDER(a->color.g, b->color.g),   ORDER(a->color.b, b->color.b),
        ORDER(a->color.a, b->color.a),
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i]) return orders[i];
    return 0;
}
