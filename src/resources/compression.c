#include "resources/compression.h"

#include "base/common.h"
#include "formats/image/blocks.h"
#include "formats/image/texels.h"
#include "resources/texture.h"
#include "shaders.h"
#include "shared/resources.h"

enum {
    CHANNELS = 4,
    ALPHA = 3,
    /* A smaller image saves next to nothing, and is often a palette, whose neighbouring texels have nothing in common.
     */
    LEAST_TEXELS = 4096,
    GROUPS_A_COLUMN = 16, /* so that the largest image has fewer columns than a dispatch may */
    BC7_STEPS_A_BLOCK = 4096,
    BC4_STEPS_A_BLOCK = 256,
};

/* Each has a byte for each channel. */
typedef struct survey {
    uint32_t set, clear;        /* the bits that are so in some texel */
    uint32_t differs[CHANNELS]; /* [n]: those that differ somewhere from the channel n before */
} survey;

static uint32_t byte_of(uint32_t word, uint32_t index)
{
    return word >> 8 * index & UINT8_MAX;
}

static survey survey_texels(const ochre_image *image)
{
    size_t bytes = 0;
    for (uint32_t level = 0; level < MAX(image->level_count, 1); level++)
        bytes += ochre_image_level_size(OCHRE_RGBA8, MAX(image->width >> level, 1), MAX(image->height >> level, 1));
    survey found = {0};
    for (size_t at = 0; at < bytes; at += CHANNELS) {
        uint32_t texel;
        memcpy(&texel, (const char *)image->pixels + at, sizeof texel);
        for (size_t i = 0; image->format == OCHRE_RGBA16 && i < CHANNELS; i++)
            ((uint8_t *)&texel)[i] = image_byte(image, at + i);
        found.set |= texel;
        found.clear |= ~texel;
        found.differs[1] |= texel ^ texel << 8;
        found.differs[2] |= texel ^ texel << 16;
        found.differs[3] |= texel ^ texel << 24;
    }
    return found;
}

/* Both return the channel's swizzle. */
static uint8_t store_channel(uint32_t channel, compression *plan)
{
    plan->sources[plan->channel_count] = (uint8_t)channel;
    return (uint8_t)(GPU_SWIZZLE_RED + plan->channel_count++);
}

static uint8_t find_or_store_channel(const survey *found, uint32_t channel, bool may_share, compression *plan)
{
    if (!byte_of(found->set, channel)) return GPU_SWIZZLE_ZERO;
    if (!byte_of(found->clear, channel)) return GPU_SWIZZLE_ONE;
    for (uint32_t place = 0; may_share && place < plan->channel_count; place++)
        if (!byte_of(found->differs[channel - plan->sources[place]], channel))
            return (uint8_t)(GPU_SWIZZLE_RED + place);
    return store_channel(channel, plan);
}

bool compression_plan(const gpu_traits *traits, const ochre_image *image, const ochre_texture_desc *desc,
                      uint32_t mip_flags, compression *out)
{
    if (!desc->compress || !traits->block_compression || !format_is_integer_rgba(image->format) ||
        MIN(image->width, image->height) < BLOCK_SIDE || image->width * image->height < LEAST_TEXELS)
        return false;
    survey found = survey_texels(image);
    *out = (compression){0};
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        /* Only BC7 has an sRGB form, and that is for its first three. A normal map's alpha is made with its mips. */
        if (mip_flags & (channel == ALPHA ? MIPS_NORMALS : MIPS_SRGB))
            out->swizzle[channel] = store_channel(channel, out);
        else if (desc->unused_channels >> channel & 1)
            out->swizzle[channel] = GPU_SWIZZLE_ONE;
        else
            out->swizzle[channel] = find_or_store_channel(&found, channel, !(mip_flags & MIPS_SRGB), out);
    }
    out->channel_count = MAX(out->channel_count, 1);
    out->format = out->channel_count == 1 ? OCHRE_BC4 : out->channel_count == 2 ? OCHRE_BC5 : OCHRE_BC7;
    return true;
}

void compression_run(gpu *gpu, const compression *compression, gpu_buffer *levels, gpu_image *image)
{
    gpu_region regions[GPU_MAX_LEVELS];
    uint64_t bytes = 0;
    for (uint32_t level = 0; level < image->desc.level_count; level++) {
        uvec2 size = texture_level_size(image, level);
        regions[level] = (gpu_region){.level = level, .offset = bytes};
        bytes += ochre_image_level_size(compression->format, size.x, size.y);
    }
    gpu_buffer *blocks = gpu_scratch_buffer(gpu, "texture blocks", bytes);
    compress_args args = {
        .texels = gpu_read_buffer(gpu, levels),
        .blocks = gpu_write_buffer(gpu, blocks),
        .size = texture_level_size(image, 0),
        .block_count = (uint32_t)(bytes / ochre_image_level_size(compression->format, BLOCK_SIDE, BLOCK_SIDE)),
        .channel_count = compression->channel_count,
    };
    memcpy(&args.sources, compression->sources, sizeof args.sources);
    bool is_bc7 = compression->format == OCHRE_BC7;
    uint32_t group_count = divide_up(args.block_count, COMPRESS_GROUP_SIZE);
    gpu_extent groups = {divide_up(group_count, GROUPS_A_COLUMN), MIN(group_count, GROUPS_A_COLUMN), 1};
    uint64_t steps = (uint64_t)args.block_count * (is_bc7 ? BC7_STEPS_A_BLOCK : BC4_STEPS_A_BLOCK * args.channel_count);
    gpu_dispatch_long(gpu, (gpu_kernel){is_bc7 ? &shader_compress_bc7_comp : &shader_compress_bc4_comp}, groups, steps,
                      &args, sizeof args);
    gpu_copy_to_image(gpu, image, blocks, regions, image->desc.level_count);
}
