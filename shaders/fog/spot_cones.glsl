// The cone of a spot light, which may be far thinner than the froxels that it crosses.
#ifndef SPOT_CONES_GLSL
#define SPOT_CONES_GLSL

// One less the cosine of the outer angle.
float cone_versine(local_light light)
{
    const float LEAST_VERSINE = 1e-7;
    return max(1 + light.cone.w / length(light.cone.xyz), LEAST_VERSINE);
}

// Up to 60 degrees.
bool is_narrow_spot(local_light light)
{
    return has_flag(light.shape, LIGHT_SPOT) && cone_versine(light) < 0.5;
}

// Opens it to an outer angle of at least `angle`. A solid angle is in proportion to its versine, so the flux stays.
void widen_cone(inout local_light light, float angle)
{
    const float WIDEST_ANGLE = 0.2;
    float versine = square(min(angle, WIDEST_ANGLE)) / 2;
    float dimming = cone_versine(light) / versine;
    if (dimming >= 1) return;
    light.cone.xyz *= dimming;
    light.cone.w = (versine - 1) * length(light.cone.xyz);
    light.color *= dimming;
    light.cookie_scale *= sqrt(dimming);
}

// Where a line enters and leaves the cone. It misses if the second is not the greater. `origin` is from the light.
vec2 span_in_cone(local_light light, vec3 origin, vec3 direction)
{
    vec3 axis = normalize(light.cone.xyz);
    float versine = cone_versine(light);
    float tangent_squared = versine * (2 - versine) / square(1 - versine);
    float height = dot(origin, axis);
    float climb = dot(direction, axis);
    vec3 aside = origin - height * axis;
    vec3 drift = direction - climb * axis;

    // The quadratic's discriminant is written so that its large terms have cancelled already.
    vec3 sweep = height * drift - climb * aside;
    float discriminant = tangent_squared * dot(sweep, sweep) - square(dot(cross(aside, drift), axis));
    float curvature = dot(drift, drift) - tangent_squared * square(climb);
    float slope = dot(aside, drift) - tangent_squared * height * climb;
    bool is_steep = curvature < 0;
    vec2 roots = ((is_steep ? slope : -slope) + vec2(-1, 1) * sqrt(max(discriminant, 0))) / max(abs(curvature), 1e-12);

    // A line that is steeper than the cone's side stays in it. Any other may cross its mirror image behind the light.
    if (is_steep) return climb > 0 ? vec2(roots.y, ENDLESS) : vec2(-ENDLESS, roots.x);
    return height + climb * (roots.x + roots.y) / 2 > 0 ? roots : vec2(0);
}

#endif
