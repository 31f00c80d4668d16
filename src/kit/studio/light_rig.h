/* The light that a scene gets when no panorama is given. */
#pragma once

#include <ochre/context.h>
#include <ochre/light.h>

/* A grey room with three soft boxes. */
ochre_result light_rig_create(ochre_context *gfx, ochre_environment *out);

/* Shines from the brightest of them, and casts the shadows. `rotation` is that of the room. */
ochre_light light_rig_sun(float rotation);
