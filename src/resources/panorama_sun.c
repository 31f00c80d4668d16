#include "resources/panorama_sun.h"

#include "base/common.h"
#include "base/half.h"

#include <math.h>

#define SPOT_RADIANS 0.12f   /* all of a sun lies this near its brightest texel, and its sky within twice that */
#define LEAST_CONTRAST 20.0f /* of that texel, to the sky round it and to the mean of all the rest */
#define LEAST_SHARE 0.1f     /* of the panorama's light */
#define KEPT_CONTRAST 2.0f   /* so that the glow round it stays */

enum {
    MEAN_ROWS = 256
};

typedef uint16_t texel[4];

typedef struct search {
    const ochre_image *image;
    ochre_vec3 peak;
    uint32_t first_row, end_row; /* of the spot */
} search;

static ochre_vec3 light_at(const ochre_image *image, uint32_t x, uint32_t y)
{
    const uint16_t *halves = ((const texel *)image->pixels)[(size_t)y * image->width + x];
    return ochre_v3(float_from_half(halves[0]), float_from_half(halves[1]), float_from_half(halves[2]));
}

static float brightness_of(ochre_vec3 light)
{
    return light.x + light.y + light.z;
}

static float polar_angle(const ochre_image *image, uint32_t y)
{
    return ((float)y + 0.5f) / (float)image->height * OCHRE_PI;
}

static ochre_vec3 direction_at(const ochre_image *image, uint32_t x, uint32_t y)
{
    float down = polar_angle(image, y);
    float round = (((float)x + 0.5f) / (float)image->width - 0.5f) * 2 * OCHRE_PI;
    return ochre_v3(sinf(down) * cosf(round), cosf(down), sinf(down) * sinf(round));
}

static float solid_angle_at(const ochre_image *image, uint32_t y)
{
    return 2 * OCHRE_PI * OCHRE_PI * sinf(polar_angle(image, y)) / ((float)image->width * (float)image->height);
}

/* Halves that are not negative are in the order of their bits. */
static size_t brightest_texel(const ochre_image *image)
{
    const texel *texels = image->pixels;
    size_t brightest = 0;
    uint16_t most = 0;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        uint16_t own = MAX(texels[i][0] & 0x7fff, texels[i][1] & 0x7fff);
        if (own <= most) continue;
        most = own;
        brightest = i;
    }
    return brightest;
}

/* Of the directions that lie between two angles from the peak, from every `step`th row and column. */
static ochre_vec3 mean_between(const search *search, float inner, float outer, uint32_t step)
{
    const ochre_image *image = search->image;
    ochre_vec3 sum = {0};
    float total = 0;
    for (uint32_t y = step / 2; y < image->height; y += step) {
        float weight = solid_angle_at(image, y);
        for (uint32_t x = step / 2; x < image->width; x += step) {
            float cosine = ochre_vec3_dot(direction_at(image, x, y), search->peak);
            if (cosine > cosf(inner) || cosine < cosf(outer)) continue;
            sum = ochre_vec3_add(sum, ochre_vec3_scale(light_at(image, x, y), weight));
            total += weight;
        }
    }
    return ochre_vec3_scale(sum, total > 0 ? 1 / total : INFINITY);
}

/* What the spot has above the ceiling. */
static ochre_light sum_excess(const search *search, ochre_vec3 ceiling)
{
    const ochre_image *image = search->image;
    ochre_light sun = {.shadows = true};
    ochre_vec3 offset = {0};
    float squares = 0;
    for (uint32_t y = search->first_row; y < search->end_row; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            ochre_vec3 light = light_at(image, x, y);
            ochre_vec3 kept = ochre_vec3_min(light, ceiling);
            if (ochre_vec3_equal(kept, light)) continue;
            ochre_vec3 aside = ochre_vec3_sub(direction_at(image, x, y), search->peak);
            if (ochre_vec3_length(aside) > SPOT_RADIANS) continue;
            ochre_vec3 excess = ochre_vec3_scale(ochre_vec3_sub(light, kept), solid_angle_at(image, y));
            sun.color = ochre_vec3_add(sun.color, excess);
            offset = ochre_vec3_add(offset, ochre_vec3_scale(aside, brightness_of(excess)));
            squares += ochre_vec3_dot(aside, aside) * brightness_of(excess);
        }
    }
    offset = ochre_vec3_scale(offset, 1 / brightness_of(sun.color));
    sun.direction = ochre_vec3_normalize(ochre_vec3_scale(ochre_vec3_add(search->peak, offset), -1));
    /* A disc's mean square is half that of its radius. A texel has a spread of its own. */
    float spread = squares / brightness_of(sun.color) - ochre_vec3_dot(offset, offset);
    float texel_angle = OCHRE_PI / (float)image->height;
    sun.radius = sqrtf(2 * MAX(spread, 0) + texel_angle * texel_angle / 3);
    return sun;
}

panorama_sun panorama_find_sun(const ochre_image *panorama)
{
    size_t brightest = brightest_texel(panorama);
    uint32_t x = (uint32_t)(brightest % panorama->width);
    uint32_t y = (uint32_t)(brightest / panorama->width);
    uint32_t rows = (uint32_t)ceilf(SPOT_RADIANS / OCHRE_PI * (float)panorama->height);
    const search search = {panorama, direction_at(panorama, x, y), y - MIN(y, rows),
                           MIN(y + rows + 1, panorama->height)};

    uint32_t step = divide_up(panorama->height, MEAN_ROWS);
    float peak = brightness_of(light_at(panorama, x, y));
    float rest = brightness_of(mean_between(&search, SPOT_RADIANS, OCHRE_PI, 4 * step));
    if (!(peak > LEAST_CONTRAST * rest)) return (panorama_sun){0};
    ochre_vec3 sky = mean_between(&search, SPOT_RADIANS, 2 * SPOT_RADIANS, step);
    if (!(peak > LEAST_CONTRAST * brightness_of(sky))) return (panorama_sun){0};

    ochre_vec3 ceiling = ochre_vec3_scale(sky, KEPT_CONTRAST);
    /* The sampler spreads a texel by one more. */
    panorama_sun sun = {{search.peak, SPOT_RADIANS + 1.5f * OCHRE_PI / (float)panorama->height, ceiling},
                        sum_excess(&search, ceiling)};
    float power = brightness_of(sun.light.color);
    return power > LEAST_SHARE * (power + 4 * OCHRE_PI * rest) ? sun : (panorama_sun){0};
}
