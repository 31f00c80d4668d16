/* Asks the compositor what it offers. Its library is loaded only if the system has it, so its headers are not used. */
#include "wayland.h"

#include <SDL3/SDL.h>

/* From Wayland's core protocol. */
enum {
    DISPLAY_GET_REGISTRY = 1
};

typedef struct client {
    void *(*connect)(const char *name);
    void (*disconnect)(void *display);
    int (*roundtrip)(void *display);
    void *(*request_object)(void *proxy, uint32_t opcode, const void *interface, ...);
    int (*add_listener)(void *proxy, const void *listener, void *user);
    void (*destroy)(void *proxy);
    const void *registry_interface;
} client;

static bool find(SDL_SharedObject *library, const char *name, void *out)
{
    SDL_FunctionPointer symbol = SDL_LoadFunction(library, name);
    SDL_memcpy(out, &symbol, sizeof symbol);
    return symbol != NULL;
}

static bool find_client(SDL_SharedObject *library, client *out)
{
    return find(library, "wl_display_connect", &out->connect) &&
           find(library, "wl_display_disconnect", &out->disconnect) &&
           find(library, "wl_display_roundtrip", &out->roundtrip) &&
           find(library, "wl_proxy_marshal_constructor", &out->request_object) &&
           find(library, "wl_proxy_add_listener", &out->add_listener) &&
           find(library, "wl_proxy_destroy", &out->destroy) &&
           find(library, "wl_registry_interface", &out->registry_interface);
}

static void on_global(void *user, void *registry, uint32_t name, const char *interface, uint32_t version)
{
    (void)registry, (void)name, (void)version;
    if (SDL_strcmp(interface, "zxdg_decoration_manager_v1") == 0) *(bool *)user = true;
}

static void on_global_removed(void *user, void *registry, uint32_t name)
{
    (void)user, (void)registry, (void)name;
}

static bool lacks_decorations(const client *client, void *display)
{
    static const SDL_FunctionPointer listener[] = {(SDL_FunctionPointer)on_global,
                                                   (SDL_FunctionPointer)on_global_removed};
    void *registry = client->request_object(display, DISPLAY_GET_REGISTRY, client->registry_interface, NULL);
    if (!registry) return false;
    bool decorates = false;
    client->add_listener(registry, listener, &decorates);
    bool has_answered = client->roundtrip(display) >= 0;
    client->destroy(registry);
    return has_answered && !decorates;
}

bool wayland_lacks_title_bars(void)
{
    SDL_SharedObject *library = SDL_LoadObject("libwayland-client.so.0");
    if (!library) return false;
    client client;
    void *display = find_client(library, &client) ? client.connect(NULL) : NULL;
    bool lacks = display && lacks_decorations(&client, display);
    if (display) client.disconnect(display);
    SDL_UnloadObject(library);
    return lacks;
}
