/* Here, and not with the GPU's materials, because file readers use it too. */
#include "base/material_table.h"

#include "base/common.h"
#include "base/sized.h"

#define FACTOR_DEFAULT(name, least, most, lobe, record, path, ...) .name = __VA_ARGS__,
#define OTHER_DEFAULT(name, ...) .name = __VA_ARGS__,
static const ochre_material_desc DEFAULTS = {MATERIAL_FIELDS(FACTOR_DEFAULT, OTHER_DEFAULT)};

/* With no names in the initialiser, the compiler counts the rows against the fields. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"
#define FACTOR_VALUE(name, least, most, lobe, record, path, ...) __VA_ARGS__,
#define OTHER_VALUE(name, ...) __VA_ARGS__,
__attribute__((unused)) static const ochre_material_desc EVERY_FIELD_HAS_A_ROW = {
    MATERIAL_FIELDS(FACTOR_VALUE, OTHER_VALUE)};
#pragma GCC diagnostic pop

#define MAP_SLOT(name, ...) OCHRE_MAP_##name,
_Static_assert(sizeof((const int[]){MATERIAL_MAPS(MAP_SLOT)}) == OCHRE_MAP_COUNT * sizeof(int),
               "every map slot needs a row");

void ochre_material_init(ochre_material_desc *desc, size_t size)
{
    SIZED_WRITE(desc, size, DEFAULTS);
}

map_content material_map_content(ochre_map_slot slot)
{
#define MAP_CONTENT(name, content, ...) [OCHRE_MAP_##name] = MAP_HOLDS_##content,
    static const map_content CONTENTS[] = {MATERIAL_MAPS(MAP_CONTENT)};
    return CONTENTS[slot];
}

const char *material_bad_factor(const ochre_material_desc *desc, float *value)
{
#define LIMITS(name, least, most, ...)                                                                                 \
    {#name, offsetof(ochre_material_desc, name), sizeof DEFAULTS.name, (least) < 0 ? -FLT_MAX : 0,                     \
     (most) > FLT_MAX ? INFINITY : FLT_MAX},
    static const struct {
        const char *name;
        size_t offset, size;
        float low, high;
    } FACTORS[] = {MATERIAL_FIELDS(LIMITS, IGNORE_ROW)};

    /* Unrolled, it is two comparisons with constants for each float. */
#pragma GCC unroll 64
    for (size_t i = 0; i < COUNT_OF(FACTORS); i++) {
        const float *values = (const float *)((const char *)desc + FACTORS[i].offset);
        for (size_t at = 0; at < FACTORS[i].size / sizeof(float); at++) {
            if (values[at] >= FACTORS[i].low && values[at] <= FACTORS[i].high) continue;
            *value = values[at];
            return FACTORS[i].name;
        }
    }
    return NULL;
}

static inline uint32_t lobe_if_changed(material_lobe lobe, const void *factor, const void *initial, size_t size)
{
    for (size_t at = 0; lobe != LOBE_NONE && at < size / sizeof(float); at++)
        if (((const float *)factor)[at] != ((const float *)initial)[at]) return 1u << lobe;
    return 0;
}

uint32_t material_lobes(const ochre_material_desc *desc, uint32_t map_mask)
{
#define FACTOR_LOBE(name, least, most, lobe, ...)                                                                      \
    lobes |= lobe_if_changed(LOBE_##lobe, &desc->name, &DEFAULTS.name, sizeof desc->name);
#define MAP_LOBE(name, content, lobe, path) lobes |= (map_mask >> (OCHRE_MAP_##name) & 1) << LOBE_##lobe;
    uint32_t lobes = 0;
    MATERIAL_FIELDS(FACTOR_LOBE, IGNORE_ROW)
    MATERIAL_MAPS(MAP_LOBE)
    return lobes & ~(1u << LOBE_NONE);
}
