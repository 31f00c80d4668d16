/* Dear ImGui 1.92.8 or later on Ochre. Copy this pair of files into your own program. An ImTextureID is an
 * ochre_texture's id. */
#pragma once

#include <ochre/app.h>

#include <imgui.h>

/* After ImGui::CreateContext, and before ImGui::DestroyContext. */
void backend_start(ochre_app *app);
void backend_stop(ochre_app *app);

/* Before ImGui::NewFrame. */
void backend_read_input(ochre_app *app);

/* After ImGui::Render. */
ochre_result backend_draw(ochre_context *gfx, const ImDrawData *data);
