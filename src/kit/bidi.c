/* The implicit rules of Unicode's bidirectional algorithm (UAX #9), with no embeddings, isolates or paired brackets. */
#include "kit/font.h"

enum {
    LEFT,
    RIGHT,
    NUMBER,
    SEPARATOR,  /* within a number */
    TERMINATOR, /* beside a number */
    MARK,
    NEUTRAL,
};

/* The first match counts. */
static const struct {
    uint32_t first, last;
    uint8_t kind;
} ranges[] = {
    {'a', 'z', LEFT},          {'A', 'Z', LEFT},          {'0', '9', NUMBER},          {'+', '/', SEPARATOR},
    {':', ':', SEPARATOR},     {'#', '%', TERMINATOR},    {0xa2, 0xa5, TERMINATOR},    {0xb0, 0xb1, TERMINATOR},
    {0, 0xbf, NEUTRAL},        {0xd7, 0xd7, NEUTRAL},     {0xf7, 0xf7, NEUTRAL},       {0x300, 0x36f, MARK},
    {0x660, 0x669, NUMBER},    {0x66b, 0x66c, NUMBER},    {0x6f0, 0x6f9, NUMBER},      {0x590, 0x8ff, RIGHT},
    {0x200c, 0x200d, MARK},    {0x200e, 0x200e, LEFT},    {0x200f, 0x200f, RIGHT},     {0x20a0, 0x20cf, TERMINATOR},
    {0x20d0, 0x20ff, MARK},    {0x2000, 0x2bff, NEUTRAL}, {0x3000, 0x3004, NEUTRAL},   {0xfb1d, 0xfdff, RIGHT},
    {0xfe00, 0xfe2f, MARK},    {0xfe70, 0xfefe, RIGHT},   {0xfeff, 0xfeff, MARK},      {0xfff0, 0xffff, NEUTRAL},
    {0x10800, 0x10fff, RIGHT}, {0x1e800, 0x1efff, RIGHT}, {0x1f000, 0x1faff, NEUTRAL},
};

static uint8_t kind_of(uint32_t code_point)
{
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (code_point >= ranges[i].first && code_point <= ranges[i].last) return ranges[i].kind;
    return LEFT;
}

/* Rules W1 to W7: afterwards only left, right, number and neutral remain. */
static void resolve_numbers(character *text, uint32_t count, uint8_t base)
{
    for (uint32_t i = 0; i < count; i++) {
        uint8_t before = i ? text[i - 1].kind : base;
        bool is_between = before == NUMBER && i + 1 < count && text[i + 1].kind == NUMBER;
        if (text[i].kind == MARK) text[i].kind = before;
        if (text[i].kind == SEPARATOR) text[i].kind = is_between ? NUMBER : NEUTRAL;
        if (text[i].kind == TERMINATOR && before == NUMBER) text[i].kind = NUMBER;
    }
    for (uint32_t i = count; i-- > 0;)
        if (text[i].kind == TERMINATOR) text[i].kind = i + 1 < count && text[i + 1].kind == NUMBER ? NUMBER : NEUTRAL;
    uint8_t strong = base;
    for (uint32_t i = 0; i < count; i++) {
        if (text[i].kind <= RIGHT) strong = text[i].kind;
        if (text[i].kind == NUMBER && strong == LEFT) text[i].kind = LEFT;
    }
}

/* Rules N1 and N2, in which a number counts as right to left. */
static void resolve_neutrals(character *text, uint32_t count, uint8_t base)
{
    for (uint32_t first = 0; first < count; first++) {
        uint32_t end = first;
        while (end < count && text[end].kind == NEUTRAL)
            end++;
        uint8_t before = first ? MIN(text[first - 1].kind, RIGHT) : base;
        uint8_t after = end < count ? MIN(text[end].kind, RIGHT) : base;
        for (; first < end; first++)
            text[first].kind = before == after ? before : base;
    }
}

/* What all scripts share takes the script before it, or at the start the one after. */
static void resolve_scripts(const uint32_t *code_points, character *text, uint32_t count)
{
    uint32_t script = 0;
    for (uint32_t i = 0; i < count && !script; i++)
        script = script_of(code_points[i]);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t own = script_of(code_points[i]);
        if (own) script = own;
        text[i].script = script;
    }
}

uint8_t resolve_paragraph(const uint32_t *code_points, character *characters, uint32_t count)
{
    uint8_t base = LEFT;
    for (uint32_t i = count; i-- > 0;) {
        characters[i] = (character){.kind = kind_of(code_points[i])};
        if (characters[i].kind <= RIGHT) base = characters[i].kind;
    }
    resolve_numbers(characters, count, base);
    resolve_neutrals(characters, count, base);
    const uint8_t levels[] = {[LEFT] = base == RIGHT ? 2 : 0, [RIGHT] = 1, [NUMBER] = 2};
    for (uint32_t i = 0; i < count; i++)
        characters[i].level = levels[characters[i].kind];
    resolve_scripts(code_points, characters, count);
    return base == RIGHT;
}
