#include "backend.h"

#include <cstddef>

static_assert(sizeof(ImDrawVert) == sizeof(ochre_vertex_2d) &&
                  offsetof(ImDrawVert, uv) == offsetof(ochre_vertex_2d, uv) &&
                  offsetof(ImDrawVert, col) == offsetof(ochre_vertex_2d, color),
              "the vertices are drawn as they are");

/* Keys that follow one another in both libraries. */
static const struct {
    ochre_key first;
    ImGuiKey imgui_first;
    int count;
} KEY_RUNS[] = {
    {OCHRE_KEY_A, ImGuiKey_A, 26},
    {OCHRE_KEY_1, ImGuiKey_1, 9},
    {OCHRE_KEY_0, ImGuiKey_0, 1},
    {OCHRE_KEY_F1, ImGuiKey_F1, 12},
    {OCHRE_KEY_ENTER, ImGuiKey_Enter, 2},
    {OCHRE_KEY_BACKSPACE, ImGuiKey_Backspace, 1},
    {OCHRE_KEY_TAB, ImGuiKey_Tab, 1},
    {OCHRE_KEY_SPACE, ImGuiKey_Space, 1},
    {OCHRE_KEY_INSERT, ImGuiKey_Insert, 1},
    {OCHRE_KEY_DELETE, ImGuiKey_Delete, 1},
    {OCHRE_KEY_HOME, ImGuiKey_Home, 1},
    {OCHRE_KEY_END, ImGuiKey_End, 1},
    {OCHRE_KEY_PAGE_UP, ImGuiKey_PageUp, 1},
    {OCHRE_KEY_PAGE_DOWN, ImGuiKey_PageDown, 1},
    {OCHRE_KEY_RIGHT, ImGuiKey_RightArrow, 1},
    {OCHRE_KEY_LEFT, ImGuiKey_LeftArrow, 1},
    {OCHRE_KEY_DOWN, ImGuiKey_DownArrow, 1},
    {OCHRE_KEY_UP, ImGuiKey_UpArrow, 1},
    {OCHRE_KEY_LEFT_CONTROL, ImGuiKey_LeftCtrl, 3},
    {OCHRE_KEY_RIGHT_CONTROL, ImGuiKey_RightCtrl, 3},
};

static ochre_app *current_app()
{
    return static_cast<ochre_app *>(ImGui::GetIO().BackendPlatformUserData);
}

/* ImGui puts these among its commands. */
static bool is_nearest;

static void sample_smoothly(const ImDrawList *, const ImDrawCmd *)
{
    is_nearest = false;
}

static void sample_nearest(const ImDrawList *, const ImDrawCmd *)
{
    is_nearest = true;
}

void backend_start(ochre_app *app)
{
    ImGuiIO &io = ImGui::GetIO();
    io.BackendPlatformName = io.BackendRendererName = "Ochre";
    io.BackendPlatformUserData = app;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset | ImGuiBackendFlags_RendererHasTextures;
    ImGuiPlatformIO &platform = ImGui::GetPlatformIO();
    platform.DrawCallback_ResetRenderState = platform.DrawCallback_SetSamplerLinear = sample_smoothly;
    platform.DrawCallback_SetSamplerNearest = sample_nearest;
    platform.Platform_GetClipboardTextFn = [](ImGuiContext *) { return ochre_app_get_clipboard(current_app()); };
    platform.Platform_SetClipboardTextFn = [](ImGuiContext *, const char *text) {
        ochre_app_set_clipboard(current_app(), text);
    };
    platform.Platform_SetImeDataFn = [](ImGuiContext *, ImGuiViewport *, ImGuiPlatformImeData *field) {
        current_app()->text_input = field->WantTextInput;
        current_app()->caret = {field->InputPos.x, field->InputPos.y, 1, field->InputLineHeight};
    };
}

static void destroy_texture(ochre_context *gfx, ImTextureData *texture)
{
    ochre_texture_destroy(gfx, {texture->TexID});
    texture->SetTexID(ImTextureID_Invalid);
    texture->SetStatus(ImTextureStatus_Destroyed);
}

void backend_stop(ochre_app *app)
{
    for (ImTextureData *texture : ImGui::GetPlatformIO().Textures)
        destroy_texture(app->gfx, texture);
    ImGui::GetIO().BackendPlatformUserData = nullptr;
}

/* A tap between two frames is two events. ImGui drops those that change nothing. */
static void add_key(ImGuiKey key, ochre_switch state)
{
    if (state.pressed && state.released) ImGui::GetIO().AddKeyEvent(key, !state.down);
    ImGui::GetIO().AddKeyEvent(key, state.down);
}

static void add_modifiers(const ochre_switch *keys, bool with_released)
{
    const ImGuiKey modifiers[] = {ImGuiMod_Ctrl, ImGuiMod_Shift, ImGuiMod_Alt};
    for (int i = 0; i < IM_ARRAYSIZE(modifiers); i++) {
        const ochre_switch &left = keys[OCHRE_KEY_LEFT_CONTROL + i];
        const ochre_switch &right = keys[OCHRE_KEY_RIGHT_CONTROL + i];
        ImGui::GetIO().AddKeyEvent(modifiers[i],
                                   left.down || right.down || (with_released && (left.released || right.released)));
    }
}

static void add_mouse(const ochre_input &input)
{
    ImGuiIO &io = ImGui::GetIO();
    const ImGuiMouseButton buttons[OCHRE_BUTTON_COUNT] = {ImGuiMouseButton_Left, ImGuiMouseButton_Middle,
                                                          ImGuiMouseButton_Right};
    /* A drag begins where the button went down, however far the pointer has gone since. */
    const ochre_switch &left = input.buttons[OCHRE_BUTTON_LEFT];
    ochre_vec2 start = left.pressed ? input.press : input.mouse;
    io.AddMousePosEvent(start.x, start.y);
    for (int i = 0; i < OCHRE_BUTTON_COUNT; i++) {
        const ochre_switch &button = input.buttons[i];
        if (button.pressed && button.released && button.down) io.AddMouseButtonEvent(buttons[i], false);
        if (button.pressed) io.AddMouseButtonEvent(buttons[i], true);
    }
    io.AddMousePosEvent(input.mouse.x, input.mouse.y);
    for (int i = 0; i < OCHRE_BUTTON_COUNT; i++)
        io.AddMouseButtonEvent(buttons[i], input.buttons[i].down);
    io.AddMouseWheelEvent(0, input.wheel);
}

void backend_read_input(ochre_app *app)
{
    const float SHORTEST_SECONDS = 1e-6f; /* ImGui asserts that time passes */
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {app->size.x, app->size.y};
    io.DisplayFramebufferScale = {app->scale, app->scale};
    io.DeltaTime = fmaxf(app->delta, SHORTEST_SECONDS);

    const ochre_input &input = app->input;
    add_modifiers(input.keys, true);
    if (!app->headless) add_mouse(input);
    for (const auto &run : KEY_RUNS)
        for (int i = 0; i < run.count; i++)
            add_key(static_cast<ImGuiKey>(run.imgui_first + i), input.keys[run.first + i]);
    io.AddInputCharactersUTF8(input.text);
    add_modifiers(input.keys, false);
}

static ochre_image rows_of(ImTextureData *texture, int first, int count)
{
    ochre_image image = {};
    image.width = static_cast<uint32_t>(texture->Width);
    image.height = static_cast<uint32_t>(count);
    image.pixels = texture->GetPixelsAt(0, first);
    return image;
}

static ochre_result update_texture(ochre_context *gfx, ImTextureData *texture)
{
    if (texture->Status == ImTextureStatus_WantCreate) {
        ochre_texture_desc desc = {};
        desc.label = "Dear ImGui's atlas";
        desc.no_mips = true;
        desc.alpha_is_data = true;
        ochre_image image = rows_of(texture, 0, texture->Height);
        ochre_texture made;
        OCHRE_TRY(ochre_texture_create(gfx, &image, &desc, &made));
        texture->SetTexID(made.id);
        texture->SetStatus(ImTextureStatus_OK);
    } else if (texture->Status == ImTextureStatus_WantUpdates) {
        ochre_image image = rows_of(texture, texture->UpdateRect.y, texture->UpdateRect.h);
        OCHRE_TRY(ochre_texture_write(gfx, {texture->TexID}, 0, texture->UpdateRect.y, &image));
        texture->SetStatus(ImTextureStatus_OK);
    } else if (texture->Status == ImTextureStatus_WantDestroy && texture->UnusedFrames > 0) {
        destroy_texture(gfx, texture);
    }
    return OCHRE_OK;
}

static void draw_command(ochre_context *gfx, const ImDrawList *list, const ImDrawCmd &command)
{
    const ImVec4 &corners = command.ClipRect;
    ochre_rect clip = {corners.x, corners.y, corners.z - corners.x, corners.w - corners.y};
    ochre_triangles triangles = {};
    triangles.vertices = reinterpret_cast<const ochre_vertex_2d *>(list->VtxBuffer.Data + command.VtxOffset);
    triangles.vertex_count = static_cast<uint32_t>(list->VtxBuffer.Size) - command.VtxOffset;
    triangles.indices = list->IdxBuffer.Data + command.IdxOffset;
    triangles.index_count = command.ElemCount;
    triangles.short_indices = sizeof(ImDrawIdx) == sizeof(uint16_t);
    triangles.texture = {command.GetTexID()};
    triangles.clip = &clip;
    triangles.nearest = is_nearest;
    triangles.mix_in_srgb = true;
    ochre_draw_triangles(gfx, &triangles);
}

ochre_result backend_draw(ochre_context *gfx, const ImDrawData *data)
{
    for (ImTextureData *texture : *data->Textures)
        OCHRE_TRY(update_texture(gfx, texture));
    is_nearest = false;
    for (const ImDrawList *list : data->CmdLists)
        for (const ImDrawCmd &command : list->CmdBuffer) {
            if (!command.UserCallback)
                draw_command(gfx, list, command);
            else
                command.UserCallback(list, &command);
        }
    return OCHRE_OK;
}
