#version 460
// Carries out a list of copies: uploads, read-backs and clears.
#include "lib/prelude.glsl"

layout(local_size_x = COPY_GROUP_SIZE) in;
ARGS(copy_args);

void copy(uint index)
{
    copy_piece piece = args.pieces.at[index];
    for (uint at = gl_LocalInvocationID.x; at < piece.count; at += COPY_GROUP_SIZE)
        piece.destination.at[at] = IS_NULL(piece.source) ? uvec4(0) : piece.source.at[at];
}

void main()
{
    RUN_JOBS(args.count, copy);
}
