// What must be drawn of a shadow map, for kernels whose arguments are cull_args.
#ifndef SHADOW_CACHE_GLSL
#define SHADOW_CACHE_GLSL

uint_pointer header_of(uint view_index)
{
    return ELEMENT(uint, args.target, args.views.at[view_index].first_texel - SHADOW_HEADER_TEXELS);
}

uvec2_pointer stored_hashes(uint view_index)
{
    return uvec2_pointer(uint64_t(header_of(view_index)));
}

#define STORED_ROW(view_index, parity, row) header_of(view_index).at[SHADOW_HASH_WORDS + (parity)*SHADOW_GRID + (row)]

bool map_is_current(uint view_index)
{
    return has_flag(args.views.at[view_index].flags, VIEW_CACHED) &&
           stored_hashes(view_index).at[args.parity] == args.hashes.at[view_index];
}

// The tiles that earlier frames have left.
uint kept_row(uint view_index, uint row)
{
    return map_is_current(view_index) ? STORED_ROW(view_index, args.parity, row) : 0;
}

// Fragments that found their pool full are in no list, so what they will read is not known.
uint row_to_draw(uint view_index, uint row)
{
    // Not a branch, for lavapipe's sake.
    bool wants_all = IS_NULL(frame.wanted_tiles);
    uint_reader rows = uint_reader(mix(uint64_t(frame.wanted_tiles), uint64_t(frame.tiles_to_draw), wants_all));
    return (rows.at[row * frame.wanted_stride + view_index] |
            (wants_all || frame.counters.at[0].full_tiles != 0 ? ~0u : 0)) &
           ~kept_row(view_index, row);
}

#endif
