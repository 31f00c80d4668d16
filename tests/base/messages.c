/* The version, errors on request, and the default log. */
#include "base/parallel.h"
#include "base/report.h"
#include "support/test.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static test_host host;
static ochre_hooks hooks;
static char text[OCHRE_MAX_MESSAGE_BYTES];

static int open_slot(void **state)
{
    (void)state;
    hooks = test_hooks(&host);
    hooks.log = ochre_log_nothing;
    return ochre_error_slot_create(&hooks, &hooks.error_slot);
}

static int close_slot(void **state)
{
    (void)state;
    ochre_error_slot_destroy(hooks.error_slot);
    return host.live_allocations != 0;
}

#define slot_test(function) cmocka_unit_test_setup_teardown(function, open_slot, close_slot)

static ochre_result last_error(void)
{
    return ochre_error_slot_read(hooks.error_slot, text, sizeof text);
}

static void the_library_knows_its_version(void **state)
{
    (void)state;
    assert_string_equal(ochre_version(), OCHRE_VERSION);
}

static void a_slot_holds_the_last_error_and_no_warning(void **state)
{
    (void)state;
    assert_ok(last_error());
    assert_string_equal(text, "");
    ochre_asset *asset;
    assert_int_equal(ochre_asset_load("absent.glb", &(ochre_asset_options){.hooks = hooks}, &asset), OCHRE_ERROR_FILE);
    WARN(&hooks, OCHRE_ERROR_FORMAT, "a warning");
    assert_int_equal(last_error(), OCHRE_ERROR_FILE);
    assert_non_null(strstr(text, "absent.glb"));

    ochre_context *gfx;
    assert_int_equal(ochre_create(&(ochre_desc){.raster = 99, .hooks = hooks}, &gfx), OCHRE_ERROR_ARGUMENT);
    assert_int_equal(last_error(), OCHRE_ERROR_ARGUMENT);
    assert_non_null(strstr(text, "ochre_raster"));
}

static void a_short_buffer_gets_whole_characters(void **state)
{
    (void)state;
    report(&hooks, OCHRE_LOG_ERROR, OCHRE_ERROR_LIMIT, "caf\xc3\xa9s");
    assert_int_equal(ochre_error_slot_read(hooks.error_slot, NULL, 0), OCHRE_ERROR_LIMIT);
    ochre_error_slot_read(hooks.error_slot, text, 5);
    assert_string_equal(text, "caf");
    ochre_error_slot_read(hooks.error_slot, text, 6);
    assert_string_equal(text, "caf\xc3\xa9");
}

/* Each message is one digit, many times over, which is also its result. */
static void write_and_read(void *user, uint32_t index)
{
    atomic_int *torn = user;
    char message[1000] = "";
    ochre_result result = 1 + index % 8;
    memset(message, '0' + (int)result, sizeof message - 1);
    report(&hooks, OCHRE_LOG_ERROR, result, "%s", message);
    result = ochre_error_slot_read(hooks.error_slot, message, sizeof message);
    *torn += strspn(message, (char[]){(char)('0' + result), '\0'}) != sizeof message - 1;
}

static void threads_never_read_half_a_message(void **state)
{
    (void)state;
    ochre_jobs *pool;
    assert_ok(ochre_thread_pool_create(NULL, 4, &pool));
    atomic_int torn = 0;
    parallel_for(&(ochre_hooks){.jobs = pool}, 20000, write_and_read, &torn);
    ochre_thread_pool_destroy(pool);
    assert_int_equal(torn, 0);
}

static void the_default_log_escapes_controls(void **state)
{
    (void)state;
    const char *path = test_scratch_path("stderr.txt");
    int saved = dup(STDERR_FILENO);
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    assert_true(saved >= 0 && file >= 0);
    dup2(file, STDERR_FILENO);
    const char override[] = {'\xe2', '\x80', '\xae', '\0'};
    WARN(NULL, OCHRE_ERROR_FORMAT, "\x1b \x7f \xc2\x9b %s \xff caf\xc3\xa9\n\tnext", override);
    char longest[REPORT_MAX_LENGTH] = "";
    memset(longest, 0x7f, sizeof longest - 1);
    report(NULL, OCHRE_LOG_ERROR, OCHRE_ERROR_FORMAT, "%s", longest);
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(file);

    static char written[5 * REPORT_MAX_LENGTH];
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    size_t size = fread(written, 1, sizeof written, stream);
    fclose(stream);
    const char first[] = "ochre: warning: ? \\x7f \\u009b \\u202e \\xff caf\xc3\xa9\n\tnext\n";
    assert_memory_equal(written, first, strlen(first));
    assert_int_equal(size, strlen(first) + strlen("ochre: \n") + strlen("\\x7f") * strlen(longest));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_knows_its_version),    slot_test(a_slot_holds_the_last_error_and_no_warning),
        slot_test(a_short_buffer_gets_whole_characters),    slot_test(threads_never_read_half_a_message),
        cmocka_unit_test(the_default_log_escapes_controls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
