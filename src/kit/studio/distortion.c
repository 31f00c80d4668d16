#include "kit/studio/distortion.h"

#include "base/common.h"
#include "formats/image/convert.h"
#include "kit/studio/pixels.h"

#include <ochre/context.h>

#include <string.h>

const char *const LENS_TERM_KEYS[LENS_TERM_COUNT] = {"k1", "k2", "k3", "k4", "p1", "p2"};

static const double DRAWN_DENSITY = 2; /* samples across a pixel, in the middle of the picture */
static const double MOST_WIDENING = 3; /* of the view, on either axis */
static const double SOLVED_PIXELS = 1e-3;

enum {
    NEWTON_STEPS = 20,
    BORDER_STEPS = 64,
};

/* On the plane one unit in front of the camera, with y down. */
typedef struct plane_point {
    double x, y;
} plane_point;

/* Newton's method, from the guess in `ray`, for the ray that the lens bends to a place in the picture. */
static bool find_ray(const distorted_lens *lens, double column, double row, plane_point *ray)
{
    const pinhole *shown = &lens->shown;
    const double *k = lens->terms;
    plane_point target = {(column - shown->cx) / shown->fx, (row - shown->cy) / shown->fy};
    for (int step = 0; step < NEWTON_STEPS; step++) {
        double x = ray->x;
        double y = ray->y;
        double r2 = x * x + y * y;
        double gain = 1 + r2 * (k[LENS_K1] + r2 * (k[LENS_K2] + r2 * (k[LENS_K3] + r2 * k[LENS_K4]))) +
                      2 * (k[LENS_P2] * x + k[LENS_P1] * y);
        plane_point miss = {x * gain + r2 * k[LENS_P2] - target.x, y * gain + r2 * k[LENS_P1] - target.y};

        /* The Jacobian is symmetric. */
        double slope = 2 * (k[LENS_K1] + r2 * (2 * k[LENS_K2] + r2 * (3 * k[LENS_K3] + r2 * 4 * k[LENS_K4])));
        double xx = gain + slope * x * x + 4 * k[LENS_P2] * x;
        double yy = gain + slope * y * y + 4 * k[LENS_P1] * y;
        double xy = slope * x * y + 2 * (k[LENS_P1] * x + k[LENS_P2] * y);
        double area = xx * yy - xy * xy;
        if (!(area > 0 && xx > 0)) return false;
        if (fabs(miss.x * shown->fx) + fabs(miss.y * shown->fy) < SOLVED_PIXELS) return true;
        *ray = (plane_point){x - (yy * miss.x - xy * miss.y) / area, y - (xx * miss.y - xy * miss.x) / area};
    }
    return false;
}

/* In steps from the axis, so as not to leap over a fold. */
static bool reach_ray(const distorted_lens *lens, double column, double row, plane_point *out)
{
    enum {
        STEPS = 4
    };
    const pinhole *shown = &lens->shown;
    *out = (plane_point){0};
    for (int step = 1; step <= STEPS; step++)
        if (!find_ray(lens, shown->cx + (column - shown->cx) * step / STEPS,
                      shown->cy + (row - shown->cy) * step / STEPS, out))
            return false;
    return true;
}

bool distortions_match(const distorted_lens *a, const distorted_lens *b)
{
    return a && b ? memcmp((const char *)a, (const char *)b, offsetof(distorted_lens, drawn)) == 0 : a == b;
}

bool distortion_cover(distorted_lens *lens)
{
    const pinhole *shown = &lens->shown;
    plane_point low = {INFINITY, INFINITY};
    plane_point high = {-INFINITY, -INFINITY};
    for (int step = 0; step <= BORDER_STEPS; step++) {
        double share = (double)step / BORDER_STEPS;
        const plane_point sides[] = {{share, 0}, {share, 1}, {0, share}, {1, share}};
        for (size_t i = 0; i < COUNT_OF(sides); i++) {
            plane_point ray;
            if (!reach_ray(lens, sides[i].x * shown->width, sides[i].y * shown->height, &ray)) return false;
            low = (plane_point){fmin(low.x, ray.x), fmin(low.y, ray.y)};
            high = (plane_point){fmax(high.x, ray.x), fmax(high.y, ray.y)};
        }
    }
    double width = (high.x - low.x) * shown->fx;
    double height = (high.y - low.y) * shown->fy;
    if (width > MOST_WIDENING * shown->width || height > MOST_WIDENING * shown->height) return false;
    double density = fmin(DRAWN_DENSITY, (OCHRE_MAX_FRAME_SIDE - 1) / fmax(width, height));
    double fx = shown->fx * density;
    double fy = shown->fy * density;
    lens->drawn = (pinhole){ceil(width * density), ceil(height * density), fx, fy, -low.x * fx, -low.y * fy};
    return lens->drawn.width >= 1 && lens->drawn.height >= 1;
}

static size_t sample_index(const ochre_image *drawn, double x, double y)
{
    return (size_t)fmin(fmax(y, 0), drawn->height - 1) * drawn->width + (size_t)fmin(fmax(x, 0), drawn->width - 1);
}

/* Over a square of two samples a side, which touches three each way. */
static ochre_color mean_round(const pixel_reader *drawn, bool is_premultiplied, plane_point at)
{
    plane_point past = {at.x - floor(at.x), at.y - floor(at.y)};
    const double across[] = {1 - past.x, 1, past.x};
    const double down[] = {1 - past.y, 1, past.y};
    ochre_color sum = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            ochre_color one = pixel_at(drawn, sample_index(drawn->image, at.x + column - 1, at.y + row - 1));
            if (is_premultiplied && one.a > 0) one = (ochre_color){one.r / one.a, one.g / one.a, one.b / one.a, one.a};
            pixel_add(&sum, one, (float)(across[column] * down[row] / 4));
        }
    }
    return sum;
}

ochre_result distortion_apply(const ochre_hooks *hooks, const distorted_lens *lens, ochre_output output,
                              const ochre_image *drawn, ochre_image *out)
{
    TRY(image_allocate(hooks, drawn->format, (uint32_t)lens->shown.width, (uint32_t)lens->shown.height, out));
    bool is_linear = output == OCHRE_OUTPUT_LINEAR;
    size_t size = ochre_image_level_size(drawn->format, 1, 1);
    pixel_reader reader;
    pixel_reader_init(&reader, drawn);
    for (size_t row = 0, index = 0; row < out->height; row++) {
        plane_point ray;
        reach_ray(lens, 0.5, (double)row + 0.5, &ray);
        for (size_t column = 0; column < out->width; column++, index++) {
            find_ray(lens, (double)column + 0.5, (double)row + 0.5, &ray);
            plane_point at = {ray.x * lens->drawn.fx + lens->drawn.cx, ray.y * lens->drawn.fy + lens->drawn.cy};
            if (is_linear || output == OCHRE_OUTPUT_COLOR)
                pixel_store_mean(out, index, mean_round(&reader, is_linear, at), 1);
            else
                memcpy((char *)out->pixels + index * size,
                       (const char *)drawn->pixels + sample_index(drawn, at.x, at.y) * size, size);
        }
    }
    return is_linear ? ochre_image_premultiply(hooks, out) : OCHRE_OK;
}
