/* The scene that is shown when no file is given. */
#pragma once

#include "command.h"

typedef struct showcase {
    ochre_batch batch;
    ochre_box focus; /* the part that the camera should frame */
} showcase;

/* Its meshes, textures and materials last as long as the context. */
ochre_result showcase_create(ochre_context *gfx, showcase *out);
