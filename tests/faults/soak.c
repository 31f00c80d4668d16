/* Many frames in flight, while resources of every kind come and go. OCHRE_SOAK_FRAMES sets their number, and
 * a long run also takes the tours that are costly. OCHRE_SOAK_WINDOWS=1 presents to windows that need no display. */
#include "base/common.h"
#include "gpu/internal.h"
#include "resources/context.h"
#include "support/host.h"
#include "support/museum.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum {
    SHORT_RUN = 256,
    SHORT_ROUNDS = 2,
    FEWEST_ROUNDS = 4, /* of a long run, whose tours take two to settle */
    MOST_ROUNDS = 20,
    /* Frames between two that draw every exhibit: few enough that their working memory is kept. */
    WHOLE_FRAME_PERIOD = 32,
    TICKET_PERIOD = 8,
    TICKETS_IN_FLIGHT = 4,
    MOST_REMAKE_PERIOD = 128,
    TOUR_PERIOD = 1000,
    MOST_TOURS = 32,
};

typedef struct soak {
    test_host host; /* first, since the hooks get its address */
    atomic_long host_bytes;
    museum museum;
    uint32_t frame, remake_period, turn, remade;
    ochre_ticket tickets[TICKETS_IN_FLIGHT];
    uint32_t tickets_read;
    bool is_long;
    uint64_t tour_hashes[MOST_TOURS]; /* zero until it has been taken */
    uint32_t tours_taken;
} soak;

typedef struct usage {
    int64_t host_blocks, host_bytes, device_blocks, device_bytes;
} usage;

typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static void *count_bytes(void *user, void *memory, size_t size)
{
    soak *soak = user;
    block_header *header = memory ? (block_header *)memory - 1 : NULL;
    soak->host_bytes += (long)size - (header ? (long)header->size : 0);
    header = test_hooks(user).reallocate(user, header, size ? sizeof *header + size : 0);
    if (!header) return NULL;
    header->size = size;
    return header + 1;
}

static void remake(soak *soak, const exhibit *exhibit)
{
    exhibit->destroy(&soak->museum);
    if (exhibit->make(&soak->museum) != OCHRE_OK) fail_msg("%s: %s", exhibit->name, soak->host.last_message);
    soak->remade++;
}

static void remake_next_quick_exhibit(soak *soak)
{
    do
        soak->turn = soak->turn % (exhibit_count - 1) + 1;
    while (exhibits[soak->turn].is_slow);
    remake(soak, &exhibits[soak->turn]);
}

static void take_tour(soak *soak, uint32_t index)
{
    const tour *tour = &tours[index];
    if (tour->is_costly && !soak->is_long) return;
    uint64_t hash;
    if (tour->take(&soak->museum, &hash) != OCHRE_OK) fail_msg("%s: %s", tour->name, soak->host.last_message);
    if (soak->tour_hashes[index] && hash != soak->tour_hashes[index])
        fail_msg("frame %u: %s gave another result than before", soak->frame, tour->name);
    soak->tour_hashes[index] = hash;
    soak->tours_taken++;
    assert_ok(ochre_resize(soak->museum.gfx, MUSEUM_WIDTH, MUSEUM_HEIGHT));
}

/* The middle of the picture shows a draw whose id is the frame's number, which the ticket must bring back. */
static void pass_ticket(soak *soak, ochre_texture ids)
{
    ochre_context *gfx = soak->museum.gfx;
    ochre_ticket *ticket = &soak->tickets[soak->frame / TICKET_PERIOD % TICKETS_IN_FLIGHT];
    if (ticket->id) {
        ochre_image image;
        assert_ok(ochre_ticket_image(gfx, *ticket, &image));
        assert_int_equal(*(const uint32_t *)image.pixels, soak->frame - TICKET_PERIOD * TICKETS_IN_FLIGHT);
        ochre_ticket_destroy(gfx, *ticket);
        soak->tickets_read++;
    }
    assert_ok(ochre_texture_request(gfx, ids, &(ochre_region){MUSEUM_WIDTH / 2, MUSEUM_HEIGHT / 2, 1, 1}, ticket));
}

static void run_frame(soak *soak, ochre_texture ids)
{
    museum *museum = &soak->museum;
    soak->frame++;
    if (soak->frame % soak->remake_period == 0) remake_next_quick_exhibit(soak);
    if (soak->frame % TOUR_PERIOD == 0) take_tour(soak, soak->frame / TOUR_PERIOD % tour_count);
    if (soak->frame % WHOLE_FRAME_PERIOD == 0)
        museum_queue(museum);
    else
        museum_light(museum);
    ochre_mat4 place = placed_at(0, 0.5f, 2, 0.2f + (float)(soak->frame % 100) / 200);
    ochre_draw_mesh_with(museum->gfx, museum->cube, (ochre_material){0}, place,
                         &(ochre_draw_options){.id = soak->frame});
    if (ochre_frame_end(museum->gfx) != OCHRE_OK) fail_msg("frame %u: %s", soak->frame, soak->host.last_message);
    if (soak->frame % TICKET_PERIOD == 0) pass_ticket(soak, ids);
}

static usage measure(soak *soak)
{
    assert_ok(ochre_wait(soak->museum.gfx));
    VmaTotalStatistics device;
    vmaCalculateStatistics(soak->museum.gfx->gpu->allocator, &device);
    usage now = {soak->host.live_allocations, soak->host_bytes, device.total.statistics.allocationCount,
                 (int64_t)device.total.statistics.allocationBytes};
    struct rusage process;
    getrusage(RUSAGE_SELF, &process);
    printf("%8u frames, %5u exhibits remade: host %ld bytes in %ld blocks, device %ld bytes in %ld, held in %.1f MB; "
           "peak resident %.1f MB\n",
           soak->frame, soak->remade, (long)now.host_bytes, (long)now.host_blocks, (long)now.device_bytes,
           (long)now.device_blocks, (double)device.total.statistics.blockBytes / 1e6, (double)process.ru_maxrss / 1e3);
    fflush(stdout);
    return now;
}

/* Every round ends alike, so that their figures can be compared. */
static usage end_round(soak *soak, uint64_t first_picture)
{
    for (uint32_t i = 1; i < exhibit_count; i++)
        remake(soak, &exhibits[i]);
    for (uint32_t i = 0; i < tour_count; i++)
        take_tour(soak, i);
    for (int i = 0; i <= GPU_SLOTS; i++) {
        uint64_t picture;
        assert_ok(museum_picture(&soak->museum, &picture));
        assert_int_equal(picture, first_picture);
    }
    return measure(soak);
}

static void memory_stays_flat_and_the_last_frame_equals_the_first(void **state)
{
    (void)state;
    static soak soak;
    uint32_t frames = number_from_environment("OCHRE_SOAK_FRAMES", SHORT_RUN);
    soak.is_long = frames > SHORT_RUN;
    uint32_t rounds = soak.is_long ? CLAMP(frames / SHORT_RUN, FEWEST_ROUNDS, MOST_ROUNDS) : SHORT_ROUNDS;
    soak.remake_period = CLAMP(frames / rounds / exhibit_count, 1, MOST_REMAKE_PERIOD);
    assert_true(tour_count <= MOST_TOURS);
    ochre_desc desc = {.validate = !soak.is_long, .hooks = test_hooks(&soak.host)};
    if (number_from_environment("OCHRE_SOAK_WINDOWS", 0)) {
        desc.window = unseen_window_if_any();
        desc.exact = true;
        if (!desc.window) skip();
    }
    desc.hooks.reallocate = count_bytes;
    if (museum_open(&soak.museum, museum_get_files(), desc) != OCHRE_OK) fail_msg("%s", soak.host.last_message);
    printf("%s\n", ochre_get_device(soak.museum.gfx)->name);
    ochre_texture ids = ochre_get_attachment(soak.museum.gfx, (ochre_target){0}, OCHRE_ATTACHMENT_ID);
    uint64_t first_picture;
    assert_ok(museum_picture(&soak.museum, &first_picture));

    /* Arrays grow to their working size in the first half. The end may need no more than that did. */
    usage most = {0};
    usage now = {0};
    for (uint32_t round = 1; round <= rounds; round++) {
        while (soak.frame < (uint64_t)frames * round / rounds)
            run_frame(&soak, ids);
        now = end_round(&soak, first_picture);
        if (round <= rounds / 2)
            most = (usage){MAX(most.host_blocks, now.host_blocks), MAX(most.host_bytes, now.host_bytes),
                           MAX(most.device_blocks, now.device_blocks), MAX(most.device_bytes, now.device_bytes)};
    }
    printf("the last frame equals the first; %u tickets brought the right frame, and %u tours the same result\n",
           soak.tickets_read, soak.tours_taken);
    assert_int_in_range(now.host_blocks, 0, most.host_blocks);
    assert_int_in_range(now.host_bytes, 0, most.host_bytes);
    assert_int_in_range(now.device_blocks, 0, most.device_blocks);
    assert_int_in_range(now.device_bytes, 0, most.device_bytes);
    museum_close(&soak.museum);
    assert_int_equal(soak.host.errors + soak.host.warnings, 0);
    assert_int_equal(soak.host.live_allocations, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_stays_flat_and_the_last_frame_equals_the_first)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
