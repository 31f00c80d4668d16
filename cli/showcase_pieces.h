/* What stands in the showcase. */
#pragma once

#include "command.h"

ochre_result showcase_pieces_create(ochre_context *gfx, ochre_batch *out);
