#version 460
// Starts a wave's paths at their cameras.
#include "lib/prelude.glsl"

#include "rays/paths.glsl"

void start_paths(uint group)
{
    uint path = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    path_name name = name_of(path);
    bool exists = path < args.pixel_count * args.sample_count && is_inside(frame.camera, name.pixel.xy);
    if (exists) {
        vec2 lens = random_pair(name, PAIR_LENS);
        lens = SETTINGS.aperture * sqrt(lens.x) * vec2(cos(2 * PI * lens.y), sin(2 * PI * lens.y));
        // Where all pixels are summed, one pattern for all of them finds the energy of a highlight better.
        bool is_meter = SETTINGS.is_meter != 0;
        vec2 inside = sample_pair(is_meter ? 0 : name.seed, name.sample_number, PAIR_PIXEL);
        traced_ray first =
            camera_ray(camera_of(name.pixel.z), vec2(name.pixel.xy) + inside, lens, SETTINGS.focus_distance);
        first.flags = (is_meter ? 0 : RAY_CULLS) |
                      (name.seed + bitfieldReverse(name.sample_number)) >> RAY_SEED_SHIFT << RAY_SEED_SHIFT;
        args.rays.at[2 * path] = first;
    }
    enqueue(args.next_queue, args.next_counts, exists, 2 * path);
}

void main()
{
    RUN_JOBS((args.pixel_count * args.sample_count + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, start_paths);
}
