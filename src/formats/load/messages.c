/* A load's errors and warnings. */
#include "formats/load/loader.h"

#include "base/hash.h"
#include "base/report.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    NAMED_OF_A_KIND = 3
};

static void say(loader *load, ochre_log_level level, ochre_result result, const void *owner, const char *key,
                const char *cause)
{
    char place[REPORT_MAX_LENGTH / 2] = "";
    if (owner && load->describe) load->describe(load->document, owner, place, sizeof place);
    if (!key) key = "";
    report(&load->hooks, level, result, "%s: %s%s%s%s%s", load->name, place, place[0] && key[0] ? "." : "", key,
           place[0] || key[0] ? ": " : "", cause);
}

__attribute__((format(OCHRE_PRINTF_STYLE, 5, 0))) static void
fail_with(loader *load, ochre_result result, const void *owner, const char *key, const char *format, va_list arguments)
{
    if (!loader_ok(load)) return;
    char cause[REPORT_MAX_LENGTH];
    vsnprintf(cause, sizeof cause, format, arguments);
    say(load, OCHRE_LOG_ERROR, result, owner, key, cause);
}

void loader_fail(loader *load, ochre_result result, const void *owner, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_with(load, result, owner, key, format, arguments);
    va_end(arguments);
}

/* Null for a warning that is only to be counted. */
static held_warning *find_room(warning_list *list, uint64_t kind)
{
    held_warning *last = NULL;
    uint32_t named = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->held[i].kind != kind) continue;
        last = &list->held[i];
        named++;
    }
    if (named < NAMED_OF_A_KIND && list->count < MAX_WARNINGS) return &list->held[list->count++];
    if (last)
        last->others++;
    else
        list->overflow++;
    return NULL;
}

/* Warnings are of one kind if they have the same format and key. */
__attribute__((format(OCHRE_PRINTF_STYLE, 5, 0))) static void
hold(loader *load, const char *outcome, const void *owner, const char *key, const char *format, va_list arguments)
{
    if (!key) key = "";
    uint64_t kind = hash_bytes((uintptr_t)format, key, strlen(key));
    uint64_t identity[] = {kind, (uintptr_t)owner};
    table_key seen = {"warning", identity, sizeof identity};
    warning_list *list = &load->warnings;
    os_mutex_lock(&list->lock);
    bool is_new = !table_find(&list->seen, seen, NULL) && table_add(&load->hooks, &list->seen, seen, NULL, 0);
    held_warning *held = is_new ? find_room(list, kind) : NULL;
    if (held) {
        *held = (held_warning){.owner = owner, .kind = kind};
        held->result = outcome ? OCHRE_ERROR_FORMAT : OCHRE_ERROR_UNSUPPORTED;
        snprintf(held->outcome, sizeof held->outcome, "%s", outcome ? outcome : "");
        snprintf(held->key, sizeof held->key, "%s", key);
        vsnprintf(held->cause, sizeof held->cause, format, arguments);
    }
    os_mutex_unlock(&list->lock);
}

void loader_defect(loader *load, const char *outcome, const void *owner, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (load->options->strict)
        fail_with(load, OCHRE_ERROR_FORMAT, owner, key, format, arguments);
    else
        hold(load, outcome, owner, key, format, arguments);
    va_end(arguments);
}

void loader_warn(loader *load, const void *owner, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    hold(load, NULL, owner, key, format, arguments);
    va_end(arguments);
}

static void report_warning(loader *load, const held_warning *held, uint32_t overflow)
{
    char like[64] = "";
    char more[64] = "";
    char text[REPORT_MAX_LENGTH / 2];
    if (held->others) snprintf(like, sizeof like, " (and %u more like it)", held->others);
    if (overflow) snprintf(more, sizeof more, " (%u other warnings are not shown)", overflow);
    snprintf(text, sizeof text, "%s%s%s%s%s", held->cause, held->outcome[0] ? "; " : "", held->outcome, like, more);
    say(load, OCHRE_LOG_WARNING, held->result, held->owner, held->key, text);
}

bool loader_report_warnings(loader *load, bool nothing_is_left)
{
    const warning_list *list = &load->warnings;
    if (!loader_ok(load)) return false;
    if (nothing_is_left && list->count == 1)
        return LOAD_INVALID(load, list->held[0].owner, list->held[0].key, "%s; nothing is left to draw",
                            list->held[0].cause);
    for (uint32_t i = 0; i < list->count; i++)
        report_warning(load, &list->held[i], i + 1 == list->count ? list->overflow : 0);
    return !nothing_is_left || LOAD_INVALID(load, NULL, NULL, "its defects leave nothing to draw");
}
