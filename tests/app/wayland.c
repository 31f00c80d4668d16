/* A compositor that only lists what it offers. */
#include "wayland.h"

#include "support/test.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

typedef struct compositor {
    int socket;
    const char *offered;
} compositor;

/* A message is its object, its size and opcode, and its arguments. The client asks for the registry and then for a
 * callback, each with one argument: the new object. */
static void *serve(void *user)
{
    const compositor *server = user;
    int client = accept(server->socket, NULL, NULL);
    uint32_t requests[2][3] = {0};
    recv(client, requests, sizeof requests, MSG_WAITALL);

    uint32_t length = (uint32_t)strlen(server->offered) + 1;
    uint32_t words = 5 + (length + 3) / 4;
    uint32_t global[32] = {requests[0][2], 4 * words << 16, 1, length};
    memcpy(&global[4], server->offered, length);
    global[words - 1] = 1;
    const uint32_t done[3] = {requests[1][2], sizeof done << 16};
    send(client, global, words * sizeof *global, MSG_NOSIGNAL);
    send(client, done, sizeof done, MSG_NOSIGNAL);
    recv(client, requests, 1, 0);
    close(client);
    return NULL;
}

static bool lacks_title_bars_if_it_offers(const char *interface)
{
    struct sockaddr_un address = {AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", test_scratch_path(interface));
    compositor server = {socket(AF_UNIX, SOCK_STREAM, 0), interface};
    assert_int_equal(bind(server.socket, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(server.socket, 1), 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, serve, &server), 0);
    setenv("WAYLAND_DISPLAY", address.sun_path, 1);
    bool lacks = wayland_lacks_title_bars();
    shutdown(server.socket, SHUT_RDWR);
    pthread_join(thread, NULL);
    close(server.socket);
    return lacks;
}

static void the_compositor_says_whether_it_draws_title_bars(void **state)
{
    (void)state;
    if (!dlopen("libwayland-client.so.0", RTLD_LAZY)) skip();
    assert_true(lacks_title_bars_if_it_offers("xdg_wm_base"));
    assert_false(lacks_title_bars_if_it_offers("zxdg_decoration_manager_v1"));
    setenv("WAYLAND_DISPLAY", test_scratch_path("nobody"), 1);
    assert_false(wayland_lacks_title_bars());
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_compositor_says_whether_it_draws_title_bars)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
