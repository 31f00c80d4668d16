// The atmosphere as the first camera sees it, tabulated by direction (after Hillaire, 2020). Rows crowd towards the
// horizon, and above it they span only the air, so that the limb is as sharp from afar.
#ifndef SKY_TABLE_GLSL
#define SKY_TABLE_GLSL

#include "lighting/atmosphere.glsl"

const float HORIZON_ROW = (SKY_TABLE_HEIGHT - 1) / 2.0;
const float ROWS_A_SIDE = SKY_TABLE_HEIGHT / 2 - 1;

// From the nadir: to the horizon, and to the edge of the air.
vec2 limb_angles()
{
    float altitude = eye_altitude(vec3(0));
    float top = altitude > AIR_TOP ? asin((ATMOSPHERE.radius + AIR_TOP) / (ATMOSPHERE.radius + altitude)) : PI;
    return vec2(atan(ATMOSPHERE.radius, sqrt(excess_at(altitude))), top);
}

// Level, and on the sun's side.
vec3 sun_bearing()
{
    return normalize_or(cross(cross(frame.sky.up, frame.sky.to_sun), frame.sky.up), basis_around(frame.sky.up)[0]);
}

vec3 table_direction(uvec2 texel)
{
    vec2 limb = limb_angles();
    float rows = float(texel.y) - HORIZON_ROW;
    float angle = limb.x + square((abs(rows) - 0.5) / ROWS_A_SIDE) * (rows < 0 ? -limb.x : limb.y - limb.x);
    float cosine = 1 - 2 * float(texel.x) / (SKY_TABLE_WIDTH - 1);
    vec3 level = cosine * sun_bearing() + sqrt(saturate(1 - square(cosine))) * cross(frame.sky.up, sun_bearing());
    return normalize(sin(angle) * level - cos(angle) * frame.sky.up);
}

// A pixel that the horizon crosses blends the two middle rows.
air_path look_up_air(vec3 direction, float pixel_angle)
{
    vec2 limb = limb_angles();
    float sine = length(cross(direction, frame.sky.up));
    float above = atan(sine, -dot(direction, frame.sky.up)) - limb.x;
    float share = max(abs(above) - pixel_angle / 2, 0) / (above < 0 ? limb.x : limb.y - limb.x);
    if (above > 0 && share > 1 && limb.y < PI) return CLEAR_PATH;
    float row = HORIZON_ROW + clamp(above / pixel_angle, -0.5, 0.5) + sign(above) * sqrt(share) * ROWS_A_SIDE;
    float column = (0.5 - 0.5 * dot(direction, sun_bearing()) / max(sine, 1e-6)) * (SKY_TABLE_WIDTH - 1);
    vec2 place = (vec2(column, row) + 0.5) / vec2(SKY_TABLE_WIDTH, SKY_TABLE_HEIGHT);
    return air_path(sample_level(ATMOSPHERE.table, SAMPLER_CLAMP, vec3(place, 0), 0).rgb,
                    sample_level(ATMOSPHERE.table, SAMPLER_CLAMP, vec3(place, 1), 0).rgb,
                    sample_level(ATMOSPHERE.table, SAMPLER_CLAMP, vec3(place, 2), 0).rgb);
}

#endif
