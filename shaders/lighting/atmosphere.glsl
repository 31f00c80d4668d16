// Sunlight scattered by a planet's air (Nishita et al., 1993). Lengths are in heights of the atmosphere.
#ifndef ATMOSPHERE_GLSL
#define ATMOSPHERE_GLSL

#define ATMOSPHERE frame.sky.atmosphere

// Over these the air and the haze thin by e: Earth's 8 and 1.2 km.
const vec2 SCALE_HEIGHTS = vec2(8.0, 1.2) / 60;
// Above this nothing is left to see, even along the limb.
const float AIR_TOP = 1.5;
const float LOWEST_EYE = 1e-5;
const float ENDLESS = 1e30;
const float SKY_STEPS = 48;

// What lies along a line of sight, for a sun of 1.
struct air_path {
    vec3 light;
    vec3 glare; // scattered by haze, before its phase function, which is too sharp for a table
    vec3 through;
};

const air_path CLEAR_PATH = air_path(vec3(0), vec3(0), vec3(1));

// A line through the air, by its start's place from the planet's centre.
struct air_ray {
    float excess;     // the square of that place, less the square of the planet's radius
    float along;      // the place along the line
    float sunward;    // and towards the sun
    float sun_cosine; // between the line and the sun
};

bool has_atmosphere()
{
    return ATMOSPHERE.heights_a_unit > 0;
}

// `position` is from the first camera's origin, in world units.
float eye_altitude(vec3 position)
{
    return max(ATMOSPHERE.altitude + dot(position, frame.sky.up) * ATMOSPHERE.heights_a_unit, LOWEST_EYE);
}

// An excess keeps a low altitude precise, where a distance from the centre would round it away.
float excess_at(float altitude)
{
    return altitude * (2 * ATMOSPHERE.radius + altitude);
}

// Below the ground, the air is as it is at the ground.
float altitude_at(float excess)
{
    excess = max(excess, 0);
    return excess / (sqrt(square(ATMOSPHERE.radius) + excess) + ATMOSPHERE.radius);
}

air_ray advance(air_ray line, float distance)
{
    return air_ray(line.excess + distance * (2 * line.along + distance), line.along + distance,
                   line.sunward + distance * line.sun_cosine, line.sun_cosine);
}

vec2 densities_at(float altitude)
{
    return exp(-altitude / SCALE_HEIGHTS);
}

// The air and the haze on the way to space, as lengths at the ground's density. This is Chapman's function for a large
// planet, with the fit to exp(x * x) * erfc(x) of Ren and MacKenzie, 2007.
vec2 columns_towards(float altitude, float cosine)
{
    const float FIT = 2.911;
    float radius = ATMOSPHERE.radius + altitude;
    vec2 level = sqrt(radius) * sqrt(PI / 2 / SCALE_HEIGHTS);
    vec2 slope = level * abs(cosine);
    vec2 rising = densities_at(altitude) * FIT / ((FIT - 1) * slope + sqrt(slope * slope + FIT * FIT));
    if (cosine >= 0) return SCALE_HEIGHTS * level * rising;
    // A line that falls has all of the level line through its lowest point, but for what lies behind it.
    vec2 lowest = densities_at(altitude_at(excess_at(altitude) - square(radius * cosine)));
    return SCALE_HEIGHTS * level * (2 * lowest - rising);
}

vec3 optical_depth(vec2 columns)
{
    return columns.x * ATMOSPHERE.extinction + columns.y * ATMOSPHERE.mie;
}

// The share of the sun that reaches a point; `cosine` is of its angle from the zenith there.
vec3 sunlight_at(float altitude, float cosine)
{
    const float PENUMBRA_RADIANS = 0.01;
    float above_horizon = cosine + sqrt(excess_at(altitude)) / (ATMOSPHERE.radius + altitude);
    return saturate(0.5 + above_horizon / PENUMBRA_RADIANS) * exp(-optical_depth(columns_towards(altitude, cosine)));
}

// Light that has been scattered before, taken to be the same from all sides. It lasts a little past sunset.
vec3 skylight_at(float cosine)
{
    const float DUSK_COSINE = -0.2;
    const float DAY_COSINE = 0.22;
    return ATMOSPHERE.skylight * square(smoothstep(DUSK_COSINE, DAY_COSINE, cosine));
}

float rayleigh_phase(float cosine)
{
    return 3 / (16 * PI) * (1 + square(cosine));
}

// Cornette and Shanks, 1992.
float mie_phase(float cosine)
{
    float squared = square(ATMOSPHERE.forward);
    float nearness = inversesqrt(1 + squared - 2 * ATMOSPHERE.forward * cosine);
    return 2 * rayleigh_phase(cosine) * (1 - squared) / (2 + squared) * nearness * square(nearness);
}

// The mean of exp(-x) from 0 to `depth`.
vec3 mean_decay(vec3 depth)
{
    return mix((1 - exp(-depth)) / depth, 1 - depth / 2, lessThan(depth, vec3(0.01)));
}

// Takes the altitude to change evenly, and then integrates the densities and the dimming within the stretch exactly.
void add_stretch(air_ray line, float length, inout air_path path)
{
    air_ray middle = advance(line, length / 2);
    float altitude = altitude_at(middle.excess);
    float climb = abs(altitude_at(advance(line, length).excess) - altitude_at(line.excess));
    vec2 columns = length * densities_at(max(altitude - climb / 2, 0)) * mean_decay(vec3(climb / SCALE_HEIGHTS, 0)).xy;
    vec3 depth = optical_depth(columns);
    vec3 seen = path.through * mean_decay(depth);

    float cosine = middle.sunward / (ATMOSPHERE.radius + altitude);
    vec3 sunlight = sunlight_at(altitude, cosine);
    vec3 by_air = columns.x * ATMOSPHERE.rayleigh;
    float by_haze = columns.y * ATMOSPHERE.mie;
    path.light +=
        seen * (by_air * rayleigh_phase(line.sun_cosine) * sunlight + (by_air + by_haze) * skylight_at(cosine));
    path.glare += seen * by_haze * sunlight;
    path.through *= exp(-depth);
}

// The count of steps need not be whole: the last is shorter, so that no seam shows where it changes.
air_path scatter(air_ray line, float length, float steps)
{
    air_path path = CLEAR_PATH;
    for (float done = 0; done < steps; done++)
        add_stretch(advance(line, length * done / steps), length * min(steps - done, 1) / steps, path);
    float scale = frame.sky.air * ATMOSPHERE.intensity;
    return air_path(scale * path.light, scale * path.glare, mix(vec3(1), path.through, frame.sky.air));
}

// Starts a line of sight where it is first in the air, and returns how far from the eye that is.
float enter_air(float altitude, vec3 direction, out air_ray line)
{
    vec3 eye = (ATMOSPHERE.radius + altitude) * frame.sky.up;
    line =
        air_ray(excess_at(altitude), dot(eye, direction), dot(eye, frame.sky.to_sun), dot(direction, frame.sky.to_sun));
    if (altitude <= AIR_TOP) return 0;
    vec3 aside = cross(eye, direction);
    float half_chord_squared = square(ATMOSPHERE.radius + AIR_TOP) - dot(aside, aside);
    if (line.along > 0 || half_chord_squared <= 0) return ENDLESS;
    float gap = -line.along - sqrt(half_chord_squared);
    line =
        air_ray(excess_at(AIR_TOP), -sqrt(half_chord_squared), line.sunward + gap * line.sun_cosine, line.sun_cosine);
    return gap;
}

float distance_to_space(air_ray line)
{
    return sqrt(max(square(line.along) + excess_at(AIR_TOP) - line.excess, 0)) - line.along;
}

bool meets_ground(air_ray line)
{
    return line.along < 0 && square(line.along) > line.excess;
}

air_path scatter_to_ground(air_ray line, float steps)
{
    float length = line.excess / (sqrt(max(square(line.along) - line.excess, 0)) - line.along);
    air_path path = scatter(line, length, steps);
    float cosine = advance(line, length).sunward / ATMOSPHERE.radius;
    vec3 direct = mix(vec3(1), sunlight_at(0, cosine), frame.sky.air) * max(cosine, 0) / PI;
    path.light += path.through * frame.sky.ground * (direct + frame.sky.air * skylight_at(cosine));
    path.through = vec3(0);
    return path;
}

// Up to a surface `distance` away. The planet hides only what lies in space beyond it, so terrain may dip below it.
air_path air_towards(float altitude, vec3 direction, float distance, float steps_a_height, float most_steps)
{
    air_ray line;
    distance -= enter_air(altitude, direction, line);
    if (distance <= 0) return CLEAR_PATH;
    float to_space = distance_to_space(line);
    if (distance > to_space && meets_ground(line)) return scatter_to_ground(line, most_steps);
    float length = min(distance, to_space);
    return scatter(line, length, clamp(length * steps_a_height, 1, most_steps));
}

vec3 radiance_without_glow(air_path path, vec3 direction)
{
    return frame.sky.sunlight * (path.light + path.glare * mie_phase(dot(direction, frame.sky.to_sun))) +
           ATMOSPHERE.night * (1 - path.through);
}

// In front of a surface, which at night fades into the colour of the horizon.
vec3 radiance_of(air_path path, vec3 direction)
{
    return radiance_without_glow(path, direction) + frame.sky.night.glow * (1 - path.through);
}

#endif
