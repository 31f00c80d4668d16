// Turns a card to face each view that draws it, and gives it the pictures baked from the nearest directions.
#include "shared/kit.h"

OCHRE_UNIFORMS
{
    impostor_uniforms impostor;
};

// How much of its height above the model's foot a shadow's card may lose, and still shade the ground.
const float SINKING_SHARE = 0.7;

// Keeps a card from sliding far along a level view.
const float LEAST_CLIMB = 0.2;

// How far a card leans from its ring to face the view, in radians. Its normals lean too, as those do that are seen.
const float MOST_CARD_LEAN = 0.35;

// The middle part of the way between two views, over which one fades into the other; and in how many steps.
const float FADE_SHARE = 0.5;
const float FADE_STEPS = 16;

// In model space, for a transform with no shear.
vec3 direction_to_view(mat4 world_from_mesh)
{
    mat3 axes = mat3(world_from_mesh);
    vec3 direction = has_flag(custom_view.flags, VIEW_ORTHOGRAPHIC)
                         ? -custom_view.forward
                         : custom_view.origin - world_from_mesh[3].xyz - axes * ochre_uniforms.impostor.center;
    vec3 squares = vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
    return normalize_or(direction * axes / squares, vec3(0, 0, 1));
}

// The card that a light sees crosses the camera's, and would shade half of it. Sliding it along the light, to behind
// the model, leaves its shadow where it was.
vec3 behind_model(vec3 position, vec3 to_light)
{
    float room = SINKING_SHARE * (position.y - ochre_uniforms.impostor.foot) / max(to_light.y, 1e-3);
    return position - to_light * clamp(room, 0.0, ochre_uniforms.impostor.radius);
}

// A card goes through the model's centre, so from above, the picture of its near side lies under the ground. Sliding
// that part towards the view brings it out, and leaves it where it was on the screen.
vec3 above_ground(vec3 position, vec3 to_view)
{
    float rise = (ochre_uniforms.impostor.foot - position.y) / max(to_view.y, LEAST_CLIMB);
    return position + to_view * clamp(rise, 0.0, ochre_uniforms.impostor.radius);
}

vec2 atlas_cells()
{
    return vec2(ochre_uniforms.impostor.views, ochre_uniforms.impostor.rings);
}

vec2 heading_of(vec3 direction)
{
    float level = length(direction.xz);
    return level > 1e-6 ? direction.xz / level : vec2(0, 1);
}

float pitch_of(vec3 direction)
{
    return atan(direction.y, length(direction.xz));
}

// The column and the ring, with fractions between the baked views. The column wraps round.
vec2 cell_towards(vec3 direction)
{
    vec2 heading = heading_of(direction);
    float ring = (pitch_of(direction) - ochre_uniforms.impostor.pitch) / ochre_uniforms.impostor.pitch_step;
    return vec2((atan(heading.x, heading.y) / (2 * PI) + 1) * atlas_cells().x, clamp(ring, 0.0, atlas_cells().y - 1));
}

float pitch_of_ring(float ring)
{
    return ochre_uniforms.impostor.pitch + ring * ochre_uniforms.impostor.pitch_step;
}

// Right, up and towards the view.
mat3 card_frame(vec2 heading, float pitch)
{
    vec3 right = vec3(heading.y, 0, -heading.x);
    vec3 normal = vec3(heading * cos(pitch), sin(pitch)).xzy;
    return mat3(right, cross(normal, right), normal);
}

// A card's UVs are of one view, and their whole parts say what share of the pixels show the next column and the next
// ring instead. So a fade costs no more samples. The noise is turned, or it would be that of a dissolve.
vec2 impostor_uv(vec2 uv, vec2 pixel)
{
    if (HAS(FEATURE_CASTERS)) return uv;
    vec2 shares = floor(uv) / FADE_STEPS;
    float noise = fract(0.5 + gradient_noise(in_picture(ivec2(pixel)).yx) + frame.jitter.x);
    bool turns = noise < shares.x;
    bool climbs = (turns ? noise / shares.x : (noise - shares.x) / (1 - shares.x)) < shares.y;
    return fract(uv + vec2(turns, climbs) / atlas_cells());
}

void ochre_move_vertex(inout ochre_vertex vertex)
{
    vec3 to_view = direction_to_view(vertex.world_from_mesh);
    vec2 between = cell_towards(to_view);
    // A shadow map's pattern would crawl as the map follows the camera, so a shadow takes the nearest view.
    vec2 steps =
        floor(between) * FADE_STEPS +
        (HAS(FEATURE_CASTERS) ? round(fract(between)) * FADE_STEPS
                              : round(clamp((fract(between) - 0.5) / FADE_SHARE + 0.5, 0.0, 1.0) * FADE_STEPS));
    vec2 cell = floor(steps / FADE_STEPS);
    float ring = steps.y / FADE_STEPS;

    float lean = clamp(pitch_of(to_view) - pitch_of_ring(ring), -MOST_CARD_LEAN, MOST_CARD_LEAN);
    mat3 card = card_frame(heading_of(to_view), pitch_of_ring(ring) + lean);
    vec4 lower = ochre_uniforms.impostor.crops[uint(ring)];
    vec4 upper = ochre_uniforms.impostor.crops[uint(ceil(ring))];
    vec2 place = mix(min(lower.xy, upper.xy), max(lower.zw, upper.zw), vertex.uv);
    vertex.normal = card[2];
    vertex.position = ochre_uniforms.impostor.center + ochre_uniforms.impostor.radius * (card * vec3(place, 0));
    vec2 wrapped = vec2(uint(cell.x) % ochre_uniforms.impostor.views, cell.y);
    vertex.uv = (wrapped + 0.5 + vec2(0.5, -0.5) * place) / atlas_cells() + (steps - cell * FADE_STEPS);

    vertex.position =
        HAS(FEATURE_CASTERS) ? behind_model(vertex.position, to_view) : above_ground(vertex.position, to_view);
    vec3 eye = ochre_uniforms.impostor.eye;
    if (ochre_uniforms.impostor.follows_cameras != 0)
        eye = HAS(FEATURE_CASTERS) ? frame.camera.origin : custom_view.origin;
    if (distance(vertex.world_from_mesh[3].xyz, eye) < ochre_uniforms.impostor.hidden_distance)
        vertex.position = ochre_uniforms.impostor.center;
}
