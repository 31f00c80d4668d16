/* Animations, rearranged so that sampling a clip reads two rows of memory for each set of key times. */
#include "formats/gltf/accessors.h"
#include "formats/gltf/json.h"
#include "formats/gltf/targets.h"

#include "base/hash.h"

#include <stdlib.h>

/* What drives one slot, still in the file's layout. */
typedef struct channel {
    uint32_t slot, width;
    interpolation interpolation;
    const gltf_accessor *input; /* null if the value never changes */
    const float *values;
    size_t row_floats; /* from one row to the next */
} channel;

typedef struct clip_job {
    gltf_reader *reader;
    slot_table table;
    arena outputs; /* of the clip being read */
    ARRAY(channel) channels;
} clip_job;

static uint32_t rows_per_key(interpolation interpolation)
{
    return interpolation == INTERPOLATION_CUBIC ? 3 : 1;
}

static bool read_times(gltf_reader *reader, const json_t *sampler, gltf_accessor *input)
{
    if (input->times) return true;
    if (input->count == 0) return GLTF_INVALID(reader, sampler, "input", "has no keys");
    const float *times = gltf_all_floats(reader, &reader->contents->arena, input);
    if (!times) return false;
    for (uint32_t i = 1; i < input->count; i++)
        if (times[i] < times[i - 1])
            return GLTF_INVALID(reader, sampler, "input", "key %u, at %g s, is earlier than the one before", i,
                                times[i]);
    input->times = times;
    input->times_hash = hash_bytes(0, times, input->count * sizeof *times);
    return true;
}

static void simplify_if_constant(channel *channel)
{
    if (channel->interpolation == INTERPOLATION_CUBIC) return;
    for (size_t key = 1; key < channel->input->count; key++)
        for (uint32_t i = 0; i < channel->width; i++)
            if (channel->values[key * channel->row_floats + i] != channel->values[i]) return;
    channel->input = NULL;
    channel->interpolation = INTERPOLATION_STEP;
}

/* Of two channels that drive the same slot, the later one counts. */
static bool add_channel(clip_job *job, uint32_t clip, channel channel)
{
    simplify_if_constant(&channel);
    slot_entry *slot = &job->table.slots.items[channel.slot];
    if (slot->last_clip == clip + 1) {
        job->channels.items[slot->last_channel] = channel;
        return true;
    }
    slot->last_clip = clip + 1;
    slot->last_channel = job->channels.count;
    return ARRAY_PUSH(&job->reader->hooks, &job->channels, channel);
}

static bool read_channel(clip_job *job, uint32_t clip, const json_t *json, const json_t *samplers, float *duration)
{
    static const char *const INTERPOLATIONS[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    gltf_reader *reader = job->reader;
    uint32_t sampler_count = (uint32_t)json_array_size(samplers);
    const json_t *sampler =
        json_array_get(samplers, gltf_required_index(reader, json, "sampler", "sampler", sampler_count));
    slot_run run;
    if (!sampler || !gltf_require(reader, json, "target") || !gltf_require(reader, sampler, "input") ||
        !gltf_require(reader, sampler, "output") ||
        !gltf_read_target(reader, &job->table, gltf_object(reader, json, "target"), &run))
        return false;
    if (run.count == 0) return true;

    gltf_accessor *input = gltf_accessor_of(reader, sampler, "input", 1, 1);
    const gltf_accessor *output = gltf_accessor_of(reader, sampler, "output", run.width, run.width);
    interpolation interpolation = gltf_choice(reader, sampler, "interpolation", INTERPOLATIONS, INTERPOLATION_LINEAR);
    if (!input || !output || !read_times(reader, sampler, input)) return false;
    uint64_t expected = (uint64_t)input->count * rows_per_key(interpolation) * run.count;
    if (output->count != expected)
        return GLTF_INVALID(reader, sampler, "output", "has %u elements, but %u %s keys need %llu", output->count,
                            input->count, INTERPOLATIONS[interpolation], (unsigned long long)expected);

    *duration = MAX(*duration, input->times[input->count - 1]);
    const float *values = gltf_all_floats(reader, &job->outputs, output);
    for (uint32_t i = 0; values && i < run.count; i++) {
        channel channel = {run.first + i,
                           run.width,
                           interpolation,
                           input,
                           values + (size_t)i * run.width,
                           (size_t)run.count * run.width};
        if (!add_channel(job, clip, channel)) return false;
    }
    return gltf_ok(reader);
}

static uint64_t group_hash(const channel *channel)
{
    return channel->input ? channel->input->times_hash + channel->interpolation : 0;
}

/* By group, and then by slot, which puts a group's rotations first. */
static int compare_channels(const void *left, const void *right)
{
    const channel *a = left;
    const channel *b = right;
    if (group_hash(a) != group_hash(b)) return group_hash(a) < group_hash(b) ? -1 : 1;
    return (a->slot > b->slot) - (a->slot < b->slot);
}

static bool share_keys(const channel *a, const channel *b)
{
    if (a->interpolation != b->interpolation || group_hash(a) != group_hash(b)) return false;
    if (!a->input || !b->input || a->input == b->input) return a->input == b->input;
    return a->input->count == b->input->count &&
           memcmp(a->input->times, b->input->times, a->input->count * sizeof(float)) == 0;
}

/* Unit length, and the short way round from each key to the next. A spline's keys stay as its tangents expect them. */
static void align_rotations(const key_group *group, lanes *values)
{
    if (group->interpolation == INTERPOLATION_CUBIC) return;
    for (size_t key = 0; key < group->key_count; key++) {
        lanes *row = values + key * group->channel_count;
        for (uint32_t i = 0; i < group->rotation_count; i++) {
            row[i] = lanes_unit_rotation(row[i]);
            if (key > 0) row[i] = lanes_nearest_rotation(row[i], (row - group->channel_count)[i]);
        }
    }
}

static bool make_group(gltf_reader *reader, const json_t *json, const channel *channels, uint32_t count,
                       key_group *group)
{
    static const float AT_THE_START = 0;
    const gltf_accessor *input = channels[0].input;
    *group = (key_group){
        .interpolation = channels[0].interpolation,
        .key_count = input ? input->count : 1,
        .channel_count = count,
        .times = input ? input->times : &AT_THE_START,
    };
    float span = group->times[group->key_count - 1] - group->times[0];
    group->keys_per_second = span > 0 ? (float)(group->key_count - 1) / span : 0;

    size_t rows = (size_t)group->key_count * rows_per_key(group->interpolation);
    lanes *values = KEEP(reader, json, lanes, (uint64_t)rows * count);
    if (!values) return false;
    for (uint32_t i = 0; i < count; i++) {
        const channel *channel = &channels[i];
        group->rotation_count += channel->slot < reader->contents->shown.node_count;
        for (size_t row = 0; row < rows; row++)
            memcpy(&values[row * count + i], channel->values + row * channel->row_floats,
                   channel->width * sizeof(float));
    }
    align_rotations(group, values);
    group->values = values;
    return true;
}

static bool group_channels(clip_job *job, const json_t *json, clip_keys *keys)
{
    channel *channels = job->channels.items;
    uint32_t count = job->channels.count;
    if (count == 0) return true;
    qsort(channels, count, sizeof *channels, compare_channels);
    uint32_t group_count = 1;
    for (uint32_t i = 1; i < count; i++)
        group_count += !share_keys(&channels[i - 1], &channels[i]);
    key_group *groups = KEEP(job->reader, json, key_group, group_count);
    uint32_t *slots = KEEP(job->reader, json, uint32_t, count);
    if (!groups || !slots) return false;

    *keys = (clip_keys){groups, slots, group_count, count};
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = channels[i].slot;
        if (i + 1 < count && share_keys(&channels[i], &channels[i + 1])) continue;
        if (!make_group(job->reader, json, channels + first, i + 1 - first, groups++)) return false;
        first = i + 1;
    }
    return true;
}

static void read_clip(clip_job *job, uint32_t index, const json_t *json, ochre_clip *clip, clip_keys *keys)
{
    gltf_reader *reader = job->reader;
    uint32_t count;
    const json_t *samplers = gltf_objects(reader, json, "samplers", &count);
    const json_t *channels = gltf_objects(reader, json, "channels", &count);
    clip->name = gltf_name(reader, json);
    job->channels.count = 0;
    for (uint32_t i = 0; gltf_ok(reader) && i < count; i++)
        read_channel(job, index, json_array_get(channels, i), samplers, &clip->duration);
    if (gltf_ok(reader)) group_channels(job, json, keys);
    arena_free(&reader->hooks, &job->outputs);
}

bool gltf_read_clips(gltf_reader *reader)
{
    uint32_t count;
    const json_t *array = gltf_objects(reader, reader->root, "animations", &count);
    ochre_clip *clips = KEEP(reader, array, ochre_clip, count);
    clip_keys *keys = KEEP(reader, array, clip_keys, count);
    clip_job job = {.reader = reader};
    gltf_begin_slots(reader, &job.table);
    for (uint32_t i = 0; gltf_ok(reader) && i < count; i++)
        read_clip(&job, i, json_array_get(array, i), &clips[i], &keys[i]);
    memory_free(&reader->hooks, job.channels.items);

    reader->contents->shown.clips = clips;
    reader->contents->shown.clip_count = count;
    reader->contents->clips = keys;
    return gltf_end_slots(reader, &job.table);
}
