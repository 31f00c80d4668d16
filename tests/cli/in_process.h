/* `ochre render`'s options and work on one context, since a process spends a second on starting the software driver. */
#pragma once

#include "command.h"
#include "support/command.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static test_host host;
static ochre_context *gfx;

/* A studio is quicker to make with this panorama than with its own room. */
#define QUICK "--env dim.png "

static inline void open_context(bool validate)
{
    assert_ok(ochre_create(&(ochre_desc){1, 1, .validate = validate, .hooks = test_hooks(&host)}, &gfx));
    assert_ok(ochre_resize(gfx, 0, 0));
    assert_int_equal(chdir(test_scratch_path("")), 0);
    assert_ok(ochre_image_save(NULL, &(ochre_image){2, 1, OCHRE_R8, .pixels = (uint8_t[]){90, 90}}, "dim.png"));
}

static inline int close_context(void **state)
{
    (void)state;
    ochre_destroy(gfx);
    return host.live_allocations != 0;
}

/* Spaces part the arguments, and nothing is quoted. Returns how many views were drawn, or -1 after a failure. */
static inline int render(const char *arguments)
{
    char line[512];
    snprintf(line, sizeof line, "%s", arguments);
    char *words[64] = {"ochre", "render"};
    int count = 2;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    options options;
    optind = 0;
    assert_true(options_read(count, words, &options));
    options.dataset.shot = &options.shot;
    options.dataset.studio = &options.studio;
    options.dataset.asset_options = &options.asset;
    if (options.overwrite) options.dataset.unrecorded = OCHRE_UNRECORDED_OVERWRITE;
    ochre_dataset_counts counts;
    return ochre_dataset_render(gfx, &options.dataset, &counts) == OCHRE_OK ? (int)counts.drawn : -1;
}

static inline void check_drawn(const char *arguments, int count)
{
    int drawn = render(arguments);
    if (drawn != count) fail_msg("'%s' drew %d; the last message is: %s", arguments, drawn, host.last_message);
}

static inline void check_fails(const char *arguments, const char *words)
{
    check_drawn(arguments, -1);
    assert_logged(&host, words);
}
