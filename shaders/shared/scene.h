/* A frame's draws, and the constants that every shader sees. */
#ifndef SHARED_SCENE_H
#define SHARED_SCENE_H

#include "fog.h"
#include "light.h"
#include "light_cache.h"
#include "material.h"
#include "probes.h"
#include "ray_tree.h"
#include "screen.h"
#include "sky.h"

/* Bits of specialisation constant 0. A shader compiled without one pays nothing for the feature. */
CONSTANT(FEATURE_LOBES, 1 << 0);
CONSTANT(FEATURE_LOCAL_LIGHTS, 1 << 1);
CONSTANT(FEATURE_SHADOWS, 1 << 2);
CONSTANT(FEATURE_SPREAD, 1 << 3);  /* lines, points or fur shells */
CONSTANT(FEATURE_MAPS, 1 << 4);    /* or vertex colours */
CONSTANT(FEATURE_CASTERS, 1 << 5); /* the list being culled or drawn is of shadow maps */
CONSTANT(FEATURE_CUTOUT, 1 << 6);
CONSTANT(FEATURE_STENCIL_TEST, 1 << 7);
CONSTANT(FEATURE_UPSCALED, 1 << 7); /* for temporal anti-aliasing, which tests no stencil */
CONSTANT(FEATURE_HARDWARE_LARGE, 1 << 8);
CONSTANT(FEATURE_AREA_LIGHTS, 1 << 9); /* or lamps with cookies, profiles or ignored layers */
CONSTANT(FEATURE_TRANSMISSION, 1 << 10);
CONSTANT(FEATURE_MANY_CAMERAS, 1 << 11);
CONSTANT(FEATURE_MULTISAMPLED, 1 << 12);
CONSTANT(FEATURE_CLEARCOAT, 1 << 13); /* these three narrow FEATURE_LOBES down */
CONSTANT(FEATURE_SHEEN, 1 << 14);
CONSTANT(FEATURE_RARE_LOBES, 1 << 15); /* iridescence, anisotropy and diffuse transmission */
CONSTANT(FEATURE_BACKDROP, 1 << 17);
CONSTANT(FEATURE_FIRST_PERSON, 1 << 17); /* for the rasterisers, which draw no backdrop */
CONSTANT(FEATURE_RARE_MAPS, 1 << 16);    /* a third UV set, or MAP_MIXED_FILTERS */
CONSTANT(FEATURE_AIR, 1 << 18);          /* fog or an atmosphere */
CONSTANT(FEATURE_PROBES, 1 << 19);       /* reflection probes or light grids */
CONSTANT(FEATURE_CUSTOM, 1 << 20);       /* some draws have a custom shader */
CONSTANT(FEATURE_WANTS_TILES, 1 << 21);  /* lighting notes the shadow tiles that it reads, or casters draw just those */
CONSTANT(FEATURE_LIVE, 1 << 22);         /* live light stands between surfaces and the environment */
CONSTANT(FEATURE_REGIONS, 1 << 23);      /* some draws show a region of their maps */
CONSTANT(FEATURE_MODE_SHIFT, 24);        /* the bits from here up choose among a kernel's own modes */
CONSTANT(FEATURE_PLAIN_MAPS, 1 << 28);   /* a mode of the surface kernel, for a scene that lacks the next */
CONSTANT(FEATURE_MORE_MAPS, 1 << 29);    /* a second UV set, or a lobe's maps */
CONSTANT(FEATURE_TILED, 1 << 30);        /* a mode of the kernels that look beyond their pixel: they read a survey */
#define FEATURE_FROSTED (1u << 31)       /* some glass may be rough; no kernel is told */

STRUCT(instance)
{
    vec4 rows[3]; /* world from mesh */
    uint mesh;
    uint material;
    uint id;
    uint extra; /* of the frame's, of which the first stands for the plain mode and no motion; or see below */
};

/* With this bit, the rest of `extra` is the distance from the instance to its extra, in units of 16 bytes. */
CONSTANT(EXTRA_IN_BATCH, 1 << 30);

DECLARE_POINTER(instance, 16);

/* For one of the levels of detail among which each camera of an array chooses: how far from the anchor it is drawn. It
 * fades in until `near`, and out until `far`, over that share of the way there. */
STRUCT(detail_range)
{
    vec3 anchor;
    float near;
    float far; /* zero: every camera draws it */
    float fade;
};

CONSTANT(LAYER_COUNT, 8);
CONSTANT(LAYER_FIRST_PERSON, LAYER_COUNT); /* a bit that a surface has beside its layer */

/* In the order of ochre_presence. */
CONSTANT(PRESENCE_WORLD, 0);
CONSTANT(PRESENCE_SHADOW_ONLY, 1);
CONSTANT(PRESENCE_FIRST_PERSON, 2);

/* A frame's first extras are shared by draws that need none of their own: one for each presence of each layer. */
CONSTANT(PRESENCE_COUNT, 3);
CONSTANT(DRAW_MODE_COUNT, LAYER_COUNT *PRESENCE_COUNT);

/* What an extra's previous rows say. */
CONSTANT(MOVES_FROM_ROWS, 0);
CONSTANT(MOVES_NOT, 1);
CONSTANT(MOVES_BY_SHIFT, 2); /* their last column leads from where it is to where it was */
CONSTANT(MOVES_UNSEEN, 3);   /* nothing is known */

/* What few draws have. */
STRUCT(draw_extra)
{
    vec4 tint;
    vec4 previous_rows[3];
    vec4 region;  /* the UVs that (0, 0) and (1, 1) become; zero leaves them alone */
    uint motion;  /* a MOVES_ */
    uint copies;  /* how many instances further on it has one for each camera; zero: it serves them all */
    float growth; /* texels by which a glyph's edge moves out */
    float dissolve;
    detail_range range;
    uint layer;
    uint presence;
};
DECLARE_POINTER(draw_extra, 16);

CONSTANT(DRAW_EXTRA_ROWS, 8); /* its size, in units of 16 bytes */

/* Instances are culled in chunks of this many. */
CONSTANT(CHUNK_SIZE, 256);

CONSTANT(NO_MESH, 0x7fffffff); /* in the place of an item that was removed from a batch, or of a withdrawn draw */

STRUCT(chunk_bounds)
{
    vec3 center;
    float padding;
    vec3 extent;
    float end_padding;
};
DECLARE_POINTER(chunk_bounds, 16);

/* A run of instances in order of submission: a batch, or the immediate draws and copies between two. */
STRUCT(segment)
{
    READER(instance) instances;
    READER(chunk_bounds) chunks; /* null if it has only immediate draws */
    uint count;
    uint first_chunk;
    uint batch_number; /* from 1; zero unless the instances are in a batch's own buffer */
    uint padding;
};
DECLARE_POINTER(segment, 8);

CONSTANT(DRAW_TWO_SIDED, 1 << 16);
CONSTANT(DRAW_MIRRORED, 1 << 17);
CONSTANT(DRAW_FIRST_PERSON, 1 << 18);
CONSTANT(DRAW_SHELL_SHIFT, 24);

/* A meshlet that passed culling in one view. A visibility id is the index of one of these and a triangle in it. */
STRUCT(meshlet_draw)
{
    READER(instance) placement;
    READER(uint) triangles;
    uint mesh;
    uint material;
    uint view_index;
    uint shape; /* bytes: vertices, triangles, DRAW_ flags, and the fur shell */
};
DECLARE_POINTER(meshlet_draw, 16);

CONSTANT(MAX_MESHLET_DRAWS, 1 << (32 - MESHLET_TRIANGLE_BITS));

/* GPU pools whose need the CPU cannot know. Shaders report a need that comes near the limit, and the limit grows. */
CONSTANT(BUDGET_TASKS, 0);
CONSTANT(BUDGET_CAMERA_DRAWS, 1);
CONSTANT(BUDGET_SHADOW_DRAWS, 2);
CONSTANT(BUDGET_TRIANGLES, 3);
CONSTANT(BUDGET_FRAGMENTS, 4);
CONSTANT(BUDGET_FRAGMENT_BLOCKS, 5);
CONSTANT(BUDGET_COUNT, 6);

/* What culling counts. All but the shadows' are of the cameras. */
CONSTANT(TALLY_INSTANCES_IN_VIEW, 0);
CONSTANT(TALLY_INSTANCES_DRAWN, 1);
CONSTANT(TALLY_MESHLETS_DRAWN, 2);
CONSTANT(TALLY_TRIANGLES_DRAWN, 3);
CONSTANT(TALLY_TESTS, 4);
CONSTANT(TALLY_MESHLETS_TRIED, 5); /* in view, in a frame with a late round */
CONSTANT(TALLY_MESHLETS_HIDDEN, 6);
CONSTANT(TALLY_SHADOW_INSTANCES, 7);
CONSTANT(TALLY_COUNT, 8);

/* What the early round of occlusion culling draws. */
CONSTANT(EARLY_BY_PYRAMID, 0);
CONSTANT(EARLY_ALL, 1);
CONSTANT(EARLY_NONE, 2); /* but the occluders */

CONSTANT(AREA_UNIT_PIXELS, 64);

STRUCT(frame_counters)
{
    uint demands[BUDGET_COUNT];
    uint tallies[TALLY_COUNT];
    uint shadow_redraws;
    uint queued_areas[2]; /* of the cameras' large opaque triangles, and of the casters'; in AREA_UNIT_PIXELS */
    uint wanted_area;     /* of the shadow maps that had changed: what lighting wanted, */
    uint spared_area;     /* and what it did not */
    uint searched_pixels; /* for the tiles that it wanted; zero if the maps were drawn whole */
    uint fragments;
    uint fragment_tiles; /* counted only while there are fewer blocks than tiles */
    uint full_tiles;     /* that found the pool of fragments full */
    float exposure;      /* that the first camera chose */
};
DECLARE_POINTER(frame_counters, 16);

/* Only a tile that has transparent fragments takes a block of lists. Both tables count from 1, and start as zeroes. */
STRUCT(fragment_blocks)
{
    POINTER(uint) owners;   /* for each block, its tile */
    POINTER(uint) of_tiles; /* for each tile, its block */
    uvec2 tile_counts;
    uint count;
    uint is_one_for_each; /* there are so many that a tile's number is its block's, and `of_tiles` is not used */
};

/* The samples that temporal anti-aliasing takes in. Under upscaling the cameras have more pixels than that by then. */
STRUCT(temporal_samples)
{
    READER(uvec2) fragments;
    uvec2 size;
    vec2 jitter;
    float blend;
    float mip_shrink; /* the share by which textures' footprints are narrowed */
};

STRUCT(frame_constants)
{
    vec4 background;      /* premultiplied */
    view camera;          /* the first */
    view pyramid_camera;  /* the last frame's */
    view previous_camera; /* with no jitter; `offset` leads from it to the camera's present origin */
    view survey_camera;   /* for a tile: the whole picture, at the resolution of its survey */
    ambient_light ambient;
    sky_record sky;
    fog_record fog;
    volumetric_record volumetric;
    local_ambient local;
    directional_light suns[MAX_DIRECTIONAL_LIGHTS];

    READER(mesh_record) meshes;
    READER(material_record) materials;
    READER(draw_extra) extras;
    READER(segment) segments;
    READER(view) cameras;
    READER(view) previous_cameras;
    READER(meshlet_draw) visible; /* the cameras' draws, by visibility id */
    POINTER(frame_counters) counters;

    POINTER(float) pyramid;
    POINTER(uint) unhidden; /* for each chunk and round, a bit for each instance that it takes */
    POINTER(uint) deferred; /* for each id of those: whether the early round put it off */

    READER(shadow_lookup) shadow_lookups;
    READER(vec4) light_spheres;
    READER(float) shadow_atlas;
    POINTER(uint) wanted_tiles; /* of each shadow map: those that lighting will read; null: all */
    POINTER(uint) tiles_to_draw;
    READER(local_light) lights;
    POINTER(uint) light_masks; /* for each camera, its tiles and then its slices */

    fragment_blocks blocks;
    ray_scene rays;
    light_cache cache;
    temporal_samples temporal;
    /* How far vertex programs have moved what shows, back to where it was: for each pixel, and then for each place in
     * the pool of fragments. Null if they have moved nothing. */
    POINTER(vec3) sways;

    uvec2 picture_size; /* the cameras' own, unless they show one tile of it */
    uvec2 tile_corner;
    uint survey_stride; /* pixels to a texel */

    uint camera_count;
    uint wanted_stride; /* between the rows of wanted_tiles */
    uint sample_count;
    uint pixel_count; /* over all cameras: the distance between the samples of a pixel in a buffer */
    uint early_rule;
    float detail_error;  /* pixels */
    float camera_spread; /* how far the furthest camera is from the first */
    float finest_pixel;  /* of any camera, as a share of the first one's */
    uint segment_count;
    uint chunk_count;
    uint sun_count;
    uint light_count;
    uint light_words;
    uint first_light_slice;
    uvec2 light_tiles;
    vec2 jitter; /* pixels */

    uint budget_marks[BUDGET_COUNT]; /* a need above this is reported */
    uint texture_version;            /* changes when any texture's texels do */
    uint layer_bits;                 /* that a layer takes in the G-buffer; zero while all draws are plain */
    uint number;
    float exposure;
    float time;
    float least_alpha; /* of a highlight, in an array of cameras */

    shadow_lookup cascades[MAX_CASCADE_MAPS]; /* last, so that only those in use are uploaded */
};

#endif
