/* Measures how much the lights change from frame to frame, which says how soon live light must forget. It is all sums,
 * so the order of the lights does not matter. */
#include "render/live/live.h"

#include <float.h>

#define NEAREST_LAMP_SHARE 0.5f /* of the camera's distance to its target */

typedef struct light_sums light_sums;

static void add_light(light_sums *sums, ochre_vec3 color, ochre_vec3 place, ochre_vec3 aim)
{
    float strength = ochre_vec3_length(color);
    sums->color = ochre_vec3_add(sums->color, color);
    sums->place = ochre_vec3_add(sums->place, ochre_vec3_scale(place, strength));
    sums->aim = ochre_vec3_add(sums->aim, ochre_vec3_scale(aim, strength));
}

static light_sums sum_lamps(const frame *frame, ochre_dvec3 eye, float reach)
{
    const scene_queue *queue = &frame->scene->queue;
    const ochre_dvec3 to_origin = ochre_dvec3_sub(settings_origin(&frame->scene->settings), eye);
    light_sums sums = {0};
    for (const ochre_light *lamp = queue->lights.items; lamp < queue->lights.items + queue->lights.count; lamp++) {
        ochre_vec3 offset = dvec3_move(lamp->position, to_origin);
        float nearness = reach / MAX(hypotf(ochre_vec3_length(offset), reach), FLT_MIN);
        float width = lamp->type == OCHRE_LIGHT_SPOT ? 1 - cosf(lamp->outer_angle) : 2;
        add_light(&sums, ochre_vec3_scale(lamp->color, width * nearness * nearness),
                  ochre_vec3_scale(offset, nearness / MAX(reach, FLT_MIN)), lamp->direction);
    }
    return sums;
}

static light_summary summarise_from(const frame *frame, ochre_dvec3 eye, float reach)
{
    const frame_constants *constants = &frame->constants;
    const scene_settings *settings = &frame->scene->settings;
    light_summary summary = {eye,
                             reach,
                             .lamps = sum_lamps(frame, eye, reach),
                             .glow = {frame->world->rays.glow},
                             .panorama = settings->environment.id + settings->sky.space.id,
                             .instances = (float)frame->load->instances};
    for (const directional_light *sun = constants->suns; sun < constants->suns + constants->sun_count; sun++)
        add_light(&summary.suns, sun->color, sun->to_light, sun->to_light);
    vec2 turn = constants->ambient.rotation;
    ochre_vec3 light = constants->sky.is_set && settings->sky.atmosphere.height == 0
                           ? ochre_vec3_add(constants->sky.zenith, constants->sky.horizon)
                           : constants->ambient.intensity;
    add_light(&summary.environment, light, ochre_v3(0, 0, 0), ochre_v3(turn.x, 0, turn.y));
    return summary;
}

light_summary summarise_lights(const frame *frame)
{
    return summarise_from(frame, frame_eye(frame), NEAREST_LAMP_SHARE * frame->focus);
}

static float change_of(light_sums before, light_sums now)
{
    float size = MAX(MAX(ochre_vec3_length(before.color), ochre_vec3_length(now.color)), FLT_MIN);
    return MAX(ochre_vec3_distance(before.color, now.color),
               ochre_vec3_distance(before.place, now.place) + ochre_vec3_distance(before.aim, now.aim)) /
           size;
}

/* Each kind counts for itself, since a sun that is far brighter than the lamps may never get into the room. */
float lights_change(const frame *frame, const light_summary *before)
{
    const light_summary now = summarise_from(frame, before->eye, before->reach);
    bool is_half_new = fabsf(now.instances - before->instances) > MAX(now.instances, before->instances) / 2;
    if (now.panorama != before->panorama || is_half_new) return 1;
    return fminf(fmaxf(fmaxf(change_of(before->suns, now.suns), change_of(before->lamps, now.lamps)),
                       fmaxf(change_of(before->glow, now.glow), change_of(before->environment, now.environment))),
                 1);
}
