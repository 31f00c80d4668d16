#include "render/rays/rays.h"

uint32_t key_index_bits(uint32_t key_count)
{
    return 32 - (uint32_t)__builtin_clz(key_count | 1);
}

gpu_address key_buffer(gpu *gpu, const char *name, uint32_t key_count)
{
    return gpu_scratch_buffer(gpu, name, 2 * sizeof(uint64_t) * key_count)->address;
}

uint64_t levels_node_count(uint32_t leaf_count)
{
    uint64_t total = NODE_WIDTH; /* the root's level */
    do {
        total += align_up(leaf_count, NODE_WIDTH);
        leaf_count = divide_up(leaf_count, NODE_WIDTH);
    } while (leaf_count > 1);
    return total;
}

gpu_address sort_keys(const frame *frame, gpu_address keys, uint32_t count)
{
    sort_args args = {keys, keys + sizeof(uint64_t) * count, count};
    for (; 1ull << args.run_bits < count; args.run_bits += (uint32_t)__builtin_ctz(SORT_WAYS)) {
        run_after_all(frame, (gpu_kernel){&shader_sort_comp}, count, &args, sizeof args);
        args = (sort_args){args.result, args.keys, count, args.run_bits};
    }
    return args.keys;
}

void build_levels(const frame *frame, const gpu_code *code, level_args args, uint32_t key_count, uint32_t leaf_count)
{
    args.keys = sort_keys(frame, args.keys, key_count);
    args.index_bits = key_index_bits(key_count);
    args.count = leaf_count;
    args.first = (uint32_t)(levels_node_count(leaf_count) - align_up(leaf_count, NODE_WIDTH));
    do {
        args.count_below = args.count;
        args.first_below = args.first;
        args.count = divide_up(args.count, NODE_WIDTH);
        args.first -= (uint32_t)align_up(args.count, NODE_WIDTH);
        run_after_all(frame, (gpu_kernel){code}, args.count, &args, sizeof args);
        args.keys = 0;
    } while (args.count > 1);
}
