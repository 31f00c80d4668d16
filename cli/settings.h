/* The viewer's settings on screen. */
#pragma once

#include <ochre/app.h>

/* Shows the context's view in a panel, and applies what is changed there. */
void settings_draw(ochre_app *app);
