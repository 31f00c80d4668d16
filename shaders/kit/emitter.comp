#version 460
// Gives birth to an emitter's new particles, and moves all of them on by one step.
#include "lib/prelude.glsl"

#include "transparency/simulated_particles.glsl"

layout(local_size_x = PARTICLE_GROUP_SIZE) in;
ARGS(emitter_args);

// Evenly within an angle of +Z.
vec3 direction_in_cone(float cosine, vec2 random)
{
    float z = mix(1, cosine, random.x);
    return vec3(sqrt(saturate(1 - z * z)) * vec2(cos(2 * PI * random.y), sin(2 * PI * random.y)), z);
}

vec3 point_in_shape(vec3 random)
{
    if (args.shape == EMITTER_BOX) return 2 * random - 1;
    if (args.shape == EMITTER_DISC) return sqrt(random.z) * direction_in_cone(0, vec2(1, random.y)).xzy;
    return pow(random.z, 1.0 / 3) * direction_in_cone(-1, random.xy);
}

simulated_particle give_birth(uint key, float seconds_ago)
{
    vec4 where = random_numbers(key, 0);
    vec4 how = random_numbers(key, 1);
    vec3 heading =
        basis_around(normalize_or(args.velocity, vec3(0, 1, 0))) * direction_in_cone(cos(args.spread), how.xy);
    simulated_particle born;
    born.position = args.position - seconds_ago * args.emitter_velocity + args.extent * point_in_shape(where.xyz);
    born.velocity = heading * length(args.velocity) * (1 - args.speed_variation * how.z);
    born.age = 0;
    born.lifetime = args.lifetime * (1 - args.lifetime_variation * where.w);
    return born;
}

// The exact solution of v' = gravity - damping v. Where it would cancel, its series takes over.
void advance(inout simulated_particle one, float seconds)
{
    float decay = args.damping * seconds;
    float fall = decay < 0.1 ? 0.5 - decay * (1.0 / 6 - decay * (1.0 / 24 - decay / 120))
                             : (1 - (1 - exp(-decay)) / decay) / decay;
    float coast = 1 - decay * fall;
    one.position += seconds * (coast * one.velocity + fall * seconds * args.gravity);
    one.velocity += coast * seconds * (args.gravity - args.damping * one.velocity);
    one.age += seconds;
}

void advance_group(uint group)
{
    uint index = group * PARTICLE_GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= args.count) return;
    uint slot = ring_slot(args.ring, index);
    uint younger = args.count - 1 - index;
    float seconds = args.seconds;
    simulated_particle one;
    if (younger < args.birth_count) {
        seconds = args.newest_age + float(younger) * args.birth_interval;
        one = give_birth(args.newest_key - younger, seconds);
    } else {
        one = args.ring.simulated_particles.at[slot];
        if (one.age >= one.lifetime) return;
        if (args.is_shift != 0) one.position += args.position;
    }
    advance(one, seconds);
    args.ring.simulated_particles.at[slot] = one;
}

void main()
{
    RUN_JOBS((args.count + PARTICLE_GROUP_SIZE - 1) / PARTICLE_GROUP_SIZE, advance_group);
}
