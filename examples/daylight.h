/* A sky with a few bright clouds for glossy things to reflect, and the sun that goes with it. */
#pragma once

#include <ochre/ochre.h>

#include <math.h>

static inline ochre_color daylight_radiance(float longitude, float height)
{
    if (height < 0) return (ochre_color){0.20f, 0.18f, 0.15f, 1};
    float ripple =
        sinf(2 * longitude + 5 * height) * sinf(longitude - 7 * height + 1) + 0.2f * sinf(7 * longitude + 23 * height);
    float cloud = fminf(fmaxf(2.5f * (ripple - 0.35f), 0), 1) * fminf(6 * height * (1 - height), 1);
    ochre_vec3 sky = ochre_vec3_lerp(ochre_v3(0.75f, 0.78f, 0.8f), ochre_v3(0.16f, 0.3f, 0.6f), sqrtf(height));
    sky = ochre_vec3_lerp(sky, ochre_v3(1.5f, 1.45f, 1.4f), cloud);
    return (ochre_color){sky.x, sky.y, sky.z, 1};
}

static inline ochre_result daylight_create(ochre_context *gfx, ochre_environment *out)
{
    enum {
        WIDTH = 512,
        HEIGHT = WIDTH / 2
    };
    static ochre_color texels[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            texels[y][x] =
                daylight_radiance(2 * OCHRE_PI * (float)x / WIDTH, cosf(OCHRE_PI * ((float)y + 0.5f) / HEIGHT));
    return ochre_environment_create(gfx, &(ochre_image){WIDTH, HEIGHT, OCHRE_RGBA32F, .pixels = texels}, NULL, out);
}

static inline void daylight_show(ochre_context *gfx, ochre_environment sky)
{
    ochre_set_environment(gfx, sky, 1, 0);
    ochre_view view = ochre_get_view(gfx);
    view.show_environment = true;
    ochre_set_view(gfx, &view);
}

static inline ochre_result daylight_set_sky(ochre_context *gfx)
{
    ochre_environment sky;
    OCHRE_TRY(daylight_create(gfx, &sky));
    daylight_show(gfx, sky);
    return OCHRE_OK;
}

static inline void daylight_add_sun(ochre_context *gfx)
{
    ochre_add_light(gfx,
                    &(ochre_light){.color = {2.6f, 2.4f, 2.1f}, .direction = {0.6f, -0.7f, -0.3f}, .shadows = true});
}
