#include "formats/assimp/import.h"

#include "formats/builder/clips.h"

/* What assimp takes where a file gives none. */
static const double USUAL_TICKS_PER_SECOND = 25;

typedef struct track {
    import *import;
    const char *owner;
    double ticks_per_second;
    uint32_t width, count;
    float *seconds, *values;
} track;

static bool begin_track(track *track, uint32_t width, uint32_t most)
{
    track->width = width;
    track->count = 0;
    track->seconds = KEEP(track->import->load, track->owner, float, most);
    track->values = SCRATCH(track->import->load, track->owner, float, (uint64_t)most *width);
    return loader_ok(track->import->load);
}

static void add_key(track *track, double ticks, const float *values)
{
    track->seconds[track->count] = (float)(ticks < 0 ? 0 : ticks / track->ticks_per_second);
    memcpy(track->values + (size_t)track->count++ * track->width, values, track->width * sizeof *values);
}

static void end_track(const track *track, uint32_t slot)
{
    loader *load = track->import->load;
    if (track->count == 0) return;
    bool is_sound =
        make_finite(track->seconds, track->count) && make_finite(track->values, (size_t)track->count * track->width);
    for (uint32_t i = 1; i < track->count; i++)
        is_sound = is_sound && track->seconds[i] >= track->seconds[i - 1];
    if (!is_sound) {
        loader_defect(load, IT_IS_LEFT_OUT, track->owner, NULL, "a channel has keys out of order, or not finite");
        return;
    }
    key_times *times = SCRATCH(load, track->owner, key_times, 1);
    if (!times) return;
    *times = key_times_of(track->seconds, track->count);
    builder_add_channel(track->import->builder, (builder_channel){slot, track->width, INTERPOLATION_LINEAR, times,
                                                                  track->values, track->width});
}

static void add_vectors(track *track, uint32_t slot, const struct aiVectorKey *keys, uint32_t count)
{
    if (!begin_track(track, 3, count)) return;
    for (uint32_t i = 0; i < count; i++)
        add_key(track, keys[i].mTime, (float[]){keys[i].mValue.x, keys[i].mValue.y, keys[i].mValue.z});
    end_track(track, slot);
}

static void add_motion(track *track, const struct aiNodeAnim *channel)
{
    const contents *contents = track->import->builder->contents;
    uint32_t node = import_find_node(track->import, span_of_string(&channel->mNodeName));
    if (node == OCHRE_NONE) return;
    add_vectors(track, contents_node_slot(contents, SLOT_TRANSLATION, node), channel->mPositionKeys,
                channel->mNumPositionKeys);
    add_vectors(track, contents_node_slot(contents, SLOT_SCALE, node), channel->mScalingKeys, channel->mNumScalingKeys);
    if (!begin_track(track, 4, channel->mNumRotationKeys)) return;
    for (uint32_t i = 0; i < channel->mNumRotationKeys; i++) {
        const struct aiQuatKey *key = &channel->mRotationKeys[i];
        add_key(track, key->mTime, (float[]){key->mValue.x, key->mValue.y, key->mValue.z, key->mValue.w});
    }
    end_track(track, contents_node_slot(contents, SLOT_ROTATION, node));
}

/* A channel of an FBX file is named "node*geometry". */
static uint32_t morphed_node(const import *import, const struct aiString *name)
{
    const char *star = strrchr(name->data, '*');
    uint32_t node = import_find_node(import, span_of_string(name));
    if (node != OCHRE_NONE || !star) return node;
    return import_find_node(import, span_first(span_of_string(name), (size_t)(star - name->data)));
}

/* Each key lists only the targets that have one at its time. */
static void add_morphs(track *track, const struct aiMeshMorphAnim *channel)
{
    const asset_builder *builder = track->import->builder;
    uint32_t node = morphed_node(track->import, &channel->mName);
    for (uint32_t target = 0; node != OCHRE_NONE && target < builder->nodes[node].morph_count; target++) {
        if (!begin_track(track, 1, channel->mNumKeys)) return;
        for (const struct aiMeshMorphKey *key = channel->mKeys; key < channel->mKeys + channel->mNumKeys; key++) {
            uint32_t i = 0;
            while (i < key->mNumValuesAndWeights && key->mValues[i] != target)
                i++;
            if (i < key->mNumValuesAndWeights) add_key(track, key->mTime, &(float){(float)key->mWeights[i]});
        }
        end_track(track, contents_morph_slot(builder->contents, node, target));
    }
}

bool import_clips(import *import)
{
    uint32_t count = import->scene->mNumAnimations;
    bool is_one = import->dialect.is_one_clip;
    if (!builder_reserve_clips(import->builder, NULL, count)) return false;
    for (uint32_t i = 0; i < count && loader_ok(import->load); i++) {
        const struct aiAnimation *clip = import->scene->mAnimations[i];
        track track = {import, is_one ? "" : import_name(import, &clip->mName),
                       clip->mTicksPerSecond > 0 ? clip->mTicksPerSecond : USUAL_TICKS_PER_SECOND};
        for (uint32_t k = 0; k < clip->mNumChannels; k++)
            add_motion(&track, clip->mChannels[k]);
        for (uint32_t k = 0; k < clip->mNumMorphMeshChannels; k++)
            add_morphs(&track, clip->mMorphMeshChannels[k]);
        if (!is_one || i + 1 == count) builder_end_clip(import->builder, track.owner, track.owner);
    }
    return loader_ok(import->load);
}
