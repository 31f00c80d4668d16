/* A scene is a value: what was set, and what was queued. The frame, each target and each bake have one. */
#pragma once

#include "scene/origin_watch.h"
#include "scene/queue.h"
#include "scene/settings.h"
#include "scene/sightings.h"
#include "scene/tracing.h"

typedef struct scene {
    scene_settings settings;
    scene_queue queue;
    sightings sightings;
    origin_watch origin_watch; /* of a target */
    bool is_bake;
} scene;

void scene_free(const ochre_hooks *hooks, gpu *gpu, scene *scene);

/* Whether what is queued now will be seen by rays, which pays for a single tree over each model and batch. */
static inline bool scene_expects_rays(const scene *scene)
{
    return imaging_uses_rays(&scene->settings.imaging);
}

/* For queueing something that is measured from this point of the world: the way to there from the scene's origin. */
static inline ochre_dvec3 scene_anchor(scene *scene, ochre_dvec3 origin)
{
    scene->queue.is_anchored = true;
    return ochre_dvec3_sub(origin, settings_origin(&scene->settings));
}

/* Whether it is 2D alone, which then takes the effects. */
static inline bool scene_is_flat(const scene *scene)
{
    return scene->queue.canvas.takes_effects && scene->queue.load.instances == 0;
}

/* Whether the view shows false colours or occlusion, and so runs none of its effects. */
static inline bool imaging_shows_data(const ochre_view *imaging)
{
    return imaging->show != OCHRE_ATTACHMENT_COLOR || imaging->occlusion.show;
}

/* Whether temporal anti-aliasing makes its picture larger than it is rendered. False colours and a flat scene's 2D
 * have the rendered size. */
static inline bool scene_is_upscaled(const scene *scene)
{
    const scene_settings *settings = &scene->settings;
    const ochre_view *imaging = &settings->imaging;
    uvec2 size = settings_rendered_size(settings);
    bool is_smaller = size.x != settings->width || size.y != settings->height;
    return is_smaller && imaging->antialiasing == OCHRE_ANTIALIASING_TEMPORAL && !imaging_shows_data(imaging) &&
           !scene_is_flat(scene);
}

static inline bool scene_has_volumetric_fog(const scene *scene)
{
    return scene->settings.volumetric_fog.density > 0 || scene->queue.fog_volumes.count > 0;
}

/* Whether something in mid-air takes light, and so reads the shadow maps. */
static inline bool scene_lights_air(const scene *scene)
{
    return scene_has_volumetric_fog(scene) || scene->queue.particles.are_lit;
}

static inline bool light_has_face(const ochre_light *light)
{
    return light->type >= OCHRE_LIGHT_RECTANGLE;
}

static inline bool light_has_pattern(const ochre_light *light)
{
    return light->cookie.id || light->profile.id;
}

/* Null, or a sentence fragment. */
const char *light_problem(const ochre_light *light);

/* Fills in its defaults. A light with a face gets both its size and the radius round that. */
ochre_light light_resolve(ochre_light light);

/* Queues the directional light that stands for the sun of its panorama, if that has one. */
void scene_add_panoramas_sun(const resources *resources, scene *scene);

/* Once all lights are queued: notes the sky's sun, and leaves in its place the light that reaches the ground. */
void scene_settle_daylight(const resources *resources, scene *scene);
