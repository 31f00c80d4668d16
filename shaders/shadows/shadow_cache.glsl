// Whether a shadow map must be drawn, for kernels whose arguments are cull_args.
#ifndef SHADOW_CACHE_GLSL
#define SHADOW_CACHE_GLSL

uvec2_pointer stored_hashes(uint view_index)
{
    uint header = args.views.at[view_index].first_texel - SHADOW_HEADER_TEXELS;
    return uvec2_pointer(uint64_t(ELEMENT(uint, args.target, header)));
}

bool map_is_current(uint view_index)
{
    return has_flag(args.views.at[view_index].flags, VIEW_CACHED) &&
           stored_hashes(view_index).at[args.parity] == args.hashes.at[view_index];
}

#endif
