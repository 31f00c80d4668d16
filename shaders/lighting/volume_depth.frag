#version 460
// Copies the G-buffer's depth into an attachment, for light volumes to be tested against.
#include "lib/prelude.glsl"

#include "surface/gbuffer.glsl"

ARGS(light_args);

void main()
{
    gl_FragDepth = min(load_depth(args.gbuffer, ivec3(gl_FragCoord.xy, 0)), 1);
}
