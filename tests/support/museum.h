/* A scene with an exhibit of every kind of resource, each of which can be made, drawn and destroyed by itself. Only
 * the files' functions assert, so the rest may run on any thread, and may be made to fail. */
#pragma once

#include "support/test.h"

enum {
    MUSEUM_WIDTH = 64,
    MUSEUM_HEIGHT = 48,
    MUSEUM_PATH_BYTES = 64,
};

typedef struct museum_files {
    char model[MUSEUM_PATH_BYTES];  /* textured and animated, with one part and one clip */
    char image[MUSEUM_PATH_BYTES];  /* 64x32, with holes */
    char shader[MUSEUM_PATH_BYTES]; /* MUSEUM_SHADER */
    char font[MUSEUM_PATH_BYTES];   /* the built-in one */
    char table[MUSEUM_PATH_BYTES];  /* a .cube */
    char lamp[MUSEUM_PATH_BYTES];   /* MUSEUM_LAMP */
} museum_files;

#define MUSEUM_SHADER                                                                                                  \
    "OCHRE_UNIFORMS { vec3 glow; };\n"                                                                                 \
    "void ochre_edit_surface(ochre_point point, inout ochre_surface surface)\n"                                        \
    "{ surface.emissive = ochre_uniforms.glow; }\n"
#define MUSEUM_EFFECT "vec4 ochre_effect(vec2 pixel) { return ochre_source(pixel).bgra; }\n"
#define MUSEUM_RAYS                                                                                                    \
    "ochre_ray ochre_first_ray(vec2 p) { return ochre_camera_ray(p); }\n"                                              \
    "bool ochre_next_ray(ochre_ray_hit h, inout ochre_ray r, out vec4 c) { c = vec4(1); return false; }\n"
#define MUSEUM_LAMP "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 3 1 1 2 0 0 0\n1 1 10\n0 45 90\n0\n100 80 0\n"

/* They are written by the first call. */
const museum_files *museum_get_files(void);

typedef struct museum {
    ochre_context *gfx;
    const museum_files *files;
    const ochre_window *window; /* of the context; null if it has none */
    ochre_mesh cube, sphere, posed;
    ochre_texture texture, table;
    ochre_material cutout, blended, custom, screen;
    ochre_batch batch;
    ochre_model model;
    ochre_player *player;
    ochre_shader shader;
    ochre_effect_shader effect;
    ochre_environment environment;
    ochre_font font;
    ochre_emitter emitter;
    ochre_terrain terrain;
    ochre_impostor impostor;
    ochre_forest forest;
    ochre_probe probe;
    ochre_light_grid grid;
    ochre_target target;
    ochre_export export;
    ochre_ticket ticket;
} museum;

typedef struct exhibit {
    const char *name;
    ochre_result (*make)(museum *museum); /* before a frame's first draw */
    void (*destroy)(museum *museum);      /* also after `make` has failed */
    void (*draw)(museum *museum);         /* may be null */
    bool is_slow;                         /* making it compiles GLSL, filters a cube or waits for the GPU */
} exhibit;

/* The others use the first, which must outlast them. */
extern const exhibit exhibits[];
extern const uint32_t exhibit_count;

/* A use of a feature from start to end, between two frames. It leaves nothing behind, even if it fails. */
typedef struct tour {
    const char *name;
    ochre_result (*take)(museum *museum, uint64_t *hash); /* of what it drew or found, which is always the same */
    bool is_costly;                                       /* its kernels take lavapipe many seconds to compile */
} tour;

extern const tour tours[];
extern const uint32_t tour_count;

/* Makes the context, at the museum's size, and every exhibit. */
ochre_result museum_open(museum *museum, const museum_files *files, ochre_desc desc);
void museum_close(museum *museum);

/* Puts back every setting of the frame, and adds the sun. */
void museum_light(museum *museum);

/* That, and every exhibit. The picture is always the same. */
void museum_queue(museum *museum);

/* Ends that frame, and hashes its picture. */
ochre_result museum_picture(museum *museum, uint64_t *hash);

/* What its probe and its grid were baked from. `user` is the museum. */
ochre_scene_function museum_surroundings;

/* A triangle with two joints and a morph target. It points to constants. */
ochre_geometry museum_posed_triangle(void);

/* Those that an export has given. */
void close_descriptors(const ochre_export_info *info);

/* A setting from the environment. */
uint32_t number_from_environment(const char *name, uint32_t otherwise);
