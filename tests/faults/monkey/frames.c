/* Frames, targets and what comes out of them; and destroying. */
#include "monkey.h"
#include "support/host.h"

static void resize(monkey *m)
{
    uint32_t wanted = number(m, 16 + below(m, 32));
    bool is_resized = judge(m, ochre_resize(m->gfx, wanted, number(m, 16 + below(m, 32))));
    uint32_t width;
    uint32_t height;
    ochre_get_size(m->gfx, &width, &height);
    assert_true(!is_resized || m->open_targets || width == wanted);
}

static void frame_end(monkey *m)
{
    end_frame(m);
    judge_query(m);
}

static void wait_for_gpu(monkey *m)
{
    ochre_set_profiling(m->gfx, below(m, 2));
    judge(m, ochre_wait(m->gfx));
    assert_true(ochre_get_stats(m->gfx).pass_count <= OCHRE_MAX_PASSES);
    assert_uint_in_range(ochre_max_samples(m->gfx), 1, 8);
}

static void read_image(monkey *m)
{
    ochre_image image;
    expect(m, MAY_FAIL); /* the last frame may have had no size */
    bool is_read = judge(m, ochre_read_image(m->gfx, choice(m, below(m, 2) ? OCHRE_RGBA8 : OCHRE_RGBA32F), &image));
    assert_int_equal(image.pixels != NULL, is_read);
    ochre_image_free(&image);
}

static void save_image(monkey *m)
{
    const char *const bad_paths[] = {NULL, "", test_scratch_path("absent/a.png"), test_scratch_path("a.unknown")};
    const char *path = test_scratch_path(below(m, 2) ? "saved.png" : "saved.exr");
    expect(m, MAY_FAIL);
    judge(m, ochre_save_image(m->gfx, spoils(m, MUST_FAIL) ? bad_paths[below(m, COUNT_OF(bad_paths))] : path));
}

static void target_create(monkey *m)
{
    ochre_target_desc desc = {
        .width = number(m, 8),
        .height = number(m, 8),
        .camera_count = choice(m, m->is_wild ? below(m, 3) : 1),
        .format = choice(m, m->is_wild ? below(m, OCHRE_TARGET_MASK + 1) : OCHRE_TARGET_SRGB),
        .samples = choice(m, m->is_wild && below(m, 8) == 0 ? 4 : 0),
        .no_mips = below(m, 2),
    };
    judge(m, ochre_target_create(m->gfx, NEEDED(m, &desc), &(ochre_target){0}));
}

static bool create_no_surface(void *user, VkInstance instance, VkSurfaceKHR *out)
{
    (void)user, (void)instance, (void)out;
    return false;
}

static void window_create(monkey *m)
{
    ochre_window window = UNSEEN_WINDOW;
    if (spoils(m, MUST_FAIL)) window.create_surface = below(m, 2) ? create_no_surface : NULL;
    if (!m->museum.window) expect(m, MUST_FAIL);
    ochre_target_desc desc = {.width = number(m, 8), .height = number(m, 8), .window = &window};
    desc.camera_count = spoils(m, MUST_FAIL) ? 2 : 1;
    desc.format = choice(m, m->is_wild ? below(m, OCHRE_TARGET_MASK + 1) : OCHRE_TARGET_SRGB);
    if (desc.format != OCHRE_TARGET_SRGB) expect(m, MAY_FAIL);
    judge(m, ochre_target_create(m->gfx, &desc, &(ochre_target){0}));
}

static void target_resize(monkey *m)
{
    judge(m, ochre_target_resize(m->gfx, HANDLE(m, target), number(m, 4 + below(m, 8)), number(m, 8)));
}

/* Even one that is refused needs its end. */
static void target_begin(monkey *m)
{
    ochre_target target = HANDLE(m, target);
    if (m->is_baking) expect(m, MUST_FAIL);
    if (m->open_targets) m->attempt.verdict = MAY_FAIL; /* it may be open, or within one that was refused */
    ochre_target_begin(m->gfx, target);
    judge_queued(m);
    if (m->is_baking)
        ochre_target_end(m->gfx);
    else
        m->open_targets++;
}

static void target_end(monkey *m)
{
    if (m->open_targets && !m->is_baking) {
        leave_target(m);
    } else {
        expect(m, MUST_FAIL);
        ochre_target_end(m->gfx);
    }
    judge_queued(m);
}

static void get_attachment(monkey *m)
{
    ochre_attachment which =
        choice(m, m->is_wild ? below(m, OCHRE_ATTACHMENT_COUNT) : OCHRE_ATTACHMENT_ID * below(m, 2));
    ochre_texture texture = ochre_get_attachment(m->gfx, HANDLE_OR_NULL(m, target), which);
    assert_int_equal(texture.id == 0, m->attempt.verdict == MUST_FAIL);
    judge_queued(m);
}

static void pick(monkey *m)
{
    ochre_vec2 place = {between(m, -2, 10), between(m, -2, 10)};
    LOOSE_FLOATS(m, place);
    expect(m, MAY_FAIL); /* it may have no ids */
    judge(m, ochre_pick(m->gfx, HANDLE_OR_NULL(m, target), place, &(uint32_t){0}));
}

static ochre_region any_region(monkey *m)
{
    expect(m, MAY_FAIL); /* the texture may be compressed */
    return (ochre_region){choice(m, 0),           choice(m, 0), choice(m, below(m, 2)),
                          choice(m, below(m, 2)), choice(m, 0), choice(m, below(m, 2))};
}

static void texture_read(monkey *m)
{
    ochre_region region = any_region(m);
    ochre_image image;
    judge(m, ochre_texture_read(m->gfx, HANDLE(m, texture), OPTIONAL(m, &region), &image));
    ochre_image_free(&image);
}

static void texture_request(monkey *m)
{
    ochre_region region = any_region(m);
    judge(m, ochre_texture_request(m->gfx, HANDLE(m, texture), OPTIONAL(m, &region), &(ochre_ticket){0}));
}

static void ticket_image(monkey *m)
{
    ochre_ticket ticket = HANDLE(m, ticket);
    ochre_ticket_is_ready(m->gfx, ticket);
    ochre_image image;
    judge(m, ochre_ticket_image(m->gfx, ticket, &image));
    assert_true(ochre_ticket_is_ready(m->gfx, ticket));
}

static void export_create(monkey *m)
{
    ochre_export_desc desc = {{HANDLE_OR_NULL(m, texture), HANDLE_OR_NULL(m, texture)}, choice(m, 2), .timeout_ms = 1};
    ochre_export_info info;
    expect(m, MAY_FAIL); /* the frame may have no size */
    judge(m, ochre_export_create(m->gfx, &desc, &(ochre_export){0}, &info));
    close_descriptors(&info);
}

static void export_send(monkey *m)
{
    expect(m, MAY_FAIL); /* its textures may have changed, and it has no reader */
    judge(m, ochre_export_send(m->gfx, HANDLE(m, export), &(uint64_t){0}));
}

/* The monkey has no image to offer. */
static void vulkan_copy(monkey *m)
{
    ochre_vulkan_image image = {VK_NULL_HANDLE, VK_FORMAT_R8G8B8A8_UNORM, number(m, 4), number(m, 4)};
    expect(m, MUST_FAIL);
    judge(m, ochre_vulkan_copy(m->gfx, HANDLE_OR_NULL(m, texture), NEEDED(m, &image)));
}

/* Parts go before what owns them, as a careless program would have it. */
/* clang-format off */
#define KINDS(DO) \
    DO(mesh) DO(texture) DO(material) DO(shader) DO(effect_shader) DO(environment) DO(batch) DO(model) DO(font) \
    DO(emitter) DO(terrain) DO(impostor) DO(forest) DO(probe) DO(light_grid) DO(target) DO(ticket) DO(export) \
    DO(worlds)
/* clang-format on */

#define DEFINE_DESTROY(type)                                                                                           \
    static void type##_destroy(monkey *m)                                                                              \
    {                                                                                                                  \
        ochre_##type##_destroy(m->gfx, (ochre_##type){doomed_handle(m, #type)});                                       \
        judge_queued(m);                                                                                               \
    }
KINDS(DEFINE_DESTROY)

void destroy_everything(monkey *m)
{
    static ochre_resource list[MONKEY_MOST_LISTED];
#define DESTROY_ALL(type)                                                                                              \
    for (uint32_t count = list_own(m, #type, list); count > 0; count--)                                                \
        ochre_##type##_destroy(m->gfx, (ochre_##type){list[count - 1].id});
    KINDS(DESTROY_ALL)
}

#define LIST_DESTROY(type) RARE(type##_destroy, 3),

const move frame_moves[] = {
    RARE(resize, 2),     RARE(frame_end, 2),   MOVE(wait_for_gpu),     MOVE(read_image),       RARE(save_image, 2),
    MOVE(target_create), MOVE(target_resize),  MOVE(target_begin),     MOVE(target_end),       MOVE(get_attachment),
    MOVE(pick),          MOVE(texture_read),   MOVE(texture_request),  MOVE(ticket_image),     MOVE(export_create),
    MOVE(export_send),   RARE(vulkan_copy, 2), RARE(window_create, 2), KINDS(LIST_DESTROY){0},
};
