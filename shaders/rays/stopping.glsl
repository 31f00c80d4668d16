// Which of the triangles that a search finds stops a ray.
#ifndef STOPPING_GLSL
#define STOPPING_GLSL

#include "rays/passing.glsl"
#include "rays/search.glsl"

vec3 through; // of a ray that passes glass

void cast_ray(traced_ray along)
{
    sought = along;
    passed = NO_HIT;
    takes_any = has_flag(along.flags, RAY_SHADOW);
    through = vec3(1);
}

// What lets some light through must count once, and so the ray starts again and takes its hits in order.
void pass_found(vec3 share)
{
    if (!takes_any) {
        through *= share;
        // Hits in one plane come in any order of distance. Were it to step back with them, a ray could go round for
        // ever.
        found.distance = max(found.distance, passed.distance);
        passed = found;
    }
    takes_any = false;
}

// Whether the search must go on, past what it has found.
bool goes_on()
{
    if (found.draw == NO_DRAW) return false;
    uint flags = draw_at(found.draw).flags;
    bool is_shadow = has_flag(sought.flags, RAY_SHADOW);
    bool is_light = is_shadow && !has_flag(sought.flags, RAY_FIRM);
    bool is_culled = has_flag(sought.flags, RAY_CULLS) && !has_flag(flags, DRAW_TWO_SIDED) && is_back(found, flags);
    uint passes = RAY_DRAW_HIDDEN | (is_light ? RAY_DRAW_NO_SHADOW : RAY_DRAW_SHADOW_ONLY) |
                  (has_flag(sought.flags, RAY_CULLS) ? RAY_DRAW_IGNORED : 0);
    bool is_absent = is_culled || has_flag(flags, passes);
    bool passes_glass = is_light || has_flag(sought.flags, RAY_PAST_GLASS);
    bool may_pass =
        !has_flag(sought.flags, RAY_OPAQUE) && has_flag(flags, RAY_DRAW_HOLED | (passes_glass ? RAY_DRAW_GLASS : 0));
    vec3 share = vec3(is_absent);
    if (HAS(FEATURE_CUSTOM) && !is_absent && may_pass && has_flag(flags, RAY_DRAW_CUSTOM)) {
        share = vec3(1);
        if (!takes_any) {
            found.place |= HIT_PARKED;
            return false;
        }
    } else if (HAS(RAYS_HOLED | FEATURE_TRANSMISSION) && !is_absent && may_pass) {
        share = share_passing(sought, found, found.distance - passed.distance);
    }
    if (largest(share) == 0) return false;
    pass_found(share);
    return true;
}

void begin_search()
{
    found = NO_HIT;
    found.distance = min(sought.reach, FARTHEST_RAY);
    is_searching = true;
    start_search();
}

#endif
