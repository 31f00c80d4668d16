/* Worlds. Each set has two of them, with two slots of every kind. */
#include "monkey.h"

enum {
    WORLDS = 2,
    SLOTS = 2,
    ITEMS = WORLDS * SLOTS,
    SIDE = 4,
};

static ochre_worlds_desc any_worlds(monkey *m)
{
    ochre_worlds_desc desc = ochre_worlds_desc_default();
    uint32_t *const counts[] = {&desc.world_count, &desc.object_count, &desc.camera_count, &desc.light_count,
                                &desc.pose_count};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        *counts[i] = spoils(m, MUST_FAIL) ? UINT32_MAX >> below(m, 12) : SLOTS;
    desc.width = spoils(m, MUST_FAIL) ? UINT32_MAX * below(m, 2) : SIDE;
    desc.height = spoils(m, MUST_FAIL) ? UINT32_MAX * below(m, 2) : SIDE;
    desc.pose_format = choice(m, below(m, OCHRE_POSE_POSITION_WXYZ + 1));
    desc.attachments = 1 << OCHRE_ATTACHMENT_ID | (m->is_wild ? below(m, 1 << OCHRE_ATTACHMENT_COUNT) : 0);
    if (spoils(m, MUST_FAIL)) desc.attachments = below(m, 2) << 31;
    desc.samples = choice(m, m->is_wild ? 1 << below(m, 5) : 1);
    desc.tonemap = choice(m, desc.tonemap);
    desc.lod_error = real(m, desc.lod_error);
    desc.struct_size = choice(m, desc.struct_size);
    return desc;
}

static void worlds_create(monkey *m)
{
    ochre_worlds_desc desc = any_worlds(m);
    judge(m, ochre_worlds_create(m->gfx, NEEDED(m, &desc), &(ochre_worlds){0}));
}

static void worlds_create_shared(monkey *m)
{
    ochre_worlds_desc desc = any_worlds(m);
    ochre_export_info info;
    if (judge(m, ochre_worlds_create_shared(m->gfx, NEEDED(m, &desc), &(ochre_worlds){0}, &info)))
        close_descriptors(&info);
}

/* It lasts until the next call. A good one covers the first world's first slot, so that its values are looked at. */
static const ochre_world_selection *any_selection(monkey *m, bool has_slots)
{
    static uint32_t listed[WORLDS];
    static ochre_world_selection selection;
    listed[0] = choice(m, 1);
    listed[1] = spoils(m, MUST_FAIL) ? listed[0] : 0;
    selection = (ochre_world_selection){listed, WORLDS, .broadcast = below(m, 2)};
    if (spoils(m, MUST_FAIL)) selection = (ochre_world_selection){NULL, WORLDS + 1 + below(m, 2) * INT32_MAX};
    if (has_slots) selection.first_slot = choice(m, 0);
    if (has_slots) selection.slot_count = choice(m, below(m, 2));
    return m->attempt.verdict == MUST_SUCCEED && below(m, 2) ? NULL : &selection;
}

static uint32_t any_pose(monkey *m)
{
    if (spoils(m, MUST_FAIL)) return SLOTS + below(m, 2) * INT32_MAX;
    return below(m, 2) ? OCHRE_NONE : below(m, SLOTS);
}

/* Calls a setter with an array whose items are all `item`. */
#define SET_ALL(m, setter, type, item)                                                                                 \
    do {                                                                                                               \
        const type items[ITEMS] = {item, item, item, item};                                                            \
        const ochre_world_selection *selection = any_selection(m, true);                                               \
        judge(m, setter((m)->gfx, HANDLE(m, worlds), selection, NEEDED(m, items)));                                    \
    } while (0)

static void worlds_set_objects(monkey *m)
{
    ochre_world_object object = {HANDLE(m, mesh), HANDLE_OR_NULL(m, material), any_place(m), any_pose(m), number(m, 1)};
    /* A null mesh empties the slot, whatever the rest is. */
    if (!object.mesh.id) m->attempt.verdict = MAY_FAIL;
    expect(m, MAY_FAIL); /* worlds do not take every material */
    SET_ALL(m, ochre_worlds_set_objects, ochre_world_object, object);
}

static void worlds_set_materials(monkey *m)
{
    ochre_material material = HANDLE_OR_NULL(m, material);
    expect(m, MAY_FAIL);
    SET_ALL(m, ochre_worlds_set_materials, ochre_material, material);
}

static void worlds_set_tints(monkey *m)
{
    ochre_color tint = any_color(m);
    SET_ALL(m, ochre_worlds_set_tints, ochre_color, tint);
}

static void worlds_set_visible(monkey *m)
{
    bool is_visible = below(m, 4);
    SET_ALL(m, ochre_worlds_set_visible, bool, is_visible);
}

/* Whatever their format is taken to be. */
static void worlds_set_poses(monkey *m)
{
    ochre_mat4 poses[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        poses[i] = placed_at(between(m, -1, 1), 0, -3, 1);
    LOOSE_FLOATS(m, poses);
    const ochre_world_selection *selection = any_selection(m, true);
    judge(m, ochre_worlds_set_poses(m->gfx, HANDLE(m, worlds), selection, NEEDED(m, (const float *)poses)));
}

static void worlds_set_cameras(monkey *m)
{
    ochre_world_camera camera = {any_camera(m), any_pose(m), choice(m, below(m, OCHRE_DISTORTION_FISHEYE + 1))};
    if (camera.distortion != OCHRE_DISTORTION_NONE) camera.coefficients[0] = 0.1f;
    FLOATS(m, camera.coefficients);
    if (camera.distortion != OCHRE_DISTORTION_NONE && camera.camera.ortho_half_height != 0) expect(m, MAY_FAIL);
    SET_ALL(m, ochre_worlds_set_cameras, ochre_world_camera, camera);
}

static void worlds_set_lights(monkey *m)
{
    ochre_world_light light = {any_light(m), below(m, 4) ? any_pose(m) : OCHRE_EACH_CAMERA};
    if (light.light.cookie.id || light.light.profile.id || light.light.type > OCHRE_LIGHT_SPOT) expect(m, MAY_FAIL);
    SET_ALL(m, ochre_worlds_set_lights, ochre_world_light, light);
}

static void worlds_set_environments(monkey *m)
{
    ochre_world_environment around = ochre_world_environment_default();
    around.panorama = HANDLE_OR_NULL(m, environment);
    FLOAT_FIELDS(m, around.intensity, around.exposure);
    around.show_environment = below(m, 2);
    around.z_up = below(m, 2);
    SET_ALL(m, ochre_worlds_set_environments, ochre_world_environment, around);
}

static void worlds_cut(monkey *m)
{
    const ochre_world_selection *selection = any_selection(m, false);
    judge(m, ochre_worlds_cut(m->gfx, HANDLE(m, worlds), selection));
}

static void worlds_draw(monkey *m)
{
    const ochre_world_selection *selection = any_selection(m, false);
    expect(m, MAY_FAIL); /* they may be shared */
    judge(m, ochre_worlds_draw(m->gfx, HANDLE(m, worlds), selection));
}

/* Any higher number would wait for a partner that the monkey does not have. */
static void worlds_draw_shared(monkey *m)
{
    expect(m, MAY_FAIL);
    judge(m, ochre_worlds_draw_shared(m->gfx, HANDLE(m, worlds), NULL, 0));
}

static void worlds_read(monkey *m)
{
    ochre_worlds worlds = HANDLE(m, worlds);
    uint32_t ids[ITEMS][SIDE][SIDE];
    size_t size = spoils(m, MUST_FAIL) ? sizeof ids - 1 : sizeof ids;
    judge(m, ochre_worlds_read(m->gfx, worlds, NULL, choice(m, OCHRE_ATTACHMENT_ID), NEEDED(m, ids), size));
}

static void worlds_get_layout(monkey *m)
{
    ochre_worlds_layout layout;
    if (judge(m, ochre_worlds_get_layout(m->gfx, HANDLE(m, worlds), &layout)))
        assert_int_equal(layout.pictures[OCHRE_ATTACHMENT_ID].layers, ITEMS);
}

const move world_moves[] = {
    RARE(worlds_create, 2),      RARE(worlds_create_shared, 4),
    MOVE(worlds_set_objects),    RARE(worlds_set_materials, 2),
    RARE(worlds_set_tints, 2),   RARE(worlds_set_visible, 2),
    RARE(worlds_set_poses, 2),   MOVE(worlds_set_cameras),
    MOVE(worlds_set_lights),     RARE(worlds_set_environments, 2),
    RARE(worlds_cut, 2),         MOVE(worlds_draw),
    RARE(worlds_draw_shared, 4), RARE(worlds_read, 2),
    RARE(worlds_get_layout, 4),  {0},
};
