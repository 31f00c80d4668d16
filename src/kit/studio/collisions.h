/* Two outputs must not be one file, whether by their spelling or through links. */
#pragma once

#include "kit/studio/views.h"

/* `name` is the views file's, and is null for a single view. */
ochre_result check_collisions(const ochre_hooks *hooks, const view_list *list, const char *name);
