#version 460
// Puts each world's cameras and lights where their poses say, and looks up its environment.
#include "worlds/world_jobs.glsl"

ARGS(world_args);

#include "worlds/poses.glsl"

void place_camera(uint place, uint world, uint slot)
{
    uint stored = world * TABLES.camera_count + slot;
    world_camera camera = TABLES.cameras.at[stored];
    mat4x3 pose = pose_of(world, camera.pose);
    mat3 turn = turn_of(pose);
    camera.origin = pose * vec4(camera.origin, 1);
    camera.right = turn * camera.right;
    camera.down = turn * camera.down;
    camera.forward = turn * camera.forward;
    if (turn == mat3(0)) camera.lens = LENS_BLIND;
    TABLES.placed_cameras.at[place * TABLES.camera_count + slot] = camera;
    if (!HAS(WORLDS_MOTION)) return;
    world_camera past = TABLES.past_cameras.at[stored];
    TABLES.previous_cameras.at[place * TABLES.camera_count + slot] = past.forward == vec3(0) ? camera : past;
    TABLES.past_cameras.at[stored] = camera;
}

// The Z axis leads, and the others are made square to it. So a simulator that gives a light only a direction need write
// only that column.
mat3 aim_of(mat4x3 pose)
{
    vec3 z = normalize_or(pose[2], vec3(0));
    if (z == vec3(0)) return mat3(0);
    vec3 own_x = normalize_or(pose[0], vec3(0));
    vec3 y = length(cross(z, own_x)) > 1e-3 ? normalize(cross(z, own_x)) : basis_around(z)[1];
    return mat3(cross(y, z), determinant(mat3(pose)) < 0 ? -y : y, z);
}

world_light placed_light(uint world, world_light light)
{
    mat4x3 pose = pose_of(world, light.pose);
    mat3 turn = aim_of(pose);
    move_light(light.local, turn, pose * vec4(light.local.position, 1));
    if (turn == mat3(0)) light.local.color = vec3(0);
    return light;
}

// The inverse of to_panorama.
world_light sun_of(world_panorama panorama, world_environment environment)
{
    vec2 turn = environment.rotation;
    vec3 own = panorama.sun_direction;
    vec3 direction = vec3(turn.x * own.x + turn.y * own.z, own.y, turn.x * own.z - turn.y * own.x);
    if (environment.is_z_up != 0) direction = vec3(direction.x, -direction.z, direction.y);
    local_light local = local_light(vec3(0), 0, panorama.sun_color * environment.intensity, 0, vec4(direction, 0),
                                    vec3(0), 0, 0, 0, 0, 0);
    return world_light(local, NO_POSE, 1, 0, 0);
}

void place_lights(uint place, uint world)
{
    world_environment environment = TABLES.environments.at[world];
    world_panorama panorama = TABLES.panoramas.at[uint(environment.panorama)];
    ambient_light ambient = ambient_light(environment.ambient, 0, 0, 0, vec2(1, 0), 0, 0, uvec2(0));
    world_light_pointer placed = ELEMENT(world_light, TABLES.placed_lights, place * (TABLES.light_count + 1));
    uint count = 0;
    if (panorama.handle == environment.panorama) {
        ambient = panorama.ambient;
        ambient.intensity *= environment.intensity;
        ambient.rotation = environment.rotation;
        placed.at[0] = sun_of(panorama, environment);
        count = uint(largest(panorama.sun_color) * environment.intensity > 0);
    }
    for (uint slot = 0; slot < TABLES.light_count; slot++) {
        world_light light = placed_light(world, TABLES.lights.at[world * TABLES.light_count + slot]);
        if (largest(light.local.color) > 0) placed.at[count++] = light;
    }
    world_panorama backdrop = TABLES.panoramas.at[uint(environment.backdrop)];
    bool shows_backdrop = environment.is_shown == 0 && backdrop.handle == environment.backdrop;
    ambient_light shown = ambient;
    if (shows_backdrop) {
        shown = backdrop.ambient;
        shown.rotation = environment.rotation;
    }
    TABLES.placed_environments.at[place] =
        placed_environment(ambient, shown, environment.background, environment.exposure,
                           environment.is_shown | uint(shows_backdrop), environment.is_z_up, count);
}

void main()
{
    uint place = THREAD_JOB / TABLES.camera_count;
    uint slot = THREAD_JOB % TABLES.camera_count;
    if (place >= TABLES.world_count) return;
    uint world = TABLES.selection.at[place];
    place_camera(place, world, slot);
    if (slot == 0) place_lights(place, world);
}
