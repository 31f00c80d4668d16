/* What the benchmark asks of another renderer, in Ochre's types. Everything lasts until the process ends. */
#pragma once

#include <ochre/ochre.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct peer peer;

typedef struct peer_desc {
    uint32_t width, height;
    ochre_light sun;
    ochre_color sky;
    float ambient;
    float z_far;
    bool effects; /* ambient occlusion, bloom and FXAA */
} peer_desc;

/* Null if there is no device. */
peer *peer_create(const peer_desc *desc);
const char *peer_device(const peer *renderer);

/* Both count from zero, in the order of the calls. */
uint32_t peer_add_mesh(peer *renderer, const ochre_geometry *geometry);
uint32_t peer_add_material(peer *renderer, const ochre_material_desc *desc);
void peer_add_object(peer *renderer, uint32_t mesh, uint32_t material, ochre_mat4 world_from_mesh);

/* Queues a frame. With `pixels`, it also waits, and fills them with RGBA8 from the top row down. */
void peer_draw(peer *renderer, const ochre_camera *camera, void *pixels);

/* Returns when the GPU has finished every frame. */
void peer_wait(peer *renderer);

#ifdef __cplusplus
}
#endif
