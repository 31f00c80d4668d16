#version 460
// A chain that has only steps.
#include "lib/prelude.glsl"

#include "post/chain.glsl"

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    if (is_in_chain(pixel)) finish_chain(source_at(pixel), pixel);
}
