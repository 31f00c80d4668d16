// What few draws have.
#ifndef EXTRAS_GLSL
#define EXTRAS_GLSL

uint64_t extra_in_batch(instance_reader placement)
{
    return uint64_t(placement) + 16 * uint64_t(placement.at[0].extra & ~EXTRA_IN_BATCH);
}

draw_extra_reader extra_pointer(instance_reader placement)
{
    uint extra = placement.at[0].extra;
    uint64_t in_batch = extra_in_batch(placement);
    uint64_t in_frame = uint64_t(ELEMENT(draw_extra, frame.extras, extra));
    // Not a branch, which lavapipe would leave null where no thread is active, and load from all the same.
    return draw_extra_reader(mix(in_frame, in_batch, has_flag(extra, EXTRA_IN_BATCH)));
}

#define EXTRA_OF(placement) extra_pointer(placement).at[0]

// The later level's share, as in src/kit/fade.h.
float fade_share(float distance, float hand_over, float fade)
{
    float left = 1 - distance / hand_over;
    return left <= 0 ? 1 : left < fade ? 1 - left / fade : 0;
}

// As ochre_draw_options has it: 1 or -1 leaves nothing. A shadow map follows the first camera.
float dissolve_in(view seen, instance_reader placement)
{
    float own = EXTRA_OF(placement).dissolve;
    detail_range range = EXTRA_OF(placement).range;
    if (range.far == 0) return own;
    vec3 gap = range.anchor - (HAS(FEATURE_CASTERS) ? frame.camera.origin : seen.origin);
    precise float distance = sqrt(gap.x * gap.x + gap.y * gap.y + gap.z * gap.z);
    float arrived = range.near > 0 ? fade_share(distance, range.near, range.fade) : 1;
    float gone = fade_share(distance, range.far, range.fade);
    return arrived < 1 ? arrived - 1 : gone > 0 ? gone : own;
}

#endif
