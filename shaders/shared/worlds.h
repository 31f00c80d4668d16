/* Many small scenes, as the GPU holds them, and the arguments of the kernels that draw them. */
#ifndef SHARED_WORLDS_H
#define SHARED_WORLDS_H

#include "attachments.h"
#include "rays.h"

CONSTANT(WORLD_GROUP_SIZE, 64);

/* These kernels have a workgroup for each job, and a grid's sides are short. So jobs are numbered in rows this long. */
CONSTANT(WORLD_GRID_WIDTH, 1024);

CONSTANT(WORLD_OBJECT_BITS, 12);
CONSTANT(NO_POSE, 0x7fffffff);

/* Modes, beside RAYS_HOLED. A kernel that draws always has depth and ids to give. */
CONSTANT(WORLDS_COLOR, 4 << FEATURE_MODE_SHIFT);
CONSTANT(WORLDS_SURFACES, 8 << FEATURE_MODE_SHIFT); /* the attachments that come from a material */
CONSTANT(WORLDS_MOTION, 2 << FEATURE_MODE_SHIFT);
CONSTANT(WORLDS_MANY_LIGHTS, FEATURE_STENCIL_TEST); /* more than WAITING_SHADOWS; worlds have no stencil */

CONSTANT(WAITING_SHADOWS, 5);

CONSTANT(WORLD_DRAW_SIMPLIFIED, 1 << 15); /* among the flags of a ray_draw */

/* In the order of ochre_pose_format. */
CONSTANT(POSE_COLUMNS, 0);
CONSTANT(POSE_ROWS_4X4, 1);
CONSTANT(POSE_ROWS_3X4, 2);
CONSTANT(POSE_POSITION_XYZW, 3);
CONSTANT(POSE_POSITION_WXYZ, 4);

/* What the user has set. Resources are named by their handles, whose low halves are indices into the tables below. */

STRUCT(world_object)
{
    vec4 rows[3]; /* pose from mesh */
    vec4 tint;
    uint64_t mesh;
    uint64_t material;
    uint pose;
    uint id;
    uint is_visible;
    uint has_past; /* it was there when its world was last drawn */
};
DECLARE_POINTER(world_object, 16);

CONSTANT(LENS_PINHOLE, 0); /* these three are in the order of ochre_distortion */
CONSTANT(LENS_OPENCV, 1);
CONSTANT(LENS_FISHEYE, 2);
CONSTANT(LENS_ORTHOGRAPHIC, 3);
CONSTANT(LENS_BLIND, 4); /* its pose is not finite */

/* A pixel lies at `corner + pixel * step`, to the right and down: in the terms of OpenCV's x'' and y''. */
STRUCT(world_camera)
{
    vec3 origin;
    uint pose;
    vec3 right;
    float z_near;
    vec3 down;
    float z_far;
    vec3 forward;
    uint lens;
    vec2 corner;
    vec2 step;
    vec4 coefficients[3];
};
DECLARE_POINTER(world_camera, 16);

STRUCT(world_light)
{
    local_light local; /* a directional one has only its colour, and its direction in `cone` */
    uint pose;
    uint is_directional;
    float shadow_lightness; /* 1: it casts none */
    uint is_headlight;
};
DECLARE_POINTER(world_light, 16);

STRUCT(world_environment)
{
    vec4 background; /* premultiplied */
    vec3 ambient;
    float intensity;
    uint64_t panorama;
    vec2 rotation;
    float exposure;
    uint is_shown;
    uint is_z_up;
    uint padding;
    uint64_t backdrop;
    uvec2 more_padding;
};
DECLARE_POINTER(world_environment, 16);

/* What the handles stand for in this draw. An entry whose handle is another, or NO_HANDLE, is of no use. */
#define NO_HANDLE 0xfffffffffffffffful

CONSTANT(MAX_RIGID_LEVELS, 12);

STRUCT(world_mesh)
{
    uint64_t handle;
    uint record;
    uint level_count;
    uint64_t trees[MAX_RIGID_LEVELS];
    float errors[MAX_RIGID_LEVELS];
    uint simplifies_maps; /* its levels serve a material with maps too */
    uint padding;
};
DECLARE_POINTER(world_mesh, 8);

STRUCT(world_material)
{
    uint64_t handle;
    uint record;
    uint padding;
};
DECLARE_POINTER(world_material, 16);

STRUCT(world_panorama)
{
    ambient_light ambient;
    uint64_t handle;
    vec3 sun_color;
    vec3 sun_direction;
};
DECLARE_POINTER(world_panorama, 16);

/* What is worked out in each draw. */

/* The last two fields are the start of a draw_extra. */
STRUCT(placed_object)
{
    instance placement;
    vec4 tint;
    vec4 previous_rows[3];
};
DECLARE_POINTER(placed_object, 16);

STRUCT(placed_environment)
{
    ambient_light ambient;
    ambient_light shown; /* behind everything, if `is_shown` */
    vec4 background;
    float exposure;
    uint is_shown;
    uint is_z_up;
    uint light_count; /* of those that shine, which come first */
};
DECLARE_POINTER(placed_environment, 16);

/* The first arrays are [world][slot]. The placed ones are [place in the selection][slot]. */
STRUCT(world_tables)
{
    READER(uint) selection;
    READER(float) poses;
    POINTER(world_object) objects;
    READER(world_camera) cameras;
    READER(world_light) lights;
    READER(world_environment) environments;
    POINTER(vec4) past_rows;
    POINTER(world_camera) past_cameras;
    POINTER(uint) pictures[ATTACHMENT_COUNT];

    READER(world_mesh) meshes;
    READER(world_material) materials;
    READER(world_panorama) panoramas;

    POINTER(placed_object) placed_objects;
    POINTER(world_camera) placed_cameras;
    POINTER(world_camera) previous_cameras;
    POINTER(world_light) placed_lights; /* one slot more, for the panorama's sun */
    POINTER(placed_environment) placed_environments;
    POINTER(tree_box) object_boxes;
    POINTER(wide_node) nodes;
    POINTER(tree_box) node_boxes;

    uint world_count; /* in the selection */
    uint object_count;
    uint camera_count;
    uint light_count;
    uint pose_count;
    uint node_count;
    uint pose_format;
    uint floats_a_pose;
    uvec2 size;
    uint tonemap;
    float detail_error; /* pixels */
};

/* They lie in the constants, where a frame has its cascades. */
CONSTANT(WORLD_TABLES_OFFSET, 6144);

STRUCT(world_args)
{
    uint job_count;
    uint attachments; /* the rest is for drawing */
    uint sample_bits; /* the logarithm of their count */
    uint padding;
    uvec2 tile_size;
    uvec2 tile_counts;
};

/* Copies words between an array of [selected worlds][slots][words], and a part of some of a table's records. Strides
 * are in words; zero repeats. */
STRUCT(world_copy_args)
{
    POINTER(uint) array;
    POINTER(uint) table; /* at the first word of the first slot */
    READER(uint) selection;
    uint word_count; /* in all */
    uint words;
    uint slot_count;
    uint array_slot_stride;
    uint array_world_stride;
    uint table_slot_stride;
    uint table_world_stride;
    uint reads_table;
};

#endif
