/* The page of settings. */
#include "viewer/viewer.h"

static const float EXPOSURE_STOPS = 6;

static void list_aids(viewer *viewer, ochre_panel *panel)
{
    const char *names[SHOWN_COUNT];
    for (uint32_t i = 0; i < SHOWN_COUNT; i++)
        names[i] = display_name(i);
    const ochre_inspection inspect = ochre_get_view(viewer->app->gfx).inspect;
    uint32_t shown = viewer->shown;
    bool has_wireframe = inspect.wireframe > 0;
    bool has_grid = inspect.grid_spacing > 0;
    float degrees = ochre_degrees(viewer->environment_rotation);
    if (ochre_panel_choice(panel, "Show", &shown, names, SHOWN_COUNT)) display_show(viewer, shown);
    if (ochre_panel_checkbox(panel, "Wireframe", &has_wireframe)) display_set_wireframe(viewer, has_wireframe);
    if (ochre_panel_checkbox(panel, "Grid", &has_grid)) display_set_grid(viewer, has_grid);
    if (ochre_panel_slider(panel, "Panorama, in degrees", &degrees, -180, 180))
        display_turn_environment(viewer, ochre_radians(degrees));
}

void list_settings(viewer *viewer, ochre_panel *panel)
{
    static const char *const tonemaps[] = {"Neutral", "ACES", "AgX", "None"};
    static const char *const antialiasings[] = {"None", "FXAA", "Temporal"};
    list_aids(viewer, panel);
    ochre_view view = ochre_get_view(viewer->app->gfx);
    float stops = log2f(view.exposure);
    uint32_t tonemap = view.tonemap;
    uint32_t antialiasing = view.antialiasing;

    if (ochre_panel_slider(panel, "Exposure, in stops", &stops, -EXPOSURE_STOPS, EXPOSURE_STOPS))
        view.exposure = exp2f(stops);
    ochre_panel_checkbox(panel, "Automatic exposure", &view.auto_exposure.enabled);
    view.auto_exposure.compensation = stops;
    ochre_panel_choice(panel, "Tone mapper", &tonemap, tonemaps, COUNT_OF(tonemaps));
    ochre_panel_choice(panel, "Anti-aliasing", &antialiasing, antialiasings, COUNT_OF(antialiasings));
    ochre_panel_slider(panel, "Ambient occlusion", &view.occlusion.strength, 0, 1);
    ochre_panel_slider(panel, "Reflections", &view.reflections.strength, 0, 1);
    ochre_panel_slider(panel, "Bloom", &view.bloom.strength, 0, 1);
    ochre_panel_checkbox(panel, "Show environment", &view.show_environment);

    view.tonemap = tonemap;
    view.antialiasing = antialiasing;
    ochre_set_view(viewer->app->gfx, &view);
}
