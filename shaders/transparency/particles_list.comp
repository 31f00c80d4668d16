#version 460
// Writes a group's sprites into the macrotiles' lists. They go through bit masks, which keeps them in order.
#include "lib/prelude.glsl"
#include "shared/particles.h"

layout(local_size_x = PARTICLE_GROUP_SIZE) in;
ARGS(particles_args);

#include "transparency/macrotiles.glsl"

const uint MASK_WORDS = PARTICLE_GROUP_SIZE / 32;

shared uint masks[MASK_WORDS][MAX_MACROTILES];
shared uvec2 boxes[PARTICLE_GROUP_SIZE];

void list_macrotile(uint group, uint macrotile)
{
    uint start = uvec2_reader(args.macrotiles).at[FIRST_MACROTILE + macrotile].x;
    if (start == UNLISTED) return;
    uint next = start + uint_reader(args.starts).at[first_start(macrotile) + group];
    uvec2 place = uvec2(macrotile % args.macrotile_columns, macrotile / args.macrotile_columns);
    for (uint word = 0; word < MASK_WORDS; word++) {
        for (uint mask = masks[word][macrotile]; mask != 0; mask &= mask - 1) {
            uint lane = 32 * word + findLSB(mask);
            args.entries.at[next++] =
                (group * PARTICLE_GROUP_SIZE + lane) << ENTRY_INDEX_SHIFT | cell_bits(boxes[lane], place);
        }
    }
}

void list_group(uint group)
{
    uint lane = gl_LocalInvocationIndex;
    uvec2 box = args.boxes.at[FIRST_SPRITE + group * PARTICLE_GROUP_SIZE + lane];
    for (uint macrotile = lane; macrotile < args.macrotile_count; macrotile += PARTICLE_GROUP_SIZE)
        for (uint word = 0; word < MASK_WORDS; word++)
            masks[word][macrotile] = 0;
    barrier();
    boxes[lane] = box;
    FOR_EACH_MACROTILE(place, box) atomicOr(masks[lane / 32][macrotile_number(place)], 1u << lane % 32);
    barrier();
    for (uint macrotile = lane; macrotile < args.macrotile_count; macrotile += PARTICLE_GROUP_SIZE)
        list_macrotile(group, macrotile);
}

void main()
{
    RUN_JOBS(args.group_count, list_group);
}
