#include "showcase.h"

#include "patterns.h"
#include "showcase_pieces.h"

enum {
    SKY_COLUMNS = 384,
    SKY_ROWS = 768, /* more than the columns, since the clouds are long and thin */
    SKY_CUBE_SIDE = 64,
};

static const float PITCH_DEGREES = 4;
static const ochre_box FOCUS = {{-3.8f, -1.19f, -0.2f}, {4.2f, 3.59f, 0.2f}};
static const ochre_light SUN = {
    .color = {4.9f, 4.0f, 2.85f}, .direction = {0.78f, -0.46f, -0.42f}, .shadows = true, .shadow_distance = 40};
static const ochre_fog HAZE = {.color = {0.74f, 0.72f, 0.72f}, .density = 0.0018f};

static const ochre_vec3 ZENITH_RADIANCE = {0.1f, 0.22f, 0.46f};
static const ochre_vec3 SKY_RADIANCE = {0.2f, 0.47f, 0.72f};
static const ochre_vec3 HORIZON_RADIANCE = {1.05f, 0.84f, 0.66f};
static const ochre_vec3 CLOUD_RADIANCE = {1.25f, 0.98f, 0.8f};
static const ochre_vec3 BOUNCE_RADIANCE = {0.5f, 0.36f, 0.22f}; /* hidden by the sea: stands for light off the paving */

/* `height` is the sine of the elevation, and `round` goes from 0 to 1. */
static ochre_vec3 sky_radiance(float round, float height)
{
    if (height < 0) return ochre_vec3_lerp(HORIZON_RADIANCE, BOUNCE_RADIANCE, ochre_smoothstep(0, -0.2f, height));
    ochre_vec3 clear = ochre_vec3_lerp(SKY_RADIANCE, ZENITH_RADIANCE, ochre_smoothstep(0.15f, 0.8f, height));
    clear = ochre_vec3_lerp(clear, HORIZON_RADIANCE, expf(-10 * height));

    /* Clouds lie in a level layer, so they crowd towards the horizon. */
    float reach = 0.045f / (height + 0.12f);
    float angle = 2 * OCHRE_PI * round;
    float density = pattern_noise(ochre_v2(1 + 0.5f * reach * cosf(angle), 1 + reach * sinf(angle)), 20, 5);
    float cover = ochre_smoothstep(0, 0.28f, density) * ochre_smoothstep(0.01f, 0.08f, height);
    return ochre_vec3_lerp(clear, CLOUD_RADIANCE, 0.8f * cover * ochre_smoothstep(0.5f, 0.1f, height));
}

static ochre_result create_sky(ochre_context *gfx, ochre_environment *out)
{
    static ochre_color texels[SKY_ROWS][SKY_COLUMNS];
    for (int y = 0; y < SKY_ROWS; y++) {
        float height = cosf(OCHRE_PI * ((float)y + 0.5f) / SKY_ROWS);
        for (int x = 0; x < SKY_COLUMNS; x++) {
            ochre_vec3 light = sky_radiance(((float)x + 0.5f) / SKY_COLUMNS, height);
            texels[y][x] = (ochre_color){light.x, light.y, light.z, 1};
        }
    }
    ochre_image panorama = {SKY_COLUMNS, SKY_ROWS, OCHRE_RGBA32F, .pixels = texels};
    return ochre_environment_create(gfx, &panorama, &(ochre_environment_desc){SKY_CUBE_SIDE}, out);
}

void showcase_set_mood(ochre_context *gfx, bool is_shown, bool under_its_sky)
{
    ochre_set_fog(gfx, under_its_sky ? &HAZE : NULL);
    ochre_view view = ochre_get_view(gfx);
    view.reflections = is_shown ? (ochre_reflections){1} : (ochre_reflections){0};
    view.bloom.strength = is_shown ? 0.12f : 0;
    view.vignette = is_shown ? 0.12f : 0;
    ochre_set_view(gfx, &view);
}

static void adjust(ochre_context *gfx, void *user, bool under_its_sky)
{
    (void)user;
    showcase_set_mood(gfx, true, under_its_sky);
}

static void draw(ochre_context *gfx, void *user, bool with_lights)
{
    const showcase *showcase = user;
    if (with_lights) ochre_add_light(gfx, &SUN);
    ochre_draw_batch(gfx, showcase->batch);
}

static ochre_result create(ochre_context *gfx, void *user, ochre_environment *sky)
{
    showcase *showcase = user;
    OCHRE_TRY(showcase_pieces_create(gfx, &showcase->batch));
    OCHRE_TRY(create_sky(gfx, &showcase->sky));
    *sky = showcase->sky;
    return OCHRE_OK;
}

ochre_studio_scene showcase_scene(showcase *showcase)
{
    ochre_studio_scene scene = ochre_studio_scene_default();
    scene.bounds = FOCUS;
    scene.yaw = 0;
    scene.pitch = ochre_radians(PITCH_DEGREES);
    scene.user = showcase;
    scene.create = create;
    scene.adjust = adjust;
    scene.draw = draw;
    return scene;
}
