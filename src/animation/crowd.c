/* Advances many players on many cores. */
#include "animation/player.h"

#include "base/common.h"
#include "base/parallel.h"

#include <float.h>

enum {
    PLAYERS_PER_TURN = 16,
    NODES_PER_WAKING = 128, /* posing this many takes about as long as handing work to a sleeping thread */
};

typedef struct crowd {
    ochre_player *const *players;
    uint32_t count;
    float seconds;
    atomic_uint_fast64_t next;
} crowd;

static void advance_turn(const crowd *crowd, uint32_t first, uint32_t end)
{
    ochre_player *before = NULL;
    for (uint32_t i = first; i < end; i++) {
        ochre_player *player = crowd->players[i];
        const ochre_player *next = i + 1 < crowd->count ? crowd->players[i + 1] : NULL;
        if (next && i + 1 < end) prefetch(next, offsetof(ochre_player, layers[1]));
        ochre_player_advance(player, crowd->seconds);
        if (!player) continue;
        player->next_player = next;
        player->is_announced = before != NULL;
        if (before) before->next_joints = player->posture.joints;
        before = player;
    }
}

/* Threads take short turns, so that one that starts late does less. */
static void advance_some(void *user, uint32_t thread)
{
    (void)thread;
    crowd *crowd = user;
    for (uint64_t first; (first = atomic_fetch_add(&crowd->next, PLAYERS_PER_TURN)) < crowd->count;)
        advance_turn(crowd, (uint32_t)first, (uint32_t)MIN(first + PLAYERS_PER_TURN, crowd->count));
}

void ochre_player_advance_all(ochre_player *const *players, uint32_t count, float seconds)
{
    if (!players || count == 0 || player_check_range(players[0], "time step", seconds, -FLT_MAX, FLT_MAX) != OCHRE_OK)
        return;
    /* With n threads it takes work / n + n * waking, which is least when n is the root of work / waking. */
    const contents *contents = players[0]->contents;
    float nodes = (float)count * (float)contents->shown.node_count;
    uint32_t threads = CLAMP((uint32_t)sqrtf(nodes / NODES_PER_WAKING), 1, divide_up(count, PLAYERS_PER_TURN));
    ochre_hooks hooks = contents->hooks;
    if (!hooks.jobs && !parallel_is_nested()) hooks.jobs = contents->own_jobs;
    parallel_for(&hooks, threads, advance_some, &(crowd){players, count, seconds});
}
