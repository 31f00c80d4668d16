#include "monkey.h"

#include <float.h>
#include <string.h>

#define ANY_OF(m, array) (array)[below(m, COUNT_OF(array))]

uint32_t below(monkey *m, uint32_t count)
{
    return MIN((uint32_t)(test_random(&m->random) * (float)count), count - 1);
}

float between(monkey *m, float low, float high)
{
    return low + (high - low) * test_random(&m->random);
}

void expect(monkey *m, verdict verdict)
{
    m->attempt.verdict = MAX(m->attempt.verdict, verdict);
}

bool spoils(monkey *m, verdict verdict)
{
    if (m->attempt.places++ != m->attempt.spoiled_place) return false;
    expect(m, verdict);
    return true;
}

void spoil_floats(monkey *m, void *floats, size_t size, verdict for_nan)
{
    static const float values[] = {NAN,    NAN,   NAN,  INFINITY, -INFINITY, FLT_MAX,      -FLT_MAX, 1e30f,
                                   -1e19f, 1e10f, 1e5f, -1,       1e-30f,    FLT_TRUE_MIN, 0};
    if (!spoils(m, MAY_FAIL)) return;
    float value = ANY_OF(m, values);
    memcpy((float *)floats + below(m, (uint32_t)(size / sizeof value)), &value, sizeof value);
    if (isnan(value)) expect(m, for_nan);
}

uint32_t number(monkey *m, uint32_t good)
{
    static const uint32_t values[] = {0, 0, 1, 3, 1u << 30, INT32_MAX, 1u << 31, UINT32_MAX - 1, UINT32_MAX};
    return spoils(m, MAY_FAIL) ? ANY_OF(m, values) : good;
}

uint32_t choice(monkey *m, uint32_t good)
{
    static const uint32_t values[] = {1u << 12, 1u << 16, INT32_MAX, 1u << 31, UINT32_MAX};
    return spoils(m, MUST_FAIL) ? ANY_OF(m, values) : good;
}

float real(monkey *m, float good)
{
    FLOATS(m, good);
    return good;
}

ochre_vec2 any_pixel(monkey *m)
{
    ochre_vec2 pixel = {between(m, 0, MUSEUM_WIDTH), between(m, 0, MUSEUM_HEIGHT)};
    FLOATS(m, pixel);
    return pixel;
}

ochre_vec3 any_point(monkey *m)
{
    ochre_vec3 point = {between(m, -2, 2), between(m, -2, 2), between(m, -2, 2)};
    FLOATS(m, point);
    return point;
}

ochre_color any_color(monkey *m)
{
    ochre_color color = {between(m, 0, 1), between(m, 0, 1), between(m, 0, 1), 1};
    FLOATS(m, color);
    return color;
}

/* The bottom row is never read. */
ochre_mat4 any_place(monkey *m)
{
    ochre_mat4 place = placed_at(between(m, -2, 2), between(m, -2, 2), between(m, -2, 2), between(m, 0.1f, 2));
    spoil_floats(m, &place.m[4 * below(m, 4)], sizeof(ochre_vec3), MUST_FAIL);
    return place;
}

ochre_ray any_ray(monkey *m)
{
    ochre_ray ray = {{between(m, -1, 1), 3, 3}, {0, -1, -1}};
    LOOSE_FLOATS(m, ray);
    return ray;
}

ochre_camera any_camera(monkey *m)
{
    ochre_camera camera = {.position = {between(m, -2, 2), 1, 4}, .ortho_half_height = below(m, 4) ? 0 : 2};
    FLOAT_FIELDS(m, camera.position, camera.shift);
    FLOATS(m, camera.position);
    if (spoils(m, MUST_FAIL)) camera.origin.y = NAN;
    return camera;
}

ochre_image any_image(monkey *m, uint32_t width, uint32_t height)
{
    static float texels[4 * 256];
    ochre_image image = {width, height, below(m, OCHRE_RGBA32F + 1), .pixels = NEEDED(m, texels)};
    for (size_t i = 0; i < COUNT_OF(texels); i++)
        texels[i] = between(m, 0, 1);
    spoil_floats(m, texels, sizeof(ochre_color), MAY_FAIL);
    image.format = choice(m, image.format);
    if (spoils(m, MAY_FAIL)) image.format = below(m, OCHRE_PIXEL_FORMAT_COUNT);
    if (spoils(m, MAY_FAIL)) image.level_count = below(m, 2) ? 2 : UINT32_MAX;
    if (spoils(m, MUST_FAIL)) *(below(m, 2) ? &image.width : &image.height) = below(m, 2) ? 0 : UINT32_MAX;
    return image;
}

const char *any_path(monkey *m, const char *good)
{
    const museum_files *files = m->museum.files;
    const char *const paths[] = {NULL, "", test_scratch_path("absent"), test_scratch_path("."),
                                 good == files->font ? files->model : files->font};
    return spoils(m, MUST_FAIL) ? ANY_OF(m, paths) : good;
}

/* The kind may be spelt as a type is, with an underscore for a space. */
static bool is_of_kind(const ochre_resource *resource, const char *kind)
{
    if (!kind) return true;
    size_t length = strcspn(kind, "_");
    return strncmp(resource->kind, kind, length) == 0 && strlen(resource->kind) == strlen(kind);
}

uint32_t list_own(const monkey *m, const char *kind, ochre_resource list[MONKEY_MOST_LISTED])
{
    uint32_t count = ochre_list_resources(m->gfx, list, MONKEY_MOST_LISTED);
    assert_true(count <= MONKEY_MOST_LISTED);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count - OCHRE_WORKING_ROWS; i++) {
        bool is_own = is_of_kind(&list[i], kind);
        for (uint32_t other = 0; is_own && other < m->protected_count; other++)
            is_own = m->protected[other].id != list[i].id;
        if (is_own) list[kept++] = list[i];
    }
    return kept;
}

/* From a random start, the first that is of the kind or is not. Failing that, a handle that never was. */
static uint64_t search(monkey *m, const ochre_resource *list, uint32_t count, const char *kind, bool is_wanted)
{
    uint32_t start = below(m, MONKEY_MEMORY);
    for (uint32_t i = start; i < start + count; i++)
        if (is_of_kind(&list[i % count], kind) == is_wanted) return list[i % count].id;
    return (uint64_t)m->random << 32 | (1 + below(m, 4));
}

static uint64_t bad_handle(monkey *m, const char *kind)
{
    switch (below(m, 4)) {
    case 0: return search(m, m->foreign, m->foreign_count, kind, true);
    case 1: return search(m, m->protected, kind ? m->protected_count : 0, kind, false);
    default: return search(m, m->stale, MIN(m->stale_count, MONKEY_MEMORY), kind, true);
    }
}

static uint64_t live_handle(monkey *m, const char *kind)
{
    static ochre_resource list[MONKEY_MOST_LISTED];
    uint32_t count = list_own(m, kind, list);
    return count ? list[below(m, count)].id : 0;
}

uint64_t any_handle(monkey *m, const char *kind)
{
    uint64_t live = live_handle(m, kind);
    if (!spoils(m, MUST_FAIL) && live) return live;
    expect(m, MUST_FAIL);
    return below(m, 4) ? bad_handle(m, kind) : 0;
}

uint64_t optional_handle(monkey *m, const char *kind)
{
    if (spoils(m, MUST_FAIL)) return bad_handle(m, kind);
    return below(m, 3) ? live_handle(m, kind) : 0;
}

uint64_t doomed_handle(monkey *m, const char *kind)
{
    uint64_t id = any_handle(m, kind);
    if (m->attempt.verdict == MUST_SUCCEED) m->stale[m->stale_count++ % MONKEY_MEMORY] = (ochre_resource){kind, id};
    m->attempt.verdict = MUST_SUCCEED;
    return id;
}
