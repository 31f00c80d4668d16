#include "shading/glsl_names.h"

#include "base/memory.h"
#include "base/os/strings.h"

#include <stdlib.h>
#include <string.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef struct token {
    const char *start;
    size_t length;
} token;

typedef struct scanner {
    token previous, current, next;
    int depth; /* of brackets of every kind */
    const char *directive_end;
} scanner;

static bool is_word(token word)
{
    return word.length && strchr(WORD_CHARACTERS, *word.start) && (*word.start < '0' || *word.start > '9');
}

static bool is_one_of(token mark, const char *marks)
{
    return mark.length == 1 && strchr(marks, *mark.start);
}

static bool spells(token word, const char *text)
{
    return word.length == strlen(text) && memcmp(word.start, text, word.length) == 0;
}

/* A word, a number or one mark; of no length at the end. */
static token token_at(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*')) break;
        const char *close = at[1] == '/' ? "\n" : "*/";
        const char *end = strstr(at + 2, close);
        at = end ? end + strlen(close) : at + strlen(at);
    }
    size_t length = strspn(at, WORD_CHARACTERS);
    return (token){at, length ? length : *at != 0};
}

static scanner start_scan(const char *text)
{
    return (scanner){.next = token_at(text), .directive_end = text};
}

static bool advance(scanner *scan)
{
    scan->previous = scan->current;
    scan->current = scan->next;
    const char *at = scan->current.start;
    scan->next = token_at(at + scan->current.length);
    scan->depth += is_one_of(scan->current, "{([") - is_one_of(scan->current, "})]");
    if (*at == '#' && at >= scan->directive_end) scan->directive_end = at + strcspn(at, "\n");
    return scan->current.length != 0;
}

static bool is_declaration(const scanner *scan)
{
    if (!is_word(scan->current)) return false;
    if (scan->current.start < scan->directive_end) return spells(scan->previous, "define");
    if (scan->depth != 0) return false;
    if (is_one_of(scan->next, "{")) return true;
    if (spells(scan->current, "float") || spells(scan->current, "int")) return false; /* precision highp float; */
    return is_word(scan->previous) && scan->previous.start >= scan->directive_end && is_one_of(scan->next, "(=;,");
}

bool glsl_declares(const char *text, const char *name)
{
    for (scanner scan = start_scan(text); advance(&scan);)
        if (spells(scan.current, name) && is_declaration(&scan)) return true;
    return false;
}

static int compare_tokens(const void *first, const void *second)
{
    const token *a = first;
    const token *b = second;
    if (a->length != b->length) return a->length < b->length ? -1 : 1;
    return memcmp(a->start, b->start, a->length);
}

typedef ARRAY(token) token_set;

static bool holds(const token_set *set, token word)
{
    return set->count && bsearch(&word, set->items, set->count, sizeof word, compare_tokens);
}

static bool gather(const ochre_hooks *hooks, const char *text, token_set *globals, token_set *members)
{
    for (scanner scan = start_scan(text); advance(&scan);) {
        bool is_global = is_declaration(&scan) && strncasecmp(scan.current.start, "ochre_", strlen("ochre_")) != 0;
        if (is_global && !ARRAY_PUSH(hooks, globals, scan.current)) return false;
        if (is_one_of(scan.previous, ".") && !ARRAY_PUSH(hooks, members, scan.current)) return false;
    }
    if (globals->count) qsort(globals->items, globals->count, sizeof(token), compare_tokens);
    if (members->count) qsort(members->items, members->count, sizeof(token), compare_tokens);
    return true;
}

static char *append(char *out, const char *text, size_t size)
{
    return (char *)memcpy(out, text, size) + size;
}

/* A name that is also used as a member is left alone, since the member may be the engine's. */
static void rename_globals(const char *text, const token_set *globals, const token_set *members, char *out)
{
    for (scanner scan = start_scan(text); advance(&scan);) {
        if (!holds(globals, scan.current) || holds(members, scan.current)) continue;
        out = append(out, text, (size_t)(scan.current.start - text));
        out = append(out, GLSL_PRIVATE_PREFIX, strlen(GLSL_PRIVATE_PREFIX));
        text = scan.current.start;
    }
    append(out, text, strlen(text) + 1);
}

char *glsl_make_private(const ochre_hooks *hooks, const char *text)
{
    token_set globals = {0};
    token_set members = {0};
    char *result = NULL;
    if (gather(hooks, text, &globals, &members))
        result = NEW(hooks, char, strlen(text) * sizeof GLSL_PRIVATE_PREFIX + 1);
    if (result) rename_globals(text, &globals, &members, result);
    memory_free(hooks, globals.items);
    memory_free(hooks, members.items);
    return result;
}
