// A thread's search for the first triangle along a ray, whatever its material. It goes by steps, so that a thread that
// has finished can take another ray while its neighbours go on. traversal.glsl and query.glsl each give:
//
//     void start_search();
//     void advance_search();
#ifndef SEARCH_GLSL
#define SEARCH_GLSL

#include "rays/draws.glsl"

const ray_hit NO_HIT = ray_hit(0, NO_DRAW, 0, 0, vec2(0), uvec2(0));

traced_ray sought;
ray_hit passed; // only what comes after it counts
bool takes_any; // or else the first
bool is_searching = false;
ray_hit found;

bool is_later(uint draw, uint triangle, ray_hit other)
{
    return draw > other.draw || (draw == other.draw && triangle > other.triangle);
}

// Whether a hit comes after the one that was passed, and before the one that was found.
bool is_better(float distance, uint draw, uint triangle)
{
    bool is_earlier = !is_later(draw, triangle + 1, passed);
    return (is_earlier ? distance >= passed.distance * (1 - TIE_SHARE)
                       : distance > passed.distance * (1 + TIE_SHARE)) &&
           distance < found.distance * (is_later(draw, triangle, found) ? 1 + TIE_SHARE : 1 - TIE_SHARE);
}

#ifdef RAY_QUERIES
#include "rays/query.glsl"
#else
#include "rays/traversal.glsl"
#endif

#endif
