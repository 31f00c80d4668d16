/* Animations: each channel's keys, checked and handed to the builder. */
#include "formats/gltf/accessors.h"
#include "formats/gltf/json.h"

#include <string.h>

static bool check_times(gltf_reader *reader, const json_t *sampler, gltf_accessor *input)
{
    if (input->count == 0 || input->width > 1)
        return LOAD_DEFECT(reader->load, CHANNEL_LEFT_OUT, sampler, "input", "%s",
                           input->count ? "must be scalars" : "has no keys");
    const float *times = gltf_all_floats(reader, &reader->builder->contents->arena, input, CHANNEL_LEFT_OUT);
    if (!times) return false;
    for (uint32_t i = 1; i < input->count; i++)
        if (times[i] < times[i - 1])
            return LOAD_DEFECT(reader->load, CHANNEL_LEFT_OUT, sampler, "input",
                               "key %u, at %g s, is earlier than the one before", i, times[i]);
    input->times = key_times_of(times, input->count);
    return true;
}

static const key_times *read_times(gltf_reader *reader, const json_t *sampler)
{
    gltf_accessor *input = gltf_accessor_of(reader, sampler, "input", 1, CHANNEL_LEFT_OUT);
    if (!input) return NULL;
    if (!input->times.seconds && !input->unfit_for_times) input->unfit_for_times = !check_times(reader, sampler, input);
    return input->unfit_for_times ? NULL : &input->times;
}

static void check_rotations(gltf_reader *reader, const json_t *sampler, const float *values, uint32_t key_count,
                            uint32_t rows)
{
    /* A spline's value lies between its tangents. */
    for (size_t key = 0; key < key_count; key++)
        gltf_check_rotation(reader, sampler, "output", values + 4 * (key * rows + rows / 2));
}

static void read_channel(gltf_reader *reader, const json_t *json, const json_t *samplers, arena *outputs)
{
    static const char *const INTERPOLATIONS[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    uint32_t sampler_count = (uint32_t)json_array_size(samplers);
    const json_t *sampler = json_array_get(
        samplers, gltf_required_index(reader, json, "sampler", "sampler", sampler_count, CHANNEL_LEFT_OUT));
    if (!sampler || !gltf_require(reader, json, "target", CHANNEL_LEFT_OUT) ||
        !gltf_require(reader, sampler, "input", CHANNEL_LEFT_OUT) ||
        !gltf_require(reader, sampler, "output", CHANNEL_LEFT_OUT))
        return;
    const json_t *target = gltf_object(reader, json, "target");
    slot_run run = target ? gltf_read_target(reader, target) : (slot_run){0};
    const key_times *times = run.count ? read_times(reader, sampler) : NULL;
    const gltf_accessor *stored =
        times ? gltf_accessor_of(reader, sampler, "output", run.width, CHANNEL_LEFT_OUT) : NULL;
    if (!stored) return;

    gltf_accessor output = *stored;
    gltf_narrow(reader, sampler, "output", run.width, &output);
    interpolation interpolation = gltf_choice(reader, sampler, "interpolation", INTERPOLATIONS, INTERPOLATION_LINEAR);
    uint64_t expected = (uint64_t)times->count * rows_per_key(interpolation) * run.count;
    /* A whole multiple of the keys is another layout, such as a spline's, and not values to spare. */
    bool usable = output.count == expected || (output.count > expected && output.count % times->count != 0);
    if (output.count != expected)
        loader_defect(reader->load, usable ? "the first are used" : CHANNEL_LEFT_OUT, sampler, "output",
                      "has %u elements, but %u %s keys need %llu", output.count, times->count,
                      INTERPOLATIONS[interpolation], (unsigned long long)expected);

    const float *values = usable ? gltf_all_floats(reader, outputs, &output, CHANNEL_LEFT_OUT) : NULL;
    if (values && strcmp(gltf_text(reader, target, "path", ""), "rotation") == 0)
        check_rotations(reader, sampler, values, times->count, rows_per_key(interpolation));
    for (uint32_t i = 0; values && loader_ok(reader->load) && i < run.count; i++)
        builder_add_channel(reader->builder,
                            (builder_channel){run.first + i, run.width, interpolation, times,
                                              values + (size_t)i * run.width, (size_t)run.count * run.width});
}

static void read_clip(gltf_reader *reader, const json_t *json)
{
    uint32_t count;
    const json_t *samplers = gltf_objects(reader, json, "samplers", &count);
    const json_t *channels = gltf_objects(reader, json, "channels", &count);
    arena outputs = {0};
    for (uint32_t i = 0; loader_ok(reader->load) && i < count; i++)
        read_channel(reader, json_array_get(channels, i), samplers, &outputs);
    builder_end_clip(reader->builder, json, gltf_name(reader, json));
    arena_free(&reader->load->hooks, &outputs);
}

bool gltf_read_clips(gltf_reader *reader)
{
    uint32_t count;
    const json_t *array = gltf_objects(reader, reader->root, "animations", &count);
    builder_reserve_clips(reader->builder, array, count);
    for (uint32_t i = 0; loader_ok(reader->load) && i < count; i++)
        read_clip(reader, json_array_get(array, i));
    return loader_ok(reader->load);
}
