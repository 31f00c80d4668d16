#version 460
// Writes a group's sprites into the districts' lists. They go through bit masks, which keeps them in order.
#include "lib/prelude.glsl"
#include "shared/particles.h"

layout(local_size_x = PARTICLE_GROUP_SIZE) in;
ARGS(particles_args);

#include "lib/districts.glsl"

const uint MASK_WORDS = PARTICLE_GROUP_SIZE / 32;

shared uint masks[MASK_WORDS][MAX_DISTRICTS];
shared uvec2 boxes[PARTICLE_GROUP_SIZE];

void list_district(uint group, uint district)
{
    uint start = uvec2_reader(args.districts).at[FIRST_DISTRICT + district].x;
    if (start == UNLISTED) return;
    uint next = start + uint_reader(args.starts).at[first_start(district) + group];
    uvec2 place = uvec2(district % args.district_columns, district / args.district_columns);
    for (uint word = 0; word < MASK_WORDS; word++) {
        for (uint mask = masks[word][district]; mask != 0; mask &= mask - 1) {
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
    for (uint district = lane; district < args.district_count; district += PARTICLE_GROUP_SIZE)
        for (uint word = 0; word < MASK_WORDS; word++)
            masks[word][district] = 0;
    barrier();
    boxes[lane] = box;
    FOR_EACH_DISTRICT(place, box) atomicOr(masks[lane / 32][district_number(place)], 1u << lane % 32);
    barrier();
    for (uint district = lane; district < args.district_count; district += PARTICLE_GROUP_SIZE)
        list_district(group, district);
}

void main()
{
    RUN_JOBS(args.group_count, list_group);
}
