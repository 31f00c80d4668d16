/* Draws all of an impostor's views as one array of cameras, and keeps their surfaces, not their light. */
#include "kit/impostor.h"

#include "frame/bake.h"
#include "render/views.h"
#include "scene/scene.h"

#include <ochre/model.h>

#include <math.h>
#include <string.h>

/* Clear texels round each view, so that filtering does not reach the next. */
#define MARGIN_TEXELS 1

/* A texel that is filled in stays transparent, but must not be the zero of one that is still empty. */
#define RGB_BITS 0x00ffffffu
#define REACHED_BIT 0x00010000u

#define LINEAR_ATLASES (1 << IMPOSTOR_NORMAL | 1 << IMPOSTOR_FACTORS | 1 << IMPOSTOR_RELIEF | 1 << IMPOSTOR_CLEARCOAT)

typedef struct impostor_job {
    ochre_context *gfx;
    impostor *impostor;
    const ochre_impostor_desc *desc;
    uint32_t side;
    ochre_material cutout; /* stands in for each transparent material in turn */
    uint32_t atlas_count;
    gpu_buffer *texels;
} impostor_job;

/* Only what reaches the G-buffer can be baked. It also takes note of the emission. */
static ochre_material solid_material(const impostor_job *job, ochre_material own)
{
    const material *material = pool_get(&job->gfx->resources.materials, own.id);
    if (!material) return own;
    const ochre_vec3 glow = ochre_vec3_scale(material->desc.emissive, material->desc.emissive_strength);
    job->impostor->brightest = MAX(job->impostor->brightest, MAX(glow.x, MAX(glow.y, glow.z)));
    if (!material->is_transparent) return own;
    ochre_material_desc desc = material->desc;
    if (desc.alpha_mode != OCHRE_ALPHA_OPAQUE) desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    desc.transmission = 0;
    desc.no_depth_test = desc.no_depth_write = false;
    frame_check(job->gfx, ochre_material_update(job->gfx, job->cutout, &desc));
    return job->cutout;
}

static ochre_material part_material(void *user, uint32_t index, const ochre_part *part, ochre_material own)
{
    (void)index;
    (void)part;
    return solid_material(user, own);
}

static void queue_source(ochre_context *gfx, void *user)
{
    impostor_job *job = user;
    const impostor *impostor = job->impostor;
    if (impostor->model.id)
        ochre_draw_model_with(gfx, impostor->model, ochre_mat4_identity(),
                              &(ochre_model_options){.material = part_material, .user = job});
    for (uint32_t i = 0; i < impostor->part_count; i++) {
        const ochre_batch_item *part = &impostor->parts[i];
        ochre_draw_mesh(gfx, part->mesh, solid_material(job, part->material), part->world_from_mesh);
    }
}

static view view_at(void *user, uint32_t index)
{
    const impostor_job *job = user;
    const impostor_uniforms *shape = &job->impostor->uniforms;
    uint32_t ring = index / shape->views;
    ochre_camera camera = ochre_camera_orbit(shape->center, 2 * OCHRE_PI * (float)index / (float)shape->views,
                                             shape->pitch + (float)ring * shape->pitch_step, 2 * shape->radius);
    camera.ortho_half_height = shape->radius;
    camera.z_far = 4 * shape->radius;
    return view_from_camera(&camera, job->side, job->side);
}

static void take_surfaces(void *user, const recording *drawn, uint32_t first)
{
    const frame *frame = &drawn->frame;
    const gbuffer *gbuffer = &drawn->gbuffer;
    const impostor_job *job = user;
    impostor_bake_args args = {
        .texels = gpu_write_buffer(frame->gpu, job->texels),
        .gbuffer = gbuffer_read(frame, gbuffer),
        .first_view = first,
        .views = job->impostor->uniforms.views,
        .rings = job->impostor->uniforms.rings,
        .radius = job->impostor->uniforms.radius,
        .brightest = job->impostor->brightest,
    };
    args.gbuffer.emission = gpu_read(frame->gpu, gbuffer->emission);
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_impostor_bake_comp, FEATURE_LOBES),
                 gpu_tile_groups(frame->size), &args, sizeof args);
}

static ochre_image atlas_image(const impostor_job *job, uint32_t atlas)
{
    ochre_image image = {job->impostor->uniforms.views * job->side, job->impostor->uniforms.rings * job->side};
    image.pixels = (uint32_t *)job->texels->mapped + (size_t)atlas * image.width * image.height;
    return image;
}

static ochre_result draw_views(ochre_context *gfx, void *user)
{
    impostor_job *job = user;
    const ochre_impostor_desc *desc = job->desc;
    ochre_box bounds = workload_bounds(&gfx->scene->queue.load);
    float radius = ochre_vec3_length(ochre_box_size(bounds)) / 2;
    if (radius == 0) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "ochre_impostor_bake: there is nothing to bake");
    job->impostor->uniforms = (impostor_uniforms){
        .center = ochre_box_center(bounds),
        .radius = radius * (float)job->side / (float)(job->side - 2 * MARGIN_TEXELS),
        .foot = bounds.min.y,
        .pitch = desc->pitch,
        .pitch_step = (OCHRE_PI / 2 - desc->pitch) / ((float)desc->rings - 0.5f),
        .views = desc->views,
        .rings = desc->rings,
    };

    job->atlas_count = gfx->scene->queue.load.features & FEATURE_LOBES ? IMPOSTOR_ATLASES : IMPOSTOR_PLAIN_ATLASES;
    uint64_t size = ochre_image_level_size(OCHRE_RGBA8, desc->views * job->side, desc->rings * job->side);
    TRY(gpu_buffer_create(gfx->gpu, job->atlas_count * size, GPU_HOST, &job->texels));

    camera_array cameras = {
        .width = job->side,
        .height = job->side,
        .count = desc->views * desc->rings,
        .like = {RENDER_SURFACES, {.exposure = 1}, .focus = 2 * radius},
        .view_at = view_at,
        .take = take_surfaces,
        .user = job,
    };
    return render_offscreen(gfx, gfx->scene, &cameras);
}

/* A card covers only what its ring's views show, since each of its pixels costs a look at the atlas. */
static vec4 crop_of(const impostor_job *job, uint32_t ring)
{
    ochre_image atlas = atlas_image(job, IMPOSTOR_COLOR);
    const uint32_t *texel = (const uint32_t *)atlas.pixels + (size_t)ring * job->side * atlas.width;
    float middle = (float)job->side / 2;
    ochre_box shown = ochre_box_empty();
    for (uint32_t y = 0; y < job->side; y++)
        for (uint32_t x = 0; x < atlas.width; x++)
            if (*texel++)
                shown = ochre_box_add_point(shown, ochre_v3((float)(x % job->side) - middle, middle - (float)y, 0));
    if (ochre_box_is_empty(shown)) return (vec4){0};
    return ochre_vec4_scale((vec4){shown.min.x, shown.min.y - 1, shown.max.x + 1, shown.max.y}, 1 / middle);
}

/* The corner is in a margin, so it holds what a plain surface does. */
static bool is_plain(const ochre_image *atlas)
{
    const uint32_t *texels = atlas->pixels;
    return memcmp(texels, texels + 1, ((size_t)atlas->width * atlas->height - 1) * sizeof *texels) == 0;
}

/* Gives each empty texel the surface of the nearest covered one, or the mips would thin a sparse tree's out. */
static ochre_result flood(const impostor_job *job)
{
    ochre_image color = atlas_image(job, IMPOSTOR_COLOR);
    uint32_t *texels = color.pixels;
    uint32_t count = color.width * color.height;
    uint32_t *reached = NEW(&job->gfx->hooks, uint32_t, count);
    if (!reached) return OCHRE_ERROR_MEMORY;
    uint32_t end = 0;
    for (uint32_t i = 0; i < count; i++)
        if (texels[i]) reached[end++] = i;
    for (uint32_t next = 0; next < end; next++) {
        uint32_t from = reached[next];
        const uint32_t neighbours[] = {from - 1, from + 1, from - color.width, from + color.width};
        for (const uint32_t *to = neighbours; to < neighbours + COUNT_OF(neighbours); to++) {
            if (*to >= count || texels[*to]) continue;
            texels[*to] = (texels[from] & RGB_BITS) | REACHED_BIT;
            for (size_t atlas = IMPOSTOR_COLOR + 1; atlas < job->atlas_count; atlas++)
                texels[atlas * count + *to] = texels[atlas * count + from];
            texels[(size_t)IMPOSTOR_RELIEF * count + *to] &= ~(uint32_t)RELIEF_COVERED;
            reached[end++] = *to;
        }
    }
    memory_free(&job->gfx->hooks, reached);
    return OCHRE_OK;
}

static ochre_result make_atlases(const impostor_job *job)
{
    impostor *impostor = job->impostor;
    for (uint32_t ring = 0; ring < impostor->uniforms.rings; ring++)
        impostor->uniforms.crops[ring] = crop_of(job, ring);
    bool is_needed[IMPOSTOR_ATLASES] = {[IMPOSTOR_COLOR] = true};
    for (uint32_t i = IMPOSTOR_COLOR + 1; i < job->atlas_count; i++) {
        ochre_image image = atlas_image(job, i);
        is_needed[i] = !is_plain(&image);
    }
    TRY(flood(job));
    for (uint32_t i = 0; i < job->atlas_count; i++) {
        ochre_image image = atlas_image(job, i);
        ochre_texture_desc desc = {"an impostor's atlas", .linear = LINEAR_ATLASES >> i & 1,
                                   .no_mips = i == IMPOSTOR_RELIEF, .alpha_is_data = i != IMPOSTOR_COLOR};
        if (is_needed[i]) TRY(ochre_texture_create(job->gfx, &image, &desc, &impostor->atlases[i]));
    }
    return OCHRE_OK;
}

ochre_result impostor_bake(ochre_context *gfx, impostor *impostor, const ochre_impostor_desc *desc)
{
    impostor_job job = {gfx, impostor, desc, desc->resolution};
    impostor->brightest = 1;
    ochre_material_desc plain = ochre_material_default();
    TRY(ochre_material_create(gfx, &plain, &job.cutout));
    const scene_settings settings = settings_default(job.side, job.side, 1);
    ochre_result result = bake_scene(gfx, &settings, queue_source, &job, draw_views, &job);
    if (result == OCHRE_OK) result = make_atlases(&job);
    ochre_material_destroy(gfx, job.cutout);
    gpu_buffer_release(gfx->gpu, job.texels);
    return result;
}
