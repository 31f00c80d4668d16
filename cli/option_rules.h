/* The options: what each takes, and where its value goes. */
#pragma once

#include "command.h"

#define TEXT_OF(macro) QUOTED(macro)
#define QUOTED(text) #text

enum {
    MAX_RULES = 64
};

typedef struct option_rule {
    const char *name;
    const char *takes; /* for messages; null: no value */
    unsigned commands; /* a bit for each command_kind */
    bool (*read)(const struct option_rule *rule, const char *text, options *out);
    size_t field;             /* the offset of its value in the options */
    const char *const *words; /* to choose among, in the order of the field's values */
    double least, most;       /* of a number */
} option_rule;

/* The first is also -o, and the last has no name. */
extern const option_rule RULES[MAX_RULES];

/* In a list that ends with a null. Negative if it is not among them. */
int find_word(const char *const *words, const char *word);
