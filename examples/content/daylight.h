/* A sky with a few bright clouds for glossy things to reflect, and the sun that goes with it. */
#pragma once

#include <ochre/ochre.h>

ochre_result daylight_create(ochre_context *gfx, ochre_environment *out);
void daylight_show(ochre_context *gfx, ochre_environment sky);
ochre_result daylight_set_sky(ochre_context *gfx);
void daylight_add_sun(ochre_context *gfx);
