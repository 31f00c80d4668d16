/* One sphere for each feature of a material, and a decal on the floor. Drag to look round. */
#include "content/daylight.h"

#include <ochre/app.h>

typedef enum feature {
    PLASTIC,
    GOLD,
    BRUSHED,
    CLEARCOAT,
    IRIDESCENT,
    TINTED_SPECULAR,
    VELVET,
    WAX,
    FUR,
    EMISSIVE,
    CUTOUT,
    OUTLINED,
    GLASS,
    FROSTED,
    ABSORBING,
    BLENDED,
    ADDITIVE,
    MASKED,
    FEATURE_COUNT,
} feature;

static const char *const NAMES[FEATURE_COUNT] = {
    "Plastic",         "Gold",    "Brushed",  "Clearcoat",  "Iridescent",     "Tinted specular", "Velvet",
    "Wax, on a decal", "Fur",     "Emissive", "Cutout",     "Outline, x-ray", "Glass",           "Frosted",
    "Absorbing",       "Blended", "Additive", "Stencilled",
};

enum {
    COLUMNS = 6,
    TEXTURE_SIDE = 128
};

typedef struct scene {
    ochre_mesh sphere, cube;
    ochre_texture checker, noise, ring;
    ochre_material spheres[FEATURE_COUNT];
    ochre_material floor, mask, paint;
    ochre_orbit orbit;
} scene;

/* Light and dark squares, of which the dark ones have no alpha. */
static uint32_t checker_texel(int x, int y)
{
    return (2 * x / TEXTURE_SIDE + 2 * y / TEXTURE_SIDE) % 2 ? 0xffffffff : 0x00d4d4d4;
}

static uint32_t noise_texel(int x, int y)
{
    uint32_t value = (uint32_t)(y * TEXTURE_SIDE + x) * 0x9e3779b1u;
    return (value ^ value >> 15) * 0x85ebca6bu >> 24;
}

static uint32_t ring_texel(int x, int y)
{
    float radius = hypotf((float)x + 0.5f - TEXTURE_SIDE / 2.0f, (float)y + 0.5f - TEXTURE_SIDE / 2.0f);
    return (uint32_t)(255 * fminf(fmaxf(6 - fabsf(radius - 55), 0), 1)) << 24 | 0xffffff;
}

static ochre_result make_texture(ochre_context *gfx, uint32_t (*texel)(int x, int y), ochre_texture_desc desc,
                                 ochre_texture *out)
{
    uint32_t texels[TEXTURE_SIDE * TEXTURE_SIDE];
    for (int i = 0; i < TEXTURE_SIDE * TEXTURE_SIDE; i++)
        texels[i] = texel(i % TEXTURE_SIDE, i / TEXTURE_SIDE);
    return ochre_texture_create(gfx, &(ochre_image){TEXTURE_SIDE, TEXTURE_SIDE, .pixels = texels}, &desc, out);
}

static void describe_finish(feature feature, ochre_material_desc *desc)
{
    switch (feature) {
    case GOLD: desc->metallic = 1; break;
    case BRUSHED:
        desc->metallic = 1;
        desc->anisotropy = 0.8f;
        break;
    case CLEARCOAT:
        desc->metallic = 0.7f;
        desc->clearcoat = 1;
        break;
    case IRIDESCENT:
        desc->metallic = 1;
        desc->iridescence = 1;
        desc->iridescence_ior = 1.8f;
        desc->iridescence_thickness = 480;
        break;
    case TINTED_SPECULAR: desc->specular_color = ochre_v3(5, 2, 0.5f); break;
    case VELVET:
        desc->sheen_color = ochre_v3(0.6f, 0.45f, 1);
        desc->sheen_roughness = 0.5f;
        break;
    case WAX:
        desc->subsurface = 0.8f;
        desc->thickness = 1;
        break;
    case EMISSIVE:
        desc->emissive = ochre_v3(1, 0.4f, 0.05f);
        desc->emissive_strength = 1.5f;
        break;
    default: break;
    }
}

static void describe_shape(const scene *scene, feature feature, ochre_material_desc *desc)
{
    switch (feature) {
    case FUR:
        desc->fur_shells = 32;
        desc->fur_length = 0.12f;
        desc->maps[OCHRE_MAP_FUR].texture = scene->noise;
        desc->uv_transform.scale = ochre_v2(2, 1);
        break;
    case CUTOUT:
        desc->alpha_mode = OCHRE_ALPHA_CUTOUT;
        desc->double_sided = true;
        desc->maps[OCHRE_MAP_BASE_COLOR].texture = scene->checker;
        desc->uv_transform.scale = ochre_v2(8, 4);
        break;
    case OUTLINED:
        desc->outline_width = 3;
        desc->xray_color = (ochre_color){1, 0.05f, 0.05f, 0.6f};
        break;
    case MASKED:
        desc->stencil_test = OCHRE_STENCIL_EQUAL;
        desc->stencil_reference = 1;
        desc->no_shadow = true;
        break;
    default: break;
    }
}

static void describe_transparency(feature feature, ochre_material_desc *desc)
{
    if (feature == GLASS || feature == FROSTED || feature == ABSORBING) {
        desc->transmission = 1;
        desc->thickness = 1;
    }
    if (feature == GLASS) desc->dispersion = 2;
    if (feature == ABSORBING) {
        desc->attenuation_color = ochre_v3(0.1f, 0.55f, 0.9f);
        desc->attenuation_distance = 1;
    }
    if (feature == BLENDED || feature == ADDITIVE) {
        desc->alpha_mode = feature == BLENDED ? OCHRE_ALPHA_BLEND : OCHRE_ALPHA_ADDITIVE;
        desc->base_color.a = 0.45f;
        desc->double_sided = true;
    }
}

static ochre_material_desc describe(const scene *scene, feature feature)
{
    static const struct {
        uint8_t red, green, blue;
        float roughness;
    } bases[FEATURE_COUNT] = {
        [PLASTIC] = {200, 120, 40, 0.4f},      [GOLD] = {255, 215, 130, 0.15f},
        [BRUSHED] = {215, 215, 220, 0.25f},    [CLEARCOAT] = {170, 10, 20, 0.5f},
        [IRIDESCENT] = {140, 140, 150, 0.15f}, [TINTED_SPECULAR] = {25, 25, 30, 0.25f},
        [VELVET] = {40, 30, 90, 0.9f},         [WAX] = {245, 205, 160, 0.4f},
        [FUR] = {200, 145, 80, 0.9f},          [EMISSIVE] = {40, 30, 20, 0.5f},
        [CUTOUT] = {60, 140, 170, 0.5f},       [OUTLINED] = {90, 180, 110, 0.5f},
        [GLASS] = {255, 255, 255, 0},          [FROSTED] = {255, 255, 255, 0.4f},
        [ABSORBING] = {255, 255, 255, 0},      [BLENDED] = {220, 70, 140, 0.3f},
        [ADDITIVE] = {20, 190, 90, 0.6f},      [MASKED] = {255, 120, 40, 0.5f},
    };
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = ochre_rgb(bases[feature].red, bases[feature].green, bases[feature].blue);
    desc.roughness = bases[feature].roughness;
    describe_finish(feature, &desc);
    describe_shape(scene, feature, &desc);
    describe_transparency(feature, &desc);
    return desc;
}

static ochre_result make_materials(ochre_context *gfx, scene *scene)
{
    ochre_material_desc floor = ochre_material_default();
    floor.base_color = ochre_rgb(214, 202, 184);
    floor.maps[OCHRE_MAP_BASE_COLOR].texture = scene->checker;
    floor.uv_transform.scale = ochre_v2(64, 64);
    ochre_material_desc mask = ochre_material_default();
    mask.base_color = ochre_rgb(30, 35, 50);
    mask.stencil_write = true;
    mask.stencil_value = 1;
    ochre_material_desc paint = ochre_material_default();
    paint.maps[OCHRE_MAP_BASE_COLOR].texture = scene->ring;
    OCHRE_TRY(ochre_material_create(gfx, &floor, &scene->floor));
    OCHRE_TRY(ochre_material_create(gfx, &mask, &scene->mask));
    OCHRE_TRY(ochre_material_create(gfx, &paint, &scene->paint));
    for (int i = 0; i < FEATURE_COUNT; i++) {
        ochre_material_desc desc = describe(scene, (feature)i);
        OCHRE_TRY(ochre_material_create(gfx, &desc, &scene->spheres[i]));
    }
    return OCHRE_OK;
}

static ochre_result init(ochre_app *app)
{
    ochre_context *gfx = app->gfx;
    scene *scene = app->user;
    OCHRE_TRY(daylight_set_sky(gfx));
    scene->sphere = ochre_get_shape(gfx, OCHRE_SHAPE_SPHERE);
    scene->cube = ochre_get_shape(gfx, OCHRE_SHAPE_CUBE);
    OCHRE_TRY(make_texture(gfx, checker_texel, (ochre_texture_desc){.alpha_is_data = true}, &scene->checker));
    OCHRE_TRY(make_texture(gfx, noise_texel, (ochre_texture_desc){.linear = true}, &scene->noise));
    OCHRE_TRY(make_texture(gfx, ring_texel, (ochre_texture_desc){0}, &scene->ring));
    return make_materials(gfx, scene);
}

static ochre_vec3 center_of(feature feature)
{
    int row = (int)feature / COLUMNS;
    return ochre_v3(1.45f * ((float)(feature % COLUMNS) - 2.5f), 0.5f, 2.15f * (float)(row - 1));
}

static ochre_mat4 box_by(feature feature, ochre_vec3 offset, ochre_vec3 size)
{
    return ochre_mat4_place(ochre_vec3_add(center_of(feature), offset), size);
}

static void draw(ochre_app *app)
{
    ochre_context *gfx = app->gfx;
    scene *scene = app->user;
    ochre_orbit_update(&scene->orbit, app);
    ochre_camera camera = ochre_orbit_camera(&scene->orbit);
    ochre_set_camera(gfx, &camera);
    daylight_add_sun(gfx);

    ochre_draw_mesh(gfx, scene->cube, scene->floor, box_by(FUR, ochre_v3(0, -1, 0), ochre_v3(40, 1, 40)));
    for (int i = 0; i < FEATURE_COUNT; i++)
        ochre_draw_mesh(gfx, scene->sphere, scene->spheres[i],
                        box_by((feature)i, ochre_v3(0, 0, 0), ochre_v3(1, 1, 1)));
    ochre_draw_mesh(gfx, scene->cube, (ochre_material){0},
                    box_by(OUTLINED, ochre_v3(0.3f, 0.2f, 0.56f), ochre_v3(0.5f, 0.7f, 0.04f)));
    ochre_draw_mesh(gfx, scene->cube, scene->mask,
                    box_by(MASKED, ochre_v3(0.1f, -0.1f, -0.55f), ochre_v3(0.8f, 0.8f, 0.05f)));
    ochre_draw_decal(gfx, scene->paint, box_by(WAX, ochre_v3(0, -0.5f, 0), ochre_v3(1.1f, 0.1f, 1.1f)),
                     ochre_rgb(200, 40, 30));
    for (int i = 0; i < FEATURE_COUNT; i++) {
        ochre_vec2 place;
        if (ochre_project(gfx, ochre_vec3_add(center_of((feature)i), ochre_v3(0, -0.5f, 0.5f)), &place))
            ochre_draw_text(gfx, NAMES[i], place, ochre_rgb(20, 18, 16),
                            &(ochre_text_style){.size = 18, .pivot = {0.5f, 0}});
    }
}

int main(int argc, char **argv)
{
    scene scene = {.orbit = {.target = {0, 0.2f, 0.2f}, .pitch = 0.8f, .distance = 16, .fov_y = 0.36f}};
    return ochre_app_run(&(ochre_app_desc){
        .title = "Materials", .init = init, .draw = draw, .user = &scene, .argc = argc, .argv = argv});
}
