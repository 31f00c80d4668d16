#include "resources/checks.h"
#include "resources/context.h"
#include "resources/texture.h"
#include "scene/scene.h"

/* The hardness of a particle with no soft fade. */
#define HARDEST 1e30f

_Static_assert(sizeof(particle) == sizeof(ochre_particle), "the shaders read the user's particles as they are");
_Static_assert(OCHRE_MAX_PARTICLES <= 1u << (32 - 2 * MACROTILE_CELLS), "an index must fit in an entry");

static const char *style_problem(const ochre_particle_style *style, const texture *texture)
{
    if (style->texture.id && !texture) return "their texture is destroyed or another context's";
    if ((unsigned)style->blend > OCHRE_PARTICLES_MULTIPLY) return "blend is not an ochre_particle_blend";
    if (!is_length(style->soft)) return "soft is negative or not finite";
    if (!is_forward(style->forward)) return "forward must lie between -0.9 and 0.9";
    return NULL;
}

static bool has_room(ochre_context *gfx, uint32_t count)
{
    if (count <= OCHRE_MAX_PARTICLES - gfx->scene->queue.particles.count) return true;
    frame_report(gfx, OCHRE_ERROR_LIMIT, "%u particles are skipped: a frame cannot have more than %d", count,
                 OCHRE_MAX_PARTICLES);
    return false;
}

static bool add_run(ochre_context *gfx, particle_run *run, uint32_t count, const ochre_particle_style *style)
{
    const ochre_particle_style plain = {0};
    if (!style) style = &plain;
    const texture *texture = pool_get(&gfx->resources.textures, style->texture.id);
    const char *problem = style_problem(style, texture);
    if (problem) frame_report(gfx, OCHRE_ERROR_ARGUMENT, "particles are skipped: %s", problem);
    ochre_draw_mode mode = gfx->scene->queue.mode;
    if (problem || count == 0 || mode.presence == OCHRE_PRESENCE_SHADOW_ONLY || !has_room(gfx, count)) return false;

    particle_queue *queue = &gfx->scene->queue.particles;
    run->count = count;
    run->look = style->blend << LOOK_BLEND_SHIFT;
    run->hardness = 1 / MAX(style->soft, 1 / HARDEST);
    run->is_lit = style->lit && style->blend != OCHRE_PARTICLES_MULTIPLY;
    run->forward = style->forward;
    run->layer = mode.layer;
    if (texture) {
        run->look |= texture->image->texture_index << LOOK_TEXTURE_SHIFT | LOOK_TEXTURED |
                     texture_sampler(texture, SAMPLER_CLAMP + (style->nearest ? SAMPLER_NEAREST : 0));
        workload_show(&gfx->scene->queue.load, texture->source);
        run->texture_size = (vec2){(float)texture->image->desc.size.width, (float)texture->image->desc.size.height};
    }
    if (!ARRAY_PUSH(&gfx->hooks, &queue->runs, *run)) return frame_check(gfx, OCHRE_ERROR_MEMORY);
    queue->count += count;
    queue->are_lit |= run->is_lit;
    gfx->resources.queued.exist = true;
    return true;
}

void particles_add_emitter(ochre_context *gfx, particle_run *run, uint32_t count, ochre_vec3 position,
                           const ochre_particle_style *style)
{
    particle_queue *queue = &gfx->scene->queue.particles;
    if (!ARRAY_RESERVE(&gfx->hooks, &queue->emitters, queue->emitters.count + 1)) {
        frame_check(gfx, OCHRE_ERROR_MEMORY);
        return;
    }
    queued_emitter added = {position, .run = queue->runs.count};
    if (!add_run(gfx, run, count, style)) return;
    for (uint32_t i = 0; i < run->key_count; i++)
        added.size = MAX(added.size, run->keys[i].size);
    /* The flames and the smoke of one fire must not change places as the camera goes round it. */
    const queued_emitter *last = queue->emitters.count ? &queue->emitters.items[queue->emitters.count - 1] : NULL;
    if (last && ochre_vec3_distance(last->position, position) < MAX(last->size, added.size) / 2)
        added = (queued_emitter){last->position, MAX(last->size, added.size), added.run};
    queue->emitters.items[queue->emitters.count++] = added;
}

static bool is_finite(const ochre_particle *one)
{
    ochre_color color = one->color;
    ochre_vec4 region = one->region;
    return isfinite((one->position.x + one->position.y + one->position.z) +
                    (one->rotation + one->size.x + one->size.y) + (color.r + color.g + color.b + color.a) +
                    (region.x + region.y + region.z + region.w));
}

void ochre_draw_particles(ochre_context *gfx, const ochre_particle *particles, uint32_t count,
                          const ochre_particle_style *style)
{
    particle_queue *queue = &gfx->scene->queue.particles;
    if (count && !particles) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "particles are skipped: their array is null");
        return;
    }
    if (!has_room(gfx, count)) return;
    if (!ARRAY_RESERVE(&gfx->hooks, &queue->listed, queue->listed.count + count)) {
        frame_check(gfx, OCHRE_ERROR_MEMORY);
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (is_finite(&particles[i]))
            queue->listed.items[queue->listed.count + kept++] = particles[i];
        else if (kept == i)
            frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: particle %u is skipped, with any like it: it is not finite",
                         __func__, i);
    }
    if (add_run(gfx, &(particle_run){.first_listed = queue->listed.count}, kept, style)) queue->listed.count += kept;
}
