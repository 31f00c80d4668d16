/* What follows from the table of a material's fields. */
#include "base/material_table.h"
#include "base/common.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

typedef struct row {
    const char *name;
    size_t offset, size;
} row;

#define ROW(name, ...) {#name, offsetof(ochre_material_desc, name), sizeof(((ochre_material_desc *)0)->name)},
static const row FIELDS[] = {MATERIAL_FIELDS(ROW, ROW)};
static const row FACTORS[] = {MATERIAL_FIELDS(ROW, IGNORE_ROW)};

static ochre_material_desc with_last_float(const row *factor, float value)
{
    ochre_material_desc desc = ochre_material_default();
    memcpy((char *)&desc + factor->offset + factor->size - sizeof value, &value, sizeof value);
    return desc;
}

/* `words` has a space before and after each. */
static bool is_among(const char *name, const char *words)
{
    char word[64];
    snprintf(word, sizeof word, " %s ", name);
    return strstr(words, word) != NULL;
}

/* The compiler counts the rows, which proves that none is missing only if none is there twice. */
static void the_rows_are_in_the_order_of_the_fields(void **state)
{
    (void)state;
    size_t end = 0;
    for (const row *field = FIELDS; field < FIELDS + COUNT_OF(FIELDS); field++) {
        assert_int_in_range(field->offset, end, end + _Alignof(ochre_material_desc) - 1);
        end = field->offset + field->size;
    }
    assert_int_equal(end, sizeof(ochre_material_desc));
}

static void a_bad_factor_is_named(void **state)
{
    (void)state;
    const char *signed_factors = " normal_scale clearcoat_normal_scale anisotropy_rotation uv_transform ";
    float value;
    ochre_material_desc desc = ochre_material_default();
    assert_null(material_bad_factor(&desc, &value));
    for (const row *factor = FACTORS; factor < FACTORS + COUNT_OF(FACTORS); factor++) {
        desc = with_last_float(factor, NAN);
        assert_string_equal(material_bad_factor(&desc, &value), factor->name);
        assert_true(isnan(value));
        desc = with_last_float(factor, INFINITY);
        assert_int_equal(!material_bad_factor(&desc, &value), strcmp(factor->name, "attenuation_distance") == 0);
        desc = with_last_float(factor, -1);
        assert_int_equal(!material_bad_factor(&desc, &value), is_among(factor->name, signed_factors));
    }
}

static void only_what_shows_a_lobe_makes_a_material_layered(void **state)
{
    (void)state;
    const char *switches = " ior specular specular_color clearcoat sheen_color iridescence anisotropy transmission "
                           "diffuse_transmission subsurface ";
    for (const row *factor = FACTORS; factor < FACTORS + COUNT_OF(FACTORS); factor++) {
        ochre_material_desc desc = with_last_float(factor, 0.25f);
        assert_int_equal(material_lobes(&desc, 0) != 0, is_among(factor->name, switches));
    }
    ochre_material_desc desc = ochre_material_default();
    for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++)
        assert_int_equal(material_lobes(&desc, 1u << slot) != 0,
                         slot == OCHRE_MAP_SPECULAR || slot == OCHRE_MAP_SPECULAR_COLOR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rows_are_in_the_order_of_the_fields),
        cmocka_unit_test(a_bad_factor_is_named),
        cmocka_unit_test(only_what_shows_a_lobe_makes_a_material_layered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
