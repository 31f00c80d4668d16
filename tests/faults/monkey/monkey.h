/* A monkey makes calls in a random order. Each move builds good arguments and passes them through the functions below,
 * of which at most one spoils what it is given. That says what the library must then do. */
#pragma once

#include "base/common.h"
#include "support/museum.h"
#include "support/scenery.h"

typedef enum verdict {
    MUST_SUCCEED,
    MAY_FAIL, /* but then with a message */
    MUST_FAIL,
} verdict;

/* The one call being built. */
typedef struct attempt {
    const struct move *move;
    verdict verdict;
    uint32_t places, spoiled_place; /* that could be spoiled, so far; the one that is */
} attempt;

enum {
    MONKEY_MEMORY = 64, /* handles of each sort */
    MONKEY_MOST_LISTED = 1024,
};

typedef struct monkey {
    test_host host;
    ochre_context *gfx;
    museum museum;
    uint32_t random;
    bool is_wild; /* it also turns features on and off, which takes a kernel for each combination */
    attempt attempt;

    ochre_resource protected[MONKEY_MEMORY], foreign[MONKEY_MEMORY], stale[MONKEY_MEMORY];
    uint32_t protected_count, foreign_count, stale_count;

    uint32_t frame_errors; /* since the frame began */
    uint32_t open_targets;
    bool is_baking;
    uint32_t frames;
} monkey;

typedef struct move {
    const char *name;
    void (*play)(monkey *m);
    uint32_t rarity; /* it is played in one of this many turns; zero: 1 */
} move;

/* clang-format off */
#define MOVE(function) {#function, function, 0}
#define RARE(function, rarity) {#function, function, rarity}
/* clang-format on */

/* Each ends with a zeroed one. */
extern const move resource_moves[], batch_moves[], draw_moves[], setting_moves[], overlay_moves[], kit_moves[],
    studio_moves[], world_moves[], frame_moves[];

/* monkey.c */

void play_any_move(monkey *m);

/* These judge the call that has just been made: one that returns a result, and one that leaves it to the frame. */
bool judge(monkey *m, ochre_result result);
void judge_queued(monkey *m);

/* For a query, which may answer in silence or log. */
void judge_query(monkey *m);

void leave_target(monkey *m);
void end_frame(monkey *m);

/* frames.c: all but the museum. */
void destroy_everything(monkey *m);

/* draws.c */
ochre_light any_light(monkey *m);

/* kit.c: the museum's model, which the caller frees. */
ochre_asset *load_asset(monkey *m);

/* spoilers.c */

uint32_t below(monkey *m, uint32_t count);
float between(monkey *m, float low, float high);

/* For what depends on earlier moves. */
void expect(monkey *m, verdict verdict);

/* Whether this is the place to spoil, and then with this verdict. */
bool spoils(monkey *m, verdict verdict);

/* A NaN must be refused; a value that is huge, tiny, zero or negative may be. Nothing need refuse the loose ones. */
void spoil_floats(monkey *m, void *floats, size_t size, verdict for_nan);
#define FLOATS(m, value) spoil_floats(m, &(value), sizeof(value), MUST_FAIL)
#define LOOSE_FLOATS(m, value) spoil_floats(m, &(value), sizeof(value), MAY_FAIL)
#define FLOAT_FIELDS(m, first, last)                                                                                   \
    spoil_floats(m, &(first), (size_t)((char *)(&(last) + 1) - (char *)&(first)), MUST_FAIL)

/* Each returns its argument, or something worse. */
uint32_t number(monkey *m, uint32_t good); /* zero, odd or huge */
uint32_t choice(monkey *m, uint32_t good); /* an enumeration, an index or a size, far out of range */
#define NEEDED(m, pointer) (spoils(m, MUST_FAIL) ? NULL : (pointer))
#define OPTIONAL(m, pointer) (spoils(m, MAY_FAIL) ? NULL : (pointer))
float real(monkey *m, float good);
ochre_vec2 any_pixel(monkey *m);
ochre_vec3 any_point(monkey *m);
ochre_color any_color(monkey *m);
ochre_mat4 any_place(monkey *m);
ochre_ray any_ray(monkey *m);
ochre_camera any_camera(monkey *m);
ochre_image any_image(monkey *m, uint32_t width, uint32_t height); /* of 256 texels at most */
const char *any_path(monkey *m, const char *good);

/* A live handle of the kind that ochre_list_resources names, which is not the museum's; it may be part of another
 * resource. Spoiled, it is null, destroyed, another kind's or another context's. */
uint64_t any_handle(monkey *m, const char *kind);
#define HANDLE(m, type) ((ochre_##type){any_handle(m, #type)})

/* The same where null is allowed. */
uint64_t optional_handle(monkey *m, const char *kind);
#define HANDLE_OR_NULL(m, type) ((ochre_##type){optional_handle(m, #type)})

/* The same for a call that destroys it, which takes anything in silence. */
uint64_t doomed_handle(monkey *m, const char *kind);

/* Lists those that any_handle chooses from. A null kind is every one. */
uint32_t list_own(const monkey *m, const char *kind, ochre_resource list[MONKEY_MOST_LISTED]);
