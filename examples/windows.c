/* Two windows on one context. Both show the same mesh, each through its own camera. Drag in either to turn it. */
#include <ochre/app.h>

static ochre_mesh torus;
static ochre_orbit orbits[2] = {{.pitch = 0.5f, .distance = 2}, {.pitch = 1.4f, .distance = 2}};
static ochre_app *above;

/* Each window is given its own ochre_app, so the same code serves both. */
static void draw(ochre_app *window)
{
    ochre_orbit *orbit = &orbits[window == above];
    ochre_orbit_update(orbit, window);
    ochre_camera camera = ochre_orbit_camera(orbit);
    ochre_set_camera(window->gfx, &camera);
    ochre_view view = ochre_view_default();
    view.background = (ochre_color){0.02f, 0.025f, window->input.has_focus ? 0.06f : 0.03f, 1};
    ochre_set_view(window->gfx, &view);
    ochre_add_light(window->gfx, &(ochre_light){.color = {3, 2.8f, 2.5f}, .direction = {1, -1, -0.6f}});
    ochre_draw_mesh(window->gfx, torus, (ochre_material){0}, ochre_mat4_rotate((float)window->time, ochre_v3(1, 0, 0)));
    if (window == above) return;

    bool is_open = above && !above->quit;
    ochre_panel panel = ochre_panel_begin(window, 10, 10, 180);
    bool has_flipped = ochre_panel_checkbox(&panel, "View from above", &is_open);
    ochre_panel_end(&panel);
    if (has_flipped && !is_open) above->quit = true;
    if (has_flipped ? is_open : window->frame == 0)
        above = ochre_app_open_window(window, &(ochre_app_window_desc){"From above", 400, 400, draw});
}

static ochre_result init(ochre_app *app)
{
    ochre_geometry geometry = {0};
    OCHRE_TRY(ochre_geometry_torus(0.2f, 32, 64, &geometry));
    ochre_result result = ochre_mesh_create(app->gfx, &geometry, &torus);
    ochre_geometry_free(&geometry);
    return result;
}

int main(int argc, char **argv)
{
    return ochre_app_run(&(ochre_app_desc){"Windows", .init = init, .draw = draw, .argc = argc, .argv = argv});
}
