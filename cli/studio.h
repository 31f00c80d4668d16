/* The light that a scene gets when no panorama is given. */
#pragma once

#include "command.h"

/* A grey room with three soft boxes. */
ochre_result studio_create(ochre_context *gfx, ochre_environment *out);

/* Shines from the brightest of them, and casts the shadows. */
ochre_light studio_sun(void);
