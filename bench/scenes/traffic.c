/* Data that crosses to or from the GPU in every frame. */
#include "scene.h"

#include <math.h>
#include <string.h>

enum {
    TICKETS_IN_FLIGHT = 3
};

typedef struct cloth {
    ochre_geometry sheet;
    ochre_mesh mesh;
} cloth;

static ochre_result create_cloth(scene *scene)
{
    OCHRE_TRY(scene_allocate_state(scene, sizeof(cloth)));
    cloth *cloth = scene->state;
    OCHRE_TRY(scene_set_cubes(scene));
    OCHRE_TRY(ochre_geometry_plane((uint32_t)fmaxf(sqrtf((float)scene->options->n / 2), 1), &cloth->sheet));
    return ochre_mesh_create(scene->gfx, &cloth->sheet, &cloth->mesh);
}

/* Parabolas are cheaper than sines, so that the time measured is the library's. */
static void draw_cloth(scene *scene, uint32_t frame)
{
    cloth *cloth = scene->state;
    float sag = 0.3f * sinf(0.1f * (float)frame + 1);
    for (ochre_vec3 *point = cloth->sheet.positions; point < cloth->sheet.positions + cloth->sheet.vertex_count;
         point++)
        point->y = sag * (point->x * point->x - point->z * point->z);
    ochre_mesh_update(scene->gfx, cloth->mesh, &cloth->sheet);
    ochre_draw_mesh(scene->gfx, cloth->mesh, (ochre_material){0},
                    ochre_mat4_place(ochre_v3(0, 2.5f, 0), ochre_v3(7, 7, 7)));
}

static void destroy_cloth(scene *scene)
{
    if (scene->state) ochre_geometry_free(&((cloth *)scene->state)->sheet);
}

typedef struct video {
    ochre_image image;
    ochre_texture texture;
    ochre_material material;
    ochre_mesh screen;
    uint8_t texels[];
} video;

static ochre_result create_video(scene *scene)
{
    uint32_t side = scene->options->n;
    size_t size = ochre_image_level_size(OCHRE_RGBA8, side, side);
    OCHRE_TRY(scene_allocate_state(scene, sizeof(video) + size));
    video *video = scene->state;
    for (size_t i = 0; i < size; i++)
        video->texels[i] = (uint8_t)(i % 4 == 3 ? 255 : i / 4 % side * (i % 4 + 1) ^ i / 4 / side);
    video->image = (ochre_image){side, side, OCHRE_RGBA8, .pixels = video->texels};
    OCHRE_TRY(scene_set_cubes(scene));
    OCHRE_TRY(ochre_texture_create(scene->gfx, &video->image, NULL, &video->texture));
    ochre_material_desc desc = ochre_material_default();
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = video->texture;
    OCHRE_TRY(ochre_material_create(scene->gfx, &desc, &video->material));
    ochre_geometry quad = {0};
    ochre_result result = ochre_geometry_quad(&quad);
    if (result == OCHRE_OK) result = ochre_mesh_create(scene->gfx, &quad, &video->screen);
    ochre_geometry_free(&quad);
    return result;
}

static void draw_video(scene *scene, uint32_t frame)
{
    video *video = scene->state;
    memset(video->texels + (size_t)4 * video->image.width * (frame % video->image.height), 255,
           (size_t)4 * video->image.width);
    ochre_texture_write(scene->gfx, video->texture, 0, 0, &video->image);
    ochre_draw_mesh(scene->gfx, video->screen, video->material,
                    ochre_mat4_place(ochre_v3(0, 3, -4), ochre_v3(6, 6, 6)));
}

static ochre_result create_readback(scene *scene)
{
    OCHRE_TRY(scene_allocate_state(scene, sizeof(ochre_ticket[TICKETS_IN_FLIGHT])));
    return scene_set_cubes(scene);
}

static void draw_readback(scene *scene, uint32_t frame)
{
    ochre_ticket *ticket = (ochre_ticket *)scene->state + frame % TICKETS_IN_FLIGHT;
    ochre_image picture;
    if (ticket->id) ochre_ticket_image(scene->gfx, *ticket, &picture);
    ochre_ticket_destroy(scene->gfx, *ticket);
    ochre_texture color = ochre_get_attachment(scene->gfx, (ochre_target){0}, OCHRE_ATTACHMENT_COLOR);
    ochre_texture_request(scene->gfx, color, NULL, ticket);
}

const scene_type cloth_scene = {
    .name = "cloth",
    .summary = "24 cubes under a mesh of N triangles that is updated in every frame",
    .default_n = 100000,
    .create = create_cloth,
    .draw = draw_cloth,
    .destroy = destroy_cloth,
};

const scene_type video_scene = {
    .name = "video",
    .summary = "24 cubes before a texture of N by N texels that is written in every frame",
    .default_n = 2048,
    .create = create_video,
    .draw = draw_video,
};

const scene_type readback_scene = {
    .name = "readback",
    .summary = "24 cubes, and every picture brought to the host by ticket",
    .create = create_readback,
    .draw = draw_readback,
};
