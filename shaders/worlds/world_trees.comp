#version 460
// Builds a world's top tree with one workgroup. The largest objects, such as a floor, hang on the root itself: most
// rays meet nothing else, and one of them would spoil the box of any small ones beside it.
#include "worlds/world_jobs.glsl"

ARGS(world_args);

#include "rays/boxes.glsl"
#include "rays/keys.glsl"

const uint CELL_BITS = 6;
const uint KIND_SHIFT = 3 * CELL_BITS + WORLD_OBJECT_BITS;
const uint LARGE = 0;
const uint SMALL = 1;
const uint ABSENT = 2;
const float LARGE_SHARE = 0.25;

shared uint keys[1 << WORLD_OBJECT_BITS];
shared tree_box partial_boxes[WORLD_GROUP_SIZE];
shared uint counts[ABSENT + 1];

uint first_object;
uint first_node;

tree_box object_box(uint slot)
{
    return tree_box_reader(TABLES.object_boxes).at[first_object + slot];
}

// Round the objects that are smaller than that.
tree_box bounds_under(float size)
{
    tree_box own = NO_BOX;
    for (uint slot = gl_LocalInvocationIndex; slot < TABLES.object_count; slot += WORLD_GROUP_SIZE) {
        tree_box box = object_box(slot);
        if (largest(box.high - box.low) < size) own = joined(own, box);
    }
    // The threads must be together again.
    barrier();
    partial_boxes[gl_SubgroupID] = tree_box(subgroupMin(own.low), 0, subgroupMax(own.high), 0);
    barrier();
    for (uint i = 0; i < gl_NumSubgroups; i++)
        own = joined(own, partial_boxes[i]);
    barrier();
    return own;
}

void make_keys(uint key_count)
{
    if (gl_LocalInvocationIndex <= ABSENT) counts[gl_LocalInvocationIndex] = 0;
    tree_box whole = bounds_under(1e30);
    float large_size = LARGE_SHARE * largest(whole.high - whole.low);
    tree_box small = bounds_under(large_size);
    if (is_empty(small)) small = whole;
    float inverse_side = 1 / max(largest(small.high - small.low), 1e-30);
    for (uint slot = gl_LocalInvocationIndex; slot < key_count; slot += WORLD_GROUP_SIZE) {
        tree_box box = slot < TABLES.object_count ? object_box(min(slot, TABLES.object_count - 1)) : NO_BOX;
        uint kind = is_empty(box) ? ABSENT : largest(box.high - box.low) < large_size ? SMALL : LARGE;
        vec3 place = clamp(((box.low + box.high) / 2 - small.low) * inverse_side, 0.0, 0.999);
        uint cell = uint(hilbert_index(uvec3(place * float(1u << CELL_BITS)), CELL_BITS));
        keys[slot] = kind << KIND_SHIFT | cell << WORLD_OBJECT_BITS | slot;
        atomicAdd(counts[kind], 1);
    }
    barrier();
}

// Batcher's bitonic sort, of a power of two.
void sort_keys(uint key_count)
{
    for (uint run = 2; run <= key_count; run *= 2)
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            for (uint pair = gl_LocalInvocationIndex; pair < key_count / 2; pair += WORLD_GROUP_SIZE) {
                uint low = (pair & ~(gap - 1)) * 2 + (pair & gap - 1);
                uvec2 both = uvec2(keys[low], keys[low + gap]);
                if ((both.x > both.y) == has_flag(low, run)) continue;
                keys[low] = both.y;
                keys[low + gap] = both.x;
            }
            barrier();
        }
}

void put_leaf(uint rank, uint node)
{
    uint slot = keys[rank] & (1u << WORLD_OBJECT_BITS) - 1;
    portal_pointer(TABLES.nodes).at[first_node + node] = portal_reader(frame.rays.portals).at[first_object + slot];
    shared_boxes(TABLES.node_boxes).at[first_node + node] = object_box(slot);
}

void put_node(uint index, uint first_child, uint child_count)
{
    shared_boxes boxes = shared_boxes(TABLES.node_boxes);
    tree_box children[NODE_WIDTH];
    for_unrolled (uint i = 0; i < NODE_WIDTH; i++)
        children[i] = i < child_count ? boxes.at[first_node + first_child + i] : NO_BOX;
    wide_node node;
    boxes.at[first_node + index] = node_over(children, first_child, node);
    TABLES.nodes.at[first_node + index] = node;
}

// The root comes first, then its children, and then the levels from the lowest up.
void make_nodes()
{
    uint beside = min(counts[LARGE], NODE_WIDTH - 1);
    uint count = counts[LARGE] + counts[SMALL] - beside;
    uint room = NODE_WIDTH - beside;
    uint first = count > room ? 1 + NODE_WIDTH : 1 + beside;
    for (uint rank = gl_LocalInvocationIndex; rank < beside + count; rank += WORLD_GROUP_SIZE)
        put_leaf(rank, rank < beside ? 1 + rank : first + rank - beside);
    for (;;) {
        memoryBarrierBuffer();
        barrier();
        if (count <= room) break;
        uint above = (count + NODE_WIDTH - 1) / NODE_WIDTH;
        uint first_above = above > room ? first + count : 1 + beside;
        for (uint index = gl_LocalInvocationIndex; index < above; index += WORLD_GROUP_SIZE)
            put_node(first_above + index, first + NODE_WIDTH * index, count - NODE_WIDTH * index);
        first = first_above;
        count = above;
    }
    if (gl_LocalInvocationIndex == 0) put_node(0, 1, beside + count);
}

void main()
{
    if (JOB >= args.job_count) return;
    first_object = JOB * TABLES.object_count;
    first_node = JOB * TABLES.node_count;
    uint key_count = 2u << findMSB(TABLES.object_count - 1 | 1);
    make_keys(key_count);
    sort_keys(key_count);
    make_nodes();
}
