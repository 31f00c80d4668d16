#include "daylight.h"

#include <math.h>

static ochre_color radiance_at(float longitude, float height)
{
    if (height < -0.01f) return (ochre_color){0.20f, 0.18f, 0.15f, 1};
    height = fmaxf(height, 0);
    float reach = 1 / (height + 0.25f); /* clouds lie in a level layer, and crowd towards the horizon */
    ochre_vec2 place = {reach * cosf(longitude), reach * sinf(longitude)};
    float density = 0;
    for (int octave = 1; octave <= 8; octave *= 2) {
        density += sinf(2.5f * place.x + sinf(1.7f * place.y)) * sinf(2 * place.y + 1) / (float)octave;
        place = ochre_v2(1.5f * place.x - 1.2f * place.y, 1.2f * place.x + 1.5f * place.y);
    }
    float cloud = ochre_smoothstep(0.1f, 1.3f, density) * ochre_smoothstep(0.02f, 0.3f, height);
    ochre_vec3 sky = ochre_vec3_lerp(ochre_v3(0.16f, 0.32f, 0.62f), ochre_v3(0.75f, 0.79f, 0.82f), expf(-5 * height));
    sky = ochre_vec3_lerp(sky, ochre_v3(1.5f, 1.45f, 1.4f), cloud);
    return (ochre_color){sky.x, sky.y, sky.z, 1};
}

ochre_result daylight_create(ochre_context *gfx, ochre_environment *out)
{
    enum {
        WIDTH = 512,
        HEIGHT = WIDTH / 2
    };
    static ochre_color texels[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            texels[y][x] = radiance_at(2 * OCHRE_PI * (float)x / WIDTH, cosf(OCHRE_PI * ((float)y + 0.5f) / HEIGHT));
    return ochre_environment_create(gfx, &(ochre_image){WIDTH, HEIGHT, OCHRE_RGBA32F, .pixels = texels}, NULL, out);
}

void daylight_show(ochre_context *gfx, ochre_environment sky)
{
    ochre_set_environment(gfx, sky, 1, 0);
    ochre_view view = ochre_get_view(gfx);
    view.show_environment = true;
    ochre_set_view(gfx, &view);
}

ochre_result daylight_set_sky(ochre_context *gfx)
{
    ochre_environment sky;
    OCHRE_TRY(daylight_create(gfx, &sky));
    daylight_show(gfx, sky);
    return OCHRE_OK;
}

void daylight_add_sun(ochre_context *gfx)
{
    ochre_add_light(gfx,
                    &(ochre_light){.color = {2.6f, 2.4f, 2.1f}, .direction = {0.6f, -0.7f, -0.3f}, .shadows = true});
}
