// Turns a card to face each view that draws it, and gives it the picture that was baked from the nearest direction.
#include "shared/kit.h"

OCHRE_UNIFORMS
{
    impostor_uniforms impostor;
};

// How much of its height above the model's foot a shadow's card may lose, and still shade the ground.
const float SINKING_SHARE = 0.7;

// Keeps a card from sliding far along a level view.
const float LEAST_CLIMB = 0.2;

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

void ochre_move_vertex(inout ochre_vertex vertex)
{
    vec3 to_view = direction_to_view(vertex.world_from_mesh);
    float level = length(to_view.xz);
    vec2 heading = level > 1e-6 ? to_view.xz / level : vec2(0, 1);
    vec2 cells = vec2(ochre_uniforms.impostor.views, ochre_uniforms.impostor.rings);
    float column = round(atan(heading.x, heading.y) / (2 * PI) * cells.x);
    column += column < 0 ? cells.x : 0;
    float ring = (atan(to_view.y, level) - ochre_uniforms.impostor.pitch) / ochre_uniforms.impostor.pitch_step;
    ring = clamp(round(ring), 0.0, cells.y - 1);

    float pitch = ochre_uniforms.impostor.pitch + ring * ochre_uniforms.impostor.pitch_step;
    vec3 right = vec3(heading.y, 0, -heading.x);
    vertex.normal = vec3(heading * cos(pitch), sin(pitch)).xzy;
    vec4 crop = ochre_uniforms.impostor.crops[uint(ring)];
    vec2 place = mix(crop.xy, crop.zw, vertex.uv);
    vec3 offset = ochre_uniforms.impostor.radius * (place.x * right + place.y * cross(vertex.normal, right));
    vertex.position = ochre_uniforms.impostor.center + offset;
    vertex.uv = (vec2(min(column, cells.x - 1), ring) + 0.5 + vec2(0.5, -0.5) * place) / cells;

    vertex.position =
        HAS(FEATURE_CASTERS) ? behind_model(vertex.position, to_view) : above_ground(vertex.position, to_view);
    vec3 eye = ochre_uniforms.impostor.eye;
    if (ochre_uniforms.impostor.follows_cameras != 0)
        eye = HAS(FEATURE_CASTERS) ? frame.camera.origin : custom_view.origin;
    if (distance(vertex.world_from_mesh[3].xyz, eye) < ochre_uniforms.impostor.hidden_distance)
        vertex.position = ochre_uniforms.impostor.center;
}
