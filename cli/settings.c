#include "settings.h"

#include "command.h"

static const float EXPOSURE_STOPS = 6;

const char *const ATTACHMENT_NAMES[OCHRE_ATTACHMENT_COUNT] = {
    "Picture", "Position", "Normal", "Albedo", "Metal, rough", "Emissive", "Depth", "Unit depth", "Id", "Motion",
};

void settings_draw(ochre_app *app)
{
    static const char *const tonemaps[] = {"Neutral", "ACES", "AgX", "None"};
    static const char *const antialiasings[] = {"None", "FXAA", "Temporal"};
    ochre_view view = ochre_get_view(app->gfx);
    float stops = log2f(view.exposure);
    uint32_t tonemap = view.tonemap;
    uint32_t antialiasing = view.antialiasing;
    uint32_t show = view.show;

    ochre_panel panel = ochre_panel_begin(app, 10, 10, 220);
    if (ochre_panel_slider(&panel, "Exposure, in stops", &stops, -EXPOSURE_STOPS, EXPOSURE_STOPS))
        view.exposure = exp2f(stops);
    ochre_panel_checkbox(&panel, "Automatic exposure", &view.auto_exposure.enabled);
    view.auto_exposure.compensation = stops;
    ochre_panel_choice(&panel, "Tone mapper", &tonemap, tonemaps, COUNT_OF(tonemaps));
    ochre_panel_choice(&panel, "Anti-aliasing", &antialiasing, antialiasings, COUNT_OF(antialiasings));
    ochre_panel_slider(&panel, "Ambient occlusion", &view.occlusion.strength, 0, 1);
    ochre_panel_slider(&panel, "Reflections", &view.reflections.strength, 0, 1);
    ochre_panel_slider(&panel, "Bloom", &view.bloom.strength, 0, 1);
    ochre_panel_checkbox(&panel, "Show environment", &view.show_environment);
    ochre_panel_choice(&panel, "Show", &show, ATTACHMENT_NAMES, OCHRE_ATTACHMENT_COUNT);
    ochre_panel_end(&panel);

    view.tonemap = tonemap;
    view.antialiasing = antialiasing;
    view.show = show;
    ochre_set_view(app->gfx, &view);
}
