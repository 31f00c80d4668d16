#version 460
// Marks the shapes that reach each column and each row of tiles. A workgroup takes 32 shapes at a time.
#include "lib/prelude.glsl"

#include "shared/canvas.h"

layout(local_size_x = CANVAS_GROUP_SIZE) in;
ARGS(canvas_args);

void mark_shapes(uint word)
{
    uint line = gl_WorkGroupID.y * CANVAS_GROUP_SIZE + gl_LocalInvocationIndex;
    bool is_row = line >= args.tile_counts.x;
    uint start = TILE_SIDE * (is_row ? args.first_tile.y + line - args.tile_counts.x : args.first_tile.x + line);
    uint mask = 0;
    for (uint bit = 0; bit < 32; bit++) {
        uint index = word * 32 + bit;
        uvec2 span = args.shapes.at[min(index, args.shape_count - 1)].bounds >> (is_row ? 16 : 0) & 0xffff;
        mask |= uint(index < args.shape_count && span.x < start + TILE_SIDE && span.y > start) << bit;
    }
    if (line < args.tile_counts.x + args.tile_counts.y) args.masks.at[line * args.word_count + word] = mask;
}

void main()
{
    RUN_JOBS(args.word_count, mark_shapes);
}
