// What fog and the atmosphere do to a surface's light.
#ifndef AIR_GLSL
#define AIR_GLSL

#include "fog/froxels.glsl"
#include "lighting/ambient.glsl"

// Most surfaces are near enough for one step.
const float SURFACE_STEPS_A_HEIGHT = 8;
const float MOST_SURFACE_STEPS = 16;

// What lies in front of something: the light that it adds, and the share that it lets through.
struct scattering {
    vec3 light;
    vec3 through;
};

vec3 seen_through(scattering front, vec3 light)
{
    return front.light + front.through * light;
}

// Thin fog shows the sky blurred, and thick fog as it is, so that what it hides leaves no outline. The lobe is kept
// above the horizon: air in front of the ground has the sky's colour too.
vec3 sky_in_fog(vec3 direction, float amount)
{
    const float THIN_ROUGHNESS = 0.4;
    const float LEAST_HEIGHT = 0.03;
    vec3 up = frame.sky.is_set != 0 ? frame.sky.up : vec3(0, 1, 0);
    float height = dot(direction, up);
    float roughness = THIN_ROUGHNESS * (1 - amount);
    // Half-blurred clouds would look like frosted glass, and streak the ground. At the horizon they have faded already.
    if (frame.sky.clouds.table != 0)
        roughness = max(roughness, min(THIN_ROUGHNESS, sqrt(max(height / 2, -2 * height))));
    // Straight down has no bearing, so there it turns to the zenith.
    float raised = max(height, LEAST_HEIGHT + square(roughness)) + square(square(min(height, 0))) / 2;
    return prefiltered_radiance(frame.ambient, direction + (raised - height) * up, roughness);
}

// The share of a surface that distance fog hides.
float fog_amount(float distance, float height)
{
    float ramp = saturate(distance * frame.fog.ramp.x + frame.fog.ramp.y);
    return max(ramp, 1 - exp(-frame.fog.density * max(distance - frame.fog.delay, 0))) *
           exp(-frame.fog.falloff * max(height - frame.fog.height, 0));
}

// From the eye, or from an orthographic camera's plane.
float distance_in_air(view seen, vec3 position, vec3 to_eye)
{
    return max(dot(seen.offset - position, to_eye), 0);
}

// Distance fog and the atmosphere. `position` is from the first camera's origin.
scattering haze_before(view seen, vec3 position, vec3 to_eye)
{
    if (!HAS(FEATURE_AIR)) return scattering(vec3(0), vec3(1));
    float distance = distance_in_air(seen, position, to_eye);
    float amount = fog_amount(distance, position.y);
    float sky_share = amount * frame.fog.sky;
    scattering haze = scattering(amount * frame.fog.color, vec3(1 - amount));
    if (has_atmosphere()) {
        vec3 eye = has_flag(seen.flags, VIEW_ORTHOGRAPHIC) ? position + distance * to_eye : seen.offset;
        air_path path = air_towards(eye_altitude(eye), -to_eye, distance * ATMOSPHERE.heights_a_unit,
                                    SURFACE_STEPS_A_HEIGHT, MOST_SURFACE_STEPS);
        // The sky's colour has the atmosphere in it already.
        haze = scattering((1 - sky_share) * radiance_of(path, -to_eye) + path.through * haze.light,
                          path.through * haze.through);
    }
    if (frame.fog.sky > 0) haze.light += sky_share * sky_in_fog(-to_eye, amount);
    return haze;
}

// Volumetric fog. `position` is from the view's origin, and `distance` is along its axis through that point's pixel.
scattering fog_towards(view seen, vec3 position, float distance)
{
    vec4 clip = clip_position(seen, position);
    vec4 fog = volumetric_fog_before(seen, clip.xy / max(clip.w, 1e-20) + 0.5 * vec2(seen.size), distance);
    return scattering(fog.rgb / max(frame.exposure, 1e-30), fog.aaa);
}

// All of it: the haze, seen through volumetric fog.
scattering air_before(view seen, vec3 position, vec3 to_eye)
{
    scattering haze = haze_before(seen, position, to_eye);
    if (!has_volumetric_fog()) return haze;
    position -= seen.offset;
    scattering fog = fog_towards(seen, position, dot(position, seen.forward));
    return scattering(seen_through(fog, haze.light), fog.through * haze.through);
}

vec3 through_air(view seen, vec3 position, vec3 to_eye, vec3 light)
{
    return HAS(FEATURE_AIR) ? seen_through(air_before(seen, position, to_eye), light) : light;
}

// The share of a directional light that reaches a surface. Only the first, the sky's sun, is dimmed.
vec3 sun_through_air(uint index, uint camera, vec3 position)
{
    if (!HAS(FEATURE_AIR) || index != 0 || !has_atmosphere() || frame.sky.night.is_moonlit != 0) return vec3(1);
    vec3 eye = camera_of(camera).offset;
    float altitude = eye_altitude(eye);
    vec3 from_center = (ATMOSPHERE.radius + altitude) * frame.sky.up;
    vec3 from_eye = (position - eye) * ATMOSPHERE.heights_a_unit;
    altitude = altitude_at(excess_at(altitude) + dot(from_eye, 2 * from_center + from_eye));
    float cosine = dot(normalize(from_center + from_eye), frame.sky.to_sun);
    return mix(vec3(1), sunlight_at(altitude, cosine), frame.sky.air);
}

#endif
