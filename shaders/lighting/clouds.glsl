// A layer of cloud that curves down to the horizon, marched from below. Lengths are in widths of a cloud. Its shapes
// follow Schneider, "The Real-time Volumetric Cloudscapes of Horizon Zero Dawn", 2015.
#ifndef CLOUDS_GLSL
#define CLOUDS_GLSL

#include "lighting/sky.glsl"
#include "lighting/sky_noise.glsl"

#define CLOUDS frame.sky.clouds

const float CLOUD_THICKNESS = 0.7;
const float CLOUD_CURVE_RADIUS = 150; // in altitudes of the base

bool has_clouds()
{
    return CLOUDS.table != 0;
}

// `rise` is the sine of the line's elevation.
float distance_to_altitude(float rise, float altitude)
{
    return 2 * altitude / (rise + sqrt(square(rise) + 2 * altitude / (CLOUD_CURVE_RADIUS * CLOUDS.altitude)));
}

// How far a place is inside a cloud, in the noise's values. `height` runs from 0 at the base to 1 at the top. Clouds
// have flat bottoms, and narrow upwards.
float cloud_body(vec3 place, float height)
{
    float banks = sky_noise(place / CLOUD_BANK_PERIOD + CLOUDS.bank_shift).y;
    float heaps = sky_noise(place / CLOUD_HEAP_PERIOD + CLOUDS.heap_shift).x;
    float profile = 0.3 * square(height) + 0.45 * square(saturate(1 - height / 0.16));
    return banks + 0.75 * heaps + CLOUDS.bias - profile;
}

// They fade out where a pixel would cover them.
float cloud_tufts(vec3 place, float footprint)
{
    vec3 own = place / CLOUD_TUFT_PERIOD + CLOUDS.tuft_shift;
    vec2 tufts = sky_noise(own);
    float wisps = sky_noise(4 * own.yzx + 1.5 * tufts.y).x;
    return 0.26 * saturate(1.3 - 14 * footprint) * tufts.x + 0.11 * saturate(1.2 - 70 * footprint) * wisps;
}

// The mean density over a stretch along which the depth inside changes evenly. Edges then do not show the steps.
float cloud_density(float from, float to)
{
    const float EDGE = 0.07;
    vec2 ends = vec2(from, to + 1e-4 * float(abs(to - from) < 5e-5)) / EDGE;
    vec2 ramps = clamp(ends, 0, 1);
    vec2 integrals = ramps * (ends - ramps / 2);
    return saturate((integrals.y - integrals.x) / (ends.y - ends.x));
}

// The optical depth on the way to the sun or the moon.
float cloud_shade(vec3 place, float height, float inside)
{
    float climb = dot(CLOUDS.to_light, frame.sky.up) / CLOUD_THICKNESS;
    float depth = 0;
    float reached = 0;
    for_rolled (float reach = 0.07; reach < 1; reach *= 3.2) {
        float next = cloud_body(place + reach * CLOUDS.to_light, height + reach * climb);
        depth += (reach - reached) * cloud_density(inside, next);
        inside = next;
        reached = reach;
    }
    return depth * CLOUDS.extinction;
}

// Henyey and Greenstein, 1941, times 4 pi.
float droplet_phase(float cosine, float forward)
{
    float nearness = inversesqrt(1 + square(forward) - 2 * forward * cosine);
    return (1 - square(forward)) * nearness * square(nearness);
}

// What a line of sight gathers, for lights of 1.
struct cloud_path {
    float direct;  // scattered once, before its phase function
    float diffuse; // scattered many times
    float ambient;
    float distance; // times the share that it stops
    float through;
};

cloud_path march_clouds(vec3 direction, float pixel_angle)
{
    const uint MOST_STEPS = 64;
    const float OPAQUE = 0.01;
    float rise = max(dot(direction, frame.sky.up), 0);
    float start = distance_to_altitude(rise, CLOUDS.altitude);
    float span = distance_to_altitude(rise, CLOUDS.altitude + CLOUD_THICKNESS) - start;
    float footprint = start * pixel_angle;
    float least_step = max(0.02, span / 90);

    cloud_path path = cloud_path(0, 0, 0, 0, 1);
    float gone = 0;
    float step = least_step;
    float before = min(CLOUDS.bias - 0.45, 0);
    for_rolled (uint i = 0; i < MOST_STEPS && gone < span && path.through > OPAQUE; i++) {
        gone += step;
        vec3 place = (start + gone) * direction;
        float height = gone / span;
        float tufts = cloud_tufts(place, footprint);
        float inside = cloud_body(place, height) + tufts;
        float stopped = path.through * (1 - exp(-CLOUDS.extinction * step * cloud_density(before, inside)));
        if (stopped > 0) {
            float shade = cloud_shade(place, height, inside);
            path.direct += stopped * exp(-shade);
            // A closed layer would be one flat grey, so its thick parts are darkened.
            path.diffuse += stopped / (1 + 0.3 * shade) * (1 - CLOUDS.overcast * 1.6 * clamp(inside - 0.1, -0.2, 0.3));
            path.ambient += stopped * mix(0.55, 1, saturate(2 * height - 4 * tufts));
            path.distance += stopped * (start + gone);
            path.through -= stopped;
        }
        before = inside;
        step = max(least_step, -0.7 * inside);
    }
    // What little is left would let the sun's disc through.
    float stopped = max(1 - path.through, 1e-6);
    float through = saturate((path.through - OPAQUE) / (1 - OPAQUE));
    vec3 sums = vec3(path.direct, path.diffuse, path.ambient) * ((1 - through) / stopped);
    return cloud_path(sums.x, sums.y, sums.z, path.distance / stopped, through);
}

// The sun still reaches the clouds, and is red, when it has left the ground.
vec3 light_on_clouds()
{
    const float ALTITUDE = 0.08; // in heights of the atmosphere
    if (!has_atmosphere() || frame.sky.night.is_moonlit != 0) return CLOUDS.light;
    const float PALENESS = 0.7; // for the bright air round a low sun, which lights them too
    return CLOUDS.light * pow(sunlight_at(ALTITUDE, dot(CLOUDS.to_light, frame.sky.up)), vec3(PALENESS));
}

// Roughly the mean of the clear sky above them.
vec3 skylight_on_clouds()
{
    vec3 at_night = 0.6 * frame.sky.night.glow;
    if (!has_atmosphere()) return at_night + mix(frame.sky.zenith, frame.sky.horizon, 0.4);
    vec3 overhead = sample_level(ATMOSPHERE.table, SAMPLER_CLAMP, vec3(0.5, 1, 0), 0).rgb;
    return at_night + 2 * frame.sky.sunlight * overhead + 0.3 * ATMOSPHERE.night;
}

// `clear` is the sky's light without them, into which far clouds fade.
scattering clouds_towards(vec3 eye, vec3 direction, float pixel_angle, vec3 clear)
{
    const float HAZE_DISTANCE = 11; // in altitudes of the base
    const float WHITENESS = 0.75;
    const float SKYLIGHT_SHARE = 0.6;
    float share = weather_share(eye) * above_horizon(direction, pixel_angle);
    if (share == 0) return scattering(vec3(0), vec3(1));
    cloud_path path = march_clouds(direction, pixel_angle);

    float cosine = dot(direction, CLOUDS.to_light);
    float rim = 0.07 * droplet_phase(cosine, 0.7) + 0.05 * droplet_phase(cosine, -0.2);
    vec3 light = light_on_clouds() * (rim * path.direct + WHITENESS / PI * path.diffuse) +
                 SKYLIGHT_SHARE * skylight_on_clouds() * path.ambient;
    // Under a closed layer, light has nowhere to go but down.
    light *= 1 + CLOUDS.overcast * vec3(0.9, 0.95, 1.05);
    vec3 haze = mix(clear, vec3(dot(clear, vec3(1.0 / 3))), CLOUDS.overcast) * (1 - path.through);
    light = mix(haze, light, exp(-square(path.distance / (HAZE_DISTANCE * CLOUDS.altitude)) - 0.1));
    return scattering(share * light, vec3(mix(1, path.through, share)));
}

// The table spans the upper half of the sky as a disc of equal areas (Lambert), with the zenith in its middle.
vec3 cloud_table_direction(vec2 place)
{
    const float LOWEST_SINE = 0.02;
    vec2 disc = 2 * place - 1;
    float rise = max(1 - dot(disc, disc), LOWEST_SINE);
    return basis_around(frame.sky.up) * vec3(normalize(disc) * sqrt(1 - square(rise)), rise);
}

// Blurred over `angle`.
scattering look_up_clouds(vec3 direction, float angle)
{
    const float TEXEL_ANGLE = 2.8 / CLOUD_TABLE_SIDE;
    vec3 own = direction * basis_around(frame.sky.up);
    vec2 place = 0.5 + 0.5 * own.xy * inversesqrt(1 + abs(own.z));
    vec4 texel = above_horizon(direction, TEXEL_ANGLE) *
                 sample_level(CLOUDS.table, SAMPLER_CLAMP, vec3(place, 0), log2(angle / TEXEL_ANGLE));
    return scattering(texel.rgb * frame.ambient.intensity, vec3(1 - texel.a));
}

#endif
