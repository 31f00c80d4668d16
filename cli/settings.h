/* The viewer's settings on screen. */
#pragma once

#include <ochre/app.h>

/* In the order of ochre_attachment. */
extern const char *const ATTACHMENT_NAMES[OCHRE_ATTACHMENT_COUNT];

/* Shows the context's view in a panel, and applies what is changed there. */
void settings_draw(ochre_app *app);
