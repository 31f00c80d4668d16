/* What the window shows of the scene: the picture or an attachment, the wireframe, the grid, and the light. */
#include "viewer/viewer.h"

#include <stdlib.h>

static const float WIRE_WIDTH = 1;         /* in view units */
static const float LEAST_GRID_CELLS = 3;   /* along the model's diagonal */
static const float SHOWCASE_DIAGONAL = 10; /* stands in for a model's */
static const float CELLS_IN_COARSE = 10;   /* as the grid is drawn */
static const float TURN_RADIANS_PER_UNIT = 0.01f;

static const float DEPTH_OUTLIERS = 0.02f; /* the share at each end that is left out */
static const float MOST_DEPTH_SPAN = 3;    /* times that of the nearest three quarters: a horizon would take it all */
static const float LEAST_DEPTH_SPAN = 0.001f; /* of the distance: less would show rounding on a facing wall */
static const float DEPTH_TOLERANCE = 0.01f;   /* of the span: less of a change lets the window rest */

enum {
    DEPTH_SAMPLES_A_SIDE = 96
};

static const struct {
    const char *name;
    ochre_attachment attachment;
    uint32_t channel;
} SHOWN[SHOWN_COUNT] = {
    {"Picture", OCHRE_ATTACHMENT_COLOR},
    {"Position", OCHRE_ATTACHMENT_POSITION},
    {"Normal", OCHRE_ATTACHMENT_NORMAL},
    {"Albedo", OCHRE_ATTACHMENT_ALBEDO},
    {"Roughness", OCHRE_ATTACHMENT_METALLIC_ROUGHNESS, 2},
    {"Metallic", OCHRE_ATTACHMENT_METALLIC_ROUGHNESS, 3},
    {"Occlusion", OCHRE_ATTACHMENT_METALLIC_ROUGHNESS, 1},
    {"Emissive", OCHRE_ATTACHMENT_EMISSIVE},
    {"Depth", OCHRE_ATTACHMENT_DEPTH},
    {"Unit depth", OCHRE_ATTACHMENT_UNIT_DEPTH},
    {"Id", OCHRE_ATTACHMENT_ID},
    {"Motion", OCHRE_ATTACHMENT_MOTION},
};

const char *display_name(uint32_t shown)
{
    return SHOWN[shown].name;
}

void display_show(viewer *viewer, uint32_t shown)
{
    ochre_context *gfx = viewer->app->gfx;
    ochre_view view = ochre_get_view(gfx);
    viewer->shown = shown;
    view.show = SHOWN[shown].attachment;
    view.inspect.channel = SHOWN[shown].channel;
    view.inspect.depth_range[0] = view.inspect.depth_range[1] = 0;
    ochre_set_view(gfx, &view);
    ochre_texture_destroy(gfx, viewer->measured_depth);
    bool is_depth = view.show == OCHRE_ATTACHMENT_DEPTH || view.show == OCHRE_ATTACHMENT_UNIT_DEPTH;
    viewer->measured_depth = is_depth ? ochre_get_attachment(gfx, (ochre_target){0}, view.show) : (ochre_texture){0};
}

static int compare_floats(const void *first, const void *second)
{
    float a = *(const float *)first;
    float b = *(const float *)second;
    return (a > b) - (a < b);
}

/* Returns false if the picture has no surface. */
static bool find_depth_range(const ochre_image *depth, bool is_unit, float range[2])
{
    float samples[DEPTH_SAMPLES_A_SIDE * DEPTH_SAMPLES_A_SIDE];
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        size_t x = i % DEPTH_SAMPLES_A_SIDE * depth->width / DEPTH_SAMPLES_A_SIDE;
        size_t y = i / DEPTH_SAMPLES_A_SIDE * depth->height / DEPTH_SAMPLES_A_SIDE;
        float value = ((const float *)depth->pixels)[y * depth->width + x];
        if (value > 0 && value < (is_unit ? 1 : INFINITY)) samples[count++] = value;
    }
    if (count == 0) return false;
    qsort(samples, count, sizeof *samples, compare_floats);
    uint32_t outliers = (uint32_t)(DEPTH_OUTLIERS * (float)count);
    range[0] = samples[outliers];
    float span = fminf(samples[count - 1 - outliers] - range[0], MOST_DEPTH_SPAN * (samples[count * 3 / 4] - range[0]));
    range[1] = range[0] + fmaxf(span, LEAST_DEPTH_SPAN * (is_unit ? 1 - range[0] : range[0]));
    return true;
}

/* The greys run over the depths that the last frame had, so they suit a close-up, a room and a thin model alike. */
bool display_fit_depth(viewer *viewer)
{
    ochre_context *gfx = viewer->app->gfx;
    ochre_image depth;
    if (!viewer->measured_depth.id || ochre_texture_read(gfx, viewer->measured_depth, NULL, &depth) != OCHRE_OK)
        return false;
    ochre_view view = ochre_get_view(gfx);
    float range[2];
    bool is_found = find_depth_range(&depth, view.show == OCHRE_ATTACHMENT_UNIT_DEPTH, range);
    ochre_image_free(&depth);
    float *shown = view.inspect.depth_range;
    if (!is_found || fabsf(range[0] - shown[0]) + fabsf(range[1] - shown[1]) <= DEPTH_TOLERANCE * (range[1] - range[0]))
        return false;
    shown[0] = range[0];
    shown[1] = range[1];
    ochre_set_view(gfx, &view);
    return true;
}

void display_set_wireframe(viewer *viewer, bool on)
{
    ochre_view view = ochre_get_view(viewer->app->gfx);
    view.inspect.wireframe = on ? WIRE_WIDTH * viewer->app->scale : 0;
    ochre_set_view(viewer->app->gfx, &view);
}

/* At a height of zero it shows whether the model stands on the ground. One that is far from there gets it underfoot. */
static void place_grid(const viewer *viewer, ochre_inspection *inspect)
{
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    ochre_box bounds = contents ? contents->relative_bounds : ochre_box_empty();
    float diagonal = ochre_box_is_empty(bounds) ? 0 : ochre_vec3_length(ochre_box_size(bounds));
    double bottom = contents && diagonal > 0 ? contents->origin.y + bounds.min.y : 0;
    if (!isnormal(diagonal)) diagonal = SHOWCASE_DIAGONAL;
    double spacing = pow(10, floor(log10((double)diagonal / LEAST_GRID_CELLS)));
    double period = spacing * CELLS_IN_COARSE;
    ochre_dvec3 origin = ochre_studio_origin(viewer->studio);
    double height = fabs(origin.y) <= diagonal ? 0 : bottom;
    inspect->grid_spacing = (float)spacing;
    inspect->grid_origin =
        ochre_vec3_from_dvec3(ochre_dv3(-fmod(origin.x, period), height - origin.y, -fmod(origin.z, period)));
}

void display_set_grid(viewer *viewer, bool on)
{
    ochre_view view = ochre_get_view(viewer->app->gfx);
    view.inspect.grid_spacing = 0;
    if (on) place_grid(viewer, &view.inspect);
    if (on) notice_show(viewer, "Grid: squares of %g", view.inspect.grid_spacing);
    ochre_set_view(viewer->app->gfx, &view);
}

void display_renew(viewer *viewer, bool keeps_settings)
{
    ochre_context *gfx = viewer->app->gfx;
    const ochre_view before = ochre_get_view(gfx);
    ochre_studio_set_view(viewer->studio, false);
    const ochre_view renewed = ochre_get_view(gfx);
    ochre_view view = keeps_settings ? before : renewed;
    view.light = before.light;
    view.occlusion.radius = renewed.occlusion.radius;
    if (view.inspect.grid_spacing > 0) place_grid(viewer, &view.inspect);
    ochre_set_view(gfx, &view);
}

void display_turn_environment(viewer *viewer, float radians)
{
    viewer->environment_rotation = remainderf(radians, 2 * OCHRE_PI);
    ochre_studio_set_environment_rotation(viewer->studio, viewer->environment_rotation);
    display_renew(viewer, true);
}

static void choose_next_light(ochre_context *gfx)
{
    static const ochre_light_mode next[] = {
        [OCHRE_LIGHT_MODE_DIRECT] = OCHRE_LIGHT_MODE_LIVE,
        [OCHRE_LIGHT_MODE_LIVE] = OCHRE_LIGHT_MODE_TRACED,
        [OCHRE_LIGHT_MODE_TRACED] = OCHRE_LIGHT_MODE_DIRECT,
    };
    ochre_view view = ochre_get_view(gfx);
    view.light = next[view.light];
    ochre_set_view(gfx, &view);
}

/* A drag that turns the environment is taken out of the input, so that the camera stays. */
void display_follow_input(viewer *viewer)
{
    ochre_input *input = &viewer->app->input;
    const ochre_switch *keys = input->keys;
    const ochre_inspection inspect = ochre_get_view(viewer->app->gfx).inspect;
    if (keys[OCHRE_KEY_G].pressed)
        display_show(viewer, (viewer->shown + (input->shifted ? SHOWN_COUNT - 1 : 1)) % SHOWN_COUNT);
    if (keys[OCHRE_KEY_X].pressed) display_set_wireframe(viewer, inspect.wireframe == 0);
    if (keys[OCHRE_KEY_B].pressed) display_set_grid(viewer, inspect.grid_spacing == 0);
    if (keys[OCHRE_KEY_L].pressed) choose_next_light(viewer->app->gfx);

    ochre_vec2 *drag = &input->drag[OCHRE_BUTTON_LEFT];
    ochre_switch left = keys[OCHRE_KEY_LEFT_CONTROL];
    ochre_switch right = keys[OCHRE_KEY_RIGHT_CONTROL];
    if (!(left.down || left.released || right.down || right.released)) return;
    if (drag->x != 0) display_turn_environment(viewer, viewer->environment_rotation + drag->x * TURN_RADIANS_PER_UNIT);
    *drag = ochre_v2(0, 0);
}
