/* Particles: one emitter fills the air round the cubes with soft motes a few pixels across. */
#include "scene.h"

#include <math.h>

#define LIFETIME_SECONDS 4.0f
#define MOTE_PIXELS 4.0f /* across, at the camera's target */

typedef struct motes {
    ochre_emitter emitter;
    ochre_particle_style style;
} motes;

static ochre_result create_particles(scene *scene)
{
    OCHRE_TRY(scene_set_cubes(scene));
    OCHRE_TRY(scene_allocate_state(scene, sizeof(motes)));
    motes *state = scene->state;
    float distance = ochre_vec3_distance(scene_camera(scene, 0).position, scene->target);
    float size = MOTE_PIXELS * 2 * tanf(FOV_Y / 2) * distance / (float)scene->options->height;

    /* Nearly all of them are in view, and above the floor. */
    ochre_emitter_desc desc = ochre_emitter_default();
    desc.rate = (float)scene->options->n / LIFETIME_SECONDS;
    desc.lifetime = LIFETIME_SECONDS;
    desc.position = ochre_v3(scene->target.x, 0.2f * distance, scene->target.z - 0.1f * distance);
    desc.shape = OCHRE_EMITTER_BOX;
    desc.extent = ochre_vec3_scale(ochre_v3(0.55f, 0.18f, 0.4f), distance);
    desc.velocity = ochre_v3(0, 0.02f * distance, 0);
    desc.spread = OCHRE_PI;
    desc.gravity = ochre_v3(0, -0.003f * distance, 0);
    desc.damping = 0.5f;
    desc.keys[0] = (ochre_life_key){0, size, {2, 1.2f, 0.3f, 0.5f}};
    desc.keys[1] = (ochre_life_key){1, size, {0.6f, 0.1f, 0.4f, 0.2f}};
    state->style.soft = 0.02f * distance;
    OCHRE_TRY(ochre_emitter_create(scene->gfx, &desc, &state->emitter));
    ochre_emitter_advance(scene->gfx, state->emitter, LIFETIME_SECONDS);
    return OCHRE_OK;
}

static void draw_particles(scene *scene, uint32_t frame)
{
    (void)frame;
    const motes *state = scene->state;
    ochre_emitter_advance(scene->gfx, state->emitter, FRAME_SECONDS);
    ochre_draw_emitter(scene->gfx, state->emitter, &state->style);
}

const scene_type particles_scene = {
    .name = "particles",
    .summary = "24 cubes among N soft blended particles about 4 pixels across, simulated and drawn",
    .default_n = 1000000,
    .create = create_particles,
    .draw = draw_particles,
};
