/* Separate contexts share nothing. docs/reliability.md says how to run this under ThreadSanitizer. */
#include "base/common.h"
#include "shading/glsl.h"
#include "support/museum.h"

#include <pthread.h>

enum {
    THREADS = 2
};

typedef struct visit {
    test_host host;
    const museum_files *files;
    ochre_result result;
    uint64_t first_picture, last_picture;
} visit;

static ochre_result see_exhibits(visit *visit, museum *museum)
{
    TRY(museum_open(museum, visit->files, (ochre_desc){.hooks = test_hooks(&visit->host)}));
    TRY(museum_picture(museum, &visit->first_picture));
    for (uint32_t i = 1; i < exhibit_count; i++) {
        if (exhibits[i].is_slow) continue;
        exhibits[i].destroy(museum);
        TRY(exhibits[i].make(museum));
        museum_queue(museum);
        TRY(ochre_frame_end(museum->gfx));
    }
    return museum_picture(museum, &visit->last_picture);
}

static void *run_visit(void *argument)
{
    visit *visit = argument;
    museum museum;
    visit->result = see_exhibits(visit, &museum);
    museum_close(&museum);
    return NULL;
}

static void two_contexts_at_once_draw_the_same_pictures(void **state)
{
    (void)state;
    static visit visits[THREADS];
    for (int i = 0; i < THREADS; i++)
        visits[i].files = museum_get_files();
    /* glslang sets up a static string on first use, behind a guard that ThreadSanitizer cannot see. */
    assert_true(glsl_find_names(MUSEUM_SHADER, (const char *const[]){"ochre_edit_surface"}, 1));
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_visit, &visits[i]), 0);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);

    for (const visit *visit = visits; visit < visits + THREADS; visit++) {
        if (visit->result != OCHRE_OK || visit->host.errors) fail_msg("%s", visit->host.last_message);
        assert_int_equal(visit->first_picture, visits->first_picture);
        assert_int_equal(visit->last_picture, visits->first_picture);
        assert_int_equal(visit->host.live_allocations, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(two_contexts_at_once_draw_the_same_pictures)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
