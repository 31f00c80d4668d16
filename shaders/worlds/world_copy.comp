#version 460
// Copies between the user's arrays and the worlds' tables.
#include "worlds/world_jobs.glsl"

ARGS(world_copy_args);

void main()
{
    uint number = THREAD_JOB;
    if (number >= args.word_count) return;
    uint word = number % args.words;
    uint slot = number / args.words % args.slot_count;
    uint place = number / args.words / args.slot_count;
    uint64_t in_table = uint64_t(args.selection.at[place]) * args.table_world_stride + slot * args.table_slot_stride;
    uint64_t in_array = uint64_t(place) * args.array_world_stride + slot * args.array_slot_stride;
    uint_pointer record = uint_pointer(uint64_t(args.table) + 4 * in_table);
    uint_pointer item = uint_pointer(uint64_t(args.array) + 4 * in_array);
    if (args.reads_table != 0)
        item.at[word] = record.at[word];
    else
        record.at[word] = item.at[word];
}
