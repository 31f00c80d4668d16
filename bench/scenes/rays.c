/* Rays: plain paths by a ray shader, the path tracer, live light, and the upkeep of the trees. */
#include "level.h"

#include <stdio.h>

#define OFFSET_SHARE 1e-5f /* of the level's diagonal */

enum {
    TRACED_BOUNCES = 8
};

/* From the camera, and then three cosine-weighted bounces off grey, with a ray to the sun from each surface that faces
 * it. Red is the light, and green counts the rays. The generator is O'Neill's PCG, with its RXS-M-XS output. */
static const char PATHS[] =
    "const vec3 TO_SUN = normalize(vec3(0.6, 0.7, 0.387));\n"
    "uint seed;\n"
    "int bounces, rays;\n"
    "float light, weight, sunlight;\n"
    "vec3 onwards;\n"
    "float draw() {\n"
    "    seed = 747796405u * seed + 2891336453u;\n"
    "    uint mixed = 277803737u * (seed ^ seed >> 4 + (seed >> 28));\n"
    "    return float((mixed ^ mixed >> 22) >> 8) * exp2(-24.0);\n"
    "}\n"
    "ochre_ray ochre_first_ray(vec2 pixel) {\n"
    "    seed = 9781 * (uint(pixel.y) * uint(ochre_size().x) + uint(pixel.x)) + 6271 * uint(ochre_parameter(1));\n"
    "    bounces = rays = 0;\n"
    "    light = 0;\n"
    "    weight = 1;\n"
    "    ochre_ray first = ochre_camera_ray(floor(pixel) + vec2(draw(), draw()));\n"
    "    first.opaque = true;\n"
    "    return first;\n"
    "}\n"
    "bool ochre_next_ray(ochre_ray_hit met, inout ochre_ray next, out vec4 color) {\n"
    "    bool was_to_sun = next.any_hit;\n"
    "    if (!met.found) light += was_to_sun ? sunlight : weight;\n"
    "    color = vec4(light, ++rays, 0, 1);\n"
    "    if (!was_to_sun && !met.found) return false;\n"
    "    if (!was_to_sun) {\n"
    "        vec3 normal = dot(met.normal, next.direction) < 0 ? met.normal : -met.normal;\n"
    "        next.origin += met.distance * next.direction + ochre_parameter(0) * normal;\n"
    "        weight *= 0.7;\n"
    "        sunlight = weight * dot(normal, TO_SUN);\n"
    "        float height = 2 * draw() - 1;\n"
    "        float angle = 6.2831853 * draw();\n"
    "        onwards = 1.0001 * normal + vec3(vec2(cos(angle), sin(angle)) * sqrt(1 - height * height), height);\n"
    "        bounces++;\n"
    "    }\n"
    "    next.any_hit = !was_to_sun && sunlight > 0;\n"
    "    next.direction = next.any_hit ? TO_SUN : onwards;\n"
    "    return next.any_hit || bounces < 4;\n"
    "}\n";

static ochre_view traced_view(void)
{
    ochre_view view = ochre_view_plain();
    view.light = OCHRE_LIGHT_MODE_TRACED;
    return view;
}

static ochre_result create_rays(scene *scene)
{
    OCHRE_TRY(create_level(scene));
    level *level = scene->state;
    level->camera.up = ochre_v3(0, 1, 0);
    scene->sun = (ochre_light){0};
    ochre_view view = traced_view();
    view.tracing.parameters[0] = OFFSET_SHARE * ochre_vec3_length(ochre_box_size(level->bounds));
    OCHRE_TRY(ochre_ray_shader_create(scene->gfx, PATHS, "the paths", &view.tracing.shader));
    ochre_set_view(scene->gfx, &view);
    return OCHRE_OK;
}

static ochre_camera stand_still(const scene *scene, uint32_t frame)
{
    (void)frame;
    return look_round(scene, 0);
}

static void draw_rays(scene *scene, uint32_t frame)
{
    ochre_view view = ochre_get_view(scene->gfx);
    view.tracing.parameters[1] = (float)frame;
    ochre_set_view(scene->gfx, &view);
    draw_level(scene, frame);
}

static ochre_result report_means(scene *scene)
{
    ochre_image image;
    OCHRE_TRY(ochre_read_image(scene->gfx, OCHRE_RGBA32F, &image));
    const ochre_color *pixels = image.pixels;
    size_t count = (size_t)image.width * image.height;
    double light = 0;
    double rays = 0;
    for (size_t i = 0; i < count; i++) {
        light += pixels[i].r;
        rays += pixels[i].g;
    }
    printf(",\"mean_light\":%.4f,\"rays_per_path\":%.2f", light / (double)count, rays / (double)count);
    ochre_image_free(&image);
    return OCHRE_OK;
}

static ochre_result light_by_panorama(scene *scene, ochre_view view)
{
    view.show_environment = true;
    ochre_set_view(scene->gfx, &view);
    if (!scene->options->panorama) return OCHRE_OK;
    ochre_environment panorama;
    OCHRE_TRY(ochre_environment_load(scene->gfx, scene->options->panorama, NULL, &panorama));
    ochre_set_environment(scene->gfx, panorama, 1, 0);
    scene->sun = (ochre_light){0};
    return OCHRE_OK;
}

static ochre_result create_trace(scene *scene)
{
    OCHRE_TRY(create_level(scene));
    ochre_view view = traced_view();
    view.tracing.bounces = TRACED_BOUNCES;
    return light_by_panorama(scene, view);
}

static ochre_result create_live(scene *scene)
{
    OCHRE_TRY(create_level(scene));
    ochre_view view = ochre_get_view(scene->gfx);
    view.light = OCHRE_LIGHT_MODE_LIVE;
    view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    return light_by_panorama(scene, view);
}

/* It sways before the camera. */
static ochre_mat4 ball_at(const level *level, uint32_t frame)
{
    const float distance = 2.5f;
    ochre_vec3 ahead = ochre_vec3_normalize(ochre_vec3_sub(level->camera.target, level->camera.position));
    ochre_vec3 aside = ochre_vec3_scale(ochre_vec3_cross(ahead, level->camera.up), sinf(0.03f * (float)frame));
    ochre_vec3 place = ochre_vec3_add(ochre_vec3_add(level->camera.position, aside), ochre_vec3_scale(ahead, distance));
    return ochre_mat4_place(ochre_vec3_sub(place, ochre_v3(0, 0.5f, 0)), ochre_v3(0.5f, 0.5f, 0.5f));
}

static void draw_live(scene *scene, uint32_t frame)
{
    draw_level(scene, frame);
    ochre_mat4 before = ball_at(scene->state, frame ? frame - 1 : 0);
    ochre_draw_mesh_with(scene->gfx, ochre_get_shape(scene->gfx, OCHRE_SHAPE_SPHERE), (ochre_material){0},
                         ball_at(scene->state, frame), &(ochre_draw_options){.previous_world_from_mesh = &before});
}

static ochre_result create_swarm(scene *scene)
{
    OCHRE_TRY(scene_allocate_state(scene, scene->options->n * sizeof(ochre_batch_item) + 1));
    ochre_batch_item *items = scene->state;
    ochre_geometry ball = {0};
    ochre_mesh mesh;
    OCHRE_TRY(scene_upload(scene, field_make_ball(FIELD_MIXED, &ball), &ball, &mesh));
    grid grid = grid_square(scene->options->n);
    for (uint32_t i = 0; i < scene->options->n; i++)
        items[i] = (ochre_batch_item){mesh, .world_from_mesh = field_object_at(grid, FIELD_MIXED, i).world_from_mesh};
    scene_fit_floor(scene, grid);
    ochre_view view = traced_view();
    view.tracing.bounces = 1;
    view.tracing.unbiased = true;
    ochre_set_view(scene->gfx, &view);
    return OCHRE_OK;
}

static void draw_swarm(scene *scene, uint32_t frame)
{
    ochre_batch_item *items = scene->state;
    for (uint32_t i = 0; i < scene->options->n; i++)
        items[i].world_from_mesh.m[13] = (float)((frame + i) % 64) / 32;
    ochre_draw_meshes(scene->gfx, items, scene->options->n);
}

const scene_type rays_scene = {
    .name = "rays",
    .summary = "a path of four bounces for each pixel of a level, with sun rays, by a ray shader",
    .loads_file = true,
    .camera = stand_still,
    .create = create_rays,
    .draw = draw_rays,
    .report = report_means,
};

const scene_type trace_scene = {
    .name = "trace",
    .summary = "one sample a pixel of the path tracer in a level, with 8 bounces and the denoiser, under --env",
    .loads_file = true,
    .camera = look_round,
    .create = create_trace,
    .draw = draw_level,
};

const scene_type live_scene = {
    .name = "live",
    .summary = "`level` with live light, TAA and a ball that moves, under --env",
    .loads_file = true,
    .camera = look_round,
    .create = create_live,
    .draw = draw_live,
};

const scene_type swarm_scene = {
    .name = "swarm",
    .summary = "N moving instances in a small traced picture: the upkeep of the trees",
    .default_n = 10000,
    .width = 64,
    .height = 64,
    .create = create_swarm,
    .draw = draw_swarm,
};
