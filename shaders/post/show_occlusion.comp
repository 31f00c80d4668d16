#version 460
// Shows ambient occlusion as greys, in place of the scene.
#include "lib/prelude.glsl"

#define STAGE_ARGS show_occlusion_args
#include "lighting/occlusion.glsl"
#include "post/chain.glsl"

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    if (!is_in_chain(pixel)) return;
    view seen = camera_of(pixel.z);
    float depth = texelFetch(textures[args.depth], pixel, 0).r;
    bool has_any = depth > 0 && args.occlusion != 0;
    float open = has_any ? occlusion_at(args.occlusion, seen, pixel, distance_at_depth(seen, depth)) : 1;
    finish_chain(vec4(vec3(open), 1), pixel);
}
