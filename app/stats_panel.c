/* What F3 shows, and the draw budget's warning. */
#include "panel.h"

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

static void list_figures(ochre_panel *panel, const app_state *state, const ochre_stats *stats)
{
    figure(panel, "Frame", "%.2f ms, %.0f Hz", 1000 * state->smooth_delta, 1 / state->smooth_delta);
    figure(panel, "CPU", "%.2f ms", stats->cpu_ms);
    figure(panel, "GPU", "%.2f ms", stats->gpu_ms);
    figure(panel, "GPU memory", "%.0f MB", (double)stats->gpu_memory_bytes / BYTES_IN_MEGABYTE);
    figure(panel, "Instances drawn", "%u of %u", stats->instances_drawn, stats->instances);
    figure(panel, "Culled", "%u, %u hidden", stats->culled, stats->occluded);
    figure(panel, "Culling tests", "%u", stats->cull_tests);
    figure(panel, "Meshlets", "%u", stats->meshlets_drawn);
    figure(panel, "Triangles", "%u", stats->triangles_drawn);
    figure(panel, "Transparent fragments", "%u", stats->transparent_fragments);
    figure(panel, "Lights", "%u", stats->lights);
    figure(panel, "Shadow maps redrawn", "%u of %u", stats->shadow_redraws, stats->shadow_views);
    figure(panel, "Shadow casters", "%u", stats->shadow_instances);
    figure(panel, "Probes", "%u", stats->probes);
    figure(panel, "Billboards", "%u", stats->billboards);
    figure(panel, "Particles", "%u", stats->particles);
    figure(panel, "Dispatches and draws", "%u and %u", stats->dispatches, stats->hardware_draws);
    figure(panel, "2D shapes", "%u", stats->shapes_2d);
    trouble(panel, "Lights refused", stats->lights_refused);
    trouble(panel, "Shadows refused", stats->shadows_refused);
    trouble(panel, "Probes refused", stats->probes_refused);
    trouble(panel, "Pools outgrown", stats->overflows);
    trouble(panel, "Waits", stats->waits);
}

static void list_passes(ochre_panel *panel, const ochre_stats *stats)
{
    for (uint32_t i = 0; i < stats->pass_count; i++)
        figure(panel, stats->passes[i].name, "%.3f ms", stats->passes[i].gpu_ms);
}

/* It keeps clear of the app's own panels. The passes get a second column where there is room for one. */
void draw_stats_panel(app_state *state, const ochre_stats *stats)
{
    ochre_app *app = &state->app;
    state->smooth_delta = state->smooth_delta > 0 ? ochre_lerp(state->smooth_delta, app->delta, SMOOTHING) : app->delta;
    ochre_rect room = panels_free_room(state, WIDTH, MARGIN);
    bool has_two_columns = stats->pass_count && room.width >= WIDTH + MARGIN + PASSES_WIDTH;
    float width = fminf(WIDTH, room.width);
    ochre_rect column = {room.x + room.width - width, room.y, width, room.height};
    ochre_panel panel = ochre_panel_begin_scrolling(app, column, &state->stats_scroll);
    list_figures(&panel, state, stats);
    if (has_two_columns) {
        ochre_panel_end(&panel);
        column.x -= MARGIN + PASSES_WIDTH;
        column.width = PASSES_WIDTH;
        panel = ochre_panel_begin_scrolling(app, column, &state->passes_scroll);
    }
    list_passes(&panel, stats);
    ochre_panel_end(&panel);
}

void draw_budget_warning(ochre_app *app, const char *warning)
{
    ochre_set_pen(app->gfx, (ochre_pen){.layer = OCHRE_PANEL_LAYER});
    ochre_draw_text(app->gfx, warning, ochre_v2(app->size.x / 2, app->size.y - MARGIN), WARNING,
                    &(ochre_text_style){.pivot = {0.5f, 1}, .outline = 1.5f});
}
