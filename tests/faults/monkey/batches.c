/* Batches and their edits. */
#include "monkey.h"

static ochre_batch_item any_item(monkey *m)
{
    return (ochre_batch_item){HANDLE(m, mesh), HANDLE_OR_NULL(m, material), any_place(m), number(m, 5)};
}

static void batch_create(monkey *m)
{
    const ochre_batch_item items[] = {any_item(m), any_item(m), any_item(m)};
    uint32_t count = spoils(m, MUST_FAIL) ? OCHRE_MAX_BATCH_ITEMS + 1 : COUNT_OF(items);
    if (m->attempt.verdict == MUST_SUCCEED && spoils(m, MUST_SUCCEED)) count = 0;
    judge(m, ochre_batch_create(m->gfx, NEEDED(m, items), count, &(ochre_batch){0}));
}

static void batch_add(monkey *m)
{
    ochre_batch batch = HANDLE(m, batch);
    uint32_t before = ochre_batch_count(m->gfx, batch);
    ochre_batch_item item = any_item(m);
    bool is_added = judge(m, ochre_batch_add(m->gfx, batch, NEEDED(m, &item), OPTIONAL(m, &(uint32_t){0})));
    assert_int_equal(ochre_batch_count(m->gfx, batch), before + is_added);
    ochre_batch_bounds(m->gfx, batch);
}

static void batch_set(monkey *m)
{
    ochre_batch_item item = any_item(m);
    expect(m, MAY_FAIL); /* the item may have been removed */
    judge(m, ochre_batch_set(m->gfx, HANDLE(m, batch), choice(m, below(m, 4)), NEEDED(m, &item)));
}

static void batch_store_model(monkey *m)
{
    ochre_color tint = any_color(m);
    ochre_model_options options = {
        .variant = spoils(m, MUST_FAIL) ? "absent" : NULL, .tint = &tint, .id = number(m, 1)};
    expect(m, MAY_FAIL); /* the model may be skinned */
    ochre_batch batch = HANDLE(m, batch);
    ochre_model model = HANDLE(m, model);
    if (below(m, 2))
        judge(m, ochre_batch_add_model(m->gfx, batch, model, any_place(m), &options, OPTIONAL(m, &(uint32_t){0})));
    else
        judge(m, ochre_batch_set_model(m->gfx, batch, choice(m, below(m, 4)), model, any_place(m), &options));
}

static void batch_set_tint(monkey *m)
{
    ochre_color tint = any_color(m);
    uint32_t index = choice(m, below(m, 4));
    expect(m, MAY_FAIL);
    if (below(m, 2))
        judge(m, ochre_batch_set_tint(m->gfx, HANDLE(m, batch), index, tint));
    else
        judge(m, ochre_batch_set_tints(m->gfx, HANDLE(m, batch), OPTIONAL(m, &index), NEEDED(m, &tint), 1));
}

static void batch_remove(monkey *m)
{
    expect(m, MAY_FAIL);
    judge(m, ochre_batch_remove(m->gfx, HANDLE(m, batch), choice(m, below(m, 4))));
}

static void batch_add_items(monkey *m)
{
    const ochre_batch_item items[] = {any_item(m), any_item(m)};
    uint32_t indices[COUNT_OF(items)];
    judge(m, ochre_batch_add_items(m->gfx, HANDLE(m, batch), NEEDED(m, items), COUNT_OF(items), OPTIONAL(m, indices)));
}

static void batch_set_items(monkey *m)
{
    const ochre_batch_item items[] = {any_item(m), any_item(m)};
    const uint32_t indices[] = {below(m, 4), choice(m, below(m, 4))};
    expect(m, MAY_FAIL);
    judge(m, ochre_batch_set_items(m->gfx, HANDLE(m, batch), OPTIONAL(m, indices), NEEDED(m, items), COUNT_OF(items)));
}

static void batch_remove_items(monkey *m)
{
    const uint32_t indices[] = {below(m, 4), choice(m, below(m, 4))};
    expect(m, MAY_FAIL);
    judge(m, ochre_batch_remove_items(m->gfx, HANDLE(m, batch), OPTIONAL(m, indices), COUNT_OF(indices)));
}

static void batch_set_origin(monkey *m)
{
    ochre_dvec3 origin = {between(m, -2, 2), 0, spoils(m, MUST_FAIL) ? NAN : 0};
    judge(m, ochre_batch_set_origin(m->gfx, HANDLE(m, batch), OPTIONAL(m, &origin)));
}

const move batch_moves[] = {
    MOVE(batch_create),
    MOVE(batch_add),
    MOVE(batch_set),
    MOVE(batch_store_model),
    MOVE(batch_set_tint),
    MOVE(batch_remove),
    RARE(batch_add_items, 2),
    RARE(batch_set_items, 2),
    RARE(batch_remove_items, 2),
    RARE(batch_set_origin, 2),
    {0},
};
