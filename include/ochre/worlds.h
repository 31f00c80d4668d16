/* Worlds: thousands of small independent scenes over shared meshes and materials, all drawn in one call.
 *
 * Every world has the same numbers of slots for objects, cameras, lights and poses, and fills as many as it needs.
 * An object, a camera or a light may ride on a pose. So a step of a simulation is two calls:
 *
 *     ochre_worlds_set_poses, or CUDA writes them
 *     ochre_worlds_draw
 */
#ifndef OCHRE_WORLDS_H
#define OCHRE_WORLDS_H

#include "export.h"
#include "model.h"
#include "post.h"
#include "target.h"

#define OCHRE_MAX_WORLDS 65536
#define OCHRE_MAX_WORLD_OBJECTS 4096 /* these four are for each world */
#define OCHRE_MAX_WORLD_POSES 8192
#define OCHRE_MAX_WORLD_CAMERAS 64
#define OCHRE_MAX_WORLD_LIGHTS 64
#define OCHRE_MAX_WORLD_SAMPLES 16

#define OCHRE_WORLD_LOD_AUTO (-1.0f)

typedef struct ochre_worlds {
    uint64_t id;
} ochre_worlds;

/* How a pose, the transform into its world, is laid out in floats. A quaternion may have any length but zero. */
typedef enum ochre_pose_format {
    OCHRE_POSE_MAT4,          /* 16: an ochre_mat4, column by column */
    OCHRE_POSE_ROWS_4X4,      /* 16: the same row by row, as NumPy and PyTorch hold a matrix */
    OCHRE_POSE_ROWS_3X4,      /* 12: without the last row */
    OCHRE_POSE_POSITION_XYZW, /* 7: a position, and a quaternion with its real part last, as in ochre_quat */
    OCHRE_POSE_POSITION_WXYZ, /* 7: with its real part first, as in MuJoCo */
} ochre_pose_format;

/* Start from ochre_worlds_desc_default(). */
typedef struct ochre_worlds_desc {
    uint32_t struct_size;
    uint32_t world_count;  /* default 1 */
    uint32_t object_count; /* slots in each world; default 1 */
    uint32_t camera_count; /* at least 1, the default */
    uint32_t light_count;  /* default 1 */
    uint32_t pose_count;   /* default 0 */
    ochre_pose_format pose_format;

    uint32_t width, height; /* of every camera's picture; default 64 by 64 */
    uint32_t attachments;   /* the sum of 1 << each ochre_attachment that is wanted; default the colour */
    uint32_t samples;       /* of each pixel's colour: 1, 2, 4, 8 or 16; default 1 */
    ochre_tonemap tonemap;  /* default as in ochre_view */

    /* The pixels by which a simplified mesh may be off; zero draws every mesh as it is. The default,
     * OCHRE_WORLD_LOD_AUTO, is zero if the attachments include normals, and otherwise 0.2. */
    float lod_error;
} ochre_worlds_desc;

OCHRE_API void ochre_worlds_desc_init(ochre_worlds_desc *desc, size_t size);

static inline ochre_worlds_desc ochre_worlds_desc_default(void)
{
    ochre_worlds_desc desc;
    ochre_worlds_desc_init(&desc, sizeof desc);
    return desc;
}

/* Each world starts with no objects or lights, poses that move nothing, cameras at the origin that look along -Z, and
 * ochre_world_environment_default(). Its pictures start as zeroes. */
OCHRE_API ochre_result ochre_worlds_create(ochre_context *gfx, const ochre_worlds_desc *desc, ochre_worlds *out);
OCHRE_API void ochre_worlds_destroy(ochre_context *gfx, ochre_worlds worlds);

/* Which worlds and slots a call is for. Null, or zeroed, is all of both. The call's array is [worlds][slots]. */
typedef struct ochre_world_selection {
    const uint32_t *worlds; /* no two the same; null: the first `world_count` */
    uint32_t world_count;   /* zero: none, or with null `worlds` all */
    uint32_t first_slot;
    uint32_t slot_count; /* zero: from the first to the last */
    bool broadcast;      /* the array is [slots] alone, and each of the worlds gets it */
} ochre_world_selection;

/* All the calls that set something copy their array, and do not wait for the GPU. One that fails changes nothing. */

typedef struct ochre_world_object {
    ochre_mesh mesh;           /* null empties the slot */
    ochre_material material;   /* null: ochre_material_default() */
    ochre_mat4 pose_from_mesh; /* zero: the identity */
    uint32_t pose;             /* that it rides on; OCHRE_NONE: it is fixed in the world */
    uint32_t id;               /* for OCHRE_ATTACHMENT_ID */
} ochre_world_object;

/* They start visible, with no tint and no motion. They follow updates of their meshes and materials, and are no longer
 * drawn once either is destroyed. */
OCHRE_API ochre_result ochre_worlds_set_objects(ochre_context *gfx, ochre_worlds worlds,
                                                const ochre_world_selection *selection,
                                                const ochre_world_object *objects);

/* Each changes one thing of the objects in those slots. A tint multiplies the base colour. */
OCHRE_API ochre_result ochre_worlds_set_materials(ochre_context *gfx, ochre_worlds worlds,
                                                  const ochre_world_selection *selection,
                                                  const ochre_material *materials);
OCHRE_API ochre_result ochre_worlds_set_tints(ochre_context *gfx, ochre_worlds worlds,
                                              const ochre_world_selection *selection, const ochre_color *tints);
OCHRE_API ochre_result ochre_worlds_set_visible(ochre_context *gfx, ochre_worlds worlds,
                                                const ochre_world_selection *selection, const bool *visible);

/* Lists a model's visible parts as objects: at most `capacity`, and `count` is set to the number that there are. With
 * `by_node`, a part of node n rides on pose `pose + n`, which stands for that node's transform into the world.
 * Otherwise the whole model rides on `pose`. Of the options, which may be null, it reads what ochre_batch_add_model
 * does, but for the tint. A skinned or morphed part is an error. */
OCHRE_API ochre_result ochre_model_list_objects(ochre_context *gfx, ochre_model model,
                                                const ochre_model_options *options, uint32_t pose, bool by_node,
                                                ochre_world_object *objects, uint32_t capacity, uint32_t *count);

/* In the worlds' `pose_format`. They are not checked: what rides on one that is not finite is left out of its world. */
OCHRE_API ochre_result ochre_worlds_set_poses(ochre_context *gfx, ochre_worlds worlds,
                                              const ochre_world_selection *selection, const float *poses);

typedef enum ochre_distortion {
    OCHRE_DISTORTION_NONE,
    OCHRE_DISTORTION_OPENCV,  /* k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, as cv::projectPoints takes them */
    OCHRE_DISTORTION_FISHEYE, /* k1 to k4, as cv::fisheye does. Depth, z_near and z_far are then along each ray */
} ochre_distortion;

typedef struct ochre_world_camera {
    /* In the space of its pose. With `position` and `target` both zero it looks along -Z. For a calibrated lens, pass
     * it through ochre_camera_with_intrinsics. Its `origin` must be zero. */
    ochre_camera camera;
    uint32_t pose; /* or OCHRE_NONE */
    ochre_distortion distortion;
    float coefficients[12];
} ochre_world_camera;

OCHRE_API ochre_result ochre_worlds_set_cameras(ochre_context *gfx, ochre_worlds worlds,
                                                const ochre_world_selection *selection,
                                                const ochre_world_camera *cameras);

/* In place of a light's pose: it rides on whichever camera is looking, with -Z ahead and +Y up. */
#define OCHRE_EACH_CAMERA (OCHRE_NONE - 1)

typedef struct ochre_world_light {
    ochre_light light; /* in the space of its pose. One with no colour empties the slot */
    uint32_t pose;     /* or OCHRE_NONE, or OCHRE_EACH_CAMERA */
} ochre_world_light;

OCHRE_API ochre_result ochre_worlds_set_lights(ochre_context *gfx, ochre_worlds worlds,
                                               const ochre_world_selection *selection, const ochre_world_light *lights);

/* What surrounds a world. Start from ochre_world_environment_default(). Each world has one slot for it. */
typedef struct ochre_world_environment {
    ochre_environment panorama; /* null: the ambient light */
    float intensity;            /* of the panorama; default 1 */
    float rotation;             /* of the panorama, about its up */
    ochre_vec3 ambient;         /* default 0.3 */
    ochre_color background;     /* as in ochre_view; default opaque black */
    float exposure;             /* default 1 */
    bool show_environment;      /* in place of the background colour */
    bool z_up;                  /* the panorama's top is the world's +Z, as robots' simulators have it, and not +Y */

    /* A panorama that is shown in place of the background colour, and lights nothing. It turns by `rotation` and
     * `z_up`, takes no `intensity`, and gives way to `show_environment`. */
    ochre_environment backdrop;
} ochre_world_environment;

static inline ochre_world_environment ochre_world_environment_default(void)
{
    ochre_world_environment environment = {{0}, 1, 0, {0.3f, 0.3f, 0.3f}, {0, 0, 0, 1}, 1, false, false, {0}};
    return environment;
}

OCHRE_API ochre_result ochre_worlds_set_environments(ochre_context *gfx, ochre_worlds worlds,
                                                     const ochre_world_selection *selection,
                                                     const ochre_world_environment *environments);

/* After a reset: the selected worlds' next pictures show no motion. */
OCHRE_API ochre_result ochre_worlds_cut(ochre_context *gfx, ochre_worlds worlds,
                                        const ochre_world_selection *selection);

/* Draws all the cameras of the selected worlds; the others keep their pictures. It is no part of a frame: it sends the
 * work at once, and does not wait for it. */
OCHRE_API ochre_result ochre_worlds_draw(ochre_context *gfx, ochre_worlds worlds,
                                         const ochre_world_selection *selection);

/* Where things lie in the worlds' buffer on the GPU. A picture's texels are those of ochre_attachment, with the colour
 * in sRGB bytes. Its `layers` are [worlds][cameras], and its size is zero if it was not asked for. */
typedef struct ochre_worlds_layout {
    uint64_t poses_offset, poses_size; /* bytes: [worlds][poses][floats_per_pose] */
    uint32_t floats_per_pose;
    ochre_export_plane pictures[OCHRE_ATTACHMENT_COUNT];
} ochre_worlds_layout;

OCHRE_API ochre_result ochre_worlds_get_layout(const ochre_context *gfx, ochre_worlds worlds, ochre_worlds_layout *out);

/* Waits for the GPU, and copies pictures as [worlds][cameras][height][width][channels]. The selection's slots are
 * cameras. `size` is that of `pixels` in bytes, and must be exact. */
OCHRE_API ochre_result ochre_worlds_read(ochre_context *gfx, ochre_worlds worlds,
                                         const ochre_world_selection *selection, ochre_attachment which, void *pixels,
                                         size_t size);

/* Makes worlds whose buffer CUDA, or another API, imports as it would an export's: it then writes the poses and reads
 * the pictures in place. `info` has no planes: see the layout. The two timelines order the two sides on the GPU:
 *
 *     the other side writes poses, finishes with the last pictures, and sets `done` to n
 *     ochre_worlds_draw_shared with n
 *     the other side waits until `ready` reaches n
 */
OCHRE_API ochre_result ochre_worlds_create_shared(ochre_context *gfx, const ochre_worlds_desc *desc, ochre_worlds *out,
                                                  ochre_export_info *info);

/* Draws once `done` reaches `number`, which must rise from call to call, and then sets `ready` to it. The host does not
 * wait, so queue the signal first: all of the context's later work is held up until it comes. If the call fails,
 * `ready` may not follow, so do not wait for it. On a device with no timelines it returns when the pictures are there.
 */
OCHRE_API ochre_result ochre_worlds_draw_shared(ochre_context *gfx, ochre_worlds worlds,
                                                const ochre_world_selection *selection, uint64_t number);

#endif
