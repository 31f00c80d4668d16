#version 460
// Turns what a wave's rays have found into the samples of their texels, and blends it into their cells.
#include "lib/prelude.glsl"

#include "live/bounces.glsl"

vec3 light_of(uint number, bounce one)
{
    vec3 light = unpack_halves(one.light).rgb;
    if (has_flag(one.flags, BOUNCE_SHADOWED) && MEMORY.hits.at[number].draw == NO_DRAW)
        light += unpack_halves(one.pending).rgb * unpack_halves(MEMORY.hits.at[number].through).rgb;
    return light;
}

// A ray that escapes stands for the environment over its whole lobe, and for how its own direction differs from that.
// Where all rays escape the differences cancel, and would only be noise.
vec4 enclosure_of(vec3 light, bounce one, float openness)
{
    if (!has_flag(one.flags, BOUNCE_ESCAPED)) return vec4(light, 0);
    return vec4((light - unpack_halves(one.pending).rgb) * (1 - smoothstep(0.85, 0.99, openness)), 1);
}

vec3 slope_of(vec3 light, bounce one)
{
    return luminance(light) * MOST_LEAN * unpackSnorm4x8(one.flags).xyz;
}

float openness_before(uint image, ivec3 texel)
{
    return image != 0 ? texelFetch(textures[image], texel, 0).a : 0;
}

vec4 bounded(vec4 value)
{
    return clamp(value, -HALF_MAX, HALF_MAX);
}

// The slopes have the distance that the ray went in alpha, negated if either ray met something that moves. A gloss
// sample that did not escape has its own, always negated.
void finish_texel(uint number)
{
    ivec3 texel = ivec3(texel_of(number), 0);
    if (any(greaterThanEqual(texel.xy, live_size(args.results.stride)))) return;
    bounce matte = MEMORY.bounces.at[number];
    if (!has_flag(matte.flags, BOUNCE_IS_CAST)) return;
    float depth = texelFetch(textures[args.gbuffer.depth], texel * int(args.results.stride), 0).r;
    float distance = distance_at_depth(frame.camera, depth);
    float view_height = pixel_size_at(frame.camera, distance) * float(frame.picture_size.y);

    vec3 light = light_of(number, matte);
    float openness = openness_before(args.previous.matte, texel);
    vec4 enclosure = enclosure_of(light, matte, openness);
    vec3 slope = slope_of(light, matte) * (1 - openness * enclosure.a);
    if (MEMORY.kind_count > BOUNCE_GLOW) {
        uint glow_number = number + BOUNCE_GLOW * args.texel_count;
        bounce glow = MEMORY.bounces.at[glow_number];
        light = has_flag(glow.flags, BOUNCE_IS_CAST) ? light_of(glow_number, glow) : vec3(0);
        enclosure.rgb += light;
        slope += slope_of(light, glow);
    }
    imageStore(images[args.results.matte], texel, bounded(enclosure));
    bounce gloss = MEMORY.bounces.at[number + BOUNCE_GLOSS * args.texel_count];
    float went = (uintBitsToFloat(matte.way) / view_height + 1e-4) *
                 (has_flag(matte.flags | gloss.flags, BOUNCE_MET_MOVER) ? -1 : 1);
    imageStore(images[args.results.slopes], texel, bounded(vec4(slope, went)));

    if (has_flag(gloss.flags, BOUNCE_IS_CAST)) {
        light = light_of(number + BOUNCE_GLOSS * args.texel_count, gloss);
        enclosure = enclosure_of(light, gloss, openness_before(args.previous.gloss, texel));
        // A sharp lobe differs from its own rays only by the detail that the pixels have for themselves.
        if (enclosure.a != 0) enclosure.rgb *= smoothstep(0.05, 0.15, unpack_halves(gloss.pending).a);
        if (enclosure.a == 0) enclosure.a = -uintBitsToFloat(gloss.way) / view_height;
    }
    imageStore(images[args.results.gloss], texel, bounded(enclosure));
}

void finish_cell(uint index)
{
    uint slot = MEMORY.cell_list.at[1 + index];
    vec4 before = frame.cache.cells.at[slot].light;
    float age = min(frame.cache.cells.at[slot].age + 1, args.most_cell_age);
    vec4 sum = vec4(0);
    uint count = rays_a_cell();
    uint number = first_cell_ray() + index * count;
    for (uint end = number + count; number < end; number++) {
        bounce one = MEMORY.bounces.at[number];
        sum += enclosure_of(light_of(number, one), one, before.a);
    }
    sum.rgb /= max(frame.exposure, 1e-30);
    frame.cache.cells.at[slot].light = mix(before, sum / float(count), 1 / age);
    frame.cache.cells.at[slot].age = age;
}

void finish_jobs(uint group)
{
    uint job = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    if (job < args.texel_count) {
        if (args.results.matte != 0) finish_texel(job);
    } else if (job - args.texel_count < cell_count()) {
        finish_cell(job - args.texel_count);
    }
}

void main()
{
    RUN_JOBS((args.texel_count + cell_count() + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, finish_jobs);
}
