/* What the frame and each target have of their own, and keep until it is set again. */
#pragma once

#include "base/doubles.h"
#include "base/memory.h"
#include "shared/language.h"

#include <ochre/sky.h>
#include <ochre/view.h>

/* What a scene has been told of its origin. */
typedef struct origin_choice {
    bool is_set; /* by ochre_set_origin, which counts for more than a camera */
    ochre_dvec3 point;
} origin_choice;

typedef struct scene_settings {
    uint32_t width, height;
    uint32_t layer_count;
    ochre_camera camera;              /* the first */
    ARRAY(ochre_camera) more_cameras; /* for the layers after the first */
    origin_choice origin;
    origin_choice frames_origin; /* for a target: the frame's, when the target was begun */
    bool has_cut;                /* since its last picture */
    ochre_view view;             /* as it was set */
    ochre_view imaging;          /* how its light becomes a picture: that, less what its light mode has no use for */
    ochre_vec3 ambient;
    ochre_environment environment;
    float environment_intensity, environment_rotation;
    ochre_sky sky; /* zeroed: none */
    ochre_fog fog;
    ochre_volumetric_fog volumetric_fog; /* zeroed: none */
} scene_settings;

scene_settings settings_default(uint32_t width, uint32_t height, uint32_t layer_count);

/* The size that is shown, times the render scale. */
uvec2 settings_rendered_size(const scene_settings *settings);

static inline uint32_t settings_camera_count(const scene_settings *settings)
{
    return 1 + settings->more_cameras.count;
}

static inline ochre_dvec3 settings_origin(const scene_settings *settings)
{
    if (settings->origin.is_set) return settings->origin.point;
    bool follows_frame = settings->frames_origin.is_set || ochre_dvec3_is_zero(settings->camera.origin);
    return follows_frame ? settings->frames_origin.point : settings->camera.origin;
}

/* Measured from the scene's origin. */
static inline ochre_camera settings_camera(const scene_settings *settings, uint32_t index)
{
    ochre_camera camera = index ? settings->more_cameras.items[index - 1] : settings->camera;
    if (ochre_dvec3_is_zero(camera.origin)) return camera;
    ochre_dvec3 offset = ochre_dvec3_sub(camera.origin, settings_origin(settings));
    camera.position = dvec3_move(camera.position, offset);
    camera.target = dvec3_move(camera.target, offset);
    camera.origin = (ochre_dvec3){0};
    return camera;
}

/* The least and the greatest, over all cameras. */
ochre_vec2 settings_distances(const scene_settings *settings, ochre_vec3 point);
