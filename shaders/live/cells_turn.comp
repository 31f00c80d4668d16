#version 460
// Between rounds: grants the cache's requests, drops the cells that nothing has asked for, and lists the rest.
#include "lib/prelude.glsl"
#include "shared/live.h"

#include "live/cells.glsl"
#include "rays/queue.glsl"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(cells_args);

const uint MOST_IDLE_ROUNDS = 24;

// Returns whether it has a site.
bool turn_cell(uint slot)
{
    uint tag = frame.cache.tags.at[slot];
    uint64_t request = frame.cache.cells.at[slot].request;
    if (tag == 0) {
        if (request == 0) return false;
        frame.cache.tags.at[slot] = tag_of(request);
        frame.cache.cells.at[slot] = light_cell(request, 0, vec4(0), 0, 0, 0);
        return false;
    }
    light_cell cell = frame.cache.cells.at[slot];
    cell.idle = request != 0 ? 0 : cell.idle + 1;
    // One that is not asked for asks for no others.
    cell.site = request != 0 ? request : cell.site == 0 ? 0 : cell.site & (1ul << 61) - 1 | 1ul << 61;
    cell.request = 0;
    frame.cache.cells.at[slot] = cell;
    if (cell.idle > MOST_IDLE_ROUNDS) frame.cache.tags.at[slot] = 0;
    return cell.idle <= MOST_IDLE_ROUNDS && cell.site != 0;
}

void turn_cells(uint group)
{
    uint slot = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    enqueue(ELEMENT(uint, args.list, 1), args.list, turn_cell(slot), slot);
}

void main()
{
    RUN_JOBS(frame.cache.capacity / RAY_GROUP_SIZE, turn_cells);
}
