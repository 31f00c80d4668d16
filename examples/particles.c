/* A camp fire on a winter night: emitters for fire, smoke, sparks and snow, among trees that are billboards. */
#include <ochre/app.h>
#include <ochre/ochre.h>

#include <math.h>

enum {
    SIDE = 256, /* of each texture */
    TREE_COUNT = 400,
    LOG_COUNT = 5,
    STONE_COUNT = 13,
};

typedef enum effect {
    SMOKE,
    FIRE,
    SPARKS,
    SNOW,
    EFFECT_COUNT,
} effect;

typedef struct scene {
    ochre_orbit orbit;
    ochre_mesh plane, log, stone;
    ochre_texture puff, tree;
    ochre_emitter emitters[EFFECT_COUNT];
} scene;

/* From 0 to 1. */
static float scatter(float seed)
{
    float wave = 4375.85f * sinf(12.9898f * seed);
    return wave - floorf(wave);
}

/* Smooth, from 0 to 1. */
static float noise(float x, float y)
{
    float cell = floorf(x) + 57 * floorf(y);
    float u = 0.5f - 0.5f * cosf(OCHRE_PI * (x - floorf(x)));
    float v = 0.5f - 0.5f * cosf(OCHRE_PI * (y - floorf(y)));
    return ochre_lerp(ochre_lerp(scatter(cell), scatter(cell + 1), u),
                      ochre_lerp(scatter(cell + 57), scatter(cell + 58), u), v);
}

/* These take a place from -1 to 1, with y down. */
static ochre_color paint_puff(float x, float y)
{
    float billow = 0.55f * noise(3 * x, 3 * y) + 0.3f * noise(7 * x, 7 * y) + 0.15f * noise(15 * x, 15 * y);
    float body = fmaxf(1 - x * x - y * y, 0);
    return (ochre_color){1, 1, 1, fminf(fmaxf(2.5f * body * (body * 0.5f + billow - 0.6f), 0), 1)};
}

static ochre_color paint_tree(float x, float y)
{
    float down = (y + 1) / 2;
    float bough = fmodf(8 * down - 1.2f * fabsf(x) + 0.5f * noise(14 * x, 3 * y) + 8, 1);
    bool is_needles = down < 0.9f && fabsf(x) < down * (0.6f + 0.4f * bough);
    if (!is_needles) return (ochre_color){0.03f, 0.02f, 0.015f, down > 0.8f && fabsf(x) < 0.06f ? 1.0f : 0.0f};
    bool is_snow = bough + 0.6f * noise(20 * x, 30 * y) > 1.05f;
    return is_snow ? (ochre_color){0.6f, 0.62f, 0.66f, 1} : (ochre_color){0.02f, 0.04f + 0.08f * bough, 0.04f, 1};
}

static ochre_result make_texture(ochre_context *gfx, ochre_color (*paint)(float x, float y), ochre_texture *out)
{
    static ochre_color texels[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            texels[y][x] = paint((float)(2 * x + 1) / SIDE - 1, (float)(2 * y + 1) / SIDE - 1);
    return ochre_texture_create(gfx, &(ochre_image){SIDE, SIDE, OCHRE_RGBA32F, .pixels = texels}, NULL, out);
}

static void describe_smoke(ochre_emitter_desc *desc)
{
    desc->rate = 14;
    desc->lifetime = 6;
    desc->position.y = 0.9f;
    desc->extent = ochre_v3(0.15f, 0.15f, 0.15f);
    desc->spread = 0.3f;
    desc->gravity = ochre_v3(0.2f, 0.2f, 0);
    desc->damping = 0.5f;
    desc->keys[0] = (ochre_life_key){0, 0.5f, {0.5f, 0.2f, 0.06f, 0}};
    desc->keys[1] = (ochre_life_key){0.12f, 0.8f, {0.22f, 0.13f, 0.09f, 0.4f}};
    desc->keys[2] = (ochre_life_key){0.4f, 1.3f, {0.11f, 0.11f, 0.13f, 0.35f}};
    desc->keys[3] = (ochre_life_key){1, 2.6f, {0.07f, 0.08f, 0.11f, 0}};
    desc->key_count = 4;
    desc->size_variation = 0.3f;
    desc->rotation = OCHRE_PI;
    desc->spin = 0.5f;
}

static void describe_fire(ochre_emitter_desc *desc)
{
    desc->rate = 200;
    desc->lifetime_variation = 0.5f;
    desc->position.y = 0.15f;
    desc->shape = OCHRE_EMITTER_DISC;
    desc->extent = ochre_v3(0.28f, 0, 0.28f);
    desc->velocity.y = 0.4f;
    desc->spread = 0.3f;
    desc->gravity = ochre_v3(0.1f, 1.9f, 0);
    desc->keys[0] = (ochre_life_key){0, 0.3f, {3, 1.8f, 0.2f, 0}};
    desc->keys[1] = (ochre_life_key){0.2f, 0.45f, {3, 1.2f, 0.06f, 0.14f}};
    desc->keys[2] = (ochre_life_key){0.65f, 0.28f, {2.5f, 0.6f, 0.02f, 0.25f}};
    desc->keys[3] = (ochre_life_key){1, 0.08f, {1, 0.12f, 0, 0}};
    desc->key_count = 4;
    desc->size_variation = 0.4f;
    desc->stretch = 0.12f;
}

static void describe_sparks(ochre_emitter_desc *desc)
{
    desc->rate = 45;
    desc->lifetime = 2.2f;
    desc->lifetime_variation = 0.6f;
    desc->position.y = 0.4f;
    desc->extent = ochre_v3(0.2f, 0.2f, 0.2f);
    desc->velocity.y = 4;
    desc->spread = 0.5f;
    desc->speed_variation = 0.6f;
    desc->gravity = ochre_v3(0.5f, -0.4f, 0);
    desc->damping = 1.1f;
    desc->keys[0] = (ochre_life_key){0, 0.022f, {14, 6, 1, 1}};
    desc->keys[1] = (ochre_life_key){1, 0.012f, {5, 0.5f, 0.05f, 0.3f}};
    desc->stretch = 0.04f;
}

static void describe_snow(ochre_emitter_desc *desc)
{
    desc->rate = 4000;
    desc->lifetime = 10;
    desc->position = ochre_v3(-3, 8, 0);
    desc->shape = OCHRE_EMITTER_BOX;
    desc->extent = ochre_v3(14, 0, 14);
    desc->velocity.y = -1;
    desc->spread = 0.5f;
    desc->speed_variation = 0.4f;
    desc->gravity = ochre_v3(0.06f, -0.2f, 0);
    desc->damping = 0.2f;
    desc->keys[0] = (ochre_life_key){0, 0.035f, {0.5f, 0.55f, 0.7f, 0.8f}};
    desc->key_count = 1;
    desc->size_variation = 0.6f;
}

static void (*const DESCRIBE[EFFECT_COUNT])(ochre_emitter_desc *desc) = {describe_smoke, describe_fire, describe_sparks,
                                                                         describe_snow};

static ochre_result upload(ochre_context *gfx, ochre_result made, ochre_geometry *shape, ochre_color color,
                           ochre_mesh *out)
{
    ochre_result result = made ? made : ochre_geometry_fill_color(shape, color);
    if (!result) result = ochre_mesh_create(gfx, shape, out);
    ochre_geometry_free(shape);
    return result;
}

static ochre_result init(ochre_app *app)
{
    ochre_context *gfx = app->gfx;
    scene *scene = app->user;
    ochre_geometry shape = {0};
    OCHRE_TRY(make_texture(gfx, paint_puff, &scene->puff));
    OCHRE_TRY(make_texture(gfx, paint_tree, &scene->tree));
    OCHRE_TRY(upload(gfx, ochre_geometry_plane(1, &shape), &shape, (ochre_color){0.8f, 0.8f, 0.85f, 1}, &scene->plane));
    OCHRE_TRY(
        upload(gfx, ochre_geometry_cylinder(12, &shape), &shape, (ochre_color){0.03f, 0.015f, 0.01f, 1}, &scene->log));
    OCHRE_TRY(
        upload(gfx, ochre_geometry_sphere(5, 7, &shape), &shape, (ochre_color){0.12f, 0.12f, 0.12f, 1}, &scene->stone));
    for (int i = 0; i < EFFECT_COUNT; i++) {
        ochre_emitter_desc desc = ochre_emitter_default();
        DESCRIBE[i](&desc);
        OCHRE_TRY(ochre_emitter_create(gfx, &desc, &scene->emitters[i]));
        ochre_emitter_advance(gfx, scene->emitters[i], desc.lifetime);
    }

    const ochre_vec3 night = {0.025f, 0.035f, 0.07f};
    ochre_view view = ochre_get_view(gfx);
    view.show_environment = true;
    view.tonemap = OCHRE_TONEMAP_ACES;
    view.exposure = 2;
    view.bloom.strength = 0.25f;
    ochre_set_view(gfx, &view);
    ochre_set_ambient(gfx, night);
    ochre_set_fog(gfx, &(ochre_fog){.color = night, .density = 0.05f});
    return OCHRE_OK;
}

static void update(ochre_app *app)
{
    scene *scene = app->user;
    ochre_orbit_update(&scene->orbit, app);
    for (int i = 0; i < EFFECT_COUNT; i++)
        ochre_emitter_advance(app->gfx, scene->emitters[i], app->delta);
}

static void draw_ring(ochre_context *gfx, ochre_mesh mesh, int count, ochre_vec3 first, float lean, ochre_vec3 size)
{
    for (int i = 0; i < count; i++) {
        float angle = 2 * OCHRE_PI * ((float)i + 0.3f * scatter((float)i)) / (float)count;
        ochre_mat4 turn =
            ochre_mat4_trs(ochre_v3(0, 0, 0), ochre_quat_axis_angle(ochre_v3(0, 1, 0), angle), ochre_v3(1, 1, 1));
        ochre_mat4 place = ochre_mat4_trs(first, ochre_quat_axis_angle(ochre_v3(0, 0, 1), lean), size);
        ochre_draw_mesh(gfx, mesh, (ochre_material){0}, ochre_mat4_mul(turn, place));
    }
}

static void draw_trees(ochre_context *gfx, ochre_texture texture)
{
    ochre_billboard tree = ochre_billboard_default();
    tree.texture = texture;
    tree.offset.y = 0.5f;
    tree.upright = tree.lit = tree.cutout = true;
    for (int i = 0; i < TREE_COUNT; i++) {
        float radius = 7 + 2 * sqrtf((float)i);
        float height = 3.5f + 3 * scatter((float)i);
        tree.position = ochre_v3(radius * cosf(2.4f * (float)i), 0, radius * sinf(2.4f * (float)i));
        tree.size = (ochre_vec2){0.55f * height, height};
        ochre_draw_billboard(gfx, &tree);
    }
}

static void draw(ochre_app *app)
{
    ochre_context *gfx = app->gfx;
    const scene *scene = app->user;
    ochre_camera camera = ochre_orbit_camera(&scene->orbit);
    ochre_set_camera(gfx, &camera);
    ochre_vec3 glow = ochre_vec3_scale(ochre_v3(9, 3.6f, 1), 0.8f + 0.4f * noise(9 * (float)app->time, 0));
    ochre_add_light(gfx, &(ochre_light){OCHRE_LIGHT_POINT, glow, {0, 0.8f, 0}, .range = 25, .shadows = true});
    ochre_add_light(gfx,
                    &(ochre_light){.color = {0.2f, 0.27f, 0.45f}, .direction = {0.3f, -0.7f, -0.6f}, .shadows = true});

    ochre_draw_mesh(gfx, scene->plane, (ochre_material){0}, ochre_mat4_place(ochre_v3(0, 0, 0), ochre_v3(400, 1, 400)));
    draw_ring(gfx, scene->log, LOG_COUNT, ochre_v3(0.27f, 0.17f, 0), 1.0f, ochre_v3(0.11f, 0.7f, 0.11f));
    draw_ring(gfx, scene->stone, STONE_COUNT, ochre_v3(0.75f, 0.04f, 0), 0.3f, ochre_v3(0.26f, 0.2f, 0.32f));
    draw_trees(gfx, scene->tree);

    const ochre_particle_style styles[EFFECT_COUNT] = {
        [SMOKE] = {scene->puff, OCHRE_PARTICLES_ALPHA, .soft = 0.5f},
        [FIRE] = {scene->puff, OCHRE_PARTICLES_ADDITIVE, .soft = 0.15f},
        [SPARKS] = {.blend = OCHRE_PARTICLES_ADDITIVE},
    };
    for (int i = 0; i < EFFECT_COUNT; i++)
        ochre_draw_emitter(gfx, scene->emitters[i], &styles[i]);
}

int main(int argc, char **argv)
{
    scene scene = {.orbit = {.target = {0, 1.4f, 0}, .pitch = 0.06f, .distance = 5.5f, .fov_y = 0.8f}};
    return ochre_app_run(&(ochre_app_desc){.title = "Particles",
                                           .init = init,
                                           .update = update,
                                           .draw = draw,
                                           .user = &scene,
                                           .argc = argc,
                                           .argv = argv});
}
