// Where a camera's light masks lie.
#ifndef CLUSTERS_GLSL
#define CLUSTERS_GLSL

uint light_slice_count()
{
    return HAS(FEATURE_MANY_CAMERAS) ? ARRAY_LIGHT_SLICES : LIGHT_SLICES;
}

uint light_tile_count()
{
    return frame.light_tiles.x * frame.light_tiles.y;
}

uint light_cell_count()
{
    return light_tile_count() + 2 * light_slice_count();
}

// The first word of a mask. A camera has those of its tiles, then the lights started by each slice, then those not yet
// ended.
uint light_mask(uint camera, uint cell)
{
    return ((HAS(FEATURE_MANY_CAMERAS) ? camera : 0) * light_cell_count() + cell) * frame.light_words;
}

// The threads that light together: the active ones of a subgroup, of up to 64. Where they may lie in different tiles,
// each is alone.
#ifdef SHADES_FRAGMENTS
#define TEAM_RANK 0
#define TEAM_SIZE 1
#define TEAM_MIN(value) (value)
#define TEAM_MAX(value) (value)
#define TEAM_BALLOT(condition) uvec2(condition, 0)
#define TEAM_READ(value, lane) (value)
#else
#define TEAM_RANK subgroupBallotExclusiveBitCount(subgroupBallot(true))
#define TEAM_SIZE subgroupBallotBitCount(subgroupBallot(true))
#define TEAM_MIN(value) subgroupMin(value)
#define TEAM_MAX(value) subgroupMax(value)
#define TEAM_BALLOT(condition) subgroupBallot(condition).xy
#define TEAM_READ(value, lane) subgroupShuffle(value, lane)
#endif

uint light_slice(float distance)
{
    uint shift = HAS(FEATURE_MANY_CAMERAS) ? ARRAY_LIGHT_SLICE_SHIFT : LIGHT_SLICE_SHIFT;
    return uint(
        clamp((floatBitsToInt(distance) >> shift) - int(frame.first_light_slice), 0, int(light_slice_count()) - 1));
}

#endif
