/* The studio: a model that is framed, lit and exposed as the command does it, whatever its size and place. */
#ifndef OCHRE_STUDIO_H
#define OCHRE_STUDIO_H

#include "model.h"
#include "rays.h"

/* The id of a model's first node in OCHRE_OUTPUT_IDS. Zero is the background. */
#define OCHRE_FIRST_NODE_ID 1

/* The most samples of a pixel, except with traced light. */
#define OCHRE_MAX_STUDIO_SAMPLES 256

/* What a shot can give. All but the colour are of the surface at the pixel's centre, and zero where there is none. */
typedef enum ochre_output {
    OCHRE_OUTPUT_COLOR,              /* OCHRE_RGBA8: sRGB with straight alpha */
    OCHRE_OUTPUT_LINEAR,             /* OCHRE_RGBA16F: light before tone mapping, premultiplied */
    OCHRE_OUTPUT_DEPTH,              /* OCHRE_R32F: along the camera's axis */
    OCHRE_OUTPUT_NORMALS,            /* OCHRE_RGBA32F: in model space */
    OCHRE_OUTPUT_IDS,                /* OCHRE_R32U: OCHRE_FIRST_NODE_ID plus the node's index */
    OCHRE_OUTPUT_ALBEDO,             /* OCHRE_RGBA8: the base colour, in sRGB */
    OCHRE_OUTPUT_CAMERA_NORMALS,     /* OCHRE_RGBA32F: +X is right, +Y up and +Z towards the camera */
    OCHRE_OUTPUT_POSITION,           /* OCHRE_RGBA32F: in model space */
    OCHRE_OUTPUT_METALLIC_ROUGHNESS, /* OCHRE_RGBA8: occlusion, roughness and metallic, as in glTF. Not sRGB */
    OCHRE_OUTPUT_EMISSIVE,           /* OCHRE_RGBA16F: linear, before exposure */
    OCHRE_OUTPUT_COUNT,
} ochre_output;

/* How the distance of an orbit is chosen. */
typedef enum ochre_fit {
    OCHRE_FIT_NONE,   /* it is the shot's own. A shot with no orbit is fitted to the view */
    OCHRE_FIT_VIEW,   /* the model fills the picture from this direction */
    OCHRE_FIT_TURN,   /* it stays in the picture at any yaw: shots that differ in yaw alone make a turntable */
    OCHRE_FIT_SPHERE, /* it stays in the picture from any direction, at one distance from the target */
} ochre_fit;

/* One picture's size, camera and time. Start from ochre_shot_default(). Places are in model space. The first of
 * `has_pose`, `camera` and `has_orbit` that is set places the camera; with none, the model is framed. */
typedef struct ochre_shot {
    uint32_t struct_size;
    uint32_t width, height; /* zero: 1280 by 720, or 720 high in the shape of the camera */
    float time;             /* seconds into the studio's clip, or else into the model's first */
    bool has_time, has_target, has_orbit, has_pose;

    const char *camera;         /* one of the model's, by name or index. A narrower picture shows all that it sees */
    ochre_dvec3 target;         /* of an orbit or the framing; without `has_target`, the model's middle */
    float yaw, pitch, distance; /* of an orbit, as in ochre_camera_orbit */
    ochre_dvec3 position;       /* of a pose */

    /* For a pose, `lens.target` is the direction to look in and `lens.up` is up; leave `lens.position` at zero. The
     * other fields, such as `fov_y` and `z_near`, apply however the camera is placed. One that is zero keeps its
     * default: the value in the model's camera, or for `fov_y` 35 degrees. */
    ochre_camera lens;

    ochre_fit fit;
    float margin; /* that a fit leaves on each side, as a share of the picture's size: below 0.5, and by default 0.05 */
} ochre_shot;

OCHRE_API void ochre_shot_init(ochre_shot *shot, size_t size);

static inline ochre_shot ochre_shot_default(void)
{
    ochre_shot shot;
    ochre_shot_init(&shot, sizeof shot);
    return shot;
}

/* Sets an orbit as the command takes it: degrees from +Z towards +X, degrees down from +Y, and the distance. */
OCHRE_API void ochre_shot_set_orbit(ochre_shot *shot, float theta, float phi, float radius);

/* Sets an orbit with those angles and no distance: OCHRE_FIT_VIEW. */
OCHRE_API void ochre_shot_set_direction(ochre_shot *shot, float theta, float phi);

/* The size that it is drawn at. `contents` may be null. */
OCHRE_API void ochre_shot_size(const ochre_shot *shot, const ochre_contents *contents, uint32_t *width,
                               uint32_t *height);

typedef enum ochre_background {
    OCHRE_BACKGROUND_DEFAULT, /* grey, or the panorama if one was given */
    OCHRE_BACKGROUND_ENVIRONMENT,
    OCHRE_BACKGROUND_COLOR,
} ochre_background;

typedef enum ochre_ground {
    OCHRE_GROUND_NONE,
    OCHRE_GROUND_SHADOW, /* a soft shadow under the model, which darkens the background or stays in alpha */
} ochre_ground;

typedef enum ochre_studio_light {
    /* A still of a model is live if the camera is inside its box. Anything else is live unless the driver is software.
     */
    OCHRE_STUDIO_LIGHT_AUTO,
    OCHRE_STUDIO_LIGHT_DIRECT,
    OCHRE_STUDIO_LIGHT_LIVE,
    OCHRE_STUDIO_LIGHT_TRACED,
} ochre_studio_light;

/* Whether a model's textures are compressed, as `compress` in ochre_texture_desc does. */
typedef enum ochre_studio_compression {
    OCHRE_STUDIO_COMPRESSION_OFF,
    OCHRE_STUDIO_COMPRESSION_AUTO, /* if they would take over 256 MiB with their mips, unless the driver is software */
    OCHRE_STUDIO_COMPRESSION_ON,
} ochre_studio_compression;

/* What a studio shows in place of a model. Start from ochre_studio_scene_default(). Any function may be null. */
typedef struct ochre_studio_scene {
    uint32_t struct_size;
    ochre_box bounds; /* what is framed */
    float yaw, pitch; /* from where; default as for a model */
    void *user;

    /* Makes its resources. A `sky` that it sets stays its own, and lights the scene while there is no panorama. */
    ochre_result (*create)(ochre_context *gfx, void *user, ochre_environment *sky);

    /* Changes the settings that the studio has just made. */
    void (*adjust)(ochre_context *gfx, void *user, bool under_its_sky);

    /* Queues its draws, and the lights that go with its sky if `with_lights`. */
    void (*draw)(ochre_context *gfx, void *user, bool with_lights);
} ochre_studio_scene;

OCHRE_API void ochre_studio_scene_init(ochre_studio_scene *scene, size_t size);

static inline ochre_studio_scene ochre_studio_scene_default(void)
{
    ochre_studio_scene scene;
    ochre_studio_scene_init(&scene, sizeof scene);
    return scene;
}

/* Start from ochre_studio_desc_default(). Nothing that it points to is kept. */
typedef struct ochre_studio_desc {
    uint32_t struct_size;
    const ochre_asset *asset;
    const ochre_studio_scene *scene; /* shown if there is no asset */
    const ochre_image *panorama;     /* null: a room with soft boxes, and a sun that casts shadows */

    const char *clip, *variant; /* each a name or an index, or null */
    bool loop;                  /* a time outside the clip wraps round; otherwise it is clamped */

    ochre_background background;
    ochre_color background_color; /* comes out exactly, and may be transparent */
    ochre_tonemap tonemap;
    float exposure; /* zero: 1, and the model's own lights are dimmed if they would burn it out */

    ochre_studio_light light;

    /* Of each pixel of a still. Traced: paths, and zero is 64. Otherwise zero is 4; up to 8 smooth the edges, and more
     * also smooth highlights, by drawing the picture that many times. */
    uint32_t samples;
    uint32_t bounces; /* these two as in ochre_tracing */
    uint32_t unbiased;

    ochre_ground ground;
    float environment_rotation; /* radians about +Y: of the panorama, or of the room with its sun */
    uint32_t no_file_lights;    /* leaves out the model's own lights */
    ochre_studio_compression compress_textures;
} ochre_studio_desc;

OCHRE_API void ochre_studio_desc_init(ochre_studio_desc *desc, size_t size);

static inline ochre_studio_desc ochre_studio_desc_default(void)
{
    ochre_studio_desc desc;
    ochre_studio_desc_init(&desc, sizeof desc);
    return desc;
}

/* It belongs to its context: use both from one thread at a time, and destroy the studio first. */
typedef struct ochre_studio ochre_studio;

OCHRE_API ochre_result ochre_studio_create(ochre_context *gfx, const ochre_studio_desc *desc, ochre_studio **out);

/* Null is harmless. */
OCHRE_API void ochre_studio_destroy(ochre_studio *studio);

/* Draws one output of a shot, with the pixels that the command writes. It ends the context's frame, and waits for the
 * GPU. Release the image with ochre_image_free. */
OCHRE_API ochre_result ochre_studio_render(ochre_studio *studio, const ochre_shot *shot, ochre_output output,
                                           ochre_image *out);

/* Frames every later shot to hold the model at all of these times, so that the camera stands still through a clip. NAN
 * stands for a shot with no time. With none, as at first, each shot is framed for its own time. */
OCHRE_API ochre_result ochre_studio_set_framed_times(ochre_studio *studio, const float *times, uint32_t count);

/* These replace what the studio was made with. After a failure the old one stays. */
OCHRE_API ochre_result ochre_studio_set_asset(ochre_studio *studio, const ochre_asset *asset);
OCHRE_API ochre_result ochre_studio_set_panorama(ochre_studio *studio, const ochre_image *panorama);
OCHRE_API ochre_result ochre_studio_set_variant(ochre_studio *studio, const char *variant);

/* To replace the model while frames go on: the first is ochre_model_stream, with the studio's `compress_textures`. The
 * second refuses a model that is not ready. Any other is the studio's to destroy from then on, even if the call fails.
 */
OCHRE_API ochre_result ochre_studio_stream_model(ochre_studio *studio, const char *path,
                                                 const ochre_asset_options *options, ochre_model *out);
OCHRE_API ochre_result ochre_studio_set_model(ochre_studio *studio, ochre_model model);

/* These change its settings, and are cheap enough to call between any two shots. */
OCHRE_API ochre_result ochre_studio_set_clip(ochre_studio *studio, const char *clip);
OCHRE_API ochre_result ochre_studio_set_background(ochre_studio *studio, ochre_background background,
                                                   ochre_color color);
OCHRE_API ochre_result ochre_studio_set_exposure(ochre_studio *studio, float exposure);
OCHRE_API ochre_result ochre_studio_set_ground(ochre_studio *studio, ochre_ground ground);
OCHRE_API ochre_result ochre_studio_set_environment_rotation(ochre_studio *studio, float radians);
OCHRE_API void ochre_studio_set_file_lights(ochre_studio *studio, bool on);

/* Drawing it yourself. The world is model space, less this point, so that floats are fine enough at the model. */
OCHRE_API ochre_dvec3 ochre_studio_origin(const ochre_studio *studio);

/* Both are the studio's, and null for a scene. The player's pose is the one that is drawn. */
OCHRE_API const ochre_contents *ochre_studio_contents(const ochre_studio *studio);
OCHRE_API ochre_player *ochre_studio_player(const ochre_studio *studio);

/* The model, for picking and measuring, and the options that place it in the world as it is drawn. Null for a scene. */
OCHRE_API ochre_model ochre_studio_model(const ochre_studio *studio, ochre_model_options *options);

/* Outlines some of the model's parts, and tints them where others hide them. There is a flag for each part, and they
 * are copied. Null, or another asset, ends it. */
OCHRE_API ochre_result ochre_studio_set_outlined(ochre_studio *studio, const bool *parts);

/* Gives the shot's camera in the world. If its time is not that of the last shot, the model is posed for it first. */
OCHRE_API ochre_result ochre_studio_aim(ochre_studio *studio, const ochre_shot *shot, ochre_camera *out);

/* Sets the view and the environment of the frame, or of the target that is begun, after its camera. `still` takes all
 * of its samples in one frame, as for a picture that is saved. */
OCHRE_API void ochre_studio_set_view(ochre_studio *studio, bool still);

/* Queues the model and the lights. */
OCHRE_API void ochre_studio_draw(ochre_studio *studio);

#endif
