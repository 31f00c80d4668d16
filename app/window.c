#include "window.h"

#include "wayland.h"

#include <SDL3/SDL_vulkan.h>

bool display_open(void)
{
    /* Interrupting a program that is busy loading should end it, not queue an event. */
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_IME_IMPLEMENTED_UI, "composition");
#ifdef SDL_PLATFORM_LINUX
    /* Wayland cannot be found without these, and its library would print an error on being tried. */
    if (!SDL_getenv("XDG_RUNTIME_DIR") && !SDL_getenv("WAYLAND_DISPLAY"))
        SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "x11,kmsdrm");
    /* SDL draws its own title bar only if it was built with libdecor. XWayland's windows always get one. A connection
     * that was handed to us can be used only once. */
    else if (SDL_getenv("DISPLAY") && !SDL_getenv("WAYLAND_SOCKET") && wayland_lacks_title_bars())
        SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "x11,wayland");
#endif
    if (!SDL_InitSubSystem(SDL_INIT_VIDEO)) return false;
    static const char *const unseen_drivers[] = {"offscreen", "dummy", "evdev"};
    for (size_t i = 0; i < SDL_arraysize(unseen_drivers); i++)
        if (SDL_strcmp(SDL_GetCurrentVideoDriver(), unseen_drivers[i]) == 0) return false;
    return true;
}

void display_close(void)
{
    SDL_Quit();
}

static bool create_surface(void *user, VkInstance instance, VkSurfaceKHR *out)
{
    return SDL_Vulkan_CreateSurface(user, instance, NULL, out);
}

float window_units_per_coordinate(const app_window *window)
{
    return SDL_GetWindowPixelDensity(window->handle) / SDL_GetWindowDisplayScale(window->handle);
}

void window_set_size(app_window *window, uint32_t width, uint32_t height)
{
    float units = window_units_per_coordinate(window);
    SDL_SetWindowSize(window->handle, (int)lroundf((float)width / units), (int)lroundf((float)height / units));
}

bool window_open(app_window *window, const char *title, uint32_t width, uint32_t height)
{
    SDL_WindowFlags flags =
        SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY | SDL_WINDOW_HIDDEN;
    window->handle = SDL_CreateWindow(title, (int)width, (int)height, flags);
    if (!window->handle) return false;
    window_set_size(window, width, height);
    SDL_SetWindowPosition(window->handle, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
    SDL_ShowWindow(window->handle);
    SDL_SyncWindow(window->handle);

    ochre_window *source = &window->surface_source;
    source->instance_extensions = SDL_Vulkan_GetInstanceExtensions(&source->instance_extension_count);
    source->create_surface = create_surface;
    source->user = window->handle;
    return source->instance_extensions != NULL;
}

void window_close(app_window *window)
{
    SDL_free(window->dropped_file);
    SDL_free(window->text);
    SDL_free(window->composition);
    gamepads_close(&window->gamepads);
    if (window->handle) SDL_DestroyWindow(window->handle);
    *window = (app_window){0};
}

void window_measure(app_window *window, ochre_app *app)
{
    int width = 0;
    int height = 0;
    SDL_WindowFlags away = SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN | (window->has_company ? SDL_WINDOW_OCCLUDED : 0);
    if (!(SDL_GetWindowFlags(window->handle) & away)) SDL_GetWindowSizeInPixels(window->handle, &width, &height);
    window->width = (uint32_t)width;
    window->height = (uint32_t)height;
    if (width == 0 || height == 0) return;
    app->scale = SDL_GetWindowDisplayScale(window->handle);
    app->size = ochre_v2((float)width / app->scale, (float)height / app->scale);
}
