/* What F3 shows, and the draw budget's warning. */
#include "state.h"

static const float WIDTH = 250;
static const float PASSES_WIDTH = 210;
static const float MARGIN = 10;
static const float SMOOTHING = 0.1f;
static const double BYTES_IN_MEGABYTE = 1 << 20;
static const ochre_color WARNING = {1, 0.25f, 0.12f, 1};

static SDL_PRINTF_VARARG_FUNC(3) void figure(ochre_panel *panel, const char *label, const char *format, ...)
{
    char text[64];
    va_list arguments;
    va_start(arguments, format);
    SDL_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ochre_panel_text(panel, label, text);
}

/* Shown only when it is not zero. */
static void trouble(ochre_panel *panel, const char *label, uint32_t count)
{
    char text[16];
    if (count) panel_row(panel, label, SDL_ultoa(count, text, 10), WARNING);
}

void draw_stats_panel(app_state *state, const ochre_stats *stats)
{
    ochre_app *app = &state->app;
    state->smooth_delta = state->smooth_delta > 0 ? ochre_lerp(state->smooth_delta, app->delta, SMOOTHING) : app->delta;
    float left = app->size.x - WIDTH - MARGIN;
    ochre_panel panel = ochre_panel_begin(app, left, MARGIN, WIDTH);
    figure(&panel, "Frame", "%.2f ms, %.0f Hz", 1000 * state->smooth_delta, 1 / state->smooth_delta);
    figure(&panel, "CPU", "%.2f ms", stats->cpu_ms);
    figure(&panel, "GPU", "%.2f ms", stats->gpu_ms);
    figure(&panel, "GPU memory", "%.0f MB", (double)stats->gpu_memory_bytes / BYTES_IN_MEGABYTE);
    figure(&panel, "Instances drawn", "%u of %u", stats->instances_drawn, stats->instances);
    figure(&panel, "Culled", "%u, %u hidden", stats->culled, stats->occluded);
    figure(&panel, "Culling tests", "%u", stats->cull_tests);
    figure(&panel, "Meshlets", "%u", stats->meshlets_drawn);
    figure(&panel, "Triangles", "%u", stats->triangles_drawn);
    figure(&panel, "Transparent fragments", "%u", stats->transparent_fragments);
    figure(&panel, "Lights", "%u", stats->lights);
    figure(&panel, "Shadow maps redrawn", "%u of %u", stats->shadow_redraws, stats->shadow_views);
    figure(&panel, "Shadow casters", "%u", stats->shadow_instances);
    figure(&panel, "Probes", "%u", stats->probes);
    figure(&panel, "Billboards", "%u", stats->billboards);
    figure(&panel, "Particles", "%u", stats->particles);
    figure(&panel, "Dispatches and draws", "%u and %u", stats->dispatches, stats->hardware_draws);
    figure(&panel, "2D shapes", "%u", stats->shapes_2d);
    trouble(&panel, "Lights refused", stats->lights_refused);
    trouble(&panel, "Shadows refused", stats->shadows_refused);
    trouble(&panel, "Probes refused", stats->probes_refused);
    trouble(&panel, "Pools outgrown", stats->overflows);
    trouble(&panel, "Waits", stats->waits);
    ochre_panel_end(&panel);

    if (stats->pass_count == 0) return;
    panel = ochre_panel_begin(app, left - PASSES_WIDTH - MARGIN, MARGIN, PASSES_WIDTH);
    for (uint32_t i = 0; i < stats->pass_count; i++)
        figure(&panel, stats->passes[i].name, "%.3f ms", stats->passes[i].gpu_ms);
    ochre_panel_end(&panel);
}

void draw_budget_warning(ochre_app *app, const char *warning)
{
    ochre_set_pen(app->gfx, (ochre_pen){.layer = OCHRE_PANEL_LAYER});
    ochre_draw_text(app->gfx, warning, ochre_v2(app->size.x / 2, app->size.y - MARGIN), WARNING,
                    &(ochre_text_style){.pivot = {0.5f, 1}, .outline = 1.5f});
}
