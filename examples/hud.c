/* A HUD over a scene: name plates, a map, text in the world, debug shapes and a panel of controls. F3 shows the stats.
 */
#include "content/daylight.h"

#include <ochre/app.h>

typedef struct unit {
    const char *name;
    ochre_vec3 position;
    float health;
    uint8_t red, green, blue;
} unit;

static const unit units[] = {
    {"Astrid", {-3.2f, 0.6f, 1.5f}, 0.9f, 214, 92, 62},
    {"Ζωή", {0.2f, 0.6f, 2.6f}, 0.55f, 70, 150, 210},
    {"ليلى", {3.4f, 0.6f, 0.8f}, 0.25f, 226, 180, 60},
};

enum {
    UNIT_COUNT = sizeof units / sizeof units[0]
};

static const ochre_color WHITE = {1, 1, 1, 1};
static const ochre_color SHADE = {0.005f, 0.006f, 0.01f, 0.88f};

static ochre_mesh cube, sphere;
static ochre_material ground, stone, paints[UNIT_COUNT];
static ochre_orbit orbit = {.target = {0, 1.3f, 0}, .yaw = 0.3f, .pitch = 0.3f, .distance = 9.5f};
static float exposure = 1, line_width = 1.5f;
static bool shows_plates = true, shows_shapes = true;

static ochre_result make_paint(ochre_context *gfx, ochre_color color, float roughness, ochre_material *out)
{
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = color;
    desc.metallic = 0;
    desc.roughness = roughness;
    return ochre_material_create(gfx, &desc, out);
}

static ochre_result init(ochre_app *app)
{
    ochre_context *gfx = app->gfx;
    OCHRE_TRY(daylight_set_sky(gfx));
    cube = ochre_get_shape(gfx, OCHRE_SHAPE_CUBE);
    sphere = ochre_get_shape(gfx, OCHRE_SHAPE_SPHERE);
    OCHRE_TRY(make_paint(gfx, ochre_rgb(126, 134, 92), 1, &ground));
    OCHRE_TRY(make_paint(gfx, ochre_rgb(140, 128, 114), 0.8f, &stone));
    for (int i = 0; i < UNIT_COUNT; i++)
        OCHRE_TRY(make_paint(gfx, ochre_rgb(units[i].red, units[i].green, units[i].blue), 0.35f, &paints[i]));
    return OCHRE_OK;
}

static ochre_mat4 placed(ochre_vec3 position, float width, float height, float depth)
{
    return ochre_mat4_place(position, ochre_v3(width, height, depth));
}

static void draw_scene(ochre_context *gfx)
{
    daylight_add_sun(gfx);
    ochre_draw_mesh(gfx, cube, ground, placed(ochre_v3(0, -0.5f, 0), 4000, 1, 4000));
    ochre_draw_mesh(gfx, cube, stone, placed(ochre_v3(0, 1.75f, -2), 3.4f, 3.5f, 2));
    for (int i = 0; i < UNIT_COUNT; i++)
        ochre_draw_mesh(gfx, sphere, paints[i], placed(units[i].position, 1.2f, 1.2f, 1.2f));

    /* One text turns to the camera, one is painted on a wall, and one lies on the ground. */
    ochre_draw_text_3d(gfx, "Watchtower", &(ochre_text_place){.position = {0, 4.1f, -2}}, WHITE,
                       &(ochre_text_style){.size = 40, .outline = 3});
    ochre_draw_text_3d(gfx, "NORTH\nGATE", &(ochre_text_place){{0, 2.6f, -1}, .right = {1, 0, 0}, .up = {0, 1, 0}},
                       ochre_rgb(250, 226, 170),
                       &(ochre_text_style){.size = 40, .align = OCHRE_ALIGN_CENTER, .letter_spacing = 6});
    ochre_draw_text_3d(gfx, "Parade ground", &(ochre_text_place){{1.9f, 0, 3.5f}, .right = {1, 0, 0}, .up = {0, 0, -1}},
                       ochre_color_with_alpha(WHITE, 0.6f), &(ochre_text_style){.size = 30});
}

static void draw_shapes(ochre_context *gfx)
{
    ochre_camera scout = {.position = {6, 2.8f, -3}, .target = {3.5f, 1.6f, -3}, .fov_y = 0.6f};
    ochre_debug_line_width(gfx, line_width);
    ochre_debug_cube(gfx, placed(units[0].position, 1.2f, 1.2f, 1.2f), ochre_rgb(80, 255, 120));
    ochre_debug_sphere(gfx, units[2].position, 0.8f, ochre_rgb(90, 220, 255));
    ochre_debug_axes(gfx, ochre_mat4_translate(ochre_v3(-4, 0, -1.5f)), 1);
    ochre_debug_frustum(gfx, &scout, 16.0f / 9, ochre_rgb(255, 230, 50));
    ochre_debug_text_3d(gfx, ochre_vec3_add(scout.position, ochre_v3(0, 0.3f, 0)), "scout");
}

static void draw_plate(ochre_context *gfx, const unit *unit)
{
    ochre_vec2 tip;
    if (!ochre_project(gfx, ochre_vec3_add(unit->position, ochre_v3(0, 0.75f, 0)), &tip)) return;
    tip = ochre_v2(roundf(tip.x), roundf(tip.y));
    ochre_text_style style = {.size = 16, .pivot = {0.5f, 0}};
    float width = fmaxf(ochre_measure_text(gfx, unit->name, &style).size.x + 20, 84);
    ochre_rect plate = {tip.x - width / 2, tip.y - 46, width, 38};
    ochre_draw_rounded_rect(gfx, plate, 6, SHADE);
    ochre_draw_triangle(gfx, tip, ochre_v2(tip.x - 7, tip.y - 8), ochre_v2(tip.x + 7, tip.y - 8), SHADE);
    ochre_draw_text(gfx, unit->name, ochre_v2(tip.x, plate.y + 4), WHITE, &style);
    ochre_rect bar = {plate.x + 8, plate.y + 27, width - 16, 5};
    ochre_draw_rounded_rect(gfx, bar, 3, ochre_rgb(70, 72, 80));
    bar.width *= unit->health;
    ochre_draw_rounded_rect(gfx, bar, 3, unit->health > 0.3f ? ochre_rgb(110, 210, 110) : ochre_rgb(235, 80, 60));
}

static void draw_map(ochre_context *gfx, ochre_rect map, float time)
{
    const float units_per_metre = 13;
    ochre_vec2 center = {map.x + map.width / 2, map.y + map.height / 2};
    ochre_draw_rounded_rect(gfx, map, 6, SHADE);
    ochre_push_clip(gfx, (ochre_rect){map.x + 6, map.y + 6, map.width - 12, map.height - 12});
    ochre_vec2 sweep = {map.width * cosf(time + 0.6f), map.width * -sinf(time + 0.6f)};
    ochre_draw_line(gfx, center, ochre_vec2_add(center, sweep), 2, ochre_rgb(90, 200, 140));
    for (const unit *unit = units; unit < units + UNIT_COUNT; unit++) {
        ochre_rect dot = {center.x + units_per_metre * unit->position.x - 5,
                          center.y + units_per_metre * unit->position.z - 5, 10, 10};
        ochre_draw_rounded_rect(gfx, dot, 5, ochre_rgb(unit->red, unit->green, unit->blue));
    }
    ochre_pop_clip(gfx);
}

static void draw_orders(ochre_context *gfx, float left, float bottom)
{
    const char *orders = "Hold the north gate until dawn. Layla is wounded, so keep her behind the wall and send "
                         "Astrid to the well.";
    ochre_text_style style = {.size = 15, .wrap_width = 330, .line_spacing = 1.15f};
    float height = ceilf(ochre_measure_text(gfx, orders, &style).size.y) + 56;
    ochre_draw_rounded_rect(gfx, (ochre_rect){left, bottom - height, style.wrap_width + 28, height}, 6, SHADE);
    ochre_draw_text(gfx, "Orders", ochre_v2(left + 14, bottom - height + 10), ochre_rgb(240, 170, 70),
                    &(ochre_text_style){.size = 22});
    ochre_draw_text(gfx, orders, ochre_v2(left + 14, bottom - height + 42), WHITE, &style);
}

static void draw(ochre_app *app)
{
    ochre_context *gfx = app->gfx;
    ochre_panel panel = ochre_panel_begin(app, 10, 10, 200);
    ochre_panel_slider(&panel, "Exposure", &exposure, 0.1f, 3);
    ochre_panel_slider(&panel, "Line width", &line_width, 0.5f, 6);
    ochre_panel_checkbox(&panel, "Name plates", &shows_plates);
    ochre_panel_checkbox(&panel, "Debug shapes", &shows_shapes);
    ochre_panel_checkbox(&panel, "Stats", &app->show_stats);
    ochre_panel_end(&panel);

    ochre_view view = ochre_get_view(gfx);
    view.exposure = exposure;
    ochre_set_view(gfx, &view);
    ochre_orbit_update(&orbit, app);
    ochre_camera camera = ochre_orbit_camera(&orbit);
    ochre_set_camera(gfx, &camera);

    draw_scene(gfx);
    if (shows_shapes) draw_shapes(gfx);
    for (int i = 0; i < UNIT_COUNT && shows_plates; i++)
        draw_plate(gfx, &units[i]);
    draw_map(gfx, (ochre_rect){app->size.x - 150, app->size.y - 150, 140, 140}, (float)app->time);
    draw_orders(gfx, 10, app->size.y - 10);
    ochre_debug_printf(gfx, 224, 12, "%.1f s", app->time);
}

int main(int argc, char **argv)
{
    return ochre_app_run(&(ochre_app_desc){.title = "HUD", .init = init, .draw = draw, .argc = argc, .argv = argv});
}
