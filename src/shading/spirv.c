#include "shading/spirv.h"

#include "base/memory.h"

#include <string.h>

/* From the SPIR-V specification, sections 2.3 and 3. */
enum {
    BOUND_WORD = 3,
    HEADER_WORDS = 5,

    OP_NAME = 5,
    OP_MEMBER_NAME = 6,
    OP_EXT_INST = 12,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_CONSTANT = 43,
    OP_CONSTANT_COMPOSITE = 44,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_CALL = 57,
    OP_VARIABLE = 59,
    OP_STORE = 62,
    OP_ACCESS_CHAIN = 65,
    OP_COMPOSITE_CONSTRUCT = 80,

    MAX_MEMBERS = 64,
};

/* What is known of an id. */
typedef struct fact {
    const uint32_t *definition; /* of a type or a constant */
    uint32_t pointer_type;      /* of a pointer */
    uint32_t members;           /* of a pointer: the wanted member that it leads into */
    bool is_watched;            /* a function */
} fact;

typedef struct search {
    const char *const *prefixes, *const *members;
    const char *structure_name;
    fact *facts;
    uint32_t structure;
    uint32_t member_bits[MAX_MEMBERS];
    bool in_watched_function;
    uint32_t written;
} search;

static void read_name(search *search, uint32_t id, const char *name)
{
    if (strcmp(name, search->structure_name) == 0) search->structure = id;
    for (const char *const *prefix = search->prefixes; *prefix; prefix++)
        search->facts[id].is_watched |= strncmp(name, *prefix, strlen(*prefix)) == 0;
}

static void read_member_name(search *search, uint32_t type, uint32_t member, const char *name)
{
    for (uint32_t i = 0; type == search->structure && member < MAX_MEMBERS && search->members[i]; i++)
        if (strcmp(name, search->members[i]) == 0) search->member_bits[member] = 1u << i;
}

/* The structure may lie inside arrays and other structures. */
static uint32_t members_reached(const search *search, uint32_t base, const uint32_t *indices, const uint32_t *end)
{
    const fact *facts = search->facts;
    const uint32_t *pointer = facts[facts[base].pointer_type].definition;
    if (facts[base].members || !pointer) return facts[base].members;
    for (uint32_t type = pointer[3]; indices < end && facts[type].definition; indices++) {
        const uint32_t *definition = facts[type].definition;
        bool is_struct = (definition[0] & UINT16_MAX) == OP_TYPE_STRUCT;
        if (!is_struct && (definition[0] & UINT16_MAX) != OP_TYPE_ARRAY) break;
        uint32_t member = is_struct ? facts[*indices].definition[3] : 0;
        if (type == search->structure) return member < MAX_MEMBERS ? search->member_bits[member] : 0;
        type = definition[2 + member];
    }
    return 0;
}

static void read_instruction(search *search, const uint32_t *words, const uint32_t *end)
{
    fact *facts = search->facts;
    uint32_t written = 0;
    switch (words[0] & UINT16_MAX) {
    case OP_NAME: read_name(search, words[1], (const char *)(words + 2)); break;
    case OP_MEMBER_NAME: read_member_name(search, words[1], words[2], (const char *)(words + 3)); break;
    case OP_TYPE_ARRAY:
    case OP_TYPE_STRUCT:
    case OP_TYPE_POINTER: facts[words[1]].definition = words; break;
    case OP_CONSTANT: facts[words[2]].definition = words; break;
    case OP_FUNCTION: search->in_watched_function = facts[words[2]].is_watched; break;
    case OP_FUNCTION_PARAMETER:
    case OP_VARIABLE: facts[words[2]].pointer_type = words[1]; break;
    case OP_ACCESS_CHAIN:
        facts[words[2]] =
            (fact){.pointer_type = words[1], .members = members_reached(search, words[3], words + 4, end)};
        break;
    case OP_STORE: written = facts[words[1]].members; break;
    case OP_EXT_INST:
    case OP_FUNCTION_CALL:
        for (const uint32_t *argument = words + ((words[0] & UINT16_MAX) == OP_EXT_INST ? 5 : 4); argument < end;
             argument++)
            written |= facts[*argument].members;
        break;
    case OP_COMPOSITE_CONSTRUCT: written = words[1] == search->structure ? UINT32_MAX : 0; break;
    case OP_CONSTANT_COMPOSITE: search->written |= words[1] == search->structure ? UINT32_MAX : 0; break;
    default: break;
    }
    if (search->in_watched_function) search->written |= written;
}

ochre_result spirv_find_writes(const ochre_hooks *hooks, const gpu_code *code, const char *const *prefixes,
                               const char *structure, const char *const *members, uint32_t *written)
{
    search search = {prefixes, members, structure, NEW(hooks, fact, code->words[BOUND_WORD])};
    if (!search.facts) return OCHRE_ERROR_MEMORY;
    const uint32_t *end = code->words + code->size / sizeof(uint32_t);
    for (const uint32_t *words = code->words + HEADER_WORDS; words < end; words += words[0] >> 16)
        read_instruction(&search, words, words + (words[0] >> 16));
    memory_free(hooks, search.facts);
    *written = search.written;
    return OCHRE_OK;
}
