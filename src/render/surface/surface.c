#include "render/surface/surface.h"
#include "shading/shader.h"

enum {
    RECORD_WORDS = 4,
    DEPTH_WORDS = 1,
    LIGHT_WORDS = 2,
};

/* The first word holds all of the specular lobe, which is often the only one. */
static uint32_t lobe_words(const resources *resources, uint32_t features)
{
    if (!(features & FEATURE_LOBES)) return 0;
    if (resources->lobe_features & FEATURE_RARE_LOBES) return 2 * RECORD_WORDS;
    return resources->lobe_features & (FEATURE_CLEARCOAT | FEATURE_SHEEN) ? RECORD_WORDS : 1;
}

uint32_t gbuffer_texel_bytes(const resources *resources, uint32_t features)
{
    return (DEPTH_WORDS + RECORD_WORDS + LIGHT_WORDS + lobe_words(resources, features)) * sizeof(uint32_t);
}

static gbuffer make_gbuffer(const frame *frame)
{
    bool has_volumes = frame->imaging.lighting == OCHRE_LIGHTING_VOLUMES;
    gpu_extent size = gbuffer_size(frame);
    gpu_image_desc light = {GPU_RGBA16F, size, 1, GPU_WRITABLE | (has_volumes ? GPU_ATTACHMENT : 0)};
    gbuffer result = {
        .depth = frame_image(frame, "depth", GPU_R32F, size),
        .thin = frame_image(frame, "thin record", GPU_RGBA32U, size),
        .emission = gpu_scratch_image(frame->gpu, "light", &light),
    };
    uint32_t words = lobe_words(frame->resources, frame->features);
    if (words) result.lobes[0] = frame_image(frame, "coating record", words == 1 ? GPU_R32U : GPU_RGBA32U, size);
    if (words > RECORD_WORDS) result.lobes[1] = frame_image(frame, "body record", GPU_RGBA32U, size);
    return result;
}

static void evaluate(const frame *frame, const visibility *visibility, const gbuffer *gbuffer, gpu_image *lit,
                     const gpu_code *built_in, uint32_t slot)
{
    gpu *gpu = frame->gpu;
    surface_args args = {
        .visibility = gpu_read_buffer(gpu, visibility->cameras.target),
        .tile_shaders = gbuffer->tile_shaders ? gpu_write_buffer(gpu, gbuffer->tile_shaders) : 0,
        .gbuffer = gbuffer_write(frame, gbuffer),
        .shader_slot = slot,
        .lit = lit->texture_index,
    };
    args.gbuffer.emission = gpu_write(gpu, lit);
    args.gbuffer.depth = gpu_write(gpu, gbuffer->depth);
    visibility_read(frame, visibility);
    uint32_t features = SURFACE_FEATURES | (built_in == &shader_finish_comp ? FEATURE_AIR : 0);
    gpu_kernel kernel = frame_kernel(frame, shader_code(frame->resources, slot, built_in), features);
    if (gbuffer->tile_shaders) kernel.features |= FEATURE_CUSTOM;
    if ((frame->features & (FEATURE_MAPS | FEATURE_MORE_MAPS)) == FEATURE_MAPS) kernel.features |= FEATURE_PLAIN_MAPS;
    gpu_dispatch(gpu, kernel, gbuffer_groups(frame), &args, sizeof args);
}

gbuffer pass_surface(const frame *frame, const visibility *visibility)
{
    gbuffer result = make_gbuffer(frame);
    if (next_slot(frame->load->shaders, 0) < MAX_SHADERS) {
        gpu_extent tiles = gbuffer_groups(frame);
        uint64_t size = (uint64_t)tiles.width * tiles.height * tiles.layers * MAX_SHADERS / 8;
        result.tile_shaders = gpu_scratch_buffer(frame->gpu, "tile shaders", size);
        frame_clear(frame, result.tile_shaders, size);
    }
    for (uint32_t slot = 0; slot < MAX_SHADERS; slot = next_slot(frame->load->shaders, slot))
        evaluate(frame, visibility, &result, result.emission, &shader_surface_comp, slot);
    frame_time(frame, "surface");
    return result;
}

void pass_finish(const frame *frame, const visibility *visibility, scene_light *light)
{
    if (!light->gbuffer->tile_shaders) return;
    gpu_image *lit = light_image(frame, light);
    for (uint32_t slot = next_slot(frame->load->shaders, 0); slot < MAX_SHADERS;
         slot = next_slot(frame->load->shaders, slot))
        if (shader_traits(frame->resources, slot) & PROGRAM_FINISH)
            evaluate(frame, visibility, light->gbuffer, lit, &shader_finish_comp, slot);
    frame_time(frame, "finish");
}
