/* Every call that takes a context, in a random order and often with a bad argument. OCHRE_MONKEY_SEED and
 * OCHRE_MONKEY_MOVES choose a run, OCHRE_MONKEY_WILD=1 lets it use every feature, and OCHRE_TEST_LOG traces it. */
#include "monkey/monkey.h"
#include "support/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SHORT_RUN = 2500,
    MOST_MOVES = 256,
    /* A frame logs 16, and one move may cause several. */
    MOST_FRAME_ERRORS = 10,
    MOVES_BETWEEN_PICTURES = 250,
    PICTURES_BETWEEN_CLEARINGS = 4,
    HANG_SECONDS = 600,
};

typedef struct score {
    const move *move;
    uint32_t places; /* the most that it has offered to spoil */
    uint32_t accepted, refused;
} score;

static score scores[MOST_MOVES];
static uint32_t move_count, turn;

static void require(const monkey *m, bool condition, const char *problem)
{
    if (condition) return;
    fail_msg("turn %u, %s with place %d spoiled: %s. The last message was \"%s\"", turn, m->attempt.move->name,
             (int)m->attempt.spoiled_place, problem, m->host.last_message);
}

static void keep_score(monkey *m, bool is_refused)
{
    require(m, !is_refused || m->attempt.verdict != MUST_SUCCEED, "a good call was refused");
    require(m, is_refused || m->attempt.verdict != MUST_FAIL, "a bad call was accepted");
    score *score = scores;
    while (score->move != m->attempt.move)
        score++;
    ++*(is_refused ? &score->refused : &score->accepted);
}

bool judge(monkey *m, ochre_result result)
{
    int errors = atomic_exchange(&m->host.errors, 0);
    require(m, result != OCHRE_ERROR_VALIDATION && result != OCHRE_ERROR_DEVICE, "the GPU was misused");
    require(m, errors == (result != OCHRE_OK), "a failure must log one message, and a success none");
    keep_score(m, result != OCHRE_OK);
    return result == OCHRE_OK;
}

void judge_queued(monkey *m)
{
    int errors = atomic_exchange(&m->host.errors, 0);
    m->frame_errors += errors;
    keep_score(m, errors > 0);
}

void judge_query(monkey *m)
{
    int errors = atomic_exchange(&m->host.errors, 0);
    require(m, errors <= 1, "a query logged more than one message");
    m->attempt.verdict = MAY_FAIL;
    keep_score(m, errors > 0);
}

/* With all of the museum in each, frames differ little in their features, and so need few kernels. */
static void tame(monkey *m, void (*draw)(museum *museum))
{
    if (m->is_wild) return;
    ochre_camera camera = ochre_get_camera(m->gfx);
    draw(&m->museum);
    ochre_set_camera(m->gfx, &camera);
    m->frame_errors += atomic_exchange(&m->host.errors, 0);
}

/* Into a target, and so without the museum's own. */
static void queue_museum_again(museum *museum)
{
    museum_light(museum);
    for (uint32_t i = 0; i < exhibit_count; i++)
        if (exhibits[i].draw && strcmp(exhibits[i].name, "target") != 0) exhibits[i].draw(museum);
}

void leave_target(monkey *m)
{
    tame(m, queue_museum_again);
    ochre_target_end(m->gfx);
    m->open_targets--;
}

void end_frame(monkey *m)
{
    if (m->is_baking) {
        require(m, ochre_frame_end(m->gfx) == OCHRE_ERROR_ARGUMENT, "a bake ended the frame");
        m->frame_errors += atomic_exchange(&m->host.errors, 0);
        return;
    }
    while (m->open_targets > 1 || (m->open_targets && below(m, 4)))
        leave_target(m);
    if (m->open_targets) tame(m, queue_museum_again);
    if (!m->open_targets) tame(m, museum_queue);
    ochre_result result = ochre_frame_end(m->gfx);
    int errors = atomic_exchange(&m->host.errors, 0);
    require(m, result != OCHRE_ERROR_VALIDATION && result != OCHRE_ERROR_DEVICE, "the GPU was misused");
    require(m, errors <= (m->open_targets > 0), "the end of the frame logged an error");
    require(m, (result != OCHRE_OK) == (m->frame_errors || m->open_targets), "the frame's result is not its calls'");
    m->frame_errors = 0;
    m->open_targets = 0;
    m->frames++;
}

void play_any_move(monkey *m)
{
    score *score;
    do
        score = &scores[below(m, move_count)];
    while (score->move->rarity && below(m, score->move->rarity));
    m->attempt = (attempt){score->move, .spoiled_place = below(m, 2) ? below(m, MAX(score->places, 1)) : UINT32_MAX};
    if (getenv("OCHRE_TEST_LOG"))
        fprintf(stderr, "%u: %s, place %d\n", turn, score->move->name, (int)m->attempt.spoiled_place);
    score->move->play(m);
    score->places = MAX(score->places, m->attempt.places);
}

static void list_moves(void)
{
    const move *const topics[] = {resource_moves, batch_moves,  draw_moves,  setting_moves, overlay_moves,
                                  kit_moves,      studio_moves, world_moves, frame_moves};
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        for (const move *move = topics[i]; move->play; move++) {
            assert_true(move_count < MOST_MOVES);
            scores[move_count++].move = move;
        }
}

static uint32_t list_all(const ochre_context *gfx, ochre_resource list[MONKEY_MEMORY])
{
    uint32_t count = ochre_list_resources(gfx, list, MONKEY_MEMORY);
    assert_true(count <= MONKEY_MEMORY);
    return count - OCHRE_WORKING_ROWS;
}

/* Another context, whose handles have the same indices as the museum's. */
static void meet_stranger(monkey *m, museum *stranger)
{
    *stranger = (museum){.files = m->museum.files};
    assert_ok(ochre_create(NULL, &stranger->gfx));
    for (uint32_t i = 0; i < exhibit_count; i++)
        if (!exhibits[i].is_slow) assert_ok(exhibits[i].make(stranger));
    m->foreign_count = list_all(stranger->gfx, m->foreign);
}

static void check_picture(monkey *m, uint64_t reference)
{
    end_frame(m);
    uint64_t picture;
    require(m, museum_picture(&m->museum, &picture) == OCHRE_OK, "a good frame failed");
    require(m, picture == reference, "a good frame has changed");
}

static void print_scores(const monkey *m)
{
    uint32_t accepted = 0;
    uint32_t refused = 0;
    uint32_t tried = 0;
    for (const score *score = scores; score < scores + move_count; score++) {
        accepted += score->accepted;
        refused += score->refused;
        tried += score->accepted + score->refused > 0;
        if (getenv("OCHRE_TEST_LOG"))
            printf("%s: %u accepted, %u refused\n", score->move->name, score->accepted, score->refused);
    }
    printf("%u of %u kinds of move: %u accepted and %u refused, in %u frames\n", tried, move_count, accepted, refused,
           m->frames);
}

static void abuse_leaves_no_trace(void **state)
{
    (void)state;
    static monkey the_monkey;
    monkey *m = &the_monkey;
    m->random = number_from_environment("OCHRE_MONKEY_SEED", 1);
    m->is_wild = number_from_environment("OCHRE_MONKEY_WILD", 0);
    uint32_t turns = number_from_environment("OCHRE_MONKEY_MOVES", SHORT_RUN);
    list_moves();
    ochre_desc desc = {
        .validate = true, .exact = true, .hooks = test_hooks(&m->host), .window = unseen_window_if_any()};
    if (museum_open(&m->museum, museum_get_files(), desc) != OCHRE_OK) fail_msg("%s", m->host.last_message);
    m->gfx = m->museum.gfx;
    uint64_t reference;
    assert_ok(museum_picture(&m->museum, &reference));
    m->protected_count = list_all(m->gfx, m->protected);
    museum stranger;
    meet_stranger(m, &stranger);

    for (turn = 1; turn <= turns; turn++) {
        alarm(HANG_SECONDS);
        play_any_move(m);
        if (m->frame_errors >= MOST_FRAME_ERRORS) end_frame(m);
        if (turn % (MOVES_BETWEEN_PICTURES * PICTURES_BETWEEN_CLEARINGS) == 0) {
            destroy_everything(m);
            require(m, ochre_list_resources(m->gfx, NULL, 0) == m->protected_count + OCHRE_WORKING_ROWS,
                    "a resource cannot be destroyed");
        }
        if (turn % MOVES_BETWEEN_PICTURES == 0) check_picture(m, reference);
    }
    check_picture(m, reference);

    /* The context goes in the middle of a frame. */
    while (!m->open_targets && m->frame_errors < MOST_FRAME_ERRORS)
        play_any_move(m);
    print_scores(m);
    museum_close(&stranger);
    museum_close(&m->museum);
    assert_int_equal(m->host.errors, 0);
    assert_int_equal(m->host.live_allocations, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(abuse_leaves_no_trace)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
