/* Bakes reflection probes: all those of one resolution as one array of cameras. */
#include "frame/bake.h"
#include "resources/prefilter.h"

typedef struct target {
    probe *probe;
    ochre_vec3 position; /* in the scene */
    gpu_image *cube;     /* the probe's once all have been drawn, so that none of them sees another's new bake */
} target;

typedef struct probe_bake {
    const ochre_probe *handles;
    uint32_t count;
    target *targets;
    const target *drawing; /* the first of the array's */
    camera_array cameras;
} probe_bake;

static view view_at(void *user, uint32_t index)
{
    const probe_bake *job = user;
    return bake_view(&job->cameras, job->drawing[index / BAKE_FACES].position, index % BAKE_FACES);
}

static void take_faces(void *user, const recording *drawn, uint32_t first)
{
    const frame *frame = &drawn->frame;
    const probe_bake *job = user;
    gpu *gpu = frame->gpu;
    gpu_image_desc desc = sharp_cube_desc(frame->size.width);
    gpu_image *sharp = gpu_scratch_image(gpu, "sharp cube", &desc);
    for (uint32_t layer = 0; layer < frame->size.layers; layer += BAKE_FACES) {
        bake_args args = {
            .light = gpu_read(gpu, drawn->light.image),
            .side = frame->size.width,
            .first_layer = layer,
            .cube = gpu_write(gpu, sharp),
        };
        gpu_dispatch(gpu, (gpu_kernel){&shader_bake_cube_comp}, gpu_tile_groups(desc.size), &args, sizeof args);
        prefilter_by_samples(gpu, sharp, job->drawing[(first + layer) / BAKE_FACES].cube);
    }
}

/* Adds the probes of this resolution to the `done` targets, and draws them. */
static ochre_result draw_resolution(ochre_context *gfx, probe_bake *job, uint32_t side, uint32_t *done)
{
    uint32_t first = *done;
    float focus = 0;
    uint32_t samples = 0;
    gpu_image_desc cube = reflections_cube_desc(side);
    for (uint32_t i = 0; i < job->count; i++) {
        probe *probe = pool_get(&gfx->resources.probes, job->handles[i].id);
        if (!probe) return fail_stale(gfx, "ochre_bake_probes", "probe");
        if (probe->desc.resolution != side) continue;
        target *target = &job->targets[(*done)++];
        target->probe = probe;
        target->position = dvec3_move(probe->desc.position, scene_anchor(gfx->scene, probe->origin));
        TRY(gpu_image_create(gfx->gpu, &cube, &target->cube));
        samples = MAX(samples, probe->desc.samples);
        focus = MAX(focus, probe->desc.radius + ochre_vec3_length(probe->desc.extent));
    }
    job->drawing = &job->targets[first];
    job->cameras = bake_cameras(*done - first, side, samples, focus);
    job->cameras.view_at = view_at;
    job->cameras.take = take_faces;
    job->cameras.user = job;
    return render_offscreen(gfx, gfx->scene, &job->cameras);
}

static ochre_result draw_probes(ochre_context *gfx, void *user)
{
    probe_bake *job = user;
    job->targets = NEW(&gfx->hooks, target, job->count);
    if (!job->targets) return OCHRE_ERROR_MEMORY;
    uint32_t done = 0;
    ochre_result result = OCHRE_OK;
    for (uint32_t side = PREFILTER_MIN_SIDE; done < job->count && result == OCHRE_OK; side *= 2)
        result = draw_resolution(gfx, job, side, &done);

    for (const target *target = job->targets; target < job->targets + done; target++) {
        gpu_image_release(gfx->gpu, result == OCHRE_OK ? target->probe->cube : target->cube);
        if (result == OCHRE_OK) target->probe->cube = target->cube;
    }
    memory_free(&gfx->hooks, job->targets);
    return result;
}

ochre_result ochre_bake_probes(ochre_context *gfx, const ochre_probe *probes, uint32_t count,
                               ochre_scene_function *scene, void *user)
{
    if (count && !probes) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the array of probes is null", __func__);
    return bake(gfx, __func__, scene, user, draw_probes, &(probe_bake){probes, count});
}
