/* Drives windows with real input. Needs Xvfb and xdotool, and for the full screen, Openbox. */
#include "window/harness.h"

int main(void)
{
    if (!screen_is_available()) return TEST_SKIPPED;
    if (!start_server()) return EXIT_FAILURE;
    int failures = run_input_tests();
    failures += run_further_window_tests();
    failures += run_size_tests(); /* last, since it starts a window manager */
    return screen_close(&server) != 0 || failures > 0;
}
