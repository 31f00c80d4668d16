#version 460
// Turns each particle into a sprite on the screen, and counts each group's sprites in each macrotile.
#include "lib/prelude.glsl"

#include "lib/view.glsl"
#include "transparency/simulated_particles.glsl"

#include "transparency/particle_light.glsl"

layout(local_size_x = PARTICLE_GROUP_SIZE) in;
ARGS(particles_args);

#include "transparency/macrotiles.glsl"

// A smaller sprite would flicker between pixel centres, so it is widened and made fainter.
const float LEAST_SIDE_PIXELS = 2;

shared uint counts[MAX_MACROTILES];

#define RUN args.runs.at[run]

// The first sprite of the run that holds this one, and the run's index.
uvec2 find_run(uint index)
{
    uint first_turn = CAMERA * args.run_count;
    uint turn = 0;
    for (int bit = findMSB(args.run_count - 1); bit >= 0; bit--) {
        uint later = min(turn + (1u << bit), args.run_count - 1);
        if (args.order.at[first_turn + later].x <= index) turn = later;
    }
    return args.order.at[first_turn + turn];
}

void follow_keys(uint run, float life, out float size, out vec4 color)
{
    uint next = 0;
    while (next + 1 < RUN.key_count && RUN.keys[next].at < life)
        next++;
    life_key from = RUN.keys[max(next, 1) - 1];
    life_key to = RUN.keys[next];
    float share = to.at > from.at ? saturate((life - from.at) / (to.at - from.at)) : 1;
    size = mix(from.size, to.size, share);
    color = mix(from.color, to.color, share);
}

// A pixel's width over its height.
float pixel_aspect(view seen)
{
    return length(seen.step_x / seen.pixel_size);
}

// Lays the particle along its motion across the line of sight.
void stretch(view seen, vec3 travel, inout particle one)
{
    vec3 position = one.position - seen.origin;
    if (!has_flag(seen.flags, VIEW_ORTHOGRAPHIC))
        travel -= position * dot(travel, seen.forward) / dot(position, seen.forward);
    vec2 across = vec2(dot(travel, seen.step_x) / pixel_aspect(seen), -dot(travel, seen.step_y)) / seen.pixel_size;
    one.size.x += length(across);
    one.rotation = across == vec2(0) ? 0 : atan(across.y, across.x);
}

particle particle_of_emitter(view seen, uint run, uint index)
{
    uint slot = ring_slot(RUN.ring, index);
    simulated_particle state = simulated_particle_reader(RUN.ring.simulated_particles).at[slot];
    vec4 random = random_numbers(RUN.seed + slot, 2);
    float life = state.age / state.lifetime;
    float size;
    particle one;
    follow_keys(run, life, size, one.color);
    if (!(state.age < state.lifetime)) one.color.a = 0;
    one.position = state.position + RUN.offset;
    one.size = vec2(size * (1 - RUN.size_variation * random.x));
    one.rotation = RUN.rotation * (2 * random.y - 1) + RUN.spin * (2 * random.z - 1) * state.age;
    if (RUN.stretch > 0) stretch(seen, RUN.stretch * state.velocity, one);

    vec2 grid = vec2(RUN.grid);
    float picture = floor(min(life, 0.9999) * grid.x * grid.y);
    float row = floor((picture + 0.5) / grid.x);
    one.region = (vec2(picture - row * grid.x, row).xyxy + vec4(0, 0, 1, 1)) / grid.xyxy;
    return one;
}

// Fog takes an additive particle's light and a multiplying one's effect, and puts its own light only on one that
// covers. Volumetric fog differs across a sprite, and is left to blending.
uvec4 sprite_colors(view seen, vec3 position, vec4 color, uint blend, float level)
{
    vec3 to_eye = has_flag(seen.flags, VIEW_ORTHOGRAPHIC) ? -seen.forward : -normalize(position);
    scattering air = haze_before(seen, position + seen.offset, to_eye);
    vec3 haze = blend == PARTICLES_ALPHA ? storable(air.light * frame.exposure) : vec3(0);
    if (blend == PARTICLES_MULTIPLY)
        color.a *= largest(air.through);
    else
        color.rgb *= air.through * frame.exposure;
    color.rgb = storable(color.rgb);
    return uvec4(packHalf2x16(color.rg), packHalf2x16(color.ba), packHalf2x16(haze.rg),
                 packHalf2x16(vec2(haze.b, level)));
}

// Returns the sprite's box.
uvec2 place_sprite(view seen, uint index, uint run, particle one)
{
    vec3 position = one.position - seen.origin;
    float distance = dot(position, seen.forward);
    if (!(one.color.a > 0 && min(one.size.x, one.size.y) > 0 && distance > -seen.planes[4].w &&
          distance < seen.far_distance) ||
        is_ignored(RUN.layer, seen.ignored_layers))
        return NO_BOX;

    vec4 clip = clip_position(seen, position);
    vec2 center = clip.xy / clip.w + 0.5 * vec2(seen.size);
    // Particles are filtered already, and a still one must leave the same trace in every frame.
    if (has_flag(MODE, PARTICLES_LEAVE_TRACES)) center -= frame.jitter;
    vec2 true_sides = one.size / pixel_size_at(seen, distance);
    vec2 sides = max(true_sides, LEAST_SIDE_PIXELS);
    vec2 right = one.rotation == 0 ? vec2(1, 0) : vec2(cos(one.rotation), -sin(one.rotation));
    vec2 down = vec2(-right.y, right.x);
    bool is_textured = has_flag(RUN.look, LOOK_TEXTURED);
    vec2 along = 0.5 * sides.x * abs(right);
    vec2 across = 0.5 * sides.y * abs(down);
    vec2 pixel_sides = vec2(pixel_aspect(seen), 1);
    vec2 reach = (is_textured ? along + across : sqrt(along * along + across * across)) / pixel_sides;
    vec2 first = ceil(center - reach - 0.5);
    vec2 last = floor(center + reach - 0.5);
    vec2 edge = vec2(seen.size - 1);
    if (!all(lessThanEqual(first, edge)) || !all(greaterThanEqual(last, vec2(0)))) return NO_BOX;

    if (has_flag(MODE, PARTICLES_LIT) && RUN.is_lit != 0)
        one.color.rgb *=
            particle_light(seen, CAMERA, RUN.layer, position, min(one.size.x, one.size.y) / 2, RUN.forward);
    if (HAS(FEATURE_WANTS_TILES)) return NO_BOX;

    vec4 region = one.region == vec4(0) ? vec4(0, 0, 1, 1) : one.region;
    vec2 texels_a_pixel = abs(region.zw - region.xy) * RUN.texture_size / sides;
    float level = log2(max(max(texels_a_pixel.x, texels_a_pixel.y), 1));
    one.color.a = min(one.color.a, 1) * (true_sides.x / sides.x) * (true_sides.y / sides.y);
    args.sprites.at[FIRST_SPRITE + index] =
        sprite(vec4(center, distance, RUN.hardness), 2 * vec4(right / sides.x, down / sides.y) * pixel_sides.xyxy,
               sprite_colors(seen, position, one.color, bitfieldExtract(RUN.look, int(LOOK_BLEND_SHIFT), 2), level),
               uvec4(packUnorm2x16(region.xy), packUnorm2x16(region.zw), RUN.look, 0));
    return pack_box(uvec2(max(first, 0)), uvec2(min(last, edge)));
}

uvec2 place_particle(uint index)
{
    view seen = camera_of(CAMERA);
    uvec2 found = find_run(index);
    uint run = found.y;
    particle one;
    if (RUN.ring.capacity == 0)
        one = args.listed.at[RUN.first_listed + index - found.x];
    else
        one = particle_of_emitter(seen, run, index - found.x);
    return place_sprite(seen, index, run, one);
}

void place_group(uint group)
{
    uint lane = gl_LocalInvocationIndex;
    uint index = group * PARTICLE_GROUP_SIZE + lane;
    uvec2 box = index < args.count ? place_particle(index) : NO_BOX;
    if (HAS(FEATURE_WANTS_TILES)) return;
    args.boxes.at[FIRST_SPRITE + index] = box;
    if (args.capacity == 0) return;

    if (index == 0) args.macrotiles.at[FIRST_MACROTILE + args.macrotile_count] = uvec2(0);
    for (uint macrotile = lane; macrotile < args.macrotile_count; macrotile += PARTICLE_GROUP_SIZE)
        counts[macrotile] = 0;
    barrier();
    FOR_EACH_MACROTILE(place, box) atomicAdd(counts[macrotile_number(place)], 1);
    barrier();
    for (uint macrotile = lane; macrotile < args.macrotile_count; macrotile += PARTICLE_GROUP_SIZE)
        args.starts.at[first_start(macrotile) + group] = counts[macrotile];
}

void main()
{
    RUN_JOBS(args.group_count, place_group);
}
