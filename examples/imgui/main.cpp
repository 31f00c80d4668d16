/* Dear ImGui's demo, and a window that edits the material of a ball. Drag outside the windows to turn. */
#include "backend.h"

extern "C" {
#include "content/daylight.h"
}

static ochre_material paint;
static ochre_orbit orbit = {{0, 0, 0}, 0.3f, 0.7f, 4};
static float color[3] = {0.8f, 0.47f, 0.13f}; /* sRGB */
static float roughness = 0.3f;
static char name[64] = "Ochre";
static bool has_failed;

static ochre_material_desc paint_desc()
{
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = {ochre_srgb_to_linear(color[0]), ochre_srgb_to_linear(color[1]), ochre_srgb_to_linear(color[2]),
                       1};
    desc.metallic = 0;
    desc.roughness = roughness;
    return desc;
}

static ochre_result init(ochre_app *app)
{
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
    backend_start(app);
    OCHRE_TRY(daylight_set_sky(app->gfx));
    ochre_material_desc desc = paint_desc();
    return ochre_material_create(app->gfx, &desc, &paint);
}

static ochre_result edit_paint(ochre_context *gfx)
{
    ImGui::SetNextWindowPos({20, 20}, ImGuiCond_FirstUseEver);
    ImGui::SetNextWindowSize({300, 360}, ImGuiCond_FirstUseEver);
    bool changed = false;
    if (ImGui::Begin("Paint")) {
        ImGui::InputText("Name", name, sizeof name);
        changed |= ImGui::SliderFloat("Roughness", &roughness, 0, 1, "%.2f", ImGuiSliderFlags_AlwaysClamp);
        changed |= ImGui::ColorPicker3("Colour", color);
    }
    ImGui::End();
    ochre_material_desc desc = paint_desc();
    return changed ? ochre_material_update(gfx, paint, &desc) : OCHRE_OK;
}

static void draw_scene(ochre_app *app)
{
    if (!ImGui::GetIO().WantCaptureMouse) ochre_orbit_update(&orbit, app);
    ochre_camera camera = ochre_orbit_camera(&orbit);
    ochre_set_camera(app->gfx, &camera);
    daylight_add_sun(app->gfx);
    ochre_draw_mesh(app->gfx, ochre_get_shape(app->gfx, OCHRE_SHAPE_SPHERE), paint,
                    ochre_mat4_place({-0.7f, 0, 0}, {1, 1, 1}));
}

static void draw(ochre_app *app)
{
    backend_read_input(app);
    ImGui::NewFrame();
    ImGui::ShowDemoWindow();
    has_failed |= edit_paint(app->gfx) != OCHRE_OK;
    ImGui::Render();
    draw_scene(app);
    has_failed |= backend_draw(app->gfx, ImGui::GetDrawData()) != OCHRE_OK;
    app->quit |= has_failed;
}

static void shutdown(ochre_app *app)
{
    backend_stop(app);
    ImGui::DestroyContext();
}

int main(int argc, char **argv)
{
    ochre_app_desc desc = {};
    desc.title = "Dear ImGui";
    desc.init = init;
    desc.draw = draw;
    desc.shutdown = shutdown;
    desc.argc = argc;
    desc.argv = argv;
    int status = ochre_app_run(&desc);
    return has_failed ? 1 : status;
}
